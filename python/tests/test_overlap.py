"""`overlap`, `score` and `within`, against a contingency table made with NumPy."""

import csv
from pathlib import Path

import numpy as np
import pytest
import tifffile
from reference import assert_same, label_images, layouts

import isles


def contingency(a, b):
    """The ids of each, and the pixels that each pair shares. The first row and column are for 0."""
    ids_a, ids_b = (np.append(0, np.setdiff1d(one, 0)) for one in (a, b))
    table = np.array([[np.sum((a == one) & (b == other)) for other in ids_b] for one in ids_a])
    return ids_a, ids_b, table


def overlaps(a, b):
    ids_a, ids_b, table = contingency(a, b)
    rows, cols = np.add(np.nonzero(table[1:, 1:]), 1)
    shared, area_a, area_b = table[rows, cols], table.sum(1)[rows], table.sum(0)[cols]
    return {
        "label_a": ids_a[rows],
        "label_b": ids_b[cols],
        "overlap": shared,
        "area_a": area_a,
        "area_b": area_b,
        "iou": shared / (area_a + area_b - shared),
    }


def pairs_of_images(rng, ndim):
    """The second is the first, moved a little and with other ids, some of them negative."""
    for a in label_images(rng, ndim):
        a = np.where(a > 40, a % 7, a)
        moved = np.roll(a, rng.integers(2), -1) * (rng.random(a.shape) < 0.9)
        yield a, np.where(moved % 2, -moved, moved * 10**12)


@pytest.mark.parametrize("ndim", [2, 3])
def test_overlaps_equal_a_contingency_table_in_any_memory_order(rng, ndim):
    for a, b in pairs_of_images(rng, ndim):
        expected = overlaps(a, b)
        for ours, theirs in zip(layouts(a), layouts(b), strict=True):
            assert_same(isles.overlap(ours, b), expected)
            assert_same(isles.overlap(a, theirs), expected)
            assert_same(isles.overlap(ours, theirs), expected)


def test_threads_change_nothing(rng):
    a, b = rng.integers(0, 5, (2, 150, 150)).repeat(8, 1).repeat(8, 2)
    b = np.roll(b, (3, 5), (0, 1))
    assert_same(isles.overlap(a, np.asfortranarray(b), threads=4), overlaps(a, b))


@pytest.mark.parametrize("iou", [0.5, 0.85])
def test_scores_follow_from_the_overlaps(rng, iou):
    for a, b in pairs_of_images(rng, 2):
        ious = overlaps(a, b)["iou"]
        matches, found, true = ious[ious > iou], *(len(np.setdiff1d(one, 0)) for one in (a, b))
        matched = len(matches)
        expected = {
            "matched": matched,
            "spurious": found - matched,
            "missed": true - matched,
            "precision": matched / found,
            "recall": matched / true,
            "f1": 2 * matched / (found + true),
            "mean_iou": matches.mean() if matched else np.nan,
            "pq": 2 * matches.sum() / (found + true) if found + true else np.nan,
            "dice": 2 * np.sum((a != 0) & (b != 0)) / (np.sum(a != 0) + np.sum(b != 0)),
        }
        for ours, theirs in zip(layouts(a), layouts(b), strict=True):
            for pair in (ours, theirs), (a, theirs):
                assert isles.score(*pair, iou) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i2", "u4", "i8"])
@pytest.mark.parametrize("background", [0, -1, None])
def test_integers_score_as_floats_and_masked_arrays_do(rng, dtype, background):
    """Integers that lie in memory alike are scored without labelling."""
    ids = rng.integers(-3, 4, 700).repeat(rng.integers(1, 20, 700))
    a, b = ids[3:].astype(dtype), ids[2:-1].astype("i4")
    expected = isles.score(a.astype(float), np.ma.MaskedArray(b, False), background=background)
    assert isles.score(a, b, background=background) == pytest.approx(expected, nan_ok=True)


def test_a_half_is_no_match_and_a_share_of_nothing_is_nan():
    assert isles.score([[1, 2]], [[3, 3]])["matched"] == 0
    assert_same(list(isles.score([0, 0], [0, 3]).values()), [0, 0, 1, np.nan, 0, 0, np.nan, 0, 0])
    assert len(isles.overlap(np.zeros((0, 3)), np.zeros((0, 3)))["iou"]) == 0


def test_masks_spacing_and_background():
    a, b = [[1, 1, 0, 1], [0, 0, 1, 0]], [[0, 1, 1, 1], [0, 0, 1, 0]]
    pairs = isles.overlap(a, b, masks=True, connectivity=4, spacing=(2, 3))
    assert (pairs["label_a"].tolist(), pairs["area_a"].tolist()) == ([1, 2, 3], [12, 6, 6])
    assert isles.overlap(a, b, background=None)["overlap"].tolist() == [3, 1, 1, 3]


