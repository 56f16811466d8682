"""Zarr and OME-Zarr, read and written as zarr-python does it."""

import json
from pathlib import Path

import numcodecs
import numpy as np
import pytest
import zarr
from pictures import blocks, info, values
from scipy import ndimage
from zarr.codecs import BloscCodec, BytesCodec, Crc32cCodec, GzipCodec, ShardingCodec
from zarr.codecs import TransposeCodec as Transpose
from zarr.codecs.numcodecs import CRC32, LZMA, BitRound, Delta

LAYOUTS = [
    {},
    {"compressors": None, "chunk_key_encoding": {"name": "v2"}},
    {"compressors": [GzipCodec(), Crc32cCodec()], "serializer": BytesCodec(endian="big")},
    {"compressors": BloscCodec(), "filters": [Transpose(order=(2, 0, 1))] * 2},
    {"chunk_key_encoding": {"name": "default", "separator": "."}},
    {"shards": (4, 6, 8)},
    {
        "compressors": None,
        "serializer": ShardingCodec(chunk_shape=(1, 3, 2), index_location="start"),
    },
    {"zarr_format": 2},
    {"zarr_format": 2, "order": "F", "compressors": numcodecs.Zlib()},
    {"zarr_format": 2, "compressors": numcodecs.LZ4(), "filters": [numcodecs.Shuffle(2)]},
    {"zarr_format": 2, "chunk_key_encoding": {"name": "v2", "separator": "/"}},
    {"zarr_format": 2, "compressors": numcodecs.LZMA(), "filters": [numcodecs.Delta("<i2")]},
    {"zarr_format": 2, "compressors": numcodecs.CRC32(), "filters": [numcodecs.Adler32("end")]},
    {"zarr_format": 2, "compressors": numcodecs.Adler32(), "filters": [numcodecs.CRC32C("start")]},
]

# zarr-python warns of each codec that it has only from numcodecs.
pytestmark = pytest.mark.filterwarnings("ignore:Numcodecs codecs are not in")


def save(name, pixels, **options):
    options = {"shape": pixels.shape, "dtype": pixels.dtype, "overwrite": True, **options}
    zarr.create_array(name, **options)[...] = pixels


