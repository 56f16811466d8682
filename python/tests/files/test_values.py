"""Pixels are the values that the file means, or the file is refused."""

import json
from pathlib import Path

import imagecodecs
import nibabel
import numpy as np
import pytest
import tifffile
import xarray
import zarr
from pictures import blocks, described, geotiff, info, quiet_rasterio, ramp, values
from PIL import Image

pytestmark = [quiet_rasterio, pytest.mark.filterwarnings("ignore:Consolidated metadata")]

KELVIN = np.array([[15000, 0, 14000]], "u2")
CELSIUS = [26.85, -273.15, 6.85]


def means(command, name, flags="", shape=(1, 3), **expected):
    """The intensity of each pixel, as a region of its own."""
    np.save("ids.npy", np.arange(np.prod(shape)).reshape(shape) + 1)
    run = command(f"measure ids.npy --by-label --intensity {name} {flags}", **expected)
    return run.column("mean")


def in_gdal():
    geotiff("a.tif", KELVIN, scales=(0.02,), offsets=(-273.15,))
    return "a.tif"


def in_a_side_file():
    geotiff("a.tif", KELVIN, scales=(0.02,), offsets=(-273.15,), profile="BASELINE")
    return "a.tif"


def in_imagej():
    described("a.tif", KELVIN, "ImageJ=1.54f\ncf=0\nc0=-273.15\nc1=0.02\nvunit=C\n")
    return "a.tif"


def in_xarray(version=3):
    coordinates = {"y": [5], "x": [1, 2, 3]}
    data = xarray.Dataset({"heat": (("y", "x"), [CELSIUS])}, coordinates)
    packing = {"dtype": "u2", "scale_factor": 0.02, "add_offset": -273.15, "_FillValue": 65535}
    data.to_zarr("a.zarr", zarr_format=version, encoding={"heat": packing})
    return "a.zarr"


def in_gdal_s_zarr():
    plain = {"driver": "Zarr", "format": "ZARR_V3", "crs": None, "transform": None}
    geotiff("a.zarr", KELVIN, scales=(0.02,), offsets=(-273.15,), **plain)
    return "a.zarr"


def in_nifti():
    image = nibabel.Nifti2Image(KELVIN.T, None)
    image.header.set_slope_inter(0.02, -273.15)
    image.to_filename("a.nii")
    return "a.nii"


@pytest.mark.parametrize(
    "save",
    [in_gdal, in_gdal_s_zarr, in_a_side_file, in_imagej, in_xarray, lambda: in_xarray(2), in_nifti],
)
def test_a_scale_and_an_offset_give_intensities_and_thresholds(command, save):
    name = save()
    assert means(command, name) == pytest.approx(CELSIUS)
    assert means(command, name, "--stored-values") == [15000, 0, 14000]
    own = f"measure {name} --with intensity --spacing 1"
    assert command(f"{own} --threshold 20").column("mean") == pytest.approx([26.85])
    assert command(f"{own} --threshold 14500 --stored-values").column("mean") == [15000]


def test_classes_are_stored_values_but_their_intensities_are_scaled(command):
    run = command(f"measure {in_gdal()} --by-value --with intensity --spacing 1")
    assert run.column("value") == [15000, 14000]
    assert run.column("mean") == pytest.approx([26.85, 6.85])


def test_no_data_is_a_stored_value(command):
    geotiff("a.tif", KELVIN, scales=(2,), offsets=(-1,), nodata=0)
    np.save("all.npy", np.ones((1, 3), bool))
    assert command("measure all.npy --intensity a.tif --skip-missing", warns="everything").column(
        "mean"
    ) == [28999]


@pytest.mark.parametrize("profile", ["GDALGeoTIFF", "BASELINE"])
def test_planes_of_different_scales_are_no_volume(command, profile):
    Path("planes").mkdir()
    for plane in [1, 2]:
        geotiff(f"planes/{plane}.tif", KELVIN, scales=(plane + 1,), profile=profile)
    command("count planes --pages volume --threshold 1", fails="in scale or offset")


