"""The command on camera noise, held and streamed."""

import numpy as np
import pytest


@pytest.mark.parametrize("contrast", [0, 10])
@pytest.mark.parametrize("shape", [(1100, 1000), (110, 100, 100)])
def test_slabs_give_the_answer_of_the_whole_grid(command, rng, shape, contrast):
    """The faint object lies in the second slab. `--join 0` holds the grid and changes nothing."""
    image = rng.normal(100, 5, shape)
    image[(slice(-9, -1),) * image.ndim] += contrast
    np.save("well.npy", image.astype(np.uint8))
    warns = None if contrast else "only noise"
    streamed = command("count well.npy --threshold otsu", warns=warns).stdout
    assert command("count well.npy --threshold otsu --join 0", warns=warns).stdout == streamed
    assert (int(streamed) > 0) == (contrast > 0)
