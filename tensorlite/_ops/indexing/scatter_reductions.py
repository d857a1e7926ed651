"""`scatter_reduce`: combining the values that an index sends to each place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record_jointly, tracking
from ..._core import dtypes, errors
from ..._core.layout import row_major
from ..._core.shape import wrap_dim
from ..._dispatch import op
from ..writes import deliver_exactly, update
from .gather_scatter import gather, padded, scatter, scatter_add, write_scattered

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

__all__ = ["scatter_reduce"]

_COMBINERS: dict[str, np.ufunc] = {
    "sum": np.add, "mean": np.add, "prod": np.multiply, "amax": np.maximum, "amin": np.minimum,
    "max": np.maximum, "min": np.minimum,
}  # fmt: skip


@op
def scatter_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor:
    """Like `scatter`, but combining by "sum", "prod", "mean", "amax" or "amin".

    Without `include_self`, a place that the index names forgets its own value first.

    >>> groups, scores = torch.tensor([0, 1, 0]), torch.tensor([-3.0, 5.0, -1.0])
    >>> torch.zeros(2).scatter_reduce(0, groups, scores, "amax", include_self=False)
    tensor([-1.,  5.])
    """
    how, dim, shape = _combiner(reduce), wrap_dim(dim, len(input._shape)), src._shape
    result = write_scattered(input, dim, index, src, how, False, include_self)
    if reduce == "mean":
        result = _divided(result, _counts(input, dim, index, include_self))
    if tracking(input, src):

        def rule(grads: Sequence[Tensor], needed: object, *saved: Tensor) -> Grads:
            for_input, for_src = _reduction_grads(reduce, dim, include_self, grads[0], *saved)
            if not include_self:
                for_input = scatter(for_input, dim, saved[1], 0)
            return for_input, padded(for_src, shape)

        name = "ScatterReduceBackward0"
        record_jointly([result], name, (input, src), rule, input, index, src, result)
    return deliver_exactly(result, out)


@op
def scatter_reduce_(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`scatter_reduce`, in place."""
    overlaps = input._shares_buffer(src) or input._shares_buffer(index)
    if reduce == "mean" or overlaps or tracking(input, src):  # a write would come too early
        return update(scatter_reduce, input, dim, index, src, reduce, include_self=include_self)
    how, dim = _combiner(reduce), wrap_dim(dim, len(input._shape))
    return write_scattered(input, dim, index, src, how, True, include_self)


def _combiner(reduce: str) -> np.ufunc:
    if reduce not in _COMBINERS:
        raise RuntimeError(
            f"reduce argument must be either sum, prod, mean, amax or amin, got {reduce}"
        )
    return _COMBINERS[reduce]


def _counts(input: Tensor, dim: int, index: Tensor, include_self: bool) -> Tensor:
    """How many values each place's mean is over."""
    start = input._empty(row_major(input._shape), dtypes.int64, input._device)
    return write_scattered(start.fill_(include_self), dim, index, 1, np.add, True).clamp(min=1)


def _divided(sums: Tensor, counts: Tensor) -> Tensor:
    if sums._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("scatter_reduce mean", dtypes.bool_)
    if sums._dtype.is_floating_point:
        return sums / counts
    return sums._from_values(sums._array // counts._array, sums._dtype)


def _reduction_grads(
    reduce: str, dim: int, include_self: bool, grad: Tensor, *saved: Tensor
) -> tuple[Tensor, Tensor]:
    """The gradients of `scatter_reduce` for its input and for the part of `src` that it used."""
    input, index, src, result = saved
    if index.numel() == 0:
        return grad, gather(grad, dim, index)
    src = src.view(src._shape or (1,))[tuple(map(slice, index._shape or (1,)))].view(index._shape)
    if reduce in ("sum", "mean"):
        share = grad if reduce == "sum" else grad / _counts(input, dim, index, include_self)
        return share, gather(share, dim, index)
    if reduce == "prod":
        ones = grad.new_ones(grad._shape)
        outer = grad * (input if include_self else ones)
        for_src = gather(outer, dim, index) * _product_of_others_sent(ones, dim, index, src)
        return grad * scatter_reduce(ones, dim, index, src, "prod"), for_src
    # The values that tie for the extreme share its gradient.
    input_won = input.eq(result).to(grad._dtype)
    src_won = src.eq(gather(result, dim, index)).to(grad._dtype)
    share = grad / scatter_add(input_won, dim, index, src_won)
    return share * input_won, gather(share, dim, index) * src_won


def _product_of_others_sent(ones: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """For each value, the product of the others sent to its place, without dividing by zero."""

    def sum_of_others(values: Tensor) -> Tensor:
        return gather(scatter_add(ones * 0, dim, index, values), dim, index) - values

    is_zero = src.eq(0)
    safe = src.masked_fill(is_zero, 1)
    others = gather(scatter_reduce(ones, dim, index, safe, "prod"), dim, index) / safe
    zeros = sum_of_others(is_zero.to(src._dtype))
    # A lone zero among the others makes the product 0, but still has a slope.
    return others * (zeros.eq(0) + zeros.eq(1) * sum_of_others(src * is_zero))
