"""`open` and `close` against SciPy, and `tolerance` against NumPy."""

import numpy as np
import pytest
import scipy.ndimage as ndi
from PIL import Image

import isles


def ball(radius, ndim):
    reach = int(radius)
    return ((np.indices([2 * reach + 1] * ndim) - reach) ** 2).sum(0) <= radius**2


def opened(mask, radius):
    shape = ball(radius, mask.ndim)
    return ndi.binary_dilation(ndi.binary_erosion(mask, shape, border_value=1), shape)


def closed(mask, radius):
    return ~opened(~mask, radius)


@pytest.mark.parametrize("shape", [(40, 70), (1, 50), (9, 14, 20)])
@pytest.mark.parametrize("radius", [0, 1, 1.5, 2, 5])
@pytest.mark.parametrize("order", "CF")
def test_open_and_close_equal_scipy(rng, shape, radius, order):
    mask = np.array(ndi.gaussian_filter(rng.normal(size=shape), 1.5) > 0, order=order)
    assert np.array_equal(isles.clean(mask, open=radius), opened(mask, radius))
    assert np.array_equal(isles.clean(mask, close=radius), closed(mask, radius))
    all_three = isles.fill_holes(closed(opened(mask, 1), radius))
    assert np.array_equal(isles.clean(mask, open=1, close=radius, fill_holes=True), all_three)


@pytest.mark.parametrize("fill", [False, True])
def test_the_edge_neither_removes_nor_adds(fill):
    mask = np.full((5, 6), fill)
    assert np.array_equal(isles.clean(mask, open=1e300, close=3), mask)


def test_pixels_without_data_are_never_added():
    row = np.array([[1, 0, 1, np.nan, 1]])
    assert isles.clean(row, close=1).tolist() == [[True, True, True, False, True]]


def test_the_command_opens_a_bridge_and_refuses_by_name(command):
    mask = np.zeros((9, 20), np.uint8)
    mask[2:7, 2:7] = mask[2:7, 12:17] = mask[4, 2:17] = 1
    np.save("a.npy", mask)
    assert command("count a.npy --open 1").stdout == "2\n"
    command("count a.npy --open 1 --by-value", fails="--by-value")
    command("count a.npy --close 1 --wrap all", fails="--wrap")


@pytest.mark.parametrize("channels", [3, 4])
def test_tolerance_holds_for_every_channel(rng, command, channels):
    colours = rng.integers(0, 256, (40, 50, channels), np.uint8)
    colours[..., 3:] = 255
    Image.fromarray(colours).save("a.png")
    near = [
        (abs(colours[..., :3] - it) <= 60).all(-1) for it in np.array([[240, 0, 0], [0, 9, 99]])
    ]
    for image in ("a.png", colours):
        found = isles.clean(image, foreground=["#f00000", "#000963"], tolerance=60)
        assert np.array_equal(found, near[0] | near[1])
    assert command("summary a.png --foreground #f00000 --tolerance 60").column("area") == [
        near[0].sum()
    ]


def test_tolerance_of_numbers_includes_both_ends():
    row = np.float32([[0.39, 0.4, 0.6, 0.61, np.nan]])
    assert isles.clean(row, foreground=0.5, tolerance=0.1).tolist() == [[0, 1, 1, 0, 0]]
    assert isles.clean(np.uint8([[0, 4, 5, 255]]), foreground=1, tolerance=3).sum() == 2


def test_tolerance_serves_a_jpeg_and_needs_a_foreground(command):
    picture = np.full((64, 64, 3), 255, np.uint8)
    picture[8:24, 8:24] = picture[36:56, 30:50] = (240, 0, 0)
    Image.fromarray(picture).save("a.jpg")
    command("count a.jpg --foreground #f00000", fails="--tolerance")
    assert command("count a.jpg --foreground #f00000 --tolerance 60").stdout == "2\n"
    command("count a.jpg --tolerance 60", fails="--foreground")
