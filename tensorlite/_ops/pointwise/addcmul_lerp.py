"""Ops that blend three tensors in one pass, as optimisers do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking, unchanged
from ..._core.base import TensorBase
from ..._core.casting import Number, as_number
from ..._core.dtypes import Kind
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..._kernels.blocks import Kernel
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import DTypeRule, check_fits, promoted, scalar_of

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["addcdiv", "addcmul", "lerp"]

_BLEND = DTypeRule(Kind.INTEGER, Kind.FLOAT, tensors=3, exact_scalar=True)
_LERP = DTypeRule(Kind.FLOAT, tensors=2, exact_scalar=True)


def _blend(
    name: str, kernel: Kernel, tensors: Sequence[Tensor], value: Number, out: Tensor | None
) -> Tensor:
    dtype = promoted(*tensors)
    check_fits(value, *tensors, narrow_overflows=True)
    return pointwise(name, kernel, _BLEND, (*tensors, value), out, dtype=dtype)


@light_op
def addcmul(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
    value = scalar_of(value)
    result = _blend("addcmul", elementwise.add_product, (input, tensor1, tensor2), value, out)
    if tracking(input, tensor1, tensor2):
        record(
            result,
            "AddcmulBackward0",
            (input, unchanged),
            (tensor1, lambda grad, b: grad * (b * value), tensor2),
            (tensor2, lambda grad, a: grad * (a * value), tensor1),
        )
    return result


@light_op
def addcmul_(
    input: Tensor,
    tensor1: Operand,
    tensor2: Tensor,
    last: Tensor | None = None,
    *,
    value: Number = 1,
) -> Tensor:
    """`addcmul`, in place. Older lessons write `x.addcmul_(value, a, b)`, which works too."""
    if last is not None:
        value, tensor1, tensor2 = scalar_of(tensor1), tensor2, last
    return update_directly(addcmul, input, tensor1, tensor2, value=value)


@light_op
def addcdiv(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
    if not (tensor1._dtype.is_floating_point or tensor2._dtype.is_floating_point):
        raise RuntimeError(
            "Integer division with addcdiv is no longer supported: "
            "write input + value * tensor1 / tensor2, or use // for a whole quotient."
        )
    value = scalar_of(value)
    result = _blend("addcdiv", elementwise.add_quotient, (input, tensor1, tensor2), value, out)
    if tracking(input, tensor1, tensor2):
        record(
            result,
            "AddcdivBackward0",
            (input, unchanged),
            (tensor1, lambda grad, b: grad * (value / b), tensor2),
            (tensor2, lambda grad, a, b: -grad * (value * a / (b * b)), tensor1, tensor2),
        )
    return result


@light_op
def addcdiv_(
    input: Tensor,
    tensor1: Operand,
    tensor2: Tensor,
    last: Tensor | None = None,
    *,
    value: Number = 1,
) -> Tensor:
    """`addcdiv`, in place. Older lessons write `x.addcdiv_(value, a, b)`, which works too."""
    if last is not None:
        value, tensor1, tensor2 = scalar_of(tensor1), tensor2, last
    return update_directly(addcdiv, input, tensor1, tensor2, value=value)


@light_op
def lerp(input: Tensor, end: Tensor, weight: Operand, *, out: Tensor | None = None) -> Tensor:
    """The point that is `weight` of the way from `input` to `end`.

    >>> torch.lerp(torch.tensor([0.0, 10.0]), torch.tensor([4.0, 20.0]), 0.25)
    tensor([ 1.0000, 12.5000])
    """
    _check_same_dtype(input, end, "end")
    if not isinstance(weight, TensorBase):
        weight = as_number(weight)
    elif weight._shape:
        _check_same_dtype(input, weight, "weight")
    operands = (input, end, weight)
    result = pointwise("lerp", elementwise.lerp, _LERP, operands, out, dtype=input._dtype)
    if tracking(*operands):
        record(
            result,
            "LerpBackward1" if isinstance(weight, TensorBase) else "LerpBackward0",
            (input, lambda grad, w: grad * (1 - w), weight),
            (end, lambda grad, w: grad * w, weight),
            (weight, lambda grad, a, b: grad * (b - a), input, end),
        )
    return result


def _check_same_dtype(input: Tensor, other: Tensor, name: str) -> None:
    if other._dtype is not input._dtype:
        raise RuntimeError(
            f"expected dtype {input._dtype} for `{name}` but got dtype {other._dtype}"
        )


@light_op
def lerp_(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """`lerp`, in place."""
    return update_directly(lerp, input, end, weight)
