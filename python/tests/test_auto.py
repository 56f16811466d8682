"""`auto` and the options that it stands for, on rendered scenes."""

import csv

import numpy as np
import pytest
import scipy.ndimage as ndi
import tifffile
from PIL import Image
from skimage import data

import isles


def scene(rng, width, shape, count, gap=1.3, noise=0.04, depth=1):
    """Balls on a sloping ground, from 0 to 1, and their labels. Below a gap of 1 they overlap."""
    sides = np.array([depth, 1, 1][-len(shape) :])
    places = np.moveaxis(np.indices(shape), 0, -1) * sides
    labels, nearest = np.zeros(shape, np.int32), np.ones(shape)
    centres = []
    for centre in rng.uniform(0.6 * width, shape * sides - 0.6 * width, (50 * count, len(shape))):
        if len(centres) < count and all(
            np.linalg.norm(centre - it) > gap * width for it in centres
        ):
            centres.append(centre)
            reach = np.linalg.norm(places - centre, axis=-1) / (rng.uniform(0.45, 0.55) * width)
            labels[reach < nearest], nearest = len(centres), np.minimum(reach, nearest)
    brightness = np.r_[0, rng.uniform(0.25, 0.5, len(centres))][labels]
    ground = 0.15 + 0.2 * places[..., -1] / shape[-1]
    picture = ndi.gaussian_filter(brightness, 0.7 / sides) + ground + rng.normal(0, noise, shape)
    return picture.clip(0, 1), labels


def f1(found, truth):
    return float(np.squeeze(isles.score(found[0], truth)["f1"]))


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize(
    ("width", "side", "count", "gap"),
    [(6, 128, 40, 1.8), (8, 200, 1, 2), (20, 200, 60, 0.95), (50, 256, 6, 1.2), (200, 280, 1, 1)],
)
def test_it_finds_objects_of_any_width_and_polarity(rng, dark, width, side, count, gap):
    picture, truth = scene(rng, width, (side, side), count, gap)
    assert f1(isles.label(1 - picture if dark else picture, auto=True), truth) >= 0.97


