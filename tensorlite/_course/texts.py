"""Reading a text file however it was saved, and comparing two texts."""

import difflib
import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import torch_version, vision
from . import varying
from .tolerance import Tolerance, advice
from .verdicts import LessonError

_ADDRESS = re.compile(r"(?: object)? at 0x[0-9a-fA-F]{5,}(?=[>:;])")
_OUR_VERSIONS = {
    spelling
    for version in (str(torch_version.__version__), vision.__version__)
    for spelling in (version, version.partition("+")[0])  # lessons often cut off the build
}
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?:[.+]?\w)*", re.ASCII)
_CONTEXT = 3
# difflib's time grows with the square of the length, so it sees only this many lines.
_LINES_DIFFED = 1000
_LINES_SHOWN = 200


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file. Never guesses at a legacy code page."""
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise LessonError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise LessonError(
            f"cannot decode {path}: line {line} is not valid {error.encoding.upper()} "
            f"(byte 0x{error.object[error.start]:02x}: {error.reason}); save the file as UTF-8"
        ) from None


def lines_of(text: str) -> list[str]:
    """The lines, without objects' addresses, line ends, trailing spaces and final blank lines."""
    text = _ADDRESS.sub(" at 0x...", text)
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n")
    lines = [line.rstrip(" \t") for line in text.replace("\r", "\n").split("\n")]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _with_recorded_versions(expected: str, actual: str) -> str:
    """Where `actual` gives our version of torch or torchvision, put the one that was recorded."""
    recorded = iter(_VERSION.findall(expected))

    def chosen(ours: re.Match[str]) -> str:
        theirs: str = next(recorded, ours[0])
        return theirs if ours[0] in _OUR_VERSIONS else ours[0]

    return _VERSION.sub(chosen, actual)


@dataclass(frozen=True)
class Comparison:
    """Two texts as lines, made equal wherever a difference is allowed."""

    wanted: list[str]
    got: list[str]

    @property
    def matches(self) -> bool:
        return self.wanted == self.got

    def diff(self, names: tuple[str, str]) -> str:
        """A unified diff, or "" if they match."""
        return "" if self.matches else _diff(self.wanted, self.got, names)


def compare(
    expected: str, actual: str, tolerance: Tolerance, places: Sequence[varying.Place] = ()
) -> Comparison:
    """Hold what a lesson printed against its record, in which `places` may vary."""
    actual = _with_recorded_versions(expected, actual)
    wanted, got = varying.masked(lines_of(expected), lines_of(actual), places)
    for index, (line, ours) in enumerate(zip(wanted, got, strict=False)):
        if line != ours and tolerance.accepts(line, ours):
            got[index] = line
    return Comparison(wanted, got)


def last_digits_remark(comparisons: list[Comparison], tolerance: Tolerance) -> str:
    """What to add to "output differs" if a small tolerance would pass all of them."""
    if any(len(each.wanted) != len(each.got) for each in comparisons):
        return ""
    pairs = (pair for each in comparisons for pair in zip(each.wanted, each.got, strict=True))
    options = advice((pair for pair in pairs if pair[0] != pair[1]), tolerance)
    return options and f", but only in last digits: {options} would pass"


def _diff(wanted: list[str], got: list[str], names: tuple[str, str]) -> str:
    first = next(i for i, (a, b) in enumerate(itertools.zip_longest(wanted, got)) if a != b)
    start = max(first - _CONTEXT, 0)
    stop = start + _LINES_DIFFED
    diff = [
        re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + start), line)
        if line.startswith("@@")
        else line
        for line in difflib.unified_diff(
            wanted[start:stop], got[start:stop], *names, n=_CONTEXT, lineterm=""
        )
    ]
    if len(diff) > _LINES_SHOWN or wanted[stop:] != got[stop:]:
        diff[_LINES_SHOWN:] = ["... and more differences"]
    return "\n".join(diff)
