"""The sieve, holes by value and by label, and the largest regions of each value."""

import numpy as np
import pytest
import rasterio.features
import reference
import scipy.ndimage
from reference import COMPLEMENT, CONNECTIVITIES, TYPES, assert_same, assert_tables_close

import isles
from isles._tables import CATALOGUE


def class_map(rng, shape):
    """The class with the highest of several smooth fields, with some specks."""
    fields = scipy.ndimage.gaussian_filter(rng.random((5, *shape)), (0, 3, 3))
    specks = rng.random(shape) < 0.03
    return np.where(specks, rng.integers(5, size=shape), fields.argmax(0)).astype(np.uint8)


def small_pixels(pixels, connectivity, least, background=0):
    labels, _ = reference.label(pixels, connectivity, True, background)
    return (labels > 0) & (np.bincount(labels.ravel())[labels] < least), labels


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_the_sieve_leaves_no_small_region_with_a_neighbour(rng, connectivity):
    around = reference.structure(connectivity)
    for grid in reference.grids(rng, connectivity, values=6):
        least = rng.choice([2, 5, 30, 10**6])
        options = {"connectivity": connectivity, "by_value": True, "sieve": least}
        sieved = isles.clean(grid, **options)
        was_small, _ = small_pixels(grid, connectivity, least)
        assert_same(sieved[~was_small], grid[~was_small])
        assert sieved[was_small].all()
        is_small, labels = small_pixels(sieved, connectivity, least)
        beside = scipy.ndimage.maximum_filter(labels, footprint=around, mode="nearest")
        differ = (beside != labels) & (labels > 0)
        assert not (is_small & differ).any()
        beside = scipy.ndimage.maximum_filter(labels * is_small, footprint=around, mode="nearest")
        assert not ((beside > labels) & (labels > 0)).any()
        assert_same(isles.label(grid, **options)[0], labels)
        assert_same(isles.clean(np.asfortranarray(grid), **options), sieved)


@pytest.mark.parametrize("step", [{"sieve": 9}, {"fill_holes": True}])
@pytest.mark.parametrize("ndim", [2, 3])
def test_changed_regions_measure_as_fresh_ones(rng, ndim, step):
    grid = class_map(rng, (60, 70)).reshape((60, 70) if ndim == 2 else (3, 20, 70))
    extra = [name for name, entry in CATALOGUE.items() if entry.columns[ndim - 2]]
    options = {"by_value": True, "extra": set(extra) - {"parent"}, "intensity": grid}
    fresh = isles.measure(isles.clean(grid, by_value=True, **step), **options)
    assert_tables_close(isles.measure(grid, **options, **step), fresh)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_the_sieve_agrees_with_gdal(rng, connectivity):
    pixels = class_map(rng, (1100, 1000))
    theirs = rasterio.features.sieve(pixels, 20, connectivity=connectivity)
    options = {"connectivity": connectivity, "by_value": True, "background": None, "sieve": 20}
    ours = isles.clean(pixels, threads=2, **options)
    small, _ = small_pixels(pixels, connectivity, 20, background=-1)
    assert np.mean(ours[small] == theirs[small]) > 0.95
    assert_same(
        isles.label(pixels, threads=2, **options), reference.label(ours, connectivity, True, -1)
    )


@pytest.mark.parametrize(
    ("pixels", "options", "sieved"),
    [
        ([7, 7, 7, 1, 5, 5, 5], {}, [7, 7, 7, 7, 5, 5, 5]),
        ([1, 2, 2, 0, 3], {}, [2, 2, 2, 0, 3]),
        ([1, 2, 2, 4, 4, 4], {}, [4, 4, 4, 4, 4, 4]),
        ([1, 0, 4, 4, 4], {"wrap": "col"}, [4, 0, 4, 4, 4]),
        ([4, 4, 1, 4, 0, 5, 5, 5], {"largest": 1}, [4, 4, 4, 4, 0, 0, 0, 0]),
    ],
)
def test_ties_chains_and_lone_regions(pixels, options, sieved):
    assert isles.clean([pixels], by_value=True, sieve=3, **options).tolist() == [sieved]


