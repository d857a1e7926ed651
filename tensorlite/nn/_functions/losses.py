"""Losses that compare two tensors element by element, or vector by vector."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import errors
from ..._core.errors import warn
from ..._core.shape import broadcast
from ..._dispatch import light_op
from ..._kernels.activations import log_sigmoid
from ..._kernels.blocks import Kernel
from ..._ops.arguments import Operand
from ..._ops.pointwise.driver import pointwise
from ..._ops.pointwise.dtype_rules import FLOATING
from ..._tensor import Tensor
from .activations import logsigmoid
from .common import require_float
from .distances import pairwise_distance

__all__ = [
    "binary_cross_entropy", "binary_cross_entropy_with_logits", "cosine_embedding_loss",
    "huber_loss", "kl_div", "l1_loss", "margin_ranking_loss", "mse_loss", "smooth_l1_loss",
    "triplet_margin_loss",
]  # fmt: skip

LossRule = Callable[..., Tensor]
Slope = Callable[[Tensor, float], Tensor]


def reduction_of(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """`reduction`, unless the two legacy flags that it replaced are given."""
    if size_average is None and reduce is None:
        return reduction
    averages, reduces = (flag is None or bool(flag) for flag in (size_average, reduce))
    reduction = ("mean" if averages else "sum") if reduces else "none"
    warn(
        f"size_average and reduce args will be deprecated, please use reduction='{reduction}' "
        "instead.",
    )
    return reduction


def check_reduction(reduction: str) -> None:
    """Refuse anything but "none", "mean" and "sum"."""
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"{reduction} is not a valid value for reduction")


def reduced(losses: Tensor, reduction: str) -> Tensor:
    """The losses themselves, their mean or their sum."""
    check_reduction(reduction)
    return losses if reduction == "none" else losses.mean() if reduction == "mean" else losses.sum()


def _fused_loss(
    name: str, kernel: Kernel, rules: tuple[LossRule, LossRule], reduction: str, *operands: Operand
) -> Tensor:
    """Reduce `kernel(input, target, ...)`.

    `rules` give the gradients of the first two, as `rule(count, grad, input, target, ...)`, where
    `count` is what a mean divides by. Their steps come in PyTorch's order, to round as it does.
    """
    input, target, *others = operands
    if others or not isinstance(input, Tensor):
        losses = pointwise(name, kernel, FLOATING, operands)
    else:
        losses = pointwise(name, kernel, FLOATING, (input, target))
    if tracking(*others):
        raise RuntimeError(f"{name} is not differentiable with respect to its weights")
    result = reduced(losses, reduction)
    if tracking(input, target):
        count = losses.numel() if reduction == "mean" else 1
        of_input, of_target = (partial(rule, count or 1) for rule in rules)
        record(
            result, f"{name}Backward0", (input, of_input, *operands), (target, of_target, *operands)
        )
    return result


def _warn_if_broadcast(input: Tensor, target: Tensor) -> None:
    if input._shape != target._shape:
        warn(
            f"Using a target size ({target.shape}) that is different to the input size "
            f"({input.shape}). This will likely lead to incorrect results due to broadcasting. "
            "Please ensure they have the same size.",
        )


def _distance_loss(
    name: str, kernel: Kernel, derivative: Slope, input: Tensor, target: Tensor, reduction: str
) -> Tensor:
    """A loss whose `kernel` is a function of `input - target`. `derivative` gives its gradient."""
    rules = (
        lambda count, grad, x, y: derivative(x - y, 1 / count) * grad,
        lambda count, grad, x, y: derivative(y - x, 1 / count) * grad,
    )
    return _fused_loss(name, lambda x, y: kernel(x - y), rules, reduction, input, target)


@light_op
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The squared error.

    >>> torch.nn.functional.mse_loss(torch.tensor([1.0, 4.0]), torch.tensor([1.0, 1.0]))
    tensor(4.5000)
    """
    _warn_if_broadcast(input, target)
    reduction = reduction_of(size_average, reduce, reduction)
    return _distance_loss(
        "MseLoss", np.square, lambda error, scale: error * (2 * scale), input, target, reduction
    )


