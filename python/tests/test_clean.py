"""Cleaning, flooding and thresholding against SciPy and scikit-image."""

import numpy as np
import pytest
import reference
import skimage.data
from reference import CONNECTIVITIES, INTEGERS, TYPES, assert_same
from skimage.filters import threshold_otsu

import isles


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_fill_holes(rng, connectivity):
    for grid in reference.grids(rng, connectivity):
        expected = reference.filled(grid, connectivity)
        for view in reference.layouts(grid):
            assert np.array_equal(isles.fill_holes(view, connectivity=connectivity), expected)


def test_pixels_without_data_are_never_filled():
    ring = np.pad([[0, np.nan]], 1, constant_values=1)
    for pixels in ring, np.ma.masked_equal(np.nan_to_num(ring, nan=9).astype(int), 9):
        assert isles.fill_holes(pixels)[1].tolist() == [True, True, False, True]


@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_cleaning_steps_in_order(rng, connectivity, by_value):
    for grid in reference.grids(rng, connectivity, values=4 if by_value else 1):
        fill, border = rng.random(2) < (0 if by_value else 0.5, 0.5)
        filled = reference.filled(grid, connectivity) if fill else grid
        labels, count = reference.label(filled, connectivity, by_value)
        areas = np.bincount(labels.ravel())
        on_edge = set(labels[reference.border(grid)]) if border else set()
        kept = [n for n in range(1, count + 1) if n not in on_edge and 2 <= areas[n] <= 40]
        expected = np.isin(labels, sorted(kept, key=lambda n: -areas[n])[:5])
        steps = {"fill_holes": fill, "drop_border": border, "min_area": 2, "max_area": 40}
        ours = isles.clean(grid, connectivity=connectivity, by_value=by_value, **steps, largest=5)
        assert ours.dtype == (grid.dtype if by_value else bool)
        assert_same(ours, grid * expected if by_value else expected)


@pytest.mark.parametrize("dtype", TYPES[1:])
def test_clean_by_value_keeps_the_type(dtype):
    cleaned = isles.clean(np.array([[0, 0, 3, 9]], dtype), by_value=True, background=9, min_area=2)
    assert (cleaned.tolist(), cleaned.dtype) == ([[0, 0, 9, 9]], dtype)


def test_clean_by_value_keeps_pixels_without_data():
    assert_same(isles.clean([[1, np.nan, 2, 2]], by_value=True, min_area=2), [[0, np.nan, 2, 2]])
    pixels = np.ma.masked_equal([[1, 9, 2, 2]], 9)
    assert isles.clean(pixels, by_value=True, min_area=2).tolist() == [[0, None, 2, 2]]
    cleaned = isles.clean(pixels, by_value=True, background=None, min_area=2)
    assert cleaned.tolist() == [[None, None, 2, 2]]
    assert pixels.tolist() == [[1, None, 2, 2]]


@pytest.mark.parametrize("tolerance", [0, 1.5])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f2", ">f8"])
def test_flood(rng, dtype, connectivity, tolerance):
    for grid in reference.grids(rng, connectivity, count=3, values=3):
        pixels, seed = grid.astype(dtype), tuple(rng.integers(grid.shape))
        near = abs(pixels.astype(float) - float(pixels[seed])) <= tolerance
        labels, _ = reference.label(near, connectivity)
        for view in reference.layouts(pixels):
            ours = isles.flood(view, seed, connectivity=connectivity, tolerance=tolerance)
            assert np.array_equal(ours, labels == labels[seed])


@pytest.mark.parametrize("order", "CF")
def test_flood_of_a_speck_on_a_page(order):
    page = np.zeros((1100, 1000), bool, order)
    page[500:503, 990:] = True
    speck = isles.flood(page, (501, 999))
    assert speck.flags.writeable
    assert np.array_equal(speck, page)
    assert np.array_equal(isles.flood(page, (0, 0)), ~page)


@pytest.mark.parametrize(
    ("pixels", "tolerance", "expected"),
    [
        (np.uint8([250, 255, 3]), 10, [1, 1, 0]),
        (np.int8([-128, 127, 0]), np.inf, [1, 1, 1]),
        (np.uint8([1, 255, 0]).view(bool), 0, [1, 1, 0]),
        (np.uint8([255, 0, 1]).view(bool), 1, [1, 1, 1]),
        (np.array([2**62, 2**62 + 1]), 0, [1, 0]),
        (np.array([np.nan, np.nan]), 5, [0, 0]),
        (np.ma.array([1, 1, 1], mask=[0, 1, 0]), 0, [1, 0, 0]),
    ],
)
def test_flood_cases(pixels, tolerance, expected):
    assert isles.flood(pixels, [0], tolerance=tolerance).tolist() == expected


@pytest.mark.parametrize("dtype", [*INTEGERS, "f4", "f8", ">u2"])
def test_otsu(rng, dtype):
    kind = np.dtype(dtype).kind
    top = 120 if np.dtype(dtype).itemsize == 1 else 30000
    for _ in range(20):
        modes = rng.normal(rng.choice(rng.random(2), (40, 50)), rng.uniform(0.02, 0.3))
        pixels = (modes.clip(0 if kind == "u" else -1, 1) * rng.uniform(2, top)).astype(dtype)
        theirs = threshold_otsu(pixels.astype(np.int64) if dtype == "u8" else pixels)
        assert isles.otsu(pixels) == isles.otsu(pixels.T) == theirs


def test_otsu_on_a_photograph_in_other_types():
    coins = skimage.data.coins()
    assert isles.otsu(coins) == threshold_otsu(coins) == 107
    assert isles.otsu(coins.astype("f2")) == threshold_otsu(coins.astype("f4"))
    assert isles.otsu(coins.astype("g")) == threshold_otsu(coins.astype("f8"))
    assert isles.otsu(coins > 107) == 0
    assert isles.otsu(np.ma.masked_greater(coins, 99)) == threshold_otsu(coins[coins <= 99])
    assert isles.otsu([5, np.nan, 5, np.inf]) == 5
