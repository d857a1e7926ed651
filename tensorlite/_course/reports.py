"""Telling the verdicts: on the terminal, and as JUnit XML."""

import os
import re
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from .._files.atomic import replacing
from .verdicts import Verdict

_RED, _GREEN, _YELLOW, _CYAN = 31, 32, 33, 36
_DIFF_COLOURS = {"-": _RED, "+": _GREEN, "@": _CYAN}
# These would steer a terminal, hide a difference, or make XML invalid.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\xa0\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_LONGEST_LINE = 2000


def _printable(text: str) -> str:
    lines = [
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."
        for line in text.split("\n")
    ]
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], "\n".join(lines))


def _paint(text: str, colour: int | None) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return (
        f"\x1b[{colour}m{text}\x1b[0m" if colour and sys.stdout.isatty() and not is_plain else text
    )


def show_verdict(verdict: Verdict) -> None:
    """Print the file's line, and its diff or traceback."""
    label, colour = ("updated", _YELLOW) if verdict.updated else ("ok", _GREEN)
    line, details = f"{verdict.path} ({verdict.seconds:.1f} s)", ""
    if failure := verdict.failure:
        label, colour = "FAIL", _RED
        line, details = f"{line}: {failure.reason}", _printable(failure.details)
    print(_paint(f"{label:7}", colour), _printable(line))
    colours = _DIFF_COLOURS if details.startswith("--- ") else {}
    for line in details.split("\n") if details else ():
        print(_paint(line, colours.get(line[:1])))
    sys.stdout.flush()


def show_summary(verdicts: list[Verdict]) -> None:
    """Print the counts, then each name that tensorlite lacks with the files that use it."""
    failed = sum(verdict.failure is not None for verdict in verdicts)
    updated = sum(verdict.updated for verdict in verdicts)
    counts = {"passed": len(verdicts) - failed - updated, "updated": updated, "failed": failed}
    summary = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    print("\n" + _paint(summary, _RED if failed else _GREEN))

    users = defaultdict(list)
    for verdict in verdicts:
        for name in verdict.failure.lacking if verdict.failure else ():
            users[name].append(str(verdict.path))
    if users:
        print("\nNames that the course uses and tensorlite lacks:")
        width = max(map(len, users))
        for name in sorted(users):
            print(_printable(f"  {name:{width}}  {', '.join(users[name])}"))


def write_junit(path: Path, verdicts: list[Verdict]) -> None:
    """Write one test case for each file."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="tensorlite check",
        tests=str(len(verdicts)),
        failures=str(sum(verdict.failure is not None for verdict in verdicts)),
        errors="0",
        time=f"{sum(verdict.seconds for verdict in verdicts):.3f}",
    )
    for verdict in verdicts:
        name, seconds = _printable(str(verdict.path)), f"{verdict.seconds:.3f}"
        case = ElementTree.SubElement(
            suite, "testcase", classname="course", name=name, time=seconds
        )
        if failure := verdict.failure:
            element = ElementTree.SubElement(case, "failure", message=_printable(failure.reason))
            element.text = _printable(failure.details or failure.reason)
    ElementTree.indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")
