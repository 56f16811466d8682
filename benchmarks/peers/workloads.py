"""The grids to time: made up, shipped with scikit-image, or read from the user's folders."""

import gzip
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import skimage
import tifffile
from PIL import Image
from scipy import ndimage

SIDE = 2048
SHIPPED = ["brick", "camera", "coins", "grass", "gravel", "hubble_deep_field", "page", "text"]


@dataclass
class Workload:
    """A bool mask, or an integer grid that is labelled by value."""

    group: str
    name: str
    pixels: np.ndarray

    @property
    def by_value(self) -> bool:
        return self.pixels.dtype != bool


def noise(density: float, grain: int, side: int = SIDE) -> np.ndarray:
    coarse = np.random.default_rng(0).random((side // grain,) * 2, dtype=np.float32) < density
    return coarse.repeat(grain, axis=0).repeat(grain, axis=1)


def spiral(side: int) -> np.ndarray:
    """One corridor, a pixel wide, from the corner to the middle."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1]).astype(np.int16)
    rings = np.minimum.outer(inward, inward) % 2 == 0
    # Each ring is cut just below its first corner, and joined to the next one there.
    corners = np.arange(0, side // 2 - 2, 2)
    rings[corners + 1, corners] = False
    rings[corners + 2, corners + 1] = True
    return rings


def smooth(shape: tuple[int, ...], sigma: float) -> np.ndarray:
    return ndimage.gaussian_filter(np.random.default_rng(0).random(shape, np.float32), sigma)


def classes(field: np.ndarray, count: int) -> np.ndarray:
    cuts = np.quantile(field, np.arange(1, count) / count)
    return (np.digitize(field, cuts) + 1).astype(np.uint8)


def shipped(name: str) -> np.ndarray:
    picture = getattr(skimage.data, name)()
    grey = skimage.color.rgb2gray(picture) if picture.ndim == 3 else picture
    return grey > skimage.filters.threshold_otsu(grey)


def default() -> Iterator[Workload]:
    for name in SHIPPED:
        yield Workload("pictures", name, shipped(name))
    for grain in (1, 4, 16):
        for percent in range(10, 100, 10):
            yield Workload("noise", f"{percent}%, grain {grain}", noise(percent / 100, grain))
    rows, cols = np.ogrid[:SIDE, :SIDE]
    yield Workload("worst cases", "checkerboard", (rows + cols) % 2 == 0)
    yield Workload("worst cases", "spiral", spiral(SIDE))
    yield Workload("worst cases", "comb", (cols % 2 == 0) | (rows == SIDE - 1))
    for sigma in (2, 6):
        field = smooth((256,) * 3, sigma)
        for percent in (20, 50):
            mask = field < np.quantile(field, percent / 100)
            yield Workload("smooth volumes", f"{percent}%, sigma {sigma}", mask)
    for sigma in (1, 4, 16):
        yield Workload("class maps", f"sigma {sigma}", classes(smooth((SIDE, SIDE), sigma), 8))
    bands = (rows[:1000] + cols[:, :1000]) // 2 + 1
    yield Workload("class maps", "diagonal bands", bands.astype(np.uint16))


def read(path: Path) -> np.ndarray:
    if path.name.endswith((".npy", ".npy.gz")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return np.load(file)
    with Image.open(path) as picture:
        if getattr(picture, "n_frames", 1) > 1:
            return tifffile.imread(path)
        return np.array(picture if len(picture.getbands()) == 1 else picture.convert("L"))


def folder(path: Path) -> Iterator[Workload]:
    """A file of two values is a mask of the rarer one. Any other is labelled by value."""
    for file in sorted(path.iterdir()):
        try:
            pixels = read(file)
        except (OSError, ValueError) as error:
            print(f"skipping {file.name}: {error}", file=sys.stderr)
            continue
        bright = pixels == pixels.max()
        if (bright | (pixels == pixels.min())).all():
            pixels = bright if bright.mean() < 0.5 else ~bright
        yield Workload(path.resolve().name, file.name, pixels)
