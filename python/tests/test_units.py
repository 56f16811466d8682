"""`unit`, against sizes worked out by hand."""

import csv

import nibabel
import numpy as np
import pytest

import isles

BLOCKS = np.zeros((6, 12, 12), np.uint8)
BLOCKS[1:3, 1:6, 1:5], BLOCKS[4, 8:10, 8:11] = 1, 2


def save(name, sides=(0.5, 2, 5), unit="mm"):
    """Voxels of 5 cubic units, unless the sides differ."""
    image = nibabel.Nifti1Image(BLOCKS.T, np.diag([*sides, 1]))
    image.header.set_xyzt_units(unit)
    nibabel.save(image, name)


@pytest.mark.parametrize(
    ("unit", "length", "lengths", "area_unit", "volumes"),
    [
        ("mm", "mm", 1, "mm3", 1),
        ("cm", "cm", 0.1, "cm3", 1e-3),
        ("µm", "um", 1e3, "um3", 1e9),
        ("ml", "mm", 1, "ml", 1e-3),
        ("mL", "mm", 1, "ml", 1e-3),
        ("nl", "mm", 1, "nl", 1e3),
        ("in³", "mm", 1, "in3", 25.4**-3),
    ],
)
def test_a_length_converts_all_and_a_volume_only_volumes(
    command, unit, length, lengths, area_unit, volumes
):
    save("a.nii")
    plain = isles.measure("a.nii", by_label=True, spacing="file", extra=["filled", "boundary"])
    table = isles.measure("a.nii", by_label=True, unit=unit, extra=["filled", "boundary"])
    assert list(table)[11:13] == ["unit", "area_unit"]
    assert (table["unit"][0], table["area_unit"][0]) == (length, area_unit)
    for name in ["area", "filled_area"]:
        assert table[name] == pytest.approx([200 * volumes, 30 * volumes])
    assert table["centroid_row"] == pytest.approx(plain["centroid_row"] * lengths)
    assert table["boundary"] == pytest.approx(plain["boundary"] * lengths**2)
    streamed = command(f"measure a.nii --by-label --unit {unit}")
    assert streamed.column("area") == pytest.approx(table["area"])


def test_summaries_overlaps_and_tests_are_in_the_unit(command):
    save("a.nii")
    row = command("summary a.nii --by-label --unit ml")
    names = ["area", "mean_area", "median_area", "min_area", "max_area", "fraction"]
    wanted = [0.23, 0.115, 0.115, 0.03, 0.2, 46 / 864]
    assert [row.column(name)[0] for name in names] == pytest.approx(wanted)
    pairs = command("overlap a.nii a.nii --unit ml")
    for name in ["overlap", "area_a", "area_b"]:
        assert pairs.column(name) == pytest.approx([0.2, 0.03])
    for flags in ["--keep 'area>0.1'", "--keep 'filled_area>0.1'", "--min-area 0.1ml"]:
        assert command(f"measure a.nii --by-label --unit ml {flags}").column("area") == [0.2]
    command("count a.nii --by-label --unit ml --min-area 0.1", fails="--min-area 0.1ml")


def test_files_in_different_units_share_a_table(command):
    save("a.nii")
    save("b.nii", (500, 2000, 5000), "micron")
    run = command("measure a.nii b.nii --by-label --unit ml")
    assert run.column("area") == pytest.approx([0.2, 0.03] * 2)
    assert {row["unit"] for row in csv.DictReader(run.stdout.splitlines())} == {"mm"}


def test_a_long_table_of_an_array_is_converted():
    dots = np.tile([[1, 0], [0, 0]], (100, 100))
    assert set(isles.measure(dots, spacing="50m", unit="ha")["area"]) == {0.25}
    assert set(isles.measure(dots, spacing="500m", unit="km")["area"]) == {0.25}


def test_a_unit_that_cannot_be_had_is_refused(command):
    save("a.nii")
    np.save("b.npy", BLOCKS[1])
    command("measure a.nii --by-label --unit ha", fails="um3 or ml")
    command("measure a.nii --by-label --unit furlong", fails="--unit")
    command("measure b.npy --spacing 1mm --unit ml", fails="um2 or ha")
    command("measure b.npy --unit mm", fails="--spacing 0.5um")
    command("measure b.npy --spacing 0.5 --unit mm", fails="--spacing 0.5um")
    assert command("measure b.npy --spacing 0.5um --unit nm").column("area") == [5e6]
