"""`LayerNorm` and `RmsNorm`. On a contiguous input they run fused ops, which pass no gradient."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from ..._core.tracebacks import entry_point
from .._formatting import as_struct
from .._operands import read_flag, read_number
from .._tensor import Tensor
from . import ops
from ._arguments import expect, read_tensor
from ._linear import Affine
from ._module import Module
from ._var_builder import VarBuilder
from .init import ONE, ZERO


@dataclass(kw_only=True)
class LayerNormConfig:
    """The settings of `layer_norm`. `affine` is whether there is a bias."""

    eps: float = 1e-5
    remove_mean: bool = True
    affine: bool = True

    __repr__ = as_struct

    @classmethod
    def default(cls) -> Self:
        """An `eps` of 1e-5, with the mean removed and a bias."""
        return cls()


@dataclass(frozen=True, eq=False, repr=False)
class LayerNorm(Affine):
    """Gives the last dim a mean of 0 and a variance of 1, then scales and shifts it.

    With a bias and a contiguous input it runs `ops.layer_norm`, which passes no gradient.
    """

    _remove_mean: bool
    _eps: float

    @classmethod
    def _checked(cls, weight: Tensor, bias: Tensor | None, remove_mean: bool, eps: float) -> Self:
        op = cls.__name__
        remove_mean, eps = read_flag(op, remove_mean), float(read_number(op, eps))
        return cls(read_tensor(op, weight), bias, remove_mean, eps)

    @classmethod
    def new(cls, weight: Tensor, bias: Tensor, eps: float) -> Self:
        """A layer with a weight and a bias as long as the last dim."""
        return cls._checked(weight, read_tensor("LayerNorm", bias), True, eps)

    @classmethod
    def new_no_bias(cls, weight: Tensor, eps: float) -> Self:
        """A layer without a bias. It always passes gradients."""
        return cls._checked(weight, None, True, eps)

    @classmethod
    def rms_norm(cls, weight: Tensor, eps: float) -> Self:
        """A layer without a bias that leaves the mean in. It always passes gradients."""
        return cls._checked(weight, None, False, eps)

    def eps(self) -> float:
        """What is added to the variance."""
        return self._eps

    def remove_mean(self) -> bool:
        """Whether the mean is subtracted."""
        return self._remove_mean

    def forward(self, xs: Tensor) -> Tensor:
        """Normalise the last dim."""
        xs, weight, bias = read_tensor("forward", xs), self._weight, self._bias
        if self._remove_mean and bias is not None and xs.is_contiguous():
            return ops.layer_norm(xs, weight, bias, self._eps)
        ys = ops._normalized(xs, self._eps, self._remove_mean).broadcast_mul(weight)
        return ys if bias is None else ys.broadcast_add(bias)


@entry_point
def layer_norm(size: int, config: LayerNormConfig | float, vb: VarBuilder) -> LayerNorm:
    """A `LayerNorm` with the tensors "weight" and "bias" of `vb`. `config` may be just `eps`."""
    if not isinstance(config, LayerNormConfig):
        config = LayerNormConfig(eps=read_number("layer_norm", config))
    weight = expect("layer_norm", vb, VarBuilder).get_with_hints(size, "weight", ONE)
    bias = vb.get_with_hints(size, "bias", ZERO) if config.affine else None
    return LayerNorm._checked(weight, bias, config.remove_mean, config.eps)


@entry_point
def layer_norm_no_bias(size: int, eps: float, vb: VarBuilder) -> LayerNorm:
    """A `LayerNorm` with only the tensor "weight" of `vb`."""
    return layer_norm(size, LayerNormConfig(eps=eps, affine=False), vb)


class RmsNorm(Module):
    """Divides the last dim by its root mean square, then scales it."""

    def __init__(self, inner: LayerNorm, /) -> None:
        self._inner = inner

    def __repr__(self) -> str:
        return f"RmsNorm({self._inner})"

    @classmethod
    def new(cls, weight: Tensor, eps: float) -> Self:
        """A layer with a weight as long as the last dim."""
        return cls(LayerNorm.rms_norm(weight, eps))

    def into_inner(self) -> LayerNorm:
        """The same layer as a `LayerNorm`, which passes gradients."""
        return self._inner

    def weight(self) -> Tensor:
        """The weight."""
        return self._inner.weight()

    def eps(self) -> float:
        """What is added to the mean square."""
        return self._inner.eps()

    def forward(self, xs: Tensor) -> Tensor:
        """Normalise the last dim. On a contiguous input this passes no gradient."""
        if read_tensor("forward", xs).is_contiguous():
            return ops.rms_norm(xs, self.weight(), self.eps())
        return self.forward_diff(xs)

    def forward_diff(self, xs: Tensor) -> Tensor:
        """`forward`, with a gradient."""
        return self._inner.forward(xs)


@entry_point
def rms_norm(size: int, eps: float, vb: VarBuilder) -> RmsNorm:
    """An `RmsNorm` with the tensor "weight" of `vb`."""
    return RmsNorm(layer_norm(size, LayerNormConfig(eps=eps, remove_mean=False, affine=False), vb))
