"""Thresholds and their filters against SciPy and scikit-image."""

import numpy as np
import pytest
import reference
import skimage
from reference import assert_same
from scipy import ndimage
from skimage import filters

import isles

METHODS = ["otsu", "li", "triangle"]


def pictures(rng, dtype, count=12):
    """Noise with a long tail to either side, in 1 to 3 dimensions."""
    for _ in range(count):
        ndim = rng.integers(1, 4)
        pixels = rng.gamma(2, 12, rng.integers(5, (0, 900, 70, 18)[ndim], ndim)).clip(0, 120)
        pixels = 120 - pixels if rng.random() < 0.5 else pixels
        yield (pixels * (1 if np.dtype(dtype).itemsize == 1 else 90)).astype(dtype)


def global_cut(pixels, method):
    # On float32, scikit-image also iterates Li's method in that type, and stops a little off.
    is_single = method == "li" and pixels.dtype == np.float32
    return getattr(filters, f"threshold_{method}")(pixels.astype(float) if is_single else pixels)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i4", "f4", "f8"])
@pytest.mark.parametrize("method", METHODS)
def test_global_thresholds(rng, method, dtype):
    for pixels in pictures(rng, dtype):
        assert_same(isles.threshold(pixels, method), pixels > global_cut(pixels, method))
        assert_same(
            isles.threshold(pixels, method, dark=True), pixels <= global_cut(pixels, method)
        )


@pytest.mark.parametrize("method", METHODS)
def test_real_pictures_and_flat_ones(method):
    for pixels in skimage.data.coins(), skimage.data.page() / 255, np.full((3, 3), 7):
        assert_same(isles.threshold(pixels, method), pixels > global_cut(pixels, method))


@pytest.mark.parametrize("dtype", ["u1", "i2", "f8"])
@pytest.mark.parametrize("dark", [False, True])
def test_filters(rng, dtype, dark):
    for pixels in pictures(rng, dtype, 30):
        sigma, width = rng.choice([0, 0.3, 1, 2.7]), rng.choice([0, 3, 9, 41])
        seen = ndimage.gaussian_filter(pixels / 1, sigma, mode="nearest") if sigma else pixels + 0
        if width:
            ground = (ndimage.grey_closing if dark else ndimage.grey_opening)(seen, width)
            seen = seen.astype(np.result_type(seen, np.int32)) - ground
        for method in *METHODS, float(np.mean(seen)) + 0.001:
            cut = global_cut(seen, method) if method in METHODS else method
            ours = isles.threshold(pixels, method, dark=dark, smooth=sigma, flatten=width or None)
            assert_same(ours, seen <= cut if dark else seen > cut)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "f4"])
@pytest.mark.parametrize("shape", [(397, 411), (3, 300, 161), (900, 1)])
def test_large_pictures_on_threads(rng, dtype, shape):
    """They are counted in tables and filtered in bands. The top-hat outgrows a signed type."""
    low, high = (-9e4, 7e4) if dtype == "f4" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    pixels = (low + (high - low) * rng.beta(0.5, 0.3, shape)).astype(dtype)
    pixels[..., 100:130, :] = pixels.min()
    dark = shape[0] == 3
    ground = (ndimage.grey_closing if dark else ndimage.grey_opening)(pixels, 5)
    flat = pixels - ground if dtype == "f4" else pixels.astype(int) - ground
    flat = flat.astype(float) if dtype == "f4" else flat
    for seen, width in (pixels, None), (flat, 5):
        cut = global_cut(seen, "otsu")
        ours = isles.threshold(pixels, "otsu", dark=dark, flatten=width, threads=2)
        assert_same(ours, seen <= cut if dark else seen > cut)


def test_smoothing_is_right_but_for_rounding(rng):
    pixels = (rng.random((450, 300)) < 0.4) * rng.integers(0, 2**16, (450, 300), "u2")
    seen = ndimage.gaussian_filter(pixels / 1, 1, mode="nearest")
    seen -= ndimage.grey_opening(seen, 7)
    cut = global_cut(seen, "otsu")
    one, two = (isles.threshold(pixels, smooth=1, flatten=7, threads=count) for count in (1, 2))
    assert_same(one, two)
    assert np.all((one == (seen > cut)) | (abs(seen - cut) < 0.05))


def test_the_largest_floats_do_not_overflow_in_a_filter():
    pixels = np.array([-3e38] * 9 + [3e38] * 3 + [-3e38] * 9, "f4")
    assert_same(isles.threshold(pixels, 0, smooth=0.5), pixels > 0)
    assert_same(isles.threshold(pixels, 5e38, flatten=5), pixels > 0)


