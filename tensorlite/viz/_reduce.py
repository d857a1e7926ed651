"""`reduce`: which elements fold into each element of the result."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from .._core.casting import Number
from .._core.shape import Shape
from ._arithmetic import (
    Input,
    Working,
    contenders,
    draw_arithmetic,
    output_of,
    overflow_remark,
    series,
    term,
)
from ._blocks import Heading
from ._grid import Grid
from ._names import subjects_for
from ._numerals import plain
from ._picture import Picture
from ._subject import Subject, counted, explains_undrawable, unravel

if TYPE_CHECKING:
    from ..candle._shape import Dim
    from ._subject import AnyTensor

_MEANINGS = {
    "sum": "the sum of",
    "mean": "the mean of",
    "max": "the largest of",
    "min": "the smallest of",
    "argmax": "the position of the largest of",
    "argmin": "the position of the smallest of",
    "softmax": "the share that its own exp has among the exps of",
}


@explains_undrawable
def reduce(
    t: AnyTensor,
    op: str = "sum",
    dim: Dim | str | Sequence[Dim | str] | None = None,
    keepdim: bool = False,
    *,
    labels: Sequence[str] | None = None,
) -> Picture:
    """Draw a reduction: which elements of `t` fold into each element of the result.

    `op` is "sum", "mean", "max", "min", "argmax", "argmin" or "softmax". `dim` is one dim, several
    for a sum, mean, max or min, or None for all.

    >>> x = torch.tensor([[1, 2], [3, 4]])
    >>> print(torch.viz.reduce(x, "sum", 0))  # doctest: +ELLIPSIS
    x.sum(0)
    ...
    result[0] = 1 + 3 = 4
    ...
    """
    [source] = subjects_for("reduce", labels, t=t)
    if not isinstance(op, str) or op not in _MEANINGS:
        raise ValueError(f"viz.reduce(): op must be one of {', '.join(_MEANINGS)}, not {op!r}")
    given = dim if isinstance(dim, Sequence) and not isinstance(dim, str) else [dim]
    chosen = [source.dim("reduce", d) for d in given if d is not None]
    if op == "softmax" and len(chosen) != 1:
        raise TypeError("viz.reduce(): softmax takes one dim, as in reduce(t, 'softmax', -1)")
    if op.startswith("arg") and len(chosen) > 1:
        raise TypeError(f"viz.reduce(): {op} takes one dim, or None for all")
    result = Subject("reduce", _run(source, op, chosen, keepdim), "result")
    rank = len(source.shape)
    folded = [d for d in range(rank) if d in chosen or not chosen]
    shown = [d for d in range(rank) if len(result.shape) == rank or d not in folded]
    inner = tuple(source.shape[d] for d in folded)
    count, grid = math.prod(inner), Grid(source.shape)
    kept = [grid.kept[d] if op == "softmax" or d not in folded else [0] for d in shown]
    result_grid = Grid(result.shape, kept=kept) if grid.count else Grid(result.shape)
    positions = _positions(source, op, folded) if op.removeprefix("arg") in ("max", "min") else None

    def work_out(index: Shape) -> Working:
        fixed = dict(zip(shown, index, strict=True))

        def element(along: Shape) -> Shape:
            at = fixed | dict(zip(folded, along, strict=True))
            return tuple(at[d] for d in range(rank))

        def number_at(position: int) -> Number:
            return source.number(element(unravel(position, inner)))

        reads = [list(map(element, product(*(grid.kept[d] for d in folded))))]
        if op == "softmax":
            total = series(count, lambda n: f"exp({plain(number_at(n))})")
            return Working(f"exp({plain(source.number(index))}) / ({total})", reads)
        if positions is None:
            total = series(count, lambda n: term(number_at(n)))
            return Working(total if op == "sum" else f"({total}) / {count}", reads)
        position = positions.number(tuple(fixed[d] for d in shown if d not in folded))
        winner = element(unravel(int(position), inner))
        remark = f", from {source.at(winner)}"
        return Working(f"{op}({contenders(count, number_at)})", reads, winner, remark)

    axes = [source.dim_names[d] for d in shown] if source.dim_names else []
    arguments = [repr(dim)] * (dim is not None) + ["keepdim=True"] * (keepdim and op != "softmax")
    is_beyond_max = isinstance(dim, (tuple, list)) or (keepdim and dim is None)
    method = f"a{op}" if op in ("max", "min") and is_beyond_max and source.candle is None else op
    return draw_arithmetic(
        Heading(f"{source.name}.{method}({', '.join(arguments)})"),
        [Input(source, grid)],
        output_of(result, result_grid, axes),
        work_out,
        _why(source, op, folded, keepdim) + overflow_remark(result.dtype) * (op == "sum"),
        colors_groups=True,
    )


def _run(source: Subject, op: str, dims: list[int], keepdim: bool) -> object:
    """The real op, in the tensor's own front end."""
    if op == "softmax":
        return source.core.softmax(dims[0])
    if source.candle is None:
        if op.startswith("arg"):
            return getattr(source.core, op)(dims[0] if dims else None, keepdim)
        return getattr(source.core, f"a{op}" if op in ("max", "min") else op)(dims, keepdim)
    if not dims and op.startswith("arg"):
        return getattr(source.candle.flatten_all(), op)(0)
    if not dims:
        return getattr(source.candle, f"{op}_all")()
    method = getattr(source.candle, f"{op}_keepdim" if keepdim else op)
    return method(dims[0] if len(dims) == 1 else dims)


def _positions(source: Subject, op: str, folded: Sequence[int]) -> Subject:
    """For each output of a max or min, which of its elements won, counted row by row."""
    rest = [d for d in range(len(source.shape)) if d not in folded]
    sizes = [*(source.shape[d] for d in rest), math.prod(source.shape[d] for d in folded)]
    order = [*rest, *folded]
    if source.candle is None:  # argmax refuses the bools that max takes
        found = getattr(source.core.permute(order).reshape(sizes), op[-3:])(-1).indices
    else:
        found = getattr(source.candle.permute(order).reshape(sizes), f"arg{op[-3:]}")(len(rest))
    return Subject("reduce", found, "positions")


def _why(source: Subject, op: str, folded: Sequence[int], keepdim: bool) -> str:
    count = counted(math.prod(source.shape[d] for d in folded), "element")
    if not folded:
        return "A 0-d tensor has no dim to fold."
    dims = " and ".join(map(source.axis, folded))
    if op == "softmax":
        fate = "The shape stays, and each group adds up to 1."
    elif keepdim:
        fate = "keepdim leaves a size of 1 there, so the result broadcasts against the input."
    else:
        fate = f"The result has lost {'that dim' if len(folded) == 1 else 'those dims'}."
    return f"Each output is {_MEANINGS[op]} the {count} along {dims}. {fate}"
