"""The races on arrays in memory. Each peer gets its best call and its best input type."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import cc3d
import cv2
import numpy as np
import skimage
from scipy import ndimage

import isles

from .race import Call, Race, same_regions
from .workloads import Workload, noise

# How many axes a step to a neighbour may move along, which is how SciPy and scikit-image count.
STEPS = {4: 1, 8: 2, 6: 1, 18: 2, 26: 3}
OPENCV = {"Spaghetti": cv2.CCL_SPAGHETTI, "SAUF": cv2.CCL_SAUF}
NEAREST_PROPERTIES = (
    *("label", "area", "bbox", "centroid", "euler_number", "perimeter_crofton"),
    *("axis_major_length", "axis_minor_length", "orientation"),
    *("intensity_mean", "intensity_min", "intensity_max"),
)


def item(index: int, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    return call(*arguments, **options)[index]


def our_labeller(workload: Workload, neighbours: int, threads: int = 1) -> Call:
    options = {"connectivity": neighbours, "by_value": workload.by_value, "threads": threads}
    return partial(item, 0, isles.label, workload.pixels, **options)


def peer_labellers(workload: Workload, neighbours: int) -> dict[str, Call]:
    pixels, steps = workload.pixels, STEPS[neighbours]
    peers: dict[str, Call] = {
        "cc3d": partial(
            cc3d.connected_components,
            pixels,
            connectivity=neighbours,
            binary_image=not workload.by_value,
        ),
        "scikit-image": partial(skimage.measure.label, pixels, connectivity=steps),
    }
    if not workload.by_value:
        structure = ndimage.generate_binary_structure(pixels.ndim, steps)
        peers["SciPy"] = partial(item, 0, ndimage.label, pixels, structure)
    if not workload.by_value and pixels.ndim == 2:
        label = partial(item, 1, cv2.connectedComponentsWithAlgorithm, pixels.view(np.uint8))
        for name, algorithm in OPENCV.items():
            peers[f"OpenCV: {name}"] = partial(label, neighbours, cv2.CV_32S, algorithm)
    return peers


def threads_in_words(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def is_picture_mask(workload: Workload) -> bool:
    return workload.pixels.ndim == 2 and not workload.by_value


def label(workload: Workload) -> Iterator[Race]:
    pixels = workload.pixels
    work = "Label by value" if workload.by_value else "Label image"
    counts = (1, 2) if is_picture_mask(workload) else (1,)
    for threads, neighbours in product(counts, (4, 8) if pixels.ndim == 2 else (6, 26)):
        yield Race(
            f"{work}, {neighbours}, {threads_in_words(threads)}",
            workload.group,
            workload.name,
            our_labeller(workload, neighbours, threads),
            peer_labellers(workload, neighbours),
            same_regions,
            floor=partial(pixels.astype, np.int32),
            threads=threads,
        )


def read_once(workload: Workload) -> Iterator[Race]:
    """Label and then read every label, so that no cost can hide in untouched pages."""

    def then_read(call: Call) -> Call:
        return lambda: call().max()

    if is_picture_mask(workload):
        yield Race(
            "Label, then read once, 8, 1 thread",
            workload.group,
            workload.name,
            then_read(our_labeller(workload, 8)),
            {name: then_read(call) for name, call in peer_labellers(workload, 8).items()},
            np.array_equal,
            floor=then_read(partial(workload.pixels.astype, np.int32)),
        )


def same_measures(ours: dict[str, np.ndarray], theirs: Any) -> bool:
    _, _, stats, centroids = theirs
    left, top, width, height, area = stats[1:].T
    columns = ["area", "row_start", "row_stop", "col_start", "col_stop"]
    tables = (
        np.array([ours[name] for name in [*columns, "centroid_col", "centroid_row"]]),
        np.array([area, top, top + height, left, left + width, *centroids[1:].T]),
    )
    one, other = (table[:, np.lexsort(table[:5])] for table in tables)
    return one.shape == other.shape and np.allclose(one, other)


def measure(workload: Workload) -> Iterator[Race]:
    if not is_picture_mask(workload):
        return
    stats = partial(cv2.connectedComponentsWithStatsWithAlgorithm, workload.pixels.view(np.uint8))
    for threads, neighbours in product((1, 2), (4, 8)):
        yield Race(
            f"Area, box and centroid, {neighbours}, {threads_in_words(threads)}",
            workload.group,
            workload.name,
            partial(isles.measure, workload.pixels, connectivity=neighbours, threads=threads),
            {
                f"OpenCV: {name}": partial(stats, neighbours, cv2.CV_32S, algorithm)
                for name, algorithm in OPENCV.items()
            },
            same_measures,
            threads=threads,
        )


def every_measure(workload: Workload) -> Iterator[Race]:
    mask = workload.pixels
    grey = np.random.default_rng(0).integers(0, 256, mask.shape, np.uint8)
    extra = ("holes", "parent", "touches_border", "perimeter", "axes", "intensity")
    same = {"perimeter": "perimeter_crofton", "major_axis": "axis_major_length"}
    same |= {"area": "area", "mean": "intensity_mean"}

    def theirs() -> dict[str, np.ndarray]:
        labels = skimage.measure.label(mask)
        return skimage.measure.regionprops_table(labels, grey, NEAREST_PROPERTIES)

    yield Race(
        "Every measure",
        workload.group,
        workload.name,
        partial(isles.measure, mask, extra=extra, intensity=grey, threads=1),
        {"scikit-image": theirs},
        lambda ours, theirs: all(np.allclose(ours[a], theirs[b]) for a, b in same.items()),
    )


def flood(workload: Workload) -> Iterator[Race]:
    """Flood the largest background region, and the region of median area: on a page, a letter."""
    mask = workload.pixels
    for work, pixels, rank in (("Flood the background", ~mask, 1), ("Flood one letter", mask, 0.5)):
        labels = ndimage.label(pixels)[0]
        by_area = np.argsort(np.bincount(labels.ravel())[1:]) + 1
        chosen = by_area[int(rank * (len(by_area) - 1))]
        row, col = map(int, np.unravel_index(np.argmax(labels == chosen), mask.shape))
        yield Race(
            work,
            workload.group,
            workload.name,
            partial(isles.flood, mask, (row, col), connectivity=4),
            opencv_floods(mask.view(np.uint8), (col, row)),
            lambda ours, area: np.count_nonzero(ours) == area,
        )


def thin_flood() -> Iterator[Race]:
    """A region that fills next to nothing of its box."""
    mask = np.eye(2048, dtype=bool) | np.eye(2048, k=1, dtype=bool)
    yield Race(
        "Flood a thin diagonal",
        "2048 x 2048",
        "two pixels wide",
        partial(isles.flood, mask, (0, 0), connectivity=4),
        opencv_floods(mask.view(np.uint8), (0, 0)),
        lambda ours, area: np.count_nonzero(ours) == area,
    )


def opencv_floods(image: np.ndarray, seed: tuple[int, int]) -> dict[str, Call]:
    """OpenCV's two ways to the same end: a fresh mask, or a fresh picture that is painted over."""

    def into_mask() -> int:
        mask = np.zeros((image.shape[0] + 2, image.shape[1] + 2), np.uint8)
        return cv2.floodFill(image, mask, seed, 2, flags=4 | cv2.FLOODFILL_MASK_ONLY)[0]

    return {
        "OpenCV: mask": into_mask,
        "OpenCV: copy": lambda: cv2.floodFill(image.copy(), None, seed, 2, flags=4)[0],
    }


def holes(workload: Workload) -> Iterator[Race]:
    yield Race(
        "Fill holes",
        workload.group,
        workload.name,
        partial(isles.fill_holes, workload.pixels),
        {"SciPy": partial(ndimage.binary_fill_holes, workload.pixels)},
        np.array_equal,
    )


def tiny() -> Iterator[Race]:
    for grain in (1, 4):
        mask = noise(0.5, grain, side=32)
        pixels = mask.view(np.uint8)
        yield Race(
            "Label image, 8, per call",
            "32 x 32",
            f"50%, grain {grain}",
            lambda mask=mask: isles.label(mask)[0],
            {"OpenCV": lambda pixels=pixels: cv2.connectedComponents(pixels)[1]},
            same_regions,
            calls=1000,
        )
