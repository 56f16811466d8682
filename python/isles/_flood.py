"""The one region that holds a given pixel."""

import mmap
from typing import Literal, SupportsFloat, SupportsIndex, cast

import numpy as np

from isles import _native
from isles._arrays import Array, Mask, marked, order_of, unmask, viewable, warn
from isles._job import pixels_of
from isles._keywords import Grid, Reading, Unpack, only
from isles._native import flood_plain
from isles._options import Connectivity, Position, neighbours, pixel_within, real


def flood(
    image: Grid,
    seed: Position | SupportsIndex,
    *,
    connectivity: Connectivity | None = None,
    tolerance: SupportsFloat = 0,
    pages: Literal["volume"] | None = None,
    **options: Unpack[Reading],
) -> Mask:
    """Find the pixels that are connected to a seed and have its value.

    The cost follows the size of the region, not of the image.

    Parameters
    ----------
    image, connectivity
        As for `label`, but zero is a value like any other.
    seed : sequence of int
        The pixel to start from, with an index for each axis, never a negative one. In one
        dimension, the bare index will do.
    tolerance : number
        The most by which a pixel may differ from the seed's value.
    pages, **options
        As for `read`.

    Returns
    -------
    ndarray of bool
        True in the region. It is empty, with a warning, if the seed is NaN or masked.

    Raises
    ------
    IndexError
        If the seed is outside the image.

    Examples
    --------
    >>> isles.flood([[250, 255, 3, 250]], (0, 0), tolerance=10)
    array([[ True,  True, False, False]])
    """
    if type(tolerance) is int and tolerance == 0 and pages is None and not options:
        region = flood_plain(image, seed, connectivity)
        if region is not None:
            return _as_mask(region, cast("Array", image))
    if not real(tolerance, "tolerance") >= 0:
        raise ValueError(f"tolerance must be at least 0, not {tolerance!r}")
    only(options, Reading)
    reading = {**options, "pages": pages, "connectivity": connectivity}
    pixels, missing = unmask(
        pixels_of(image, "image", "intensity" if tolerance else "value", reading)
    )
    is_index = pixels.ndim == 1 and isinstance(seed, int | np.integer)
    indices = pixel_within(pixels.shape, [seed] if is_index else seed, "seed")
    question = _native.Query(viewable(pixels), missing, neighbours(connectivity, pixels.ndim))
    region = question.flood((0, *indices) if pixels.ndim == 1 else indices, float(tolerance))
    if region.area == 0:
        warn(f"the seed {indices} is masked or NaN, and so belongs to no region")
    return _as_mask(region, pixels)


def _as_mask(region: _native.Flood, like: Array) -> Mask:
    if not region.is_sparse_in(like.size):
        return marked(region, like)
    mask = _untouched_zeros(like)
    region.mark(mask)
    return mask


def _untouched_zeros(like: Array) -> Mask:
    """False everywhere, in pages that the system provides only when they are used.

    `np.zeros` often reuses freed memory, and must then clear all of it.
    """
    try:
        pages = mmap.mmap(-1, like.size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError(f"there is not enough memory for a mask of {like.shape}") from error
    return np.ndarray(like.shape, bool, pages, order=order_of(like))
