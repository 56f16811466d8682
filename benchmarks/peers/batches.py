"""Many small grids: the pages of one array, and the files of one folder."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import tifffile

import isles

from .process import ISLES
from .race import CORES, Race

PAGES, PAGE_SIDE = 1000, 256
FILES, FILE_SIDE = 200, 1024
# The share of a picture that its nuclei would cover if none overlapped.
COVER = 0.2

SCRIPT = """
import csv, sys
from pathlib import Path
import tifffile
from skimage import filters, measure

with open(sys.argv[2], "w", newline="") as file:
    out = csv.writer(file)
    out.writerow(["file", "label", "area", "top", "left", "bottom", "right", "row", "col"])
    for path in sorted(Path(sys.argv[1]).iterdir()):
        grey = tifffile.imread(path)
        labels = measure.label(grey > filters.threshold_otsu(grey))
        table = measure.regionprops_table(labels, properties=["label", "area", "bbox", "centroid"])
        out.writerows([path, *row] for row in zip(*(it.tolist() for it in table.values())))
"""


def nuclei(rng: np.random.Generator, side: int) -> np.ndarray:
    """A mask of scattered discs, of radius 6 to 14."""
    mask = np.zeros((side, side), np.uint8)
    for _ in range(round(COVER * side**2 / (np.pi * 10**2))):
        cv2.circle(mask, rng.integers(0, side, 2).tolist(), int(rng.integers(6, 15)), 1, -1)
    return mask


def pages() -> Race:
    rng = np.random.default_rng(0)
    masks = np.stack([nuclei(rng, PAGE_SIDE) for _ in range(PAGES)])

    def loop(method: int) -> list[tuple[np.ndarray, np.ndarray]]:
        stats = cv2.connectedComponentsWithStatsWithAlgorithm
        return [stats(mask, 8, cv2.CV_32S, method)[2:] for mask in masks]

    def agree(ours: dict[str, np.ndarray], theirs: list[tuple[np.ndarray, np.ndarray]]) -> bool:
        columns = [ours[name].tolist() for name in ("page", "area", "col_start", "row_start")]
        rows = [
            (page, *row)
            for page, (stats, _) in enumerate(theirs)
            for row in stats[1:, [cv2.CC_STAT_AREA, cv2.CC_STAT_LEFT, cv2.CC_STAT_TOP]].tolist()
        ]
        return sorted(zip(*columns, strict=True)) == sorted(rows)

    return Race(
        work="area, box and centroid of each page",
        group="batches",
        workload=f"{PAGES} masks of {PAGE_SIDE} x {PAGE_SIDE}",
        ours=lambda: isles.measure(masks, pages="each", threads=1),
        peers={
            "OpenCV: Spaghetti": lambda: loop(cv2.CCL_SPAGHETTI),
            "OpenCV: SAUF": lambda: loop(cv2.CCL_SAUF),
        },
        agree=agree,
    )


def folder(scratch: Path) -> Iterator[Race]:
    rng, wells = np.random.default_rng(0), scratch / "wells"
    ours, theirs = scratch / "ours.csv", scratch / "theirs.csv"
    wells.mkdir()
    for index in range(FILES):
        light = cv2.GaussianBlur(nuclei(rng, FILE_SIDE) * np.float32(2000), (0, 0), 1.5) + 400
        grey = light + 40 * rng.standard_normal(light.shape, np.float32)
        tifffile.imwrite(wells / f"{index:03}.tif", grey.astype(np.uint16))

    def run(*command: str | Path) -> Path:
        subprocess.run(command, check=True)
        return Path(command[-1])

    def agree(*paths: Path) -> bool:
        read = [np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2, 7, 8)) for path in paths]
        return read[0].shape == read[1].shape and np.allclose(*read)

    for threads in sorted({1, min(len(CORES), 2)}):
        yield Race(
            work=f"a folder to one table, whole process, {threads} of the cores",
            group="batches",
            workload=f"{FILES} TIFFs of {FILE_SIDE} x {FILE_SIDE}",
            ours=lambda: run(ISLES, "measure", wells, "--threshold", "otsu", "-o", ours),
            peers={"scikit-image": lambda: run(sys.executable, "-c", SCRIPT, wells, theirs)},
            agree=agree,
            threads=threads,
        )


def races(scratch: Path) -> Iterator[Race]:
    yield pages()
    yield from folder(scratch)
