"""Checking one script against its expected file."""

import re
from argparse import Namespace
from pathlib import Path

from .._files.atomic import replacing
from . import lacking
from .processes import MIB, OUTPUT_LIMIT, run_worker
from .texts import difference, read_text
from .verdicts import LessonError

_TRACEBACK_LINES = 30
_EXCEPTION_LINE = re.compile(r"^[\w.]*(?:Error|Exception|Interrupt)\b.*", re.MULTILINE)


def expected_file(script: Path, folder: Path | None) -> Path:
    """Where the text of `script` is kept, given the `--expected` option."""
    if folder is None:
        beside = script.parent / "expected"
        folder = beside if beside.is_dir() else Path("expected")
    return folder / f"{script.stem}.txt"


def _lacking_names(script: Path, messages: str) -> set[str]:
    return lacking.in_messages(messages) | lacking.in_script(script)


def _printed_by(script: Path, expected: Path, options: Namespace) -> str:
    limit = OUTPUT_LIMIT
    if expected.exists() and not options.update:
        limit = MIB + 2 * expected.stat().st_size  # an endless loop need not run any longer
    run = run_worker("script_worker", script.name, script.parent, options.timeout, limit)
    if not run.problem:
        return run.stdout
    lines = run.stderr.rstrip().splitlines()[-_TRACEBACK_LINES:]
    tail = "\n".join(lines)
    causes = (_EXCEPTION_LINE.findall(tail) or lines) if run.problem.startswith("exited") else []
    reason = ": ".join([run.problem, *causes[-1:]])
    raise LessonError(reason, tail, _lacking_names(script, tail))


def _compare(script: Path, printed: str, expected: Path, options: Namespace) -> None:
    if not expected.exists():
        raise LessonError(f"the expected file {expected} is missing (--update writes it)")
    names = (str(expected), str(script))
    if diff := difference(read_text(expected), printed, names, options.tolerance):
        raise LessonError("output differs", diff, _lacking_names(script, ""))


def check_script(script: Path, options: Namespace) -> bool:
    """Raise LessonError unless the script passes. Return whether its expected file was written."""
    expected = expected_file(script, options.expected)
    printed = _printed_by(script, expected, options)
    try:
        _compare(script, printed, expected, options)
    except LessonError:
        if not options.update:
            raise
        expected.parent.mkdir(parents=True, exist_ok=True)
        with replacing(expected) as file:
            encoding = "utf-8-sig" if "\0" in printed else "utf-8"  # else zeros read as UTF-16
            file.write(printed.replace("\r\n", "\n").encode(encoding))
        return True
    return False
