"""Maps in degrees and in Mercator's projection, against pyproj's geodesic areas and lengths."""

import json

import dask.array as da
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.features
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine

import isles
import isles.dask

NORTH = ("EPSG:4326", Affine(1, 0, 5, 0, -2, 80))
PLACES = {
    "north": NORTH,
    "north pole": ("EPSG:4326", Affine(0.5, 0, 170, 0, -0.01, 90)),
    "south pole, south up": ("EPSG:4326", Affine(0.1, 0, 0, 0, 0.01, -90)),
    "equator": ("EPSG:4269", Affine(1e-4, 0, -70, 0, -1e-4, 5e-4)),
    "Clarke's ellipsoid": ("EPSG:4267", Affine(0.1, 0, -100, 0, -0.1, 40)),
    "grads": ("EPSG:4807", Affine(0.1, 0, 1, 0, -0.1, 55)),
    "Mars": ("+proj=longlat +a=3396190 +b=3376200", Affine(0.1, 0, 1, 0, -0.1, -40)),
    "Web Mercator": ("EPSG:3857", Affine(5e4, 0, 1e6, 0, -5e4, -8e6)),
    "secant Mercator": ("+proj=merc +lat_ts=20 +datum=WGS84", Affine(99, 0, 0, 0, -99, 8e6)),
}
CLASSES = {"by_value": True, "connectivity": 4}


def save(name, pixels, place=NORTH, **more):
    (rows, cols), (crs, transform) = pixels.shape, place
    options = {"crs": crs, "transform": transform, "dtype": pixels.dtype, **more}
    with rasterio.open(name, "w", "GTiff", cols, rows, 1, **options) as file:
        file.write(pixels, 1)


def geodesic(mask, place=NORTH):
    """The area and the boundary of some pixels. Short sides keep to the parallels."""
    crs, transform = pyproj.CRS(place[0]), place[1]
    geod, total = crs.get_geod(), np.zeros(2)
    degrees = np.degrees(crs.geodetic_crs.axis_info[0].unit_conversion_factor)
    unproject = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform
    for shape, _ in rasterio.features.shapes(np.uint8(mask), mask):
        rings = shapely.get_rings(shapely.segmentize(shapely.geometry.shape(shape), 0.1))
        for nth, ring in enumerate(rings):
            points = np.multiply(unproject(*transform @ tuple(np.array(ring.xy))), degrees)
            area, length = geod.polygon_area_perimeter(points[0], points[1].clip(-90, 90))
            total += abs(area) * (-1 if nth else 1), length
    return total


@pytest.fixture
def classes(rng, command):
    grid = rng.integers(0, 3, (12, 9), np.uint8)
    save("a.tif", grid)
    return grid


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_areas_and_boundaries_are_geodesic(command, classes, place):
    save("a.tif", classes, place)
    labels, count = isles.label(classes, **CLASSES)
    areas, lengths = np.transpose([geodesic(labels == n + 1, place) for n in range(count)])
    flags = "a.tif --by-value --connectivity 4 --spacing file"
    assert_allclose(command(f"measure {flags}").column("area"), areas, 1e-5)
    assert_allclose(command(f"measure {flags} --with boundary").column("boundary"), lengths, 1e-5)
    turned = isles.read("a.tif")
    object.__setattr__(turned, "array", np.asfortranarray(turned.array))
    chunks = da.from_array(classes, (5, 4))
    on_map = {"crs": pyproj.CRS(place[0]), "transform": place[1], "extra": "boundary"}
    for table in (
        isles.measure(turned, spacing="file", extra="boundary", **CLASSES),
        isles.dask.measure(chunks, **on_map, **CLASSES).compute(scheduler="sync"),
    ):
        assert_allclose([table["area"], table["boundary"]], [areas, lengths], 1e-5)


def test_the_whole_earth_with_centres_on_its_poles(command):
    save("a.tif", np.ones((181, 360), np.uint8), ("EPSG:4326", Affine(1, 0, -0.5, 0, -1, 90.5)))
    assert_allclose(isles.measure("a.tif", unit="km2")["area"], 510_065_621.7, 1e-9)


@pytest.mark.parametrize(
    "options",
    [{}, {"extra": "boundary"}, {"min_area": "9000km2", "largest": 5}, {"by_label": True}],
)
def test_a_map_that_streams_gives_the_same_table(command, rng, options):
    coarse = rng.integers(0, 3, (36, 10), np.uint8)
    save("a.tif", np.kron(coarse, np.ones((61, 100), np.uint8)), (NORTH[0], Affine.scale(0.03)))
    options = {"unit": "ha", "by_value": "by_label" not in options, **options}
    streamed = isles.measure("a.tif", max_memory="12M", **options)
    held = isles.measure(isles.read("a.tif"), **options)
    for name in held.keys() - {"unit", "area_unit"}:
        assert_allclose(streamed[name], held[name], 1e-9)


