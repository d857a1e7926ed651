"""Numbers, written short enough for a cell, but not so short that two of them read alike."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

from .._core.casting import Number

_FEWEST_DIGITS, _MOST_DIGITS = 3, 6  # beyond six, a float32 shows its rounding errors


class Numeral(str):
    """The text of a rounded float, which remembers the float."""

    number: float

    def __new__(cls, number: float, digits: int) -> Self:
        is_long = 10 ** (digits - 1) - 0.1 <= abs(number) < 1e6
        self = super().__new__(cls, f"{number:.1f}" if is_long else f"{number:#.{digits}g}")
        self.number = number
        return self


def short(number: Number) -> str:
    """A number to about three digits. As in a tensor's text, a whole float ends in a point.

    >>> short(2.0), short(1 / 3), short(1.001)
    ('2.', '0.333', '1.001')
    """
    if not isinstance(number, float) or not math.isfinite(number):
        return str(number)
    if number.is_integer() and abs(number) < 1e9:
        return f"{number:.0f}."
    numerals = [Numeral(number, digits) for digits in range(_FEWEST_DIGITS, _MOST_DIGITS)]
    return next(filter(_is_exact, numerals), numerals[0])


def _is_exact(numeral: Numeral) -> bool:
    """Whether the digits are all that was typed, as far as a float32 can tell."""
    return math.isclose(float(numeral), numeral.number, rel_tol=2**-24)


def plain(number: Number) -> str:
    """A number as one writes it in a sum: no point or zeros at its end, unless it is rounded."""
    return _trimmed(short(number))


def plain_apart(numbers: Iterable[Number]) -> list[str]:
    """`plain` for numbers that are to be compared with each other.

    >>> plain_apart([1.00012, 1.00034, 2.0])
    ['1.0001', '1.0003', '2']
    """
    return list(map(_trimmed, told_apart(list(map(short, numbers)))))


def _trimmed(text: str) -> str:
    if isinstance(text, Numeral) and _is_exact(text):
        return f"{float(text):.9g}"
    return text.removesuffix(".")


def told_apart(texts: Sequence[str]) -> list[str]:
    """`texts`, with more digits wherever different numbers read the same."""
    widened = list(texts)
    numbers = {place: text.number for place, text in enumerate(texts) if isinstance(text, Numeral)}
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
        meanings = defaultdict(set)
        for number in numbers.values():
            meanings[Numeral(number, digits)].add(Numeral(number, _MOST_DIGITS))
        numbers = {p: x for p, x in numbers.items() if len(meanings[Numeral(x, digits)]) > 1}
        for place, number in numbers.items():
            widened[place] = max(widened[place], Numeral(number, digits + 1), key=len)
    return widened
