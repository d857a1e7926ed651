"""The wheels that a site's kernel starts with, packed from what is installed here.

The widgets' JavaScript is copied from this environment too, so the two halves always agree.
"""

import shutil
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import tensorlite

from ..verdicts import UsageError
from .tools import run_tool

STARTUP_FILE = "tensorlite_startup.py"
# The playground's packages, and `comm`, which every kernel would otherwise fetch from PyPI.
_CARRIED = ("anywidget", "comm", "ipywidgets", "psygnal", "typing_extensions")
_NATIVE = (".pyc", ".so", ".pyd")  # psygnal's compiled modules have their source beside them
_OF_AN_INSTALL = ("METADATA", "WHEEL", "RECORD", "INSTALLER", "REQUESTED", "direct_url.json")
_HERE = Path(__file__).parent


def _copy_installed(name: str, folder: Path) -> None:
    for file in distribution(name).files or ():
        is_rewritten = file.parent.suffix == ".dist-info" and file.name in _OF_AN_INSTALL
        if file.parts[0] != ".." and not is_rewritten and file.suffix not in _NATIVE:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.locate(), folder / file)


def _copy_tensorlite(folder: Path) -> None:
    leave_out = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(Path(tensorlite.__file__).parent, folder / "tensorlite", ignore=leave_out)
    shutil.copyfile(_HERE / "kernel.py", folder / "tensorlite_kernel.py")
    # IPython runs this among the notebook's own names, so it must leave none behind.
    startup = '__import__("tensorlite_kernel").prepare()\n'
    (folder / STARTUP_FILE).write_text(startup, "utf-8")


def _compile(folder: Path, pyodide: Path | None, release: str) -> None:
    """Bytecode fits one version of Python, so Pyodide's own compiles it, under Node."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if node and npm and pyodide is None:
        command: list[str | Path] = [npm, "install", "--prefix", ".", f"pyodide@{release}"]
        run_tool("fetch Pyodide with npm", command, folder.parent)
        pyodide = folder.parent / "node_modules" / "pyodide"
    if not node or pyodide is None:
        raise UsageError("bytecode for the browser needs Node.js, with node and npm on PATH")
    run_tool("compile bytecode", [node, _HERE / "compile.mjs", pyodide, folder], folder)


def _pack(folder: Path, name: str, version: str, destination: Path) -> Path:
    wheel = destination / f"{name}-{version}-py3-none-any.whl"
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, file.relative_to(folder))
        for title, text in metadata.items():
            archive.writestr(f"{name}-{version}.dist-info/{title}", text)
    return wheel


def make_wheels(destination: Path, scratch: Path, pyodide: Path | None, release: str) -> list[Path]:
    """Write the wheels, with bytecode for Pyodide `release` beside their source."""
    unpacked = scratch / "wheels"
    _copy_tensorlite(unpacked / "tensorlite")
    for name in _CARRIED:
        _copy_installed(name, unpacked / name)
    try:
        _compile(unpacked, pyodide, release)
    except UsageError as error:
        print(f"warning: `import torch` will take a second longer in this site: {error}")
    versions = {name: distribution(name).version for name in _CARRIED}
    versions["tensorlite"] = tensorlite.__version__
    destination.mkdir()
    return [_pack(unpacked / name, name, versions[name], destination) for name in versions]
