"""Softmax, activations, dropout and norms.

`softmax_last_dim`, `layer_norm` and `rms_norm` are fused in Candle, and pass no gradient. Train
with `softmax`, `layer_norm_slow` and `rms_norm_slow`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..._kernels import elementwise as _kernels
from ..._ops.pointwise.driver import pointwise
from ..._ops.pointwise.dtype_rules import ANY
from ..._tensor import Tensor as Core
from .._dispatching import dialect_op
from .._dtype import DType, unsupported
from .._errors import Error, Panic, divided_by_zero
from .._formatting import as_struct, debug, display
from .._graph import mark_cut, record
from .._operands import check_same_device, core_of, cores_of, read_flag, read_number
from .._shape import D, Dim, read_dim, read_size
from .._tensor import Tensor
from ._arguments import read_tensor
from ._module import Module, ModuleT

__all__ = [
    "Dropout", "Identity", "dropout", "hard_sigmoid", "layer_norm", "layer_norm_slow",
    "leaky_relu", "log_softmax", "mish", "pixel_shuffle", "pixel_unshuffle", "replication_pad2d",
    "rms_norm", "rms_norm_slow", "selu", "sigmoid", "silu", "softmax", "softmax_last_dim", "swiglu",
]  # fmt: skip

_HALVES = (DType.BF16, DType.F16)
_FLOATS = (*_HALVES, DType.F32, DType.F64)


def _below_maximum(op: str, xs: Tensor, dim: Dim) -> Tensor:
    return xs.broadcast_sub(xs.max_keepdim(read_dim(op, dim, xs._core._shape)))


@dialect_op
def softmax(xs: Tensor, dim: Dim) -> Tensor:
    """Positive numbers that add up to 1 along `dim`.

    >>> softmax(Tensor.new([3., 3.]), 0)
    Tensor[0.5, 0.5; f32]
    """
    core_of("softmax", xs)
    powers = _below_maximum("softmax", xs, dim).exp()
    return powers.broadcast_div(powers.sum_keepdim(dim))


@dialect_op
def log_softmax(xs: Tensor, d: Dim) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    core_of("log_softmax", xs)
    shifted = _below_maximum("log-softmax", xs, d)
    return shifted.broadcast_sub(shifted.exp().sum_keepdim(d).log())


@dialect_op
def sigmoid(xs: Tensor) -> Tensor:
    """`1 / (1 + exp(-xs))`."""
    core = core_of("sigmoid", xs)
    if xs.dtype() not in _FLOATS:
        raise unsupported("sigmoid", core._dtype)
    result = xs._computed(pointwise("sigmoid", _kernels.sigmoid, ANY, (core,)))
    if xs._step:
        record(result, (xs, lambda grad, y: grad * ((1 - y) * y), result._core))
    return result


@dialect_op
def silu(xs: Tensor) -> Tensor:
    """`xs.silu()`."""
    return read_tensor("silu", xs).silu()


@dialect_op
def swiglu(xs: Tensor) -> Tensor:
    """`silu` of the first half of the last dim, times the second half."""
    halves = read_tensor("swiglu", xs).chunk(2, D.Minus1)
    if (count := len(halves)) < 2:
        raise Panic(f"index out of bounds: the len is {count} but the index is {count}")
    return halves[0].silu() * halves[1]


@dialect_op
def hard_sigmoid(xs: Tensor) -> Tensor:
    """A straight line from 0 at -3 to 1 at 3, and flat beyond."""
    return ((read_tensor("hard_sigmoid", xs) + 3.0) / 6.0).clamp(0.0, 1.0)


@dialect_op
def mish(xs: Tensor) -> Tensor:
    """`xs * tanh(log(1 + exp(xs)))`."""
    return read_tensor("mish", xs) * (xs.exp() + 1.0).log().tanh()


@dialect_op
def leaky_relu(xs: Tensor, negative_slope: float) -> Tensor:
    """Each element, times `negative_slope` if it is negative."""
    zeros = read_tensor("leaky_relu", xs).zeros_like()
    return xs.maximum(zeros) + xs.minimum(zeros) * read_number("leaky_relu", negative_slope)


@dialect_op
def selu(xs: Tensor, alpha: float, gamma: float) -> Tensor:
    """`gamma` times `elu(alpha)`, for F32."""
    is_positive = read_tensor("selu", xs).gt(0.0)
    alphas, gammas = (Tensor.full(x, xs.dims(), DType.F32, xs.device()) for x in (alpha, gamma))
    return is_positive.where_cond(xs, xs.exp() * alphas - alphas) * gammas


def _as_f32(op: str, number: float) -> float:
    """Where Rust takes an `f32`."""
    return Tensor.new(read_number(op, number), DType.F32).to_scalar()


@dialect_op
def dropout(xs: Tensor, drop_p: float) -> Tensor:
    """Zero each element with probability `drop_p`, and scale the rest up to keep the mean."""
    xs, drop_p = read_tensor("dropout", xs), _as_f32("dropout", drop_p)
    if not 0 <= drop_p < 1:
        raise Error(f"dropout probability has to be in [0, 1), got {display(drop_p, DType.F32)}")
    is_kept = Tensor.rand(0.0, 1.0, xs.dims(), xs.device()).ge(drop_p)
    return xs * (is_kept.to_dtype(xs.dtype()) * (1 / (1 - drop_p)))


@dataclass(frozen=True)
class Dropout(ModuleT):
    """`dropout` while training, and nothing otherwise."""

    _drop_p: np.float32

    __repr__ = as_struct

    @classmethod
    def new(cls, drop_p: float) -> Self:
        """A layer that zeroes elements with this probability."""
        return cls(np.float32(_as_f32("Dropout.new", drop_p)))

    def forward(self, xs: Tensor, train: bool) -> Tensor:
        """Drop elements if `train`."""
        xs = read_tensor("forward", xs)
        return dropout(xs, float(self._drop_p)) if read_flag("forward", train) else xs

    forward_t = forward


@dataclass(frozen=True)
class Identity(Module):
    """A layer that does nothing."""

    __repr__ = as_struct

    @classmethod
    def new(cls) -> Self:
        """The layer."""
        return cls()

    def forward(self, xs: Tensor) -> Tensor:
        """The same tensor."""
        return read_tensor("forward", xs)


def _normalized(xs: Tensor, eps: float, remove_mean: bool) -> Tensor:
    """The last dim over its root mean square. The 16-bit floats are widened on the way."""
    size, dtype = xs.dim(D.Minus1), xs.dtype()
    xs = xs.to_dtype(DType.F32 if dtype in _HALVES else dtype)
    if remove_mean:
        xs = xs.broadcast_sub(xs.sum_keepdim(D.Minus1) / size)
    mean_square = xs.sqr().sum_keepdim(D.Minus1) / size
    return xs.broadcast_div((mean_square + eps).sqrt()).to_dtype(dtype)


@dialect_op
def rms_norm_slow(x: Tensor, alpha: Tensor, eps: float) -> Tensor:
    """The last dim over its root mean square, times `alpha`."""
    op = "rms_norm_slow"
    return _normalized(read_tensor(op, x), _as_f32(op, eps), False).broadcast_mul(alpha)


@dialect_op
def layer_norm_slow(x: Tensor, alpha: Tensor, beta: Tensor, eps: float) -> Tensor:
    """The last dim with a mean of 0 and a variance of 1, times `alpha`, plus `beta`."""
    op = "layer_norm_slow"
    standard = _normalized(read_tensor(op, x), _as_f32(op, eps), True)
    return standard.broadcast_mul(alpha).broadcast_add(beta)


@dialect_op
def pixel_shuffle(xs: Tensor, upscale_factor: int) -> Tensor:
    """Spread groups of channels over squares of pixels: (b, c r r, h, w) to (b, c, h r, w r)."""
    (batch, channels, h, w), r = _read_image("pixel_shuffle", xs, upscale_factor)
    squares = xs.reshape((batch, channels // r // r, r, r, h, w)).permute((0, 1, 4, 2, 5, 3))
    return squares.reshape((batch, channels // r // r, h * r, w * r))


@dialect_op
def pixel_unshuffle(xs: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    (batch, channels, h, w), r = _read_image("pixel_unshuffle", xs, downscale_factor)
    squares = xs.reshape((batch, channels, h // r, r, w // r, r)).permute((0, 1, 3, 5, 2, 4))
    return squares.reshape((batch, channels * r * r, h // r, w // r))


def _read_image(op: str, xs: Tensor, factor: int) -> tuple[tuple[int, ...], int]:
    sizes = read_tensor(op, xs).dims4()
    if read_size(op, factor) == 0:
        raise divided_by_zero()
    return sizes, factor


@dialect_op
def replication_pad2d(xs: Tensor, pad: int) -> Tensor:
    """Repeat the edges of (batch, channels, h, w) once, or not at all."""
    xs = read_tensor("replication_pad2d", xs)
    if read_size("replication_pad2d", pad) > 1:
        raise Error(f"replication-pad with a size of {pad} is not supported")
    if pad:
        xs.dims4()
    return xs.pad_with_same(2, pad, pad).pad_with_same(3, pad, pad)


# The fused ops


def _check_packed(**operands: Tensor) -> None:
    for name, operand in operands.items():
        if not operand.is_contiguous():
            raise Error(f"{name} has to be contiguous")


@dialect_op
def softmax_last_dim(xs: Tensor) -> Tensor:
    """`softmax` along the last dim of a contiguous tensor. It passes no gradient."""
    core = core_of("softmax_last_dim", xs)
    if xs.dtype() not in _FLOATS:
        buffer = debug(xs.storage_and_layout()[0].as_slice(), xs.dtype())
        raise Error(f"unsupported dtype for softmax {xs.dtype()}({buffer})")
    _check_packed(input=xs)
    if not core._shape:
        raise Panic(f"index out of bounds: the len is 0 but the index is {2**64 - 1}")
    mark_cut("softmax_last_dim", xs)
    return xs._computed(core.softmax(-1))


def _fused_operands(op: str, **operands: Tensor) -> list[Core]:
    """The checked operands of a fused norm, in F32."""
    xs, *others = operands.values()
    for other in others:
        check_same_device(op.replace("_", "-"), xs._core, other._core)
    dtype = xs.dtype()
    if dtype not in (*_HALVES, DType.F32) or any(other.dtype() != dtype for other in others):
        raise Error(f"unsupported dtype for rmsnorm {dtype}")  # layer_norm says so too
    _check_packed(**operands)
    mark_cut(op, xs, *others)
    return [operand._core.float() for operand in operands.values()]


@dialect_op
def rms_norm(xs: Tensor, alpha: Tensor, eps: float) -> Tensor:
    """`rms_norm_slow` for contiguous F32, F16 or BF16. It passes no gradient."""
    cores_of("rms_norm", (xs, alpha))
    if xs.dim(D.Minus1) != alpha.dims1():
        raise Error(f"shape mismatch in rms-norm {xs.dims()} {alpha.dims()}")
    x, scale = _fused_operands("rms_norm", input=xs, alpha=alpha)
    root = ((x * x).mean(-1, keepdim=True) + read_number("rms_norm", eps)).sqrt()
    return xs._computed(x / root * scale).to_dtype(xs.dtype())


@dialect_op
def layer_norm(xs: Tensor, alpha: Tensor, beta: Tensor, eps: float) -> Tensor:
    """`layer_norm_slow` for contiguous F32, F16 or BF16. It passes no gradient."""
    cores_of("layer_norm", (xs, alpha, beta))
    if len({xs.dim(D.Minus1), alpha.dims1(), beta.dims1()}) > 1:
        raise Error(
            f"shape mismatch in layer-norm src: {xs.dims()} alpha: {alpha.dims()} "
            f"beta: {beta.dims()}"
        )
    x, scale, shift = _fused_operands("layer_norm", input=xs, alpha=alpha, beta=beta)
    mean = x.mean(-1, keepdim=True)
    variance = (x * x).mean(-1, keepdim=True) - mean * mean  # in one pass, as Candle has it
    standard = (x - mean) * (variance + read_number("layer_norm", eps)).sqrt().reciprocal()
    return xs._computed(standard * scale + shift).to_dtype(xs.dtype())
