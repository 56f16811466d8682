"""How the regions of one array lie over those of another."""

from typing import Any, SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from isles import _native
from isles._arrays import Array, as_array
from isles._options import Connectivity, Spacing, cell_sizes, flag, flattened, query, real
from isles._pages import Batch, Pages, is_each
from isles._tables import Table, as_dict


def overlap(
    a: ArrayLike,
    b: ArrayLike,
    *,
    masks: bool = False,
    connectivity: Connectivity | None = None,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
    spacing: Spacing | None = None,
) -> Table:
    """List the pairs of regions, one of each label image, that share cells.

    Parameters
    ----------
    a, b : array_like
        Label images of one shape.
    masks : bool
        Both are masks, and are labelled first.
    connectivity, background, threads, pages
        As for `label`, and for both arrays. One page as `b` serves every page of `a`.
    spacing : float or sequence of float, optional
        A cell's size along each axis. The areas are then in its unit.

    Returns
    -------
    dict of str to ndarray
        An entry for each pair, in ascending order: ``label_a``, ``label_b``, the area of their
        ``overlap``, ``area_a``, ``area_b``, and ``iou``, the intersection over the union.

    Examples
    --------
    >>> pairs = isles.overlap([[4, 4, 4, 4, 0]],
    ...                       [[0, 7, 9, 9, 9]])
    >>> pairs["label_b"], pairs["overlap"], pairs["iou"]
    (array([7, 9]), array([1, 2]), array([0.25, 0.4 ]))
    """
    if is_each(pages):
        return Batch(overlap, locals(), "a").table()
    ours, theirs, ndim = _queries({"a": a, "b": b}, masks, connectivity, background, threads)
    return as_dict(ours.label().overlap(theirs.label(), cell_sizes(spacing, ndim)))


def score(
    found: ArrayLike,
    truth: ArrayLike,
    iou: SupportsFloat = 0.5,
    *,
    masks: bool = False,
    connectivity: Connectivity | None = None,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
) -> dict[str, Any]:
    """Score a segmentation against its truth.

    Parameters
    ----------
    found, truth : array_like
        Label images of one shape. Their ids need not agree.
    iou : float
        Two regions match if their intersection over union is above this. It is from 0.5 to 1, so
        that none matches more than one.
    masks, connectivity, background, threads, pages
        As for `overlap`.

    Returns
    -------
    dict of str to number
        The counts ``matched``, ``spurious`` and ``missed``; ``precision``, ``recall`` and ``f1``;
        the ``mean_iou`` of the matches; and ``dice`` of the two foregrounds. A share of nothing
        is NaN. With ``pages="each"`` it is a table, with an entry for each ``page``.

    Examples
    --------
    >>> result = isles.score([[1, 1, 1, 1, 0, 2]],
    ...                      [[0, 8, 8, 8, 0, 0]])
    >>> result["matched"], result["spurious"], result["mean_iou"], result["dice"]
    (1, 1, 0.75, 0.75)
    """
    if is_each(pages):
        return Batch(score, locals(), "found").table()
    least = float(real(iou, "iou"))
    images = {"found": found, "truth": truth}
    ours, theirs, _ = _queries(images, masks, connectivity, background, threads)
    return {name: row.item() for name, row in as_dict(ours.score(theirs, least)).items()}


def laid_over(image: ArrayLike, name: str, model: Array, model_name: str) -> Array:
    """The cells of an image that must have the shape of another."""
    cells = as_array(image, name)
    if cells.shape != model.shape:
        raise ValueError(
            f"{name} must have the shape of {model_name}, {model.shape}, not {cells.shape}"
        )
    return cells


def _queries(
    images: dict[str, ArrayLike],
    masks: bool,
    connectivity: SupportsIndex | None,
    background: SupportsFloat | None,
    threads: SupportsIndex | None,
) -> tuple[_native.Query, _native.Query, int]:
    """The queries of two images, which are given by their names, and their number of axes."""
    (name, image), (other_name, other) = images.items()
    cells, by_label = as_array(image, name), not flag(masks, "masks")
    if not by_label and background != 0:
        raise ValueError("background cannot go with masks, whose background is always 0")
    grids = [
        flattened(one, connectivity) for one in (cells, laid_over(other, other_name, cells, name))
    ]
    ours, theirs = (query(one, connectivity, False, background, threads, by_label) for one in grids)
    return ours, theirs, grids[0].ndim
