"""Shared by all tests."""

import pytest

import tensorlite


@pytest.fixture(autouse=True)
def _fresh_state():
    yield
    tensorlite.set_printoptions(profile="default")
    tensorlite.set_grad_enabled(True)
    tensorlite.set_default_dtype(tensorlite.float32)
