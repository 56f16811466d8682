"""NRRD and MetaImage, against SimpleITK and pynrrd."""

import gzip
import zlib
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
import tifffile
from scipy import ndimage
from scipy.spatial.transform import Rotation

import isles

EXTENSIONS = ["nrrd", "nhdr", "mha", "mhd"]
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
IDS = np.zeros((5, 6, 7), np.uint8)
IDS[1:3, 1:4, 2:7], IDS[4, 5, :2] = 3, 8


def scan(voxels):
    """An image with uneven voxels and turned axes."""
    image, axes = sitk.GetImageFromArray(voxels), voxels.ndim
    turn = Rotation.from_euler("zyx", [100, *[20 * (axes - 2)] * 2], degrees=True).as_matrix()
    image.SetSpacing([0.5, 2, 3][:axes])
    image.SetOrigin([10, -20, 30][:axes])
    image.SetDirection(turn[:axes, :axes].ravel().tolist())
    return image


def assert_overlays(image, original):
    for get in sitk.Image.GetSpacing, sitk.Image.GetOrigin, sitk.Image.GetDirection:
        assert get(image) == pytest.approx(get(original), abs=1e-5)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_type_is_read_and_written(command, rng, extension):
    for nth, dtype in enumerate(TYPES):
        voxels = rng.integers(-99, 99, IDS.shape).astype(dtype)
        sitk.WriteImage(scan(voxels), f"a.{extension}", nth % 2 == 0)
        image = isles.read(f"a.{extension}")
        assert image.array.dtype == dtype
        assert np.array_equal(image.array, voxels)
        assert (image.spacing, image.unit) == (pytest.approx((3, 2, 0.5)), "mm")
        isles.write(f"b.{extension}", voxels, like=image)
        written = sitk.GetArrayFromImage(sitk.ReadImage(f"b.{extension}"))
        assert written.dtype == dtype
        assert np.array_equal(written, voxels)


@pytest.mark.parametrize("voxels", [IDS, IDS[1], IDS[1:2]], ids=["volume", "picture", "slice"])
def test_an_output_overlays_its_input_in_any_format(command, voxels):
    original = scan(voxels)
    for source in ["nrrd", "mhd", "nii"]:
        sitk.WriteImage(original, f"a.{source}")
        for target in [*EXTENSIONS, "nii"]:
            command(f"label a.{source} --by-label -o b.{target}")
            written = sitk.ReadImage(f"b.{target}")
            assert np.array_equal(sitk.GetArrayFromImage(written), voxels)
            assert_overlays(written, original)
    for name in "b.nrrd", "b.nhdr":
        assert np.array_equal(nrrd.read(name, index_order="C")[0], voxels)


@pytest.mark.parametrize("extension", ["nrrd", "mha"])
def test_a_nifti_is_turned_onto_it(command, rng, extension):
    intensities = rng.random(IDS.shape)
    sitk.WriteImage(scan(IDS), f"ids.{extension}")
    turned = sitk.PermuteAxes(sitk.Flip(scan(intensities), [True, False, True]), [1, 2, 0])
    sitk.WriteImage(turned, "ct.nii.gz")
    run = command(f"measure ids.{extension} --by-label --intensity ct.nii.gz --with position")
    assert run.column("mean") == pytest.approx(ndimage.mean(intensities, IDS, [3, 8]))
    left, posterior, superior = scan(IDS).TransformContinuousIndexToPhysicalPoint([0.5, 5, 4])
    assert [run.column(name)[1] for name in "xyz"] == pytest.approx([-left, -posterior, superior])
    turned.SetOrigin([0, 0, 0])
    sitk.WriteImage(turned, "ct.nii.gz")
    command(f"measure ids.{extension} --by-label --intensity ct.nii.gz", fails="--align")


