"""Lazy layers: they take their input size from their first input, and then draw their weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from ..._autograd.modes import no_grad
from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.mirroring import publish
from ..._core.shape import Dims, Shape
from ..._tensor import Tensor
from ..module import Module
from ..parameter import UninitializedBuffer, UninitializedParameter, is_lazy
from . import convolution as conv
from . import normalization as norm
from .base import Layer
from .linear import Linear

__all__ = [
    "LazyBatchNorm1d", "LazyBatchNorm2d", "LazyBatchNorm3d", "LazyConv1d", "LazyConv2d",
    "LazyConv3d", "LazyConvTranspose1d", "LazyConvTranspose2d", "LazyConvTranspose3d",
    "LazyInstanceNorm1d", "LazyInstanceNorm2d", "LazyInstanceNorm3d", "LazyLinear",
]  # fmt: skip


class LazyModuleMixin(Module):
    """A base for a module whose `initialize_parameters` is given the first call's arguments.

    That method calls `materialize` on each uninitialized tensor, and fills it. The module then
    turns into a `cls_to_become`, if that is set.
    """

    cls_to_become: ClassVar[type[Module] | None] = None
    initialize_parameters: Callable[..., None]
    _has_been_called_ = False

    def has_uninitialized_params(self) -> bool:
        """Whether a parameter or buffer still waits for its shape."""
        return any(map(is_lazy, (*self._parameters.values(), *self._buffers.values())))

    def __call__(self, *args: object, **kwargs: object) -> Any:
        if not self._has_been_called_:
            self.initialize_parameters(*args, **kwargs)
            if self.has_uninitialized_params():
                raise RuntimeError(f"module {self._get_name()} has not been fully initialized")
            if self.cls_to_become is not None:
                object.__setattr__(self, "__class__", self.cls_to_become)
                return self(*args, **kwargs)
            self._has_been_called_ = True
        return super().__call__(*args, **kwargs)


publish("torch.nn.modules.lazy", LazyModuleMixin=LazyModuleMixin)


class _Lazy(LazyModuleMixin, Layer):
    """Goes before a built-in layer among the bases. The subclass gives that layer a size of 0."""

    def _add_parameter_(
        self, name: str, shape: Shape | None, device: DeviceLike | None, dtype: DType | None
    ) -> None:
        blank = None if shape is None else UninitializedParameter(device=device, dtype=dtype)
        self.register_parameter(name, blank)

    def reset_parameters(self) -> None:
        """Draw new weights, once their shapes are known."""
        if not self.has_uninitialized_params():
            super().reset_parameters()  # type: ignore[misc]  # the built-in layer's

    def _materialize_(self, **shapes: Shape) -> None:
        for name, shape in shapes.items():
            if is_lazy(tensor := getattr(self, name)):
                tensor.materialize(shape)
        with no_grad():
            self.reset_parameters()


class LazyLinear(_Lazy, Linear, torch_module="linear"):
    """A `Linear` that takes `in_features` from the last dim of its first input.

    Args:
        out_features: the size of the result's last dim.
        bias: whether to learn a number to add to each output.
        device, dtype: those of the weights.

    Shape (..., in_features) becomes a new tensor of shape (..., out_features). The weights exist
    only after the first call, and later calls fail for another last dim.

    >>> layer = torch.nn.LazyLinear(2)
    >>> layer.weight
    <UninitializedParameter>
    >>> _ = layer(torch.ones(5, 3))
    >>> layer
    Linear(in_features=3, out_features=2, bias=True)
    """

    cls_to_become = Linear

    def __init__(
        self,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(0, out_features, bias, device, dtype)

    def initialize_parameters(self, input: Tensor) -> None:
        """Make the weights for this input, unless a state dict has brought them."""
        if self.has_uninitialized_params():
            shape = (self.out_features, input.shape[-1])
            self._materialize_(weight=shape, bias=shape[:1])
        self.in_features = self.weight.shape[-1]


class _LazyFilters(_Lazy, conv._ConvNd):
    def initialize_parameters(self, input: Tensor, *args: object, **kwargs: object) -> None:
        """Make the weights for this input, unless a state dict has brought them."""
        if not self.has_uninitialized_params():
            return
        rank = len(self.kernel_size)
        if input.dim() not in (rank + 1, rank + 2):
            raise RuntimeError(
                f"Expected {rank + 1}D (unbatched) or {rank + 2}D (batched) input to "
                f"{self._get_name()}, but got input of size: {input.shape}"
            )
        if input.shape[-rank - 1] % self.groups:
            raise ValueError("in_channels must be divisible by groups")
        self.in_channels = input.shape[-rank - 1]
        self._materialize_(weight=self._weight_shape_(), bias=(self.out_channels,))


class _LazyConv(_LazyFilters, conv._Conv):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Dims,
        stride: Dims = 1,
        padding: Dims | str = 0,
        dilation: Dims = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        window = (kernel_size, stride, padding, dilation)
        super().__init__(0, out_channels, *window, groups, bias, padding_mode, device, dtype)


class _LazyConvTranspose(_LazyFilters, conv._ConvTransposeNd):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Dims,
        stride: Dims = 1,
        padding: Dims = 0,
        output_padding: Dims = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Dims = 1,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        settings = (kernel_size, stride, padding, output_padding, groups, bias, dilation)
        super().__init__(0, out_channels, *settings, padding_mode, device, dtype)


class _LazyNorm(_Lazy, norm._ChannelNorm):
    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        for name in ("running_mean", "running_var") if track_running_stats else ():
            self.register_buffer(name, UninitializedBuffer(device=device, dtype=dtype))

    def initialize_parameters(self, input: Tensor) -> None:
        """Make the weights and statistics for this input, unless a state dict has brought them."""
        if self.has_uninitialized_params():
            self._check_input_dim(input)
            has_no_batch = isinstance(self, norm._InstanceNorm) and input.ndim == self._ranks_[0]
            self.num_features = input.shape[0 if has_no_batch else 1]
            shape = (self.num_features,)
            self._materialize_(weight=shape, bias=shape, running_mean=shape, running_var=shape)


class LazyConv1d(_LazyConv, conv.Conv1d, torch_module="conv"):
    """A `Conv1d` that takes `in_channels` from its first input."""

    cls_to_become = conv.Conv1d


class LazyConv2d(_LazyConv, conv.Conv2d, torch_module="conv"):
    """A `Conv2d` that takes `in_channels` from its first input.

    Args:
        out_channels, kernel_size, stride, padding, dilation, groups, bias, padding_mode: as in
            `Conv2d`.
        device, dtype: those of the weights.

    Images (N, C, H, W) give a new tensor, in which size n is
    `(n + 2 * padding - dilation * (kernel_size - 1) - 1) // stride + 1`. The weights exist only
    after the first call, and later calls fail for another C.

    >>> torch.nn.LazyConv2d(8, kernel_size=3)(torch.ones(1, 3, 9, 9)).shape
    torch.Size([1, 8, 7, 7])
    """

    cls_to_become = conv.Conv2d


class LazyConv3d(_LazyConv, conv.Conv3d, torch_module="conv"):
    """A `Conv3d` that takes `in_channels` from its first input."""

    cls_to_become = conv.Conv3d


class LazyConvTranspose1d(_LazyConvTranspose, conv.ConvTranspose1d, torch_module="conv"):
    """A `ConvTranspose1d` that takes `in_channels` from its first input."""

    cls_to_become = conv.ConvTranspose1d


class LazyConvTranspose2d(_LazyConvTranspose, conv.ConvTranspose2d, torch_module="conv"):
    """A `ConvTranspose2d` that takes `in_channels` from its first input."""

    cls_to_become = conv.ConvTranspose2d


class LazyConvTranspose3d(_LazyConvTranspose, conv.ConvTranspose3d, torch_module="conv"):
    """A `ConvTranspose3d` that takes `in_channels` from its first input."""

    cls_to_become = conv.ConvTranspose3d


class LazyBatchNorm1d(_LazyNorm, norm.BatchNorm1d, torch_module="batchnorm"):
    """A `BatchNorm1d` that takes `num_features` from its first input."""

    cls_to_become = norm.BatchNorm1d


class LazyBatchNorm2d(_LazyNorm, norm.BatchNorm2d, torch_module="batchnorm"):
    """A `BatchNorm2d` that takes `num_features` from its first input."""

    cls_to_become = norm.BatchNorm2d


class LazyBatchNorm3d(_LazyNorm, norm.BatchNorm3d, torch_module="batchnorm"):
    """A `BatchNorm3d` that takes `num_features` from its first input."""

    cls_to_become = norm.BatchNorm3d


class LazyInstanceNorm1d(_LazyNorm, norm.InstanceNorm1d, torch_module="instancenorm"):
    """An `InstanceNorm1d` that takes `num_features` from its first input."""

    cls_to_become = norm.InstanceNorm1d


class LazyInstanceNorm2d(_LazyNorm, norm.InstanceNorm2d, torch_module="instancenorm"):
    """An `InstanceNorm2d` that takes `num_features` from its first input."""

    cls_to_become = norm.InstanceNorm2d


class LazyInstanceNorm3d(_LazyNorm, norm.InstanceNorm3d, torch_module="instancenorm"):
    """An `InstanceNorm3d` that takes `num_features` from its first input."""

    cls_to_become = norm.InstanceNorm3d
