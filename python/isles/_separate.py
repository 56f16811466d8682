"""Distances, and cutting touching objects apart."""

# The types of inner functions would else be worked out in every call.
from __future__ import annotations

from typing import Any, Literal, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from isles import _native
from isles._arrays import Array, comparable, unmask
from isles._clean import cleaned
from isles._job import Call, file_of, pixels_of, shortcut
from isles._keywords import Grid, Options, Pages, Reading, Selecting, Unpack, only
from isles._label import label
from isles._options import Connectivity, Spacing, cell_sizes, flag, neighbours, real
from isles._sources import Image, is_path
from isles._tables import Shape


def distance(
    image: Grid, *, border: bool = False, pages: Pages | None = None, **options: Unpack[Options]
) -> NDArray[np.float32]:
    """Find each pixel's exact Euclidean distance to the nearest pixel outside its region.

    Parameters
    ----------
    image, pages, **options
        As for `label`. By label, a pixel with another label is outside too. Distances are in the
        unit of the spacing.
    border : bool
        Count the pixels beyond the array's edge as outside.

    Returns
    -------
    ndarray of float32
        0 in the background, and infinite where there is nothing to measure to.

    Examples
    --------
    >>> isles.distance([[7, 7, 7, 7, 7, 0]])
    array([[5., 4., 3., 2., 1., 0.]], dtype=float32)
    >>> isles.distance([[7, 7, 7, 3, 3, 0]], by_label=True, spacing=0.5)
    array([[1.5, 1. , 0.5, 0.5, 0.5, 0. ]], dtype=float32)
    """
    found = shortcut(_native.distance_plain, image, pages, options) if border is False else None
    if found is not None:
        return found
    call, made = Call(image, {**options, "pages": pages}), []

    def allocate(shape: Shape, *_: object) -> tuple[Array, None]:
        made.append(np.empty(shape, np.float32))
        return made[0], None

    call.paint("distance", allocate, flag(border, "border"))
    return call.shaped(made[0])


def watershed(
    relief: Grid,
    markers: Grid,
    *,
    mask: Grid | None = None,
    connectivity: Connectivity | None = None,
    pages: Literal["volume"] | None = None,
    align: Literal["index", "nearest"] | None = None,
    **options: Unpack[Reading],
) -> Array:
    """Flood a relief from markers, lowest pixels first.

    Parameters
    ----------
    relief : array_like
        Heights in 1 to 3 dimensions. No flood enters a masked pixel.
    markers : array_like
        The label of each pixel that a flood starts from, and 0 elsewhere.
    mask : array_like, optional
        The floods keep to the pixels that are not zero here.
    connectivity : int, optional
        As for `label`.
    pages, **options
        As for `read`, of the relief. Any of the three may be a file.
    align : "index" or "nearest", optional
        Lays the files on each other pixel for pixel, or samples the others at the relief's pixels.

    Returns
    -------
    ndarray
        In the markers' type, the label of the flood that reaches each pixel first, or 0. On a
        plateau that is the flood which takes the fewest steps.

    Raises
    ------
    ValueError
        If the relief is NaN within the mask, or the shapes differ.

    Examples
    --------
    >>> isles.watershed([[1, 2, 9, 5, 4, 3]], [[1, 0, 0, 0, 0, 2]])
    array([[1, 1, 1, 2, 2, 2]])
    """
    only(options, Reading)
    reading = {**options, "pages": pages, "connectivity": connectivity}
    heights, missing = unmask(pixels_of(relief, "relief", "intensity", reading))
    ground = file_of(relief, "relief", reading)

    def laid(grid: Grid, name: str) -> Array:
        as_ids = {
            "by_label": True,
            "align": align,
            "pages": "volume" if heights.ndim == 3 else None,
        }
        pixels = pixels_of(grid, name, "value", as_ids, ground)
        if pixels.shape != heights.shape:
            raise ValueError(
                f"{name} must have the relief's shape {heights.shape}, not {pixels.shape}"
            )
        return pixels

    given = laid(markers, "markers")
    within = None if mask is None else _foreground(laid(mask, "mask"))
    if missing is not None:
        within = ~missing if within is None else np.where(missing, 0, within)
    labels = np.array(_ids(given, "markers"), order="C")
    steps = neighbours(connectivity, heights.ndim)
    _native.watershed(comparable(heights, "relief"), within, steps, labels)
    return labels.astype(given.dtype, copy=False)


