"""NIfTI, read and written as nibabel does it."""

import gzip
import struct
from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile
from nibabel.eulerangles import euler2mat
from pictures import blocks, geotiff, info, values
from scipy import ndimage

CUBE = np.ones((3, 3, 3))
OBLIQUE = nibabel.affines.from_matvec(euler2mat(0.3, -0.2, 2) * [0.5, 0.75, -3], [10, -20, 30])


def save(name, pixels, affine=OBLIQUE, kind=nibabel.Nifti1Image, endian="<"):
    image = kind(pixels, affine, kind.header_class(endianness=endian), dtype=pixels.dtype)
    image.to_filename(name)
    return image


def load(name):
    return nibabel.load(name)


def patch(name, offset, layout, *numbers):
    data = bytearray(Path(name).read_bytes())
    struct.pack_into(layout, data, offset, *numbers)
    Path(name).write_bytes(data)


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("endian", "<>")
def test_every_type_comes_back_under_its_own_header(command, rng, kind, endian):
    for dtype in ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]:
        pixels = rng.integers(0, 100, (5, 4, 3)).astype(dtype)
        save("a.nii.gz", pixels, kind=kind, endian=endian)
        assert np.array_equal(values(command, "a.nii.gz", warns="spacing"), pixels.T)
        command("clean a.nii.gz --by-value -o b.nii.gz")
        assert np.array_equal(load("b.nii.gz").dataobj, pixels)
        assert load("b.nii.gz").header == load("a.nii.gz").header


