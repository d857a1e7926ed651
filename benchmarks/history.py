"""This checkout beside an earlier commit, both in one process."""

import importlib
import subprocess
import sys
import tempfile
import timeit
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import tensorlite

from .measure import print_race, race, race_calls
from .ops import SMALL, SMALL_SHAPE, scopes_for
from .training import STEPS, Step

ROOT = Path(__file__).parents[1]


def _take_out_modules() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == "tensorlite"]
    return {name: sys.modules.pop(name) for name in names}


def _load(commit: str) -> tuple[ModuleType, dict[str, Step]]:
    """That commit's package, and the training steps that it has the layers for."""
    archive = subprocess.check_output(["git", "archive", commit, "tensorlite"], cwd=ROOT)
    ours = _take_out_modules()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        sys.path.insert(0, folder)
        earlier = importlib.import_module("tensorlite")
        steps = {}
        for name, build in STEPS.items():
            with suppress(AttributeError):
                steps[name] = build(earlier)
        sys.path.remove(folder)
    _take_out_modules()
    sys.modules.update(ours)
    return earlier, steps


def against(commit: str) -> None:
    (earlier, earlier_steps), rivals = _load(commit), ("now", commit)
    scopes = scopes_for(SMALL_SHAPE, (tensorlite, earlier))[:2]
    ops = ((f"`{c}`", race(*[timeit.Timer(c, globals=s) for s in scopes])) for c in SMALL)
    print_race("Small tensors: 8 x 8", rivals, "µs", ops)
    steps = (
        (name, race_calls(STEPS[name](tensorlite), step, pause=True))
        for name, step in earlier_steps.items()
    )
    print_race("One training step", rivals, "ms", steps)
