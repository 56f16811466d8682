"""The rendered pictures, as cameras and editors would save them, and windows cut from them."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]
Indices = NDArray[np.int64]

# The renderer's pictures in perspective have this shape. The others are flat scenes.
SNAPSHOT = (256, 256, 3)
# What lies beyond the frame.
BACKDROP = (128, 128, 128)
MOST_DICE = 48
# The rows of a die's truth. Each has an x and a y, but the first has the width and the pip radius.
SIZE, CENTRE, OUTLINE, PIPS = 0, 1, slice(2, 66), slice(66, 75)


@dataclass
class Pictures:
    pixels: list[Pixels]
    # By picture, die, row and axis. NaN stands for no die, and for no pip in view.
    truth: Floats

    @classmethod
    def load(cls, folder: Path) -> "Pictures":
        cache = folder / "developed.pickle"
        if not cache.exists():
            paths = sorted(folder.glob("*.txt"), key=lambda path: int(path.stem))
            pixels, truth = zip(*map(develop, paths), strict=True)
            with cache.open("wb") as file:
                pickle.dump((list(pixels), np.stack(truth)), file, protocol=5)
        with cache.open("rb") as file:
            return cls(*pickle.load(file))

    def cut(
        self, which: Indices, places: Floats, side: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Windows at `places` (x, y and step), turned and recoloured at random.

        Returns their colours, and the matrices from each picture's points to its window's.
        """
        count = len(which)
        # Some pictures are stored on their side.
        quarters = rng.integers(4, size=count) * (rng.random(count) < 0.25)
        angle = rng.normal(0, 0.1, count) * rng.integers(2, size=count) + quarters * np.pi / 2
        mirror, cos, sin = rng.choice([-1, 1], count), np.cos(angle), np.sin(angle)
        turn = np.array([[mirror * cos, -mirror * sin], [sin, cos]]).transpose(2, 0, 1)
        turn /= places[:, 2, None, None]
        maps = np.concatenate([turn, (side - 1) / 2 - turn @ places[:, :2, None]], axis=2)
        windows = [
            warp(self.pixels[index], matrix, step, side)
            for index, matrix, step in zip(which, maps, places[:, 2], strict=True)
        ]
        return recolour(np.stack(windows), rng), maps.astype(np.float32)


def develop(path: Path) -> tuple[Pixels, Floats]:
    rng = np.random.default_rng(int(path.stem))
    pixels = cv2.imread(str(path.with_suffix(".ppm")), cv2.IMREAD_COLOR_RGB)
    truth = np.full((MOST_DICE, PIPS.stop, 2), np.nan, np.float32)
    for die, line in zip(truth, path.read_text().splitlines(), strict=False):
        rows = np.array(line.split(), np.float32).reshape(-1, 2)
        die[: len(rows)] = rows
    shape, width = np.array(pixels.shape[1::-1]), np.nan_to_num(truth[0, SIZE, 0], nan=60)
    pips = truth[:, PIPS]
    pips[((pips < -0.5) | (pips > shape - 0.5)).any(axis=2)] = np.nan
    if pixels.shape != SNAPSHOT:
        return pixels, truth

    if rng.random() < 0.2:
        # A thumbnail that somebody has enlarged again.
        small, large = rng.uniform(11, 19), min(width, rng.uniform(20, 32))
        pixels = saved(resized(pixels, shape * max(small / width, 0.25), cv2.INTER_AREA), rng)
        scale, method = max(large / width, 0.4), rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])
    else:
        scale = min(1, rng.uniform(15, 28) / width) if rng.random() < 0.35 else 1
        method = cv2.INTER_AREA
    stretch = rng.uniform(1, 1.8) ** 0.5 if rng.random() < 0.3 else 1
    pixels = resized(pixels, shape * scale * rng.permutation([stretch, 1 / stretch]), method)
    size = np.array(pixels.shape[1::-1])
    truth[:, SIZE] *= np.sqrt(np.prod(size / shape))
    truth[:, CENTRE:] = (truth[:, CENTRE:] + 0.5) * size / shape - 0.5
    return saved(pixels, rng), truth


def resized(pixels: Pixels, size: Floats, method: int) -> Pixels:
    return cv2.resize(pixels, np.rint(size).astype(int), interpolation=int(method))


def saved(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Perhaps sharpened, and perhaps compressed."""
    if rng.random() < 0.3:
        amount, soft = rng.uniform(0.3, 1.3), cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.8, 2))
        pixels = cv2.addWeighted(pixels, 1 + amount, soft, -amount, 0)
    if rng.random() < 0.7:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))]
        file = cv2.imencode(".jpg", pixels[..., ::-1], quality)[1]
        pixels = cv2.imdecode(file, cv2.IMREAD_COLOR_RGB)
    return pixels


def warp(pixels: Pixels, matrix: Floats, step: float, side: int) -> Pixels:
    """Averages several samples to a pixel where the step is long, as halving the picture does."""
    fine = 1 if step < 1.5 else 2 if step < 3 else 4
    if fine > 1:
        matrix = matrix * fine + [0, 0, (fine - 1) / 2]
    window = cv2.warpAffine(pixels, matrix, (side * fine,) * 2, borderValue=BACKDROP)
    return cv2.resize(window, (side, side), interpolation=cv2.INTER_AREA) if fine > 1 else window


def recolour(windows: Pixels, rng: np.random.Generator) -> Floats:
    count = len(windows)
    grey = np.array([0.299, 0.587, 0.114])[:, None]
    saturation = (rng.uniform(0.6, 1.3, count) * (rng.random(count) > 0.35))[:, None, None]
    mix = (grey + saturation * (np.eye(3) - grey)) * rng.uniform(0.7, 1.25, (count, 1, 1))
    colours = windows.reshape(count, -1, 3).astype(np.float32) @ mix.astype(np.float32)
    return colours.clip(0, 255, out=colours).reshape(windows.shape)


def moved(points: Floats, maps: Floats) -> Floats:
    """A list of points for each window, in that window's pixels."""
    return points @ maps[:, :, :2].transpose(0, 2, 1) + maps[:, None, :, 2]
