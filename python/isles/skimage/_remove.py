"""`remove_small_objects`, `remove_small_holes` and `clear_border`."""

import math
import warnings
from typing import Any

import numpy as np

from isles._arrays import Array, marked, warn
from isles._options import query
from isles._tables import Request, as_dict
from isles.skimage._label import neighbours, patches

_SUM = Request(("sum",))
_USUAL_SIZE = 64
_NOT_GIVEN: Any = object()


def remove_small_objects(
    ar: Array,
    min_size: float = _NOT_GIVEN,
    connectivity: int = 1,
    *,
    max_size: float = _NOT_GIVEN,
    out: Array | None = None,
) -> Array:
    """Zero the objects of `max_size` pixels or fewer, which is 64 by default.

    Booleans are a mask, and integers are a label image. As in scikit-image 0.26, `min_size` is an
    old name that means the same as `max_size`.

    >>> isles.skimage.remove_small_objects(np.array([[7, 0, 7, 2, 0]]), max_size=1)
    array([[7, 0, 7, 0, 0]])
    """
    size = _size(max_size, min_size, "min_size")
    _check_type(ar)
    if out is None:
        out = ar.copy()
    else:
        out[...] = ar
    _remove_small(out, size, connectivity)
    return out


def remove_small_holes(
    ar: Array,
    area_threshold: float = _NOT_GIVEN,
    connectivity: int = 1,
    *,
    max_size: float = _NOT_GIVEN,
    out: Array | None = None,
) -> Array:
    """Fill the patches of background of `max_size` pixels or fewer, also those at the edge.

    The default is 64, and `area_threshold` is an old name for it. The result is a mask.

    >>> isles.skimage.remove_small_holes(np.array([[1, 0, 1, 0, 0]], bool), max_size=1)
    array([[ True,  True,  True, False, False]])
    """
    size = _size(max_size, area_threshold, "area_threshold")
    _check_type(ar)
    if ar.dtype != bool:
        warn("a label image comes back as a mask. Did you mean to use a boolean array?")
    if out is not None and out.dtype != bool:
        raise TypeError(f"out must be of bool, not {out.dtype}")
    ground: Array = np.logical_not(ar, out=out)
    _remove_small(ground, size, connectivity)
    np.logical_not(ground, out=ground)
    return ground


def _size(max_size: float, old: float, old_name: str) -> float:
    if old is _NOT_GIVEN:
        return _USUAL_SIZE if max_size is _NOT_GIVEN else max_size
    if max_size is not _NOT_GIVEN:
        raise ValueError(f"{old_name} is an old name for max_size: give one of them")
    warnings.warn(
        f"`{old_name}` is deprecated in scikit-image 0.26, where it means `max_size`: "
        "what has exactly that size goes too",
        FutureWarning,
        stacklevel=3,
    )
    return old


def _check_type(ar: Array) -> None:
    if ar.dtype.kind not in "biu":
        raise TypeError(f"Only bool or integer image types are supported, not {ar.dtype}")


def _remove_small(pixels: Array, size: float, connectivity: int) -> None:
    if size == 0:
        return
    if pixels.dtype == bool:
        regions = query(pixels, neighbours(pixels.ndim, connectivity)).label()
    else:
        # Where a label's pixels lie makes no difference here, so any number of axes will do.
        rows = pixels if 0 < pixels.ndim < 4 else pixels.reshape(1, -1)
        regions = query(rows, by_label=True).label()
    table = as_dict(regions.tabulate())
    if pixels.dtype != bool and regions.count:
        if table["label"][0] < 0:
            raise ValueError("Negative value labels are not supported: label the image afresh")
        if table["label"][-1] == 1:
            warn("the image has only one label. Did you mean to use a boolean array?")
    small = regions.only((table["area"] <= size).tobytes())
    like = pixels if pixels.ndim < 4 else np.empty(pixels.shape, bool)
    np.copyto(pixels, pixels.dtype.type(0), where=marked(small, like))


def clear_border(
    labels: Array,
    buffer_size: int = 0,
    bgval: float = 0,
    mask: Array | None = None,
    *,
    out: Array | None = None,
) -> Array:
    """Give `bgval` to each connected patch of equal value that has a pixel on the border.

    The border is `buffer_size` + 1 pixels wide, or is wherever `mask` is false. As in scikit-image,
    all the background gets `bgval` too if any of it lies there, and `out` is cleared as it is,
    without a copy of `labels`.

    >>> isles.skimage.clear_border(np.array([[4, 0, 0, 0], [0, 0, 9, 0], [0, 0, 0, 0]]))[:2]
    array([[0, 0, 0, 0],
           [0, 0, 9, 0]])
    """
    if mask is None and buffer_size >= min(labels.shape, default=math.inf):
        raise ValueError(f"buffer size {buffer_size} must be less than each side of {labels.shape}")
    if out is None:
        out = labels.copy()
    if mask is None:
        border = np.ones(out.shape, bool)
        border[(slice(buffer_size + 1, -buffer_size - 1),) * out.ndim] = False
    elif mask.shape != out.shape:
        raise ValueError(f"mask must have the shape {out.shape} of labels, not {mask.shape}")
    elif mask.dtype != bool:
        raise TypeError(f"mask must be of bool, not {mask.dtype}")
    else:
        border = ~mask
    regions = patches(out, 0, None)
    table = as_dict(regions.tabulate(_SUM.native(), [(border, None, None)]))
    kept = marked(regions.only((table["sum"] == 0).tobytes()), out)
    has_ground = table["sum"].sum() < np.count_nonzero(border)
    cleared = ~kept if has_ground else marked(regions, out) & ~kept
    np.copyto(out, bgval, "unsafe", where=cleared)
    return out
