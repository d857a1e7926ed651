"""Holding elements between bounds. An element on a bound keeps its gradient."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core.base import TensorBase
from ..._core.casting import Number
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..._kernels.blocks import Kernel
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import ANY, NUMERIC, TO_FLOAT, DTypeRule, check_fits, scalar_of

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["clamp", "clamp_", "clamp_max", "clamp_max_", "clamp_min", "clamp_min_", "clip", "clip_"]


# With tensors for bounds, and with numbers.
_NODE_NAMES = {
    "clamp": ("ClampBackward0", "ClampBackward1"),
    "clamp_min": ("ClampMinBackward1", "ClampMinBackward0"),
    "clamp_max": ("ClampMaxBackward1", "ClampMaxBackward0"),
}
_NOT_NUMBERS = (TensorBase, type(None))


def _clamp(
    name: str, input: Tensor, low: Operand | None, high: Operand | None, out: Tensor | None
) -> Tensor:
    if low is None and high is None:
        raise RuntimeError(f"torch.{name}: At least one of 'min' or 'max' must not be None")
    has_numbers = not (isinstance(low, _NOT_NUMBERS) and isinstance(high, _NOT_NUMBERS))
    if has_numbers:
        result = _between_numbers(name, input, _as_number(low), _as_number(high), out)
    else:
        result = _between(
            name, NUMERIC if low is not None and high is not None else ANY, input, low, high, out
        )
    if tracking(input, low, high):
        record(
            result,
            _NODE_NAMES[name][has_numbers],
            (input, _inside_rule, input, low, high),
            (low, _low_rule, input, low, high),
            (high, _high_rule, input, low, high),
        )
    return result


def _as_number(bound: Operand | None) -> Number | None:
    if bound is None or type(bound) is float or type(bound) is int:
        return bound
    if isinstance(bound, TensorBase) and (bound._shape or bound.requires_grad):
        raise TypeError("clamp(): 'min' and 'max' must both be numbers or both be tensors")
    return scalar_of(bound)


def _between_numbers(
    name: str, input: Tensor, low: Number | None, high: Number | None, out: Tensor | None
) -> Tensor:
    bounds = [bound for bound in (low, high) if bound is not None]
    for bound in bounds:
        check_fits(bound, input, *bounds)
    if not (input._dtype.is_floating_point or type(low) is float or type(high) is float):
        return _between(name, NUMERIC, input, low, high, out)
    # `clip` with two numbers is several times faster than `maximum` with one.
    start = -math.inf if low is None else float(low)
    stop = math.inf if high is None else float(high)
    return pointwise(name, lambda x: x.clip(start, stop), TO_FLOAT, (input,), out)


def _between(
    name: str,
    rule: DTypeRule,
    input: Tensor,
    low: Operand | None,
    high: Operand | None,
    out: Tensor | None,
) -> Tensor:
    bounds = [bound for bound in (low, high) if bound is not None]
    kernel: Kernel = (
        np.minimum if low is None else np.maximum if high is None else elementwise.clamp
    )
    return pointwise(name, kernel, rule, (input, *bounds), out)


def _inside_rule(grad: Tensor, x: Tensor, low: Operand | None, high: Operand | None) -> Tensor:
    if low is not None:
        grad = grad.where(x >= low, 0)
    return grad if high is None else grad.where(x <= high, 0)


def _low_rule(grad: Tensor, x: Tensor, low: Tensor, high: Tensor | None) -> Tensor:
    return grad.where(x < low if high is None else (x < low) & (low < high), 0)


def _high_rule(grad: Tensor, x: Tensor, low: Tensor | None, high: Tensor) -> Tensor:
    return grad.where(x > high if low is None else (x > high) | (high < low), 0)


@light_op
def clamp(
    input: Tensor,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Each element, held between `min` and `max`. If they cross, `max` wins.

    >>> torch.tensor([-5, 100, 300]).clamp(0, 255)
    tensor([  0, 100, 255])
    """
    return _clamp("clamp", input, min, max, out)


@light_op
def clamp_(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """`clamp`, in place."""
    return update_directly(clamp, input, min, max)


@light_op
def clamp_min(input: Tensor, min: Operand, *, out: Tensor | None = None) -> Tensor:
    """Each element, but at least `min`."""
    return _clamp("clamp_min", input, min, None, out)


@light_op
def clamp_min_(input: Tensor, min: Operand) -> Tensor:
    """`clamp_min`, in place."""
    return update_directly(clamp_min, input, min)


@light_op
def clamp_max(input: Tensor, max: Operand, *, out: Tensor | None = None) -> Tensor:
    """Each element, but at most `max`."""
    return _clamp("clamp_max", input, None, max, out)


@light_op
def clamp_max_(input: Tensor, max: Operand) -> Tensor:
    """`clamp_max`, in place."""
    return update_directly(clamp_max, input, max)


clip, clip_ = clamp, clamp_
