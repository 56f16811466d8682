"""The size of a pixel and the coordinate system, as they are read and as they reach an output."""

import csv
import json
from pathlib import Path

import nibabel
import numpy as np
import pyproj
import pytest
import rasterio
import tifffile
import zarr
from pictures import UTM, described, geotiff, info
from PIL import Image
from rasterio import warp
from rasterio.crs import CRS
from rasterio.transform import Affine

MASK = np.pad(np.ones((3, 3), "u1"), ((1, 2), (1, 3)))
NORTH = Affine(10, 0, 1_000_000, 0, -10, 8_400_000)
DRIVERS = {"tif": "GTiff", "asc": "AAIGrid", "png": "PNG", "zarr": "Zarr"}

CUSTOM = [
    "+proj=aea +lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-96 +datum=WGS84",
    "+proj=sinu +R=6371007.181",
    "+proj=laea +lat_0=48 +lon_0=9 +x_0=100 +y_0=200 +ellps=GRS80",
    "+proj=lcc +lat_1=25 +lat_2=60 +lat_0=42.5 +lon_0=-100 +x_0=3048 +datum=NAD83 +units=ft",
    "+proj=lcc +lat_1=45 +lat_0=45 +lon_0=3 +k_0=0.999 +datum=WGS84",
    "+proj=tmerc +lat_0=1 +lon_0=10 +k=0.9999 +x_0=7 +datum=WGS84",
    "+proj=utm +zone=33 +south +ellps=intl +towgs84=-87,-98,-121",
    "+proj=stere +lat_0=90 +lat_ts=60 +lon_0=10 +datum=WGS84",
    "+proj=aeqd +lat_0=50 +lon_0=8 +datum=WGS84",
    "+proj=cea +lat_ts=20 +lon_0=5 +datum=WGS84",
    "+proj=merc +lat_ts=20 +lon_0=5 +datum=WGS84",
    "ESRI:54009",
]


def area(command, name, flags=""):
    """The area of the one region, and its unit."""
    run = command(f"measure {name} --spacing file {flags}")
    [row] = csv.DictReader(run.stdout.splitlines())
    return pytest.approx(float(row["area"])), row["unit"]


def a_map(extension, crs, transform=NORTH):
    geotiff(f"a.{extension}", MASK, driver=DRIVERS[extension], crs=crs, transform=transform)
    return f"a.{extension}"


def terms(crs):
    """What defines a system, whatever its names are."""
    crs = CRS.from_user_input(crs)
    return crs.to_epsg() or crs.to_dict()


def outlines_crs(command, name):
    return json.loads(command(f"outline {name} -o -").stdout)["crs"]["properties"]["name"]


@pytest.mark.parametrize("extension", DRIVERS)
@pytest.mark.parametrize("crs", ["EPSG:3857", "ESRI:102100", "EPSG:3395"])
def test_mercator_is_measured_on_the_ground_in_every_format(command, extension, crs):
    xs, ys = NORTH * (np.array([1, 4, 4, 1]), np.array([1, 1, 4, 4]))
    corners = warp.transform(crs, "EPSG:4326", xs, ys)
    expected, _ = pyproj.Geod(ellps="WGS84").polygon_area_perimeter(*corners)
    assert area(command, a_map(extension, crs)) == (abs(expected), "m")


@pytest.mark.parametrize("extension", DRIVERS)
@pytest.mark.parametrize(("crs", "why"), [("EPSG:4087", "equal-area"), ("EPSG:4326", "a pole")])
def test_a_size_that_cannot_be_known_is_refused(command, extension, crs, why):
    run = command(f"measure {a_map(extension, crs)} --spacing file", fails=why)
    assert "numbers" not in run.stderr


@pytest.mark.parametrize("extension", DRIVERS)
@pytest.mark.parametrize(
    ("crs", "unit"), [("EPSG:2263+5703", "ft"), ("EPSG:26912+6360", "m"), ("EPSG:6933", "m")]
)
def test_the_unit_is_the_horizontal_one(command, extension, crs, unit):
    assert area(command, a_map(extension, crs)) == (900, unit)


