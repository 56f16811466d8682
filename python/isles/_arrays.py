"""From whatever the user has to arrays that the engine reads in place, and arrays for it to write.

`as_array` settles what the pixels are. A masked array stands for pixels that hold no data.
`viewable` then copies only what the engine cannot read as it lies.
"""

import sys
import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from isles import _native

Array = NDArray[Any]
Mask = NDArray[np.bool_]

_MOST_AXES = 3
_NUMBERS = (int, float, np.generic)
# Below this, a bit for each pixel is little memory, and reading them all takes seconds.
_FEWEST_VAST = 1 << 33
# DLPack's devices whose memory the CPU reads: its own, CUDA's and ROCm's pinned, CUDA's managed.
_CPU_DEVICES = (1, 3, 11, 13)
_PHOTOMETRIC, _DESCRIPTION, _SOFTWARE = 262, 270, 305


def as_array(
    image: object, name: str = "image", most_axes: int = 3, is_colour: bool = False
) -> Array:
    """A plain or masked array of real numbers, with at least one axis."""
    pixels = np.asarray(_one_page(image, name)) if is_colour else as_numpy(image, name)
    if not 0 < pixels.ndim <= most_axes:
        fewer = ", ".join(map(str, range(1, most_axes)))
        raise ValueError(
            f"{name} must have {fewer} or {most_axes} dimensions, not shape {pixels.shape}"
        )
    if pixels.size >= _FEWEST_VAST:
        _refuse_vast_broadcast(pixels, name)
    return pixels


def as_numpy(image: object, name: str) -> Array:
    """A plain or masked array of real numbers, with any number of axes."""
    pixels = image if type(image) is np.ndarray else _convert(image, name)
    if pixels.dtype.kind not in "buif":
        found = f"dtype {pixels.dtype}" if pixels.ndim else type(image).__name__
        raise TypeError(f"{name} must be an array of booleans, integers or floats, not {found}")
    return pixels


