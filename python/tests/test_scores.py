"""The scores of classes against SciPy's distances, and matches against its assignment."""

import nibabel
import numpy as np
import pytest
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

import isles

COLUMNS = ["label", "area_a", "area_b", "dice", "iou", "hd95", "assd", "surface_dice"]


def reference(a, b, spacing, tolerance=None):
    tolerance = max(spacing) if tolerance is None else tolerance
    rows = []
    for label in np.setdiff1d(np.union1d(a, b), 0):
        masks = a == label, b == label
        areas = [mask.sum() for mask in masks]
        shared = np.sum(masks[0] & masks[1])
        row = [label, *np.multiply(areas, np.prod(spacing))]
        row += [2 * shared / sum(areas), shared / (sum(areas) - shared)]
        if min(areas) == 0:
            rows.append([*row, np.inf, np.inf, 0])
            continue
        surfaces = [mask & ~ndimage.binary_erosion(mask) for mask in masks]
        maps = [ndimage.distance_transform_edt(~surface, spacing) for surface in surfaces]
        ways = maps[1][surfaces[0]], maps[0][surfaces[1]]
        both = np.concatenate(ways)
        hd95 = max(np.percentile(way, 95) for way in ways)
        rows.append([*row, hd95, both.mean(), np.mean(both <= tolerance + 1e-9)])
    return dict(zip(COLUMNS, np.transpose(rows), strict=True))


def assert_scores(table, wanted):
    assert list(table)[:8] == COLUMNS
    for name in COLUMNS:
        assert table[name] == pytest.approx(wanted[name], rel=1e-12), name


def patches(rng, shape, classes, size):
    fields = ndimage.gaussian_filter(rng.random((classes, *shape)), (0, *[size] * len(shape)))
    return fields.argmax(0).astype(np.uint8)


def pairs(rng, shape):
    """Classes that nearly agree, that have stray specks, that lie anywhere, and that are noise."""
    truth = patches(rng, shape, 5, 4)
    near = np.roll(truth, (1, 2), (0, -1))
    yield near, truth
    yield np.where(rng.random(shape) < 0.01, rng.integers(7, size=shape), near), truth
    yield patches(rng, shape, 4, 9), truth
    yield rng.integers(3, size=shape), rng.integers(300, size=shape) % 299 // 298


@pytest.mark.parametrize(
    ("shape", "spacing"),
    [
        ((70, 90), (1, 1)),
        ((9, 400), (3, 0.4)),
        ((12, 40, 45), (2.5, 0.7, 0.8)),
        ((45, 40, 6), (0.3, 1, 7)),
    ],
)
def test_classes_score_as_by_scipy_in_any_order(rng, shape, spacing):
    for a, b in pairs(rng, shape):
        wanted = reference(a, b, spacing)
        for one, other in (a, b), (np.asfortranarray(a), b), (a, np.asfortranarray(b)):
            assert_scores(isles.score(one, other, per_class=True, spacing=spacing), wanted)
    table = isles.score(a, b, per_class=True, spacing=spacing, surface_tolerance=4.1)
    assert_scores(table, reference(a, b, spacing, 4.1))


def test_threads_change_no_score(rng):
    a, b = rng.integers(9, size=(2, 20, 30, 40))
    one, four = (isles.score(a, b, per_class=True, threads=threads) for threads in (1, 4))
    assert all(np.array_equal(one[name], four[name]) for name in COLUMNS)


def test_one_slice_scores_as_its_picture(rng):
    a, b = next(pairs(rng, (30, 40)))
    for axis in range(3):
        volumes = [np.expand_dims(one, axis) for one in (a, b)]
        assert_scores(isles.score(*volumes, per_class=True), reference(a, b, (1, 1)))


def test_a_class_is_an_id_a_value_or_a_foreground():
    a, b = np.array([[5, 5, 0, 5, 0, 0]]), np.array([[5, 5, 0, 0, 0, 0]])
    for options, label in ({}, 5), ({"by_value": True}, 5), ({"threshold": 0}, 1):
        table = isles.score(a, b, per_class=True, **options)
        assert (list(table["label"]), list(table["dice"])) == ([label], [0.8])
    cleaned = isles.score(a, b, per_class=True, by_value=True, largest_per_value=1)
    assert list(cleaned["dice"]) == [1]
    swapped = isles.score([[1, 2]], [[2, 1]], per_class=True)
    assert (list(swapped["dice"]), list(swapped["hd95"])) == ([0, 0], [1, 1])
    assert list(isles.score(a.astype(np.longdouble), b, per_class=True)["label"]) == [5]
    wide = np.array([[2**64 - 1]], np.uint64)
    assert list(isles.score(wide, wide, per_class=True)["label"]) == [2**64 - 1]
    for empty in np.zeros((2, 2), int), np.zeros((0, 2), int):
        assert len(isles.score(empty, empty, per_class=True)["dice"]) == 0


