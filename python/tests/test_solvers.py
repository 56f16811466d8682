"""The solvers on texts, arrays and photographs."""

import dataclasses
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest
import reference
import scipy.ndimage
from PIL import Image

import isles

BOARD = "..*..\n..*..\n.*..*\n.*...\n.*..."
MINES = np.array([list(row) for row in BOARD.split()]) == "*"


def test_a_board_in_every_form():
    mbf = bytes([5, 5, 0, MINES.sum(), *np.argwhere(MINES)[:, ::-1].ravel()])
    bits = int("".join(map(str, MINES.ravel().astype(int))), 2)
    link = f"?b=55&m={np.base_repr(bits, 32).lower():0>5}"
    texts = BOARD, BOARD.split(), f"5 5\r\n{BOARD}\n", BOARD.encode("utf-16"), mbf.hex(" "), link
    for board in *texts, mbf, MINES.tolist(), np.asfortranarray(MINES * 9.0):
        solved = isles.mines(board)
        assert (solved.clicks, solved.openings, solved.islands) == (8, 3, 2)


def test_the_click_list_clears_the_board(rng):
    square = np.ones((3, 3))
    for _ in range(20):
        mines = rng.random(rng.integers(1, 30, 2)) < rng.uniform(0, 0.3)
        openings, count = reference.label(~scipy.ndimage.binary_dilation(mines, square), 8)
        solved, shown = isles.mines(mines), np.zeros_like(mines)
        for cell in map(tuple, solved.click_list):
            assert not shown[cell]
            shown[cell] = True
            if openings[cell]:
                shown |= scipy.ndimage.binary_dilation(openings == openings[cell], square)
        assert np.array_equal(shown, ~mines)
        assert (solved.clicks, solved.openings) == (len(solved.click_list), count)


def test_chords():
    solved = isles.mines("...\n.*.\n...", chords=True)
    assert (solved.clicks, solved.chord_clicks, solved.proved) == (8, 5, True)
    assert [move for move, _, _ in solved.moves[:3]] == ["open", "flag", "chord"]
    assert (solved.moves[1], len(solved.moves)) == (("flag", 1, 1), 5)
    assert isles.mines(BOARD).chord_clicks is None
    assert isles.mines(np.ones((2, 2)), chords=True).moves == ()


def test_memory_order_does_not_change_the_moves(rng):
    mines = rng.random((16, 30)) < 0.2
    found = [isles.mines(board, chords=True).moves for board in (mines, np.asfortranarray(mines))]
    assert found[0] == found[1]


def test_a_board_past_the_limit_warns_of_its_bounds(rng):
    with pytest.warns(UserWarning, match="only known to be from") as caught:
        solved = isles.mines(rng.random((64, 64)) < 0.22, chords=True)
    assert (solved.proved, caught[0].filename) == (False, __file__)
    assert solved.chord_clicks == len(solved.moves) < 0.7 * solved.clicks


def test_a_replay_is_known_by_its_content():
    evf = bytes([3, 0, 0, 5, 5, 0, MINES.sum(), 16, *[0] * 15, *np.packbits(MINES)])
    assert isles.mines(evf).clicks == 8


def test_dice():
    assert isles.dice("7 2\nX*X.**.\n***.*X.\n0 0").pips == (1, 2)
    assert isles.dice("*X\nX*").pips == (2,)
    assert isles.dice("..").pips == ()


def test_reach_in_texts():
    assert isles.reach("@.#\n.#.").area == 3
    assert isles.reach("@.#\n.#.", connectivity=8).area == 4
    assert isles.reach("..#\n.#.", start=(1, 2)).area == 1
    assert isles.reach("type octile\nheight 1\nwidth 4\nmap\n.G@.", start=(0, 0)).area == 2
    level = isles.reach("é █K\nK", start="é", walls="█")
    assert level.reached.tolist() == [[1, 1, 0, 0], [1, 0, 0, 0]]
    assert (level.sealed["area"], level.sealed["col_start"]) == (1, 3)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_reach_in_arrays(rng, connectivity):
    for floor in reference.grids(rng, connectivity):
        start = tuple(rng.integers(floor.shape))
        floor[start] = 1
        labels, _ = reference.label(floor, connectivity)
        level = isles.reach(floor, start=start, connectivity=connectivity)
        assert np.array_equal(level.reached, labels == labels[start])
        areas = np.bincount(labels.ravel())
        assert level.area == areas[labels[start]]
        assert level.sealed["area"].tolist() == np.delete(areas, [0, labels[start]]).tolist()


