"""`keep`, against filtering the table."""

import operator
from pathlib import Path

import numpy as np
import pytest
from reference import assert_same, grids, label_images

import isles
from isles._tables import CATALOGUE

SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True, "spacing": 0.3}])
def test_every_column_filters_as_the_table_does(rng, ndim, way):
    image = next(label_images(rng, ndim))
    image *= rng.random(image.shape) < 0.6 / ndim
    image = image if way else image > 0
    extra = [name for name, entry in CATALOGUE.items() if entry.columns[ndim - 2]]
    extra = [name for name in extra if name != "parent" or not way]
    way = {**way, "intensity": rng.random((*image.shape, 2), np.float32), "threads": 1}
    table = isles.measure(image, extra=extra, **way)
    assert len(table["label"]) > 2
    for name, column in table.items():
        number = rng.choice(column)
        for sign, compare in SIGNS.items():
            kept = isles.measure(image, keep=f"{name} {sign} {number!s}", **way)
            passes = compare(column, number)
            for key in "area", "centroid_row", "centroid_col":
                np.testing.assert_array_equal(kept[key], table[key][passes], f"{name} {sign}")


def test_all_tests_must_hold_after_the_limits_and_before_the_largest():
    row = [[1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1]]
    assert isles.measure(row, keep=["area>1", "area<4"])["area"].tolist() == [2, 3]
    assert isles.measure(row, keep="area<4", largest=1)["area"].tolist() == [3]
    assert isles.measure(row, keep="label==1", min_area=3)["area"].tolist() == [3]
    assert isles.count(row, keep=[]) == 4


@pytest.mark.parametrize("connectivity", [6, 26])
def test_the_spanning_cluster(rng, connectivity):
    for mask in grids(rng, connectivity):
        labels, _ = isles.label(mask, connectivity=connectivity)
        spanning = np.isin(labels, np.intersect1d(labels[0], labels[-1])) & (labels > 0)
        assert_same(isles.clean(mask, connectivity=connectivity, keep="spans_plane==1"), spanning)


def test_ids_are_compared_exactly():
    ids = np.array([[2**63, 2**63 + 1]], np.uint64)
    kept = isles.clean(ids, by_label=True, keep=f"label>{2**63}")
    assert kept.tolist() == [[0, 2**63 + 1]]


def test_grey_values_are_the_image_s_own_unless_others_are_given():
    assert isles.label([[2, 0, 9]], threshold=0, keep="mean>5")[0].tolist() == [[0, 0, 1]]
    assert isles.measure([[1, 0, 1]], keep="sum>5", intensity=[[7, 0, 1]])["col_start"] == [0]


def test_a_test_that_meets_nan_is_refused():
    row, greys = [[1, 1, 0, 1]], np.ma.MaskedArray([[4, 5, 0, 6]], [[0, 1, 0, 0]])
    for test in "max>0", "mean<=9", "max!=6":
        with pytest.raises(ValueError, match="skip_missing"):
            isles.measure(row, intensity=greys, keep=test)
    assert isles.measure(row, intensity=greys, keep="max==4", skip_missing=True)["area"] == [2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "solidty>0.9"}, "did you mean solidity"),
        ({"keep": "Area>3"}, "did you mean area"),
        ({"keep": "feret>3"}, "did you mean feret_max"),
        ({"keep": "mean_1>3"}, "no channel 1"),
        ({"keep": "area"}, "keep must be a column"),
        ({"keep": "area=3"}, "keep must be a column"),
        ({"keep": "area>nan"}, "keep must be a column"),
        ({"keep": "1<area<3"}, "keep must be a column"),
        ({"keep": "spans_plane==1"}, "spans_plane needs a 3-D grid"),
        ({"keep": "surface>1"}, "surface needs a 3-D grid"),
        ({"keep": "value==1"}, "value needs by_value"),
        ({"keep": "solidity>0", "wrap": "all"}, "keep on solidity .* wrap"),
        ({"keep": "parent==0", "split": True}, "keep on parent .* split"),
    ],
)
def test_what_cannot_be_tested_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        isles.count(np.eye(3), **options)


def test_the_command_tests_what_it_would_print(command):
    np.save("a.npy", np.uint8([[9, 9, 0, 200, 0, 50, 50, 50]]))
    np.save("stain.npy", [[8, np.nan, 0, 1, 0, 2, 2, 2]])
    measure = "measure a.npy --threshold 0"
    for flags, areas in [
        ("--keep 'mean>10' --keep 'area>1'", [3]),
        ("--keep 'area>=8' --spacing 2", [8, 12]),
        ("--keep 'x>3'", [1, 3]),
        ("--keep 'median>1' --intensity stain.npy --skip-missing", [2, 3]),
    ]:
        assert command(f"{measure} {flags}").column("area") == areas
    command(f"{measure} --keep 'mean>1' --intensity stain.npy", fails="--skip-missing")
    command("count a.npy --by-label --keep 'max<100'", fails="--intensity")
    Path("map.txt").write_text("1122#\n")
    assert command("clean map.txt --by-value --keep value==2 -o -").stdout == "00220\n"
    command(f"{measure} --keep 'value==9'", fails="--keep on value needs --by-value")
    command(f"{measure} --keep 'holes>0' --wrap all", fails="--wrap")
    command(f"{measure} --keep 'aera>0'", fails="did you mean area?")