@pytest.mark.parametrize(("space", "signs"), [("RAS", [1, 1, 1]), ("LAS", [-1, 1, 1])])
def test_other_spaces_of_nrrd_agree_with_nifti(command, space, signs):
    affine = np.array([[0, 2, 0, 5], [-1, 0, 0, 6], [0, 0, 3, 7], [0, 0, 0, 1.0]])
    nibabel.Nifti1Image(IDS.T, affine).to_filename("a.nii")
    *directions, origin = affine[:3].T * signs
    fields = {"space": space, "space directions": directions, "space origin": origin}
    nrrd.write("a.nrrd", IDS, fields, index_order="C")
    assert command("overlap a.nrrd a.nii --per-class --unit mm").column("dice") == [1, 1]


@pytest.mark.parametrize("order", "<>")
def test_both_byte_orders_and_raw_volumes(command, order):
    voxels = (IDS * np.int16(300)).astype(f"{order}i2")
    nrrd.write("a.nrrd", voxels, index_order="C")
    Path("a.raw").write_bytes(b"two\nlines\n123" + voxels.tobytes())
    Path("a.gz").write_bytes(gzip.compress(b"123" + voxels.tobytes()))
    teem = "NRRD0004\ntype: short\ndimension: 3\nsizes: 7 6 5\n"
    teem += f"endian: {'big' if order == '>' else 'little'}\n"
    meta = "NDims = 3\nDimSize = 7 6 5\nElementType = MET_SHORT\n"
    meta += f"ElementByteOrderMSB = {order == '>'}\n"
    headers = {
        "lines.nhdr": f"{teem}encoding: raw\nline skip: 2\nbyte skip: 3\ndata file: a.raw\n",
        "end.nhdr": f"{teem}encoding: raw\nbyteskip: -1\ndatafile: ./a.raw".replace("\n", "\r\n"),
        "packed.nhdr": f"{teem}encoding: gz\nbyte skip: 3\ndata file: {Path('a.gz').absolute()}\n",
        "skip.mhd": f"{meta}HeaderSize = 13\nElementDataFile = a.raw\n",
        "end.mhd": f"{meta}HeaderSize = -1\nElementDataFile = a.raw\n",
    }
    for name, text in headers.items():
        Path(name).write_bytes(text.encode())
    for name in ["a.nrrd", *headers]:
        image = isles.read(name)
        assert np.array_equal(image.array, voxels), name
        assert image.spacing is None
    command("count a.raw", fails=".nhdr or .mhd")


def test_further_axes_are_channels_and_frames(command):
    layers = np.stack([IDS, IDS * 2])
    for extension in "nrrd", "mha":
        sitk.WriteImage(sitk.Compose([scan(layer) for layer in layers]), f"a.{extension}", True)
        sitk.WriteImage(sitk.JoinSeries([scan(layer) for layer in layers]), f"b.{extension}", True)
        command(f"count a.{extension} --by-label", fails="--channel")
        command(f"count b.{extension} --by-label", fails="--frame")
        for name, choice in ("a", "channel"), ("b", "frame"):
            image = isles.read(f"{name}.{extension}", **{choice: 1})
            assert np.array_equal(image.array, layers[1])
            assert image.spacing == pytest.approx((3, 2, 0.5))
    for axis in 0, 1:
        kinds = np.insert(["domain"] * 3, 3 - axis, "list").tolist()
        nrrd.write("c.nrrd", np.moveaxis(layers, 0, axis), {"kinds": kinds}, index_order="C")
        assert np.array_equal(isles.read("c.nrrd", channel=1).array, layers[1])
    colours = np.stack([IDS[1]] * 3, -1)
    nrrd.write("d.nrrd", colours, {"kinds": ["RGB-color", "domain", "domain"]}, index_order="C")
    assert command("measure d.nrrd --foreground '#030303'").column("area") == [15]
    nrrd.write("d.nrrd", colours, index_order="C")
    command("count d.nrrd", fails="--pages volume")


