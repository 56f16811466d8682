"""Keeping the largest piece of each organ, from one NIfTI file to another, as a whole process."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nibabel
import numpy as np

from .process import ISLES
from .race import Race

SHAPE = 512, 512, 200
CLASSES = 30
SPECKS = 12

# Each organ is labelled within its own box, which is the quickest way that SciPy offers.
SCRIPT = """
import sys
import nibabel, numpy as np
from scipy import ndimage

image = nibabel.load(sys.argv[1])
pixels = np.asarray(image.dataobj).T
for value, box in enumerate(ndimage.find_objects(pixels), 1):
    if box is not None:
        labels, _ = ndimage.label(pixels[box] == value, np.ones((3, 3, 3)))
        largest = np.bincount(labels.ravel())[1:].argmax() + 1
        pixels[box][(labels != 0) & (labels != largest)] = 0
nibabel.Nifti1Image(pixels.T, image.affine, image.header).to_filename(sys.argv[2])
"""


def segmentation() -> np.ndarray:
    """An ellipsoid for each class, and the stray specks that a network leaves over the scan."""
    rng, shape = np.random.default_rng(0), np.array(SHAPE)
    pixels = np.zeros(SHAPE, np.uint8, order="F")
    for value in range(1, CLASSES + 1):
        organ = (shape * rng.uniform(0.04, 0.14, 3)).astype(int)
        for radii in [organ, *rng.integers(1, 4, (SPECKS, 3))]:
            centre = rng.integers(radii, shape - radii)
            box = tuple(slice(at - r, at + r + 1) for at, r in zip(centre, radii, strict=True))
            i, j, k = np.ix_(*(np.linspace(-1, 1, 2 * radius + 1) for radius in radii))
            pixels[box][i**2 + j**2 + k**2 <= 1] = value
    return pixels


def races(scratch: Path) -> Iterator[Race]:
    scan, ours, theirs = (scratch / f"{name}.nii.gz" for name in ("organs", "ours", "theirs"))
    nibabel.Nifti1Image(segmentation(), np.diag([0.8, 0.8, 2.5, 1])).to_filename(scan)

    def run(*command: str | Path) -> Path:
        subprocess.run(command, check=True)
        return Path(command[-1])

    def agree(*paths: Path) -> bool:
        one, other = map(nibabel.load, paths)
        return np.array_equal(one.dataobj, other.dataobj) and np.allclose(one.affine, other.affine)

    yield Race(
        work="largest piece of each class, whole process",
        group="NIfTI",
        workload=f"{' x '.join(map(str, SHAPE))}, {CLASSES} classes",
        ours=lambda: run(ISLES, "clean", scan, "--by-value", "--largest-per-value=1", "-o", ours),
        peers={"nibabel and SciPy": lambda: run(sys.executable, "-c", SCRIPT, scan, theirs)},
        agree=agree,
    )
