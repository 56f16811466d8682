"""Each measure of the catalogue against scikit-image, or against its definition."""

import re
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
import reference
import scipy.ndimage
import scipy.spatial
import skimage.measure
from reference import CONNECTIVITIES, assert_close, assert_tables_close, label_images

import isles
from isles import _native
from isles._keywords import Options
from isles._tables import CATALOGUE, Measure

SPACINGS = {2: [None, (0.5, 0.5), (2.0, 0.3)], 3: [None, (2.5, 0.5, 0.7)]}
CASES = [(ndim, spacing) for ndim in SPACINGS for spacing in SPACINGS[ndim]]
AXES = ("plane", "row", "col")


def measures_of(ndim):
    return [
        name for name, entry in CATALOGUE.items() if entry.columns[ndim - 2] and name != "parent"
    ]


def regions_of(labels):
    return [labels == label for label in np.unique(labels[labels > 0])]


@pytest.mark.parametrize(("ndim", "spacing"), CASES)
def test_columns_equal_scikit_images(rng, ndim, spacing):
    same = {
        "label": "label",
        "area": "area",
        "pixels": "num_pixels",
        "euler": "euler_number",
        "equivalent_diameter": "equivalent_diameter_area",
        "extent": "extent",
        "major_axis": "axis_major_length",
        "minor_axis": "axis_minor_length",
        "mean": "intensity_mean",
        "min": "intensity_min",
        "max": "intensity_max",
        "std": "intensity_std",
        "median": "intensity_median",
    }
    if ndim == 2:
        same |= {
            "convex_area": "area_convex",
            "solidity": "solidity",
            "feret_max": "feret_diameter_max",
            "eccentricity": "eccentricity",
        }
        if spacing != (2.0, 0.3):
            same["perimeter"] = "perimeter_crofton"
    for labels in label_images(rng, ndim):
        grey = rng.integers(1, 60000, labels.shape).astype(np.uint16)
        ours = isles.measure(
            labels, by_label=True, extra=measures_of(ndim), intensity=grey, spacing=spacing
        )
        theirs = skimage.measure.regionprops(labels, grey, spacing=spacing)
        for column, name in same.items():
            # A square root makes 1e-8 of the rounding in a variance that should be 0.
            assert_close(ours[column], [region[name] for region in theirs], column, 1e-6)
        for at, axis in enumerate(AXES[-ndim:]):
            assert_close(ours[f"centroid_{axis}"], [one.centroid[at] for one in theirs])
            assert_close(ours[f"weighted_{axis}"], [one.centroid_weighted[at] for one in theirs])
            assert ours[f"{axis}_stop"].tolist() == [one.bbox[ndim + at] for one in theirs]
        assert_close(ours["sum"], [grey[region].sum() for region in regions_of(labels)])
        if ndim == 2:
            is_long = ours["major_axis"] > ours["minor_axis"] + 1e-6
            turned = ours["orientation"] - [region.orientation for region in theirs]
            assert_close(np.sin(turned[is_long]), 0, "orientation", 1e-6)
        else:
            scaled = [np.cov(one.coords_scaled.T, bias=True) for one in theirs]
            middles = [np.sqrt(20 * max(np.linalg.eigvalsh(one)[1], 0)) for one in scaled]
            assert_close(ours["middle_axis"], middles, "middle_axis", 1e-6)


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_topology_follows_the_connectivity(rng, connectivity):
    ndim, steps = CONNECTIVITIES[connectivity]
    background = reference.structure(reference.COMPLEMENT[connectivity])
    extra = ["pieces", "holes", "filled"] + ["euler"] * (connectivity != 18)
    dense = [(rng.random((9, 10, 11)[-ndim:]) < density) * 5 for density in (0.6, 0.8, 0.9, 0.95)]
    for labels in *label_images(rng, ndim), *dense:
        ours = isles.measure(labels, by_label=True, connectivity=connectivity, extra=extra)
        for at, region in enumerate(regions_of(labels)):
            filled = scipy.ndimage.binary_fill_holes(region, background)
            assert ours["pieces"][at] == reference.label(region, connectivity)[1]
            assert ours["filled_area"][at] == filled.sum()
            assert ours["holes"][at] == scipy.ndimage.label(filled & ~region, background)[1]
            if connectivity != 18:
                assert ours["euler"][at] == skimage.measure.euler_number(region, steps)


@pytest.mark.parametrize("connectivity", CONNECTIVITIES)
def test_a_mask_has_the_same_holes_beside_its_parents(rng, connectivity):
    for mask in reference.grids(rng, connectivity, 40):
        alone, beside = (
            isles.measure(mask, connectivity=connectivity, extra=extra)["holes"]
            for extra in (["holes"], ["holes", "parent"])
        )
        reference.assert_same(alone, beside)


def test_the_euler_number_is_refused_at_connectivity_18():
    with pytest.raises(ValueError, match=r"euler. needs connectivity"):
        isles.measure(np.ones((2, 2, 2)), connectivity=18, extra="euler")


