"""`Conv1d` and `Conv2d`."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Self

from ..._core.tracebacks import entry_point
from .._errors import divided_by_zero
from .._formatting import as_struct
from .._shape import read_size
from .._tensor import Tensor
from ._arguments import expect, read_bias, read_tensor
from ._linear import Affine, default_bias, default_weight
from ._var_builder import VarBuilder


@dataclass(kw_only=True)
class _Config:
    padding: int = 0
    stride: int = 1
    dilation: int = 1
    groups: int = 1
    cudnn_fwd_algo: None = None

    __repr__ = as_struct

    @classmethod
    def default(cls) -> Self:
        """No padding, and 1 for all else."""
        return cls()

    def _settings(self) -> tuple[int, int, int, int]:
        return self.padding, self.stride, self.dilation, self.groups


class Conv1dConfig(_Config):
    """The `padding`, `stride`, `dilation` and `groups` of a `Conv1d`, as keywords."""


class Conv2dConfig(_Config):
    """The `padding`, `stride`, `dilation` and `groups` of a `Conv2d`, as keywords."""


def _with_bias(ys: Tensor, bias: Tensor | None) -> Tensor:
    if bias is None:
        return ys
    return ys.broadcast_add(bias.reshape((1, bias.dims1(), *[1] * (ys.rank() - 2))))


@dataclass(frozen=True, eq=False, repr=False)
class Conv1d(Affine):
    """`Tensor.conv1d`, plus a bias for each output channel."""

    _config: Conv1dConfig

    @classmethod
    def new(cls, weight: Tensor, bias: Tensor | None, config: Conv1dConfig) -> Self:
        """A layer with a weight of shape (out, in / groups, k)."""
        op = "Conv1d.new"
        config = copy(expect(op, config, Conv1dConfig))
        return cls(read_tensor(op, weight), read_bias(op, bias), config)

    def config(self) -> Conv1dConfig:
        """The settings."""
        return self._config

    def forward(self, xs: Tensor) -> Tensor:
        """Convolve a tensor of shape (batch, in, length)."""
        ys = read_tensor("forward", xs).conv1d(self._weight, *self._config._settings())
        return _with_bias(ys, self._bias)


@dataclass(frozen=True, eq=False, repr=False)
class Conv2d(Affine):
    """`Tensor.conv2d`, plus a bias for each output channel."""

    _config: Conv2dConfig

    @classmethod
    def new(cls, weight: Tensor, bias: Tensor | None, config: Conv2dConfig) -> Self:
        """A layer with a weight of shape (out, in / groups, kh, kw)."""
        op = "Conv2d.new"
        config = copy(expect(op, config, Conv2dConfig))
        return cls(read_tensor(op, weight), read_bias(op, bias), config)

    def config(self) -> Conv2dConfig:
        """The settings."""
        return self._config

    def forward(self, xs: Tensor) -> Tensor:
        """Convolve a tensor of shape (batch, in, h, w)."""
        ys = read_tensor("forward", xs).conv2d(self._weight, *self._config._settings())
        return _with_bias(ys, self._bias)


def _per_group(op: str, channels: int, config: _Config) -> int:
    if read_size(op, config.groups) == 0:
        raise divided_by_zero()
    return read_size(op, channels) // config.groups


@entry_point
def conv1d_no_bias(
    in_channels: int, out_channels: int, kernel_size: int, cfg: Conv1dConfig, vb: VarBuilder
) -> Conv1d:
    """A `Conv1d` with only the tensor "weight" of `vb`."""
    depth = _per_group("conv1d", in_channels, expect("conv1d", cfg, Conv1dConfig))
    return Conv1d.new(default_weight("conv1d", vb, out_channels, depth, kernel_size), None, cfg)


@entry_point
def conv1d(
    in_channels: int, out_channels: int, kernel_size: int, cfg: Conv1dConfig, vb: VarBuilder
) -> Conv1d:
    """A `Conv1d` with the tensors "weight" and "bias" of `vb`."""
    weight = conv1d_no_bias(in_channels, out_channels, kernel_size, cfg, vb).weight()
    return Conv1d.new(weight, default_bias(vb, in_channels, out_channels), cfg)


@entry_point
def conv2d_no_bias(
    in_channels: int, out_channels: int, kernel_size: int, cfg: Conv2dConfig, vb: VarBuilder
) -> Conv2d:
    """A `Conv2d` with only the tensor "weight" of `vb`."""
    depth = _per_group("conv2d", in_channels, expect("conv2d", cfg, Conv2dConfig))
    weight = default_weight("conv2d", vb, out_channels, depth, kernel_size, kernel_size)
    return Conv2d.new(weight, None, cfg)


@entry_point
def conv2d(
    in_channels: int, out_channels: int, kernel_size: int, cfg: Conv2dConfig, vb: VarBuilder
) -> Conv2d:
    """A `Conv2d` with the tensors "weight" and "bias" of `vb`."""
    weight = conv2d_no_bias(in_channels, out_channels, kernel_size, cfg, vb).weight()
    return Conv2d.new(weight, default_bias(vb, in_channels, out_channels), cfg)
