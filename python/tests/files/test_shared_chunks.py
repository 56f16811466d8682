"""Strips, tiles and chunks that hold many channels or frames, which their readers share."""

import numpy as np
import pytest
import scipy.ndimage
import tifffile
import zarr

CHANNELS = 9


def assert_means(command, name, stains, flags=""):
    """`stains` has its channels last."""
    labels = (
        np.add.outer(np.arange(stains.shape[0]) // 30, np.arange(stains.shape[1]) // 40 * 9) + 1
    )
    np.save("ids.npy", labels.astype("u2"))
    run = command(f"measure ids.npy --by-label --intensity {name} --intensity-channel all {flags}")
    for channel in range(CHANNELS):
        means = scipy.ndimage.mean(stains[..., channel].astype(float), labels, np.unique(labels))
        assert run.column(f"mean_{channel}") == pytest.approx(means)


@pytest.mark.parametrize("dtype", ["u1", ">u2", "f2", "f4"])
@pytest.mark.parametrize(
    "layout",
    [{}, {"compression": "zlib", "rowsperstrip": 16}, {"compression": "zstd", "tile": (32, 48)}],
    ids=["raw", "strips", "tiles"],
)
def test_each_band_of_a_tiff_is_its_own(command, rng, dtype, layout):
    stains = rng.integers(0, 250, (70, 100, CHANNELS)).astype(dtype)
    tifffile.imwrite("a.tif", stains, photometric="minisblack", planarconfig="contig", **layout)
    assert_means(command, "a.tif", stains)


@pytest.mark.parametrize("flags", ["", "--max-memory 16M"])
@pytest.mark.parametrize("depth", [6, CHANNELS])
def test_each_channel_of_a_zarr_is_its_own(command, rng, depth, flags):
    stains = rng.integers(0, 4000, (CHANNELS, 70, 100), "u2")
    zarr.create_array("a.zarr", data=stains, chunks=(depth, 32, 32), dimension_names=list("cyx"))
    assert_means(command, "a.zarr", np.moveaxis(stains, 0, -1), flags)


def test_each_frame_of_a_zarr_is_its_own(command, rng):
    frames = rng.random((12, 40, 50)) < 0.3
    zarr.create_array("a.zarr", data=frames, chunks=(12, 16, 50), dimension_names=list("tyx"))
    counts = [scipy.ndimage.label(frame)[1] for frame in frames]
    run = command("summary a.zarr --frame each --connectivity 4")
    assert run.column("count") == counts
