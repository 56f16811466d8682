"""`skimage.measure.regionprops_table`."""

from collections.abc import Iterable
from functools import cache as once
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isles._arrays import Array
from isles._tables import Table
from isles.skimage._names import NAMES, RENAMED, is_grey
from isles.skimage._regionprops import Extra, RegionProperties, Shared, required_arguments, share

_INTEGERS = ("bbox", "euler_number", "label", "num_pixels")


def regionprops_table(
    label_image: Array,
    intensity_image: Array | None = None,
    properties: Iterable[str] = ("label", "bbox"),
    *,
    cache: bool = True,
    separator: str = "-",
    extra_properties: Iterable[Extra] | None = None,
    spacing: ArrayLike | None = None,
) -> Table:
    """The properties of `regionprops` as columns, as `skimage.measure.regionprops_table` has them.

    >>> isles.skimage.regionprops_table(np.array([[5, 5, 0, 2]]), properties=["label", "centroid"])
    {'label': array([2, 5]), 'centroid-0': array([0., 0.]), 'centroid-1': array([3. , 0.5])}
    """
    shared = share(label_image, intensity_image, extra_properties, spacing)
    names = [*properties, *shared.extras]
    if shared.properties.regions.count:
        return _table(shared, names, separator)
    # The columns of no regions are those of one, without its row.
    ndim, greys = shared.properties.labels.ndim, shared.properties.intensity
    one = np.pad(np.ones((2,) * ndim, int), 1)
    greys = None if greys is None else np.zeros(one.shape + greys.shape[ndim:], greys.dtype)
    table = _table(share(one, greys, shared.extras.values(), spacing), names, separator)
    return {name: column[:0] for name, column in table.items()}


def _table(shared: Shared, names: list[str], separator: str) -> Table:
    properties = shared.properties
    properties.prepare([RENAMED.get(name, name) for name in names])
    regions = once(
        lambda: [RegionProperties(shared, index) for index in range(properties.regions.count)]
    )
    table = {}
    for given in names:
        name = RENAMED.get(given, given)
        is_ready = name in NAMES and (properties.intensity is not None or not is_grey(name))
        entries = properties.get(name) if is_ready else None
        if entries is None:
            values = [getattr(region, name) for region in regions()]
            entries = _stacked(values, _dtype(shared, name))
        elif name in _INTEGERS and entries.max() <= np.iinfo(int).max:
            entries = entries.astype(int)
        for place in np.ndindex(entries.shape[1:]):
            column = entries[(slice(None), *place)]
            table[separator.join(map(str, (given, *place)))] = column.copy()
    return table


def _dtype(shared: Shared, name: str) -> Any:
    if name in NAMES:
        return object if name.startswith(("coords", "image", "slice")) else float
    # A function's results are columns if they have one shape for regions of two sizes.
    function, ndim = shared.extras[name], shared.properties.labels.ndim
    results = []
    for mask in (
        np.pad(np.ones((1,) * ndim, bool), (0, 1)),
        np.pad(np.ones((2,) * ndim, bool), (1, 0)),
    ):
        greys = [np.random.default_rng(0).random(mask.shape)] * (required_arguments(function) - 1)
        results.append(np.array(function(mask, *greys)))
    return results[0].dtype.type if results[0].shape == results[1].shape else object


def _stacked(values: list[Any], dtype: Any) -> Array:
    if np.dtype(dtype).kind != "O":
        return np.array(values, dtype)
    return np.fromiter(values, object, len(values))
