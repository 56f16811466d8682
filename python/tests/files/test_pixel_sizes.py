"""A file's pixel size is heeded, or the job is refused."""

import numpy as np
import pytest
import tifffile

import isles

SQUARE = np.pad(np.ones((8, 8), np.uint8), 2)


def calibrated(name, pixels, sides, unit="um"):
    metadata = {"unit": unit, "axes": "ZYX"[-pixels.ndim :]}
    if pixels.ndim == 3:
        metadata["spacing"] = sides[0]
    resolution = 1 / sides[-1], 1 / sides[-2]
    tifffile.imwrite(
        name, pixels.astype("u1"), imagej=True, resolution=resolution, metadata=metadata
    )


def test_balls_in_a_coarse_stack_are_split(command):
    z, y, x = np.ogrid[:80:4, :40, :40]
    balls = [(z - centre) ** 2 + (y - 20) ** 2 + (x - 20) ** 2 <= 15**2 for centre in (26, 52)]
    calibrated("a.tif", balls[0] | balls[1], (4, 1, 1))
    assert command("count a.tif").stdout == "1\n"
    assert command("count a.tif --split").stdout == "2\n"
    assert isles.count(isles.read("a.tif"), split=True) == 2


def test_a_disc_in_oblong_pixels_is_round(command):
    y, x = np.ogrid[:60:2, :60]
    disc = (y - 30) ** 2 + (x - 30) ** 2 <= 24**2
    calibrated("a.tif", disc, (2, 1))
    run = command("measure a.tif --with shape")
    assert run.column("area") == [disc.sum()]
    assert run.column("eccentricity")[0] < 0.2


@pytest.mark.parametrize(
    "arguments",
    [
        "measure a.tif --with perimeter",
        "measure a.tif --with axes",
        "count a.tif --grow 2",
        "count a.tif --keep feret_max>2",
        "distance a.tif -o b.tif",
    ],
)
def test_lengths_in_oblong_pixels_need_a_spacing(command, arguments):
    calibrated("a.tif", SQUARE, (2, 1))
    command(arguments.replace(">", "\\>"), fails="--spacing file")
    for spacing in "file", "1":
        command(arguments.replace(">", "\\>") + f" --spacing {spacing}")
    calibrated("a.tif", SQUARE, (1.005, 1))
    command(arguments.replace(">", "\\>"))


def test_a_limit_beside_a_spacing_names_its_unit(command):
    calibrated("a.tif", SQUARE, (0.5, 0.5))
    command("count a.tif --spacing 0.5um --min-area 20", fails="20px or --min-area 20um2")
    for limit, count in ("64px", 1), ("65px", 0), ("16um2", 1), ("16.1um2", 0), ("1.6e7nm2", 1):
        assert isles.count("a.tif", min_area=limit) == count
        assert isles.count(SQUARE, spacing="0.5um", min_area=limit) == count
    assert isles.count("a.tif", max_area="16um2") == 1
    command("count a.tif --min-area 1ml", fails="must be an area")


def test_one_table_never_mixes_calibrations(command):
    calibrated("a.tif", SQUARE, (0.5, 0.5))
    calibrated("b.tif", SQUARE, (250, 250), "nm")
    command("measure a.tif b.tif", fails="--spacing file")
    with pytest.raises(ValueError, match='spacing="file"'):
        isles.summary(["a.tif", "b.tif"])
    assert command("measure a.tif b.tif --spacing file").column("area") == pytest.approx([16, 4])
    assert command("measure a.tif b.tif --spacing 1").column("area") == [64, 64]
    assert command("count a.tif b.tif").stdout == "1\ta.tif\n1\tb.tif\n"
    for name, dpi in ("c.tif", 300), ("d.tif", 600):
        tifffile.imwrite(name, SQUARE, resolution=(dpi, dpi), resolutionunit="inch")
    assert command("measure c.tif d.tif").column("area") == [64, 64]
