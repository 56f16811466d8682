"""Splitting and growing as keywords, among the other steps."""

import numpy as np
import pytest
from reference import assert_same, label_images

import isles


def discs(*centres, radius=9, shape=(40, 70)):
    rows, cols = np.indices(shape)
    return np.any([np.hypot(rows - row, cols - col) <= radius for row, col in centres], axis=0)


def test_splitting_comes_after_filling_and_before_dropping():
    mask = discs((20, 4), (20, 19), (20, 34))
    mask[19:22, 33:36] = False
    pieces, count = isles.split(isles.fill_holes(mask))
    assert count == 3
    assert_same(isles.label(mask, fill_holes=True, split=True), (pieces, 3))
    assert isles.count(mask, fill_holes=True, split=True, drop_border=True) == 2
    assert isles.count(mask, fill_holes=True, split_depth=8) == 1
    assert isles.count(mask, fill_holes=True, split_depth=8, spacing=10) == 3
    table = isles.measure(mask, fill_holes=True, split=True, extra=["perimeter", "holes"])
    assert_same(table, isles.measure(pieces, by_label=True, extra=["perimeter", "holes"]))


@pytest.mark.parametrize("ndim", [2, 3])
def test_growing_keeps_labels_ids_and_values(rng, ndim):
    spacing = (2, 1, 0.5)[-ndim:]
    for image in label_images(rng, ndim):
        image = image * (rng.random(image.shape) < 0.1)
        options = {"grow": 2, "spacing": spacing}
        grown = isles.grow(image, 2, spacing=spacing)
        assert_same(isles.label(image, by_label=True, **options)[0], grown)
        assert_same(isles.clean(image, by_label=True, **options), grown)
        for how in {"threshold": 0}, {"by_value": True}:
            labels, count = isles.label(image, **how)
            grown = isles.grow(labels, 2, spacing=spacing)
            assert_same(isles.label(image, **how, **options), (grown, count))
        values = isles.measure(image, by_value=True)["value"]
        assert_same(isles.measure(image, by_value=True, **options)["value"], values)
        cleaned = isles.clean(np.asfortranarray(image / 2), by_value=True, **options)
        assert_same(cleaned, np.append(0, values)[grown] / 2)


def test_a_region_on_the_border_claims_its_share_and_a_speck_does_not():
    row = np.array([1, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0])
    labels, count = isles.label(
        np.pad([row], ((1, 1), (0, 0))), drop_border=True, min_area=2, grow=3
    )
    assert (labels[1].tolist(), count) == ([0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0], 1)


def test_pixels_with_no_data_are_not_grown_into():
    assert isles.label([[5, np.nan, 0, 0]], grow=2)[0].tolist() == [[1, 0, 1, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: isles.clean([[1]], split=True), "split.*isles.label"),
        (lambda: isles.clean([[1]], grow=1), "grow.*isles.label"),
        (lambda: isles.count([[1]], split=True, by_value=True), "split cannot go with by_value"),
        (lambda: isles.count([[1]], grow=-1), "grow must be"),
        (lambda: isles.count([[1]], split_depth=np.nan), "split_depth must be"),
        (lambda: isles.measure([[1]], grow=1, extra="parent"), "parent. needs a mask"),
    ],
)
def test_what_cannot_be_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
