"""What another program wrote, it reads back from `clean`: values, validity and geometry."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from pictures import UTM, blocks, described, geotiff, quiet_rasterio
from PIL import Image
from rasterio.transform import Affine

pytestmark = quiet_rasterio

TYPES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"]
OUTPUTS = ["tif", "png", "pgm", "npy", "txt", "csv", "tsv"]


def patches(rng, dtype):
    """Four values from all over the type's range, and 0."""
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        levels = rng.normal(0, 1000, 4).astype(dtype)
    else:
        levels = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, 4, dtype)
    return rng.choice(np.append(levels, dtype.type(0)), (9, 11))


def load(name, dtype):
    extension = name.rsplit(".")[-1]
    if extension in ["png", "pgm", "pbm", "ppm"]:
        return np.array(Image.open(name))
    if extension in ["txt", "csv", "tsv"]:
        return np.loadtxt(name, dtype, delimiter="," if extension == "csv" else None)
    return np.load(name) if extension == "npy" else tifffile.imread(name)


def holds(extension, dtype):
    return extension not in ["png", "pgm"] or dtype in ["u1", "u2"]


@pytest.mark.parametrize("dtype", [*TYPES, "f2"])
def test_the_values_of_tifffile(command, rng, dtype):
    pixels = patches(rng, dtype)
    tifffile.imwrite("a.tif", pixels, byteorder=rng.choice(["<", ">"]), compression="zstd")
    for extension in OUTPUTS:
        clean = f"clean a.tif --by-value -o b.{extension}"
        if holds(extension, dtype):
            command(clean)
            assert np.array_equal(load(f"b.{extension}", dtype), pixels)
        else:
            command(clean, fails="use the extension npy or tif")


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("marking", ["nodata", "mask"])
def test_the_rasters_of_rasterio(command, rng, dtype, marking):
    pixels = patches(rng, dtype)
    valid = rng.random(pixels.shape) < 0.8
    pixels[~valid] = 99
    valid = pixels != 99
    transform = Affine(8, 6, 500_000, 6, -8, 4_000_000) if dtype[0] == "i" else UTM["transform"]
    marks = {"nodata": 99} if marking == "nodata" else {"valid": valid}
    geotiff("a.tif", pixels, transform=transform, **marks)
    for extension in filter(lambda extension: holds(extension, dtype), OUTPUTS):
        output = f"b.{extension}"
        warns = None if extension == "tif" else "georeferencing"
        run = command(f"clean a.tif --by-value --background 0 -o {output}", warns=warns)
        if extension not in ["tif", "png"]:
            assert "without data" in run.stderr
            assert np.array_equal(load(output, dtype), np.where(valid, pixels, 0))
            continue
        with rasterio.open(output) as file:
            assert np.array_equal(file.read(1), pixels)
            assert np.array_equal(file.read_masks(1) > 0, valid)
            assert extension == "png" or (file.crs, file.transform) == (UTM["crs"], transform)


@pytest.mark.parametrize("mode", ["1", "L", "I;16", "P", "LA", "RGB", "RGBA"])
@pytest.mark.parametrize("extensions", ["png png", "png tif", "tif png", "tif tif"])
def test_the_pictures_of_pillow(command, rng, mode, extensions):
    before, after = extensions.split()
    picture = Image.fromarray(patches(rng, "u2" if mode == "I;16" else "u1"))
    if mode.startswith("RGB"):
        picture = Image.fromarray(np.dstack([patches(rng, "u1") for _ in "RGB"]))
    if mode == "P":
        picture.putpalette(rng.bytes(768))
    if mode.endswith("A"):
        picture.putalpha(Image.fromarray(rng.random((9, 11)) < 0.8).convert("L"))
    picture = picture.convert(mode)
    picture.save(f"a.{before}", dpi=(300, 150))
    command(f"clean a.{before} --by-value -o b.{after}")
    with Image.open(f"b.{after}") as result:
        assert np.array_equal(result, picture)
        assert (result.mode, result.getpalette()) == (mode, picture.getpalette())
        assert [float(dpi) for dpi in result.info["dpi"]] == pytest.approx([300, 150], rel=1e-4)


@pytest.mark.parametrize("extension", [*OUTPUTS, "pbm"])
def test_a_mask(command, rng, extension):
    mask = rng.random((9, 11)) < 0.4
    tifffile.imwrite("a.tif", mask)
    command(f"clean a.tif -o b.{extension}")
    assert np.array_equal(load(f"b.{extension}", int) > 0, mask)
    command(f"clean a.tif --by-value -o b.{extension}")
    assert np.array_equal(load(f"b.{extension}", int) > 0, mask)


