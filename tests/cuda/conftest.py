"""These tests use CuPy where there is a GPU, and elsewhere a stand-in, for one test at a time."""

import sys

import pytest

import tensorlite
from tests.cuda import stand_in

HAS_GPU = tensorlite.cuda.is_available()


@pytest.fixture(autouse=True)
def cupy(monkeypatch):
    if not HAS_GPU:
        monkeypatch.setitem(sys.modules, "cupy", stand_in.cupy)
    yield sys.modules["cupy"]
    tensorlite.set_default_device(None)