@light_op
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The absolute error."""
    _warn_if_broadcast(input, target)
    return reduced((input - target).abs(), reduction_of(size_average, reduce, reduction))


def _huber(error: np.ndarray, delta: float) -> np.ndarray:
    size = np.abs(error)
    near = np.minimum(size, delta)
    losses: np.ndarray = near * (size - near / 2)
    return losses


@light_op
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0
) -> Tensor:
    """Half the squared error up to `delta`, and a straight line from there."""
    if not delta > 0:
        raise RuntimeError("huber_loss does not support non-positive values for delta.")
    _warn_if_broadcast(input, target)
    return _distance_loss(
        "HuberLoss",
        lambda error: _huber(error, float(delta)),
        lambda error, scale: error.clamp(-delta, delta) * scale,
        input,
        target,
        reduction,
    )


@light_op
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """`huber_loss` with `delta=beta`, divided by `beta`."""
    if beta < 0:
        raise RuntimeError("smooth_l1_loss does not support negative values for beta.")
    if beta == 0:
        return l1_loss(input, target, size_average, reduce, reduction)
    _warn_if_broadcast(input, target)
    return _distance_loss(
        "SmoothL1Loss",
        lambda error: _huber(error, float(beta)) / float(beta),
        lambda error, scale: (error / beta).clamp(-1, 1) * scale,
        input,
        target,
        reduction_of(size_average, reduce, reduction),
    )


def _weight_for(input: Tensor, weight: Tensor | None) -> Operand:
    if weight is None:
        return 1
    if (shape := broadcast(input._shape, weight._shape)) != input._shape:
        raise errors.cannot_grow(input._shape, shape)
    return weight.to(input._dtype)


def _bce(p: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    losses: np.ndarray = weight * ((y - 1) * np.log1p(-p).clip(-100) - y * np.log(p).clip(-100))
    return losses


@light_op
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`-(y * log(p) + (1 - y) * log(1 - p))` for probabilities `p`. The logs stop at -100."""
    if input._shape != target._shape:
        raise ValueError(
            f"Using a target size ({target.shape}) that is different to the input size "
            f"({input.shape}) is deprecated. Please ensure they have the same size."
        )
    if target._dtype is not input._dtype:
        raise RuntimeError(f"Found dtype {target._dtype._label} but expected {input._dtype._label}")
    require_float("binary_cross_entropy", input)
    for name, values in (("input", input._numbers), ("target", target._numbers)):
        if not ((values >= 0) & (values <= 1)).all():
            raise RuntimeError(f"all elements of {name} should be between 0 and 1")
    rules = (
        lambda count, grad, p, y, w: grad * (p - y) / (p * (1 - p)).clamp(min=1e-12) * w / count,
        lambda count, grad, p, y, w: ((-p).log1p() - p.log()) * grad * w / count,
    )
    reduction, weights = reduction_of(size_average, reduce, reduction), _weight_for(input, weight)
    return _fused_loss("BinaryCrossEntropy", _bce, rules, reduction, input, target, weights)


def _logit_bce(x: np.ndarray, y: np.ndarray, weight: np.ndarray, boost: np.ndarray) -> np.ndarray:
    losses: np.ndarray = weight * ((1 - y) * x - (1 + (boost - 1) * y) * log_sigmoid(x))
    return losses


@light_op
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(input)`, without overflow.

    `pos_weight` multiplies the loss of the positive examples.
    """
    if input._shape != target._shape:
        raise ValueError(
            f"Target size ({target.shape}) must be the same as input size ({input.shape})"
        )
    require_float("log_sigmoid_cpu", input)
    if not target._dtype.is_floating_point:
        raise errors.cannot_cast(input._dtype, target._dtype)
    rules = (
        lambda count, grad, x, y, w, boost: (
            ((1 + (boost - 1) * y) * x.sigmoid() - boost * y) * grad * w / count
        ),
        lambda count, grad, x, y, w, boost: ((1 - boost) * logsigmoid(x) - x) * grad * w / count,
    )
    return _fused_loss(
        "BinaryCrossEntropyWithLogits",
        _logit_bce,
        rules,
        reduction_of(size_average, reduce, reduction),
        input.to(target._dtype),
        target,
        _weight_for(target, weight),
        _weight_for(target, pos_weight),
    )


@light_op
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """`target * (log(target) - input)`, for log-probabilities `input`.

    Only `reduction="batchmean"` gives the Kullback-Leibler divergence itself.
    """
    if not (input._dtype.is_floating_point and target._dtype.is_floating_point):
        raise RuntimeError("kl_div: Integral inputs not supported.")
    reduction = reduction_of(size_average, reduce, reduction)
    if reduction == "mean":
        warn(
            "reduction: 'mean' divides the total loss by both the batch size and the support size. "
            "Use 'batchmean' for the Kullback-Leibler divergence.",
        )
    losses = (
        target.exp() * (target - input) if log_target else target.xlogy(target) - target * input
    )
    if reduction == "batchmean":
        return losses.sum() / len(input) if input.ndim else losses.sum()
    return reduced(losses, reduction)


@light_op
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """How far `target * (input1 - input2)` falls short of `margin`."""
    if not len(input1._shape) == len(input2._shape) == len(target._shape):
        raise RuntimeError(
            "margin_ranking_loss : All input tensors should have same dimension but got sizes: "
            f"input1: {input1.shape}, input2: {input2.shape}, target: {target.shape} "
        )
    losses = (-target * (input1 - input2) + float(margin)).clamp_min(0)
    return reduced(losses, reduction_of(size_average, reduce, reduction))


@light_op
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    *,
    reduction: str = "mean",
) -> Tensor:
    """How far `negative` falls short of being `margin` further from `anchor` than `positive`."""
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    near, far = (pairwise_distance(anchor, other, p, eps) for other in (positive, negative))
    if swap:
        far = far.minimum(pairwise_distance(positive, negative, p, eps))
    return reduced((near + margin - far).clamp_min(0), reduction)


@light_op
def cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0, *, reduction: str = "mean"
) -> Tensor:
    """`1 - cosine` where the target is 1, and the cosine above `margin` where it is -1."""
    if len(target._shape) > 1 or not len(input1._shape) == len(input2._shape) == target.ndim + 1:
        raise RuntimeError(
            "a 1D target tensor expects 2D input tensors, and a 0D one 1D, but found sizes "
            f"{list(target.shape)}, {list(input1.shape)} and {list(input2.shape)}."
        )
    first, second = ((x * x).sum(-1) + 1e-12 for x in (input1, input2))
    cosine = (input1 * input2).sum(-1) / (first * second).sqrt()
    losses = (1 - cosine).where(target == 1, 0) + (cosine - margin).clamp_min(0).where(
        target == -1, 0
    )
    return reduced(losses, reduction)
