"""Shared by all tests."""

import os

import pytest

import tensorlite

# Here our frames are of interest, and tests/errors.py reads them.
os.environ["TENSORLITE_TRACEBACK"] = "full"


@pytest.fixture(autouse=True)
def _fresh_state():
    yield
    tensorlite.set_printoptions(profile="default")
    tensorlite.set_grad_enabled(True)
    tensorlite.set_default_dtype(tensorlite.float32)
