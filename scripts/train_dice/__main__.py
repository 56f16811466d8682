"""Trains the networks that read dice in photographs, on rendered pictures alone.

docs/dice-photos.md gives the commands. Each round takes a few minutes on one core and is saved
beside the pictures, so a run that is stopped goes on where it was.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from lessons import FinderLesson, ReaderLesson, proposals
from networks import Finder, Layer, Reader, to_bytes
from pictures import Pictures
from torch import nn

WEIGHTS = Path(__file__).parents[2] / "crates/isles-photo/src"

# The steps of a round, and those in which the learning rate first rises.
STEPS, WARM_UP = 3000, 30
# The learning rate at the start, and at the end of each round.
RATES = {
    "finder": [0.005, 0.004, 0.002, 0.0],
    "reader": [0.005, 0.0045, *np.linspace(0.004, 0, 11).tolist()],
}


def train(
    network: nn.Module,
    lesson: FinderLesson | ReaderLesson,
    rates: tuple[float, float],
    seed: int,
) -> float:
    """Runs one round, and returns its mean loss."""
    hidden = [
        layer.weight for layer in network.modules() if isinstance(layer, Layer) and layer.norm
    ]
    others = [other for other in network.parameters() if all(other is not one for one in hidden)]
    optimisers = [
        torch.optim.Muon(hidden, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0),
    ]
    rng, total = np.random.default_rng(seed), 0.0
    for step, rate in enumerate(np.linspace(*rates, STEPS).tolist(), 1):
        network.zero_grad()
        with torch.autocast("cpu"):
            loss = lesson.loss(network, rng)
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(1, step / WARM_UP)
            optimiser.step()
        total += loss.item()
    return total / STEPS


def lesson_for(name: str, folder: Path, finder: Finder) -> FinderLesson | ReaderLesson:
    pictures = Pictures.load(folder)
    if name == "finder":
        return FinderLesson(pictures)
    proposed = folder / "proposals.npy"
    if not proposed.exists():
        with torch.autocast("cpu"):
            np.save(proposed, proposals(finder.eval(), pictures))
    return ReaderLesson(pictures, np.load(proposed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the rendered pictures")
    parser.add_argument("--once", action="store_true", help="stop after one round")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    finder = Finder()
    for name, network in ("finder", finder), ("reader", Reader()):
        for nth, rates in enumerate(pairwise(RATES[name])):
            saved = arguments.folder / f"{name}-{nth}.pt"
            if saved.exists():
                network.load_state_dict(torch.load(saved))
                continue
            lesson = lesson_for(name, arguments.folder, finder)
            loss = train(network, lesson, rates, seed=nth)
            torch.save(network.state_dict(), saved)
            (WEIGHTS / f"{name}.bin").write_bytes(to_bytes(network))
            print(f"{name}, round {nth}: loss {loss:.3f}", flush=True)
            if arguments.once:
                return


main()
