"""Checks of the options that several functions share, and the query of the drop-ins and of Dask."""

import math
import numbers
import operator
from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex

import numpy as np

from isles import _native
from isles._arrays import Array, comparable, is_long_double, unmask, viewable

Position = Sequence[SupportsIndex] | Array
# A NumPy integer has no value that a type checker could see.
Connectivity = Literal[4, 8, 6, 18, 26] | np.integer[Any]
Spacing = float | Sequence[float] | Array

# No area, count of regions or number of threads is greater, so a greater limit means the same.
_GREATEST = 2**63 - 1


def integer(value: Any, name: str) -> int:
    if not isinstance(value, (bool, np.bool_)):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {value!r}")


def at_least(least: int, value: SupportsIndex | None, name: str) -> int | None:
    if value is None:
        return None
    number = integer(value, name)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, or None, not {number}")
    return min(number, _GREATEST)


def flag(value: object, name: str) -> bool:
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def real(value: Any, name: str) -> Any:
    if not isinstance(value, (int, float, np.bool_, numbers.Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return value


def neighbours(connectivity: SupportsIndex | None, ndim: int) -> int | None:
    if connectivity is None:
        return None
    number = connectivity if type(connectivity) is int else integer(connectivity, "connectivity")
    if number not in ((6, 18, 26) if ndim == 3 else (4, 8)):
        allowed = "6, 18 or 26" if ndim == 3 else "4 or 8"
        raise ValueError(f"connectivity must be {allowed} for a {ndim}-D array, not {number}")
    return number


def cell_sizes(spacing: Spacing | None, ndim: int = 2) -> list[float] | None:
    """The numbers of a spacing. Whether they suit the array is for the library to say.

    To the library an array of one dimension is a row, which must not add to an area.
    """
    if spacing is None:
        return None
    sizes: Any = spacing if np.ndim(spacing) else [np.asarray(spacing)[()]]
    numbers = [float(real(size, "spacing")) for size in sizes]
    return [1.0, *numbers] if ndim == len(numbers) == 1 else numbers


def indices_of(position: Any, name: str) -> tuple[int, ...]:
    try:
        return tuple([integer(index, name) for index in position])
    except TypeError:
        raise TypeError(f"{name} must be a sequence of integers, not {position!r}") from None


def pixel_within(shape: tuple[int, ...], position: Any, name: str) -> tuple[int, ...]:
    indices = indices_of(position, name)
    if len(indices) != len(shape):
        raise ValueError(f"{name} {indices} must have one index for each axis of shape {shape}")
    if not all(0 <= index < side for index, side in zip(indices, shape, strict=True)):
        raise IndexError(f"{name} {indices} is outside an array of shape {shape}")
    return indices


def held_as(dtype: np.dtype[Any], background: SupportsFloat | None) -> Any:
    """The background as a value of this type, or None if no pixel can equal it.

    A float is rounded to the type, as it is in ``image == background``.
    """
    if background is None:
        return None
    number = real(background, "background")
    try:
        if dtype.kind == "f":
            with np.errstate(over="ignore"):
                rounded = dtype.type(number)
            return None if np.isinf(rounded) and not math.isinf(number) else rounded
        whole = int(number)
    except (OverflowError, ValueError):
        return None
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return whole if whole == number and least <= whole <= most else None


def query(
    pixels: Array,
    connectivity: SupportsIndex | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    by_label: bool = False,
) -> _native.Query:
    """The regions of the result of `as_array`, with none of a job's rules."""
    options = neighbours(connectivity, pixels.ndim), at_least(1, threads, "threads") or 0
    pixels, missing = unmask(pixels)
    if by_label or by_value:
        value = held_as(pixels.dtype, background)
        if is_long_double(pixels) and by_value:
            pixels, value = _ranks(pixels, value), 0
        return _native.Query(comparable(pixels), missing, *options, by_value, value, by_label)
    if not _native.is_viewable(pixels):
        pixels = viewable(np.sign(pixels) if is_long_double(pixels) else pixels)
    return _native.Query(pixels, missing, *options)


def _ranks(pixels: Array, background: Any) -> Array:
    """Integers that are equal where the pixels are, and 0 for the background and for NaN."""
    ranks = np.searchsorted(np.unique(pixels), pixels) + 1
    return np.where(np.isnan(pixels) | (pixels == background), 0, ranks)
