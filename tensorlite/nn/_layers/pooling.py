"""Pooling layers."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core.shape import Dims
from ..._tensor import Tensor
from .. import functional as F
from .._functions.common import as_tuple
from .._functions.pooling_driver import OutputSize, Pooled
from .._help import ADAPTIVE_POOL, AVG_POOL, MAX_POOL, MAX_UNPOOL, with_help
from .base import Layer

__all__ = [
    "AdaptiveAvgPool1d", "AdaptiveAvgPool2d", "AdaptiveAvgPool3d", "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2d", "AdaptiveMaxPool3d", "AvgPool1d", "AvgPool2d", "AvgPool3d", "MaxPool1d",
    "MaxPool2d", "MaxPool3d", "MaxUnpool1d", "MaxUnpool2d", "MaxUnpool3d",
]  # fmt: skip


class _MaxPool(Layer):
    _shown_ = ("kernel_size", "stride", "padding", "dilation", "ceil_mode")

    def __init__(
        self,
        kernel_size: Dims,
        stride: Dims | None = None,
        padding: Dims = 0,
        dilation: Dims = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding
        self.dilation = dilation
        self.return_indices = return_indices
        self.ceil_mode = ceil_mode


@with_help(MAX_POOL)
class MaxPool1d(_MaxPool, torch_module="pooling"):
    """The maximum of each window of (N, C, L) or (C, L).

    >>> torch.nn.MaxPool1d(2)(torch.ones(1, 3, 8)).shape
    torch.Size([1, 3, 4])
    """

    def forward(self, input: Tensor) -> Pooled:
        window = (self.kernel_size, self.stride, self.padding, self.dilation)
        return F.max_pool1d(input, *window, self.ceil_mode, self.return_indices)


@with_help(MAX_POOL)
class MaxPool2d(_MaxPool, torch_module="pooling"):
    """The maximum of each window of (N, C, H, W) or (C, H, W).

    >>> torch.nn.MaxPool2d(2)(torch.ones(1, 3, 8, 8)).shape
    torch.Size([1, 3, 4, 4])
    """

    def forward(self, input: Tensor) -> Pooled:
        window = (self.kernel_size, self.stride, self.padding, self.dilation)
        return F.max_pool2d(input, *window, self.ceil_mode, self.return_indices)


@with_help(MAX_POOL)
class MaxPool3d(_MaxPool, torch_module="pooling"):
    """The maximum of each window of (N, C, D, H, W) or (C, D, H, W).

    >>> torch.nn.MaxPool3d(2)(torch.ones(1, 3, 8, 8, 8)).shape
    torch.Size([1, 3, 4, 4, 4])
    """

    def forward(self, input: Tensor) -> Pooled:
        window = (self.kernel_size, self.stride, self.padding, self.dilation)
        return F.max_pool3d(input, *window, self.ceil_mode, self.return_indices)


class _MaxUnpool(Layer):
    _shown_ = ("kernel_size", "stride", "padding")
    _rank_: int

    def __init__(self, kernel_size: Dims, stride: Dims | None = None, padding: Dims = 0) -> None:
        super().__init__()
        self.kernel_size = as_tuple(kernel_size, self._rank_)
        self.stride = as_tuple(kernel_size if stride is None else stride, self._rank_)
        self.padding = as_tuple(padding, self._rank_)

    def forward(
        self, input: Tensor, indices: Tensor, output_size: Sequence[int] | None = None
    ) -> Tensor:
        unpool = (F.max_unpool1d, F.max_unpool2d, F.max_unpool3d)[self._rank_ - 1]
        return unpool(input, indices, self.kernel_size, self.stride, self.padding, output_size)


@with_help(MAX_UNPOOL)
class MaxUnpool1d(_MaxUnpool, torch_module="pooling"):
    """Puts the maxima of a `MaxPool1d` back where they were, with zeros between them.

    >>> pooled = torch.nn.MaxPool1d(2, return_indices=True)(torch.ones(1, 3, 8))
    >>> torch.nn.MaxUnpool1d(2)(*pooled).shape
    torch.Size([1, 3, 8])
    """

    _rank_ = 1


@with_help(MAX_UNPOOL)
class MaxUnpool2d(_MaxUnpool, torch_module="pooling"):
    """Puts the maxima of a `MaxPool2d` back where they were, with zeros between them.

    >>> pooled = torch.nn.MaxPool2d(2, return_indices=True)(torch.ones(1, 3, 8, 8))
    >>> torch.nn.MaxUnpool2d(2)(*pooled).shape
    torch.Size([1, 3, 8, 8])
    """

    _rank_ = 2


@with_help(MAX_UNPOOL)
class MaxUnpool3d(_MaxUnpool, torch_module="pooling"):
    """Puts the maxima of a `MaxPool3d` back where they were, with zeros between them.

    >>> pooled = torch.nn.MaxPool3d(2, return_indices=True)(torch.ones(1, 3, 8, 8, 8))
    >>> torch.nn.MaxUnpool3d(2)(*pooled).shape
    torch.Size([1, 3, 8, 8, 8])
    """

    _rank_ = 3


@with_help(AVG_POOL)
class AvgPool1d(Layer, torch_module="pooling"):
    """The mean of each window of (N, C, L) or (C, L).

    >>> torch.nn.AvgPool1d(2)(torch.ones(1, 3, 8)).shape
    torch.Size([1, 3, 4])
    """

    _shown_ = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Dims,
        stride: Dims | None = None,
        padding: Dims = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__()
        self.kernel_size = as_tuple(kernel_size, 1)
        self.stride = as_tuple(kernel_size if stride is None else stride, 1)
        self.padding = as_tuple(padding, 1)
        self.ceil_mode = ceil_mode
        self.count_include_pad = count_include_pad

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding)
        return F.avg_pool1d(input, *window, self.ceil_mode, self.count_include_pad)


class _AvgPool(Layer):
    _shown_ = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Dims,
        stride: Dims | None = None,
        padding: Dims = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding
        self.ceil_mode = ceil_mode
        self.count_include_pad = count_include_pad
        self.divisor_override = divisor_override


@with_help(AVG_POOL)
class AvgPool2d(_AvgPool, torch_module="pooling"):
    """The mean of each window of (N, C, H, W) or (C, H, W).

    >>> torch.nn.AvgPool2d(2)(torch.ones(1, 3, 8, 8)).shape
    torch.Size([1, 3, 4, 4])
    """

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding, self.ceil_mode)
        return F.avg_pool2d(input, *window, self.count_include_pad, self.divisor_override)


@with_help(AVG_POOL)
class AvgPool3d(_AvgPool, torch_module="pooling"):
    """The mean of each window of (N, C, D, H, W) or (C, D, H, W).

    >>> torch.nn.AvgPool3d(2)(torch.ones(1, 3, 8, 8, 8)).shape
    torch.Size([1, 3, 4, 4, 4])
    """

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding, self.ceil_mode)
        return F.avg_pool3d(input, *window, self.count_include_pad, self.divisor_override)


class _AdaptivePool(Layer):
    _shown_ = ("output_size",)

    def __init__(self, output_size: OutputSize) -> None:
        super().__init__()
        self.output_size = output_size


class _AdaptiveMaxPool(_AdaptivePool):
    def __init__(self, output_size: OutputSize, return_indices: bool = False) -> None:
        super().__init__(output_size)
        self.return_indices = return_indices


@with_help(ADAPTIVE_POOL)
class AdaptiveAvgPool1d(_AdaptivePool, torch_module="pooling"):
    """Shrinks (N, C, L) or (C, L) of any size to `output_size`, by taking means.

    >>> torch.nn.AdaptiveAvgPool1d(1)(torch.ones(1, 3, 8)).shape
    torch.Size([1, 3, 1])
    """

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool1d(input, self.output_size)


@with_help(ADAPTIVE_POOL)
class AdaptiveAvgPool2d(_AdaptivePool, torch_module="pooling"):
    """Shrinks (N, C, H, W) or (C, H, W) of any size to `output_size`, by taking means.

    >>> torch.nn.AdaptiveAvgPool2d(1)(torch.ones(1, 3, 8, 8)).shape
    torch.Size([1, 3, 1, 1])
    """

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool2d(input, self.output_size)


@with_help(ADAPTIVE_POOL)
class AdaptiveAvgPool3d(_AdaptivePool, torch_module="pooling"):
    """Shrinks (N, C, D, H, W) or (C, D, H, W) of any size to `output_size`, by taking means.

    >>> torch.nn.AdaptiveAvgPool3d(1)(torch.ones(1, 3, 8, 8, 8)).shape
    torch.Size([1, 3, 1, 1, 1])
    """

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool3d(input, self.output_size)


@with_help(ADAPTIVE_POOL)
class AdaptiveMaxPool1d(_AdaptiveMaxPool, torch_module="pooling"):
    """Shrinks (N, C, L) or (C, L) of any size to `output_size`, by taking maxima.

    >>> torch.nn.AdaptiveMaxPool1d(3)(torch.ones(1, 3, 8)).shape
    torch.Size([1, 3, 3])
    """

    def forward(self, input: Tensor) -> Pooled:
        return F.adaptive_max_pool1d(input, self.output_size, self.return_indices)


@with_help(ADAPTIVE_POOL)
class AdaptiveMaxPool2d(_AdaptiveMaxPool, torch_module="pooling"):
    """Shrinks (N, C, H, W) or (C, H, W) of any size to `output_size`, by taking maxima.

    >>> torch.nn.AdaptiveMaxPool2d(3)(torch.ones(1, 3, 8, 8)).shape
    torch.Size([1, 3, 3, 3])
    """

    def forward(self, input: Tensor) -> Pooled:
        return F.adaptive_max_pool2d(input, self.output_size, self.return_indices)


@with_help(ADAPTIVE_POOL)
class AdaptiveMaxPool3d(_AdaptiveMaxPool, torch_module="pooling"):
    """Shrinks (N, C, D, H, W) or (C, D, H, W) of any size to `output_size`, by taking maxima.

    >>> torch.nn.AdaptiveMaxPool3d(3)(torch.ones(1, 3, 8, 8, 8)).shape
    torch.Size([1, 3, 3, 3, 3])
    """

    def forward(self, input: Tensor) -> Pooled:
        return F.adaptive_max_pool3d(input, self.output_size, self.return_indices)
