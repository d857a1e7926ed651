"""Layers without weights that change the shape: flattening, resizing and padding."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core.shape import Dims
from ..._tensor import Tensor
from .. import functional as F
from .._functions.common import as_tuple
from .base import Layer

__all__ = [
    "ConstantPad1d", "ConstantPad2d", "ConstantPad3d", "Flatten", "Fold", "PixelShuffle",
    "PixelUnshuffle", "ReflectionPad1d", "ReflectionPad2d", "ReflectionPad3d", "ReplicationPad1d",
    "ReplicationPad2d", "ReplicationPad3d", "Unflatten", "Unfold", "Upsample",
    "UpsamplingBilinear2d", "UpsamplingNearest2d", "ZeroPad1d", "ZeroPad2d", "ZeroPad3d",
]  # fmt: skip


class Flatten(Layer, torch_module="flatten"):
    """Merges a run of dims: by default, all but the batch.

    Args:
        start_dim, end_dim: the first and the last dim to merge.

    Shape (N, C, H, W) becomes (N, C * H * W): a view if the strides allow it, else a copy. It fails
    if the input lacks one of those dims.

    >>> torch.nn.Flatten()(torch.zeros(8, 4, 13, 13)).shape
    torch.Size([8, 676])
    """

    _shown_ = ("start_dim", "end_dim")

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim = start_dim
        self.end_dim = end_dim

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Layer, torch_module="flatten"):
    """Splits one dim into several."""

    _shown_ = ("dim", "unflattened_size")

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        self.dim = dim
        self.unflattened_size = unflattened_size

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)


class Unfold(Layer, torch_module="fold"):
    """The windows of images, as columns."""

    _shown_ = ("kernel_size", "dilation", "padding", "stride")

    def __init__(
        self, kernel_size: Dims, dilation: Dims = 1, padding: Dims = 0, stride: Dims = 1
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.dilation = dilation
        self.padding = padding
        self.stride = stride

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


class Fold(Layer, torch_module="fold"):
    """Adds `Unfold`'s columns back into images of `output_size`."""

    _shown_ = ("output_size", *Unfold._shown_)

    def __init__(
        self,
        output_size: Dims,
        kernel_size: Dims,
        dilation: Dims = 1,
        padding: Dims = 0,
        stride: Dims = 1,
    ) -> None:
        super().__init__()
        self.output_size = output_size
        self.kernel_size = kernel_size
        self.dilation = dilation
        self.padding = padding
        self.stride = stride

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.dilation, self.padding, self.stride)
        return F.fold(input, self.output_size, *window)


class PixelShuffle(Layer, torch_module="pixelshuffle"):
    """Trades channels for pixels: (..., C * r * r, H, W) becomes (..., C, H * r, W * r)."""

    _shown_ = ("upscale_factor",)

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        self.upscale_factor = upscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Layer, torch_module="pixelshuffle"):
    """Undoes `PixelShuffle`."""

    _shown_ = ("downscale_factor",)

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        self.downscale_factor = downscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_unshuffle(input, self.downscale_factor)


class Upsample(Layer, torch_module="upsampling"):
    """Resizes sequences or images, as `functional.interpolate` does."""

    def __init__(
        self,
        size: Dims | None = None,
        scale_factor: float | Sequence[float] | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.size = size
        self.scale_factor: float | tuple[float, ...] | None = None
        if isinstance(scale_factor, Sequence):
            self.scale_factor = tuple(map(float, scale_factor))
        elif scale_factor is not None:
            self.scale_factor = float(scale_factor)
        self.mode = mode
        self.align_corners = align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        options = (self.mode, self.align_corners, self.recompute_scale_factor)
        return F.interpolate(input, self.size, self.scale_factor, *options)

    def extra_repr(self) -> str:
        given = "size" if self.scale_factor is None else "scale_factor"
        return f"{given}={getattr(self, given)}, mode={self.mode!r}"


class UpsamplingNearest2d(Upsample, torch_module="upsampling"):
    """`Upsample` with `mode="nearest"`."""

    def __init__(
        self, size: Dims | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample, torch_module="upsampling"):
    """`Upsample` with `mode="bilinear"` and `align_corners=True`."""

    def __init__(
        self, size: Dims | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", align_corners=True)


class _Pad(Layer):
    """Pads the last `_rank_` dims in one of `functional.pad`'s modes."""

    _rank_: int
    _mode_ = "constant"
    value = 0.0

    def __init__(self, padding: Dims) -> None:
        super().__init__()
        self.padding = as_tuple(padding, 2 * self._rank_)

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, self._mode_, self.value)

    def extra_repr(self) -> str:
        return super().extra_repr() or str(self.padding)


class _ConstantPad(_Pad):
    _shown_ = ("padding", "value")

    def __init__(self, padding: Dims, value: float) -> None:
        super().__init__(padding)
        self.value = value


class ZeroPad1d(_Pad, torch_module="padding"):
    """Pads sequences with zeros."""

    _rank_ = 1


class ZeroPad2d(_Pad, torch_module="padding"):
    """Pads images with zeros."""

    _rank_ = 2


class ZeroPad3d(_Pad, torch_module="padding"):
    """Pads volumes with zeros."""

    _rank_ = 3


class ConstantPad1d(_ConstantPad, torch_module="padding"):
    """Pads sequences with `value`."""

    _rank_ = 1


class ConstantPad2d(_ConstantPad, torch_module="padding"):
    """Pads images with `value`."""

    _rank_ = 2


class ConstantPad3d(_ConstantPad, torch_module="padding"):
    """Pads volumes with `value`."""

    _rank_ = 3


class ReflectionPad1d(_Pad, torch_module="padding"):
    """Pads sequences with their mirror image."""

    _rank_ = 1
    _mode_ = "reflect"


class ReflectionPad2d(_Pad, torch_module="padding"):
    """Pads images with their mirror image."""

    _rank_ = 2
    _mode_ = "reflect"


class ReflectionPad3d(_Pad, torch_module="padding"):
    """Pads volumes with their mirror image."""

    _rank_ = 3
    _mode_ = "reflect"


class ReplicationPad1d(_Pad, torch_module="padding"):
    """Pads sequences with copies of their edge."""

    _rank_ = 1
    _mode_ = "replicate"


class ReplicationPad2d(_Pad, torch_module="padding"):
    """Pads images with copies of their edge."""

    _rank_ = 2
    _mode_ = "replicate"


class ReplicationPad3d(_Pad, torch_module="padding"):
    """Pads volumes with copies of their edge."""

    _rank_ = 3
    _mode_ = "replicate"
