"""Telling the verdicts: on the terminal, as JUnit XML, and as a table of scores."""

import csv
import io
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from pathlib import Path
from xml.etree import ElementTree

from .._files.atomic import replacing
from . import lacking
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


def _key_of(verdict: Verdict) -> str:
    is_own = verdict.compared_with == verdict.path
    return "its own saved outputs" if is_own else str(verdict.compared_with or "")


def show_verdict(verdict: Verdict, names_key: bool) -> None:
    """Print the file's line, and its diff, traceback or notes."""
    label, colour = (verdict.written, _YELLOW) if verdict.written else ("ok", _GREEN)
    line, details = f"{verdict.path} ({verdict.seconds:.1f} s)", "\n".join(verdict.notes)
    if failure := verdict.failure:
        label, colour = "FAIL", _RED
        line, details = f"{line}: {failure.reason}", failure.details
    if names_key and verdict.compared_with:
        line += f" [compared with {_key_of(verdict)}]"
    print(_paint(f"{label:7}", colour), _printable(line))
    colours = _DIFF_COLOURS if details.startswith("--- ") else {}
    for line in _printable(details).split("\n") if details else ():
        print(_paint(line, colours.get(line[:1])))
    sys.stdout.flush()


def show_left_out(helpers: list[Path]) -> None:
    """Print the files that get no grade."""
    names = ", ".join(map(str, helpers))
    print(_printable(f"Not graded, since a submission imports them: {names}"))


def show_users(heading: str, names: Mapping[Path, Set[str]]) -> None:
    """Print each name with the files that use it."""
    users = defaultdict(list)
    for path, used in names.items():
        for name in used:
            users[name].append(str(path))
    if users:
        print(f"\n{heading}:")
        width = max(map(len, users))
        for name in sorted(users):
            print(_printable(f"  {name:{width}}  {', '.join(users[name])}"))


def show_needs(needs: Mapping[Path, Set[str]]) -> None:
    """Print what the files need and cannot have, in a list for each kind."""
    headings = {lacking.heading_of(name) for names in needs.values() for name in names}
    for heading in sorted(headings, reverse=True):
        listed = {
            path: {name for name in names if lacking.heading_of(name) == heading}
            for path, names in needs.items()
        }
        show_users(heading, listed)


def show_summary(verdicts: list[Verdict]) -> None:
    """Print the counts, then what the files that failed need and cannot have."""
    counts = Counter("failed" if each.failure else each.written or "passed" for each in verdicts)
    words = [word for word in ("passed", "updated", "recorded", "failed") if counts[word]]
    summary = ", ".join(f"{counts[word]} {word}" for word in words)
    print("\n" + _paint(summary, _RED if counts["failed"] else _GREEN))
    show_needs({each.path: each.failure.lacking for each in verdicts if each.failure})


def _as_text(field: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    return f"'{field}" if field.startswith(("=", "+", "-", "@", "\t", "\r")) else field


def write_scores(path: Path, verdicts: list[Verdict]) -> None:
    """Write a row for each file, with 1 or 0 for each cell of its key."""
    columns = list(dict.fromkeys((v.compared_with, cell) for v in verdicts for cell in v.scores))
    has_one_key = len({key for key, _ in columns}) == 1
    titles = [cell if has_one_key else f"{key} {cell}" for key, cell in columns]
    table = csv.writer(text := io.StringIO())
    heads = ["submission", "compared with", "problem", "score", "out of", *titles]
    table.writerow(map(_as_text, heads))
    for verdict in verdicts:
        problem = verdict.failure.reason if verdict.failure else ""
        marks = {(verdict.compared_with, cell): int(ok) for cell, ok in verdict.scores.items()}
        totals = [sum(marks.values()), len(marks)]
        fields = map(_as_text, (str(verdict.path), _key_of(verdict), problem))
        table.writerow([*fields, *totals, *(marks.get(column, "") for column in columns)])
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", "backslashreplace"))  # Excel needs the mark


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