@pytest.mark.parametrize("depth", [1, 3])
def test_it_finds_balls(rng, depth):
    volume, truth = scene(rng, 14, (36 // depth, 64, 64), 12, 1.0, depth=depth)
    assert f1(isles.label(volume, auto=True, spacing=(depth, 1, 1)), truth) == 1


def test_even_objects_lose_their_holes_and_are_cut_at_their_necks():
    rows, cols = np.ogrid[:120, :200]
    discs = sum(np.hypot(rows - 60, cols - at) < 21 for at in (35, 110, 142)) > 0
    picture = 100 * (discs & (np.hypot(rows - 60, cols - 35) > 8))
    labels, count = isles.label(picture, auto=True)
    assert count == 3
    assert labels[60, 35] > 0


@pytest.mark.parametrize("options", [{}, {"diameter": 14}])
def test_it_finds_dark_nuclei_within_pale_cells(rng, options):
    truth = scene(rng, 14, (400, 400), 70, 2)[1]
    rows, cols = np.ogrid[:400, :400]
    cells = np.hypot(rows % 200 - 100, cols % 200 - 100) < 85
    truth[np.isin(truth, truth[~cells])] = 0
    grain = ndi.gaussian_filter(rng.normal(size=cells.shape), 2)
    shade = 0.2 * cells + (truth > 0) * (0.4 + 0.2 * grain) + cells * 0.1 * grain
    picture = 0.9 - ndi.gaussian_filter(shade, 0.8) + rng.normal(0, 0.005, cells.shape)
    assert f1(isles.label(picture, auto=True, **options), truth) > 0.85


def test_a_large_dark_object_beside_small_ones_is_found_too(rng):
    truth = scene(rng, 12, (400, 400), 150, 1.6)[1]
    reach = np.hypot(*(np.indices(truth.shape) - 200))
    truth[np.isin(truth, truth[reach < 75])] = 0
    truth[reach < 70] = 999
    picture = 0.9 - ndi.gaussian_filter(0.5 * (truth > 0), 0.8) + rng.normal(0, 0.01, truth.shape)
    found = isles.label(picture, auto=True)
    assert f1(found, truth) > 0.97
    assert np.all(found[0][reach < 65] == found[0][200, 200])
    assert found[0][200, 200] > 0


def test_it_finds_the_coins():
    assert isles.count(data.coins(), auto=True) == 24


@pytest.mark.parametrize("offset", [0, 500])
@pytest.mark.parametrize("margins", [4, ((0, 0), (12, 0))])
def test_padding_changes_no_count(offset, margins):
    assert isles.count(np.pad(data.coins() + np.uint16(offset), margins), auto=True) == 24


def test_padding_beside_dark_objects_must_be_no_data(rng):
    picture = np.pad(2 - scene(rng, 20, (160, 200), 8)[0], 6)
    with pytest.raises(ValueError, match="nodata=0"):
        isles.count(picture, auto=True)
    assert isles.count(picture, auto=True, nodata=0) == 8


def test_a_hot_pixel_hides_no_object(rng):
    picture, truth = scene(rng, 30, (200, 240), 8)
    picture = (255 * picture).astype("u2")
    picture.flat[np.argmax(ndi.distance_transform_edt(np.pad(truth[9:-9, 9:-9] == 0, 9)))] = 65535
    assert f1(isles.label(picture, auto=True), truth) > 0.9


def test_asking_for_dark_objects_among_bright_ones_says_so(rng):
    picture = rng.normal(40, 5, (160, 200)) + 120 * (scene(rng, 20, (160, 200), 2, 2)[1] > 0)
    with pytest.warns(UserWarning, match="no dark objects"):
        assert isles.count(picture, auto=True, dark=True) == 0


def test_brightness_type_order_and_threads_change_nothing(rng):
    picture = (scene(rng, 16, (128, 128), 30, 0.95)[0] * 255).astype(np.uint8)
    labels = isles.label(picture, auto=True, threads=1)[0]
    colour = np.stack([picture] * 3, -1)
    others = [picture * np.uint16(257), picture / 255, picture * np.float32(1e-6), picture * 3e9]
    for other in [*others, np.asfortranarray(picture), Image.fromarray(colour)]:
        assert np.array_equal(isles.label(other, auto=True)[0], labels)


def empty_fields(rng):
    rows, cols = np.mgrid[-1:1:160j, -1:1:160j]
    noise, dome = rng.normal(0, 3, rows.shape), 150 - 50 * (rows**2 + cols**2)
    hot = 100 + noise
    hot[[20, 70, 130], [90, 15, 60]] = 4000
    return {
        "level": np.full(rows.shape, 7),
        "noise": 100 + noise,
        "clipped": (noise - 3).clip(0).round(),
        "blurred": ndi.gaussian_filter(noise, 1.5),
        "ramp": (100 + 60 * cols).round(),
        "dome": dome.round(),
        "noisy dome": dome + noise,
        "shot noise": rng.poisson(dome - 45),
        "hot pixels": hot,
    }


@pytest.mark.parametrize("kind", empty_fields(np.random.default_rng(0)))
def test_an_empty_field_has_nothing(rng, kind):
    with pytest.warns(UserWarning, match="only noise"):
        assert isles.count(empty_fields(rng)[kind], auto=True) == 0


def test_pixels_without_data_stay_out(rng):
    picture, truth = scene(rng, 16, (128, 128), 12)
    picture = np.hstack([picture, np.full((128, 60), np.nan)])
    assert f1(isles.label(picture, auto=True), np.pad(truth, ((0, 0), (0, 60)))) == 1


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5])
def test_a_mask_full_of_specks_is_not_taken_for_noise(rng, share):
    mask = (rng.random((40, 50)) < share).astype(np.uint8) * 200
    assert isles.count(mask, auto=True) == ndi.label(mask, np.ones((3, 3)))[1]


def test_a_grid_too_small_for_edges_gets_otsu():
    assert isles.count([[10, 200, 10, 210]], auto=True) == 2
    assert isles.count(np.zeros((0, 40)), auto=True) == 0


