"""Choosing a threshold."""

from typing import Literal

import numpy as np

from isles import _native
from isles._arrays import Array, comparable, order_of, unmask
from isles._job import pixels_of
from isles._keywords import Grid, Reading, Unpack, only


def otsu(
    image: Grid, *, pages: Literal["volume"] | None = None, **options: Unpack[Reading]
) -> float:
    """Find Otsu's threshold, as scikit-image does: exact on integers, with 256 bins on floats.

    Parameters
    ----------
    image : array_like, Image, str or path-like
        Intensities. NaN, infinities and masked pixels are left out.
    pages, **options
        As for `read`.

    Returns
    -------
    int or float
        The threshold. The foreground is ``image > threshold``.

    Raises
    ------
    ValueError
        If no pixel is left.

    Examples
    --------
    >>> isles.otsu([[10, 12, 11], [200, 210, 205]])
    12
    """
    only(options, Reading)
    pixels, missing = unmask(pixels_of(image, "image", "intensity", {**options, "pages": pages}))
    if missing is not None:
        pixels = pixels[~missing]
    threshold = _native.otsu(comparable(pixels.T if order_of(pixels) == "F" else pixels))
    if threshold is None:
        raise ValueError("image must have a finite value to find a threshold from")
    return _for_halves(threshold, pixels) if pixels.dtype.type is np.float16 else threshold


def _for_halves(threshold: float, pixels: Array) -> float:
    """A threshold that parts them alike after ``pixels > threshold`` rounds it to float16."""
    rounded = np.float16(threshold)
    if float(rounded) > threshold and (pixels == rounded).any():
        return float(np.nextafter(rounded, np.float16(-np.inf)))
    return threshold
