"""A class map in degrees: its hectares, its simplified polygons, and its FlatGeobuf."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyogrio
import rasterio
import rasterio.features
import shapely

import isles

from .process import ISLES
from .race import Race
from .relating import CLASSES, class_map
from .workloads import SIDE

TOLERANCE = 1.5
PLACES = {
    "EPSG:4326": rasterio.Affine(1 / 12000, 0, 9, 0, -1 / 12000, 60),
    "EPSG:32633": rasterio.Affine(10, 0, 500_000, 0, -10, 6_600_000),
}

SCRIPT = """
import sys
import numpy as np, pyogrio.raw, rasterio, rasterio.features, shapely

with rasterio.open(sys.argv[1]) as file:
    shapes, values = zip(*rasterio.features.shapes(file.read(1), transform=file.transform))
    crs = file.crs.to_string()
shapes = np.array([shapely.geometry.shape(shape) for shape in shapes])
columns = [np.uint8(values), shapely.area(shapes)]
options = {"crs": crs, "geometry_type": "Polygon"}
pyogrio.raw.write(sys.argv[2], shapely.to_wkb(shapes), columns, ["value", "area"], **options)
"""


def simplified(classes: np.ndarray) -> np.ndarray:
    """GDAL has no point where three polygons meet on a straight side, so this may leave gaps."""
    shapes = [shapely.geometry.shape(shape) for shape, _ in rasterio.features.shapes(classes)]
    return shapely.coverage_simplify(shapes, TOLERANCE, simplify_boundary=False)


def races(scratch: Path, side: int = SIDE, binary: Path = ISLES) -> Iterator[Race]:
    classes = class_map(side)
    degrees, metres = files = scratch / "degrees.tif", scratch / "metres.tif"
    for path, (crs, transform) in zip(files, PLACES.items(), strict=True):
        options = {"crs": crs, "transform": transform, "dtype": "uint8", "compress": "deflate"}
        with rasterio.open(path, "w", "GTiff", side, side, 1, **options) as file:
            file.write(classes, 1)
    race = partial(Race, group="maps", workload=f"8 classes in {classes.shape}")

    # Even a summary in pixels weighs the rows of a map in degrees, so the peer's is in metres.
    yield race(
        work="Hectares by class of a map in degrees",
        ours=partial(isles.summary, degrees, unit="ha", **CLASSES),
        peers={"isles: in pixels": partial(isles.summary, metres, **CLASSES)},
        agree=lambda ours, theirs: np.array_equal(ours["count"], theirs["count"]),
    )
    yield race(
        work="Simplified outlines",
        ours=lambda: isles.outline(classes, simplify=TOLERANCE, **CLASSES).ragged(),
        peers={"rasterio and shapely": partial(simplified, classes)},
        agree=lambda ours, theirs: len(ours[1][1]) - 1 == len(theirs),
    )

    def write(out: Path, *command: str | Path) -> Path:
        out.unlink(missing_ok=True)
        subprocess.run([*command, out], check=True)
        return out

    def same_layers(*paths: Path) -> bool:
        ours, theirs = map(pyogrio.read_info, paths)
        return all(ours[key] == theirs[key] for key in ("features", "crs", "total_bounds"))

    flags = ["--by-value", "--background=none", "--connectivity=4", "--threads=1", "-o"]
    script = sys.executable, "-c", SCRIPT, metres
    yield race(
        work="A class map to FlatGeobuf, whole processes",
        ours=partial(write, scratch / "ours.fgb", binary, "outline", metres, *flags),
        peers={"rasterio and pyogrio": partial(write, scratch / "theirs.fgb", *script)},
        agree=same_layers,
    )
