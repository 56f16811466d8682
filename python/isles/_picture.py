"""Regions drawn over a picture, to check them by eye."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isles import _native
from isles._arrays import Array, Mask, as_array, as_numpy, is_pillow
from isles._options import query


def picture(labels: ArrayLike, image: ArrayLike | None = None) -> NDArray[np.uint8]:
    """Draw regions in colours and with their numbers, as the command's ``--picture`` does.

    Numbers are left out where they would bury the picture. Of a volume, the middle plane is drawn.

    Parameters
    ----------
    labels : array_like
        A label image, whose background is 0. A mask of booleans is labelled first.
    image : array_like, optional
        What to draw over, in the shape of `labels`: grey values, or with one more axis, last, RGB
        or RGBA. uint8 keeps its brightness, and any other type is stretched from its least value to
        its greatest. The default is `labels` itself.

    Returns
    -------
    ndarray of uint8
        Rows, columns, and red, green and blue. A picture of up to 600 cells a side is enlarged by a
        whole factor, to make room for the numbers.

    Examples
    --------
    >>> isles.picture(np.eye(700, dtype=int)).shape
    (700, 700, 3)
    """
    cells = as_array(labels, "labels")
    ground = cells if image is None else _pixels(image, cells.shape)
    if cells.dtype == bool:
        ids = np.empty(cells.shape, np.int64)
        query(cells).label().paint(ids)
        cells = ids
    if cells.ndim == 1:
        cells, ground = cells[None], ground[None]
    elif cells.ndim == 3:
        if not len(cells):
            raise ValueError("labels: it has no plane to draw")
        cells, ground = cells[len(cells) // 2], ground[len(cells) // 2]
    rgb, clear = _shaded(ground if ground.ndim == 3 else ground[..., None], image is None)
    return _native.draw(query(cells, by_label=True).label(), rgb.ravel(), clear.ravel())


def _pixels(image: ArrayLike, shape: tuple[int, ...]) -> Array:
    if is_pillow(image) and not getattr(image, "mode", "").startswith(("I", "F")):
        image = np.asarray(image.convert("RGBA"))  # type: ignore[union-attr]
    pixels = as_numpy(image, "image")
    if pixels.shape not in (shape, (*shape, 1), (*shape, 3), (*shape, 4)):
        raise ValueError(
            f"image must have the shape of labels, {shape}, with or without one more axis for "
            f"RGB or RGBA, not {pixels.shape}"
        )
    return pixels


def _shaded(pixels: Array, is_stretched: bool) -> tuple[Array, Mask]:
    """Red, green and blue from channels along a last axis, and the pixels that have no data."""
    colours = np.asarray(pixels)[..., :3]
    clear = np.ma.getmaskarray(pixels).any(axis=-1) | np.isnan(colours).any(axis=-1)
    if pixels.shape[-1] == 4:
        clear |= np.asarray(pixels)[..., 3] == 0
    if is_stretched or colours.dtype != np.uint8:
        # Halves cannot overflow when they are subtracted.
        halves = colours.astype(np.float64) / 2
        known = halves[np.isfinite(halves) & ~clear[..., None]]
        black, white = known.min(initial=np.inf), known.max(initial=-np.inf)
        if black >= white:
            black, white = 0.0, max(white, 0.5)
        with np.errstate(over="ignore"):
            levels = (halves - black) / (white - black) * 255 + 0.5
        colours = np.nan_to_num(levels).clip(0, 255).astype(np.uint8)
    return np.broadcast_to(colours, (*clear.shape, 3)), clear
