"""Regions drawn over a picture, to check them by eye."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isles._arrays import as_numpy, is_pillow
from isles._job import Call
from isles._keywords import Grid, Options, Pages, Unpack
from isles._sources import Image, is_path

_CHOOSING = {"threshold", "dark", "foreground", "by_value", "by_label"}


def picture(
    labels: Grid,
    image: Grid | None = None,
    *,
    pages: Pages | None = None,
    **options: Unpack[Options],
) -> NDArray[np.uint8]:
    """Draw regions in colours and with their numbers, as the command's ``--picture`` does.

    Numbers are left out where they would bury the picture. Regions are outlined over an `image`,
    and else filled. A volume gives a montage of the planes that have regions.

    Parameters
    ----------
    labels : array_like, Image, str or path-like
        A label image, whose background is 0. A mask of booleans is labelled first.
    image : array_like, Image, str or path-like, optional
        What to draw over, in the shape of `labels`: intensities, or with one more axis, last, RGB
        or RGBA. uint8 keeps its brightness, and any other type is stretched from its least value to
        its greatest. The default is `labels` itself.
    pages, **options
        As for `label`, to find the regions in another way.

    Returns
    -------
    ndarray of uint8
        Rows, columns, and red, green and blue. A picture of up to 600 pixels a side is enlarged by
        a whole factor, to make room for the numbers.

    Examples
    --------
    >>> isles.picture(np.eye(700, dtype=int)).shape
    (700, 700, 3)
    """
    given: dict[str, Any] = {**options, "pages": pages}
    if not (is_path(labels) or isinstance(labels, Image)):
        labels = as_numpy(labels, "labels")
    if not _CHOOSING & options.keys() and getattr(labels, "dtype", None) != np.bool_:
        given["by_label"] = True
        if image is None and getattr(labels, "dtype", None) == np.uint8:
            # As bytes, ids would be drawn nearly black.
            image = np.asanyarray(labels).astype(np.uint16)
    if is_pillow(image) and not getattr(image, "mode", "").startswith(("I", "F")):
        image = image.convert("RGBA")  # type: ignore[union-attr]
    if image is not None:
        given["intensity"] = image
        given.setdefault("intensity_channel", None if is_path(image) else "grey")
    call = Call(labels, given, "labels")
    return call.warned(call.job.picture(call.source))
