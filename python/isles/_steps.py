"""The keywords that clean and separate regions, which every function that finds regions takes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, SupportsIndex, TypedDict

import numpy as np

from isles import _native
from isles._arrays import Array, is_long_double, warn
from isles._options import Spacing, at_least, cell_sizes, flag, integer, real
from isles._tables import Channel, own_channel

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack  # noqa: TID251
else:
    from typing_extensions import Unpack as Unpack


class Steps(TypedDict, total=False):
    """`isles.clean` explains them. The library has the same list, and a test compares the two."""

    wrap: str | Sequence[str] | None
    sieve: SupportsIndex | None
    fill_holes: bool
    max_hole: SupportsIndex | None
    split: bool
    split_depth: float | None
    join: SupportsIndex | Sequence[SupportsIndex] | None
    drop_border: bool
    min_area: SupportsIndex | None
    max_area: SupportsIndex | None
    keep: str | Sequence[str] | None
    largest_per_value: SupportsIndex | None
    largest: SupportsIndex | None
    grow: float | None
    renumber: bool


def _axes(value: Any, name: str) -> str | None:
    names = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(axis, str) for axis in names):
        raise TypeError(f"{name} must be names of axes, such as 'row,col' or 'all', not {value!r}")
    return ",".join(names) if names else None


def _counts(value: Any, name: str) -> list[int | None] | None:
    if value is None:
        return None
    is_listed = isinstance(value, list | tuple) or np.ndim(value) > 0
    return [at_least(0, integer(one, name), name) for one in (value if is_listed else [value])]


def _conditions(value: Any, name: str) -> list[str] | None:
    tests = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(test, str) for test in tests):
        raise TypeError(f"{name} must be a test such as 'area>9', or a list of them, not {value!r}")
    return list(tests) or None


# Each gives the value to pass on, or None if the keyword is as good as left out.
_CHECKS: dict[str, Callable[[Any, str], object]] = {
    "switch": lambda value, name: flag(value, name) or None,
    "count": lambda value, name: at_least(0, value, name),
    "length": lambda value, name: None if value is None else float(real(value, name)),
    "axes": _axes,
    "counts": _counts,
    "conditions": _conditions,
}
_KINDS = {name: kind for name, kind, _ in _native.step_options()}
_EFFECTS = {name: effect for name, _, effect in _native.step_options()}


def checked(steps: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that ask for something, with values that the library takes."""
    given = {}
    for name, value in steps.items():
        if name not in _KINDS:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        given[name] = _CHECKS[_KINDS[name]](value, name)
    return {name: value for name, value in given.items() if value is not None}


def first_with(steps: Mapping[str, Any], *effects: str) -> str | None:
    """The first keyword whose step has one of these effects on the regions' cells."""
    return next((name for name in checked(steps) if _EFFECTS[name] in effects), None)


def tested_columns(steps: Mapping[str, Any]) -> dict[str, bool]:
    """The columns that `keep` tests, and whether each is one of grey values."""
    return dict(map(_native.tested_column, _conditions(steps.get("keep"), "keep") or ()))


def find(
    question: _native.Query,
    cells: Array,
    steps: Mapping[str, Any],
    spacing: Spacing | None,
    greys: Sequence[Channel] = (),
    skip_missing: bool = False,
    within: _native.Regions | None = None,
) -> _native.Regions:
    """The regions of `cells` that `question` chooses, after these steps.

    Without `greys`, the cells are their own grey values.
    """
    given, tested = checked(steps), tested_columns(steps)
    if is_long_double(cells) and question.by_value:
        step = first_with(given, "rewrites", "makes touch") or ("value" in tested and "keep")
        if step:
            raise ValueError(f"{step} cannot go with by_value on long doubles: use astype(float)")
    if not greys and any(tested.values()):
        greys, _ = own_channel(cells)
    sizes = cell_sizes(spacing, cells.ndim)
    within = within if "within" in tested else None
    regions, over_missing = question.find(given, sizes, greys, skip_missing, within)
    if over_missing:
        warn(
            f"keep sees NaN as the grey values of {over_missing} of the regions, which cover NaN "
            "or masked cells: measure(..., skip_missing=True) leaves those cells out"
        )
    return regions
