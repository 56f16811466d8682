"""The drop-ins against scikit-image itself."""

import inspect
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
import skimage.measure
import skimage.morphology
import skimage.segmentation
from reference import assert_close, assert_same, label_images
from skimage.measure._regionprops import COL_DTYPES, PROPS

import isles
import isles.skimage as ours

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::RuntimeWarning")


def theirs(name):
    modules = skimage.measure, skimage.morphology, skimage.segmentation
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def outcome(call):
    """What a call gives, or the type of what it raises."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return call()
        except Exception as error:
            return type(error)


def assert_alike(one, other, name=""):
    if isinstance(other, type) or isinstance(one, type):
        assert one is other, name
    elif name == "slice":
        assert np.all(one == other)
    elif np.asarray(other).dtype == object:
        for pair in zip(one, other, strict=True):
            assert_alike(*pair, name)
    elif name == "orientation":
        # Opposite ends of an axis are one angle, and the angle of a disc is rounding alone.
        assert np.shape(one) == np.shape(other)
    else:
        assert np.shape(one) == np.shape(other), name
        assert_close(one, other, name, 1e-6)


@pytest.mark.parametrize("name", [name for name in ours.__all__ if name.islower()])
def test_signatures(name):
    def parameters(function):
        found = inspect.signature(function).parameters.values()
        has_old_name = name.startswith("remove_small")
        return [(one.name, one.kind, has_old_name or one.default) for one in found]

    assert parameters(getattr(ours, name)) == parameters(theirs(name))


@pytest.mark.parametrize(
    ("ndim", "channels", "spacing", "offset"),
    [
        (2, (), None, None),
        (2, (2,), 0.5, (10, 20)),
        (2, None, (2, 0.3), None),
        (3, (), (2, 1, 0.5), (1, 2, 3)),
    ],
)
def test_every_property_of_a_region(rng, ndim, channels, spacing, offset):
    for labels in label_images(rng, ndim, 3):
        labels = np.where(labels % 7 == 6, -labels, labels) * (labels % 900 < 12)
        grey = None if channels is None else rng.integers(1, 999, labels.shape + channels)
        one, other = (
            module.regionprops(labels, grey, spacing=spacing, offset=offset)
            for module in (ours, skimage.measure)
        )
        assert [list(region) for region in one] == [list(region) for region in other]
        for mine, their in zip(one, other, strict=True):
            assert repr(mine) == repr(their)
            for name in COL_DTYPES.keys() - {"moments_weighted_hu"} if grey is None else COL_DTYPES:
                value, expected = (outcome(lambda r=r, n=name: r[n]) for r in (mine, their))
                assert_alike(value, expected, name)
                assert isinstance(value, tuple) == isinstance(expected, tuple), name
            if ndim == 2 and mine.eccentricity > 1e-3:
                assert_close(np.sin(mine.orientation - their.orientation), 0, "orientation", 1e-6)


def test_the_perimeter_of_noise(rng):
    for density in 0.3, 0.6, 0.8, 0.95:
        labels = (rng.random((40, 50)) < density).astype(int)
        for pixels in labels, np.asfortranarray(labels):
            assert_close(ours.regionprops(pixels)[0].perimeter, skimage.measure.perimeter(labels))


def test_old_names():
    labels = np.array([[1, 1, 0], [1, 1, 1]])
    (region,) = ours.regionprops(labels, labels * 2.0)
    for old, name in PROPS.items():
        assert_same(region[old], region[name])
        assert hasattr(region, old) == old.islower()
    assert list(ours.regionprops_table(labels, properties=["Area", "local_centroid"])) == [
        "Area",
        "local_centroid-0",
        "local_centroid-1",
    ]


def pixels_and_rows(mask):
    return mask.sum(), len(mask)


def brightest(mask, grey):
    return grey[mask].max()


def profile(mask):
    return mask.sum(0)


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("channels", [(), (2,)])
@pytest.mark.parametrize("is_empty", [False, True])
def test_tables(rng, ndim, channels, is_empty):
    labels = np.kron(rng.integers(0, 5, (3,) * ndim), np.ones((2,) * ndim, int)) * (not is_empty)
    grey = rng.random(labels.shape + channels)
    (sample,) = skimage.measure.regionprops(*(np.ones((2,) * ndim, int),) * 2)
    names = [name for name in COL_DTYPES if not isinstance(outcome(lambda n=name: sample[n]), type)]
    if is_empty and ndim == 3:
        names.remove("feret_diameter_max")  # scikit-image fails on it.
    options = {"separator": "_", "extra_properties": [pixels_and_rows, brightest, profile]}
    with warnings.catch_warnings(action="ignore"):
        one, other = (
            module.regionprops_table(labels, grey, names, **options)
            for module in (ours, skimage.measure)
        )
    assert [(name, column.dtype) for name, column in one.items()] == [
        (name, column.dtype) for name, column in other.items()
    ]
    for name, column in one.items():
        assert_alike(column, other[name], name)


def test_nan_in_a_regions_box_spreads_as_in_scikit_image():
    labels, grey = np.array([[1, 1, 0, 2], [1, 0, 0, 2]]), np.arange(8.0).reshape(2, 4)
    grey[1, 1] = np.nan
    names = ["centroid_weighted", "intensity_mean"]
    assert_same(*(one.regionprops_table(labels, grey, names) for one in (ours, skimage.measure)))
    native = isles.measure(labels, by_label=True, intensity=grey, extra="weighted")
    assert native["weighted_col"][0] == 1 / 5


def test_masked_grey_values_are_left_out():
    grey = np.ma.masked_equal([[10, 20, -9999]], -9999)
    (region,) = ours.regionprops(np.ones((1, 3), int), grey)
    assert (region.intensity_mean, region.intensity_min) == (15, 10)


def test_regions_can_be_erased_in_a_loop_over_them():
    labels = np.array([[1, 0, 2, 2, 0, 3, 3, 3]])
    regions = ours.regionprops(labels)
    labels[labels == 1] = 0
    for some in regions, pickle.loads(pickle.dumps(regions)):
        assert [region.area_filled for region in some] == [1, 2, 3]


def test_regions_compare_and_pickle():
    regions = ours.regionprops(np.array([[1, 1, 0, 2]]))
    regions[0].note = "mine"
    copies = pickle.loads(pickle.dumps(regions))
    assert copies == regions
    assert regions[0] != regions[1]
    assert (copies[0].note, copies[0].solidity) == ("mine", 1)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((np.ones(3, int),), {}),
        ((np.ones((2, 2), bool),), {}),
        ((np.ones((2, 2)),), {}),
        ((np.ones((2, 2), int), np.ones((2, 3))), {}),
        ((np.ones((2, 2), int),), {"offset": (1,)}),
        ((np.ones((2, 2), int),), {"spacing": (1, 2, 3)}),
        ((np.ones((2, 2), int),), {"spacing": (1, np.nan)}),
        ((np.ones((2, 2), int),), {"spacing": ("a", "b")}),
    ],
)
def test_wrong_arguments_raise_the_same(arguments, options):
    raised = outcome(lambda: skimage.measure.regionprops(*arguments, **options))
    with pytest.raises(raised):
        ours.regionprops(*arguments, **options)


def test_only_rare_properties_need_scikit_image():
    script = """if True:
        import sys
        sys.modules["skimage"] = sys.modules["scipy"] = None
        import numpy as np, isles.skimage
        (region,) = isles.skimage.regionprops(np.ones((2, 3), int))
        print(region.solidity, region.perimeter, region.image_filled.sum())
        region.moments_hu
    """
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "1.0 6.0 6\n"
    assert "moments_hu needs scikit-image" in run.stderr


def assert_agree(name, image, **options):
    one, other = (
        outcome(lambda f=f: f(image.copy(), **options)) for f in (getattr(ours, name), theirs(name))
    )
    np.testing.assert_equal(one, other, f"{name} {options} {image.dtype} {image.shape}")
    assert getattr(one, "dtype", None) == getattr(other, "dtype", None)


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", "i8", "f4"])
@pytest.mark.parametrize("shape", [(30,), (12, 14), (5, 6, 7), (1, 9, 8)])
def test_labelling_and_removing(rng, dtype, shape):
    image = (rng.uniform(0, 4, shape) * (rng.random(shape) < 0.55)).astype(dtype)
    for connectivity in range(1, len(shape) + 1):
        for background in None, 1:
            assert_agree("label", image, connectivity=connectivity, background=background)
        for name in "remove_small_objects", "remove_small_holes":
            for size in 0, 2, 30:
                assert_agree(name, image, connectivity=connectivity, max_size=size)
    assert_agree("label", image, connectivity=4)
    assert_agree("label", image, return_num=True)
    assert_agree("remove_small_objects", image)
    assert_agree("remove_small_objects", image, min_size=2)
    assert_agree("remove_small_objects", image, min_size=2, max_size=2)
    assert_agree("remove_small_holes", image, area_threshold=2)
    for options in {}, {"buffer_size": 1}, {"bgval": 2}, {"mask": rng.random(shape) < 0.95}:
        assert_agree("clear_border", image, **options)
    assert_agree("clear_border", image, mask=image == 0, bgval=1)


def test_removing_in_place():
    image = np.array([[3, 3, 0, 5]])
    assert ours.remove_small_objects(image, max_size=1, out=image) is image
    assert image.tolist() == [[3, 3, 0, 0]]
    assert_agree("remove_small_objects", -image)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i4", "u8"])
@pytest.mark.parametrize("offset", [1, 5, 125, 300])
@pytest.mark.parametrize("least", [0, 1])
def test_relabel_sequential(rng, dtype, offset, least):
    image = (rng.integers(least, 4, (5, 6)) * 30).astype(dtype)
    one, other = (
        relabel(image, offset)
        for relabel in (ours.relabel_sequential, theirs("relabel_sequential"))
    )
    for mine, their in zip(one, other, strict=True):
        assert_same({"": np.asarray(mine)}, {"": np.asarray(their)})
    labels, forward, back = one
    assert_same((forward[image], back(labels), forward[30]), (labels, image, offset))
    assert_same(forward[25:35], other[1][25:35])
    forward[30] = 2
    assert forward[np.array([30, 31])].tolist() == [2, 0]


@pytest.mark.parametrize("dtype", [bool, int, float])
@pytest.mark.parametrize("shape", [(2, 3, 1), (6, 7, 1), (6, 1, 7), (1, 6, 7), (7, 1, 1)])
def test_a_volume_of_one_slice_is_numbered_and_filled_as_theirs(rng, shape, dtype):
    for _ in range(10):
        image = rng.choice([0, 1, 1, 1, 1, 2], shape).astype(dtype)
        labels = skimage.measure.label(image, connectivity=1)
        assert_same(ours.label(image, connectivity=1), labels)
        both = zip(ours.regionprops(labels), skimage.measure.regionprops(labels), strict=True)
        for one, other in both:
            assert one.area_filled == other.area_filled
            assert_same(one.image_filled, other.image_filled)
