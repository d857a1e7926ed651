"""Installing as a user does, then working outside the checkout: `./check.sh install`."""

import os
import shutil
import subprocess
import venv
import zipfile

import pytest

from tests.building import ROOT, build_wheel, expected_text, pip

EXAMPLE = ROOT / "examples" / "basics.py"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("dist"))


def test_the_wheel_is_pure_typed_and_complete(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("tensorlite/**/*.py")}
    assert packed == sources | {"tensorlite/py.typed"}


@pytest.mark.xfail(strict=True, reason="a zip compresses each of the many source files alone")
def test_the_wheel_meets_its_goal_of_400_kb(wheel):
    assert wheel.stat().st_size < 400_000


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
