"""Adding tasks to the graphs of Dask arrays, with Dask's query planning off or on."""

from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph

from isles._tables import Shape

Key = tuple[Any, ...]


class Layers:
    """The tasks of one call, as they are added."""

    def __init__(self, token: str) -> None:
        self.token = token
        self.tasks: dict[Any, Any] = {}
        self.layers: dict[str, Any] = {}
        self.dependencies: dict[str, set[str]] = {}
        self.top: set[str] = set()

    def read(self, array: da.Array) -> str:
        """Puts an array's tasks below the new ones, and gives the name in its chunks' keys."""
        graph = array.__dask_graph__()
        first: Any = array.__dask_keys__()
        while isinstance(first, list):
            first = first[0]
        if isinstance(graph, HighLevelGraph):
            self.layers |= graph.layers
            self.dependencies |= graph.dependencies
            self.top |= set(array.__dask_layers__())
        else:
            self.layers[first[0]], self.dependencies[first[0]] = graph, set()
            self.top.add(first[0])
        return str(first[0])

    def name(self, step: str) -> str:
        return f"isles-{step}-{self.token}"

    def key(self, step: str, index: Shape) -> Key:
        return (self.name(step), *index)

    def add(self, step: str, index: Shape, *task: Any) -> Key:
        key = self.key(step, index)
        self.tasks[key] = task
        return key

    def array(self, step: str, chunks: tuple[Shape, ...], dtype: Any) -> da.Array:
        """The array whose chunks are the results of `step`."""
        graph, meta = self._finish(step), np.empty((0,) * len(chunks), dtype)
        if hasattr(da.Array, "__dask_layers__"):
            return da.Array(graph, self.name(step), chunks, meta=meta)
        # Under query planning, only the way of `persist` makes an array of a graph.
        rebuild, _ = da.empty((), dtype=dtype).__dask_postpersist__()
        keys = [self.key(step, index) for index in np.ndindex(*map(len, chunks))]
        rebuilt: da.Array = rebuild(dict(graph), meta, chunks, keys, f"isles-{step}")
        return rebuilt

    def delayed(self, step: str, *task: Any) -> Delayed:
        """A last task. Dask can copy a graph only if the key of such a result is a string."""
        self.tasks[self.name(step)] = task
        return Delayed(self.name(step), self._finish(step))

    def _finish(self, step: str) -> HighLevelGraph:
        """Makes a layer of the new tasks, which end in `step`, and gives the graph up to there."""
        name = self.name(step)
        self.layers[name], self.dependencies[name] = self.tasks, self.top
        self.tasks, self.top = {}, {name}
        return HighLevelGraph(dict(self.layers), dict(self.dependencies))
