"""Find, count and measure connected regions in 2-D and 3-D arrays.

Axes are (row, col), or (plane, row, col), and boxes are half-open. Regions are numbered from 1 by
their first cell in row-major order, and 0 is the background.

>>> import isles
>>> labels, count = isles.label([[1, 1, 0, 1],
...                              [0, 1, 0, 1]])
>>> labels
array([[1, 1, 0, 2],
       [0, 1, 0, 2]], dtype=int32)
>>> isles.measure(labels)["area"]
array([3, 2])
"""

from isles import _native
from isles._clean import clean, fill_holes
from isles._flood import flood
from isles._label import count, label
from isles._measure import measure
from isles._otsu import otsu

__all__ = ["clean", "count", "fill_holes", "flood", "label", "measure", "otsu"]
__version__: str = _native.VERSION
