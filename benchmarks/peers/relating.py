"""The sieve, outlines, contacts, holes and scores, against GDAL, cc3d, SciPy and scikit-image."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import cc3d
import numpy as np
import rasterio.features
import skimage.metrics
from scipy import ndimage

import isles

from .label_images import touching_cells
from .race import Race
from .workloads import SIDE

LEAST_AREA = 20
CLASSES: dict[str, Any] = {"by_value": True, "background": None, "connectivity": 4, "threads": 1}


def class_map(side: int, classes: int = 8, seed: int = 0, speckle: float = 0.02) -> np.ndarray:
    """Patches as a classifier leaves them: the highest of some smooth fields, and some specks."""
    rng = np.random.default_rng(seed)
    fields = ndimage.gaussian_filter(rng.random((classes, side, side), np.float32), (0, 4, 4))
    specks = rng.integers(classes, size=(side, side))
    return np.where(rng.random((side, side)) < speckle, specks, fields.argmax(0)).astype(np.uint8)


def cells_with_holes(side: int, count: int) -> np.ndarray:
    """Cells that touch, with one in a hundred of their inner points missing."""
    labels = touching_cells((side, side), count)
    is_inner = ndimage.minimum_filter(labels, 3) == ndimage.maximum_filter(labels, 3)
    return np.where(is_inner & (np.random.default_rng(0).random(labels.shape) < 0.01), 0, labels)


def fill_each(labels: np.ndarray) -> np.ndarray:
    filled = labels.copy()
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        filled[box][ndimage.binary_fill_holes(labels[box] == label)] = label
    return filled


def same_contacts(ours: Any, theirs: dict[tuple[int, int], float]) -> bool:
    pairs = zip(ours["label_a"].tolist(), ours["label_b"].tolist(), strict=True)
    return dict(zip(pairs, ours["contact"].tolist(), strict=True)) == theirs


def same_outlines(ours: Any, theirs: list[Any]) -> bool:
    """As many polygons, rings and points."""
    points, (rings, polygons, _) = ours
    lengths = [len(ring) for geometry, _ in theirs for ring in geometry["coordinates"]]
    counts = len(polygons) - 1, len(rings) - 1, len(points)
    return counts == (len(theirs), len(lengths), sum(lengths))


def same_score(ours: dict[str, float], table: Any) -> bool:
    """The matches that follow from a contingency table, whose making alone is timed."""
    pairs = table.tocoo()
    areas = [np.ravel(table.sum(axis)) for axis in (1, 0)]
    ious = pairs.data / (areas[0][pairs.row] + areas[1][pairs.col] - pairs.data)
    matches = ious[(ious > 0.5) & (pairs.row > 0) & (pairs.col > 0)]
    return ours["matched"] == len(matches) and bool(np.isclose(ours["mean_iou"], matches.mean()))


def class_races(kind: str, classes: np.ndarray) -> Iterator[Race]:
    is_small = isles.clean(classes + 1, by_value=True, connectivity=4, max_area=LEAST_AREA - 1) > 0
    race = partial(Race, group=f"{kind} class map", workload=f"8 classes in {classes.shape}")
    yield race(
        work="Sieve",
        ours=partial(isles.clean, classes, sieve=LEAST_AREA, **CLASSES),
        peers={"rasterio": partial(rasterio.features.sieve, classes, LEAST_AREA)},
        agree=lambda ours, theirs: np.sum(ours != theirs) < 0.05 * is_small.sum(),
    )
    yield race(
        work="Outlines, as arrays",
        ours=lambda: isles.outline(classes, **CLASSES).ragged(),
        peers={"rasterio": lambda: list(rasterio.features.shapes(classes))},
        agree=same_outlines,
    )
    # contourrs needs this Python.
    if sys.version_info >= (3, 12):
        import contourrs

        yield race(
            work="Outlines, as Python objects",
            ours=lambda: list(isles.outline(classes, **CLASSES)),
            peers={"contourrs": lambda: list(contourrs.shapes(classes))},
            agree=lambda ours, theirs: len(ours) == len(theirs),
        )


def races() -> Iterator[Race]:
    yield from class_races("smooth", class_map(SIDE, speckle=0))
    yield from class_races("speckled", class_map(SIDE))
    volume = touching_cells((64, 256, 256), 1000)
    for connectivity in 6, 26:
        yield Race(
            f"Contacts, connectivity {connectivity}",
            "cells in 3-D",
            f"1000 in {volume.shape}",
            partial(isles.contacts, volume, by_label=True, connectivity=connectivity, threads=1),
            {"cc3d": partial(cc3d.contacts, volume, connectivity=connectivity)},
            same_contacts,
        )
    labels = cells_with_holes(SIDE, 5000)
    yield Race(
        "Fill the holes of each label",
        "cells",
        f"5000 in {labels.shape}",
        lambda: isles.label(labels, by_label=True, fill_holes=True, threads=1)[0],
        {"SciPy": partial(fill_each, labels)},
        np.array_equal,
    )
    truth = touching_cells((SIDE, SIDE), 5000)
    found = np.roll(truth, (3, 4), (0, 1))
    yield Race(
        "Score against the truth",
        "cells",
        f"5000 in {truth.shape}",
        partial(isles.score, found, truth, threads=1),
        {"scikit-image": partial(skimage.metrics.contingency_table, found, truth)},
        same_score,
    )
