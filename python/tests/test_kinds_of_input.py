"""isles assumes no input to be a mask, a volume, a label image or intensities."""

import numpy as np
import pytest
import tifffile
from PIL import Image

import isles

LESIONS = np.uint8([[1, 0, 1, 0, 1]])


@pytest.mark.parametrize(
    "function",
    [
        isles.count,
        isles.measure,
        isles.label,
        isles.clean,
        isles.summary,
        isles.distance,
        isles.fill_holes,
        isles.split,
        isles.outline,
    ],
)
@pytest.mark.parametrize("image", [[[1, 1, 2, 2]], [[0.9, 0.01, 0.9]], np.uint8([[255, 0, 254]])])
def test_several_values_are_no_mask(function, image):
    with pytest.raises(ValueError, match=r"threshold.*by_label.*by_value.*image != 0"):
        function(np.asarray(image))


def test_a_second_value_is_found_anywhere_in_any_layout(rng):
    for _ in range(20):
        mask = (rng.random((70, 90)) < 0.5) * np.uint16(7)
        views = [mask, mask.T, mask[::-1, ::2], mask[3:, 5:]]
        assert [isles.count(view) for view in views] == [isles.count(view > 0) for view in views]
        mask[rng.integers(3, 70), 2 * rng.integers(3, 45)] = 8
        for view in views:
            with pytest.raises(ValueError, match="more than one non-zero"):
                isles.count(view)


def test_three_columns_may_be_colours():
    picture = np.zeros((20, 30, 3), np.uint8)
    picture[2:4, 2:4, 0] = picture[8:9, 8:9, 2] = 255
    with pytest.raises(ValueError, match=r'pages="volume".*channel'):
        isles.count(picture)
    assert isles.count(picture, pages="volume") == isles.count(picture, connectivity=6) == 2
    assert isles.measure(picture, channel=0)["area"].tolist() == [4]
    assert isles.measure(picture, foreground="#0000ff")["area"].tolist() == [1]


def test_pillow_is_not_trusted_with_pages_or_polarity(tmp_path):
    tifffile.imwrite(tmp_path / "pages.tif", np.ones((5, 6, 7), np.uint8))
    tifffile.imwrite(tmp_path / "mask.tif", LESIONS > 0)
    for name in "pages.tif", "mask.tif":
        with Image.open(tmp_path / name) as image, pytest.raises(ValueError, match="path"):
            isles.count(image)
    assert isles.count(tmp_path / "mask.tif") == 3


def test_a_grid_of_one_value_is_scored_as_a_mask(command):
    found = LESIONS * np.uint8([1, 1, 0, 0, 0])
    np.save("truth.npy", LESIONS)
    np.save("found.npy", found)
    assert command("overlap found.npy truth.npy --score").column("recall") == [1 / 3]
    assert isles.score(found, LESIONS)["recall"] == 1 / 3
    assert isles.score(found, LESIONS * [1, 1, 2, 2, 3])["recall"] == 1 / 3
    assert isles.overlap(found, LESIONS, by_label=True)["area_b"].tolist() == [3]


def test_ids_are_no_intensities(command):
    np.save("labels.npy", [[20, 0, 40]])
    np.save("stain.npy", [[50, 0, 10]])
    for arguments in "count labels.npy --keep 'mean>30'", "measure labels.npy --with median":
        command(f"{arguments} --by-label", fails="--intensity")
    command("label labels.npy --by-label --keep 'mean>30' --intensity stain.npy -o kept.npy")
    assert np.load("kept.npy").tolist() == [[20, 0, 0]]


@pytest.mark.parametrize(
    ("name", "mode", "white"),
    [
        ("a.png", "L", "255"),
        ("a.png", "RGB", "#ffffff"),
        ("a.tif", "L", "255"),
        ("a.bmp", "L", "255"),
    ],
)
def test_black_marks_on_white_need_a_side(command, name, mode, white):
    page = np.full((20, 20), 255, np.uint8)
    page[3:6, 3:6] = page[10:12, 9:14] = 0
    Image.fromarray(page).convert(mode).save(name)
    command(f"count {name}", fails="--dark")
    with pytest.raises(ValueError, match="dark"):
        isles.count(name)
    assert command(f"count {name} --dark").stdout == "2\n"
    assert command(f"count {name} --foreground '{white}'").stdout == "1\n"
    command(f"overlap {name} {name} --score", fails="--dark")
    assert command(f"overlap {name} {name} --score --dark").column("matched") == [2]
    np.save("a.npy", page)
    assert command("count a.npy").stdout == "1\n"
    assert isles.count(page) == 1


def test_crowded_grains_get_no_hint(command):
    grain = np.pad(np.full((12, 12), 200, np.uint8), (0, 1), constant_values=10)
    Image.fromarray(np.tile(grain, (5, 5))).save("grains.png")
    assert command("count grains.png --threshold otsu").stdout == "25\n"


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_lossy_picture_has_no_ids(command, name):
    Image.fromarray(np.pad(np.full((9, 9), 255, np.uint8), 9)).save(name)
    for arguments in "count {0} --by-label", "count {0} --by-value", "overlap {0} {0}":
        command(arguments.format(name), fails="--threshold")
    command(
        f"measure {name} --threshold 128 --within {name}", fails="`isles clean` and --threshold"
    )
    assert command(f"measure {name} --threshold 128").column("area") == [81]
