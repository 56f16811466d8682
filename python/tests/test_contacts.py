"""Contacts, neighbours and wrapped edges, against a search of the graph of pixels."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
import reference
from reference import CONNECTIVITIES, assert_close, assert_same

import isles

AXES = ("plane", "row", "col")


def moves(pixel, shape, connectivity, wraps):
    """Each step from a pixel that stays in the grid, with the pixel that it leads to."""
    for step in product((-1, 0, 1), repeat=len(shape)):
        to = [at + along for at, along in zip(pixel, step, strict=True)]
        stays = all(wraps[axis] or 0 <= to[axis] < side for axis, side in enumerate(shape))
        if stays and 0 < sum(map(abs, step)) <= CONNECTIVITIES[connectivity][1]:
            yield step, tuple(at % side for at, side in zip(to, shape, strict=True))


def search(pixels, connectivity, wraps):
    """The labels, and each region's centroid, which is NaN along an axis that it winds round."""
    labels, centroids = np.zeros(pixels.shape, int), []
    for first in np.ndindex(pixels.shape):
        if labels[first] or not pixels[first]:
            continue
        places, queue, winds = {first: np.array(first)}, [first], np.zeros(pixels.ndim, bool)
        for pixel in queue:
            labels[pixel] = len(centroids) + 1
            for step, other in moves(pixel, pixels.shape, connectivity, wraps):
                if other in places:
                    winds |= places[other] != places[pixel] + step
                elif pixels[other] == pixels[pixel]:
                    places[other] = places[pixel] + step
                    queue.append(other)
        centroids.append(np.where(winds, np.nan, np.mean([*places.values()], 0) % pixels.shape))
    return labels, np.reshape(centroids, (-1, pixels.ndim))


def touching(labels, connectivity, wraps, spacing):
    sizes = Counter()
    for pixel in map(tuple, np.argwhere(labels).tolist()):
        for step, other in moves(pixel, labels.shape, connectivity, wraps):
            if labels[pixel] < labels[other]:
                size = np.prod(spacing, where=np.equal(step, 0))
                sizes[labels[pixel], labels[other]] += size * (sum(map(abs, step)) == 1)
    return [(*pair, sizes[pair]) for pair in sorted(sizes)]


def cases(rng, connectivity, values, count=25):
    """Noise with axes of one and two pixels among others, and any choice of axes that wrap."""
    ndim = CONNECTIVITIES[connectivity][0]
    for _ in range(count):
        shape = rng.choice([1, 2, 3, 9, 14] if ndim == 2 else [1, 2, 3, 5, 6], ndim)
        pixels = rng.integers(1, values + 1, shape) * (rng.random(shape) < rng.uniform(0.1, 1))
        wraps = rng.random(ndim) < 0.6
        names = [name for name, wrap in zip(AXES[-ndim:], wraps, strict=True) if wrap]
        yield (np.asfortranarray(pixels) if rng.random() < 0.5 else pixels), wraps, names


