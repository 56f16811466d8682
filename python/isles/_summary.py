"""The number and the sizes of an array's regions."""

from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from isles._arrays import as_array, is_long_double
from isles._options import Connectivity, Spacing, cell_sizes, flattened, query
from isles._pages import Batch, Pages, is_each
from isles._steps import Steps, Unpack, find
from isles._tables import Table, in_type, values_at


def summary(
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
) -> Table:
    """Sum up the regions of an array: their number, their sizes and their share of it.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads, pages
        As for `label`.
    spacing : float or sequence of float, optional
        A cell's size along each axis. Areas are then in its unit.
    **steps
        As for `clean`.

    Returns
    -------
    dict of str to ndarray
        One entry, or with `by_value` one for each ``value``, in ascending order: ``count``,
        ``area``, ``fraction`` of the cells that are neither NaN nor masked, and the floats
        ``mean_area``, ``median_area``, ``min_area`` and ``max_area``. With no region there is one
        entry, in which those four are NaN and the value is masked.

    Examples
    --------
    >>> table = isles.summary([[4, 4, 0, 4, 7]], by_value=True)
    >>> table["value"], table["count"], table["fraction"]
    (array([4, 7]), array([2, 1]), array([0.6, 0.2]))
    """
    if is_each(pages):
        return Batch(summary, locals()).table()
    cells = flattened(as_array(image), connectivity)
    question = query(cells, connectivity, by_value, background, threads, by_label)
    regions = find(question, cells, steps, spacing)
    columns, _ = regions.summary(question, cell_sizes(spacing, cells.ndim))
    table = {}
    for name, entries, missing in columns:
        if name == "value":
            if is_long_double(cells) and missing is None:
                entries = np.unique(values_at(cells, regions.first_cells()))
            entries = in_type(cells.dtype, entries)
            entries = entries if missing is None else np.ma.MaskedArray(entries, missing)
        elif name in ("min_area", "max_area"):
            entries = entries.astype(np.float64) if missing is None else np.full(1, np.nan)
        table[name] = entries
    return table
