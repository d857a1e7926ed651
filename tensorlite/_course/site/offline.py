"""Giving a site a Pyodide of its own, so that it needs no network."""

import hashlib
import json
import re
import shutil
import sys
from pathlib import Path
from typing import TypedDict

from ..texts import read_text
from ..verdicts import UsageError
from .tools import run_tool

_LOCK = "pyodide-lock.json"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_ESSENTIAL = ("ipython", "jedi", "micropip", "numpy")


class _Package(TypedDict):
    """An entry of Pyodide's list of packages."""

    version: str
    file_name: str
    sha256: str
    depends: list[str]
    imports: list[str]


def check_runtime(folder: Path, python: str, release: str) -> None:
    """Raise UsageError unless `folder` holds a Pyodide with the kernel's version of Python."""
    wanted = f"--pyodide takes the folder of Pyodide {release}"
    for name in (_LOCK, *_RUNTIME):
        if not (folder / name).is_file():
            raise UsageError(f"{wanted}, but there is no {folder / name}")
    try:
        found = json.loads(read_text(folder / _LOCK))["info"]["python"]
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{wanted}, but {folder / _LOCK} is malformed") from None
    if not found.startswith(f"{python}."):
        raise UsageError(f"{wanted}, with Python {python}, but {folder} has Python {found}")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _with_dependencies(names: tuple[str, ...], packages: dict[str, _Package]) -> set[str]:
    found, pending = set[str](), list(names)
    while pending:
        if (name := _normal(pending.pop())) not in found:
            found.add(name)
            pending += packages[name]["depends"]
    return found


def _files_in(folder: Path, packages: dict[str, _Package]) -> dict[str, Path]:
    """Each package's own file, or else a wheel of another version of it."""
    files = {_normal(wheel.name.partition("-")[0]): wheel for wheel in sorted(folder.glob("*.whl"))}
    listed = {name: folder / package["file_name"] for name, package in packages.items()}
    files |= {name: file for name, file in listed.items() if file.is_file()}
    return {name: file for name, file in files.items() if name in packages}


def _download(missing: dict[str, _Package], python: str, abi: str, folder: Path) -> None:
    # PyPI has few builds for Pyodide, so a compiled package comes in whichever version there is.
    wanted = [
        f"{name}=={package['version']}" if package["file_name"].endswith("-any.whl") else name
        for name, package in missing.items()
    ]
    target = [f"--python-version={python}", f"--platform=pyemscripten_{abi}_wasm32"]
    options = ["--no-deps", "--pre", "--only-binary=:all:", *target]
    print(f"Fetching what the Pyodide folder lacks: {', '.join(sorted(missing))}", flush=True)
    run_tool("fetch them", [sys.executable, "-m", "pip", "download", *options, *wanted], folder)


def copy_pyodide(source: Path, destination: Path) -> set[str]:
    """Copy the runtime and the packages at hand. Return the modules that they offer."""
    lock = json.loads(read_text(source / _LOCK))
    packages: dict[str, _Package] = {_normal(k): v for k, v in lock["packages"].items()}
    destination.mkdir(parents=True)
    for file in (*(source / name for name in _RUNTIME), *_files_in(source, packages).values()):
        shutil.copyfile(file, destination / file.name)
    essential = _with_dependencies(_ESSENTIAL, packages)
    if missing := essential - _files_in(destination, packages).keys():
        python, abi = lock["info"]["python"], lock["info"]["abi_version"]
        _download({name: packages[name] for name in missing}, python, abi, destination)

    files = _files_in(destination, packages)
    usable = [name for name in files if _with_dependencies((name,), packages) <= files.keys()]
    for name in usable:
        package, file = packages[name], files[name]
        if file.name != package["file_name"]:
            package["file_name"], package["version"] = file.name, file.name.split("-")[1]
        package["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()
    lock["packages"] = {name: packages[name] for name in usable}
    (destination / _LOCK).write_text(json.dumps(lock), "utf-8")
    return {module for name in usable for module in packages[name]["imports"]}
