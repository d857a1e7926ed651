"""`tensorlite explain` and `%%explain`: running unedited code under `viz.explain`."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from .running import run_script

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def _kilobytes(text: str) -> int:
    if not text.isdecimal() or int(text) < 20:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 20 or more")
    return int(text)


def _script(text: str) -> str:
    if text.endswith(".ipynb"):
        raise argparse.ArgumentTypeError("in a notebook, start a cell with %%explain instead")
    return text


def _page(text: str) -> Path:
    """Checked before the lesson runs, which may take long and may change the current folder."""
    path = Path(text).absolute()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} must name a file that ends in .html")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {str(path.parent)!r}")
    return path


def _add_limit(parser: argparse.ArgumentParser) -> None:
    about = "the most HTML to make, in KB (default: 200)"
    parser.add_argument("--max-kb", type=_kilobytes, default=200, metavar="N", help=about)


def add_options(parser: argparse.ArgumentParser) -> None:
    """The arguments of `tensorlite explain`."""
    parser.add_argument("script", type=_script)
    about = "also write a web page, in which each row unfolds to a picture"
    parser.add_argument("--html", type=_page, metavar="FILE", help=about)
    _add_limit(parser)
    parser.epilog = "Arguments after -- are passed to the script."


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Our own arguments, and those for the script of `tensorlite explain`."""
    if arguments[:1] != ["explain"] or "--" not in arguments:
        return arguments, []
    at = arguments.index("--")
    return arguments[:at], arguments[at + 1 :]


def explain_script(options: argparse.Namespace, arguments: list[str]) -> int:
    """Run the script, then print what it did, even if it failed. Returns the exit status."""
    from ..viz import explain

    if not os.path.isfile(options.script):
        return run_script(options.script, arguments)  # which says why it cannot
    trace = explain(max_kb=options.max_kb, pictures=options.html is not None)
    output = sys.stdout  # which the script may replace
    try:
        with trace:
            return run_script(options.script, arguments)
    finally:
        sys.stdout = output
        try:
            print(f"\n{trace}", flush=True)
        except BrokenPipeError:  # as under `| head`; Python would try to flush again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
        if options.html:
            try:
                trace.save(options.html)
            except OSError as error:
                sys.exit(f"tensorlite: can't write {str(options.html)!r}: {error.strerror}")


def add_magic(shell: InteractiveShell) -> None:
    """Give a notebook `%%explain`."""
    from IPython.core.error import UsageError
    from IPython.display import display

    parser = argparse.ArgumentParser("%%explain", add_help=False, exit_on_error=False)
    _add_limit(parser)

    def explain(line: str, cell: str) -> None:
        """Run the cell, and show what each line did to its tensors. `--max-kb N` allows more."""
        from .. import viz

        try:
            options, unknown = parser.parse_known_args(line.split())
        except argparse.ArgumentError as error:
            raise UsageError(f"%%explain: {error}") from None
        if unknown:
            raise UsageError(f"%%explain takes only --max-kb N, but got {' '.join(unknown)}")
        own_outcome = shell.displayhook.exec_result
        with viz.explain(max_kb=options.max_kb) as trace:
            # The comment stands for the magic's line, so that lines keep the editor's numbers.
            outcome = shell.run_cell(f"# %%explain\n{cell}")  # type: ignore[no-untyped-call]
        if own_outcome is not None:  # an error stops "Run All", as in any cell
            own_outcome.error_in_exec = outcome.error_before_exec or outcome.error_in_exec
        display(trace)  # type: ignore[no-untyped-call]

    shell.register_magic_function(explain, "cell")
