"""Files of outlines, read by pyogrio and pycocotools, and held to what QuPath's source reads."""

import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pycocotools.coco
import pycocotools.mask
import pyogrio
import pyproj
import pytest
import rasterio
import shapely
from numpy.testing import assert_array_equal

import isles

MAP = Path(__file__).parents[3] / "examples/landcover.tif"

# pycocotools' `decode` predates NumPy 2.
pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")


def layer(name, **options):
    meta, _, shapes, columns = pyogrio.raw.read(name, **options)
    return meta["crs"], shapely.from_wkb(shapes), dict(zip(meta["fields"], columns, strict=True))


def features(name):
    return json.loads(Path(name).read_text())["features"]


def test_flatgeobuf_has_the_polygons_the_columns_and_an_index(command):
    command(f"outline '{MAP}' --by-value --unit ha --with touches_border --simplify 1 -o a.fgb")
    options = {"by_value": True, "unit": "ha", "extra": "touches_border"}
    outlines, table = isles.outline(MAP, simplify=1, **options), isles.measure(MAP, **options)
    crs, shapes, columns = layer("a.fgb")
    assert crs == "EPSG:32633"
    expected = shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, *outlines.ragged())
    assert shapely.equals_exact(shapes, expected).all()
    assert list(columns) == ["file", *table]
    for name, entries in table.items():
        assert_array_equal(columns[name], entries)

    window = shapes[len(shapes) // 2].buffer(100).bounds
    hit = table["label"][shapely.intersects(shapes, shapely.box(*window))]
    assert sorted(layer("a.fgb", bbox=window)[2]["label"]) == hit.tolist()
    outlines.write("b.fgb")
    assert Path("b.fgb").read_bytes() == Path("a.fgb").read_bytes()


@pytest.mark.parametrize("extension", ["fgb", "geojson"])
@pytest.mark.parametrize("crs", ["EPSG:4326", "+proj=laea +lat_0=3 +lon_0=7 +ellps=GRS80"])
def test_a_coordinate_system_needs_no_code(command, crs, extension):
    place = {"crs": crs, "transform": rasterio.Affine(0.5, 0, 7, 0, -0.5, 3)}
    with rasterio.open("a.tif", "w", "GTiff", 2, 1, 1, dtype="uint8", **place) as file:
        file.write(np.uint8([[[1, 2]]]))
    command(f"outline a.tif --by-label -o a.{extension}")
    found, shapes, _ = layer(f"a.{extension}")
    assert shapes[1].bounds == (7.5, 2.5, 8, 3)
    point = pyproj.Transformer.from_crs(found, crs, always_xy=True).transform(7, 3)
    assert point == pytest.approx((7, 3))


def test_flatgeobuf_keeps_text_and_gaps_and_may_be_empty(command):
    Path("a.txt").write_text('"é\n""\n', encoding="utf-8")
    np.save("stain.npy", [[1, np.nan], [2, 3]])
    command("outline a.txt --by-value --intensity stain.npy -o a.fgb", warns="NaN")
    crs, _, columns = layer("a.fgb")
    assert (crs, columns["value"].tolist()) == (None, ['"', "é"])
    assert_array_equal(columns["mean"], [2, np.nan])
    command("outline a.txt --by-value --min-area 9 -o none.fgb", warns="leaves nothing")
    assert len(layer("none.fgb")[1]) == 0


def test_qupath_gets_detections_in_pixels(command):
    with rasterio.open(MAP) as file:
        shape = file.shape
    np.save("stain.npy", np.full(shape, np.nan))
    flags = "--by-value --unit ha --with touches_border --intensity stain.npy --format qupath"
    command(f"outline '{MAP}' {flags} -o a.geojson", warns="NaN")
    table = isles.measure(MAP, by_value=True, unit="ha", extra="touches_border")
    numbers = {name: it for name, it in table.items() if "unit" not in name}
    found = features("a.geojson")
    for row, feature in enumerate(found):
        # QuPath reads no other keys, and every measurement as a number.
        assert feature["properties"] == {
            "objectType": "detection",
            "name": str(row + 1),
            "classification": {"name": str(table["value"][row])},
            "measurements": {name: it[row] for name, it in numbers.items()},
            "metadata": {"file": str(MAP), "unit": "m", "area_unit": "ha"},
        }
        assert {type(it) for it in feature["properties"]["measurements"].values()} == {int, float}
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in found]
    assert_array_equal(shapely.bounds(shapes)[:, 2], table["col_stop"])


