"""What an output says of its axes and its place is what isles and others read back."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
import xarray
from pictures import UTM, geotiff, info

MASK = np.zeros((6, 7), "u1")
MASK[:2, 1:3] = 1


def save(name, pixels, y, x):
    xarray.Dataset({"a": (("y", "x"), pixels)}, {"y": y, "x": x}).to_zarr(name, consolidated=False)


def test_coordinates_with_no_system_turn_a_second_grid(command):
    y, x = np.arange(6) * 10.0 + 100, np.arange(7) * 10.0
    save("mask.zarr", MASK, y[::-1], x)
    save("heat.zarr", 50 * MASK[::-1], y, x)
    assert command("measure mask.zarr --intensity heat.zarr").column("mean") == [50]
    command("label heat.zarr -o b.zarr")
    assert np.array_equal(xarray.open_zarr("b.zarr", consolidated=False).y, y)


@pytest.mark.parametrize("y", [np.arange(6), np.array(list("abcdef"), object)])
def test_an_index_or_names_are_no_place(command, y):
    geotiff("mask.tif", MASK)
    save("heat.zarr", 50 * MASK, y, np.arange(7))
    assert command("measure mask.tif --intensity heat.zarr").column("mean") == [50]


@pytest.mark.parametrize("crs", [UTM["crs"], "EPSG:4326", "+proj=laea +lat_0=5 +datum=WGS84"])
def test_a_map_stays_one_in_zarr(command, crs):
    transform = rasterio.Affine(2, 0, 10, 0, -2, 40)
    geotiff("a.tif", MASK, crs=crs, transform=transform)
    for _ in range(2):
        command("label a.tif -o b.zarr")
    written = xarray.open_zarr("b.zarr", consolidated=False)
    assert np.array_equal(written["data"], MASK)
    assert (written.x[0], written.y[1]) == (11, 37)
    assert rasterio.CRS.from_wkt(written.spatial_ref.crs_wkt) == rasterio.CRS.from_string(crs)
    assert info(command, "b.zarr")["crs"] == info(command, "a.tif")["crs"]
    command("label b.zarr -o c.tif")
    with rasterio.open("c.tif") as file:
        assert file.transform == transform


@pytest.mark.parametrize("name", ["b.nii", "b.nrrd", "b.mha", "b.zarr"])
def test_a_map_that_would_lose_its_place_is_refused(command, name):
    geotiff("a.tif", MASK, transform=rasterio.Affine(8, 6, 100, 6, -8, 200))
    command(f"label a.tif -o {name}", fails="use the extension tif")
    assert not Path(name).exists()


@pytest.mark.parametrize("spacing", ["", "--spacing 2,1,1"])
def test_the_pages_of_a_volume_are_written_as_slices(command, spacing):
    tifffile.imwrite("a.tif", np.stack([MASK] * 5))
    command(f"label a.tif --pages volume {spacing} -o v.tif")
    assert command("count v.tif --by-label").stdout == "1\n"
    with tifffile.TiffFile("v.tif") as file:
        assert (file.series[0].axes, file.imagej_metadata["slices"]) == ("ZYX", 5)
    for name in ["a.tif", "v.tif"]:
        command(f"label {name} --pages each -o e.tif")
        command("count e.tif --by-label", fails="--pages")


@pytest.mark.parametrize(("spacing", "sides"), [("30", (30, 30)), ("20,30", (30, 20))])
def test_a_given_spacing_is_the_cellsize(command, spacing, sides):
    np.save("a.npy", MASK)
    command(f"label a.npy --spacing {spacing} -o a.asc")
    with rasterio.open("a.asc") as file:
        assert file.res == sides
        assert np.array_equal(file.read(1), MASK)
