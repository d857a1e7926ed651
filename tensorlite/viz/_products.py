"""`matmul` and `einsum`: the terms behind each element of a product."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

from .._constructors import tensor
from .._core.shape import Shape
from .._ops.products import einstein_summation
from .._ops.products.einstein_summation import Labels, parse_equation
from ._arithmetic import (
    TIMES,
    Input,
    Output,
    Working,
    draw_arithmetic,
    overflow_remark,
    series,
    term,
)
from ._blocks import Heading
from ._grid import CELLS, Grid
from ._names import names_for, of_one_front_end, subjects_for
from ._picture import Picture
from ._subject import REHEARSED, Subject, counted, explains_undrawable, subscripted, unravel

if TYPE_CHECKING:
    from .._tensor import Tensor
    from ._subject import AnyTensor

_MOST_OPERANDS = 8
_ELIDED_CELLS = 40  # if some are left out anyway, an output should share a screen with its inputs


@explains_undrawable
def matmul(a: AnyTensor, b: AnyTensor, *, labels: Sequence[str] | None = None) -> Picture:
    """Draw `a @ b`: the row of `a` and the column of `b` behind each element of the result.

    >>> a, b = torch.tensor([[2, 3]]), torch.tensor([[5], [7]])
    >>> print(torch.viz.matmul(a, b))  # doctest: +ELLIPSIS
    a @ b
    ...
    result[0, 0] = 2...5 + 3...7 = 31
    ...
    """
    left, right = operands = subjects_for("matmul", labels, a=a, b=b)
    _refuse_as_matmul_does(left, right)
    rows, columns = "i" * (len(left.shape) > 1), "j" * (len(right.shape) > 1)
    equation = f"...{rows}k,...k{columns}->...{rows}{columns}"
    terms = _Product(equation, operands)
    row, column = (
        f"a {line} of {x.name}" if has_lines else f"all of {x.name}"
        for line, x, has_lines in (("row", left, rows), ("column", right, columns))
    )
    why = (
        f"Each output is {row} times {column}, added up: {counted(left.shape[-1], 'product')}, "
        "as that is the size that the two share."
    )
    if max(len(left.shape), len(right.shape)) > 2:
        why += " The dims before the last two are a batch, and broadcast."
    heading = Heading(f"{left.name} @ {right.name}")
    return terms.draw(heading, lambda a, b: a.matmul(b), terms.dim_names(), why)


def _refuse_as_matmul_does(a: Subject, b: Subject) -> None:
    """Run the real op if that is quick, or if it is sure to refuse before it does any work."""
    batches = zip(a.shape[-3::-1], b.shape[-3::-1], strict=False)
    fits = bool(a.shape) and a.shape[-1:] == b.shape[-2:][:1]
    if a.candle is None:
        fits = fits and all(m == n or 1 in (m, n) for m, n in batches)
    else:
        fits = fits and a.shape[:-2] == b.shape[:-2] and len(a.shape) == len(b.shape) > 1
    if fits and a.dtype is b.dtype and a.layout.numel * b.layout.numel > REHEARSED:
        return
    if a.candle is None or b.candle is None:
        a.core.matmul(b.core)
    else:
        a.candle.matmul(b.candle)


@explains_undrawable
def einsum(equation: str, *operands: AnyTensor, labels: Sequence[str] | None = None) -> Picture:
    """Draw `torch.einsum(equation, *operands)`: the terms behind each element of the result."""
    if not isinstance(equation, str):
        raise TypeError(f"viz.einsum(): expected an equation such as 'ij,jk->ik', not {equation!r}")
    first: object = operands[0] if len(operands) == 1 else None
    tensors = first if isinstance(first, (list, tuple)) else operands
    if not 0 < len(tensors) <= _MOST_OPERANDS:
        raise ValueError(f"viz.einsum(): draws 1 to {_MOST_OPERANDS} operands, not {len(tensors)}")
    names = names_for("einsum", labels, operands=tensors)
    subjects = of_one_front_end("einsum", tensors, names)
    terms = _Product(equation, subjects)
    einstein_summation.check_sizes([subject.core for subject in subjects], terms.inputs)
    letters = {x: x if x.isalpha() else f"…{x}" for x in terms.sizes}
    factors = [
        subscripted(name, [letters[x] for x in own])
        for name, own in zip(names, terms.inputs, strict=True)
    ]
    over = ", ".join(letters[x] for x in terms.summed)
    result = subscripted("result", [letters[x] for x in terms.output])
    why = f"{result} = {f'the sum over {over} of ' * bool(over)}{f' {TIMES} '.join(factors)}."
    heading = Heading(f"einsum({equation!r}, {', '.join(names)})")
    return terms.draw(heading, lambda *ts: einstein_summation.einsum(equation, *ts), letters, why)


class _Product:
    """A sum of products, in which each dim has a label. All grids keep a label's same indexes."""

    def __init__(self, equation: str, operands: Sequence[Subject]) -> None:
        self.operands = operands
        self.inputs, self.output = parse_equation(equation, tuple(len(x.shape) for x in operands))
        self.sizes: dict[str, int] = {}
        for operand, labels in zip(operands, self.inputs, strict=True):
            for label, size in zip(labels, operand.shape, strict=True):
                if self.sizes.get(label, 1) == 1:
                    self.sizes[label] = size
        self.summed = [label for label in self.sizes if label not in self.output]
        self.shape = tuple(self.sizes[label] for label in self.output)
        self.kept: dict[str, Sequence[int]] = {x: range(n) for x, n in self.sizes.items()}
        shapes = [*(operand.shape for operand in operands), self.shape]
        cells = min(CELLS, 2 * CELLS // len(shapes))
        if any(Grid(shape, cells).is_elided for shape in shapes):
            cells = min(cells, _ELIDED_CELLS)
        for labels, shape in zip([*self.inputs, self.output], shapes, strict=True):
            for label, size, kept in zip(labels, shape, Grid(shape, cells).kept, strict=True):
                if size == self.sizes[label] and 0 not in shape:
                    self.kept[label] = min(kept, self.kept[label], key=len)

    def dim_names(self) -> dict[str, str]:
        return {
            label: name
            for operand, labels in zip(self.operands, self.inputs, strict=True)
            for label, name in zip(labels, operand.dim_names, strict=False)
            if name
        }

    def draw(
        self, heading: Heading, run: Callable[..., Tensor], axes: Mapping[str, str], why: str
    ) -> Picture:
        inputs = [
            Input(operand, self._grid(operand.shape, labels), list(map(axes.get, labels)))
            for operand, labels in zip(self.operands, self.inputs, strict=True)
        ]
        grid = self._grid(self.shape, self.output)
        drawn = Subject("einsum", run(*map(self._drawn_part, self.operands, self.inputs)), "result")
        places = product(*map(range, drawn.shape))
        numbers = dict(zip(grid, map(drawn.number, places), strict=True))
        output = Output(grid, numbers, list(map(axes.get, self.output)))
        why += overflow_remark(drawn.dtype)
        return draw_arithmetic(heading, inputs, output, self._work_out, why)

    def _grid(self, shape: Shape, labels: Labels) -> Grid:
        kept = [[0] if n == 1 else self.kept[x] for x, n in zip(labels, shape, strict=True)]
        return Grid(shape, kept=kept)

    def _drawn_part(self, operand: Subject, labels: Labels) -> Tensor:
        """As much of an operand as the drawn outputs need: a whole product could take minutes."""
        part = operand.core
        for dim, (label, size) in enumerate(zip(labels, operand.shape, strict=True)):
            if label in self.output and size > max(len(self.kept[label]), 1):
                part = part.index_select(dim, tensor(list(self.kept[label]), device=part.device))
        return part

    def _work_out(self, index: Shape) -> Working:
        fixed = dict(zip(self.output, index, strict=True))
        pairs = list(zip(self.operands, self.inputs, strict=True))

        def element(operand: Subject, labels: Labels, free: Mapping[str, int]) -> Shape:
            at = {**fixed, **free}
            return tuple(at[x] if n != 1 else 0 for x, n in zip(labels, operand.shape, strict=True))

        def term_at(number: int) -> str:
            free = dict(zip(self.summed, unravel(number, inner), strict=True))
            return TIMES.join(term(x.number(element(x, labels, free))) for x, labels in pairs)

        def read(operand: Subject, labels: Labels) -> list[Shape]:
            sizes = dict(zip(labels, operand.shape, strict=True))
            own = [label for label in self.summed if sizes.get(label, 1) != 1]
            choices = product(*(self.kept[label] for label in own))
            return [element(operand, labels, dict(zip(own, c, strict=True))) for c in choices]

        inner = tuple(self.sizes[label] for label in self.summed)
        return Working(series(math.prod(inner), term_at), [read(*pair) for pair in pairs])
