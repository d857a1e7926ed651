"""What comes before a lesson: no keyboard, the seed, and for a recording, real PyTorch.

`tensorlite record` runs this file in a Python that may be older and have no tensorlite, so it
imports nothing of ours.
"""

from __future__ import annotations

import io
import os
import random
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

LARGEST_SEED = 2**32 - 1  # NumPy's limit
READS_STDIN = "the lesson reads stdin, but a checked lesson is given no input"


class _NoInput(io.RawIOBase):
    """Reading fails. An empty stdin would let `sys.stdin.read()` pass unnoticed."""

    was_read = False

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        self.was_read = True
        raise EOFError(READS_STDIN)


def refuse_input() -> _NoInput:
    """Make reading `sys.stdin` an error."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(source := _NoInput()), encoding="utf-8")
    return source


def seed_everything(torch: ModuleType, seed: int) -> None:
    """Seed torch, NumPy and `random`."""
    torch.manual_seed(seed)
    random.seed(seed)
    if find_spec("numpy"):  # PyTorch can be installed without it
        import_module("numpy").random.seed(seed)


class _NoTensorlite:
    """An import hook, without which a record could hold our own output."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "tensorlite":
            raise ModuleNotFoundError(
                "the lesson imports tensorlite, so PyTorch cannot record it "
                "(`tensorlite check --update` saves what tensorlite prints)",
                name=name,
            )


def _real_pytorch() -> ModuleType:
    torch = import_module("torch")
    if "tensorlite" in sys.modules:
        sys.exit("its `torch` is tensorlite")
    if not hasattr(torch, "manual_seed"):
        sys.exit(f"its `torch` is not PyTorch but {torch}")
    sys.meta_path.insert(0, _NoTensorlite())
    return torch


def prepare_kernel(seed: int | None, is_recording: bool) -> None:
    """Make a fresh kernel ready for a notebook's first cell."""
    shell = import_module("IPython").get_ipython()
    if is_recording:
        torch, load = _real_pytorch(), shell.extension_manager.load_extension
        # A notebook may start with `%load_ext tensorlite`, for readers who have no PyTorch.
        shell.extension_manager.load_extension = lambda x: None if x == "tensorlite" else load(x)
    else:
        torch = import_module("tensorlite")
        torch.install_as_torch()
    refuse_input()
    # IPython's exit() ends the kernel a moment later, so that the next cells would race with it.
    shell.ask_exit = sys.exit
    if seed is not None:
        seed_everything(torch, seed)


def _record_script(script: str, seed: str = "") -> object:
    """Run the script under PyTorch, and return its exit status."""
    source, torch = refuse_input(), _real_pytorch()
    os.environ["MPLBACKEND"] = "agg"
    if seed:
        seed_everything(torch, int(seed))
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    sys.argv = [script]
    main = sys.modules["__main__"] = ModuleType("__main__")  # runpy would change sys.argv[0]
    main.__file__ = path = os.path.abspath(script)
    status: object = None
    try:
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(main))
    except SystemExit as ending:
        status = ending.code
    return READS_STDIN if source.was_read and not status else status


if __name__ == "__main__":
    # This file's folder holds modules whose names a lesson may use for its own.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != here]
    if sys.argv[1:]:
        raise SystemExit(_record_script(*sys.argv[1:]))
    print(_real_pytorch().__version__, bool(find_spec("ipykernel")))
