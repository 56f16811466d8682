"""Writes sound inputs for each fuzz target into a folder, mostly with the field's own writers."""

import base64
import gzip
import io
import itertools
import json
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nibabel
import numcodecs
import numpy as np
import rasterio
import SimpleITK as sitk
import tifffile
import zarr

ROOT = Path(__file__).resolve().parent.parent
VOLUME = np.arange(24, dtype=np.uint16).reshape(2, 3, 4) % 5
WKT = rasterio.CRS.from_epsg(32633).to_wkt()

Seeds = Iterator[bytes | str]


def kept(*patterns: str) -> Seeds:
    for folder in ["examples", "crates/isles-io/tests/raster/files"]:
        for pattern in patterns:
            yield from (path.read_bytes() for path in sorted((ROOT / folder).glob(pattern)))


def written(write: Any, *arguments: Any, **keywords: Any) -> bytes:
    write(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


def bundle(files: dict[str, bytes | str]) -> bytes:
    """Several files in one, as src/bundle.rs reads them."""
    return b"\n--next--\n".join(f"{name}\n".encode() + raw(data) for name, data in files.items())


def raw(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data


def boards() -> Seeds:
    yield from kept("board.*")
    pairs = bytes([3, 2, 0, 2, 0, 0, 2, 1])
    yield from [pairs, pairs.hex(" "), "https://example.org/#/board?b=32&m=gg"]
    yield "Width: 3\nHeight: 2\nMines: 2\nBoard:\n*00\n00*\nEvents:\n0.0 start\n"
    yield bytes([52, 0, 0, 0, 0, 6, 2, 1, 0, 2, 1, 1, 2, 3]) + b"[0"
    sizes = bytes([2, 3, 0, 2, 16, 0, 0, 0, 4])
    yield b"\0\0" + sizes + b"\0\7\7" + b"name\0" * 7 + b"\x84"
    yield b"\4\0\x80" + sizes + b"\7" * 22 + b"name\0" * 4 + b"\0\1x\x84"
    yield b"*rmv\0\1\0\0\0\x63\0\1\0\2\0\4".ljust(28 + 7 + 4, b"\0") + pairs
    yield b"*rmv\0\2\1\5\0\0\0\x63\0\3\0\4".ljust(30 + 7 + 4, b"\0") + pairs
    for year, offset in [(b"5", 97), (b"7", 84)]:
        start = b"\x11Minesweeper Clone\t2004-200" + year
        yield start.ljust(offset, b"\0") + bytes([3, 2, 0, 2, 1, 1, 3, 2])


def contests() -> Seeds:
    yield from kept("rooms.in", "throw.txt", "board.txt")
    yield from ["2 3\n..*\n*..\n1 1\n.\n", "2\r\n2\r\n.*\r\n..\r\n1\r\n*\r\n", " . * x\n X * .\n"]
    yield "2 1\r\n@.\r\n".encode("utf-16")


def maps() -> Seeds:
    yield "type octile\nheight 2\nwidth 2\nmap\n.@\nT.\n"


def levels() -> Seeds:
    yield from [*kept("dungeon.txt", "keep.txt"), *maps(), "███\n█@ é\n█\n"]


def editors() -> Seeds:
    size = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8}
    tiles = np.array([1, 0, 0, 2], "<u4").tobytes()
    packed = base64.b64encode(zlib.compress(tiles)).decode()
    beside = {
        "t.tsx": '<tileset tilewidth="8" tileheight="8" objectalignment="center">'
        '<tileoffset x="1" y="2"/><tile id="1" type="Door"/></tileset>',
        "o.tx": '<template><tileset firstgid="1" source="t.tsx"/><object gid="2"/></template>',
    }
    objects = (
        '<object name="Hero" x="9" y="1"><point/></object><object template="o.tx" x="1" y="9"/>'
        '<object class="Door" x="0" y="0" width="8" height="9" rotation="45"><ellipse/></object>'
        '<object name="Door" x="1" y="1"><polygon points="0,0 9,0 9,9"/></object>'
    )
    for orientation, is_infinite, data in [
        ("orthogonal", 0, '<data encoding="csv">1,0,0,2</data>'),
        ("isometric", 0, f'<data encoding="base64" compression="zlib">{packed}</data>'),
        ("orthogonal", 0, '<data><tile gid="1"/><tile/><tile/><tile gid="2"/></data>'),
        ("orthogonal", 1, '<data encoding="csv"><chunk x="0" y="-1" width="2" height="2">'
         "1,0,0,2</chunk></data>"),
    ]:  # fmt: skip
        sides = " ".join(f'{name}="{value}"' for name, value in size.items())
        level = (
            f'<map orientation="{orientation}" {sides} infinite="{is_infinite}">'
            f'<tileset firstgid="1" source="t.tsx"/><group offsetx="0"><layer name="Walls" {sides}>'
            f"{data}</layer></group><objectgroup>{objects}</objectgroup></map>"
        )
        yield bundle({"level": level, **beside})
    castle = (ROOT / "examples/castle.ldtk").read_text().replace("Player", "Hero")
    yield bundle({"level": castle.replace("Ground", "Walls").replace(",2,", ",0,")})
    walls = {"name": "Walls", "type": "tilelayer", "data": [1, 0, 0, 2], **size}
    things = {"type": "objectgroup", "objects": [{"type": "Hero", "x": 9, "y": 1}]}
    yield bundle({"level": json.dumps({"layers": [walls, things], **size})})

    grid = {"__cWid": 2, "__cHei": 2, "__gridSize": 8, "__pxTotalOffsetX": 0}
    hero = {"__identifier": "Hero", "px": [12, 8], "__pivot": [0.5, 1], "width": 8, "height": 8}
    entities = [hero, {**hero, "__identifier": "Gate", "__tags": ["Door"]}]
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": entities, **grid},
        {"__identifier": "Walls", "__type": "IntGrid", "intGridCsv": [2, 0, 0, 0], **grid},
        {"__identifier": "Walls", "__type": "Tiles", "gridTiles": [{"px": [0, 8]}], **grid},
    ]
    one = {"identifier": "One", "layerInstances": layers}
    two = {"identifier": "Two", "layerInstances": None, "externalRelPath": "two"}
    project = {"jsonVersion": "1.5.3", "levels": [one, two]}
    yield bundle({"level": json.dumps(project), "two": json.dumps(one)})