def _refuse_vast_broadcast(pixels: Array, name: str) -> None:
    """Fail before hours go on reading more repeated pixels than memory could hold as bits."""
    if 0 in pixels.strides:
        try:
            np.empty(pixels.size // 8, np.uint8)
        except MemoryError:
            raise MemoryError(f"{name} of shape {pixels.shape} is too large for memory") from None


def require_intensities(image: object, name: str) -> None:
    if is_pillow(image) and getattr(image, "mode", None) in ("P", "PA"):
        raise ValueError(f'{name} holds palette indices, not intensities: use {name}.convert("L")')


def warn(*messages: str) -> None:
    """Warn at the user's own line, however deep within the package this is called."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "isles":
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, stacklevel=level)


def is_pillow(image: object) -> bool:
    return hasattr(image, "getbands")


def _convert(image: Any, name: str) -> Array:
    if isinstance(image, np.ma.MaskedArray):
        return image
    if is_pillow(image):
        return _from_pillow(image, name)
    try:
        pixels = _keeping_masks(image, name)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array: {error}") from None
    return pixels if np.ma.isMaskedArray(pixels) else np.asarray(pixels)


def _keeping_masks(image: Any, name: str, depth: int = 0) -> Array:
    """As `np.asarray`, which would drop a mask that lies behind `__array__` or within lists."""
    if image is np.ma.masked:
        # As the float that it is, it would round the integers beside it.
        return np.ma.MaskedArray(False, True)
    if hasattr(image, "__dlpack__") and not isinstance(image, np.ndarray):
        return _from_dlpack(image, name)
    is_nested = isinstance(image, list | tuple) and depth <= _MOST_AXES
    if not is_nested or all(issubclass(kind, _NUMBERS) for kind in set(map(type, image))):
        leaf: Array = np.asanyarray(image)
        return leaf
    parts = [_keeping_masks(part, name, depth + 1) for part in image]
    pixels: Array = (np.ma.stack if any(map(np.ma.isMaskedArray, parts)) else np.asarray)(parts)
    return pixels


def _from_dlpack(image: Any, name: str) -> Array:
    """A tensor's own `__array__` comes first: it keeps a mask, and may copy from another device."""
    refusal = ""
    if hasattr(image, "__array__"):
        try:
            pixels: Array = np.asanyarray(image)
            return pixels
        except (TypeError, RuntimeError) as error:
            refusal = f" ({error})"
    device = image.__dlpack_device__()[0] if hasattr(image, "__dlpack_device__") else 1
    if device not in _CPU_DEVICES:
        raise TypeError(f"{name} is on another device than the CPU: copy it there first{refusal}")
    try:
        return np.from_dlpack(image)
    except (BufferError, RuntimeError, TypeError) as error:
        raise TypeError(f"{name} cannot be read through DLPack: {error}") from None


def _one_page(image: Any, name: str) -> Any:
    """Refuses a file of which Pillow shows something else than the command would read."""
    if getattr(image, "n_frames", 1) > 1:
        raise ValueError(
            f"{name} has {image.n_frames} pages, of which Pillow gives one: pass its path with "
            f'pages="volume" or pages="each", or {name}.copy() for the page in hand'
        )
    tags = getattr(image, "tag_v2", {})
    is_array = str(tags.get(_DESCRIPTION, "")).startswith(('{"shape"', "shape=", "ImageJ", "<?xml"))
    if tags.get(_PHOTOMETRIC) == 0 and (is_array or tags.get(_SOFTWARE) == "tifffile.py"):
        raise ValueError(f"Pillow inverts the values that {name} was saved with: pass its path")
    return image


def _from_pillow(image: Any, name: str) -> Array:
    _one_page(image, name)
    if image.mode in ("LA", "PA"):
        pixels = np.asarray(image)
        return np.ma.MaskedArray(pixels[..., 0], pixels[..., 1] == 0)
    if len(image.getbands()) > 1:
        raise ValueError(
            f"{name} must have one band, not the mode {image.mode}: "
            f'use {name}.convert("L") for its intensities, or {name}.getchannel(...) for one band'
        )
    samples = np.asarray(image)
    clear = image.info.get("transparency")
    if clear is None and image.mode == "P" and image.palette and image.palette.mode == "RGBA":
        clear = bytes(image.getpalette("RGBA")[3::4])
    if clear is None:
        return samples
    if isinstance(clear, bytes):  # The opacity of each palette entry.
        clear = [index for index, opacity in enumerate(clear) if opacity == 0]
    elif image.mode == "1":
        clear = bool(clear)
    return np.ma.MaskedArray(samples, np.isin(samples, clear))


def unmask(pixels: Array) -> tuple[Array, Mask | None]:
    """The plain pixels, and which of them hold no data if any can."""
    if type(pixels) is np.ndarray:
        return pixels, None
    missing = np.ma.getmask(pixels)
    return np.asarray(pixels), np.asarray(missing) if missing.ndim else None


def is_long_double(pixels: Array) -> bool:
    return pixels.itemsize > 8


def viewable(pixels: Array, name: str = "image") -> Array:
    """The same values in a type and a layout that the engine reads."""
    if _native.is_viewable(pixels):
        return pixels
    if is_long_double(pixels):
        with np.errstate(over="ignore", under="ignore"):
            doubles = pixels.astype(np.float64)
        if not np.array_equal(doubles, pixels, equal_nan=True):
            raise ValueError(
                f"{name} has values that float64 cannot hold: round them with astype(float)"
            )
        return doubles
    is_half = pixels.dtype.kind == "f" and pixels.itemsize == 2
    return pixels.astype(np.float32 if is_half else pixels.dtype.newbyteorder("="))


def comparable(pixels: Array, name: str = "image") -> Array:
    """As `viewable`, and with every true the byte 1. NumPy takes any byte but 0 as true."""
    if pixels.dtype == bool and pixels.view(np.uint8).max(initial=0) > 1:
        return np.not_equal(pixels.view(np.uint8), 0)
    return viewable(pixels, name)


def order_of(pixels: Array) -> Literal["C", "F"]:
    """The memory order in which a result for these pixels is fastest to write."""
    strides = pixels.strides
    return "F" if 0 < abs(strides[0]) < abs(strides[-1]) else "C"


def label_type(size: int) -> type[np.signedinteger[Any]]:
    """The type of the labels of an array of this many pixels."""
    return np.int32 if size < 2**31 else np.int64


def marked(regions: _native.Regions | _native.Flood, like: Array) -> Mask:
    """True in the pixels of the regions."""
    mask = np.zeros(like.shape, bool, order_of(like))
    regions.mark(mask)
    return mask


def paint_into(regions: _native.Regions, out: Array) -> None:
    """Writes labels into any writable array of integers, and nothing if they do not fit."""
    if out.flags.forc and _native.is_viewable(out):
        regions.paint(out)
    else:
        labels = np.empty(out.shape, out.dtype.newbyteorder("="), order_of(out))
        regions.paint(labels)
        out[...] = labels