def test_pixels_without_data_are_left_out_of_both():
    truth = np.ma.MaskedArray([[7, 7, 7, 0, 3, 9]], [[0, 0, 1, 0, 1, 0]])
    table = isles.score([[7, 7, 7, 0, 3, 0]], truth, per_class=True)
    assert [list(table[name]) for name in ["label", "area_a", "dice"]] == [[7, 9], [2, 0], [1, 0]]


def test_the_command_scores_in_the_sizes_of_the_files(command, rng):
    a, b = next(pairs(rng, (8, 20, 24)))
    for name, voxels in ("a.nii", a), ("b.nii", b):
        nibabel.Nifti1Image(voxels.T, np.diag([0.8, 0.8, 3, 1])).to_filename(name)
    # The file's 0.8 is a little more than that, and still within this tolerance.
    wanted = reference(a, b, (3, 0.8, 0.8), 0.8)
    for flags in "--spacing file", "--score --unit mm":
        run = command(f"overlap a.nii b.nii --per-class --surface-tolerance 0.8 {flags}")
        for name in COLUMNS:
            assert run.column(name) == pytest.approx(wanted[name])
    millilitres = command("overlap a.nii b.nii --per-class --unit ml")
    assert millilitres.column("area_b") == pytest.approx(wanted["area_b"] / 1000)
    assert millilitres.column("hd95") == pytest.approx(wanted["hd95"])
    for flags, message in [
        ("--per-class", "--spacing file"),
        ("--surface-tolerance 1", "--per-class"),
        ("--per-class --spacing 1 --surface-tolerance -1", "--surface-tolerance"),
        ("--per-class --score --iou 0.1", "--iou"),
        ("--per-class --renumber", "--renumber"),
        ("--per-class --by-value --wrap row", "--per-class cannot go with --wrap"),
    ]:
        command(f"overlap a.nii b.nii {flags}", fails=message)


def test_python_refuses_what_the_command_does():
    with pytest.raises(ValueError, match="surface_tolerance needs per_class"):
        isles.score([1], [1], surface_tolerance=1)
    with pytest.raises(ValueError, match="iou cannot go with per_class"):
        isles.score([1], [1], 0.1, per_class=True)


@pytest.mark.parametrize("iou", [0, 0.1, 0.3])
def test_matches_are_the_most_and_then_the_best(rng, iou):
    for _ in range(40):
        a, b = (
            isles.grow(isles.label(rng.random((30, 30)) < share)[0], 4)
            for share in rng.uniform(0.01, 0.09, 2)
        )
        shared = np.zeros((a.max() + 1, b.max() + 1))
        np.add.at(shared, (a, b), 1)
        ious = (shared / (shared.sum(1)[:, None] + shared.sum(0) - shared + 1e-300))[1:, 1:]
        weights = np.where(ious > iou, 1000 + ious, 0)
        matches = ious[linear_sum_assignment(weights, maximize=True)]
        matches = matches[matches > iou]
        score = isles.score(a, b, iou, by_label=True)
        assert score["matched"] == len(matches)
        assert score["pq"] == pytest.approx(2 * matches.sum() / sum(ious.shape))
        if len(matches):
            assert score["pq"] == pytest.approx(score["f1"] * score["mean_iou"])


def test_a_long_chain_of_overlaps_is_matched_whole():
    """Each region overlaps the next true one most, yet only its own gives all a match."""
    found = np.arange(1, 50_001).repeat(3)
    score = isles.score(np.pad(found, (2, 0)), np.pad(found, (0, 2)), 0)
    assert (score["matched"], score["mean_iou"]) == (50_000, pytest.approx(0.2))


@pytest.mark.parametrize("per_class", [False, True])
def test_auto_may_not_change_the_truth(per_class):
    with pytest.raises(ValueError, match="would change the truth"):
        isles.score(np.eye(20), np.eye(20), auto=True, per_class=per_class)