def text() -> Seeds:
    yield from kept("lakes.txt")
    yield from ["1;0,5;-3\n2;nan;1e9\n", "0 1 2\n3 4 5\n", 'sep=,\n"1","2"\n3,\n', "1\t2\n3\t4\n"]
    yield from ["A title\r\n,a,b\r\n0,1,2\r\n1,3,4\r\n# end", "Some map\n#.é\n..#\n# end\n"]
    yield "1,0\r\n0,1\r\n".encode("utf-16")


def asc() -> Seeds:
    yield "ncols 2\nnrows 2\nxllcorner 0\nyllcenter 1\ncellsize 2\nnodata_value -9\n1 -9\n0 2.5\n"
    yield "NCOLS 2\r\nNROWS 1\r\nXLLCENTER 0,5\r\nYLLCORNER 1\r\nDX 2\r\nDY 3\r\n1 2\r\n"


def netpbm() -> Seeds:
    yield from [*kept("*.p?m"), "P1 3 2\n101\n010", "P2 # a\n2 1 9\n1 2", "P6 1 1 255\nabc"]
    yield "P3 2 1 300\n1 2 3 4 5 300"
    yield "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nab"


def npy() -> Seeds:
    for array in [VOLUME, VOLUME.T.astype(">f4"), VOLUME[0] > 1, VOLUME[None].astype("f2")]:
        yield written(np.save, array)


def npz() -> Seeds:
    yield from [written(np.savez, VOLUME), written(np.savez_compressed, a=VOLUME)]
    yield written(np.savez, a=VOLUME, b=VOLUME)


def nifti() -> Seeds:
    for kind in [nibabel.Nifti1Image, nibabel.Nifti2Image]:
        for array in [VOLUME, np.stack([VOLUME, VOLUME], -1).astype("f4")]:
            image = kind(array, np.diag([2, 3, 4, 1]))
            yield image.to_bytes()
            image.set_qform(image.affine, 1)
            image.set_sform(None, 0)
            image.header.set_slope_inter(2, 1)
            image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"note"))
            yield image.to_bytes()


def scans(extension: str) -> Seeds:
    """Bundles of a header `a` and any data file."""
    volume = sitk.GetImageFromArray(VOLUME)
    images = [volume, volume[:, :, 0], sitk.Compose([volume] * 3), sitk.JoinSeries([volume] * 2)]
    for image, is_packed in itertools.product(images, [False, True]):
        with tempfile.TemporaryDirectory() as folder:
            sitk.WriteImage(image, Path(folder, f"a.{extension}"), is_packed)
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
            yield bundle({"a": files.pop(f"a.{extension}"), **files})


def gzipped() -> Seeds:
    for seeds in [nifti(), npy(), asc(), netpbm(), tiff()]:
        yield gzip.compress(raw(next(seeds)))


def hyperstacks() -> Iterator[bytes]:
    stack, sizes = np.zeros((2, 2, 2, 3), np.uint8), {"spacing": 2, "unit": "um"}
    yield written(tifffile.imwrite, stack, imagej=True, metadata={"axes": "ZCYX", **sizes})
    sizes = {"PhysicalSizeX": 2, "PhysicalSizeY": 2, "PhysicalSizeZ": 1, "PhysicalSizeZUnit": "nm"}
    for metadata, ome in [({"axes": "TZYX", **sizes}, True), ({"axes": "ZCYX"}, False)]:
        yield written(tifffile.imwrite, stack, ome=ome, metadata=metadata, photometric="minisblack")


