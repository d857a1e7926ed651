"""Comparing the numbers in two lines, and finding the tolerance that would let them match."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import MAX_EMAX, ROUND_UP, Context, Decimal

# Digits inside a word, as in float32 or AddBackward0, are no number. Those after "..." are.
NUMBER = re.compile(
    r"(?:(?<![\w.])|(?<=\.\.))([-+]?(?:\d+\.?\d*|(?<!\.)\.\d+)(?:[eE][-+]?\d{1,3})?)", re.ASCII
)
_WIDE = Context(Emax=MAX_EMAX)  # no run of digits overflows this
_ONE_DIGIT = Context(prec=1, rounding=ROUND_UP, Emax=MAX_EMAX)
_SMALL = Decimal("0.001")

Pair = tuple[Decimal, Decimal]


def _distance(pair: Pair) -> Decimal:
    return _WIDE.subtract(*pair).copy_abs()  # Decimal keeps 0.3 - 0.2 within 0.1


def number_pairs(wanted: str, got: str) -> list[Pair] | None:
    """The numbers of the two lines, side by side. None if the lines differ in anything else."""
    left, right = NUMBER.split(wanted), NUMBER.split(got)  # the numbers are at odd positions
    if len(left) != len(right) or left[-1] != right[-1]:
        return None
    pairs = []
    for before_a, a, before_b, b in zip(
        left[::2], left[1::2], right[::2], right[1::2], strict=False
    ):
        # In a column, a space stands where the minus would: [ 0.0000] against [-0.0000].
        is_aligned = before_a + " " * (a[0] == "-") == before_b + " " * (b[0] == "-")
        if before_a != before_b and not is_aligned:
            return None
        pairs.append((Decimal(a), Decimal(b)))
    return pairs


@dataclass(frozen=True)
class Tolerance:
    """How far a number may be from the expected one. With neither part, its text must match."""

    absolute: Decimal | None = None
    relative: Decimal | None = None

    def covers(self, pair: Pair) -> bool:
        """The rule of `torch.allclose`."""
        share = _WIDE.multiply(self.relative or 0, pair[0].copy_abs())
        return _distance(pair) <= _WIDE.add(self.absolute or 0, share)

    def accepts(self, wanted: str, got: str) -> bool:
        """Whether the lines differ only in numbers, and by little enough."""
        if self.absolute is None and self.relative is None:
            return False
        pairs = number_pairs(wanted, got)
        return pairs is not None and all(map(self.covers, pairs))


def _last_place(number: Decimal) -> Decimal:
    return Decimal((0, (1,), int(number.as_tuple().exponent)))


def advice(lines: Iterable[tuple[str, str]], given: Tolerance) -> str:
    """If these pairs of lines differ only in last digits, the options that would pass them."""
    absolute, relative = given.absolute, given.relative
    for wanted, got in lines:
        if (pairs := number_pairs(wanted, got)) is None:
            return ""
        for pair in (pair for pair in pairs if not given.covers(pair)):
            distance, place = _distance(pair), max(map(_last_place, pair))
            if all(_last_place(number) == 1 for number in pair):
                return ""  # a count is right or wrong
            if pair[0] and (ratio := _ONE_DIGIT.divide(distance, pair[0].copy_abs())) <= _SMALL:
                relative = max(relative or ratio, ratio)
            elif distance <= 2 * place <= 2 * _SMALL:  # as in 0.0012 against 0.0013
                absolute = max(absolute or distance, distance)
            else:
                return ""
    if absolute is None and relative is None:
        absolute = Decimal(0)  # only their spelling differs, as in 0.0 against -0.0
    options = {"--tolerance": absolute, "--rtol": relative}
    return " ".join(f"{name} {float(x):g}" for name, x in options.items() if x is not None)
