"""The solvers beside a depth-first solver, as whole processes on 20 MB of cases."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from operator import eq
from pathlib import Path

import numpy as np

from .process import DEPTH_FIRST, ISLES
from .race import Race

SIZE = 20_000_000
Rng = np.random.Generator
# The pips of each face, in a die of 7 x 7 cells.
FACES = [
    [(3, 3)],
    [(1, 1), (5, 5)],
    [(1, 1), (3, 3), (5, 5)],
    [(1, 1), (1, 5), (5, 1), (5, 5)],
    [(1, 1), (1, 5), (3, 3), (5, 1), (5, 5)],
    [(1, 1), (1, 5), (3, 1), (3, 5), (5, 1), (5, 5)],
]


def scatter(rng: Rng, shape: tuple[int, int], share: float, mark: str) -> np.ndarray:
    return np.where(rng.random(shape) < share, ord(mark), ord(".")).astype(np.uint8)


def room(rng: Rng) -> np.ndarray:
    tiles = scatter(rng, (20, 20), 0.25, "#")
    tiles[tuple(rng.integers(0, 20, 2))] = ord("@")
    return tiles


def throw(rng: Rng) -> np.ndarray:
    table = np.full((15, 30), ord("."), np.uint8)
    for _ in range(4):
        row, col = rng.integers(0, 9), rng.integers(0, 24)
        die = table[row : row + 7, col : col + 7]
        die[:] = ord("*")
        die[tuple(np.transpose(FACES[rng.integers(0, 6)]))] = ord("X")
    return table


def as_case(problem: str, grid: np.ndarray) -> bytes:
    first, second = grid.shape if problem == "mines" else grid.shape[::-1]
    lines = np.pad(grid, ((0, 0), (0, 1)), constant_values=ord("\n"))
    return f"{first} {second}\n".encode() + lines.tobytes()


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def races(scratch: Path) -> Iterator[Race]:
    # Mines are as dense as on an expert board.
    problems: list[tuple[str, str, Callable[[Rng], np.ndarray]]] = [
        ("mines", "100 x 100", lambda rng: scatter(rng, (100, 100), 99 / 480, "*")),
        ("mines", "16 x 30", lambda rng: scatter(rng, (16, 30), 99 / 480, "*")),
        ("dice", "30 x 15", throw),
        ("reach", "20 x 20", room),
    ]
    for problem, size, make in problems:
        rng, path = np.random.default_rng(0), scratch / "cases.in"
        with path.open("wb") as file:
            while file.tell() < SIZE:
                file.write(as_case(problem, make(rng)))
        yield Race(
            f"isles {problem}",
            size,
            "20 MB of cases",
            partial(output, ISLES, problem, path),
            {"depth-first": partial(output, DEPTH_FIRST, problem, path)},
            eq,
        )
