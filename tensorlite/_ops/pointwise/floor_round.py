"""Rounding floats, and stepping from one to the next."""

from __future__ import annotations

from functools import partial
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged, zero_gradient
from ..._core import dtypes, errors
from ..._core.dtypes import DType
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..._kernels.blocks import Kernel
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import FLOATING, NUMERIC, TWO_FLOATS, promoted
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = [
    "ceil", "ceil_", "fix", "fix_", "floor", "floor_", "frac", "frac_", "nextafter", "round",
    "round_", "trunc", "trunc_",
]  # fmt: skip


def _to_whole(name: str, ufunc: np.ufunc, input: Tensor, out: Tensor | None) -> Tensor:
    # An integer is whole already, and NumPy would make a float of it.
    kernel = ufunc if input._dtype.is_floating_point else np.positive
    result = pointwise(name, kernel, NUMERIC, (input,), out)
    if tracking(input):
        record(result, f"{name.capitalize()}Backward0", (input, zero_gradient))
    return result


@light_op
def floor(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Round down."""
    return _to_whole("floor", np.floor, input, out)


@light_op
def ceil(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Round up."""
    return _to_whole("ceil", np.ceil, input, out)


@light_op
def trunc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Round toward zero."""
    return _to_whole("trunc", np.trunc, input, out)


@light_op
def round(input: Tensor, *, decimals: int | None = None, out: Tensor | None = None) -> Tensor:
    """Round to the nearest whole number, or to `decimals` places. A tie goes to the even one.

    >>> torch.round(torch.tensor([0.5, 1.5, 2.5]))
    tensor([0., 2., 2.])
    """
    if decimals is None:
        return _to_whole("round", np.rint, input, out)
    kernel = partial(elementwise.round_to, decimals=index(decimals))
    result = pointwise("round", kernel, FLOATING, (input,), out)
    if tracking(input):
        record(result, "RoundBackward1", (input, zero_gradient))
    return result


@light_op
def round_(input: Tensor, *, decimals: int | None = None) -> Tensor:
    """`round`, in place."""
    return update_directly(round, input, decimals=decimals)


@light_op
def frac(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """What `trunc` cuts off."""
    result = pointwise("frac", lambda x: x - np.trunc(x), FLOATING, (input,), out)
    if tracking(input):
        record(result, "FracBackward0", (input, unchanged))
    return result


_NARROW_STEPS: dict[DType, Kernel] = {
    dtypes.float16: lambda x, toward: np.nextafter(x.astype(np.float16), toward.astype(np.float16)),
    dtypes.bfloat16: elementwise.next_bfloat16,
}


@light_op
def nextafter(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The float next to `input`, in the direction of `other`."""
    dtype = promoted(input, other)
    if dtype._codec is not None and dtype not in _NARROW_STEPS:
        raise errors.unsupported_dtype("nextafter", dtype)
    kernel = _NARROW_STEPS.get(dtype, np.nextafter)
    result = pointwise("nextafter", kernel, TWO_FLOATS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "NextafterBackward0",
            (input, lambda grad, a, b: grad.where(a != b, 0), input, other),
            (other, zero_gradient),
        )
    return result


floor_ = unary_in_place(floor)
ceil_ = unary_in_place(ceil)
trunc_ = unary_in_place(trunc)
frac_ = unary_in_place(frac)
nextafter_ = binary_in_place(nextafter)

fix, fix_ = trunc, trunc_
