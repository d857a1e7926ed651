"""These tests run the built wheel in Pyodide, under Node: `./check.sh pyodide`."""

from functools import partial

import pytest

from tests.pyodide.kit import make_kit, run_in_pyodide

collect_ignore = ["facts.py", "kernels.py"]  # they run only in Pyodide


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    return make_kit(tmp_path_factory.mktemp("kit"))


@pytest.fixture(scope="session")
def in_pyodide(kit):
    return partial(run_in_pyodide, kit)
