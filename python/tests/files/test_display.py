"""A lookup table or a polarity is not taken for data."""

import numpy as np
import pytest
import tifffile
from pictures import blocks, described, ramp, values
from PIL import Image

MEANS = "--threshold 100 --with intensity"
MAKERS = [{"imagej": True}, {"ome": True}]


@pytest.mark.parametrize("maker", MAKERS)
@pytest.mark.parametrize("channel", range(3))
def test_a_lookup_table_is_only_display(command, maker, channel):
    tifffile.imwrite("a.tif", blocks(), colormap=ramp(channel), **maker)
    assert command(f"measure a.tif {MEANS}").column("mean") == [200, 150]
    np.save("mask.npy", blocks() > 100)
    assert command("measure mask.npy --intensity a.tif").column("mean") == [200, 150]


@pytest.mark.parametrize("maker", MAKERS)
@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f4"])
def test_white_is_zero_is_only_display(command, maker, dtype):
    tifffile.imwrite("a.tif", blocks(dtype), photometric="miniswhite", **maker)
    assert command(f"measure a.tif {MEANS}").column("mean") == [200, 150]


def test_a_short_table_over_16_bits_is_only_display(command):
    table = [(320, "H", 768, ramp(1).ravel(), True)]
    described("a.tif", blocks("u2") * 10, "ImageJ=1.54f\n", extratags=table)
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        file.pages[0].tags["PhotometricInterpretation"].overwrite(3)
    assert np.array_equal(values(command, "a.tif"), blocks("u2") * 10)


INVERTED = np.tile(np.arange(255, -1, -1, dtype="u2") * 257, (3, 1))


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (bool, {}),
        (bool, {"metadata": None}),
        (bool, {"ome": True}),
        ("u1", {"imagej": True, "photometric": "miniswhite"}),
        ("u1", {"imagej": True, "colormap": INVERTED}),
    ],
)
def test_an_inverted_mask_gives_its_objects_and_refuses_dark(command, dtype, options):
    tifffile.imwrite("a.tif", ((blocks() > 100) * 255).astype(dtype), **options)
    assert command("measure a.tif").column("area") == [16, 15]
    for flags in ["", "--threshold 0", "--threshold otsu"]:
        command(f"measure a.tif --dark {flags}", fails="--stored-values")
    assert command("measure a.tif --dark --stored-values").column("area") == [169]

    command("clean a.tif -o plain.tif")
    assert np.array_equal(tifffile.imread("plain.tif") > 0, blocks() > 100)


def test_a_scan_keeps_black_as_zero(command):
    Image.fromarray(blocks() < 100).save("a.tif", compression="group4", tiffinfo={262: 0})
    assert command("measure a.tif --dark").column("area") == [16, 15]


def test_imagej_has_signed_samples_by_an_offset(command):
    signed = np.array([[400, -400, 0, 32767, -32768]])
    calibration = "ImageJ=1.54f\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\n"
    for order in "<>":
        described("a.tif", (signed + 32768).astype("u2"), calibration, byteorder=order)
        read = values(command, "a.tif")
        assert (read.dtype, read.tolist()) == (np.int16, signed.tolist())


@pytest.mark.parametrize("extension", ["png", "gif", "bmp", "tif"])
def test_stored_values_are_the_indices_of_a_palette(command, extension):
    picture = Image.fromarray(blocks())
    picture.putpalette((ramp(2).T >> 8).astype("u1").tobytes())
    picture.save(f"a.{extension}", optimize=False)
    assert command(f"measure a.{extension} {MEANS} --stored-values").column("mean") == [200, 150]
    run = command(f"measure a.{extension} --threshold 10 --with intensity")
    assert run.column("mean") == [23, 17]


def test_stored_values_are_not_inverted(command):
    for dtype in ["u1", "f4"]:
        tifffile.imwrite("a.tif", blocks(dtype), photometric="miniswhite")
        assert command(f"measure a.tif {MEANS} --stored-values").column("mean") == [200, 150]
    command("count a.tif --threshold 100", fails="--stored-values")
    for bitmap in [b"P1 3 1 1 0 0", b"P4 3 1 \x80"]:
        (command.folder / "a.pbm").write_bytes(bitmap)
        assert values(command, "a.pbm --stored-values").tolist() == [[1, 0, 0]]
        assert values(command, "a.pbm").tolist() == [[0, 1, 1]]


@pytest.mark.parametrize("display", [{"colormap": ramp(1)}, {"photometric": "miniswhite"}])
def test_clean_keeps_the_values_and_their_display(command, display):
    tifffile.imwrite("a.tif", blocks(), imagej=True, **display)
    command("clean a.tif --by-value -o b.tif")
    with tifffile.TiffFile("a.tif") as before, tifffile.TiffFile("b.tif") as after:
        assert np.array_equal(after.asarray(), blocks())
        assert after.pages[0].photometric == before.pages[0].photometric
        assert np.array_equal(after.pages[0].colormap, before.pages[0].colormap)
    assert command(f"measure b.tif {MEANS}").column("mean") == [200, 150]


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_clean_keeps_a_colour_map_beside_grey_values(command, dtype):
    table = (320, "H", 768, ramp(1).ravel(), False)
    tifffile.imwrite("a.tif", blocks(dtype), photometric="minisblack", extratags=[table])
    command("clean a.tif --by-value -o b.tif")
    command("label a.tif --by-value -o labels.tif")
    with tifffile.TiffFile("b.tif") as cleaned, tifffile.TiffFile("labels.tif") as labels:
        assert np.array_equal(cleaned.asarray(), blocks(dtype))
        assert cleaned.pages[0].photometric == tifffile.PHOTOMETRIC.MINISBLACK
        assert np.array_equal(cleaned.pages[0].colormap, ramp(1))
        assert labels.pages[0].colormap is None


def test_the_fourth_channel_of_an_array_hides_nothing(command):
    first = np.array([[9, 0, 9]], np.uint16)
    tifffile.imwrite("a.tif", np.dstack([first, first, first, [[7, 0, 0]]]).astype(np.uint16))
    assert command("count a.tif --channel 0").stdout == "2\n"
    run = command("measure a.tif --channel 0 --intensity-channel all")
    assert (run.column("mean_0"), run.column("mean_3")) == ([9, 9], [7, 0])


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2"])
@pytest.mark.parametrize("flags", ["", "--stored-values"])
def test_a_tiff_keeps_both_the_numbers_and_the_polarity(command, dtype, flags):
    pixels = np.array([[200, 0, 150, 9]], dtype)
    no_data = (42113, "s", 0, "9", True)
    tifffile.imwrite("a.tif", pixels, photometric="miniswhite", extratags=[no_data])
    command(f"clean a.tif --by-value {flags} -o b.tif")
    with tifffile.TiffFile("b.tif") as file:
        assert file.asarray().tolist() == pixels.tolist()
        assert (file.pages[0].photometric, file.pages[0].nodata) == (0, 9)


def test_deeply_nested_metadata_is_no_crash(command):
    deep = "<?xml version='1.0'?><OME>" + "<a>" * 200_000 + "</a>" * 200_000 + "</OME>"
    tifffile.imwrite("a.tif", np.eye(3, dtype=np.uint8), description=deep, metadata=None)
    assert command("count a.tif", warns="does not fit").stdout == "1\n"
