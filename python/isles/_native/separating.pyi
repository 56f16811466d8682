from collections.abc import Sequence

from isles._native import _Array

def threshold(
    cells: _Array,
    missing: _Array | None,
    choices: tuple[str | float, bool, float, int | None, int | None],
    threads: int,
) -> _Array: ...
def distance(
    cells: _Array,
    by_value: bool,
    sizes: Sequence[float] | None,
    border: bool,
    threads: int,
    out: _Array,
) -> None: ...
def watershed(
    relief: _Array, mask: _Array | None, neighbours: int | None, labels: _Array
) -> None: ...
def split(
    cells: _Array,
    depth: float | None,
    sizes: Sequence[float] | None,
    neighbours: int | None,
    out: _Array,
) -> int: ...
def grow(labels: _Array, distance: float, sizes: Sequence[float] | None) -> None: ...
def nearest(labels: _Array, within: float, sides: Sequence[float], distances: _Array) -> None: ...
