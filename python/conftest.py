"""Names for the examples in docstrings, and a seeded generator for the tests."""

import numpy as np
import pytest

import isles


@pytest.fixture(autouse=True)
def _names_in_examples(doctest_namespace):
    doctest_namespace.update(np=np, isles=isles)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
