"""Threads, forks, references, panics and imports."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference

import isles


def test_calls_from_several_threads(rng):
    masks = list(rng.random((8, 300, 300)) < 0.4)
    with ThreadPoolExecutor(4) as pool:
        for mask, ours in zip(masks, pool.map(isles.label, masks), strict=True):
            reference.assert_same(ours, reference.label(mask, 8))


@pytest.mark.parametrize("call", [isles.label, isles.count, isles.otsu])
def test_other_threads_run_meanwhile(rng, call):
    mask, may_run, has_run = rng.random((1000, 1000)) < 0.5, threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL now changes hands only when it is released.
    try:
        other.start()
        may_run.set()
        assert any(call(mask) is not None and has_run.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_child_after_threads(rng):
    mask = rng.random((1500, 1500)) < 0.4
    count = isles.count(mask, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(isles.count, (mask,), {"threads": 2}).get(timeout=120) == count


def test_no_reference_is_kept_or_lost():
    cells, out = np.ones((3, 3)), np.empty((3, 3), np.int32)
    watched = cells, out, cells.dtype, out.dtype
    before = list(map(sys.getrefcount, watched))
    for _ in range(100):
        isles.label(cells)
        isles.label(cells, by_value=True, out=out)
        isles.measure(cells, intensity=out)
        isles.flood(cells, (0, 0))
    assert list(map(sys.getrefcount, watched)) == before


def test_a_panic_is_an_ordinary_exception():
    regions = isles._native.Query(np.ones((1, 1))).label()
    with pytest.raises(RuntimeError, match="internal error"):
        regions.only(b"")


def test_numpy_is_the_only_import():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["scipy", "dask", "PIL", "pandas"]))
        import isles
        print(isles.ndimage.label(isles.ndimage.binary_fill_holes([1, 0, 1]))[1])
        isles.dask
    """
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "1\n"
    assert run.stderr.endswith("isles.dask needs Dask: install the extra isles[dask]\n")
