"""Pixels without data stay so, and no others become so."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from pictures import UTM, blocks, geotiff, quiet_rasterio, values
from PIL import Image
from rasterio.enums import MaskFlags

pytestmark = quiet_rasterio

ROW = np.array([[5, 5, 0, 0, 7, 7]], "u1")


def transparent_sevens(kind):
    picture = Image.fromarray(ROW)
    if kind == "alpha":
        picture.putalpha(Image.fromarray(ROW != 7).convert("L"))
        return picture.save("a.png")
    if kind == "palette":
        picture.putpalette(bytes(range(256)) * 3)
    return picture.save("a.png", transparency=7)


@pytest.mark.parametrize("kind", ["key", "alpha", "palette"])
@pytest.mark.parametrize("flags", ["", "--stored-values"])
def test_transparent_pixels_become_background(command, kind, flags):
    transparent_sevens(kind)
    clean = f"clean a.png --by-value {flags}"
    assert command(f"{clean} -o -", warns="2 pixels").stdout == "5 5 0 0 0 0\n"
    command(f"{clean} -o b.npy", warns="2 pixels")
    command(f"{clean} --background 1 -o b.pgm", warns="2 pixels")
    assert np.load("b.npy").tolist() == [[5, 5, 0, 0, 0, 0]]
    assert np.array(Image.open("b.pgm")).tolist() == [[5, 5, 0, 0, 1, 1]]
    for output in ["b.tif", "b.png"]:
        command(f"{clean} -o {output}")
        with rasterio.open(output) as file:
            assert np.array_equal(file.read_masks(1) > 0, ROW != 7)


def test_several_transparent_entries_of_a_palette(command):
    picture = Image.fromarray(ROW)
    picture.putpalette(bytes(range(24)))
    picture.save("a.png", transparency=bytes([255] * 5 + [0, 255, 0]))
    command("clean a.png --by-value -o b.tif", warns="nothing")
    with rasterio.open("b.tif") as file:
        assert np.array_equal(file.read_masks(1) > 0, ROW == 0)


@pytest.mark.parametrize("verb", ["clean", "label"])
@pytest.mark.parametrize("rows", [3, 1200])
def test_masks_and_labels_get_an_internal_mask(command, verb, rows):
    mask = np.zeros((rows, 501), "u1")
    mask[0, :2], mask[-2, 3:] = 1, 255
    geotiff("a.tif", mask, nodata=255)
    command(f"{verb} a.tif -o b.tif")
    with rasterio.open("b.tif") as file:
        assert file.mask_flag_enums == ([MaskFlags.per_dataset],)
        assert np.array_equal(file.read_masks(1) > 0, mask != 255)
        assert np.array_equal(file.read(1), (mask == 1) * (255 if verb == "clean" else 1))
    assert np.array_equal(tifffile.imread("b.tif") > 0, mask == 1)
    command(f"{verb} a.tif -o b.npy", warns="498 pixels without data")


@pytest.mark.parametrize("output", ["b.npy", "b.nii", "b.zarr", "b.csv", "b.pgm"])
def test_no_data_never_becomes_a_class(command, output):
    tifffile.imwrite("a.tif", ROW, extratags=[(42113, "s", 0, "7", True)])
    clean = f"clean a.tif --by-value -o {output}"
    advice = command(clean, fails="7 would be a class").stderr
    assert not Path(output).exists()
    for flags, warns, classes in [
        ("--nodata none", None, [5, 7]),
        ("--background 0", "2 pixels", [5]),
        ("--nodata 0", "2 pixels", [5, 7]),
        ("--nodata 9", None, [5, 7]),
    ]:
        assert flags.split()[0] in advice
        command(f"{clean} {flags}", warns=warns)
        assert command(f"measure {output} --by-value").column("value") == classes
    command(f"{clean} --nodata 9 --min-area 3", fails="9 would be a class")


def test_no_data_among_floats_becomes_nan(command):
    np.save("a.npy", [[0, 1.5, -9999]])
    command("clean a.npy --by-value --nodata -9999 -o b.npy")
    assert np.array_equal(np.load("b.npy"), [[0, 1.5, np.nan]], equal_nan=True)


def test_a_mask_is_written_only_if_it_hides_something(command):
    geotiff("a.tif", (ROW == 5).astype("u1"), nodata=255)
    command("label a.tif -o b.tif")
    with tifffile.TiffFile("b.tif") as file:
        assert len(file.pages) == 1


def test_an_empty_result_beside_masked_pixels_stays_empty(command):
    geotiff("a.tif", np.array([[1, 0, 255]], "u1"), nodata=255)
    command("clean a.tif --min-area 2 -o b.tif", warns="leaves nothing")
    assert command("count b.tif", warns="nothing is foreground").stdout == "0\n"


@pytest.mark.parametrize("dtype", ["u1", "palette", "i2", "f4"])
def test_an_internal_mask_is_kept_with_scale_offset_and_units(command, dtype):
    palette = {index: (index, 0, 0, 255) for index in range(8)} if dtype == "palette" else None
    pixels = ROW.astype("u1" if palette else dtype)
    band = {"scales": (0.5,), "offsets": (-3.0,), "units": ("<m> & s",)}
    geotiff("a.tif", pixels, ROW != 7, palette=palette, **band)
    command("clean a.tif --by-value -o b.tif")
    with rasterio.open("b.tif") as file:
        assert np.array_equal(file.read(), [pixels])
        assert np.array_equal(file.read_masks(1) > 0, ROW != 7)
        assert {key: getattr(file, key) for key in band} == band
        assert not palette or file.colormap(1)[5] == palette[5]
    command("clean a.tif --by-value -o b.npy", fails="as tif can: add --stored-values")
    command("clean a.tif --by-value --stored-values -o b.npy", warns="scale")
    assert np.array_equal(np.load("b.npy"), np.where(ROW == 7, 0, pixels))


def test_dropped_pixels_have_no_data_under_a_mask_too(command):
    geotiff("a.tif", np.array([[5, 5, 3, 7, 9]], "u1"), np.array([[1, 1, 1, 0, 1]], bool), nodata=9)
    for output in ["b.tif", "b.png"]:
        command(f"clean a.tif --by-value --min-area 2 -o {output}", may_warn="georeferencing")
        with rasterio.open(output) as file:
            assert (file.read_masks(1) > 0).tolist() == [[1, 1, 0, 0, 0]]


def test_a_hole_without_data_is_not_left_in_silence(command):
    ring = np.pad(np.pad([[9]], 1, constant_values=1), 1).astype("u1")
    geotiff("a.tif", ring, nodata=9)
    assert command("measure a.tif --fill-holes", warns="--nodata none").column("area") == [8]
    assert command("measure a.tif --fill-holes --foreground 1 --nodata none").column("area") == [9]
    # Many programs declare a mask's background to be no data.
    geotiff("a.tif", ring % 9, nodata=0)
    assert command("measure a.tif --fill-holes").column("area") == [9]
    geotiff("a.tif", np.pad([[1]], 1).astype("u1"), nodata=0)
    command("count a.tif --fill-holes")


def test_nodata_takes_the_place_of_the_file_s(command):
    geotiff("a.tif", ROW, nodata=7)
    np.save("a.npy", ROW.astype("i2") - 5)
    for arguments, kept in [
        ("a.tif", [5, 0]),
        ("a.tif --nodata 5", [0, 7]),
        ("a.tif --nodata none", [5, 7]),
        ("a.npy --nodata -5", [0, 2]),
    ]:
        assert command(f"measure {arguments} --by-value").column("value") == kept
    command("count a.tif --by-value --nodata -1", warns="no pixel has")
    command("clean a.npy --by-value --nodata -5 -o b.tif")
    with rasterio.open("b.tif") as file:
        assert file.nodata == -5


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    ("declared", "pixel"),
    [
        ("-3.40282346639e+038", np.finfo("f4").min),
        ("3.4028235e+38", np.finfo("f4").max),
        ("-9999.9", np.float32(-9999.9)),
        ("1e20", np.float32(1e20)),
        ("-1.#INF", -np.inf),
        ("1.#INF", np.inf),
        ("1.#QNAN", np.nan),
        ("-1.#IND", np.nan),
    ],
)
def test_a_no_data_value_is_read_as_gdal_reads_it(command, dtype, declared, pixel):
    pixels = np.array([[1, pixel, 2, -9999.8]], dtype)
    tifffile.imwrite("a.tif", pixels, extratags=[(42113, "s", 0, declared, True)])
    with rasterio.open("a.tif") as file:
        assert (file.read_masks(1) > 0).tolist() == [[1, 0, 1, 1]]
    assert command("measure a.tif --by-value").column("col_start") == [0, 2, 3]


def test_a_mask_beside_the_input(command):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        geotiff("a.tif", ROW, ROW != 7)
    assert Path("a.tif.msk").exists()
    assert command("measure a.tif --by-value").column("value") == [5]


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326", "EPSG:2263"])
def test_gdal_s_notes_beside_the_input(command, crs):
    geotiff("a.tif", ROW, nodata=7, crs=crs, scales=(2,), profile="BASELINE")
    assert Path("a.tif.aux.xml").exists()
    assert command("measure a.tif --by-value").column("value") == [5, 0]
    command("clean a.tif --by-value -o b.tif")
    with rasterio.open("b.tif") as file:
        assert (file.nodata, file.scales) == (7, (2,))
        assert (file.crs.to_string(), file.transform) == (crs, UTM["transform"])


@pytest.mark.parametrize("names", ["a.tif a.tfw", "a.png a.pgw", "a.png a.pngw", "a.BMP a.WLD"])
@pytest.mark.parametrize("skew", [0, 1.5])
def test_a_world_file_is_read(command, names, skew):
    picture, world = names.split()
    Image.fromarray(blocks()).save(picture)
    Path(world).write_text(f"10\r\n{skew}\r\n{2 * skew}\r\n-20\r\n1005\r\n1990\r\n")
    command(f"label {picture} --threshold 100 -o b.tif")
    with rasterio.open(picture) as before, rasterio.open("b.tif") as after:
        assert after.transform == before.transform
        assert after.xy(0, 0) == (1005, 1990)


@pytest.mark.parametrize("sidecar", ["a.tfw", "a.tif.aux.xml", "a.tif.msk"])
def test_a_sidecar_that_cannot_be_read_is_an_error(command, sidecar):
    tifffile.imwrite("a.tif", ROW)
    Path(sidecar).write_text("1 2 three")
    command("count a.tif --by-value", fails=sidecar)
    Path(sidecar).unlink()
    assert np.array_equal(values(command, "a.tif"), ROW)


def test_long_ids_keep_their_digits_beside_nan(command):
    one, other = 2**53, 2**53 + 1
    Path("ids.csv").write_text(f"{one},{other},nan\n0,-7,{other}\n")
    rows = command("measure ids.csv --by-label").stdout.splitlines()[1:]
    assert [row.split(",")[1:3] for row in rows] == [
        ["-7", "1"],
        [f"{one}", "1"],
        [f"{other}", "2"],
    ]
    assert command("count ids.csv --by-label --background none").stdout == "4\n"
    run = command("clean ids.csv --by-label --min-area 2 -o -", warns="1 pixel without data")
    assert run.stdout == f"0 {other} 0\n0 0 {other}\n"
    Path("mixed.csv").write_text(f"{one},{other},0.5\n")
    command("count mixed.csv --by-value", warns="beyond 2^53 are rounded")
