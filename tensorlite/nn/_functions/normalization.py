"""Normalisation layers. They differ in which elements share a mean and a variance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._autograd.graph import record_jointly, tracking
from ..._autograd.modes import mode
from ..._core import dtypes
from ..._core.layout import Layout, row_major
from ..._core.shape import Shape, as_ints
from ..._dispatch import light_op, op
from ..._kernels.normalization import standardize, standardize_gradient, totals
from ..._tensor import Tensor
from .common import gradients_by_formula, image_layout, require_float, widened
from .padding import pad

__all__ = [
    "batch_norm", "group_norm", "instance_norm", "layer_norm", "local_response_norm", "rms_norm",
]  # fmt: skip


class _Plan(NamedTuple):
    """Two ways to see the input as (outer, group, inner), and how to normalise it."""

    statistics: Shape  # a group shares a mean and a variance
    affine: Shape  # a group shares a weight and a bias
    eps: float
    given: tuple[np.ndarray, np.ndarray] | None = None  # means and variances to use instead


def _column(tensor: Tensor) -> np.ndarray:
    return tensor._numbers.reshape(-1, 1)


def _normalize(
    name: str,
    plan: _Plan,
    layout: Layout,
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
) -> tuple[Tensor, np.ndarray, np.ndarray]:
    """`(input - mean) / sqrt(variance + eps) * weight + bias`, with the means and variances."""
    grouped = input._numbers.reshape(plan.statistics)
    if plan.given is None:
        standard, mean, variance = standardize(grouped, plan.eps)
    else:
        mean, variance = plan.given
        standard = (grouped - mean) / np.sqrt(variance + plan.eps)
    values = standard.reshape(plan.affine)
    values = values.copy() if weight is None else values * _column(weight)
    if bias is not None:
        values += _column(bias)
    result = Tensor._from_values(values.reshape(input._shape), input._dtype, layout)
    if tracking(input, weight, bias):
        sources = (input, weight, bias)
        record_jointly([result], name, sources, _backward, plan, standard, variance, *sources)
    return result, mean, variance


def _formula(plan: _Plan, input: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    """What `_normalize` computes, in tensor ops."""
    grouped = input.reshape(plan.statistics)
    if plan.given is None:
        mean = grouped.mean((0, 2), keepdim=True)
        variance = (grouped - mean).square().mean((0, 2), keepdim=True)
    else:
        mean, variance = (Tensor._from_values(a.copy(), input._dtype) for a in plan.given)
    result = ((grouped - mean) * (variance + plan.eps).rsqrt()).reshape(plan.affine)
    if weight is not None:
        result = result * weight.reshape(-1, 1)
    if bias is not None:
        result = result + bias.reshape(-1, 1)
    return result.reshape(input.shape)


def _backward(
    grads: Sequence[Tensor],
    needed: Sequence[bool],
    plan: _Plan,
    standard: np.ndarray,
    variance: np.ndarray,
    *sources: Tensor | None,
) -> list[Tensor | None]:
    if mode.recording:
        return gradients_by_formula(lambda *s: _formula(plan, *s), grads[0], needed, *sources)
    found = _gradients(grads[0]._numbers, needed, plan, standard, variance, sources[1])
    return [
        None if a is None or s is None else Tensor._from_values(a.reshape(s._shape), s._dtype)
        for a, s in zip(found, sources, strict=True)
    ]


def _gradients(
    grad: np.ndarray,
    needed: Sequence[bool],
    plan: _Plan,
    standard: np.ndarray,
    variance: np.ndarray,
    weight: Tensor | None,
) -> list[np.ndarray | None]:
    grad = grad.reshape(plan.affine)
    of_input = None
    if needed[0]:
        weighted = (grad if weight is None else grad * _column(weight)).reshape(plan.statistics)
        scale = 1 / np.sqrt(variance + plan.eps)
        of_input = (
            weighted * scale if plan.given else standardize_gradient(weighted, standard, scale)
        )
    of_weight = totals(grad, standard.reshape(plan.affine)) if needed[1] else None
    return [of_input, of_weight, totals(grad) if needed[2] else None]


def _check_dtypes(name: str, input: Tensor, *parameters: Tensor | None) -> None:
    """Parameters have the input's dtype, or are float32 beside a narrow float."""
    require_float(name, input)
    for parameter in parameters:
        if parameter is None or parameter._dtype is input._dtype:
            continue
        if parameter._dtype is not dtypes.float32:
            raise RuntimeError("mixed dtype (CPU): expect parameter to have scalar type of Float")
        if input._dtype._codec is None:
            raise RuntimeError("mixed dtype (CPU): all inputs must share same datatype.")


