"""`broadcast`: two shapes lined up from the right, and what stretches or clashes."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, SupportsIndex

from .._core.casting import Number
from .._core.layout import Layout, row_major
from .._core.shape import Shape
from ._arithmetic import term
from ._blocks import Block, Cell, Heading, Look, Note, Row, Stage, Table, label
from ._colors import BLUE, FAINT, GREEN, ORANGE, RED, Color, tint
from ._grid import Grid
from ._names import names_for
from ._numerals import plain, short
from ._picture import Picture
from ._subject import Subject, explains_undrawable, is_any_tensor, subscripted

if TYPE_CHECKING:
    from ._subject import AnyTensor

_CELLS = 150  # in each of three grids


class _Operand(NamedTuple):
    name: str
    color: Color
    layout: Layout
    subject: Subject | None  # None for a bare shape

    def sizes(self, rank: int) -> list[int | None]:
        """The shape, lined up on the right of `rank` dims."""
        return [*[None] * (rank - len(self.layout.shape)), *self.layout.shape]

    def source_of(self, index: Shape) -> Shape:
        """The element that an element of the result reads."""
        own = self.layout.shape
        pairs = zip(index[len(index) - len(own) :], own, strict=True)
        return tuple(i if size > 1 else 0 for i, size in pairs)

    def text(self, index: Shape) -> str:
        return self.subject.text(index) if self.subject else f"#{self.layout.position(index)}"

    def axes(self, rank: int) -> list[str | None]:
        names = self.subject.dim_names if self.subject else ()
        return [*[None] * (rank - len(names)), *names]


@explains_undrawable
def broadcast(
    a: AnyTensor | Sequence[int],
    b: AnyTensor | Sequence[int],
    *,
    labels: Sequence[str] | None = None,
) -> Picture:
    """Draw how two tensors, or two shapes, stretch to one shape, or exactly where they cannot.

    The result's grid shows their sum. Any other pointwise op pairs the elements in the same way.
    """
    names = names_for("broadcast", labels, a=[a], b=[b])
    operands = [_operand(a, names[0], BLUE), _operand(b, names[1], ORANGE)]
    rank = max(len(operand.layout.shape) for operand in operands)
    pairs = list(zip(*(operand.sizes(rank) for operand in operands), strict=True))
    sizes = [_common_size(*pair) for pair in pairs]
    blocks: list[Block] = [_lined_up(operands, sizes)]
    if None in sizes:
        clashes = [
            f"In dim {dim}, {names[0]} has size {pair[0]} and {names[1]} has size {pair[1]}."
            for dim, pair in enumerate(pairs)
            if sizes[dim] is None
        ]
        rule = "Sizes must be equal, or one of them must be 1 or missing."
        blocks.append(Note(" ".join(["They do not broadcast.", *clashes, rule]), is_alarm=True))
    else:
        grid = Grid(tuple(size for size in sizes if size is not None), _CELLS)
        stretched = [_stretched(operand, grid) for operand in operands]
        blocks.append(Stage(Row([*stretched, _summed(operands, grid)])))
        blocks.append(Note(_verdict(operands, grid.shape)))
    return Picture(f"Broadcasting {names[0]} and {names[1]}", *blocks)


def _operand(value: object, name: str, color: Color) -> _Operand:
    if is_any_tensor(value):
        subject = Subject("broadcast", value, name)
        return _Operand(name, color, subject.layout, subject)
    if isinstance(value, Sequence) and all(isinstance(size, SupportsIndex) for size in value):
        return _Operand(name, color, row_major(tuple(map(operator.index, value))), None)
    raise TypeError(f"viz.broadcast(): expected a tensor or a tuple of sizes, but got {value!r}")


def _common_size(a: int | None, b: int | None) -> int | None:
    """What two sizes broadcast to, or None if they clash."""
    sizes = {size for size in (a, b) if size not in (None, 1)} or {1}
    return sizes.pop() if len(sizes) == 1 else None


def _lined_up(operands: Sequence[_Operand], sizes: Sequence[int | None]) -> Table:
    def cell(operand: _Operand, size: int | None, common: int | None) -> Cell:
        if common is None:
            return Cell(str(size), tint(RED), "clashes", look=Look.PICKED)
        if size == common:
            return Cell(str(size), tint(operand.color), "stays")
        text, title = (
            (f"· → {common}", "is added") if size is None else (f"1 → {common}", "stretches")
        )
        return Cell(text, tint(operand.color, 0.12), title)

    rows = [[label("dim"), *map(label, range(len(sizes)))]]
    for operand in operands:
        pairs = zip(operand.sizes(len(sizes)), sizes, strict=True)
        rows.append([label(operand.name), *(cell(operand, *pair) for pair in pairs)])
    result = [
        Cell("✗", FAINT, "no size fits") if size is None else Cell(str(size), tint(GREEN), "fits")
        for size in sizes
    ]
    return Table([*rows, [label("result"), *result]])


def _stretched(operand: _Operand, grid: Grid) -> Block:
    own, subject = operand.layout.shape, operand.subject
    uses = defaultdict(list)
    for index in grid:
        uses[operand.source_of(index)].append(index)

    def cell_at(index: Shape) -> Cell:
        source = operand.source_of(index)
        text = operand.text(source)
        title = f"{subscripted(operand.name, source)} is read for {subscripted('result', index)}"
        if index == uses[source][0]:
            return Cell(text, tint(operand.color, 0.36), title, feeds=uses[source])
        return Cell(
            text, tint(operand.color, 0.1), f"{title} again", look=Look.REPEAT, feeds=[index]
        )

    facts = [
        ("shape", _change(own, grid.shape)),
        ("strides", _change(operand.layout.strides, operand.layout.expand(grid.shape).strides)),
    ]
    if subject and subject.dim_names:
        facts.append(("names", str(tuple(subject.dim_names))))
    return grid.draw(Heading(operand.name, facts, operand.axes(len(grid.shape))), cell_at)


def _summed(operands: Sequence[_Operand], grid: Grid) -> Block:
    """The result of adding the two, or for bare shapes, which slots meet."""
    a, b = operands
    rank = len(grid.shape)

    def cell_at(index: Shape) -> Cell:
        i, j = a.source_of(index), b.source_of(index)
        title = (
            f"{subscripted('result', index)} = {subscripted(a.name, i)} + {subscripted(b.name, j)}"
        )
        text = f"{a.text(i)}+{b.text(j)}"
        if a.subject and b.subject:
            total = _sum_of(a.subject, i, b.subject, j)
            title += (
                f" = {term(a.subject.number(i))} + {term(b.subject.number(j))} = {plain(total)}"
            )
            text = short(total)
        return Cell(text, tint(GREEN), title, reads=[index])

    axes = [ours or theirs for ours, theirs in zip(a.axes(rank), b.axes(rank), strict=True)]
    facts = [("shape", grid.shape), ("", f"{a.name} + {b.name}")]
    return grid.draw(Heading("result", facts, axes), cell_at)


def _sum_of(a: Subject, i: Shape, b: Subject, j: Shape) -> Number:
    """One element of `a + b`, by the real op. A 0-d tensor stays one, as that decides the dtype."""
    x, y = (s.core[at][(None,) * bool(at)].cpu() for s, at in ((a, i), (b, j)))
    try:
        return (x + y).item()
    except RuntimeError:  # any two tensors have a picture, even if their dtypes cannot be added
        return a.number(i) + b.number(j)


def _change(before: Shape, after: Shape) -> str:
    return str(before) if before == after else f"{before} → {after}"


def _verdict(operands: Sequence[_Operand], shape: Shape) -> str:
    if all(operand.layout.shape == shape for operand in operands):
        return "The shapes are equal, so nothing stretches."
    verdict = (
        "A stretched dim has a stride of 0, so it reads the same slots again: no copy is made."
    )
    if any(operand.subject is None for operand in operands):
        verdict += " #n stands for the element in slot n."
    if any(operand.subject and operand.subject.candle is not None for operand in operands):
        return f"{verdict} In Candle, only the broadcast_* ops do this."
    return verdict
