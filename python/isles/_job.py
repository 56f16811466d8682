"""One call of the library's job: arguments on their way in, and results on their way out."""

# The types of inner functions would else be worked out in every call.
from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

import numpy as np

from isles import _native
from isles._arrays import Array, order_of, unmask, warn
from isles._keywords import FORM_OF, Path, grids, texts
from isles._options import held_as, real
from isles._sources import Image, Lent, is_path
from isles._tables import Shape, Table, as_dict, entry_of

T = TypeVar("T")
# It is told the shape, the type of any values, what they mean, and whether some may be missing.
Allocate = Callable[[Shape, np.dtype[Any] | None, str, bool], tuple[Array, Array | None]]
# The further measures of a table, or `of`, `weight` and `share` of a summary.
Asked = _native.Measuring | tuple[list[str], str | None, list[str]] | None

# With these, an array has one more axis.
_WITH_CHANNELS = ("channel", "foreground", "intensity_channel")
# The options whose meaning does not depend on the array.
_PLAIN = {name for name, form in FORM_OF.items() if form not in ("Grid", "Grids")}
_PLAIN -= {"background", "pages", "frame"}
_OF_SHORTCUTS = {"connectivity", "threads"}
# By the names that Rust gives them.
_DTYPES: dict[str | None, np.dtype[Any]] = {
    f"{kind}{8 * size}": np.dtype(f"{kind}{size}")
    for kind, sizes in {"u": (1, 2, 4, 8), "i": (1, 2, 4, 8), "f": (4, 8)}.items()
    for size in sizes
}


def shortcut(
    function: Callable[[object, object, object], T | None],
    image: object,
    pages: object,
    options: Mapping[str, Any],
) -> T | None:
    """What a native `function` gives for a bare mask. On a small one, a job would cost more."""
    if not options:
        return function(image, None, None) if pages is None else None
    if pages is None and options.keys() <= _OF_SHORTCUTS:
        return function(image, options.get("connectivity"), options.get("threads"))
    return None


@lru_cache(64, typed=True)
def _plain_job(**options: object) -> _native.Job:
    return _native.Job([(key, it) for key in options for it in texts(key, options[key])], [])


