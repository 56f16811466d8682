"""Tables of Dask arrays, with every measure that merges, against those of arrays in memory."""

import os
import subprocess
import sys

import dask
import dask.array as da
import numpy as np
import pytest
from dask.graph_manipulation import clone
from reference import assert_same, assert_tables_close, label_images

import isles
from isles._tables import CATALOGUE
from isles.dask._tasks import Job


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def merging(ndim):
    return [name for name, entry in CATALOGUE.items() if entry.merges and entry.columns[ndim - 2]]


def chunks_for(rng, shape):
    """Up to three chunks along each axis, some of which may be empty."""
    return tuple(
        tuple(np.diff([0, *np.sort(rng.integers(0, side + 1, 2)), side]).tolist()) for side in shape
    )


@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True}])
@pytest.mark.parametrize("connectivity", [4, 8, 6, 26])
def test_every_measure_that_merges(rng, way, connectivity):
    ndim = 2 if connectivity in (4, 8) else 3
    for nth, labels in enumerate(label_images(rng, ndim, 4)):
        labels = labels if way else labels > 0
        grey = rng.integers(1, 999, labels.shape + (2,) * (nth % 2)).astype(np.uint16)
        array = da.from_array(labels, chunks_for(rng, labels.shape))
        if nth == 2:
            array = array.map_blocks(np.asfortranarray)
        options = way | {"connectivity": connectivity, "spacing": (2, 0.5, 3)[-ndim:]}
        for extra in merging(ndim), ["axes", "std", "weighted"]:
            lazy = isles.dask.measure(
                array, extra=extra, intensity=da.from_array(grey, 7), **options
            )
            table = isles.measure(labels, extra=extra, intensity=grey, **options)
            assert_tables_close(lazy.compute(), table)


@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True}])
@pytest.mark.parametrize("shape", [(0, 4), (4, 4)])
def test_no_regions(way, shape):
    pixels, options = np.zeros(shape, np.uint64), way | {"extra": merging(2)}
    array = da.from_array(pixels, 2)
    lazy = isles.dask.measure(array, intensity=array, **options)
    assert_same(lazy.compute(), isles.measure(pixels, intensity=pixels, **options))


def test_vast_ids_masked_pixels_and_missing_grey_values(rng):
    ids = np.ma.masked_equal(rng.integers(0, 5, (9, 9)).astype(np.uint64) * (2**62 - 1), 2**62 - 1)
    grey = np.where(rng.random(ids.shape) < 0.2, np.nan, rng.random(ids.shape))
    options = {"by_label": True, "extra": ["euler", "std"], "skip_missing": True}
    lazy = isles.dask.measure(da.from_array(ids, 4), intensity=da.from_array(grey, 4), **options)
    assert_tables_close(lazy.compute(), isles.measure(ids, intensity=grey, **options))


def test_what_cannot_be_done_is_refused_at_once():
    array = da.ones((4, 4), chunks=2)
    with pytest.raises(ValueError, match="'median' needs whole regions"):
        isles.dask.measure(array, extra="median")
    with pytest.raises(ValueError, match="intensity must have the array's shape"):
        isles.dask.measure(array, intensity=array[1:])
    with pytest.raises(TypeError, match="intensity must be a Dask array"):
        isles.dask.measure(array, intensity=np.ones((4, 4)))
    with pytest.raises(ValueError, match="positive numbers"):
        isles.dask.measure(array, spacing=-1)


def test_a_graph_can_be_cloned():
    array = da.eye(4, chunks=2)
    assert clone(isles.dask.measure(array)).compute()["area"].tolist() == [4]
    assert clone(isles.dask.label(array)[0]).compute().sum() == 4


def test_query_planning():
    script = """if True:
        import dask, dask.array as da, numpy as np, isles
        array = da.from_array(np.eye(4, dtype=int), 2).rechunk(3) * 7
        labels, count = isles.dask.label(array, connectivity=4)
        table = isles.dask.measure(array, by_label=True, extra="euler", intensity=array).compute()
        print(labels.sum().compute(), count.compute(), table["mean"], table["euler"])
    """
    environment = os.environ | {"DASK_ARRAY__QUERY_PLANNING": "True"}
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert run.stdout == "10 4 [7.] [1]\n", run.stderr


def test_the_label_type_of_a_vast_array_does_not_overflow():
    job = Job((2**32, 2**32), np.dtype(bool), None, False, False, 0)
    assert job.label_type is np.int64
