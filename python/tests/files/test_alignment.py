"""A second grid is turned to fit the first, or refused."""

import itertools
from pathlib import Path

import nibabel
import numpy as np
import pytest
import rasterio
import tifffile
import zarr
from pictures import UTM, geotiff
from PIL import Image
from rasterio.transform import Affine

RAMP = np.arange(24, dtype="u1").reshape(4, 6)
MASK = (RAMP == 8).astype("u1")
CUBE = np.arange(60, dtype="u1").reshape(3, 4, 5)
OBLIQUE = nibabel.affines.from_matvec(
    nibabel.eulerangles.euler2mat(0.1, 0.2, 0.3) * [0.5, 0.75, 3], [-100, 20, 7]
)


def mean(command, first, second, **expected):
    return command(f"measure {first} --intensity {second}", **expected).column("mean")


def assert_refused(command, first, second, cause):
    """It is an error, and its advice works."""
    run = command(f"measure {first} --intensity {second}", fails=cause)
    assert "--align index" in run.stderr
    assert mean(command, first, f"{second} --align index") == [8]


def imagej(name, pixels, size=0.5, unit="um", **metadata):
    metadata = {"unit": unit, **metadata}
    tifffile.imwrite(name, pixels, imagej=True, resolution=(1 / size,) * 2, metadata=metadata)


def ome_zarr(name, pixels, translation):
    changes = [{"type": "scale", "scale": [0.5, 0.5]}]
    changes.append({"type": "translation", "translation": translation})
    axes = [{"name": axis, "type": "space", "unit": "micrometer"} for axis in "yx"]
    pyramid = {"axes": axes, "datasets": [{"path": "0", "coordinateTransformations": changes}]}
    group = zarr.create_group(name, attributes={"ome": {"multiscales": [pyramid]}})
    group.create_array("0", data=pixels)


@pytest.mark.parametrize("affine", [np.eye(4), OBLIQUE])
@pytest.mark.parametrize("axes", list(itertools.permutations(range(3))))
def test_a_scan_in_any_orientation_is_turned_to_fit(command, affine, axes):
    nibabel.Nifti1Image(CUBE + 1, affine).to_filename("a.nii")
    for flips in itertools.product([1, -1], repeat=3):
        turned = nibabel.load("a.nii").as_reoriented(np.column_stack([axes, flips]))
        turned.to_filename("b.nii")
        assert mean(command, "a.nii --by-label", "b.nii") == list(range(1, 61))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 3]], "another place"),
        ([[0, 0, 0, 0.25], [0, 0, 0, 0], [0, 0, 0, 0]], "another place"),
        ([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]], "its pixels measure 4,0.5,0.5 mm"),
    ],
)
def test_a_scan_in_another_place_is_refused(command, change, cause):
    affine = np.diag([0.5, 0.5, 3, 1])
    nibabel.Nifti1Image((CUBE == 8).astype("u1"), affine).to_filename("a.nii")
    nibabel.Nifti1Image(CUBE, affine + np.vstack([change, [0] * 4])).to_filename("b.nii")
    assert_refused(command, "a.nii", "b.nii", cause)


def test_rounding_and_units_make_no_difference(command):
    wide = [np.pad(pixels, ((0, 0), (0, 2000))) for pixels in (MASK, RAMP)]
    imagej("a.tif", wide[0], 0.703125)
    for size, unit in (703.125, "nm"), (0.70312, "um"):
        imagej("b.tif", wide[1], size, unit)
        assert mean(command, "a.tif", "b.tif") == [8]
    imagej("b.tif", wide[1], 0.703125, "mm")
    assert_refused(command, "a.tif", "b.tif", "its pixels measure")


@pytest.mark.parametrize("translation", [[0, 10], [0.25, 10.25]])
def test_an_origin_may_be_a_corner_or_a_centre(command, translation):
    imagej("a.tif", MASK, xorigin=-20)
    ome_zarr("b.zarr", RAMP, translation)
    assert mean(command, "a.tif", "b.zarr") == [8]
    ome_zarr("c.zarr", MASK, [0, 0])
    assert_refused(command, "c.zarr", "b.zarr", "another place")


@pytest.mark.parametrize("extension", ["tif", "zarr", "npy"])
def test_labels_that_lost_their_place_still_lie_on_their_scan(command, extension):
    nibabel.Nifti1Image((CUBE == 8).astype("u1"), OBLIQUE).to_filename("a.nii")
    nibabel.Nifti1Image(CUBE, OBLIQUE).to_filename("b.nii")
    command(f"label a.nii -o labels.{extension}", warns="cannot keep")
    assert mean(command, f"labels.{extension}", "b.nii") == [8]


