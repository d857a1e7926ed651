"""`tensorlite record`: run lessons twice under real PyTorch, and save what they print."""

import os
import shutil
from argparse import Namespace
from functools import partial
from pathlib import Path

from . import processes
from .batches import judge_all
from .folders import find_lessons, is_notebook
from .notebooks import record_notebook
from .processes import PRELUDE, Setting
from .scripts import expected_file, record_script, refuse_shared_files
from .verdicts import UsageError, Verdict

_PLACES_SHOWN = 10


def _pytorch_version(python: str, needs_kernel: bool) -> str:
    """Raises UsageError unless this Python can record the lessons."""
    probe = processes.run([python, PRELUDE], Path(), Setting(timeout=300, pytorch=python))
    answer = probe.stdout.split()[-2:]
    if probe.problem or answer[1:] not in (["True"], ["False"]):
        cause = probe.stderr.strip().rpartition("\n")[2] or probe.problem or "it is no Python"
        raise UsageError(
            f"recording needs real PyTorch, and {python} has none ({cause}). "
            "Name a Python that has it, with --python"
        )
    if needs_kernel and answer[1] == "False":
        raise UsageError(f"notebooks need a kernel: run {python} -m pip install ipykernel")
    return answer[0]


def _record_one(setting: Setting, folder: Path | None, verdict: Verdict) -> None:
    if is_notebook(verdict.path):
        places = record_notebook(verdict.path, setting)
    else:
        places = record_script(verdict.path, expected_file(verdict.path, folder), setting)
    verdict.written = "recorded"
    if places:
        verdict.notes = ["  This differed between two runs, and will not be compared:"]
        verdict.notes += [f"    {place}" for place in places[:_PLACES_SHOWN]]
    if len(places) > _PLACES_SHOWN:
        verdict.notes.append(f"    and {len(places) - _PLACES_SHOWN} more places")


def record(options: Namespace) -> int:
    """Carry out the command, and return its exit status."""
    lessons = find_lessons(options.paths)
    if options.expected and options.expected.is_file():
        raise UsageError(f"--expected takes a folder, but {options.expected} is a file")
    refuse_shared_files(lessons, options.expected)
    if not (found := shutil.which(options.python)):
        raise UsageError(f"--python takes a Python's executable, and {options.python} is none")
    python = os.path.abspath(found)  # to resolve its link would leave the virtual environment
    version = _pytorch_version(python, any(map(is_notebook, lessons)))
    print(f"Recording with PyTorch {version}, from {python}", flush=True)
    task = partial(_record_one, Setting(options.timeout, options.seed, python), options.expected)
    verdicts = judge_all(lessons, task, options.jobs, names_keys=False)
    if options.seed is None and any(verdict.notes for verdict in verdicts):
        print("\nIf random numbers are what differed, record with --seed 0 to have them compared.")
    return int(any(verdict.failure for verdict in verdicts))
