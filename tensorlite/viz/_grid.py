"""A tensor's elements as a grid of cells, with the middle of each long dim left out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from .._core.layout import row_major
from .._core.shape import Shape
from ._blocks import (
    Block,
    Caption,
    Cell,
    Column,
    Heading,
    Note,
    Row,
    Table,
    label,
    with_enough_digits,
)
from ._subject import axis_name, subscripted

CELLS = 200  # the most that one grid draws
_DRAWN_DIMS, _MOST_PLANES = 4, 24
_LONGEST_VECTOR, _LONGEST_SIDE, _ELIDED_SIDE = 24, 16, 6


class Grid:
    """Which elements of a shape are drawn: some indexes of each dim, in every combination.

    Where not all fit, those in `wanted` come first, and then those at the two ends. A picture
    may choose the indexes itself, as `kept`. Any of those that lie beyond the shape are padding.

    >>> Grid((2, 1000)).kept
    [[0, 1], [0, 1, 2, 997, 998, 999]]
    """

    def __init__(
        self,
        shape: Shape,
        cells: int = CELLS,
        wanted: Iterable[Shape] = (),
        kept: Sequence[Sequence[int]] | None = None,
    ) -> None:
        self.shape = shape
        wishes = list(wanted)
        self.kept = kept or [
            _choose(size, count, [index[dim] for index in wishes])
            for dim, (size, count) in enumerate(zip(shape, _counts(shape, cells), strict=True))
        ]
        self.count = sum(map(self.has, self))
        self.is_elided = self.count < math.prod(shape)

    def has(self, index: Shape) -> bool:
        """Whether `index` is that of an element, drawn or not."""
        return all(0 <= i < size for i, size in zip(index, self.shape, strict=True))

    def __iter__(self) -> Iterator[Shape]:
        return product(*self.kept)

    def draw(
        self, heading: Heading, cell_at: Callable[[Shape], Cell], *, tilted: bool = False
    ) -> Block:
        """The heading over a table for the last two dims, repeated for the dims before them."""
        if self.is_elided:
            told = ("elided:", f"{self.count} of {math.prod(self.shape):,} drawn")
            heading = heading._replace(facts=[*heading.facts, told])
        if 0 in self.shape:
            return Column([heading, Note("No elements: one of its sizes is 0.")])
        cells = dict(zip(self, with_enough_digits(list(map(cell_at, self))), strict=True))
        if not self.shape:
            return Column([heading, Table([[cells[()]]])])
        top: list[Block] = [heading, axes_caption(len(self.shape), heading.axes)]
        if len(self.shape) < 3:
            return Column([*top, self._table((), cells)])

        def plane(*outer: int) -> Block:
            return Column([plane_caption(outer, heading.axes), self._table(outer, cells)])

        def row(outer: Shape) -> Block:
            marked = with_gaps(self.kept[-3], self.shape[-3])
            planes = [Caption("…") if i is None else plane(*outer, i) for i in marked]
            return Row(planes, gap=14, role="planes" if tilted else "")

        stack = row_major(self.shape[:-3])
        outers = {stack.position(outer): outer for outer in product(*self.kept[:-3])}
        marked = with_gaps(list(outers), stack.numel)
        return Column([*top, *(Caption("⋮") if n is None else row(outers[n]) for n in marked)])

    def _table(self, outer: Shape, cells: Mapping[Shape, Cell]) -> Table:
        def numbered(i: int, size: int) -> Cell:
            return label(i if 0 <= i < size else "pad")

        def line(*row: int) -> list[Cell]:
            return [label("…") if j is None else cells[(*outer, *row, j)] for j in columns]

        columns = with_gaps(self.kept[-1], self.shape[-1])
        top = [label("…") if j is None else numbered(j, self.shape[-1]) for j in columns]
        if len(self.shape) == 1:
            return Table([top, line()])
        height = self.shape[-2]
        rows = [
            [label("⋮")] * (len(columns) + 1) if i is None else [numbered(i, height), *line(i)]
            for i in with_gaps(self.kept[-2], height)
        ]
        return Table([[label(""), *top], *rows])


def axes_caption(rank: int, names: Sequence[str | None]) -> Caption:
    """Which dim runs down the rows, and which across the columns."""
    axes = [axis_name(dim, names) for dim in range(rank)]
    return Caption("  ".join(map("{} {}".format, "↓→"[-len(axes[-2:]) :], axes[-2:])))


def plane_caption(outer: Shape, names: Sequence[str | None]) -> Caption:
    """The subscript that picks one plane."""
    items = [f"{names[dim]}={i}" if names and names[dim] else i for dim, i in enumerate(outer)]
    return Caption(subscripted("", [*items, ":", ":"]))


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
