"""`scipy.ndimage.find_objects`."""

import operator

import numpy as np
from numpy.typing import ArrayLike

from isles._options import query
from isles._tables import as_dict


def find_objects(input: ArrayLike, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """The box of each label from 1 to `max_label`, or to the greatest, and None if it is absent.

    >>> isles.ndimage.find_objects([[3, 3, 0, 1]])
    [(slice(0, 1, None), slice(3, 4, None)), None, (slice(0, 1, None), slice(0, 2, None))]
    """
    pixels = np.asarray(input)
    if pixels.dtype.kind == "c":
        raise TypeError("Complex type not supported")
    if pixels.ndim > 3:
        raise NotImplementedError(f"isles finds objects in up to 3 dimensions, not {pixels.ndim}")
    if max_label < 1 and (pixels.dtype.kind not in "iu" or not pixels.size):
        # SciPy takes the greatest pixel for the length of the list, and fails where this does.
        max_label = max(operator.index(pixels.max()), 0)
    labels = pixels if pixels.dtype.kind in "biu" else pixels.astype(np.intp)
    table = as_dict(query(np.atleast_1d(labels), by_label=True).label().tabulate())
    ids = table["label"].tolist()
    boxes: list[tuple[slice, ...] | None] = [None] * (
        max_label if max_label > 0 else max([0, *ids[-1:]])
    )
    sides = [
        map(slice, table[f"{axis}_start"].tolist(), table[f"{axis}_stop"].tolist())
        for axis in ("plane", "row", "col")[3 - pixels.ndim :]
    ]
    for label, *box in zip(ids, *sides, strict=True):
        if 0 < label <= len(boxes):
            boxes[label - 1] = tuple(box)
    return boxes
