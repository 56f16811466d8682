"""The page of `isles view`, used in Chromium as a person would use it."""

import csv
import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).parents[3] / "examples"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        assert not os.environ.get("ISLES_REQUIRE_BROWSER"), "there is no chromium on PATH"
        pytest.skip("the tests of the viewer's page need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def view(browser, serve):
    """Opens the page on these arguments. It must raise no error, and ask nobody but its server."""
    context = browser.new_context(viewport={"width": 1024, "height": 768})
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    faults = []

    def open_page(arguments):
        address, page = serve(arguments), context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(address) or faults.append(it.url))
        page.goto(address)
        return settled(page)

    yield open_page
    context.close()
    assert not faults


def settled(page):
    """Waits until the result of the settings is on the screen."""
    expect(page.locator("#tally")).to_have_attribute("data-state", "final")
    picture = page.locator("#picture")
    expect(picture).to_have_attribute("data-regions", page.locator("#call").text_content())
    expect(picture).to_have_attribute("data-pixels", "all")
    return page


def enter(page, flag, text):
    field = page.get_by_label(flag, exact=True).last
    field.fill(text)
    field.press("Enter")


def expect_count(page, count):
    expect(page.locator("#count")).to_have_text(re.compile(f"^{count:,} regions?$"))


def expect_column(page, nth, cells):
    expect(page.locator(f"tbody td:nth-child({nth + 1})")).to_have_text([str(it) for it in cells])


def point(page, name, across, down):
    """The place on the screen that is so far into an element, from 0 to 1."""
    box = page.locator(name).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def download(page, button):
    with page.expect_download() as event:
        page.get_by_role("button", name=button).click()
    return Path(event.value.path()).read_bytes()


def seen(page):
    return np.array(Image.open(io.BytesIO(download(page, "View as PNG")))).astype(int)


def coloured(page):
    return np.ptp(seen(page)[..., :3], axis=-1) > 60


