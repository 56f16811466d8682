"""The commands `contacts` and `outline`, and the sieve, with GDAL as the reader."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
import rasterio.features
import shapely
from reference import assert_same

import isles

MAP = Path(__file__).parents[2] / "examples/landcover.tif"
SVG = "{http://www.w3.org/2000/svg}"


def test_a_sieved_map_keeps_its_place_and_its_colours(command):
    command(f"clean '{MAP}' --by-value --sieve 9 -o sieved.tif")
    with rasterio.open(MAP) as given, rasterio.open("sieved.tif") as sieved:
        assert_same(sieved.read(1), isles.clean(given.read(1), by_value=True, sieve=9))
        assert (sieved.crs, sieved.transform, sieved.nodata) == (given.crs, given.transform, 0)
        assert sieved.colormap(1) == given.colormap(1)


def test_the_sieve_needs_no_background(command):
    np.save("classes.npy", [[0, 0, 0, 4, 7, 7]])
    command("clean classes.npy --by-value --background none --sieve 2 -o sieved.npy")
    assert np.load("sieved.npy").tolist() == [[0, 0, 0, 0, 7, 7]]


def test_geojson_burns_back_to_the_map(command):
    command(f"outline '{MAP}' --by-value --spacing file --with neighbours -o map.geojson")
    collection = json.loads(Path("map.geojson").read_text())
    assert collection["crs"]["properties"]["name"] == "urn:ogc:def:crs:EPSG::32633"
    rows = command(f"measure '{MAP}' --by-value --spacing file --with neighbours --format jsonl")
    properties = [feature["properties"] for feature in collection["features"]]
    assert properties == [json.loads(row) for row in rows.stdout.splitlines()]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in collection["features"]]
    assert shapely.is_valid(shapes).all()
    assert shapely.area(shapes).tolist() == [row["area"] for row in properties]
    with rasterio.open(MAP) as given:
        values = zip(shapes, (row["value"] for row in properties), strict=True)
        burnt = rasterio.features.rasterize(values, given.shape, transform=given.transform)
        assert_same(burnt, given.read(1))


def test_degrees_are_named_as_gdal_names_them(command):
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.5, 0, 7, 0, -0.5, 3)}
    with rasterio.open("a.tif", "w", "GTiff", 2, 1, 1, dtype="uint8", **place) as file:
        file.write(np.uint8([[[1, 2]]]))
    collection = json.loads(command("outline a.tif --by-label -o -").stdout)
    assert collection["crs"]["properties"]["name"] == "urn:ogc:def:crs:OGC:1.3:CRS84"


@pytest.mark.skipif(sys.platform == "win32", reason="the name is not one that Windows allows")
def test_text_stays_text(command):
    name = '<b a="1">&.txt'
    Path(name).write_text('<<<"\n<&<\\\n<<<\\\n')
    command(f"outline '{name}' --by-value -o map.svg")
    paths = ElementTree.parse("map.svg").getroot().findall(f"{SVG}path")
    expected = [(name, value) for value in '<"&\\']
    assert [(path.get("data-file"), path.get("data-value")) for path in paths] == expected
    assert paths[0].get("d") == "M0 0H3V3H0ZM1 2H2V1H1Z"
    features = json.loads(command(f"outline '{name}' --by-value -o -").stdout)["features"]
    assert [(one["properties"]["file"], one["properties"]["value"]) for one in features] == expected


def test_pages_share_a_collection_and_an_empty_one_is_valid(command):
    np.save("pages.npy", np.uint8([[[0, 0]], [[1, 0]], [[0, 1]]]).repeat(2, 1))
    run = command("outline pages.npy --pages each -o -", may_warn="is foreground")
    assert [one["properties"]["page"] for one in json.loads(run.stdout)["features"]] == [1, 2]
    run = command("outline pages.npy --pages each --min-area 5 -o -", warns="leaves nothing")
    assert json.loads(run.stdout) == {"type": "FeatureCollection", "features": []}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("outline cube.npy -o out.geojson", "needs a 2-D grid"),
        ("outline cube.npy -o out.png", ".geojson or .svg"),
        ("outline cube.npy --pages each -o out.svg", "write .geojson"),
        ("distance cube.npy --wrap all -o out.npy", "cannot go with --wrap"),
        ("count cube.npy --wrap rows", "row, col or plane"),
    ],
)
def test_a_refusal_leaves_no_file(command, arguments, why):
    np.save("cube.npy", np.arange(8).reshape(2, 2, 2) > 2)
    command(arguments, fails=why)
    assert [path.name for path in Path().iterdir()] == ["cube.npy"]


def test_contacts(command):
    Path("map.txt").write_text("aab\nccb\n")
    header = "file,label_a,label_b,contact,value_a,value_b"
    rows = ["map.txt,1,2,1,a,b", "map.txt,1,3,2,a,c", "map.txt,2,3,1,b,c"]
    assert command("contacts map.txt --by-value").stdout.splitlines() == [header, *rows]
    run = command("contacts map.txt --by-value --wrap col --spacing 2,5")
    assert run.column("contact") == [4, 10, 4]
    assert command("contacts map.txt --foreground a", warns="--split or --grow").column("a") == []
