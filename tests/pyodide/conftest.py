"""These tests run the built wheel in Pyodide, under Node: `./check.sh pyodide`."""

import subprocess
from pathlib import Path

import pytest

from tests.building import ROOT, build_wheel, pip

collect_ignore = ["facts.py", "kernels.py"]  # they run only in Pyodide

PYODIDE = "pyodide@314.0.8"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """A folder with Pyodide and the wheels that it needs. Pyodide sees it as kit/."""
    folder = tmp_path_factory.mktemp("kit")
    subprocess.run(
        ["npm", "install", "--no-audit", "--no-fund", "--prefix", folder, PYODIDE], check=True
    )
    pip("download", "--dest", folder, *PLATFORM, "--pre", "numpy")
    pip("download", "--dest", folder, *PLATFORM, "pytest")  # the op table imports it
    build_wheel(folder)
    return folder


@pytest.fixture(scope="session")
def in_pyodide(kit):
    """Run a script, given by its path from the checkout, and return what it prints."""

    def run(script, *arguments):
        command = ["node", Path(__file__).with_name("python.mjs"), kit, ROOT, script, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run
