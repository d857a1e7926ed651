"""Finding a course's own files in its folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from .verdicts import UsageError

# A built site has this file, which lists what the build made.
SITE_MARK = ".tensorlite-site"
_MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", "conda-meta", SITE_MARK)
_MADE_BY_TOOLS = ("__pycache__", "__MACOSX", "node_modules")
_SUFFIXES = (".py", ".ipynb")


def is_course_material(path: Path) -> bool:
    """False for what is hidden, and for virtual environments, caches and built sites."""
    if path.name.startswith(".") or path.name in _MADE_BY_TOOLS:
        return False
    return not any((path / mark).exists() for mark in _MARKS_OF_OTHER_FOLDERS)


def is_notebook(path: Path) -> bool:
    """Whether the file's name says so."""
    return path.suffix.lower() == ".ipynb"


def _lessons_under(folder: Path) -> Iterator[Path]:
    for path in filter(is_course_material, sorted(folder.iterdir())):
        if path.name.startswith("__"):
            continue
        if not path.is_dir():
            if path.suffix.lower() in _SUFFIXES:
                yield path
        elif not path.is_symlink():
            yield from _lessons_under(path)


def find_lessons(paths: list[Path]) -> list[Path]:
    """The scripts and notebooks that are named, or lie under a named folder, each once."""
    lessons: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist")
        if not path.is_dir() and path.suffix.lower() not in _SUFFIXES:
            raise UsageError(f"{path} is neither a .py script nor an .ipynb notebook")
        found = list(_lessons_under(path)) if path.is_dir() else [path]
        if not found:
            raise UsageError(f"{path} holds no .py script and no .ipynb notebook")
        for lesson in found:
            lessons.setdefault(os.path.abspath(lesson), lesson)
    return list(lessons.values())
