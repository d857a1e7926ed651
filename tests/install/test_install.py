"""Installing as a user does, then working outside the checkout: `./check.sh install`."""

import os
import shutil
import subprocess
import venv

import pytest

from tests.building import ROOT, expected_text, pip

EXAMPLE = ROOT / "examples" / "basics.py"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install_works_outside_the_checkout(source, wheel, tmp_path):
    venv.create(tmp_path / ".venv")
    programs = tmp_path / ".venv" / "bin"
    requirement = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    pip("--python", programs / "python", "install", "--no-compile", requirement)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *arguments):
        done = subprocess.run(
            [programs / program, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        return done.returncode, done.stdout + done.stderr

    listing = "import importlib.metadata as m; print(*sorted(d.name for d in m.distributions()))"
    assert run("python", "-c", listing) == (0, "numpy tensorlite\n")

    shutil.copy(EXAMPLE, tmp_path)
    assert run("python", EXAMPLE.name) == (0, expected_text(EXAMPLE))
    lesson = EXAMPLE.read_text("utf-8").replace("import tensorlite as torch", "import torch")
    (tmp_path / EXAMPLE.name).write_text(lesson, "utf-8")
    assert run("tensorlite", "run", EXAMPLE.name) == (0, expected_text(EXAMPLE))
    status, report = run("tensorlite", "check", ".", "--expected", ROOT / "expected")
    assert (status, report.splitlines()[-1]) == (0, "1 passed")

    cell = '{"cell_type": "code", "source": "1", "outputs": []}'
    (tmp_path / "a.ipynb").write_text(f'{{"nbformat": 4, "cells": [{cell}]}}')
    status, report = run("tensorlite", "check", "a.ipynb")
    assert status == 1
    assert "'notebook' extra" in report
