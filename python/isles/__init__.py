"""Find, count and measure connected regions in 2-D and 3-D arrays and files.

Axes are (row, col), or (plane, row, col), and boxes are half-open. Regions are numbered from 1 by
their first pixel in row-major order, and 0 is the background.

`isles.ndimage` has drop-ins for SciPy and `isles.skimage` for scikit-image. `isles.dask` labels,
cleans and measures Dask arrays.

>>> import isles
>>> labels, count = isles.label([[1, 1, 0, 1],
...                              [0, 1, 0, 1]])
>>> labels
array([[1, 1, 0, 2],
       [0, 1, 0, 2]], dtype=int32)
>>> isles.measure(labels, by_label=True)["area"]
array([3, 2])
"""

from typing import TYPE_CHECKING

from isles import _native, ndimage, skimage
from isles._clean import clean, fill_holes
from isles._config import show_config
from isles._files import read, write
from isles._flood import flood
from isles._label import count, label
from isles._measure import measure
from isles._otsu import otsu
from isles._overlap import overlap, score
from isles._photo import Die, PhotoThrow, dice_photo
from isles._picture import picture
from isles._relate import Outlines, contacts, outline
from isles._separate import distance, grow, split, watershed
from isles._solvers import Mines, Reach, Throw, dice, mines, reach
from isles._sources import Image
from isles._summary import summary
from isles._threshold import threshold

__all__ = [
    "Die",
    "Image",
    "Mines",
    "Outlines",
    "PhotoThrow",
    "Reach",
    "Throw",
    "clean",
    "contacts",
    "count",
    "dice",
    "dice_photo",
    "distance",
    "fill_holes",
    "flood",
    "grow",
    "label",
    "measure",
    "mines",
    "ndimage",
    "otsu",
    "outline",
    "overlap",
    "picture",
    "reach",
    "read",
    "score",
    "show_config",
    "skimage",
    "split",
    "summary",
    "threshold",
    "watershed",
    "write",
]
__version__: str = _native.VERSION

if TYPE_CHECKING:
    from isles import dask as dask
else:

    def __getattr__(name: str) -> object:
        """Dask is optional and slow to import, so `isles.dask` is loaded on first use."""
        if name == "dask":
            from importlib import import_module

            return import_module("isles.dask")
        raise AttributeError(f"module 'isles' has no attribute {name!r}")
