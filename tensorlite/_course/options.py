"""The command line's options and help."""

import argparse
import math
import os
from decimal import Decimal
from pathlib import Path

from .. import __version__
from . import explaining
from .simulating import add_simulation_options


def _finite(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a finite number of 0 or more")
    return value


def _tolerance(text: str) -> Decimal:
    return Decimal(repr(_finite(text)))


def _seconds(text: str) -> float:
    if not (value := _finite(text)):
        raise argparse.ArgumentTypeError("must be more than 0")
    return value


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    """The parser of `tensorlite run` and `tensorlite check`."""
    parser = argparse.ArgumentParser(
        prog="tensorlite", description="Run and check PyTorch lessons without PyTorch."
    )
    parser.add_argument("--version", action="version", version=f"tensorlite {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    about = "open the tour in JupyterLab, as a copy in this folder"
    commands.add_parser("tour", help=about, description=about)

    about = "run a script, with `import torch` served by tensorlite"
    run = commands.add_parser("run", help=about, description=about)
    run.add_argument("script")
    run.add_argument("args", nargs=argparse.REMAINDER, help="passed to the script").required = False

    about = "run a script, and show what each line did to its tensors"
    explaining.add_options(commands.add_parser("explain", help=about, description=about))

    about = "run scripts and notebooks, and compare what they print with what is expected"
    check = commands.add_parser(
        "check",
        help=about,
        description=about,
        epilog="Exits with 0 if all match, 1 if any does not, and 2 for a wrong call. "
        "This is no sandbox: lessons run with your permissions.",
    )
    add = check.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a .py, an .ipynb, or a folder of them")
    add(
        "--expected",
        type=Path,
        metavar="DIR",
        help="where NAME.txt is for each NAME.py (default: expected/ beside the script if there "
        "is one, else ./expected)",
    )
    add("--update", action="store_true", help="save what each lesson prints, unless it fails")
    add("--tolerance", type=_tolerance, metavar="X", help="let numbers differ by up to X")
    add("--timeout", type=_seconds, default=120, metavar="SECONDS", help="per file (default: 120)")
    add(
        "--jobs",
        type=_count,
        default=max(2, os.cpu_count() or 2),
        metavar="N",
        help="how many files run at once (default: one per core, at least 2)",
    )
    add("--junit", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    for command in commands.choices.values():
        add_simulation_options(command)
    return parser
