"""Running a lesson's process within limits of time and output."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .alias import SHIM_FOLDER

MIB = 2**20
OUTPUT_LIMIT = 16 * MIB
PRELUDE = str(Path(__file__).with_name("prelude.py"))
TOO_MUCH_OUTPUT = "printed more than the output limit of {} MiB"

# Set to end every running lesson. Each has its own process group, so Ctrl-C does not reach it.
interrupted = threading.Event()


@dataclass(frozen=True)
class Finished:
    """What a process printed, and why it failed ("" if it did not)."""

    stdout: str
    stderr: str
    problem: str


@dataclass(frozen=True)
class Setting:
    """How lessons are run. `pytorch` is a Python that has PyTorch, and None means tensorlite."""

    timeout: float
    seed: int | None = None
    pytorch: str | None = None


def _environment(setting: Setting) -> dict[str, str]:
    # The lesson runs in its own folder, and must find this same tensorlite from there.
    folders = [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    if setting.pytorch is None:
        folders.insert(0, SHIM_FOLDER)  # or a Python that the lesson starts would get real PyTorch
    home = Path(__file__).parents[2]
    if home.name not in ("site-packages", "dist-packages"):
        folders.append(str(home))
    return {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(folders),
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHON_COLORS": "0",
        **({} if setting.seed is None else {"PYTHONHASHSEED": str(setting.seed)}),
    }


def kill_group(leader: int) -> None:
    """Kill a process and, except on Windows, those that it started."""
    with contextlib.suppress(OSError):  # they have all ended already
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _watch(process: subprocess.Popen[bytes], limits: dict[IO[bytes], int], timeout: float) -> str:
    """Wait until the process ends or passes a limit, and say what went wrong."""
    deadline = time.monotonic() + timeout
    while True:
        status = process.poll()
        for file, limit in limits.items():
            if os.fstat(file.fileno()).st_size > limit:
                return TOO_MUCH_OUTPUT.format(limit // MIB)
        if status is not None and status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        if status is not None:
            return f"exited with status {status}" if status else ""
        if time.monotonic() > deadline:
            return f"timed out after {timeout:g} s (see --timeout)"
        if interrupted.wait(0.01):
            return "was interrupted"


def _text_in(file: IO[bytes], limit: int) -> str:
    file.seek(0)
    return file.read(limit).decode("utf-8", "backslashreplace")


def worker(module: str) -> list[str]:
    """The command that runs a module of this package."""
    return [sys.executable, "-P", "-m", f"{__package__}.{module}"]


def run(command: list[str], folder: Path, setting: Setting, limit: int = OUTPUT_LIMIT) -> Finished:
    """Run `command` in `folder`, and leave none of its processes behind."""
    # Files, unlike pipes, need no reader and are not held open by a lesson's own children.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(setting),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            problem = _watch(process, {stdout: limit, stderr: OUTPUT_LIMIT}, setting.timeout)
        finally:
            process.terminate()  # a notebook's worker takes the moment to kill its kernel
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
            kill_group(process.pid)
            process.wait()
        return Finished(_text_in(stdout, limit), _text_in(stderr, OUTPUT_LIMIT), problem)
