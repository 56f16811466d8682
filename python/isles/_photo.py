"""Reading dice from a photograph."""

import os
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, as_array, is_pillow
from isles._solvers import Throw


@dataclass(frozen=True, slots=True, kw_only=True)
class Die:
    """One die in a photograph.

    Attributes
    ----------
    value : int
        The number of pips on its top face.
    row_start, row_stop, col_start, col_stop : int
        Its half-open box.
    doubt : float
        From 0, for a clear reading, towards 1. It ranks readings, and is not a probability.
    warnings : tuple of str
        The reasons to check it by eye: "touches_frame", "value_out_of_range" and "doubtful".
    """

    value: int
    row_start: int
    row_stop: int
    col_start: int
    col_stop: int
    doubt: float
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class PhotoThrow(Throw):
    """The dice in a photograph.

    Attributes
    ----------
    pips : tuple of int
        The value of each die, in ascending order.
    sure : bool
        Whether no die has a warning, and none was left out. If not, the pips are a guess.
    dice : tuple of Die
        The dice, by the first row of their boxes and then by the first column.
    left_out : tuple of (int, int)
        The row and column of each likely die that is too unclear to be counted.
    """

    sure: bool = field(repr=False)
    dice: tuple[Die, ...] = field(repr=False)
    left_out: tuple[tuple[int, int], ...] = field(repr=False)


def dice_photo(image: ArrayLike) -> PhotoThrow:
    """Read the top faces of the dice in a photograph.

    Parameters
    ----------
    image : array_like
        A Pillow image, or an array of shape (rows, cols), or (rows, cols, 3 or 4) for RGB or RGBA.
        Black is 0. White is 1 for floats below 2, and else the top of the fewest bits, 8 or more,
        that hold every value.

    Returns
    -------
    PhotoThrow

    Warns
    -----
    UserWarning
        For each of each die's `warnings`, and for each likely die that is left out.

    Examples
    --------
    >>> photo = np.full((100, 100), 90, np.uint8)
    >>> photo[20:80, 20:80] = 255
    >>> rows, cols = np.indices(photo.shape)
    >>> for centre in 35, 50, 65:
    ...     photo[np.hypot(rows - centre, cols - centre) < 5] = 0
    >>> isles.dice_photo(photo)
    PhotoThrow(pips=(3,))
    """
    found, left_out, doubts = _native.dice_photo(_pixels(image))
    dice = []
    for value, (top, bottom, left, right), doubt, names in found:
        box = {"row_start": top, "row_stop": bottom, "col_start": left, "col_stop": right}
        dice.append(Die(value=value, **box, doubt=doubt, warnings=tuple(names)))
    for message in doubts:
        warnings.warn(message, stacklevel=2)
    return PhotoThrow(
        pips=tuple(sorted(die.value for die in dice)),
        sure=not doubts,
        dice=tuple(dice),
        left_out=tuple((row, col) for row, col in left_out),
    )


def _pixels(image: Any) -> Array:
    """The picture with 8 bits to a sample."""
    if isinstance(image, str | bytes | os.PathLike):
        raise TypeError("image must be pixels, not a path: use PIL.Image.open(path)")
    if is_pillow(image):
        is_deep = image.mode.startswith(("I", "F"))
        image = np.asarray(image if is_deep else image.convert("RGBA"))
    pixels = np.asarray(as_array(image))
    if pixels.ndim == 1 or pixels.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(
            f"image must have shape (rows, cols) or (rows, cols, 3 or 4), not {pixels.shape}"
        )
    if pixels.dtype == np.uint8:
        return pixels
    if not (np.isfinite(pixels) & (pixels >= 0)).all():
        raise ValueError("image must have finite values from 0 up")
    return np.asarray(np.rint(pixels * np.float32(255 / _white(pixels))), np.uint8)


def _white(pixels: Array) -> float:
    """The value of white. The type does not tell: cameras keep 10 or 12 bits in 16."""
    brightest = float(pixels.max(initial=0))
    if pixels.dtype.kind in "bf" and brightest < 2:  # Resampling overshoots 1 a little.
        return max(brightest, 1)
    return max(brightest, 255, (1 << int(brightest).bit_length()) - 1)