def edit(path, **changes):
    Path(path).write_text(json.dumps(json.loads(Path(path).read_text()) | changes))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def image(pixels, version=3, path="full"):
    """Saves five axes as `a.zarr`, with a smaller level and with labels."""
    space = [("z", "nanometer"), ("y", "micrometer"), ("x", "micrometer")]
    axes = [{"name": "t", "type": "time"}, {"name": "c", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": unit} for name, unit in space]
    changes = [
        {"type": "scale", "scale": [1, 1, 3000, 0.25, 0.125]},
        {"type": "translation", "translation": [0, 0, 1000, 2, 3]},
    ]
    pyramid = {
        "axes": axes,
        "datasets": [{"path": path, "coordinateTransformations": changes}, {"path": "0"}],
        "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 1, 2, 2]}],
    }
    ome = {"multiscales": [pyramid], "omero": {"channels": [{"label": "DAPI"}, {"label": "GFP"}]}}
    attributes = {"ome": ome} if version == 3 else ome
    group = zarr.create_group("a.zarr", zarr_format=version, attributes=attributes, overwrite=True)
    group.create_array("full", data=pixels, chunks=(2, 2, 2, 3, 4))
    group.create_array("0", data=pixels[..., ::2, ::2])
    group.create_group("labels")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_with_absent_chunks(command, rng, layout):
    pixels = rng.integers(-999, 999, (7, 8, 9), "i2")
    pixels[:4, :6] = pixels[4:6, :3] = -7
    save("a.zarr", pixels, chunks=(2, 3, 4), fill_value=-7, **layout)
    assert np.array_equal(values(command, "a.zarr"), pixels)
    assert np.array_equal(values(command, "a.zarr --pages each"), pixels)


@pytest.mark.parametrize("version", [2, 3])
def test_every_type_and_its_fill_value(command, version):
    fills = {"?": True, "i1": -3, ">u2": 258, "u8": 2**64 - 1, "f2": -0.1, "f4": -np.inf, "f8": 0.1}
    for dtype, fill in fills.items():
        pixels = np.full((3, 4), fill, dtype)
        pixels[0, 0] = 0
        save("a.zarr", pixels, chunks=(2, 2), fill_value=fill, zarr_format=version)
        assert np.array_equal(values(command, "a.zarr"), pixels)
    save("a.zarr", np.full((3, 4), np.nan), fill_value=np.nan, zarr_format=version)
    assert command("count a.zarr --threshold=-1", warns="nothing is foreground").stdout == "0\n"


@pytest.mark.parametrize("name", ["blosclz", "lz4", "lz4hc", "zlib", "zstd"])
@pytest.mark.parametrize("shuffle", [0, 1, 2])
def test_blosc(command, rng, name, shuffle):
    # Long runs, noise, and repeats from far back.
    row = np.r_[rng.integers(0, 99, 9000), np.zeros(700), np.arange(307)]
    for dtype, rows, block in [("u1", 8, 0), ("u2", 7, 0), ("f4", 8, 4096), ("u8", 1, 1000)]:
        pixels = np.tile(row, (rows, 1)).astype(dtype)
        blosc = numcodecs.Blosc(name, 9 * (rows > 1), shuffle, block)
        save("a.zarr", pixels, chunks=pixels.shape, zarr_format=2, compressors=blosc)
        assert np.array_equal(values(command, "a.zarr"), pixels)


@pytest.mark.parametrize("dtype", ["u1", ">i2", "<u4", ">u8"])
@pytest.mark.parametrize("order", "CF")
def test_differences_wrap_round(command, rng, dtype, order):
    pixels = np.frombuffer(rng.bytes(35 * int(dtype[-1])), dtype).reshape(5, 7)
    filters = [numcodecs.Delta(dtype), numcodecs.Shuffle(pixels.itemsize)]
    save("a.zarr", pixels, chunks=(3, 4), zarr_format=2, order=order, filters=filters)
    assert np.array_equal(values(command, "a.zarr"), pixels)


def test_the_codecs_of_numcodecs_in_version_3(command, rng):
    pixels = rng.integers(-999, 999, (5, 7), "i4")
    delta = Delta(dtype="int32")
    save("a.zarr", pixels, chunks=(3, 4), filters=[delta], compressors=[LZMA(), CRC32()])
    assert np.array_equal(values(command, "a.zarr"), pixels)
    save("a.zarr", pixels, filters=[delta], serializer=BytesCodec(endian="big"))
    command("count a.zarr", fails="`delta` on transposed or big-endian chunks")


def test_rounded_floats(command, rng):
    pixels = rng.random((5, 7), "f4")
    for version, rounding in [(2, numcodecs.Quantize(1, "f4")), (3, BitRound(keepbits=3))]:
        save("a.zarr", pixels, zarr_format=version, filters=[rounding])
        assert np.array_equal(values(command, "a.zarr"), zarr.open_array("a.zarr")[...])


@pytest.mark.parametrize("name", ["blosc", "gzip", "lz4", "lzma", "zlib", "zstd"])
def test_a_chunk_is_decoded_no_further_than_its_shape(command, name):
    save("a.zarr", blocks(), zarr_format=2, compressors={"id": name})
    Path("a.zarr/0.0").write_bytes(numcodecs.get_codec({"id": name}).encode(bytes(24 << 20)))
    cause = "too long" if name == "lz4" else "more than its shape"
    command("count a.zarr --by-value --max-memory 20M", fails=cause)


@pytest.mark.parametrize("at", [4, 8, 12, 16])
@pytest.mark.parametrize("number", [0, 1001, 2**31 - 2, 2**32 - 2])
def test_a_blosc_header_that_lies(command, at, number):
    save("a.zarr", np.eye(50, dtype="u2"), zarr_format=2, compressors=numcodecs.Blosc())
    chunk = bytearray(Path("a.zarr/0.0").read_bytes())
    chunk[at : at + 4] = number.to_bytes(4, "little")
    Path("a.zarr/0.0").write_bytes(chunk)
    command("count a.zarr --by-value --max-memory 20M", fails="`0.0`")


@pytest.mark.parametrize("version", [2, 3])
def test_an_image_keeps_its_axes_and_place(command, rng, version):
    pixels = rng.integers(0, 9, (3, 2, 5, 6, 7), "u1")
    image(pixels, version)
    command("count a.zarr --by-value --frame 0", fails="0 `DAPI`, 1 `GFP`")
    command("count a.zarr --by-value --channel 0", fails="3 frames")
    assert info(command, "a.zarr") == {
        "file": "a.zarr",
        "format": "zarr",
        "axes": "frame 3, channel 2, plane 5, row 6, col 7",
        "type": "u8",
        "channels": "2 (0 `DAPI`, 1 `GFP`)",
        "spacing": "3,0.5,0.25 um",
        "origin": "x 5.875, y 3.75, z -0.5",
        "crs": "none",
        "orientation": "plane +z, row +y, col +x",
        "polarity": "high values are bright",
        "no-data": "none",
        "streams": "yes",
    }
    command("clean a.zarr --by-value --frame 2 --channel 1 -o b.zarr")
    assert np.array_equal(zarr.open_array("b.zarr/0")[...], pixels[2, 1])
    ome = json.loads(Path("b.zarr/zarr.json").read_text())["attributes"]["ome"]
    [pyramid] = ome["multiscales"]
    scale, translation = pyramid["datasets"][0]["coordinateTransformations"]
    assert ome["version"] == "0.5"
    assert pyramid["axes"] == [{"name": n, "type": "space", "unit": "micrometer"} for n in "zyx"]
    assert (scale["scale"], translation["translation"]) == ([3, 0.5, 0.25], [1, 4, 6])


def pyramid(pixels, axes, scale):
    """Saves `a.zarr` with two levels, whose arrays name no axes themselves."""
    kinds = {"c": "channel", "phase": "lifetime"}
    axes = [{"name": name, "type": kinds.get(name, "space")} for name in axes]
    levels = [
        {"path": f"s{n}", "coordinateTransformations": [{"type": "scale", "scale": steps}]}
        for n, steps in enumerate([scale, [2 * step for step in scale]])
    ]
    ome = {"multiscales": [{"axes": axes, "datasets": levels}]}
    group = zarr.create_group("a.zarr", attributes={"ome": ome}, overwrite=True)
    for level in levels:
        group.create_array(level["path"], data=pixels, chunks=(2,) * pixels.ndim)


@pytest.mark.parametrize("first", ["c", "phase"])
@pytest.mark.parametrize(("name", "spacing"), [("", "3,5"), ("/s0", "3,5"), ("/s1", "6,10")])
def test_a_level_has_the_axes_of_its_image(command, rng, first, name, spacing):
    pixels = rng.integers(0, 9, (2, 6, 7), "u1")
    pyramid(pixels, [first, "y", "x"], [1, 3, 5])
    command(f"count a.zarr{name} --by-value", fails="2 channels")
    assert np.array_equal(values(command, f"a.zarr{name} --channel 1", warns="spacing"), pixels[1])
    assert info(command, f"a.zarr{name}")["spacing"] == spacing


@pytest.mark.parametrize("axes", ["xy", "xyz", "yxz", "zxy"])
def test_the_columns_of_an_image_run_along_x(command, rng, axes):
    pixels = rng.integers(0, 9, (5, 6, 3)[: len(axes)], "u1")
    pyramid(pixels, axes, [{"z": 7, "y": 3, "x": 5}[axis] for axis in axes])
    upright = pixels.transpose([axes.index(axis) for axis in "zyx"[-len(axes) :]])
    assert np.array_equal(values(command, "a.zarr", warns="spacing"), upright)
    assert info(command, "a.zarr")["spacing"] == "7,3,5"[-2 * len(axes) + 1 :]


def test_an_unknown_axis_beside_x_and_y_is_no_depth(command, rng):
    pixels = rng.integers(0, 9, (5, 6, 7), "u1")
    save("a.zarr", pixels, dimension_names=["month", "y", "x"])
    command("count a.zarr --by-value", fails="--channel")
    assert np.array_equal(values(command, "a.zarr --pages volume"), pixels)
    save("a.zarr", pixels, dimension_names=["depth", "y", "x"])
    assert np.array_equal(values(command, "a.zarr"), pixels)


def test_a_group_is_read_if_it_has_one_array(command):
    group = zarr.create_group("a.zarr")
    group.create_array("x/first", data=blocks()[None], dimension_names=["band", "y", "x"])
    assert np.array_equal(values(command, "a.zarr"), blocks())
    group.create_array("second", data=blocks().T)
    command("count a.zarr", fails="2 arrays (`second`, `x/first`)")
    assert np.array_equal(values(command, "a.zarr/second"), blocks().T)


@pytest.mark.parametrize("shape", [(1030, 1100), (35, 260, 5), (2, 3, 300)])
def test_what_is_written(command, rng, shape):
    mask = rng.random(shape) < 0.01
    mask[:1024, :256] &= len(shape) == 3
    np.save("a.npy", mask)
    command("label a.npy -o out.zarr")
    labels, _ = ndimage.label(mask, np.ones([3] * len(shape)))
    assert np.array_equal(zarr.open_array("out.zarr", zarr_format=3)[...], labels)
    command("clean a.npy -o out.zarr/")
    assert zarr.open_array("out.zarr").dtype == bool
    assert np.array_equal(zarr.open_array("out.zarr")[...], mask)
    assert sorted(path.name for path in Path().iterdir()) == ["a.npy", "out.zarr"]


def test_only_another_zarr_is_replaced(command):
    zarr.create_group("a.zarr").create_array("x.zarr", data=blocks())
    Path("folder.zarr").mkdir()
    Path("folder.zarr/thesis").write_text("years of work")
    Path("file.zarr").write_text("a file")
    before = contents(".")
    for name in ["folder.zarr", "file.zarr"]:
        command(f"label a.zarr --by-value -o {name}", fails="is no Zarr")
    for files in ["a.zarr -o a.zarr", "a.zarr/x.zarr -o a.zarr", "a.zarr -o a.zarr/x.zarr"]:
        command(f"label {files} --by-value", fails="overwrite the input")
    assert contents(".") == before


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_chunk_is_named_and_the_output_stays(command, rng, layout):
    save("a.zarr", rng.integers(0, 9, (4, 6, 8), "i2"), chunks=(2, 3, 4), **layout)
    save("out.zarr", blocks())
    before = contents("out.zarr")
    chunk = max(path for path in contents("a.zarr") if path.name[-1].isdigit())
    whole = chunk.read_bytes()
    for damaged in [b"", whole[:-1], whole[1:], rng.bytes(len(whole) + 9)]:
        chunk.write_bytes(damaged)
        name = chunk.relative_to("a.zarr")
        command("label a.zarr --by-value --max-memory 20M -o out.zarr", fails=f"`{name}`")
    assert contents("out.zarr") == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"shape": [9, 10**9]}, "limit"),
        ({"chunks": [10**6, 10**6]}, "limit"),
        ({"chunks": [5, 20]}, "more than its shape"),
        ({"chunks": [20, 20]}, "needs 400"),
        ({"chunks": [0, 20]}, "chunks have the shape"),
        ({"shape": [-1, 20]}, "shape"),
        ({"fill_value": 256}, "fill value"),
        ({"dtype": "<c8"}, "complex"),
        ({"filters": [{"id": "delta", "dtype": "<f4"}]}, "other than integers"),
        ({"filters": [{"id": "delta", "dtype": "<i4", "astype": "|i1"}]}, "change of type"),
        ({"compressor": {"id": "lzma", "format": 3}}, "other than XZ"),
        ({"filters": [{"id": "pickle"}]}, "codec `pickle` is not supported"),
    ],
)
def test_a_description_that_lies(command, changes, cause):
    save("a.zarr", blocks(), zarr_format=2)
    edit("a.zarr/.zarray", **changes)
    command("count a.zarr --by-value --max-memory 20M", fails=cause)


def test_nothing_outside_the_folder_is_read(command):
    pixels = np.ones((1, 1, 2, 3, 4), "u1")
    save("other.zarr", pixels)
    Path("link").symlink_to("../other.zarr")
    for path in ["../other.zarr", str(Path("other.zarr").absolute()), "link"]:
        image(pixels, path=path)
        if path == "link":
            Path("link").rename("a.zarr/link")
        command("count a.zarr", fails="leads out of its folder")
    chunk = Path("other.zarr/c/0/0/0/0/0")
    chunk.unlink()
    chunk.symlink_to("nowhere")
    command("count other.zarr", fails="a link to nothing")


def test_it_takes_the_memory_of_a_layer_of_chunks(command):
    array = zarr.create_array("a.zarr", shape=(40, 250, 500), chunks=(4, 125, 125), dtype="u8")
    array[::8, 5, 5] = 1
    assert command("count a.zarr --by-value --max-memory 30M").stdout == "5\n"
