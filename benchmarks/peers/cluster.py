"""Dask arrays: labelling beside dask-image, and the cost of building a large graph."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dask
import dask.array as da
import dask_image.ndmeasure
import numpy as np

import isles.dask

from .race import Race, same_regions

HEADINGS = ["Graph", "Chunks", "Seconds to build", "Tasks per chunk"]
THREADS = 2


def computed(label: Callable[..., Any], *arguments: Any) -> np.ndarray:
    """Build the graph and run it, since a user waits for both."""
    labels, _ = dask.compute(*label(*arguments), scheduler="threads", num_workers=THREADS)
    return labels


def races() -> Iterator[Race]:
    """There is one workload, since the peer takes seconds. Noise has many pieces to unite."""
    array = da.from_array(np.random.default_rng(0).random((4096, 4096)) < 0.5, chunks=1024)
    yield Race(
        f"dask label, {THREADS} threads",
        "noise",
        "4096 x 4096 in 16 chunks",
        partial(computed, isles.dask.label, array),
        {"dask-image": partial(computed, dask_image.ndmeasure.label, array, np.ones((3, 3)))},
        same_regions,
        threads=THREADS,
    )


def rows() -> Iterator[list[str]]:
    """The tasks are those that isles adds to the input's own."""
    array = da.zeros((256, 256, 256), chunks=8, dtype=bool)
    builders = {
        "label": lambda: isles.dask.label(array)[0],
        "measure": partial(isles.dask.measure, array),
    }
    for name, build in builders.items():
        start = time.perf_counter()
        graph = build().dask
        seconds = time.perf_counter() - start
        tasks = (len(graph) - len(array.dask)) / array.npartitions
        yield [f"`isles.dask.{name}`", f"{array.npartitions:,}", f"{seconds:.2f}", f"{tasks:.1f}"]
