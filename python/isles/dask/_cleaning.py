"""The tasks that drop regions. Each chunk gives its pieces' sizes, and the library judges them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from isles import _native
from isles._arrays import Array, marked, unmask
from isles._job import Call
from isles._options import held_as
from isles.dask._tasks import Job, Pieces, Place, kept_pixels, unite


def sizes(job: Job, place: Place, pieces: _native.Regions, _greys: object = None) -> Array:
    """Two rows: the area of each piece of a chunk, and whether it lies on the array's edge."""
    return _sizes(job, place, _columns(pieces))


def find_ids(job: Job, place: Place, chunk: object) -> Pieces:
    """The pieces of a chunk of a label image, with their ids as values."""
    columns = _columns(job.find(place.pixels(chunk, job.dtype)))
    return Pieces(np.empty(0, np.int64), columns["label"], _sizes(job, place, columns))


def _columns(pieces: _native.Regions) -> dict[str, Array]:
    return {name: entries for name, entries, *_ in pieces.tabulate()[0]}


def _sizes(job: Job, place: Place, columns: Mapping[str, Array]) -> Array:
    on_border = np.zeros(len(columns["area"]), bool)
    axes = ("plane", "row", "col")[-len(job.shape) :]
    for axis, first, side in zip(axes, place.origin, job.shape, strict=True):
        start, stop = columns[f"{axis}_start"], columns[f"{axis}_stop"]
        # An axis of length 1 has no border.
        if side > 1 or max(job.shape) == 1:
            on_border |= (first + start == 0) | (first + stop == side)
    return np.stack([columns["area"], on_border])


def judge(
    job: Job, steps: Mapping[str, Any], chunks: Sequence[Pieces], links: Sequence[Array]
) -> list[Array]:
    """For each chunk, whether each of its pieces stays."""
    if not chunks:
        return []
    totals = [pieces.totals for pieces in chunks if pieces.totals is not None]
    piece_areas, on_border = np.concatenate(totals, axis=1)
    # Only which values are equal matters, and by label their order.
    values = [pieces.values for pieces in chunks if pieces.values is not None]
    distinct, classes = np.unique(np.concatenate(values or [np.empty(0)]), return_inverse=True)
    if job.by_label:
        regions, count = classes, len(distinct)
    else:
        labels, count = unite(chunks, links)
        regions = np.concatenate(labels) - 1

    areas, region_classes, borders = np.zeros((3, count), np.uint64)
    np.add.at(areas, regions, piece_areas.astype(np.uint64))
    borders[regions[on_border != 0]] = 1
    if values:
        region_classes[regions] = classes
    stays = _native.sift(
        Call(np.empty((0, 0), job.dtype), steps).job, areas, region_classes, borders
    )[regions]
    return np.split(stays, np.cumsum([part.shape[1] for part in totals[:-1]], dtype=int))


def erase(job: Job, place: Place, kept: object, stays: Sequence[Array]) -> Array:
    """Labels what was kept of a chunk again, and gives it without the pieces that go."""
    pixels = kept_pixels(job, place, kept)
    remaining = marked(job.find(pixels).only(stays[0].tobytes()), pixels)
    if job.is_mask:
        return remaining
    (values, missing), result = unmask(pixels), pixels.copy(order="K")
    dropped = ~remaining & (values == values) & (True if missing is None else ~missing)
    filler = held_as(pixels.dtype, job.background)
    if filler is None and not np.ma.isMaskedArray(result) and dropped.any():
        raise ValueError(
            f"dropped pixels need a background of {pixels.dtype}, not {job.background!r}"
        )
    if dropped.any():
        result[dropped] = np.ma.masked if filler is None else filler
    return result
