"""Planes, channels, frames and images are told apart."""

import itertools
from pathlib import Path

import numpy as np
import pytest
import tifffile
import zarr
from pictures import blocks, described, geotiff, values
from PIL import Image

SIZES = {"T": 2, "Z": 5, "C": 3, "Y": 6, "X": 7}


def noise(rng, axes, dtype="u1"):
    return rng.integers(1, 200, [SIZES[axis] for axis in axes]).astype(dtype)


ORDERS = ["".join(order) + "YX" for order in itertools.permutations("TZC")]


@pytest.mark.parametrize(
    ("axes", "options"),
    [
        ("TZCYX", {"imagej": True}),
        ("TZCYX", {"imagej": True, "truncate": True}),
        ("TZCYX", {"imagej": True, "compression": "zlib"}),
        ("TZCYX", {"truncate": True, "photometric": "minisblack"}),
        ("TZCYX", {"photometric": "minisblack", "planarconfig": "separate"}),
        ("TZYXC", {"photometric": "minisblack", "planarconfig": "contig"}),
        ("TCZYX", {"photometric": "minisblack", "planarconfig": "separate"}),
        *[(axes, {"ome": True, "photometric": "minisblack"}) for axes in ORDERS],
        *[(axes, {"photometric": "minisblack"}) for axes in ORDERS],
    ],
)
def test_a_hyperstack_gives_any_volume(command, rng, axes, options):
    stack = noise(rng, axes)
    tifffile.imwrite("a.tif", stack, metadata={"axes": axes}, **options)
    stack = stack.transpose([axes.index(axis) for axis in "TCZYX"])
    for frame, channel in [(0, 1), (1, 2)]:
        read = values(command, f"a.tif --frame {frame} --channel {channel}")
        assert np.array_equal(read, stack[frame, channel])
    command("count a.tif --frame 0", fails="3 channels (0, 1, 2): add --channel")
    command("count a.tif --channel 0 --pages volume", fails="2 frames: add --frame")
    command("count a.tif --frame 0 --channel 3", fails="no channel 3")
    command("count a.tif --frame 2 --channel 0", fails="no frame 2")


def test_channels_are_listed_by_name(command, rng):
    names = ["DAPI", "GFP", "a < b"]
    metadata = {"axes": "CYX", "Channel": {"Name": names}}
    tifffile.imwrite("a.ome.tif", noise(rng, "CYX"), metadata=metadata, photometric="minisblack")
    geotiff("a.tif", noise(rng, "CYX", "i2"), descriptions=names)
    for name in ["a.ome.tif", "a.tif"]:
        command(f"count {name}", fails="(0 `DAPI`, 1 `GFP`, 2 `a < b`)")


@pytest.mark.parametrize("interleave", ["pixel", "band"])
@pytest.mark.parametrize("layout", [{}, {"tiled": True, "compress": "lzw", "predictor": 2}])
@pytest.mark.parametrize("dtype", ["u1", "i2", "f8"])
def test_any_band_of_a_raster(command, rng, interleave, layout, dtype):
    bands = noise(rng, "ZYX", dtype)
    geotiff("a.tif", bands, interleave=interleave, **layout)
    command("count a.tif --by-value", fails="--channel")
    for band in [0, 4]:
        assert np.array_equal(
            values(command, f"a.tif --channel {band}", warns="georeferencing"), bands[band]
        )


@pytest.mark.parametrize("extension", ["png", "tif", "bmp", "ppm", "webp"])
def test_red_green_and_blue_are_channels(command, rng, extension):
    colours = noise(rng, "YXC")
    Image.fromarray(colours).save(f"a.{extension}", lossless=True)
    for channel in range(3):
        read = values(command, f"a.{extension} --channel {channel}")
        assert np.array_equal(read, colours[..., channel])
    command(f"count a.{extension} --channel 3", fails="no channel 3")


def test_a_channel_keeps_what_is_transparent(command):
    colours = np.array([[[1, 2, 3, 255], [1, 5, 6, 0], [1, 8, 9, 255]]], "u1")
    Image.fromarray(colours).save("alpha.png")
    Image.fromarray(colours[..., :3]).save("key.png", transparency=(1, 5, 6))
    for name in ["alpha.png", "key.png"]:
        assert values(command, f"{name} --channel 0", warns="1 pixel").tolist() == [[1, 0, 1]]
    assert values(command, "alpha.png --channel 3").tolist() == [[255, 0, 255]]


