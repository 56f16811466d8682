"""Reading and writing files."""

import os

import numpy as np

from isles import _native
from isles._arrays import warn
from isles._job import Call, read_array
from isles._keywords import Grid, Pages, Path, Reading, Unpack, only, texts
from isles._options import Spacing
from isles._sources import Image, Lent, is_path


def read(path: Path, *, pages: Pages | None = None, **options: Unpack[Reading]) -> Image:
    """Read a picture, a volume or a text grid in any format that the command reads.

    Parameters
    ----------
    path : str or path-like
        A file, a Zarr, or with ``pages="volume"`` a folder of planes.
    pages : "volume" or "each", optional
        What the pages are, where the file does not say. Either way they lie along the first axis.
    channel : int, optional
        The channel or band, from 0. A file with several needs it, unless they are red, green and
        blue. Of an array, it chooses along the last axis.
    frame : int, optional
        The time point, from 0. A function that gives a table also takes ``"each"``.
    nodata : number or "none", optional
        The value that marks pixels without data, in place of the file's own.
    stored_values : bool
        A pixel is the number that the file stores: no palette, polarity, scale or offset.
    input_format : str, optional
        The format, if the content and the extension do not tell.
    header, index : bool, optional
        Whether the first row, and the first column, of a text grid hold names and no pixels.
    max_memory : int or str, optional
        The most that the file's pixels may take, such as ``"500M"``.

    Returns
    -------
    Image
        Its array has intensities, a palette's indices, colours along a last axis, or characters.

    Examples
    --------
    >>> image = isles.read("examples/organs.nii.gz")
    >>> image.array.ndim, image.unit
    (3, 'mm')
    """
    only(options, Reading)
    if not is_path(path):
        raise TypeError(f"path must be a string or a path, not {type(path).__name__}")
    file, pixels = read_array(Call(path, {**options, "pages": pages}, "path"), "plain")
    return Image(
        pixels.astype(np.uint32).view("U1") if file.meaning == "characters" else pixels, file, pages
    )


def write(
    path: Path,
    array: Grid,
    *,
    like: Path | Image | None = None,
    spacing: Spacing | str | None = None,
) -> None:
    """Write an array in the format that the extension of a path names, whole or not at all.

    Parameters
    ----------
    path : str or path-like
        The file to write.
    array : array_like or Image
        2 or 3 dimensions. For PNG and TIFF, 3 or 4 entries of 8 or 16 bits along the last axis are
        colours, and partial alpha is an error. An `Image` keeps its own geometry. Masked pixels
        stay without data, or it is an error.
    like : str, path-like or Image, optional
        A grid of the same shape, whose geometry and coordinate system the file gets.
    spacing : float, sequence of float or str, optional
        In place of that, the size of a pixel, as in ``"0.5um"``.

    Examples
    --------
    >>> labels, _ = isles.label("examples/organs.nii.gz", by_value=True)
    >>> isles.write(folder / "pieces.nii.gz", labels, like="examples/organs.nii.gz")
    >>> isles.read(folder / "pieces.nii.gz").unit
    'mm'
    """
    lent = Lent(read(array) if isinstance(array, str | os.PathLike) else array, "array", 4)
    model = like._file if isinstance(like, Image) else None
    if like is not None and not isinstance(like, Image):
        model = _native.place_of(os.fspath(like))
    sizes = texts("spacing", spacing)
    source = lent.native({"by_label": True}, np.ndim(lent.array) == 1)
    warn(*_native.write(os.fspath(path), source, model, sizes[0] if sizes else None))
