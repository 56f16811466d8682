"""Which regions touch, and their outlines."""

import json
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, SupportsIndex, overload

from isles import _native
from isles._arrays import Array, warn
from isles._job import Call
from isles._keywords import Grid, Grids, Options, Pages, Path, Unpack
from isles._options import real
from isles._tables import Measure, Percentile, Table, names_of

Geometry = dict[str, Any]

# The geometries that a loop has built at once.
BATCH = 16_384


def contacts(image: Grids, *, pages: Pages | None = None, **options: Unpack[Options]) -> Table:
    """List the pairs of regions that touch.

    Parameters
    ----------
    image, pages, **options
        As for `measure`. The connectivity also says which pixels touch. The regions of a mask touch
        only after `split` or `grow`, so there is otherwise a warning. With a spacing, ``contact``
        is a length or an area in its unit.

    Returns
    -------
    dict of str to ndarray
        An entry for each pair, in ascending order: ``label_a`` < ``label_b``, and ``contact``, the
        number of pixel faces that they share, which is 0 at a mere corner. `by_value` adds
        ``value_a`` and ``value_b``.

    Examples
    --------
    >>> isles.contacts([[4, 7, 0],
    ...                 [4, 7, 0],
    ...                 [0, 0, 9]], by_label=True)
    {'label_a': array([4, 7]), 'label_b': array([7, 9]), 'contact': array([2, 0])}
    """
    return Call(image, {**options, "pages": pages}).table("contacts")


class Outlines(Sequence[Geometry]):
    """What `outline` gives: a GeoJSON geometry for each region, built when it is asked for.

    A region of one polygon is a Polygon, and any other a MultiPolygon.
    """

    def __init__(self, features: _native.Features, file: str | None) -> None:
        self._features: _native.Features | None = features
        self._file = file
        points, (self._rings, self._polygons, self._regions) = features.ragged()
        self._points = points.reshape(-1, 2)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_features": None}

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
        return self._geometries(region, region + 1)[0]

    def __iter__(self) -> Iterator[Geometry]:
        for start in range(0, len(self), BATCH):
            yield from self._geometries(start, start + BATCH)

    def _geometries(self, start: int, stop: int) -> list[Geometry]:
        regions = self._regions[start : stop + 1]
        polygons = self._polygons[regions[0] : regions[-1] + 1]
        rings = self._rings[polygons[0] : polygons[-1] + 1]
        points = self._points[rings[0] : rings[-1]].tolist()
        return [
            {"type": "Polygon", "coordinates": parts[0]}
            if len(parts) == 1
            else {"type": "MultiPolygon", "coordinates": parts}
            for parts in grouped(grouped(grouped(points, rings), polygons), regions)
        ]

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

    def coco(self, file_name: str | None = None) -> dict[str, Any]:
        """COCO's instances of the picture, with each region as run lengths.

        The category is ``value`` or ``within`` if the table has one, and else 1.

        Parameters
        ----------
        file_name : str, optional
            The picture's name. The default is that of its file, and an array has an empty one.

        Examples
        --------
        >>> isles.outline([[0, 1, 1]]).coco()["annotations"][0]["bbox"]
        [1, 0, 2, 1]
        """
        name = os.path.basename(self._file or "") if file_name is None else file_name
        instances: dict[str, Any] = json.loads(self._whole().coco(name))
        return instances

    def write(
        self, path: Path, format: Literal["geojson", "fgb", "svg", "qupath", "coco"] | None = None
    ) -> None:
        """Write the outlines with their rows of `measure`, as ``isles outline`` does.

        Parameters
        ----------
        path : str or path-like
            The file, which appears whole or not at all.
        format : str, optional
            The default is that of the extension: ``.geojson``, ``.fgb`` or ``.svg``.
        """
        warn(*self._whole().write(os.fspath(path), format, self._file))

    def _whole(self) -> _native.Features:
        if self._features is None:
            raise ValueError(
                "a copied or pickled Outlines has only its polygons: call outline again"
            )
        return self._features


def grouped(items: list[Any], offsets: Array) -> list[list[Any]]:
    """The items between each two offsets, of which the first stands for the first item."""
    ends = (offsets - offsets[0]).tolist()
    # Python collects garbage between its own instructions, so a loop of those takes twice as long.
    return list(map(items.__getitem__, map(slice, ends, ends[1:])))


def outline(
    image: Grid,
    *,
    simplify: float | None = None,
    transform: Iterable[float] | None = None,
    extra: Measure | Percentile | Iterable[Measure | Percentile] = (),
    **options: Unpack[Options],
) -> Outlines:
    """Trace the regions of a 2-D array as polygons, along the edges of their pixels.

    Every geometry is valid by the OGC's rules, so pixels that meet only at a corner make a
    MultiPolygon. Outer rings run anticlockwise, and no point lies within a straight side.

    Parameters
    ----------
    image, **options
        As for `label`. A spacing does not scale the coordinates.
    simplify : float, optional
        Leave out points, so that no outline moves by more than so many pixels. Every polygon stays
        valid, and neighbours keep their shared edge point for point.
    extra : str or iterable of str
        As for `measure`: further columns for `Outlines.write` and `Outlines.coco`.
    transform : Affine or sequence of float, optional
        rasterio's transform, or its six numbers: x is ``a * col + b * row + c`` and y is
        ``d * col + e * row + f``. The default is that of a map's file. For any other grid, x is the
        column and y the row, counted from the outer corner of the first pixel.

    Returns
    -------
    Outlines
        A sequence of GeoJSON geometries, one for each row of `measure`.

    Examples
    --------
    >>> isles.outline([[0, 1, 1]])[0]["coordinates"]
    [[[1.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 0.0]]]
    """
    names = names_of(extra)
    call = Call(image, options, measures=names)
    numbers = None if transform is None else six_numbers(transform)
    pixels = None if simplify is None else float(real(simplify, "simplify"))
    features = call.job.features(call.source, _native.Measuring(names, None), numbers, pixels)
    return Outlines(call.warned(features), call.source if isinstance(call.source, str) else None)


def six_numbers(transform: Iterable[float]) -> list[float]:
    """An Affine lists all nine numbers of its matrix."""
    if not isinstance(transform, Iterable):
        raise TypeError(f"transform must be an Affine or six numbers, not {transform!r}")
    numbers = [float(real(number, "each item of transform")) for number in transform]
    if len(numbers) < 6 or numbers[6:] not in ([], [0, 0, 1]):
        raise ValueError(f"transform must be an Affine or six numbers, not {transform!r}")
    return numbers[:6]
