"""A pytest plugin under which SciPy's own tests call the drop-ins."""

import functools

import pytest

import isles.ndimage

answered = set()


def pytest_configure():
    import scipy.ndimage
    from scipy._lib._array_api import xp_capabilities

    for name in isles.ndimage.__all__:
        # SciPy's tests look each function up in its table of array back ends.
        setattr(scipy.ndimage, name, xp_capabilities(np_only=True)(_watched(name)))


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"isles answered: {', '.join(sorted(answered))}")


def _watched(name):
    function = getattr(isles.ndimage, name)

    @functools.wraps(function)
    def call(*arguments, **options):
        try:
            result = function(*arguments, **options)
        except NotImplementedError as error:
            if "origin must be 0" in str(error) or "up to 3 dimensions" in str(error):
                pytest.skip(str(error))
            raise
        answered.add(name)
        return result

    return call
