"""Filling holes and dropping unwanted regions."""

from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import (
    Array,
    Mask,
    as_array,
    marked,
    unmask,
    viewable,
    with_holes_filled,
)
from isles._options import Connectivity, Spacing, flattened, held_as, neighbours, query
from isles._pages import Batch, Pages, is_each
from isles._steps import Steps, Unpack, find, first_with

# The engine reads these types as wider ones, so it cannot tell how far they count.
_MOST_WHOLE = {"?": 1, "e": 2048}


def clean(
    image: ArrayLike,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
    spacing: Spacing | None = None,
    **steps: Unpack[Steps],
) -> Array:
    """Fill holes and drop unwanted regions. The steps run in the order of the parameters.

    `label`, `count` and `measure` take the same keywords.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads, pages
        As for `label`.
    spacing : float or sequence of float, optional
        A cell's size along each axis, for `keep` and the steps that take a distance. The limits on
        areas stay in cells.
    wrap : str or sequence of str, optional
        The axes whose opposite edges are neighbours, and no border: "row", "col" and "plane",
        with commas or in a list, or "all". A step or a measure that it does not serve is refused.
    sieve : int, optional
        By value, give each region of fewer cells the value of its largest neighbour, until no
        small region has a neighbour. A tie goes to the lower label.
    fill_holes : bool
        Fill the holes, as `fill_holes` does. By value or by label, a hole of the background is
        filled if one region alone borders it.
    max_hole : int, optional
        Fill holes, but only those of up to this many cells.
    split : bool
        Cut a mask's touching objects apart, as `split` does. A mask cannot hold the result, so
        this is for `label`, `count` and `measure`.
    split_depth : float, optional
        Split with this depth.
    join : int or sequence of int, optional
        Make one of a mask's regions where at most so many (rows, cols) or (planes, rows, cols) lie
        between a cell of each. One number serves every axis. No cell is gained.
    drop_border : bool
        Drop the regions that touch the array's edge.
    min_area, max_area : int, optional
        Drop the regions of fewer cells, or of more. A region of exactly this area stays.
    keep : str or sequence of str, optional
        Keep the regions that pass these tests. Each is a column of `measure`, one of ``<``, ``<=``,
        ``==``, ``!=``, ``>=`` and ``>``, and a number, as in ``"solidity>0.9"``. Its measure need
        not be in `extra`. The grey values are the image's, or the `intensity` of `measure`.
    largest_per_value : int, optional
        By value, keep only this many regions of each value, the largest.
    largest : int, optional
        Keep only this many regions, the largest. A tie goes to the lower label.
    grow : float, optional
        Give each region the background cells within this distance that are nearest to it. Regions
        that `drop_border` removed still claim their share, which stays background. As with
        `split`, a mask cannot hold the result.
    renumber : bool
        By label, make the ids 1 to N in ascending order, and the background 0.

    Returns
    -------
    ndarray
        True in the regions that remain. By value or by label, a copy of the image in which the
        dropped cells are the background, or are masked if a masked array has no background.

    Examples
    --------
    >>> isles.clean([[1, 0, 1, 1, 1]], min_area=2)
    array([[False, False,  True,  True,  True]])
    >>> isles.clean([[4, 4, 7, 9, 9, 9]], by_value=True, largest=2)
    array([[4, 4, 0, 9, 9, 9]])
    >>> isles.clean([[4, 4, 7, 9, 9, 9]], by_value=True, sieve=2)
    array([[4, 4, 9, 9, 9, 9]])
    """
    if is_each(pages):
        return Batch(clean, locals()).grids()
    cells = as_array(image)
    grid = flattened(cells, connectivity)
    question = query(grid, connectivity, by_value, background, threads, by_label)
    is_mask, parting = not (by_value or by_label), first_with(steps, "makes touch")
    if is_mask and parting:
        raise ValueError(f"a mask cannot hold the regions that {parting} gives: use isles.label")
    regions = find(question, grid, steps, spacing)
    if is_mask:
        return marked(regions, cells)
    rewrites, renumbers = first_with(steps, "rewrites", "makes touch"), steps.get("renumber")
    if renumbers and regions.count > _MOST_WHOLE.get(cells.dtype.char, regions.count):
        raise OverflowError(f"{cells.dtype} cannot hold the numbers of {regions.count} regions")
    # Wrapping alone drops no cell.
    if not rewrites or renumbers or first_with({**steps, "wrap": None}, "drops"):
        result = keep_values(cells, marked(regions, cells), 0 if renumbers else background)
    else:
        result = cells.copy(order="K")
    if rewrites:
        _stamp(regions, np.asarray(result))
    return result


def fill_holes(mask: ArrayLike, *, connectivity: Connectivity | None = None) -> Mask:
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
    cells = as_array(mask, "mask")
    grid = flattened(cells, connectivity)
    return with_holes_filled(grid, neighbours(connectivity, grid.ndim)).reshape(cells.shape)


def _stamp(regions: _native.Regions, cells: Array) -> None:
    """Writes each region's value or id into its cells."""
    if cells.dtype != bool and cells.flags.forc and _native.is_viewable(cells):
        regions.stamp(cells)
        return
    # A cell of the type in which the engine read the values.
    (read,) = viewable(np.zeros(1, np.uint8 if cells.dtype == bool else cells.dtype))
    kept = marked(regions, cells)
    values = np.zeros_like(kept, read.dtype)
    regions.stamp(values)
    np.copyto(cells, values, "unsafe", where=kept)


def keep_values(cells: Array, kept: Mask, background: Any) -> Array:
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
