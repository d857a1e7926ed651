"""Convolution layers."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.shape import Dims, Shape
from ..._kernels.windows import transposed_grid
from ..._tensor import Tensor
from .. import functional as F
from .._functions.common import as_tuple, per_dim
from .._functions.convolution_driver import same_padding
from .._help import CONV, CONV_SIZES, CONV_TRANSPOSE, with_help
from ..parameter import Parameter
from .base import Layer
from .linear import draw_by_fan_in

__all__ = ["Conv1d", "Conv2d", "Conv3d", "ConvTranspose1d", "ConvTranspose2d", "ConvTranspose3d"]

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Layer, torch_module="conv"):
    """The settings and the weights. Users subclass it, so it has PyTorch's parameters."""

    weight: Parameter
    bias: Parameter | None
    transposed = False  # older pickles leave it out

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Shape,
        stride: Shape,
        padding: Shape | str,
        dilation: Shape,
        transposed: bool,
        output_padding: Shape,
        groups: int,
        bias: bool,
        padding_mode: str,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = kernel_size
        self.stride = stride
        self.padding = padding
        self.dilation = dilation
        self.transposed = transposed
        self.output_padding = output_padding
        self.groups = groups
        self.padding_mode = padding_mode
        self._check_settings_()
        self._add_parameter_("weight", self._weight_shape_(), device, dtype)
        self._add_parameter_("bias", (out_channels,) if bias else None, device, dtype)
        self.reset_parameters()

    def _weight_shape_(self) -> Shape:
        if self.transposed:
            return (self.in_channels, self.out_channels // self.groups, *self.kernel_size)
        return (self.out_channels, self.in_channels // self.groups, *self.kernel_size)

    def _check_settings_(self) -> None:
        if self.groups <= 0:
            raise ValueError("groups must be a positive integer")
        for name in ("in_channels", "out_channels"):
            if getattr(self, name) % self.groups:
                raise ValueError(f"{name} must be divisible by groups")
        if isinstance(self.padding, str) and self.padding not in ("valid", "same"):
            raise ValueError(
                f"Invalid padding string {self.padding!r}, should be one of {{'valid', 'same'}}"
            )
        if self.padding == "same" and max(self.stride) > 1:
            raise ValueError("padding='same' is not supported for strided convolutions")
        if self.padding_mode not in _PADDING_MODES:
            raise ValueError(
                f"padding_mode must be one of {_PADDING_MODES}, but got "
                f"padding_mode={self.padding_mode!r}"
            )

    def reset_parameters(self) -> None:
        """Draw new weights."""
        draw_by_fan_in(self.weight, self.bias)

    @property
    def _reversed_padding_repeated_twice(self) -> list[int]:
        """The padding, as `pad` takes it."""
        if self.padding == "same":
            return list(same_padding(self.kernel_size, self.dilation))
        padding = (0,) * len(self.kernel_size) if isinstance(self.padding, str) else self.padding
        return [amount for amount in reversed(padding) for _ in range(2)]

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        defaults = {"padding": zeros, "dilation": ones, "output_padding": zeros, "groups": 1}
        return (
            f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}, "
            f"stride={self.stride}"
            + self._changed_(defaults)
            + (", bias=False" if self.bias is None else "")
            + self._changed_({"padding_mode": "zeros"})
        )


class _Conv(_ConvNd):
    _rank_: int

    def __init__(
        self,
        in_channels: int,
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
        kernel, steps, gaps = (as_tuple(n, self._rank_) for n in (kernel_size, stride, dilation))
        border = padding if isinstance(padding, str) else as_tuple(padding, self._rank_)
        window = (kernel, steps, border, gaps, False, (0,) * self._rank_)
        super().__init__(
            in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype
        )

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding: Dims | str = self.padding
        if self.padding_mode != "zeros" and padding != "valid":
            input, padding = (
                F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode),
                0,
            )
        convolve = (F.conv1d, F.conv2d, F.conv3d)[self._rank_ - 1]
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)


@with_help(CONV_SIZES, CONV)
class Conv1d(_Conv, torch_module="conv"):
    """Slides learnt filters over sequences (N, in_channels, L). The N may be left out.

    >>> torch.nn.Conv1d(1, 8, kernel_size=3, stride=2)(torch.ones(1, 1, 9)).shape
    torch.Size([1, 8, 4])
    """

    _rank_ = 1


@with_help(CONV_SIZES, CONV)
class Conv2d(_Conv, torch_module="conv"):
    """Slides learnt filters over images (N, in_channels, H, W). The N may be left out.

    >>> torch.nn.Conv2d(1, 8, kernel_size=3, stride=2)(torch.ones(1, 1, 9, 9)).shape
    torch.Size([1, 8, 4, 4])
    """

    _rank_ = 2


