"""The drop-in for `skimage.segmentation.expand_labels`."""

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array
from isles.ndimage._distance import pixel_sides
from isles.ndimage._structure import refuse_beyond_3d


def expand_labels(label_image: ArrayLike, distance: float = 1, spacing: ArrayLike = 1) -> Array:
    """Grow labels into the background, as `skimage.segmentation.expand_labels` does.

    Of equally near pixels, the first in column-major order gives its label. In `isles.grow` the
    lower label wins.

    Parameters
    ----------
    label_image : array_like
        Labels in 1 to 3 dimensions, with 0 for the background.
    distance : float
        How far the labels grow.
    spacing : float or sequence of float
        The size of a pixel along each axis, or along all.

    Returns
    -------
    ndarray
        The labels, in their own type.

    Raises
    ------
    NotImplementedError
        For more than 3 dimensions.

    Examples
    --------
    >>> isles.skimage.expand_labels(np.array([9, 0, 0, 0, 4, 0, 0, 0]), 2)
    array([9, 9, 9, 4, 4, 4, 4, 0])
    """
    labels = np.asarray(label_image)
    refuse_beyond_3d(labels)
    if labels.dtype.kind not in "buif" or labels.itemsize > 8:
        raise TypeError(f"label_image must hold numbers of up to 64 bits, not {labels.dtype}")
    sides = pixel_sides(spacing, labels.ndim)
    if not distance >= 0:
        return np.zeros_like(labels)
    grown = np.array(labels, order="C")
    if labels.dtype.kind == "f":
        # Labels are handed on as bits, among which -0.0 would be one.
        grown[grown == 0] = 0
    _native.nearest(grown.view(f"u{grown.itemsize}"), float(distance), sides, np.empty(0))
    return grown
