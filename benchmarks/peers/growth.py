"""Peak memory, and how it and the time for each pixel grow with the grid."""

import multiprocessing
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

import isles

from .arrays import our_labeller, peer_labellers
from .race import Call, medians
from .workloads import Workload

HEADINGS = ["Grid", "Contender", "ns per pixel", "Peak bytes per pixel, output included"]


Contenders = Callable[[np.ndarray], dict[str, Call]]


def labellers(mask: np.ndarray) -> dict[str, Call]:
    workload = Workload("", "", mask)
    floor = partial(mask.astype, np.int32)
    return {"isles": our_labeller(workload, 8), "floor": floor, **peer_labellers(workload, 8)}


def hole_fillers(mask: np.ndarray) -> dict[str, Call]:
    return {
        "isles": partial(isles.fill_holes, mask),
        "isles.ndimage": partial(isles.ndimage.binary_fill_holes, mask),
        "SciPy": partial(ndimage.binary_fill_holes, mask),
    }


def checkerboard(side: int) -> np.ndarray:
    """The most holes that a picture can have."""
    return np.tile(np.eye(2, dtype=bool), (side // 2, side // 2))


def status_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def peak_bytes(path: Path, contenders: Contenders, name: str) -> int:
    """What one call adds to a fresh process, whose allocator has nothing to reuse."""
    mask = np.load(path)
    contenders(mask[:64, :64].copy())[name]()
    Path("/proc/self/clear_refs").write_text("5")
    before = status_bytes("VmRSS")
    result = contenders(mask)[name]()
    peak = status_bytes("VmHWM")
    del result
    return peak - before


def rows(workload: Workload, scratch: Path) -> Iterator[list[str]]:
    path = scratch / "mask.npy"
    for name, mask, contenders in (
        (workload.name, workload.pixels, labellers),
        ("ten of it", np.tile(workload.pixels, (5, 2)), labellers),
        ("holes of a checkerboard", checkerboard(4000), hole_fillers),
    ):
        np.save(path, mask)
        for contender, seconds in medians(contenders(mask)).items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                peak = pool.apply(peak_bytes, (path, contenders, contender))
            yield [name, contender, f"{seconds / mask.size * 1e9:.2f}", f"{peak / mask.size:.2f}"]
