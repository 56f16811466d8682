"""ISLES_SIMD caps the vector code, and never changes an answer."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage

import isles

LEVELS = ["portable", "neon", "avx2", "avx512"]


def run(cap, *command):
    environment = os.environ | {"ISLES_SIMD": cap}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def shown(output):
    return dict(line.split(": ") for line in output.splitlines()[1:])


@pytest.mark.parametrize("cap", LEVELS)
def test_a_level_that_is_lacking_falls_to_the_next_below(binary, cap):
    done = run(cap, binary, "--version", "--verbose")
    assert done.stdout.startswith(f"isles {isles.__version__}\n")
    assert done.stderr == ""
    available = shown(done.stdout)["simd available"].split()
    allowed = [level for level in LEVELS[: LEVELS.index(cap) + 1] if level in available]
    assert shown(done.stdout)["simd"] == allowed[-1]
    python = run(f" {cap.upper()}", sys.executable, "-c", "import isles; isles.show_config()")
    assert (python.stdout, python.stderr) == (done.stdout, "")


def test_an_unknown_level_caps_nothing_and_says_so(binary):
    best = run("", binary, "--verbose", "-V").stdout
    assert shown(best)["simd"] == shown(best)["simd available"].split()[-1]
    python = [sys.executable, "-c", "import isles; isles.show_config()"]
    for command in ([binary, "--version", "--verbose"], python):
        done = run("sse9", *command)
        assert done.stdout == best
        assert 'ISLES_SIMD is "sse9", which has no effect' in done.stderr


def test_a_label_image_that_is_written_past_the_cache(rng):
    side = 1800
    mask = (rng.random((side // 20, side // 4)) < 0.02).repeat(20, 0).repeat(4, 1)[:, 1:].copy()
    expected = ndimage.label(mask, np.ones((3, 3)))[0]
    for threads in (1, 2):
        assert np.array_equal(isles.label(mask, threads=threads)[0], expected)


@pytest.mark.parametrize("seed", [(0, 0), (1500, 1500), (5, 1500)])
def test_floods_in_a_large_picture(seed):
    picture = np.eye(2000, dtype=np.uint8)
    picture[1490:1510, 1490:1510] = 2
    labels = ndimage.label(picture == picture[seed], np.ones((3, 3)))[0]
    assert np.array_equal(isles.flood(picture, seed), labels == labels[seed])
