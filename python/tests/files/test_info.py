"""What `isles info` says of files that other programs wrote."""

import nibabel
import numpy as np
import tifffile
from pictures import blocks, geotiff, info
from PIL import Image


def test_a_raster_of_bands(command):
    geotiff("a.tif", np.stack([blocks("i2")] * 2), nodata=-1, descriptions=["red", "infrared"])
    assert command("info a.tif").stdout == (
        "file:        a.tif\n"
        "format:      tiff\n"
        "axes:        channel 2, row 10, col 20\n"
        "type:        i16\n"
        "channels:    2 (0 `red`, 1 `infrared`)\n"
        "spacing:     20,10 m\n"
        "origin:      x 500000, y 4000000\n"
        "crs:         EPSG:32633\n"
        "orientation: row south, col east\n"
        "polarity:    high values are bright\n"
        "no-data:     -1\n"
        "streams:     yes\n"
    )


def test_orientation_and_polarity(command):
    nibabel.Nifti1Image(np.zeros((2, 3, 4), "u1"), np.diag([-2, 1, 1, 1])).to_filename("a.nii")
    seen = info(command, "a.nii")
    assert seen["orientation"] == "plane superior, row anterior, col left"
    assert seen["origin"] == "x 1, y -0.5, z -0.5"
    tifffile.imwrite("a.tif", blocks() > 99)
    assert info(command, "a.tif")["polarity"] == "high values are shown dark"


def test_pages_and_hyperstacks(command):
    tifffile.imwrite("a.tif", np.stack([blocks()] * 5))
    assert info(command, "a.tif")["axes"] == "page 5, row 10, col 20"
    tifffile.imwrite("a.tif", np.zeros((2, 3, 4, 5, 6), "u2"), imagej=True)
    assert info(command, "a.tif")["axes"] == "frame 2, channel 4, plane 3, row 5, col 6"


def test_a_photograph_and_a_missing_file(command):
    Image.fromarray(blocks()).convert("RGB").save("a.jpg")
    seen = info(command, "missing.png a.jpg", fails="missing.png")
    assert (seen["type"], seen["streams"]) == ("u8, colours, lossy", "no")
    assert seen["spacing"].startswith("none")
