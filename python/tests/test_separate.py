"""Distances, floods and growth against SciPy and scikit-image."""

import inspect

import numpy as np
import pytest
import reference
from reference import assert_same
from scipy import ndimage
from skimage import segmentation

import isles
from isles.skimage._expand import expand_labels


def label_images(rng, count=40):
    """Blocks of a few labels, with a spacing whose squares are exact."""
    for _ in range(count):
        ndim = rng.integers(1, 4)
        shape = rng.integers(1, (0, 400, 150, 36)[ndim], ndim)
        coarse = rng.integers(1, 5, shape) * (rng.random(shape) < rng.choice([0.002, 0.1, 0.97]))
        grain = rng.choice([1, 1, 4, 70])
        yield coarse[np.ix_(*(np.arange(n) // grain for n in shape))], rng.choice([0.5, 1, 3], ndim)


def to_zeros(mask, spacing):
    return np.inf * mask if mask.all() else ndimage.distance_transform_edt(mask, spacing)


@pytest.mark.parametrize("border", [False, True])
@pytest.mark.parametrize("by_label", [False, True])
def test_distance(rng, by_label, border):
    for labels, spacing in label_images(rng):
        ids = np.pad(labels if by_label else labels != 0, int(border))
        expected = sum((to_zeros(ids == id, spacing) for id in range(1, 5)), np.zeros(ids.shape))
        expected = expected[(slice(1, -1) if border else slice(None),) * ids.ndim]
        options = {"by_label": by_label, "spacing": spacing, "border": border}
        options["pages"] = "volume" if labels.ndim == 3 else None
        found = isles.distance(labels if by_label else labels != 0, **options)
        assert found.dtype == np.float32
        assert_same(found, expected.astype(np.float32))


def test_long_distances_are_exact():
    mask = np.ones((6000, 7), bool)
    mask[0, 0] = False
    for pixels in mask, mask.T:
        assert_same(isles.distance(pixels), np.hypot(*np.indices(pixels.shape)).astype("f4"))


def test_grow(rng):
    for labels, spacing in label_images(rng, 80):
        distance = rng.choice([0, 1, 1.5, 5, 40, np.inf])
        to_each = np.array([to_zeros(labels != id, spacing) for id in range(1, 5)])
        reached = (to_each.min(0) <= distance) & labels.any()
        expected = np.where(reached, to_each.argmin(0) + 1, 0)
        assert_same(isles.grow(labels, distance, spacing=spacing), expected)


def test_grow_keeps_ids_and_types():
    for dtype in reference.INTEGERS:
        low, high = np.iinfo(dtype).min or 1, np.iinfo(dtype).max
        for shape in (5,), (5, 1), (5, 1, 1), (1, 5, 1):
            grown = isles.grow(np.array([high, 0, low, 0, 0], dtype).reshape(shape), 1)
            assert (grown.dtype, grown.ravel().tolist()) == (dtype, [high, low, low, low, 0])
    assert_same(isles.grow([2.0, np.nan, 0], 1), [2, np.nan, 0])
    assert_same(isles.grow(np.ma.masked_equal([2, 9, 0, 0], 9), 2), [2, 0, 2, 0])
    assert_same(isles.grow([1, 0, 0, 0, 0], 0.3, spacing=0.1), [1, 1, 1, 1, 0])


def test_expand_labels(rng):
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]
        for function in (expand_labels, segmentation.expand_labels)
    )
    assert ours == theirs
    for labels, spacing in label_images(rng, 80):
        labels = labels.astype(rng.choice(["?", "u1", "i2", ">i4", "i8", "f4"]))
        arguments = labels, rng.choice([-1, 0, 1, 2**0.5, 5, 40]), spacing
        found, expected = expand_labels(*arguments), segmentation.expand_labels(*arguments)
        assert found.dtype == expected.dtype
        assert_same(found, expected)


@pytest.mark.parametrize("connectivity", reference.CONNECTIVITIES)
@pytest.mark.parametrize("dtype", ["u2", "i4", "f4", "f8"])
def test_watershed_with_no_ties(rng, connectivity, dtype):
    for mask in reference.grids(rng, connectivity):
        relief = rng.permutation(mask.size).reshape(mask.shape)
        relief = (relief if dtype == "u2" else (relief - 500) * 1013.0).astype(dtype)
        markers = rng.integers(-3, 9, mask.shape) * (rng.random(mask.shape) < 0.03)
        for within in None, mask:
            found = isles.watershed(relief, markers, mask=within, connectivity=connectivity)
            structure = reference.structure(connectivity)
            assert_same(found, segmentation.watershed(relief, markers, structure, mask=within))


@pytest.mark.parametrize(("connectivity", "metric"), [(4, "taxicab"), (8, "chessboard")])
def test_a_plateau_is_shared_by_steps(rng, connectivity, metric):
    markers = np.zeros((40, 50), np.uint8)
    markers.flat[rng.choice(markers.size, 6, replace=False)] = range(1, 7)
    steps = np.array([ndimage.distance_transform_cdt(markers != id, metric) for id in range(1, 7)])
    for relief in np.zeros(markers.shape), markers == 0:
        found = isles.watershed(relief, markers, connectivity=connectivity)
        assert found.dtype == markers.dtype
        assert_same(np.take_along_axis(steps, found[None] - 1, 0)[0], steps.min(0))


def test_no_flood_enters_a_missing_pixel():
    relief = np.array([0, 1, np.nan, 0])
    assert_same(isles.watershed(np.ma.masked_invalid(relief), [3, 0, 0, 0]), [3, 3, 0, 0])
    assert_same(isles.watershed(relief, [3, 0, 4, 0], mask=[1, 1, 0, 1]), [3, 3, 0, 0])


CALLS = [
    lambda pixels: isles.distance(pixels, threshold=0),
    lambda pixels: isles.distance(pixels, by_label=True, border=True, spacing=0.3),
    lambda pixels: isles.grow(pixels, 2),
    lambda pixels: isles.split(pixels, threshold=0)[0],
    lambda pixels: isles.watershed(pixels, pixels * (pixels > 2), mask=pixels),
]


@pytest.mark.parametrize("call", CALLS)
def test_layouts_types_and_empty_arrays(rng, call):
    for shape in (30, 40), (7, 9, 20):
        pixels = np.digitize(ndimage.gaussian_filter(rng.normal(size=shape), 1), [0, 0.1, 0.3])
        others = [pixels.astype(dtype) for dtype in reference.TYPES[1:]]
        for other in *reference.layouts(pixels), *others:
            assert_same(call(other), call(pixels))
    for shape in (0,), (0, 3), (3, 0), (2, 0, 2), (1, 1):
        assert call(np.ones(shape, int)).shape == shape


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: isles.watershed([0, np.nan], [1, 0]), "relief.*NaN"),
        (lambda: isles.watershed([[0, 1]], [1, 0]), "markers.*shape"),
        (lambda: isles.watershed([0, 1], [1, 0], mask=[1]), "mask.*shape"),
        (lambda: isles.watershed([0, 1], [0.5, 0]), "markers.*whole"),
        (lambda: isles.grow([1, 0], -1), "distance.*negative"),
        (lambda: isles.grow([1, 0], np.nan), "distance"),
        (lambda: isles.split([1, 0], depth=-1), "depth.*negative"),
        (lambda: isles.distance([0.5], by_label=True), "whole"),
        (lambda: isles.distance([[1]], spacing=0), "spacing"),
        (lambda: isles.distance([[1]], spacing=(1, 1, 1)), "spacing"),
        (lambda: isles.distance([1], spacing=(1, 1)), "spacing"),
    ],
)
def test_errors(call, named):
    with pytest.raises(ValueError, match=named):
        call()