class Call:
    """A job with its inputs. `against` is the name and the grid of an argument to compare with.

    `scoring` has the settings that only a score takes, as text.
    """

    # A batch of no pages is run as one blank page, which tells the types of the results.
    is_blank = False
    is_each = is_named = False
    intensity: Array | None = None
    lent: Lent | None
    sources: list[_native._Source]

    def __init__(
        self,
        image: Any,
        options: Mapping[str, Any],
        name: str = "image",
        measures: Iterable[str] = (),
        against: tuple[str, Any] | None = None,
        masks: bool = False,
        scoring: Iterable[tuple[str, str]] = (),
    ) -> None:
        options = self.options = dict(options)
        if options.get("pages") is None:
            options.pop("pages", None)
        self.name = name
        if against is None and not (masks or scoring) and self._take_plain(image):
            return
        if isinstance(image, Image) and image._pages:
            options.setdefault("pages", image._pages)
        self.is_each = "each" in (_text(options.get("pages")), _text(options.get("frame")))
        if isinstance(image, Iterator):
            image = list(image)
        is_list = _is_list_of(image, str | os.PathLike)
        self.is_named = is_list
        self.lent = None if is_list or is_path(image) else self._lend(image, measures)
        is_row = self.lent is not None and self.lent.array.ndim == 1
        if "background" in options:
            self._settle_background(is_compared=against is not None and not masks)
        if is_row and options.get("spacing") is not None:
            # A row has no height that could add to an area.
            sizes = texts("spacing", options["spacing"])[0]
            if "," in sizes:
                raise ValueError(f"the spacing has several numbers, but {name} has 1 axis")
            options["spacing"] = sizes if sizes == "file" else f"1,{sizes}"

        self.sources = []
        if self.lent is not None:
            # Ids that are compared with another grid's cannot be replaced by their ranks.
            as_read = options if against is None else {**options, "by_label": True}
            self.sources.append(self.lent.native(as_read, is_row))
            if self.lent.ranked is not None and options.get("background") is not None:
                options["background"] = 0

        settings, seconds = [("masks", "")] * masks + list(scoring), []
        for key, value in options.items():
            if FORM_OF.get(key) not in ("Grid", "Grids"):
                settings += [(key, text) for text in texts(key, value)]
            else:
                seconds += [
                    (key, it, self._second(key, grid, is_row)) for it, grid in grids(key, value)
                ]
        if against is not None:
            seconds.append((against[0], None, self._second(*against, is_row)))
        if len(grids("intensity", options.get("intensity"))) > 1:
            # No one type is that of all extremes.
            self.intensity = None
        self.job = _native.Job(settings, seconds)

        for path in map(os.fspath, image if is_list else [] if self.lent else [image]):
            files = self.job.files_in(path)
            self.sources += [path] if files is None else files
            self.is_named |= files is not None

    def _take_plain(self, image: object) -> bool:
        """A shortcut for one plain grid, since setting up a job takes longer than a small one."""
        if type(image) is not np.ndarray or not 2 <= image.ndim <= 3:
            return False
        if not (self.options.keys() <= _PLAIN and _native.is_viewable(image)):
            return False
        try:
            self.job = _plain_job(**self.options)
        except TypeError:  # A value such as a list, or a wrong one, which is reported later.
            return False
        self.lent, self.intensity = Lent(image, self.name, 3), image
        self.sources = [self.lent.native(self.options)]
        return True

    def _lend(self, image: Any, measures: Iterable[str]) -> Lent:
        if _is_list_of(image, Image):
            raise ValueError(f"{self.name} must be one Image: for several files, pass their paths")
        options = self.options
        is_paged = _text(options.get("pages")) == "each"
        has_channels = any(options.get(key) is not None for key in _WITH_CHANNELS)
        is_own = not grids("intensity", options.get("intensity"))
        is_grey = options.get("threshold") is not None or bool(options.get("auto"))
        is_grey |= is_own and any(entry_of(name).is_grey for name in measures)
        lent = Lent(image, self.name, 3 + is_paged + has_channels, is_grey)
        if is_paged and lent.file is None and lent.array.ndim < 3:
            raise ValueError(
                f'pages="each" takes pictures or volumes along a first axis, so {self.name} must '
                f"have 3 or 4 dimensions, not shape {lent.array.shape}"
            )
        if is_paged and len(lent.array) == 0:
            self.is_blank, lent.array = True, _one_blank_page(lent.array)
        if is_own and lent.file is None and not lent.is_colour:
            self.intensity = np.asarray(lent.array)
        return lent

    def _settle_background(self, is_compared: bool) -> None:
        """An array's background is as NumPy would compare it. That of a mask may be given as 0."""
        options, value = self.options, self.options["background"]
        if isinstance(value, str):
            return
        if not (options.get("by_value") or options.get("by_label") or is_compared):
            if value is not None and real(value, "background") == 0:
                del options["background"]
        elif self.lent is not None and self.lent.file is None:
            held = held_as(self.lent.array.dtype, value)
            options["background"] = value if held is None and is_compared else held

    def _second(self, name: str, grid: Any, is_row: bool) -> _native._Source:
        if isinstance(grid, str | os.PathLike):
            return cast(Path, grid)
        if _is_list_of(grid, str | os.PathLike | Image):
            raise ValueError(
                f"{name} must be one grid: a path with {{stem}} names each input's own"
            )
        lent = Lent(grid, name, 5, name == "intensity")
        if self.is_blank and len(lent.array) == 0:
            lent.array = _one_blank_page(lent.array)
        if name == "intensity" and lent.file is None and not lent.is_colour:
            self.intensity = lent.array
        # Only the input's values are given back, so no other grid's may be replaced by their ranks.
        as_read = {
            "threshold": self.options.get("threshold") if name not in FORM_OF else None,
            "by_label": True,
        }
        return lent.native(as_read, is_row or lent.array.ndim == 1)

    @property
    def source(self) -> _native._Source:
        """The input of a function whose result has room for one."""
        if self.is_named:
            raise ValueError(f"{self.name} must be one file, not a folder or a list of them")
        return self.sources[0]

    def warned(self, result: tuple[T, list[str]]) -> T:
        if result[1]:
            warn(*result[1])
        return result[0]

    def table(self, function: str, asked: Asked = None, iou: float = 0.5) -> Table:
        """The table of all grids, as the function of this name gives it."""
        table = self.job.table(function, self.sources, self.is_named, asked, iou)
        columns = as_dict(table, self.lent.values if self.lent else None, self.intensity)
        return {name: it[:0] for name, it in columns.items()} if self.is_blank else columns

    def paint(self, product: str, allocate: Allocate, border: bool = False) -> list[int]:
        """Has the library fill what `allocate` gives. Returns each grid's number of regions."""

        def make(shape: list[int], values: str | None, meaning: str, is_marked: bool) -> Any:
            return allocate(tuple(shape), _DTYPES.get(values), meaning, is_marked)

        return self.warned(self.job.paint(product, self.source, border, make))

    def counts(self, counts: list[int]) -> Any:
        """The number of regions, or an array of those of each grid."""
        return np.array([] if self.is_blank else counts, np.int64) if self.is_each else counts[0]

    def empty(self, shape: Shape, dtype: Any, zeros: bool = False) -> Array:
        """An output, in the memory order of the input if that is one array."""
        is_single = self.lent is not None and not self.is_each
        order = order_of(unmask(self.lent.array)[0]) if self.lent and is_single else "C"
        return (np.zeros if zeros else np.empty)(shape, dtype, order)

    def shaped(self, out: Array) -> Array:
        """An output in the shape of the input array, if the two differ only by axes of length 1."""
        if self.is_blank:
            return out[:0]
        if self.lent is None or out.shape == self.lent.array.shape:
            return out
        shape = self.lent.array.shape
        is_same = [side for side in shape if side != 1] == [side for side in out.shape if side != 1]
        return out.reshape(shape) if is_same and self.options.get("channel") is None else out


