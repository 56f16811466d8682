"""The command on inputs that are very large, each with an answer that is known beforehand."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tifffile
import zarr

from .growth import checkerboard
from .process import run_isles
from .solvers import as_case
from .workloads import spiral

HEADINGS = ["Command", "Input", "Seconds", "ns per pixel", "Peak MiB"]
# One blob lies in each square of this side.
PITCH = 16


def write_bitmap(path: Path, side: int, band: np.ndarray) -> Path:
    """Write a square PBM whose black pixels are `band`, repeated downwards."""
    packed = np.packbits(band, axis=1).tobytes()
    with path.open("wb") as file:
        file.write(f"P4 {side} {side}\n".encode())
        for _ in range(side // len(band)):
            file.write(packed)
    return path


def write_blobs(path: Path, side: int) -> Path:
    rows, cols = np.ogrid[:PITCH, :side]
    return write_bitmap(path, side, (rows - 7) ** 2 + (cols % PITCH - 7) ** 2 < 25)


def write_rings(path: Path, side: int) -> Path:
    """Blobs with a hole each, and a speck beside each. Those of the first column touch the edge."""
    rows, cols = np.ogrid[:PITCH, :side]
    return write_bitmap(path, side, (discs(rows, cols) & ~holes(rows, cols)) | specks(rows, cols))


def discs(rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
    return (rows - 7) ** 2 + (cols % PITCH - 4) ** 2 < 25


def holes(rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
    return (abs(rows - 7) < 2) & (abs(cols % PITCH - 4) < 2)


def specks(rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
    return (rows == 2) & (cols % PITCH == 12)


def cleaning_row(scratch: Path, side: int) -> list[str]:
    path, out = write_rings(scratch / "large.pbm", side), scratch / "clean.pbm"
    steps = "--dark", "--fill-holes", "--drop-border", "--min-area", "20"
    figures = row("rings and specks", side, "", "clean", path, *steps, "-o", out)
    rows, cols = np.ogrid[:PITCH, :side]
    pixels = np.fromfile(out, np.uint8)[-(side**2) // 8 :].reshape(-1, PITCH, side // 8)
    if not (pixels == np.packbits(discs(rows, cols) & (cols >= PITCH), axis=1)).all():
        raise SystemExit("the cleaned rings are wrong")
    out.unlink()
    return figures


def zarr_row(scratch: Path, side: int, chunk: int) -> list[str]:
    """Cubes of 32 pixels a side, each with an id of its own."""
    path, cubes = scratch / "cubes.zarr", side // 32
    array = zarr.create_array(
        path, shape=(side,) * 3, chunks=(chunk,) * 3, dtype="u2", zarr_format=2
    )
    ids = np.arange(1, cubes**3 + 1, dtype="u2").reshape((cubes,) * 3)
    for first in range(0, side, chunk):
        layer = ids[first // 32 : (first + chunk) // 32]
        array[first : first + chunk] = layer.repeat(32, 2).repeat(32, 1).repeat(32, 0)
    run = run_isles("measure", path, "--by-label", "--intensity", path, "--with", "std")
    if [line.split(",")[2] for line in run.output.splitlines()[1:]] != ["32768"] * ids.size:
        raise SystemExit("the areas of the cubes are wrong")
    figures = [f"{run.seconds:.2f}", f"{run.seconds / side**3 * 1e9:.2f}", f"{run.mebibytes:.0f}"]
    return ["`measure`", f"{side:,}^3 in chunks of {chunk}^3, by label", *figures]


def write_slide(path: Path, side: int) -> Path:
    """A tiled TIFF of 16 bits with noise and uneven light. Each square has two touching nuclei."""
    rows, cols = np.ogrid[:512, :512]
    squares = (rows % 64 - 32) ** 2 + (abs(cols % 64 - 32) - 10) ** 2
    light = 2000 + 300 * np.sin(rows * np.pi / 256) * np.sin(cols * np.pi / 256)
    noise = np.random.default_rng(0).normal(0, 30, light.shape)
    tile = zlib.compress((light + noise + 3000 * (squares < 144)).astype("<u2").tobytes())
    tiles = (tile for _ in range((-(-side // 512)) ** 2))
    layout = {"shape": (side, side), "dtype": "<u2", "tile": (512, 512), "bigtiff": True}
    tifffile.imwrite(path, tiles, compression="zlib", **layout)
    return path


def slide_rows(scratch: Path, side: int) -> Iterator[list[str]]:
    path, nuclei = write_slide(scratch / "slide.tif", side), str(2 * (side // 64) ** 2)
    job = "--smooth", "2", "--flatten", "51", "--threshold", "otsu", "--fill-holes", "--split"
    what = "16 bits: smooth, flatten, Otsu, fill, split"
    yield row(what, side, nuclei, "count", path, *job)
    yield row(f"{what}, mean", side, nuclei, "measure", path, *job, "--with", "intensity")
    path.unlink()


def outline_row(scratch: Path, side: int) -> list[str]:
    """A disc in each square of 1,024, so that outlines are sparse, as on a map of a coast."""
    rows, cols = np.ogrid[:1024, :side]
    band = (rows - 512) ** 2 + (cols % 1024 - 512) ** 2 < 100**2
    path, out = write_bitmap(scratch / "large.pbm", side, band), scratch / "discs.geojson"
    figures = row("wide discs", side, "", "outline", path, "--dark", "-o", out)
    if out.read_text().count('"Polygon"') != (side // 1024) ** 2:
        raise SystemExit("the outlines of the discs are wrong")
    return figures


def row(what: str, side: int, answer: str, *arguments: str | Path) -> list[str]:
    run = run_isles(*arguments)
    if answer not in run.output.replace("\n", ",").split(","):
        raise SystemExit(f"wanted {answer!r} for {what}, and got {run.output[:200]!r}")
    figures = [f"{run.seconds:.2f}", f"{run.seconds / side**2 * 1e9:.2f}", f"{run.mebibytes:.0f}"]
    return [f"`{arguments[0]}`", f"{side:,} x {side:,}, {what}", *figures]


def rows(scratch: Path) -> Iterator[list[str]]:
    path, out = scratch / "large.pbm", scratch / "labels.npy"
    for side in (16_384, 32_768, 65_536):
        blobs = str((side // PITCH) ** 2)
        yield row("small blobs", side, blobs, "count", write_blobs(path, side), "--dark")

    side = 16_384
    yield row("small blobs", side, "", "label", write_blobs(path, side), "--dark", "-o", out)
    centres = np.load(out, mmap_mode="r")[7::PITCH, 7::PITCH]
    if not np.array_equal(centres.ravel(), np.arange(centres.size) + 1):
        raise SystemExit("the labels of the blobs are wrong")
    out.unlink()

    yield cleaning_row(scratch, 32_768)
    yield from slide_rows(scratch, 40_000)
    yield outline_row(scratch, 32_768)
    yield zarr_row(scratch, 1024, 128)

    side = 4000
    write_bitmap(path, side, checkerboard(side)[:2])
    flags = "--dark", "--fill-holes", "--max-memory", "64M"
    yield row("holes of a checkerboard, limit 64 MiB", side, "1", "count", path, *flags)

    side = 46_341
    write_bitmap(path, side, np.ones((1, side), bool))
    yield row("all foreground", side, str(side**2), "measure", path, "--dark")

    side, path = 10_000, scratch / "room.in"
    for what, floor in (("open room", np.ones((side, side), bool)), ("spiral", spiral(side))):
        tiles = np.where(floor, np.uint8(ord(".")), np.uint8(ord("#")))
        tiles[0, 0] = ord("@")
        path.write_bytes(as_case("reach", tiles))
        yield row(what, side, str(np.count_nonzero(floor)), "reach", path)
