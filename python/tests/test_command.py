"""The command and the package give the same tables and grids, in memory and streamed."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import tifffile
import zarr
from PIL import Image
from reference import assert_close, assert_same, label_images

import isles
from isles._tables import CATALOGUE


def table_of(run):
    table = pd.read_csv(io.StringIO(run.stdout), float_precision="round_trip")
    return {name: table[name].to_numpy() for name in table.columns[1:]}


def flags_of(options):
    flags = []
    for name, value in options.items():
        flags.append("--" + name.replace("_", "-"))
        if value is not True:
            flags.append(",".join(map(str, np.ravel(value))))
    return " ".join(flags)


def assert_agree(printed, table):
    """Only the columns of every table, which come first, have an order of their own."""
    base = list(table).index("value" if "value" in table else "centroid_col") + 1
    assert sorted(list(printed)[:base]) == sorted(list(table)[:base])
    assert list(printed)[base:] == list(table)[base:]
    for name, column in table.items():
        assert_close(printed[name].astype(float), column, name)


# Each way of choosing regions, as flags, and as the image and the keywords that mean the same.
WAYS = {
    "mask": ("mask.npy", lambda labels, grey: labels > 0, {}),
    "dark": ("mask.npy --dark", lambda labels, grey: labels == 0, {}),
    "number": ("grey.npy --threshold 400", lambda labels, grey: grey > 400, {}),
    "otsu": ("grey.npy --threshold otsu", lambda labels, grey: grey > isles.otsu(grey), {}),
    "filtered": (
        "grey.npy --threshold li --smooth 1 --flatten 5",
        lambda labels, grey: isles.threshold(grey, "li", smooth=1, flatten=5),
        {},
    ),
    "sauvola": (
        "grey.npy --threshold sauvola --window 5 --dark",
        lambda labels, grey: isles.threshold(grey, "sauvola", window=5, dark=True),
        {},
    ),
    "by value": ("labels.npy", lambda labels, grey: labels, {"by_value": True}),
    "by label": ("labels.npy", lambda labels, grey: labels, {"by_label": True}),
    "cleaned": ("mask.npy", lambda labels, grey: labels > 0, {"fill_holes": True, "min_area": 3}),
    "split": ("mask.npy", lambda labels, grey: labels > 0, {"split": True, "grow": 1.5}),
    "renumbered": (
        "labels.npy",
        lambda labels, grey: labels,
        {"by_label": True, "background": 3, "largest": 3, "grow": 2, "renumber": True},
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("ndim", [2, 3])
def test_the_whole_catalogue(command, rng, way, ndim):
    choosing, image_of, options = WAYS[way]
    extra = [name for name, entry in CATALOGUE.items() if entry.columns[ndim - 2]][::-1]
    if options.keys() & {"by_value", "by_label", "split"}:
        extra.remove("parent")
    for nth, labels in enumerate(label_images(rng, ndim, 3)):
        grey = rng.integers(0, 999, labels.shape).astype(np.uint16)
        for name, pixels in {"labels": labels, "mask": labels > 0, "grey": grey}.items():
            np.save(name, pixels)
        spaced = options | ({"spacing": (2, 0.5, 3)[-ndim:]} if nth else {})
        spaced |= {name: f"{options[name]}px" for name in options.keys() & {"min_area", "max_area"}}
        flags, image = f"{choosing} {flags_of(spaced)}", image_of(labels, grey)
        flags += " --pages volume" * (ndim == 3)

        run = command(
            f"measure {flags} --with {','.join(extra)} --intensity grey.npy",
            may_warn="is foreground",
        )
        assert_agree(table_of(run), isles.measure(image, extra=extra, intensity=grey, **spaced))
        numbered, count = isles.label(image, **spaced)
        assert command(f"count {flags}", may_warn="is foreground").stdout == f"{count}\n"
        command(f"label {flags} -o out.npy", may_warn="is foreground")
        assert_same({"": np.load("out.npy")}, {"": numbered})
        if options.keys() & {"by_value", "by_label"}:
            command(f"clean {flags} -o out.npy", may_warn="is foreground")
            assert_same(np.load("out.npy"), isles.clean(image, **spaced))
        command(f"distance {flags} --border -o out.npy", may_warn="is foreground")
        distances = isles.distance(
            numbered, by_label=True, border=True, spacing=spaced.get("spacing")
        )
        assert_same(np.load("out.npy"), distances)


@pytest.mark.parametrize("way", [{}, {"by_value": True}, {"by_label": True}])
@pytest.mark.parametrize("shape", [(2400, 1000), (40, 250, 240)])
def test_measures_that_merge_stream(command, rng, way, shape):
    coarse = rng.integers(1, 9, [side // 10 + 1 for side in shape], np.uint8)
    coarse *= rng.random(coarse.shape) < 0.3
    blocks = np.kron(coarse, np.ones((10,) * len(shape), np.uint8))
    pixels = blocks[tuple(slice(3, side + 3) for side in shape)].copy()
    image = pixels if way else pixels > 0
    grey = rng.integers(0, 255, shape, np.uint8)
    # Only the later slabs have pixels with no data.
    pixels[-shape[0] // 2 :].flat[::1001] = 200
    np.save("cells.npy", pixels if way else np.where(pixels == 200, 200, image).astype(np.uint8))
    np.save("grey.npy", grey)
    extra = [
        name for name, entry in CATALOGUE.items() if entry.merges and entry.columns[len(shape) - 2]
    ]
    flags = f"{flags_of(way)} {'--background 0' * bool(way)} --nodata 200 --intensity grey.npy"
    arguments = f"measure cells.npy {flags} --with {','.join(extra)}"
    table = isles.measure(
        np.ma.array(image, mask=pixels == 200), extra=extra, intensity=grey, **way
    )
    assert_agree(table_of(command(f"{arguments} --max-memory 32M")), table)
    command(f"{arguments},nearest --max-memory 1M", fails="--with nearest needs the whole grid")


def test_channels_and_a_spacing_from_the_file(command, rng):
    labels = np.array([[7, 7, 0, 2], [7, 0, 0, 2]], np.uint16)
    stains = rng.integers(0, 999, (3, *labels.shape), np.uint16)
    calibrated = {"imagej": True, "resolution": (4, 2)}
    tifffile.imwrite("labels.tif", labels, metadata={"unit": "micron"}, **calibrated)
    tifffile.imwrite("stains.tif", stains, imagej=True, metadata={"axes": "CYX"})
    arguments = "measure labels.tif --by-label --spacing file --intensity stains.tif"
    command(arguments, fails="--intensity-channel")
    command(f"{arguments} --intensity-channel 3", fails="channel 3")

    printed = table_of(command(f"{arguments} --intensity-channel all --with std"))
    assert printed.pop("unit").tolist() == ["um", "um"]
    options = {"by_label": True, "spacing": (0.5, 0.25), "extra": "std"}
    table = isles.measure(labels, intensity=np.moveaxis(stains, 0, -1), **options)
    assert_agree(printed, table)
    printed = table_of(command(f"{arguments} --intensity-channel 2,0"))
    assert list(printed)[-6:] == ["mean_2", "mean_0", "min_2", "min_0", "max_2", "max_0"]
    assert_close(printed["mean_2"], table["mean_2"])

    own = command(
        "measure stains.tif --channel 0 --threshold -1 --intensity-channel 1",
        may_warn="is foreground",
    )
    assert_close(own.column("mean_1"), [stains[1].mean()])
    tifffile.imwrite("other.tif", labels, metadata={"unit": "mm"}, **calibrated)
    both = command("measure labels.tif other.tif --by-label --spacing file")
    assert both.column("area") == [0.25, 0.375, 0.25e6, 0.375e6]
    command("measure stains.tif --channel 0 --by-label --spacing file", fails="--spacing file")


def test_positions_are_in_the_files_coordinates(command):
    rasterio = pytest.importorskip("rasterio")
    transform = rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)
    pixels = np.array([[0, 0, 0], [0, 1, 1]], np.uint8)
    size = {"height": 2, "width": 3, "count": 1, "dtype": "uint8"}
    with rasterio.open("map.tif", "w", transform=transform, crs="EPSG:32633", **size) as file:
        file.write(pixels, 1)
    np.save("plain.npy", pixels)
    run = command("measure map.tif plain.npy --with position")
    assert (run.column("x"), run.column("y")) == ([500_060, 2], [3_999_955, 1.5])


def test_grey_values_with_no_data(command):
    np.save("mask.npy", [[True] * 4 + [False, True]])
    greys = np.array([[10, 20, -9999, 30, 0, 7]], np.int16)
    tifffile.imwrite("grey.tif", greys, extratags=[(42113, "s", 0, "-9999", True)])
    arguments = "measure mask.npy --intensity grey.tif"
    rows = command(arguments, warns="--skip-missing").stdout.splitlines()
    assert [row.split(",")[-3:] for row in rows[1:]] == [["nan"] * 3, ["7.0", "7", "7"]]
    assert command(f"{arguments} --skip-missing").column("mean") == [20, 7]
    command("measure mask.npy --skip-missing", fails="--intensity")


def test_a_lookup_table_hides_no_intensity(command):
    np.save("mask.npy", [[True, False]])
    blue = np.zeros((3, 256), np.uint16)
    blue[2] = np.arange(256) * 257
    tifffile.imwrite("blue.tif", np.array([[200, 10]], np.uint8), imagej=True, colormap=blue)
    assert command("measure mask.npy --intensity blue.tif").column("mean") == [200]


def test_ids_of_every_kind(command):
    np.save("vast.npy", np.array([[2**64 - 1, 0, 5]], np.uint64))
    labels = [row.split(",")[1] for row in command("measure vast.npy --by-label").stdout.split()]
    assert labels == ["label", "5", str(2**64 - 1)]
    Image.fromarray(np.array([[[1, 2, 3], [0, 0, 0], [1, 2, 3]]], np.uint8)).save("colours.png")
    assert command("measure colours.png --by-label").column("label") == [0x010203]
    (command.folder / "digits.txt").write_text("7007\n0220\n")
    assert command("measure digits.txt --by-label").column("label") == [2, 7]
    assert command("count digits.txt --by-label --show").stdout == "7 . . 7\n. 2 2 .\n2\n"
    for verb in "label", "clean":
        run = command(f"{verb} digits.txt --by-label --background 2 --max-area 2 -o -")
        assert run.stdout == "7 2 2 7\n2 2 2 2\n"
    command("label digits.txt --by-label --background none --largest 1 -o -", fails="0 is an id")
    np.save("fraction.npy", [[1.0, 2.5]])
    command("count fraction.npy --by-label", fails="not 2.5")


def with_no_data(name, pixels, value):
    tifffile.imwrite(name, pixels, extratags=[(42113, "s", 0, str(value), True)])


def test_new_ids_never_become_no_data_or_spill_over(command):
    with_no_data("many.tif", np.arange(1000, 1300, dtype=np.uint16)[None], 255)
    command("clean many.tif --by-label --renumber -o out.tif", may_warn="is foreground")
    assert command("count out.tif --by-label", may_warn="is foreground").stdout == "300\n"
    picture = Image.fromarray(np.array([[1, 0, 3, 3, 2, 2]], np.uint8), "P")
    picture.putpalette(range(12))
    picture.save("four.png")
    command(
        "clean four.png --by-label --background none --renumber -o out.png",
        may_warn="is foreground",
    )
    assert np.asarray(Image.open("out.png")).tolist() == [[2, 1, 4, 4, 3, 3]]


@pytest.mark.parametrize("verb", ["label", "clean"])
@pytest.mark.parametrize(
    ("flags", "ids"), [("", [5]), ("--renumber", [1]), ("--background none", [0, 5])]
)
def test_dropped_pixels_and_no_data_become_no_region(command, verb, flags, ids):
    with_no_data("ids.tif", np.array([[5, 5, 0, 0, 255, 9]], np.uint8), 255)
    command(f"{verb} ids.tif --by-label --min-area 2 {flags} -o out.tif", may_warn="is foreground")
    again = flags if "background" in flags else ""
    assert command(f"measure out.tif --by-label {again}").column("label") == ids


def test_one_set_of_regions_over_a_time_lapse(command):
    np.save("ids.npy", [[4, 4, 0]])
    movie = np.arange(9, dtype=np.uint8).reshape(3, 1, 3)
    tifffile.imwrite("movie.tif", movie, imagej=True, metadata={"axes": "TYX"})
    tifffile.imwrite("short.tif", movie[:2], imagej=True, metadata={"axes": "TYX"})
    arguments = "--by-label --intensity movie.tif"
    run = command(f"measure ids.npy {arguments} --frame each")
    assert (run.column("frame"), run.column("mean")) == ([0, 1, 2], [0.5, 3.5, 6.5])
    assert command(f"measure ids.npy {arguments} --frame 2").column("mean") == [6.5]
    command(f"measure ids.npy {arguments}", fails="add --frame")
    command(f"measure short.tif {arguments} --frame each", fails="3 frames, and the input has 2")
    np.save("volume.npy", movie)
    command(f"measure volume.npy {arguments}", fails="--pages volume")
    assert len(command(f"measure volume.npy {arguments} --pages volume").column("mean")) == 8


def test_steps_that_need_a_background_say_so(command):
    np.save("a.npy", [[5, 0, 0, 7]])
    for step in "--fill-holes", "--grow 1":
        command(f"count a.npy --by-value --nodata 7 {step}", warns="no background for")


def test_a_microscopes_outlines_are_in_pixels(command):
    calibrated = {"imagej": True, "resolution": (4, 4), "metadata": {"unit": "um"}}
    tifffile.imwrite("a.tif", np.array([[0, 0, 3]], np.uint8), **calibrated)
    (feature,) = json.loads(command("outline a.tif --by-label -o -").stdout)["features"]
    corners = np.reshape(feature["geometry"]["coordinates"], (-1, 2))
    assert (corners.min(0).tolist(), corners.max(0).tolist()) == ([2, 0], [3, 1])


def test_a_slice_across_the_planes_keeps_its_spacing(command):
    calibrated = {"imagej": True, "metadata": {"axes": "ZYX", "unit": "um", "spacing": 2}}
    tifffile.imwrite("a.tif", np.eye(5, dtype=np.uint8)[:, None], **calibrated)
    assert command("measure a.tif --connectivity 8 --spacing file").column("area") == [10]


def test_no_id_becomes_the_no_data_value_of_an_esri_grid(command):
    with_no_data("a.tif", np.array([[1, 0, -9999]], np.int16), 0)
    command("label a.tif --by-label --background 1 -o out.asc", fails="would mean no data")


def test_the_fill_value_of_xarray_is_no_data(command):
    pixels = zarr.create_array("a.zarr", shape=(1, 3), dtype="i2", fill_value=-9999, zarr_format=2)
    pixels[0, 0] = 4
    assert command("measure a.zarr --by-label").column("label") == [-9999, 4]
    pixels.attrs["_ARRAY_DIMENSIONS"] = ["y", "x"]
    assert command("measure a.zarr --by-label").column("label") == [4]


def test_a_tall_start_stands_on_its_feet(command):
    (command.folder / "a.tmx").write_text("""
        <map orientation="orthogonal" width="1" height="3" tilewidth="16" tileheight="16">
        <layer name="W" width="1" height="3"><data encoding="csv">0,<!-- wall -->1,0</data></layer>
        <objectgroup><object name="P" gid="1" x="0" y="48" width="16" height="48"/>
        <object name="Low" x="4" y="36"/></objectgroup></map>""")
    assert command("reach a.tmx --wall-layer W --from P --require Low").stdout == "1\n"


def test_each_frame(command):
    movie = np.zeros((3, 2, 4, 5), np.uint8)
    movie[1, :, 0, 0] = movie[2, 0, 0, 0] = movie[2, 1, 3, 4] = 1
    tifffile.imwrite("movie.tif", movie, imagej=True, metadata={"axes": "TZYX"})
    run = command("count movie.tif --frame each", warns="frame 0: nothing is foreground")
    assert run.stdout == "0\tmovie.tif[0]\n1\tmovie.tif[1]\n2\tmovie.tif[2]\n"
    run = command("measure movie.tif --frame each --intensity movie.tif", may_warn="is foreground")
    assert (run.column("frame"), run.column("area")) == ([1, 2, 2], [2, 1, 1])
    command("outline movie.tif --frame each -o out.geojson", fails="--frame N")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("count a.npy --by-label --threshold 1", "--threshold cannot go with --by-label"),
        ("count a.npy --renumber", "--renumber needs --by-label"),
        ("count a.npy --by-value --split", "--split cannot go with --by-value"),
        ("count a.npy --grow -1", "not negative"),
        ("count a.npy --smooth 2", "--smooth needs --threshold"),
        ("count a.npy --threshold otsu --window 5", "--window must be left out"),
        ("count a.npy --spacing 1,1,1", "--spacing has 3 numbers"),
        ("count a.npy --spacing 1,nan", "positive numbers"),
        ("distance a.npy -o b.png", "no fractions"),
        ("clean a.npy --grow 1 -o b.npy", "isles label"),
        ("measure a.npy --with surface", "--with surface needs a 3-D grid"),
        ("measure a.npy --with solidty", "possible values"),
        ("measure a.npy --split --with parent", "--with parent needs a mask"),
        ("measure a.npy --intensity-channel 0,0", "twice"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(command, arguments, message):
    np.save("a.npy", np.eye(3))
    command(arguments, fails=message)
