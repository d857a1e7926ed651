"""Normalisation layers."""

from __future__ import annotations

from ... import ones, tensor, zeros
from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._core.shape import Dims, Shape
from ..._tensor import Tensor
from .. import functional as F
from .. import init
from .._functions.common import as_tuple
from ..parameter import Parameter
from .base import Layer

__all__ = [
    "BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "GroupNorm", "InstanceNorm1d", "InstanceNorm2d",
    "InstanceNorm3d", "LayerNorm", "LocalResponseNorm", "RMSNorm",
]  # fmt: skip


class _Affine(Layer):
    """A layer that may end with a learnt scale, which starts at 1, and shift, which starts at 0."""

    weight: Parameter | None
    bias: Parameter | None

    def _add_affine_(
        self, shape: Shape, scale: bool, shift: bool, device: DeviceLike | None, dtype: DType | None
    ) -> None:
        self._add_parameter_("weight", shape if scale else None, device, dtype)
        self._add_parameter_("bias", shape if scale and shift else None, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Undo what has been learnt."""
        if self.weight is not None:
            init.ones_(self.weight)
        if self.bias is not None:
            init.zeros_(self.bias)

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, bias={self.bias is not None}"


class LayerNorm(_Affine, torch_module="normalization"):
    """Standardises each sample over its last dims, which have `normalized_shape`.

    Args:
        normalized_shape: the last size of the input, or a tuple of its last sizes.
        eps: is added to the variance.
        elementwise_affine: whether to learn a scale for each element.
        bias: whether to learn a shift too.
        device, dtype: those of the weights.

    The result is a new tensor of the same shape. It fails if the input's shape ends otherwise.

    >>> torch.nn.LayerNorm(2)(torch.tensor([[1.0, 3.0]])).detach()
    tensor([[-1.0000,  1.0000]])
    """

    _shown_ = ("eps", "elementwise_affine")

    def __init__(
        self,
        normalized_shape: Dims,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = as_tuple(normalized_shape, 1)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self._add_affine_(self.normalized_shape, elementwise_affine, bias, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return f"{self.normalized_shape}, {super().extra_repr()}"


class RMSNorm(Layer, torch_module="normalization"):
    """Divides each sample by the root mean square of its last dims."""

    weight: Parameter | None
    _shown_ = ("eps", "elementwise_affine")

    def __init__(
        self,
        normalized_shape: Dims,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = shape = as_tuple(normalized_shape, 1)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self._add_parameter_("weight", shape if elementwise_affine else None, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Set the scale back to 1."""
        if self.weight is not None:
            init.ones_(self.weight)

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self) -> str:
        return f"{self.normalized_shape}, {super().extra_repr()}"