def _trailing_shape(
    input: Tensor, normalized_shape: Sequence[int], **given: Tensor | None
) -> Shape:
    shape = as_ints(normalized_shape)
    if not shape:
        raise RuntimeError("Expected normalized_shape to be at least 1-dimensional, but got []")
    for name, tensor in given.items():
        if tensor is not None and tensor._shape != shape:
            raise RuntimeError(
                f"Expected {name} to be of same shape as normalized_shape, but got {name} of shape "
                f"{list(tensor._shape)} and normalized_shape = {list(shape)}"
            )
    if input._shape[-len(shape) :] != shape:
        raise RuntimeError(
            f"Given normalized_shape={list(shape)}, expected input with shape "
            f"[*, {', '.join(map(str, shape))}], but got input of size{list(input._shape)}"
        )
    return shape


@op
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Standardise over the last dims, which have `normalized_shape`; then scale and shift.

    >>> torch.nn.functional.layer_norm(torch.tensor([[1.0, 5.0]]), (2,))
    tensor([[-1.0000,  1.0000]])
    """
    shape = _trailing_shape(input, normalized_shape, weight=weight, bias=bias)
    if weight is not None and not input._dtype.is_floating_point:
        raise RuntimeError("mixed dtype (CPU): all inputs must share same datatype.")
    _check_dtypes("LayerNormKernelImpl", input, weight, bias)
    rows, width = math.prod(input._shape[: -len(shape)]), math.prod(shape)
    plan = _Plan((1, rows, width), (rows, width, 1), float(eps))
    layout = row_major(input._shape)
    return _normalize("NativeLayerNormBackward0", plan, layout, input, weight, bias)[0]


@op
def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    """Divide by the root mean square over the last dims; then scale."""
    dims = tuple(range(-len(_trailing_shape(input, normalized_shape, weight=weight)), 0))
    require_float("rms_norm", input)
    wide = widened(input)
    if eps is None:
        eps = float(np.finfo(wide._dtype._stored).eps)
    result = wide * ((wide * wide).mean(dims, keepdim=True) + eps).rsqrt()
    return (result if weight is None else result * weight).to(input._dtype).contiguous()


def _by_channel(input: Tensor) -> Shape:
    if len(input._shape) < 2:
        raise RuntimeError(
            f"Expected at least 2 dimensions for input tensor but received {input.ndim}"
        )
    count, channels, *rest = input._shape
    return count, channels, math.prod(rest)


def _check_channels(channels: int, **given: Tensor | None) -> None:
    for name, tensor in given.items():
        if tensor is not None and tensor.numel() != channels:
            raise RuntimeError(f"{name} should contain {channels} elements not {tensor.numel()}")


def _blend(running: Tensor | None, latest: np.ndarray, momentum: float) -> None:
    """Move a running statistic towards the latest batch's, unseen by autograd."""
    if running is not None:
        blended = latest.reshape(running._shape) * momentum + running._numbers * (1 - momentum)
        running.data.copy_(Tensor._from_values(blended, running._dtype))


