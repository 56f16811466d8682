"""`isles.picture`, and the command's `--picture` over a stain."""

import numpy as np
import pytest
from PIL import Image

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


def test_the_image_shows_between_the_regions_and_tints_them(rng):
    labels, image = squares(5, 10), rng.integers(0, 256, (700, 700), "u1")
    drawn = isles.picture(labels, image)
    assert (drawn.dtype, drawn.shape) == (np.uint8, (700, 700, 3))
    assert (drawn[labels == 0] == image[labels == 0, None]).all()
    assert (np.ptp(drawn[labels != 0], axis=-1) > 0).all()
    assert np.array_equal(isles.picture(labels, Image.fromarray(image)), drawn)


def test_numbers_are_left_out_where_they_would_bury_the_picture():
    assert has_numbers(squares(49, 50)), "they fit in their regions"
    assert has_numbers(squares(3, 120)), "a few stand beside theirs"
    assert not has_numbers(squares(3, 40)), "too many would"
    assert not has_numbers(squares(19, 20) * 100), "they would hide touching cells"


def test_a_volume_a_mask_and_a_row_are_drawn_too():
    volume = np.array([[[1, 0, 0]], [[0, 0, 1]], [[0, 0, 0]]], bool)
    assert np.array_equal(isles.picture(volume), isles.picture(volume * [[[1, 1, 2]]]))
    assert np.array_equal(isles.picture([0, 0, 2]), isles.picture([[0, 0, 2]]))


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match=r"its shape is \[3, 3\]"):
        isles.picture(np.eye(2), np.eye(3))
    for shape in [(0, 3), (0, 3, 3)]:
        with pytest.raises(ValueError, match="to draw"):
            isles.picture(np.zeros(shape))
