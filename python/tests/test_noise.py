"""The command on camera noise, held and streamed."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import isles

NOISE = np.random.default_rng(1).normal(100, 5, (128, 128))
DISC = np.hypot(*(np.indices(NOISE.shape) - 64)) < 8


@pytest.mark.parametrize("contrast", [0, 50])
@pytest.mark.parametrize("shape", [(1100, 1000), (110, 100, 100)])
def test_slabs_give_the_answer_of_the_whole_grid(command, rng, shape, contrast):
    """The faint object lies in the second slab. `--join 0` holds the grid and changes nothing."""
    image = rng.normal(100, 5, shape)
    image[(slice(-9, -1),) * image.ndim] += contrast
    np.save("well.npy", image.astype(np.uint8))
    warns = None if contrast else "only noise"
    streamed = command("count well.npy --threshold otsu", warns=warns).stdout
    assert command("count well.npy --threshold otsu --join 0", warns=warns).stdout == streamed
    assert int(streamed) == (contrast > 0)


@pytest.mark.parametrize("method", ["otsu", "li", "triangle", "otsu --smooth 2", "otsu --dark"])
def test_noise_of_other_kinds_has_no_regions(command, rng, method):
    Image.fromarray(NOISE.round().astype("u1")).save("lossy.jpg")
    np.save("rows.npy", NOISE + rng.normal(0, 2, (128, 1)))
    np.save("photons.npy", rng.poisson(0.1, NOISE.shape).astype("u2"))
    np.save("blurred.npy", ndimage.gaussian_filter(NOISE, 0.7))
    for name in ["lossy.jpg", "rows.npy", "photons.npy", "blurred.npy"]:
        assert command(f"count {name} --threshold {method}", warns="only noise").stdout == "0\n"


@pytest.mark.parametrize("shape", [(40, 50), (200, 200), (30, 40, 40)])
@pytest.mark.parametrize("sigma", [1, 1.5, 2])
def test_a_fine_porous_medium_is_no_noise(rng, shape, sigma):
    field = ndimage.gaussian_filter(rng.normal(size=shape), sigma)
    assert np.array_equal(isles.threshold(field, "otsu"), field > isles.otsu(field))


@pytest.mark.parametrize("method", ["otsu", "li", "triangle"])
def test_a_hot_pixel_is_all_that_stands_out(command, method):
    image = NOISE.copy()
    image[5, 5] = 255
    np.save("a.npy", image)
    assert command(f"measure a.npy --threshold {method}").column("area") == [1]


@pytest.mark.parametrize("dtype", ["u1", "f4"])
@pytest.mark.parametrize(
    ("contrast", "flags"),
    [(30, ""), (-30, "--dark"), (30, "--flatten 31"), (5, "--smooth 2"), (-5, "--smooth 2 --dark")],
)
def test_one_faint_object_is_found(command, dtype, contrast, flags):
    np.save("a.npy", (NOISE + contrast * DISC).astype(dtype))
    [area] = command(f"measure a.npy --threshold otsu {flags}").column("area")
    assert 0.5 < area / DISC.sum() < 1.1


@pytest.mark.parametrize("dtype", ["u1", "f4"])
def test_a_raised_threshold_is_the_same_however_the_grid_is_read(command, dtype):
    image = (NOISE + 30 * DISC).astype(dtype)[:, :120]
    np.save("c.npy", image)
    np.save("f.npy", np.asfortranarray(image))
    runs = [f"{name}.npy {flags}" for name in "cf" for flags in ["", "--join 0", "--smooth 0"]]
    [area] = {command(f"measure {run} --threshold otsu").column("area")[0] for run in runs}
    assert 150 < area <= DISC.sum()


def test_an_object_within_the_noise_needs_a_blur(command):
    np.save("a.npy", NOISE + 12 * DISC)
    command("count a.npy --threshold otsu", fails="--smooth")
    assert command("count a.npy --threshold otsu --smooth 2").stdout == "1\n"
