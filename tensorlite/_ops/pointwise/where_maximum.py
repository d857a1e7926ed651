"""Ops that pick, for each element, one of several values."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.errors import warn
from ..._core.limits import FloatLimits
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import ANY, DTypeRule, check_fits, scalar_of

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["fmax", "fmin", "maximum", "minimum", "nan_to_num", "nan_to_num_", "where"]

_TWO_TENSORS = DTypeRule(tensors=2)


@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
@overload
def where(
    condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None = None
) -> Tensor: ...
@light_op
def where(
    condition: Tensor,
    input: Operand | None = None,
    other: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor | tuple[Tensor, ...]:
    """`input` where `condition` holds, else `other`. With no values: the indexes where it holds.

    Args:
        condition: a tensor of bools.
        input, other: tensors or numbers.
        out: a tensor to write the result into.

    The result is a new tensor, in the shape that the three broadcast to. It fails if they do not.

    >>> x = torch.tensor([-1.0, 2.0])
    >>> torch.where(x > 0, x, 0)
    tensor([0., 2.])
    """
    if input is None and other is None and out is None:
        return condition.nonzero(as_tuple=True)
    if input is None or other is None:
        raise TypeError("where() takes a condition alone, or with both `input` and `other`")
    if condition._dtype is not dtypes.bool_:
        condition = _as_condition(condition)
    for value in (input, other):
        if not isinstance(value, TensorBase):
            check_fits(scalar_of(value), input, other, narrow_overflows=True)
    operands = (condition, input, other)
    result = pointwise("where", elementwise.select, ANY, operands, out, leading_mask=True)
    if tracking(input, other):
        _record_choice(result, "WhereBackward0", input, other, condition)
    return result


def _as_condition(condition: Tensor) -> Tensor:
    if condition._dtype is not dtypes.uint8:
        raise RuntimeError(
            "where expected condition to be a boolean tensor, but got a tensor with dtype "
            f"{condition._dtype._label}"
        )
    warn("where received a uint8 condition: use a bool tensor")
    return condition.bool()


@light_op
def where_method(input: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, else `other`."""
    return where(condition, input, other)


@light_op
def maximum(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The larger of each pair, or NaN if either is. Equals share the gradient."""
    result = pointwise("maximum", np.maximum, _TWO_TENSORS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "MaximumBackward0",
            (input, _to_larger, input, other),
            (other, _to_larger, other, input),
        )
    return result


@light_op
def minimum(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The smaller of each pair, or NaN if either is. Equals share the gradient."""
    result = pointwise("minimum", np.minimum, _TWO_TENSORS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "MinimumBackward0",
            (input, _to_larger, other, input),
            (other, _to_larger, input, other),
        )
    return result


def _to_larger(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return where(a < b, 0, where(a == b, grad / 2, grad))


@light_op
def fmax(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`maximum`, but a number beats NaN."""
    result = pointwise("fmax", np.fmax, _TWO_TENSORS, (input, other), out)
    if tracking(input, other):
        _record_choice(result, "FmaxBackward0", input, other, (input >= other) | other.isnan())
    return result


@light_op
def fmin(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`minimum`, but a number beats NaN."""
    result = pointwise("fmin", np.fmin, _TWO_TENSORS, (input, other), out)
    if tracking(input, other):
        _record_choice(result, "FminBackward0", input, other, (input <= other) | other.isnan())
    return result


def _record_choice(
    result: Tensor, name: str, input: Operand, other: Operand, took_input: Tensor
) -> None:
    record(
        result,
        name,
        (input, lambda grad, mask: where(mask, grad, 0), took_input),
        (other, lambda grad, mask: where(mask, 0, grad), took_input),
    )


@light_op
def nan_to_num(
    input: Tensor,
    nan: float | None = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Replace NaN and the infinities: by default with 0 and the dtype's largest numbers."""
    dtype = input._dtype
    largest = FloatLimits(dtype).max if dtype.is_floating_point else 0
    for_nan, high, low = (
        float(default if given is None else scalar_of(given))
        for given, default in ((nan, 0), (posinf, largest), (neginf, -largest))
    )

    def replace(x: np.ndarray) -> np.ndarray:
        if x.dtype.kind != "f" or np.isfinite(x).all():
            return x.copy()
        return np.where(
            np.isnan(x), for_nan, np.where(x == np.inf, high, np.where(x == -np.inf, low, x))
        )

    result = pointwise("nan_to_num", replace, ANY, (input,), out)
    if tracking(input):
        record(result, "NanToNumBackward0", (input, lambda grad, x: grad * x.isfinite(), input))
    return result


@light_op
def nan_to_num_(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """`nan_to_num`, in place."""
    if not input._dtype.is_floating_point:
        return input
    return update_directly(nan_to_num, input, nan, posinf, neginf)
