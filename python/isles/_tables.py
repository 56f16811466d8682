"""From the user's measures and intensities to the library's, and from its table to a dict."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from isles import _native
from isles._arrays import Array, comparable, unmask, warn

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
    "nearest",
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
    "p90",
    "majority",
    "weighted",
    "position",
]
# Any from "p0" to "p100" is taken, which no type can say.
Percentile = Literal[
    "p1", "p2", "p5", "p10", "p20", "p25", "p50", "p75", "p80", "p95", "p98", "p99"
]


class _Entry(NamedTuple):
    help: str
    columns: list[list[str]]
    """For a picture, and for a volume."""
    is_grey: bool
    merges: bool


CATALOGUE = {entry[0]: _Entry(*entry[1:]) for entry in _native.catalogue()}


def entry_of(name: str) -> _Entry:
    """The catalogue lists one percentile for all."""
    return CATALOGUE.get(name, CATALOGUE["p90"])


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


# The shape, the transform and the coordinate system.
Map = tuple[tuple[int, ...], tuple[float, ...], str]


@dataclass(frozen=True)
class Request:
    """What a table is to have. Unlike the library's own form, this can be pickled."""

    names: tuple[str, ...] = ()
    sizes: list[float] | None = None
    skip_missing: bool = False
    on_map: Map | None = None

    @property
    def needs_greys(self) -> bool:
        return any(_native.is_measure(name) and entry_of(name).is_grey for name in self.names)

    def native(self) -> _native.Measuring:
        if self.on_map is not None:
            return _on_map(self.names, self.skip_missing, self.on_map)
        return _native.Measuring(self.names, (self.sizes, self.skip_missing))


@lru_cache(4)
def _on_map(names: tuple[str, ...], skip_missing: bool, place: Map) -> _native.Measuring:
    """All chunks share the sizes of a map's rows."""
    return _native.Measuring(names, (None, skip_missing)).on_map(*place)


def names_of(extra: str | Iterable[str]) -> tuple[str, ...]:
    if not isinstance(extra, Iterable):
        raise TypeError(f"extra must be a name or a list of names, not {extra!r}")
    names = (extra,) if isinstance(extra, str) else tuple(extra)
    for name in names:
        if not isinstance(name, str):
            raise ValueError(f"extra takes the names of measures, not {name!r}")
        _native.require_measure(name)
    return names


class Channel(NamedTuple):
    """One channel of intensities, as the library takes it."""

    samples: Array
    missing: Array | None
    number: int | None


def channels(intensity: Array, shape: Shape) -> list[Channel]:
    """The intensities of an array of this shape. Several channels lie along a last axis."""
    if intensity.shape == shape:
        samples, missing = unmask(intensity)
        return [Channel(comparable(samples, "intensity"), missing, None)]
    layers = range(intensity.shape[-1])
    return [channels(intensity[..., at], shape)[0]._replace(number=at) for at in layers]


def as_dict(
    table: "_native._Table",
    of_values: Callable[[Array], Array] | None = None,
    intensity: Array | None = None,
) -> Table:
    """The library's table, with values and extremes in the types of the arrays that they are of."""
    columns, warnings = table
    if warnings:
        warn(*warnings)
    found = {}
    for name, entries, missing, kind in columns:
        if kind == "value":
            entries = entries if of_values is None else of_values(entries)
            entries = entries if missing is None else np.ma.MaskedArray(entries, missing)
        elif missing is not None:
            entries = np.where(missing, np.nan, entries)
        elif kind == "intensity" and intensity is not None:
            may_be_nan = intensity.dtype.kind != "f" and unmask(intensity)[1] is not None
            entries = in_type(np.dtype(np.float64) if may_be_nan else intensity.dtype, entries)
        found[name] = entries
    return found


def values_at(pixels: Array, indices: Array) -> Array:
    """The pixels with these row-major indices."""
    values = np.asarray(pixels).flat[indices]
    return in_type(pixels.dtype, values.view(np.uint8) if pixels.dtype == bool else values)


def in_type(dtype: np.dtype[Any], column: Array) -> Array:
    """A column of this type in this machine's byte order, which pandas needs."""
    return column.astype(dtype.newbyteorder("="), copy=False)
