"""The number and the sizes of an array's regions."""

from collections.abc import Sequence

import numpy as np

from isles._job import Call
from isles._keywords import Grids, Options, Pages, Unpack, words
from isles._tables import Table


def summary(
    image: Grids,
    *,
    of: str | Sequence[str] | None = None,
    weight: str | None = None,
    share: str | Sequence[str] | None = None,
    pages: Pages | None = None,
    **options: Unpack[Options],
) -> Table:
    """Sum up the regions of an array: their number, their sizes and their share of it.

    Parameters
    ----------
    image, pages, **options
        As for `measure`.
    of : str or sequence of str, optional
        Columns of `measure`. Each adds ``COLUMN_mean``, ``_std`` (as a population), ``_p10``,
        ``_p50`` and ``_p90``, over the regions.
    weight : str, optional
        A column to weight those by, as ``"area"`` for a D50 by volume. A percentile is then the
        least value at which the weights reach that share.
    share : str or sequence of str, optional
        Tests as for `keep`, which add ``share``: the part of the regions that pass them all.

    Returns
    -------
    dict of str to ndarray
        One entry, or with `by_value` one for each ``value``, in ascending order: ``count``,
        ``area``, ``fraction`` of the pixels that are neither NaN nor masked, and the floats
        ``mean_area``, ``median_area``, ``min_area`` and ``max_area``. With no region there is one
        entry, in which those four are NaN and the value is masked. A threshold that is one number
        for the whole grid adds ``threshold``. `auto` adds ``flags``: the command's flags that
        give the same regions, each of which is a keyword too.

    Examples
    --------
    >>> table = isles.summary([[4, 4, 0, 4, 7]], by_value=True)
    >>> table["value"], table["count"], table["fraction"]
    (array([4, 7]), array([2, 1]), array([0.6, 0.2]))
    >>> table = isles.summary([[1, 0, 1, 0, 1, 1, 1]], of="area", weight="area", share="area>1")
    >>> table["area_p50"], table["share"].round(2)
    (array([3.]), array([0.33]))
    """
    if not isinstance(weight, str | None):
        raise TypeError(f"weight must be the name of a column, not {weight!r}")
    call = Call(image, {**options, "pages": pages})
    table = call.table("summary", (words(of, "of"), weight, words(share, "share")))
    # They are NaN where there is no region, and their type does not depend on that.
    return table | {name: table[name].astype(np.float64) for name in ("min_area", "max_area")}
