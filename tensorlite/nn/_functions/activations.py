"""Activation functions. Each has a kernel for its values, and its slope in tensor ops."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..._autograd.graph import record, tracking
from ..._autograd.modes import mode
from ..._core.casting import as_number, checked_number
from ..._core.dtypes import FROM_NUMPY, DType
from ..._core.errors import warn
from ..._core.shape import wrap_dim
from ..._dispatch import light_op
from ..._kernels import activations as kernels
from ..._kernels.blocks import Kernel
from ..._kernels.elementwise import select
from ..._ops.pointwise.driver import pointwise
from ..._ops.pointwise.dtype_rules import FLOATING, NUMERIC, DTypeRule
from ..._ops.writes import update
from ..._placement import CROSSING
from ..._tensor import Tensor
from .common import require_float, shown_as

__all__ = [
    "celu", "elu", "gelu", "glu", "gumbel_softmax", "hardsigmoid", "hardswish", "hardtanh",
    "leaky_relu", "log_softmax", "logsigmoid", "mish", "prelu", "relu", "relu6", "relu_", "selu",
    "sigmoid", "silu", "softmax", "softmin", "softplus", "softsign", "tanh", "tanhshrink",
    "threshold",
]  # fmt: skip

_SELU_ALPHA = 1.6732632423543772
_SELU_SCALE = 1.0507009873554805
# PyTorch's in-place forms of these have a `grad_fn` of their own.
_RENUMBERED_IN_PLACE = ("Celu", "Elu", "LeakyRelu", "Threshold")

Rule = Callable[[Tensor, Tensor], Tensor]


def _activate(
    name: str,
    input: Tensor,
    kernel: Kernel,
    rule: Rule,
    inplace: bool = False,
    typing: DTypeRule = FLOATING,
) -> Tensor:
    """Run `kernel` on each element. `rule(grad, input)` is the gradient."""

    def activation(source: Tensor) -> Tensor:
        result = pointwise(name, kernel, typing, (source,))
        if tracking(source):
            number = int(inplace and name in _RENUMBERED_IN_PLACE)
            record(result, f"{name}Backward{number}", (source, rule, source))
        return result

    return update(activation, input) if inplace else activation(input)


def _fused(slope: Kernel, formula: Callable[[Tensor], Tensor]) -> Rule:
    """A rule that runs the kernel `slope`, unless a second derivative needs its `formula`."""

    def rule(grad: Tensor, input: Tensor) -> Tensor:
        if mode.recording:
            return grad * formula(input)
        return pointwise("backward", lambda grad, x: grad * slope(x), FLOATING, (grad, input))

    return rule


@light_op
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """`max(0, x)`.

    Args:
        input: the tensor.
        inplace: overwrite the input. Then `backward` fails if another op needed the old values.

    Unless `inplace`, the result is a new tensor of the same shape.

    >>> torch.nn.functional.relu(torch.tensor([-1.0, 2.0]))
    tensor([0., 2.])
    """
    return Tensor.relu_(input) if inplace else Tensor.relu(input)


@light_op
def relu_(input: Tensor) -> Tensor:
    """`relu`, in place."""
    return Tensor.relu_(input)


@light_op
def sigmoid(input: Tensor) -> Tensor:
    """`1 / (1 + exp(-x))`."""
    return Tensor.sigmoid(input)


@light_op
def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return Tensor.tanh(input)


@light_op
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """`x` where it is positive, and `negative_slope * x` elsewhere."""
    slope = float(negative_slope)
    return _activate(
        "LeakyRelu",
        input,
        lambda x: kernels.leaky_relu(x, slope),
        lambda grad, x: grad.where(x > 0, grad * slope),
        inplace,
    )


@light_op
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with a learnt slope: one in all, or one for each channel."""
    require_float("prelu_cpu", input)
    if weight._dtype is not input._dtype:
        raise RuntimeError(
            f"prelu: Type promoting not supported. Got {input._dtype._label} and "
            f"{weight._dtype._label}"
        )
    count, channels = weight.numel(), input.shape[1] if input.ndim > 1 else 1
    if count not in (1, channels) or weight.ndim > 1:
        raise RuntimeError(
            "Mismatch of parameter numbers and input channel size. Found parameter numbers = "
            f"{count} and channel size = {channels}."
        )
    shape = [count if dim == 1 else 1 for dim in range(input.ndim)]
    slopes = weight.reshape(shape if weight.ndim else ())
    return shown_as("PreluKernelBackward0", input.where(input > 0, input * slopes))