def test_an_even_box_opens_what_is_narrower():
    pixels = [0, 5, 5, 5, 0, 0, 5, 5, 5, 5, 0]
    assert_same(isles.threshold(pixels, 0, flatten=4), [0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0])


def test_smoothing_leaves_level_ground_level():
    assert not isles.threshold(np.full((9, 9), 55), 55, smooth=1.3).any()
    assert isles.threshold(np.full((9, 9), 55), 55, smooth=1.3, dark=True).all()


@pytest.mark.parametrize("dtype", ["u1", "u2", "f8"])
def test_sauvola(rng, dtype):
    tall = rng.integers(0, 250, (700, 9)).astype(dtype)
    for pixels in *pictures(rng, dtype, 20), tall:
        window = rng.choice([3, 7, 25, 45])
        low, high = (0, 255) if dtype == "u1" else (float(pixels.min()), float(pixels.max()))
        for dark, seen in (True, pixels), (False, low + high - pixels):
            cuts = filters.threshold_sauvola(seen, window, r=(high - low) / 2)
            assert_same(isles.threshold(pixels, "sauvola", dark=dark, window=window), seen <= cuts)


def test_sauvola_on_a_page():
    page = skimage.data.page()
    ink = isles.threshold(page, "sauvola", dark=True)
    assert_same(ink, page <= filters.threshold_sauvola(page, 25))
    assert_same(isles.threshold(255 - page, "sauvola"), ink)
    flat = isles.threshold(page, "sauvola", dark=True, flatten=31)
    assert_same(isles.threshold(255 - page, "sauvola", flatten=31), flat)
    assert (flat == ink).mean() > 0.95


@pytest.mark.parametrize("method", [*METHODS, "sauvola", 40, "20..200"])
@pytest.mark.parametrize("filtered", [{}, {"smooth": 1}, {"flatten": 15}])
def test_missing_pixels_neither_count_nor_spread(method, filtered):
    pixels = np.full((40, 60), 10.0)
    pixels[10:16, 10:16] = 100
    missing = np.zeros(pixels.shape, bool)
    missing[25:30, 30:50] = missing[0, 0] = True
    expected = isles.threshold(pixels, method, **filtered)
    assert expected[11:15, 11:15].all()
    assert not expected[20:].any()
    for fill in np.nan, 1e9, -1e9:
        spoilt = np.ma.array(np.where(missing, fill, pixels), mask=missing & ~np.isnan(fill))
        found = isles.threshold(spoilt, method, **filtered)
        # Li's cut follows the mean of the ground, and the triangle's the height of its peak.
        assert_same(found[20:], expected[20:])
        assert found[11:15, 11:15].all()


def test_numbers_and_ranges():
    pixels = np.array([0, 1, 2, 255], "u1")
    for cut, count in (-0.5, 4), (1.9, 2), (255, 0), (1e300, 0), ("1", 2), ("0..2", 2):
        assert isles.threshold(pixels, cut).sum() == count
    assert isles.threshold(pixels, -1, dark=True).sum() == 0
    assert_same(isles.threshold(np.array([0.1, np.inf, np.nan], "f4"), 0.1), [0, 1, 0])
    assert_same(isles.threshold([0, np.inf, 0, -np.inf], 1, smooth=1, flatten=3), [0, 1, 0, 0])
    assert isles.threshold(np.zeros((0, 4)), "sauvola").shape == (0, 4)


@pytest.mark.parametrize("options", [{}, {"smooth": 1, "flatten": 5}, {"threshold": "sauvola"}])
def test_layouts(rng, options):
    pixels = rng.integers(0, 999, (6, 20, 30)).astype("u2")
    for layout in reference.layouts(pixels):
        assert_same(isles.threshold(layout, **options), isles.threshold(pixels, **options))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"threshold": "mean"}, "threshold must be otsu"),
        ({"threshold": np.nan}, "threshold"),
        ({"threshold": "3..1"}, "range"),
        ({"threshold": "1..3", "dark": True}, "dark.*range"),
        ({"threshold": "sauvola", "window": 24}, "window must be odd"),
        ({"window": 25}, "window.*sauvola"),
        ({"smooth": -1}, "smooth"),
        ({"smooth": 1e9}, "smooth"),
        ({"flatten": 0}, "flatten"),
    ],
)
def test_errors(options, named):
    with pytest.raises(ValueError, match=named):
        isles.threshold(np.eye(3), **options)
