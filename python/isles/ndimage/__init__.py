"""Drop-ins for functions of `scipy.ndimage`, with SciPy's signatures, defaults and results.

Unlike the rest of isles, they join only faces by default, take NaN as foreground and ignore the
mask of a masked array. SciPy itself is not needed.
"""

from isles.ndimage._distance import distance_transform_edt
from isles.ndimage._fill import binary_fill_holes
from isles.ndimage._label import label
from isles.ndimage._objects import find_objects

__all__ = ["binary_fill_holes", "distance_transform_edt", "find_objects", "label"]
