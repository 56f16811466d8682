"""Three classic problems: Minesweeper's 3BV, the pips on dice, and what can be reached."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isles import _native
from isles._arrays import Array, Mask, as_array
from isles._options import Position, indices_of, neighbours, pixel_within, query
from isles._tables import Table, as_dict

_MOVES = "open", "flag", "chord"


@dataclass(frozen=True, slots=True, kw_only=True)
class Mines:
    """A solved Minesweeper board.

    Attributes
    ----------
    clicks : int
        The fewest clicks that clear the board: its 3BV.
    openings : int
        The number of regions of cells with no mine on or beside them.
    islands : int
        The number of 8-connected regions of the numbered cells that border no opening.
    click_list : ndarray
        A shortest sequence of clicks, with a (row, col) pair in each row.
    chord_clicks : int or None
        With ``chords=True``, the fewest clicks when flags and chords are allowed.
    proved : bool or None
        Whether that is proved to be the least. If not, a warning gave its bounds.
    moves : tuple of (str, int, int), or None
        Those clicks in order: ``"open"``, ``"flag"`` or ``"chord"``, a row and a column.
    """

    clicks: int
    openings: int
    islands: int
    click_list: NDArray[np.int64] = field(repr=False, compare=False)
    chord_clicks: int | None = field(default=None, repr=False)
    proved: bool | None = field(default=None, repr=False)
    moves: tuple[tuple[str, int, int], ...] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Throw:
    """The dice in a picture.

    Attributes
    ----------
    pips : tuple of int
        The number of pips on each die, in ascending order.
    """

    pips: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    """What can be reached in a level.

    Attributes
    ----------
    area : int
        The number of cells that can be reached, the start included.
    reached : ndarray of bool
        True in those cells.
    sealed : dict of str to ndarray
        The areas of floor that cannot be reached, in the columns of `measure`.
    steps : ndarray of int64, or None
        With ``steps=True``, the fewest steps to each cell, and -1 where it cannot be reached.
    """

    area: int
    reached: Mask = field(repr=False, compare=False)
    sealed: Table = field(repr=False, compare=False)
    steps: NDArray[np.int64] | None = field(default=None, repr=False, compare=False)


def mines(board: str | bytes | ArrayLike, *, chords: bool = False) -> Mines:
    """Find the fewest clicks that clear a Minesweeper board.

    Parameters
    ----------
    board : str, bytes or array_like
        An array that is true at the mines, or the content of one board: rows of ``*`` (mine) and
        ``.``, a board link, MBF in hex or in bytes, or an EVF, MVF, RAWVF or RMV replay. A string
        is never a path.
    chords : bool
        Also find the fewest clicks with flags and chords, for a player who knows the board.

    Returns
    -------
    Mines

    Examples
    --------
    >>> solved = isles.mines('''
    ...     ..*.
    ...     ....
    ... ''')
    >>> solved
    Mines(clicks=4, openings=1, islands=1)
    >>> solved.click_list.tolist()
    [[0, 0], [0, 3], [1, 2], [1, 3]]
    >>> isles.mines("...\\n.*.\\n...", chords=True).chord_clicks
    5
    """
    content = _content(board, "board")
    if content is not None:
        board, notes = _native.read_board(content)
        _warn(notes)
    clicks, openings, islands, cells, found = _native.mines(
        query(_picture(board, "board")), bool(chords)
    )
    solved = Mines(clicks=clicks, openings=openings, islands=islands, click_list=cells)
    if found is None:
        return solved
    doubt, fields = found
    moves = tuple((_MOVES[kind], row, col) for kind, row, col in fields.tolist())
    if doubt:
        _warn([f"board: {doubt}"])
    return replace(solved, chord_clicks=len(moves), proved=not doubt, moves=moves)


def dice(text: str | bytes) -> Throw:
    """Count the pips on each die in a text picture. `dice_photo` reads photographs.

    Parameters
    ----------
    text : str or bytes
        Rows of ``.`` (table), ``*`` (die) and ``X`` (pip). Cells join along their edges, and a
        pip on a die's edge counts. A string is never a path.

    Returns
    -------
    Throw

    Examples
    --------
    >>> isles.dice('''
    ...     X**..***
    ...     ***..*X*
    ...     **X..*X*
    ... ''')
    Throw(pips=(1, 2))
    """
    content = _content(text, "text")
    if content is None:
        raise TypeError(
            f"text must be a string, not {type(text).__name__}: dice_photo reads photographs"
        )
    pips, notes = _native.dice(content)
    _warn(notes)
    return Throw(pips=tuple(np.sort(pips).tolist()))


def reach(
    level: str | bytes | ArrayLike,
    *,
    start: Position | str | None = None,
    walls: str | None = None,
    connectivity: Literal[4, 8] | np.integer[Any] = 4,
    doors: Mapping[str, str] | Iterable[tuple[str | ArrayLike, str | ArrayLike]] | None = None,
    steps: bool = False,
) -> Reach:
    """Find the cells of a level that can be reached from the start.

    Parameters
    ----------
    level : str, bytes or array_like
        An array that is true on the floor, or the content of one level: rows of ``.`` (floor),
        ``#`` (wall) and ``@`` (start), or a Moving AI map. A string is never a path.
    start : (int, int) or str, optional
        The row and column to start from, or in a text the character there. The default is ``@``.
    walls : str, optional
        The characters of a text that are walls. Every other character is then floor, and the
        cells past the end of a short row are walls. Titles, margins and separators are no cells.
    connectivity : int
        4 for straight steps, or 8 for diagonal ones too.
    doors : dict, or iterable of (door, key), optional
        Each door is a wall until one of its keys has been reached, and floor from then on. In a
        text both are characters, which makes it a level as `walls` does. With an array both are
        masks of its shape.
    steps : bool
        Also count the fewest steps to each cell, with the walks that fetch keys, of which there
        may then be 16 kinds.

    Returns
    -------
    Reach

    Examples
    --------
    >>> room = isles.reach('''
    ...     @.#.
    ...     .#..
    ... ''')
    >>> room.area, room.sealed["area"]
    (3, array([3]))
    >>> isles.reach("S ~ K", start="S", walls="~").reached
    array([[ True,  True, False, False, False]])
    >>> isles.reach("K@D.#.", doors={"D": "K"}, steps=True).steps
    array([[ 1,  0,  3,  4, -1, -1]])
    """
    content, pairs = _content(level, "level"), _pairs(doors)
    if content is None:
        floor, origin = _floor_of_array(level, start, walls)
        locks = [[_cells_of_mask(mask, floor.shape) for mask in pair] for pair in pairs]
    else:
        floor, origin, locks, notes = _native.read_level(
            content, _text_start(start), _walls(walls), _characters(pairs)
        )
        _warn(notes)
    area, reached, sealed, counts = _native.reach(
        floor, origin, neighbours(connectivity, 2) or 4, locks, bool(steps)
    )
    reached = reached.reshape(floor.shape)
    found = Reach(area=area, reached=reached, sealed=as_dict(sealed.tabulate()))
    if counts is None:
        return found
    return replace(found, steps=counts.view(np.int64).reshape(floor.shape))


def _content(source: object, name: str) -> bytes | None:
    """The bytes of a text or of a list of its lines, and None for anything else."""
    if isinstance(source, os.PathLike):
        raise TypeError(f"{name} must be a file's content, not its path: use .read_bytes()")
    if isinstance(source, list | tuple) and source and all(isinstance(row, str) for row in source):
        source = "\n".join(row.rstrip("\r\n") for row in source)
    if isinstance(source, str):
        return source.encode()
    return bytes(source) if isinstance(source, bytes | bytearray) else None


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _picture(source: object, name: str) -> Array:
    cells = as_array(source, name)
    if cells.ndim == 3:
        raise ValueError(f"{name} must have rows and columns, not shape {cells.shape}")
    return np.atleast_2d(cells)


def _floor_of_array(level: object, start: object, walls: object) -> tuple[Mask, list[int]]:
    cells = _picture(level, "level")
    if walls is not None:
        raise ValueError("walls is for a text: the walls of an array are its false cells")
    if start is None:
        raise ValueError("start must be given as (row, col) when level is an array")
    return _truth(cells), list(pixel_within(cells.shape, start, "start"))


def _truth(cells: Array) -> Mask:
    # `cells != 0` would cast booleans through a buffer, and NumPy crashes if that is refused.
    is_set = cells.astype(bool, copy=False)
    return np.ma.filled(is_set & (cells == cells) if cells.dtype.kind == "f" else is_set, False)


def _pairs(doors: object) -> list[tuple[object, object]]:
    pairs = doors.items() if isinstance(doors, Mapping) else () if doors is None else doors
    if isinstance(pairs, Iterable):
        listed = list(pairs)
        if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in listed):
            return [(door, key) for door, key in listed]
    raise TypeError("doors must be a dict from each door to its key, or pairs of (door, key)")


def _characters(pairs: list[tuple[object, object]]) -> list[tuple[str, str]]:
    texts = [(door, key) for door, key in pairs if isinstance(door, str) and isinstance(key, str)]
    if len(texts) < len(pairs):
        raise TypeError("the doors and keys of a text must be characters")
    return texts


def _cells_of_mask(mask: object, shape: tuple[int, ...]) -> Array:
    if isinstance(mask, str):
        raise TypeError("the doors and keys of an array must be masks, not characters")
    cells = _picture(mask, "doors")
    if cells.shape != shape:
        raise ValueError(f"the masks in doors must have shape {shape}, not {cells.shape}")
    return np.argwhere(_truth(cells)).astype(np.int64, copy=False)


def _text_start(start: object) -> str | tuple[int, ...]:
    if start is None:
        return "@"
    if isinstance(start, str):
        if len(start) == 1:
            return start
    elif len(indices := indices_of(start, "start")) == 2 and all(0 <= at < 2**32 for at in indices):
        return indices
    raise ValueError(f"start must be one character, or a (row, col) in the level, not {start!r}")


def _walls(walls: object) -> str | None:
    if walls is None or isinstance(walls, str):
        return walls
    raise TypeError(f"walls must be a string of characters, not {walls!r}")
