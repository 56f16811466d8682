"""The task graphs.

    chunk -> find -+-> faces  -> stitch -+-> unite -> shares -+-> label -> rim -> totals
                   +-> pieces -----------+                    |
                   +-> kept ----------------------------------+

The three results of finding have a task each, so that a worker fetches only the one it needs. A
label image starts at the right. Most tables end at the pieces, and paint no labels. Cleaning
deals out which pieces stay, in place of their labels.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate, product
from operator import itemgetter
from typing import Any

import dask.array as da
import numpy as np

from isles._arrays import Array
from isles._tables import Shape
from isles.dask import _cleaning, _tables, _tasks
from isles.dask._layers import Key, Layers
from isles.dask._tasks import Job, Place

# The final labels are dealt out through a tree, since a scheduler copies a result to every worker
# once many tasks need it.
_FAN_OUT = 8

Keys = dict[Shape, Key]


class Graph:
    """The tasks of one call on the chunks of an array."""

    def __init__(self, array: da.Array, job: Job, token: str) -> None:
        self.job, self.layers = job, Layers(token)
        self.sides: tuple[Shape, ...] = array.chunks
        self.starts = [list(accumulate(sides, initial=0)) for sides in self.sides]
        # Empty chunks take no part, so those on either side of one are neighbours.
        self.filled = [[at for at, side in enumerate(sides) if side] for sides in self.sides]
        self.chunks = list(product(*self.filled))
        self.keys = self.keys_of(array)

    def keys_of(self, array: da.Array) -> Keys:
        """The chunks of an array that is cut like this one, with any further axis whole."""
        name, rest = self.layers.read(array), (0,) * (array.ndim - len(self.sides))
        return {index: (name, *index, *rest) for index in self.chunks}

    def place(self, index: Shape) -> Place:
        origin = tuple(edges[at] for edges, at in zip(self.starts, index, strict=True))
        return Place(origin, tuple(sides[at] for sides, at in zip(self.sides, index, strict=True)))

    def find_pieces(
        self, measure: _tasks.Measure | None = None, greys: Keys | None = None, keeps: bool = True
    ) -> tuple[list[Key], list[Key]]:
        """Adds the work on chunks and cuts, and gives the keys of all pieces and of all links."""
        pieces = []
        for number, index in enumerate(self.chunks):
            work = partial(_tasks.find, self.job, number, self.place(index), measure, keeps)
            found = self.layers.add("find", index, work, self.keys[index], (greys or {}).get(index))
            self.layers.add("faces", index, itemgetter(0), found)
            pieces.append(self.layers.add("pieces", index, itemgetter(1), found))
        return pieces, list(self._stitch())

    def paint(self, united: Key) -> Keys:
        """Adds the tasks that give each chunk its final labels."""
        numbers = self.layers.add("numbers", (), itemgetter(0), united)
        return self._rewrite("label", self.job.label_type, _tasks.paint, numbers)

    def clean(self, steps: Mapping[str, Any], dtype: Any) -> Keys:
        """Adds the tasks that give each chunk without the regions that the steps drop."""
        job, add = self.job, self.layers.add
        links: list[Key] = []
        if job.by_label:
            pieces = [
                add("pieces", index, partial(_cleaning.find_ids, job, self.place(index)), key)
                for index, key in self.keys.items()
            ]
        else:
            pieces, links = self.find_pieces(partial(_cleaning.sizes, job))
        stays = add("judge", (), partial(_cleaning.judge, job, steps), pieces, links)
        return self._rewrite("clean", dtype, _cleaning.erase, stays)

    def _rewrite(self, step: str, dtype: Any, work: Callable[..., Array], news: Key) -> Keys:
        """Adds `work` on what was kept of each chunk, and on its item of the list `news`."""
        add = self.layers.add
        for index in product(*(range(len(sides)) for sides in self.sides)):
            shape = self.place(index).shape
            if 0 in shape:
                add(step, index, partial(np.empty, shape, dtype))
        results = {}
        for index, share in zip(self.chunks, self.deal(news, len(self.chunks)), strict=False):
            kept = self.keys[index]
            if not self.job.by_label:
                kept = add("kept", index, itemgetter(2), self.layers.key("find", index))
            task = partial(work, self.job, self.place(index))
            results[index] = add(step, index, task, kept, share)
        return results

    def measure_labels(self, tabling: _tables.Tabling, labels: Keys, greys: Keys) -> list[Key]:
        """Adds the totals of each chunk of a label image, with a halo from those before it."""
        needs_halo, totals = tabling.asked.native().needs_halo, []
        reaches = [
            [filled[max(at - needs_halo, 0) : at + 1] for at in range(len(filled))]
            for filled in self.filled
        ]
        for box in product(*reaches):
            *before, index = product(*box)
            if needs_halo:
                self.layers.add("rim", index, _tables.rim, labels[index])
            work = partial(tabling.of_labels, self.place(index))
            rims = [self.layers.key("rim", other) for other in before]
            totals.append(
                self.layers.add("totals", index, work, labels[index], rims, greys.get(index))
            )
        return totals

    def _stitch(self) -> Iterator[Key]:
        pairs = [[filled[at : at + 2] for at in range(len(filled))] for filled in self.filled]
        for box in product(*pairs):
            indices = list(product(*box))
            if len(indices) > 1:
                work = partial(_tasks.stitch, self.job, tuple(map(len, box)))
                faces = [self.layers.key("faces", index) for index in indices]
                yield self.layers.add("stitch", indices[0], work, faces)

    def deal(self, whole: Key, length: int, first: int = 0) -> Iterator[Key]:
        """Splits a list of this length into lists of one item, and gives their keys."""
        if length <= 1:
            yield whole
            return
        size = _FAN_OUT ** (math.ceil(math.log(length - 0.5, _FAN_OUT)) - 1)
        for start in range(0, length, size):
            part = min(size, length - start)
            take = itemgetter(slice(start, start + part))
            share = self.layers.add("share", (first + start, part), take, whole)
            yield from self.deal(share, part, first + start)
