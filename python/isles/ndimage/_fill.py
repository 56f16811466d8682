"""The drop-in for `scipy.ndimage.binary_fill_holes`.

SciPy lets the outside spread into the background by the structure's steps, and fills what it
never reaches. The engine does that for short steps that go both ways, which are all that a usual
structure has. With others, it labels the background, and they then lead from region to region.
"""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, Mask, label_type
from isles.ndimage._structure import DType, faces, find, refuse_beyond_3d

_Integers = SupportsIndex | Iterable[SupportsIndex]


@overload
def binary_fill_holes(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    output: DType | None = None,
    origin: _Integers = 0,
    *,
    axes: _Integers | None = None,
) -> Mask: ...
@overload
def binary_fill_holes(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    output: Array = ...,
    origin: _Integers = 0,
    *,
    axes: _Integers | None = None,
) -> None: ...
def binary_fill_holes(
    input: ArrayLike,
    structure: ArrayLike | None = None,
    output: Any = None,
    origin: _Integers = 0,
    *,
    axes: _Integers | None = None,
) -> Mask | None:
    """Fill the holes of the non-zero pixels, as `scipy.ndimage.binary_fill_holes` does.

    Parameters
    ----------
    input : array_like
        An array of up to 3 dimensions. NaN is foreground.
    structure : array_like, optional
        The steps by which the *background* spreads from outside the array, in any size. By
        default it crosses faces.
    output : ndarray, optional
        An array to hold the result. It may be the input.
    origin : int or sequence of int
        Must be 0.
    axes : int or sequence of int, optional
        The axes that the structure has. Each slice across the others is filled by itself.

    Returns
    -------
    ndarray of bool
        The result, or None if `output` is an array.

    Raises
    ------
    NotImplementedError
        For an `origin` other than 0, or more than 3 dimensions.

    Examples
    --------
    >>> isles.ndimage.binary_fill_holes([[0, 1, 0, 1]], axes=1)
    array([[False,  True,  True,  True]])
    """
    pixels = np.asarray(input)
    refuse_beyond_3d(pixels)
    chosen = _axes(axes, pixels.ndim)
    _refuse_origin(origin, len(chosen))
    steps = _steps(structure, chosen, pixels.ndim)
    if isinstance(output, np.ndarray):
        if output.dtype.kind == "c":
            raise TypeError("output must not be complex")
        if output.shape != pixels.shape:
            raise RuntimeError(f"output must have the shape {pixels.shape}, not {output.shape}")

    # No step leads to a scalar from outside.
    filled = _filled(pixels, steps) if pixels.ndim and pixels.size else np.ones(pixels.shape, bool)
    if not isinstance(output, np.ndarray):
        return filled
    output[...] = filled
    return None


def _axes(axes: Any, ndim: int) -> list[int]:
    if axes is None:
        return list(range(ndim))
    listed: Any = [axes] if np.isscalar(axes) else axes
    if not isinstance(listed, Iterable):
        raise ValueError(f"axes must be an integer, several integers or None, not {axes!r}")
    given = [operator.index(axis) for axis in listed]
    if not all(-ndim <= axis < ndim for axis in given):
        raise ValueError(f"axes {given} are out of range for {ndim} dimensions")
    chosen = [axis % ndim for axis in given]
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"axes must be unique, not {given}")
    return chosen


def _refuse_origin(origin: Any, axes: int) -> None:
    shifts = list(origin) if np.iterable(origin) else [origin] * axes
    if len(shifts) != axes:
        raise RuntimeError(f"origin must have one entry for each of {axes} axes, not {origin!r}")
    if any(shifts):
        raise NotImplementedError(f"origin must be 0, not {origin!r}")


def _steps(structure: ArrayLike | None, axes: list[int], ndim: int) -> Array:
    """A row for each offset that the structure holds. As in SciPy, `axes` count in any order."""
    flags = faces(len(axes)) if structure is None else np.asarray(structure, dtype=bool)
    if flags.ndim != len(axes):
        error = IndexError if flags.ndim < len(axes) else RuntimeError  # As in SciPy.
        raise error(f"structure must have {len(axes)} dimensions, not {flags.ndim}")
    if flags.size == 0:
        raise RuntimeError("structure must not be empty")
    if len(axes) < ndim and axes != sorted(axes) and len({side % 2 for side in flags.shape}) > 1:
        # SciPy then shifts the origin along the wrong axis.
        raise NotImplementedError("axes must ascend if structure has both odd and even sides")
    flags = np.expand_dims(flags, tuple(axis for axis in range(ndim) if axis not in axes))
    return np.asarray(np.argwhere(flags) - np.array(flags.shape, int) // 2)


def _filled(pixels: Array, steps: Array) -> Mask:
    """All pixels but those of the background to which steps lead from outside."""
    offsets = {tuple(step) for step in steps.tolist()}
    short = {
        step
        for step in offsets
        if max(map(abs, step)) <= 1 and tuple(-along for along in step) in offsets
    }
    structure = np.zeros((3,) * pixels.ndim, bool)
    for step in short:
        structure[tuple(along + 1 for along in step)] = True
    if offsets == short:
        filled = np.zeros(pixels.shape, bool)
        volume = np.ascontiguousarray(pixels, bool).reshape((1, 1, *pixels.shape)[-3:])
        flags = np.pad(structure, 3) if pixels.ndim == 1 else structure.ravel()
        _native.mark_unreached(volume.view(np.uint8), flags.tolist(), filled)
        return filled

    labels = np.empty(pixels.shape, label_type(pixels.size))
    regions = find(np.logical_not(pixels, order="C"), structure)
    regions.paint(labels)
    reached = np.zeros(regions.count + 1, bool)
    for along, sizes in enumerate(steps.T):
        layers = np.moveaxis(labels, along, 0)
        reached[layers[: sizes.max(initial=0)]] = True
        reached[layers[::-1][: -sizes.min(initial=0)]] = True
    reached[0] = False
    _spread(reached, _jumps(labels, offsets - short))
    return (~reached)[labels]


def _jumps(labels: Array, steps: set[tuple[int, ...]]) -> dict[int, set[int]]:
    """For each label, those of the other regions to which one step leads."""
    jumps: dict[int, set[int]] = {}
    for step in steps:
        here = labels[tuple(slice(None, -n) if n > 0 else slice(-n, None) for n in step)]
        there = labels[tuple(slice(n, None) if n >= 0 else slice(None, n) for n in step)]
        crosses = (here != there) & (here != 0) & (there != 0)
        for source, target in zip(here[crosses].tolist(), there[crosses].tolist(), strict=True):
            jumps.setdefault(source, set()).add(target)
    return jumps


def _spread(reached: Mask, jumps: dict[int, set[int]]) -> None:
    pending = np.flatnonzero(reached).tolist()
    while pending:
        for region in jumps.get(pending.pop(), ()):
            if not reached[region]:
                reached[region] = True
                pending.append(region)