@pytest.mark.parametrize("maker", [{"imagej": True}, {"ome": True}, {}])
def test_frames_alone_are_pages_unless_one_is_chosen(command, rng, maker):
    film = noise(rng, "TYX")
    tifffile.imwrite("a.tif", film, metadata={"axes": "TYX"}, **maker)
    for flag in ["--frame", "--pages each"]:
        command("count a.tif --by-value", fails=flag)
    assert np.array_equal(values(command, "a.tif --frame 1"), film[1])
    for pages in ["each", "volume"]:
        assert np.array_equal(values(command, f"a.tif --pages {pages}"), film)


@pytest.mark.parametrize("planes", [3, 4])
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_short_stack_that_tifffile_saved_as_colours(command, rng, planes, dtype):
    stack = rng.integers(0, 3, (planes, 6, 7)).astype(dtype)
    colours = {"photometric": "rgb", "planarconfig": "separate"}
    tifffile.imwrite("a.tif", stack, **colours)
    for flags in ["--pages volume", "--connectivity 6", "--pages each"]:
        assert np.array_equal(values(command, f"a.tif {flags}"), stack)
    assert np.array_equal(values(command, "a.tif --channel 1"), stack[1])
    command("count a.tif --threshold 1", fails="--pages volume")
    tifffile.imwrite("a.tif", stack, metadata={"axes": "ZYX"}, **colours)
    assert np.array_equal(values(command, "a.tif"), stack)


def test_a_narrow_stack_that_tifffile_saved_as_colours_is_doubted(command, rng):
    tifffile.imwrite("a.tif", noise(rng, "YXC"), photometric="rgb")
    command("count a.tif --threshold 100")
    command("count a.tif --threshold 100 --pages volume", fails="minisblack")
    tifffile.imwrite("a.tif", noise(rng, "YXC"), photometric="rgb", metadata={"axes": "ZYX"})
    command("count a.tif --threshold 100", fails="saved as colours")


@pytest.mark.parametrize("maker", [{"imagej": True}, {"ome": True}, {}])
def test_channels_are_pages_if_the_user_says_so(command, rng, maker):
    stack = noise(rng, "ZYX")
    tifffile.imwrite("a.tif", stack, metadata={"axes": "CYX", "gain": float("nan")}, **maker)
    command("count a.tif --by-value", fails="--channel")
    for flags in ["--pages each", "--pages volume", "--connectivity 6"]:
        assert np.array_equal(values(command, f"a.tif {flags}"), stack)


def test_channels_as_planes_have_only_a_depth_that_is_stated(command, rng):
    stack, sized = noise(rng, "ZYX"), {"imagej": True, "resolution": (2, 2)}
    measure = "measure a.tif --pages volume --threshold 0 --spacing file"
    tifffile.imwrite("a.tif", stack, metadata={"unit": "um", "spacing": 3}, **sized)
    assert command(measure, warns="everything").column("area") == [stack.size * 0.75]
    tifffile.imwrite("a.tif", stack, metadata={"unit": "um"}, **sized)
    command(measure, fails="planes")


@pytest.mark.parametrize("name", ["a.npy", "fortran.npy", "a.npz", "a.zarr"])
@pytest.mark.parametrize("last", [3, 4])
def test_an_array_may_be_a_volume_or_in_colour(command, rng, name, last):
    pixels = rng.integers(0, 3, (20, 30, last), "u2")
    np.save("a.npy", pixels)
    np.save("fortran.npy", pixels.copy("F"))
    np.savez_compressed("a.npz", pixels)
    zarr.create_array("a.zarr", data=pixels, chunks=(7, 8, 2))
    command(f"count {name} --by-value", fails="--pages volume")
    for flags in ["--pages volume", "--pages each", "--connectivity 6"]:
        assert np.array_equal(values(command, f"{name} {flags}"), pixels)
    for channel in range(last):
        assert np.array_equal(values(command, f"{name} --channel {channel}"), pixels[..., channel])


