"""Grids inside something else: gzip, NumPy's archives and a folder of slices."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pictures import blocks, info, values
from PIL import Image

LOST = {"asc": "georeferencing", "nii": "spacing"}


def npy(pixels):
    file = io.BytesIO()
    np.save(file, pixels)
    return file.getvalue()


@pytest.mark.parametrize("extension", ["npy", "pgm", "png", "tif", "csv", "asc", "nii"])
def test_any_format_may_be_gzipped(command, extension):
    np.save("a.npy", blocks())
    command(f"clean a.npy --by-value -o b.{extension}")
    plain = Path(f"b.{extension}").read_bytes()
    # Several members, as from bgzip, and the padding of a tape.
    members = [gzip.compress(part) for part in [plain[:5], b"", plain[5:]]]
    Path("packed").write_bytes(b"".join(members) + bytes(9))
    assert np.array_equal(values(command, "packed", warns=LOST.get(extension)), blocks())

    if extension == "tif":
        command("clean a.npy --by-value -o b.tif.gz", fails="leave out .gz")
    else:
        command(f"clean a.npy --by-value -o b.{extension}.gz")
        assert gzip.decompress(Path(f"b.{extension}.gz").read_bytes()) == plain


def test_arrays_stream_with_no_temporary_copy(command, monkeypatch):
    pixels = np.zeros((40, 250, 500), "u8")
    pixels[::2, 5, 5] = 1
    Path("a.npy.gz").write_bytes(gzip.compress(npy(pixels), 1))
    np.savez_compressed("a.npz", pixels)
    monkeypatch.setenv("TMPDIR", "missing")
    for name in ["a.npy.gz", "a.npz"]:
        assert command(f"count {name} --by-value --max-memory 30M").stdout == "20\n"


@pytest.mark.parametrize("plain", [npy(blocks()), b"P5 2 1 255 \0\1", b"1 0 1\n" * 2000])
def test_a_damaged_gzip_stream(command, plain):
    whole = gzip.compress(plain)
    Path("out.npy").write_text("old")
    for end in [3, len(whole) // 2, len(whole) - 1]:
        Path("a.gz").write_bytes(whole[:end])
        command("label a.gz --by-value -o out.npy", fails="gzip stream is cut short")
    Path("a.gz").write_bytes(whole[:-8] + bytes(4) + whole[-4:])
    command("label a.gz --by-value -o out.npy", fails="checksum")
    assert Path("out.npy").read_text() == "old"


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_of_arrays(command, rng, save):
    volume = np.asfortranarray(rng.integers(0, 9, (3, 4, 5)))
    save("one.npz", volume)
    assert np.array_equal(values(command, "one.npz"), volume)
    assert np.array_equal(values(command, "one.npz --pages each"), volume)
    save("two.npz", image=blocks(), masks=volume)
    command("count two.npz", fails="2 arrays (`image`, `masks`)")
    command("count two.npz:mask", fails="no array `mask`, only `image`, `masks`")
    assert np.array_equal(values(command, "two.npz:image"), blocks())
    assert np.array_equal(values(command, "two.npz:masks"), volume)


def test_a_damaged_archive(command):
    np.savez("a.npz", blocks())
    whole = Path("a.npz").read_bytes()
    Path("a.npz").write_bytes(whole.replace(b"\xc8\xc8", b"\xc8\xc9", 1))
    command("count a.npz --by-value", fails="checksum")
    Path("a.npz").write_bytes(whole[:-30])
    command("count a.npz --by-value", fails="damaged")
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", npy(blocks())[:-1])
    command("count a.npz --by-value", fails="cut short")


@pytest.fixture
def slices(command, rng):
    volume = rng.integers(0, 9, (11, 6, 7), "u1")
    Path("slices").mkdir()
    for index, plane in enumerate(volume):
        Image.fromarray(plane).save(f"slices/z{index}.{'png' if index % 2 else 'TIF'}")
    for other in ["._z1.png", "notes.txt", "Thumbs.db"]:
        Path("slices", other).write_text("no picture")
    return volume


def test_a_folder_is_a_volume_in_natural_order(command, slices):
    assert np.array_equal(values(command, "slices --pages volume"), slices)
    assert info(command, "slices")["axes"] == "plane 11, row 6, col 7"
    command("label slices --pages volume --by-value -o slices/z2.TIF", fails="overwrite the input")


def test_a_slice_that_does_not_fit_is_named(command, slices):
    count = "count slices --pages volume --by-value"
    tifffile.imwrite("slices/z4.TIF", blocks())
    command(count, fails="`z4.TIF` differs from `z0.TIF` in size")
    tifffile.imwrite("slices/z4.TIF", slices)
    command(count, fails="`z4.TIF`: it has several pages")
    tifffile.imwrite("slices/z4.TIF", slices[4])
    Path("slices/z5.png").write_bytes(Path("slices/z5.png").read_bytes()[:-30])
    command(count, fails="`z5.png`: the file is")


@pytest.mark.parametrize("pixels", [[[1, 0, 2], [1, 0, 2]], [[[1, 0, 2]], [[2, 0, 1]]]])
def test_the_ids_of_a_column_major_array_are_counted(command, pixels):
    np.save("a.npy", np.asfortranarray(pixels))
    assert command("count a.npy --by-label").stdout == "2\n"
