"""Labels and counts against SciPy, scikit-image and OpenCV, and the known pitfalls."""

import cv2
import numpy as np
import pytest
import reference
from reference import CONNECTIVITIES, INTEGERS, TYPES, assert_same

import isles


@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_and_layout(rng, dtype, connectivity, by_value):
    options = {"connectivity": connectivity, "by_value": by_value}
    for grid in reference.grids(rng, connectivity, count=2, values=3 if by_value else 1):
        pixels = grid.astype(dtype)
        expected = reference.label(pixels, connectivity, by_value)
        for view in reference.layouts(pixels):
            labels, count = isles.label(view, **options)
            assert labels.dtype == np.int32
            assert np.array_equal(labels, expected[0])
            assert count == isles.count(view, **options) == expected[1]
            assert np.array_equal(view, pixels)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_opencv_finds_the_same_regions(rng, connectivity):
    for grid in reference.grids(rng, connectivity):
        count, theirs = cv2.connectedComponents(grid.astype(np.uint8), connectivity=connectivity)
        ours, found = isles.label(grid, connectivity=connectivity)
        assert found == count - 1
        assert len(set(zip(ours[grid != 0], theirs[grid != 0], strict=True))) == found


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_change_nothing(rng, threads):
    mask = rng.random((1500, 1400)) < 0.45
    assert_same(isles.label(mask, threads=threads), reference.label(mask, 8))


@pytest.mark.parametrize(
    ("pixels", "options", "expected"),
    [
        (np.asfortranarray([[0, 0, 0, 1], [1, 0, 0, 0]]), {}, [[0, 0, 0, 1], [2, 0, 0, 0]]),
        ([1, 0, 1], {}, [1, 0, 2]),
        ([[1], [0], [1]], {}, [[1], [0], [2]]),
        (np.broadcast_to([1, 0, 1], (2, 3)), {}, [[1, 0, 2], [1, 0, 2]]),
        ([[np.inf, np.nan, np.inf, -0.0, np.inf]], {}, [[1, 0, 2, 0, 3]]),
        (np.array([[1, 1, 0, 256]], ">u2"), {"by_value": True}, [[1, 1, 0, 2]]),
        ([[0.5, 0.5, 0, 1.2, 1.7]], {"by_value": True}, [[1, 1, 0, 2, 3]]),
        ([[2**62, 2**62 + 1]], {"by_value": True}, [[1, 2]]),
        ([[0.0, -0.0, np.nan, 1]], {"by_value": True, "background": None}, [[1, 1, 0, 2]]),
        ([[0, 5, 0, 7]], {"by_value": True, "background": np.uint8(5)}, [[1, 0, 2, 3]]),
        (np.float32([[0.1, 0]]), {"by_value": True, "background": 0.1}, [[0, 1]]),
        (np.float16([[0.1, 0]]), {"by_value": True, "background": 0.1}, [[0, 1]]),
        (np.float32([[np.inf, 0]]), {"by_value": True, "background": 1e300}, [[1, 2]]),
        (np.float32([[np.inf, 0]]), {"by_value": True, "background": np.inf}, [[0, 1]]),
        (np.uint64([[2**64 - 1, 0]]), {"by_value": True, "background": 2**64 - 1}, [[0, 1]]),
        (np.ma.masked_equal([[1, 9, 1]], 9), {}, [[1, 0, 2]]),
        (np.ma.masked_equal([[0, 9, 0]], 9), {"by_value": True, "background": None}, [[1, 0, 2]]),
        (np.eye(2), {"connectivity": np.int64(4), "threads": np.uint8(1)}, [[1, 0], [0, 2]]),
    ],
)
def test_small_cases(pixels, options, expected):
    labels, count = isles.label(pixels, **options)
    assert (labels.tolist(), count) == (expected, np.max(expected))


@pytest.mark.parametrize("background", [-1, 256, 255.5, np.nan, np.inf, 10**30])
def test_a_background_that_no_pixel_can_equal_is_none(background):
    assert isles.count(np.uint8([[255, 0]]), by_value=True, background=background) == 2


def test_any_byte_but_zero_is_true():
    pixels = np.uint8([[1, 2, 255, 0, 4]]).view(bool)
    assert isles.label(pixels)[0].tolist() == [[1, 1, 1, 0, 2]]
    assert isles.label(pixels, by_value=True)[0].tolist() == [[1, 1, 1, 0, 2]]
    assert isles.label(pixels, by_value=True, background=None)[0].tolist() == [[1, 1, 1, 2, 3]]
    assert isles.label(pixels, by_value=True, background=True)[0].tolist() == [[0, 0, 0, 1, 0]]


def test_long_doubles_keep_their_precision():
    limits, one = np.finfo(np.longdouble), np.longdouble(1)
    pixels = np.array([[one, one + limits.eps, 0, limits.tiny, np.nan, limits.max]])
    assert isles.label(pixels[:, 2:5])[0].tolist() == [[0, 1, 0]]
    assert isles.label(pixels, by_value=True)[0].tolist() == [[1, 2, 0, 3, 0, 4]]
    assert_same(isles.measure(pixels, by_value=True)["value"], pixels[0, [0, 1, 3, 5]])


@pytest.mark.parametrize("shape", [(0,), (0, 5), (5, 0), (0, 3, 3), (2, 0, 2)])
def test_empty_arrays(shape):
    pixels = np.ones(shape)
    labels, count = isles.label(pixels)
    assert (labels.shape, count, isles.count(pixels, by_value=True)) == (shape, 0, 0)
    assert isles.fill_holes(pixels).shape == isles.clean(pixels, by_value=True).shape == shape
    table = isles.measure(pixels, extra=["holes", "touches_border", "intensity"])
    assert {column.shape for column in table.values()} == {(0,)}


def test_labels_follow_the_memory_order():
    pixels = np.ones((3, 4, 5), bool, order="F")
    assert isles.label(pixels)[0].flags.f_contiguous
    assert isles.label(pixels[::2], by_value=True)[0].flags.f_contiguous
    assert isles.label(pixels.T)[0].flags.c_contiguous


@pytest.mark.parametrize("dtype", [*INTEGERS, ">i4"])
def test_out_in_every_type_and_layout(rng, dtype):
    mask = rng.random((9, 11)) < 0.4
    for out in reference.layouts(np.full(mask.shape, 99, dtype)):
        if out.flags.writeable:
            labels, count = isles.label(mask, out=out)
            assert labels is out
            assert_same((out, count), reference.label(mask, 8))


def test_out_may_overlap_the_input(rng):
    pixels = (rng.random((41, 40)) < 0.4).astype(np.int32)
    expected = reference.label(pixels[:-1], 8)
    assert_same(isles.label(pixels[:-1], out=pixels[1:]), expected)
    assert_same(isles.label(pixels[1:], by_value=True, out=pixels[1:]), expected)


def test_only_the_final_count_must_fit_out():
    dots = np.zeros((512, 512), bool)
    dots[::2, ::2] = True
    out = np.full(dots.shape, 7, np.uint16)
    with pytest.raises(OverflowError, match=r"out .* 65536"):
        isles.label(dots, out=out)
    assert (out == 7).all()
    dots[0, 0] = False
    assert isles.label(dots, out=out)[1] == out.max() == 65535

    comb = np.ones((2, 131073), bool)
    comb[0, 1::2] = False
    assert isles.label(comb, out=np.empty(comb.shape, np.uint8))[0].sum() == 196610