@pytest.mark.parametrize("flags", ["", "--unit ha", "--spacing 2"])
def test_the_fraction_is_by_true_area_of_the_pixels_with_data(command, classes, flags):
    save("a.tif", classes, nodata=2)
    areas = np.array([geodesic(classes == value)[0] for value in (0, 1)])
    run = command(f"summary a.tif --by-value --background none {flags}")
    assert_allclose(run.column("fraction"), areas / areas.sum(), 1e-5)
    pixels = np.bincount(classes.ravel())[:2]
    expected = {"": pixels, "--unit ha": areas / 1e4, "--spacing 2": 4 * pixels}[flags]
    assert_allclose(run.column("area"), expected, 1e-5)


def test_contacts_overlaps_and_children_are_true(command, classes):
    (one, ours), (_, theirs), (_, both) = map(geodesic, (classes == 1, classes == 2, classes > 0))
    contacts = isles.contacts("a.tif", by_label=True, spacing="file")
    assert_allclose(contacts["contact"], (ours + theirs - both) / 2, 1e-5)
    top = np.uint8(np.indices(classes.shape)[0] < 7)
    pairs = isles.overlap("a.tif", top, by_label=True, spacing="file")
    shared, other = geodesic((classes == 1) & (top > 0))[0], geodesic(top > 0)[0]
    found = [pairs[name][0] for name in ("overlap", "area_a", "area_b", "iou")]
    assert_allclose(found, [shared, one, other, shared / (one + other - shared)], 1e-5)
    save("top.tif", top)
    table = isles.measure("top.tif", children={"b": classes * top}, unit="km2")
    assert_allclose(table["area_b"], geodesic(classes * top > 0)[0] / 1e6, 1e-5)


def test_limits_go_by_true_area(command):
    """The three pixels in the north are smaller than the two in the south."""
    grid = np.zeros((30, 4), np.uint8)
    grid[0, :3] = grid[-1, :2] = 1
    save("a.tif", grid)
    for flags, kept in [
        ("--min-area 30000km2", [29]),
        ("--max-area 30000km2 --unit ha", [0]),
        ("--min-area 3px --spacing file", [0]),
        ("--largest 1 --spacing file", [29]),
        ("--keep 'area>30000' --unit km2", [29]),
    ]:
        assert command(f"measure a.tif {flags}").column("row_start") == kept


def test_shapes_use_the_pixel_at_the_centroid(command):
    disc = np.pad(np.hypot(*np.ogrid[-9:10, -9:10]) < 8, ((0, 400), (0, 0))).astype(np.uint8)
    save("a.tif", disc, ("EPSG:4326", Affine(0.01, 0, 0, 0, -0.01, 60.095)))
    geod, extra = pyproj.Geod(ellps="WGS84"), ["perimeter", "axes", "shape", "convex", "feret"]
    sides = geod.inv(0, 59.995, 0, 60.005)[2], geod.inv(0, 60, 0.01, 60)[2]
    table = isles.measure("a.tif", spacing="file", extra=extra)
    for name, column in isles.measure(disc, spacing=sides, extra=extra).items():
        assert_allclose(table[name], column, 1e-5, 1e-9)


@pytest.mark.parametrize(
    "arguments",
    [
        "measure a.tif --grow 2",
        "measure a.tif --split",
        "measure a.tif --with inscribed",
        "measure a.tif --with nearest",
        "distance a.tif -o b.tif",
    ],
)
def test_distances_need_pixels_of_one_size(command, classes, arguments):
    save("a.tif", np.uint8(classes == 1))
    command(f"{arguments} --spacing file", fails="--spacing 1")
    command(f"{arguments} --spacing 1")
    save("a.tif", np.uint8(classes == 1), PLACES["equator"])
    command(f"{arguments} --spacing file")


def test_a_sieve_takes_an_area_only_where_pixels_are_alike(command, classes):
    command("count a.tif --by-value --sieve 1ha", fails="in px")
    save("a.tif", classes, PLACES["equator"])
    by_area, by_pixels = (isles.clean("a.tif", by_value=True, sieve=n) for n in ("400m2", 4))
    assert_array_equal(by_area, by_pixels)


def test_an_unknown_ellipsoid_or_a_turned_map_is_refused(command, classes):
    save("a.tif", classes, (NORTH[0], Affine.rotation(30)))
    command("measure a.tif --by-value --unit ha", fails="east and west")
    command("summary a.tif --by-value", fails="--spacing 1")
    assert (
        sum(command("summary a.tif --by-value --spacing 1").column("area")) == (classes > 0).sum()
    )
    with open("a.asc", "w") as grid, open("a.prj", "w") as system:
        grid.write("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 0\n")
        system.write("Projection GEOGRAPHIC\nDatum XYZ\nUnits DD\n")
    command("measure a.asc --unit ha", fails="no ellipsoid")


def test_positions_follow_a_transform_that_is_given(tmp_path):
    mask, transform = np.zeros((4, 4), bool), (0.1, 0, 20, 0, -0.1, -33)
    mask[1, 2] = True
    lazy = isles.dask.measure(da.from_array(mask), transform=transform, crs=4326, extra="position")
    table = lazy.compute()
    assert (table["x"][0], table["y"][0]) == pytest.approx((20.25, -33.15))
    isles.outline(mask, transform=transform, extra="position").write(tmp_path / "a.geojson")
    [feature] = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert [feature["properties"][axis] for axis in "xy"] == pytest.approx([20.25, -33.15])