@op
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Standardise each channel (dim 1); then scale and shift.

    Training uses the batch's own statistics and updates the running ones; evaluation uses those.
    """
    count, channels, inner = groups = _by_channel(input)
    size, momentum = count * inner, float(momentum)
    if training and size == 1:
        raise ValueError(
            f"Expected more than 1 value per channel when training, got input size {input.shape}"
        )
    _check_channels(
        channels, running_mean=running_mean, running_var=running_var, weight=weight, bias=bias
    )
    _check_dtypes("batch_norm", input, weight, bias, running_mean, running_var)
    given = None
    if not training:
        if running_mean is None or running_var is None:
            name = "running_mean" if running_mean is None else "running_var"
            raise RuntimeError(f"{name} must be defined in evaluation mode")
        given = _column(running_mean).copy(), _column(running_var).copy()
    plan, layout = _Plan(groups, groups, float(eps), given), image_layout(input._shape, input)
    result, mean, variance = _normalize(
        "NativeBatchNormBackward0", plan, layout, input, weight, bias
    )
    if training and size:
        _blend(running_mean, mean, momentum)
        _blend(running_var, variance * (size / (size - 1)), momentum)
    return result


@op
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """`batch_norm`, with statistics for each channel of each sample."""
    count, channels, inner = groups = _by_channel(input)
    if not use_input_stats:
        result = batch_norm(input, running_mean, running_var, weight, bias, eps=eps)
        return result.contiguous().view(input.shape)
    if inner == 1:
        raise ValueError(
            f"Expected more than 1 spatial element when training, got input size {input.shape}"
        )
    _check_channels(
        channels, running_mean=running_mean, running_var=running_var, weight=weight, bias=bias
    )
    _check_dtypes("batch_norm", input, weight, bias, running_mean, running_var)
    plan, layout = _Plan((1, count * channels, inner), groups, float(eps)), row_major(input._shape)
    result, mean, variance = _normalize(
        "NativeBatchNormBackward0", plan, layout, input, weight, bias
    )
    if count and inner:
        unbiased = variance * (inner / (inner - 1))
        _blend(running_mean, mean.reshape(count, channels).mean(0), float(momentum))
        _blend(running_var, unbiased.reshape(count, channels).mean(0), float(momentum))
    return result.view(input.shape)


@op
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Standardise each group of channels of each sample; then scale and shift each channel."""
    count, channels, inner = groups = _by_channel(input)
    if num_groups <= 0 or channels % num_groups:
        raise RuntimeError(
            "Expected number of channels in input to be divisible by num_groups, but got input of "
            f"shape {list(input._shape)} and num_groups={num_groups}"
        )
    for name, tensor in (("weight", weight), ("bias", bias)):
        if tensor is not None and tensor._shape != (channels,):
            raise RuntimeError(
                f"Expected {name} to be a vector of size equal to the number of channels in input, "
                f"but got {name} of shape {list(tensor._shape)} and input of shape "
                f"{list(input._shape)}"
            )
    _check_dtypes("GroupNormKernelImpl", input, weight, bias)
    plan = _Plan((1, count * num_groups, channels // num_groups * inner), groups, float(eps))
    layout = image_layout(input._shape, input)
    return _normalize("NativeGroupNormBackward0", plan, layout, input, weight, bias)[0]


@light_op
def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """Divide by `(k + alpha * m) ** beta`, where `m` is the mean square of `size` nearby channels.

    >>> torch.nn.functional.local_response_norm(torch.ones(1, 3, 1), 3, alpha=3, beta=1, k=0)
    tensor([[[0.5000],
             [0.3333],
             [0.5000]]])
    """
    if input.ndim < 3:
        raise ValueError(
            f"Expected 3D or higher dimensionality input (got {input.ndim} dimensions)"
        )
    if size < 1:
        raise RuntimeError(f"size must be greater than zero, but got {size}")
    squares = pad((input * input).movedim(1, -1), (size // 2, (size - 1) // 2))
    means = squares.unfold(-1, size, 1).mean(-1).movedim(-1, 1)
    return input / (means * alpha + k) ** beta
