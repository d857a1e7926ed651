"""Each test runs on CuPy, or a stand-in for it where there is no GPU, and on the simulated GPU."""

import os
import sys
import warnings

import pytest

import tensorlite
from tensorlite import _simulation
from tensorlite._core.simulated_gpu import simulated
from tests.cuda import stand_in

with warnings.catch_warnings():
    warnings.simplefilter("default")  # pytest makes a warning an error, and CuPy would not load
    HAS_GPU = tensorlite.cuda.is_available() and not simulated.is_on
    if os.environ.get("TENSORLITE_NEEDS_GPU") and not HAS_GPU:
        tensorlite.cuda.synchronize()  # raises the reason
        raise RuntimeError("these tests need a real GPU, and this one is simulated")


@pytest.fixture(autouse=True, params=["cupy", "simulated"])
def gpu(request, monkeypatch):
    if request.param == "simulated":
        monkeypatch.setattr(simulated, "is_on", True)
        monkeypatch.setattr(simulated, "total", simulated.total)
        tensorlite.cuda.simulate()
        request.addfinalizer(_simulation._client.leave)
    elif not HAS_GPU:
        monkeypatch.setitem(sys.modules, "cupy", stand_in.cupy)
    yield request.param
    tensorlite.set_default_device(None)


def pytest_collection_modifyitems(items):
    """A test that asks for the fixture of one kind of GPU runs on that kind alone."""

    def fits(item):
        kind = getattr(item, "callspec", None) and item.callspec.params.get("gpu")
        return not kind or {"cupy", "simulated"}.intersection(item.fixturenames) <= {kind}

    items[:] = filter(fits, items)


@pytest.fixture
def cupy(gpu):
    return sys.modules["cupy"]


@pytest.fixture(name="simulated")
def simulated_only(gpu):
    """For a test of the simulated GPU alone."""