def test_a_size_without_a_place_is_kept(command):
    metadata = {"axes": "ZYX", "unit": "um", "spacing": 2}
    tifffile.imwrite("a.tif", IDS, imagej=True, resolution=(4, 4), metadata=metadata)
    np.save("a.npy", IDS)
    for extension in EXTENSIONS:
        command(f"label a.tif --by-label -o b.{extension}")
        run = command(f"measure b.{extension} --by-label --unit um --intensity a.tif")
        assert run.column("area") == pytest.approx([30 / 8, 2 / 8])
        command(f"label a.npy --by-label -o b.{extension}")
        assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage(f"b.{extension}")), IDS)
        command(f"count b.{extension} --by-label --spacing file", fails="does not say")


@pytest.mark.parametrize("extension", ["nrrd", "mha"])
def test_a_volume_streams(command, extension):
    voxels = np.zeros((96, 256, 256), np.int64)
    voxels[::8, 5:9, 5:9] = 1
    sitk.WriteImage(sitk.GetImageFromArray(voxels), f"a.{extension}", True)
    assert command(f"count a.{extension} --max-memory 40M").stdout == "12\n"


@pytest.mark.parametrize("extension", ["nrrd", "mha"])
@pytest.mark.parametrize("is_packed", [False, True])
def test_cut_files_and_wrong_headers_are_errors(command, extension, is_packed):
    name = Path(f"a.{extension}")
    sitk.WriteImage(scan(IDS), name, is_packed)
    sound = name.read_bytes()
    wrong = [b"7 6 4", b"7 6 6", b"7 6 0", b"7 6", b"7 -6 5", b"99999 99999 99999", b"9" * 30]
    for damaged in [
        *(sound[:length] for length in [9, 60, len(sound) - 20, len(sound) - 1]),
        *(sound.replace(b"7 6 5", sizes) for sizes in wrong),
        *[sound[:-3] + b"bad"] * is_packed,
    ]:
        name.write_bytes(damaged)
        command(f"count {name} --by-label --max-memory 20M", fails=f"error: {name}: ")


def test_a_header_names_no_file_outside_its_folder(command):
    Path("scans/sub").mkdir(parents=True)
    for name in "outside.raw", "scans/sub/inside.raw":
        Path(name).write_bytes(b"\1\0")
    Path("scans/link.raw").symlink_to("../outside.raw")
    for header, text in {
        "scans/a.nhdr": "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 1\nencoding: raw\ndatafile:",
        "scans/a.mhd": "NDims = 2\nDimSize = 2 1\nElementType = MET_UCHAR\nElementDataFile =",
    }.items():
        for name, message in [
            ("../outside.raw", "outside the header's folder"),
            (Path("outside.raw").absolute(), "outside the header's folder"),
            ("link.raw", "outside the header's folder"),
            ("absent.raw", "absent.raw"),
            ("sub", "no plain file"),
            ("LIST", "list of data files"),
            ("sub/inside.raw", ""),
        ]:
            Path(header).write_text(f"{text} {name}\n")
            assert command(f"count {header}", fails=message).stdout == ("" if message else "1\n")


def test_a_data_file_replaces_only_that_of_the_old_header(command):
    np.save("a.npy", IDS)
    Path("b.zraw").write_bytes(theirs := zlib.compress(b"\1\0"))
    command("label a.npy --by-label -o b.mhd", fails="b.zraw")
    header = "NDims = 2\nDimSize = 2 1\nElementType = MET_UCHAR\nCompressedData = True\n"
    for name in "b.mhd", "other.mhd":
        Path(name).write_text(f"{header}ElementDataFile = b.zraw\n")
    command("label other.mhd -o b.mhd", fails="overwrite the input")
    assert Path("b.zraw").read_bytes() == theirs
    command("label a.npy --by-label -o b.mhd")
    assert np.array_equal(isles.read("b.mhd").array, IDS)


def test_dicom_is_refused_with_a_converter(command):
    Path("series").mkdir()
    sitk.WriteImage(sitk.GetImageFromArray(IDS[1]), "series/1.dcm")
    for name in "series/1.dcm", "series":
        command(f"count {name}", fails="dcm2niix")
