"""Shapes, counts and tables as the notes print them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest

TIMES = " \N{MULTIPLICATION SIGN} "


def an(word: str) -> str:
    """The word with its article. An acronym such as LSTM is read letter by letter."""
    vowels = "AEFHILMNORSX" if word[:2].isupper() else "AEIOaeio"
    return f"an {word}" if word[0] in vowels or word.startswith(("Un", "Up")) else f"a {word}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith(('s', 'x')) else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def product(shape: Iterable[int]) -> str:
    return TIMES.join(map(str, shape))


def table(rows: Iterable[tuple[str, object]]) -> str:
    """A fact beside each name."""
    labelled = [(name.strip("`"), fact) for name, fact in rows]
    width = max(len(name) for name, _ in labelled)
    return "\n".join(f"  {name:{width}}  {fact}".rstrip() for name, fact in labelled)


def lined_up(names: Sequence[str], shapes: Sequence[Sequence[int]], marked: Iterable[int]) -> str:
    """Shapes in columns, from the right, with a mark under the `marked` dims (-1 is the last)."""
    columns = list(zip_longest(*map(reversed, shapes), fillvalue=""))[::-1]
    widths = [max(len(str(size)) for size in column) for column in columns]
    rows = []
    for name, shape in zip(names, shapes, strict=True):
        own = widths[len(widths) - len(shape) :]
        sizes = ", ".join(f"{size:>{width}}" for size, width in zip(shape, own, strict=True))
        rows.append((name, f"({sizes.strip()})".rjust(sum(widths) + 2 * len(widths))))
    dims = {dim % len(widths) for dim in marked}
    marks = "  ".join(("^" if dim in dims else " ") * width for dim, width in enumerate(widths))
    return table([*rows, ("", f" {marks}")])
