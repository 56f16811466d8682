"""Label images: each value is one region, and keeps its id."""

import numpy as np
import pytest
import reference
from reference import assert_same, label_images

import isles


@pytest.mark.parametrize("dtype", [*reference.INTEGERS, ">i4", "f4", "f8"])
def test_ids_may_be_sparse_negative_or_vast(rng, dtype):
    if np.dtype(dtype).kind == "f":
        ids = np.array([-(2**62), -3, 1, 2**24, 2**62], dtype)
    else:
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        ids = np.array([least or 1, least // 2 or 2, 7, most - 1, most], dtype)
    dense = rng.integers(0, 6, (20, 30))
    image = np.where(dense > 0, ids[dense - 1], 0).astype(dtype)

    table, plain = isles.measure(image, by_label=True), isles.measure(dense, by_label=True)
    assert table.pop("label").tolist() == [int(one) for one in ids]
    assert plain.pop("label").tolist() == [1, 2, 3, 4, 5]
    assert_same(table, plain)
    assert table["area"].tolist() == np.bincount(dense.ravel())[1:].tolist()
    assert isles.count(image, by_label=True) == 5

    labels, count = isles.label(image, by_label=True)
    assert (labels.tolist(), count) == (image.astype(labels.dtype).tolist(), 5)
    assert labels.dtype == (np.int64 if image.dtype.kind == "f" else image.dtype.newbyteorder("="))
    assert_same(isles.label(image, by_label=True, renumber=True), (dense, 5))


@pytest.mark.parametrize("value", [1.5, np.inf, 1e30])
def test_a_float_that_is_no_id_is_an_error(value):
    with pytest.raises(ValueError, match="whole numbers"):
        isles.measure([[1.0, value]], by_label=True)


@pytest.mark.parametrize("ndim", [2, 3])
def test_cleaning_takes_whole_regions_and_keeps_their_ids(rng, ndim):
    for labels in label_images(rng, ndim):
        areas = np.bincount(labels.ravel())
        kept = np.where(areas[labels] >= 4, labels, 0)
        for pixels in labels, np.asfortranarray(labels):
            assert_same(isles.clean(pixels, by_label=True, min_area=4), kept)
            assert_same(isles.label(pixels, by_label=True, min_area=4)[0], kept)
            table = isles.measure(pixels, by_label=True, min_area=4, extra="pieces")
            assert_same(table, isles.measure(kept, by_label=True, extra="pieces"))
            renumbered = np.searchsorted(np.union1d(kept, 0), kept)
            assert_same(isles.clean(pixels, by_label=True, min_area=4, renumber=True), renumbered)


def test_a_piece_on_the_border_drops_its_whole_region():
    image = np.pad([[4, 0, 9]], 1)
    image[0, 0] = 9
    assert isles.measure(image, by_label=True, drop_border=True)["label"].tolist() == [4]


def test_another_background():
    image = np.array([[0, 0, -1, 5, 0]])
    options = {"by_label": True, "background": -1}
    assert isles.measure(image, **options)["label"].tolist() == [0, 5]
    assert isles.label(image, **options, min_area=2)[0].tolist() == [[0, 0, -1, -1, 0]]
    assert isles.label(image, **options, renumber=True)[0].tolist() == [[1, 1, 0, 2, 1]]
    assert_same(isles.label(image, by_label=True, background=None), (image, 3))
    with pytest.raises(ValueError, match="0 is an id"):
        isles.label(image, by_label=True, background=None, min_area=2)


def test_nan_and_masked_pixels_belong_to_no_region():
    for image in np.array([[3, np.nan, 3, 8]]), np.ma.masked_equal([[3, 6, 3, 8]], 6):
        assert isles.label(image, by_label=True)[0].tolist() == [[3, 0, 3, 8]]


def test_an_output_too_narrow_for_an_id_is_left_alone():
    out = np.full((1, 2), 7, np.uint8)
    for id_ in 256, -1:
        with pytest.raises(OverflowError, match=f"cannot hold {id_}"):
            isles.label([[1, id_]], by_label=True, out=out)
    assert out.tolist() == [[7, 7]]


def test_a_type_too_narrow_for_the_new_numbers():
    for image in np.array([False, True]), np.arange(-2000, 2000).astype(np.float16):
        with pytest.raises(OverflowError):
            isles.clean(image, by_label=True, background=None, renumber=True)


def test_options_that_contradict_are_named():
    with pytest.raises(ValueError, match="by_value cannot go with by_label"):
        isles.count([[1]], by_label=True, by_value=True)
    with pytest.raises(ValueError, match="renumber needs by_label"):
        isles.count([[1]], renumber=True)
    with pytest.raises(TypeError, match="min_aera"):
        isles.count([[1]], min_aera=3)


@pytest.mark.parametrize("shape", [(1, 7, 7), (7, 1, 7), (7, 7, 1)])
def test_a_volume_one_pixel_thick(shape):
    disc = np.pad(np.ones((5, 5), bool), 1)
    ring = disc & ~np.pad(np.ones((3, 3), bool), 2)
    flat = ring.reshape(shape)
    assert_same(isles.fill_holes(flat), disc.reshape(shape))
    assert isles.count(flat, drop_border=True) == 1
    assert_same(isles.fill_holes(flat, connectivity=8), disc.reshape(shape))
    assert_same(isles.clean(flat, connectivity=4, fill_holes=True), disc.reshape(shape))
    assert_same(isles.label(flat, connectivity=4, drop_border=True), (flat.astype(np.int32), 1))
    assert_same(
        isles.measure(flat, connectivity=8, intensity=flat * 3),
        isles.measure(ring, intensity=ring * 3),
    )


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "i8", "f4"])
@pytest.mark.parametrize("shape", [(3, 4200), (70, 64), (5, 9, 65), (1, 1), (0, 3)])
def test_a_plain_table_needs_no_labelling_and_is_the_same(rng, dtype, shape):
    ids = np.array([0, 1, 7, 100, -3, 2**20, 2**40]).astype(dtype)
    labels = np.sort(rng.choice(ids, shape))[..., ::-1].copy()
    labels[rng.random(shape) < 0.1] = np.nan if dtype == "f4" else 7
    stains = {"a": rng.integers(0, 999, shape, "u2"), "b": rng.integers(-9, 9, shape) / 4}
    for layout in labels, np.asfortranarray(labels):
        plain = isles.measure(layout, by_label=True, intensity=stains)
        joined = isles.measure(layout, by_label=True, intensity=stains, extra=["pieces"])
        assert all(np.array_equal(plain[name], joined[name]) for name in plain)


def test_threads_share_a_plain_table(rng):
    labels = rng.integers(0, 3000, (110, 100)).repeat(10, axis=0).repeat(10, axis=1)
    table = isles.measure(labels, by_label=True, intensity=labels.astype("u2"), threads=2)
    ids, areas = np.unique(labels[labels > 0], return_counts=True)
    assert np.array_equal([table["label"], table["mean"], table["area"]], [ids, ids, areas])
