"""What isles runs on."""

import warnings

from isles import _native


def show_config() -> None:
    """Print the version, and the level of vector code that is in use.

    The environment variable ``ISLES_SIMD`` caps the level, if it is set before isles is imported:
    to ``portable``, ``neon``, ``avx2`` or ``avx512``.
    """
    print(_native.configuration(), end="")


if _complaint := _native.simd_warning():
    warnings.warn(_complaint, stacklevel=1)
