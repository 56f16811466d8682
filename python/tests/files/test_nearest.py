"""`--align nearest`, against GDAL's nearest neighbour and SciPy's."""

import nibabel
import numpy as np
import pytest
import rasterio
import rasterio.warp
import tifffile
from numpy.testing import assert_array_equal
from rasterio import Affine
from scipy import ndimage

import isles

FIRST = Affine(30, 0, 500_000, 0, -30, 4_000_000)
IDS = np.arange(1, 12 * 17 + 1, dtype="uint16").reshape(12, 17)


def save(name, pixels, transform, crs="EPSG:32633", **more):
    rows, cols = pixels.shape
    place = {"crs": crs, "transform": transform, "dtype": pixels.dtype, **more}
    with rasterio.open(name, "w", "GTiff", cols, rows, 1, **place) as file:
        file.write(pixels, 1)


def sampled(command, first, second):
    """Each pixel of the first is a region, so its mean is the one value under it."""
    flags = f"--by-label --intensity {second} --align nearest --skip-missing"
    return command(f"measure {first} {flags}").column("mean")


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(
    "moved",
    [
        Affine.translation(-3.2, -2.1) @ Affine.scale(2.3),
        Affine.translation(4.1, 3.3) @ Affine.scale(0.37, 0.21),
        Affine.scale(0.5),
        Affine.translation(1.3, 11.2) @ Affine.scale(0.7, -0.7),
        Affine.translation(6, -3) @ Affine.rotation(31),
        Affine.translation(100, 0),
    ],
    ids=["coarser", "finer", "centres on edges", "south up", "rotated", "elsewhere"],
)
def test_sampling_is_gdals(command, rng, moved, dtype):
    values = rng.integers(1, 9, (25, 21)).astype(dtype)
    save("a.tif", IDS, FIRST)
    save("b.tif", values, FIRST @ moved, nodata=8)
    expected = np.full(IDS.shape, np.nan)
    with rasterio.open("b.tif") as file:
        place = {"dst_transform": FIRST, "dst_crs": file.crs, "dst_nodata": np.nan}
        rasterio.warp.reproject(rasterio.band(file, 1), expected, **place)
    assert_array_equal(sampled(command, "a.tif", "b.tif"), expected.ravel())
    options = {"by_label": True, "align": "nearest", "skip_missing": True}
    table = isles.measure(isles.read("a.tif"), intensity=isles.read("b.tif"), **options)
    assert_array_equal(table["mean"], expected.ravel())


def test_every_second_grid_is_sampled_and_the_advice_works(command):
    save("a.tif", np.pad(np.ones((4, 6), "uint8"), (0, 1)), FIRST)
    save("b.tif", np.uint8([[5, 0], [5, 5]]), FIRST @ Affine.scale(2))
    command("measure a.tif --within b.tif", fails="--align nearest")
    for flag, column, expected in [
        ("--within ", "within", 5),
        ("--inside ", "area", 12),
        ("--minus ", "area", 12),
        ("--children b=", "area_b", 12),
    ]:
        assert command(f"measure a.tif {flag}b.tif --align nearest").column(column) == [expected]
    assert command("overlap a.tif b.tif --align nearest").column("overlap") == [12]
    command("measure a.tif --intensity b.tif --align nearest", warns="--skip-missing")


def test_longitudes_go_round(command):
    save("a.tif", np.uint8([[1, 2, 3, 4]]), Affine(90, 0, -180, 0, -10, 10), "EPSG:4326")
    save("b.tif", np.uint8([[7, 9]]), Affine(180, 0, 0, 0, -10, 10), "EPSG:4326")
    assert sampled(command, "a.tif", "b.tif") == [9, 9, 7, 7]


def test_scans_are_sampled_in_three_dimensions(command, rng):
    ids, values = np.arange(1, 211, dtype="int16").reshape(5, 6, 7), rng.random((6, 5, 7))
    first = np.diag([1.0, 1, 2, 1])
    second = np.array([[0, -1.3, 0, 4.4], [0.9, 0, 0, 0.23], [0, 0, 1.7, 1.1], [0, 0, 0, 1]])
    nibabel.save(nibabel.Nifti1Image(ids, first), "a.nii")
    nibabel.save(nibabel.Nifti1Image(values, second), "b.nii")
    way = np.linalg.inv(second) @ first
    options = {"order": 0, "mode": "grid-constant", "cval": np.nan}
    expected = ndimage.affine_transform(values, way, output_shape=ids.shape, **options)
    assert_array_equal(sampled(command, "a.nii", "b.nii"), expected.ravel())


def test_one_field_of_view_may_be_binned(command):
    for name, pixels, per_um in [("a", [[1, 2, 3, 4]] * 2, 2), ("b", [[7, 9]], 1)]:
        calibration = {"resolution": (per_um, per_um), "metadata": {"unit": "um"}}
        tifffile.imwrite(f"{name}.tif", np.uint8(pixels), imagej=True, **calibration)
    assert sampled(command, "a.tif", "b.tif") == [7, 7, 9, 9]


def test_what_cannot_be_sampled_is_refused(command):
    save("a.tif", IDS, FIRST)
    save("b.tif", IDS, FIRST, "EPSG:32634")
    np.save("c.npy", IDS[1:])
    run = command("measure a.tif --by-label --intensity b.tif", fails="--align index")
    assert "nearest" not in run.stderr
    command("measure a.tif --by-label --intensity b.tif --align nearest", fails="reproject")
    command(
        "measure a.tif --by-label --intensity c.npy --align nearest", fails="where their pixels"
    )
