"""Writing through a view of a copy: the out-of-place forms of `x[...] = src`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking
from ..._core.casting import Number
from ..._core.ordering import dense_like
from ..._core.shape import wrap_dim
from ..._dispatch import light_op
from ..arguments import number_of

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["diagonal_scatter", "select_scatter", "slice_scatter"]


def _with_part(name: str, input: Tensor, src: Tensor, part: Callable[[Tensor], Tensor]) -> Tensor:
    """A copy of `input` with `src` in the view that `part` takes."""
    result = input._copy(dense_like(input._layout))
    window = part(result)
    if window._shape != src._shape:
        raise RuntimeError(
            "expected src to have a size equal to the slice of self. "
            f"src size = {list(src._shape)}, slice size = {list(window._shape)}"
        )
    window.copy_(src._alias())
    if tracking(input, src):

        def input_rule(grad: Tensor) -> Tensor:
            return _with_part(name, grad, grad.new_zeros(part(grad)._shape), part)

        record(result, name, (input, input_rule), (src, part))
    return result


@light_op
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    """A copy with `src` in the place of `input.select(dim, index)`."""
    dim, index = operator.index(dim), operator.index(index)
    return _with_part("SelectScatterBackward0", input, src, lambda t: t.select(dim, index))


@light_op
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Tensor:
    """A copy with `src` in the place of the slice `start:end:step` of `dim`."""
    if operator.index(step) <= 0:
        raise RuntimeError("slice step must be positive")
    bounds = [None if bound is None else operator.index(bound) for bound in (start, end, step)]
    key = (*[slice(None)] * wrap_dim(dim, len(input._shape)), slice(*bounds))
    return _with_part("SliceScatterBackward0", input, src, lambda t: t[key])


@light_op
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in the place of `input.diagonal(offset, dim1, dim2)`."""
    cut = tuple(map(operator.index, (offset, dim1, dim2)))
    return _with_part("DiagonalScatterBackward0", input, src, lambda t: t.diagonal(*cut))


@light_op
def fill_diagonal_(input: Tensor, fill_value: Number, wrap: bool = False) -> Tensor:
    """Set the elements whose indexes are all equal. With `wrap`, a tall matrix starts over.

    >>> torch.zeros(2, 3).fill_diagonal_(7)
    tensor([[7., 0., 0.],
            [0., 7., 0.]])
    """
    shape, strides, value = input._shape, input._layout.strides, number_of(fill_value)
    if len(shape) < 2:
        raise RuntimeError("dimensions must larger than 1")
    if len(shape) > 2 and len(set(shape)) > 1:
        raise RuntimeError("all dimensions of input must be of equal length")
    offset, step = input._layout.offset, sum(strides)
    # With `wrap`, whole diagonals follow each other with a row between, and a shorter one ends.
    period = shape[1] + 1
    whole = (shape[0] - 1) // period if wrap and shape[0] else 0
    if whole:
        input.as_strided((whole, shape[1]), (period * strides[0], step), offset).fill_(value)
    length = min(shape[0] - whole * period, shape[1])
    input.as_strided((length,), (step,), offset + whole * period * strides[0]).fill_(value)
    return input
