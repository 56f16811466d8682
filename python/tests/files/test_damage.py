"""Damaged files are refused, and odd but whole ones are read."""

import io
import os
import subprocess
import zlib
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from pictures import blocks, values
from PIL import Image

import isles


def jpeg(rng, mode="L", **options):
    picture = Image.fromarray(rng.integers(0, 256, (25, 31, 3), "u1")).resize((123, 99))
    file = io.BytesIO()
    picture.convert(mode).save(file, "jpeg", **options)
    return file.getvalue()


JPEGS = [
    {"mode": mode, "progressive": progressive, **options}
    for progressive in [False, True]
    for mode, options in [
        ("L", {}),
        ("RGB", {"optimize": True}),
        ("RGB", {"subsampling": 0, "quality": 98}),
        ("RGB", {"subsampling": 1, "restart_marker_blocks": 5}),
        ("CMYK", {}),
    ]
]


@pytest.mark.parametrize("options", JPEGS)
def test_a_jpeg_that_lacks_a_part_is_refused(command, rng, options):
    whole = jpeg(rng, **options)
    size, last_scan = len(whole), whole.rindex(b"\xff\xda")
    parts = [(size // 3, 2 * size // 3), (size // 2, size - 2), (size - 40, size)]
    if options["progressive"]:
        parts += [(last_scan, size), (whole.index(b"\xff\xda"), whole.rindex(b"\xff\xc4"))]
    for start, stop in parts:
        Path("a.jpg").write_bytes(whole[:start] + whole[stop:])
        command("count a.jpg --threshold 128", fails="the file is")


@pytest.mark.parametrize("options", JPEGS)
def test_a_jpeg_needs_no_end_marker_and_may_have_a_tail(command, rng, options):
    whole = jpeg(rng, **options)
    Path("a.jpg").write_bytes(whole)
    expected = isles.read("a.jpg", channel=0)
    for saved in [whole[:-2], whole[:-1], whole + b"\0tail" + whole]:
        Path("a.jpg").write_bytes(saved)
        assert np.array_equal(isles.read("a.jpg", channel=0), expected)


def test_a_jpeg_strip_that_lacks_a_part_is_refused(command, rng):
    whole = jpeg(rng)
    strip = whole[: len(whole) // 2] + whole[-2:]
    tifffile.imwrite("a.tif", iter([strip]), shape=(99, 123), dtype="u1", compression="jpeg")
    command("count a.tif --threshold 128", fails="the file is")


@pytest.mark.parametrize("chunks", [1, 2])
@pytest.mark.parametrize("shape", [(1, 7), (300, 400)])
def test_the_checksum_inside_a_png(command, rng, chunks, shape):
    def chunk(body):
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    rows = np.pad(rng.integers(0, 2, shape, "u1"), [(0, 0), (1, 0)])
    header = b"IHDR" + shape[1].to_bytes(4) + shape[0].to_bytes(4) + bytes([8, 0, 0, 0, 0])
    data = zlib.compress(rows.tobytes())
    for checksum, fails in [(data[-4:], ""), (bytes(4), "checksum")]:
        pieces = [data[:-4] + checksum] if chunks == 1 else [data[:-4], checksum]
        bodies = [header, *(b"IDAT" + piece for piece in pieces), b"IEND"]
        Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies)))
        command("count a.png", fails=fails)


def test_the_checksum_of_zstd(command):
    # One raw block of three bytes, in a frame that says that it has a checksum.
    frame = b"\x28\xb5\x2f\xfd\x24\x03\x19\0\0abc"
    for checksum, fails in [(b"\x99\x09\x77\xad", ""), (bytes(4), "checksum")]:
        strips = iter([frame + checksum])
        tifffile.imwrite("a.tif", strips, shape=(1, 3), dtype="u1", compression="zstd")
        command("count a.tif --by-value", fails=fails)
    assert imagecodecs.zstd_decode(frame + b"\x99\x09\x77\xad") == b"abc"
    tifffile.imwrite("a.tif", iter([frame[:-1]]), shape=(1, 3), dtype="u1", compression="zstd")
    command("count a.tif --by-value", fails="zstd stream is cut short")


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4"])
def test_packbits_with_a_predictor(command, dtype):
    row = np.array([[1, 1, 1, 1, 0, 0, 0]], dtype)
    tifffile.imwrite("a.tif", row, compression="packbits", predictor=True)
    assert np.array_equal(values(command, "a.tif"), row)


def test_libtiff_names_a_predictor_with_packbits_and_applies_none(command):
    Image.fromarray(blocks()).save("a.tif", compression="packbits", tiffinfo={317: 2})
    assert np.array_equal(values(command, "a.tif"), blocks())


def test_the_window_of_zstd_counts_against_the_limit(command):
    pixels = np.zeros((4000, 4000), "u1")
    pixels[0, 0] = 1
    for name, level in [("narrow.tif", 1), ("wide.tif", 20)]:
        options = {"compression": "zstd", "compressionargs": {"level": level}}
        tifffile.imwrite(name, pixels, rowsperstrip=4000, **options)
    command("count wide.tif --max-memory 12M", fails="--max-memory")
    for arguments in ["narrow.tif --max-memory 12M", "wide.tif --max-memory 64M"]:
        assert command(f"count {arguments}").stdout == "1\n"


def test_pillow_s_padded_colours_and_palettes_with_alpha(command):
    Image.fromarray(blocks()).convert("RGBX").save("a.tif")
    assert command("measure a.tif --threshold 100", warns="4 bands").column("area") == [16, 15]
    picture = Image.fromarray(blocks()).convert("P").convert("PA")
    picture.putalpha(Image.fromarray(blocks() != 150).convert("L"))
    picture.save("a.tif")
    assert command("measure a.tif --threshold 100").column("area") == [16]


def test_opencv_s_pam(command):
    alpha = (blocks() != 150).astype("u1") * 255
    cv2.imwrite("a.pam", np.dstack([blocks()] * 3 + [alpha]))
    assert command("measure a.pam --threshold 100").column("area") == [16]


@pytest.mark.parametrize("end", [b"ENDHDR \n", b"ENDHDR\t \n", b"ENDHDR\r\n"])
def test_the_header_of_a_pam_ends_with_its_line(command, end):
    header = b"P7\nWIDTH 2\nHEIGHT 1 \nDEPTH 2\nMAXVAL 255\nTUPLTYPE TWO BANDS\n"
    Path("a.pam").write_bytes(header + end + b"\n #\n")
    command("count a.pam", fails="--channel")
    assert values(command, "a.pam --channel 0").tolist() == [[10, 35]]


def test_a_pipe_that_cannot_be_copied_blames_the_folder(binary, tmp_path):
    folder = str(tmp_path / "missing")
    done = subprocess.run(
        [binary, "count", "-"],
        input=b"P5 3000 3000 255\n" + bytes(9_000_000),
        env={**os.environ, "TMPDIR": folder},
        capture_output=True,
    )
    assert done.returncode == 2
    assert folder in done.stderr.decode()


def test_cellpose_s_pickle_comes_with_a_way_out(command):
    np.save("a_seg.npy", {"masks": blocks()})
    command("count a_seg.npy", fails='item()["masks"]')
