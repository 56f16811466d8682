"""Labelling and counting."""

# The types of inner functions would else be worked out in every call.
from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from isles._arrays import Array, label_type, paint_into
from isles._job import Call, shortcut
from isles._keywords import Grid, Grids, Options, Pages, Path, Unpack
from isles._native import count_plain, label_plain
from isles._options import held_as
from isles._tables import Shape, Table

Labels = NDArray[np.integer[Any]]


@overload
def label(
    image: Grid,
    *,
    pages: Literal["volume"] | None = None,
    out: Labels | None = None,
    **options: Unpack[Options],
) -> tuple[Labels, int]: ...
@overload
def label(
    image: Grid, *, pages: Literal["each"], out: Labels | None = None, **options: Unpack[Options]
) -> tuple[Labels, NDArray[np.int64]]: ...
def label(
    image: Grid,
    *,
    pages: Pages | None = None,
    out: Labels | None = None,
    **options: Unpack[Options],
) -> tuple[Labels, int | NDArray[np.int64]]:
    """Number the connected regions of an array or a file.

    Parameters
    ----------
    image : array_like, Image, str or path-like
        Booleans, integers or floats in 1 to 3 dimensions, a Pillow image or a file. With no keyword
        that chooses, it must be a mask: 0 and one other value. NaN and masked pixels belong to no
        region.
    auto : bool
        Find the compact objects in a raw picture or volume. It chooses the polarity, filters,
        threshold, split and least area, except those that are given. `summary` tells its choices.
    diameter : float, optional
        Tells `auto` the objects' usual width, in pixels.
    threshold : str or number, optional
        The foreground is above this: a number; ``"otsu"``, ``"li"``, ``"triangle"`` or
        ``"sauvola"``; or ``"LO..HI"``, for above LO and at most HI.
    dark : bool
        The foreground is the other side: 0, or at or below the threshold.
    smooth, flatten, peak_share, window : optional
        Filters before the threshold, as for `isles.threshold`.
    foreground : number, str or sequence, optional
        The foreground is these values: numbers, characters, or colours such as ``"#ff0000"``.
    tolerance : float, optional
        Widens `foreground` to the pixels whose every channel lies within this much of a value.
    by_value : bool
        Join neighbours only if their values are equal.
    by_label : bool
        The image is a label image: each value is one region, connected or not, and keeps its id.
        Ids are integers, or floats that are whole.
    background : number, str or None
        By value or by label, the value that belongs to no region, which is 0 by default. With None,
        every value has regions.
    connectivity : int, optional
        The number of neighbours of a pixel: 4 or 8, and in a volume 6, 18 or 26. The default is
        the greatest. 4 or 8 takes a volume that is one voxel thick for a picture.
    pages : "each" or "volume", optional
        With "each", the first axis holds separate pictures or volumes, which are spread over the
        threads. Labels start from 1 in each, counts come as an array, and tables have ``page``.
        "volume" says that a last axis of 3 or 4 holds no colours.
    threads : int, optional
        The most threads to use. The default is one for each core. It never changes the result.
    out : ndarray, optional
        An array of integers, of the image's shape, to hold the labels. It may be the image.
    **options
        Those of `read`, the spacing and the steps of `clean`, and the second grids of `measure`.

    Returns
    -------
    labels : ndarray
        0 for the background, and 1 to `count` in the row-major order of the regions' first pixels.
        It is `out`, or else int32 (int64 from 2**31 pixels on) in the image's memory order.
        By label it has the image's ids, background and integer type, or int64 for floats.
    count : int
        The number of regions, or an array of those of each page.

    Raises
    ------
    OverflowError
        If the type of `out` cannot hold the count. `out` is then unchanged.

    Examples
    --------
    >>> image = [[7, 7, 0],
    ...          [0, 5, 0],
    ...          [5, 0, 0]]
    >>> isles.label(image, threshold=0)
    (array([[1, 1, 0],
            [0, 1, 0],
            [1, 0, 0]], dtype=int32), 1)
    >>> isles.label(image, by_value=True, connectivity=4)
    (array([[1, 1, 0],
            [0, 2, 0],
            [3, 0, 0]], dtype=int32), 3)
    """
    if out is None and (labelled := shortcut(label_plain, image, pages, options)):
        return labelled
    call = Call(image, {**options, "pages": pages})
    if out is not None:
        _check_out(out)
        has_ids = options.get("by_label") or options.get("minus") is not None
        if call.lent is not None and not call.is_each and not has_ids:
            # The regions do not borrow the image, so `out` may be that.
            regions = call.warned(call.job.regions(call.source))
            _check_shape(out, call.shaped(np.broadcast_to(0, regions.shape)).shape)
            paint_into(
                regions, out.reshape(regions.shape) if out.ndim != len(regions.shape) else out
            )
            return out, regions.count
    made = []

    def allocate(shape: Shape, values: np.dtype[Any] | None, *_: object) -> tuple[Array, None]:
        dtype: Any = label_type(math.prod(shape))
        if values is not None and options.get("by_label"):
            dtype = values if values.kind in "iu" else np.int64
        made.append(call.empty(shape, dtype))
        return made[0], None

    counts = call.paint("labels", allocate)
    labels = call.shaped(made[0])
    if out is not None:
        labels = _copied(labels, out)
    return labels, call.counts(counts)


@overload
def count(  # type: ignore[overload-overlap]
    image: Grid, *, pages: Literal["volume"] | None = None, **options: Unpack[Options]
) -> int: ...
@overload
def count(  # type: ignore[overload-overlap]
    image: Grid, *, pages: Literal["each"], **options: Unpack[Options]
) -> NDArray[np.int64]: ...
@overload
def count(
    image: Sequence[Path], *, pages: Pages | None = None, **options: Unpack[Options]
) -> Table: ...
def count(
    image: Grids, *, pages: Pages | None = None, **options: Unpack[Options]
) -> int | NDArray[np.int64] | Table:
    """Count the connected regions of an array or a file, without making a label image.

    Parameters
    ----------
    image, pages, **options
        As for `label`. The image may also be a folder, or a list of paths.

    Returns
    -------
    int
        The number of regions, or an array of those of each page or frame. A folder or a list gives
        a table of ``file`` and ``count``.

    Examples
    --------
    >>> isles.count(np.eye(3))
    1
    >>> isles.count(np.eye(3), connectivity=4)
    3
    >>> isles.count("examples/cells.png", threshold="otsu", min_area=100)
    20
    """
    if (counted := shortcut(count_plain, image, pages, options)) is not None:
        return counted
    call = Call(image, options if pages is None else {**options, "pages": pages})
    if call.is_named:
        return call.table("count")
    counts: int | NDArray[np.int64] = call.counts(call.warned(call.job.count(call.source)))
    return counts


def _check_out(out: object) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array of integers, not {type(out).__name__}")
    if out.dtype.kind not in "iu":
        raise TypeError(f"out must be a NumPy array of integers, not of {out.dtype}")
    if not out.flags.writeable:
        raise ValueError("out must be writable, but is read-only")


def _check_shape(out: Array, shape: Shape) -> None:
    if out.shape != shape:
        raise ValueError(f"out must have the image's shape {shape}, not {out.shape}")


def _copied(labels: Array, out: Array) -> Array:
    """`out` is written last, so that it stays as it was if anything fails."""
    _check_shape(out, labels.shape)
    for label in (int(labels.min(initial=0)), int(labels.max(initial=0))):
        if held_as(out.dtype, label) is None:
            raise OverflowError(f"out is of too narrow a type: {out.dtype} cannot hold {label}")
    out[...] = labels
    return out
