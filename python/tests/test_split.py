"""`split` on rendered objects, whose truth is known."""

import numpy as np
import pytest
import skimage
from reference import assert_same
from scipy import ndimage

import isles


def gauge(rng, shape, centre, radii, norm=2, spacing=1):
    """Under 1 within a ball of this norm that is stretched to these radii and turned at random."""
    turn = np.linalg.qr(rng.normal(size=(len(shape),) * 2))[0]
    pixels = (np.moveaxis(np.indices(shape), 0, -1) - centre) * spacing
    return np.linalg.norm(pixels @ turn / radii, norm, axis=-1)


def clumps(rng, ndim, radius, stretch, roughness, count=40):
    """Ellipsoids whose sizes span a factor of 2.2, most of them pressed against another."""
    shape = (int(radius * (20 if ndim == 2 else 9.5)),) * ndim
    ripple = ndimage.gaussian_filter(rng.normal(size=shape), 1)
    ripple *= roughness / ripple.std()
    labels, placed = np.zeros(shape, int), []
    while len(placed) < count:
        size, centre = radius * np.exp(rng.uniform(-0.4, 0.4)), rng.random(ndim) * shape
        if placed and rng.random() < 0.7:
            (other, its_size), way = placed[rng.integers(len(placed))], rng.normal(size=ndim)
            centre = other + way / np.linalg.norm(way) * (size + its_size) * rng.uniform(0.75, 1)
        if centre.min() < 0 or centre.max() >= shape[0]:
            continue
        radii = size * stretch ** rng.uniform(-0.5, 0.5, ndim)
        first = np.maximum(centre - radii.max() - 3, 0).astype(int)
        box = tuple(map(slice, first, (centre + radii.max() + 4).astype(int)))
        inside = gauge(rng, labels[box].shape, centre - first, radii) + ripple[box] / size < 1
        if np.mean(labels[box][inside] != 0) < 0.1:
            placed.append((centre, size))
            labels[box][inside & (labels[box] == 0)] = len(placed)
    return labels


def f1(found, truth):
    shared = skimage.metrics.contingency_table(found, truth, sparse_type="array").toarray()
    unions = shared.sum(0) + shared.sum(1, keepdims=True) - shared
    return 2 * (2 * shared > unions)[1:, 1:].sum() / (found.max() + truth.max())


@pytest.mark.parametrize(
    ("ndim", "radius", "stretch", "roughness", "least"),
    [
        (2, 4, 1.5, 0, 0.85),
        (2, 8, 1, 0, 0.97),
        (2, 8, 2, 0.5, 0.93),
        (2, 15, 4, 0.5, 0.9),
        (2, 40, 2, 1, 0.9),
        (3, 4, 1.5, 0, 0.9),
        (3, 8, 2, 0.5, 0.93),
    ],
)
def test_clumps(rng, ndim, radius, stretch, roughness, least):
    truth = clumps(rng, ndim, radius, stretch, roughness)
    mask = isles.clean(truth > 0, fill_holes=ndim == 2 and roughness > 0.5, min_area=5)
    assert f1(isles.label(mask)[0], truth) < 0.7
    assert f1(isles.split(mask)[0], truth) >= least


@pytest.mark.parametrize("shape", [(90, 90), (24, 24, 24)])
@pytest.mark.parametrize("norm", [1, 2, np.inf])
def test_what_is_convex_stays_whole_even_if_the_edge_crops_it(rng, shape, norm):
    for _ in range(150):
        spacing = rng.choice([1, 1, 1, 1, 2, 4.5], len(shape))
        radii, centre = shape[0] ** rng.random(len(shape)), rng.uniform(0.3, 0.7, len(shape))
        mask = gauge(rng, shape, centre * shape, radii, norm, spacing) < 1
        assert_same(isles.split(mask, spacing=spacing), isles.label(mask))


def discs(*circles, shape=(220, 300)):
    rows, cols = np.indices(shape)
    return np.any([np.hypot(rows - row, cols - col) <= r for row, col, r in circles], axis=0)


@pytest.mark.parametrize(("large", "small"), [(100, 5), (100, 30), (40, 8), (20, 4), (6, 6)])
def test_a_large_disc_beside_a_small_one(large, small):
    one, other = (110, 110, large), (110, 110 + large + 0.7 * small, small)
    assert f1(isles.split(discs(one, other))[0], np.where(discs(one), 1, 2 * discs(other))) == 1


def test_a_bar_between_two_discs_is_cut_in_its_middle():
    mask = discs((50, 50, 20), (50, 151, 20))
    mask[48:53, 50:150] = True
    labels, count = isles.split(mask)
    assert (count, labels[50, 100], labels[50, 101]) == (2, 1, 2)


def test_depth_is_the_rise_above_the_pass_in_the_spacings_unit():
    mask = discs((50, 50, 30), (50, 90, 20))
    ridge = isles.distance(mask)[50]
    rise = float(ridge[90] - ridge[50:90].min())
    for spacing in 1, 0.25:
        counts = [
            isles.split(mask, depth=rise * spacing * by, spacing=spacing)[1] for by in (1, 1.1)
        ]
        assert counts == [2, 1]


def test_a_spacing_makes_flattened_balls_round():
    planes, rows, cols = np.ogrid[:13, :50, :50]
    first, second = (
        np.hypot(np.hypot(4 * (planes - z), rows - 25), cols - 25) < 12 for z in (4, 9)
    )
    assert isles.split(first | second, spacing=(4, 1, 1))[1] == 2


def test_the_coins():
    mask = isles.threshold(skimage.data.coins(), flatten=75)
    assert isles.count(isles.clean(mask, fill_holes=True, min_area=200)) == 24


def test_a_region_is_split_alike_among_any_others(rng):
    """Rings within rings share one box, and the clumps within them get one each."""
    clump = np.pad(clumps(rng, 2, 5, 1.5, 0.3, count=12) > 0, 60)
    inward = np.minimum(np.arange(220), np.arange(220)[::-1])
    depth = np.minimum.outer(inward, inward)
    rings = (depth < 50) & (depth % 5 < 2)
    together = isles.split(clump | rings)[0]
    for part in clump, rings:
        alone, count = isles.split(part)
        assert len(set(zip(alone[part], together[part], strict=True))) == count
        assert len(np.unique(together[part])) == count


def test_a_region_of_over_255_pieces():
    bead = np.hypot(*np.ogrid[-6:7, -5:6]) < 5.2
    assert isles.split(np.tile(bead, 300))[1] == 300