@with_help(CONV_SIZES, CONV)
class Conv3d(_Conv, torch_module="conv"):
    """Slides learnt filters over volumes (N, in_channels, D, H, W). The N may be left out.

    >>> torch.nn.Conv3d(1, 8, kernel_size=3, stride=2)(torch.ones(1, 1, 9, 9, 9)).shape
    torch.Size([1, 8, 4, 4, 4])
    """

    _rank_ = 3


class _ConvTransposeNd(_ConvNd, torch_module="conv"):
    transposed = True
    padding: Shape
    _rank_: int

    def __init__(
        self,
        in_channels: int,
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
        if padding_mode != "zeros":
            raise ValueError(f'Only "zeros" padding mode is supported for {type(self).__name__}')
        if isinstance(padding, str):
            raise TypeError(f"{type(self).__name__} takes its padding as ints, not as {padding!r}")
        kernel, steps, border, gaps, extra = (
            as_tuple(n, self._rank_)
            for n in (kernel_size, stride, padding, dilation, output_padding)
        )
        window = (kernel, steps, border, gaps, True, extra)
        super().__init__(in_channels, out_channels, *window, groups, bias, "zeros", device, dtype)

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        """`output_size` picks among the sizes that a strided convolution maps to the input's."""
        window = (self.stride, self.padding, self.kernel_size, self._rank_, self.dilation)
        extra = self._output_padding(input, output_size, *window)
        convolve = (F.conv_transpose1d, F.conv_transpose2d, F.conv_transpose3d)[self._rank_ - 1]
        settings = (self.stride, self.padding, extra, self.groups, self.dilation)
        return convolve(input, self.weight, self.bias, *settings)

    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Dims,
        padding: Dims,
        kernel_size: Dims,
        num_spatial_dims: int,
        dilation: Dims | None = None,
    ) -> list[int]:
        """The `output_padding` that gives `output_size`, or else the layer's own."""
        rank = num_spatial_dims
        if output_size is None:
            return list(as_tuple(self.output_padding, rank))
        if len(output_size) not in (rank, input.ndim):
            raise ValueError(
                f"ConvTranspose{rank}D: for {input.ndim}D input, output_size must have {rank} or "
                f"{input.ndim} elements (got {len(output_size)})"
            )
        wanted, given = output_size[-rank:], input.shape[-rank:]
        window = (kernel_size, stride, padding, 1 if dilation is None else dilation)
        kernel, stride, padding, gaps = (per_dim("a setting", value, rank) for value in window)
        smallest = transposed_grid(given, kernel, stride, padding, gaps, (0,) * rank).image
        extra = [size - least for size, least in zip(wanted, smallest, strict=True)]
        if not all(0 <= more < step for more, step in zip(extra, stride, strict=True)):
            largest = [least + step - 1 for least, step in zip(smallest, stride, strict=True)]
            raise ValueError(
                f"requested an output size of {wanted}, but valid sizes range from "
                f"{list(smallest)} to {largest} (for an input of {given})"
            )
        return extra


@with_help(CONV_SIZES, CONV_TRANSPOSE)
class ConvTranspose1d(_ConvTransposeNd, torch_module="conv"):
    """Enlarges sequences (N, in_channels, L), by stamping learnt filters at each element.

    >>> torch.nn.ConvTranspose1d(8, 1, 4, stride=2, padding=1)(torch.ones(1, 8, 7)).shape
    torch.Size([1, 1, 14])
    """

    _rank_ = 1


@with_help(CONV_SIZES, CONV_TRANSPOSE)
class ConvTranspose2d(_ConvTransposeNd, torch_module="conv"):
    """Enlarges images (N, in_channels, H, W), by stamping learnt filters at each element.

    >>> torch.nn.ConvTranspose2d(8, 1, 4, stride=2, padding=1)(torch.ones(1, 8, 7, 7)).shape
    torch.Size([1, 1, 14, 14])
    """

    _rank_ = 2


@with_help(CONV_SIZES, CONV_TRANSPOSE)
class ConvTranspose3d(_ConvTransposeNd, torch_module="conv"):
    """Enlarges volumes (N, in_channels, D, H, W), by stamping learnt filters at each element.

    >>> torch.nn.ConvTranspose3d(8, 1, 4, stride=2, padding=1)(torch.ones(1, 8, 7, 7, 7)).shape
    torch.Size([1, 1, 14, 14, 14])
    """

    _rank_ = 3
