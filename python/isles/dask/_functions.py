"""The functions of `isles.dask`, which check their options and lay out a graph."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any, Literal, SupportsFloat, SupportsIndex

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import Delayed

from isles import _clean, _measure
from isles._job import Call
from isles._keywords import Unpack, only
from isles._options import Connectivity, Spacing, at_least, cell_sizes, integer, neighbours
from isles._relate import six_numbers
from isles._tables import Map, Measure, Request, entry_of, names_of
from isles.dask import _tables, _tasks
from isles.dask._graph import Graph
from isles.dask._separating import Choosing, Separating, chosen, split_pieces, with_data
from isles.dask._tasks import Job

HALO = 128


def label(
    array: da.Array,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    background: SupportsFloat | None = 0,
    pages: Literal["volume"] | None = None,
    halo: SupportsIndex = HALO,
    **options: Unpack[Separating],
) -> tuple[da.Array, da.Array]:
    """Number the connected regions of a Dask array, lazily.

    Parameters
    ----------
    array : dask.array.Array
        2 or 3 dimensions, in chunks of any known sizes.
    connectivity, by_value, background, pages
        As for `isles.label`.
    halo : int
        How far beyond its chunk a split looks, in pixels. A wider region may be a `ValueError`.
    **options
        ``threshold``, ``dark``, ``smooth``, ``flatten``, ``peak_share``, ``window``,
        ``fill_holes``, ``max_hole`` in pixels, ``split`` and ``split_depth``, as for `isles.label`
        on a mask. A threshold that is no number is found during this call, which reads the array.

    Returns
    -------
    labels : dask.array.Array
        The labels that `isles.label` gives, in the input's chunks.
    count : dask.array.Array
        The number of regions, with no dimensions. Compute both in one call to share the work.

    Examples
    --------
    >>> import dask, dask.array as da
    >>> labels, count = isles.dask.label(da.eye(3, chunks=1))
    >>> labels.compute()
    array([[1, 0, 0],
           [0, 1, 0],
           [0, 0, 1]], dtype=int32)
    >>> int(count)
    1
    """
    job = _job(array, pages, connectivity, by_value, background)
    array, job = _separated(array, job, halo, options)
    graph = Graph(array, job, tokenize(array.name, job))
    united = graph.layers.add("unite", (), _tasks.unite, *graph.find_pieces())
    graph.layers.add("count", (), _tasks.count_of, united)
    count = graph.layers.array("count", (), np.int64)
    graph.paint(united)
    return graph.layers.array("label", array.chunks, job.label_type), count


def measure(
    array: da.Array,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    pages: Literal["volume"] | None = None,
    extra: Measure | Iterable[Measure] = (),
    intensity: da.Array | None = None,
    spacing: Spacing | None = None,
    skip_missing: bool = False,
    transform: Iterable[float] | None = None,
    crs: object = None,
    halo: SupportsIndex = HALO,
    **options: Unpack[Separating],
) -> Delayed:
    """Measure the regions of a Dask array, lazily.

    Parameters
    ----------
    array, connectivity, by_value, background, pages, halo, **options
        As for `isles.dask.label`.
    by_label, extra, spacing, skip_missing
        As for `isles.measure`. A region may lie in any number of chunks. The measures that need a
        whole region at once are refused by name.
    intensity : dask.array.Array, optional
        As for `isles.measure`, in any chunks.
    transform, crs : optional
        A map's transform, as for `isles.outline`, and its coordinate system: an EPSG code,
        well-known text, or the object of rasterio or pyproj. Sizes are then as with
        ``spacing="file"``, so a map in degrees is measured on its ellipsoid, in metres.

    Returns
    -------
    dask.delayed.Delayed
        Its ``compute()`` gives what `isles.measure` gives.

    Examples
    --------
    >>> import dask.array as da
    >>> table = isles.dask.measure(da.eye(3, chunks=1), extra="boundary").compute()
    >>> table["area"], table["centroid_row"], table["boundary"]
    (array([3]), array([1.]), array([12.]))
    """
    job = _job(array, pages, connectivity, by_value, background, by_label)
    if math.prod(array.shape) * max(array.shape) >= 2**64:
        raise ValueError(f"array is too large for exact centroids: its shape is {array.shape}")
    greys = None if intensity is None else _in_chunks_of(array, intensity)
    names = (*names_of(extra), *["intensity"] * (greys is not None))
    # Trying the options on no pixels raises now what the tasks would raise later.
    nothing = None if greys is None else _nothing(greys, array.ndim)
    measuring: dict[str, Any] = {
        "extra": names,
        "intensity": nothing,
        "spacing": spacing,
        "skip_missing": skip_missing,
    }
    _measure.measure(_nothing(array), **job.options, **measuring)
    asked = Request(names, cell_sizes(spacing), skip_missing, _map(array, transform, crs))
    if asked.on_map is not None and spacing is not None:
        raise ValueError("spacing cannot go with transform and crs, which give the size of a pixel")
    needs_halo = asked.native().needs_halo
    for name in asked.names:
        if not entry_of(name).merges:
            raise ValueError(
                f"extra {name!r} needs whole regions, which chunks do not have: use isles.measure"
            )
    if asked.on_map is not None and _splits(options):
        raise ValueError("split cannot go with transform and crs: give a spacing instead")
    source = array if greys is None else greys
    array, job = _separated(array, job, halo, options, spacing)
    tabling = _tables.Tabling(job, asked, source.dtype, source.shape[array.ndim :], greys is None)

    graph = Graph(array, job, tokenize(array.name, source.name, tabling))
    grey_keys = graph.keys_of(source) if asked.needs_greys else {}
    if by_label:
        totals = graph.measure_labels(tabling, graph.keys, grey_keys)
        return graph.layers.delayed("measure", partial(_tables.merge, tabling), totals)
    if not needs_halo:
        pieces, links = graph.find_pieces(tabling.of_pieces, grey_keys, keeps=False)
        return graph.layers.delayed(
            "measure", partial(_tables.merge_pieces, tabling), pieces, links
        )
    # A pixel's neighbours in other chunks must have their final labels.
    pieces, links = graph.find_pieces()
    united = graph.layers.add("unite", (), _tasks.unite, pieces, links)
    totals = graph.measure_labels(tabling, graph.paint(united), grey_keys)
    numbers = graph.layers.add("labels", (), itemgetter(0), united)
    return graph.layers.delayed("measure", partial(_tables.merge, tabling), totals, pieces, numbers)


def _splits(options: Separating) -> bool:
    return bool(options.get("split")) or options.get("split_depth") is not None


def _separated(
    array: da.Array, job: Job, halo: SupportsIndex, options: Separating, spacing: Any = None
) -> tuple[da.Array, Job]:
    """The array that is to be labelled after the options, in the same chunks, and its job."""
    only(options, Separating)
    depth = integer(halo, "halo")
    at_least(1, depth, "halo")
    given: dict[str, Any] = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    if not given:
        return array, job
    # Trying the options on no pixels raises now what the tasks would raise later.
    Call(_nothing(array), {**job.options, **given}, "array").table("count")
    if not job.is_mask:
        raise ValueError("under Dask, holes are filled only in a mask, not by_value or by_label")
    if array.size == 0:
        return array, job
    volume: Any = "volume" if array.ndim == 3 else None
    choosing = {name: given[name] for name in given.keys() & Choosing.__optional_keys__}
    mask = chosen(array, choosing).rechunk(array.chunks) if choosing else clean(array, pages=volume)
    if "fill_holes" in given or "max_hole" in given:
        faces = 2 * array.ndim
        complement: Any = 3**array.ndim - 1 if job.connectivity == faces else faces
        most = integer(given["max_hole"], "max_hole") if "max_hole" in given else None
        holes = clean(~mask, connectivity=complement, pages=volume, drop_border=True, max_area=most)
        mask = mask | (holes & array.map_blocks(with_data, meta=holes._meta, dtype=bool))
    if not _splits(options):
        return mask, replace(job, dtype=mask.dtype)
    splitting = {"split": True, "split_depth": given.get("split_depth"), "spacing": spacing}
    split = split_pieces(mask, depth, {"connectivity": job.connectivity, **splitting})
    job = replace(job, dtype=split.dtype, by_value=True, background=0, is_split=True)
    return split.rechunk(array.chunks), job


def _map(array: da.Array, transform: Iterable[float] | None, crs: object) -> Map | None:
    if transform is None and crs is None:
        return None
    if transform is None or crs is None or array.ndim != 2:
        raise ValueError("transform and crs go together, and need an array of 2 dimensions")
    text = f"EPSG:{crs}" if isinstance(crs, int) else getattr(crs, "to_wkt", crs.__str__)()
    return array.shape, tuple(six_numbers(transform)), text


def clean(
    array: da.Array,
    *,
    connectivity: Connectivity | None = None,
    by_value: bool = False,
    by_label: bool = False,
    background: SupportsFloat | None = 0,
    pages: Literal["volume"] | None = None,
    drop_border: bool = False,
    min_area: SupportsIndex | None = None,
    max_area: SupportsIndex | None = None,
    largest_per_value: SupportsIndex | None = None,
    largest: SupportsIndex | None = None,
) -> da.Array:
    """Drop unwanted regions from a Dask array, lazily.

    Parameters
    ----------
    array, connectivity, by_value, by_label, background, pages
        As for `isles.dask.measure`.
    drop_border, min_area, max_area, largest_per_value, largest
        As for `isles.clean`. They go by whole regions, however those are cut into chunks.

    Returns
    -------
    dask.array.Array
        What `isles.clean` gives, in the input's chunks.

    Examples
    --------
    >>> import dask.array as da
    >>> isles.dask.clean(da.from_array([[1, 0, 1, 1, 1]], chunks=1), min_area=2).compute()
    array([[False, False,  True,  True,  True]])
    """
    job = _job(array, pages, connectivity, by_value, background, by_label)
    steps: dict[str, Any] = {
        "drop_border": drop_border,
        "min_area": min_area,
        "max_area": max_area,
        "largest_per_value": largest_per_value,
        "largest": largest,
        **job.options,
    }
    # Trying the options on no pixels raises now what the tasks would raise later.
    dtype = _clean.clean(_nothing(array), **steps).dtype
    graph = Graph(array, job, tokenize(array.name, job, steps))
    graph.clean(steps, dtype)
    return graph.layers.array("clean", array.chunks, dtype)


def _job(
    array: da.Array,
    pages: str | None,
    connectivity: SupportsIndex | None,
    by_value: bool,
    background: SupportsFloat | None,
    by_label: bool = False,
) -> Job:
    _check(array, "array")
    if array.ndim not in (2, 3):
        raise ValueError(f"array must have 2 or 3 dimensions, not {array.ndim}")
    if pages not in (None, "volume"):
        raise ValueError(f'pages must be "volume" or None, not {pages!r}')
    job = Job(
        array.shape,
        array.dtype,
        neighbours(connectivity, array.ndim),
        by_value,
        by_label,
        background,
    )
    Call(_nothing(array), job.options, "array").table("count")
    call = Call(np.broadcast_to(False, np.minimum(array.shape, 9)), {**job.options, "pages": pages})
    call.job.describe(call.source)
    return job


def _nothing(array: da.Array, axes: int | None = None) -> Any:
    """An array of the same kind with no pixels along its first axes, or along all."""
    shape = [0 if axes is None or at < axes else side for at, side in enumerate(array.shape)]
    return (np.ma.empty if np.ma.isMaskedArray(array._meta) else np.empty)(shape, array.dtype)


def _in_chunks_of(array: da.Array, intensity: da.Array) -> da.Array:
    """The intensities in the array's chunks, with all channels in each."""
    _check(intensity, "intensity")
    if array.shape not in (intensity.shape, intensity.shape[:-1]):
        raise ValueError(
            f"intensity must have the array's shape {array.shape}, with or without one more axis "
            f"for channels, not {intensity.shape}"
        )
    chunks = (*array.chunks, *((side,) for side in intensity.shape[array.ndim :]))
    rechunked: da.Array = intensity if chunks == intensity.chunks else intensity.rechunk(chunks)
    return rechunked


def _check(array: object, name: str) -> None:
    if not isinstance(array, da.Array):
        raise TypeError(
            f"{name} must be a Dask array, not {type(array).__name__}: use dask.array.from_array"
        )
    if any(map(math.isnan, array.shape)):
        raise ValueError(f"{name} has chunks of unknown sizes: call {name}.compute_chunk_sizes()")
