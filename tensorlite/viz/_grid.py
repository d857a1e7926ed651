"""A tensor's elements as a grid of cells, with the middle of each long dim left out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from .._core.shape import Shape
from ._blocks import Block, Cell, Column, Heading, Note, Row, Table, label
from ._subject import subscripted

CELLS = 200  # the most that one grid draws
_DRAWN_DIMS, _MOST_PLANES = 4, 24
_LONGEST_VECTOR, _LONGEST_SIDE, _ELIDED_SIDE = 24, 16, 6


class Grid:
    """Which elements of a shape are drawn: some indexes of each dim, in every combination.

    Where not all fit, those in `wanted` come first, and then those at the two ends.

    >>> Grid((2, 1000)).kept
    [[0, 1], [0, 1, 2, 997, 998, 999]]
    """

    def __init__(self, shape: Shape, cells: int = CELLS, wanted: Iterable[Shape] = ()) -> None:
        self.shape = shape
        wishes = list(wanted)
        self.kept = [
            _choose(size, count, [index[dim] for index in wishes])
            for dim, (size, count) in enumerate(zip(shape, _counts(shape, cells), strict=True))
        ]
        self.count = math.prod(map(len, self.kept))
        self.is_elided = self.count < math.prod(shape)

    def __iter__(self) -> Iterator[Shape]:
        return product(*self.kept)

    def draw(
        self, heading: Heading, cell_at: Callable[[Shape], Cell], *, tilted: bool = False
    ) -> Block:
        """The heading over a table for the last two dims, repeated for the dims before them."""
        if self.is_elided:
            told = ("elided:", f"{self.count} of {math.prod(self.shape):,} drawn")
            heading = Heading(heading.name, [*heading.facts, told])
        if not self.count:
            return Column([heading, Note("No elements: one of its sizes is 0.")])
        if len(self.shape) < 3:
            return Column([heading, self._table((), cell_at)])
        rows = [
            Row(
                [self._plane((*outer, i), cell_at) for i in self.kept[-3]],
                gap=14,
                role="planes" if tilted else "",
            )
            for outer in product(*self.kept[:-3])
        ]
        return Column([heading, *rows])

    def _plane(self, outer: Shape, cell_at: Callable[[Shape], Cell]) -> Block:
        caption = Table([[label(subscripted("", [*outer, ":", ":"]))]])
        return Column([caption, self._table(outer, cell_at)])

    def _table(self, outer: Shape, cell_at: Callable[[Shape], Cell]) -> Table:
        if not self.shape:
            return Table([[cell_at(())]])
        columns = with_gaps(self.kept[-1], self.shape[-1])
        top = [label("…" if j is None else j) for j in columns]

        def cells(*row: int) -> list[Cell]:
            return [label("…") if j is None else cell_at((*outer, *row, j)) for j in columns]

        if len(self.shape) == 1:
            return Table([top, cells()])
        rows = [
            [label("⋮")] * (len(columns) + 1) if i is None else [label(i), *cells(i)]
            for i in with_gaps(self.kept[-2], self.shape[-2])
        ]
        return Table([[label(""), *top], *rows])


def with_gaps(kept: Sequence[int], size: int) -> list[int | None]:
    """Ascending indexes below `size`, with None for each stretch that is left out."""
    marked: list[int | None] = []
    for previous, index in zip([-1, *kept], [*kept, size], strict=True):
        marked += [None, index] if index > previous + 1 else [index]
    return marked[:-1]


def _counts(shape: Shape, cells: int) -> list[int]:
    """How many indexes of each dim to draw."""
    if 0 in shape:
        return [0] * len(shape)
    longest = _LONGEST_VECTOR if len(shape) == 1 else _LONGEST_SIDE
    counts = [size if size <= longest else _ELIDED_SIDE for size in shape]
    counts[:-_DRAWN_DIMS] = [1] * (len(shape) - _DRAWN_DIMS)
    while math.prod(counts[:-2]) > _MOST_PLANES:
        counts[counts.index(max(counts[:-2]))] -= 1
    while math.prod(counts) > cells:
        # Fewer planes lose less than smaller ones, so the outer dims shrink first.
        weights = [n * (2 if dim < len(shape) - 2 else 1) * (n > 1) for dim, n in enumerate(counts)]
        counts[weights.index(max(weights))] -= 1
    return counts


def _choose(size: int, count: int, wanted: Sequence[int]) -> list[int]:
    wishes = sorted(set(wanted))
    chosen = {wishes[place] for place in _ends(len(wishes), count)}
    for index in _ends(size, count):
        if len(chosen) < count:
            chosen.add(index)
    return sorted(chosen)


def _ends(size: int, count: int) -> list[int]:
    """Up to `count` indexes, from the two ends in turn."""
    return [size - 1 - n // 2 if n % 2 else n // 2 for n in range(min(size, count))]