def test_billions_of_empty_planes_do_not_end_a_run(command):
    np.save("a.npy", np.zeros((4_000_000_000, 0, 0), "u1"))
    np.save("b.npy", blocks() > 100)
    assert "b.npy" in command("count a.npy b.npy --pages each", fails="a.npy").stdout


@pytest.mark.parametrize(
    ("pattern", "numbers", "gap"),
    [
        ("s{}.tif", [*range(1, 7), *range(8, 13)], 7),
        ("t1_z{:03}_c2.png", [0, 5, 20, 25], 10),
        ("s{}.tif", range(3, 13), None),
        ("z{:03}.png", [0, 5, 10], None),
        ("{}.png", [20200130, 20200131, 20200201], None),
    ],
)
def test_a_gap_among_numbered_planes_is_named(command, pattern, numbers, gap):
    Path("planes").mkdir()
    for number in numbers:
        Image.fromarray(blocks()).save("planes/" + pattern.format(number))
    if gap:
        command("count planes --pages volume --by-value", fails=f"number {gap} is missing")
    else:
        assert len(values(command, "planes --pages volume")) == len(numbers)


def ome(pixels, inside="<TiffData/>"):
    return (
        '<?xml version="1.0"?><!-- SizeT="1" --><o:OME xmlns:o="urn:o" UUID="urn:uuid:1"><o:Image>'
        f'<o:Pixels {pixels} SizeX="7" SizeY="6">{inside}</o:Pixels></o:Image></o:OME>'
    )


def test_ome_sizes_are_attributes_and_not_substrings(command, rng):
    stack = noise(rng, "TZYX")
    sizes = "PhysicalSizeZ=\"0.5\" DimensionOrder='XYZTC' SizeZ = '5' SizeC='1' SizeT='2'"
    described("a.tif", stack, ome(sizes))
    command("count a.tif --by-value --pages volume", fails="--frame")
    assert np.array_equal(values(command, "a.tif --frame 1"), stack[1])


def test_ome_says_which_page_is_which_plane(command, rng):
    stack, sizes = noise(rng, "ZYX"), 'DimensionOrder="XYZCT" SizeZ="5" SizeT="1"'
    backwards = "".join(f'<TiffData IFD="{4 - z}" FirstZ="{z}"/>' for z in range(5))
    described("a.tif", stack, ome(f'{sizes} SizeC="1"', backwards))
    assert np.array_equal(values(command, "a.tif"), stack[::-1])

    part = '<TiffData FirstC="{0}" PlaneCount="5"><UUID>urn:uuid:{0}</UUID></TiffData>'
    described("a.tif", stack, ome(f'{sizes} SizeC="2"', part.format(0) + part.format(1)))
    command("count a.tif --by-value", fails="--pages volume")
    assert np.array_equal(values(command, "a.tif --pages volume"), stack)


@pytest.mark.parametrize("planes", [1, 5])
@pytest.mark.parametrize("is_named", [True, False])
def test_half_of_an_ome_volume_is_no_volume(command, rng, planes, is_named):
    stack = noise(rng, "ZYX")[:planes]
    part = '<TiffData FirstZ="{}" PlaneCount="{}"><UUID>urn:uuid:{}</UUID></TiffData>'
    parts = part.format(0, planes, 1) + part.format(planes, planes, 2)
    text = ome(f'SizeZ="{2 * planes}" SizeC="1" SizeT="1"', parts)
    described("a.tif", stack, text if is_named else text.replace(' UUID="urn:uuid:1"', ""))
    for flags in ["", "--pages volume"]:
        command(f"count a.tif --by-value {flags}", fails="--pages each")
    assert np.array_equal(values(command, "a.tif --pages each").reshape(stack.shape), stack)


def test_a_folder_must_have_each_plane_of_its_ome_image(command, rng):
    stack = noise(rng, "ZYX")
    parts = "".join(f'<TiffData FirstZ="{z}" IFD="0"><UUID>{z}</UUID></TiffData>' for z in range(5))
    text = ome('SizeZ="5" SizeC="1" SizeT="1"', parts)
    Path("planes").mkdir()
    for z, plane in enumerate(stack):
        described(f"planes/{z}.tif", plane, text.replace("urn:uuid:1", str(z)))
    assert np.array_equal(values(command, "planes --pages volume"), stack)
    Path("planes/4.tif").unlink()
    command("count planes --pages volume --by-value", fails="5 planes, and the folder 4")