def test_qupath_gets_each_page_on_its_plane(command):
    np.save("pages.npy", [np.eye(2, dtype=bool)] * 2)
    command("outline pages.npy --pages each --format qupath -o a.json")
    planes = [feature["geometry"].get("plane") for feature in features("a.json")]
    assert planes == [None, {"c": -1, "z": 1, "t": 0}]


def test_coco_of_a_folder_decodes_to_the_labels(command, rng):
    Path("masks").mkdir()
    grids = {
        "a.npy": rng.integers(0, 4, (40, 7)) * 5,
        "b.npy": np.zeros((2, 2), int),
        "c.npy": np.pad(np.full((300, 2), 9), ((0, 0), (120, 0))),
    }
    for name, grid in grids.items():
        np.save(f"masks/{name}", grid)
    command("outline masks --by-label --format coco -o all.json", warns="nothing is foreground")
    coco = pycocotools.coco.COCO("all.json")
    assert [image["file_name"] for image in coco.imgs.values()] == list(grids)
    assert list(coco.cats.values()) == [{"id": 1, "name": "region"}]
    for number, grid in enumerate(grids.values(), 1):
        annotations = coco.loadAnns(coco.getAnnIds(number))
        for one, label in zip(annotations, np.unique(grid[grid > 0]), strict=True):
            assert_array_equal(coco.annToMask(one), grid == label)
            theirs = pycocotools.mask.encode(np.asfortranarray(grid == label))
            assert one["segmentation"]["counts"] == theirs["counts"].decode()
            assert one["bbox"] == pycocotools.mask.toBbox(theirs).tolist()
            assert (one["area"], one["attributes"]["label"]) == ((grid == label).sum(), label)
    command("outline masks --by-label --format coco -o {stem}.json", warns="nothing is foreground")
    assert (
        json.loads(Path("a.json").read_text()) == isles.outline("masks/a.npy", by_label=True).coco()
    )


@pytest.mark.parametrize(
    ("options", "categories"), [({"by_value": True}, [7, 3]), ({"within": [[4, 0, 2]]}, [4, 2])]
)
def test_the_category_is_the_value_or_within(options, categories):
    coco = isles.outline([[7, 0, 3 if "by_value" in options else 7]], **options).coco("a.png")
    assert [one["category_id"] for one in coco["annotations"]] == categories
    assert coco["categories"] == [{"id": it, "name": str(it)} for it in sorted(categories)]
    assert coco["images"] == [{"id": 1, "file_name": "a.png", "width": 3, "height": 1}]


def test_a_simplified_drawing_has_slanted_sides(command):
    np.save("a.npy", np.tri(9, dtype=bool))
    command("outline a.npy --simplify 1 -o a.svg")
    assert ElementTree.parse("a.svg").getroot()[0].get("d") == "M0 0H1L9 8V9H0Z"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("--format coco --simplify 1 -o b.json", "--format coco holds runs of pixels"),
        ("--format coco -o b.json", "whole numbers"),
        ("--format qupath -o b.fgb", "another format than --format"),
        ("--simplify -1 -o b.fgb", "--simplify must be"),
        ("--format coco -o a.npy", "overwrite the input"),
    ],
)
def test_a_refusal_leaves_no_file(command, arguments, why):
    np.save("a.npy", [[0.5, 1]])
    command(f"outline a.npy --by-value {arguments}", fails=why)
    assert [path.name for path in Path().iterdir()] == ["a.npy"]


def test_outlines_can_be_pickled():
    outlines = isles.outline([[0, 1]])
    assert list(pickle.loads(pickle.dumps(outlines))) == list(outlines)
