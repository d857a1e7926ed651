"""The files that a site's students see."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import tensorlite

from .. import lacking, notebook_files, tour
from ..folders import is_course_material

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def own_lessons() -> Path:
    """The folder of tensorlite's tour and lessons, in a clone or where pip put it."""
    in_clone = Path(tensorlite.__file__).parents[1] / "examples"
    return in_clone if (in_clone / tour.NAME).is_file() else tour.installed_tour().resolve().parent


def files_of(course: Path, leave_out: set[Path]) -> Iterator[Path]:
    """The files to publish. Links are followed, unless they lead back to a folder above them."""
    leave_out = leave_out | {course.resolve(), *course.resolve().parents}
    for path in filter(is_course_material, sorted(course.iterdir())):
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in leave_out:
            yield from files_of(path, leave_out)


def _copy_notebook(path: Path, copy: Path) -> list[str]:
    """Name the site's kernel in the copy, or each student would be asked. Return its code."""
    notebook = notebook_files.load(path)
    notebook.node.setdefault("metadata", {})["kernelspec"] = _KERNEL
    copy.write_text(json.dumps(notebook.node, indent=1), "utf-8")
    return notebook.python_sources()


def publish(course: Path, files: list[Path], destination: Path) -> dict[Path, set[str]]:
    """Copy the files. Return the dotted names that each notebook and script uses."""
    used = {}
    for path in files:
        copy = destination / path.relative_to(course)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        if path.suffix.lower() == ".py":
            used[path] = lacking.used_by([path.read_bytes()], path.parent)
        elif path.suffix.lower() == ".ipynb":
            used[path] = lacking.used_by(_copy_notebook(path, copy), path.parent)
    return used


def add_lessons_notebook(folder: Path) -> None:
    """A notebook that runs each script in `folder`, since a browser has no shell."""
    about = "# Lessons\n\nEach cell runs one lesson. Open its file to read it, or to change it."
    code: notebook_files.Json = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": about},
        *({**code, "source": f"%run {script.name}"} for script in sorted(folder.glob("*.py"))),
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": _KERNEL}}
    (folder / "lessons.ipynb").write_text(json.dumps({**notebook, "cells": cells}), "utf-8")
