"""`isles view` in Chromium: how long a person waits, beside the command that does the same work."""

import shutil
import subprocess
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import tifffile
from playwright.sync_api import Browser, Page, expect, sync_playwright

from .process import ISLES, run_isles
from .race import CORES, use_cores
from .slides import slide

HEADINGS = ["In the page", "Input", "Seconds", "The command", "Its seconds"]
SIDE, TILE = 40_000, 800
PATIENCE = 600_000

# The seconds from an act to the frame after the one in which `isDone` came true.
TIMED = """async ([act, value]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const field = document.querySelector("#option-threshold");
    const scroller = document.querySelector("#scroller");
    const { dataset } = document.querySelector("#picture");
    const top = () => document.querySelector("tbody td").textContent;
    const [start, before] = [performance.now(), top()];
    if (act === "scroll") {
        scroller.scrollTop = value * scroller.scrollHeight;
    } else {
        field.value = value;
        field.dispatchEvent(new Event("change", { bubbles: true }));
    }
    const isDone = {
        scroll: () => top() !== before,
        threshold: () => dataset.regions.endsWith(` ${value}`),
        preview: () => dataset.regions === "preview",
    }[act];
    const changes = { subtree: true, attributes: true, childList: true };
    await new Promise((done) => new MutationObserver((_, it) => {
        if (isDone()) done(it.disconnect());
    }).observe(document.body, changes));
    await frame();
    return (performance.now() - start) / 1000;
}"""


@contextmanager
def viewing(browser: Browser, *arguments: str | Path) -> Iterator[Page]:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    command = [ISLES, "view", "--no-open", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            yield page
        finally:
            page.close()
            server.terminate()


def final_count(page: Page) -> int:
    expect(page.locator("#tally")).to_have_attribute("data-state", "final", timeout=PATIENCE)
    return int(page.locator("#count").inner_text().split()[0].replace(",", ""))


def check(page: Page, *arguments: str | Path) -> None:
    if final_count(page) != int(run_isles("count", *arguments).output):
        raise SystemExit(f"the page disagrees with the command on {arguments}")


def timed(page: Page, act: str, value: float) -> float:
    time.sleep(0.3)
    return page.evaluate(TIMED, [act, value])


def thresholds(browser: Browser, scratch: Path) -> Iterator[list[str]]:
    path = scratch / "field.tif"
    tifffile.imwrite(path, slide(np.uint16)[:2048, :2048], compression="deflate")
    with viewing(browser, path, "--threshold", "1400") as page:
        expect(page.locator("tbody td").first).to_be_visible()
        seconds = median(timed(page, "threshold", level) for level in range(1500, 1710, 10))
        check(page, path, "--threshold", "1700")
    flags = "--threshold", "1700", "--picture", scratch / "seen.png"
    drawing = median(run_isles("count", path, *flags).seconds for _ in range(5))
    figures = f"{seconds:.3f}", "`count --picture`", f"{drawing:.3f}"
    yield ["A new threshold", "2048 x 2048, 16 bits", *figures]


def long_table(browser: Browser, scratch: Path) -> Iterator[list[str]]:
    path = scratch / "dots.npy"
    np.save(path, np.kron(np.ones((1000, 1000), bool), [[True, False], [False, False]]))
    with viewing(browser, path) as page:
        expect(page.locator("tbody td").first).to_be_visible(timeout=PATIENCE)
        check(page, path)
        seconds = median(timed(page, "scroll", nth / 12) for nth in range(1, 12))
    yield ["A jump in the table", "1,000,000 rows", f"{seconds:.3f}", "", ""]


def write_slide(path: Path) -> None:
    """Every tile is the same, which spares compressing each but not inflating it."""
    tile = zlib.compress(slide(np.uint8)[:TILE, :TILE].tobytes())
    tiles = iter([tile] * (SIDE // TILE) ** 2)
    layout = {"shape": (SIDE, SIDE), "dtype": "u1", "tile": (TILE, TILE), "compression": "deflate"}
    tifffile.imwrite(path, tiles, **layout)


def whole_slide(browser: Browser, scratch: Path) -> Iterator[list[str]]:
    path, name = scratch / "slide.tif", f"{SIDE:,} x {SIDE:,}, deflated"
    write_slide(path)
    start = time.perf_counter()
    with viewing(browser, path) as page:
        picture = page.locator("#picture")
        for what, attribute, value in [
            ("The first view, while the file is read", "data-pixels", "reading"),
            ("The first regions", "data-regions", "preview"),
            ("The whole slide in sight", "data-pixels", "all"),
        ]:
            expect(picture).to_have_attribute(attribute, value, timeout=PATIENCE)
            yield [what, name, f"{time.perf_counter() - start:.1f}", "", ""]
        final_count(page)
        seconds = timed(page, "preview", 90)
        yield ["A new threshold, in sight", name, f"{seconds:.2f}", "", ""]
        start = time.perf_counter() - seconds
        final_count(page)
        seconds = time.perf_counter() - start
        check(page, path, "--threshold", "90")
    measuring = run_isles("measure", path, "--threshold", "90", "-o", scratch / "slide.csv")
    yield [
        "Its final count and table",
        name,
        f"{seconds:.1f}",
        "`measure`",
        f"{measuring.seconds:.1f}",
    ]
    path.unlink()


def rows(scratch: Path) -> Iterator[list[str]]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        yield ["Nothing was timed, since there is no chromium on PATH", "", "", "", ""]
        return
    use_cores(len(CORES))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for timings in thresholds, long_table, whole_slide:
            yield from timings(browser, scratch)
