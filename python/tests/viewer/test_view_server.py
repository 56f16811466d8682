"""The server of `isles view`, asked as the page asks it, and as the page never would."""

import http.client
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

import isles

EXAMPLES = Path(__file__).parents[3] / "examples"
DROPPED = 2**32 - 1


def send(address, path, body=None, **headers):
    """The status, the headers and the body. A relative path follows the token."""
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
    path = path if path.startswith("/") else url.path + path
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.headers, response.read()
    connection.close()
    return answer


def ask(address, name, expected=200, **fields):
    status, headers, body = send(address, name, json.dumps(fields))
    while status == 202:
        status, headers, body = send(address, name, json.dumps(fields))
    assert status == expected, body
    return json.loads(body) if headers["Content-Type"] == "application/json" else body


def settings(*pairs, measures=(), file=0, grid=0, **options):
    options = [*pairs, *options.items()]
    return {"file": file, "grid": grid, "options": options, "measures": measures}


def whole(shape, plane=0, step=1):
    sides = [-(-side // step) for side in shape]
    return {"plane": plane, "corner": [0, 0], "shape": sides, "step": step}


def marks_of(address, result, window):
    runs = np.frombuffer(ask(address, "marks", result=result["id"], window=window), "u4")
    return np.repeat(runs[::2], runs[1::2]).reshape(window["shape"])


@pytest.fixture
def grey(command, rng):
    pixels = (ndimage.gaussian_filter(rng.random((90, 130)), 2) * 4000).astype("u2")
    tifffile.imwrite("grey.tif", pixels)
    return pixels


def test_only_the_token_with_the_right_host_is_let_in(serve, grey):
    address, other = serve("grey.tif"), serve("grey.tif")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", address)
    token, port = urlsplit(address).path, urlsplit(address).port
    status, headers, _ = send(address, "")
    assert (status, headers["Content-Security-Policy"].split(";")[0]) == (200, "default-src 'self'")
    for path in "/", "/main.js", "//", token[:-2] + "/", token[:-1] + "0/", urlsplit(other).path:
        assert send(address, path)[0] == send(address, path + "setup", "{}")[0] == 403
    for host in f"example.invalid:{port}", f"localhost:{port}", "127.0.0.1", "":
        assert send(address, "", Host=host)[0] == send(address, "setup", "{}", Host=host)[0] == 403
    assert send(address, "setup", "{}", Origin="http://example.invalid")[0] == 403


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's list of sockets")
def test_it_listens_on_the_loopback_alone(serve, command, grey):
    port = urlsplit(serve("grey.tif")).port
    lines = [line for it in Path("/proc/net").glob("tcp*") for line in it.read_text().splitlines()]
    listening = [line.split()[1] for line in lines if line.split()[3] == "0A"]
    assert [it for it in listening if it.endswith(f":{port:04X}")] == [f"0100007F:{port:04X}"]
    command(f"view grey.tif --no-open --port {port}", fails=f"cannot listen on --port {port}")


def test_no_request_names_a_path_lifts_a_limit_or_writes_a_file(serve, grey):
    shutil.copy("grey.tif", "other.tif")
    address, before = serve("grey.tif"), {it: it.stat().st_mtime_ns for it in Path().rglob("*")}
    for name in "other.tif", "../other.tif", "%2e%2e/other.tif", "grey.tif":
        assert send(address, name)[0] == 404
    for option in "intensity", "within", "inside", "minus", "children", "against", "picture":
        ask(address, "run", 400, settings=settings((option, "other.tif"), threshold="otsu"))
    ask(address, "run", 400, settings=settings(max_memory="1T"))
    for file in 1, -1, "other.tif":
        ask(address, "scene", 400, settings=settings(file=file))
    ask(address, "csv", result=ask(address, "run", settings=settings(threshold="otsu"))["id"])
    assert {it: it.stat().st_mtime_ns for it in Path().rglob("*")} == before


def test_a_bad_request_is_refused_and_the_next_is_answered(serve, grey):
    address = serve("grey.tif")
    result = ask(address, "run", settings=settings(threshold="2000"))["id"]
    backdrop = ask(address, "scene", settings=settings())["input"]
    for wrong in [
        {"plane": 1},
        {"step": 0},
        {"step": 2**63},
        {"shape": [0, 5]},
        {"shape": [2**40, 2**40]},
        {"corner": [2**64 - 1, 0]},
    ]:
        ask(address, "marks", 422, result=result, window=whole(grey.shape) | wrong)
        ask(address, "pixels", 422, backdrop=backdrop, window=whole(grey.shape) | wrong)
    ask(address, "rows", 400, result=result, rows=[10**6])
    ask(address, "order", 400, result=result, column=99, descending=False)
    ask(address, "csv", 410, result=result + 1)
    ask(address, "scene", 422, settings=settings(), intensity=0)
    assert [send(address, "run", body)[0] for body in ("{", "[]", " " * 70_000)] == [400, 400, 413]
    refusal = ask(address, "run", 422, settings=settings(threshold="2000", by_label=""))
    assert re.search("--threshold.*--by-label", refusal["error"])
    assert ask(address, "csv", result=result).startswith(b"file,label,area")


def test_what_cannot_be_shown_is_refused_at_the_start(command, grey):
    command("view - --no-open", fails="save a pipe first")
    command("view missing.tif --no-open", fails="missing.tif")
    command("view grey.tif --no-open --intensity missing.tif", fails="missing.tif")
    command("view grey.tif --no-open --auto --by-label", fails="--by-label")


def test_the_tiles_are_the_pixels_and_the_regions_with_those_that_were_dropped(serve, grey):
    address = serve("grey.tif")
    backdrop = ask(address, "scene", settings=settings())["input"]
    pixels = ask(address, "pixels", backdrop=backdrop, window=whole(grey.shape))
    assert np.array_equal(np.frombuffer(pixels, "f4").reshape(grey.shape), grey)
    histogram = ask(address, "histogram", backdrop=backdrop, settings=settings())
    counts, _ = np.histogram(grey, len(histogram["counts"]), histogram["range"])
    assert histogram["counts"] == list(counts)
    for level in 2100, 2200:
        result = ask(address, "run", settings=settings(threshold=str(level), min_area="20"))
        labels, _ = ndimage.label(grey > level, np.ones((3, 3)))
        is_kept = (labels > 0) & (np.bincount(labels.flat)[labels] >= 20)
        expected = np.where(
            is_kept, ndimage.label(is_kept, np.ones((3, 3)))[0], (labels > 0) * DROPPED
        )
        assert DROPPED in expected
        assert np.array_equal(marks_of(address, result, whole(grey.shape)), expected)
        coarse = marks_of(address, result, whole(grey.shape, step=2))
        assert np.array_equal(coarse, expected[1::2, 1::2])


def test_a_file_that_has_changed_is_read_again(serve, grey):
    address, chosen = serve("grey.tif"), settings(threshold="2100")
    assert ask(address, "run", settings=chosen)["count"] > 0
    tifffile.imwrite("grey.tif", np.zeros_like(grey))
    assert ask(address, "run", settings=chosen)["count"] == 0


def test_within_the_memory_limit_a_large_grid_streams_and_is_previewed(serve, command):
    rows, cols = np.ogrid[:5000, :6000]
    pixels = np.uint8(200) * ((rows % 90 < 40) & (cols % 700 < 40))
    tifffile.imwrite("large.tif", pixels, compression="zlib")
    address, chosen = serve("large.tif --max-memory 50M"), settings(threshold="100")
    scene = ask(address, "scene", settings=chosen)
    assert scene["step"] == 2
    result = ask(address, "run", settings=chosen)
    assert (result["count"], ask(address, "progress")) == (56 * 9, pytest.approx(1))
    window = {"plane": 0, "corner": [4400, 600], "shape": [600, 200], "step": 1}
    expected = (rows // 90 * 9 + cols // 700 + 1)[4400:, 600:800] * (pixels[4400:, 600:800] > 0)
    assert np.array_equal(marks_of(address, result, window), expected)
    preview = ask(address, "preview", backdrop=scene["input"], settings=chosen, window=window)
    *marks, count = np.frombuffer(preview, "u4")
    assert (count, np.array_equal(np.array(marks) > 0, expected.ravel() > 0)) == (7, True)
    result = ask(address, "run", settings=settings(threshold="100", drop_border=""))
    corner = marks_of(address, result, whole([200, 800]))
    assert (corner[0, 0], corner[0, 700], corner[90, 700], corner[50, 50]) == (
        DROPPED,
        DROPPED,
        1,
        0,
    )
    refusal = ask(address, "run", 422, settings=settings(threshold="100", wrap="all"))
    assert "--max-memory" in refusal["error"]
    assert ask(address, "rows", result=result["id"], rows=[0])[0][1:3] == ["1", "1600"]


@pytest.mark.parametrize(
    ("name", "guess", "options"),
    [
        ("cells.png", "Picture", {"auto": ""}),
        ("stains.tif", "Picture", {"channel": "0", "auto": ""}),
        ("dice.jpg", "Picture", {"auto": ""}),
        ("wells/masks/A1.png", "Labels", {"by_label": ""}),
        ("organs.nii.gz", "Labels", {"by_label": ""}),
        ("landcover.tif", "Classes", {"by_value": ""}),
        ("lakes.txt", "Classes", {"by_value": ""}),
        ("mask.png", "Mask", {}),
        ("page.png", "Mask", {"dark": ""}),
    ],
)
def test_with_no_flags_a_file_opens_as_what_it_is(serve, name, guess, options):
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    marks = np.pad(np.eye(8, dtype="u1") * 255, 20)
    Image.fromarray(marks).save("mask.png")
    Image.fromarray(~marks).save("page.png")
    address = serve(name)
    opening = ask(address, "opening", settings=settings())
    assert (opening["guess"], dict(opening["options"])) == (guess, options)
    assert ask(address, "run", settings=settings(**options))["count"] > 0


@pytest.mark.parametrize(
    "name", ["a b.tif", '-it\'s $(x) `y` "é".tif', "line\nbreak\x1b\udcff.tif"]
)
def test_the_command_and_the_call_give_the_table(serve, command, binary, grey, name):
    if "\udcff" in name and sys.platform != "linux":
        pytest.skip("only Linux allows such a name")
    shutil.copy("grey.tif", name)
    shutil.copy("grey.tif", "my stain.tif")
    quoted = "'" + name.replace("'", "'\\''") + "'"
    address = serve(f"--intensity 'dna=my stain.tif' --threads 1 -- {quoted}")
    chosen = settings(
        ("keep", "area>=3"),
        ("keep", "mean_dna<1e9"),
        threshold="-5..2000",
        smooth=".5",
        fill_holes="",
        join="1,0",
        min_area="4px",
        spacing="0.5um",
        measures=["p25", "perimeter"],
    )
    result = ask(address, "run", settings=chosen)
    table = ask(address, "csv", result=result["id"])
    line = f'isles() {{ "$0" "$@"; }}; {result["command"]}'
    assert subprocess.check_output(["bash", "-c", line, binary]) == table
    Path("table.csv").write_bytes(table)
    expected = pd.read_csv("table.csv").drop(columns="file")
    assert len(expected) == result["count"] > 1
    called = pd.DataFrame(eval(result["python"], {"isles": isles}))
    pd.testing.assert_frame_equal(called, expected, check_dtype=False)
