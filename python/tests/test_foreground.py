"""`--foreground V,V` and `--threshold LO..HI`, against NumPy, and `--max-hole` against SciPy."""

from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage
from PIL import Image
from reference import COMPLEMENT, CONNECTIVITIES, assert_same, grids, structure

import isles


def chosen(command, arguments, **expected):
    command(f"clean {arguments} -o mask.npy", **expected)
    return np.load("mask.npy") != 0


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4", "i8"])
def test_values_make_one_mask(command, rng, dtype):
    pixels = rng.integers(0, 15, (3, 20, 30)).astype(dtype)
    np.save("a.npy", pixels)
    assert_same(chosen(command, "a.npy --foreground 12"), pixels == 12)
    mask = np.isin(pixels, [0, 4])
    assert_same(chosen(command, "a.npy --foreground '-300, 0,4.0,2.5'"), mask)
    assert command("count a.npy --foreground 0,4").stdout == f"{isles.count(mask)}\n"
    assert_same(
        chosen(command, "a.npy --foreground 0,4 --nodata 4", warns="without data"), pixels == 0
    )


def test_values_are_compared_in_the_type_of_the_pixels(command):
    np.save("a.npy", np.uint64([[2**63, 2**63 + 1]]))
    np.save("b.npy", np.float32([[0.1, 0.2]]))
    assert chosen(command, f"a.npy --foreground {2**63 + 1}").tolist() == [[False, True]]
    assert chosen(command, "b.npy --foreground 0.1").tolist() == [[True, False]]
    command("count b.npy --foreground nan", fails="which are numbers")


def test_colours_and_palette_indices(command):
    picture = Image.fromarray(np.uint8([[0, 1, 2, 2, 2, 2]]))
    picture.putpalette([9, 9, 9, 255, 0, 0, 0, 0, 255])
    picture.save("palette.png")
    picture.convert("RGB").save("colour.png")
    # Most of it is foreground, but `--dark` is no remedy for that.
    expected = [[False, True, True, True, True, True]]
    assert chosen(command, "palette.png --foreground 1,2").tolist() == expected
    assert chosen(command, "colour.png --foreground '#ff0000,#0000FF'").tolist() == expected
    assert chosen(command, "colour.png --threshold 9..99").tolist() == expected
    command("count colour.png --foreground 255", fails="colours such as #ffffff")


def test_digits_are_one_number_among_numbers_and_one_character_each_among_characters(command):
    Path("a.csv").write_text("1,10,0,3\n")
    Path("a.txt").write_text("1203\n")
    assert chosen(command, "a.csv --foreground 10").tolist() == [[0, 1, 0, 0]]
    assert chosen(command, "a.csv --foreground 10,3").tolist() == [[0, 1, 0, 1]]
    assert chosen(command, "a.txt --foreground 10").tolist() == [[1, 0, 1, 0]]


@pytest.mark.parametrize("dtype", ["u1", "i1", "f4", "f8"])
def test_a_range_is_open_below_and_closed_above(command, dtype):
    pixels = np.array([[-128, -1, 0, 1, 2, 3, 127, 255]]).astype(dtype)
    pixels = pixels / 10 if dtype[0] == "f" else pixels
    np.save("a.npy", pixels)
    for ends in "0..2", "0.1..0.3", "-0.5..2.5", "-inf..1", "2..inf", "-999..-998", "255..999":
        low, high = map(float, ends.split(".."))
        expected = (pixels > low) & (pixels <= high)
        assert_same(isles.threshold(pixels, ends), expected)
        assert_same(
            chosen(command, f"a.npy --threshold {ends}", may_warn="is foreground"), expected
        )


def test_a_range_is_exact_and_leaves_holes_to_fill(command):
    np.save("a.npy", np.pad([[2**60]], 1, constant_values=2**60 + 1))
    flags = f"a.npy --threshold {2**60}..{2**60 + 1}"
    assert command(f"measure {flags}").column("area") == [8]
    assert command(f"measure {flags} --max-hole 1").column("area") == [9]
    command(f"count {flags} --dark", fails="--dark")
    command("count a.npy --threshold 3..3", fails="from a lower number")


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_only_small_holes_are_filled(command, rng, connectivity):
    for mask in grids(rng, connectivity, 3):
        gaps, _ = scipy.ndimage.label(
            np.pad(mask == 0, 1, constant_values=True), structure(COMPLEMENT[connectivity])
        )
        is_small = (np.bincount(gaps.ravel()) <= 2)[gaps] & (gaps != 1)
        expected = (mask != 0) | is_small[(slice(1, -1),) * mask.ndim]
        np.save("a.npy", mask)
        assert_same(isles.clean(mask, connectivity=connectivity, max_hole=2), expected)
        flags = f"a.npy --connectivity {connectivity} --max-hole 2"
        assert_same(chosen(command, flags, may_warn="is foreground"), expected)
