"""Text grids as pandas, NumPy and GDAL write them, and as isles does."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio.shutil
from pictures import geotiff

GRID = np.array([[1, 0, 0, 7], [1, 0, 5, 0], [0, 0, 5, 0]])


def read(command, arguments, warns=None):
    command(f"clean {arguments} --by-value -o read.npy", warns=warns)
    return np.load("read.npy")


@pytest.mark.parametrize("separator", ",;\t ")
def test_names_that_the_layout_does_not_prove_need_a_flag(command, separator):
    frame = pd.DataFrame(GRID)
    frame.to_csv("header.csv", sep=separator, index=False)
    frame.to_csv("index.csv", sep=separator, header=False)
    frame.to_csv("both.csv", sep=separator, index_label="y")
    command("count header.csv --by-value", fails="--header yes")
    command("count index.csv --by-value", fails="--index yes")
    command("count both.csv --by-value", fails="--header and --index")
    command("count both.csv --by-value --header yes", fails="--index yes")
    command("count both.csv --by-value --index yes", fails="--header yes")
    assert np.array_equal(read(command, "header.csv --header yes"), GRID)
    assert np.array_equal(read(command, "index.csv --index yes"), GRID)
    assert np.array_equal(read(command, "both.csv --header yes --index yes"), GRID)
    assert np.array_equal(read(command, "header.csv --header no"), [range(4), *GRID])
    assert np.array_equal(read(command, "index.csv --index no"), np.c_[range(3), GRID])
    assert "row 3, col 4" in command("info header.csv --header yes").stdout


def test_the_flags_hold_for_a_second_grid(command):
    np.save("mask.npy", GRID == 5)
    pd.DataFrame(GRID).to_csv("a.csv", index=False)
    command("measure mask.npy --intensity a.csv", fails="--header yes")
    assert command("measure mask.npy --intensity a.csv --header yes").column("mean") == [5]


@pytest.mark.parametrize(
    "names",
    [{}, {"index": list("ABC"), "columns": [1, 2, 3, 4]}, {"columns": list("wxyz")}],
)
@pytest.mark.parametrize(
    "layout", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}, {"index_label": False}]
)
def test_an_empty_corner_or_a_short_header_proves_both(command, names, layout):
    values = np.where(GRID == 0, np.nan, GRID / 2)
    values[1] = np.nan
    pd.DataFrame(values, **names).to_csv("a.csv", **layout)
    found = read(command, "a.csv", warns="names the rows")
    assert np.array_equal(found, values, equal_nan=True)


def test_a_table_of_characters(command):
    pd.DataFrame(np.where(GRID, "#", ",")).to_csv("a.csv")
    command("clean a.csv --foreground '#' -o b.npy", warns="names the rows")
    assert np.array_equal(np.load("b.npy"), GRID != 0)


@pytest.mark.parametrize("extension", ["txt", "csv", "tsv", "asc"])
@pytest.mark.parametrize(
    "values",
    [[[10], [11], [12]], [[9], [10], [101]], [[1.1], [0.0]], [[-1], [0]], [[1, 2, 3]], GRID],
)
def test_written_numbers_read_back(command, extension, values):
    np.save("a.npy", values)
    command(f"clean a.npy --by-value -o a.{extension}")
    warns = "georeferencing" if extension == "asc" else None
    assert np.array_equal(read(command, f"a.{extension}", warns), values)
    if extension == "txt":
        assert np.array_equal(np.loadtxt("a.txt", ndmin=2), values)


def test_characters_that_would_read_as_layout_are_not_written(command):
    Path("a.csv").write_text('a,",",b\nb,",",a\n')
    command("clean a.csv --by-value -o b.txt", fails="use the extension csv")
    command("clean a.csv --by-value -o b.csv")
    assert Path("b.csv").read_text() == Path("a.csv").read_text()


def test_an_emoji_is_one_pixel(command):
    heart = "\u2764\ufe0f"
    Path("a.txt").write_text(f"{heart}{heart}.\n..{heart}\n", encoding="utf-8")
    assert command(f"measure a.txt --foreground {heart}").column("area") == [3]
    assert command(f"measure a.txt --by-value --background {heart}").column("area") == [3]


@pytest.mark.parametrize("name", ["a.vrt", "a.txt", "a.hdr"])
def test_a_header_is_no_grid(command, name):
    geotiff("a.tif", GRID.astype("u1"))
    rasterio.shutil.copy("a.tif", "a.raw", driver="ENVI")
    if name != "a.hdr":
        rasterio.shutil.copy("a.tif", name, driver="VRT")
    command(f"count {name} --by-value", fails="the format is unknown")