def test_a_curve_is_no_scale(command):
    described("a.tif", blocks(), "ImageJ=1.54f\ncf=2\nc0=1\nc1=2\nc2=3\nc3=4\n")
    command("count a.tif --threshold 100", fails="--stored-values")
    assert command("count a.tif --threshold 100 --stored-values").stdout == "2\n"
    command("label a.tif --by-value -o labels.tif")
    command("clean a.tif --by-value -o b.tif", fails="--stored-values")
    assert np.array_equal(values(command, "a.tif --stored-values"), blocks())


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_an_inverting_table_is_seen_over_any_type(command, dtype):
    table = (320, "H", 768, np.tile(ramp(0)[0, ::-1], 3), True)
    described("a.tif", blocks(dtype), "ImageJ=1.54f\n", extratags=[table])
    assert "dark" in info(command, "a.tif")["polarity"]


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("dtype", ["f4", "f8", "i2"])
@pytest.mark.parametrize("key", ["_FillValue", "missing_value"])
def test_the_no_data_value_of_xarray(command, version, dtype, key):
    data = xarray.Dataset({"a": (("y", "x"), [[10, 20, np.nan, 30]])})
    data.to_zarr("a.zarr", zarr_format=version, encoding={"a": {"dtype": dtype, key: -9999}})
    assert zarr.open_array("a.zarr/a")[0, 2] == -9999
    np.save("all.npy", np.ones((1, 4), bool))
    assert command("measure all.npy --intensity a.zarr --skip-missing", warns="everything").column(
        "mean"
    ) == [20]


@pytest.mark.parametrize("separators", [(", ", ": "), (",", ":")])
def test_a_quoted_fill_value_and_nan_in_attributes(command, separators):
    zarr.create_array("a.zarr", data=blocks())
    description = json.loads(Path("a.zarr/zarr.json").read_text())
    attributes = {"note": 'a " NaN \\', "gaps": [np.nan, -np.inf], "text": "is NaN or Infinity"}
    description |= {"fill_value": "0", "attributes": attributes}
    Path("a.zarr/zarr.json").write_text(json.dumps(description, separators=separators))
    assert np.array_equal(values(command, "a.zarr"), blocks())


@pytest.mark.parametrize("dtype", ["u1", "i2", "u2", "i4"])
@pytest.mark.parametrize("ids", [[1, 2, 7], [1, 116, 117], [1, 3, 200]])
def test_ids_that_nibabel_saved_with_a_slope(command, dtype, ids):
    pixels = np.zeros((6, 2, 2))
    pixels[::2, 0, 0] = ids
    nibabel.Nifti1Image(pixels, np.eye(4), dtype=dtype).to_filename("a.nii.gz")
    assert nibabel.load("a.nii.gz").dataobj.slope != 1
    assert command("measure a.nii.gz --by-label --spacing 1").column("label") == ids
    assert command("count a.nii.gz --foreground 1").stdout == "1\n"
    assert command("measure a.nii.gz --by-value --spacing 1").column("value") == ids


@pytest.mark.parametrize("dtype", ["u1", "i2"])
@pytest.mark.parametrize("pixels", [[0, 0.5, 7], [0, 1, 2, 6.5], [0, 1e-7, 3e-7]])
def test_fractions_that_nibabel_saved_with_a_slope_stay(command, dtype, pixels):
    nibabel.Nifti1Image(np.array([pixels]).T, None, dtype=dtype).to_filename("a.nii")
    expected = nibabel.load("a.nii").get_fdata()[:, 0]
    assert means(command, "a.nii", shape=(1, len(pixels))) == pytest.approx(expected, abs=1e-12)


ROW = np.array([[200, 0, 100]], "u1")


