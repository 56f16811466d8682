"""The drop-ins against SciPy: its results, its exceptions and its own tests."""

import inspect
import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import reference
import scipy.ndimage
from reference import assert_same

from isles import ndimage

WITH_STRUCTURE = ["binary_fill_holes", "label"]


def outcome(function, *arguments, **options):
    """What a call returns and leaves in its arguments, or the type of what it raises."""
    arguments = [a.copy(order="K") if isinstance(a, np.ndarray) else a for a in arguments]
    try:
        result = function(*arguments, **options)
    except Exception as error:
        return type(error)
    parts = result if isinstance(result, tuple) else (result,)
    return result, arguments, [(type(part), getattr(part, "dtype", None)) for part in parts]


def assert_as_scipy(name, *arguments, **options):
    ours, theirs = (getattr(module, name) for module in (ndimage, scipy.ndimage))
    assert_same(outcome(ours, *arguments, **options), outcome(theirs, *arguments, **options))


def symmetric(flags, ndim):
    return np.array([*flags, True, *flags[::-1]], bool).reshape((3,) * ndim)


@pytest.mark.parametrize("name", ndimage.__all__)
def test_signatures(name):
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]
        for function in (getattr(ndimage, name), getattr(scipy.ndimage, name))
    )
    assert ours == theirs


@pytest.mark.parametrize("name", WITH_STRUCTURE)
def test_every_symmetric_structure(rng, name):
    structures = [symmetric(flags, 1) for flags in ([0], [1])]
    structures += [symmetric(flags, 2) for flags in itertools.product((0, 1), repeat=4)]
    structures += [symmetric(rng.random(13) < rng.random(), 3) for _ in range(60)]
    for structure, order in itertools.product(structures, "CF"):
        shape = rng.integers(1, (0, 200, 80, 12)[structure.ndim], structure.ndim)
        mask = np.asarray(rng.random(shape) < rng.uniform(0.3, 0.8), order=order)
        assert_as_scipy(name, mask, structure)


def test_label_numbers_as_scipy_in_any_output(rng):
    for shape in (9, 11), (5, 6, 7), (6, 1, 5):
        mask = rng.random(shape) < 0.4
        for ours, theirs in zip(
            *(reference.layouts(np.zeros(shape, "i4")) for _ in "ab"), strict=True
        ):
            if ours.flags.writeable:
                assert ndimage.label(mask, output=ours) == scipy.ndimage.label(mask, output=theirs)
                assert_same(ours, theirs)


def test_label_in_place(rng):
    pixels = (rng.random((20, 30)) < 0.5).astype(np.int32)
    expected = scipy.ndimage.label(pixels)
    assert_same((pixels, ndimage.label(pixels, output=pixels)), expected)


DOTS = np.arange(600) % 2
RING = np.pad([[0]], 1, constant_values=1)


@pytest.mark.parametrize(
    "arguments",
    [
        (0,),
        (2.5,),
        (np.nan,),
        (np.ones((0, 3)),),
        ([1, np.nan, 0, -0.0, 0.5],),
        (np.ma.masked_equal([1, 9, 1], 9),),
        (RING * 1j,),
        (RING, [1, 1, 1]),
        (RING, np.ones((2, 2))),
        (RING, np.tri(3)),
        (RING, np.zeros((3, 3))),
        (RING, None, np.float32),
        (RING, None, "uint8"),
        (RING, None, bool),
        (RING, None, np.zeros((3, 3))),
        (RING, None, np.zeros((3, 4), int)),
        (DOTS, None, np.uint8),
        (DOTS, None, np.int16),
        (DOTS[:510], None, np.uint8),
        (DOTS[:256], None, np.int8),
    ],
)
@pytest.mark.parametrize("name", WITH_STRUCTURE)
def test_results_and_exceptions(name, arguments):
    assert_as_scipy(name, *arguments)


def test_fill_holes_with_any_structure(rng):
    for _ in range(300):
        ndim = rng.integers(1, 4)
        structure = rng.random(rng.integers(1, 6, ndim)) < rng.random() / ndim + 0.1
        mask = rng.random(rng.integers(6, 16, ndim)) < rng.uniform(0.4, 0.9)
        assert_as_scipy("binary_fill_holes", mask, structure)