CROSSING.add(prelu)  # for a 0-d input the one slope is 0-d too, and may stay on the CPU


@light_op
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    """`x` where it is above `threshold`, and `value` elsewhere."""
    filler = checked_number(as_number(value), FROM_NUMPY[input._dtype._computed])[()]
    return _activate(
        "Threshold",
        input,
        lambda x: select(x <= threshold, filler, x),
        lambda grad, x: grad.masked_fill(x <= threshold, 0),
        inplace,
        NUMERIC,
    )


@light_op
def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """`x` clamped to a range."""
    if not min_val <= max_val:
        raise ValueError("min_val cannot be greater than max_val")
    if min_val < 0 and not input._dtype.is_signed:
        raise RuntimeError("cannot do hardtanh on an unsigned type with negative limits")
    return _activate(
        "Hardtanh",
        input,
        lambda x: kernels.clip(x, min_val, max_val),
        lambda grad, x: grad.masked_fill((x <= min_val) | (x >= max_val), 0),
        inplace,
        NUMERIC,
    )


@light_op
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """`x` clamped between 0 and 6."""
    return hardtanh(input, 0.0, 6.0, inplace)


def _exponential_unit(
    name: str, input: Tensor, depth: float, gain: float, rate: float, inplace: bool
) -> Tensor:
    """`gain * x` where `x` is positive, and `depth * (exp(rate * x) - 1)` elsewhere."""
    return _activate(
        name,
        input,
        lambda x: select(x > 0, x * gain, np.expm1(x * rate) * depth),
        lambda grad, x: grad * ((x.clamp(max=0) * rate).exp() * (depth * rate)).where(x <= 0, gain),
        inplace,
    )


@light_op
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """`x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""
    return _exponential_unit("Elu", input, float(alpha), 1.0, 1.0, inplace)


@light_op
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1."""
    return _exponential_unit("Elu", input, _SELU_ALPHA * _SELU_SCALE, _SELU_SCALE, 1.0, inplace)


@light_op
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """`x` where it is positive, and `alpha * (exp(x / alpha) - 1)` elsewhere."""
    if alpha == 0:
        raise RuntimeError("ZeroDivisionError: alpha cannot be 0 for CELU")
    return _exponential_unit("Celu", input, float(alpha), 1.0, 1 / float(alpha), inplace)


def _gelu_derivative(x: Tensor) -> Tensor:
    density = (x * x * -0.5).exp() / math.sqrt(2 * math.pi)
    return (1 + (x * math.sqrt(0.5)).erf()) / 2 + x * density


def _gelu_tanh_derivative(x: Tensor) -> Tensor:
    squashed = (x * (kernels.TANH_LINEAR + kernels.TANH_CUBIC * x * x)).tanh()
    inner_derivative = kernels.TANH_LINEAR + 3 * kernels.TANH_CUBIC * x * x
    return (1 + squashed + x * (1 - squashed * squashed) * inner_derivative) / 2


_GELU_FORMS = {
    "none": (kernels.gelu, _fused(kernels.gelu_derivative, _gelu_derivative)),
    "tanh": (kernels.gelu_tanh, _fused(kernels.gelu_tanh_derivative, _gelu_tanh_derivative)),
}


@light_op
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """`x` times the chance that a standard normal is below `x`; `"tanh"` approximates that."""
    if approximate not in _GELU_FORMS:
        raise RuntimeError("approximate argument must be either none or tanh.")
    return _activate("Gelu", input, *_GELU_FORMS[approximate])


_SILU_RULE = _fused(kernels.silu_derivative, lambda x: x.sigmoid() * (1 + x * (-x).sigmoid()))


@light_op
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """`x * sigmoid(x)`, also called swish.

    Args:
        input: the tensor. It fails unless this holds floats.
        inplace: overwrite the input.

    Unless `inplace`, the result is a new tensor of the same shape.

    >>> torch.nn.functional.silu(torch.tensor([0.0, 1.0]))
    tensor([0.0000, 0.7311])
    """
    return _activate("Silu", input, kernels.silu, _SILU_RULE, inplace)


