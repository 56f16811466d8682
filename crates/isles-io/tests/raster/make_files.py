"""Writes the files in `files/` with Pillow, tifffile, imagecodecs and NumPy.

They let the tests check our readers against other programs' writers. All hold the pattern that
`support.rs` also computes, and a name's first word says in which form.
"""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

FILES = Path(__file__).parent / "files"
ROWS, COLS = 18, 21


def pattern(bits: int, layers: int = 1) -> NDArray[Any]:
    """The top bits of a multiplicative hash of each position, with layers on the last axis."""
    row, col, layer = np.indices((ROWS, COLS, layers), dtype=np.uint64)
    hashed = (row // 2 * 100 + col // 3 + layer * 10_000) * np.uint64(0x9E3779B97F4A7C15)
    pixels = (hashed >> np.uint64(64 - bits)).astype(np.min_scalar_type(2**bits - 1))
    return pixels[..., 0] if layers == 1 else pixels


def tiff(name: str, pixels: NDArray[Any], **options: Any) -> None:
    tifffile.imwrite(FILES / f"{name}.tif", pixels, **options)


def write_with_tifffile() -> None:
    tiff("grey8-packbits", pattern(8), compression="packbits", rowsperstrip=5)
    tiff("grey8-zstd-bigtiff", pattern(8), compression="zstd", bigtiff=True)
    tiff("grey4-white-is-zero", 15 - pattern(4), bitspersample=4, photometric="miniswhite")
    tiff("grey12", pattern(12), bitspersample=12)
    tiff("grey1-tiles", pattern(1).astype(bool), tile=(16, 16), photometric="minisblack")
    tiff("grey16-lzw-big-endian", pattern(16), compression="lzw", predictor=True, byteorder=">")
    tiff("grey64-tiles", pattern(64), compression="zlib", tile=(16, 16))
    tiff("signed16", pattern(16).view("i2"), compression="zlib", predictor=True)
    for kind in ("f2", "f4", "f8"):
        tiff(f"float-{kind}", (pattern(8) / 8 - 9).astype(kind), compression="zlib", predictor=True)
    planes = np.moveaxis(pattern(8, 3), -1, 0)
    tiff("colour8-planar", planes, photometric="rgb", planarconfig="separate", compression="lzw")
    tiff("colour16", pattern(16, 3), photometric="rgb", compression="zlib", predictor=True)
    tiff("volume-pages", planes, photometric="minisblack", compression="zlib")
    tiff("volume-one-directory", planes, imagej=True, truncate=True, metadata={"axes": "ZYX"})
    np.save(FILES / "volume-fortran.npy", np.asfortranarray(planes.astype(">u2")))
    np.save(FILES / "float-f2.npy", (pattern(8) / 8 - 9).astype("f2"))


def write_with_pillow() -> None:
    bits = Image.fromarray(pattern(1).astype(bool))
    bits.save(FILES / "grey1-huffman.tif", compression="tiff_ccitt")
    bits.save(FILES / "grey1-group3.tif", compression="group3", tiffinfo={266: 2})
    bits.save(FILES / "grey1-group3-2d.tif", compression="group3", tiffinfo={292: 5})
    bits.save(FILES / "grey1-group4.tif", compression="group4", tiffinfo={262: 0})
    for extension in ("png", "pbm"):
        bits.save(FILES / f"grey1.{extension}")
    for extension in ("png", "pgm"):
        Image.fromarray(pattern(16)).save(FILES / f"grey16.{extension}")
    colour = Image.fromarray(pattern(8, 3))
    for extension in ("png", "bmp", "webp"):
        colour.save(FILES / f"colour8.{extension}", lossless=True)
    indexed = Image.fromarray(pattern(2))
    indexed.putpalette([255, 255, 255, 0, 0, 0, 0, 0, 0, 255, 0, 0])
    for extension in ("png", "bmp", "gif"):
        indexed.save(FILES / f"palette.{extension}", optimize=False)
    indexed.save(FILES / "palette.tif")
    for extension in ("png", "gif", "webp"):
        first, second = (Image.new("L", (2, 2), shade) for shade in (0, 255))
        first.save(FILES / f"animation.{extension}", save_all=True, append_images=[second])

    row, col = np.indices((ROWS, COLS))
    ramp = Image.fromarray((9 * row + 4 * col).astype("u1")).convert("RGB")
    ramp.save(FILES / "ramp-jpeg.tif", compression="jpeg", quality=95)
    exif = Image.Exif()
    exif[274] = 6
    turned = ramp.transpose(Image.Transpose.ROTATE_90)
    turned.save(FILES / "ramp-turned.jpg", exif=exif, quality=95)
    ramp.save(FILES / "ramp-progressive.jpg", progressive=True, quality=95)

    # A scan whose one strip is too large to be decoded in one batch.
    row, col = np.indices((1500, 3000))
    page = Image.fromarray((row < 1000) & (col < 2001))
    page.save(FILES / "large-group4.tif", compression="group4", strip_size=2**30)


def write_interlaced_png() -> None:
    """None of the libraries writes Adam7."""

    def chunk(body: bytes) -> bytes:
        return (len(body) - 4).to_bytes(4, "big") + body + zlib.crc32(body).to_bytes(4, "big")

    starts = [(0, 0), (0, 4), (4, 0), (0, 2), (2, 0), (0, 1), (1, 0)]
    steps = [(8, 8), (8, 8), (8, 4), (4, 4), (4, 2), (2, 2), (2, 1)]
    data = b"".join(
        b"\0" + row.tobytes()
        for (top, left), (down, across) in zip(starts, steps, strict=True)
        for row in pattern(8)[top::down, left::across]
    )
    header = b"IHDR" + COLS.to_bytes(4, "big") + ROWS.to_bytes(4, "big") + bytes([8, 0, 0, 0, 1])
    chunks = b"".join(map(chunk, [header, b"IDAT" + zlib.compress(data), b"IEND"]))
    (FILES / "grey8-interlaced.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


if __name__ == "__main__":
    write_with_tifffile()
    write_with_pillow()
    write_interlaced_png()
