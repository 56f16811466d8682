"""A run that reads several files, or writes several."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
import zarr
from PIL import Image

MASK = np.array([[1, 1, 0, 0], [0, 0, 0, 1]], "u1")


@pytest.fixture(autouse=True)
def _files(command):
    for folder in "s.1", "s.2":
        Path(folder).mkdir()
        for plane in range(2):
            Image.fromarray(MASK * 255).save(f"{folder}/{plane}.png")
    np.save("m.npy", MASK)
    np.savez("z.npz", x=MASK, y=MASK)
    zarr.open_group("m.zarr", mode="w").create_array("raw", data=MASK)
    for name, axes in ("frames.tif", "TYX"), ("channels.tif", "CYX"):
        tifffile.imwrite(name, np.stack([MASK, 2 * MASK]), imagej=True, metadata={"axes": axes})


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "count s.1 --pages volume --picture s.1/0.png",
        "measure s.1 --intensity s.2 --pages volume --picture s.2/1.png",
        "count z.npz:x -o z.npz --format csv",
        "overlap m.npy z.npz:x -o z.npz --format csv",
        "outline m.zarr/raw -o m.zarr/raw/zarr.json",
        "label m.zarr/raw m.npy -o {stem}.zarr",
        "count m.npy -o x.png --format csv --picture x.png",
    ],
)
def test_no_output_replaces_a_part_of_an_input_or_another_output(command, arguments):
    before = contents()
    command(arguments, fails="cannot write")
    assert contents() == before


@pytest.mark.parametrize("flags", ["", "--intensity m.npy"])
def test_every_frame_of_within_is_served(command, flags):
    run = command(f"measure m.npy --within frames.tif --frame each {flags}")
    assert run.column("within") == [1, 1, 2, 2]


def test_an_overlap_has_the_spacing_of_its_first_file(command):
    tifffile.imwrite("a.tif", MASK, imagej=True, resolution=(2, 2), metadata={"unit": "um"})
    assert command("overlap a.tif m.npy --spacing file").column("overlap") == [0.5, 0.25]


def test_a_folder_of_planes_keeps_its_whole_name(command):
    command("label s.1 s.2 --pages volume -o out/{stem}.npy")
    assert sorted(path.name for path in Path("out").iterdir()) == ["s.1.npy", "s.2.npy"]


def test_pictures_are_named_by_the_stem(command):
    command("count z.npz:x z.npz:y --picture out/")
    assert sorted(path.name for path in Path("out").iterdir()) == ["z-x.png", "z-y.png"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("overlap m.npy channels.tif", "m.npy: channels.tif: it has 2 channels"),
        ("measure channels.tif --channel 0 --within channels.tif", "a file of its own"),
        ("overlap m.npy m.npy --sieve 3", "needs --by-value"),
    ],
)
def test_the_advice_can_be_followed(command, arguments, advice):
    command(arguments, fails=advice)
