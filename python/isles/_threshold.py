"""Choosing the foreground of a grey picture."""

from typing import Literal, SupportsFloat, SupportsIndex

from isles._arrays import Mask
from isles._clean import cleaned
from isles._job import Call
from isles._keywords import Grid, Pages, Reading, Unpack, only


def threshold(
    image: Grid,
    threshold: str | SupportsFloat = "otsu",
    *,
    dark: bool = False,
    smooth: SupportsFloat | None = None,
    flatten: SupportsIndex | None = None,
    peak_share: SupportsFloat | None = None,
    window: SupportsIndex | None = None,
    inside: Grid | None = None,
    align: Literal["index", "nearest"] | None = None,
    pages: Pages | None = None,
    threads: SupportsIndex | None = None,
    **options: Unpack[Reading],
) -> Mask:
    """Choose the foreground of a grey picture: smooth it, flatten it and apply a threshold.

    Parameters
    ----------
    image : array_like, Image, str or path-like
        Intensities in 1 to 3 dimensions. NaN and masked pixels are never chosen, and stay out of
        the filters and the statistics.
    threshold : str or number
        ``"otsu"``, ``"li"`` or ``"triangle"``, as scikit-image finds them; ``"sauvola"``, which
        finds one for each pixel; a number; or ``"LO..HI"``, for above LO and at most HI.
    dark : bool
        Choose the pixels at or below the threshold, not those above it.
    smooth : float, optional
        The sigma, in pixels, of a Gaussian blur.
    flatten : int, optional
        Take away uneven light, as seen through a box this many pixels wide. It must be wider than
        the objects. The ground becomes 0, and with `dark` the objects are below that.
    peak_share : float, optional
        Raise each pixel's threshold by this share of the way to the brightest pixel in its window.
    window : int, optional
        The width of that window, or of Sauvola's. It is odd, and 25 by default.
    inside : array_like, Image, str or path-like, optional
        Only the pixels that are not 0 here are chosen, or count in the filters and the statistics.
    align : "index" or "nearest", optional
        As for `label`, of `inside`.
    threads : int, optional
        The most threads to use. The default is one for each core.
    pages, **options
        As for `read`.

    Returns
    -------
    ndarray of bool
        True in the foreground. An automatic threshold finds none in noise, and warns of that.

    Examples
    --------
    >>> isles.threshold([10, 50, 20, 30, 40, 90, 60, 60], flatten=3).astype(int)
    array([0, 1, 0, 0, 0, 1, 0, 0])
    """
    only(options, Reading)
    if threshold is None:
        raise TypeError("threshold must be a number or a string, not None")
    filters = {
        "threshold": threshold,
        "dark": dark,
        "smooth": smooth,
        "flatten": flatten,
        "peak_share": peak_share,
        "window": window,
    }
    others = {"inside": inside, "align": align, "pages": pages, "threads": threads}
    return cleaned(Call(image, {**options, **filters, **others}))