def split(
    mask: Grid,
    *,
    depth: SupportsFloat | None = None,
    pages: Literal["volume"] | None = None,
    **options: Unpack[Selecting],
) -> tuple[NDArray[np.integer[Any]], int]:
    """Label a mask, with its touching, roundish objects cut apart at their necks.

    No pixel is lost or gained, and each piece is connected.

    Parameters
    ----------
    mask, pages, **options
        Those of `label` that read and choose pixels. For further steps, call `label` itself.
    depth : float, optional
        How far a peak of the distance map must rise above its pass to make a piece. By default
        that follows the size of each object, and a convex region stays whole.
    spacing : float or sequence of float, optional
        The size of a pixel along each axis, or along all. `depth` is in its unit.

    Returns
    -------
    labels, count
        As for `label`.

    Examples
    --------
    >>> rows, cols = np.ogrid[:30, :50]
    >>> discs = (np.hypot(rows - 15, cols - 15) < 12) | (np.hypot(rows - 15, cols - 33) < 8)
    >>> isles.count(discs), isles.split(discs)[1]
    (1, 2)
    """
    only(options, Selecting)
    least = None if depth is None else float(real(depth, "depth"))
    return label(mask, pages=pages, split=True, split_depth=least, **options)


def grow(
    labels: Grid,
    distance: SupportsFloat,
    *,
    spacing: Spacing | str | None = None,
    pages: Literal["volume"] | None = None,
    **options: Unpack[Reading],
) -> Array:
    """Give each background pixel the nearest label within a distance.

    Parameters
    ----------
    labels : array_like
        A label image in 1 to 3 dimensions, with 0 for the background. Masked pixels are 0 in the
        result.
    distance : float
        How far the regions grow. Where two are equally near, the lower label wins.
    spacing : float or sequence of float, optional
        The size of a pixel along each axis, or along all. `distance` is in its unit.
    pages, **options
        As for `read`.

    Returns
    -------
    ndarray
        The labels, with their ids and their type.

    Examples
    --------
    >>> isles.grow([[9, 0, 0, 0, 4, 0, 0, 0]], 2)
    array([[9, 9, 4, 4, 4, 4, 4, 0]])
    """
    only(options, Reading)
    if not float(real(distance, "distance")) >= 0:
        raise ValueError(f"distance must be a number that is not negative, not {distance}")
    reading = {**options, "pages": pages}
    if is_path(labels) or isinstance(labels, Image) or isinstance(spacing, str):
        steps = {"by_label": True, "grow": distance, "spacing": spacing}
        return cleaned(Call(labels, {**reading, **steps}, "labels"))
    given = pixels_of(labels, "labels", "value", reading)
    grown = np.array(_ids(given, "labels"), order="C")
    _native.grow(grown, float(distance), _sizes(spacing, given))
    if (missing := unmask(given)[1]) is not None:
        grown[missing] = 0
    result = grown.astype(given.dtype, copy=False)
    if given.dtype.kind == "f":
        result[np.isnan(np.asarray(given))] = np.nan
    return result


def _sizes(spacing: Spacing | None, pixels: Array) -> list[float] | None:
    sizes = cell_sizes(spacing)
    if sizes is not None and pixels.ndim == 1 and len(sizes) != 1:
        raise ValueError(f"the spacing has {len(sizes)} numbers, but the array has 1 axis")
    return sizes


def _foreground(pixels: Array) -> Array:
    """An array that the engine reads, which is 0 or NaN in the background."""
    pixels = np.asarray(np.ma.filled(pixels, 0))
    return pixels if _native.is_viewable(pixels) else np.asarray((pixels > 0) | (pixels < 0))


def _ids(pixels: Array, name: str) -> Array:
    """The labels as integers that the engine reads, with 0 for NaN and for masked pixels."""
    pixels = np.asarray(np.ma.filled(pixels, 0))
    if pixels.dtype.kind != "f":
        return comparable(pixels).view(np.uint8) if pixels.dtype == bool else comparable(pixels)
    pixels = np.where(np.isnan(pixels), 0, pixels)
    with np.errstate(invalid="ignore"):
        ids = pixels.astype(np.int64)
    if not np.array_equal(ids, pixels):
        raise ValueError(
            f"{name} must hold whole numbers as labels, not {pixels[ids != pixels][0]}"
        )
    return ids
