"""Outputs that keep the axis of time, as tifffile, nibabel, zarr and NumPy read them."""

import nibabel
import numpy as np
import pytest
import tifffile
import zarr
from scipy import ndimage

import isles


def label(mask):
    return ndimage.label(mask, np.ones((3,) * mask.ndim))[0]


def read(name, axes):
    """The pixels, if the file names these axes."""
    if name.endswith("tif"):
        with tifffile.TiffFile(name) as file:
            assert file.series[0].axes == axes
            return file.asarray()
    if name.endswith("zarr"):
        group = zarr.open_group(name)
        named = group.attrs["ome"]["multiscales"][0]["axes"]
        assert "".join(axis["name"] for axis in named) == axes.lower()
        return group["0"][...]
    if name.endswith("npy"):
        return np.load(name)
    pixels = np.asarray(nibabel.load(name).dataobj).T
    return pixels if "Z" in axes else pixels.squeeze(1)


def save(movie, axes, **metadata):
    metadata["axes"] = axes
    tifffile.imwrite("movie.tif", movie.astype("u1"), imagej=True, metadata=metadata)


@pytest.mark.parametrize("name", ["out.tif", "out.zarr", "out.npy", "out.nii.gz"])
@pytest.mark.parametrize(("axes", "shape"), [("TYX", (3, 9, 11)), ("TZYX", (2, 35, 6, 7))])
def test_each_frame_is_labelled_and_cleaned_alone(command, rng, name, axes, shape):
    movie = rng.random(shape) < 0.15
    save(movie, axes)
    wanted = np.array([label(frame) for frame in movie])
    command(f"label movie.tif --frame each -o {name}")
    assert np.array_equal(read(name, axes), wanted)
    labels, counts = isles.label("movie.tif", frame="each")
    assert np.array_equal(labels, wanted)
    assert counts.tolist() == [frame.max() for frame in wanted]
    if name != "out.npy":
        assert np.array_equal(isles.count(name, frame="each", by_label=True), counts)

    large = [(np.bincount(frame.ravel()) >= 2)[frame] & (frame > 0) for frame in wanted]
    command(f"clean movie.tif --frame each --min-area 2 -o {name}")
    assert np.array_equal(read(name, axes) != 0, large)
    assert np.array_equal(isles.clean("movie.tif", frame="each", min_area=2), large)


def test_frames_of_pages(command, rng):
    movie = rng.random((2, 3, 6, 7)) < 0.3
    save(movie, "TZYX")
    wanted = [[label(page) for page in frame] for frame in movie]
    command("label movie.tif --frame each --pages each -o out.tif")
    assert np.array_equal(read("out.tif", "TZYX"), wanted)
    assert np.array_equal(isles.label("movie.tif", frame="each", pages="each")[0], wanted)


def test_a_series_of_scans_keeps_its_header(command, rng):
    scans = nibabel.Nifti1Image(
        (rng.random((5, 6, 7, 3)) < 0.2).astype("u1"), np.diag([2, 3, 4, 1])
    )
    scans.header.set_zooms((2, 3, 4, 1.5))
    nibabel.save(scans, "scans.nii")
    command("label scans.nii --frame each -o out.nii")
    out = nibabel.load("out.nii")
    assert (out.shape, out.header.get_zooms()) == (scans.shape, scans.header.get_zooms())
    assert np.array_equal(out.dataobj[..., 2].T, label(scans.get_fdata()[..., 2].T))


def test_a_later_frame_may_need_wider_ids(command):
    movie = np.zeros((2, 5, 6), "f4")
    movie[:, 0, 0] = 7, 2**33
    tifffile.imwrite("movie.tif", movie, imagej=True, metadata={"axes": "TYX"})
    command("label movie.tif --frame each --by-label -o out.npy")
    assert np.array_equal(np.load("out.npy"), movie)


def test_what_has_no_axis_of_time_is_refused(command):
    save(np.ones((2, 5, 6)), "TYX")
    command("label movie.tif --frame each -o out.png", fails="cannot hold several frames")
    with pytest.raises(ValueError, match='pages="each" takes its first axis'):
        isles.label(np.ones((2, 5, 6)), frame="each")
