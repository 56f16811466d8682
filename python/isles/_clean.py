"""Filling holes and dropping unwanted regions."""

# The types of inner functions would else be worked out in every call.
from __future__ import annotations

from typing import Any

import numpy as np

from isles._arrays import Array, Mask
from isles._job import Call, shortcut
from isles._keywords import Grid, Options, Pages, Selecting, Unpack, only
from isles._native import fill_plain
from isles._tables import Shape

# The engine reads these types as wider ones, so it cannot tell how far they count.
_MOST_WHOLE = {"?": 1, "e": 2048}


def clean(image: Grid, *, pages: Pages | None = None, **options: Unpack[Options]) -> Array:
    """Fill holes and drop unwanted regions. The steps run in the order of the parameters.

    Every function that finds regions takes the same keywords.

    Parameters
    ----------
    image, pages, **options
        As for `label`.
    spacing : float, sequence of float or str, optional
        A pixel's size along each axis, for `keep` and the steps that take a distance. A string may
        add a unit, as in ``"0.5um"``, or be ``"file"``.
    wrap : str or sequence of str, optional
        The axes whose opposite edges are neighbours, and no border: "row", "col" and "plane",
        with commas or in a list, or "all". A step or a measure that it does not serve is refused.
    sieve : int, optional
        By value, give each region of fewer pixels the value of its largest neighbour, until no
        small region has a neighbour. A tie goes to the lower label.
    open, close : float, optional
        Open a mask, and then close it, by a disc or ball of this radius in pixels. Opening takes
        away specks and thin bridges, and closing fills narrow gaps.
    fill_holes : bool
        Fill the holes, as `fill_holes` does. By value or by label, a hole of the background is
        filled if one region alone borders it.
    max_hole : int, optional
        Fill holes, but only those of up to this many pixels.
    split : bool
        Cut a mask's touching objects apart, as `split` does. A mask cannot hold the result, so
        this is for `label`, `count` and `measure`.
    split_by : str, optional
        Split by ``"shape"``, or by ``"intensity"``, which also cuts where the brightness sags
        between two peaks and needs a `threshold`.
    split_size : float, optional
        Split by intensity, into objects that are usually this many pixels wide.
    split_depth : float, optional
        Split with this depth.
    join : int or sequence of int, optional
        Make one of a mask's regions where at most so many (rows, cols) or (planes, rows, cols) lie
        between a pixel of each. One number serves every axis. No pixel is gained.
    drop_border : bool
        Drop the regions that touch the array's edge.
    min_area, max_area : int or str, optional
        Drop the regions of fewer pixels, or of more. A region of exactly this area stays. Beside a
        spacing they name their unit, as ``"20px"`` or ``"5um2"``. So may `sieve` and `max_hole`.
    keep : str or sequence of str, optional
        Keep the regions that pass these tests. Each is a column of `measure`, one of ``<``, ``<=``,
        ``==``, ``!=``, ``>=`` and ``>``, and a number, as in ``"solidity>0.9"``. Its measure need
        not be in `extra`. Intensities are the image's, or those of `intensity`.
    largest_per_value : int, optional
        By value, keep only this many regions of each value, the largest.
    largest : int, optional
        Keep only this many regions, the largest. A tie goes to the lower label.
    grow : float, optional
        Give each region the background pixels within this distance that are nearest to it. Regions
        that `drop_border` removed still claim their share, which stays background. As with
        `split`, a mask cannot hold the result.
    renumber : bool
        By label, make the ids 1 to N in ascending order, and the background 0.

    Returns
    -------
    ndarray
        True in the regions that remain. By value or by label, a copy of the image in which the
        dropped pixels are the background, or are masked if a masked array has no background.

    Examples
    --------
    >>> isles.clean([[1, 0, 1, 1, 1]], min_area=2)
    array([[False, False,  True,  True,  True]])
    >>> isles.clean([[4, 4, 7, 9, 9, 9]], by_value=True, largest=2)
    array([[4, 4, 0, 9, 9, 9]])
    >>> isles.clean([[4, 4, 7, 9, 9, 9]], by_value=True, sieve=2)
    array([[4, 4, 9, 9, 9, 9]])
    """
    return cleaned(Call(image, {**options, "pages": pages}))


def fill_holes(mask: Grid, *, pages: Pages | None = None, **options: Unpack[Selecting]) -> Mask:
    """Fill the holes of a mask: the regions of its background that do not reach the edge.

    Parameters
    ----------
    mask, pages, **options
        Those of `label` that read and choose pixels. For `max_hole`, call `clean`. NaN and masked
        pixels count as background, but are never filled.
    connectivity : int, optional
        The foreground's, as for `label`. The background has the complementary one: 4 for 8,
        8 for 4, 6 for 18 and 26, and 26 for 6.

    Returns
    -------
    ndarray of bool
        True in the foreground and in its holes.

    Examples
    --------
    >>> diamond = [[0, 1, 0],
    ...            [1, 0, 1],
    ...            [0, 1, 0]]
    >>> isles.fill_holes(diamond)[1]
    array([ True,  True,  True])
    >>> isles.fill_holes(diamond, connectivity=4)[1]
    array([ True, False,  True])
    """
    if (filled := shortcut(fill_plain, mask, pages, options)) is not None:
        return filled
    only(options, Selecting)
    return cleaned(Call(mask, {**options, "pages": pages, "fill_holes": True}, "mask"))


def cleaned(call: Call) -> Array:
    made: list[Any] = []

    def allocate(shape: Shape, values: np.dtype[Any] | None, meaning: str, is_marked: bool) -> Any:
        is_masked = is_marked or (call.lent is not None and np.ma.isMaskedArray(call.lent.array))
        missing = call.empty(shape, bool, zeros=True) if values and is_masked else None
        made.extend([call.empty(shape, values or bool, zeros=values is None), missing, meaning])
        return made[0], missing

    most = max(call.paint("clean", allocate))
    pixels, missing, meaning = made
    if pixels.dtype == bool:
        return call.shaped(pixels)
    if meaning == "characters":
        pixels = pixels.astype(np.uint32).view("U1")
    elif meaning == "colours":
        depth = np.dtype(np.uint8 if pixels.dtype == np.uint32 else np.uint16)
        shifts = (np.array([16, 8, 0]) * depth.itemsize).astype(pixels.dtype)
        pixels = (pixels[..., None] >> shifts).astype(depth)
        missing = None if missing is None else np.repeat(missing[..., None], 3, -1)
    elif call.lent is not None:
        dtype = call.lent.array.dtype
        if call.options.get("renumber") and most > _MOST_WHOLE.get(dtype.char, most):
            raise OverflowError(f"{dtype} cannot hold the numbers of {most} regions")
        pixels = call.lent.values(pixels)
        pixels = pixels.astype(dtype, copy=False) if call.lent.file is None else pixels
    return call.shaped(pixels if missing is None else np.ma.MaskedArray(pixels, missing))