@pytest.fixture
def squares(command):
    """Four squares, brighter from left to right. The second lies in the middle of the picture."""
    pixels = np.full((60, 200), 10, "u1")
    for col, side, level in (30, 10, 60), (100, 20, 120), (140, 6, 180), (175, 14, 240):
        pixels[30 - side // 2 : 30 + side // 2, col - side // 2 : col + side // 2] = level
    Image.fromarray(pixels).save("squares.png")
    return pixels


def test_the_copied_command_prints_the_table_of_the_page(view, binary):
    shutil.copy(EXAMPLES / "cells.png", "my cells.png")
    page = view("'my cells.png'")
    expect(page.locator("#guess")).to_contain_text("Opened with --auto")
    page.get_by_role("button", name="Edit what --auto chose").click()
    page.get_by_label("--drop-border").check()
    enter(page, "--keep", "solidity>0.9")
    page.get_by_label("Add a measure").select_option("shape")
    settled(page).get_by_role("button", name="Copy").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "--auto" not in copied
    line = f'isles() {{ "$0" "$@"; }}; {copied}'
    printed = subprocess.check_output(["bash", "-c", line, binary])
    assert printed == download(page, "Table as CSV")
    rows = list(csv.DictReader(printed.decode().splitlines()))
    expect_count(page, len(rows))
    expect(page.locator("th").nth(5)).to_have_text("circularity")
    shown = rows[: page.locator("tbody tr").count()]
    assert len(shown) >= 5
    expect_column(page, 1, [row["area"] for row in shown])
    expect_column(page, 5, [f"{float(row['circularity']):.2f}" for row in shown])
    page.get_by_label("Language").select_option("python")
    expect(page.locator("#call")).to_contain_text('isles.measure("my cells.png", threshold=')


def test_the_walk_through_of_the_docs_gives_its_counts(view):
    shutil.copytree(EXAMPLES, "examples")
    page = view("examples/cells.png")
    expect_count(page, 18)
    page.get_by_role("button", name="Threshold").click()
    expect_count(page, 42)
    enter(page, "--min-area", "100")
    page.get_by_label("--drop-border").check()
    page.get_by_label("Add a measure").select_option("shape")
    expect_count(settled(page), 15)
    docs = (EXAMPLES.parent / "docs/viewer.md").read_text(encoding="utf-8")
    assert f"$ {page.locator('#call').text_content()} |" in docs


def test_the_count_follows_a_drag_and_a_reload_keeps_it(view, squares):
    page = view("squares.png --threshold 20")
    page.mouse.move(*point(page, "#histogram", 0.1, 0.5))
    page.mouse.down()
    for across, count in (0.35, 3), (0.85, 1), (0.6, 2):
        page.mouse.move(*point(page, "#histogram", across, 0.5), steps=4)
        expect_count(page, count)
    page.mouse.up()
    level = page.get_by_label("--threshold", exact=True).input_value()
    expect(page).to_have_url(re.compile(f"%22{level}%22"))
    page.reload()
    expect(settled(page).locator("#call")).to_have_text(
        f"isles measure squares.png --threshold {level}"
    )
    expect_count(page, 2)


def test_every_option_of_the_library_has_a_control(view, command, squares):
    page = view("squares.png --threshold 20")
    flags = set(re.findall(r"^ +(--[a-z-]+)", command("view --help").stdout, re.MULTILINE))
    files = {"--intensity", "--within", "--children", "--inside", "--minus"}
    others = {"--no-open", "--port", "--with", "--threads", "--max-memory"}
    assert set(page.locator(".option label").all_text_contents()) == flags - files - others


def test_a_refused_choice_shows_its_message_and_the_last_result_stays(view, squares):
    page = view("squares.png --threshold 20 --min-area 50")
    before = seen(page)
    enter(page, "--max-area", "10")
    expect(page.get_by_role("alert")).to_contain_text("--max-area")
    expect(page.locator("#remark")).to_contain_text("last settings that worked")
    expect(page.locator("#call")).not_to_contain_text("--max-area")
    expect_count(page, 3)
    assert np.array_equal(seen(page), before)
    enter(page, "--max-area", "200")
    expect_count(page, 2)
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#remark")).to_have_text("dropped 1 too small, 1 too large")


def test_a_region_a_row_and_a_point_each_show_the_others(view, squares):
    page = view("squares.png --threshold 20")
    chosen = page.locator("tr[aria-current=true] td").nth(1)
    page.mouse.click(*point(page, "#picture", 0.5, 0.5))
    expect(chosen).to_have_text("400")
    page.get_by_role("button", name="area", exact=True).click()
    expect_column(page, 1, [36, 100, 196, 400])
    page.get_by_role("button", name="area").click()
    expect_column(page, 1, [400, 196, 100, 36])

    expect(page.locator("#plot")).to_have_attribute("data-columns", "area")
    page.mouse.click(*point(page, "#plot", 0.15, 0.5))
    expect(chosen).to_have_text("36")
    page.get_by_label("Up the plot").select_option("centroid_col")
    expect(page.locator("#plot")).to_have_attribute("data-columns", "area,centroid_col")

    page.locator("tbody tr").nth(1).click()
    expect(chosen).to_have_text("196")
    is_yellow = (seen(page)[..., :3] == [255, 225, 0]).all(axis=-1)
    assert np.argwhere(is_yellow)[:, 1].mean() == pytest.approx(0.87 * is_yellow.shape[1], rel=0.02)


def test_a_range_on_the_plot_becomes_a_keep(view, squares):
    page = view("squares.png --threshold 20")
    expect(page.locator("#plot")).to_have_attribute("data-columns", "area")
    page.mouse.move(*point(page, "#plot", 0.22, 0.5))
    page.mouse.down()
    page.mouse.move(*point(page, "#plot", 0.7, 0.5))
    page.mouse.up()
    expect_column(page, 1, [196, 100])
    expect(page.locator("#call")).to_contain_text(
        re.compile(r"--keep 'area>=\d+' --keep 'area<=\d+'")
    )


def test_a_range_of_grown_regions_is_refused(view, squares):
    page = view("squares.png --threshold 20 --grow 1")
    expect(page.locator("#plot")).to_have_attribute("data-columns", "area")
    page.mouse.move(*point(page, "#plot", 0.22, 0.5))
    page.mouse.down()
    page.mouse.move(*point(page, "#plot", 0.7, 0.5))
    page.mouse.up()
    expect(page.get_by_text("--keep tests the regions before --grow")).to_be_visible()
    expect(page.locator("#call")).not_to_contain_text("--keep")


def test_it_works_by_keyboard_in_light_and_dark_and_fits_its_window(view, squares):
    Image.fromarray(squares // 3).save("the next.png")
    page = view("squares.png 'the next.png' --threshold 59")
    outlined = coloured(page).sum()
    page.keyboard.press("f")
    assert coloured(page).sum() > 2 * outlined > 0
    page.keyboard.press("h")
    assert not coloured(page).any()
    shown = seen(page)[..., 3].astype(bool).sum()
    page.keyboard.press("+")
    assert seen(page)[..., 3].astype(bool).sum() > 1.3 * shown
    page.keyboard.press("t")
    page.keyboard.press("ArrowRight")
    expect_count(page, 3)
    expect_column(page, 0, [1, 2, 3])
    page.keyboard.press("j")
    expect(page.locator("tr[aria-current=true] td").first).to_have_text("1")
    page.keyboard.press("n")
    expect(page.locator("#call")).to_have_text("isles measure 'the next.png' --threshold 60")
    expect_count(page, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 1024
    assert page.evaluate("document.documentElement.scrollHeight") == 768
    for scheme, is_light in ("light", True), ("dark", False):
        page.emulate_media(color_scheme=scheme)
        assert (np.median(Image.open(io.BytesIO(page.screenshot()))) > 128) == is_light


def test_the_sliders_go_through_planes_and_frames_of_any_channel(view):
    pixels = np.zeros((2, 5, 2, 40, 40), "u1")
    pixels[0, 4, 0, 5:15, 5:15] = pixels[1, :, 0, 20:30, ::8] = pixels[:, :, 1] = 200
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 0.5}
    tifffile.imwrite("stack.tif", pixels, imagej=True, resolution=(2, 2), metadata=metadata)
    page = view("stack.tif")
    expect(page.locator("#picture")).to_have_attribute("data-scale", "5 µm")
    assert not coloured(page).any()
    page.locator("tbody tr").click()
    expect(page.locator("#plane")).to_have_value("4")
    page.keyboard.press("Escape")
    expect(page.locator("#picture")).to_have_attribute("data-regions", re.compile("isles"))
    assert coloured(page).any()
    page.locator("#frame").fill("1")
    expect_count(page, 5)
    expect(page.locator("#call")).to_have_text("isles measure stack.tif --channel 0 --frame 1")
    page.get_by_label("What is shown").select_option("channel 1")
    # The readout follows the pointer, and the new pixels take a moment to come.
    for _ in range(200):
        page.mouse.move(*point(page, "#picture", 0.52, 0.2), steps=2)
        if page.locator("#pointer").text_content().endswith("200"):
            break
    expect(page.locator("#pointer")).to_have_text(re.compile(r"row 7, col 2\d +· +200"))


def test_a_long_table_scrolls_to_its_end(view):
    np.save("dots.npy", np.kron(np.ones((700, 700), bool), [[True, False], [False, False]]))
    page = view("dots.npy")
    expect_count(page, 490_000)
    expect(page.locator("tbody td").first).to_have_text("1")
    page.locator("#scroller").evaluate("it => it.scrollTop = it.scrollHeight")
    expect(page.locator("tbody tr").last.locator("td").first).to_have_text("490000")
    assert page.locator("tbody tr").count() < 20


def test_a_count_that_is_not_final_says_so_beside_a_preview(view):
    pixels = np.zeros((4096, 4096), "u1")
    pixels[::512, ::512], pixels[2044:2052, 2044:2052] = 100, 200
    np.save("large.npy", pixels)
    page, held = view("large.npy --threshold 50"), []
    for _ in range(6):
        page.keyboard.press("+")
    page.route("**/run", lambda route: held.append(route))
    enter(page, "--threshold", "150")
    expect(page.locator("#tally")).to_have_text(re.compile(r"1 region in sight\s*not final"))
    expect(page.locator("#picture")).to_have_attribute("data-regions", "preview")
    expect(page.get_by_role("progressbar")).to_be_visible()
    held[0].continue_()
    expect_count(settled(page), 1)


def test_names_from_files_stay_text(view):
    name = "<img src=x onerror=alert(1)>&amp;"
    metadata = {"axes": "CYX", "Channel": {"Name": ["<b>one</b>", "two"]}}
    tifffile.imwrite(f"{name}.ome.tif", np.ones((2, 8, 8), "u1"), metadata=metadata)
    page = view(f"'{name}.ome.tif'")
    expect(page.get_by_label("File", exact=True)).to_have_text(f"{name}.ome.tif")
    expect(page.get_by_label("What is shown")).to_contain_text("<b>one</b>")
    enter(page, "--keep", "<b>bold</b>")
    expect(page.get_by_role("alert")).to_be_visible()
    assert page.locator("img, b").count() == 1
