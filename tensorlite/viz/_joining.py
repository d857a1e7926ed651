"""`cat` and `stack`: the result, coloured by the tensor that each element came from."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from .._core.promotion import common_dtype
from .._core.shape import Shape
from .._ops.rearranging import cat_stack
from ._blocks import Block, Cell, Heading, Note, Row, Stage
from ._colors import distinct, tint
from ._grid import CELLS, Grid
from ._names import names_for, of_one_front_end
from ._picture import Picture
from ._subject import REHEARSED, Subject, explains_undrawable, subscripted

if TYPE_CHECKING:
    from ..candle._shape import Dim
    from ._subject import AnyTensor

_MOST_PARTS = 8


@explains_undrawable
def cat(
    ts: Sequence[AnyTensor], dim: Dim | str = 0, *, labels: Sequence[str] | None = None
) -> Picture:
    """Draw `torch.cat(ts, dim)`: the tensors end to end along a dim that they have."""
    parts = _parts("cat", ts, labels)
    # An empty vector joins with anything in PyTorch, and adds nothing.
    joined = [part for part in parts if part.shape != (0,)] or parts
    along = joined[0].dim("cat", dim)
    others = {(len(p.shape), p.shape[:along], p.shape[along + 1 :]) for p in joined}
    _refuse_as_the_join_does("cat", parts, along, len(others) == 1 and bool(joined[0].shape))
    sizes = [part.shape[along] for part in joined]
    starts = [0, *accumulate(sizes)]

    def origin_of(index: Shape) -> tuple[Subject, Shape]:
        number = bisect_right(starts, index[along]) - 1
        return joined[number], (*index[:along], index[along] - starts[number], *index[along + 1 :])

    shape = (*joined[0].shape[:along], starts[-1], *joined[0].shape[along + 1 :])
    total = _listed(list(map(str, sizes)), " + ")
    why = f"The sizes in dim {along} add up: {total} = {starts[-1]}. The other sizes must match."
    seams = [i for start in starts[:_MOST_PARTS] for i in (start - 1, start) if 0 <= i < starts[-1]]
    wanted = [tuple(i * (d == along) for d in range(len(shape))) for i in seams]
    return _draw_join("cat", parts, along, Grid(shape, wanted=wanted), origin_of, why)


@explains_undrawable
def stack(ts: Sequence[AnyTensor], dim: Dim = 0, *, labels: Sequence[str] | None = None) -> Picture:
    """Draw `torch.stack(ts, dim)`: tensors of one shape side by side along a new dim."""
    parts = _parts("stack", ts, labels)
    along = parts[0].dim("stack", dim, added=1)
    _refuse_as_the_join_does("stack", parts, along, len({part.shape for part in parts}) == 1)

    def origin_of(index: Shape) -> tuple[Subject, Shape]:
        return parts[index[along]], (*index[:along], *index[along + 1 :])

    shape = (*parts[0].shape[:along], len(parts), *parts[0].shape[along:])
    why = f"Dim {along} is new, and its index says which tensor an element came from."
    return _draw_join("stack", parts, along, Grid(shape), origin_of, why)


def _parts(op: str, tensors: Sequence[AnyTensor], labels: Sequence[str] | None) -> list[Subject]:
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(f"viz.{op}(): expected a list of tensors, not {type(tensors).__name__}")
    if not tensors:
        raise ValueError(f"viz.{op}(): expected a non-empty list of tensors")
    names = names_for(op, labels, ts=tensors)
    return of_one_front_end(op, tensors, names)


def _refuse_as_the_join_does(op: str, parts: Sequence[Subject], dim: int, fits: bool) -> None:
    """Run the real op if that is quick, or if it is sure to refuse before it does any work."""
    first = parts[0].candle
    kinds = {(part.core.device, first is not None and part.dtype) for part in parts}
    if fits and len(kinds) == 1 and sum(math.prod(part.shape) for part in parts) > REHEARSED:
        return
    if first is None:
        getattr(cat_stack, op)([part.core for part in parts], dim)
    else:
        getattr(first._plain, op)([part.candle for part in parts], dim)


def _listed(items: Sequence[str], separator: str) -> str:
    return separator.join(items if len(items) <= _MOST_PARTS else [*items[:3], "…", items[-1]])


def _draw_join(
    op: str,
    parts: Sequence[Subject],
    dim: int,
    grid: Grid,
    origin_of: Callable[[Shape], tuple[Subject, Shape]],
    why: str,
) -> Picture:
    dtype = common_dtype([part.core for part in parts])
    numbers = {part: number for number, part in enumerate(parts)}
    drawn = parts[:_MOST_PARTS]
    origins = {index: origin_of(index) for index in grid}

    def draw_part(part: Subject) -> Block:
        def cell_at(index: Shape) -> Cell:
            fill = tint(distinct(numbers[part]))
            return Cell(part.text(index), fill, part.at(index), [(numbers[part], index)])

        wanted = [index for source, index in origins.values() if source is part]
        return Grid(part.shape, CELLS // len(drawn), wanted).draw(part.heading(), cell_at)

    def result_cell(index: Shape) -> Cell:
        part, origin = origins[index]
        title = f"{subscripted('result', index)} = {part.at(origin)}"
        fill, key = tint(distinct(numbers[part])), (numbers[part], origin)
        return Cell(part.text(origin, dtype), fill, title, [key], note=part.name)

    facts: list[tuple[str, object]] = [("shape", grid.shape)]
    if any(part.dtype is not dtype for part in parts):
        facts.append(("promoted to", dtype._name))
    if len(drawn) < len(parts):
        why += f" Elided: the first {len(drawn)} of the {len(parts):,} tensors are drawn."
    code = f"{op}([{_listed([part.name for part in parts], ', ')}], {dim})"
    axes = next((p.dim_names for p in parts if len(p.dim_names) == len(grid.shape)), ())
    heading = Heading("result", facts, axes)
    grids = [*map(draw_part, drawn), grid.draw(heading, result_cell)]
    return Picture(code, Heading(code), Stage(Row(grids)), Note(why))