class GroupNorm(_Affine, torch_module="normalization"):
    """Standardises each group of channels of each sample."""

    _shown_ = ("eps", "affine")

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if num_groups <= 0 or num_channels % num_groups:
            raise ValueError(
                f"num_channels ({num_channels}) must be divisible by num_groups ({num_groups})"
            )
        self.num_groups = num_groups
        self.num_channels = num_channels
        self.eps = eps
        self.affine = affine
        self._add_affine_((num_channels,), affine, bias, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return f"{self.num_groups}, {self.num_channels}, {super().extra_repr()}"


class _ChannelNorm(_Affine):
    """Normalises by channel, and may keep running statistics for evaluation."""

    running_mean: Tensor | None
    running_var: Tensor | None
    num_batches_tracked: Tensor | None
    _ranks_: tuple[int, ...]
    _shown_ = ("eps", "momentum", "affine")
    _version = 2

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        statistics = {
            "running_mean": zeros(num_features, device=device, dtype=dtype),
            "running_var": ones(num_features, device=device, dtype=dtype),
            "num_batches_tracked": tensor(0, device=device),
        }
        for name, start in statistics.items():
            self.register_buffer(name, start if track_running_stats else None)
        self._add_affine_((num_features,), affine, bias, device, dtype)

    def reset_running_stats(self) -> None:
        """Forget the batches seen so far."""
        buffers = (self.running_mean, self.running_var, self.num_batches_tracked)
        for buffer, start in zip(buffers, (0, 1, 0), strict=True):
            if buffer is not None:
                buffer.fill_(start)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        super().reset_parameters()

    def _optional_state_(self, version: int) -> tuple[str, ...]:
        return ("num_batches_tracked",) if version < 2 else ()

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._ranks_:
            wanted = " or ".join(f"{rank}D" for rank in self._ranks_)
            raise ValueError(f"expected {wanted} input (got {input.ndim}D input)")

    def extra_repr(self) -> str:
        tracks = self.track_running_stats
        return f"{self.num_features}, {super().extra_repr()}, track_running_stats={tracks}"


class _BatchNorm(_ChannelNorm, torch_module="batchnorm"):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = variance = None
        seen = self.num_batches_tracked if self.training and self.track_running_stats else None
        if momentum is None:  # a plain average over all batches
            momentum = 0.0 if seen is None else 1 / (int(seen) + 1)
        from_batch = self.training or mean is None
        result = F.batch_norm(
            input, mean, variance, self.weight, self.bias, from_batch, momentum, self.eps
        )
        if seen is not None:
            seen.add_(1)
        return result


class BatchNorm1d(_BatchNorm, torch_module="batchnorm"):
    """Standardises each channel of (N, C) or (N, C, L) over the batch.

    In evaluation mode it uses the running statistics that it kept while training.
    """

    _ranks_ = (2, 3)


class BatchNorm2d(_BatchNorm, torch_module="batchnorm"):
    """`BatchNorm1d` for images of shape (N, C, H, W).

    Args:
        num_features: C, the number of channels.
        eps: is added to the variance.
        momentum: how far each batch moves the running statistics. None averages all batches.
        affine: whether to learn a scale for each channel.
        bias: whether to learn a shift too.
        track_running_stats: keep a mean and a variance to use after `eval()`.
        device, dtype: those of the weights.

    The result is a new tensor of the same shape. It fails unless the input has 4 dims and C
    channels, and while training, more than one value for each channel.

    >>> torch.nn.BatchNorm2d(1)(torch.tensor([[[[1.0, 3.0]]]])).detach()
    tensor([[[[-1.0000,  1.0000]]]])
    """

    _ranks_ = (4,)


class BatchNorm3d(_BatchNorm, torch_module="batchnorm"):
    """`BatchNorm1d` for volumes of shape (N, C, D, H, W)."""

    _ranks_ = (5,)


class _InstanceNorm(_ChannelNorm, torch_module="instancenorm"):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        if input.ndim == self._ranks_[0]:
            return self._apply_instance_norm(input.unsqueeze(0)).squeeze(0)
        return self._apply_instance_norm(input)

    def _apply_instance_norm(self, batch: Tensor) -> Tensor:
        state = (self.running_mean, self.running_var, self.weight, self.bias)
        from_input = self.training or not self.track_running_stats
        return F.instance_norm(batch, *state, from_input, self.momentum or 0.0, self.eps)


class InstanceNorm1d(_InstanceNorm, torch_module="instancenorm"):
    """Standardises each channel of each sequence."""

    _ranks_ = (2, 3)


class InstanceNorm2d(_InstanceNorm, torch_module="instancenorm"):
    """Standardises each channel of each image."""

    _ranks_ = (3, 4)


class InstanceNorm3d(_InstanceNorm, torch_module="instancenorm"):
    """Standardises each channel of each volume."""

    _ranks_ = (4, 5)


class LocalResponseNorm(Layer, torch_module="normalization"):
    """Damps each channel where its `size` neighbours are strong, as the first AlexNet did."""

    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        self.size, self.alpha, self.beta, self.k = size, alpha, beta, k

    def forward(self, input: Tensor) -> Tensor:
        return F.local_response_norm(input, self.size, self.alpha, self.beta, self.k)

    def extra_repr(self) -> str:
        return f"{self.size}, alpha={self.alpha}, beta={self.beta}, k={self.k}"
