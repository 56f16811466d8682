"""What users really pass, rightly and wrongly."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import isles

EYE = np.eye(3)
CUBE = np.ones((2, 2, 2))


def saved(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return Image.open(file)


@pytest.mark.parametrize("mode", ["1", "L", "P", "I", "F"])
def test_pillow_modes(mode):
    image = Image.fromarray(np.uint8([[255, 255, 0, 255]])).convert(mode)
    assert isles.label(image)[0].tolist() == [[1, 1, 0, 2]]
    assert isles.label(image, by_value=True)[0].tolist() == [[1, 1, 0, 2]]


def test_pillow_keeps_sixteen_bits():
    image = saved(Image.fromarray(np.uint16([[256, 257, 0, 1]])))
    assert isles.label(image, by_value=True)[0].tolist() == [[1, 2, 0, 3]]


def test_palettes_go_by_index():
    image = Image.fromarray(np.uint8([[1, 2, 0, 1]])).convert("P")
    image.putpalette([255, 255, 255, 0, 0, 0, 0, 0, 0])
    assert isles.label(image, by_value=True)[0].tolist() == [[1, 2, 0, 3]]
    for clear in 2, b"\xff\x80\x00":
        assert isles.label(saved(image, transparency=clear))[0].tolist() == [[1, 0, 0, 2]]


def test_transparent_pixels_belong_to_no_region():
    rgba = Image.fromarray(np.uint8([[[9, 9, 9, 255], [7, 7, 7, 0], [9, 9, 9, 255]]]))
    for image in rgba.convert("LA"), rgba.quantize():
        assert isles.label(image, by_value=True, background=None)[0].tolist() == [[1, 0, 2]]


def test_a_tolerance_needs_grey_values():
    image = Image.new("P", (2, 1))
    assert isles.flood(image, (0, 0)).all()
    with pytest.raises(ValueError, match="palette indices"):
        isles.flood(image, (0, 0), tolerance=1)


def test_a_list_of_masked_rows_keeps_its_masks():
    row = np.ma.masked_equal([1, 5, 1], 5)
    assert isles.label([row, row])[0].tolist() == [[1, 0, 2], [1, 0, 2]]


class Variable:
    """Gives a masked array when asked, as a variable of netCDF4 does."""

    def __init__(self, pixels):
        self.pixels = pixels

    def __array__(self, dtype=None, copy=None):
        return self.pixels


ROW = np.ma.masked_equal([1, 5, 1], 5)


@pytest.mark.parametrize(
    "pixels",
    [Variable(ROW), [Variable(ROW)], [[ROW]], ([[1, np.ma.masked, 1]],), [list(ROW)]],
)
def test_a_mask_is_kept_wherever_it_lies(pixels):
    assert isles.label(pixels)[0].ravel().tolist() == [1, 0, 2]


def test_a_masked_item_leaves_integers_exact():
    assert isles.count([2**60, 2**60 + 1, np.ma.masked], by_value=True) == 2


def test_otsu_of_halves_parts_them_as_singles_would(rng):
    samples = [[4.3, 7.8, 7.8, 7.2, 5.1], *(rng.random((300, 5)) * 4 + 4)]
    for halves in map(np.float16, samples):
        singles = halves.astype(np.float32)
        assert np.array_equal(halves > isles.otsu(halves), singles > isles.otsu(singles))


@pytest.mark.parametrize("pixels", [ROW, [1, np.nan, 1]])
def test_a_seed_with_no_data_is_warned_of(pixels):
    with pytest.warns(UserWarning, match="masked or NaN") as caught:
        assert not isles.flood(pixels, 1).any()
    assert caught[0].filename == __file__


def test_the_seed_of_a_row_may_be_a_bare_index():
    assert isles.flood([1, 0, 0], 1).tolist() == [False, True, True]


def test_other_containers(tmp_path):
    np.save(tmp_path / "eye.npy", EYE)
    mapped = np.load(tmp_path / "eye.npy", mmap_mode="r")
    for pixels in mapped, EYE.tolist(), pd.DataFrame(EYE), memoryview(EYE), np.ma.array(EYE):
        labels, count = isles.label(pixels, connectivity=4)
        assert (type(labels), count) == (np.ndarray, 3)


@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["?", "u1", "i4", "f8"])
def test_usual_arrays_are_not_copied(dtype, order, by_value):
    pixels = np.ones((1000, 1000), dtype, order)
    out = np.empty(pixels.shape, np.int32, order)
    tracemalloc.start()
    isles.label(pixels, by_value=by_value, out=out)
    isles.measure(pixels, by_value=by_value)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < pixels.size / 4


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: isles.label("picture.png"), FileNotFoundError, "picture.png"),
        (lambda: isles.label(None), TypeError, "image must be an array"),
        (lambda: isles.label(EYE * 1j), TypeError, "image .* complex128"),
        (lambda: isles.label(EYE.astype("m8[s]")), TypeError, "image .* timedelta"),
        (lambda: isles.label([[1], [1, 1]]), ValueError, "image must be a rectangular"),
        (lambda: isles.label(np.array(1)), ValueError, "image must have 1, 2 or 3"),
        (lambda: isles.label(np.ones((1,) * 4)), ValueError, "image must have 1, 2 or 3"),
        (lambda: isles.label(EYE, connectivity=2), ValueError, "connectivity must be 4 or 8"),
        (lambda: isles.label(EYE, connectivity=6), ValueError, "connectivity is 4 or 8"),
        (lambda: isles.label(CUBE, connectivity=8), ValueError, "connectivity is 6, 18 or"),
        (lambda: isles.label(CUBE, connectivity=-6), ValueError, "connectivity must be"),
        (lambda: isles.label(EYE, connectivity=4.0), TypeError, "connectivity must be an int"),
        (lambda: isles.label(EYE, threads=0), ValueError, "threads must be at least 1"),
        (lambda: isles.label(EYE, threads=True), TypeError, "threads must be an integer"),
        (lambda: isles.label(EYE, by_value="no"), TypeError, "by_value must be True or False"),
        (lambda: isles.label(EYE, background=1), ValueError, "background .* add by_value"),
        (lambda: isles.label(EYE, by_value=True, background="x"), ValueError, "background `x`"),
        (lambda: isles.label(EYE, background=EYE), TypeError, "background must be a number"),
        (lambda: isles.label(EYE, out=[0]), TypeError, "out must be a NumPy array"),
        (lambda: isles.label(EYE, out=EYE), TypeError, "out .* integers, not of float64"),
        (lambda: isles.label(EYE, out=np.empty(9, int)), ValueError, r"out .* shape \(3, 3\)"),
        (lambda: isles.label(EYE, out=np.broadcast_to(0, (3, 3))), ValueError, "out .* writable"),
        (lambda: isles.count(np.broadcast_to(True, (1, 2**33))), ValueError, "too large"),
        (lambda: isles.measure(EYE, extra=["volume"]), ValueError, "there are holes, .* p100"),
        (lambda: isles.measure(EYE, extra="solidity"), ValueError, 'comes with "convex"'),
        (lambda: isles.measure(EYE, extra=1), TypeError, "extra must be"),
        (lambda: isles.measure(EYE, extra="parent", by_value=True), ValueError, "needs a mask"),
        (lambda: isles.measure(CUBE, extra="perimeter"), ValueError, "needs a 2-D"),
        (lambda: isles.measure(EYE, intensity=CUBE), ValueError, "intensity: its shape"),
        (lambda: isles.flood([[1, 0, 2]], (0, 5)), IndexError, r"seed \(0, 5\) .* \(1, 3\)"),
        (lambda: isles.flood(EYE, (-1, 0)), IndexError, "seed .* outside"),
        (lambda: isles.flood(EYE, (0,)), ValueError, "seed .* one index for each axis"),
        (lambda: isles.flood(EYE, (0.0, 0)), TypeError, "seed must be a sequence of integers"),
        (lambda: isles.flood(EYE, (0, 0), tolerance=-1), ValueError, "tolerance"),
        (lambda: isles.flood(EYE, (0, 0), tolerance=np.nan), ValueError, "tolerance"),
        (lambda: isles.fill_holes(None), TypeError, "mask must be an array"),
        (lambda: isles.clean(EYE, min_area=-1), ValueError, "min_area must be at least 0"),
        (lambda: isles.clean(EYE, largest=True), TypeError, "largest must be an integer"),
        (lambda: isles.clean(EYE, sieve=2), ValueError, "sieve needs by_value"),
        (lambda: isles.otsu([np.nan]), ValueError, "image must have a finite value"),
        (lambda: isles.otsu(Image.new("P", (2, 2))), ValueError, "palette"),
    ],
)
def test_errors_name_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="a long double is a double here")
def test_long_doubles_are_never_rounded_in_silence():
    with pytest.raises(ValueError, match="image has values that float64 cannot hold"):
        isles.otsu(np.longdouble([1, 2]) / 3)


class Tensor:
    """An array of another library, which offers DLPack alone."""

    def __init__(self, pixels, device=1):
        self.pixels, self.device = np.asarray(pixels), device

    def __dlpack__(self, **options):
        return self.pixels.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


def test_dlpack_arrays_are_read_wherever_an_array_is(rng):
    pixels, stains = rng.integers(0, 2, (2, 6, 7), "u1"), rng.random((6, 7, 2))
    page = pixels[0].T[::2].T
    for function in (isles.label, isles.summary, isles.distance, isles.otsu, isles.picture):
        np.testing.assert_equal(function(Tensor(page)), function(page))
    wanted = isles.measure(pixels, pages="each", intensity=stains)
    for given in (Tensor(pixels), list(map(Tensor, pixels))):
        np.testing.assert_equal(
            isles.measure(given, pages="each", intensity=Tensor(stains)), wanted
        )
    found = isles.measure(pixels[0], intensity=Tensor(stains))
    np.testing.assert_equal(found, isles.measure(pixels[0], intensity=stains))


def test_a_dlpack_array_that_the_cpu_cannot_read_is_refused():
    with pytest.raises(TypeError, match="image is on another device than the CPU"):
        isles.count(Tensor([[1]], device=2))
    with pytest.raises(TypeError, match="image cannot be read through DLPack"):
        isles.count(Tensor([["text"]]))


@pytest.mark.parametrize("shape", [(30,), (1, 30), (30, 1), (20, 25), (1, 9, 9), (6, 7, 8), (0, 5)])
@pytest.mark.parametrize("function", [isles.count, isles.fill_holes, isles.distance])
def test_a_bare_mask_gives_what_the_job_gives(rng, function, shape):
    mask = rng.random(shape) < 0.7
    near = {"connectivity": 6 if len(shape) == 3 else 4}
    for given in mask, np.asfortranarray(mask), mask * np.float32(3), mask[::-1]:
        for options in {}, near:
            by_job = function(given, max_memory="1G", **options)
            assert np.array_equal(function(given, **options), by_job)
