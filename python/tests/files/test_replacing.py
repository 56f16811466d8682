"""isles replaces only what the user named, or what it wrote itself."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
import zarr
from pictures import UTM, geotiff, quiet_rasterio
from PIL import Image
from rasterio.crs import CRS

pytestmark = quiet_rasterio

MASK = np.pad(np.ones((4, 4), "u1"), 2)
HERE = "10\n0\n0\n-20\n500005\n3999990\n"
ELSEWHERE = "10\n0\n0\n-20\n5\n5\n"


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("path", "theirs"),
    [("raw/", "raw/B.png"), ("raw/{stem}.png", "raw/B.png"), ("raw/x.png", "raw/x-B.png")],
)
def test_a_made_up_name_replaces_only_a_picture_of_isles(command, path, theirs):
    Path("raw").mkdir()
    for name in ["A.tif", "B.tif", theirs]:
        Image.fromarray(MASK).save(name)
    before = files()
    run = command(f"measure A.tif B.tif --picture {path} -o t.csv", fails=f"{theirs} exists")
    assert (run.stdout, files()) == ("", before)

    Path(theirs).unlink()
    for _ in range(2):
        command(f"count A.tif B.tif --picture {path}")
    assert len(os.listdir("raw")) == 2
    with Image.open(theirs) as picture:
        picture.rotate(90).save(theirs)
    command(f"count A.tif B.tif --picture {path}", fails="--picture another name")


def test_a_named_picture_is_replaced_but_not_its_neighbour(command):
    np.save("a.npy", [MASK, MASK])
    for name in ["out.png", "out-2.png"]:
        Image.fromarray(MASK).save(name)
    command("count a.npy --pages each --picture out.png", fails="out-2.png exists")
    assert Image.open("out.png").mode == "RGB"
    assert np.array_equal(Image.open("out-2.png"), MASK)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("kind", ["group", "image", "array"])
def test_a_zarr_that_holds_more_is_not_replaced(command, version, kind):
    np.save("a.npy", MASK)
    if kind == "array":
        zarr.create_array("b.zarr", data=MASK, chunks=(2, 2), zarr_format=version)
        more = Path("b.zarr/notes.txt")
        more.write_text("mine")
    else:
        group = zarr.create_group("b.zarr", zarr_format=version)
        if kind == "image":
            group.create_array("0", data=MASK)
            group.attrs["multiscales"] = [{"datasets": [{"path": "0"}]}]
        group.create_array("labels", data=MASK)
        more = Path("b.zarr/labels")
    before = files()
    command("label a.npy -o b.zarr", fails=f"would delete `{more.name}`")
    assert files() == before
    more.rename("aside")
    for _ in range(2):
        command("label a.npy -o b.zarr")
    assert zarr.open_array("b.zarr").dtype == "i4"


def test_overviews_notes_and_a_mask_go_with_the_old_file(command):
    geotiff("a.tif", MASK)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False, TIFF_USE_OVR=True):
        geotiff("b.tif", MASK + 7, MASK == 0, nodata=1, profile="BASELINE")
        with rasterio.open("b.tif", "r+") as file:
            file.build_overviews([2])
    before = files()
    assert {"b.tif.ovr", "b.tif.aux.xml", "b.tif.msk"} < set(before)
    command("label b.tif.ovr --by-value -o b.tif", fails="overwrite the input")
    assert files() == before
    command("label a.tif -o b.tif")
    assert set(files()) == {"a.tif", "b.tif"}
    with rasterio.open("b.tif") as file:
        assert np.array_equal(file.read(1, out_shape=(4, 4), masked=True).filled(9), MASK[::2, ::2])


@pytest.mark.parametrize("world", ["b.tfw", "b.TFW", "b.tifw", "b.wld"])
def test_a_world_file_goes_only_with_its_own_picture(command, world):
    geotiff("a.tif", MASK)
    Path(world).write_text(ELSEWHERE)
    command("label a.tif -o b.tif", fails=f"`{world}` beside it")
    assert set(files()) == {"a.tif", world}

    Path(world).write_text(HERE)
    command("label a.tif -o b.tif")
    assert Path(world).read_text() == HERE

    Path(world).write_text(ELSEWHERE)
    Image.fromarray(MASK).save("b.png")
    if world == "b.wld":
        command("label a.tif -o b.tif", fails="may belong to another file")
        Path("b.png").unlink()
    command("label a.tif -o b.tif")
    assert not Path(world).exists()


def test_the_input_keeps_a_world_file_that_it_shares(command):
    Image.fromarray(MASK).save("a.png")
    Path("a.wld").write_text(HERE)
    for _ in range(2):
        command("label a.png -o a.tif")
    assert Path("a.wld").read_text() == HERE


def test_a_prj_goes_only_with_its_own_grid(command):
    tifffile.imwrite("a.tif", MASK)
    other = CRS.from_epsg(32610).to_wkt(version="WKT1_ESRI")
    Path("b.prj").write_text(other)
    command("label a.tif -o b.asc", fails="`b.prj` beside it")
    geotiff("b.asc", MASK, driver="AAIGrid", crs="EPSG:32610")
    Path("b.shp").write_text("shapes")
    command("label a.tif -o b.asc", fails="`b.prj` beside it")

    geotiff("map.tif", MASK)
    for _ in range(2):
        command("label map.tif -o b.tif")
    with rasterio.open("b.tif") as file:
        assert (file.crs, Path("b.prj").exists()) == (UTM["crs"], True)

    Path("b.shp").unlink()
    command("label a.tif -o b.asc")
    with rasterio.open("b.asc") as file:
        assert file.crs is None

    geotiff("b.asc", MASK, driver="AAIGrid", crs="EPSG:32610")
    Path("b.tif").unlink()
    command("label map.tif -o b.asc")
    with rasterio.open("b.asc") as file:
        assert file.crs.to_epsg() == 32633


@pytest.mark.skipif(sys.platform != "linux", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "nohup"])
def test_a_signal_while_an_output_is_put_in_place(command, name):
    # Rows this long make many small chunks, which take a while to become files.
    np.save("a.npy", np.ones((1, 1, 256 * 3000), bool))
    number = getattr(signal, name, signal.SIGHUP)
    run = subprocess.Popen(
        [command.binary, "clean", "a.npy", "-o", "b.zarr"],
        preexec_fn=lambda: signal.signal(number, [signal.SIG_DFL, signal.SIG_IGN][name == "nohup"]),
    )
    while not any(entry.startswith(".isles-") for entry in os.listdir()):
        assert run.poll() is None, "the output was in place too soon"
    run.send_signal(number)
    assert run.wait() == (0 if name == "nohup" else -number)
    assert set(os.listdir()) <= {"a.npy", "b.zarr"}
    if name == "nohup" or Path("b.zarr").exists():
        assert len(os.listdir("b.zarr/c/0/0")) == 3000


@pytest.mark.skipif(sys.platform != "linux", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_zarr_outlasts_a_run_that_ends_while_writing_over_it(command, name):
    np.save("a.npy", np.ones((1, 1, 256 * 3000), bool))
    zarr.create_array("b.zarr", data=np.eye(3))
    run = subprocess.Popen([command.binary, "clean", "a.npy", "-o", "b.zarr"])
    while not any(Path().glob(".isles-*/new/c")):
        assert run.poll() is None, "the output was in place too soon"
    run.send_signal(getattr(signal, name))
    assert run.wait() == -getattr(signal, name)
    assert np.array_equal(zarr.open_array("b.zarr")[...], np.eye(3))
    assert name == "SIGKILL" or set(os.listdir()) == {"a.npy", "b.zarr"}
