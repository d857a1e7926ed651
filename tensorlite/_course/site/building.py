"""Carrying out `tensorlite site`."""

import json
import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from ... import _simulation
from ..._core.naming import require_extra
from .. import lacking, reports
from ..folders import SITE_MARK
from ..simulating import simulated_memory
from ..verdicts import UsageError
from . import contents, offline, wheels
from .tools import run_tool

_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"
# Pyodide resolves a wheel's address against the kernel's worker script, which lies this deep.
_WHEELS_FROM_WORKER = "../../../../pypi"
_IN_EVERY_KERNEL = {"torch", "torchvision", "tensorlite", "js", "piplite", "pyodide", "pyodide_js"}


def _check_folders(course: Path, output: Path) -> None:
    if not course.is_dir():
        raise UsageError(f"the course must be a folder, and {course} is none")
    if course.resolve().is_relative_to(output.resolve()):
        raise UsageError(f"the course lies in {output}: give --output a folder of its own")
    is_free = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    if not is_free and not (output / SITE_MARK).is_file():
        raise UsageError(
            f"{output} exists, and is not a site that this command made: remove it, or give "
            "--output another folder"
        )


def _configure(folder: Path, packed: list[Path], python: str, options: Namespace) -> None:
    """Write JupyterLite's two configuration files: for the build, and for the browser."""
    # Its own list would drop a course's lib/ and build/ folders without a word.
    build = {"contents": ["../contents"], "ignore_contents": [], "no_sourcemaps": True}
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    environment = {"PYTHONSTARTUP": f"/lib/python{python}/site-packages/{wheels.STARTUP_FILE}"}
    if size := simulated_memory(options):
        environment[_simulation.VARIABLE] = f"{size}B"
    pyodide = {
        "packages": ["numpy", *(f"{_WHEELS_FROM_WORKER}/{wheel.name}" for wheel in packed)],
        "env": environment,
    }
    kernel = {"loadPyodideOptions": pyodide, "disablePyPIFallback": bool(options.pyodide)}
    settings = {"jupyter-config-data": {"litePluginSettings": {_PLUGIN: kernel}}}
    (folder / "jupyter-lite.json").write_text(
        json.dumps({"jupyter-lite-schema-version": 0, **settings})
    )


def _move_in(built: Path, output: Path) -> None:
    """Replace what the last build made, and keep what was added since, such as `.git`."""
    mark, names = output / SITE_MARK, {path.name for path in built.iterdir()}
    output.mkdir(exist_ok=True)
    ours = set(mark.read_text("utf-8").splitlines()) if mark.exists() else set()
    present = {path.name for path in output.iterdir()}
    if foreign := sorted(names & present - ours):
        raise UsageError(f"the site needs {output / foreign[0]}, which this command did not make")
    mark.write_text("".join(f"{name}\n" for name in sorted(names | ours & present)), "utf-8")
    (bin_folder := built.with_name("replaced")).mkdir()
    for name in ours & present:
        shutil.move(output / name, bin_folder)
    for name in names:
        shutil.move(built / name, output)


def _warn(used: dict[Path, set[str]], offered: set[str] | None) -> None:
    needs = {path: lacking.unmet(names) for path, names in used.items()}
    reports.show_needs(needs)
    if offered is not None:
        known = offered | _IN_EVERY_KERNEL | sys.stdlib_module_names
        absent = {
            path: {name.partition(".")[0] for name in names} - known - needs[path]
            for path, names in used.items()
        }
        reports.show_users("Packages that the course imports and the Pyodide folder lacks", absent)


def build_site(options: Namespace) -> int:
    """Carry out the command, and return its exit status."""
    course, output = options.course or contents.own_lessons(), options.output
    _check_folders(course, output)
    for module in ("jupyterlite_pyodide_kernel", "jupyter_server", "anywidget"):
        try:
            require_extra(module, "site", "building a site")
        except ImportError as error:
            raise UsageError(str(error)) from None
    constants = import_module("jupyterlite_pyodide_kernel.constants")
    python, release = constants.PYODIDE_PYTHON_VERSION, constants.PYODIDE_VERSION
    if pyodide := options.pyodide and options.pyodide.resolve():
        offline.check_runtime(options.pyodide, python, release)
    files = list(contents.files_of(course, {output.resolve(), pyodide or output.resolve()}))
    if not any(file.suffix.lower() in (".py", ".ipynb") for file in files):
        raise UsageError(f"{course} holds no .py script and no .ipynb notebook")

    print(f"Building a site from the {len(files)} files of {course}", flush=True)
    beside = output.resolve().parent  # so that the finished site is renamed, not copied
    beside.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="tensorlite-draft-", dir=beside) as name:
        scratch = Path(name)
        (lite := scratch / "lite").mkdir()
        used = contents.publish(course, files, scratch / "contents")
        if options.course is None:
            contents.add_lessons_notebook(scratch / "contents")
        offered = offline.copy_pyodide(pyodide, lite / "static" / "pyodide") if pyodide else None
        packed = wheels.make_wheels(lite / "pypi", scratch, pyodide, release)
        _configure(lite, packed, python, options)
        build = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir"]
        run_tool("run JupyterLite", [*build, scratch / "site"], lite)
        _move_in(scratch / "site", output)

    _warn(used, offered and offered | {wheel.name.partition("-")[0] for wheel in packed})
    place = f'"{output}"' if os.name == "nt" else shlex.quote(str(output))
    print(
        f"\nThe site is in {output}. Any static host can serve it. To try it here, run\n\n"
        f"    python -m http.server --bind 127.0.0.1 --directory {place}\n\n"
        "and open http://127.0.0.1:8000"
    )
    return 0
