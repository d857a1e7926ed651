"""The places where two runs of a lesson print different things, which are not compared.

A place is a line with a pattern, such as `took <number> s`, or else a block of lines that any
lines may replace.
"""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .tolerance import NUMBER

_ANY_NUMBER, _ANY_TEXT = "<number>", "<text>"
# Two runs may share the hour and the date, which the next run will not.
_CLOCK = re.compile(
    r"\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}"  # as time.ctime() writes it
    r"|(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d:\d\d(?:[.,]\d+)?"
)
_TIME_BEFORE = re.compile(r"\b(?:time|took|elapsed|duration)\W*$", re.IGNORECASE)
_TIME_AFTER = re.compile(r" *(?:[nuµμm]?s|secs?|seconds?|min|minutes?|\w+/s(?:ec)?)\b")
_DIGITS = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PIECES = re.compile(rf"( *{_ANY_NUMBER} *|{_ANY_TEXT})|{NUMBER.pattern}", re.ASCII)


@dataclass(frozen=True)
class Place:
    """`line` counts from 1. `block` has the recorded lines, where there is no `pattern`."""

    line: int
    pattern: str | None = None
    block: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.pattern is not None:
            return f"line {self.line}: {self.pattern}"
        if not self.block:
            return f"any lines that come before line {self.line}"
        return f"{len(self.block)} whole line(s) from line {self.line}: {self.block[0]}"


def _skeleton(line: str) -> str:
    return NUMBER.sub("0", line).replace(" ", "")


def _with_any_number(line: str, positions: set[int]) -> str:
    parts = NUMBER.split(line)
    return "".join(_ANY_NUMBER if i in positions else part for i, part in enumerate(parts))


def _with_any_text(first: str, second: str) -> str:
    """Keep the words that the lines share: in step if they have as many, else at their ends."""
    a, b = first.split(" "), second.split(" ")
    if len(a) == len(b):
        return " ".join(x if x == y else _ANY_TEXT for x, y in zip(a, b, strict=True))
    start, end, most = 0, 0, min(len(a), len(b)) - 1
    while start < most and a[start] == b[start]:
        start += 1
    while start + end < most and a[-1 - end] == b[-1 - end]:
        end += 1
    return " ".join([*a[:start], _ANY_TEXT, *a[len(a) - end :]])


def _pairs_and_blocks(first: list[str], second: list[str]) -> tuple[dict[int, str], list[Place]]:
    """For lines of `first`, by index, their partners in `second`; and what has no partner."""
    if len(first) == len(second):
        return dict(enumerate(second)), []
    partners, blocks = dict[int, str](), []
    matcher = difflib.SequenceMatcher(None, [*map(_skeleton, first)], [*map(_skeleton, second)])
    for _, start, stop, other_start, other_stop in matcher.get_opcodes():
        if stop - start == other_stop - other_start:
            partners.update(enumerate(second[other_start:other_stop], start))
        else:
            blocks.append(Place(start + 1, block=tuple(first[start:stop])))
    return partners, blocks


def find(first: list[str], second: list[str]) -> list[Place]:
    """The places in `first` where `second` has something else."""
    partners, places = _pairs_and_blocks(first, second)
    numbers: dict[int, tuple[str, set[int]]] = {}
    timings: dict[str, set[int]] = {}
    for index, other in partners.items():
        line = first[index]
        if line != other:
            line, other = _CLOCK.sub(_ANY_TEXT, line), _CLOCK.sub(_ANY_TEXT, other)
        a, b = NUMBER.split(line), NUMBER.split(other)
        if len(a) != len(b) or _skeleton(line) != _skeleton(other):
            places.append(Place(index + 1, _with_any_text(line, other)))
            continue
        numbers[index] = line, {i for i in range(1, len(a), 2) if a[i] != b[i]}
        for i in numbers[index][1]:
            if _TIME_BEFORE.search(a[i - 1]) or _TIME_AFTER.match(a[i + 1]):
                timings.setdefault(_skeleton(line), set()).add(i)
    for index, (line, positions) in numbers.items():
        # Of a loop's many timings, some agree by chance.
        pattern = _with_any_number(line, positions | timings.get(_skeleton(line), set()))
        if pattern != first[index]:
            places.append(Place(index + 1, pattern))
    return sorted(places, key=lambda place: (place.line, place.pattern is not None))


def _fitted(line: str, pattern: str) -> str | None:
    """`line` with its varying parts written as in `pattern`, or None if it has another form."""
    expression, end = "", 0
    for piece in _PIECES.finditer(pattern):
        expression += re.escape(pattern[end : piece.start()])
        end = piece.end()
        if piece[2]:  # a number that does not vary is captured, to be compared as usual
            expression += f"({_DIGITS})"
        else:
            expression += ".*?" if piece[1] == _ANY_TEXT else f" *+{_DIGITS} *+"
    if not (match := re.fullmatch(expression + re.escape(pattern[end:]), line)):
        return None
    numbers = iter(match.groups())
    return _PIECES.sub(lambda piece: piece[1] or next(numbers), pattern)


def _fit_blocks(wanted: list[str], got: list[str], blocks: list[Place]) -> list[str]:
    """Put each recorded block in place of whatever `got` has before the lines that follow it."""
    got = got.copy()
    stops = [*(block.line - 1 for block in blocks[1:]), len(wanted)]
    for place, stop in zip(blocks, stops, strict=False):
        start = place.line - 1
        following = [*map(_skeleton, wanted[start + len(place.block) : stop])]
        if place is blocks[-1]:
            resumes = max(len(got) - len(following), start)
        else:
            rest = [*map(_skeleton, got)]
            fits = (i for i in range(start, len(got)) if rest[i : i + len(following)] == following)
            resumes = next(fits, start + len(place.block))
        got[start:resumes] = place.block
    return got


def masked(
    wanted: list[str], got: list[str], places: Sequence[Place]
) -> tuple[list[str], list[str]]:
    """Both texts, made alike where they may vary. A place that `wanted` has lost is ignored."""
    blocks = [
        place
        for place in places
        if place.pattern is None
        and tuple(wanted[place.line - 1 :][: len(place.block)]) == place.block
    ]
    wanted, got = wanted.copy(), _fit_blocks(wanted, got, blocks)
    for place in places:
        if place.pattern is not None and (index := place.line - 1) < min(len(wanted), len(got)):
            ours, theirs = _fitted(got[index], place.pattern), _fitted(wanted[index], place.pattern)
            if ours is not None and theirs is not None:
                wanted[index], got[index] = theirs, ours
    return wanted, got


def to_json(places: Sequence[Place]) -> list[dict[str, object]]:
    """The form in which places are saved."""
    return [
        {"line": place.line, "pattern": place.pattern}
        if place.pattern is not None
        else {"line": place.line, "block": list(place.block)}
        for place in places
    ]


def from_json(entries: object) -> list[Place]:
    """The saved places. Raises ValueError if they are malformed."""
    places = []
    for entry in entries if isinstance(entries, list) else [entries]:
        match entry:
            case {"line": int(line), "pattern": str(pattern)} if line > 0:
                places.append(Place(line, pattern))
            case {"line": int(line), "block": list(block)} if line > 0:
                places.append(Place(line, block=tuple(map(str, block))))
            case _:
                raise ValueError(f"{entry!r} is no place that varies")
    return sorted(places, key=lambda place: place.line)