@pytest.mark.parametrize("connectivity", [4, 8])
def test_steps_are_rounds_of_dilation(rng, connectivity):
    floor = np.asfortranarray(rng.random((37, 70)) < 0.7)
    floor[20, 30] = True
    structure = scipy.ndimage.generate_binary_structure(2, connectivity // 4)
    steps = np.full(floor.shape, -1)
    steps[20, 30] = 0
    while (new := scipy.ndimage.binary_dilation(steps >= 0, structure) & floor & (steps < 0)).any():
        steps[new] = steps.max() + 1
    level = isles.reach(floor, start=(20, 30), connectivity=connectivity, steps=True)
    assert np.array_equal(level.steps, steps)
    assert isles.reach(floor, start=(20, 30)).steps is None


def test_doors_in_texts_and_arrays():
    text = "k@K.L.#l"
    cells = np.array([list(text)])
    masks = [(cells == door, cells == door.lower()) for door in "KL"]
    for level in (
        isles.reach(text, doors={"K": "k", "L": "l"}, steps=True),
        isles.reach(text, walls="#KL", doors=[("K", "k"), ("L", "l")], steps=True),
        isles.reach(cells != "#", start=(0, 1), doors=masks, steps=True),
    ):
        assert level.steps.tolist() == [[1, 0, 3, 4, -1, -1, -1, -1]]
        assert np.array_equal(level.reached, level.steps >= 0)
        assert (level.area, level.sealed["col_start"].tolist()) == (4, [5, 7])


def test_a_level_in_doubt_is_refused():
    with pytest.raises(ValueError, match="has no `#`: name the characters that are its walls with"):
        isles.reach("K@DX.", doors={"D": "K"})
    assert isles.reach("K@DX.", doors={"D": "K"}, walls="X").area == 3
    with pytest.raises(ValueError, match="may be a row of the level, or a title"):
        isles.reach("Cave\n@.#K", walls="#")


def test_warnings_about_a_text_reach_the_caller():
    with pytest.warns(UserWarning, match="level: line 1 is taken for no row") as caught:
        assert isles.reach("Level 1\n@#K", walls="#").area == 1
    assert caught[0].filename == __file__


def photo(left=20):
    """A white die with two pips on a green table."""
    pixels = np.full((100, 120, 3), (20, 110, 60), np.uint8)
    pixels[20:80, max(left, 0) : left + 60] = 255
    rows, cols = np.indices(pixels.shape[:2])
    for along in 15, 45:
        pixels[np.hypot(rows - 20 - along, cols - left - along) < 5.5] = 0
    return pixels


def test_a_photograph_in_every_form():
    pixels, image = photo(), Image.fromarray(photo())
    arrays = pixels[..., ::-1], pixels[..., 0], pixels / 255, pixels * np.uint16(257)
    for form in pixels, *arrays, pixels.tolist(), image, image.quantize(), image.convert("L"):
        throw = isles.dice_photo(form)
        (die,) = throw.dice
        assert (throw.pips, die.value, die.warnings) == ((2,), 2, ())
        box = die.row_start, die.row_stop, die.col_start, die.col_stop
        assert box == pytest.approx((20, 80, 20, 80), abs=4)


@pytest.mark.parametrize(
    ("dtype", "white"), [("u2", 255), ("u2", 4095), ("i4", 65535), ("f4", 255), ("f8", 1.1)]
)
def test_white_follows_the_values_and_not_their_type(dtype, white):
    assert isles.dice_photo((photo() / photo().max() * white).astype(dtype)).pips == (2,)


def test_a_die_at_the_frame_warns():
    with pytest.warns(UserWarning, match="touches the frame"):
        throw = isles.dice_photo(photo(left=-10))
    assert (throw.dice[0].warnings, throw.sure, throw.left_out) == (("touches_frame",), False, ())


def test_results_are_frozen_values():
    for result in isles.mines(BOARD), isles.dice("X"), isles.reach("@"), isles.dice_photo(photo()):
        assert pickle.loads(pickle.dumps(result)) in {result}
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, 0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: isles.mines("..\n.?"), ValueError, "board:2:2: expected"),
        (lambda: isles.mines("board.txt"), ValueError, "board:1:1: expected"),
        (lambda: isles.mines(""), ValueError, "board:"),
        (lambda: isles.mines("1 1\n.\n1 1\n*"), ValueError, "one grid, found several"),
        (lambda: isles.mines(Path("board.txt")), TypeError, "not its path"),
        (lambda: isles.mines(np.ones((2, 2, 2))), ValueError, "board must have rows and columns"),
        (lambda: isles.dice(photo()), TypeError, "dice_photo"),
        (lambda: isles.reach(".."), ValueError, "expected a start"),
        (lambda: isles.reach("@#", start=(0, 1)), ValueError, "start .* in a wall"),
        (lambda: isles.reach("@#", start=(0, -1)), ValueError, "start must be"),
        (lambda: isles.reach("@#", start="ab"), ValueError, "start must be"),
        (lambda: isles.reach("@", connectivity=6), ValueError, "connectivity must be 4 or 8"),
        (lambda: isles.reach("@", walls=1), TypeError, "walls must be a string"),
        (lambda: isles.reach([[1, 0]]), ValueError, "start must be given"),
        (lambda: isles.reach([[1, 0]], start=(0, 1)), ValueError, "start .* in a wall"),
        (lambda: isles.reach([[1, 0]], start=(1, 0)), IndexError, "start .* outside"),
        (lambda: isles.reach([[1]], start=(0, 0), walls="#"), ValueError, "walls is for a text"),
        (lambda: isles.reach("@D#", doors={"D": "K"}), ValueError, "the door `D` has no key"),
        (lambda: isles.reach("@K#", doors={"D": "K"}), ValueError, "`D` appears nowhere"),
        (lambda: isles.reach("@K#", doors={"Door": "K"}), ValueError, "one character"),
        (lambda: isles.reach("@DK", doors="D=K"), TypeError, "doors must be a dict"),
        (lambda: isles.reach("@DK", doors={"D": 1}), TypeError, "must be characters"),
        (lambda: isles.reach([[1]], start=(0, 0), doors={"D": "K"}), TypeError, "must be masks"),
        (lambda: isles.reach([[1]], start=(0, 0), doors=[([1, 0], [1])]), ValueError, "shape"),
        (lambda: isles.reach('<map width="1"/>'), ValueError, "only by the command"),
        (lambda: isles.dice_photo("dice.jpg"), TypeError, "not a path"),
        (lambda: isles.dice_photo(np.ones((4, 4, 2))), ValueError, "image must have shape"),
        (lambda: isles.dice_photo(photo() * -1.0), ValueError, "values from 0 up"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("tuft", [1.5, 2.5, 4])
def test_the_tufts_of_a_carpet_are_no_dice(rng, tuft):
    fine, coarse = (
        scipy.ndimage.gaussian_filter(rng.normal(size=(500, 700)), tuft * k) for k in (1, 5)
    )
    carpet = 120 + 30 * fine / fine.std() + 40 * coarse / coarse.std()
    rows, cols = np.indices(carpet.shape)
    table = carpet.copy()
    for middle, pips in (200, [(0, 0)]), (500, itertools.product((-1, 0, 1), (-1, 1))):
        down, across = (rows - 250) / 90, (cols - middle) / 90
        table[down**6 + across**6 < 0.5**6] = 235
        for row, col in pips:
            table[np.hypot(down - 0.26 * row, across - 0.26 * col) < 0.09] = 25
    read = [isles.dice_photo(it.clip(0, 255).astype("u1")) for it in (carpet, table)]
    assert [sorted(die.value for die in throw.dice) for throw in read] == [[], [1, 6]]
