"""These tests use the `tensorlite` command from an empty folder, as a teacher would."""

import compileall
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import tensorlite

INSTALLED = shutil.which("tensorlite", path=Path(sys.executable).parent)


class Course:
    """A folder to write lessons in and to run the command from."""

    def __init__(self, folder):
        self.folder = folder
        self.command = [INSTALLED] if INSTALLED else [sys.executable, "-m", "tensorlite"]
        home = str(Path(tensorlite.__file__).parents[1])
        path = os.environ.get("PYTHONPATH", "") if INSTALLED else home
        self.environment = {**os.environ, "PYTHONPATH": path, "NO_COLOR": "", "TERM": "xterm"}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def execute(self, *command, stdout=subprocess.PIPE, **variables):
        return subprocess.run(
            command,
            cwd=self.folder,
            env={**self.environment, **variables},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            timeout=300,
        )

    def python(self, *arguments):
        return self.execute(sys.executable, *arguments)

    def tensorlite(self, *arguments, **options):
        return self.execute(*self.command, *arguments, **options)


@pytest.fixture(scope="session")
def bytecode():
    """Under PYTHONDONTWRITEBYTECODE, every process would compile the package afresh."""
    compileall.compile_dir(Path(tensorlite.__file__).parent, quiet=2)


@pytest.fixture
def course(tmp_path, bytecode):
    return Course(tmp_path)
