"""Seeded inputs, and the answers of independent libraries."""

import numpy as np
import scipy.ndimage
import skimage.measure

# Each connectivity's number of axes, and the most axes along which one step moves.
CONNECTIVITIES = {4: (2, 1), 8: (2, 2), 6: (3, 1), 18: (3, 2), 26: (3, 3)}
COMPLEMENT = {4: 8, 8: 4, 6: 26, 18: 6, 26: 6}
INTEGERS = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8"]
TYPES = ["?", *INTEGERS, "f2", "f4", "f8", "g", ">u2", ">i4", ">i8", ">f2", ">f8"]


def structure(connectivity):
    return scipy.ndimage.generate_binary_structure(*CONNECTIVITIES[connectivity])


def grids(rng, connectivity, count=12, values=1):
    """Noise of varied shape and density, with pixels from 0 to `values`."""
    ndim = CONNECTIVITIES[connectivity][0]
    for _ in range(count):
        shape = rng.integers(1, 90 if ndim == 2 else 14, ndim)
        yield rng.integers(1, values + 1, shape) * (rng.random(shape) < rng.uniform(0.1, 0.95))


def margins(grid):
    """The widths for `np.pad` of one pixel beyond each border. An axis of length 1 has none."""
    return [(int(side > 1 or grid.size == 1),) * 2 for side in grid.shape]


def unpadded(padded, grid):
    pairs = zip(margins(grid), grid.shape, strict=True)
    return padded[tuple(slice(before, before + side) for (before, _), side in pairs)]


def border(grid):
    outside = np.pad(np.zeros(grid.shape, bool), margins(grid), constant_values=True)
    return unpadded(scipy.ndimage.binary_dilation(outside), grid)


def filled(grid, connectivity):
    background, around = grid == 0, structure(COMPLEMENT[connectivity])
    return ~scipy.ndimage.binary_propagation(background & border(grid), around, background)


def label(pixels, connectivity, by_value=False, background=0):
    if not by_value:
        return scipy.ndimage.label(np.ascontiguousarray(pixels != 0), structure(connectivity))
    # scikit-image squeezes out axes of length 1, which would change the connectivity's meaning.
    padded = np.pad(np.where(pixels == background, 0, pixels.astype(np.int64) + 1), 1)
    steps = CONNECTIVITIES[connectivity][1]
    labels, count = skimage.measure.label(padded, connectivity=steps, return_num=True)
    return labels[(slice(1, -1),) * pixels.ndim], count


def layouts(pixels):
    """The same pixels, laid out in memory in every way."""
    yield pixels
    yield np.asfortranarray(pixels)
    yield np.flip(np.flip(pixels).copy())
    yield np.repeat(pixels, 2, axis=-1)[..., ::2]
    yield np.asfortranarray(np.repeat(pixels, 3, axis=0))[::3]
    yield np.moveaxis(np.moveaxis(pixels, 0, -1).copy(), -1, 0)
    yield np.frombuffer(b"\0" + pixels.tobytes(), pixels.dtype, offset=1).reshape(pixels.shape)
    records = np.zeros(pixels.shape, [("pixel", pixels.dtype), ("gap", "u1")])
    records["pixel"] = pixels
    yield records["pixel"]


def assert_same(ours, theirs):
    """Compares labels and counts, or tables, exactly."""
    np.testing.assert_equal(ours, theirs)
    if isinstance(ours, dict):
        assert [(name, column.dtype) for name, column in ours.items()] == [
            (name, column.dtype) for name, column in theirs.items()
        ]


def label_images(rng, ndim, count=8):
    """Label images with noise, blobs, single pixels, lines, and regions in several pieces."""
    for nth in range(count):
        shape = rng.integers(1, 40 if ndim == 2 else 11, ndim)
        shape[2:] += 2 * np.isin(shape[2:], (3, 4))  # Those might be colours.
        field = rng.random(shape)
        if nth % 4 > 1:
            field = scipy.ndimage.gaussian_filter(field, 1.5)
        levels = np.quantile(field, np.sort(rng.random(rng.integers(1, 6))))
        labels = np.digitize(field, levels) * 3
        if nth % 2:
            labels = skimage.measure.label(labels // 3)
        labels[tuple(rng.integers(shape))] = 900
        labels[(*rng.integers(shape[:-1]), slice(2, 7))] = 901
        yield labels


def assert_close(ours, theirs, name="", tolerance=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, err_msg=name)


def assert_tables_close(ours, theirs):
    """Sums of floats may differ in their last digits, and all else is exact."""
    assert [(name, column.dtype) for name, column in ours.items()] == [
        (name, column.dtype) for name, column in theirs.items()
    ]
    for name, column in ours.items():
        compare = assert_close if column.dtype.kind == "f" else np.testing.assert_array_equal
        compare(column, theirs[name], name)


def uneven_chunks(rng, shape):
    """Chunk sizes, of which some are 0 or 1."""
    cuts = (np.sort(rng.integers(0, side + 1, rng.integers(0, 5))) for side in shape)
    return [np.diff([0, *at, side]).tolist() for at, side in zip(cuts, shape, strict=True)]
