"""Several stains and masks for each well, against NumPy, SciPy and scikit-image."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import filters

import isles

SHAPES = [(23, 31), (6, 11, 12)]


def blobs(rng, shape, share=0.4):
    noise = ndimage.gaussian_filter(rng.random(shape), 0.8)
    return noise > np.quantile(noise, 1 - share)


def label(mask):
    return ndimage.label(mask, np.ones((3,) * mask.ndim))[0]


def cells(rng, shape):
    """Sparse ids, which touch."""
    return rng.choice([3, 7, 40, 41, 900], shape) * blobs(rng, shape, 0.7)


def save(**arrays):
    for name, array in arrays.items():
        np.save(f"{name}.npy", array)


@pytest.mark.parametrize("shape", SHAPES)
def test_named_stains(command, rng, shape):
    labels, dna, ph3 = cells(rng, shape), rng.integers(0, 99, shape, "u1"), rng.random(shape)
    save(a=labels, dna=dna, ph3=ph3)
    ids = np.unique(labels)[1:]
    wanted = {
        "mean_dna": ndimage.mean(dna, labels, ids),
        "max_dna": ndimage.maximum(dna, labels, ids),
        "mean_ph3": ndimage.mean(ph3, labels, ids),
        "sum_ph3": ndimage.sum(ph3, labels, ids),
    }
    cut = float(np.median(wanted["mean_ph3"])) - 1e-9
    stains = {"dna": dna, "ph3": "ph3.npy"}
    flags = "a.npy --by-label --intensity dna=dna.npy --intensity ph3=ph3.npy --with sum"
    for keep in ("area>0", f"mean_ph3>{cut}"):
        table = isles.measure(labels, by_label=True, intensity=stains, extra="sum", keep=keep)
        printed = command(f"measure {flags} --keep '{keep}'")
        kept = wanted["mean_ph3"] > (0 if keep == "area>0" else cut)
        for name, column in wanted.items():
            assert table[name] == pytest.approx(column[kept])
            assert printed.column(name) == pytest.approx(column[kept])
        assert (table["max_dna"].dtype, table["max_ph3"].dtype) == ("u1", "f8")


def test_a_name_goes_before_a_channel():
    stains = {"rgb": np.array([[[1, 2], [3, 6]]]), "1": [[10, 20]]}
    table = isles.measure([[1, 1]], intensity=stains, keep=["mean_rgb_1==4", "mean_1==15"])
    assert {name: table[name][0] for name in table if "mean" in name} == {
        "mean_rgb_0": 2,
        "mean_rgb_1": 4,
        "mean_1": 15,
    }


def test_a_name_stays_text(command):
    save(a=np.eye(2, dtype="u1"))
    flags = """measure a.npy --intensity 'GFP+, "a\\b"=a.npy' --children '488=a.npy'"""
    names = {'mean_GFP+, "a\\b"', "count_488"}
    assert names < json.loads(command(f"{flags} --format jsonl").stdout).keys()
    for format_, delimiter in (("csv", ","), ("tsv", "\t")):
        lines = command(f"{flags} --format {format_}").stdout.splitlines()
        header, row = csv.reader(lines, delimiter=delimiter)
        assert names < set(header)
        assert len(header) == len(row)


def test_a_file_may_have_an_equals_sign(command):
    save(**{"a": np.eye(2), "t=1": np.full((2, 2), 5)})
    assert command("measure a.npy --intensity t=1.npy").column("mean") == [5]
    assert command("measure a.npy --intensity x=t=1.npy").column("mean_x") == [5]
    save(**{"1": np.full((2, 2), 7)})
    command("measure a.npy --intensity t=1.npy", fails="put ./ before")
    assert command("measure a.npy --intensity ./t=1.npy").column("mean") == [5]
    assert command("measure a.npy --intensity t=./1.npy").column("mean_t") == [7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("measure --intensity a=x --intensity a=y", "--intensity has the name `a` twice"),
        ("measure --intensity x --intensity y", "name each"),
        ("measure --intensity 'a\x1b=x'", "no control character"),
        ("measure --children x", "--children must be given a name"),
        ("count --intensity dna=x --keep 'mean_dan>1'", "did you mean mean_dna?"),
        ("count --intensity dna=x --keep 'p5>1'", "did you mean p5_dna?"),
        ("count --children spots=x --keep 'area_spot>1'", "did you mean area_spots?"),
        ("count --keep 'count_spots>1'", "--keep on count_spots needs --children"),
        ("count --minus x --wrap all", "--minus cannot go with --wrap"),
        ("count --inside '{stem/a}.tif'", "{stem/OLD/NEW}"),
        ("summary --of aera", "did you mean area?"),
        ("summary --of value", "--of on value needs --by-value"),
        ("summary --of parent --by-label", "--of on parent needs a mask"),
        ("summary --weight area", "--weight needs --of"),
        ("summary --share 'mean_x>1'", "did you mean mean?"),
        ("summary --share area", "--share must be a column"),
    ],
)
def test_mistakes_are_refused_before_any_file_is_opened(command, arguments, message):
    assert "absent" not in command(f"{arguments} absent.tif", fails=message).stderr


def test_wells_are_paired_by_their_stems(command):
    mask = np.array([[1, 0, 1]], "u1")
    save(d0_A_d0=mask, d0_A_d1=mask * 4, B_d0=mask, C_d0=mask, C_d1=mask * 6, D=mask)
    wells = "d0_A_d0.npy B_d0.npy D.npy C_d0.npy"
    found = command(f"measure {wells} --intensity 'x={{stem/d0/d1}}.npy'", fails="B_d1.npy")
    assert found.column("mean_x") == [4, 4, 6, 6]
    assert "the stem `D` has no `d0`" in found.stderr
    outputs = "-o 'out/{stem/_d0/}.npy' --picture 'out/{stem/d0/seen}.png'"
    command(f"label {wells} {outputs}", fails="has no `_d0`")
    assert {path.name for path in Path("out").iterdir()} == {
        name for well in ("d0_A", "B", "C") for name in (f"{well}.npy", f"{well}_seen.png")
    }
    table = isles.measure(["d0_A_d0.npy", "C_d0.npy"], intensity={"x": "{stem/d0/d1}.npy"})
    assert table["mean_x"].tolist() == [4, 4, 6, 6]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", ["otsu", "li"])
def test_only_the_inside_counts_towards_a_threshold(command, rng, shape, method):
    inside = np.indices(shape)[-1] >= 4
    spots = blobs(rng, shape) * 60 + rng.integers(20, 30, shape)
    picture = np.where(inside, spots, 250).astype("u1")
    wanted = inside & (picture > getattr(filters, f"threshold_{method}")(picture[inside]))
    save(a=picture, inside=inside * rng.integers(1, 9, shape))
    flags = f"a.npy --threshold {method} --inside inside.npy"
    command(f"label {flags} -o labels.npy")
    assert np.array_equal(np.load("labels.npy"), label(wanted))
    assert np.array_equal(
        isles.threshold(np.asfortranarray(picture), method, inside=inside), wanted
    )
    assert command(f"summary {flags}").column("fraction") == [wanted.sum() / inside.sum()]


@pytest.mark.parametrize("shape", SHAPES)
def test_regions_grow_only_inside_and_keep_their_own_pixels(rng, shape):
    nuclei, inside = cells(rng, shape) * (rng.random(shape) < 0.05), blobs(rng, shape, 0.6)
    spacing = (2, 1, 1.5)[-len(shape) :]
    grown = isles.label(nuclei, by_label=True, grow=3, spacing=spacing)[0]
    found = isles.label(nuclei, by_label=True, grow=3, spacing=spacing, inside=inside)[0]
    assert np.array_equal(found, np.where(inside, grown, nuclei))


def test_nothing_outside_is_a_class_or_is_filled():
    classes, inside = np.array([[5, 5, 5, 7]]), [[1, 0, 1, 1]]
    assert isles.clean(classes, by_value=True, inside=inside).tolist() == [[5, 0, 5, 7]]
    assert isles.count(classes, by_value=True, inside=inside) == 3
    assert isles.distance(classes, by_value=True, inside=inside).tolist() == [[1, 0, 1, 1]]
    ring = np.pad([[0]], 1, constant_values=1)
    assert np.array_equal(isles.clean(ring, fill_holes=True, inside=ring), ring)
    assert isles.count(ring, inside=np.zeros((3, 3))) == 0


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("order", "CF")
def test_minus_keeps_ids(command, rng, shape, order):
    labels = np.asarray(cells(rng, shape), order=order)
    taken = blobs(rng, shape) | (labels == 7)
    wanted = labels * ~taken
    assert np.array_equal(isles.clean(labels, by_label=True, minus=taken), wanted)
    table, plain = (
        isles.measure(grid, by_label=True, extra=["pieces", "neighbours"], minus=minus)
        for grid, minus in ((labels, taken), (wanted, None))
    )
    np.testing.assert_equal(table, plain)
    renumbered = isles.label(labels, by_label=True, minus=taken, renumber=True)[0]
    assert np.array_equal(renumbered, np.unique(wanted, return_inverse=True)[1])

    mask = np.asarray(blobs(rng, shape, 0.15), order=order)
    taken |= label(mask) == 1
    save(mask=mask, taken=taken)
    command("label mask.npy --minus taken.npy -o out.npy")
    for found in (np.load("out.npy"), isles.label(mask, minus=taken, out=np.empty_like(labels))[0]):
        assert np.array_equal(found, label(mask) * ~taken)
    filled = isles.clean(mask, fill_holes=True)
    assert np.array_equal(isles.clean(mask, fill_holes=True, minus=taken), filled & ~taken)


def test_minus_comes_after_the_steps():
    nuclei = np.array([[0, 0, 4, 0, 0, 0, 9, 9, 0]])
    rings = isles.label(nuclei, by_label=True, max_area=2, grow=1, minus=nuclei)[0]
    assert rings.tolist() == [[0, 4, 0, 4, 0, 9, 0, 0, 9]]
    assert isles.count(nuclei, by_label=True, minus=nuclei) == 0
    row, taken = [[1, 2, 2, 2, 3]], [[0, 0, 0, 0, 1]]
    table = isles.measure(row, by_value=True, drop_border=True, minus=taken, extra="neighbours")
    assert (table["value"].tolist(), table["neighbours"].tolist()) == ([2], [1])


@pytest.mark.parametrize("shape", SHAPES)
def test_children(command, rng, shape):
    parents, spots, sparse = cells(rng, shape), rng.random(shape) < 0.02, cells(rng, shape)
    spacing, ids = (2, 0.5, 3)[-len(shape) :], np.unique(parents)[1:]
    grids = {"spots": spots, "sparse": sparse, "none": np.zeros(shape, "u1")}
    save(a=parents, **grids)
    table = isles.measure(parents, by_label=True, children=grids, spacing=spacing)
    flags = " ".join(f"--children {name}={name}.npy" for name in grids)
    printed = command(f"measure a.npy --by-label {flags}")
    for name, children in (grids | {"spots": label(spots)}).items():
        areas = {one: [] for one in ids}
        for child in np.unique(children)[1:]:
            under = np.bincount(parents[children == child], minlength=2)[1:]
            if under.any():
                areas[under.argmax() + 1].append((children == child).sum())
        counts, sums = ([total(it) for it in areas.values()] for total in (len, sum))
        assert table[f"count_{name}"].tolist() == printed.column(f"count_{name}") == counts
        assert printed.column(f"area_{name}") == sums
        assert table[f"area_{name}"] == pytest.approx(np.multiply(sums, np.prod(spacing)))
    count = isles.count(parents, by_label=True, children=grids, keep="count_sparse>0")
    assert count == np.count_nonzero(table["count_sparse"])


@pytest.mark.parametrize("name", ["mask.pbm", "mask.png", "mask.tif"])
def test_a_mask_of_one_bit_is_what_it_is_as_an_input(command, name):
    mask = np.array([[True, False, False, False, False]])
    tifffile.imwrite(name, mask) if name == "mask.tif" else Image.fromarray(mask).save(name)
    save(a=np.array([[1, 1, 1, 1, 0]]))
    assert command(f"measure a.npy --inside {name}").column("area") == [1]
    assert command(f"measure a.npy --minus {name}").column("area") == [3]


def test_second_grids_follow_their_geometry(command):
    labels, second = np.zeros((2, 6, 5, 5), "i2")
    labels[:4, 0, 0], second[0, 0, 0] = 8, 1
    flip = np.diag([-1.0, 1, 1, 1])
    flip[0, 3] = 5
    for name, array, affine in (
        ("a", labels, np.eye(4)),
        ("flipped", second[::-1], flip),
        ("elsewhere", second, np.diag([2.0, 2, 2, 1])),
    ):
        nibabel.save(nibabel.Nifti1Image(array, affine), f"{name}.nii")
    for flag, column, wanted in (
        ("--inside ", "area", 1),
        ("--minus ", "area", 3),
        ("--children x=", "count_x", 1),
        ("--intensity x=", "max_x", 1),
    ):
        assert command(f"measure a.nii {flag}flipped.nii").column(column) == [wanted]
        command(f"measure a.nii {flag}elsewhere.nii", fails="--align")
        assert command(f"measure a.nii {flag}elsewhere.nii --align index").column(column) == [
            wanted
        ]


def test_a_name_stays_text_in_svg(command):
    np.save("a.npy", [[1, 0]])
    command("outline a.npy --intensity 'GFP+ \"a\"=a.npy' -o a.svg")
    (path,) = ElementTree.parse("a.svg").getroot()
    assert path.get("data-mean_GFP_x002B__x0020__x0022_a_x0022_") == "1.0"


@pytest.mark.parametrize("last", [1, 2])
@pytest.mark.parametrize("per_class", [False, True])
def test_a_score_keeps_to_its_region_of_interest(last, per_class):
    found, truth = np.uint8([[1, 1, 0, 0, last, last]]), np.uint8([[1, 1, 0, 0, 0, 0]])
    scores = isles.score(found, truth, inside=[[1, 1, 1, 0, 0, 0]], per_class=per_class)
    assert np.ravel(scores["dice"]).tolist() == [1]
