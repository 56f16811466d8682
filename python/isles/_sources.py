"""From a path, an array or an `Image` to what a job runs on."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from isles import _native
from isles._arrays import (
    Array,
    as_array,
    as_numpy,
    comparable,
    is_long_double,
    is_pillow,
    require_intensities,
    unmask,
    viewable,
)
from isles._options import held_as

# With these, the bytes of booleans are compared or measured.
_COMPARING = frozenset({"by_value", "by_label", "foreground", "keep", "nodata"})


@dataclass(frozen=True, eq=False)
class Image:
    """A file's pixels, with what the file says about them. `isles.read` makes one.

    ``np.asarray`` takes it, and isles takes it as it would the file.

    Attributes
    ----------
    array : ndarray
        The pixels, masked where there is no data. Colours lie along a last axis.
    spacing : tuple of float or None
        The size of a pixel along each axis.
    unit : str or None
        The unit of that, such as ``"um"``.
    transform : tuple of float, ndarray or None
        Where the pixels lie, counted from the outer corner of the first. For a picture it is the
        six numbers that rasterio's ``Affine`` takes. For a volume it is a 4 x 4 matrix, from
        (col, row, plane, 1) to (x, y, z, 1).
    crs : str or None
        The coordinate system of a map, as ``"EPSG:32633"`` or as well-known text.
    """

    array: Array
    _file: _native.Image = field(repr=False)
    _pages: str | None = field(default=None, repr=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape

    @property
    def spacing(self) -> tuple[float, ...] | None:
        size = self._file.pixel_size
        return None if size is None else tuple(size[0])

    @property
    def unit(self) -> str | None:
        size = self._file.pixel_size
        return None if size is None else size[1]

    @property
    def transform(self) -> tuple[float, ...] | Array | None:
        rows = self._file.transform
        if rows is None:
            return None
        if len(self._file.shape) == 3:
            return np.array([*rows, [0, 0, 0, 1]], float)
        return tuple(row[at] for row in rows[:2] for at in (0, 1, 3))

    @property
    def crs(self) -> str | None:
        return self._file.crs

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        array = self.array if dtype is None else self.array.astype(dtype, copy=False)
        return array.copy() if copy else array


def is_path(grid: object) -> bool:
    return isinstance(grid, str | os.PathLike)


def _file_behind(image: Any, name: str) -> _native.Image | None:
    """What the file of a Pillow image says and Pillow ignores, such as where its pixels lie."""
    path = getattr(image, "filename", "")
    if not (isinstance(path, str) and os.path.isfile(path)):
        return None
    try:
        file = _native.place_of(path)
    except (OSError, ValueError):  # Pillow reads more formats.
        return None
    if file.is_coded:
        raise ValueError(
            f"Pillow ignores the scale, the depth or the no-data value of {name}: pass its path"
        )
    is_same = file.shape == [image.height, image.width] and image.mode not in ("P", "PA")
    return file if is_same else None


class Lent:
    """An array as the library reads it, with what it takes to give results in the user's types."""

    __slots__ = ("array", "file", "is_colour", "is_transparent", "ranked")

    def __init__(self, grid: Any, name: str, most_axes: int, is_grey: bool = False) -> None:
        self.file = grid._file if isinstance(grid, Image) else None
        self.is_transparent = type(grid) is not np.ndarray and is_pillow(grid)
        self.is_colour = self.is_transparent and grid.mode in ("RGB", "RGBA")
        self.ranked: tuple[Array, int] | None = None
        if isinstance(grid, Image):
            array = grid.array
            self.array = as_numpy(array.view(np.uint32) if array.dtype.kind == "U" else array, name)
        else:
            if is_grey:
                require_intensities(grid, name)
            self.array = as_array(grid, name, most_axes + self.is_colour, self.is_colour)
            if self.is_transparent:
                self.file = _file_behind(grid, name)

    def native(self, options: Mapping[str, Any], is_row: bool = False) -> "_native._Lent":
        """`options` say how it is to be read. If the input `is_row`, this array gains an axis."""
        pixels, missing = unmask(self.array[None] if is_row else self.array)
        has_threshold = options.get("threshold") is not None
        if is_long_double(pixels) and not (has_threshold or options.get("by_label")):
            pixels = self._ranks(pixels, held_as(pixels.dtype, options.get("background", 0)))
        elif pixels.dtype == bool and has_threshold:
            # As bytes, booleans would be taken to range up to 255.
            pixels = pixels.astype(np.uint16)
        else:
            pixels = viewable(pixels) if _COMPARING.isdisjoint(options) else comparable(pixels)
        return (
            pixels,
            missing,
            self.is_colour,
            self.is_transparent and missing is not None,
            self.file,
        )

    def _ranks(self, pixels: Array, background: Any) -> Array:
        """Doubles that are in the order of these long doubles, and 0 at the background."""
        values = np.unique(pixels if background is None else np.append(pixels, background))
        zero = -1 if background is None else int(np.searchsorted(values, background))
        self.ranked = values, zero
        return np.where(np.isnan(pixels), np.nan, np.searchsorted(values, pixels) - zero)

    def values(self, entries: Array) -> Array:
        """Values that the library gives, in the array's own type."""
        if self.ranked is not None:
            values, zero = self.ranked
            ranks = np.nan_to_num(entries).astype(int) + zero
            entries = np.where(np.isnan(entries), np.nan, values.take(ranks, mode="clip"))
        if self.is_colour or (self.file is not None and self.file.meaning != "numbers"):
            return entries
        return entries.astype(self.array.dtype.newbyteorder("="), copy=False)
