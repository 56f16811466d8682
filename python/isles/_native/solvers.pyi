from collections.abc import Sequence

from isles._native import Query, Regions, _Array

def read_board(content: bytes) -> tuple[_Array, list[str]]: ...
def read_level(
    content: bytes, start: str | Sequence[int], walls: str | None, doors: Sequence[tuple[str, str]]
) -> tuple[_Array, list[int], list[list[_Array]], list[str]]: ...
def mines(
    board: Query, chords: bool
) -> tuple[int, int, int, _Array, tuple[str | None, _Array] | None]: ...
def dice(content: bytes) -> tuple[_Array, list[str]]: ...
def reach(
    floor: _Array,
    start: Sequence[int],
    connectivity: int,
    doors: Sequence[Sequence[_Array]],
    steps: bool,
) -> tuple[int, _Array, Regions, _Array | None]: ...
