"""Dask arrays give the in-memory results, in any chunks and on a real cluster."""

import itertools

import dask
import dask.array as da
import numpy as np
import pytest
import reference
from distributed import Client, LocalCluster
from reference import CONNECTIVITIES, assert_same

import isles


def assert_as_in_memory(pixels, chunks, **options):
    array = da.from_array(pixels, chunks, asarray=False)
    labels, count = isles.dask.label(array, **options)
    assert (labels.chunks, labels.dtype) == (array.chunks, np.int32)
    with dask.config.set(scheduler="synchronous"):
        assert_same(dask.compute(labels, count), isles.label(pixels, **options))
        assert_same(
            isles.dask.measure(array, **options).compute(), isles.measure(pixels, **options)
        )


@pytest.mark.parametrize(
    "options", [{}, {"by_value": True}, {"by_value": True, "background": None}]
)
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_any_chunks(rng, connectivity, options):
    for grid, order in zip(
        reference.grids(rng, connectivity, 6, 1 + bool(options)), "CF" * 3, strict=True
    ):
        chunks = tuple(map(tuple, reference.uneven_chunks(rng, grid.shape)))
        pixels = np.asarray(grid, order=order)
        assert_as_in_memory(pixels, chunks, connectivity=connectivity, **options)


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_regions_that_meet_only_at_an_edge_or_a_corner(connectivity):
    ndim = CONNECTIVITIES[connectivity][0]
    for pair in itertools.combinations(itertools.product((1, 2), repeat=ndim), 2):
        pixels = np.zeros((4,) * ndim, bool)
        pixels[pair[0]] = pixels[pair[1]] = True
        assert_as_in_memory(pixels, 2, connectivity=connectivity)


def test_chunks_of_one_pixel(rng):
    assert_as_in_memory(rng.random((5, 4, 4)) < 0.25, 1, connectivity=18)


@pytest.mark.parametrize("shape", [(0, 4), (3, 0, 2), (4, 4)])
def test_no_regions(shape):
    assert_as_in_memory(np.zeros(shape), 2, by_value=True)


@pytest.mark.parametrize("by_value", [False, True])
def test_unusual_pixels(rng, by_value):
    grid = rng.choice([0, 1, 2 if by_value else 1, 3], (12, 14))
    with_nan = np.where(grid == 3, np.nan, grid)
    bytes_as_bool = grid.astype(np.uint8).view(bool)
    for pixels in with_nan, np.ma.masked_equal(grid, 3), (grid % 3).astype(">u2"), bytes_as_bool:
        assert_as_in_memory(pixels, 5, by_value=by_value)


def test_chunks_that_are_not_as_declared():
    array = da.ones((4, 4), chunks=2)
    with pytest.raises(ValueError, match=r"has the shape \(1, 2\), but declares \(2, 2\)"):
        isles.dask.measure(array.map_blocks(lambda chunk: chunk[1:])).compute()
    with pytest.raises(TypeError, match="is of float64, but declares uint8"):
        isles.dask.measure(array.map_blocks(np.copy, dtype=np.uint8), by_value=True).compute()


def test_the_graph_is_lazy_and_small():
    def refuse(chunk):
        raise AssertionError("a chunk was computed")

    array = da.zeros((64, 64, 64), chunks=8).map_blocks(refuse, meta=np.empty((0, 0, 0)))
    for lazy in *isles.dask.label(array), isles.dask.measure(array), isles.dask.clean(array):
        graph = lazy.__dask_graph__()
        graph.validate()
        assert len(graph) <= 12 * array.npartitions
        needed_by = dask.core.reverse_dict(graph.get_all_dependencies())
        assert max(map(len, needed_by.values())) <= 8


def test_zarr_to_zarr_on_a_cluster(rng, tmp_path):
    mask = rng.random((40, 50, 60)) < 0.2
    da.from_array(mask, (20, 25, 15)).to_zarr(tmp_path / "mask.zarr")
    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**workers, **local, local_directory=tmp_path) as cluster, Client(cluster):
        array = da.from_zarr(tmp_path / "mask.zarr")
        labels, count = isles.dask.label(array, connectivity=18)
        labels.to_zarr(tmp_path / "labels.zarr")
        ours = da.from_zarr(tmp_path / "labels.zarr").compute(), count.compute()
        table = isles.dask.measure(array, connectivity=18).compute()
        cleaned = isles.dask.clean(array, connectivity=18, min_area=3).compute()
    assert_same(cleaned, isles.clean(mask, connectivity=18, min_area=3))
    assert_same(ours, reference.label(mask, 18))
    assert_same(table, isles.measure(mask, connectivity=18))


@pytest.mark.parametrize("function", [isles.dask.label, isles.dask.measure, isles.dask.clean])
def test_errors_come_before_any_work(function):
    array = da.ones((4, 4), chunks=2)
    with pytest.raises(ValueError, match=r"unknown sizes.*compute_chunk_sizes"):
        function(array[array[:, 0] > 0])
    with pytest.raises(TypeError, match="array must be a Dask array"):
        function(np.ones((4, 4)))
    with pytest.raises(ValueError, match="array must have 2 or 3 dimensions"):
        function(array[0])
    with pytest.raises(TypeError, match=r"array .* complex"):
        function(array * 1j)
    with pytest.raises(ValueError, match="connectivity must be 4 or 8"):
        function(array, connectivity=6)
