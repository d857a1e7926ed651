"""Shared by the tests and the docstring examples."""

import pytest

import tensorlite


@pytest.fixture(autouse=True)
def _fresh_state(doctest_namespace):
    doctest_namespace["torch"] = tensorlite
    yield
    tensorlite.set_printoptions(profile="default")
    tensorlite.set_grad_enabled(True)
    tensorlite.set_default_dtype(tensorlite.float32)