def tiff() -> Seeds:
    yield from [*hyperstacks(), *kept("*.tif")]
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(2, 0, 5, 0, -2, 9), "nodata": 4}
    for codec in ["lerc", "lerc_zstd", "lzma", "deflate"]:
        with rasterio.MemoryFile() as file:
            with file.open("GTiff", 4, 3, 2, dtype="uint16", compress=codec, **place) as out:
                out.write(VOLUME)
                out.write_mask(VOLUME[0] > 0)
            yield file.read()


def tiff_text() -> Seeds:
    yield from (tifffile.tiffcomment(io.BytesIO(file)) for file in hyperstacks())
    yield "ImageJ=1\nimages=4\nframes=4\nunit=\\u00B5m\ncf=0\nc0=1\nc1=2\nvunit=HU\n"
    yield '<GDALMetadata><Item name="SCALE" sample="0" role="scale">2</Item></GDALMetadata>'
    yield (
        '<OME><Image><Pixels SizeZ="2" SizeC="2" SizeT="1" DimensionOrder="XYZCT">'
        '<Channel Name="a" SamplesPerPixel="1"/><TiffData IFD="2" FirstC="0" PlaneCount="2"/>'
        '<TiffData IFD="0" FirstC="1" FirstZ="0" PlaneCount="2"/></Pixels></Image></OME>'
    )
    yield "-1.#INF"


def zarrs() -> Seeds:
    axes = [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    moves = [{"type": kind, kind: [1, 2, 3]} for kind in ["scale", "translation"]]
    ome = {
        "multiscales": [
            {"axes": axes, "datasets": [{"path": "0", "coordinateTransformations": moves}]}
        ]
    }
    blosc = [{"cname": name, "shuffle": 1 + nth % 2} for nth, name in enumerate(["lz4", "blosclz"])]
    for version, options in [
        (3, {"compressors": None, "dimension_names": list("zyx")}),
        (3, {"compressors": zarr.codecs.GzipCodec(), "shards": (2, 16, 16), "chunks": (1, 8, 16)}),
        (3, {"filters": zarr.codecs.TransposeCodec(order=(2, 0, 1))}),
        (3, {"compressors": zarr.codecs.BloscCodec(cname="zstd", shuffle="bitshuffle")}),
        (2, {"order": "F", "compressors": {"id": "zlib"}}),
        (2, {"compressors": {"id": "lz4"}, "filters": [numcodecs.Delta("<u2")]}),
        (2, {"compressors": {"id": "lzma"}, "filters": [numcodecs.Shuffle(2)]}),
        *[(2, {"compressors": {"id": "blosc", **settings}}) for settings in blosc],
    ]:
        with tempfile.TemporaryDirectory() as folder:
            attributes = {"ome": ome} if version == 3 else ome
            group = zarr.create_group(folder, zarr_format=version, attributes=attributes)
            group.create_array("0", data=np.tile(VOLUME, (1, 4, 4)), **options)
            for top in [Path(folder), Path(folder, "0")]:
                files = (path for path in top.rglob("*") if path.is_file())
                yield bundle({path.relative_to(top).as_posix(): terse(path) for path in files})


def terse(path: Path) -> bytes:
    """A file, with no room for changes to be wasted on the white space of JSON."""
    if path.name.startswith((".z", "zarr")):
        return json.dumps(json.loads(path.read_bytes()), separators=(",", ":")).encode()
    return path.read_bytes()


def sidecars() -> Seeds:
    yield bundle({"a.tfw": "2\n0\n0\n-2\n5\n9\n", "a.prj": WKT})
    band = "<NoDataValue>4</NoDataValue><Scale>2</Scale><Offset>1</Offset><UnitType>m</UnitType>"
    yield bundle(
        {
            "a.tif.aux.xml": f"<PAMDataset><SRS>{WKT}</SRS><GeoTransform>5,2,0,9,0,-2"
            f'</GeoTransform><PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>',
            "a.tif.msk": written(tifffile.imwrite, np.eye(2, 3, dtype=np.uint8), metadata=None),
        }
    )


TARGETS = {
    **{seeds.__name__: seeds() for seeds in [boards, contests, levels, editors, sidecars]},
    **{seeds.__name__: seeds() for seeds in [text, asc, netpbm, npy, npz, nifti, tiff]},
    **{name: kept(f"*.{name}") for name in ["png", "bmp", "gif", "webp"]},
    "jpeg": kept("ramp*.jpg"),
    "nrrd": itertools.chain(scans("nrrd"), scans("nhdr")),
    "metaimage": itertools.chain(scans("mha"), scans("mhd")),
    "map": maps(),
    "gzip": gzipped(),
    "tiff-text": tiff_text(),
    "zarr": zarrs(),
    "options": iter(["otsu", "1.5..2e3", "-7", "row,col", "none", "nan", "solidity >= 0.9"]),
}

if __name__ == "__main__":
    # Nothing is written unless all can be.
    for target, seeds in {name: list(seeds) for name, seeds in TARGETS.items()}.items():
        (folder := Path(sys.argv[1], target)).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / str(number)).write_bytes(raw(seed))
