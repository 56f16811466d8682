"""The keywords of a job: their types, and their values as the text that the library takes."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from isles import _native
from isles._options import Connectivity, Spacing, at_least, flag, integer, real

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack  # noqa: TID251
else:
    from typing_extensions import Unpack as Unpack

Path = str | os.PathLike[str]
# An `isles.Image` is array-like.
Grid = ArrayLike | Path
Grids = Grid | Sequence[Path]
Pages = Literal["volume", "each"]
Area = SupportsIndex | str | None


class Reading(TypedDict, total=False):
    """How pixels are read. `isles.read` explains them."""

    channel: SupportsIndex | None
    frame: SupportsIndex | Literal["each"] | None
    nodata: SupportsFloat | Literal["none"] | None
    stored_values: bool
    input_format: str | None
    header: bool | None
    index: bool | None
    max_memory: SupportsIndex | str | None


class Selecting(Reading, total=False):
    """Those, and which pixels are chosen. `isles.label` explains them."""

    auto: bool
    diameter: SupportsFloat | None
    threshold: str | SupportsFloat | None
    dark: bool
    smooth: SupportsFloat | None
    flatten: SupportsIndex | None
    peak_share: SupportsFloat | None
    window: SupportsIndex | None
    by_value: bool
    by_label: bool
    background: SupportsFloat | str | None
    foreground: SupportsFloat | str | Sequence[SupportsFloat | str] | None
    tolerance: SupportsFloat | None
    connectivity: Connectivity | None
    spacing: Spacing | str | None
    unit: str | None
    threads: SupportsIndex | None


class Options(Selecting, total=False):
    """Those, the steps and the second grids. A test holds them to the library's list."""

    wrap: str | Sequence[str] | None
    sieve: Area
    open: float | None
    close: float | None
    fill_holes: bool
    max_hole: Area
    split: bool
    split_by: Literal["shape", "intensity"] | None
    split_size: float | None
    split_depth: float | None
    join: SupportsIndex | Sequence[SupportsIndex] | None
    drop_border: bool
    min_area: Area
    max_area: Area
    keep: str | Sequence[str] | None
    largest_per_value: SupportsIndex | None
    largest: SupportsIndex | None
    grow: float | None
    renumber: bool

    intensity: Grid | Mapping[str, Grid] | None
    intensity_channel: SupportsIndex | Sequence[SupportsIndex] | Literal["all", "grey"] | None
    skip_missing: bool
    within: Grid | None
    children: Mapping[str, Grid] | None
    inside: Grid | None
    minus: Grid | None
    align: Literal["index", "nearest"] | None


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, np.ndarray):
        return list(value) if value.ndim else [value[()]]
    return value if isinstance(value, list | tuple | range) else [value]


def _count(value: Any, name: str) -> str:
    return str(at_least(int(name == "threads"), integer(value, name), name))


def _number(value: Any, name: str) -> str:
    is_whole = isinstance(real(value, name), int | np.integer | np.bool_)
    return str(int(value)) if is_whole else repr(float(value))


def _words(value: Any, name: str) -> list[str]:
    words = list(_items(value))
    if not all(isinstance(word, str) for word in words):
        raise TypeError(f"{name} must be a string, or a list of them, not {value!r}")
    return words


def _numbers_or_text(value: Any, name: str) -> list[str]:
    return [",".join(it if isinstance(it, str) else _number(it, name) for it in _items(value))]


def _yes_or_no(value: Any, name: str) -> list[str]:
    return [value if isinstance(value, str) else "yes" if flag(value, name) else "no"]


# Each gives the texts to set a keyword with, in turn.
_FORMS: dict[str, Callable[[Any, str], list[str]]] = {
    "Switch": lambda value, name: [""] * flag(value, name),
    "YesNo": _yes_or_no,
    "Count": lambda value, name: [_count(value, name)],
    "Counts": lambda value, name: [",".join(_count(one, name) for one in _items(value))],
    "Number": lambda value, name: [_number(value, name)],
    "Words": lambda value, name: [",".join(words)] if (words := _words(value, name)) else [],
    "CountOrText": lambda value, name: [value if isinstance(value, str) else _count(value, name)],
    "NumbersOrText": _numbers_or_text,
    "Test": _words,
}
FORM_OF = dict(_native.options())


def texts(name: str, value: object) -> list[str]:
    """What sets a keyword that is no grid. None is as good as leaving it out."""
    if name not in FORM_OF:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    if value is None and FORM_OF[name] != "Switch":
        return ["none"] if name == "background" else []
    return _FORMS[FORM_OF[name]](value, name)


def grids(name: str, value: Any) -> list[tuple[str | None, Any]]:
    """The second grids of a keyword, each with its name if it has one."""
    is_named = isinstance(value, Mapping)
    if value is None or (not is_named and name != "children"):
        return [] if value is None else [(None, value)]
    if FORM_OF[name] != "Grids":
        raise TypeError(f"{name} must be one grid, not a dict")
    if not is_named or not all(isinstance(key, str) for key in value):
        raise TypeError(f"{name} must be a dict from names to grids, as in {{'spots': grid}}")
    return list(value.items())


def words(value: Any, name: str) -> list[str]:
    return [] if value is None else _words(value, name)


def only(keywords: Mapping[str, Any], allowed: Any) -> None:
    """Refuses the keywords that are not among those of a TypedDict."""
    for name in keywords.keys() - allowed.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
