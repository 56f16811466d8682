"""Simplified outlines, judged by shapely."""

import numpy as np
import pytest
import reference
import shapely
from reference import assert_same
from scipy import ndimage

import isles


def geometries(grid, **options):
    ragged = isles.outline(grid, **options).ragged()
    return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, *ragged)


def class_maps(rng):
    """From single pixels that touch at their corners, to smooth patches with specks in them."""
    for blur, classes in [(0, 2), (0, 3), (0.7, 2), (1, 4), (2, 2), (3, 3)]:
        fields = ndimage.gaussian_filter(rng.random((classes, 23, 31)), (0, blur, blur))
        grid = fields.argmax(0)
        yield np.where(rng.random(grid.shape) < 0.02, rng.integers(0, classes, grid.shape), grid)


def assert_simplified(grid, tolerance, **options):
    exact, simple = geometries(grid, **options), geometries(grid, simplify=tolerance, **options)
    assert set(shapely.is_valid_reason(simple)) == {"Valid Geometry"}
    assert shapely.coverage_is_valid(simple)
    rings = [shapely.get_rings(shapely.get_parts(shapes)) for shapes in (exact, simple)]
    assert_same(*map(shapely.is_ccw, rings))
    assert shapely.hausdorff_distance(*rings, densify=0.25).max() <= tolerance + 1e-9
    return simple


@pytest.mark.parametrize("tolerance", [0, 0.71, 1, 2.5, 1000])
def test_simplified_polygons_still_tile_the_map(rng, tolerance):
    for grid in class_maps(rng):
        simple = assert_simplified(grid, tolerance, by_value=True, background=None)
        assert shapely.area(simple).sum() == grid.size
        assert shapely.union_all(simple).equals(shapely.box(0, 0, *grid.shape[::-1]))


@pytest.mark.parametrize("options", [{"connectivity": 4}, {"connectivity": 8}, {"by_label": True}])
def test_regions_on_a_background_stay_apart(rng, options):
    for grid in class_maps(rng):
        assert_simplified(grid if "by_label" in options else grid > 0, 3, **options)


def test_a_disc_needs_about_as_few_points_as_douglas_and_peucker_give_it():
    disc = np.hypot(*np.ogrid[-60:61, -60:61]) < 55
    exact, simple = geometries(disc)[0], geometries(disc, simplify=1)[0]
    points = shapely.get_num_coordinates([exact, simple, shapely.simplify(exact, 1)])
    assert points[1] <= 1.2 * points[2] < points[0] / 4


def test_memory_order_changes_no_point(rng):
    grid = rng.integers(0, 3, (20, 30))
    expected = isles.outline(grid, by_value=True, simplify=2).ragged()
    for pixels in reference.layouts(grid):
        assert_same(isles.outline(pixels, by_value=True, simplify=2).ragged(), expected)


def test_the_tolerance_is_in_pixels_whatever_the_transform():
    steps = np.tri(9, dtype=bool)
    scaled = geometries(steps, simplify=1, transform=(30, 0, 0, 0, -30, 0))
    assert shapely.area(scaled) == 900 * shapely.area(geometries(steps, simplify=1)) == 900 * 49


@pytest.mark.parametrize("tolerance", [-1, np.nan])
def test_a_tolerance_is_a_distance(tolerance):
    with pytest.raises(ValueError, match="simplify"):
        isles.outline([[1]], simplify=tolerance)
    assert list(isles.outline(np.zeros((0, 3)), simplify=1)) == []
