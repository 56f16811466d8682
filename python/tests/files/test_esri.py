"""ESRI ASCII grids, read and written as GDAL does it."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from pictures import UTM, blocks, geotiff, info, values
from rasterio.transform import Affine

GRID = """\
ncols 3
nrows 2
xllcenter 10.25
yllcenter 20.25
cellsize 0.5
NODATA_value -9999
1.5 0 -9999
0 2 2
"""


@pytest.mark.parametrize("dtype", ["i4", "f4"])
@pytest.mark.parametrize("height", [10, 20])
def test_pixels_and_places_pass_both_ways(command, dtype, height):
    transform = Affine(10, 0, 500_000, 0, -height, 4_000_000)
    geotiff("a.asc", blocks(dtype), driver="AAIGrid", nodata=150, transform=transform)
    seen = info(command, "a.asc")
    assert (seen["spacing"], seen["no-data"]) == (f"{height},10 m", "150")
    for name in ["b.asc", "b.tif"]:
        command(f"clean a.asc --by-value -o {name}", may_warn="is foreground")
        with rasterio.open(name) as file:
            assert (file.transform, file.nodata) == (transform, 150)
            assert np.array_equal(file.read(1), blocks())


def test_labels_mark_the_pixels_without_data(command):
    geotiff("a.tif", blocks(), nodata=150)
    command("label a.tif --threshold 99 -o a.asc")
    with rasterio.open("a.asc") as file:
        labels = file.read(1, masked=True)
        assert file.transform == UTM["transform"]
    assert np.array_equal(labels.mask, blocks() == 150)
    assert np.array_equal(labels.filled(0), blocks() == 200)


def test_degrees_are_no_spacing_and_a_turned_grid_is_refused(command):
    geotiff("a.asc", blocks(), driver="AAIGrid", crs="EPSG:4326", transform=Affine.scale(2, -2))
    assert "degrees" in info(command, "a.asc")["spacing"]
    geotiff("a.tif", blocks(), transform=Affine.rotation(30))
    command("clean a.tif --by-value -o b.asc", fails="north up")


@pytest.mark.parametrize(
    "saved",
    [
        GRID.encode(),
        GRID.upper().replace("\n", " \r\n").encode("utf-8-sig"),
        GRID.replace(" ", "\t").replace("\n", "\r").encode("utf-16"),
        ("\n" + GRID.replace("\n", "\n\n  ") + "\x1a").encode(),
        GRID.replace(".", ",").encode(),
        GRID.replace("0 -9999\n0", "0\n-9999 0").rstrip().encode(),
        f"Höhen\n{GRID}# end\n".encode("cp1252"),
    ],
)
def test_it_reads_the_same_however_it_was_saved(command, saved):
    Path("a.txt").write_bytes(saved)
    command("clean a.txt --by-value -o a.tif", may_warn="no part of the grid")
    with rasterio.open("a.tif") as file:
        assert (file.bounds, file.nodata) == ((10, 20, 11.5, 21), -9999)
        assert file.read(1).tolist() == [[1.5, 0, -9999], [0, 2, 2]]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("nrows 2", "nrows 99999999", "6 pixels, and its header promises 99999999 rows"),
        ("nrows 2", "nrows 1", "a.asc:8:1: this is more than"),
        ("nrows 2", "nrows -2", "a.asc:2:1: `nrows` must be"),
        ("cellsize 0.5\n", "", "no `cellsize`"),
        ("0 2 2", "0 x 2", "a.asc:8:3: expected a number"),
    ],
)
def test_a_fault_is_located(command, old, new, cause):
    Path("a.asc").write_text(GRID.replace(old, new))
    command("count a.asc --by-value --max-memory 20M", fails=cause)


def test_plain_text_may_have_the_extension(command):
    Path("a.asc").write_text("1 0\n0 2\n")
    assert values(command, "a.asc").tolist() == [[1, 0], [0, 2]]


def test_values_of_64_bits_with_no_data_are_refused_as_png(command):
    place = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    Path("a.asc").write_text(f"{place}nodata_value 5\n1 -21474836479\n")
    command("clean a.asc --by-value -o a.png", fails="wide or fractional values")