@pytest.mark.parametrize(
    ("keys", "metres", "expected"),
    [
        ([3076, 0, 1, 9002], 0.3048, (900, "ft")),
        ([3076, 0, 1, 32767, 3077, 34736, 1, 0], 2, (3600, "m")),
    ],
)
def test_a_unit_key_outranks_the_code(command, keys, metres, expected):
    keys = [1, 1, 0, 2 + len(keys) // 4, 1024, 0, 1, 1, 3072, 0, 1, 32633, *keys]
    fields = [(33550, "d", (10, 10, 0)), (33922, "d", (0, 0, 0, 5, 5, 0)), (34735, "H", keys)]
    fields.append((34736, "d", (2.0, 0.0)))
    tifffile.imwrite("a.tif", MASK, extratags=[(*f[:2], len(f[2]), f[2]) for f in fields])
    assert area(command, "a.tif") == expected
    crs = CRS.from_wkt(outlines_crs(command, "a.tif"))
    [[x], [y]] = warp.transform(crs, "EPSG:32633", [600_000 / metres], [4e6 / metres])
    assert (x, y) == pytest.approx((600_000, 4e6))


@pytest.mark.parametrize("extension", DRIVERS)
@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326", "EPSG:3857", "EPSG:27700", *CUSTOM])
def test_a_coordinate_system_reaches_every_output_for_maps(command, extension, crs):
    name = a_map(extension, crs)
    # A `.prj` has no room for some things, such as the order of the axes.
    with rasterio.open(name) as file:
        expected = [terms(crs), terms(file.crs)]
    for output in ["b.tif", "c.asc"]:
        if output == "c.asc" and extension == "zarr" and crs in CUSTOM:
            command(f"label {name} -o {output}", fails="use the extension tif")
            assert not list(Path().glob("c.*"))
            continue
        command(f"label {name} -o {output}")
        with rasterio.open(output) as file:
            assert terms(file.crs) in expected
            assert file.transform == NORTH
    assert terms(outlines_crs(command, name).replace("OGC:1.3:CRS84", "EPSG::4326")) in expected


def test_a_system_that_only_keys_define_stays_in_a_tiff(command):
    name = a_map("tif", "+proj=poly +lat_0=3 +lon_0=9 +datum=WGS84")
    command(f"label {name} -o b.asc", fails="use the extension tif")
    command(f"outline {name} -o b.geojson", fails="cannot be named")
    command(f"label {name} -o b.tif")
    with rasterio.open("b.tif") as file:
        assert file.crs.to_dict()["proj"] == "poly"


def test_a_prj_serves_a_world_file_and_may_be_arcinfos(command):
    Image.fromarray(MASK).save("a.png")
    Path("a.pgw").write_text("10\n0\n0\n-10\n5\n5\n")
    Path("a.prj").write_text("Projection UTM\nZone 12\nDatum NAD83\nUnits METERS\nParameters\n")
    assert info(command, "a.png")["crs"] == "EPSG:26912"
    assert area(command, "a.png") == (900, "m")


def test_a_world_file_follows_a_picture_that_is_turned_upright(command):
    tifffile.imwrite("a.tif", MASK, extratags=[(274, "H", 1, 6)])
    Path("a.tfw").write_text("10\n0\n0\n-20\n105\n190\n")
    run = command("measure a.tif --with position", warns="turned upright")
    assert (run.column("x"), run.column("y")) == ([125], [150])


def test_a_zarr_of_xarray_is_a_map(command):
    group = zarr.create_group("a.zarr")
    group.create_array("x", data=np.arange(7) * 10.0 + 5, dimension_names=["x"])
    group.create_array("y", data=np.arange(6) * 20 + 10, dimension_names=["y"])
    group.create_array("crs", shape=(), dtype="i8").attrs["crs_wkt"] = CRS.from_epsg(32633).wkt
    group.create_array("mask", data=MASK, dimension_names=["y", "x"]).attrs["grid_mapping"] = "crs"
    seen = info(command, "a.zarr/mask")
    assert (seen["spacing"], seen["origin"], seen["crs"]) == ("20,10 m", "x 0, y 0", UTM["crs"])
    assert seen["orientation"] == "row north, col east"


@pytest.mark.parametrize("extension", ["tif", "png", "bmp"])
@pytest.mark.parametrize("dpi", [72, 96])
def test_a_stock_resolution_is_no_size(command, extension, dpi):
    Image.fromarray(MASK).save(f"a.{extension}", dpi=(dpi, dpi))
    command(f"label a.{extension} -o b.nii")
    command(f"measure a.{extension} --spacing file", fails=f"{dpi} dpi")
    assert area(command, "b.nii") == (9, "")


@pytest.mark.parametrize(
    ("unit", "resolution", "field", "expected"),
    [
        ("um", 20_000, "CENTIMETER", (2.25, "um")),
        ("cm", 2, "CENTIMETER", (2.25, "cm")),
        ("um", 2, "INCH", (2.25, "um")),
        ("mm", 20, "CENTIMETER", "different units"),
        ("inch", 72, "INCH", "72 dpi"),
    ],
)
def test_the_two_units_of_imagej(command, unit, resolution, field, expected):
    text = f"ImageJ=1.54f\nunit={unit}\n"
    described("a.tif", MASK, text, resolution=(resolution, resolution), resolutionunit=field)
    if isinstance(expected, str):
        command("measure a.tif --spacing file", fails=expected)
    else:
        assert area(command, "a.tif") == expected


@pytest.mark.parametrize("pixdim", [None, (0.5, 0.5, 2)])
def test_a_tilted_gantry_has_a_size_only_within_its_slices(command, pixdim):
    affine = np.diag([0.5, 0.5, 2, 1])
    affine[1, 2] = 2 * np.tan(np.radians(30))
    scan = nibabel.Nifti1Image(np.stack([MASK.T] * 2, -1), affine)
    if pixdim:
        scan.header.set_zooms(pixdim)
    scan.to_filename("a.nii")
    command("measure a.nii --spacing file", fails="right angles")
    assert command("measure a.nii --spacing file --pages each").column("area") == [2.25, 2.25]
    for name in ["b.tif", "b.zarr"]:
        command(f"label a.nii -o {name}", warns="cannot keep the spacing")
        command(f"measure {name} --spacing file", fails="how far apart")


def test_each_ome_image_has_its_own_size(command):
    with tifffile.TiffWriter("a.ome.tif") as file:
        for size in 0.5, 2:
            file.write(MASK, metadata={"PhysicalSizeX": size, "PhysicalSizeY": size})
    assert command("measure a.ome.tif --spacing file --pages each").column("area") == [2.25, 36]
    command("label a.ome.tif --pages each -o b.tif", warns="cannot keep the spacing")
    command("measure b.tif --spacing file --pages each", fails="does not say")


def test_a_calibrated_tiff_becomes_an_ome_zarr(command):
    metadata = {"axes": "ZYX", "unit": "um", "spacing": 3}
    stack = np.stack([MASK] * 2)
    tifffile.imwrite("a.tif", stack, imagej=True, resolution=(2, 4), metadata=metadata)
    command("label a.tif -o b.zarr")
    [pyramid] = zarr.open_group("b.zarr").attrs["ome"]["multiscales"]
    assert pyramid["datasets"][0]["coordinateTransformations"][0]["scale"] == [3, 0.25, 0.5]
    assert {axis["unit"] for axis in pyramid["axes"]} == {"micrometer"}
    assert np.array_equal(zarr.open_array("b.zarr/0"), stack)


def test_no_output_makes_up_a_distance_between_planes(command):
    metadata = {"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}
    tifffile.imwrite("a.ome.tif", np.stack([MASK] * 2), metadata=metadata)
    command("label a.ome.tif -o b.nii", warns="cannot keep the spacing")
    assert area(command, "b.nii") == (18, "")


def test_a_fax_has_the_shape_of_its_pixels(command):
    rows, cols = np.mgrid[-30:30, -60:60]
    disc = np.hypot(rows / 98, cols / 204) < 0.25
    tifffile.imwrite("a.tif", disc.astype("u1"), resolution=(204, 98))
    assert command("measure a.tif --with shape").column("eccentricity")[0] < 0.2
    command("measure a.tif --with perimeter", fails="--spacing file")


def test_uneven_pixels_without_a_size_get_advice_that_works(command):
    name = a_map("tif", "EPSG:4326", Affine(0.002, 0, 10, 0, -0.001, 5))
    command(f"measure {name} --with perimeter", fails="--spacing file")
    command(f"measure {name} --with perimeter --spacing file")
    name = a_map("tif", "EPSG:4087", Affine(20, 0, 10, 0, -10, 5))
    run = command(f"measure {name} --with perimeter", fails="--spacing 1")
    assert "--spacing file" not in run.stderr
    assert command(f"measure {name} --with perimeter --spacing 1").column("area") == [9]
