"""A file that is streamed through windows gives what memory gives."""

import numpy as np
import pytest
import scipy.ndimage
import tifffile
from reference import assert_close

import isles
from isles._tables import CATALOGUE

# Held, either shape needs more than the limit. A window has some dozens of layers.
SHAPES = [(480, 40), (160, 10, 12)]
LIMIT = 100_000
# The same for the jobs that hold fewer bytes for each pixel, and for larger grids.
LOW, HIGH = 60_000, 400_000

WHOLE_JOB = {"smooth": 1, "flatten": 11, "threshold": "otsu", "fill_holes": True, "split": True}
GREY = {"threshold": 1300}
CASES = [
    ("grey", WHOLE_JOB),
    (
        "floats",
        WHOLE_JOB | {"flatten": None, "drop_border": True, "min_area": 9, "connectivity": "faces"},
    ),
    ("dark", {"threshold": "li", "flatten": 8, "dark": True}),
    ("grey", {"threshold": "triangle", "nodata": 1000}),
    ("floats", {"threshold": "otsu", "smooth": 0.7, "peak_share": 0.4, "window": 9}),
    ("grey", {"threshold": "1200..1500", "smooth": 1, "max_hole": 3}),
    ("grey", GREY | {"open": 1, "close": 1.5, "fill_holes": True}),
    ("grey", GREY | {"split_depth": 0.3, "keep": "median>1400", "largest": 50}),
    ("floats", GREY | {"split_by": "intensity"}),
    ("grey", {"threshold": "otsu", "flatten": 9, "split_size": 5, "open": 1}),
    ("floats", GREY | {"grow": 2.5, "drop_border": True, "min_area": 6}),
    ("grey", GREY | {"split": True, "grow": 2, "spacing": "uneven"}),
    ("classes", {"by_value": True, "sieve": 7, "fill_holes": True, "grow": 1}),
    (
        "classes",
        {"by_value": True, "sieve": 4, "nodata": 3, "background": 0, "largest_per_value": 30},
    ),
    ("ids", {"by_label": True, "grow": 2, "min_area": 5}),
]


def save_scene(rng, shape):
    """Saves blobs, none of which crosses every twelfth layer, and returns the grey picture."""
    field = scipy.ndimage.gaussian_filter(rng.normal(size=shape), 1.3)
    field = (field / field.std()).clip(0, None) ** 1.5
    field[::12] = field[1::12] = field[2::12] = field[3::12] = 0
    for axis in range(1, len(shape)):
        np.moveaxis(field[24:], axis, 0)[[0, -1]] = 0
    grey = (1000 + 600 * field + rng.integers(0, 20, shape)).astype("u2")
    labels = scipy.ndimage.label(grey > 1300)[0]
    np.save("grey.npy", grey)
    np.save("dark.npy", 9000 - grey)
    np.save("floats.npy", np.where(rng.random(shape) < 0.01, np.nan, grey).astype("f4"))
    np.save("classes.npy", np.digitize(grey, [1100, 1400, 1900]).astype("u2"))
    np.save("ids.npy", (labels + 1).astype("u2") // 2 * 3)
    return grey


def for_shape(options, shape):
    own = {"faces": 2 * len(shape), "uneven": (1.5, 1, 1)[: len(shape)]}
    return {name: own.get(value, value) for name, value in options.items()}


def assert_same(streamed, held):
    assert list(streamed) == list(held)
    for name, column in held.items():
        assert streamed[name].dtype == column.dtype
        if column.dtype.kind == "f":
            assert_close(streamed[name], column, name, 1e-9)
        else:
            assert streamed[name].tolist() == column.tolist(), name


@pytest.mark.filterwarnings("ignore:.*(missing|out data|never touch|background)")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("image", "options"), CASES, ids=str)
def test_a_stream_gives_what_memory_gives(command, rng, shape, image, options):
    save_scene(rng, shape)
    path, held = f"{image}.npy", for_shape(options, shape)
    streamed = held | {"max_memory": LOW if "nodata" in held else LIMIT}
    with pytest.raises(MemoryError, match="whole grid"):
        isles.measure(path, extra="nearest", **streamed)

    labels, count = isles.label(path, **held)
    assert count > 5
    assert np.array_equal(isles.label(path, **streamed)[0], labels)
    assert isles.count(path, **streamed) == count
    for function in isles.summary, isles.contacts:
        assert_same(function(path, **streamed), function(path, **held))
    if image in ("classes", "ids") or not any(map(str(options).count, ("split", "grow"))):
        cleaned = [np.ma.filled(isles.clean(path, **it), 99) for it in (streamed, held)]
        assert np.array_equal(*cleaned)

    names = {name for name, entry in CATALOGUE.items() if entry.columns[len(shape) - 2]}
    names -= {"parent", "nearest", "position"}
    names -= {"neighbours"} if "drop_border" in options else set()
    # A lower limit leaves no room for a distance map.
    names -= {"inscribed"} if "nodata" in options else set()
    greys = {} if image in ("grey", "dark", "floats") else {"intensity": "floats.npy"}
    merging = {name for name in names if CATALOGUE[name].merges}
    for extra in sorted(names), sorted(merging):
        tables = [isles.measure(path, extra=extra, **it, **greys) for it in (streamed, held)]
        assert_same(*tables)


