"""Percentiles, `majority`, `nearest` and Feret in 3-D, against NumPy and a search of all pairs."""

import dask.array as da
import numpy as np
import pytest
from scipy.spatial import distance

import isles
import isles.dask

SHAPES = [(1, 30), (41, 37), (7, 12, 13)]
PERCENTS = [0, 5, 37.5, 50, 90, 99.9, 100]


def scattered(rng, shape, density=0.3):
    """Sparse ids, in blocks of two pixels a side that need not touch."""
    ids = [-7, 3, 4, 90, 1000, 2**40]
    coarse = [(side + 1) // 2 for side in shape]
    labels = rng.choice(ids, coarse) * (rng.random(coarse) < density)
    return np.kron(labels, np.ones([2] * len(shape), int))[tuple(map(slice, shape))]


def ids_of(labels):
    return np.unique(labels[labels != 0])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f4", "f8"])
def test_percentiles_and_the_majority(rng, shape, dtype):
    labels = scattered(rng, shape, 0.8)
    stain = (rng.normal(0, 9, shape).round(1) + 100 * (dtype == "u1")).astype(dtype)
    extra = [*(f"p{percent}" for percent in PERCENTS), "majority"]
    table = isles.measure(labels, by_label=True, intensity=np.asfortranarray(stain), extra=extra)
    under = [stain[labels == one] for one in ids_of(labels)]
    for percent in PERCENTS:
        wanted = [np.percentile(values.astype(float), percent) for values in under]
        assert table[f"p{percent}"] == pytest.approx(wanted, rel=1e-12)
    counted = [np.unique(values, return_counts=True) for values in under]
    assert table["majority"].tolist() == [values[counts.argmax()] for values, counts in counted]
    assert table["majority"].dtype == dtype


def test_ranks_of_missing_and_huge_intensities():
    options = {"by_label": True, "extra": ["p25", "majority"]}
    labels, stain = [[1, 1, 1, 2, 3, 3]], [[4, np.nan, 8, np.nan, np.inf, np.inf]]
    table = isles.measure(labels, intensity=stain, skip_missing=True, **options)
    np.testing.assert_equal(table["p25"], [5, np.nan, np.inf])
    np.testing.assert_equal(table["majority"], [4, np.nan, np.inf])
    with pytest.warns(UserWarning, match="skip_missing"):
        assert np.isnan(isles.measure(labels, intensity=stain, **options)["p25"][0])
    huge = np.array([[2**63 + 1, 2**63 + 2, 2**63 + 2]], "u8")
    assert isles.measure([[1, 1, 1]], intensity=huge, **options)["majority"][0] == 2**63 + 2


def test_the_command_takes_any_percentile(command):
    np.save("a.npy", np.array([[10, 20, 0, 70]], "u1"))
    found = command("measure a.npy --threshold 0 --with p2.5,p75 --keep 'p10<50'")
    assert (found.column("p2.5"), found.column("p75")) == ([10.25], [17.5])
    for name in ("p101", "p-1", "p1e1", "p", "p5.", "pnan"):
        command(f"measure a.npy --threshold 0 --with {name}", fails="invalid value")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sides", [(1, 1, 1), (0.1, 0.1, 0.1), (4, 0.5, 1.5)])
@pytest.mark.parametrize("density", [0.03, 0.5])
@pytest.mark.parametrize("is_mask", [False, True])
def test_the_nearest_region(rng, shape, sides, density, is_mask):
    labels, spacing = scattered(rng, shape, density), np.array(sides[-len(shape) :])
    if is_mask:
        labels = isles.label(labels != 0)[0]
    ids = ids_of(labels)
    points = {one: np.argwhere(labels == one) * spacing for one in ids}
    wanted = [
        min(
            (
                (distance.cdist(points[one], points[other]).min().round(9), other)
                for other in ids[ids != one]
            ),
            default=(np.inf, 0),
        )
        for one in ids
    ]
    for order in "CF":
        image = np.asarray(labels != 0 if is_mask else labels, order=order)
        table = isles.measure(image, by_label=not is_mask, spacing=spacing, extra="nearest")
        assert table["nearest_label"].tolist() == [other for _, other in wanted]
        assert table["nearest_distance"] == pytest.approx([least for least, _ in wanted])


def test_a_lone_region_has_no_nearest(command):
    np.save("a.npy", np.array([[9, 0, 9]]))
    found = command("measure a.npy --by-label --with nearest")
    assert (found.column("nearest_label"), found.column("nearest_distance")) == ([0], [np.inf])
    assert isles.measure(np.zeros((2, 2)), extra="nearest")["nearest_label"].size == 0
    command("measure a.npy --with nearest --wrap all", fails="--with nearest cannot go with --wrap")


@pytest.mark.parametrize("spacing", [(1, 1, 1), (3, 0.5, 0.7)])
def test_feret_in_a_volume(rng, spacing):
    labels = scattered(rng, (13, 16, 15), 0.1)
    labels[((np.indices(labels.shape) - 6) ** 2).sum(0) < 30] = 5
    labels[0, 0, 0] = 8
    wanted = [
        distance.pdist(np.argwhere(labels == one) * spacing).max(initial=0)
        for one in ids_of(labels)
    ]
    options = {"by_label": True, "spacing": spacing, "extra": "feret"}
    for table in (
        isles.measure(labels, **options),
        isles.measure(np.asfortranarray(labels), **options),
        isles.dask.measure(da.from_array(labels, chunks=(5, 9, 8)), **options).compute(),
    ):
        assert table["feret_max"] == pytest.approx(wanted)
        assert "feret_min" not in table
