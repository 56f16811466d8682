"""`isles.dask.clean` gives what `isles.clean` gives, in any chunks."""

import dask.array as da
import numpy as np
import pytest
import reference
from reference import CONNECTIVITIES, assert_same

import isles


def assert_as_in_memory(pixels, chunks, **options):
    array = da.from_array(pixels, chunks, asarray=False)
    lazy, expected = isles.dask.clean(array, **options), isles.clean(pixels, **options)
    assert (lazy.chunks, lazy.dtype) == (array.chunks, expected.dtype)
    cleaned = lazy.compute(scheduler="synchronous")
    assert_same(np.ma.getmaskarray(cleaned), np.ma.getmaskarray(expected))
    np.testing.assert_array_equal(np.ma.filled(cleaned, 0), np.ma.filled(expected, 0))


@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True, "background": 1}])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_any_chunks_and_steps(rng, connectivity, way):
    for grid in reference.grids(rng, connectivity, 8, 5 if way else 1):
        steps = {
            "drop_border": True,
            "min_area": rng.integers(5),
            "max_area": rng.integers(5, grid.size + 6),
            "largest": rng.integers(4),
        }
        if "by_value" in way:
            steps["largest_per_value"] = rng.integers(3)
        steps = {name: value for name, value in steps.items() if rng.random() < 0.4}
        chunks = tuple(map(tuple, reference.uneven_chunks(rng, grid.shape)))
        assert_as_in_memory(grid, chunks, connectivity=connectivity, **way, **steps)


def test_a_tie_goes_to_the_region_that_begins_first_in_the_whole_array():
    pixels = np.array([[0, 0, 0, 1], [1, 0, 0, 0]])
    cleaned = isles.dask.clean(da.from_array(pixels, 2), largest=1).compute()
    assert cleaned.tolist() == [[False, False, False, True], [False] * 4]


@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True}])
def test_unusual_pixels(rng, way):
    grid = rng.choice([0, 2, 1 if way else 2, 3], (12, 14))
    vast = (grid % 3).astype(np.uint64) << 62
    for pixels in np.where(grid == 3, np.nan, grid), np.ma.masked_equal(grid, 3), vast, grid[:0]:
        assert_as_in_memory(pixels, 5, largest=1, **way)


def test_errors_come_before_any_work():
    array = da.ones((4, 4), chunks=2)
    with pytest.raises(ValueError, match=r"largest_per_value.*by_value"):
        isles.dask.clean(array, largest_per_value=1)
    with pytest.raises(ValueError, match="min_area"):
        isles.dask.clean(array, min_area=-1)


def test_dropped_pixels_need_a_background():
    array = da.eye(4, chunks=2, dtype=int)
    with pytest.raises(ValueError, match="need a background"):
        isles.dask.clean(array, by_value=True, background=None, min_area=5).compute()