@pytest.mark.parametrize("options", [{}, {"smooth": 1, "flatten": 9, "dark": True}], ids=str)
@pytest.mark.parametrize("shape", [(1500, 20), (1700, 4, 5)])
def test_sauvola(command, rng, shape, options):
    save_scene(rng, shape)
    for path in "grey.npy", "floats.npy":
        held = isles.threshold(path, "sauvola", window=7, **options)
        assert 0 < held.mean() < 1
        streamed = isles.threshold(path, "sauvola", window=7, max_memory=200_000, **options)
        assert np.array_equal(streamed, held)


@pytest.mark.parametrize("options", [{"smooth": 1.5}, {"flatten": 15}, {"smooth": 1, "flatten": 9}])
def test_the_rules_for_noise(command, rng, options):
    noise = rng.normal(1000, 20, (1500, 100))
    slope = np.linspace(0, 300, 1500)[:, None] * ("flatten" in options)
    np.save("noise.npy", (noise + slope).astype("u2"))
    with pytest.warns(UserWarning, match="noise"):
        assert isles.count("noise.npy", threshold="otsu", max_memory=HIGH, **options) == 0

    # So few objects draw Otsu's threshold into the noise.
    noise[700:702, 50:52] += 250
    noise[1498:, :2] += 250
    np.save("specks.npy", noise.astype("u2"))
    held = isles.label("specks.npy", threshold="otsu", **options)
    streamed = isles.label("specks.npy", threshold="otsu", max_memory=HIGH, **options)
    assert held[1] == 2
    assert np.array_equal(streamed[0], held[0])


def test_auto(command, rng):
    rows, cols = np.ogrid[:1500, :90]
    discs = (rows % 30 - 15) ** 2 + (cols % 30 - 15) ** 2 < 30
    np.save("discs.npy", (rng.normal(300, 10, discs.shape) + 400 * discs).astype("u2"))
    held = isles.summary("discs.npy", auto=True)
    assert held["count"] == 150
    assert_same(isles.summary("discs.npy", auto=True, max_memory=HIGH), held)


@pytest.mark.parametrize("shape", SHAPES)
def test_overlaps(command, rng, shape):
    grey = save_scene(rng, shape)
    mask = np.roll(grey > 1400, 2, axis=0) * np.uint8(255)
    np.save("mask.npy", mask)
    for pair in ("ids.npy", "mask.npy"), ("mask.npy", "ids.npy"), ("ids.npy", mask):
        held = isles.overlap(*pair)
        assert len(held["iou"]) > 20
        assert_same(isles.overlap(*pair, max_memory=LOW), held)
        assert isles.score(*pair, iou=0.1, max_memory=LOW) == isles.score(*pair, iou=0.1)


def test_the_command(command, rng):
    """A slab of a file has 2^20 pixels, so the first ends amid the blobs."""
    grey = np.pad(save_scene(rng, (96, 512)), [(2000, 0), (0, 0)], constant_values=1000)
    tifffile.imwrite("grey.tif", grey, tile=(64, 64), compression="zlib")
    job = "grey.tif --smooth 1 --flatten 11 --threshold otsu --fill-holes --split"
    command(f"count {job} --picture out.png --max-memory 8M", fails="needs the whole grid")
    for arguments, out in [
        (f"outline {job} --with intensity,median", "outlines.fgb"),
        ("label grey.tif --threshold 1300 --split", "labels.tif"),
        ("outline grey.tif --threshold 1300 --format coco", "coco.json"),
    ]:
        results = []
        for limit in "8M", "1G":
            command(f"{arguments} --max-memory {limit} -o {out}")
            results.append((command.folder / out).read_bytes())
        assert len(results[0]) > 10_000
        assert results[0] == results[1], arguments


def test_outlines(command, rng):
    save_scene(rng, SHAPES[0])
    for path, options in ("classes.npy", {"by_value": True}), ("ids.npy", {"by_label": True}):
        held = isles.outline(path, **options)
        streamed = isles.outline(path, max_memory=LOW, **options)
        assert list(streamed) == list(held)


def test_a_region_that_is_too_tall_is_refused(command):
    np.save("rod.npy", np.pad(np.ones((1400, 5), "u1"), 50))
    assert isles.count("rod.npy", grow=2, max_memory=HIGH) == 1
    with pytest.raises(MemoryError, match=r"split needs 14.. rows .* to see each region whole"):
        isles.count("rod.npy", split=True, max_memory=HIGH)
    with pytest.raises(MemoryError, match=r"flatten needs \d+ rows in memory at once, about"):
        isles.count("rod.npy", threshold=0, flatten=301, max_memory=HIGH)
