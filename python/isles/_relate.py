"""Which regions touch, and their outlines."""

import operator
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, SupportsFloat, SupportsIndex, overload

from numpy.typing import ArrayLike

from isles._arrays import Array, as_array, is_long_double, warn
from isles._options import Connectivity, Spacing, cell_sizes, flattened, query, real
from isles._pages import Batch, Pages, is_each
from isles._steps import Steps, Unpack, find, first_with
from isles._tables import Table, as_dict, in_type, values_at

Geometry = dict[str, Any]


def contacts(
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
) -> Table:
    """List the pairs of regions that touch.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads, pages
        As for `label`. The connectivity also says which cells touch. The regions of a mask touch
        only after `split` or `grow`, so without them there is a warning.
    spacing : float or sequence of float, optional
        A cell's size along each axis. ``contact`` is then a length or an area in its unit.
    **steps
        As for `clean`.

    Returns
    -------
    dict of str to ndarray
        An entry for each pair, in ascending order: ``label_a`` < ``label_b``, and ``contact``, the
        number of cell faces that they share, which is 0 at a mere corner. `by_value` adds
        ``value_a`` and ``value_b``.

    Examples
    --------
    >>> isles.contacts([[4, 7, 0],
    ...                 [4, 7, 0],
    ...                 [0, 0, 9]], by_label=True)
    {'label_a': array([4, 7]), 'label_b': array([7, 9]), 'contact': array([2, 0])}
    """
    if is_each(pages):
        return Batch(contacts, locals()).table()
    cells = flattened(as_array(image), connectivity)
    question = query(cells, connectivity, by_value, background, threads, by_label)
    regions = find(question, cells, steps, spacing)
    if not (by_value or by_label or first_with(steps, "makes touch")):
        warn("the regions of a mask never touch: give by_label, by_value, split or grow")
    table = as_dict(regions.contacts(cell_sizes(spacing, cells.ndim)))
    for end in "ab" if by_value else "":
        if is_long_double(cells):
            firsts = regions.first_cells()[table[f"label_{end}"] - 1]
            table[f"value_{end}"] = values_at(cells, firsts)
        else:
            table[f"value_{end}"] = in_type(cells.dtype, table[f"value_{end}"])
    return table


class Outlines(Sequence[Geometry]):
    """What `outline` gives: a GeoJSON geometry for each region, built when it is asked for.

    A region of one polygon is a Polygon, and any other a MultiPolygon.
    """

    def __init__(self, points: Array, offsets: Sequence[Array]) -> None:
        self._points = points
        self._rings, self._polygons, self._regions = offsets

    def __len__(self) -> int:
        return len(self._regions) - 1

    @overload
    def __getitem__(self, index: SupportsIndex) -> Geometry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Geometry]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Geometry | list[Geometry]:
        if isinstance(index, slice):
            return [self[region] for region in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} outlines")
        region = operator.index(index) % len(self)
        first, last = self._regions[region : region + 2].tolist()
        polygons = [
            [
                self._points[start:stop].tolist()
                for start, stop in pairwise(self._rings[outer : end + 1].tolist())
            ]
            for outer, end in pairwise(self._polygons[first : last + 1].tolist())
        ]
        if len(polygons) == 1:
            return {"type": "Polygon", "coordinates": polygons[0]}
        return {"type": "MultiPolygon", "coordinates": polygons}

    def __repr__(self) -> str:
        return f"<Outlines of {len(self)} regions>"

    def ragged(self) -> tuple[Array, tuple[Array, Array, Array]]:
        """All outlines as arrays, which are not copied.

        ``shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, *outlines.ragged())`` makes
        them geometries.

        Returns
        -------
        coordinates : ndarray
            The x and y of every point, in two columns.
        offsets : tuple of ndarray
            Those of the rings among the points, of the polygons among the rings, and of the
            regions among the polygons.
        """
        return self._points, (self._rings, self._polygons, self._regions)


def outline(
    image: ArrayLike,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    threads: SupportsIndex | None = None,
    spacing: Spacing | None = None,
    transform: Iterable[float] | None = None,
    **steps: Unpack[Steps],
) -> Outlines:
    """Trace the regions of a 2-D array as polygons, along the edges of their cells.

    Every geometry is valid by the OGC's rules, so cells that meet only at a corner make a
    MultiPolygon. Outer rings run anticlockwise, and no point lies within a straight side.

    Parameters
    ----------
    image, connectivity, by_value, by_label, background, threads
        As for `label`.
    transform : Affine or sequence of float, optional
        rasterio's transform, or its six numbers: x is ``a * col + b * row + c`` and y is
        ``d * col + e * row + f``. Without one, x is the column and y the row, counted from the
        outer corner of the first cell.
    spacing, **steps
        As for `clean`. The spacing does not scale the coordinates.

    Returns
    -------
    Outlines
        A sequence of GeoJSON geometries, one for each row of `measure`.

    Examples
    --------
    >>> isles.outline([[0, 1, 1]])[0]["coordinates"]
    [[[1.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 0.0]]]
    """
    cells = flattened(as_array(image), connectivity)
    question = query(cells, connectivity, by_value, background, threads, by_label)
    numbers = None if transform is None else _six_numbers(transform)
    points, offsets = find(question, cells, steps, spacing).outline(numbers)
    return Outlines(points.reshape(-1, 2), offsets)


def _six_numbers(transform: Iterable[float]) -> list[float]:
    """An Affine lists all nine numbers of its matrix."""
    if not isinstance(transform, Iterable):
        raise TypeError(f"transform must be an Affine or six numbers, not {transform!r}")
    numbers = [float(real(number, "each item of transform")) for number in transform]
    if len(numbers) < 6 or numbers[6:] not in ([], [0, 0, 1]):
        raise ValueError(f"transform must be an Affine or six numbers, not {transform!r}")
    return numbers[:6]