@light_op
def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """`x * tanh(softplus(x))`."""

    def rule(grad: Tensor, x: Tensor) -> Tensor:
        gate = softplus(x).tanh()
        return grad * (gate + x * x.sigmoid() * (1 - gate * gate))

    return _activate("Mish", input, lambda x: x * np.tanh(np.log1p(np.exp(x))), rule, inplace)


@light_op
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """`log(1 + exp(beta * x)) / beta`, and just `x` once `beta * x` passes `threshold`."""
    beta = float(beta)
    return _activate(
        "Softplus",
        input,
        lambda x: np.where(x * beta > threshold, x, np.log1p(np.exp(x * beta)) / beta),
        lambda grad, x: grad.where(x * beta > threshold, grad * (x * beta).sigmoid()),
    )


@light_op
def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(x))`, without overflow."""
    packed = Tensor.contiguous(input)
    return _activate(
        "LogSigmoid", packed, kernels.log_sigmoid, lambda grad, x: grad * (-x).sigmoid()
    )


@light_op
def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    """A ramp from 0 at -3 to 1 at 3."""
    return _activate(
        "Hardsigmoid",
        input,
        lambda x: (x + 3).clip(0, 6) / 6,
        lambda grad, x: (grad / 6).where(x.abs() < 3, 0),
        inplace,
    )


@light_op
def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    """`x * hardsigmoid(x)`."""
    return _activate(
        "Hardswish",
        input,
        lambda x: x * (x + 3).clip(0, 6) / 6,
        lambda grad, x: grad * (x / 3 + 0.5).masked_fill(x <= -3, 0).masked_fill(x >= 3, 1),
        inplace,
    )


@light_op
def softsign(input: Tensor) -> Tensor:
    """`x / (1 + |x|)`."""
    return input / (Tensor.abs(input) + 1)


@light_op
def tanhshrink(input: Tensor) -> Tensor:
    """`x - tanh(x)`."""
    return input - Tensor.tanh(input)


@light_op
def glu(input: Tensor, dim: int = -1) -> Tensor:
    """The first half along `dim`, times the sigmoid of the second half."""
    if not input._shape:
        raise RuntimeError("glu does not support scalars because halving size must be even")
    dim = wrap_dim(dim, input.ndim)
    half, odd = divmod(input.shape[dim], 2)
    if odd:
        raise RuntimeError(
            f"Halving dimension must be even, but dimension {dim} is size {input.shape[dim]}"
        )
    require_float("glu_cpu", input)
    gated = input.narrow(dim, 0, half) * input.narrow(dim, half, half).sigmoid()
    return shown_as("GluBackward0", gated)


def _softmax_dim(name: str, input: Tensor, dim: int | None) -> int:
    if dim is not None:
        return dim
    warn(
        f"Implicit dimension choice for {name} has been deprecated. Change the call to include "
        "dim=X as an argument.",
    )
    return 0 if len(input._shape) in (0, 1, 3) else 1


@light_op
def softmax(input: Tensor, dim: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """Probabilities along `dim`, in proportion to `exp(x)`.

    Args:
        input: the scores. It fails unless they are floats.
        dim: the dim of the alternatives, usually -1. Leaving it out is deprecated.
        dtype: cast to this first.

    The result is a new tensor of the same shape.

    >>> torch.nn.functional.softmax(torch.tensor([0.0, 1.0]), dim=-1)
    tensor([0.2689, 0.7311])
    """
    return Tensor.softmax(input, _softmax_dim("softmax", input, dim), dtype=dtype)


@light_op
def softmin(input: Tensor, dim: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """`softmax(-x)`."""
    return Tensor.neg(input).softmax(_softmax_dim("softmin", input, dim), dtype=dtype)


@light_op
def log_softmax(input: Tensor, dim: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """`log(softmax(x))`, without overflow."""
    return Tensor.log_softmax(input, _softmax_dim("log_softmax", input, dim), dtype=dtype)


@light_op
def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    """A differentiable sample of a class. A `hard` one is one-hot, with the soft gradient.

    `eps` has no effect, as in PyTorch.
    """
    require_float("exponential_cpu", logits)
    noise = -logits.new_empty(logits._layout.shape).exponential_().log()
    soft = ((logits + noise) / tau).softmax(dim)
    if not hard:
        return soft
    chosen = soft.new_zeros(soft.shape).scatter_(dim, soft.argmax(dim, keepdim=True), 1.0)
    return chosen - soft.detach() + soft
