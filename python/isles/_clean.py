"""Filling holes and dropping unwanted regions."""

from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from isles._arrays import Array, Mask, as_array, marked, unmask
from isles._options import at_least, flag, held_as, query


def clean(
    image: ArrayLike,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    fill_holes: bool = False,
    drop_border: bool = False,
    min_area: SupportsIndex | None = None,
    max_area: SupportsIndex | None = None,
    largest: SupportsIndex | None = None,
) -> Array:
    """Fill holes and drop unwanted regions. The steps run in the order of the parameters.

    Parameters
    ----------
    image, connectivity, by_value, background, threads
        As for `label`.
    fill_holes : bool
        Fill the holes, as `fill_holes` does. For masks only.
    drop_border : bool
        Drop the regions that touch the array's edge.
    min_area, max_area : int, optional
        Drop the regions of fewer cells, or of more. A region of exactly this area stays.
    largest : int, optional
        Keep only this many regions, the largest. A tie goes to the lower label.

    Returns
    -------
    ndarray
        True in the regions that remain. With `by_value`, a copy of the image in which the dropped
        cells are the background, or are masked if a masked array has no background.

    Examples
    --------
    >>> isles.clean([[1, 0, 1, 1, 1]], min_area=2)
    array([[False, False,  True,  True,  True]])
    >>> isles.clean([[4, 4, 7, 9, 9, 9]], by_value=True, largest=2)
    array([[4, 4, 0, 9, 9, 9]])
    """
    cells = as_array(image)
    question = query(cells, connectivity, by_value, background, threads)
    if by_value and fill_holes:
        raise ValueError("fill_holes is for masks, and cannot go with by_value=True")
    regions = question.clean(
        fill_holes=flag(fill_holes, "fill_holes"),
        drop_border=flag(drop_border, "drop_border"),
        min_area=at_least(0, min_area, "min_area"),
        max_area=at_least(0, max_area, "max_area"),
        largest=at_least(0, largest, "largest"),
    )
    kept = marked(regions, cells)
    return _keep_values(cells, kept, background) if by_value else kept


def fill_holes(mask: ArrayLike, *, connectivity: SupportsIndex | None = None) -> Mask:
    """Fill the holes of a mask: the regions of its background that do not reach the edge.

    Parameters
    ----------
    mask : array_like
        As the image of `label`. NaN and masked cells count as background, but are never filled.
    connectivity : int, optional
        The foreground's, as for `label`. The background has the complementary one: 4 for 8,
        8 for 4, 6 for 18 and 26, and 26 for 6.

    Returns
    -------
    ndarray of bool
        True in the foreground and in its holes.

    Examples
    --------
    >>> diamond = [[0, 1, 0],
    ...            [1, 0, 1],
    ...            [0, 1, 0]]
    >>> isles.fill_holes(diamond)[1]
    array([ True,  True,  True])
    >>> isles.fill_holes(diamond, connectivity=4)[1]
    array([ True, False,  True])
    """
    return clean(as_array(mask, "mask"), connectivity=connectivity, fill_holes=True)


def _keep_values(cells: Array, kept: Mask, background: Any) -> Array:
    """A copy with the background outside `kept`. NaN and masked cells stay as they are."""
    values, missing = unmask(cells)
    dropped = ~kept & (values == values)
    if missing is not None:
        dropped &= ~missing
    result = cells.copy(order="K")
    filler = held_as(cells.dtype, background)
    if filler is not None:
        np.copyto(np.asarray(result), cells.dtype.type(filler), where=dropped)
    elif isinstance(result, np.ma.MaskedArray):
        result[dropped] = np.ma.masked
    else:
        raise ValueError(
            f"background must be a value of {cells.dtype} for dropped cells to take, "
            f"not {background!r}"
        )
    return result
