"""Pixels without data change neither what the background is, nor a score."""

import numpy as np
from pictures import geotiff
from PIL import Image

import isles

LABELS = np.uint8([[1, 1, 0, 2, 255]])


def test_zero_is_the_background_beside_any_no_data_value(command):
    geotiff("truth.tif", LABELS, nodata=255)
    geotiff("empty.tif", 0 * LABELS, nodata=255)
    assert command("count truth.tif --by-label").stdout == "2\n"
    assert command("count truth.tif --by-label --background none").stdout == "3\n"
    run = command("overlap empty.tif truth.tif --score", warns="nothing is foreground")
    assert (run.column("dice"), run.column("missed")) == ([0], [2])


def test_a_score_leaves_out_what_either_side_lacks(command):
    geotiff("truth.tif", LABELS, nodata=255)
    geotiff("found.tif", np.uint8([[9, 5, 0, 7, 7]]), nodata=9)
    for pair in "found.tif truth.tif", "truth.tif found.tif":
        run = command(f"overlap {pair} --score")
        assert (run.column("dice"), run.column("mean_iou")) == ([1], [1])
    assert isles.score("found.tif", np.ma.masked_equal(LABELS, 255))["dice"] == 1


def test_a_background_that_is_declared_no_data_still_counts_against_a_score(command):
    geotiff("truth.tif", np.uint8([[1, 1, 0, 0]]), nodata=0)
    geotiff("found.tif", np.uint8([[0, 1, 1, 0]]), nodata=0)
    assert command("overlap found.tif truth.tif --score").column("dice") == [0.5]


def test_a_transparent_ground_is_no_region_but_counts_in_the_fraction(command):
    shape = np.zeros((4, 5, 4), np.uint8)
    shape[1, 1:3] = 255, 0, 0, 255
    Image.fromarray(shape).save("a.png")
    assert command("summary a.png").column("fraction") == [0.1]
    assert command("count a.png --by-value --background none").stdout == "1\n"
    assert isles.summary(Image.fromarray(shape))["fraction"].tolist() == [0.1]