@pytest.mark.parametrize("shape", [(9, 8, 7), (9, 8), (9, 8, 1), (9, 1, 7), (9, 8, 7, 1)])
def test_labels_overlay_the_scan_without_its_names_and_window(command, rng, shape):
    mask = rng.random(shape) < 0.2
    scan = nibabel.Nifti1Image(mask.astype("u1"), OBLIQUE)
    scan.header["cal_max"], scan.header["descrip"] = 1, b"a scan"
    scan.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"1 is the liver"))
    scan.to_filename("a.nii")
    command(f"label a.nii -o b.nii {'--connectivity 8' * (1 in shape[:3])}")
    labels = load("b.nii")
    expected, _ = ndimage.label(mask.T, np.ones([3] * len(shape)))
    assert np.array_equal(labels.dataobj, expected.T)
    assert np.array_equal(labels.affine, load("a.nii").affine)
    assert (labels.header["cal_max"], labels.header["descrip"]) == (0, b"")
    assert not labels.header.extensions
    command("clean a.nii --by-value -o c.nii")
    command("label a.nii --by-label -o d.nii")
    assert not load("c.nii").header.extensions
    assert not load("d.nii").header.extensions


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize(
    "verb", ["label", "label --by-label", "clean --by-value", "distance --spacing file"]
)
def test_no_output_has_a_name_or_a_vector_intent(command, kind, verb):
    scan = kind(np.indices((4, 4, 4, 1, 3))[0].astype("u1") // 3, OBLIQUE)
    scan.header.set_intent("vector", name="Doe")
    for field in {"descrip", "db_name", "aux_file"} & set(scan.header):
        scan.header[field] = b"Jane Doe"
    scan.to_filename("a.nii")
    command(f"{verb} a.nii --channel 1 -o b.nii")
    assert b"Doe" not in Path("b.nii").read_bytes()
    assert load("b.nii").header["intent_code"] == 0


def test_a_label_image_keeps_its_intent(command):
    atlas = nibabel.Nifti1Image(np.indices((4, 4, 4))[0].astype("u1"), OBLIQUE)
    atlas.header.set_intent("label")
    atlas.to_filename("a.nii")
    command("clean a.nii --by-label -o b.nii")
    assert load("b.nii").header.get_intent()[0] == "label"


@pytest.mark.parametrize(
    ("scaling", "dtype"), [((1, -1024), "i4"), ((0.25, 3), "f8"), ((0, 5), "i2"), ((1, 0), "i2")]
)
def test_the_slope_and_the_intercept_are_applied(command, rng, scaling, dtype):
    save("a.nii", rng.integers(-30_000, 30_000, (5, 4, 3), "i2"))
    patch("a.nii", 112, "<2f", *scaling)
    command("clean a.nii --by-value -o b.nii")
    assert load("b.nii").get_data_dtype() == dtype
    assert np.array_equal(load("b.nii").get_fdata(), load("a.nii").get_fdata())


def test_frames_channels_and_single_planes(command, rng):
    pixels = rng.integers(0, 9, (6, 5, 4, 3, 2), "u1")
    save("a.nii.gz", pixels)
    command("count a.nii.gz --by-value --channel 0", fails="3 frames: add --frame")
    command("count a.nii.gz --by-value --frame 0", fails="2 channels")
    for pages in ["volume", "each"]:
        command(f"clean a.nii.gz --by-value --frame 2 --channel 1 --pages {pages} -o b.nii")
        assert np.array_equal(load("b.nii").dataobj, pixels[..., 2, 1])
    assert info(command, "a.nii.gz")["axes"] == "frame 3, channel 2, plane 4, row 5, col 6"


def test_colours(command, rng):
    pixels = rng.integers(0, 256, (5, 4, 3, 3), "u1")
    save("a.nii", pixels.view([(name, "u1") for name in "RGB"])[..., 0])
    assert np.array_equal(values(command, "a.nii --channel 1", warns="spacing"), pixels[..., 1].T)


@pytest.mark.parametrize(
    ("unit", "spelled"), [("unknown", "mm"), ("mm", "mm"), ("micron", "um"), ("meter", "m")]
)
@pytest.mark.parametrize("codes", [(0, 0), (1, 0), (0, 2)])
def test_the_spacing(command, unit, spelled, codes):
    image = nibabel.Nifti1Image(CUBE, OBLIQUE)
    image.header.set_xyzt_units(unit, "sec")
    image.to_filename("a.nii")
    patch("a.nii", 252, "<2h", *codes)
    assert info(command, "a.nii")["spacing"] == f"3,0.75,0.5 {spelled}"


@pytest.mark.parametrize("affine", [OBLIQUE, np.diag([-2, -3, 4, 1]), np.diag([2, -3, 4, 1])])
@pytest.mark.parametrize("codes", [(1, 0), (0, 2)])
def test_a_position_goes_through_the_quaternion_or_the_matrix(command, affine, codes):
    pixels = np.zeros((5, 6, 7), "u1")
    pixels[1, 3, 4] = 1
    save("a.nii", pixels, affine)
    patch("a.nii", 252, "<2h", *codes)
    table = command("measure a.nii --with position")
    found = [table.column(axis)[0] for axis in "xyz"]
    assert np.allclose(found, nibabel.affines.apply_affine(affine, [1, 3, 4]), atol=1e-4)


def test_two_spacings_that_disagree_are_no_size(command):
    save("a.nii", CUBE)
    patch("a.nii", 80, "<f", 9)
    command("measure a.nii --by-value --spacing file", fails="pixdim")
    command("clean a.nii --by-value -o b.tif", warns="cannot keep the spacing")
    assert info(command, "b.tif")["spacing"].startswith("none")


def test_the_spacing_passes_to_and_from_other_formats(command):
    stack = np.stack([blocks()] * 2)
    metadata = {"axes": "ZYX", "unit": "nm", "spacing": 3000}
    tifffile.imwrite("a.tif", stack, imagej=True, resolution=(1 / 500, 1 / 250), metadata=metadata)
    command("label a.tif --threshold 99 -o a.nii")
    header = load("a.nii").header
    assert (header.get_zooms(), header.get_xyzt_units()[0]) == ((0.5, 0.25, 3), "micron")

    save("b.nii", stack.T)
    command("label b.nii --threshold 99 -o b.tif", warns="cannot keep the affine")
    assert info(command, "b.tif")["spacing"] == "3,0.75,0.5 mm"

    geotiff("c.tif", blocks())
    command("label c.tif --threshold 99 -o c.nii", fails="use the extension tif")


def test_a_long_side_takes_version_2(command):
    np.save("a.npy", np.ones((2, 40_000), bool))
    command("label a.npy -o a.nii", warns="everything is foreground")
    assert np.array_equal(load("a.nii").dataobj, np.ones((40_000, 2)))


@pytest.mark.parametrize(
    ("offset", "layout", "numbers", "cause"),
    [
        (42, "<3h", [32_000] * 3, "cut short"),
        (42, "<3h", [3, 3, 4], "cut short"),
        (40, "<h", [9], "9 axes"),
        (44, "<h", [-3], "length -3"),
        (70, "<h", [32], "complex"),
        (108, "<f", [1e30], "cut short"),
        (108, "<f", [8], "inside its header"),
        (344, "4s", [b"ni1"], "two files"),
    ],
)
def test_a_header_that_lies(command, offset, layout, numbers, cause):
    save("a.nii", CUBE)
    patch("a.nii", offset, layout, *numbers)
    Path("a.nii.gz").write_bytes(gzip.compress(Path("a.nii").read_bytes()))
    Path("b.nii").write_text("old")
    for name in ["a.nii", "a.nii.gz"]:
        command(f"label {name} --max-memory 20M -o b.nii", fails=cause)
    assert Path("b.nii").read_text() == "old"


def test_a_given_spacing_is_written_unless_the_input_has_its_own(command):
    np.save("a.npy", np.arange(24).reshape(2, 3, 4) < 5)
    for output in "a.nii", "a.tif":
        command(f"label a.npy --spacing 4,0.5,0.25 -o {output}")
        assert command(f"measure {output} --spacing file").column("area") == [2.5]
    command("clean a.nii --spacing 7 -o b.nii")
    for output in "a.nii", "b.nii":
        assert nibabel.load(output).header.get_zooms() == (0.25, 0.5, 4)


@pytest.mark.parametrize(
    ("shape", "zooms"), [((1, 6, 8), (0.25, 0.5, 1)), ((6, 1, 8), (0.25, 1, 0.5))]
)
def test_the_spacing_of_a_picture_is_written_on_its_axes_in_the_volume(command, shape, zooms):
    np.save("a.npy", np.eye(6, 8, dtype=bool).reshape(shape))
    command("label a.npy --connectivity 8 --spacing 0.5,0.25 -o a.nii")
    assert nibabel.load("a.nii").header.get_zooms() == zooms


@pytest.mark.parametrize("side", [1e-10, 1e10])
def test_a_spacing_beyond_the_fractions_of_tiff_is_left_to_nifti(command, side):
    np.save("a.npy", np.eye(2, dtype=bool))
    command(f"label a.npy --spacing {side} -o a.tif", warns="cannot keep the spacing, as nii can")
    with tifffile.TiffFile("a.tif") as file:
        assert "XResolution" not in file.pages[0].tags
    command(f"label a.npy --spacing {side} -o a.nii")
    assert nibabel.load("a.nii").header.get_zooms() == pytest.approx([side] * 2, abs=0, rel=1e-6)


def test_a_volume_with_a_palette_warns_that_it_loses_its_depth(command):
    colours = np.arange(3 * 256, dtype="u2").reshape(3, 256) * 80
    tifffile.imwrite("a.tif", np.ones((5, 6, 7), "u1"), photometric="palette", colormap=colours)
    clean = "clean a.tif --by-value --pages volume --spacing 4,0.5,0.25 -o b.tif"
    command(clean, warns="cannot keep the spacing, as nii can")
