"""The tasks that label. Each is a pure function of NumPy arrays, so Dask may repeat any of them.

A *piece* is a region of one chunk. Its id holds the chunk's number in the high 32 bits and its
label in the low 32.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from isles import _native
from isles._arrays import Array, as_array, label_type, order_of
from isles._options import query
from isles._tables import Shape, values_at


@dataclass(frozen=True)
class Job:
    """What all tasks of one call have in common."""

    shape: Shape
    dtype: np.dtype[Any]
    connectivity: int | None
    by_value: bool
    by_label: bool
    background: Any
    is_split: bool = False
    """Whether the values only number the pieces of a split."""

    @property
    def label_type(self) -> type[np.signedinteger[Any]]:
        return label_type(math.prod(self.shape))

    @property
    def is_mask(self) -> bool:
        return not (self.by_value or self.by_label)

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of the same job on one machine."""
        names = ("connectivity", "by_value", "by_label", "background")
        return {name: getattr(self, name) for name in names}

    def find(self, pixels: Array) -> _native.Regions:
        # Dask keeps the cores busy, so each task takes one thread.
        options = self.connectivity, self.by_value, self.background
        return query(pixels, *options, 1, self.by_label).label()


class Place(NamedTuple):
    """Where a chunk lies."""

    origin: Shape
    shape: Shape

    def pixels(self, chunk: object, dtype: np.dtype[Any] | None, more: Shape = ()) -> Array:
        """The chunk, if it is as its array declares. It may have `more` axes."""
        origin, shape = self.origin, self.shape + more
        pixels = np.asanyarray(chunk) if more else as_array(chunk, "a chunk")
        if pixels.shape != shape:
            raise ValueError(
                f"the chunk at {origin} has the shape {pixels.shape}, but declares {shape}"
            )
        if dtype is not None and not np.can_cast(pixels.dtype, dtype):
            raise TypeError(f"the chunk at {origin} is of {pixels.dtype}, but declares {dtype}")
        return pixels if dtype is None else pixels.astype(dtype, copy=False)


@dataclass(frozen=True)
class Faces:
    """For each axis, a chunk's first and last layer, stacked along a new first axis."""

    chunk: int
    labels: list[Array]
    values: list[Array] | None


@dataclass(frozen=True)
class Pieces:
    """A chunk's regions in label order, in the whole array's coordinates."""

    first_pixels: Array
    values: Array | None
    totals: Array | None = None
    nonzero: float | None = None
    """The one value beside 0 that the chunk of a mask has."""


Measure = Callable[[Place, _native.Regions, object], Array]


def find(
    job: Job,
    number: int,
    place: Place,
    measure: Measure | None,
    keeps: bool,
    chunk: object,
    greys: object,
) -> tuple[Faces, Pieces, Array | None]:
    """Labels a chunk. If it `keeps`, the last result is what it takes to label it again."""
    pixels, (origin, shape) = place.pixels(chunk, job.dtype if job.by_value else None), place
    regions = job.find(pixels)
    labels = np.empty(shape, np.uint32, order_of(pixels))
    regions.paint(labels)
    faces = Faces(number, _ends(labels), _ends(np.asarray(pixels)) if job.by_value else None)

    local = regions.first_pixels()
    indices = np.add(np.unravel_index(local, shape), np.reshape(origin, (-1, 1)))
    first_pixels = np.asarray(np.ravel_multi_index(tuple(indices), job.shape), np.int64)
    values = values_at(pixels, local) if job.by_value else None
    nonzero = query(pixels).only_nonzero() if job.is_mask and pixels.dtype != bool else None
    pieces = Pieces(
        first_pixels, values, measure(place, regions, greys) if measure else None, nonzero
    )
    if not keeps:
        return faces, pieces, None
    return faces, pieces, pixels if job.by_value else np.packbits(labels != 0, -1)


def kept_pixels(job: Job, place: Place, kept: Any) -> Array:
    """The pixels of what `find` kept of a chunk. By label, that is the chunk itself."""
    return (
        np.unpackbits(kept, -1, place.shape[-1]) if job.is_mask else place.pixels(kept, job.dtype)
    )


def _ends(pixels: Array) -> list[Array]:
    return [np.moveaxis(pixels, axis, 0)[[0, -1]] for axis in range(pixels.ndim)]


def stitch(job: Job, spans: Shape, chunks: Sequence[Faces]) -> Array:
    """Pairs of pieces that meet across the cuts after the first of `chunks`.

    `chunks` is a box of 1 or 2 chunks on each axis, as `spans` says, in row-major order. Two pixels
    that touch across an edge or a corner lie within one pixel of the first chunk's face, so a rim
    of one pixel from the further chunks is enough.
    """
    box = dict(zip(product(*map(range, spans)), chunks, strict=True))
    cuts = [axis for axis, span in enumerate(spans) if span == 2]
    return np.concatenate([_stitch_cut(job, box, spans, axis) for axis in cuts])


def _stitch_cut(job: Job, box: dict[Shape, Faces], spans: Shape, axis: int) -> Array:
    first = box[(0,) * len(spans)]
    rims = np.subtract(spans[:axis] + spans[axis + 1 :], 1)
    shape = (2, *np.add(first.labels[axis].shape[1:], rims))
    labels, ids = np.empty(shape, np.uint32), np.empty(shape, np.uint64)
    values = np.empty(shape, job.dtype) if job.by_value else None
    for place, faces in box.items():
        layer, across = place[axis], place[:axis] + place[axis + 1 :]
        sides = zip(across, first.labels[axis].shape[1:], strict=True)
        target: Any = (layer, *(slice(side, None) if far else slice(side) for far, side in sides))
        source: Any = (1 - layer, *(slice(1) if far else slice(None) for far in across))
        labels[target], ids[target] = faces.labels[axis][source], faces.chunk << 32
        if values is not None and faces.values:
            values[target] = faces.values[axis][source]
    joint = job.find(labels if values is None else np.ma.MaskedArray(values, labels == 0))
    return _native.links(joint, (ids | labels).ravel())


def unite(chunks: Sequence[Pieces], links: Sequence[Array]) -> tuple[list[Array], int]:
    """For each chunk, the final label of each of its pieces. Then the number of regions."""
    # The chunks of a mask must also agree on their one value.
    query(np.array([0, *(pieces.nonzero or 0 for pieces in chunks)])).only_nonzero()
    counts = [len(pieces.first_pixels) for pieces in chunks]
    numbers, count = _native.unite(
        counts,
        np.concatenate([np.empty(0, np.int64), *(pieces.first_pixels for pieces in chunks)]),
        np.concatenate([np.empty(0, np.uint64), *links]),
    )
    return np.split(numbers, np.cumsum(counts[:-1], dtype=int)), count


def count_of(united: tuple[list[Array], int]) -> Array:
    return np.array(united[1], np.int64)


def paint(job: Job, place: Place, kept: Array, numbers: Sequence[Array]) -> Array:
    """Labels what `find` kept of a chunk again, and gives the pieces their final labels."""
    pixels = kept_pixels(job, place, kept)
    labels = np.empty(place.shape, job.label_type, order_of(pixels))
    job.find(pixels).paint(labels)
    _native.renumber(labels, np.concatenate([[0], *numbers]))
    return labels
