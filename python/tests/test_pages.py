"""``pages="each"`` gives what a loop over the pages gives."""

import numpy as np
import pytest
import tifffile
from scipy import ndimage

import isles

OPTIONS = [
    {"threshold": 0},
    {"threshold": 0, "connectivity": 4, "min_area": 2, "fill_holes": True},
    {"by_value": True, "spacing": (2, 0.5)},
    {"by_label": True, "background": 1},
    {"threshold": 1, "wrap": "all"},
    {"threshold": 0, "keep": "sum>3", "join": 1},
]
LAYOUTS = {
    "C": lambda pixels: pixels,
    "Fortran": np.asfortranarray,
    "reversed": lambda pixels: pixels[::-1, :, ::-1],
    "one page repeated": lambda pixels: np.broadcast_to(pixels[0], pixels.shape),
    "big-endian": lambda pixels: pixels.astype(">i2"),
    "half floats": lambda pixels: pixels.astype("f2"),
    "long doubles": lambda pixels: pixels.astype(np.longdouble),
    "masked": lambda pixels: np.ma.masked_equal(pixels, 3),
}


@pytest.fixture
def pages(rng):
    pixels = rng.integers(1, 4, (5, 9, 13), "u1") * (rng.random((5, 9, 13)) < 0.5)
    pixels[2] = 0
    return pixels


def assert_stacked(table, tables):
    rows = [len(next(iter(one.values()))) for one in tables]
    assert table.pop("page").tolist() == np.repeat(range(len(tables)), rows).tolist()
    assert list(table) == list(tables[0])
    for name, column in table.items():
        wanted = np.ma.concatenate([one[name] for one in tables])
        assert column.dtype == wanted.dtype, name
        np.testing.assert_equal(column.tolist(), wanted.tolist(), name)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("options", OPTIONS)
def test_every_function_equals_a_loop(pages, options, layout, threads):
    pages = LAYOUTS[layout](pages)

    def both(function, **more):
        together = function(pages, pages="each", threads=threads, **options, **more)
        return together, [function(page, **options, **more) for page in pages]

    counts, wanted = both(isles.count)
    assert (counts.dtype, counts.tolist()) == (np.int64, wanted)
    (labels, counts), alone = both(isles.label)
    assert (labels.dtype, counts.tolist()) == (alone[0][0].dtype, wanted)
    assert np.array_equal(labels, [labels for labels, _ in alone])
    cleaned, alone = both(isles.clean)
    assert cleaned.tolist() == [page.tolist() for page in alone]
    assert_stacked(*both(isles.measure, extra=["touches_border", "pixels"]))
    if "by_label" not in options:
        assert_stacked(*both(isles.measure, extra="sum"))
    assert_stacked(*both(isles.summary))
    if "by_value" in options:
        assert_stacked(*both(isles.contacts))


def test_volumes_are_pages_too(rng):
    volumes = rng.random((3, 4, 5, 6)) < 0.3
    wanted = [ndimage.label(volume)[1] for volume in volumes]
    assert isles.count(volumes, pages="each", connectivity=6).tolist() == wanted
    assert isles.count(list(volumes), pages="each", connectivity=6).tolist() == wanted
    assert_stacked(isles.measure(volumes, pages="each"), list(map(isles.measure, volumes)))
    assert isles.count(volumes[0], pages="volume") == isles.count(volumes[0])


@pytest.mark.parametrize("channels", [(), (2,)])
def test_grey_values_have_a_page_for_each_or_one_for_all(pages, rng, channels):
    pages, stains = pages > 0, rng.random(pages.shape + channels)
    for given, own in [(stains, stains), (stains[0], [stains[0]] * len(pages))]:
        tables = [isles.measure(a, intensity=b) for a, b in zip(pages, own, strict=True)]
        assert_stacked(isles.measure(pages, pages="each", intensity=given), tables)
    with pytest.raises(ValueError, match="intensity: its shape"):
        isles.measure(pages, pages="each", intensity=stains[1:])


def test_pages_are_related_to_their_own_or_to_one_for_all(pages):
    others = np.roll(pages, 1, axis=2)
    for given, own in [(others, others), (others[0], [others[0]] * len(pages))]:
        pairs = list(zip(pages, own, strict=True))
        tables = [isles.measure(a > 0, within=b) for a, b in pairs]
        assert_stacked(isles.measure(pages > 0, pages="each", within=given), tables)
        assert_stacked(
            isles.overlap(pages, given, pages="each"), [isles.overlap(*it) for it in pairs]
        )
        rows = [{name: np.array([it]) for name, it in isles.score(*pair).items()} for pair in pairs]
        assert_stacked(isles.score(pages, given, pages="each"), rows)


@pytest.mark.parametrize("shape", [(0, 4, 4), (2, 0, 4)])
def test_no_page_or_no_pixel_gives_no_row(shape):
    pages = np.zeros(shape, bool)
    assert isles.count(pages, pages="each").tolist() == [0] * shape[0]
    assert isles.label(pages, pages="each")[0].shape == shape
    table = isles.measure(pages, pages="each", extra=iter(["holes"]))
    assert list(table)[-2:] == ["page", "holes"]
    assert {len(column) for column in table.values()} == {0}


def test_out_is_written_whole_or_not_at_all():
    pages = np.zeros((2, 1, 600), bool)
    pages[0, 0, 0] = pages[1, 0, ::2] = True
    narrow, wide = np.full(pages.shape, 9, "u1"), np.empty(pages.shape, "u2")
    with pytest.raises(OverflowError, match="300"):
        isles.label(pages, pages="each", out=narrow)
    assert (narrow == 9).all()
    assert isles.label(pages, pages="each", out=wide)[0] is wide
    assert wide.max(axis=(1, 2)).tolist() == [1, 300]


@pytest.mark.parametrize("threads", [1, 2])
def test_faults_and_doubts_name_their_page(threads):
    pages = np.ones((4, 2, 2))
    pages[2, 0, 0] = 0.5
    for function in (isles.count, isles.measure, isles.label):
        with pytest.raises(ValueError, match="page 2: "):
            function(pages, pages="each", by_label=True, threads=threads)
    stains = np.ones((4, 2, 2))
    stains[1:, 0, 0] = np.nan
    with pytest.warns(UserWarning, match="page 1: the intensity .* 2 more") as warned:
        isles.measure(pages > 0, pages="each", intensity=stains, threads=threads)
    assert [warning.filename for warning in warned] == [__file__]


def test_what_is_no_batch_is_refused(pages):
    with pytest.raises(ValueError, match="3 or 4 dimensions"):
        isles.count(pages[0], pages="each")
    with pytest.raises(ValueError, match="pages must be"):
        isles.count(pages, pages="all")
    with pytest.raises(ValueError, match="connectivity is 4 or 8"):
        isles.measure(pages, pages="each", connectivity=26)


def test_the_command_gives_the_same_table(command, pages):
    tifffile.imwrite("a.tif", pages, photometric="minisblack")
    run = command("measure a.tif --pages each --by-value --with holes", warns="page 2")
    table = isles.measure(pages, pages="each", by_value=True, extra="holes")
    assert run.stdout.partition("\n")[0].split(",") == ["file", *table]
    assert {name: run.column(name) for name in table} == {n: c.tolist() for n, c in table.items()}
