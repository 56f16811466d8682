"""Choosing the foreground of a grey picture."""

from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Mask, as_grey, comparable, unmask
from isles._options import at_least, flag, real


def threshold(
    image: ArrayLike,
    threshold: str | SupportsFloat = "otsu",
    *,
    dark: bool = False,
    smooth: SupportsFloat | None = None,
    flatten: SupportsIndex | None = None,
    window: SupportsIndex | None = None,
) -> Mask:
    """Choose the foreground of a grey picture: smooth it, flatten it and apply a threshold.

    Parameters
    ----------
    image : array_like
        Grey values in 1 to 3 dimensions. NaN and masked cells are never chosen, and stay out of
        the filters and the statistics.
    threshold : str or number
        ``"otsu"``, ``"li"`` or ``"triangle"``, as scikit-image finds them; ``"sauvola"``, which
        finds one for each cell; a number; or ``"LO..HI"``, for above LO and at most HI.
    dark : bool
        Choose the cells at or below the threshold, not those above it.
    smooth : float, optional
        The sigma, in cells, of a Gaussian blur.
    flatten : int, optional
        Take away uneven light, as seen through a box this many cells wide. It must be wider than
        the objects. The ground becomes 0, and with `dark` the objects are below that.
    window : int, optional
        The width of Sauvola's window. It is odd, and 25 by default.

    Returns
    -------
    ndarray of bool
        True in the foreground.

    Examples
    --------
    >>> isles.threshold([10, 50, 20, 30, 40, 90, 60, 60], flatten=3).astype(int)
    array([0, 1, 0, 0, 0, 1, 0, 0])
    """
    cells, missing = unmask(as_grey(image))
    choices = (
        threshold if isinstance(threshold, str) else float(real(threshold, "threshold")),
        flag(dark, "dark"),
        0.0 if smooth is None else float(real(smooth, "smooth")),
        at_least(2, flatten, "flatten"),
        at_least(3, window, "window"),
    )
    # As bytes, booleans would be taken to range up to 255.
    cells = cells.astype(np.uint16) if cells.dtype == bool else comparable(cells)
    return _native.threshold(cells, missing, choices, 0).reshape(cells.shape)
