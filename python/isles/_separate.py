"""Distances, and cutting touching objects apart."""

from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isles import _native
from isles._arrays import Array, as_array, as_grey, comparable, label_type, order_of, unmask
from isles._options import Connectivity, Spacing, at_least, cell_sizes, flag, neighbours, real


def distance(
    image: ArrayLike,
    *,
    by_label: bool = False,
    spacing: Spacing | None = None,
    border: bool = False,
    threads: SupportsIndex | None = None,
) -> NDArray[np.float32]:
    """Find each cell's exact Euclidean distance to the nearest cell outside its region.

    Parameters
    ----------
    image, threads
        As for `label`.
    by_label : bool
        The image holds labels, and a cell with another label is outside too.
    spacing : float or sequence of float, optional
        The size of a cell along each axis, or along all. Distances are in its unit.
    border : bool
        Count the cells beyond the array's edge as outside.

    Returns
    -------
    ndarray of float32
        0 in the background, and infinite where there is nothing to measure to.

    Examples
    --------
    >>> isles.distance([[7, 7, 7, 3, 3, 0]])
    array([[5., 4., 3., 2., 1., 0.]], dtype=float32)
    >>> isles.distance([[7, 7, 7, 3, 3, 0]], by_label=True, spacing=0.5)
    array([[1.5, 1. , 0.5, 0.5, 0.5, 0. ]], dtype=float32)
    """
    cells, by_label = as_array(image), flag(by_label, "by_label")
    sizes = _sizes(spacing, cells)
    if cells.ndim == 1:
        # A line is handed over as one row, whose upper and lower edge must be no border.
        sizes = [np.finfo(float).max.item(), *(sizes or [1.0])]
    most_threads = at_least(1, threads, "threads") or 0
    out = np.empty(cells.shape, np.float32)
    cells = _ids(cells, "image") if by_label else _foreground(cells)
    _native.distance(cells, by_label, sizes, flag(border, "border"), most_threads, out)
    return out


def watershed(
    relief: ArrayLike,
    markers: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    connectivity: Connectivity | None = None,
) -> Array:
    """Flood a relief from markers, lowest cells first.

    Parameters
    ----------
    relief : array_like
        Heights in 1 to 3 dimensions. No flood enters a masked cell.
    markers : array_like
        The label of each cell that a flood starts from, and 0 elsewhere.
    mask : array_like, optional
        The floods keep to the cells that are not zero here.
    connectivity : int, optional
        As for `label`.

    Returns
    -------
    ndarray
        In the markers' type, the label of the flood that reaches each cell first, or 0. On a
        plateau that is the flood which takes the fewest steps.

    Raises
    ------
    ValueError
        If the relief is NaN within the mask, or the shapes differ.

    Examples
    --------
    >>> isles.watershed([[1, 2, 9, 5, 4, 3]], [[1, 0, 0, 0, 0, 2]])
    array([[1, 1, 1, 2, 2, 2]])
    """
    heights, missing = unmask(as_grey(relief, "relief"))
    given = _alike(markers, "markers", heights)
    within = None if mask is None else _foreground(_alike(mask, "mask", heights))
    if missing is not None:
        within = ~missing if within is None else np.where(missing, 0, within)
    labels = np.array(_ids(given, "markers"), order="C")
    steps = neighbours(connectivity, heights.ndim)
    _native.watershed(comparable(heights, "relief"), within, steps, labels)
    return labels.astype(given.dtype, copy=False)


def split(
    mask: ArrayLike,
    *,
    depth: SupportsFloat | None = None,
    spacing: Spacing | None = None,
    connectivity: Connectivity | None = None,
) -> tuple[NDArray[np.integer[Any]], int]:
    """Label a mask, with its touching, roundish objects cut apart at their necks.

    No cell is lost or gained, and each piece is connected.

    Parameters
    ----------
    mask, connectivity
        As the image and the connectivity of `label`.
    depth : float, optional
        How far a peak of the distance map must rise above its pass to make a piece. By default
        that follows the size of each object, and a convex region stays whole.
    spacing : float or sequence of float, optional
        The size of a cell along each axis, or along all. `depth` is in its unit.

    Returns
    -------
    labels, count
        As for `label`.

    Examples
    --------
    >>> rows, cols = np.ogrid[:30, :50]
    >>> discs = (np.hypot(rows - 15, cols - 15) < 12) | (np.hypot(rows - 15, cols - 33) < 8)
    >>> isles.count(discs), isles.split(discs)[1]
    (1, 2)
    """
    cells = _foreground(as_array(mask, "mask"))
    least = None if depth is None else float(real(depth, "depth"))
    labels = np.empty(cells.shape, label_type(cells.size), order_of(cells))
    steps = neighbours(connectivity, cells.ndim)
    return labels, _native.split(cells, least, _sizes(spacing, cells), steps, labels)


def grow(labels: ArrayLike, distance: SupportsFloat, *, spacing: Spacing | None = None) -> Array:
    """Give each background cell the nearest label within a distance.

    Parameters
    ----------
    labels : array_like
        A label image in 1 to 3 dimensions, with 0 for the background. Masked cells are 0 in the
        result.
    distance : float
        How far the regions grow. Where two are equally near, the lower label wins.
    spacing : float or sequence of float, optional
        The size of a cell along each axis, or along all. `distance` is in its unit.

    Returns
    -------
    ndarray
        The labels, with their ids and their type.

    Examples
    --------
    >>> isles.grow([[9, 0, 0, 0, 4, 0, 0, 0]], 2)
    array([[9, 9, 4, 4, 4, 4, 4, 0]])
    """
    given = as_array(labels, "labels")
    grown = np.array(_ids(given, "labels"), order="C")
    _native.grow(grown, float(real(distance, "distance")), _sizes(spacing, given))
    if (missing := unmask(given)[1]) is not None:
        grown[missing] = 0
    result = grown.astype(given.dtype, copy=False)
    if given.dtype.kind == "f":
        result[np.isnan(np.asarray(given))] = np.nan
    return result


def _alike(array: ArrayLike, name: str, relief: Array) -> Array:
    cells = as_array(array, name)
    if cells.shape != relief.shape:
        raise ValueError(f"{name} must have the relief's shape {relief.shape}, not {cells.shape}")
    return cells


def _sizes(spacing: Spacing | None, cells: Array) -> list[float] | None:
    sizes = cell_sizes(spacing)
    if sizes is not None and cells.ndim == 1 and len(sizes) != 1:
        raise ValueError(f"the spacing has {len(sizes)} numbers, but the array has 1 axis")
    return sizes


def _foreground(cells: Array) -> Array:
    """An array that the engine reads, which is 0 or NaN in the background."""
    cells = np.asarray(np.ma.filled(cells, 0))
    return cells if _native.is_viewable(cells) else np.asarray((cells > 0) | (cells < 0))


def _ids(cells: Array, name: str) -> Array:
    """The labels as integers that the engine reads, with 0 for NaN and for masked cells."""
    cells = np.asarray(np.ma.filled(cells, 0))
    if cells.dtype.kind != "f":
        return comparable(cells).view(np.uint8) if cells.dtype == bool else comparable(cells)
    cells = np.where(np.isnan(cells), 0, cells)
    with np.errstate(invalid="ignore"):
        ids = cells.astype(np.int64)
    if not np.array_equal(ids, cells):
        raise ValueError(f"{name} must hold whole numbers as labels, not {cells[ids != cells][0]}")
    return ids