@pytest.mark.parametrize(
    "axes", [0, -1, (), (1,), (0, 2), (2, 0), [-1, 1], (2, 1, 0), (0, 0), (0, 3), 1.5, object()]
)
def test_fill_holes_along_axes(rng, axes):
    mask = rng.random((8, 9, 10)) < 0.7
    assert_as_scipy("binary_fill_holes", mask, axes=axes)
    assert_as_scipy("binary_fill_holes", mask, [[1, 0, 0], [1, 1, 1], [0, 0, 1]], axes=axes)


def test_distances_and_indices_with_scipys_ties(rng):
    for _ in range(150):
        ndim = rng.integers(1, 4)
        mask = rng.random(rng.integers(1, (0, 300, 90, 40)[ndim], ndim)) > 0.5 ** rng.integers(
            1, 12
        )
        sampling = rng.choice([0.5, 1, 2, 3], ndim) if rng.random() < 0.5 else None
        assert_as_scipy("distance_transform_edt", mask, sampling, True, True)
        assert_as_scipy("distance_transform_edt", mask.T)
        sampling = rng.uniform(0.1, 3, ndim)
        np.testing.assert_allclose(
            ndimage.distance_transform_edt(mask, sampling),
            scipy.ndimage.distance_transform_edt(mask, sampling),
            rtol=1e-14,
        )


@pytest.mark.parametrize(
    "arguments",
    [
        (0,),
        (np.ones((0, 3)),),
        (np.ones((2, 3)), (2, 3), True, True),
        ([1, np.nan, 0, -0.0, 0.5],),
        (np.ma.masked_equal([1, 9, 0], 9),),
        (RING * 1j, -2),
        (RING, [1, 1, 1]),
        (RING, None, False, False),
        (RING, None, False, True),
        (RING, None, False, True, np.zeros((3, 3))),
        (RING, None, True, False, np.zeros((3, 3))),
        (RING, None, True, False, np.zeros((3, 3), "f4")),
        (RING, None, True, False, np.zeros((3, 4))),
        (RING, None, True, False, None, np.zeros((2, 3, 3), "i4")),
        (RING, None, True, True, None, np.zeros((2, 3, 3), "i4")),
        (RING, None, True, True, None, np.zeros((2, 3, 3), "i8")),
    ],
)
def test_distance_results_and_exceptions(arguments):
    assert_as_scipy("distance_transform_edt", *arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ndimage.label(np.ones((2,) * 4)),
        lambda: ndimage.binary_fill_holes(np.ones((2,) * 4)),
        lambda: ndimage.distance_transform_edt(np.ones((2,) * 4)),
        lambda: ndimage.binary_fill_holes(RING, origin=(0, 1)),
    ],
)
def test_what_is_not_supported_is_refused(call):
    with pytest.raises(NotImplementedError):
        call()


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f4"])
@pytest.mark.parametrize("shape", [(9,), (7, 8), (3, 4, 5)])
def test_find_objects(rng, dtype, shape):
    labels = (rng.integers(-1, 5, shape) * 2).astype(dtype)
    for max_label in 3, 12:
        assert ndimage.find_objects(labels, max_label) == scipy.ndimage.find_objects(
            labels, max_label
        )
    if labels.dtype.kind in "iu":
        assert ndimage.find_objects(labels) == scipy.ndimage.find_objects(labels)


def test_scipys_own_tests(tmp_path):
    modules = [f"scipy.ndimage.tests.test_{name}" for name in ("measurements", "morphology")]
    chosen = "test_label or ticket_742 or issue_3025 or fill_holes or transform_edt or find_objects"
    options = ["-p", "swap_into_scipy", "-p", "no:cacheprovider", "-q", "-k", chosen]
    folders = [Path(__file__).parent, Path(ndimage.__file__).parents[2]]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "--pyargs", *modules],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    answered = "binary_fill_holes, distance_transform_edt, find_objects, label"
    assert f"isles answered: {answered}" in run.stdout
