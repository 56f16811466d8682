"""The command, Python on a path and Python on an array give the same tables and the same errors."""

import io
import re
import shlex

import numpy as np
import pandas as pd
import pytest
import scipy.ndimage
import tifffile
from reference import assert_close

import isles
from isles._keywords import Options, Reading
from isles._tables import CATALOGUE

GREY = {"image": "grey", "threshold": 180}
CLASSES = {"image": "classes", "by_value": True}
IDS = {"image": "ids", "by_label": True}
SPLITTING = {"split", "split_depth", "split_by", "auto"}

STREAMING = [
    {"image": "mask", "connectivity": 4, "spacing": "0.5um"},
    {"image": "mask", "dark": True},
    {"image": "grey", "threshold": "otsu", "fill_holes": True},
    {"image": "grey", "threshold": "100..110", "drop_border": True, "connectivity": 4},
    {"image": "classes", "foreground": (1, 3), "max_hole": 2},
    GREY | {"min_area": "4um2", "max_area": "200px", "spacing": "1um", "unit": "mm"},
    GREY | {"keep": "mean_1>0.5", "intensity": "stains", "intensity_channel": 1},
    GREY | {"largest": 3, "intensity": "gaps", "skip_missing": True, "align": "index"},
    CLASSES | {"largest_per_value": 2, "background": 1},
    IDS | {"renumber": True, "min_area": 5, "intensity": "grey"},
]
HELD = [
    {"image": "grey", "threshold": "li", "smooth": 1, "flatten": 15},
    {"image": "grey", "threshold": "sauvola", "window": 7},
    GREY | {"split": True, "grow": 2},
    GREY | {"split_depth": 0.5},
    GREY | {"split_by": "intensity", "split_size": 3},
    {"image": "grey", "threshold": 120, "peak_share": 0.4, "window": 5},
    {"image": "spots", "auto": True, "diameter": 5},
    GREY | {"join": 2},
    GREY | {"wrap": "all"},
    GREY | {"within": "ids", "keep": "within>0"},
    CLASSES | {"sieve": 6},
    {"image": "grey", "foreground": 200, "tolerance": 55, "open": 1, "close": 1},
    GREY | {"grow": 2, "inside": "mask", "minus": "gaps_mask", "children": {"ids": "ids"}},
]
REFUSED = [
    {"image": "grey"},
    GREY | {"by_label": True},
    GREY | {"window": 5},
    GREY | {"sieve": 3},
    GREY | {"min_area": 20, "spacing": 0.5},
    GREY | {"min_area": "2um2"},
    GREY | {"min_area": 5, "max_area": 4},
    GREY | {"connectivity": 6},
    GREY | {"keep": "aera>1"},
    GREY | {"keep": "mean>0", "intensity": "gaps"},
    GREY | {"wrap": "all", "grow": 1},
    GREY | {"extra": ["surface"]},
    GREY | {"channel": 1},
    GREY | {"spacing": "file"},
    IDS | {"keep": "mean>1"},
]


def save_scene(rng, shape, rows_before=0):
    """Saves blobs, after some empty rows, and returns them as arrays."""
    field = scipy.ndimage.gaussian_filter(rng.normal(size=shape), 1.2)
    grey = (field / field.std() * 60 + 100).clip(0, 255).astype("u1")
    stains = rng.random((2, *shape), "f4")
    arrays = {
        "grey": grey,
        "mask": (grey > 128) * np.uint8(255),
        "spots": scipy.ndimage.maximum_filter(grey > 230, 5) * np.uint8(150) + grey // 16,
        "classes": grey // 64,
        "ids": (scipy.ndimage.label(grey > 128)[0] % 7 * 9).astype("u1"),
        "gaps": np.where(stains[0] < 0.05, np.float32("nan"), stains[0]),
        "gaps_mask": np.uint8(stains[0] < 0.2),
        "stains": stains,
    }
    for name, array in arrays.items():
        margins = [(0, 0)] * (array.ndim - 2) + [(rows_before, 0), (0, 0)]
        array = np.pad(array, margins)
        axes = "ZCYX"[-array.ndim :] if name == "stains" else "ZYX"[-array.ndim :]
        stored = np.moveaxis(array, 0, -3) if name == "stains" else array
        tifffile.imwrite(name, stored, imagej=True, metadata={"axes": axes})
        arrays[name] = np.moveaxis(array, 0, -1) if name == "stains" else array
    return arrays


