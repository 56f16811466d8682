"""From the user's measures and grey values to the library's, and from its table to a dict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from isles import _native
from isles._arrays import Array, as_grey, as_numpy, comparable, is_pillow, unmask, warn
from isles._options import Spacing, cell_sizes, flag

Table = dict[str, Array]
Shape = tuple[int, ...]

# A test holds this to the catalogue.
Measure = Literal[
    "holes",
    "filled",
    "parent",
    "euler",
    "pieces",
    "pixels",
    "touches_border",
    "spans",
    "neighbours",
    "perimeter",
    "surface",
    "boundary",
    "axes",
    "shape",
    "convex",
    "feret",
    "inscribed",
    "intensity",
    "sum",
    "std",
    "median",
    "weighted",
]


class _Entry(NamedTuple):
    help: str
    columns: list[list[str]]
    """For a picture, and for a volume."""
    is_grey: bool
    merges: bool


# An array has no coordinates of its own to give a position in.
CATALOGUE = {
    entry[0]: _Entry(*entry[1:]) for entry in _native.catalogue() if entry[0] != "position"
}

# A table of these measures alone has always had them in this order, and not in the order given.
_FIXED_ORDER = ("holes", "parent", "touches_border", "perimeter", "axes", "intensity")


def catalogue_as_text(docstring: str) -> str:
    """The list of measures, indented like the place for it in a docstring."""
    indent = docstring.partition("{measures}")[0].rpartition("\n")[2]
    lines = []
    for name, entry in CATALOGUE.items():
        picture, volume = entry.columns
        columns = ", ".join(f"``{column}``" for column in dict.fromkeys(picture + volume))
        only = " (2-D only)" * (not volume) + " (3-D only)" * (not picture)
        lines.append(f'- "{name}": {columns}. {entry.help}{only}.')
    return f"\n{indent}".join(lines)


@dataclass(frozen=True)
class Request:
    """What a table is to have. Unlike the library's own form, this can be pickled."""

    names: tuple[str, ...] = ()
    sizes: list[float] | None = None
    skip_missing: bool = False

    @property
    def needs_greys(self) -> bool:
        return any(name in CATALOGUE and CATALOGUE[name].is_grey for name in self.names)

    def native(self) -> _native.Measuring:
        return _native.Measuring(self.names, self.sizes, self.skip_missing)


def request(
    shape: Shape,
    is_mask: bool,
    extra: str | Iterable[str],
    has_intensity: bool,
    spacing: Spacing | None,
    skip_missing: bool,
    tests_greys: bool = False,
) -> Request:
    """Checks the options of a table for an array of this shape."""
    if not isinstance(extra, Iterable):
        raise TypeError(f"extra must be a name or a list of names, not {extra!r}")
    names = [extra] if isinstance(extra, str) else list(extra)
    for name in names:
        if not isinstance(name, str) or name not in CATALOGUE:
            raise ValueError(f"extra takes {', '.join(map(repr, CATALOGUE))}, not {name!r}")
    names += ["intensity"] * has_intensity
    if all(name in _FIXED_ORDER for name in names):
        names.sort(key=_FIXED_ORDER.index)
    asked = Request(
        tuple(names), cell_sizes(spacing, len(shape)), flag(skip_missing, "skip_missing")
    )
    if asked.skip_missing and not (asked.needs_greys or tests_greys):
        raise ValueError("skip_missing is for grey values: give intensity, or name one in extra")
    asked.native().check((1, *shape)[-max(len(shape), 2) :], is_mask)
    return asked


class Channel(NamedTuple):
    """One channel of grey values, as the library takes it."""

    samples: Array
    missing: Array | None
    number: int | None

    def reshaped(self, shape: Shape) -> "Channel":
        missing = None if self.missing is None else self.missing.reshape(shape)
        return Channel(self.samples.reshape(shape), missing, self.number)


class GreyType(NamedTuple):
    """What the least and the greatest grey value come as."""

    dtype: np.dtype[Any]
    is_masked: bool


def channels(intensity: Any, shape: Shape) -> tuple[list[Channel], GreyType]:
    """The channels of grey values for an image of this shape. Several lie along a last axis."""
    layers: Sequence[tuple[Any, int | None]] = [(intensity, None)]
    if not is_pillow(intensity):
        intensity = as_numpy(intensity, "intensity")
        if intensity.shape[:-1] == shape:
            layers = [(intensity[..., number], number) for number in range(intensity.shape[-1])]
    found = []
    for layer, number in layers:
        samples, missing = unmask(as_grey(layer, "intensity"))
        if samples.shape != shape:
            raise ValueError(
                f"intensity must have the image's shape {shape}, with or without one more axis "
                f"for channels, not {samples.shape}"
            )
        found.append(Channel(comparable(samples, "intensity"), missing, number))
    if not found:
        raise ValueError("intensity must have at least one channel")
    return found, GreyType(samples.dtype, missing is not None)


def own_channel(image: Any) -> tuple[list[Channel], GreyType]:
    """The image as its own grey values. Its masked cells belong to no region."""
    samples = np.asarray(as_grey(image))
    return [Channel(comparable(samples, "intensity"), None, None)], GreyType(samples.dtype, False)


def as_dict(table: "_native._Table", greys: GreyType | None = None) -> Table:
    """The library's table, with the extremes in the type of the grey values as they were given."""
    columns, over_missing = table
    if over_missing:
        warn(
            f"the grey values are NaN for {over_missing} of the regions, which cover NaN or masked "
            "cells: skip_missing=True leaves those cells out"
        )
    found = {}
    for name, entries, missing in columns:
        if greys and name.partition("_")[0] in ("min", "max"):
            has_nan = greys.is_masked and greys.dtype.kind != "f"
            entries = in_type(np.dtype(np.float64) if has_nan else greys.dtype, entries)
            if missing is not None:
                entries[missing] = np.nan
        found[name] = entries
    return found


def values_at(cells: Array, indices: Array) -> Array:
    """The cells with these row-major indices."""
    values = np.asarray(cells).flat[indices]
    return in_type(cells.dtype, values.view(np.uint8) if cells.dtype == bool else values)


def in_type(dtype: np.dtype[Any], column: Array) -> Array:
    """A column of this type in this machine's byte order, which pandas needs."""
    return column.astype(dtype.newbyteorder("="), copy=False)
