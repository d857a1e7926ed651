"""Reading an `einsum` equation. Nothing here sees a tensor."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import index
from typing import SupportsIndex

# A letter, or one of the dims that `...` covers, numbered from the right: "-1", "-2" and so on.
Labels = tuple[str, ...]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def spell(subscripts: object) -> str:
    """A list such as `[0, ..., 1]` as the term `"A...B"`."""
    if not isinstance(subscripts, (list, tuple)):
        raise TypeError(
            "einsum(): expected an equation, or a list of subscripts after each operand, but got "
            f"{type(subscripts).__name__}"
        )
    if not all(s is Ellipsis or isinstance(s, SupportsIndex) for s in subscripts):
        raise TypeError(f"einsum(): a subscript must be an int or ..., but got {list(subscripts)}")
    if any(s is not Ellipsis and not 0 <= index(s) < len(_LETTERS) for s in subscripts):
        raise ValueError("einsum(): subscript in subscript list is not within the range [0, 52)")
    return "".join("..." if s is Ellipsis else _LETTERS[index(s)] for s in subscripts)


@lru_cache(maxsize=256)
def parse_equation(equation: str, ranks: tuple[int, ...]) -> tuple[tuple[Labels, ...], Labels]:
    """A label for each dim of each operand, and for each dim of the result.

    >>> parse_equation("...ij,jk", (3, 2))
    ((('-1', 'i', 'j'), ('j', 'k')), ('-1', 'i', 'k'))
    """
    left, arrow, right = equation.partition("->")
    if stray := re.search(r"[^a-zA-Z., ]", left + " " * len(arrow) + right.replace(",", "?")):
        raise RuntimeError(
            f"einsum(): invalid subscript given at index {stray.start()} in the equation string, "
            "subscripts must be in [a-zA-Z]"
        )
    terms = left.split(",")
    if len(terms) != len(ranks):
        raise RuntimeError(
            f"einsum(): {'fewer' if len(ranks) < len(terms) else 'more'} operands were provided "
            "than specified in the equation"
        )
    inputs = tuple(_operand_labels(term, ranks[i], i) for i, term in enumerate(terms))
    used = [label for labels in inputs for label in labels]
    covered = _covered(len({label for label in used if not label.isalpha()}))
    if not arrow:
        return inputs, (*covered, *[letter for letter in _LETTERS if used.count(letter) == 1])
    before, ellipsis, after = _split(right, "the output")
    output = (*before, *(covered if ellipsis else ()), *after)
    _check_output(output, used)
    return inputs, output


def _covered(count: int) -> Labels:
    return tuple(map(str, range(-count, 0)))


def _split(term: str, owner: str) -> tuple[str, str, str]:
    before, ellipsis, after = term.partition("...")
    if "..." in after:
        raise RuntimeError(f"einsum(): found more than one ellipsis for {owner}")
    if "." in before + after:
        raise RuntimeError(f"einsum(): found '.' for {owner} that is not part of any ellipsis")
    return before.replace(" ", ""), ellipsis, after.replace(" ", "")


def _operand_labels(term: str, rank: int, position: int) -> Labels:
    before, ellipsis, after = _split(term, f"operand {position}")
    count = len(before + after)
    if count > rank or (count < rank and not ellipsis):
        raise RuntimeError(
            f"einsum(): the number of subscripts in the equation ({count}) "
            f"{'is more than' if ellipsis else 'does not match'} the number of dimensions ({rank}) "
            f"for operand {position}{'' if ellipsis else ' and no ellipsis was given'}"
        )
    return (*before, *_covered(rank - count), *after)


def _check_output(output: Labels, used: Sequence[str]) -> None:
    for label in output:
        if label not in used:
            raise RuntimeError(
                f"einsum(): output subscript {label} does not appear in the equation for any "
                "input operand"
            )
        if output.count(label) > 1:
            raise RuntimeError(
                f"einsum(): output subscript {label} appears more than once in the output"
            )
