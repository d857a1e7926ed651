"""Run the suites that are named, or all of them."""

import argparse
import os
import platform
import subprocess
import sys

import numpy as np
import torch

import tensorlite

from . import cliffs, devices, dialect, explain, history, ops, pictures, programs, pyodide, sparse
from .measure import print_race, race_calls
from .samplers import samplers
from .vision import vision


def candle() -> None:
    results = ((name, race_calls(*pair)) for name, pair in dialect.PAIRS.items())
    print_race("The Candle dialect", ("dialect", "PyTorch front end"), "µs", results)


SUITES = {
    suite.__name__: suite
    for suite in (
        ops.small, ops.views, ops.other_kinds, ops.large, ops.scaling, cliffs.cliffs,
        programs.backward, programs.training, programs.startup, programs.gpt2, candle,
        sparse.sparse, vision, samplers, devices.simulated_gpu, pictures.pictures, explain.explain,
        pyodide.pyodide,
    )
}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser("./check.sh bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--against", metavar="COMMIT", help="time small ops and steps beside it")
    options = parser.parse_args()
    names = options.suites or ([] if options.against else list(SUITES))
    if unknown := set(names) - set(SUITES):
        parser.error(f"no suite is called {', '.join(sorted(unknown))}")
    if len(names) + bool(options.against) > 1:
        # A process each: a suite that uses a sparse tensor or a picture would slow those after it.
        for arguments in [*zip(names), *[("--against", options.against)] * bool(options.against)]:
            subprocess.run([sys.executable, "-m", "benchmarks", *arguments], check=True)
        return
    torch.set_num_threads(tensorlite.get_num_threads())
    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}, PyTorch {torch.__version__}; "
        f"{platform.machine()}, {os.cpu_count()} cores, {tensorlite.get_num_threads()} threads"
    )
    for name in names:
        SUITES[name]()
    if options.against:
        history.against(options.against)


if __name__ == "__main__":
    main()
