"""The table of measures."""

from collections.abc import Iterable
from typing import SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from isles._arrays import as_array, is_long_double
from isles._options import Connectivity, Spacing, flattened, query
from isles._overlap import laid_over
from isles._pages import Batch, Pages, is_each
from isles._steps import Steps, Unpack, find, tested_columns
from isles._tables import (
    Channel,
    Measure,
    Table,
    as_dict,
    catalogue_as_text,
    channels,
    in_type,
    own_channel,
    request,
    values_at,
)


def measure(
    image: ArrayLike,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    pages: Pages | None = None,
    extra: Measure | Iterable[Measure] = (),
    intensity: ArrayLike | None = None,
    spacing: Spacing | None = None,
    skip_missing: bool = False,
    within: ArrayLike | None = None,
    **steps: Unpack[Steps],
) -> Table:
    """Measure the regions of an array, without making a label image.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads, pages
        As for `label`. To measure a label image, such as a segmentation, give ``by_label=True``.
    extra : str or iterable of str
        Further measures, with their columns:

        {measures}
    intensity : array_like, optional
        The grey values, in the image's shape, which imply "intensity". The default is the image.
        With one more axis, last, each grey-value column comes once for each channel, as
        ``mean_0``, ``mean_1``. With `pages`, it has as many pages, or is one page for all.
    spacing : float or sequence of float, optional
        A cell's size along each axis. Areas, lengths and positions are then in its unit. Boxes
        and ``pixels`` stay in cells.
    skip_missing : bool
        Leave NaN and masked grey values out. Without this, a region that covers one gets NaN,
        with a warning.
    within : array_like, optional
        A label image of the image's shape. It adds the column ``within``: the id that covers most
        of each region, or 0 if none covers any. A tie goes to the lower id.
    **steps
        As for `clean`.

    Returns
    -------
    dict of str to ndarray
        A column for each measure, with an entry for each region in label order: ``label``,
        ``area``, the half-open box ``row_start``, ``row_stop``, ``col_start``, ``col_stop``,
        then ``centroid_row`` and ``centroid_col``. A volume adds ``plane_start``, ``plane_stop``
        and ``centroid_plane``, and `by_value` adds ``value``. ``pandas.DataFrame`` takes it as is.

    Examples
    --------
    >>> table = isles.measure([[1, 1, 1, 0, 0],
    ...                        [1, 0, 1, 0, 9],
    ...                        [1, 1, 1, 0, 5]], extra=["holes", "intensity"])
    >>> table["area"], table["centroid_row"]
    (array([8, 2]), array([1. , 1.5]))
    >>> table["holes"], table["mean"]
    (array([1, 0]), array([1., 7.]))
    >>> table = isles.measure([[70, 70, 8, 0, 70]], by_label=True, spacing=0.5)
    >>> table["label"], table["area"]
    (array([ 8, 70]), array([0.25, 0.75]))
    """
    if is_each(pages):
        return Batch(measure, locals()).measures()
    whole = as_array(image)
    cells = flattened(whole, connectivity)
    question = query(cells, connectivity, by_value, background, threads, by_label)
    is_mask, has_intensity = not (by_value or by_label), intensity is not None
    tests_greys = any(tested_columns(steps).values())
    asked = request(cells.shape, is_mask, extra, has_intensity, spacing, skip_missing, tests_greys)
    greys: list[Channel] = []
    grey_type = None
    if has_intensity:
        greys, grey_type = channels(intensity, whole.shape)
    elif asked.needs_greys or tests_greys:
        greys, grey_type = own_channel(image)
    if cells is not whole:
        greys = [channel.reshaped(cells.shape) for channel in greys]

    others = None
    if within is not None:
        ids = flattened(laid_over(within, "within", whole, "the image"), connectivity)
        others = query(ids, threads=threads, by_label=True).label()

    regions = find(question, cells, steps, spacing, greys, asked.skip_missing, others)
    table = as_dict(regions.tabulate(asked.native(), greys), grey_type)
    if by_value and is_long_double(cells):
        table["value"] = values_at(cells, regions.first_cells())
    elif by_value:
        table["value"] = in_type(cells.dtype, table["value"])
    if others is not None:
        table["within"] = regions.within(others)
    return table


if measure.__doc__:
    measure.__doc__ = measure.__doc__.replace("{measures}", catalogue_as_text(measure.__doc__))
