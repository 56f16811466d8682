"""The table of measures."""

from collections.abc import Iterable

from isles import _native
from isles._job import Call
from isles._keywords import Grids, Options, Pages, Unpack
from isles._tables import Measure, Percentile, Table, catalogue_as_text, names_of


def measure(
    image: Grids,
    *,
    extra: Measure | Percentile | Iterable[Measure | Percentile] = (),
    pages: Pages | None = None,
    **options: Unpack[Options],
) -> Table:
    """Measure the regions of an array or of files, without making a label image.

    Parameters
    ----------
    image, pages
        As for `label`. To measure a label image, such as a segmentation, give ``by_label=True``. A
        folder or a list of paths gives one table, with the column ``file``.
    extra : str or iterable of str
        Further measures, with their columns:

        {measures}
    intensity : array_like, Image, str, path-like or dict of those, optional
        The intensities, which imply "intensity". The default is the image, unless that is by label.
        If an array has one more axis, last, each column of intensities comes once for each channel,
        as ``mean_0``, ``mean_1``. With `pages`, it has as many pages, or is one page for all. In a
        path, ``{stem}`` stands for the name of each input without its extension, and
        ``{stem/OLD/NEW}`` for that with its last OLD replaced. A dict names several, whose columns
        are ``mean_NAME`` and so on.
    intensity_channel : int, sequence of int, "all" or "grey", optional
        The channels to measure in that way, or the luminance of colours.
    skip_missing : bool
        Leave NaN and masked intensities out. Without this, a region that covers one gets NaN,
        with a warning, and `keep` refuses to test that.
    within : array_like, Image, str or path-like, optional
        A label image, which adds the column ``within``: the id that covers most of each region, or
        0 if none covers any. A tie goes to the lower id.
    children : dict of array_like, Image, str or path-like, optional
        Masks or label images. Each adds ``count_NAME`` and ``area_NAME``: the number of its regions
        that are `within` this one, and their whole area.
    inside : array_like, Image, str or path-like, optional
        Only the pixels that are not 0 here can be foreground, count towards a threshold, or be
        grown into. By label, the pixels that regions have stay.
    minus : array_like, Image, str or path-like, optional
        After the steps, take away the pixels that are not 0 here. Ids stay, and a region that is
        left empty goes.
    align : "index" or "nearest", optional
        Lay those grids on the image pixel for pixel, whatever the geometry of their files says. Or
        sample them at the centres of its pixels, with no data where they do not reach.
    spacing : float, sequence of float or str, optional
        As for `clean`. Areas, lengths and positions are then in its unit. Boxes and ``pixels`` stay
        in pixels.
    unit : str, optional
        The unit of the table, with no `spacing` by the file's own. A length such as ``"mm"``
        converts everything, and ``"ml"``, ``"ha"`` or ``"um2"`` only the volumes or areas. It adds
        the column ``area_unit``.
    **options
        As for `label` and `clean`.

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
    ...                        [1, 1, 1, 0, 5]], threshold=0, extra=["holes", "intensity"])
    >>> table["area"], table["centroid_row"]
    (array([8, 2]), array([1. , 1.5]))
    >>> table["holes"], table["mean"]
    (array([1, 0]), array([1., 7.]))
    >>> table = isles.measure([[70, 70, 8, 0, 70]], by_label=True, spacing=0.5)
    >>> table["label"], table["area"]
    (array([ 8, 70]), array([0.25, 0.75]))
    """
    names = names_of(extra)
    call = Call(image, {**options, "pages": pages}, measures=names)
    return call.table("measure", _native.Measuring(names, None))


if measure.__doc__:
    measure.__doc__ = measure.__doc__.replace("{measures}", catalogue_as_text(measure.__doc__))
