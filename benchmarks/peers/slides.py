"""From a grey picture to a table of nuclei: the whole job, its filters, and compressed files."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import diplib as dip
import numpy as np
import tifffile
import zarr

import isles

from .batches import nuclei
from .process import ISLES
from .race import CORES, Race

SIDE = 4096
SIGMA, BOX = 2, 51
THREADS = {1: "1 thread", 2: "2 threads"}


def slide(dtype: type) -> np.ndarray:
    """Blurred discs under uneven light, with noise. 16 bits hold 12, as a camera's do."""
    rng = np.random.default_rng(0)
    light = cv2.GaussianBlur(nuclei(rng, SIDE) * np.float32(2000), (0, 0), 1.5)
    grey = light + np.linspace(400, 900, SIDE) + 60 * rng.standard_normal(light.shape, np.float32)
    return (grey / (16 if dtype == np.uint8 else 1)).clip(0).astype(dtype)


def opencv_mask(grey: np.ndarray, smooth: int = 0, flatten: int | None = None) -> np.ndarray:
    if smooth:
        side = 8 * smooth + 1
        grey = cv2.GaussianBlur(grey, (side, side), smooth, borderType=cv2.BORDER_REPLICATE)
    if flatten:
        grey = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((flatten, flatten), np.uint8))
    return cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def peers_job(grey: np.ndarray, threads: int) -> np.ndarray:
    """OpenCV's filters, holes and distance, and DIPlib's watershed and measures."""
    dip.SetNumberOfThreads(threads)
    outside = np.pad(opencv_mask(grey, SIGMA, BOX).astype(np.uint8), 1)
    cv2.floodFill(outside, None, (0, 0), 2)
    mask = outside[1:-1, 1:-1] != 2
    heights = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    flags = {"high first", "labels"}
    labels = dip.Watershed(heights, mask, connectivity=2, maxDepth=1, flags=flags)
    features = ["Size", "Minimum", "Maximum", "Center", "Mean"]
    return np.asarray(dip.MeasurementTool.Measure(labels, grey, features))


def as_many(ours: dict[str, np.ndarray], theirs: np.ndarray) -> bool:
    """The two cut by different rules, so only the number and the whole area are compared."""
    covered = ours["area"].sum() / theirs[:, 0].sum()
    return 0.8 < len(ours["area"]) / len(theirs) < 1.25 and 0.95 < covered < 1.05


def same_but_for_rounding(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.mean(ours != theirs) < 0.005


def in_memory(grey: np.ndarray) -> Iterator[Race]:
    race = partial(Race, group="slides", workload=f"{SIDE} x {SIDE}, {grey.dtype}")
    for work, filters in (
        ("Otsu", {}),
        ("Smooth and Otsu", {"smooth": SIGMA}),
        ("Flatten and Otsu", {"flatten": BOX}),
    ):
        yield race(
            work=f"{work}, {grey.dtype}",
            ours=partial(isles.threshold, grey, "otsu", threads=1, **filters),
            peers={"OpenCV": partial(opencv_mask, grey, **filters)},
            agree=same_but_for_rounding,
        )
    job = {"threshold": "otsu", "smooth": SIGMA, "flatten": BOX, "fill_holes": True, "split": True}
    for threads in sorted({1, min(len(CORES), 2)}):
        yield race(
            work=f"The whole job, {THREADS[threads]}",
            ours=partial(isles.measure, grey, intensity=grey, threads=threads, **job),
            peers={"OpenCV and DIPlib": partial(peers_job, grey, threads)},
            agree=as_many,
            threads=threads,
        )


def files(grey: np.ndarray, scratch: Path) -> Iterator[Race]:
    """The command is a whole process, and its peer a call in this one."""
    threads, table, level = min(len(CORES), 2), scratch / "slide.csv", 1600

    def command(path: Path) -> Path:
        subprocess.run([ISLES, "measure", path, "--threshold", str(level), "-o", table], check=True)
        return table

    def script(path: Path) -> dict[str, np.ndarray]:
        is_zarr = path.suffix == ".zarr"
        pixels = (
            zarr.open_array(path)[...] if is_zarr else tifffile.imread(path, maxworkers=threads)
        )
        return isles.measure(pixels, threshold=level)

    def agree(ours: Path, theirs: dict[str, np.ndarray]) -> bool:
        return np.array_equal(
            np.genfromtxt(ours, delimiter=",", names=True)["area"], theirs["area"]
        )

    def race(kind: str, layout: str, path: Path, peer: str) -> Race:
        work, peers = f"The command on {kind}, {THREADS[threads]}", {peer: partial(script, path)}
        return Race(work, "slides", layout, partial(command, path), peers, agree, threads=threads)

    for codec in "deflate", "lzw", "zstd":
        for layout, tile in ("strips", None), ("tiles", (256, 256)):
            tifffile.imwrite(scratch / "slide.tif", grey, compression=codec, tile=tile)
            yield race(f"{codec} TIFF", layout, scratch / "slide.tif", "tifffile")
    path = scratch / "slide.zarr"
    for layout, version in ("Blosc", 2), ("zstd", 3):
        codec = {"id": "blosc", "cname": "lz4"} if version == 2 else "auto"
        options = {"chunks": (512, 512), "compressors": codec, "zarr_format": version}
        zarr.create_array(path, data=grey, overwrite=True, **options)
        yield race("Zarr", layout, path, "zarr-python")


def races(scratch: Path) -> Iterator[Race]:
    yield from in_memory(slide(np.uint8))
    grey = slide(np.uint16)
    yield from in_memory(grey)
    yield from files(grey, scratch)