def test_a_file_without_geometry_fits_any(command):
    geotiff("b.tif", RAMP)
    Image.fromarray(MASK).save("a.png", dpi=(300, 300))
    Image.fromarray(MASK).save("plain.png")
    command("label plain.png -o a.nii")
    assert mean(command, "a.png", "b.tif") == mean(command, "a.nii", "b.tif") == [8]


@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid", "PNG", "Zarr"])
@pytest.mark.parametrize(
    ("crs", "other"),
    [
        ("EPSG:32633", "EPSG:32634"),
        ("EPSG:25832", "EPSG:25833"),
        ("EPSG:2263", "EPSG:32118"),
        ("EPSG:3035", "EPSG:3034"),
        ("EPSG:3413", "EPSG:3995"),
        ("EPSG:2056", "EPSG:21781"),
        ("EPSG:4269", "EPSG:4267"),
        ("EPSG:5070", "+proj=lcc +lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-96 +datum=NAD83"),
        ("+proj=sinu +R=6371007.181", "+proj=sinu +R=6371007.181 +lon_0=20"),
    ],
)
def test_maps_must_share_their_coordinate_system(command, driver, crs, other):
    extension = {"GTiff": "tif", "AAIGrid": "asc"}.get(driver, driver.lower())
    geotiff("a.tif", MASK, crs=crs)
    geotiff(f"b.{extension}", RAMP, driver=driver, crs=crs)
    geotiff(f"c.{extension}", RAMP, driver=driver, crs=other)
    assert mean(command, "a.tif", f"b.{extension}") == [8]
    assert_refused(command, "a.tif", f"c.{extension}", "its coordinate system")


def test_maps_are_compared_by_their_corners(command):
    geotiff("a.tif", MASK)
    south_up = UTM["transform"] * Affine.translation(0, 4) * Affine.scale(1, -1)
    geotiff("b.tif", RAMP[::-1], transform=south_up)
    geotiff("points.tif", RAMP)
    with rasterio.open("points.tif", "r+") as file:
        file.update_tags(AREA_OR_POINT="Point")
    Image.fromarray(RAMP).save("world.png")
    Path("world.pgw").write_text("10\n0\n0\n-20\n500005\n3999990\n")
    for name in ["b.tif", "points.tif", "world.png"]:
        assert mean(command, "a.tif", name) == [8]
    geotiff("b.tif", RAMP, transform=UTM["transform"] * Affine.translation(0.5, 0))
    assert_refused(command, "a.tif", "b.tif", "another place")
    geotiff("b.tif", RAMP[1:])
    command("measure a.tif --intensity b.tif", fails="--align nearest")


@pytest.mark.parametrize(("orientation", "side"), [(3, 6), (6, 4)])
def test_an_orientation_of_one_file_alone_is_refused_if_it_fits_both_ways(
    command, orientation, side
):
    upright, exif = RAMP[:, :side], Image.Exif()
    exif[274] = orientation
    stored = np.rot90(upright, 2 if orientation == 3 else 1)
    Image.fromarray(MASK[:, :side]).save("a.png")
    Image.fromarray(stored).save("b.jpg", quality=100, exif=exif)
    assert_refused(command, "a.png", "b.jpg", "orientation")


def test_a_turned_picture_that_fits_only_upright_is_taken(command):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(MASK).save("a.png")
    Image.fromarray(np.rot90(RAMP)).save("b.jpg", quality=100, exif=exif)
    assert mean(command, "a.png", "b.jpg") == [8]


def test_a_grid_is_turned_only_within_the_memory_limit(command):
    pixels = np.zeros((64, 1024, 1024), "u1")
    for name, step in ("a.nii.gz", 1), ("b.nii.gz", -1):
        affine = nibabel.affines.from_matvec(np.diag([step, 1, 1]), [63 * (step < 0), 0, 0])
        nibabel.Nifti1Image(pixels, affine).to_filename(name)
    command("measure a.nii.gz --intensity b.nii.gz --max-memory 48M", fails="--max-memory")


def test_single_slices_meet_those_that_lie_on_them(command):
    scan = nibabel.Nifti1Image(CUBE + 1, OBLIQUE)
    scan.to_filename("a.nii")
    scan.as_reoriented(np.array([[0, -1], [1, 1], [2, -1]])).to_filename("b.nii")
    run = command("measure a.nii --by-label --pages each --intensity b.nii")
    assert run.column("mean") == run.column("label")
    assert sorted(run.column("mean")) == list(range(1, 61))


def test_a_scan_scores_1_against_itself_with_its_slices_reversed(command):
    scan = nibabel.Nifti1Image((CUBE == 5).astype("u1"), np.eye(4))
    scan.to_filename("a.nii")
    scan.slicer[:, :, ::-1].to_filename("b.nii")
    assert command("overlap a.nii b.nii --score").column("dice") == [1]
    assert command("overlap a.nii b.nii --score --align index").column("dice") == [0]
    assert command("measure a.nii --within b.nii").column("within") == [1]
