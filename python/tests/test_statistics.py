"""`summary` with `of`, `weight` and `share`, against NumPy."""

import numpy as np
import pytest

import isles


def described(name, values, weights=None):
    method = "linear" if weights is None else "inverted_cdf"
    mean = np.average(values, weights=weights)
    percentiles = np.percentile(values, [10, 50, 90], weights=weights, method=method)
    entries = [mean, np.average((values - mean) ** 2, weights=weights) ** 0.5, *percentiles]
    endings = ["mean", "std", "p10", "p50", "p90"]
    return {f"{name}_{ending}": entry for ending, entry in zip(endings, entries, strict=True)}


@pytest.mark.parametrize("shape", [(30, 41), (6, 11, 12)])
@pytest.mark.parametrize("weight", [None, "area"])
@pytest.mark.parametrize("spacing", [None, 0.5])
def test_each_class_has_the_statistics_of_its_regions(command, rng, shape, weight, spacing):
    classes, stain = rng.choice([0, 0, 0, 0, -3, 8], shape), rng.random(shape)
    np.save("a.npy", classes)
    np.save("stain.npy", stain)
    connectivity, names = 2 * len(shape), ["equivalent_diameter", "mean_x"]
    options = {"by_value": True, "connectivity": connectivity, "spacing": spacing}
    options["intensity"] = {"x": stain}
    regions = isles.measure(classes, extra="shape", **options)
    tests = ["max_x>0.5", "pixels<3"]
    table = isles.summary(classes, of=names, weight=weight, share=tests, **options)
    printed = command(
        f"summary a.npy --by-value --connectivity {connectivity} --intensity x=stain.npy "
        f"--of {','.join(names)} --share '{tests[0]}' --share '{tests[1]}'"
        + f" --weight {weight}" * bool(weight)
        + f" --spacing {spacing}" * bool(spacing)
    )
    for row, value in enumerate([-3, 8]):
        own = {name: column[regions["value"] == value] for name, column in regions.items()}
        pixels = own["area"] / (spacing or 1) ** len(shape)
        wanted = {"area": own["area"].sum(), "share": np.mean((own["max_x"] > 0.5) & (pixels < 3))}
        for name in names:
            wanted |= described(name, own[name], own.get(weight))
        assert {name: table[name][row] for name in wanted} == pytest.approx(wanted)
        assert {name: printed.column(name)[row] for name in wanted} == pytest.approx(wanted)


def test_weights_that_reach_a_share_exactly_do_so_in_any_unit():
    labels = np.arange(1, 11)[None]
    for spacing in (1, 0.1, 0.3, 0.7):
        table = isles.summary(labels, by_label=True, of="label", weight="area", spacing=spacing)
        assert [table[f"label_p{percent}"][0] for percent in (10, 50, 90)] == [1, 5, 9]


def test_areas_are_in_the_unit_of_the_table():
    mask, options = [[1, 0, 1, 1, 1]], {"spacing": "100m", "unit": "ha"}
    table = isles.summary(
        mask, children={"x": mask}, of=["area", "area_x"], share="area>2", **options
    )
    assert [table[name][0] for name in ("area_mean", "area_x_mean", "share")] == [2, 2, 0.5]


def test_an_empty_well_has_a_row(command):
    np.save("a.npy", np.zeros((2, 2), "u1"))
    np.save("b.npy", np.eye(2, dtype="u1"))
    found = command("summary a.npy b.npy --of area --weight area --share area==2", warns="nothing")
    for name, wanted in (("area_p50", 2), ("area_std", 0), ("share", 1)):
        np.testing.assert_equal(found.column(name), [np.nan, wanted])


def test_missing_intensities_are_never_passed_over_in_silence():
    mask, stain = [[1, 0, 1, 0, 1, 1]], [[2, 0, np.nan, 0, 6, np.nan]]
    with pytest.raises(ValueError, match=r"share meets NaN.*skip_missing"):
        isles.summary(mask, intensity=stain, share="mean>1")
    with pytest.warns(UserWarning, match="skip_missing"):
        assert np.isnan(isles.summary(mask, intensity=stain, of="mean")["mean_p50"])
    table = isles.summary(mask, intensity=stain, of="mean", share="mean>1", skip_missing=True)
    assert (table["mean_mean"], table["share"]) == (4, 2 / 3)


def test_refusals_name_the_column():
    with pytest.raises(ValueError, match=r"weight must be .* not negative"):
        isles.summary([[1]], intensity=[[-1]], of="area", weight="mean")
    with pytest.raises(ValueError, match="of on surface needs a 3-D grid"):
        isles.summary([[1]], of="surface")
    with pytest.raises(ValueError, match="add intensity"):
        isles.summary([[1]], by_label=True, share="mean>1")
