"""scikit-image's properties for all the regions of a label image at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from isles import _native
from isles._arrays import Array, label_type
from isles._options import query
from isles._tables import Request, Table, as_dict, channels

_AXES = ("plane", "row", "col")

# The properties that are a column of one of isles's measures.
_COLUMNS = {
    "area_convex": ("convex", "convex_area"),
    "axis_major_length": ("axes", "major_axis"),
    "axis_minor_length": ("axes", "minor_axis"),
    "eccentricity": ("shape", "eccentricity"),
    "euler_number": ("euler", "euler"),
    "feret_diameter_max": ("feret", "feret_max"),
    "orientation": ("axes", "orientation"),
    "perimeter": ("border_length", "border_length"),
    "perimeter_crofton": ("perimeter", "perimeter"),
    "solidity": ("convex", "solidity"),
}
_GREY_COLUMNS = {
    "intensity_max": ("intensity", "max"),
    "intensity_mean": ("intensity", "mean"),
    "intensity_median": ("median", "median"),
    "intensity_min": ("intensity", "min"),
    "intensity_std": ("std", "std"),
}
_OF_PICTURES = ("eccentricity", "orientation", "perimeter", "perimeter_crofton")
_OF_HULLS = ("area_convex", "feret_diameter_max", "solidity")


class Properties:
    """Each is an array with the regions along its first axis, and is computed when first asked."""

    def __init__(
        self, labels: Array, intensity: Array | None, spacing: Array, offset: Array
    ) -> None:
        self.labels, self.intensity, self.spacing, self.offset = labels, intensity, spacing, offset
        self._tables: dict[str, Table] = {}
        self._arrays: dict[str, Array | None] = {}
        self._regions: _native.Regions | None = None

    def __getstate__(self) -> dict[str, Any]:
        # The library's regions cannot be pickled, so an image of them stands in for the user's.
        labels = np.empty(self.labels.shape, self.labels.dtype.newbyteorder("="))
        self.regions.paint_ids(labels, 0)
        return self.__dict__ | {"labels": labels, "_regions": None}

    def get(self, name: str) -> Array | None:
        """A property of every region, or None if it must be found region by region."""
        if name not in self._arrays:
            self._arrays[name] = self._compute(name)
        return self._arrays[name]

    def prepare(self, names: list[str]) -> None:
        """Computes several properties in one go, which lets them share their passes."""
        known = _COLUMNS if self.labels.ndim == 2 else {}
        known = known | (_GREY_COLUMNS if self.intensity is not None else {})
        measures = sorted({known[name][0] for name in names if name in known})
        table = self._measure(self.regions, measures)
        self._tables |= dict.fromkeys(["pixels", *measures], table)

    @property
    def regions(self) -> _native.Regions:
        if self._regions is None:
            regions = query(self.labels, by_label=True).label()
            # scikit-image passes over negative labels.
            if regions.least_id < 0:
                regions = regions.only((as_dict(regions.tabulate())["label"] > 0).tobytes())
            self._regions = regions
        return self._regions

    def _measure(self, regions: _native.Regions, measures: list[str]) -> Table:
        sizes = [float(size) for size in self.spacing]
        asked = Request(("pixels", *measures), sizes, np.ma.is_masked(self.intensity))
        greys = []
        if asked.needs_greys and self.intensity is not None:
            greys = channels(self.intensity, self.labels.shape)
        columns, _ = regions.tabulate(asked.native(), greys)
        return {
            name: entries if missing is None else np.where(missing, np.nan, entries)
            for name, entries, missing, _ in columns
        }

    def _table(self, measure: str = "pixels") -> Table:
        if measure not in self._tables:
            self._tables[measure] = self._measure(self.regions, [measure])
            self._tables.setdefault("pixels", self._tables[measure])
        return self._tables[measure]

    def _by_axis(self, pattern: str, column: Callable[[str], Array] | None = None) -> Array:
        column = column or self._table().__getitem__
        return np.stack([column(pattern.format(axis)) for axis in _AXES[-self.labels.ndim :]], 1)

    def _grey(self, measure: str, column: str) -> Array:
        """A column of intensities, with any channels along its last axis."""
        assert self.intensity is not None
        table = self._table(measure)
        if self.intensity.ndim == self.labels.ndim:
            return table[column].astype(float)
        numbers = range(self.intensity.shape[-1])
        return np.stack([table[f"{column}_{number}"] for number in numbers], -1).astype(float)

    def _compute(self, name: str) -> Array | None:
        ndim = self.labels.ndim
        if ndim == 3 and name in _OF_PICTURES:
            raise NotImplementedError(f"Property {name} is not implemented for 3D images")
        if name.startswith("perimeter") and len(set(self.spacing)) > 1:
            raise NotImplementedError(f"`{name}` supports isotropic spacings only")
        if ndim == 3 and name in _OF_HULLS:
            return None
        if name in _COLUMNS:
            measure, column = _COLUMNS[name]
            return self._table(measure)[column]
        if name in _GREY_COLUMNS:
            return self._grey(*_GREY_COLUMNS[name])
        derive: Callable[[], Array | None] | None = getattr(self, f"_get_{name}", None)
        return derive() if derive else None

    def _get_label(self) -> Array:
        return self._table()["label"]

    def _get_num_pixels(self) -> Array:
        return self._table()["pixels"]

    def _get_area(self) -> Array:
        return self._table()["area"]

    def _get_bbox(self) -> Array:
        return np.hstack([self._by_axis("{}_start"), self._by_axis("{}_stop")])

    def _get_area_bbox(self) -> Array:
        sides = self._by_axis("{}_stop") - self._by_axis("{}_start")
        return np.asarray(sides.prod(1) * float(self.spacing.prod()))

    def _get_extent(self) -> Array:
        return self._get_area() / self._get_area_bbox()

    def _get_equivalent_diameter_area(self) -> Array:
        ndim = self.labels.ndim
        return np.asarray((2 * ndim * self._get_area() / np.pi) ** (1 / ndim))

    def _get_area_filled(self) -> Array:
        if 1 in self.labels.shape:
            # Their background also leaks along an axis of length 1.
            return self._get_area()
        # Their background leaks through corners, as ours does round regions joined by faces.
        # The user may have changed the image since, so the regions are drawn afresh.
        labels = np.empty(self.labels.shape, label_type(self.labels.size))
        self.regions.paint(labels)
        by_faces = query(labels, 2 * labels.ndim, by_label=True).label()
        return self._measure(by_faces, ["filled"])["filled_area"]

    def _get_centroid(self) -> Array:
        return np.asarray(self._by_axis("centroid_{}") + self.offset)

    def _get_centroid_local(self) -> Array:
        return np.asarray(self._by_axis("centroid_{}") - self._by_axis("{}_start") * self.spacing)

    def _get_centroid_weighted(self) -> Array | None:
        # They multiply the whole box by the region's mask, so a NaN beside the region spreads.
        assert self.intensity is not None
        if self.intensity.dtype.kind == "f" and not np.isfinite(self.intensity).all():
            return None
        return self._by_axis("weighted_{}", lambda column: self._grey("weighted", column))

    def _get_centroid_weighted_local(self) -> Array | None:
        centroids = self.get("centroid_weighted")
        if centroids is None:
            return None
        corners = self._by_axis("{}_start") * self.spacing
        return np.asarray((centroids.T - corners.T).T)

    def _get_inertia_tensor(self) -> Array:
        table, axes = self._table("covariance"), "prc"[-self.labels.ndim :]
        rows = [np.stack([table[one + other] for other in axes], -1) for one in axes]
        covariances = np.stack(rows, 1)
        traces = np.trace(covariances, axis1=1, axis2=2)
        return np.asarray(traces[:, None, None] * np.eye(len(axes)) - covariances)

    def _get_inertia_tensor_eigvals(self) -> Array:
        return np.maximum(np.linalg.eigvalsh(self._get_inertia_tensor()), 0)[:, ::-1]
