"""Running Python scripts in Pyodide, under Node, on the built wheel."""

import os
import subprocess
from pathlib import Path

from tests.building import ROOT, build_wheel, pip

PYODIDE = "pyodide@314.0.8"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]


def make_kit(folder):
    """Fill a folder with Pyodide and the wheels that it needs. Pyodide sees it as kit/."""
    subprocess.run(
        ["npm", "install", "--no-audit", "--no-fund", "--prefix", folder, PYODIDE], check=True
    )
    pip("download", "--dest", folder, *PLATFORM, "--pre", "numpy")
    pip("download", "--dest", folder, *PLATFORM, "pytest")  # the op table imports it
    build_wheel(folder)
    return folder


def run_in_pyodide(kit, script, *arguments, model=None):
    """What a script prints. Its path is from the checkout, and it sees `model` as model/."""
    command = ["node", Path(__file__).with_name("python.mjs"), kit, ROOT, script, *arguments]
    environment = os.environ | ({"MODEL_FOLDER": str(model)} if model else {})
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=900, env=environment
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout
