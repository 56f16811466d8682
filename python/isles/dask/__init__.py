"""Dask arrays, with exactly the results of `isles.label`, `isles.measure` and `isles.clean`.

Each chunk is labelled alone, and gives only its faces and a summary of each of its regions. The two
layers on either side of each cut are labelled together, which shows the pieces that are one. A
single task unites those and numbers the regions by their first pixels.
"""

try:
    from isles.dask._functions import clean, label, measure
except ModuleNotFoundError as error:
    if error.name is None or error.name.partition(".")[0] != "dask":
        raise
    raise ModuleNotFoundError(
        "isles.dask needs Dask: install the extra isles[dask]", name=error.name
    ) from error

__all__ = ["clean", "label", "measure"]
