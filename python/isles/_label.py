"""Labelling and counting."""

from typing import Any, Literal, SupportsFloat, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from isles import _native
from isles._arrays import Array, as_array, label_type, order_of, paint_into
from isles._native import label_plain
from isles._options import Connectivity, Spacing, flattened, held_as, query
from isles._pages import Batch, Pages, is_each
from isles._steps import Steps, Unpack, find
from isles._tables import as_dict

Labels = NDArray[np.integer[Any]]


class _Options(Steps, total=False):
    """The keywords that do not change the type of a result."""

    connectivity: Connectivity | None
    by_value: bool
    by_label: bool
    background: SupportsFloat | None
    threads: SupportsIndex | None
    spacing: Spacing | None


@overload
def label(
    image: ArrayLike,
    *,
    pages: Literal["volume"] | None = None,
    out: Labels | None = None,
    **options: Unpack[_Options],
) -> tuple[Labels, int]: ...
@overload
def label(
    image: ArrayLike,
    *,
    pages: Literal["each"],
    out: Labels | None = None,
    **options: Unpack[_Options],
) -> tuple[Labels, NDArray[np.int64]]: ...
def label(
    image: ArrayLike,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
    out: Labels | None = None,
    spacing: Spacing | None = None,
    **steps: Unpack[Steps],
) -> tuple[Labels, int | NDArray[np.int64]]:
    """Number the connected regions of an array.

    Parameters
    ----------
    image : array_like
        Booleans, integers or floats in 1 to 3 dimensions, or a Pillow image of one band. Every
        cell that is not zero is foreground. NaN and masked cells belong to no region. Three
        dimensions are always a volume, never a colour picture.
    connectivity : int, optional
        The number of neighbours of a cell: 4 or 8, and in a volume 6, 18 or 26. The default is
        the greatest. 4 or 8 takes a volume that is one cell thick for a picture.
    by_value : bool
        Join neighbours only if their values are equal.
    by_label : bool
        The image is a label image: each value is one region, connected or not, and keeps its id.
        Ids are integers, or floats that are whole.
    background : number or None
        By value or by label, the value that belongs to no region. With None, every value has
        regions.
    threads : int, optional
        The most threads to use. The default is one for each core. It never changes the result.
    pages : "each" or "volume", optional
        With "each", the first axis holds separate pictures or volumes, which are spread over the
        threads. Labels start from 1 in each, counts come as an array, and tables have ``page``.
        The other options are those of one page.
    out : ndarray, optional
        An array of integers, of the image's shape, to hold the labels. It may be the image.
    spacing, **steps
        As for `clean`.

    Returns
    -------
    labels : ndarray
        0 for the background, and 1 to `count` in the row-major order of the regions' first cells.
        It is `out`, or else int32 (int64 from 2**31 cells on) in the image's memory order.
        By label it has the image's ids, background and integer type, or int64 for floats.
    count : int
        The number of regions, or an array of those of each page.

    Raises
    ------
    OverflowError
        If the type of `out` cannot hold the count. `out` is then unchanged.

    Examples
    --------
    >>> image = [[7, 7, 0],
    ...          [0, 5, 0],
    ...          [5, 0, 0]]
    >>> isles.label(image)
    (array([[1, 1, 0],
            [0, 1, 0],
            [1, 0, 0]], dtype=int32), 1)
    >>> isles.label(image, by_value=True, connectivity=4)
    (array([[1, 1, 0],
            [0, 2, 0],
            [3, 0, 0]], dtype=int32), 3)
    """
    if pages is not None and is_each(pages):
        return _label_pages(Batch(label, {**locals(), "out": None}), out)
    is_plain = by_value is by_label is False and out is spacing is None and not steps
    if is_plain and type(background) is int and background == 0:
        labelled = label_plain(image, connectivity, threads)
        if labelled is not None:
            return labelled
    cells = as_array(image)
    grid = flattened(cells, connectivity)
    question = query(grid, connectivity, by_value, background, threads, by_label)
    # The output comes first, so that a wrong or an impossibly large one fails before the work.
    if out is None:
        dtype = _id_type(cells) if by_label else label_type(cells.size)
        out = np.empty(cells.shape, dtype, order_of(cells))
    else:
        _check_out(out, cells.shape)
    regions = find(question, grid, steps, spacing)
    if by_label and not steps.get("renumber"):
        _paint_ids(regions, held_as(cells.dtype, background), out)
    else:
        paint_into(regions, out)
    return out, regions.count


@overload
def count(
    image: ArrayLike, *, pages: Literal["volume"] | None = None, **options: Unpack[_Options]
) -> int: ...
@overload
def count(
    image: ArrayLike, *, pages: Literal["each"], **options: Unpack[_Options]
) -> NDArray[np.int64]: ...
def count(
    image: ArrayLike,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
    spacing: Spacing | None = None,
    **steps: Unpack[Steps],
) -> int | NDArray[np.int64]:
    """Count the connected regions of an array, without making a label image.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads, pages
        As for `label`.
    spacing, **steps
        As for `clean`.

    Returns
    -------
    int
        The number of regions, or an array of those of each page.

    Examples
    --------
    >>> isles.count(np.eye(3))
    1
    >>> isles.count(np.eye(3), connectivity=4)
    3
    """
    if is_each(pages):
        return Batch(count, locals()).counts()
    cells = flattened(as_array(image), connectivity)
    question = query(cells, connectivity, by_value, background, threads, by_label)
    if steps or spacing is not None:
        return find(question, cells, steps, spacing).count
    return question.count()


def _label_pages(batch: Batch, out: Labels | None) -> tuple[Labels, NDArray[np.int64]]:
    """`out` is written last, so that it stays as it was if any page fails."""
    if out is not None:
        _check_out(out, batch.shape)
    labels, counts = batch.labels()
    if out is None:
        return labels, counts
    for label in (int(labels.min(initial=0)), int(labels.max(initial=0))):
        if held_as(out.dtype, label) is None:
            raise OverflowError(f"out is of too narrow a type: {out.dtype} cannot hold {label}")
    out[...] = labels
    return out, counts


def _check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array of integers, not {type(out).__name__}")
    if out.dtype.kind not in "iu":
        raise TypeError(f"out must be a NumPy array of integers, not of {out.dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have the image's shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out must be writable, but is read-only")


def _id_type(cells: Array) -> np.dtype[Any]:
    """The integer type in which the ids of a label image are written."""
    if cells.dtype.kind in "iu":
        return cells.dtype.newbyteorder("=")
    return np.dtype(np.uint8 if cells.dtype == bool else np.int64)


def _paint_ids(regions: _native.Regions, background: Any, out: Array) -> None:
    """Writes the ids with the background between them, or with 0 if that is no id."""
    ground = held_as(out.dtype, background)
    if ground is None and regions.has_id(0):
        covered = as_dict(regions.tabulate())["area"].sum()
        if covered < out.size:
            raise ValueError(
                f"0 is an id, so background must be a value of {out.dtype} for the cells of no "
                "region to take: give one, or renumber=True"
            )
    is_direct = out.flags.forc and _native.is_viewable(out)
    ids = out if is_direct else np.empty(out.shape, out.dtype.newbyteorder("="), order_of(out))
    regions.paint_ids(ids, ground or 0)
    if not is_direct:
        out[...] = ids
