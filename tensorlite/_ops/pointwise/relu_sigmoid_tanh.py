"""The activations that are tensor ops too. Each has a one-pass op for its gradient."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking, zero_gradient
from ..._core.dtypes import Kind
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..writes import update_directly
from .driver import pointwise, transcendental
from .dtype_rules import FLOATING, TO_FLOAT, DTypeRule, is_bool
from .in_place import unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["relu", "relu_", "sigmoid", "sigmoid_", "tanh", "tanh_"]


def _refuse_bool(operands: Sequence[Operand]) -> None:
    if is_bool(operands[0]):
        raise RuntimeError("Boolean inputs not supported for relu")


_RELU = DTypeRule(Kind.INTEGER, Kind.FLOAT, check=_refuse_bool)


def _relu(input: Tensor, out: Tensor | None = None) -> Tensor:
    result = pointwise("relu", elementwise.relu, _RELU, (input,), out)
    if tracking(input):
        record(result, "ReluBackward0", (input, _relu_rule, result))
    return result


@light_op
def relu(input: Tensor) -> Tensor:
    """Negative elements become 0. The gradient at 0 is 0.

    >>> torch.relu(torch.tensor([-1.0, 2.0]))
    tensor([0., 2.])
    """
    return _relu(input)


@light_op
def relu_(input: Tensor) -> Tensor:
    """`relu`, in place."""
    return update_directly(_relu, input)


def _relu_rule(grad: Tensor, y: Tensor) -> Tensor:
    result = pointwise("relu", elementwise.where_positive, FLOATING, (grad, y))
    if tracking(grad, y):
        record(result, "ThresholdBackwardBackward0", (grad, _relu_rule, y), (y, zero_gradient))
    return result


@light_op
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / (1 + exp(-input))`.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.sigmoid(torch.tensor([0.0, 2.0]))
    tensor([0.5000, 0.8808])
    """
    result = pointwise("sigmoid", elementwise.sigmoid, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "SigmoidBackward0", (input, _sigmoid_rule, result))
    return result


def _sigmoid_rule(grad: Tensor, y: Tensor) -> Tensor:
    result = pointwise("sigmoid", lambda g, y: g * (1 - y) * y, FLOATING, (grad, y))
    if tracking(grad, y):
        record(
            result,
            "SigmoidBackwardBackward0",
            (grad, _sigmoid_rule, y),
            (y, lambda outer, g, y: outer * g * (1 - 2 * y), grad, y),
        )
    return result


@light_op
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.tanh(torch.tensor([0.0, 1.0]))
    tensor([0.0000, 0.7616])
    """
    result = transcendental("tanh", elementwise.tanh, input, out)
    if tracking(input):
        record(result, "TanhBackward0", (input, _tanh_rule, result))
    return result


def _tanh_rule(grad: Tensor, y: Tensor) -> Tensor:
    result = pointwise("tanh", elementwise.times_tanh_derivative, FLOATING, (grad, y))
    if tracking(grad, y):
        record(
            result,
            "TanhBackwardBackward0",
            (grad, _tanh_rule, y),
            (y, lambda outer, g, y: outer * (-2 * y * g), grad, y),
        )
    return result


sigmoid_ = unary_in_place(sigmoid)
tanh_ = unary_in_place(tanh)
