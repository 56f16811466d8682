"""What each network is shown, and how its answers are scored.

The constants here have twins in crates/isles-photo, and in the renderer's training.rs.
"""

import cv2
import numpy as np
import torch
from networks import Finder, Reader
from pictures import BACKDROP, CENTRE, OUTLINE, PIPS, SIZE, Floats, Indices, Pictures, moved
from torch import Tensor, from_numpy
from torch.nn import functional

CELL, FINDER_WIDTH = 8, 16
WINDOW, READER_WIDTH = 48, 21
DIRECTIONS = 16
NO_DIE = 10
FLAT_EVERY = 5


class FinderLesson:
    BATCH, SIDE = 32, 96

    def __init__(self, pictures: Pictures) -> None:
        self.pictures = pictures
        self.shapes = np.array([pixels.shape[1::-1] for pixels in pictures.pixels])

    def loss(self, finder: Finder, rng: np.random.Generator) -> Tensor:
        which = rng.integers(len(self.shapes), size=self.BATCH)
        truth = self.pictures.truth[which, :, : OUTLINE.start]
        step = np.nan_to_num(truth[:, 0, SIZE, 0], nan=30) / FINDER_WIDTH
        step = (step * np.exp(rng.normal(0, 0.35, self.BATCH))).clip(0.9, 12)
        step[::6] = rng.uniform(0.9, 2, len(step[::6]))
        room = (self.shapes[which] - 0.8 * self.SIDE * step[:, None]).clip(20)
        middle = self.shapes[which] / 2 + room * rng.uniform(-0.5, 0.5, room.shape)
        colours, maps = self.pictures.cut(which, np.c_[middle, step], self.SIDE, rng)

        cells = np.mgrid[: self.SIDE : CELL, : self.SIDE : CELL][::-1].reshape(2, -1).T + 0.5
        widths = np.nan_to_num(truth[:, :, SIZE, 0] / step[:, None], nan=1)
        centres = np.nan_to_num(moved(truth[:, :, CENTRE], maps), nan=1e4)
        centres[(widths < 7) | (widths > 34)] = 1e4
        nearest = (np.square(centres).sum(2)[:, None] - 2 * cells @ centres.swapaxes(1, 2)).argmin(
            2
        )
        rows = np.arange(self.BATCH)[:, None]
        offset, width = centres[rows, nearest] - cells, widths[rows, nearest]
        distance = np.linalg.norm(offset, axis=2)
        is_near = distance < 0.45 * width + 2
        is_on = (abs(offset).max(2) <= CELL / 2) | (distance < 0.28 * width)
        is_die = is_on & (width > 9.5) & (width < 24)
        pose = np.dstack([offset / CELL, 2 * np.log(width / FINDER_WIDTH)])

        answer = finder(from_numpy(colours)).flatten(1, 2)
        weights = from_numpy(2.0 * is_die + ~(is_near | is_die)).float()
        odds = functional.binary_cross_entropy_with_logits(
            answer[..., 0], from_numpy(is_die).float(), weights, reduction="sum"
        )
        errors = (answer[..., 1:4] - from_numpy(pose).float())[from_numpy(is_near | is_die)]
        return (odds + errors.abs().sum()) / (4 * self.BATCH)


def proposals(finder: Finder, pictures: Pictures) -> Floats:
    """Rows of picture, x, y and width, for what the finder sees in every third picture."""
    found = []
    for index in range(0, len(pictures.pixels), 3):
        pixels = pictures.pixels[index]
        for scale in 1, 2, 4, 8, 16:
            # Every new shape costs a compilation, so there are to be few.
            below, beside = -np.array(pixels.shape[:2]) % 32
            pixels = np.pad(pixels, [(0, below), (0, beside), (0, 0)], constant_values=BACKDROP[0])
            with torch.no_grad():
                answer = finder(from_numpy(pixels)[None].float())[0].numpy()
            rows, cols = np.nonzero(answer[..., 0] > -2.5)
            pose = answer[rows, cols, 1:4]
            centres = (CELL * (np.c_[cols, rows] + pose[:, :2]) + 1) * scale - 0.5
            widths = FINDER_WIDTH * np.exp(pose[:, 2] / 2) * scale
            found.append(np.c_[np.full(len(rows), index), centres, widths])
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.concatenate(found).astype(np.float32)


def draw(losses: Floats, least: float, count: int, rng: np.random.Generator) -> Indices:
    """Random indices, each the likelier for a greater loss."""
    pool = rng.integers(len(losses), size=20 * count)
    weights = least + losses[pool].clip(max=1)
    return rng.choice(pool, count, replace=False, p=weights / weights.sum())


