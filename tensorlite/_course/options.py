"""The command line's options and help."""

import argparse
import math
import sys
from decimal import Decimal
from pathlib import Path

from .. import __version__
from . import explaining
from .prelude import LARGEST_SEED
from .simulating import add_simulation_options

_DEFAULT_FOLDER = "default: expected/ beside the script if there is one, else ./expected"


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


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) > LARGEST_SEED:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def _add_lessons(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a .py, an .ipynb, or a folder of them")
    add("--timeout", type=_seconds, default=120, metavar="SECONDS", help="per run (default: 120)")
    add(
        "--jobs",
        type=_count,
        metavar="N",
        help="how many files run at once (default: one per core, at least 2; "
        "1 for submissions that share a key and a folder)",
    )


def make_parser() -> argparse.ArgumentParser:
    """The parser of every command."""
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
    _add_lessons(check)
    add(
        "--expected",
        type=Path,
        metavar="KEY",
        help="a folder with NAME.txt for each NAME.py, and perhaps notebooks as keys for those of "
        f"the same name; or one text file or notebook as the key for all ({_DEFAULT_FOLDER})",
    )
    add("--update", action="store_true", help="save what each lesson prints, unless it fails")
    add("--tolerance", type=_tolerance, metavar="X", help="let numbers differ by up to X")
    add("--rtol", type=_tolerance, metavar="X", help="let numbers differ by X times their size")
    add("--junit", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    add("--scores", type=Path, metavar="FILE", help="also write a score for each cell, as CSV")

    about = "build a static web site, in which a course's notebooks run in the browser"
    add = commands.add_parser("site", help=about, description=about).add_argument
    about = "a folder of notebooks and their files (default: tensorlite's tour and lessons)"
    add("course", nargs="?", type=Path, metavar="COURSE", help=about)
    add("--output", required=True, type=Path, metavar="DIR", help="where the site goes")
    about = "a Pyodide to include, so that the site needs no network"
    add("--pyodide", type=Path, metavar="DIR", help=about)
    for command in commands.choices.values():
        add_simulation_options(command)

    about = "run lessons under real PyTorch, and save what they print for `check`"
    record = commands.add_parser("record", help=about, description=about)
    _add_lessons(record)
    add = record.add_argument
    add("--python", default=sys.executable, help="a Python that has PyTorch (default: this one)")
    add("--seed", type=_seed, metavar="N", help="seed torch, NumPy and random before each lesson")
    about = f"where NAME.txt goes for each NAME.py ({_DEFAULT_FOLDER})"
    add("--expected", type=Path, metavar="DIR", help=about)
    return parser