def flags_of(options):
    flags = [options["image"]]
    for name, value in options.items():
        if name != "image":
            flag = "--with" if name == "extra" else "--" + name.replace("_", "-")
            value = "=".join(*value.items()) if isinstance(value, dict) else value
            flags.append(flag if value is True else f"{flag}={','.join(map(str, np.ravel(value)))}")
    return shlex.join(flags)


def on_arrays(options, arrays):
    grids = options.keys() & {"image", "intensity", "within", "inside", "minus"}
    given = options | {name: arrays[options[name]] for name in grids}
    if "children" in options:
        given["children"] = {name: arrays[file] for name, file in options["children"].items()}
    return given


def measures_for(options, ndim, only_merging):
    names = [name for name, entry in CATALOGUE.items() if entry.columns[ndim - 2]]
    if "wrap" in options:
        return ["spans", "neighbours", "median"]
    if options.keys() & {"by_value", "by_label", "join", "minus", *SPLITTING}:
        names.remove("parent")
    return [name for name in names if CATALOGUE[name].merges or not only_merging]


def assert_one_table(command, function, options, arrays, limit=None):
    limited = options | ({"max_memory": limit} if limit else {})
    run = command(f"{function} {flags_of(limited)}")
    printed = pd.read_csv(io.StringIO(run.stdout)).drop(columns="file")
    assert len(printed) > 0
    for given in limited, on_arrays(options, arrays):
        table = getattr(isles, function)(**given)
        assert list(table) == list(printed)
        for name, column in table.items():
            if column.dtype.kind in "UO":
                assert column.tolist() == printed[name].tolist()
            else:
                assert_close(column.astype(float), printed[name].astype(float), name, 1e-7)


def test_the_cases_cover_every_option():
    used = {name for options in STREAMING + HELD for name in options}
    assert Options.__optional_keys__ - Reading.__optional_keys__ - used == {"threads"}


@pytest.mark.parametrize("shape", [(40, 50), (9, 14, 15)])
@pytest.mark.parametrize("options", STREAMING + HELD, ids=flags_of)
def test_equal_tables(command, rng, options, shape):
    arrays = save_scene(rng, shape)
    if len(shape) == 3:
        in_volumes = {"connectivity": 6, "min_area": "4um3"}
        options = options | {
            name: in_volumes[name]
            for name in in_volumes
            if name in options and options.keys() & {"spacing", "connectivity"}
        }
    extra = measures_for(options, len(shape), only_merging=False)
    assert_one_table(command, "measure", options | {"extra": extra}, arrays)
    if "intensity" not in options:
        assert_one_table(command, "summary", options, arrays)
        command(f"label {flags_of(options)} -o labels.npy")
        for given in options, on_arrays(options, arrays):
            assert np.array_equal(isles.label(**given)[0], np.load("labels.npy"))


@pytest.mark.parametrize("options", STREAMING, ids=flags_of)
def test_equal_tables_across_slabs(command, rng, options):
    """A slab has 2^20 pixels, so the first ends amid the blobs."""
    arrays = save_scene(rng, (24, 256), rows_before=4084)
    command("count mask --picture out.png --max-memory 12M", fails="needs the whole grid")
    extra = measures_for(options, 2, only_merging=True)
    assert_one_table(command, "measure", options | {"extra": extra}, arrays, limit="12M")


def unspelled(message):
    """A message without what each front end spells in its own way."""
    message = re.sub(r"^error: |grey: |ids: |classes: |; or pass image != 0", "", message.strip())
    message = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), message)
    return re.sub(r"[\"'`]", "", message).replace("=", " ").replace("extra", "with")


@pytest.mark.parametrize("options", REFUSED, ids=flags_of)
def test_equal_errors(command, rng, options):
    arrays = save_scene(rng, (40, 50))
    if "channel" in options:
        arrays["grey"] = arrays["grey"][..., None]
    printed = command(f"measure {flags_of(options)}", fails="error: ").stderr
    for given in options, on_arrays(options, arrays):
        with pytest.raises(ValueError, match=r"\w") as refusal:
            isles.measure(**given)
        assert unspelled(str(refusal.value)) in unspelled(printed)
