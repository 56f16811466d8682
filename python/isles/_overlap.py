"""How the regions of one array lie over those of another."""

from typing import Any, SupportsFloat

from isles._job import Call
from isles._keywords import Grid, Grids, Options, Pages, Unpack
from isles._options import flag, real
from isles._tables import Table


def overlap(
    a: Grids,
    b: Grid,
    *,
    masks: bool = False,
    pages: Pages | None = None,
    **options: Unpack[Options],
) -> Table:
    """List the pairs of regions, one of each label image, that share pixels.

    Parameters
    ----------
    a, b : array_like, Image, str or path-like
        Two grids of one shape. Each is a label image, or a mask if it has only one value beside 0,
        unless a keyword says how to choose its regions. `a` may be a folder or a list of paths, and
        in the path of `b`, ``{stem}`` stands for the name of each.
    masks : bool
        Both must be masks.
    pages, **options
        As for `measure`, and for both grids. One page as `b` serves every page of `a`.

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
    call = Call(a, {**options, "pages": pages}, "a", (), ("b", b), flag(masks, "masks"))
    return call.table("overlap")


def score(
    found: Grids,
    truth: Grid,
    iou: SupportsFloat = 0.5,
    *,
    per_class: bool = False,
    surface_tolerance: SupportsFloat | None = None,
    masks: bool = False,
    pages: Pages | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Score a segmentation against its truth.

    Parameters
    ----------
    found, truth
        As `a` and `b` of `overlap`. Their ids need not agree, unless `per_class`. Pixels that have
        no data in either are left out of both.
    iou : float
        Two regions may match if their intersection over union is above this, from 0 to 1. Matches
        are one to one, as many as can be, and among those have the greatest sum of that.
    per_class : bool
        Give a table instead, with an entry for each id in either grid: ``label``, ``area_a``,
        ``area_b``, ``dice``, ``iou``, and of the distances between its two surfaces ``hd95``,
        ``assd`` and ``surface_dice``. A class that one side lacks has infinite distances.
    surface_tolerance : float, optional
        The distance up to which surfaces agree, in the unit of `spacing`. The default is the
        longest side of a pixel.
    masks, pages, **options
        As for `overlap`.

    Returns
    -------
    dict of str to number
        The counts ``matched``, ``spurious`` and ``missed``; ``precision``, ``recall`` and ``f1``;
        the ``mean_iou`` of the matches; ``dice`` of the two foregrounds; and the panoptic quality
        ``pq``. A share of nothing is NaN. Several pages or files give a table, with an entry for
        each.

    Examples
    --------
    >>> result = isles.score([[1, 1, 1, 1, 0, 2]],
    ...                      [[0, 8, 8, 8, 0, 0]])
    >>> result["matched"], result["spurious"], result["mean_iou"], result["dice"]
    (1, 1, 0.75, 0.75)
    >>> classes = isles.score([[4, 4, 4, 0, 0, 0]],
    ...                       [[0, 4, 4, 4, 0, 9]], per_class=True)
    >>> classes["label"], classes["iou"], classes["hd95"]
    (array([4, 9]), array([0.5, 0. ]), array([ 1., inf]))
    """
    scoring = [("per_class", "")] * flag(per_class, "per_class")
    if surface_tolerance is not None:
        distance = float(real(surface_tolerance, "surface_tolerance"))
        scoring.append(("surface_tolerance", repr(distance)))
    given = {**options, "pages": pages}
    call = Call(found, given, "found", (), ("truth", truth), flag(masks, "masks"), scoring)
    table = call.table("score", iou=float(real(iou, "iou")))
    if per_class or call.is_each or call.is_named:
        return table
    return {name: row.item() for name, row in table.items()}
