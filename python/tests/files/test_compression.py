"""Deflate, LZMA and LERC in a TIFF that is read, and Group 4 in one that is written."""

import zlib
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from pictures import geotiff, values
from PIL import Image

import isles

TILES = {"tiled": True, "blockxsize": 16, "blockysize": 32}


@pytest.mark.parametrize("compress", ["lzma", "lerc", "lerc_deflate", "lerc_zstd"])
@pytest.mark.parametrize("layout", [{"blockysize": 16}, TILES, {"interleave": "band"}])
def test_what_gdal_writes(command, rng, compress, layout):
    for dtype, bands in [("u1", 1), ("i2", 2), ("u4", 1), ("f4", 2), ("f8", 1)]:
        pixels = (rng.random((bands, 37, 41)) * 200).astype(dtype)
        pixels[:, :20, :20] = 7
        geotiff("a.tif", pixels, compress=compress, **layout)
        assert np.array_equal(
            values(command, f"a.tif --channel {bands - 1}", warns="georeferencing"), pixels[-1]
        )


@pytest.mark.parametrize(
    "options",
    [{"compression": "lzma", "predictor": True}, {"compression": "lerc", "rowsperstrip": 8}],
)
def test_what_tifffile_writes_and_its_damage(command, rng, options):
    pixels = rng.integers(0, 999, (37, 41), "u2")
    tifffile.imwrite("a.tif", pixels, **options)
    assert np.array_equal(values(command, "a.tif"), pixels)
    damaged = bytearray(Path("a.tif").read_bytes())
    damaged[-200] ^= 1
    Path("a.tif").write_bytes(damaged)
    command("count a.tif --by-value", fails="the file is")


@pytest.mark.parametrize("cols", [41, 40_000])
def test_a_deflated_last_strip_may_be_padded_but_not_short(command, rng, cols):
    pixels = rng.integers(0, 999, (32, cols), "u2")
    layout = {"shape": (20, cols), "dtype": "u2", "compression": "zlib", "rowsperstrip": 16}

    def save(rows):
        strips = [zlib.compress(strip.tobytes()) for strip in (pixels[:16], pixels[16:rows])]
        tifffile.imwrite("a.tif", iter(strips), **layout)

    save(32)
    assert np.array_equal(values(command, "a.tif"), pixels[:20])
    save(19)
    command("count a.tif --by-value", fails="the file is")


def test_the_mask_of_lerc_is_nan_or_alpha(command, rng):
    hidden = rng.random((37, 41)) < 0.3
    pixels = np.where(hidden, np.nan, rng.random(hidden.shape)).astype("f4")
    geotiff("a.tif", pixels, compress="lerc", max_z_error=0.01)
    with rasterio.open("a.tif") as file:
        read = np.ma.filled(isles.read("a.tif").array, np.nan)
        assert np.array_equal(read, file.read(1), equal_nan=True)

    colours = np.stack([*rng.integers(1, 256, (3, *hidden.shape)), 255 * ~hidden]).astype("u1")
    geotiff("a.tif", colours, compress="lerc", photometric="rgb", alpha="yes")
    assert np.array_equal(
        values(command, "a.tif --channel 1", warns="georeferencing"), colours[1] * ~hidden
    )


@pytest.mark.parametrize("compression", ["group3", "group4", "tiff_lzw"])
@pytest.mark.parametrize("width", [1, 61, 6000])
def test_a_mask_from_a_fax_is_group_4(command, rng, compression, width):
    page = rng.random((90, width)) < np.linspace(-0.1, 1.1, 90)[:, None]
    page = np.repeat(page, rng.integers(1, 3, 90), axis=0)
    Image.fromarray(page).save("a.tif", compression=compression)
    for flags in ["", "--dark"]:
        command(f"clean a.tif {flags} -o b.tif")
        with Image.open("b.tif") as written:
            assert (written.info["compression"] == "group4") == (compression != "tiff_lzw")
            assert np.array_equal(written, page)
        assert np.array_equal(tifffile.imread("b.tif"), page)
