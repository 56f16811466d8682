"""The drop-in for `scipy.ndimage.label`."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, Mask, paint_into
from isles.ndimage._structure import DType, faces, find, refuse_beyond_3d

_TOO_NARROW = "insufficient bit-depth in requested output type"


@overload
def label(input: ArrayLike, structure: ArrayLike | None, output: Array) -> int: ...
@overload
def label(input: ArrayLike, structure: ArrayLike | None = None, *, output: Array) -> int: ...
@overload
def label(
    input: ArrayLike, structure: ArrayLike | None = None, output: DType | None = None
) -> tuple[Array, int]: ...
def label(
    input: ArrayLike, structure: ArrayLike | None = None, output: Any = None
) -> tuple[Array, int] | int:
    """Number the regions of the non-zero pixels, as `scipy.ndimage.label` does.

    Parameters
    ----------
    input : array_like
        An array of 0 to 3 dimensions. NaN is foreground.
    structure : array_like, optional
        Which pixels are neighbours: 3 flags along each of the input's axes, symmetric about the
        centre. By default those that share a face are.
    output : dtype or ndarray, optional
        The type of the labels, or an array to hold them. It may be the input.

    Returns
    -------
    labels : ndarray
        Left out if `output` is an array.
    count : int
        The number of regions.

    Raises
    ------
    AssertionError
        If the structure is not symmetric, as in SciPy.
    RuntimeError
        If the labels do not fit the type of `output`.
    NotImplementedError
        For more than 3 dimensions.

    Examples
    --------
    >>> isles.ndimage.label(np.eye(2))
    (array([[1, 0],
            [0, 2]], dtype=int32), 2)
    >>> isles.ndimage.label(np.eye(2), np.ones((3, 3)), np.uint8)
    (array([[1, 0],
            [0, 1]], dtype=uint8), 1)
    """
    pixels = np.asarray(input)
    if pixels.dtype.kind not in "buif":
        raise TypeError(f"input must hold booleans, integers or floats, not {pixels.dtype}")
    refuse_beyond_3d(pixels)
    flags = faces(pixels.ndim) if structure is None else _checked(structure, pixels.ndim)
    if isinstance(output, np.ndarray):
        if output.shape != pixels.shape:
            raise ValueError(f"output must have the shape {pixels.shape}, not {output.shape}")
        return _label_into(output, pixels, flags)
    usual = np.int32 if pixels.size < 2**31 - 2 else np.intp
    labels = np.empty(pixels.shape, usual if output is None else output)
    return labels, _label_into(labels, pixels, flags)


def _checked(structure: ArrayLike, ndim: int) -> Mask:
    flags = np.asarray(structure, dtype=bool)
    if flags.ndim != ndim:
        raise RuntimeError("structure and input must have equal rank")
    if flags.shape != (3,) * ndim:
        raise ValueError(f"structure dimensions must be equal to 3, not {flags.shape}")
    return flags


def _label_into(output: Array, pixels: Array, structure: Mask) -> int:
    if pixels.size == 0:
        return 0
    if pixels.ndim == 0:
        output[...] = pixels != 0
        return int(pixels != 0)
    if not np.array_equal(structure, np.flip(structure)):
        raise AssertionError("structure is not symmetric about its centre")
    if not output.flags.writeable:
        raise ValueError("output must be writable, but is read-only")
    if pixels.dtype.kind == "f" or not _native.is_viewable(pixels):
        pixels = pixels != 0
    if not output.flags.c_contiguous:
        axis = _scanned_axis(output.strides)
        output, pixels, structure = (np.moveaxis(a, axis, -1) for a in (output, pixels, structure))
    regions = find(pixels, structure)
    _store(regions, output)
    return regions.count


def _scanned_axis(strides: tuple[int, ...]) -> int:
    """The axis along which SciPy scans, and so numbers, an output with these strides."""
    forwards = [axis for axis, stride in enumerate(strides) if stride > 0 or axis == 0]
    return min(forwards, key=strides.__getitem__)


def _store(regions: _native.Regions, output: Array) -> None:
    if output.dtype.kind in "iu":
        if regions.count > np.iinfo(output.dtype).max:
            raise RuntimeError(_TOO_NARROW)
        paint_into(regions, output)
        return
    numbers = np.arange(regions.count + 1)
    with np.errstate(over="ignore"):
        if not np.array_equal(numbers.astype(output.dtype), numbers):
            raise RuntimeError(_TOO_NARROW)
    labels = np.empty(output.shape, np.int64)
    regions.paint(labels)
    output[...] = labels
