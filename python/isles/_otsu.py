"""Choosing a threshold."""

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, as_grey, comparable, order_of, unmask


def otsu(image: ArrayLike) -> float:
    """Find Otsu's threshold, as scikit-image does: exact on integers, with 256 bins on floats.

    Parameters
    ----------
    image : array_like
        Grey values. NaN, infinities and masked cells are left out.

    Returns
    -------
    int or float
        The threshold. The foreground is ``image > threshold``.

    Raises
    ------
    ValueError
        If no cell is left.

    Examples
    --------
    >>> isles.otsu([[10, 12, 11], [200, 210, 205]])
    12
    """
    cells, missing = unmask(as_grey(image))
    if missing is not None:
        cells = cells[~missing]
    threshold = _native.otsu(comparable(cells.T if order_of(cells) == "F" else cells))
    if threshold is None:
        raise ValueError("image must have a finite value to find a threshold from")
    return _for_halves(threshold, cells) if cells.dtype.type is np.float16 else threshold


def _for_halves(threshold: float, cells: Array) -> float:
    """A threshold that parts these cells alike after ``cells > threshold`` rounds it to float16."""
    rounded = np.float16(threshold)
    if float(rounded) > threshold and (cells == rounded).any():
        return float(np.nextafter(rounded, np.float16(-np.inf)))
    return threshold