@pytest.mark.parametrize("ndim", [2, 3])
def test_within_is_the_id_that_covers_most(rng, ndim):
    for image, ids in pairs_of_images(rng, ndim):
        ids = np.roll(ids, 2, 0)
        _, ids_b, table = contingency(image, ids)
        table[:, 0] = 0
        within = isles.measure(image, by_label=True, within=ids)["within"]
        assert_same(within, ids_b[table[1:].argmax(1)])


def test_keep_tests_within():
    spots, nuclei = [[1, 0, 1, 0, 1]], np.uint64([[2**63, 0, 0, 0, 5]])
    assert isles.measure(spots, within=nuclei, keep="within>0")["within"].tolist() == [2**63, 5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: isles.overlap([[1, 2]], [[1], [2]]), r"b: its shape is \[2, 1\]"),
        (lambda: isles.score([1], [1, 2]), "truth: its shape"),
        (lambda: isles.score([1], [1], -0.1), "iou must be"),
        (lambda: isles.score([1, 1], [1.5, 2]), "whole numbers"),
        (lambda: isles.score([1], [1], masks=True, background=None), "background .* by_label"),
        (lambda: isles.measure([1], within=[1, 2]), "within: its shape"),
        (lambda: isles.count([1], keep="within>0"), "needs within"),
    ],
)
def test_what_cannot_be_related_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_command_gives_the_same_tables(command, rng):
    a, b = next(pairs_of_images(rng, 2))
    np.save("a.npy", a)
    np.save("b.npy", np.asfortranarray(b))
    for flags, expected in [
        ("", isles.overlap(a, b)),
        ("--spacing 2,3", isles.overlap(a, b, spacing=(2, 3))),
        ("--masks --threshold 0", isles.overlap(a > 0, b > 0, masks=True)),
        ("--largest 2", isles.overlap(*(isles.clean(x, by_label=True, largest=2) for x in (a, b)))),
        ("--threshold 0", isles.overlap(a > 0, b > 0)),
        ("--score --iou 0.6", {name: [x] for name, x in isles.score(a, b, 0.6).items()}),
    ]:
        run = command(f"overlap a.npy {flags} b.npy")
        assert run.stdout.splitlines()[0].split(",") == ["file", *expected]
        assert_same([run.column(name) for name in expected], list(map(list, expected.values())))
    within = isles.measure(a > 0, within=b, keep="within!=0")["within"].tolist()
    run = command("measure a.npy --threshold 0 --within b.npy --keep within!=0")
    assert run.column("within") == within


def test_files_are_paired_by_stem_and_a_bad_pair_names_both(command):
    for folder in "found", "truth":
        Path(folder).mkdir()
    for name, truth in ("a", "5 5 0\n"), ("b", "5 5\n"), ("c", None), ("d", "0 0 5\n"):
        np.save(f"found/{name}.npy", [[1, 1, 0]])
        if truth:
            Path(f"truth/{name}.txt").write_text(truth)
    for arguments, column, expected in [
        ("overlap found 'truth/{stem}.txt' --score", "matched", ["1", "0"]),
        ("measure found --within 'truth/{stem}.txt'", "within", ["5", "0"]),
    ]:
        run = command(arguments, fails="its shape is [1, 2]")
        assert [row[column] for row in csv.DictReader(run.stdout.splitlines())] == expected
        for name, line in zip("bc", run.stderr.splitlines(), strict=True):
            assert f"found/{name}.npy" in line
            assert f"truth/{name}.txt" in line


def test_frames_are_paired_and_one_serves_all(command):
    movie = np.uint8([[[1, 1, 0]] * 2, [[0, 1, 1]] * 2])
    tifffile.imwrite("movie.tif", movie, imagej=True, metadata={"axes": "TYX"})
    np.save("still.npy", movie[0] * 7)
    for files, ious in ("movie.tif movie.tif", [1, 1]), ("still.npy movie.tif", [1, 1 / 3]):
        assert command(f"overlap {files} --frame each").column("iou") == ious
    assert command("measure movie.tif --frame each --within still.npy").column("within") == [7, 7]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("overlap a.npy a.npy --threshold 1 --by-label", "--threshold cannot go with --by-label"),
        ("overlap a.npy a.npy --masks --by-label", "--by-label"),
        ("overlap a.npy a.npy --iou 0.7", "--score"),
        ("overlap a.npy a.npy --score --iou 1.2", "from 0 to 1"),
        ("overlap a.npy half.npy", "half.npy: "),
        ("overlap a.npy", "two files"),
        ("overlap - -", "standard input"),
        ("measure a.npy --within half.npy", "--within half.npy: "),
        ("measure a.npy --keep within==1", "needs --within"),
    ],
)
def test_the_command_refuses(command, arguments, why):
    np.save("a.npy", [[1, 0]])
    np.save("half.npy", [[0.5, 1]])
    command(arguments, fails=why)
