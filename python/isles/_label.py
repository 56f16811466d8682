"""Labelling and counting."""

from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isles._arrays import as_array, label_type, order_of, paint_into
from isles._native import label_plain
from isles._options import query


def label(
    image: ArrayLike,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    out: NDArray[np.integer[Any]] | None = None,
) -> tuple[NDArray[np.integer[Any]], int]:
    """Number the connected regions of an array.

    Parameters
    ----------
    image : array_like
        Booleans, integers or floats in 1 to 3 dimensions, or a Pillow image of one band. Every
        cell that is not zero is foreground. NaN and masked cells belong to no region. Three
        dimensions are always a volume, never a colour picture.
    connectivity : int, optional
        The number of neighbours of a cell: 4 or 8, and in a volume 6, 18 or 26. The default is
        the greatest.
    by_value : bool
        Join neighbours only if their values are equal.
    background : number or None
        With `by_value`, the value that belongs to no region. With None, every value has regions.
    threads : int, optional
        The most threads to use. The default is one for each core. It never changes the result.
    out : ndarray, optional
        An array of integers, of the image's shape, to hold the labels. It may be the image.

    Returns
    -------
    labels : ndarray
        0 for the background, and 1 to `count` in the row-major order of the regions' first cells.
        It is `out`, or else int32 (int64 from 2**31 cells on) in the image's memory order.
    count : int
        The number of regions.

    Raises
    ------
    OverflowError
        If the type of `out` cannot hold the count. `out` is then unchanged.

    Examples
    --------
    >>> image = [[7, 7, 0],
    ...          [0, 5, 0],
    ...          [5, 0, 0]]
    >>> isles.label(image)
    (array([[1, 1, 0],
            [0, 1, 0],
            [1, 0, 0]], dtype=int32), 1)
    >>> isles.label(image, by_value=True, connectivity=4)
    (array([[1, 1, 0],
            [0, 2, 0],
            [3, 0, 0]], dtype=int32), 3)
    """
    if out is None and by_value is False and type(background) is int and background == 0:
        labelled = label_plain(image, connectivity, threads)
        if labelled is not None:
            return labelled
    cells = as_array(image)
    question = query(cells, connectivity, by_value, background, threads)
    # The output comes first, so that a wrong or an impossibly large one fails before the work.
    if out is None:
        out = np.empty(cells.shape, label_type(cells.size), order_of(cells))
    else:
        _check_out(out, cells.shape)
    regions = question.label()
    paint_into(regions, out)
    return out, regions.count


def count(
    image: ArrayLike,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
) -> int:
    """Count the connected regions of an array, without making a label image.

    Parameters
    ----------
    image, connectivity, by_value, background, threads
        As for `label`.

    Returns
    -------
    int
        The number of regions.

    Examples
    --------
    >>> isles.count(np.eye(3))
    1
    >>> isles.count(np.eye(3), connectivity=4)
    3
    """
    return query(as_array(image), connectivity, by_value, background, threads).count()


def _check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array of integers, not {type(out).__name__}")
    if out.dtype.kind not in "iu":
        raise TypeError(f"out must be a NumPy array of integers, not of {out.dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have the image's shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out must be writable, but is read-only")