def _is_list_of(grid: object, kind: Any) -> bool:
    return isinstance(grid, list | tuple) and len(grid) > 0 and isinstance(grid[0], kind)


def _one_blank_page(pages: Array) -> Array:
    page = np.zeros((1, *pages.shape[1:]), pages.dtype)
    return np.ma.MaskedArray(page, False) if np.ma.isMaskedArray(pages) else page


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def pixels_of(
    grid: Any,
    name: str,
    reading: str,
    options: Mapping[str, Any],
    ground: _native.Image | None = None,
) -> Array:
    """The `intensity` or the `value` of each pixel, for a function that is no job.

    A file is laid on the `ground`. A plain array is given as it is, once the library has taken it
    for one grid.
    """
    call = Call(grid, options, name)
    if call.is_each:
        raise ValueError(f'{name} must be one grid, so "each" cannot be its pages or its frame')
    if call.lent is not None and call.lent.file is None:
        describing = {"connectivity", "pages", "by_label", "align"}
        if not (call.lent.is_colour or call.options.keys() - describing):
            if call.lent.array.ndim == 3:
                call.job.describe(call.source)
            return Lent(grid, name, 3, reading == "intensity").array
    return read_array(call, reading, ground)[1]


def file_of(grid: Any, name: str, options: Mapping[str, Any]) -> _native.Image | None:
    """What a grid's file says about it, if it has one."""
    call = Call(grid, options, name)
    return call.job.describe(call.source) if call.lent is None else call.lent.file


def read_array(
    call: Call, reading: str, ground: _native.Image | None = None
) -> tuple[_native.Image, Array]:
    file, pixels, missing = call.job.read(call.source, reading, ground)
    warn(*file.warnings)
    pixels = pixels.reshape(*file.shape, *[3] * (file.meaning == "colours"))
    if missing is not None:
        missing = missing.reshape(*file.shape, *[1] * (file.meaning == "colours"))
        pixels = np.ma.MaskedArray(pixels, np.broadcast_to(missing, pixels.shape).copy())
    return file, pixels
