"""Measures against scikit-image, OpenCV and their definitions."""

import cv2
import numpy as np
import pandas as pd
import pytest
import reference
import scipy.ndimage
from numpy.testing import assert_allclose
from reference import COMPLEMENT, CONNECTIVITIES, TYPES, assert_same
from skimage.measure import regionprops, regionprops_table
from skimage.segmentation import clear_border

import isles


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_basic_columns(rng, connectivity, by_value, order):
    for grid in reference.grids(rng, connectivity, count=4, values=1 + by_value):
        pixels = np.asarray(grid, order=order)
        options = {"connectivity": connectivity, "by_value": by_value}
        table = isles.measure(pixels, **options, extra="touches_border")
        labels, _ = reference.label(pixels, connectivity, by_value)
        theirs = regionprops_table(labels, properties=["label", "area", "bbox", "centroid"])
        assert_same(table["label"], theirs["label"])
        assert_same(table["area"], theirs["area"])
        for at, axis in enumerate(["plane", "row", "col"][-pixels.ndim :]):
            assert_same(table[f"{axis}_start"], theirs[f"bbox-{at}"])
            assert_same(table[f"{axis}_stop"], theirs[f"bbox-{at + pixels.ndim}"])
            assert_allclose(table[f"centroid_{axis}"], theirs[f"centroid-{at}"])
        assert_same(
            table["touches_border"], np.isin(table["label"], labels[reference.border(pixels)])
        )
        if by_value:
            assert_same(table["value"][labels[labels > 0] - 1], pixels[labels > 0])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_shapes(rng, connectivity, by_value, order):
    for grid in reference.grids(rng, connectivity, count=4, values=1 + by_value):
        pixels = np.asarray(grid[:40, :70], order=order)
        options = {"connectivity": connectivity, "by_value": by_value}
        table = isles.measure(pixels, **options, extra=["perimeter", "axes"])
        regions = regionprops(reference.label(pixels, connectivity, by_value)[0])
        assert_allclose(table["perimeter"], [region.perimeter_crofton for region in regions])
        assert_allclose(table["major_axis"], [region.axis_major_length for region in regions])
        minor = [region.axis_minor_length for region in regions]
        assert_allclose(table["minor_axis"], minor, atol=1e-6)
        # An axis is the same after half a turn, and a circle has none.
        turn = table["orientation"] - [region.orientation for region in regions]
        is_round = np.isclose(table["major_axis"], table["minor_axis"])
        assert_allclose(np.sin(turn[~is_round]), 0, atol=1e-9)


@pytest.mark.parametrize(
    "pixels",
    [[[1]], [[1, 1]], [[1], [1]], np.ones((2, 5)), np.ones((3, 3)), np.eye(3), np.eye(3)[::-1]],
)
def test_orientation_of_symmetric_shapes(pixels):
    theirs = regionprops(np.asarray(pixels, int))[0].orientation
    assert_allclose(isles.measure(pixels, extra="axes")["orientation"], [theirs])


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_holes_and_parents(rng, connectivity):
    around = reference.structure(COMPLEMENT[connectivity])
    for grid in [*reference.grids(rng, connectivity, count=6), _shells(around.ndim)]:
        table = isles.measure(grid, connectivity=connectivity, extra=["holes", "parent"])
        labels, count = reference.label(grid, connectivity)
        parents = np.zeros(count + 1, int)
        for region in range(1, count + 1):
            inside = scipy.ndimage.binary_fill_holes(labels == region, around) & (labels != region)
            assert table["holes"][region - 1] == scipy.ndimage.label(inside, around)[1]
            parents[labels[inside]] = region  # Inner regions come later, and so have the last word.
        assert_same(table["parent"], parents[1:])


def _shells(ndim):
    return abs(np.indices((11,) * ndim) - 5).max(axis=0) % 2 == 0


def test_holes_agree_with_the_euler_number(rng):
    mask = rng.random((60, 80)) < 0.7
    table = isles.measure(mask, extra=["holes", "touches_border"])
    labels, _ = reference.label(mask, 8)
    assert_same(1 - table["holes"], [region.euler_number for region in regionprops(labels)])
    assert_same(table["label"][~table["touches_border"]], np.unique(clear_border(labels))[1:])


@pytest.mark.parametrize("dtype", TYPES)
def test_intensity(rng, dtype):
    mask = rng.random((30, 70)) < 0.4
    grey = rng.integers(-100 if np.dtype(dtype).kind in "if" else 0, 100, mask.shape).astype(dtype)
    names = ["intensity_mean", "intensity_min", "intensity_max"]
    theirs = regionprops_table(reference.label(mask, 8)[0], grey.astype(float), names)
    for view in reference.layouts(grey):
        table = isles.measure(mask, intensity=view)
        assert table["min"].dtype == table["max"].dtype == grey.dtype.newbyteorder("=")
        for name in names:
            assert_allclose(table[name.removeprefix("intensity_")].astype(float), theirs[name])


def test_intensity_without_data_is_nan():
    table = isles.measure([[1, 1, 0, 1]], intensity=np.ma.masked_equal([[2, 9, 0, 4]], 9))
    assert_same(table["mean"], [np.nan, 4])


def test_opencv_gives_the_same_statistics(rng):
    mask = (rng.random((70, 90)) < 0.5).astype(np.uint8)
    _, _, stats, centroids = cv2.connectedComponentsWithStats(mask, connectivity=4)
    table = isles.measure(mask, connectivity=4)
    ours = zip(table["area"], table["centroid_col"], table["centroid_row"], strict=True)
    theirs = zip(stats[1:, cv2.CC_STAT_AREA], *centroids[1:].T, strict=True)
    assert_allclose(sorted(ours), sorted(theirs))


def test_sums_are_exact():
    table = isles.measure(np.ones(20000), extra="touches_border")
    assert (table["centroid_row"], table["centroid_col"], table["row_stop"]) == (0, 9999.5, 1)


@pytest.mark.parametrize("dtype", ["?", ">u2", "f2"])
def test_pandas_takes_the_table(dtype):
    pixels = np.array([[1, 1, 0, 1]], dtype)
    frame = pd.DataFrame(isles.measure(pixels, by_value=True, extra=["intensity", "axes"]))
    assert frame.sort_values("area")[["label", "value", "max"]].values.tolist() == [
        [2, 1, 1],
        [1, 1, 1],
    ]