def test_the_colours_of_a_map_are_only_display(command):
    geotiff("a.tif", ROW, palette={0: (255, 255, 255), 100: (9, 9, 99), 200: (30, 140, 60)})
    assert means(command, "a.tif") == [200, 0, 100]
    assert command("measure a.tif --threshold 150 --spacing 1").column("col_start") == [0]
    geotiff("a.tif", ROW, photometric="miniswhite")
    assert means(command, "a.tif") == [200, 0, 100]


def with_palette(name, indices, colours):
    picture = Image.fromarray(np.array(indices, "u1"))
    picture.putpalette(np.array(colours, "u1").tobytes())
    picture.save(name, optimize=False)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.bmp", "a.tif"])
def test_the_intensities_of_a_palette(command, name):
    with_palette(name, ROW, ramp(1).T >> 8)
    assert means(command, name) == [200, 0, 100]
    with_palette(name, [[0, 1, 2]], [[200] * 3, [0] * 3, [100] * 3, [255, 0, 0]])
    assert means(command, name) == [200, 0, 100]
    for colours in [[[255 - index] * 3 for index in range(256)], [[9, 99, 9]] * 256]:
        with_palette(name, ROW, colours)
        means(command, name, fails="--stored-values")
        assert means(command, name, "--stored-values") == [200, 0, 100]


def test_intensities_with_white_as_zero_are_in_doubt(command):
    tifffile.imwrite("a.tif", ROW, photometric="miniswhite")
    means(command, "a.tif", fails="--stored-values")
    assert means(command, "a.tif", "--intensity-channel grey") == [55, 255, 155]
    assert means(command, "a.tif", "--stored-values") == [200, 0, 100]


@pytest.mark.parametrize("name", ["a.png", "a.npy"])
def test_intensities_in_colour_need_a_channel(command, name):
    def save():
        Image.fromarray(colours).save("a.png")
        np.save("a.npy", colours)

    colours = np.full((5, 5, 3), 200, "u1")
    save()
    assert means(command, name, shape=(5, 5)) == [200] * 25
    colours[4, 4, :2] = 0
    save()
    means(command, name, shape=(5, 5), fails="--intensity-channel")
    run = command(f"measure ids.npy --by-label --intensity {name} --intensity-channel 2")
    assert run.column("mean_2") == [200] * 25
    assert means(command, name, "--intensity-channel grey", (5, 5)) == [200] * 24 + [23]
    assert command(f"measure {name} --foreground '#0000c8'").column("area") == [1]


def test_lossy_files_are_known(command, rng):
    grey = rng.integers(0, 255, (16, 16), "u1")
    Image.fromarray(grey).save("lossy.jpg")
    Path("exact.jpg").write_bytes(imagecodecs.jpeg8_encode(grey, lossless=True))
    Image.fromarray(grey).save("lossy.webp")
    Image.fromarray(grey).save("exact.webp", lossless=True)
    geotiff("lossy-jpeg.tif", grey, compress="jpeg")
    for dtype, error in [("u1", 2), ("f4", 0.1)]:
        pixels = (grey / 1.1).astype(dtype)
        geotiff(f"lossy-{dtype}.tif", pixels, compress="lerc_zstd", max_z_error=error)
        geotiff(f"exact-{dtype}.tif", pixels, compress="lerc")
    for path in Path().iterdir():
        assert ("lossy" in info(command, path.name)["type"]) == ("lossy" in path.name), path
        if "lossy" in path.name:
            command(f"count {path} --by-value", fails="--threshold")


def test_24_bits_are_read_only_where_their_order_is_known(command):
    pixels = np.array([[0x010203, 0x0A0B0C]], "u4")
    geotiff("a.tif", pixels, nbits=24)
    assert means(command, "a.tif", shape=(1, 2)) == pixels[0].tolist()
    geotiff("b.tif", pixels, nbits=24, crs=None, transform=None)
    command("count b.tif --by-value", fails="byte order")
