"""Statistics that depend on the order of the values: medians, modes and quantiles."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from operator import index
from typing import TYPE_CHECKING, overload

import numpy as np

from ..._autograd.graph import known_as, record, tracking
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import as_number
from ..._core.devices import move, off_gpu
from ..._dispatch import light_op, op
from ..._kernels import selection
from ..._kernels.lines import map_lines
from ..results import ValuesAndIndices
from ..writes import deliver_exactly, deliver_named
from . import results
from .driver import from_host, over_dims, over_one_dim, pick_one, share_among_ties

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["kthvalue", "median", "mode", "nanmedian", "nanquantile", "quantile"]

_INTERPOLATIONS = ("linear", "lower", "higher", "midpoint", "nearest")


def _median_of_all(name: str, input: Tensor) -> Tensor:
    values = input._numbers.ravel()
    if input._dtype is dtypes.bool_ and values.size:
        raise errors.unsupported_dtype("median_cpu", input._dtype)
    is_number = values == values
    numbers = values.copy() if is_number.all() else values[is_number]
    if numbers.size and (name == "nanmedian" or numbers.size == values.size):
        middle = (numbers.size - 1) // 2
        numbers.partition(middle)
        result = input._from_values(numbers[middle].copy(), input._dtype)
    else:
        result = from_host(input, np.array(np.nan), input._dtype)
    if tracking(input):
        over = over_dims(input, None, False)
        record(result, f"{name.title()}Backward0", (input, share_among_ties, input, result, over))
    return result


def _median(
    named: type[ValuesAndIndices],
    input: Tensor,
    dim: int | None,
    keepdim: bool,
    out: Sequence[Tensor] | None,
) -> Tensor | ValuesAndIndices:
    name = named.__name__
    if dim is None:
        if keepdim or out is not None:
            raise TypeError(f"{name}() takes 'keepdim' and 'out' only together with a dim")
        return _median_of_all(name, input)
    over = over_one_dim(input, dim, keepdim)
    over.need_elements(name)
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("median_out", input._dtype)
    locate = partial(map_lines, partial(selection.position_of_median, skip_nan=name != "median"))
    return deliver_named(named, pick_one(input, over, locate, f"{name.title()}Backward1"), out)


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> ValuesAndIndices: ...
@op
def median(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
) -> Tensor | ValuesAndIndices:
    """The middle value, or the lower of the middle two. With a dim, also its indexes.

    >>> torch.tensor([4, 1, 3, 2]).median()
    tensor(2)
    """
    return _median(results.median, input, dim, keepdim, out)


@overload
def nanmedian(input: Tensor) -> Tensor: ...
@overload
def nanmedian(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> ValuesAndIndices: ...
@op
def nanmedian(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
) -> Tensor | ValuesAndIndices:
    """The `median` of the elements that are not NaN."""
    return _median(results.nanmedian, input, dim, keepdim, out)


@light_op
def kthvalue(
    input: Tensor,
    k: int,
    dim: int = -1,
    keepdim: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
) -> results.kthvalue:
    """The `k`-th smallest value along `dim`, counting from 1, and its index."""
    over, k = over_one_dim(input, index(dim), keepdim), index(k)
    over.need_elements("kthvalue")
    if not 1 <= k <= over.count:
        raise RuntimeError(
            f"kthvalue(): selected number k out of range for dimension {sum(over.dims)}"
        )
    if input._shape and input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("kthvalue_cpu", input._dtype)
    pair = pick_one(input, over, partial(selection.kth_position, k=k - 1), "KthvalueBackward0")
    return deliver_named(results.kthvalue, pair, out)


@light_op
def mode(
    input: Tensor, dim: int = -1, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> results.mode:
    """The most frequent value along `dim`, the smallest if there are several, and its index.

    >>> torch.tensor([3, 1, 3, 2]).mode().values
    tensor(3)
    """
    over, device = over_one_dim(input, index(dim), keepdim), input._device
    over.need_elements("mode")

    def locate(lines: np.ndarray, dim: int) -> np.ndarray:
        return move(selection.mode_position(off_gpu(lines), dim), device)

    return deliver_named(results.mode, pick_one(input, over, locate, "ModeBackward0"), out)


def _fractions(name: str, input: Tensor, q: Operand) -> Tensor:
    """`q` as a tensor of `input`'s dtype, once both are checked."""
    if not input._layout.numel:
        raise RuntimeError(f"{name}() input tensor must be non-empty")
    if input._dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"{name}() input tensor must be either float or double dtype")
    if not isinstance(q, TensorBase):
        if not 0 <= as_number(q) <= 1:
            raise RuntimeError(f"{name}() q must be in the range [0, 1] but got {q}")
        return from_host(input, np.array(q, np.float64), input._dtype)
    if len(q._shape) > 1:
        raise RuntimeError(f"{name}() q must be a scalar or 1D tensor")
    if q._dtype is not input._dtype:
        raise RuntimeError(f"{name}() q tensor must be same dtype as the input tensor")
    if not ((q >= 0) & (q <= 1)).all():
        raise RuntimeError(f"{name}() q values must be in the range [0, 1]")
    return q


def _quantile(
    name: str,
    input: Tensor,
    q: Operand,
    dim: int | None,
    keepdim: bool,
    interpolation: str,
    out: Tensor | None,
) -> Tensor:
    q, over = _fractions(name, input, q), over_one_dim(input, dim, keepdim)
    if interpolation not in _INTERPOLATIONS:
        raise RuntimeError(
            f"{name}() interpolation must be one of linear, lower, higher, midpoint or nearest, "
            f"but got {interpolation}"
        )
    lines = input.movedim(over.dims[0], -1) if len(over.dims) == 1 else input
    ordered = lines.reshape(*over.result_shape, over.count).sort().values
    last = (~ordered.isnan()).sum(-1, True) - 1  # NaN sorts after every number
    ranks = q * last.clamp(min=0)
    if name == "quantile":
        ranks = ranks.masked_fill(last < over.count - 1, over.count - 1)

    def at(places: Tensor) -> Tensor:
        # In float32, the rank of the last element of a very long line can round up.
        return ordered.gather(-1, places.long().clamp(max=over.count - 1))

    below, above = ranks.floor(), ranks.ceil()
    if interpolation == "linear":
        values = at(below).lerp(at(above), ranks - below.detach())
    elif interpolation == "midpoint":
        values = at(below).lerp(at(above), 0.5)
    else:
        values = at({"lower": below, "higher": above, "nearest": ranks.round()}[interpolation])
    if q._shape:
        values = values.unsqueeze(0).transpose(0, -1)
    result = known_as(values.squeeze(-1), "SqueezeBackward4")
    return result if out is None else deliver_exactly(result.contiguous(), out)


@light_op
def quantile(
    input: Tensor,
    q: Operand,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """The value below which the fraction `q` of the data lies. A 1-d `q` adds a first dim.

    Between two elements, `interpolation` is "linear", "lower", "higher", "midpoint" or "nearest".

    >>> torch.tensor([4.0, 1.0, 3.0, 2.0]).quantile(torch.tensor([0.5, 1.0]))
    tensor([2.5000, 4.0000])
    """
    return _quantile("quantile", input, q, dim, keepdim, interpolation, out)


@light_op
def nanquantile(
    input: Tensor,
    q: Operand,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """The `quantile` of the elements that are not NaN."""
    return _quantile("nanquantile", input, q, dim, keepdim, interpolation, out)
