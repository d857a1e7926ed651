"""Reading a text file however it was saved, and comparing two texts."""

import codecs
import difflib
import itertools
import re
from decimal import MAX_EMAX, Context, Decimal
from pathlib import Path

from .verdicts import LessonError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Digits inside a word, as in float32 or AddBackward0, are no number. Those after "..." are.
_NUMBER = re.compile(
    r"(?:(?<![\w.])|(?<=\.\.))([-+]?(?:\d+\.?\d*|(?<!\.)\.\d+)(?:[eE][-+]?\d{1,3})?)", re.ASCII
)
_ADDRESS = re.compile(r"(?: object)? at 0x[0-9a-fA-F]{5,}(?=[>:;])")
_subtract = Context(Emax=MAX_EMAX).subtract  # no run of digits overflows this
_CONTEXT = 3
# difflib's time grows with the square of the length, so it sees only this many lines.
_LINES_DIFFED = 1000
_LINES_SHOWN = 200


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if len(data) % 2 or b"\0" not in data:
        return "utf-8"
    # Without a mark, UTF-16 shows in the zero byte of a line break, or of each ASCII character.
    for encoding in ("utf-16-le", "utf-16-be"):
        if "\n" in data.decode(encoding, "ignore"):
            return encoding
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(odd - even) > len(data) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file. Never guesses at a legacy code page."""
    try:
        data = path.read_bytes()
        encoding = _encoding_of(data)
        return data.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise LessonError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding).count("\n") + 1
        raise LessonError(
            f"cannot decode {path}: line {line} is not valid {encoding.upper()} "
            f"(byte 0x{data[error.start]:02x}: {error.reason}); save the file as UTF-8"
        ) from None


def lines_of(text: str) -> list[str]:
    """The lines, without what editors change unasked: line ends, trailing spaces, final blanks."""
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n")
    lines = [line.rstrip(" \t") for line in text.replace("\r", "\n").split("\n")]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _is_close(wanted: str, got: str, tolerance: Decimal) -> bool:
    # Splitting leaves the numbers at odd positions. Decimal keeps 0.3 - 0.2 within 0.1.
    left, right = _NUMBER.split(wanted), _NUMBER.split(got)
    if len(left) != len(right):
        return False
    for before_a, a, before_b, b in zip(
        left[::2], left[1::2], right[::2], right[1::2], strict=False
    ):
        # In a column, a space stands where the minus would: [ 0.0000] against [-0.0000].
        is_aligned = before_a + " " * (a[0] == "-") == before_b + " " * (b[0] == "-")
        distance = _subtract(Decimal(a), Decimal(b)).copy_abs()
        if distance > tolerance or not (before_a == before_b or is_aligned):
            return False
    return left[-1] == right[-1]


def difference(
    expected: str, actual: str, names: tuple[str, str], tolerance: Decimal | None
) -> str:
    """A unified diff of the two texts, or "" if they match but for the addresses of objects."""
    wanted, got = (lines_of(_ADDRESS.sub(" at 0x...", text)) for text in (expected, actual))
    if tolerance is not None:
        for index, (line, ours) in enumerate(zip(wanted, got, strict=False)):
            if line != ours and _is_close(line, ours, tolerance):
                got[index] = line
    if wanted == got:
        return ""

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
