"""Filters, thresholds, filled holes and splits under Dask give the answers of one machine."""

import dask
import dask.array as da
import numpy as np
import pytest
import scipy.ndimage
from reference import assert_close

import isles

WHOLE_JOB = {"smooth": 1, "flatten": 11, "threshold": "otsu", "fill_holes": True, "split": True}
CASES = [
    WHOLE_JOB,
    {"threshold": "otsu", "max_hole": 2},
    {"threshold": "li", "smooth": 0.7, "peak_share": 0.4, "window": 5},
    {"threshold": "triangle", "flatten": 6, "dark": True, "fill_holes": True},
    {"threshold": "sauvola", "window": 5},
    {"threshold": "1200..1500", "smooth": 1},
    {"threshold": 1300, "split_depth": 0.3, "connectivity": "faces", "fill_holes": True},
]


def blobs(rng, shape):
    """None crosses every twelfth layer along any axis."""
    field = scipy.ndimage.gaussian_filter(rng.normal(size=shape), 1.3)
    field = (field / field.std()).clip(0, None) ** 1.5
    for axis in range(len(shape)):
        np.moveaxis(field, axis, 0)[np.arange(shape[axis]) % 12 < 3] = 0
    return (1000 + 600 * field + rng.integers(0, 20, shape)).astype("u2")


@pytest.mark.parametrize(("shape", "chunks"), [((90, 70), (31, 25)), ((36, 24, 10), (17, 12, 4))])
@pytest.mark.parametrize("options", CASES, ids=str)
def test_the_answers_of_one_machine(rng, shape, chunks, options):
    grey = blobs(rng, shape)
    if "connectivity" in options:
        options = options | {"connectivity": 2 * len(shape)}
    gaps = rng.random(shape) < 0.01
    for pixels in grey, np.where(gaps, np.float32("nan"), grey), np.ma.array(grey, mask=gaps):
        array = da.from_array(pixels, chunks, asarray=False)
        labels, count = dask.compute(*isles.dask.label(array, halo=12, **options))
        expected = isles.label(pixels, **options)
        assert count == expected[1] > 0
        assert np.array_equal(labels, expected[0])

    measures = {"extra": ["intensity", "boundary"], "spacing": (1.5, 1, 1)[: len(shape)]}
    table = isles.dask.measure(da.from_array(grey, chunks), halo=12, **options, **measures)
    table, expected = table.compute(), isles.measure(grey, **options, **measures)
    assert list(table) == list(expected)
    for name, column in expected.items():
        assert_close(table[name], column, name, 1e-9)


def test_sauvola_of_floats(rng):
    grey, options = blobs(rng, (900, 20)) / 7, {"threshold": "sauvola", "smooth": 1, "window": 7}
    labels, _ = isles.dask.label(da.from_array(grey, (100, 7)), **options)
    assert labels.chunksize == (100, 7)
    assert np.array_equal(labels, isles.label(grey, **options)[0])


def test_the_rules_for_noise(rng):
    noise, options = rng.normal(1000, 20, (400, 300)), {"threshold": "otsu", "smooth": 1.5}
    with pytest.warns(UserWarning, match="noise"):
        _, count = isles.dask.label(da.from_array(noise, 150), **options)
    assert count.compute() == 0

    noise[149:151, 50:52] += 250
    labels, count = dask.compute(*isles.dask.label(da.from_array(noise, 150), **options))
    assert count == 1
    assert np.array_equal(labels, isles.label(noise, **options)[0])


def test_refusals():
    rod = da.from_array(np.pad(np.ones((40, 3), bool), 5), 10)
    assert isles.dask.label(rod, split=True, halo=40)[1].compute() == 1
    with pytest.raises(ValueError, match="raise halo"):
        isles.dask.label(rod, split=True, halo=8)[1].compute()
    with pytest.raises(ValueError, match="only in a mask"):
        isles.dask.label(rod, by_value=True, fill_holes=True)
    with pytest.raises(ValueError, match="smooth needs threshold"):
        isles.dask.label(rod, smooth=1)
    with pytest.raises(TypeError, match="grow"):
        isles.dask.label(rod, grow=1)


def test_an_error_in_reading_comes_through():
    def fail(chunk):
        raise OSError("no such chunk")

    array = da.ones((4, 4), chunks=2).map_blocks(fail, meta=np.empty((0, 0)))
    with pytest.raises(OSError, match="no such chunk"):
        isles.dask.label(array, threshold="otsu")
