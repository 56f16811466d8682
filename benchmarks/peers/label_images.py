"""Measuring label images, against cc3d, DIPlib and scikit-image's `regionprops`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cc3d
import diplib as dip
import numpy as np
import skimage.measure
from scipy import ndimage

import isles
import isles.skimage

from .race import Race
from .workloads import SIDE

BASIC = ["label", "area", "bbox", "centroid", "intensity_mean"]
SAME = {"label": "label", "area": "area", "mean": "intensity_mean"}
SHAPES = {
    "perimeter": "perimeter_crofton",
    "major_axis": "axis_major_length",
    "minor_axis": "axis_minor_length",
    "eccentricity": "eccentricity",
    "solidity": "solidity",
    "feret_max": "feret_diameter_max",
    "euler": "euler_number",
}
SOLIDS = {"major_axis": "axis_major_length", "euler": "euler_number"}


def touching_cells(shape: tuple[int, ...], count: int, seed: int = 0) -> np.ndarray:
    """Every pixel has the label of the nearest of some scattered points."""
    points = np.zeros(shape, np.int32)
    places = np.random.default_rng(seed).choice(points.size, count, replace=False)
    points.flat[places] = np.arange(1, count + 1)
    nearest = ndimage.distance_transform_edt(
        points == 0, return_distances=False, return_indices=True
    )
    return points[tuple(nearest)]


def agree_on(columns: dict[str, str]) -> Any:
    return lambda ours, theirs: all(
        np.allclose(ours[one], theirs[other], atol=1e-6) for one, other in columns.items()
    )


def loop(regionprops: Any, labels: np.ndarray, grey: np.ndarray) -> list[tuple[Any, ...]]:
    return [
        (one.label, one.area, *one.bbox, *one.centroid, one.intensity_mean)
        for one in regionprops(labels, grey)
    ]


def fastest(race: Any, labels: np.ndarray, grey: np.ndarray) -> Iterator[Race]:
    """The plainest tables, against the peers that are fastest at them, on unsigned labels."""
    labels = labels.astype(np.uint32)
    ours = partial(isles.measure, labels, by_label=True, threads=1)
    yield race(
        work="Area, box and centroid of given labels",
        ours=ours,
        peers={"cc3d": partial(cc3d.statistics, labels, no_slice_conversion=True)},
        agree=lambda ours, theirs: np.array_equal(ours["area"], theirs["voxel_counts"][1:]),
    )
    dip.SetNumberOfThreads(1)
    features = ["Mean", "Size", "Minimum", "Maximum", "Center"]
    yield race(
        work="Area, box, centroid and mean of given labels",
        ours=partial(ours, intensity=grey),
        peers={"DIPlib": partial(dip.MeasurementTool.Measure, labels, grey, features)},
        agree=lambda ours, theirs: np.allclose(ours["mean"], np.asarray(theirs)[:, 0]),
    )


def races() -> Iterator[Race]:
    for group, shape, count, extra, shapes in (
        (
            "cells",
            (SIDE, SIDE),
            5000,
            ["perimeter", "axes", "shape", "convex", "feret", "euler"],
            SHAPES,
        ),
        ("cells in 3-D", (64, 256, 256), 1000, ["axes", "euler"], SOLIDS),
    ):
        labels = touching_cells(shape, count)
        grey = np.random.default_rng(0).integers(0, 2**16, shape, np.uint16)
        race = partial(Race, group=group, workload=f"{count} in {shape}")
        yield from fastest(race, labels, grey)
        ours = partial(isles.measure, labels, by_label=True, intensity=grey, threads=1)
        every = [*BASIC, *shapes.values()]

        def table(module: Any, names: list[str], labels: Any = labels, grey: Any = grey) -> Any:
            return partial(module.regionprops_table, labels, grey, names)

        for work, call, names, same in (
            ("Area, box, centroid, mean", ours, BASIC, SAME),
            ("Those and the shapes", partial(ours, extra=extra), every, SAME | shapes),
            ("Area, box, centroid, mean, drop-in", table(isles.skimage, BASIC), BASIC, None),
        ):
            same = same or {name: name for name in SAME.values()}
            peers = {"scikit-image": table(skimage.measure, names)}
            yield race(work=work, ours=call, peers=peers, agree=agree_on(same))
        yield race(
            work="Loop over regionprops",
            ours=partial(loop, isles.skimage.regionprops, labels, grey),
            peers={"scikit-image": partial(loop, skimage.measure.regionprops, labels, grey)},
            agree=np.allclose,
        )
    yield bands_and_squares()


def bands_and_squares() -> Race:
    """The peer is isles itself, on 1,000 squares of the same area as 1,000 diagonal bands."""
    rows, cols = np.indices((1024, 4000 + 1024), np.int32)
    bands = np.where((cols >= rows) & (cols < rows + 4000), (cols - rows) // 4 + 1, 0)
    squares = rows // 64 * (cols.shape[1] // 64) + cols // 64 + 1
    squares[(squares > 1000) | (cols >= cols.shape[1] // 64 * 64)] = 0
    measure = partial(isles.measure, by_label=True, intensity=rows.astype(np.uint16), threads=1)
    return Race(
        "Area, box, centroid, mean of diagonal bands",
        "cells",
        "beside squares of their area",
        partial(measure, bands),
        {"isles on squares": partial(measure, squares)},
        lambda ours, theirs: np.array_equal(ours["area"], theirs["area"]),
    )
