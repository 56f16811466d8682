"""Paths, folders, `isles.read` and `isles.write`."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image

import isles

PLACE = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -30, 5_200_000)}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_map_is_read_and_written_with_its_place():
    classes = np.uint8([[1, 1, 255], [0, 2, 2]])
    with rasterio.open("a.tif", "w", "GTiff", 3, 2, 1, dtype="uint8", nodata=255, **PLACE) as file:
        file.write(classes[None])
    land = isles.read("a.tif")
    assert land.array.tolist() == [[1, 1, None], [0, 2, 2]]
    assert (land.spacing, land.unit, land.crs) == ((30, 30), "m", "EPSG:32633")
    assert rasterio.Affine(*land.transform) == PLACE["transform"]
    assert np.asarray(land).shape == (2, 3)
    options = {"by_value": True, "spacing": "file", "extra": "position"}
    np.testing.assert_equal(isles.measure(land, **options), isles.measure("a.tif", **options))

    for like in land, "a.tif":
        isles.write("b.tif", land.array * 2, like=like)
        with rasterio.open("b.tif") as file:
            assert (file.crs, file.transform) == (PLACE["crs"], PLACE["transform"])
            assert file.read(1, masked=True).tolist() == [[2, 2, None], [0, 4, 4]]
    with pytest.raises(ValueError, match="like: its shape"):
        isles.write("b.tif", classes.T, like=land)


def test_a_scan_keeps_its_affine(rng):
    affine = np.array([[0, -2, 0, 9], [1.5, 0, 0, -4], [0, 0, 3, 7], [0, 0, 0, 1]])
    voxels = rng.integers(0, 2, (5, 6, 7), "u1")
    nibabel.Nifti1Image(voxels, affine).to_filename("a.nii.gz")
    scan = isles.read("a.nii.gz")
    assert (scan.spacing, scan.array.tolist()) == ((3, 2, 1.5), voxels.T.tolist())
    isles.write("b.nii", isles.label(scan)[0], like=scan)
    assert np.allclose(nibabel.load("b.nii").affine, affine)
    assert np.array_equal(nibabel.load("b.nii").get_fdata() > 0, voxels)


@pytest.mark.parametrize("extension", ["npy", "tif", "png", "nii", "zarr", "csv", "asc"])
@pytest.mark.parametrize("dtype", [bool, "u1", "u2", "i4", "f4"])
def test_what_is_written_is_read(rng, extension, dtype):
    pixels = (rng.random((6, 7)) * 200 * (rng.random((6, 7)) < 0.5)).astype(dtype)
    if (extension, dtype) == ("png", "f4"):
        with pytest.raises(ValueError, match="fractions"):
            isles.write("a.png", pixels)
        return
    isles.write(f"a.{extension}", np.asfortranarray(pixels))
    assert np.array_equal(isles.read(f"a.{extension}").array.astype(dtype), pixels)


def test_colours_channels_and_a_spacing(rng):
    colours = rng.integers(0, 256, (6, 7, 3), "u1")
    isles.write("a.png", colours)
    assert np.array_equal(Image.open("a.png"), colours)
    assert np.array_equal(isles.read("a.png"), colours)
    assert np.array_equal(isles.read("a.png", channel=2), colours[..., 2])
    assert isles.count(isles.read("a.png"), threshold=99) == isles.count("a.png", threshold=99)
    isles.write("b.tif", colours[..., 0], spacing="0.25um")
    with tifffile.TiffFile("b.tif") as file:
        assert (file.pages[0].resolution, file.imagej_metadata["unit"]) == ((4, 4), "um")


def test_a_folder_or_a_list_gives_one_table():
    for folder in "masks", "stains":
        Path(folder).mkdir()
    for name, level in ("w2", 2), ("w10", 10):
        np.save(f"masks/{name}", [[1, 0, 1]])
        tifffile.imwrite(f"stains/{name}.tif", np.uint8([[level, 0, level + 1]]))
    for inputs in "masks", [Path("masks/w2.npy"), "masks/w10.npy"]:
        table = isles.measure(inputs, intensity="stains/{stem}.tif")
        assert [Path(name).stem for name in table["file"]] == ["w2", "w2", "w10", "w10"]
        assert table["mean"].tolist() == [2, 3, 10, 11]
    with pytest.raises(ValueError, match="one file"):
        isles.label("masks")
    Path("stains/w10.tif").unlink()
    with pytest.raises(FileNotFoundError, match=r"w10\.npy.*w10\.tif"):
        isles.measure("masks", intensity="stains/{stem}.tif")


@pytest.mark.parametrize(
    "call",
    [
        isles.clean,
        isles.fill_holes,
        isles.distance,
        isles.otsu,
        isles.threshold,
        isles.picture,
        lambda grid: isles.split(grid)[0],
        lambda grid: isles.grow(grid, 1),
        lambda grid: isles.flood(grid, (0, 0)),
        lambda grid: isles.watershed(grid, grid, mask=grid),
        lambda grid: isles.contacts(grid, grow=2),
        lambda grid: isles.overlap(grid, grid),
        lambda grid: isles.score(grid, grid),
        lambda grid: isles.outline(grid).ragged(),
    ],
)
def test_a_path_serves_wherever_an_array_does(rng, call):
    mask = (rng.random((9, 11)) < 0.3).astype("u2")
    tifffile.imwrite("a.tif", mask)
    for grid in "a.tif", Path("a.tif"), isles.read("a.tif"):
        np.testing.assert_equal(call(grid), call(mask))


def geotiff(name, pixels, scale=1, **profile):
    profile = PLACE | profile
    with rasterio.open(
        name, "w", "GTiff", *pixels.shape[::-1], 1, dtype="uint8", **profile
    ) as file:
        file.write(pixels[None])
        file.scales = [scale]


def test_positions_are_in_the_coordinates_of_the_file():
    geotiff("a.tif", np.uint8([[0, 1]]))
    for grid in "a.tif", isles.read("a.tif"), Image.open("a.tif"):
        table = isles.measure(grid, extra="position")
        assert (table["x"].tolist(), table["y"].tolist()) == ([500_045], [5_199_985])


@pytest.mark.parametrize("rows", [["#..", ".aa"], ["■□□", "□aa"]])
def test_characters_stay_characters(rows):
    Path("a.txt").write_text("\n".join(rows), encoding="utf-8")
    grid = isles.read("a.txt")
    assert grid.array.tolist() == list(map(list, rows))
    assert isles.count(grid, foreground="a") == 1
    cleaned = isles.clean("a.txt", by_value=True, background=rows[0][1], min_area=2)
    assert cleaned.tolist() == [[rows[0][1]] * 3, list(rows[1])]
    isles.write("b.txt", grid)
    assert Path("b.txt").read_text(encoding="utf-8").split() == rows


def test_the_markers_of_a_watershed_are_a_second_grid():
    markers = np.uint8([[1, 0], [0, 0], [0, 0], [0, 7]])
    geotiff("relief.tif", np.uint8([[1, 1], [2, 2], [2, 2], [1, 1]]))
    south_up = rasterio.Affine(30, 0, 500_000, 0, 30, 5_200_000 - 120)
    geotiff("markers.tif", markers[::-1], scale=2, transform=south_up)
    assert isles.watershed("relief.tif", "markers.tif")[:, 0].tolist() == [1, 1, 7, 7]
    geotiff("markers.tif", markers, crs="EPSG:32634")
    with pytest.raises(ValueError, match="align"):
        isles.watershed("relief.tif", "markers.tif")
    assert isles.watershed("relief.tif", "markers.tif", align="index")[0, 1] == 1


def test_a_pillow_image_is_held_to_the_rules_of_its_file():
    page = np.pad(np.zeros((2, 2), np.uint8), 9, constant_values=255)
    for name, options, advice in ("a.png", {}, "dark"), ("a.jpg", {"by_label": True}, "threshold"):
        Image.fromarray(page).save(name)
        with Image.open(name) as image:
            with pytest.raises(ValueError, match=advice):
                isles.count(image, **options)
            assert isles.count(image, threshold=128, dark=True) == 1
    for profile in {"nodata": 255}, {"scale": 2}:
        geotiff("a.tif", page, **profile)
        with Image.open("a.tif") as image, pytest.raises(ValueError, match="pass its path"):
            isles.count(image, by_label=True)


def test_an_image_that_was_scaled_has_no_ids():
    geotiff("a.tif", np.uint8([[1, 0, 7]]), scale=2)
    with pytest.raises(ValueError, match="pass the path"):
        isles.measure(isles.read("a.tif"), by_label=True)
    for grid in "a.tif", isles.read("a.tif", stored_values=True):
        assert isles.measure(grid, by_label=True)["label"].tolist() == [1, 7]


def test_what_is_no_one_grid_or_one_table_is_refused():
    geotiff("a.tif", np.uint8([[3, 0]]))
    Image.new("RGB", (2, 1), "red").save("b.png")
    for call, message in [
        (lambda: isles.count([isles.read("a.tif")] * 2), "pass their paths"),
        (lambda: isles.score(["a.tif"], ["a.tif"]), "{stem}"),
        (lambda: isles.measure(["a.tif", "b.png"], by_value=True), "all colours"),
        (lambda: isles.otsu(np.ones((2, 5, 5)), pages="each"), "one grid"),
        (lambda: isles.write("c.npy", np.ma.masked_equal([[1, 2]], 2)), "filled"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert isles.measure(Path().glob("*.tif"))["file"].tolist() == ["a.tif"]


def test_a_tiff_holds_colours_or_a_narrow_volume(rng):
    pixels = rng.integers(0, 256, (6, 7, 3), "u1")
    for array, pages in (pixels, 1), (pixels.astype("i4"), 6):
        isles.write("a.tif", array)
        with tifffile.TiffFile("a.tif") as file:
            assert (len(file.pages), file.asarray().tolist()) == (pages, pixels.tolist())


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_alpha_is_kept_or_refused(rng, name):
    colours = rng.integers(0, 256, (6, 7, 4), "u1")
    with pytest.raises(ValueError, match="opaque or wholly transparent"):
        isles.write(name, colours)
    assert not Path(name).exists()
    colours[..., 3] = 255 * (colours[..., 3] > 99)
    isles.write(name, colours)
    assert np.array_equal(Image.open(name), colours)
