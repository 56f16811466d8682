"""SciPy's structuring elements, and labelling with one."""

import functools
from typing import Any

import numpy as np

from isles import _native
from isles._arrays import Array, Mask

# Unlike `DTypeLike`, this leaves out arrays, which change what the drop-ins return.
DType = type | np.dtype[Any] | str


@functools.cache
def faces(ndim: int) -> Mask:
    """SciPy's default structure: the centre, and the pixels that share a face with it."""
    return np.asarray(abs(np.indices((3,) * ndim) - 1).sum(axis=0) <= 1)


def refuse_beyond_3d(pixels: Array) -> None:
    if pixels.ndim > 3:
        raise NotImplementedError(f"input may have up to 3 dimensions, not {pixels.ndim}")


def find(mask: Array, structure: Mask) -> _native.Regions:
    """The regions of the non-zero pixels, for a symmetric structure with 3 pixels on each axis."""
    flags = structure.ravel().tolist()
    if structure.ndim == 1:
        flags = [False] * 3 + flags + [False] * 3
    return _native.Query(mask, None, flags).label()
