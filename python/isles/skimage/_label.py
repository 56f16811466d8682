"""`skimage.measure.label`."""

from typing import Any, Literal, overload

import numpy as np

from isles import _native
from isles._arrays import Array
from isles._options import query

# The neighbours of a pixel for each number of axes, by how many axes a step may move along.
_NEIGHBOURS = {1: (4,), 2: (4, 8), 3: (6, 18, 26)}


@overload
def label(
    label_image: Array,
    background: int | None = None,
    return_num: Literal[False] = False,
    connectivity: int | None = None,
) -> Array: ...
@overload
def label(
    label_image: Array,
    background: int | None = None,
    *,
    return_num: Literal[True],
    connectivity: int | None = None,
) -> tuple[Array, int]: ...
@overload
def label(
    label_image: Array,
    background: int | None = None,
    return_num: bool = False,
    connectivity: int | None = None,
) -> Array | tuple[Array, int]: ...
def label(
    label_image: Array,
    background: int | None = None,
    return_num: bool = False,
    connectivity: int | None = None,
) -> Array | tuple[Array, int]:
    """Number the connected regions of equal value, as `skimage.measure.label` does.

    Floats are cut to integers. `connectivity` is the number of axes along which a step may move,
    and all of them by default. The labels are int32 for booleans, and else int64.

    >>> isles.skimage.label(np.array([[3, 3, 0, 3, 5]]))
    array([[1, 1, 0, 2, 3]])
    """
    pixels = np.asarray(label_image)
    labels = np.empty(pixels.shape, np.int32 if pixels.dtype == bool else np.intp)
    # Unless it is a mask, scikit-image scans a volume of one column with its axes reversed.
    is_reversed = pixels.dtype != bool and pixels.shape[2:] == (1,)
    regions = patches(pixels.T if is_reversed else pixels, background, connectivity)
    regions.paint(labels.T if is_reversed else labels)
    return (labels, regions.count) if return_num else labels


def patches(pixels: Array, background: Any, connectivity: int | None) -> _native.Regions:
    """The regions that `label` numbers."""
    if pixels.ndim not in _NEIGHBOURS:
        raise NotImplementedError(f"an image must have 1 to 3 dimensions, not {pixels.ndim}")
    steps = pixels.ndim if connectivity is None else connectivity
    if not 1 <= steps <= pixels.ndim:
        raise ValueError(f"connectivity must be from 1 to {pixels.ndim}, not {connectivity}")
    if pixels.dtype == bool:
        return query(~pixels if background == 1 else pixels, neighbours(pixels.ndim, steps)).label()
    if pixels.dtype.kind not in "iu" or pixels.dtype == np.uint64:
        pixels = pixels.astype(np.intp)
    return query(pixels, neighbours(pixels.ndim, steps), True, int(background or 0)).label()


def neighbours(ndim: int, steps: int) -> int:
    """isles's connectivity for scikit-image's, which is brought into its range."""
    if ndim not in _NEIGHBOURS:
        raise NotImplementedError(f"an image must have 1 to 3 dimensions, not {ndim}")
    return _NEIGHBOURS[ndim][min(max(int(steps), 1), ndim) - 1]
