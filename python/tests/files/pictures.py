"""Small pictures, and short ways to save them with other programs."""

from typing import Any

import numpy as np
import pytest
import rasterio
import tifffile
from numpy.typing import NDArray
from rasterio.transform import Affine

Array = NDArray[Any]

UTM = {"crs": "EPSG:32633", "transform": Affine(10, 0, 500_000, 0, -20, 4_000_000)}

# rasterio warns of every picture that is not on a map.
quiet_rasterio = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


def blocks(dtype: Any = "u1") -> Array:
    """A ground of 10, with 16 pixels of 200 and 15 of 150."""
    picture = np.full((10, 20), 10, dtype)
    picture[1:5, 1:5] = 200
    picture[6:9, 10:15] = 150
    return picture


def ramp(channel: int) -> Array:
    """A lookup table from black to red, green or blue."""
    table = np.zeros((3, 256), "u2")
    table[channel] = np.arange(256) * 257
    return table


def geotiff(name: str, pixels: Array, valid: Array | None = None, **options: Any) -> None:
    """Saves a band or several. Options that name an attribute of a dataset set it."""
    bands = pixels.reshape(-1, *pixels.shape[-2:])
    later = {
        key: options.pop(key)
        for key in ["scales", "offsets", "units", "descriptions"]
        if key in options
    }
    palette = options.pop("palette", None)
    count, height, width = bands.shape
    options = {"driver": "GTiff", "dtype": pixels.dtype, **UTM, **options}
    with rasterio.open(name, "w", width=width, height=height, count=count, **options) as file:
        if palette:
            file.write_colormap(1, palette)
        file.write(bands)
        for key, value in later.items():
            setattr(file, key, value)
        if valid is not None:
            file.write_mask(valid)


def described(name: str, pixels: Array, description: str, **options: Any) -> None:
    tifffile.imwrite(name, pixels, description=description, metadata=None, **options)


def values(command: Any, arguments: str, **expected: Any) -> Array:
    """The pixels as the command reads them, with 0 where there is no data."""
    command(f"clean {arguments} --by-value --background 0 -o values.npy", **expected)
    return np.load("values.npy")


def info(command: Any, name: str, **expected: Any) -> dict[str, str]:
    """What `isles info` says of a file."""
    lines = (line.split(":", 1) for line in command(f"info {name}", **expected).stdout.splitlines())
    return {key: text.strip() for key, text in lines}