@pytest.mark.parametrize(
    ("last", "dtype"), [(7, "i4"), (-7, "i4"), (2**31, "u4"), (2**32, "i8"), (np.nan, "i4")]
)
def test_float_labels_become_the_narrowest_integers(command, last, dtype):
    ids = np.array([[[0, 1, 2]], [[1, 0, last]]], "f4")
    tifffile.imwrite("a.tif", ids, imagej=True, metadata={"axes": "TYX"})
    warns = "1 pixel without data" if np.isnan(last) else None
    command("label a.tif --by-label --pages each -o b.tif", warns=warns)
    labels = tifffile.imread("b.tif")
    assert labels.dtype == dtype
    assert np.array_equal(labels, np.nan_to_num(ids))


def test_values_under_a_curve_are_written_only_as_stored(command):
    described("a.tif", blocks(), "ImageJ=1.54f\ncf=2\nc0=1\nc1=2\nc2=3\n")
    command("clean a.tif --by-value -o b.tif", fails="values: add --stored-values")
    command("clean a.tif --by-value --stored-values -o b.tif")
    assert np.array_equal(tifffile.imread("b.tif"), blocks())


def spacing_in_imagej(name):
    """The size of a pixel along z, y and x, and ImageJ's description."""
    with tifffile.TiffFile(name) as file:
        across, down = file.pages[0].resolution
        return [file.imagej_metadata.get("spacing"), 1 / down, 1 / across], file.imagej_metadata


@pytest.mark.parametrize("verb", ["label", "clean", "clean --by-value"])
@pytest.mark.parametrize("maker", ["imagej", "ome"])
def test_a_volume_keeps_its_spacing_as_imagej_reads_it(command, verb, maker):
    volume = np.stack([blocks() > 100] * 5).astype("u1")
    if maker == "imagej":
        metadata = {"axes": "ZYX", "unit": "\\u00B5m", "spacing": 2.5, "xorigin": 4}
        tifffile.imwrite("a.tif", volume, imagej=True, resolution=(1 / 0.3, 5), metadata=metadata)
    else:
        sizes = {"PhysicalSizeX": 0.3, "PhysicalSizeY": 0.2, "PhysicalSizeZ": 2500}
        metadata = {"axes": "ZYX", "PhysicalSizeZUnit": "nm", **sizes}
        tifffile.imwrite("a.tif", volume, ome=True, metadata=metadata)
    command(f"{verb} a.tif -o b.tif")
    spacing, description = spacing_in_imagej("b.tif")
    assert spacing == pytest.approx([2.5, 0.2, 0.3], rel=1e-9)
    assert (description["unit"], description["slices"]) == ("um", 5)
    assert description.get("xorigin") == (4 if maker == "imagej" else None)
    assert np.array_equal(tifffile.imread("b.tif") > 0, volume)
    assert command("count b.tif --by-value").stdout == "2\n"
    command(f"{verb} a.tif -o b.npy", warns="spacing")


def test_a_calibrated_picture_with_pixels_without_data(command):
    pixels = np.where(blocks() == 150, np.nan, blocks()).astype("f4")
    tifffile.imwrite("a.tif", pixels, imagej=True, resolution=(4, 4), metadata={"unit": "mm"})
    command("label a.tif --threshold 100 -o b.tif", warns="15 pixels without data")
    assert np.array_equal(tifffile.imread("b.tif"), pixels == 200)
    assert spacing_in_imagej("b.tif")[0] == [None, 0.25, 0.25]
    command("label a.tif --threshold 100 -o b.png", warns="spacing")
    assert Image.open("b.png").info["dpi"] == pytest.approx((101.6, 101.6))


def test_a_raster_of_points_stays_where_it_is(command):
    geotiff("a.tif", blocks())
    with rasterio.open("a.tif", "r+") as file:
        file.update_tags(AREA_OR_POINT="Point")
    command("label a.tif --threshold 100 -o b.tif")
    with rasterio.open("a.tif") as before, rasterio.open("b.tif") as after:
        assert (after.transform, after.tags()["AREA_OR_POINT"]) == (before.transform, "Point")

    Path("a.tif.aux.xml").write_text(
        "<PAMDataset><GeoTransform>100, 2, 0, 500, 0, -2</GeoTransform></PAMDataset>"
    )
    command("label a.tif --threshold 100 -o b.tif")
    with rasterio.open("a.tif") as before, rasterio.open("b.tif") as after:
        assert after.transform == before.transform == Affine(2, 0, 100, 0, -2, 500)
        assert after.crs == UTM["crs"]