@pytest.mark.parametrize("dtype", TYPES[1:])
def test_the_sieve_keeps_the_type_and_what_has_no_data(dtype):
    pixels = np.ma.masked_equal(np.array([[0, 0, 3, 9, 9, 9, 4]], dtype), 9)
    sieved = isles.clean(pixels, by_value=True, background=None, sieve=2)
    assert (sieved.dtype, sieved.tolist()) == (dtype, [[0, 0, 0, None, None, None, 4]])


def filled(labels, connectivity, most):
    """Gives each hole that one label alone borders to that label."""
    around = reference.structure(COMPLEMENT[connectivity])
    holes, count = scipy.ndimage.label(np.pad(labels == 0, 1, constant_values=True), around)
    padded = np.pad(labels, 1)
    for hole in range(2, count + 1):
        pixels = holes == hole
        border = np.unique(padded[scipy.ndimage.binary_dilation(pixels, around) & ~pixels])
        if len(border) == 1 and pixels.sum() <= (most or np.inf):
            padded[pixels] = border[0]
    return padded[(slice(1, -1),) * labels.ndim]


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_a_hole_is_filled_if_one_region_borders_it(rng, connectivity):
    changed = 0
    for nth in range(8):
        shape = rng.integers(4, 40 if CONNECTIVITIES[connectivity][0] == 2 else 14, 3)
        shape = shape[: CONNECTIVITIES[connectivity][0]]
        kinds = rng.choice([3, 5, 0], shape, p=[0.85, 0.03, 0.12])
        grid = np.where(np.indices(shape)[-1] > 8, kinds * 2, kinds).copy("CF"[nth % 2])
        most = [None, 1, 2][nth % 3]
        options = {"connectivity": connectivity, "fill_holes": not most, "max_hole": most}
        by_label = filled(grid, connectivity, most)
        changed += np.sum(by_label != grid)
        assert_same(isles.clean(grid, by_label=True, **options), by_label)
        assert_same(isles.label(grid, by_label=True, **options)[0], by_label)
        assert_same(isles.clean(grid > 0, **options), filled(grid > 0, connectivity, most))
        labels, count = reference.label(grid, connectivity, by_value=True)
        by_value = filled(labels, connectivity, most)
        assert_same(isles.label(grid, by_value=True, **options), (by_value, count))
    assert changed > 5


def test_threads_do_not_change_the_filling(rng):
    grid = class_map(rng, (1100, 1000))
    one, two = (isles.label(grid, by_value=True, fill_holes=True, threads=n) for n in (1, 2))
    assert_same(one, two)
    assert np.count_nonzero(one[0]) > np.count_nonzero(grid)


def test_pixels_with_no_data_are_not_filled():
    ring = np.pad([[-1, np.nan]], 1, constant_values=2.0)
    for how in {"by_value": True}, {"by_label": True}:
        cleaned = isles.clean(ring, background=-1, fill_holes=True, **how)
        assert_same(cleaned[1], [2, 2, np.nan, 2])


def test_the_largest_of_each_value(rng):
    for grid in reference.grids(rng, 4, values=4):
        labels, count = reference.label(grid, 4, by_value=True)
        areas, kept = np.bincount(labels.ravel()), []
        for value in range(1, 5):
            kept += sorted(np.unique(labels[grid == value]), key=lambda one: -areas[one])[:2]
        options = {"connectivity": 4, "by_value": True, "largest_per_value": 2}
        assert_same(isles.clean(grid, **options), grid * np.isin(labels, kept))
        assert isles.count(grid, largest=3, **options) == min(3, len(kept)) <= count


@pytest.mark.parametrize("step", ["sieve", "largest_per_value"])
def test_steps_by_value_refuse_other_regions(step):
    with pytest.raises(ValueError, match=f"{step} needs by_value"):
        isles.count([[1]], **{step: 1})
    with pytest.raises(ValueError, match=f"{step} cannot go with by_label"):
        isles.count([[1]], by_label=True, **{step: 1})
