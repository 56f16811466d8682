"""The races on distances, floods, cuts and local thresholds, and how those grow with the grid.

`python -m peers.separating`, in the folder above, runs them alone.
"""

import ctypes
import json
import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import edt
import numpy as np
import skimage
from scipy import ndimage
from skimage import feature, filters, segmentation

import isles
from isles.skimage._expand import expand_labels

from . import report
from .growth import status_bytes
from .race import Race, medians, run, use_cores
from .workloads import SIDE, smooth

HEADINGS = ["Work", "Grid", "ns per pixel", "Peak bytes per pixel, beyond input and output"]


def balls(shape: tuple[int, ...], radius: float, share: float) -> np.ndarray:
    """A label image of balls that cover about this share of the grid, and overlap a little."""
    rng, labels = np.random.default_rng(0), np.zeros(shape, np.int32)
    covered = count = 0
    while covered < share * labels.size:
        size, centre = radius * rng.uniform(0.7, 1.3), rng.random(len(shape)) * shape
        box = [
            slice(max(0, int(at - size)), min(side, int(at + size) + 2))
            for at, side in zip(centre, shape, strict=True)
        ]
        squares = sum((axis - at) ** 2 for axis, at in zip(np.ogrid[*box], centre, strict=True))
        free = (squares < size**2) & (labels[*box] == 0)
        if free.sum() > 0.85 * (squares < size**2).sum():
            count, covered = count + 1, covered + free.sum()
            labels[*box][free] = count
    return labels


