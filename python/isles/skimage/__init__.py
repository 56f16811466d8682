"""Drop-ins for scikit-image's functions on regions, with its signatures, defaults and results.

They come from its modules `measure`, `morphology` and `segmentation`, as of version 0.26.
scikit-image itself is needed only for the rare properties that `regionprops` lists.
"""

from isles.skimage._expand import expand_labels
from isles.skimage._label import label
from isles.skimage._regionprops import RegionProperties, regionprops
from isles.skimage._relabel import relabel_sequential
from isles.skimage._remove import clear_border, remove_small_holes, remove_small_objects
from isles.skimage._table import regionprops_table

__all__ = [
    "RegionProperties",
    "clear_border",
    "expand_labels",
    "label",
    "regionprops",
    "regionprops_table",
    "relabel_sequential",
    "remove_small_holes",
    "remove_small_objects",
]
