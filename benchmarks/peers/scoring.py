"""The scores of classes and the matching of objects, against SciPy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage, sparse

import isles

from .label_images import touching_cells
from .race import Race

SPACING = 2.5, 0.8, 0.8
CLASSES = 20


def organs(shape: tuple[int, ...], wobble: float) -> np.ndarray:
    """Ellipsoids that may cover each other, whose centres and radii are off by `wobble` voxels."""
    rng, errors = np.random.default_rng(0), np.random.default_rng(1)
    voxels, axes = np.zeros(shape, np.uint8), np.ogrid[tuple(map(slice, shape))]
    for label in range(1, CLASSES + 1):
        radii = shape * rng.uniform(0.06, 0.2, 3)
        centre = rng.uniform(radii, shape - radii) + errors.uniform(-wobble, wobble, 3)
        radii += errors.uniform(-wobble, wobble, 3)
        parts = zip(axes, centre, radii, strict=True)
        voxels[sum(((axis - middle) / radius) ** 2 for axis, middle, radius in parts) <= 1] = label
    return voxels


def scipy_scores(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each class is transformed only within the box that holds it in both volumes."""
    rows = []
    boxes = zip(ndimage.find_objects(found), ndimage.find_objects(truth), strict=True)
    for label, pair in enumerate(boxes, 1):
        ends = zip(*pair, strict=True)
        box = tuple(slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in ends)
        masks = found[box] == label, truth[box] == label
        surfaces = [mask & ~ndimage.binary_erosion(mask) for mask in masks]
        maps = [ndimage.distance_transform_edt(~surface, SPACING) for surface in surfaces]
        ways = maps[1][surfaces[0]], maps[0][surfaces[1]]
        both, hd95 = np.concatenate(ways), max(np.percentile(way, 95) for way in ways)
        dice = 2 * np.sum(masks[0] & masks[1]) / (masks[0].sum() + masks[1].sum())
        rows.append([dice, hd95, both.mean(), np.mean(both <= max(SPACING))])
    return np.transpose(rows)


def same_scores(ours: Any, theirs: np.ndarray) -> bool:
    return np.allclose([ours[name] for name in ["dice", "hd95", "assd", "surface_dice"]], theirs)


def most_matches(found: np.ndarray, truth: np.ndarray) -> int:
    """Only their number, as a flow, which is less work than to choose the best among them too.

    SciPy's `maximum_bipartite_matching` can take many minutes on such cells.
    """
    count = int(max(found.max(), truth.max()))
    ids, sink = np.arange(1, count + 1), 2 * count + 1
    starts = np.concatenate([0 * ids, found.ravel(), count + ids])
    ends = np.concatenate([ids, count + truth.ravel(), np.full(count, sink)])
    edges = np.ones(len(starts), np.int32), (starts.astype(np.int32), ends.astype(np.int32))
    graph = sparse.csr_array(edges, shape=(sink + 1, sink + 1))
    return int(sparse.csgraph.maximum_flow(graph, 0, sink).flow_value)


def races(
    shape: tuple[int, ...] = (80, 200, 200), counts: tuple[int, ...] = (10_000, 100_000)
) -> Iterator[Race]:
    found, truth = organs(shape, 2), organs(shape, 0)
    yield Race(
        "Score each class",
        "organs",
        f"{CLASSES} in {shape}",
        partial(isles.score, found, truth, per_class=True, spacing=SPACING, threads=1),
        {"SciPy": partial(scipy_scores, found, truth)},
        same_scores,
    )
    for count in counts:
        side = round((40 * count) ** 0.5)
        truth = touching_cells((side, side), count)
        for name, found in [
            ("shifted", np.roll(truth, (1, 2), (0, 1))),
            ("unrelated", touching_cells((side, side), count, seed=1)),
        ]:
            yield Race(
                f"Match at any overlap, {name}",
                "cells",
                f"{count} in {truth.shape}",
                partial(isles.score, found, truth, 0, threads=1),
                {"SciPy": partial(most_matches, found, truth)},
                lambda ours, theirs: ours["matched"] == theirs,
            )
