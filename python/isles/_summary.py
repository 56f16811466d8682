"""The number and the sizes of an array's regions."""

import numpy as np

from isles._job import Call
from isles._keywords import Grids, Options, Pages, Unpack
from isles._tables import Table


def summary(image: Grids, *, pages: Pages | None = None, **options: Unpack[Options]) -> Table:
    """Sum up the regions of an array: their number, their sizes and their share of it.

    Parameters
    ----------
    image, pages, **options
        As for `measure`.

    Returns
    -------
    dict of str to ndarray
        One entry, or with `by_value` one for each ``value``, in ascending order: ``count``,
        ``area``, ``fraction`` of the cells that are neither NaN nor masked, and the floats
        ``mean_area``, ``median_area``, ``min_area`` and ``max_area``. With no region there is one
        entry, in which those four are NaN and the value is masked. A threshold that is one number
        for the whole grid adds ``threshold``.

    Examples
    --------
    >>> table = isles.summary([[4, 4, 0, 4, 7]], by_value=True)
    >>> table["value"], table["count"], table["fraction"]
    (array([4, 7]), array([2, 1]), array([0.6, 0.2]))
    """
    table = Call(image, {**options, "pages": pages}).table("summary")
    # They are NaN where there is no region, and their type does not depend on that.
    return table | {name: table[name].astype(np.float64) for name in ("min_area", "max_area")}