def entries(region, step):
    """The pixels of a region whose predecessor along a step is not its own."""
    padded = np.pad(region, 1)
    return (padded & ~np.roll(padded, step, range(region.ndim))).sum()


@pytest.mark.parametrize(("ndim", "spacing"), CASES)
def test_outlines_follow_croftons_formula(rng, ndim, spacing):
    sides = np.array(spacing or (1.0,) * ndim)
    steps = np.array([step for step in product((-1, 0, 1), repeat=ndim) if any(step)])
    lengths = np.linalg.norm(steps * sides, axis=1)
    # Each direction's share of the circle or the sphere: the pixel of its Voronoi diagram.
    if ndim == 3:
        pixels = scipy.spatial.SphericalVoronoi(steps * sides / lengths[:, None]).calculate_areas()
    else:
        angles = np.arctan2(*(steps * sides).T)
        apart = np.sort((angles - angles[:, None]) % (2 * np.pi))
        pixels = apart[:, 1] + 2 * np.pi - apart[:, -1]
    weights = (np.pi if ndim == 2 else 4) * pixels / pixels.sum() * sides.prod() / lengths
    name = "perimeter" if ndim == 2 else "surface"
    for labels in label_images(rng, ndim, 4):
        ours = isles.measure(labels, by_label=True, extra=[name, "boundary"], spacing=spacing)
        for at, region in enumerate(regions_of(labels)):
            crossings = np.array([entries(region, step) for step in steps])
            assert_close(ours[name][at], crossings @ weights)
            is_face = np.abs(steps).sum(1) == 1
            assert_close(ours["boundary"][at], (crossings * sides.prod() / lengths)[is_face].sum())


@pytest.mark.parametrize("spacing", [(1, 1, 1), (2, 1, 0.5)])
def test_the_surface_of_a_ball(spacing):
    places = np.ogrid[tuple(slice(-22, 22, side) for side in spacing)]
    ball = sum(place**2 for place in places) < 20**2
    (surface,) = isles.measure(ball, extra="surface", spacing=spacing)["surface"]
    assert surface == pytest.approx(4 * np.pi * 20**2, rel=0.02)


@pytest.mark.parametrize("spacing", SPACINGS[2])
def test_the_least_width_and_the_circularity(rng, spacing):
    for labels in label_images(rng, 2):
        extra = ["feret", "shape", "perimeter"]
        ours = isles.measure(labels, by_label=True, extra=extra, spacing=spacing)
        for at, region in enumerate(skimage.measure.regionprops(labels)):
            contours = skimage.measure.find_contours(np.pad(region.image_convex, 2), 0.5)
            points = np.vstack(contours) * (spacing or 1)
            normals = scipy.spatial.ConvexHull(points).equations[:, :2]
            assert_close(ours["feret_min"][at], np.ptp(points @ normals.T, axis=0).min())
        roundness = 4 * np.pi * ours["area"] / ours["perimeter"] ** 2
        assert_close(ours["circularity"], np.minimum(roundness, 1))


@pytest.mark.parametrize(("ndim", "spacing"), CASES)
def test_the_inscribed_ball(rng, ndim, spacing):
    for labels in label_images(rng, ndim, 4):
        ours = isles.measure(labels, by_label=True, extra="inscribed", spacing=spacing)
        for at, region in enumerate(regions_of(labels)):
            padded = np.pad(region, reference.margins(region))
            distances = scipy.ndimage.distance_transform_edt(padded, spacing)
            distances = reference.unpadded(distances, region)
            assert_close(ours["inscribed_radius"][at], distances.max(), tolerance=1e-6)
            first = np.argwhere(distances > distances.max() * (1 - 1e-7))[0]
            assert_close(
                [ours[f"inscribed_{axis}"][at] for axis in AXES[-ndim:]], first * (spacing or 1)
            )


@pytest.mark.parametrize("ndim", [2, 3])
def test_memory_order_changes_nothing(rng, ndim):
    options = {"by_label": True, "extra": measures_of(ndim), "spacing": SPACINGS[ndim][-1]}
    for labels in label_images(rng, ndim, 3):
        grey = rng.integers(1, 200, labels.shape).astype(np.int16)
        plain = isles.measure(labels, intensity=grey, **options)
        for pixels, greys in product(reference.layouts(labels), [grey, np.asfortranarray(grey)]):
            assert_tables_close(isles.measure(pixels, intensity=greys, **options), plain)


