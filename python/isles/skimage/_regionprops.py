"""`skimage.measure.regionprops`: an object for each region, over columns that they all share."""

import builtins
import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from isles._arrays import Array, warn
from isles.ndimage import binary_fill_holes
from isles.skimage._names import LISTED, NAMES, RENAMED, is_grey
from isles.skimage._properties import Properties

Extra = Callable[..., Any]

_PLAIN_NUMBERS = (
    "label",
    "axis_major_length",
    "axis_minor_length",
    "eccentricity",
    "orientation",
    "feret_diameter_max",
)
# How one region's entry of a column is handed out, if not as it lies in the array.
_ENTRIES: dict[str, Callable[[Array], list[Any]]] = {
    **dict.fromkeys(_PLAIN_NUMBERS, np.ndarray.tolist),
    "bbox": lambda column: list(map(tuple, column.tolist())),
    "centroid": lambda column: list(zip(*column.T, strict=True)),
    "centroid_weighted": lambda column: list(zip(*column.swapaxes(0, 1), strict=True)),
    "inertia_tensor_eigvals": lambda column: list(map(list, column)),
}


class Shared(dict[str, Any]):
    """For each property that has been asked for, a list of its entries, or None."""

    def __init__(self, properties: Properties, extras: dict[str, Extra]) -> None:
        self.properties, self.extras = properties, extras

    def __missing__(self, name: str) -> list[Any] | None:
        if is_grey(name) and self.properties.intensity is None:
            raise AttributeError(name)
        column = self.properties.get(name)
        entries = self[name] = None if column is None else _ENTRIES.get(name, list)(column)
        return entries


