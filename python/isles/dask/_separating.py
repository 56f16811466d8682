"""From a grey array to one that the graphs can label: its mask, or the pieces of a split.

The library does each step on a chunk with its halo, as it would on a whole array.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, SupportsFloat, SupportsIndex, TypedDict

import dask.array as da
import numpy as np

from isles import _label
from isles._arrays import Array
from isles._clean import cleaned
from isles._job import Call
from isles._tables import Shape


class Choosing(TypedDict, total=False):
    """The keywords of `isles.threshold`."""

    threshold: str | SupportsFloat | None
    dark: bool
    smooth: SupportsFloat | None
    flatten: SupportsIndex | None
    peak_share: SupportsFloat | None
    window: SupportsIndex | None


class Separating(Choosing, total=False):
    """Those, and the steps of `isles.clean` that can be done in chunks."""

    fill_holes: bool
    max_hole: SupportsIndex | None
    split: bool
    split_depth: float | None


def chosen(array: da.Array, options: Mapping[str, Any]) -> da.Array:
    """The mask of a threshold. If that is automatic, the array is read now."""
    options = {**options, "pages": "volume" if array.ndim == 3 else None}
    # A chunk's job is not held to a limit either.
    call = Call(np.empty((0,) * array.ndim, array.dtype), {**options, "max_memory": 1 << 60})
    edges = list(pairwise(dict.fromkeys(accumulate(array.chunks[0], initial=0))))

    def read(nth: int) -> Any:
        return Call(array[slice(*edges[nth])].compute(), options).source

    found = call.job.settle(call.source, array.shape, len(edges), read)
    settled, reach, step = call.warned(found)
    halos = [reach] * array.ndim
    if step > 1:
        # Sliding sums of floats are rounded alike only if they start at the same places.
        height = -(-max(array.chunks[0]) // step) * step
        array = array.rechunk((height, *[-1] * (array.ndim - 1)))
        halos[0] = -(-reach // step) * step
    return _with_halos(array, halos, partial(_choose, options, settled), bool)


def _choose(options: Mapping[str, Any], settled: Any, pixels: Array, _halos: object) -> Array:
    call = Call(pixels, {**options, "threads": 1})
    call.job = call.job.settled(settled)
    return np.asarray(cleaned(call))


def with_data(pixels: Array) -> Array:
    known: Array = np.ma.filled(pixels == pixels, False)
    return known


def split_pieces(mask: da.Array, halo: int, options: Mapping[str, Any]) -> da.Array:
    """The pieces of a split, which are numbered from 1 within each region."""
    options = {**options, "threads": 1, "pages": "volume" if mask.ndim == 3 else None}
    return _with_halos(mask, [halo] * mask.ndim, partial(_split, halo, options), np.uint32)


def _split(halo: int, options: Mapping[str, Any], mask: Array, halos: Sequence[Shape]) -> Array:
    whole: dict[str, Any] = {**options, "split": False, "split_depth": None}
    regions, count = _label.label(mask, **whole)
    is_own = np.zeros(count + 1, bool)
    is_own[regions[_own(mask.shape, halos)]] = True
    is_own[0] = False
    for axis, depths in enumerate(halos):
        rims = [end for end, depth in zip((0, -1), depths, strict=True) if depth]
        if is_own[regions.take(rims, axis)].any():
            raise ValueError(
                f"a region reaches {halo} pixels beyond a chunk, so it cannot be split: raise halo"
            )
    labels, count = _label.label(mask, **options)
    owners = np.zeros(count + 1, regions.dtype)
    owners[labels] = regions
    order = np.argsort(owners, kind="stable")
    numbers = np.empty(count + 1, np.uint32)
    numbers[order] = np.arange(count + 1) - np.searchsorted(owners[order], owners[order]) + 1
    numbers[0] = 0
    return numbers[labels]


Work = Callable[[Array, Sequence[Shape]], Array]


def _with_halos(array: da.Array, halos: Sequence[int], work: Work, dtype: Any) -> da.Array:
    """`work` gets each chunk with its halo, and the depth of that at both ends of each axis."""
    array = array.rechunk(tuple(map(_at_least, array.chunks, halos)))
    depths = [halo * (count > 1) for halo, count in zip(halos, array.numblocks, strict=True)]
    padded = da.overlap.overlap(array, dict(enumerate(depths)), "none") if any(depths) else array
    task = partial(_trimmed, work, depths, array.numblocks)
    meta = np.empty((0,) * array.ndim, dtype)
    result: da.Array = padded.map_blocks(task, chunks=array.chunks, meta=meta, dtype=dtype)
    return result


def _at_least(sides: Shape, least: int) -> Shape:
    """Joins chunks until each is so long, unless all together are not."""
    joined, rest = [], 0
    for side in sides:
        rest += side
        if rest >= max(least, 1):
            joined.append(rest)
            rest = 0
    return (*joined[:-1], sum(joined[-1:]) + rest)


def _trimmed(
    work: Work, depths: Sequence[int], counts: Shape, pixels: Array, block_id: Shape = ()
) -> Array:
    places = zip(depths, block_id, counts, strict=True)
    halos = [(depth * (at > 0), depth * (at + 1 < count)) for depth, at, count in places]
    return work(pixels, halos)[_own(pixels.shape, halos)].copy()


def _own(shape: Shape, halos: Sequence[Shape]) -> tuple[slice, ...]:
    sides = zip(shape, halos, strict=True)
    return tuple(slice(before, side - after) for side, (before, after) in sides)
