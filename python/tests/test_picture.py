"""`isles.picture`, and the command's `--picture` over a stain."""

import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import isles


def squares(side, pitch, size=700):
    """Squares that are numbered in reading order, with a gap of a pixel or more."""
    rows, cols = np.indices((size, size))
    is_inside = (rows % pitch < side) & (cols % pitch < side)
    return (rows // pitch * (size // pitch + 1) + cols // pitch + 1) * is_inside


def has_numbers(labels):
    """On black, nothing but a number is white."""
    return bool((isles.picture(labels, np.zeros(labels.shape, "u1")) > 240).all(axis=-1).any())


@pytest.mark.parametrize("stain", ["grey.png", "colour.png", "floats.npy", None])
def test_it_is_the_picture_of_the_command(command, rng, stain):
    labels = squares(8, 12, 30) * 1000
    image = {
        "grey.png": rng.integers(0, 90, labels.shape, "u1"),
        "colour.png": rng.integers(0, 256, (*labels.shape, 3), "u1"),
        "floats.npy": np.where(np.eye(30) * (labels == 0), np.nan, rng.random(labels.shape)),
        None: None,
    }[stain]
    np.save("labels.npy", labels)
    if stain:
        Image.fromarray(image).save(stain) if "png" in stain else np.save(stain, image)
    flag = f"--intensity {stain} --intensity-channel grey" if stain else ""
    command(f"measure labels.npy --by-label {flag} --picture seen.png")
    assert np.array_equal(isles.picture(labels, image), Image.open("seen.png"))


def test_the_image_shows_between_the_regions_and_within_their_outlines(rng):
    labels, image = squares(5, 10), rng.integers(0, 256, (700, 700), "u1")
    drawn = isles.picture(labels, image)
    assert (drawn.dtype, drawn.shape) == (np.uint8, (700, 700, 3))
    assert (drawn[labels == 0] == image[labels == 0, None]).all()
    is_inner = ndimage.binary_erosion(labels != 0, border_value=1)
    assert (drawn[is_inner] == image[is_inner, None]).all()
    assert (np.ptp(drawn[(labels != 0) & ~is_inner], axis=-1) > 0).all()
    assert (np.ptp(isles.picture(labels)[labels != 0], axis=-1) > 0).all(), "alone, they are filled"
    assert np.array_equal(isles.picture(np.asfortranarray(labels), image), drawn)
    assert np.array_equal(isles.picture(labels, Image.fromarray(image)), drawn)


def test_numbers_are_left_out_where_they_would_bury_the_picture():
    assert has_numbers(squares(49, 50)), "they fit in their regions"
    assert has_numbers(squares(3, 120)), "a few stand beside theirs"
    assert not has_numbers(squares(3, 40)), "too many would"
    assert not has_numbers(squares(19, 20) * 100), "they would hide touching cells"


def test_a_volume_a_mask_and_a_row_are_drawn_too():
    volume = np.array([[[1, 0, 0]], [[0, 0, 1]], [[0, 0, 0]]], bool)
    labels = volume * [[[1, 1, 2]]]
    assert np.array_equal(isles.picture(volume, labels), isles.picture(labels, labels))
    assert np.array_equal(isles.picture([0, 0, 2]), isles.picture([[0, 0, 2]]))


def test_a_class_map_has_the_colours_of_its_palette(command):
    classes = Image.fromarray(np.array([[1, 2, 1]], "u1"), "P")
    classes.putpalette([0, 0, 0, 10, 120, 30, 0, 60, 200])
    classes.save("classes.png")
    command("count classes.png --by-value --picture seen.png")
    seen = np.array(Image.open("seen.png"))
    assert seen[5, 24::48].tolist() == [[10, 120, 30], [0, 60, 200], [10, 120, 30]]
    first, second, third = isles.picture([[7, 8, 7]], by_value=True)[5, 24::48].tolist()
    assert first == third != second


@pytest.mark.parametrize("planes", [12, 300])
def test_a_montage_shows_every_region_of_a_volume(planes):
    """A long region runs through all planes but the first, and three lie in one plane each."""
    volume = np.zeros((planes, 8, 8), "u2")
    volume[1:, :3, :3] = 1
    volume[2, 4:, 4:], volume[3, 4:, 4:], volume[-2, 4:, 4:] = 2, 3, 4
    drawn = isles.picture(volume, np.zeros(volume.shape, "u1"))
    is_panel = (drawn < 255).any(axis=-1)
    panels, _ = ndimage.label(is_panel)
    assert (np.bincount(panels.flat)[1:] > 10_000).sum() == min(planes - 1, 64)
    is_outline = np.ptp(drawn.astype(int), axis=-1) > 80
    assert len(np.unique(drawn[is_outline], axis=0)) == 4


@pytest.mark.parametrize("axes", ["RAS", "LPS", "LAI", "ARS", "PLS"])
def test_a_scan_has_the_front_at_the_top_and_its_right_at_the_left(command, axes):
    voxels = np.zeros((6, 4, 1), "u1")
    voxels[-1, -1] = 1
    turn = nibabel.orientations.ornt_transform(
        *map(nibabel.orientations.axcodes2ornt, ("RAS", axes))
    )
    nibabel.Nifti1Image(voxels, np.eye(4)).as_reoriented(turn).to_filename("scan.nii")
    command("count scan.nii --picture seen.png")
    seen = np.array(Image.open("seen.png")).astype(int)
    rows, cols = np.nonzero(np.ptp(seen, axis=-1) > 60)
    assert (seen.shape[1], cols.min(), cols.max(), rows.max() - rows.min()) == (6 * 48, 0, 47, 47)
    assert seen.shape[0] - rows.min() == 4 * 48


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match=r"its shape is \[3, 3\]"):
        isles.picture(np.eye(2), np.eye(3))
    for shape in [(0, 3), (0, 3, 3)]:
        with pytest.raises(ValueError, match="to draw"):
            isles.picture(np.zeros(shape))