class _Property:
    """A property of a region. Like scikit-image's `label`, it can be overwritten."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, region: "RegionProperties | None", owner: type) -> Any:
        if region is None:
            return self
        entries = region._shared[self.name]
        return region._from_scikit_image(self.name) if entries is None else entries[region._index]


class RegionProperties:
    """One region's properties, as attributes or as keys. See `regionprops`."""

    def __init__(self, shared: Shared, index: int) -> None:
        self._shared, self._index = shared, index

    @cached_property
    def slice(self) -> tuple[builtins.slice, ...]:
        box = self.bbox
        return tuple(map(builtins.slice, box[: len(box) // 2], box[len(box) // 2 :]))

    @cached_property
    def image(self) -> Array:
        mask: Array = (
            self._shared.properties.labels[self.slice] == self._shared["label"][self._index]
        )
        return mask

    @cached_property
    def image_filled(self) -> Array:
        return binary_fill_holes(self.image, np.ones((3,) * self.image.ndim))

    @cached_property
    def image_intensity(self) -> Array:
        intensity = self._shared.properties.intensity
        if intensity is None:
            raise AttributeError("image_intensity")
        mask = self.image if intensity.ndim == self.image.ndim else self.image[..., None]
        masked: Array = intensity[self.slice] * mask
        return masked

    @property
    def coords(self) -> Array:
        return np.asarray(self._pixels() + self._shared.properties.offset)

    @property
    def coords_scaled(self) -> Array:
        properties = self._shared.properties
        return np.asarray(self._pixels() * properties.spacing + properties.offset)

    def _pixels(self) -> Array:
        return np.asarray(np.argwhere(self.image) + self.bbox[: self.image.ndim])

    def _from_scikit_image(self, name: str) -> Any:
        """A rare property, which scikit-image finds from the region's box alone."""
        if "_theirs" not in self.__dict__:
            try:
                from skimage.measure import regionprops as theirs
            except ModuleNotFoundError as error:
                raise ModuleNotFoundError(
                    f"the property {name} needs scikit-image here: install it", name=error.name
                ) from error
            properties = self._shared.properties
            box = None if properties.intensity is None else properties.intensity[self.slice]
            (self._theirs,) = theirs(self.image.astype(np.uint8), box, spacing=properties.spacing)
        value = getattr(self._theirs, name)
        if name != "centroid_weighted":
            return value
        corner = self.bbox[: self.image.ndim] * self._shared.properties.spacing
        return tuple(local + start for local, start in zip(value, corner, strict=True))

    def _extra(self, function: Extra) -> Any:
        arguments = required_arguments(function)
        if arguments == 1:
            return function(self.image)
        if arguments != 2:
            raise AttributeError(f"{function.__name__} must take 1 or 2 arguments, not {arguments}")
        if self._shared.properties.intensity is None:
            raise AttributeError(f"intensity image required to calculate {function.__name__}")
        greys = self.image_intensity
        if greys.ndim == self.image.ndim:
            return function(self.image, greys)
        return np.stack([function(self.image, one) for one in np.moveaxis(greys, -1, 0)], -1)

    def __getattr__(self, name: str) -> Any:
        # Pickle asks for special names before the object has any state.
        if not name.startswith("__") and name != "_shared":
            if name in self._shared.extras:
                return self._extra(self._shared.extras[name])
            if name in RENAMED and name.islower():
                return getattr(self, RENAMED[name])
            if name in NAMES and is_grey(name) and self._shared.properties.intensity is None:
                raise AttributeError(f"Attribute {name!r} unavailable without `intensity_image`")
        raise AttributeError(f"'RegionProperties' object has no attribute {name!r}")

    def __getitem__(self, name: str) -> Any:
        return getattr(self, RENAMED.get(name, name))

    def __iter__(self) -> Iterator[str]:
        has_greys = self._shared.properties.intensity is not None
        return (name for name in LISTED if has_greys or not is_grey(name))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RegionProperties):
            return False
        # All other properties follow from these.
        facts = ("label", "bbox", "coords_scaled", "area", "image_intensity")
        pairs = ((getattr(self, name, ()), getattr(other, name, ())) for name in facts)
        return all(np.array_equal(ours, theirs, equal_nan=True) for ours, theirs in pairs)

    def __repr__(self) -> str:
        return f"<RegionProperties: label={self.label!r}, bbox={self.bbox}>"


for _name in NAMES:
    if _name not in vars(RegionProperties):
        setattr(RegionProperties, _name, _Property(_name))


def regionprops(
    label_image: Array,
    intensity_image: Array | None = None,
    cache: bool = True,
    *,
    extra_properties: Iterable[Extra] | None = None,
    spacing: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> list[RegionProperties]:
    """Describe each region of a label image, as `skimage.measure.regionprops` does.

    The first use of a property computes it for all regions at once, and `cache` changes nothing.
    Images, coordinates and `extra_properties` are made region by region. These need scikit-image,
    and are no faster: the ``moments`` of every kind, ``image_convex``, and in 3-D ``area_convex``,
    ``solidity`` and ``feret_diameter_max``.

    >>> regions = isles.skimage.regionprops(np.array([[5, 5, 0, 2]]))
    >>> [(region.label, float(region.area), region.bbox) for region in regions]
    [(2, 1.0, (0, 3, 1, 4)), (5, 2.0, (0, 0, 1, 2))]
    """
    shared = share(label_image, intensity_image, extra_properties, spacing, offset)
    return [RegionProperties(shared, index) for index in range(shared.properties.regions.count)]


def share(
    labels: Array,
    intensity: Array | None,
    extra_properties: Iterable[Extra] | None,
    spacing: ArrayLike | None,
    offset: ArrayLike | None = None,
) -> Shared:
    """Checks the arguments of `regionprops`, and raises what scikit-image would."""
    labels = np.asarray(labels)
    if labels.ndim not in (2, 3):
        raise TypeError(f"Only 2-D and 3-D images supported, not shape {labels.shape}")
    if labels.dtype.kind not in "iu":
        raise TypeError(
            f"Non-integer label_image types are ambiguous, and this is of {labels.dtype}: "
            "use `label` to number its regions, or astype(int) if its values are the labels"
        )
    if intensity is not None:
        intensity = intensity if np.ma.isMaskedArray(intensity) else np.asarray(intensity)
        if labels.shape not in (intensity.shape, intensity.shape[:-1]):
            raise ValueError(
                "Label and intensity image shapes must match, but for a last axis of channels: "
                f"they are {labels.shape} and {intensity.shape}"
            )
    shift = np.zeros(labels.ndim, int) if offset is None else np.asarray(offset)
    if shift.shape != (labels.ndim,):
        raise ValueError(
            f"Offset must have a number for each of {labels.ndim} axes, not {offset!r}"
        )
    extras = {function.__name__: function for function in extra_properties or ()}
    for name in extras.keys() & set(NAMES):
        warn(f"Extra property {name!r} is shadowed by an existing property: rename it")
    return Shared(Properties(labels, intensity, _sizes(spacing, labels.ndim), shift), extras)


def _sizes(spacing: ArrayLike | None, ndim: int) -> Array:
    sizes = np.asarray(1.0 if spacing is None else spacing)
    if sizes.shape not in ((), (ndim,)):
        raise ValueError(f"spacing must be one number or {ndim}, not {spacing!r}")
    sizes = np.broadcast_to(sizes, ndim)
    if not all(isinstance(size, Real) for size in sizes):
        raise TypeError(f"spacing must be of numbers, not {spacing!r}")
    if not (np.isfinite(sizes) & (sizes > 0)).all():
        raise ValueError(f"spacing must be positive and finite, not {spacing!r}")
    return sizes


def required_arguments(function: Extra) -> int:
    arguments = inspect.getfullargspec(function)
    return len(arguments.args) - len(arguments.defaults or ())
