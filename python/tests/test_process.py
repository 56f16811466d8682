"""Threads, forks, references, panics, memory, signals and imports."""

import multiprocessing
import os
import subprocess
import sys
import textwrap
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
    pixels, out = np.ones((3, 3)), np.empty((3, 3), np.int32)
    watched = pixels, out, pixels.dtype, out.dtype
    before = list(map(sys.getrefcount, watched))
    for _ in range(100):
        isles.label(pixels)
        isles.label(pixels, by_value=True, out=out)
        isles.measure(pixels, intensity=out)
        isles.flood(pixels, (0, 0))
    assert list(map(sys.getrefcount, watched)) == before


def test_a_panic_is_an_ordinary_exception():
    regions = isles._native.Query(np.ones((1, 1))).label()
    with pytest.raises(RuntimeError, match="internal error"):
        regions.only(b"")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
PRELUDE = """
import os, re, resource, signal
import numpy as np
import isles

def status(field):
    return 1024 * int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

def checks(rows, cols):
    return np.tile(np.eye(2, dtype=bool), (rows // 2, cols // 2))
"""


def run_apart(script):
    """The words that a script prints in a process of its own."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    # glibc would take 64 MiB of address space for each thread, at a moment that is left to chance.
    env = os.environ | {"MALLOC_ARENA_MAX": "1", "PYTHONFAULTHANDLER": "1"}
    run = subprocess.run(command, capture_output=True, text=True, timeout=120, env=env)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "isles.fill_holes(pixels)",
        "isles.fill_holes(pixels.T, connectivity=4)",
        "isles.ndimage.binary_fill_holes(pixels)",
    ],
)
def test_filling_a_checkerboard_takes_few_bytes_a_pixel(call):
    (peak,) = run_apart(f"""
        pixels = checks(4000, 4000)
        before = status("VmRSS")
        {call}
        print((status("VmHWM") - before) / pixels.size)
    """)
    # The result alone takes a byte for each pixel, so less is a peak that was not measured.
    assert 0.9 <= float(peak) <= 4


@linux_only
@pytest.mark.parametrize("shape", [(10**6, 10**6), (10**4,) * 3])
@pytest.mark.parametrize("name", ["label", "count", "measure", "clean", "fill_holes", "otsu"])
def test_a_vast_broadcast_is_a_memory_error(name, shape):
    with pytest.raises(MemoryError):
        getattr(isles, name)(np.broadcast_to(True, shape))


@linux_only
def test_refused_memory_is_a_memory_error():
    outcomes = run_apart("""
        pixels, wide = checks(2000, 2000), checks(4, 10**6)
        calls = [
            lambda: isles.label(pixels, connectivity=4),
            lambda: isles.count(wide, connectivity=4),
            lambda: isles.count(pixels, by_value=True, background=None),
            lambda: isles.fill_holes(wide),
            lambda: isles.flood(pixels, (0, 0), connectivity=4),
            lambda: isles.ndimage.binary_fill_holes(pixels),
        ]
        isles.count(np.ones((1100, 1000)))  # Starts the threads.
        for spare in range(2, 80, 6):
            for call in calls:
                resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + (spare << 20), -1))
                try:
                    call()
                    print("done")
                except MemoryError:
                    print("refused")
    """)
    assert set(outcomes) == {"done", "refused"}


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "isles.mines(dots)",
        "isles.mines(text)",
        "isles.dice(text)",
        "isles.dice_photo(dots.view('u1'))",
        "isles.reach(dots, start=(0, 0), steps=True)",
    ],
)
def test_memory_refused_to_a_solver_is_a_memory_error(call):
    outcomes = run_apart(f"""
        dots = np.zeros((2000, 2000), bool)
        dots[::2, ::2] = True
        text = b"\\n".join(map(bytes, np.where(dots, ord("*"), ord(".")).astype("u1")))
        used = status("VmSize")
        for spare in range(2 << 20, 1 << 30, 3 << 20):
            resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
            try:
                {call}
                print("solved")
                break
            except MemoryError:
                print("refused")
    """)
    assert set(outcomes) == {"refused", "solved"}


@linux_only
@pytest.mark.parametrize("call", ["count(pixels, threads=2)", "reach(pixels, start=(0, 0))"])
def test_no_limit_on_address_space_ends_the_process(call):
    """Each limit is tried in a child that has no helper yet, and no large gap in its heap."""
    statuses = run_apart(f"""
        pixels = np.ones((1100, 1000), bool)
        isles.reach(pixels[:2, :2], start=(0, 0))  # Imports what the call needs.
        for spare in range(256 << 10, 8 << 20, 16 << 10):
            if os.fork() == 0:
                used, ballast = status("VmSize"), [None] * 10_000
                resource.setrlimit(resource.RLIMIT_AS, (used, -1))
                try:
                    for at in range(len(ballast)):
                        ballast[at] = bytes(16 << 10)
                except MemoryError:
                    resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
                try:
                    isles.{call}
                except MemoryError:
                    os._exit(3)
                os._exit(0)
            print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert set(statuses) == {"0", "3"}