def recipe(mask: np.ndarray, radius: int) -> np.ndarray:
    """What people write in place of `split`."""
    heights = ndimage.distance_transform_edt(mask)
    peaks = feature.peak_local_max(heights, min_distance=radius // 2, exclude_border=False)
    markers = np.zeros(mask.shape, np.int32)
    markers[*peaks.T] = np.arange(1, len(peaks) + 1)
    return segmentation.watershed(-heights, markers, mask.ndim, mask=mask)


def close(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.allclose(ours, theirs, rtol=1e-4)


def same_but_for_ties(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.array_equal(ours != 0, theirs != 0) and np.mean(ours != theirs) < 0.02


def as_many(ours: tuple[np.ndarray, int], theirs: np.ndarray) -> bool:
    return 0.8 < ours[1] / theirs.max() < 1.25


def one_marker_each(labels: np.ndarray) -> np.ndarray:
    ids = np.arange(1, labels.max() + 1)
    markers = np.zeros_like(labels)
    markers[*np.array(ndimage.center_of_mass(labels > 0, labels, ids)).round().astype(int).T] = ids
    return markers


def on_balls(name: str, labels: np.ndarray, radius: int) -> Iterator[Race]:
    mask, rank = labels > 0, f"{labels.ndim}-D"

    def race(work: str, *contest: object) -> Race:
        return Race(f"{work}, {rank}", "clumps", name, *contest)

    for pixels in mask, ~mask:
        opencv = partial(cv2.distanceTransform, pixels.view(np.uint8), cv2.DIST_L2, 0)
        peer = {"OpenCV": opencv} if labels.ndim == 2 else {"edt": partial(edt.edt, pixels)}
        work = "Distance" if pixels is mask else "Distance of the background"
        yield race(work, partial(isles.distance, pixels, threads=1), peer, close)
    by_label = partial(isles.distance, labels, by_label=True, threads=1)
    yield race("Distance by label", by_label, {"edt": partial(edt.edt, labels)}, close)

    markers = one_marker_each(labels)
    relief = -isles.distance(mask) + smooth(mask.shape, 1) / 10
    theirs = partial(segmentation.watershed, relief, markers, mask.ndim, mask=mask)
    ours = partial(isles.watershed, relief, markers, mask=mask)
    yield race("Watershed in a mask", ours, {"scikit-image": theirs}, same_but_for_ties)
    theirs = partial(recipe, mask, radius)
    yield race("Split", partial(isles.split, mask), {"scikit-image": theirs}, as_many)
    peer = {"scikit-image": partial(segmentation.expand_labels, labels, 5)}
    yield race("Grow", partial(isles.grow, labels, 5), peer, same_but_for_ties)
    yield race("expand_labels", partial(expand_labels, labels, 5), peer, np.array_equal)


def on_grey() -> Iterator[Race]:
    edges = filters.sobel(np.tile(skimage.data.coins(), (4, 3)))
    markers = np.zeros(edges.shape, np.int32)
    seeds = markers[16::32, 16::32]
    seeds[:] = np.arange(1, seeds.size + 1).reshape(seeds.shape)
    for relief in edges, (edges * 255).astype(np.uint8):
        yield Race(
            "Watershed of a gradient",
            "grey",
            f"coins, {relief.dtype}",
            partial(isles.watershed, relief, markers, connectivity=4),
            {"scikit-image": partial(segmentation.watershed, relief, markers)},
            same_but_for_ties,
        )
    page = np.tile(skimage.data.page(), (11, 6))[:SIDE, :SIDE].copy()
    for window in 25, 201:
        yield Race(
            "Sauvola",
            "grey",
            f"page, window {window}",
            partial(isles.threshold, page, "sauvola", dark=True, window=window),
            {"scikit-image": lambda w=window: page <= filters.threshold_sauvola(page, w)},
            np.array_equal,
        )


def auto() -> Iterator[Race]:
    """Against the flags that it chooses, so the ratio is the cost of choosing."""
    for tiles in (1, 1), (4, 3), (14, 11):
        coins = np.tile(skimage.data.coins(), tiles)
        keywords = {}
        for flag in isles.summary(coins, auto=True)["flags"][0].removeprefix("--").split(" --"):
            name, _, text = flag.partition(" ")
            is_number = text.replace(".", "").isdigit()
            keywords[name.replace("-", "_")] = json.loads(text) if is_number else text or True
        yield Race(
            "Auto",
            "grey",
            f"coins, {coins.shape[0]} x {coins.shape[1]}",
            partial(isles.count, coins, auto=True, threads=1),
            {"its flags": partial(isles.count, coins, threads=1, **keywords)},
            np.array_equal,
        )


def races() -> Iterator[Race]:
    for shape, radius, share in (
        ((SIDE, SIDE), 12, 0.25),
        ((SIDE, SIDE), 12, 0.5),
        ((SIDE, SIDE), 100, 0.4),
        ((128, 160, 160), 10, 0.25),
    ):
        yield from on_balls(f"radius {radius}, {share:.0%}", balls(shape, radius, share), radius)
    yield from on_grey()
    yield from auto()


def calls(labels: np.ndarray) -> dict[str, Callable[[], np.ndarray]]:
    mask, grey = labels > 0, labels.astype(np.uint8)
    relief = -isles.distance(mask)
    markers = labels * (relief < -6)
    return {
        "Distance": partial(isles.distance, mask),
        "Distance by label": partial(isles.distance, labels, by_label=True),
        "Watershed in a mask": partial(isles.watershed, relief, markers, mask=mask),
        "Watershed": partial(isles.watershed, isles.distance(~mask) + relief, markers),
        "Split": lambda: isles.split(mask)[0],
        "Grow": partial(isles.grow, labels, 5),
        "Sauvola": partial(isles.threshold, grey, "sauvola"),
    }


def scratch_bytes(path: Path, work: str) -> int:
    """What one call adds to a fresh process, less its result."""
    call = calls(np.load(path))[work]
    # The call would reuse, unseen, what was freed in making its input.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status_bytes("VmRSS")
    result = call()
    return status_bytes("VmHWM") - before - result.nbytes


def rows(scratch: Path) -> Iterator[list[str]]:
    path, clumps = scratch / "labels.npy", balls((SIDE, SIDE), 12, 0.4)
    for name, labels in ("clumps", clumps), ("ten of it", np.tile(clumps, (5, 2))):
        np.save(path, labels)
        for work, seconds in medians(calls(labels)).items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                peak = max(0, pool.apply(scratch_bytes, (path, work)))
            yield [work, name, f"{seconds / labels.size * 1e9:.2f}", f"{peak / labels.size:.2f}"]


if __name__ == "__main__":
    for race in races():
        print(report.line(run(race)), flush=True)
    use_cores(1)
    with tempfile.TemporaryDirectory() as folder:
        print(report.table(HEADINGS, rows(Path(folder))))
