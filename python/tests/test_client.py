"""A program that uses every public function, keyword and result field. It must keep working."""

import dask.array as da
import numpy as np

import isles

IMAGE = np.array([[1, 1, 1, 0, 0], [1, 0, 1, 0, 2], [1, 1, 1, 0, 3]], np.uint8)
CHOICE = {"connectivity": 4, "by_value": True, "background": 0}
COLUMNS = "label area row_start row_stop col_start col_stop centroid_row centroid_col"


def test_the_public_names():
    functions = "clean count dice dice_photo fill_holes flood label measure mines otsu reach"
    others = "Die Mines PhotoThrow Reach Throw ndimage"
    functions += " distance grow split threshold watershed"
    others += " skimage"
    functions += " contacts outline"
    others += " Outlines"
    functions += " picture summary"
    functions += " overlap score"
    functions += " show_config"
    assert set(isles.__all__) == {*functions.split(), *others.split()}
    assert isles.__version__.count(".") == 2


def test_arrays():
    out = np.empty(IMAGE.shape, np.uint8)
    labels, count = isles.label(image=IMAGE, **CHOICE, threads=1, out=out)
    assert labels.tolist() == IMAGE.tolist()
    assert isles.count(image=IMAGE, **CHOICE, threads=1) == count == 3
    assert isles.flood(image=IMAGE, seed=(1, 4), connectivity=4, tolerance=1).sum() == 2
    assert isles.fill_holes(mask=IMAGE, connectivity=4).sum() == 11
    assert isles.otsu(image=IMAGE) == 1
    steps = {"fill_holes": False, "drop_border": False, "min_area": 1, "max_area": 7, "largest": 1}
    assert isles.clean(image=IMAGE, **CHOICE, threads=1, **steps).sum() == 2


def test_columns():
    assert " ".join(isles.measure(image=IMAGE, **CHOICE, threads=1)) == f"{COLUMNS} value"
    extra = ["holes", "parent", "touches_border", "perimeter", "axes", "intensity"]
    further = "holes parent touches_border perimeter major_axis minor_axis orientation mean min max"
    assert " ".join(isles.measure(IMAGE, extra=extra, intensity=IMAGE)) == f"{COLUMNS} {further}"
    planes = set(isles.measure(IMAGE[None])) - set(COLUMNS.split())
    assert planes == {"plane_start", "plane_stop", "centroid_plane"}


def test_solvers():
    board = isles.mines(board="*..")
    assert isinstance(board, isles.Mines)
    assert (board.clicks, board.openings, board.islands) == (1, 1, 0)
    assert board.click_list.tolist() == [[0, 2]]

    throw = isles.dice(text="X*X")
    assert isinstance(throw, isles.Throw)
    assert throw.pips == (2,)

    level = isles.reach(level="S.~.", start="S", walls="~", connectivity=8)
    assert isinstance(level, isles.Reach)
    assert (level.area, level.reached.sum(), " ".join(level.sealed)) == (2, 2, COLUMNS)


def test_photographs():
    photo = np.pad(np.full((60, 60), 255, np.uint8), 20, constant_values=90)
    photo[np.hypot(*np.indices(photo.shape) - 50) < 6] = 0
    throw = isles.dice_photo(image=photo)
    (die,) = throw.dice
    assert isinstance(throw, isles.PhotoThrow)
    assert isinstance(die, isles.Die)
    assert (throw.pips, die.value, die.warnings) == ((1,), 1, ())
    assert die.row_start < 50 < die.row_stop
    assert die.col_start < 50 < die.col_stop
    assert 0 <= die.doubt < 1


def test_drop_ins():
    assert isles.ndimage.label(input=IMAGE, structure=None, output=np.uint8)[1] == 2
    options = {"structure": None, "output": None, "origin": 0, "axes": (0, 1)}
    assert isles.ndimage.binary_fill_holes(input=IMAGE, **options).sum() == 11


def test_dask():
    array = da.from_array(IMAGE, 2)
    labels, count = isles.dask.label(array=array, **CHOICE)
    assert (labels.compute().tolist(), count.compute()) == (IMAGE.tolist(), 3)
    assert isles.dask.measure(array=array, **CHOICE).compute()["value"].tolist() == [1, 2, 3]


def test_label_images_steps_and_the_drop_in_for_scikit_image():
    ids = np.array([[7, 0, 0, 40, 0, 7]])
    options = {"by_label": True, "spacing": 2, "min_area": 2, "grow": 2}
    table = isles.measure(ids, extra=["pieces", "sum"], intensity=ids, skip_missing=True, **options)
    assert list(table) == [*COLUMNS.split(), "pieces", "sum", "mean", "min", "max"]
    assert [table[name].tolist() for name in ("label", "area", "pieces")] == [[7], [16], [2]]
    assert isles.label(ids, renumber=True, **options)[0].tolist() == [[1, 1, 0, 0, 1, 1]]
    assert [region.label for region in isles.skimage.regionprops(label_image=ids)] == [7, 40]
    assert isles.ndimage.find_objects(input=ids, max_label=7)[6] == (slice(0, 1), slice(0, 6))


def test_chords_doors_and_steps():
    board = isles.mines(board=["..*.", "...."], chords=True)
    assert (board.proved, len(board.moves)) == (True, board.chord_clicks)
    level = isles.reach(level=["K@D."], walls="#", doors={"D": "K"}, steps=True)
    assert level.steps.tolist() == [[1, 0, 3, 4]]