def test_ome_images_that_differ_in_channels(command, rng):
    first, second = noise(rng, "YX"), noise(rng, "CYX")
    with tifffile.TiffWriter("a.ome.tif") as file:
        file.write(first)
        file.write(second, metadata={"axes": "CYX"}, photometric="minisblack")
    command("count a.ome.tif --by-value --pages each", fails="--channel")
    command("count a.ome.tif --by-value --pages each --channel 1", fails="no channel 1")
    read = values(command, "a.ome.tif --pages each --channel 0")
    assert np.array_equal(read, [first, second[0]])


def test_two_images_are_not_fused(command, rng):
    first, second = noise(rng, "ZYX"), noise(rng, "ZYX")
    for name in ["a.ome.tif", "a.tif"]:
        with tifffile.TiffWriter(name) as file:
            for stack in [first, second]:
                file.write(stack, metadata={"axes": "ZYX"})
    assert (
        "--pages volume" not in command("count a.ome.tif --by-value", fails="--pages each").stderr
    )
    command("count a.ome.tif --by-value --pages volume", fails="2 separate images")
    assert np.array_equal(values(command, "a.ome.tif --pages each"), [*first, *second])
    command("count a.tif --by-value --pages volume", warns="does not fit its pages")


@pytest.mark.parametrize("maker", [{"imagej": True}, {"ome": True}, {}, {"truncate": True}])
@pytest.mark.parametrize("compression", ["tiff_lzw", "raw"])
def test_one_slice_saved_with_the_description_of_its_stack(command, rng, maker, compression):
    stack = noise(rng, "ZYX")
    tifffile.imwrite("stack.tif", stack, metadata={"axes": "ZYX"}, **maker)
    with Image.open("stack.tif") as picture:
        picture.save("a.tif", compression=compression, description=picture.tag_v2[270])
    assert np.array_equal(values(command, "a.tif", warns="does not fit"), stack[0])


@pytest.mark.parametrize("flag", [0, 1])
def test_the_picture_below_a_thumbnail(command, flag):
    with tifffile.TiffWriter("a.tif") as file:
        file.write(blocks()[::2, ::2], subfiletype=flag, subifds=1, metadata=None)
        file.write(blocks(), subfiletype=0, metadata=None)
    assert np.array_equal(values(command, "a.tif"), blocks())


def test_of_a_pyramid_the_full_size(command):
    with tifffile.TiffWriter("a.ome.tif") as file:
        file.write(blocks(), subifds=1)
        file.write(blocks()[::2, ::2], subfiletype=1)
    assert np.array_equal(values(command, "a.ome.tif"), blocks())


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("order", "CF")
def test_a_volume_with_a_side_of_one(command, axis, order):
    ring = np.zeros((7, 8), bool)
    ring[1:6, 1:6], ring[2:5, 2:5] = True, False
    np.save("a.npy", np.expand_dims(ring, axis).copy(order))
    assert command("measure a.npy --fill-holes").column("area") == [25]
    assert command("count a.npy --drop-border").stdout == "1\n"
    flags = "--fill-holes --drop-border --connectivity 4"
    assert command(f"measure a.npy {flags}").column("col_stop") == [6]
    command(f"label a.npy {flags} -o b.npy")
    assert np.load("b.npy").squeeze(axis)[1:6, 1:6].sum() == np.load("b.npy").sum() == 25
    command(f"label a.npy {flags} -o b.png")


@pytest.mark.parametrize("order", "CF")
def test_each_plane_of_an_array(command, rng, order):
    stack = noise(rng, "ZYX", ">i2")
    np.save("a.npy", stack.copy(order))
    assert np.array_equal(values(command, "a.npy --pages each"), stack)
    command("count a.npy --by-value --connectivity 8", fails="--pages each")


@pytest.mark.parametrize("extension", ["png", "webp"])
def test_an_orientation_that_is_not_followed_is_told(command, extension):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(blocks()).save(f"a.{extension}", exif=exif, lossless=True)
    run = command(f"measure a.{extension} --threshold 100", warns="orientation")
    assert run.column("col_stop") == [5, 15]
