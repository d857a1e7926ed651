"""`tensorlite tour`: open a copy of the tour in JupyterLab."""

import importlib
import importlib.metadata
import sys
from pathlib import Path

from .._core.naming import require_extra

NAME = "tour.ipynb"


def installed_tour() -> Path:
    """The wheel puts the notebook among the environment's shared data."""
    [file] = [file for file in importlib.metadata.files("tensorlite") or () if file.name == NAME]
    return Path(file.locate())


def open_tour() -> int:
    """Copy the tour to the current folder, unless the user has a copy there, and open it."""
    copy = Path(f"tensorlite-{NAME}")
    try:
        require_extra("jupyterlab", "tour", "the tour")
        if not copy.exists():
            copy.write_bytes(installed_tour().read_bytes())
    except (ImportError, OSError) as error:
        print(f"tensorlite: {error}", file=sys.stderr)
        return 2
    importlib.import_module("jupyterlab.labapp").main([f"--LabApp.default_url=/lab/tree/{copy}"])
    return 0
