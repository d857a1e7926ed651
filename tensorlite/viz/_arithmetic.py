"""What the pictures of arithmetic share: point at an output, and its inputs light up.

The numbers in the result are the real op's. A picture says which inputs each one reads, and
writes out its sum.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from .. import iinfo
from .._core.casting import Number
from .._core.dtypes import DType, Kind
from .._core.shape import Shape
from ._blocks import Block, Cell, Formula, Heading, Look, Note, Row, Stage
from ._colors import BLUE, FAINT, GREEN, ORANGE, PINK, TEAL, VIOLET, YELLOW, distinct, tint
from ._grid import Grid
from ._numerals import plain, plain_apart, short
from ._picture import Picture
from ._subject import Subject, subscripted

TIMES = "\N{MULTIPLICATION SIGN}"
_INPUT_COLORS = (BLUE, ORANGE, VIOLET, PINK, TEAL, YELLOW)
_MOST_TERMS, _FIRST_TERMS = 9, 3  # a longer sum is written as its first terms and its last


class Input(NamedTuple):
    """A tensor that the op reads. Where its grid goes beyond its edges, it holds `padding`."""

    subject: Subject
    grid: Grid
    axes: Sequence[str | None] = ()
    padding: str = ""


class Working(NamedTuple):
    """How one output is worked out."""

    sum: str
    reads: Sequence[Iterable[Shape]]  # for each input, the elements that take part
    winner: Shape | None = None  # the element of the first input that decides it alone
    remark: str = ""


class Output(NamedTuple):
    """The drawn part of the result."""

    grid: Grid
    numbers: Mapping[Shape, Number]
    axes: Sequence[str | None] = ()


def term(number: Number) -> str:
    """A number inside a sum or a product."""
    text = plain(number)
    return f"({text})" if text.startswith("-") else text


def series(count: int, term_at: Callable[[int], str], separator: str = " + ") -> str:
    """`count` terms in a row, of which a long series shows only the ends.

    >>> series(100, str)
    '0 + 1 + 2 + … + 99'
    """
    if count <= _MOST_TERMS:
        return separator.join(map(term_at, range(count))) or "0"
    return separator.join([*map(term_at, range(_FIRST_TERMS)), "…", term_at(count - 1)])


def contenders(count: int, number_at: Callable[[int], Number]) -> str:
    """The arguments of a max or a min, with enough digits to see which one wins."""
    shown = range(count) if count <= _MOST_TERMS else [*range(_FIRST_TERMS), count - 1]
    texts = dict(zip(shown, plain_apart(map(number_at, shown)), strict=True))
    return series(count, texts.__getitem__, ", ")


def overflow_remark(dtype: DType) -> str:
    """The sentence that explains `200 + 100 = 44`, for a result in a small integer dtype."""
    if dtype._kind is not Kind.INTEGER or dtype.itemsize >= 4:
        return ""
    limits = iinfo(dtype)
    return f" A sum outside {limits.min} to {limits.max} wraps around in {limits.dtype}."


def draw_arithmetic(
    heading: Heading,
    inputs: Sequence[Input],
    output: Output,
    work_out: Callable[[Shape], Working],
    why: str,
    *,
    colors_groups: bool = False,
) -> Picture:
    """The inputs beside the result, over the sum of one output as an example.

    With `colors_groups`, an output shares a colour with what it reads of the first input.
    """
    scene = _Scene(inputs, output, work_out, colors_groups)
    grids = [*map(scene.input_grid, range(len(inputs))), scene.result_grid()]
    worked = [] if scene.example is None else [Formula(scene.sum_of(scene.example))]
    return Picture(heading.name, heading, Stage(Row(grids)), *worked, Note(why))


class _Scene:
    """Outputs that read the same elements of an input share a key, which keeps the page small."""

    def __init__(
        self,
        inputs: Sequence[Input],
        output: Output,
        work_out: Callable[[Shape], Working],
        colors_groups: bool,
    ) -> None:
        self.inputs, self.output, self.colors_groups = inputs, output, colors_groups
        self.workings = {index: work_out(index) for index in output.grid}
        self.reads = {
            index: list(enumerate(map(frozenset, working.reads)))
            for index, working in self.workings.items()
        }
        self.example = max(self.workings, key=self._count_read, default=None)
        self.feeds: dict[tuple[int, Shape], list[Hashable]] = defaultdict(list)
        self.groups: dict[Hashable, int] = {}
        for key in dict.fromkeys(key for keys in self.reads.values() for key in keys):
            place, elements = key
            if place == 0:
                self.groups[key] = len(self.groups)
            for element in elements:
                self.feeds[place, element].append(key)

    def _count_read(self, index: Shape) -> int:
        """How much of the first input an output reads. A window of padding is a dull example."""
        return sum(map(self.inputs[0].grid.has, self.reads[index][0][1]))

    def sum_of(self, index: Shape) -> str:
        working, number = self.workings[index], plain(self.output.numbers[index])
        sides = dict.fromkeys([subscripted("result", index), working.sum, number])
        return " = ".join(sides) + working.remark

    def input_grid(self, place: int) -> Block:
        subject, grid, axes, padding = self.inputs[place]
        shown = () if self.example is None else self.reads[self.example][place][1]
        winners = {working.winner for working in self.workings.values() if place == 0}

        def cell_at(index: Shape) -> Cell:
            feeds = self.feeds[place, index]
            color = _INPUT_COLORS[place % len(_INPUT_COLORS)]
            if self.colors_groups and place == 0 and len(feeds) == 1:
                color = distinct(self.groups[feeds[0]])
            if not grid.has(index):
                cell = Cell(padding, FAINT, "padding", look=Look.DIM)
            elif feeds:
                fill = tint(color, 0.6 if index in winners else 0.24)
                cell = Cell(subject.text(index), fill, subject.at(index))
            else:
                title = f"{subject.at(index)} is read by no drawn output"
                cell = Cell(subject.text(index), FAINT, title, look=Look.DIM)
            return _marked(cell._replace(feeds=feeds), index in shown)

        return grid.draw(subject.heading()._replace(axes=axes or subject.dim_names), cell_at)

    def result_grid(self) -> Block:
        grid, numbers, axes = self.output

        def cell_at(index: Shape) -> Cell:
            reads = self.reads[index]
            color = distinct(self.groups[reads[0]]) if self.colors_groups else GREEN
            cell = Cell(short(numbers[index]), tint(color, 0.36), self.sum_of(index), reads=reads)
            return _marked(cell, index == self.example)

        return grid.draw(Heading("result", [("shape", grid.shape)], axes), cell_at)


def _marked(cell: Cell, is_example: bool) -> Cell:
    return cell._replace(look=Look.PICKED, role="example") if is_example else cell


def output_of(result: Subject, grid: Grid, axes: Sequence[str | None] = ()) -> Output:
    """The part of a whole result that `grid` draws."""
    return Output(grid, {index: result.number(index) for index in grid}, axes)
