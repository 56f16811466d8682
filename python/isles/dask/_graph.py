"""The task graphs.

    chunk -> survey -+-> faces  -> stitch -+-> unite -> shares -+-> paint
                     +-> pieces -----------+                    |
                     +-> kept ----------------------------------+

A survey's three results have a task each, so that a worker fetches only the one it needs.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, product
from operator import itemgetter
from typing import Any, SupportsFloat, SupportsIndex

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph

from isles._arrays import as_array, label_type
from isles._options import neighbours, query
from isles.dask import _tasks
from isles.dask._tasks import Job, Shape

Key = tuple[Any, ...]

# The final labels are dealt out through a tree, since a scheduler copies a result to every worker
# once many tasks need it.
_FAN_OUT = 8


def label(
    array: da.Array,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
) -> tuple[da.Array, da.Array]:
    """Number the connected regions of a Dask array, lazily.

    Parameters
    ----------
    array : dask.array.Array
        2 or 3 dimensions, in chunks of any known sizes.
    connectivity, by_value, background
        As for `isles.label`.

    Returns
    -------
    labels : dask.array.Array
        The labels that `isles.label` gives, in the input's chunks.
    count : dask.array.Array
        The number of regions, with no dimensions. Compute both in one call to share the work.

    Examples
    --------
    >>> import dask, dask.array as da
    >>> labels, count = isles.dask.label(da.eye(3, chunks=1))
    >>> labels.compute()
    array([[1, 0, 0],
           [0, 1, 0],
           [0, 0, 1]], dtype=int32)
    >>> int(count)
    1
    """
    graph = _Graph(array, connectivity, by_value, background, measuring=False)
    united = graph.add("unite", (), _tasks.unite, *graph.survey())
    graph.add("count", (), _tasks.count_of, united)
    count = da.Array(graph.finish("count"), graph.name("count"), (), np.int64)

    dtype = label_type(array.size)
    shares = graph.deal(graph.add("numbers", (), itemgetter(0), united), len(graph.chunks))
    for index in product(*map(range, array.numblocks)):
        if 0 in graph.shape_of(index):
            graph.add("label", index, partial(np.empty, graph.shape_of(index), dtype))
    for index, share in zip(graph.chunks, shares, strict=False):
        kept = graph.add("kept", index, itemgetter(2), graph.key("survey", index))
        paint = partial(_tasks.paint, graph.job, graph.shape_of(index))
        graph.add("label", index, paint, kept, share)
    meta = np.empty((0,) * array.ndim, dtype)
    return da.Array(graph.finish("label"), graph.name("label"), array.chunks, meta=meta), count


def measure(
    array: da.Array,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
) -> Delayed:
    """Measure the connected regions of a Dask array, lazily and without making a label image.

    Parameters
    ----------
    array, connectivity, by_value, background
        As for `isles.dask.label`.

    Returns
    -------
    dask.delayed.Delayed
        Its ``compute()`` gives what `isles.measure` gives: area, box, centroid and value.

    Examples
    --------
    >>> import dask.array as da
    >>> table = isles.dask.measure(da.eye(3, chunks=1)).compute()
    >>> table["area"], table["centroid_row"]
    (array([3]), array([1.]))
    """
    graph = _Graph(array, connectivity, by_value, background, measuring=True)
    if array.size * max(array.shape) >= 2**64:
        raise ValueError(f"array is too large for exact centroids: its shape is {array.shape}")
    table = graph.add("measure", (), partial(_tasks.merge_tables, graph.job), *graph.survey())
    return Delayed(table, graph.finish("measure"), layer=graph.name("measure"))


class _Graph:
    """The tasks of one call, as they are added."""

    def __init__(
        self,
        array: da.Array,
        connectivity: SupportsIndex | None,
        by_value: bool,
        background: SupportsFloat | None,
        *,
        measuring: bool,
    ) -> None:
        _check(array)
        # Trying the options on no cells raises now what the tasks would raise later.
        empty = as_array(np.empty((0,) * array.ndim, array.dtype), "array")
        query(empty, connectivity, by_value, background)
        connectivity = neighbours(connectivity, array.ndim)

        self.array, self.measuring = array, measuring
        self.job = Job(array.shape, array.dtype, connectivity, by_value, background)
        self.token = tokenize(array.name, connectivity, by_value, background, measuring)
        self.tasks: dict[Any, Any] = {}
        self.graph: HighLevelGraph = array.dask
        self.top: set[str] = set(array.__dask_layers__())
        self.sides: tuple[Shape, ...] = array.chunks
        # Empty chunks take no part, so those on either side of one are neighbours.
        self.filled = [[at for at, side in enumerate(sides) if side] for sides in self.sides]
        self.chunks = list(product(*self.filled))

    def name(self, step: str) -> str:
        return f"isles-{step}-{self.token}"

    def key(self, step: str, index: Shape) -> Key:
        return (self.name(step), *index)

    def add(self, step: str, index: Shape, *task: Any) -> Key:
        key = self.key(step, index)
        self.tasks[key] = task
        return key

    def finish(self, step: str) -> HighLevelGraph:
        """Makes a layer of the new tasks, which end in `step`, and gives the graph up to there."""
        name, below = self.name(step), self.graph
        self.graph = HighLevelGraph(
            {**below.layers, name: self.tasks}, {**below.dependencies, name: self.top}
        )
        self.tasks, self.top = {}, {name}
        return self.graph

    def shape_of(self, index: Shape) -> Shape:
        return tuple(sides[at] for sides, at in zip(self.sides, index, strict=True))

    def survey(self) -> tuple[list[Key], list[Key]]:
        """Adds the work on chunks and cuts, and gives the keys of all pieces and of all links."""
        starts = [list(accumulate(sides, initial=0)) for sides in self.sides]
        pieces = []
        for number, index in enumerate(self.chunks):
            origin = tuple(edges[at] for edges, at in zip(starts, index, strict=True))
            place = (number, origin, self.shape_of(index))
            work = partial(_tasks.survey, self.job, *place, self.measuring)
            surveyed = self.add("survey", index, work, (self.array.name, *index))
            self.add("faces", index, itemgetter(0), surveyed)
            pieces.append(self.add("pieces", index, itemgetter(1), surveyed))
        return pieces, list(self._stitch())

    def _stitch(self) -> Iterator[Key]:
        pairs = [[filled[at : at + 2] for at in range(len(filled))] for filled in self.filled]
        for box in product(*pairs):
            indices = list(product(*box))
            if len(indices) > 1:
                work = partial(_tasks.stitch, self.job, tuple(map(len, box)))
                faces = [self.key("faces", index) for index in indices]
                yield self.add("stitch", indices[0], work, faces)

    def deal(self, whole: Key, length: int, first: int = 0) -> Iterator[Key]:
        """Splits a list of this length into lists of one item, and gives their keys."""
        if length <= 1:
            yield whole
            return
        size = _FAN_OUT ** (math.ceil(math.log(length - 0.5, _FAN_OUT)) - 1)
        for start in range(0, length, size):
            part = min(size, length - start)
            take = itemgetter(slice(start, start + part))
            share = self.add("share", (first + start, part), take, whole)
            yield from self.deal(share, part, first + start)


def _check(array: object) -> None:
    if not isinstance(array, da.Array):
        raise TypeError(
            f"array must be a Dask array, not {type(array).__name__}: use dask.array.from_array"
        )
    if array.ndim not in (2, 3):
        raise ValueError(f"array must have 2 or 3 dimensions, not {array.ndim}")
    if any(map(math.isnan, array.shape)):
        raise ValueError("array has chunks of unknown sizes: call array.compute_chunk_sizes()")
