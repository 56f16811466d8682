"""Outlines, judged by shapely and burnt back by rasterio."""

import numpy as np
import pytest
import rasterio.features
import reference
import shapely
from rasterio import Affine
from reference import assert_same

import isles

NORTH_UP = Affine(30, 0, 500_000, 0, -30, 4_000_000)


def geometries(outlines):
    return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, *outlines.ragged())


@pytest.mark.parametrize("transform", [None, NORTH_UP, Affine(0, 2, 1, -3, 0, 5)])
@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("how", ["mask", "by_value", "by_label"])
def test_outlines_are_valid_and_burn_back(rng, how, connectivity, transform):
    options = {"connectivity": connectivity} | ({} if how == "mask" else {how: True})
    for grid in reference.grids(rng, connectivity, count=5, values=1 + (how != "mask")):
        outlines = isles.outline(grid, transform=transform, **options)
        labels, table = isles.label(grid, **options)[0], isles.measure(grid, **options)
        shapes, matrix = geometries(outlines), transform or Affine.identity()
        assert set(shapely.is_valid_reason(shapes)) == {"Valid Geometry"}
        assert_same(shapely.area(shapes), table["area"] * abs(matrix.determinant))
        features = zip(outlines, table["label"], strict=True)
        assert_same(rasterio.features.rasterize(features, grid.shape, transform=matrix), labels)

        points, (rings, polygons, _) = outlines.ragged()
        is_ccw = shapely.is_ccw(shapely.get_rings(shapely.get_parts(shapes)))
        assert_same(np.flatnonzero(is_ccw), polygons[:-1])
        is_level = np.diff(points[:, 1]) == 0
        turns = is_level[1:] != is_level[:-1]
        assert np.delete(turns, [*rings[1:-1] - 1, *rings[1:-1] - 2]).all()
        assert_same(is_level[rings[:-1]], ~is_level[rings[1:] - 2])


def test_memory_order_changes_no_point(rng):
    grid = rng.integers(0, 3, (20, 30))
    for how in {"threshold": 0}, {"by_value": True}, {"by_label": True}:
        expected = isles.outline(grid, **how).ragged()
        for pixels in reference.layouts(grid):
            assert_same(isles.outline(pixels, **how).ragged(), expected)


def test_outlines_are_a_sequence_of_geometries():
    outlines = isles.outline([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 1]], max_area=2, largest=2)
    assert isinstance(outlines, isles.Outlines)
    assert [geometry["type"] for geometry in outlines] == ["MultiPolygon", "Polygon"]
    square = {"type": "Polygon", "coordinates": [[[3, 0], [4, 0], [4, 1], [3, 1], [3, 0]]]}
    assert [outlines[-1]] == outlines[1:] == [square]
    with pytest.raises(IndexError):
        outlines[2]
    assert list(isles.outline(np.zeros((2, 2)))) == list(isles.outline(np.zeros((0, 2)))) == []


def test_a_loop_over_thousands_of_outlines_gives_each_once(rng):
    outlines = isles.outline(rng.random((400, 400)) < 0.15)
    assert len(outlines) > 10_000
    assert shapely.equals(list(map(shapely.geometry.shape, outlines)), geometries(outlines)).all()


def test_a_region_with_many_holes():
    sieve = np.ones((601, 601), bool)
    sieve[1::2, 1::2] = False
    _, (rings, polygons, regions) = isles.outline(sieve).ragged()
    assert (rings[-1], polygons.tolist(), regions.tolist()) == (5 * 90_001, [0, 90_001], [0, 1])


@pytest.mark.parametrize(
    ("image", "transform", "message"),
    [
        (np.ones((2, 2, 2)), None, "outline needs a 2-D"),
        ([[1]], (1, 0, 0), "six numbers"),
        ([[1]], (1, 1, 0, 1, 1, 0), "give a pixel an area"),
        ([[1]], (1, 0, np.nan, 0, 1, 0), "finite"),
    ],
)
def test_what_has_no_outline_is_refused(image, transform, message):
    with pytest.raises(ValueError, match=message):
        isles.outline(image, transform=transform)