@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_wrapped_regions_equal_a_search(rng, connectivity, by_value):
    for pixels, wraps, names in cases(rng, connectivity, 1 + 2 * by_value):
        labels, centroids = search(pixels, connectivity, wraps)
        options = {"connectivity": connectivity, "by_value": by_value, "wrap": names}
        assert_same(isles.label(pixels, **options), (labels, len(centroids)))
        extra = ["spans", "touches_border", "sum"]
        table = isles.measure(pixels, extra=extra, **options)
        assert_same(table["area"], np.bincount(labels.ravel())[1:])
        assert_close(table["sum"], np.bincount(labels.ravel(), pixels.ravel())[1:])
        on_border = np.zeros(len(centroids), bool)
        for axis, name in enumerate(AXES[-pixels.ndim :]):
            assert_close(table[f"centroid_{name}"], centroids[:, axis])
            first, last = (np.isin(table["label"], labels.take(end, axis)) for end in (0, -1))
            if pixels.shape[axis] == 1 and pixels.size > 1:
                first[:] = last[:] = False
            spans = np.isnan(centroids[:, axis]) if wraps[axis] else first & last
            assert_same(table[f"spans_{name}"], spans)
            on_border |= (first | last) & ~wraps[axis]
        assert_same(table["touches_border"], on_border)
        kept = isles.count(pixels, drop_border=True, min_area=2, **options)
        assert kept == np.sum((table["area"] >= 2) & ~on_border)

        given = isles.measure(labels, **(options | {"by_value": False}), by_label=True)
        assert_same(given, {name: table[name] for name in given})


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_contacts_equal_a_search(rng, connectivity):
    for pixels, wraps, names in cases(rng, connectivity, 4):
        spacing = (2, 0.5, 3)[-pixels.ndim :]
        options = {"connectivity": connectivity, "wrap": names}
        table = isles.contacts(pixels * 70, by_label=True, spacing=spacing, **options)
        rows = list(zip(*table.values(), strict=True))
        assert rows == touching(pixels * 70, connectivity, wraps, spacing)

        labels, _ = search(pixels, connectivity, wraps)
        table = isles.contacts(pixels.astype("f2"), by_value=True, **options)
        values = np.zeros(labels.max() + 1)
        values[labels] = pixels
        pairs = touching(labels, connectivity, wraps, np.ones(pixels.ndim))
        rows = list(zip(*table.values(), strict=True))
        assert rows == [(a, b, size, values[a], values[b]) for a, b, size in pairs]
        assert (table["contact"].dtype, table["value_a"].dtype) == ("i8", "f2")
        ends = np.bincount([end for pair in pairs for end in pair[:2]], minlength=len(values))
        table = isles.measure(pixels, by_value=True, extra="neighbours", **options)
        assert_same(table["neighbours"], ends[1:])


def test_a_diagonal_winds_round_both_axes_and_a_short_one_round_none():
    table = isles.measure(np.eye(4), wrap="all", extra="spans")
    assert (table["spans_row"], table["spans_col"]) == (True, True)
    table = isles.measure(np.diag([1, 0, 1, 1]), wrap="row, col", extra="spans")
    assert (table["spans_row"], table["centroid_row"], table["row_stop"]) == (False, 3, 4)


def test_the_regions_of_a_mask_touch_only_once_grown():
    with pytest.warns(UserWarning, match="split or grow"):
        assert isles.contacts([[1, 0, 0, 1]])["contact"].size == 0
    assert isles.contacts([[1, 0, 0, 1]], grow=1)["contact"].tolist() == [1]


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (2, 0, 2)])
def test_grids_without_pixels(shape):
    options = {"by_value": True, "wrap": "all", "sieve": 2}
    assert isles.contacts(np.zeros(shape), **options)["contact"].size == 0
    assert isles.measure(np.zeros(shape), extra="spans", **options)["spans_row"].size == 0
    assert isles.clean(np.zeros(shape), by_label=True, max_hole=2).shape == shape


def test_threads_do_not_change_the_contacts(rng):
    pixels = rng.integers(0, 4, (275, 260)).repeat(4, 0).repeat(4, 1)
    labels, _ = reference.label(pixels, 8, by_value=True)
    ours = isles.contacts(pixels, by_value=True, threads=2)
    theirs = isles.contacts(labels, by_label=True, threads=1)
    assert_same({name: ours[name] for name in theirs}, theirs)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"wrap": "rows"}, ValueError, "wrap must be row, col or plane"),
        ({"wrap": ""}, ValueError, "wrap must be row, col or plane"),
        ({"wrap": "plane"}, ValueError, "wrap .* 2-D"),
        ({"wrap": True}, TypeError, "wrap must be a string"),
        ({"wrap": "all", "max_hole": 3}, ValueError, "max_hole cannot go with wrap"),
        ({"wrap": "all", "split": True}, ValueError, "split cannot go with wrap"),
        ({"wrap": "all", "grow": 1}, ValueError, "grow cannot go with wrap"),
        ({"wrap": "all", "extra": "perimeter"}, ValueError, "perimeter. cannot go with wrap"),
        ({"wrap": "col", "extra": "weighted"}, ValueError, "weighted. cannot go with wrap"),
    ],
)
def test_what_wrap_does_not_serve_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        isles.measure(np.eye(3), **options)