@linux_only
@pytest.mark.parametrize("by_label", [False, True])
def test_refused_memory_while_dropping_regions_is_a_memory_error(by_label):
    """Finding the regions takes more memory than dropping some, so the limit comes after that."""
    outcomes = run_apart(f"""
        mask = checks(1200, 1200)
        ids = np.arange(mask.size).reshape(mask.shape) * mask
        regions = isles._options.query(ids, 4, threads=1, by_label={by_label}).label()
        keep, ballast = bytes(regions.count), []
        resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + (40 << 20), -1))
        try:
            while True:
                ballast.append(regions.only(keep))
        except MemoryError:
            print("refused")
    """)
    assert outcomes == ["refused"]


@linux_only
@pytest.mark.parametrize("call", ["fill_holes(pixels)", "count(pixels, threads=2)"])
def test_a_signal_is_handled_within_a_call(call):
    """The first signal's handler asks for a second, which must still find the call at work."""
    outcome = run_apart(f"""
        def on_signal(*_):
            seen.append(None)
            if len(seen) == 2:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt
            signal.setitimer(signal.ITIMER_REAL, 0.02)

        pixels, seen = np.broadcast_to(np.sign(np.arange(80_000) % 64)[::2], (20_000, 40_000)), []
        signal.signal(signal.SIGALRM, on_signal)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        try:
            isles.{call}
        except KeyboardInterrupt:
            print("stopped", isles.count(checks(2000, 2000), connectivity=4))
    """)
    assert outcome == ["stopped", "2000000"]


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "threshold(wide, 'otsu')",
        "threshold(wide, 'li')",
        "threshold(wide, 'triangle')",
        "threshold(wide >> 20, 'li', smooth=1)",
        "otsu(wide)",
        "picture(dots, dots)",
        "measure(tall, extra=['convex'])",
        "measure(np.asfortranarray(tall), extra=['feret'])",
        "contacts(wide, by_label=True)",
    ],
)
def test_lists_that_grow_with_the_input_are_refused_without_an_abort(call):
    outcomes = run_apart(f"""
        wide = np.arange(250_000).reshape(500, 500) << 24
        dots, tall = (wide >> 24) * checks(500, 500), np.ones((200_000, 2), bool)
        isles.measure(tall[:2]), isles.picture(dots[:1, :200], dots[:1, :200])  # For the imports.
        used = status("VmSize")
        for spare in range(2 << 20, 1 << 28, 1 << 20):
            resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
            try:
                isles.{call}
                print("done")
                break
            except MemoryError:
                print("refused")
    """)
    assert set(outcomes) == {"refused", "done"}


@linux_only
@pytest.mark.parametrize("measure", ["convex", "feret"])
def test_a_signal_stops_the_hulls_of_tall_regions(measure):
    """Each label has a pixel at the top and at the bottom, so its hull is nearly all the work."""
    outcome = run_apart(f"""
        import time
        ids = np.zeros((100_000, 100), np.uint16)
        ids[:100] = ids[-100:] = np.arange(10_000).reshape(100, 100)
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
        start = time.process_time()
        try:
            isles.measure(ids, by_label=True, extra=["{measure}"])
        except KeyboardInterrupt:
            print(time.process_time() - start < 1.5)
    """)
    assert outcome == ["True"]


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
