"""``pages="each"``: the first axis holds separate grids, which are spread over the threads.

A function hands its own arguments here, and is called again for each page. Python's share of such a
call outweighs a small page, so plain counts and tables of pictures are made in one native call.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar

import numpy as np

from isles import _native
from isles._arrays import Array, as_array, as_numpy, gathered_warnings, is_long_double, warn
from isles._options import at_least, cell_sizes, query
from isles._steps import checked
from isles._tables import Table, as_dict, in_type, request

Pages = Literal["volume", "each"]
T = TypeVar("T")

# These arguments have a page for each of the image's, or one for all.
_COMPANIONS = ("intensity", "within", "b", "truth")
# The column `page` follows these, as in the command's tables.
_BEFORE_PAGE = ("centroid_col", "value", "contact", "value_b", "max_area", "iou", "dice")


def is_each(pages: object) -> bool:
    if not (pages is None or (isinstance(pages, str) and pages in ("volume", "each"))):
        raise ValueError(f'pages must be "each", "volume" or None, not {pages!r}')
    return pages == "each"


class Batch:
    """One call on several pages.

    `arguments` are the function's own, as `locals` gives them, and `image` names the first.
    """

    def __init__(
        self, function: Callable[..., Any], arguments: Mapping[str, Any], image: str = "image"
    ) -> None:
        self._function, self._options, self._image = function, dict(arguments), image
        del self._options["pages"]
        self._cells = as_array(self._options.pop(image), image, is_paged=True)
        self.shape = self._cells.shape
        self._steps = self._options.pop("steps", {})
        self._threads = at_least(1, self._options.pop("threads"), "threads") or _cores()
        self._paged: dict[str, Array] = {}
        for name, value in self._options.items():
            if name == "extra" and hasattr(value, "__next__"):
                self._options[name] = list(value)
            elif name in _COMPANIONS and value is not None:
                self._take_companion(name, as_numpy(value, name))

    def _take_companion(self, name: str, grids: Array) -> None:
        shape = self._cells.shape
        if grids.shape[: len(shape)] == shape:
            self._paged[name] = grids
        elif grids.shape[: len(shape) - 1] != shape[1:]:
            raise ValueError(
                f"{name} must have the shape of {self._image}, {shape}, or that of one page, "
                f"not {grids.shape}"
            )

    def counts(self) -> Array:
        if self._is_plain():
            self._call(0)
            # The general way says which page is bad.
            with suppress(ValueError):
                return self._query().count_pages(*self._native_steps())
        return np.array(self._map(lambda _, count: count), np.int64)

    def measures(self) -> Table:
        """As `table`, for `measure`."""
        options = self._options
        if self._is_plain():
            with gathered_warnings():
                first = self._call(0)
            is_mask = not (options["by_value"] or options["by_label"])
            shape = self._cells.shape[1:]
            asked = request(shape, is_mask, options["extra"], False, options["spacing"], False)
            if not asked.needs_greys:
                with suppress(ValueError):
                    native = self._query().tabulate_pages(*self._native_steps(), asked.native())
                    table = as_dict(native)
                    typed = {name: in_type(first[name].dtype, table[name]) for name in first}
                    return _with_page(typed, table["page"])
        return self.table()

    def table(self) -> Table:
        """The function's tables, or its rows of plain numbers, as one table."""
        tables = self._map(lambda _, table: _as_columns(table))
        rows = [len(next(iter(table.values()))) for table in tables]
        tables = tables or [{name: it[:0] for name, it in _as_columns(self._blank()).items()}]
        joined = {name: _joined([table[name] for table in tables]) for name in tables[0]}
        return _with_page(joined, np.repeat(np.arange(len(rows), dtype=np.int64), rows))

    def grids(self) -> Array:
        """The function's results as the pages of one array."""
        stack = self._stack_like(self._blank())
        self._map(stack.__setitem__)
        return stack

    def labels(self) -> tuple[Array, Array]:
        """As `grids` and `counts` together, for `label`."""
        stack = self._stack_like(self._blank()[0])

        def keep(page: int, labelled: tuple[Array, int]) -> int:
            stack[page], count = labelled
            return count

        return stack, np.array(self._map(keep), np.int64)

    def _stack_like(self, page: Array) -> Array:
        stack = np.empty(self._cells.shape, page.dtype)
        return np.ma.MaskedArray(stack, False) if np.ma.isMaskedArray(page) else stack

    def _is_plain(self) -> bool:
        cells, options = self._cells, self._options
        has_companion = any(options.get(name) is not None for name in _COMPANIONS)
        is_simple = cells.ndim == 3 and cells.size > 0 and not is_long_double(cells)
        # `keep` may test grey values.
        return is_simple and not has_companion and not self._steps.get("keep")

    def _query(self) -> _native.Query:
        names = ("connectivity", "by_value", "background", "by_label")
        options = {name: self._options[name] for name in names}
        return query(self._cells, threads=self._threads, ndim=2, **options)

    def _native_steps(self) -> tuple[dict[str, Any], list[float] | None]:
        return checked(self._steps), cell_sizes(self._options["spacing"])

    def _blank(self) -> Any:
        """The result of a page with nothing in it, which tells the types even if there is none."""
        pages = {self._image: self._cells, **self._paged}
        blanks = {name: np.zeros_like(it, shape=it.shape[1:]) for name, it in pages.items()}
        if np.ma.isMaskedArray(self._cells):
            blanks[self._image] = np.ma.MaskedArray(blanks[self._image], False)
        with gathered_warnings():
            return self._function(**{**self._options, **blanks}, **self._steps)

    def _call(self, page: int) -> Any:
        threads = max(self._threads // len(self._cells), 1)
        options = {**self._options, **{name: it[page] for name, it in self._paged.items()}}
        try:
            return self._function(self._cells[page], threads=threads, **options, **self._steps)
        except (ValueError, OverflowError) as error:
            raise type(error)(f"page {page}: {error}") from None

    def _map(self, keep: Callable[[int, Any], T]) -> list[T]:
        """What `keep` makes of each page's result. Of all the warnings, the first is given."""

        def work(page: int) -> tuple[T, list[str]]:
            with gathered_warnings() as messages:
                return keep(page, self._call(page)), messages

        pages = range(len(self._cells))
        workers = min(self._threads, len(pages), 2 * _cores())
        if workers < 2:
            done = list(map(work, pages))
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(workers) as pool:
                done = list(pool.map(work, pages))
        doubtful = [page for page in pages if done[page][1]]
        for page in doubtful[:1]:
            more = f" (and {len(doubtful) - 1} more)" if doubtful[1:] else ""
            for message in done[page][1]:
                warn(f"page {page}{more}: {message}")
        return [result for result, _ in done]


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _as_columns(table: Mapping[str, Any]) -> Table:
    return {name: np.atleast_1d(column) for name, column in table.items()}


def _joined(columns: list[Array]) -> Array:
    join = np.ma.concatenate if any(map(np.ma.isMaskedArray, columns)) else np.concatenate
    joined: Array = join(columns)
    return joined


def _with_page(table: Table, pages: Array) -> Table:
    items = list(table.items())
    place = max(nth for nth, (name, _) in enumerate(items, 1) if name in _BEFORE_PAGE)
    return dict([*items[:place], ("page", pages), *items[place:]])
