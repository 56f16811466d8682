"""The table of measures."""

from collections.abc import Iterable
from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, as_array, as_grey, comparable, unmask
from isles._options import query

Table = dict[str, Array]

_EXTRAS = ("holes", "parent", "touches_border", "perimeter", "axes", "intensity")
_AXES = ("plane", "row", "col")


def measure(
    image: ArrayLike,
    *,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    extra: str | Iterable[str] = (),
    intensity: ArrayLike | None = None,
) -> Table:
    """Measure the connected regions of an array, without making a label image.

    Parameters
    ----------
    image, connectivity, by_value, background, threads
        As for `label`.
    extra : str or iterable of str
        Further measures:

        - "holes": the number of holes in the region (masks only).
        - "parent": the label of the region in whose hole it lies, or 0 (masks only).
        - "touches_border": whether it has a cell on the array's edge.
        - "perimeter": Crofton's estimate with four directions (2-D only).
        - "axes": ``major_axis``, ``minor_axis`` and ``orientation`` (2-D only).
        - "intensity": ``mean``, ``min`` and ``max`` of the values under the region.
    intensity : array_like, optional
        The values for "intensity", which it implies, in the image's shape. The default is the
        image. A region that covers a NaN or a masked value gets NaN.

    Returns
    -------
    dict of str to ndarray
        A column for each measure, with an entry for each region in label order: ``label``,
        ``area``, the half-open box ``row_start``, ``row_stop``, ``col_start``, ``col_stop``,
        then ``centroid_row`` and ``centroid_col``. A volume adds ``plane_start``, ``plane_stop``
        and ``centroid_plane``, and `by_value` adds ``value``. ``pandas.DataFrame`` takes it as is.

    Examples
    --------
    >>> table = isles.measure([[1, 1, 1, 0, 0],
    ...                        [1, 0, 1, 0, 9],
    ...                        [1, 1, 1, 0, 5]], extra=["holes", "intensity"])
    >>> table["area"], table["centroid_row"]
    (array([8, 2]), array([1. , 1.5]))
    >>> table["holes"], table["mean"]
    (array([1, 0]), array([1., 7.]))
    """
    cells = as_array(image)
    question = query(cells, connectivity, by_value, background, threads)
    wanted = _wanted(extra, cells.ndim, by_value)
    samples = None
    if intensity is not None:
        samples = _samples(intensity, cells.shape)
    elif "intensity" in wanted:
        samples = np.asarray(as_grey(image))

    regions = question.label()
    block = tabulate(regions, cells.ndim)
    table = name_columns(block)
    if by_value:
        table["value"] = values_at(cells, regions.first_cells())
    if not wanted.isdisjoint(("holes", "parent")):
        nesting = zip(("holes", "parent"), regions.nesting(), strict=True)
        table.update((name, column) for name, column in nesting if name in wanted)
    if "touches_border" in wanted:
        table["touches_border"] = _touches_border(block, cells.shape)
    if "perimeter" in wanted:
        table["perimeter"] = regions.perimeters()
    if "axes" in wanted:
        table["major_axis"], table["minor_axis"], table["orientation"] = regions.axes()
    if samples is not None:
        table["mean"], *extremes = regions.intensities(comparable(samples, "intensity"))
        table["min"], table["max"] = (_as_type_of(samples, column) for column in extremes)
    return table


def tabulate(regions: _native.Regions, ndim: int, *, exact: bool = False) -> Array:
    """The basic measures as the rows of one block of uint64. `parts_of` tells them apart.

    With `exact`, the sums of the coordinates stand in place of the centroids.
    """
    block = np.empty((2 + 3 * max(ndim, 2), regions.count), np.uint64)
    regions.tabulate(block, exact)
    return block


def parts_of(block: Array) -> tuple[Array, Array, Array, Array]:
    """Views of a block's areas, and of its starts, stops and centroids with a row for each axis."""
    ndim = (len(block) - 2) // 3
    return block[1], block[2:-ndim:2], block[3:-ndim:2], block[-ndim:]


def name_columns(block: Array) -> Table:
    signed = block.view(np.int64)
    areas, starts, stops, centroids = parts_of(signed)
    axes = _AXES[-len(starts) :]
    table = {"label": signed[0], "area": areas}
    for axis, start, stop in zip(axes, starts, stops, strict=True):
        table[f"{axis}_start"], table[f"{axis}_stop"] = start, stop
    for axis, centroid in zip(axes, centroids.view(np.float64), strict=True):
        table[f"centroid_{axis}"] = centroid
    return table


def values_at(cells: Array, indices: Array) -> Array:
    """The cells with these row-major indices."""
    values = np.asarray(cells).flat[indices]
    return (
        np.not_equal(values.view(np.uint8), 0)
        if cells.dtype == bool
        else _as_type_of(cells, values)
    )


def _as_type_of(cells: Array, column: Array) -> Array:
    """A column of the cells' type in this machine's byte order, which pandas needs."""
    return column.astype(cells.dtype.newbyteorder("="), copy=False)


def _wanted(extra: str | Iterable[str], ndim: int, by_value: bool) -> set[str]:
    if not isinstance(extra, Iterable):
        raise TypeError(f"extra must be a name or a list of names, not {extra!r}")
    names = [extra] if isinstance(extra, str) else list(extra)
    for name in names:
        if not isinstance(name, str) or name not in _EXTRAS:
            raise ValueError(f"extra takes {', '.join(map(repr, _EXTRAS))}, not {name!r}")
        if by_value and name in ("holes", "parent"):
            raise ValueError(f"extra {name!r} is for masks, and cannot go with by_value=True")
        if ndim == 3 and name in ("perimeter", "axes"):
            raise ValueError(f"extra {name!r} needs a 2-D image, not a volume")
    return set(names)


def _samples(intensity: ArrayLike, shape: tuple[int, ...]) -> Array:
    samples, missing = unmask(as_grey(intensity, "intensity"))
    if samples.shape != shape:
        raise ValueError(f"intensity must have the image's shape {shape}, not {samples.shape}")
    return samples if missing is None else np.where(missing, np.nan, samples)


def _touches_border(block: Array, shape: tuple[int, ...]) -> Array:
    _, starts, stops, _ = parts_of(block)
    sides = np.array((1, *shape)[-len(stops) :], np.uint64)
    return np.asarray(((starts == 0) | (stops == sides[:, None])).any(axis=0))
