"""Sizes, shapes and places as text, and the lines that such text is put in."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from .record import Entry, Facts, Record, Spread, Statement

TIMES = "\N{MULTIPLICATION SIGN}"
WIDTH = 100  # of source lines and sentences


class Span(NamedTuple):
    """Some text, and the part that it plays, which gives it its colour."""

    text: str
    role: str = ""


class Line(NamedTuple):
    spans: Sequence[Span]
    entry: Entry | None = None  # the one whose picture it unfolds to
    role: str = ""

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans).rstrip()


def in_bytes(size: float) -> str:
    """To three digits, with 1 KB as 1000 bytes."""
    for unit in ("B", "KB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"


def _between(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}…{high}"


def _sizes(low: Sequence[int], high: Sequence[int]) -> str:
    return f"({', '.join(map(_between, low, high))}{',' * (len(low) == 1)})"


def shape_text(low: Facts, high: Facts) -> str:
    times = _between(low.times, high.times)
    if not low.dtype:
        return f"{times} more"
    return f"{times} of " * (high.times > 1) + _sizes(low.shape, high.shape)


def shapes(spread: Spread, names: Sequence[str] = ()) -> str:
    pairs = zip_longest(names, map(shape_text, spread.low, spread.high), fillvalue="")
    return ", ".join(f"{name} {shape}".strip() for name, shape in pairs)


def strides_text(low: Facts, high: Facts) -> str:
    if low.strides is None or high.strides is None:
        return "sparse" if low.dtype else ""
    return _sizes(low.strides, high.strides)


def wrapped(text: str, lead: str, width: int) -> list[str]:
    """The lines of a sentence that hangs from `lead`. No shape is broken."""
    glued = re.sub(r"(?<=\d,) (?=\d+[,)])", "\0", text)
    indent = " " * len(lead)
    lines = textwrap.wrap(glued, max(width, 60), initial_indent=lead, subsequent_indent=indent)
    return [line.replace("\0", " ") for line in lines]


def main_file(record: Record) -> str:
    """The file of the first line that ran."""
    return next((e.statement.file for e in record.root.descendants() if e.statement), "")


def file_name(file: str, main: str) -> str:
    is_cell = re.search(r"ipykernel_\d+|<ipython-input-", file)
    if is_cell:
        return "this cell" if file == main else "another cell"
    return os.path.basename(file)


def line_name(statement: Statement, main: str) -> str:
    return f"line {statement.number}" + f" of {file_name(statement.file, main)}" * (
        statement.file != main
    )
