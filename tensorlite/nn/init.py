"""Ways to fill a layer's weights. Each writes in place, unseen by autograd, and returns them."""

from __future__ import annotations

import math

import numpy as np

from .. import Generator, empty_like
from .._autograd.modes import no_grad
from .._core.devices import CPU, move
from .._core.errors import warn
from .._core.naming import lacks
from .._core.tracebacks import entry_point
from .._dispatch import light_op
from .._tensor import Tensor

__all__ = [
    "calculate_gain", "constant_", "eye_", "kaiming_normal_", "kaiming_uniform_", "normal_",
    "ones_", "orthogonal_", "trunc_normal_", "uniform_", "xavier_normal_", "xavier_uniform_",
    "zeros_",
]  # fmt: skip

_GAINS = {
    **dict.fromkeys(("linear", "sigmoid", "conv1d", "conv2d", "conv3d"), 1),
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}


@entry_point
def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """How much to widen the weights before an activation. `param` is `leaky_relu`'s slope."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"Unsupported nonlinearity {nonlinearity}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """How many inputs feed each output, and how many outputs each input feeds."""
    if len(tensor._shape) < 2:
        raise ValueError(
            "Fan in and fan out can not be computed for tensor with fewer than 2 dimensions"
        )
    outputs, inputs, *kernel = tensor._shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


@light_op
def constant_(tensor: Tensor, val: float) -> Tensor:
    """Fill with `val`."""
    with no_grad():
        return Tensor.fill_(tensor, val)


@light_op
def zeros_(tensor: Tensor) -> Tensor:
    """Fill with 0."""
    return constant_(tensor, 0)


@light_op
def ones_(tensor: Tensor) -> Tensor:
    """Fill with 1."""
    return constant_(tensor, 1)


@light_op
def eye_(tensor: Tensor) -> Tensor:
    """Fill a matrix with the identity."""
    if len(tensor._shape) != 2:
        raise ValueError("Only tensors with 2 dimensions are supported")
    ones_(zeros_(tensor).detach().diagonal())
    return tensor


@light_op
def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw evenly between `a` and `b`."""
    with no_grad():
        return Tensor.uniform_(tensor, a, b, generator=generator)


@light_op
def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw from a normal distribution."""
    with no_grad():
        return Tensor.normal_(tensor, mean, std, generator=generator)


@light_op
def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Draw from the part of a normal distribution that lies between `a` and `b`."""
    if not (std > 0 and a <= b):
        raise ValueError(f"trunc_normal_ needs std > 0 and a <= b, but got {std}, {a} and {b}")
    width = std * math.sqrt(2)
    mass = (math.erf((b - mean) / width) - math.erf((a - mean) / width)) / 2
    peak = (min(max(mean, a), b) - mean) / width

    def propose() -> tuple[Tensor, Tensor]:
        """Candidates, and which of them to reject."""
        if mass > 0.3:  # enough plain normal draws land inside
            drawn = normal_(empty_like(tensor), mean, std, generator)
            return drawn, (drawn < a) | (drawn > b)
        drawn = uniform_(empty_like(tensor), a, b, generator)
        log_density = peak**2 - ((drawn - mean) / width) ** 2
        return drawn, uniform_(empty_like(tensor), generator=generator).log() > log_density

    values, is_open = propose()
    while is_open.any():
        drawn, is_rejected = propose()
        values, is_open = drawn.where(is_open, values), is_open & is_rejected
    with no_grad():
        return tensor.copy_(values)


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_calculate_fan_in_and_fan_out(tensor)), 1))


@light_op
def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw evenly, with a variance of `gain**2 * 2 / (fan_in + fan_out)`.

    Args:
        tensor: a weight of shape (fan_out, fan_in, ...), which is filled in place and returned. It
            fails with fewer than 2 dims, as a bias has.
        gain: a factor that suits the activation: see `calculate_gain`.
        generator: a stream of random numbers other than the default one.

    >>> torch.nn.init.xavier_uniform_(torch.empty(3, 3)).abs().max() <= 1
    tensor(True)
    """
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


@light_op
def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Draw normally, with a variance of `gain**2 * 2 / (fan_in + fan_out)`."""
    return normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"Mode {mode} not supported, please use one of ['fan_in', 'fan_out']")
    fan = _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]
    return calculate_gain(nonlinearity, a) / math.sqrt(max(fan, 1))


@light_op
def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Draw evenly, with a variance of `gain**2 / fan`. `a` is the slope of a leaky ReLU."""
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


@light_op
def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Draw normally, with a variance of `gain**2 / fan`. `a` is the slope of a leaky ReLU."""
    return normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


@light_op
def orthogonal_(tensor: Tensor, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """Draw a matrix whose rows, or columns if those are fewer, are orthogonal of length `gain`."""
    if len(tensor._shape) < 2:
        raise ValueError("Only tensors with 2 or more dimensions are supported")
    if tensor.is_meta:
        return tensor
    rows, columns = tensor._shape[0], math.prod(tensor._shape[1:])
    drawn = move(normal_(tensor.new_empty(rows, columns), generator=generator)._numbers, CPU)
    basis, triangle = np.linalg.qr(drawn.T if rows < columns else drawn)
    basis *= np.sign(triangle.diagonal()) * gain  # the signs make every such matrix equally likely
    values = (basis.T if rows < columns else basis).reshape(tensor._shape)
    with no_grad():
        return tensor.copy_(Tensor._from_values(values, tensor._dtype))


def __getattr__(name: str) -> object:
    """Old lessons leave the underscore off."""
    if f"{name}_" not in __all__:
        raise lacks(__name__, name)
    message = f"`nn.init.{name}` is now deprecated in favor of `nn.init.{name}_`."
    warn(message, FutureWarning)
    return globals()[f"{name}_"]
