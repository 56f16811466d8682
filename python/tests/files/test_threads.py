"""Strips, tiles and chunks that are decoded on several threads."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
import zarr

import isles


@pytest.fixture
def ids(rng):
    """Large enough for two batches, with sides that no chunk divides."""
    return rng.integers(1, 200, (51, 50), "u4").repeat(23, axis=0).repeat(13, axis=1)


def assert_measured(path, ids, **options):
    expected = isles.measure(ids, by_label=True)
    for threads in 1, 2, 5:
        found = isles.measure(path, by_label=True, threads=threads, **options)
        assert all(np.array_equal(found[name], expected[name]) for name in expected)


@pytest.mark.parametrize(
    "layout", [{"rowsperstrip": 7}, {"rowsperstrip": 600}, {"tile": (48, 256)}, {"tile": (96, 656)}]
)
def test_tiff(tmp_path, ids, layout):
    tifffile.imwrite(tmp_path / "a.tif", ids, compression="zstd", **layout)
    assert_measured(tmp_path / "a.tif", ids)


def test_bands_that_are_stored_apart(tmp_path, ids):
    options = {"planarconfig": "separate", "photometric": "minisblack", "metadata": None}
    tifffile.imwrite(tmp_path / "a.tif", np.stack([ids // 2, ids]), compression="zlib", **options)
    assert_measured(tmp_path / "a.tif", ids, channel=1)


@pytest.mark.parametrize(
    "layout",
    [{"chunks": (100, 650)}, {"chunks": (64, 96)}, {"chunks": (64, 96), "shards": (1024, 768)}],
)
def test_zarr(tmp_path, ids, layout):
    zarr.create_array(tmp_path / "a.zarr", data=ids, **layout)
    assert_measured(tmp_path / "a.zarr", ids)


def test_the_first_damaged_chunk_is_named(command, ids):
    zarr.create_array("a.zarr", data=ids, chunks=(256, 256))
    for key in "c/0/2", "c/1/0", "c/1/1":
        Path("a.zarr", key).write_bytes(b"no frame of zstd")
    for threads in 1, 4:
        command(f"count a.zarr --by-label --threads {threads}", fails="c/0/2")
