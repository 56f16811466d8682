"""`summary`, against SciPy's labels and NumPy's statistics."""

import json

import numpy as np
import pytest
import tifffile
from scipy import ndimage
from skimage import filters

import isles

SIZES = ["mean_area", "median_area", "min_area", "max_area"]


def reference(mask, with_data, pixel=1):
    labels, count = ndimage.label(mask, np.ones((3,) * mask.ndim))
    areas = np.bincount(labels.ravel())[1:] * pixel
    sizes = [statistic(areas) for statistic in (np.mean, np.median, np.min, np.max)]
    row = {"count": count, "area": areas.sum(), "fraction": mask.sum() / with_data}
    return pytest.approx(row | dict(zip(SIZES, sizes, strict=True)))


def rows(table):
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def printed(command, arguments, **expected):
    lines = command(f"summary {arguments} --format jsonl", **expected).stdout.splitlines()
    return [{k: v for k, v in json.loads(line).items() if k != "file"} for line in lines]


@pytest.mark.parametrize("shape", [(1, 40), (17, 23), (6, 7, 8)])
def test_each_class_equals_its_own_mask(command, rng, shape):
    pixels = rng.choice([-2.5, 0, 0, 0, 1, 7, np.nan], shape)
    with_data, spacing = np.isfinite(pixels).sum(), [3, 0.5, 4][-len(shape) :]
    np.save("a.npy", pixels)
    flags = f"a.npy --by-value --spacing {','.join(map(str, spacing))}"
    for found in (
        rows(isles.summary(pixels, by_value=True, spacing=spacing)),
        printed(command, flags),
        printed(command, f"{flags} --min-area 1px"),
    ):
        assert [row.pop("value") for row in found] == [-2.5, 1, 7]
        assert found == [reference(pixels == v, with_data, np.prod(spacing)) for v in (-2.5, 1, 7)]


def test_the_fraction_is_of_the_pixels_with_data_after_cleaning(command):
    pixels = np.array([[5, 5, 0, 5], [0, 0, 0, 9], [9, 0, 0, 0]], "u1")
    wanted = [reference(np.array([[True, True]]), 10)]
    assert rows(isles.summary(np.ma.masked_equal(pixels, 9), min_area=2)) == wanted
    np.save("a.npy", pixels)
    assert printed(command, "a.npy --nodata 9 --min-area 2") == wanted


def test_a_label_image_is_one_row():
    table = isles.summary([[8, 0, 8, 3]], by_label=True)
    assert rows(table) == [reference(np.array([[1, 1, 0, 1]]), 4)]


def test_an_empty_grid_has_a_row(command):
    np.save("a.npy", np.zeros((2, 2), "u1"))
    nothing = {"count": 0, "area": 0, "fraction": 0} | dict.fromkeys(SIZES)
    assert printed(command, "a.npy", warns="nothing") == [nothing]
    assert printed(command, "a.npy --by-value", warns="nothing") == [{"value": None} | nothing]
    table, full = (isles.summary([[value]], by_value=True) for value in (0, 1))
    assert [table[name].tolist() for name in ("value", "count", "area")] == [[None], [0], [0]]
    assert np.isnan([table[name] for name in SIZES]).all()
    assert [column.dtype for column in table.values()] == [column.dtype for column in full.values()]


@pytest.mark.parametrize("method", ["otsu", "li", "triangle"])
def test_the_threshold_is_given_in_full(command, rng, method):
    grey = (ndimage.gaussian_filter(rng.random((40, 50)), 2) * 1000).astype("u2")
    np.save("a.npy", grey)
    (row,) = printed(command, f"a.npy --threshold {method}")
    threshold = row.pop("threshold")
    assert threshold == pytest.approx(getattr(filters, f"threshold_{method}")(grey), rel=1e-9)
    assert row == reference(grey > threshold, grey.size)


def test_only_one_number_is_a_threshold_and_it_gives_the_regions_back(command, rng):
    grey = rng.integers(0, 256, (20, 20), "u1")
    tifffile.imwrite("a.tif", grey, imagej=True)
    for local in ("sauvola", "50..120"):
        assert (
            "threshold"
            not in printed(command, f"a.tif --threshold {local}", may_warn="is foreground")[0]
        )
    found = printed(command, "a.tif --threshold otsu --dark", may_warn="is foreground")
    assert (
        printed(
            command, f"a.tif --threshold {found[0]['threshold']} --dark", may_warn="is foreground"
        )
        == found
    )
