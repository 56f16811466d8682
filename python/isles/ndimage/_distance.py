"""The drop-in for `scipy.ndimage.distance_transform_edt`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array
from isles.ndimage._structure import refuse_beyond_3d


def distance_transform_edt(
    input: ArrayLike,
    sampling: ArrayLike | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
) -> Any:
    """Find each pixel's nearest zero, as `scipy.ndimage.distance_transform_edt` does.

    `isles.distance` is faster, and its float32 result is half the size.

    Parameters
    ----------
    input : array_like
        An array of 0 to 3 dimensions. NaN is not zero.
    sampling : float or sequence of float, optional
        The size of a pixel along each axis, or along all.
    return_distances, return_indices : bool
        Which of the two results to find.
    distances : ndarray of float64, optional
        An array of the input's shape to hold the distances, which are then not returned.
    indices : ndarray of int32, optional
        Likewise for the indices, with one more axis in front.

    Returns
    -------
    distances : ndarray of float64
        With no zero at all, they are to the pixel just before the first, as in SciPy.
    indices : ndarray of int32
        For each axis, the index of each pixel's nearest zero.

    Raises
    ------
    RuntimeError
        If the arguments do not fit each other.
    NotImplementedError
        For more than 3 dimensions.

    Examples
    --------
    >>> isles.ndimage.distance_transform_edt([0, 1, 1, 1, 0], 0.5, return_indices=True)
    (array([0. , 0.5, 1. , 0.5, 0. ]), array([[0, 0, 0, 4, 4]], dtype=int32))
    """
    if not return_distances and not return_indices:
        raise RuntimeError("at least one of return_distances/return_indices must be True")
    zeros = np.atleast_1d(np.logical_not(np.asarray(input)))
    refuse_beyond_3d(zeros)
    shape, sides = zeros.shape, pixel_sides(sampling, zeros.ndim)
    _check(indices, "indices", return_indices, (zeros.ndim, *shape), np.int32)
    _check(distances, "distances", return_distances, shape, np.float64)

    lengths = np.empty(shape if return_distances else 0)
    if not zeros.any():
        nearest = np.zeros((zeros.ndim, *shape), np.int32)
        nearest[0] = -1
        gaps = (np.indices(shape) - nearest).T * sides[-zeros.ndim :]
        lengths = np.sqrt(np.square(gaps.T).sum(axis=0))
    elif return_indices:
        # Each zero is labelled with its place, counted from 1.
        places = np.arange(1, zeros.size + 1, dtype=np.min_scalar_type(zeros.size)).reshape(shape)
        places *= zeros
        _native.nearest(places, np.inf, sides, lengths)
        places -= 1
        nearest = np.empty((zeros.ndim, *shape), np.int32)
        for axis in reversed(range(zeros.ndim)):
            places, nearest[axis] = np.divmod(places, shape[axis])
    else:
        _native.nearest(np.ascontiguousarray(zeros).view(np.uint8), np.inf, sides, lengths)

    results = []
    if return_distances:
        results += _hand_over(lengths, distances)
    if return_indices:
        results += _hand_over(nearest, indices)
    return tuple(results) if len(results) == 2 else results[0] if results else None


def pixel_sides(sampling: Any, ndim: int) -> list[float]:
    """The size of a pixel along each of three axes, of which the array has the last."""
    if sampling is None:
        return [1.0] * 3
    sizes = list(sampling) if np.iterable(sampling) else [sampling] * ndim
    if len(sizes) != ndim:
        raise RuntimeError("sequence argument must have length equal to input rank")
    return [1.0] * (3 - ndim) + [abs(float(size)) for size in sizes]


def _check(out: object, name: str, is_wanted: bool, shape: tuple[int, ...], dtype: type) -> None:
    if not isinstance(out, np.ndarray):
        return
    if not is_wanted:
        raise RuntimeError(f"return_{name} must be True if {name} is supplied")
    if out.shape != shape:
        raise RuntimeError(f"{name} array has wrong shape: it must be {shape}")
    if out.dtype.type != dtype:
        raise RuntimeError(f"{name} array must be {np.dtype(dtype)}")


def _hand_over(result: Array, out: object) -> list[Array]:
    """What is left to return once the caller's array, if any, is filled."""
    if not isinstance(out, np.ndarray):
        return [result]
    out[...] = result
    return []
