"""Sums, extremes, statistics and sorting. Sums keep the dtype, and indexes are U32."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.layout import remembered
from .._core.shape import Shape as Ints
from .._kernels import sums
from .._kernels.blocks import BLOCK_SIZE
from .._kernels.quiet import quiet
from .._ops.reductions.driver import Reduction
from .._tensor import Tensor as Core
from ._dtype import converted, widened
from ._elementwise import reciprocal, scaled, sqr
from ._errors import Error, divided_by_zero, needs_floats
from ._graph import record
from ._layout import is_row_major
from ._operands import check_computable, check_contiguous, read_flag
from ._shape import Dim, Dims, read_dim, read_dims
from ._views import without_dims

if TYPE_CHECKING:
    from ._tensor import Tensor


_reduction = remembered(Reduction)
_U32 = dtypes.uint32._stored


def _sum(t: Tensor, dims: Ints | None, keepdim: bool) -> Tensor:
    """`dims` of None is all of them."""
    core = t._core
    check_computable("map1", core._dtype)
    if dims == ():
        return t.force_contiguous()
    if t._step and not keepdim:  # two nodes in Candle's graph
        return without_dims(_sum(t, dims, True), dims or tuple(range(len(core._shape))))
    over = _reduction(core._shape, dims, keepdim)
    result = t._computed(quiet().run(_add_up, core, over))
    if t._step:
        record(result, (t, over.spread))
    return result


def _add_up(core: Core, over: Reduction) -> Core:
    return over.result(core, over.fold(sums.total, core))


def sum(t: Tensor, dims: Dims) -> Tensor:
    """Add up along `dims`. The dtype is kept, so a U8 mask overflows at 256.

    >>> torch.candle.Tensor.new([[1., 2.], [3., 4.]]).sum(0)
    Tensor[4, 6; f32]
    """
    return _sum(t, read_dims("sum", dims, t._core._shape), False)


def sum_keepdim(t: Tensor, dims: Dims) -> Tensor:
    """`sum`, leaving each of `dims` with size 1."""
    return _sum(t, read_dims("sum", dims, t._core._shape), True)


def sum_all(t: Tensor) -> Tensor:
    """The sum of all the elements, as a scalar."""
    return _sum(t, None, False)


def _mean(t: Tensor, dims: Ints | None, keepdim: bool) -> Tensor:
    core = t._core
    if dims == ():
        return scaled(_sum(t, dims, keepdim), 1.0)
    over = _reduction(core._shape, dims, keepdim)
    if over.count != 1 and not core._dtype.is_floating_point:
        raise needs_floats("mean", "on integers Candle gives only zeros")
    return scaled(_sum(t, dims, keepdim), reciprocal(over.count))


def mean(t: Tensor, dims: Dims) -> Tensor:
    """The sum along `dims`, times one over their number of elements."""
    return _mean(t, read_dims("mean", dims, t._core._shape), False)


def mean_keepdim(t: Tensor, dims: Dims) -> Tensor:
    """`mean`, leaving each of `dims` with size 1."""
    return _mean(t, read_dims("mean-keepdim", dims, t._core._shape), True)


def mean_all(t: Tensor) -> Tensor:
    """The mean of all the elements, as a scalar."""
    return _mean(t, None, False)


def _read_search(op: str, t: Tensor, dim: Dim) -> tuple[Core, int]:
    """What a search for an extreme runs on: a NaN wins in position 0, and loses anywhere else."""
    core = t._core
    shape = core._shape
    dim = read_dim(op, dim, shape)
    if 0 in shape:
        raise Error("empty tensor for reduce")
    if core._layout.strides[dim] == 0 and is_row_major(core._layout):
        raise divided_by_zero()  # Candle divides by the stride, which a broadcast has made 0
    if core._dtype._codec:
        check_computable("map1any", core._dtype)
        core = converted(core, dtypes.float32)
    values = core._array
    # Both give NaN if there is one. On a small array `argmax` starts up much faster.
    is_small = type(values) is np.ndarray and values.size <= BLOCK_SIZE
    if math.isnan(values.item(values.argmax()) if is_small else values.max()):
        first = core.narrow(dim, 0, 1)
        core = core.where(~(core.isnan() | first.isnan()), first)
    return core, dim


def _extreme(op: str, t: Tensor, dim: Dim, keepdim: bool) -> Tensor:
    if t._step and not keepdim:  # two nodes in Candle's graph
        return _extreme(op, t, dim, True).squeeze(dim)
    core, dim = _read_search(op, t, dim)
    values = core.amax(dim, keepdim) if op == "max" else core.amin(dim, keepdim)
    result = t._computed(converted(values, t._core._dtype))
    if t._step:
        record(result, (t, _to_every_tie, t._core, result._core))
    return result


def _to_every_tie(grad: Core, x: Core, extreme: Core) -> Core:
    return grad * (x == extreme)


def _position(op: str, t: Tensor, dim: Dim, keepdim: bool) -> Tensor:
    core, dim = _read_search(op, t, dim)
    found = (core.argmax if op == "argmax" else core.argmin)(dim, keepdim)._array
    return t._wrap(core._new(found.astype(_U32), dtypes.uint32))


def max(t: Tensor, dim: Dim) -> Tensor:
    """The largest values along one dim, without their indexes."""
    return _extreme("max", t, dim, False)


def min(t: Tensor, dim: Dim) -> Tensor:
    """The smallest values along one dim, without their indexes."""
    return _extreme("min", t, dim, False)


def max_keepdim(t: Tensor, dim: Dim) -> Tensor:
    """`max`, leaving `dim` with size 1."""
    return _extreme("max", t, dim, True)


def min_keepdim(t: Tensor, dim: Dim) -> Tensor:
    """`min`, leaving `dim` with size 1."""
    return _extreme("min", t, dim, True)


def _extreme_of_all(op: str, t: Tensor) -> Tensor:
    if not t._core._shape:
        return t.clone()
    return _extreme(op, t.flatten_all(), 0, False)


def max_all(t: Tensor) -> Tensor:
    """The largest element, as a scalar."""
    return _extreme_of_all("max", t)


def min_all(t: Tensor) -> Tensor:
    """The smallest element, as a scalar."""
    return _extreme_of_all("min", t)


def argmax(t: Tensor, dim: Dim) -> Tensor:
    """The U32 index of the first largest value along one dim."""
    return _position("argmax", t, dim, False)


def argmin(t: Tensor, dim: Dim) -> Tensor:
    """The U32 index of the first smallest value along one dim."""
    return _position("argmin", t, dim, False)


def argmax_keepdim(t: Tensor, dim: Dim) -> Tensor:
    """`argmax`, leaving `dim` with size 1."""
    return _position("argmax", t, dim, True)


def argmin_keepdim(t: Tensor, dim: Dim) -> Tensor:
    """`argmin`, leaving `dim` with size 1."""
    return _position("argmin", t, dim, True)


def var_keepdim(t: Tensor, dim: Dim) -> Tensor:
    """`var`, leaving `dim` with size 1."""
    dim = read_dim("var", dim, t._core._shape)
    # Integers skip the mean, so that they reach the panic in `sqr` as they do in Candle.
    deviations = t.broadcast_sub(mean_keepdim(t, dim)) if t.dtype().is_float() else t
    return sum_keepdim(sqr(deviations), dim) / (t.dim(dim) - 1)


def var(t: Tensor, dim: Dim) -> Tensor:
    """The variance along one dim, dividing by n - 1."""
    return var_keepdim(t, dim).squeeze(dim)


def log_sum_exp(t: Tensor, dims: Dims) -> Tensor:
    """`log(sum(exp(t)))` along `dims`, with the maximum taken out so that nothing overflows."""
    along = read_dims("log-sum-exp", dims, t._core._shape)
    if not along:
        return t.clone()
    largest = t
    for dim in along:
        largest = max_keepdim(largest, dim)
    total = sum(t.broadcast_sub(largest).exp(), along)
    return total.log() + without_dims(largest, along)


def norm(t: Tensor) -> Tensor:
    """The square root of the sum of all the squares, as a scalar."""
    if t.dtype().is_int():
        raise Error("norm not supported for integer dtypes")
    return sum_all(sqr(t)).sqrt()


def _sorting_order(op: str, t: Tensor, asc: bool) -> Tensor:
    core, descending = t._core, not read_flag(op, asc)
    check_contiguous(op, core)
    if not core._shape:
        raise Error("empty last-dim in arg-sort")
    check_computable("argsort", core._dtype)
    values = widened(core)
    order = values.argsort(dim=-1, descending=descending, stable=True)
    if values._dtype.is_floating_point and (is_nan := values.isnan()).any():
        # Rust's sort moves nothing past a NaN, so each run between NaNs is sorted by itself.
        runs = 2 * is_nan.cumsum(-1) - is_nan.long()
        order = order.gather(-1, runs.gather(-1, order).argsort(dim=-1, stable=True))
    return t._computed(converted(order, dtypes.uint32))


def arg_sort_last_dim(t: Tensor, asc: bool) -> Tensor:
    """The U32 indexes that sort the last dim. Equal elements keep their order, both ways."""
    return _sorting_order("arg_sort_last_dim", t, asc)


def sort_last_dim(t: Tensor, asc: bool) -> tuple[Tensor, Tensor]:
    """The values sorted along the last dim, and their U32 indexes."""
    order = _sorting_order("sort_last_dim", t, asc)
    return t.gather(order, -1), order
