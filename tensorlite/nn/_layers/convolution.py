"""Convolution layers."""

from __future__ import annotations

from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.shape import Dims
from ..._tensor import Tensor
from .. import functional as F
from .._functions.common import as_tuple
from .._functions.convolution import same_padding
from ..parameter import Parameter
from .base import Layer
from .linear import draw_by_fan_in

__all__ = ["Conv1d", "Conv2d"]

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Layer, torch_module="conv"):
    weight: Parameter
    bias: Parameter | None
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
        super().__init__()
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = as_tuple(kernel_size, self._rank_)
        self.stride = as_tuple(stride, self._rank_)
        self.padding = padding if isinstance(padding, str) else as_tuple(padding, self._rank_)
        self.dilation = as_tuple(dilation, self._rank_)
        self.transposed = False
        self.output_padding = (0,) * self._rank_
        self.groups = groups
        self.padding_mode = padding_mode
        self._check_settings_()
        shape = (out_channels, in_channels // groups, *self.kernel_size)
        self._add_parameter_("weight", shape, device, dtype)
        self._add_parameter_("bias", (out_channels,) if bias else None, device, dtype)
        self.reset_parameters()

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
        padding = (0,) * self._rank_ if isinstance(self.padding, str) else self.padding
        return [amount for amount in reversed(padding) for _ in range(2)]

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding: Dims | str = self.padding
        if self.padding_mode != "zeros" and padding != "valid":
            input, padding = (
                F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode),
                0,
            )
        convolve = F.conv1d if self._rank_ == 1 else F.conv2d
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def extra_repr(self) -> str:
        return (
            f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}, "
            f"stride={self.stride}"
            + self._changed_(
                {"padding": (0,) * self._rank_, "dilation": (1,) * self._rank_, "groups": 1}
            )
            + (", bias=False" if self.bias is None else "")
            + self._changed_({"padding_mode": "zeros"})
        )


class Conv1d(_ConvNd, torch_module="conv"):
    """Slides learnt filters along sequences of shape (N, in_channels, L)."""

    _rank_ = 1


class Conv2d(_ConvNd, torch_module="conv"):
    """Slides learnt filters over images of shape (N, in_channels, H, W).

    >>> torch.nn.Conv2d(1, 8, kernel_size=3, stride=2)(torch.ones(1, 1, 9, 9)).shape
    torch.Size([1, 8, 4, 4])
    """

    _rank_ = 2