@pytest.mark.parametrize("shape", [(1100, 1000), (100, 100, 110)])
def test_threads_change_nothing(rng, shape):
    coarse = rng.integers(0, 3000, [side // 5 for side in shape])
    labels, grey = np.kron(coarse, np.ones((5,) * len(shape), int)), rng.random(shape)
    options = {"by_label": True, "extra": measures_of(len(shape)), "intensity": grey}
    one, several = (isles.measure(labels, threads=threads, **options) for threads in (1, 4))
    assert_tables_close(several, one)


@pytest.mark.parametrize("shape", [(100, 100), (10, 30, 30)])
@pytest.mark.parametrize("spacing", [None, 0.5])
def test_a_long_table_has_the_columns_of_a_short_one(shape, spacing):
    ids = np.arange(np.prod(shape), dtype=np.uint64).reshape(shape) + 2**63
    long, short = (isles.measure(some, by_label=True, spacing=spacing) for some in (ids, ids[:2]))
    assert_tables_close({name: column[: ids[:2].size] for name, column in long.items()}, short)
    assert long["label"].tolist() == ids.ravel().tolist()


def test_the_spread_of_large_values_keeps_its_digits(rng):
    small = rng.integers(0, 1000, (50, 300)) / 1024
    table = isles.measure(np.ones(small.shape), extra="std", intensity=small + 1e9)
    assert table["std"] == pytest.approx([small.std()], rel=1e-12)


@pytest.mark.parametrize("dtype", reference.TYPES)
def test_grey_values_of_every_type(rng, dtype):
    labels = np.repeat(rng.integers(1, 4, (6, 5)), 23, axis=1)
    signed = np.dtype(dtype).kind in "if"
    grey = rng.integers(-100 * signed, 100, labels.shape).astype(dtype)
    ours = isles.measure(labels, by_label=True, intensity=grey, extra=["sum", "median", "std"])
    values = [grey[region].astype(float) for region in regions_of(labels)]
    for name in "sum", "median", "std", "mean", "min", "max":
        assert_close(ours[name].astype(float), [getattr(np, name)(one) for one in values], name)
    assert ours["min"].dtype == np.dtype(dtype).newbyteorder("=")


GREY = ["intensity", "sum", "std", "median", "weighted"]


@pytest.mark.parametrize(
    "grey",
    [
        np.array([[10, 20, np.nan, 30, 0, 5, 0, np.nan]]),
        np.ma.masked_equal([[10, 20, -9999, 30, 0, 5, 0, -9999]], -9999),
    ],
)
def test_missing_grey_values(grey):
    mask = [[1, 1, 1, 1, 0, 1, 0, 1]]
    with pytest.warns(UserWarning, match="of 2 regions.*skip_missing"):
        table = isles.measure(mask, extra=GREY, intensity=grey)
    for name in "mean", "min", "max", "sum", "median":
        assert_close(table[name], [np.nan, 5, np.nan], name)
    table = isles.measure(mask, extra=GREY, intensity=grey, skip_missing=True)
    assert_close(table["mean"], [20, 5, np.nan])
    assert_close(table["min"], [10, 5, np.nan])
    assert_close(table["sum"], [60, 5, 0])
    assert_close(table["median"], [20, 5, np.nan])
    assert_close(table["std"], [np.std([10, 20, 30]), 0, np.nan])
    assert_close(table["weighted_col"], [110 / 60, 5, np.nan])


def test_each_channel_has_its_columns(rng):
    labels = next(label_images(rng, 2))
    stains = rng.integers(0, 255, (*labels.shape, 3), np.uint8)
    table = isles.measure(labels, by_label=True, intensity=stains, extra=["intensity", "std"])
    names = [f"{name}_{number}" for name in ("mean", "min", "max", "std") for number in range(3)]
    assert list(table)[8:] == names
    for number in range(3):
        alone = isles.measure(labels, by_label=True, intensity=stains[..., number], extra="std")
        for name in "mean", "min", "max", "std":
            reference.assert_same(table[f"{name}_{number}"], alone[name])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spacing": 0}, "positive numbers"),
        ({"spacing": (1, np.nan)}, "positive numbers"),
        ({"spacing": (1, np.inf)}, "positive numbers"),
        ({"spacing": (1, 1, 1)}, "3 numbers, but the grid has 2 axes"),
        ({"intensity": np.ones((3, 4))}, r"intensity: its shape is \[3, 4\]"),
        ({"extra": "surface"}, "surface.* needs a 3-D"),
        ({"extra": "parent", "by_label": True}, "parent.* needs a mask"),
        ({"skip_missing": True}, "skip_missing is for intensities"),
    ],
)
def test_what_makes_no_sense_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        isles.measure(np.eye(3), **options)


def test_the_type_hints_list_what_the_library_has():
    assert list(get_args(Measure)) == list(CATALOGUE)
    assert Options.__optional_keys__ | {"pages", "masks"} >= dict(_native.options()).keys() - {
        "against"
    }
    assert Options.__optional_keys__ <= dict(_native.options()).keys()


def test_the_docs_list_what_the_library_has():
    text = (Path(__file__).parents[2] / "docs/measures.md").read_text()
    table = text.split("## Further measures")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in table.splitlines() if line.startswith("| `")]
    listed = [
        (name.strip(" `"), re.findall(r"`(\w+)`", columns), grids.strip(), merges.strip())
        for name, columns, _, grids, merges in rows
    ]
    assert listed == [
        (
            name,
            list(dict.fromkeys(picture + volume)),
            "Both" if picture and volume else "2-D" if picture else "3-D",
            "Yes" if merges else "No",
        )
        for name, _, (picture, volume), _, merges in _native.catalogue()
    ]
