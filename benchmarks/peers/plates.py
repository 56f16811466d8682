"""The measures of a plate, and a whole plate from its stains to one row for each well."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import skimage.measure
import tifffile
from scipy import ndimage, spatial

import isles

from .batches import nuclei
from .label_images import touching_cells
from .process import ISLES
from .race import Race
from .workloads import SIDE

REGIONS = 5000
PERCENTS = [10, 50, 90]
WELLS, WELL_SIDE = 96, 512
GROW, POSITIVE = 8, 900

SCRIPT = f"""
import csv, sys
from pathlib import Path
import numpy as np, tifffile
from skimage import filters, measure, segmentation

plate, out = map(Path, sys.argv[1:])
with open(out / "cytoplasm.csv", "w") as cells, open(out / "wells.csv", "w") as wells:
    cells, wells = csv.writer(cells), csv.writer(wells)
    cells.writerow(["file", "label", "area", "mean"])
    wells.writerow(["file", "count", "area_p50", "share"])
    for path in sorted(plate.glob("*_d0.tif")):
        dna, marker, body = (tifffile.imread(str(path)[:-5] + f"{{n}}.tif") for n in range(3))
        nuclei = measure.label(dna > filters.threshold_otsu(dna))
        inside = body > filters.threshold_otsu(body)
        rings = segmentation.expand_labels(nuclei, {GROW}) * (inside & (nuclei == 0))
        table = measure.regionprops_table(rings, body, ["label", "area", "intensity_mean"])
        cells.writerows([path, *row] for row in zip(*(it.tolist() for it in table.values())))
        table = measure.regionprops_table(nuclei, marker, ["area", "intensity_mean"])
        share = np.mean(table["intensity_mean"] > {POSITIVE})
        wells.writerow([path, len(table["area"]), np.median(table["area"]), share])
"""


def apart(side: int, count: int) -> np.ndarray:
    """Cells with a gap between any two."""
    labels = touching_cells((side, side), count)
    return labels * (ndimage.minimum_filter(labels, 5) == ndimage.maximum_filter(labels, 5))


def percentiles(labels: np.ndarray, workload: str) -> Race:
    stain = np.random.default_rng(0).integers(0, 2**16, labels.shape, np.uint16)
    names = [f"p{percent}" for percent in PERCENTS]

    def theirs() -> list[np.ndarray]:
        regions = skimage.measure.regionprops(labels, stain)
        return [np.percentile(one.image_intensity[one.image], PERCENTS) for one in regions]

    return Race(
        work="three percentiles",
        group="plates",
        workload=workload,
        ours=lambda: isles.measure(labels, by_label=True, intensity=stain, extra=names, threads=1),
        peers={"scikit-image": theirs},
        agree=lambda ours, theirs: np.allclose(
            [ours[name] for name in names], np.transpose(theirs)
        ),
    )


def nearest(labels: np.ndarray, workload: str) -> Race:
    def theirs() -> np.ndarray:
        """Asks for ever more neighbours, of those pixels that might yet better their region."""
        cross = ndimage.generate_binary_structure(2, 1)
        least = ndimage.minimum_filter(labels, footprint=cross)
        is_edge = (labels > 0) & (least != ndimage.maximum_filter(labels, footprint=cross))
        points, owners = np.argwhere(is_edge), labels[is_edge]
        tree, best = spatial.cKDTree(points), np.full(labels.max() + 1, np.inf)
        asked, neighbours = np.arange(len(points)), 16
        while len(asked):
            distances, found = tree.query(points[asked], min(neighbours, len(points)))
            is_other = owners[found] != owners[asked, None]
            np.minimum.at(best, owners[asked], np.where(is_other, distances, np.inf).min(axis=1))
            asked, neighbours = asked[distances[:, -1] < best[owners[asked]]], 4 * neighbours
        return best[np.unique(owners)]

    return Race(
        work="the nearest region",
        group="plates",
        workload=workload,
        ours=lambda: isles.measure(labels, by_label=True, extra="nearest", threads=1),
        peers={"SciPy": theirs},
        agree=lambda ours, theirs: np.allclose(ours["nearest_distance"], theirs),
    )


def plate(scratch: Path) -> Race:
    rng = np.random.default_rng(0)
    wells, ours, theirs = folders = [scratch / name for name in ("plate", "ours", "theirs")]
    for folder in folders:
        folder.mkdir()
    for well in range(WELLS):
        dna = nuclei(rng, WELL_SIDE)
        stains = dna, dna * nuclei(rng, WELL_SIDE), cv2.dilate(dna, np.ones((11, 11), np.uint8))
        for number, stain in enumerate(stains):
            light = cv2.GaussianBlur(stain * np.float32(2000), (0, 0), 1.5) + 400
            grey = light + 40 * rng.standard_normal(light.shape, np.float32)
            tifffile.imwrite(wells / f"{well:02}_d{number}.tif", grey.astype(np.uint16))

    def commands() -> Path:
        masks, bodies = ours / "nuclei", ours / "bodies"
        dna, body = (sorted(wells.glob(f"*_d{number}.tif")) for number in (0, 2))
        cytoplasm = ["--grow", str(GROW), "--inside", bodies / "{stem}.tif"]
        cytoplasm += ["--minus", masks / "{stem}.tif", "--intensity", wells / "{stem}_d2.tif"]
        summary = ["--intensity", wells / "{stem}_d1.tif", "--share", f"mean>{POSITIVE}"]
        for arguments in (
            ["clean", *dna, "--threshold", "otsu", "-o", masks / "{stem/_d0/}.tif"],
            ["clean", *body, "--threshold", "otsu", "-o", bodies / "{stem/_d2/}.tif"],
            ["measure", masks, *cytoplasm, "-o", ours / "cytoplasm.csv"],
            ["summary", masks, *summary, "--of", "area", "-o", ours / "wells.csv"],
        ):
            subprocess.run([ISLES, *arguments], check=True)
        return ours

    def script() -> Path:
        subprocess.run([sys.executable, "-c", SCRIPT, wells, theirs], check=True)
        return theirs

    def agree(*folders: Path) -> bool:
        def column(table: str, name: str) -> Iterator[np.ndarray]:
            return (np.genfromtxt(it / table, delimiter=",", names=True)[name] for it in folders)

        # A pixel that is as near to two nuclei may go to either.
        areas = [areas.sum() for areas in column("cytoplasm.csv", "area")]
        names = ("count", "area_p50", "share")
        return areas[0] == areas[1] and all(np.allclose(*column("wells.csv", it)) for it in names)

    return Race(
        work="three stains to nuclei, cytoplasm and a summary, whole processes",
        group="plates",
        workload=f"{WELLS} wells of {WELL_SIDE} x {WELL_SIDE}",
        ours=commands,
        peers={"scikit-image": script},
        agree=agree,
    )


def races(scratch: Path) -> Iterator[Race]:
    for times in (1, 10):
        side, count = round(SIDE * times**0.5), REGIONS * times
        labels, workload = apart(side, count), f"{count} in {side} x {side}"
        yield percentiles(labels, workload)
        yield nearest(labels, workload)
    yield plate(scratch)
