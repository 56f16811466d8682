"""`skimage.segmentation.relabel_sequential`."""

from typing import Any

import numpy as np

from isles._arrays import Array
from isles._options import query
from isles._tables import as_dict


class ArrayMap:
    """Indexed like an array of `out_values` at the places `in_values`, which is 0 elsewhere.

    Its memory follows the number of values and not the greatest. `in_values` ascend.
    """

    def __init__(self, in_values: Array, out_values: Array) -> None:
        self.in_values, self.out_values = in_values, out_values

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.out_values.dtype

    def __len__(self) -> int:
        return int(self.in_values.max()) + 1

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        dense = np.zeros(len(self), dtype or self.dtype)
        dense[self.in_values] = self.out_values
        return dense

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            index = np.arange(
                index.start or 0, len(self) if index.stop is None else index.stop, index.step
            )
        index = np.asarray(index)
        if index.dtype == bool:
            index = np.flatnonzero(index)
        keys = index.astype(self.in_values.dtype)
        places = np.minimum(np.searchsorted(self.in_values, keys), len(self.in_values) - 1)
        return np.where(self.in_values[places] == index, self.out_values[places], 0)[()]

    __call__ = __getitem__

    def __setitem__(self, index: Any, values: Any) -> None:
        dense = np.asarray(self)
        dense[index] = values
        # The last place stays even if it is 0, so that the length does.
        self.in_values = np.union1d(np.flatnonzero(dense), [len(dense) - 1])
        self.out_values = dense[self.in_values]

    def __repr__(self) -> str:
        return f"ArrayMap({self.in_values!r}, {self.out_values!r})"


def relabel_sequential(label_field: Array, offset: int = 1) -> tuple[Array, ArrayMap, ArrayMap]:
    """Number the labels from `offset` on, in their order. 0 stays 0.

    Returns the new labels, in the input's type if that has room to spare, and the maps from the old
    labels to the new and back.

    >>> labels, forward, back = isles.skimage.relabel_sequential(np.array([90, 0, 7, 90]))
    >>> labels, back[labels]
    (array([2, 0, 1, 2]), array([90,  0,  7, 90]))
    """
    if offset <= 0:
        raise ValueError(f"Offset must be strictly positive, not {offset}")
    pixels = np.asarray(label_field)
    if pixels.dtype.kind not in "iu":
        raise TypeError(f"label_field must have an integer dtype, not {pixels.dtype}")
    if not pixels.size:
        raise ValueError("label_field must have a pixel")
    regions = query(pixels if 0 < pixels.ndim < 4 else pixels.reshape(1, -1), by_label=True).label()
    table = as_dict(regions.tabulate())
    if regions.count and table["label"][0] < 0:
        raise ValueError("Cannot relabel array that contains negative values")

    shift = int(offset) - 1
    greatest = shift + regions.count if regions.count else 0
    has_room = greatest < np.iinfo(pixels.dtype).max
    dtype = pixels.dtype.newbyteorder("=") if has_room else np.min_scalar_type(greatest)
    labels = np.empty(pixels.shape, dtype)
    regions.paint(labels)
    old, new = table["label"].astype(pixels.dtype), np.arange(1, regions.count + 1, dtype=dtype)
    if shift and regions.count:
        np.add(labels, shift, out=labels, where=labels != 0)
        new += shift
    if table["area"].sum() < pixels.size:
        old, new = np.insert(old, 0, 0), np.insert(new, 0, 0)
    return labels, ArrayMap(old, new), ArrayMap(new, old)