class ReaderLesson:
    """Shows dice, the finder's mistakes, and places just beside dice or of the wrong size."""

    DICE, MISTAKES, MISSES = 84, 34, 10

    def __init__(self, pictures: Pictures, proposed: Floats) -> None:
        self.pictures = pictures
        self.poses = np.dstack([pictures.truth[:, :, CENTRE], pictures.truth[:, :, SIZE, 0]])
        which, nth = np.nonzero(~np.isnan(self.poses[..., 0]))
        # Plain dice seen from above are few among the pictures, but must hardly ever be misread.
        repeats = np.where(which % FLAT_EVERY == 0, 3, 1)
        self.dice = np.c_[which, self.poses[which, nth]].repeat(repeats, axis=0)
        # A whole picture, with dice for pips, is easily taken for a die that fills the frame.
        shapes = np.array([pixels.shape[1::-1] for pixels in pictures.pixels])
        wholes = np.c_[np.arange(len(shapes)), shapes / 2, 0.9 * shapes.min(1)]
        proposed = np.concatenate([proposed, wholes, wholes])
        parts = np.array_split(proposed, 100)
        misfits = [self.nearest(part[:, 0].astype(int), part[:, 1:])[1] for part in parts]
        self.mistakes = proposed[np.concatenate(misfits) > 1.5]
        # The loss when each was last shown. Those that the reader got wrong come up more often.
        self.losses = np.full(len(self.dice), 0.5), np.full(len(self.mistakes), 0.3)

    def nearest(self, which: Indices, poses: Floats) -> tuple[Indices, Floats]:
        """The die that each pose fits best, and the misfit: up to 1 is on it, over 1.5 off."""
        dice, poses = self.poses[which], poses[:, None]
        shift = np.linalg.norm(dice[..., :2] - poses[..., :2], axis=2) / dice[..., 2]
        misfit = np.maximum(shift / 0.33, abs(np.log(dice[..., 2] / poses[..., 2])) / 0.4)
        misfit = np.nan_to_num(misfit, nan=9)
        return misfit.argmin(1), misfit.min(1)

    def loss(self, reader: Reader, rng: np.random.Generator) -> Tensor:
        dice = draw(self.losses[0], 0.4, self.DICE, rng)
        mistakes = draw(self.losses[1], 0.03, self.MISTAKES, rng)
        misses = rng.integers(len(self.dice), size=self.MISSES)
        shown = np.concatenate([self.dice[dice], self.mistakes[mistakes], self.dice[misses]])
        which, poses = shown[:, 0].astype(int), shown[:, 1:]
        jitter = rng.normal(size=poses.shape) * rng.uniform(0.02, 0.15, (len(poses), 1))
        jitter[-self.MISSES :] = rng.normal(0, 0.5, (self.MISSES, 3))
        poses[:, :2] += jitter[:, :2] * poses[:, 2:]
        poses[:, 2] *= np.exp(1.2 * jitter[:, 2])
        colours, maps = self.pictures.cut(which, poses / [1, 1, READER_WIDTH], WINDOW, rng)
        verdict, pip_map = reader(from_numpy(colours))

        nth, misfit = self.nearest(which, poses)
        truth = self.pictures.truth[which, nth]
        values = np.where(misfit > 1.5, NO_DIE, (~np.isnan(truth[:, PIPS, 0])).sum(1))
        is_clear, is_near = (misfit <= 1) | (misfit > 1.5), misfit <= 1.5
        odds = from_numpy(is_clear) * functional.cross_entropy(
            verdict[:, : NO_DIE + 1], from_numpy(values), reduction="none"
        )
        self.losses[0][dice] = odds.detach().numpy()[: self.DICE]
        self.losses[1][mistakes] = odds.detach().numpy()[self.DICE : -self.MISSES]

        points = moved(truth[is_near], maps[is_near])
        angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
        offsets = (points - (WINDOW - 1) / 2) / READER_WIDTH
        reaches = (offsets[:, OUTLINE] @ [np.cos(angles), np.sin(angles)]).max(1)
        growth = np.log(truth[is_near, SIZE, 0] / poses[is_near, 2])
        wanted = from_numpy(4 * np.c_[offsets[:, CENTRE], growth, reaches - 0.6]).float()
        errors = (verdict[is_near, NO_DIE + 1 :][:, : 3 + DIRECTIONS] - wanted).abs()

        pips = from_numpy(np.nan_to_num(points[:, PIPS], nan=1e3))
        bells = (-((pips[..., None] - torch.arange(0.5, WINDOW, 2)) ** 2) / 3).exp()
        spots = (bells[:, :, 1].mT @ bells[:, :, 0]).clamp(max=1)
        spotting = functional.binary_cross_entropy_with_logits(pip_map[is_near], spots)
        return odds.mean() + 0.7 * errors[:, :3].mean() + 1.5 * errors[:, 3:].mean() + 25 * spotting
