"""`join`, against a search of all pairs of pixels."""

import numpy as np
import pytest
import scipy.sparse.csgraph
from reference import CONNECTIVITIES, assert_same, assert_tables_close, layouts

import isles
from isles._tables import CATALOGUE


def searched(mask, gaps):
    pixels = np.argwhere(mask)
    is_near = (abs(pixels[:, None] - pixels) - 1 <= gaps).all(-1)
    count, groups = scipy.sparse.csgraph.connected_components(is_near)
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = groups + 1
    return labels, count


def sparse_mask(rng, ndim):
    shape = rng.integers(1, 200 if ndim == 2 else (12, 12, 150), ndim)
    mask = np.zeros(shape, bool)
    mask.flat[rng.integers(mask.size, size=rng.integers(1, 120))] = True
    return mask | np.roll(mask, 1, rng.integers(ndim))


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_it_equals_a_search(rng, connectivity):
    ndim = CONNECTIVITIES[connectivity][0]
    for _ in range(30):
        mask, gaps = sparse_mask(rng, ndim), rng.choice([0, 1, 2, 5, 11, 63, 64, 70, 2**62], ndim)
        expected = searched(mask, gaps)
        for pixels in layouts(mask):
            assert_same(isles.label(pixels, connectivity=connectivity, join=gaps), expected)


@pytest.mark.parametrize("connectivity", [4, 8, 6])
def test_the_groups_are_measured_and_grown_as_labels_are(rng, connectivity):
    ndim = CONNECTIVITIES[connectivity][0]
    extra = [name for name, one in CATALOGUE.items() if one.columns[ndim - 2] and name != "parent"]
    for _ in range(5):
        mask = sparse_mask(rng, ndim)
        options = {"extra": extra, "intensity": mask, "connectivity": connectivity}
        labels, _ = searched(mask, 3)
        expected = isles.measure(labels, by_label=True, **options)
        assert_tables_close(isles.measure(mask, join=3, **options), expected)
        assert_same(isles.label(mask, join=3, grow=2)[0], isles.grow(labels, 2))


def test_joining_comes_before_dropping():
    assert isles.clean([1, 0, 1, 0, 0, 1], join=1, min_area=2).tolist() == [1, 0, 1, 0, 0, 0]
    assert isles.count(np.zeros((0, 3)), join=1) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"join": (1, 2, 3)}, "1 or 2 numbers"),
        ({"join": ()}, "join must be"),
        ({"join": -1}, "at least 0"),
        ({"join": 1, "by_label": True}, "join cannot go with by_label"),
        ({"join": 1, "split": True}, "join cannot go with split"),
        ({"join": 1, "wrap": "all"}, "join cannot go with wrap"),
        ({"join": 1, "extra": "parent"}, "parent. needs .* join"),
    ],
)
def test_what_cannot_be_joined_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        isles.measure(np.eye(3), **options)


def test_the_command(command):
    np.save("a.npy", np.uint8([[1, 0, 1], [0, 0, 0], [0, 0, 0], [1, 0, 0]]))
    counts = [command(f"count a.npy --join {gaps}").stdout for gaps in ("0", "0,1", "2,0", "2")]
    assert counts == ["3\n", "2\n", "2\n", "1\n"]
    command("count a.npy --join 1.5", fails="whole numbers")
    command("measure a.npy --join 1 --with parent", fails="--join")
