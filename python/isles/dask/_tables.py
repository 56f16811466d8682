"""The tasks that measure. The library sums up each chunk, and merges the totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from isles import _native
from isles._arrays import Array, as_array
from isles._options import query
from isles._tables import Channel, Request, Shape, Table, as_dict, channels
from isles.dask._tasks import Job, Pieces, Place, unite

# For each set of axes, a chunk's last layer along all of them.
Rim = dict[tuple[bool, ...], Array]


@dataclass(frozen=True)
class Tabling:
    """What all measuring tasks of one call have in common."""

    job: Job
    asked: Request
    grey_dtype: np.dtype[Any]
    grey_channels: Shape
    """The length of the intensities' axis of channels, if they have one."""
    is_own_grey: bool

    def of_pieces(self, place: Place, pieces: _native.Regions, greys: object) -> Array:
        """The totals of a chunk that was labelled alone."""
        return pieces.totals_of_pieces(
            self.asked.native(), place.origin, self._channels(place, greys)
        )

    def of_labels(self, place: Place, chunk: object, rims: Sequence[Rim], greys: object) -> Array:
        """The totals of a chunk of a label image. `rims` are of the chunks just before it."""
        job = self.job
        labels = place.pixels(chunk, job.dtype if job.by_label else None)
        if rims:
            labels = _with_halo(labels, [start > 0 for start in place.origin], rims)
        background = job.background if job.by_label else 0
        question = query(labels, job.connectivity, False, background, 1, by_label=True)
        return question.totals_of_ids(
            self.asked.native(), place.origin, self._channels(place, greys)
        )

    def of_nothing(self) -> Array:
        """The totals of a chunk with no pixels."""
        none = (0,) * len(self.job.shape)
        labels = np.empty(none, self.job.dtype if self.job.by_label else np.int32)
        greys = np.empty(none + self.grey_channels, self.grey_dtype)
        return self.of_labels(Place(none, none), labels, [], greys)

    def _channels(self, place: Place, greys: object) -> list[Channel]:
        if not self.asked.needs_greys:
            return []
        pixels = place.pixels(greys, self.grey_dtype, self.grey_channels)
        # The masked pixels of the image itself belong to no region.
        return channels(np.asarray(pixels) if self.is_own_grey else pixels, place.shape)


def rim(chunk: object) -> Rim:
    labels = as_array(chunk, "a chunk")
    sets = list(product((True, False), repeat=labels.ndim))[:-1]
    return {
        axes: labels[tuple(slice(-1 if cut else 0, None) for cut in axes)].copy() for axes in sets
    }


def _with_halo(labels: Array, has_halo: Sequence[bool], rims: Sequence[Rim]) -> Array:
    """`rims` are in the row-major order of their chunks, and this one would be the last."""
    places = list(product(*((True, False) if has else (False,) for has in has_halo)))
    parts = [*(rim[axes] for rim, axes in zip(rims, places, strict=False)), labels]
    shape = np.add(labels.shape, has_halo)
    is_masked = any(map(np.ma.isMaskedArray, parts))
    whole: Array = (np.ma.empty if is_masked else np.empty)(shape, labels.dtype)
    for part, axes in zip(parts, places, strict=True):
        sides = zip(axes, has_halo, strict=True)
        whole[tuple(slice(1) if cut else slice(int(has), None) for cut, has in sides)] = part
    return whole


def merge_pieces(tabling: Tabling, chunks: Sequence[Pieces], links: Sequence[Array]) -> Table:
    """The table of chunks that were labelled and summed up alone."""
    labels, _ = unite(chunks, links)
    totals = [pieces.totals for pieces in chunks if pieces.totals is not None]
    return _table(tabling, totals, labels, _values(tabling.job, chunks, labels))


def merge(
    tabling: Tabling,
    totals: Sequence[Array],
    chunks: Sequence[Pieces] = (),
    labels: Sequence[Array] = (),
) -> Table:
    """The table of a label image. If that was painted, `chunks` and `labels` are what it was of."""
    return _table(tabling, totals, [], _values(tabling.job, chunks, labels))


def _values(job: Job, chunks: Sequence[Pieces], labels: Sequence[Array]) -> Array | None:
    if not job.by_value or job.is_split:
        return None
    count = max((int(final.max(initial=0)) for final in labels), default=0)
    values = np.empty(count, job.dtype.newbyteorder("="))
    for pieces, final in zip(chunks, labels, strict=False):
        values[final - 1] = pieces.values
    return values


def _table(
    tabling: Tabling, totals: Sequence[Array], labels: Sequence[Array], values: Array | None
) -> Table:
    merged = tabling.asked.native().merge(
        totals or [tabling.of_nothing()], labels, tabling.job.shape
    )
    columns = [column for column in merged[0] if column[0] != "value"]
    if values is not None:
        columns.insert(2 + 3 * len(tabling.job.shape), ("value", values, None, "value"))
    # A Dask array does not say for certain whether its chunks are masked.
    is_masked = any(missing is not None for _, _, missing, _ in columns)
    like = np.ma.MaskedArray(np.empty(1, tabling.grey_dtype), [True] if is_masked else np.ma.nomask)
    return as_dict((columns, merged[1]), None, like)