@pytest.mark.parametrize(
    ("given", "told", "untold"),
    [
        ("", "--dark --smooth", "--auto"),
        ("--diameter 30 --split-by intensity", "--split-size 30 ", "--diameter"),
        ("--smooth 2 --min-area 0", "--smooth 2 ", "--fill-holes"),
        ("--threshold 150", "--threshold 150 ", "--flatten"),
        ("--threshold li --fill-holes", "--threshold li ", "--max-hole"),
        ("--split-by shape", "--split-by shape", "--split-size"),
        ("--split-depth 2 --open 0", "--open 0 ", "intensity"),
    ],
)
def test_the_flags_give_the_same_regions(rng, command, given, told, untold):
    picture = 1 - scene(rng, 16, (100, 100), 20, 0.95)[0]
    Image.fromarray((picture * 255).astype(np.uint8)).save("a.png")
    (row,) = csv.DictReader(command(f"summary a.png --auto {given}").stdout.splitlines())
    assert told in row["flags"]
    assert untold not in row["flags"]
    command(f"label a.png --auto {given} -o auto.npy")
    command(f"label a.png {row['flags']} -o flags.npy")
    assert np.load("auto.npy").max() > 5
    assert np.array_equal(np.load("auto.npy"), np.load("flags.npy"))
    if not given:
        assert isles.summary("a.png", auto=True)["flags"][0] == row["flags"]


def test_each_page_gets_its_own_flags_which_also_serve_a_calibrated_file(rng, command):
    pages = [scene(rng, 10, (90, 90), 9)[0], 1 - scene(rng, 24, (90, 90), 3)[0]]
    tifffile.imwrite("a.tif", np.float32(pages))
    table = isles.summary("a.tif", auto=True, pages="each", spacing="0.5um")
    assert table["count"].tolist() == [9, 3]
    assert ["--dark" in flags for flags in table["flags"]] == [False, True]
    np.save("b.npy", np.float32(pages[1]))
    assert command(f"count b.npy --spacing 0.5um {table['flags'][1]}").stdout == "3\n"


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--auto --by-label", "--by-label"),
        ("--auto --foreground 1", "--foreground"),
        ("--auto --wrap all", "--wrap"),
        ("--auto --diameter 0", "--diameter"),
        ("--diameter 9", "--auto"),
        ("--split-by intensity", "--threshold"),
        ("--threshold 1 --split-by intensity --split-depth 1", "--split-depth"),
        ("--threshold 1 --split-by shape --join 1", "--split-by"),
        ("--threshold sauvola --peak-share 0.2", "--peak-share"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(command, flags, named):
    np.save("a.npy", np.eye(20))
    command(f"count a.npy {flags}", fails=named)


@pytest.mark.parametrize("shape", [(30, 45), (7, 12, 15)])
@pytest.mark.parametrize("dark", [False, True])
def test_the_peak_share_equals_scipy(rng, shape, dark):
    picture = rng.integers(0, 200, shape).astype(np.uint8)
    height = (100.5 - picture) if dark else (picture - 100.5)
    expected = (height > 0) & (height >= 0.25 * ndi.maximum_filter(height, 5, mode="nearest"))
    found = isles.threshold(picture, 100.5, dark=dark, peak_share=0.25, window=5)
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("dark", [False, True])
def test_intensity_cuts_a_sag_that_has_no_neck(ndim, dark):
    *others, cols = np.indices([31] * (ndim - 1) + [51])
    across = sum((axis - 15) ** 2 for axis in others)
    oval = across / 12**2 + (cols - 25) ** 2 / 22**2 < 1
    glow = sum(np.exp(-(across + (cols - at) ** 2) / 100) for at in (15, 35))
    sign = -1 if dark else 1
    options = {"threshold": sign * 0.01, "dark": dark}
    assert isles.count(sign * oval * glow, split_by="shape", **options) == 1
    assert isles.count(sign * oval * 1.0, split_by="intensity", **options) == 1
    labels, count = isles.label(sign * oval * glow, split_by="intensity", **options)
    assert count == 2
    assert np.array_equal(labels > 0, oval)
    assert (labels[oval & (cols < 24)] != labels[oval & (cols > 26)][0]).all()


def test_intensity_also_cuts_a_neck_that_has_no_sag():
    rows, cols = np.ogrid[:40, :70]
    discs = (np.hypot(rows - 20, cols - 20) < 16) | (np.hypot(rows - 20, cols - 43) < 10)
    assert isles.count(discs * 200, threshold="otsu", split_by="intensity") == 2
