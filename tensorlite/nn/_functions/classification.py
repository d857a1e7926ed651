"""Losses for a choice among classes, which lie along dim 1 (dim 0 for a single sample)."""

from __future__ import annotations

import math
from functools import partial
from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.devices import array_module
from ..._core.shape import Shape
from ..._dispatch import op
from ..._kernels.last_bits.sum_order import follows_pytorch, in_levels
from ..._tensor import Tensor
from .common import linear_map, require_float, shown_as
from .losses import check_reduction, reduced, reduction_of

__all__ = ["cross_entropy", "nll_loss"]


def _check_shapes(shape: Shape, target: Shape) -> None:
    if not shape:
        raise ValueError("Expected 1 or more dimensions (got 0)")
    if len(shape) == 1:
        if target not in ((), (1,)):
            raise ValueError(
                f"For 1D input, 1D target must have size 1, but got target size: {target[0]}"
            )
        return
    if shape[0] != (batch := target[0] if target else 0):
        raise ValueError(
            f"Expected input batch_size ({shape[0]}) to match target batch_size ({batch})."
        )
    if target == (wanted := (shape[0], *shape[2:])):
        return
    if len(shape) == 2:
        raise RuntimeError("0D or 1D target tensor expected, multi-target not supported")
    if len(shape) == 4 and len(target) != 3:
        raise RuntimeError(
            "only batches of spatial targets supported (3D tensors) but got targets of "
            f"dimension: {len(target)}"
        )
    raise RuntimeError(f"Expected target size {list(wanted)}, got {list(target)}")


def _check_weight(weight: Tensor | None, count: int) -> None:
    if weight is not None and weight._shape != (count,):
        raise RuntimeError(
            f"weight tensor should be defined either for all {count} classes or no classes but got "
            f"weight tensor of shape: {list(weight._shape)}"
        )


def _check_types(input: Tensor, target: Tensor, weight: Tensor | None) -> None:
    if target._dtype not in (dtypes.int64, dtypes.uint8):
        raise RuntimeError(
            f"expected target dtype to be Long or Byte, but got {target._dtype._label}"
        )
    require_float("nll_loss_out_frame", input)
    if weight is not None and weight._dtype is not input._dtype:
        raise RuntimeError(
            f"expected scalar type {input._dtype._label} but found {weight._dtype._label}"
        )
    if tracking(weight):
        raise RuntimeError(
            "The function 'nll_loss_forward' is not differentiable with respect to argument "
            "'weight'. This input cannot have requires_grad True."
        )


class _Choices:
    """The elements that a target picks from the input, and what each is multiplied by."""

    def __init__(self, input: Tensor, target: Tensor, weight: Tensor | None, ignored: int) -> None:
        shape = input._shape
        _check_shapes(shape, target._shape)
        self.count, inner = shape[len(shape) > 1], math.prod(shape[2:])
        _check_weight(weight, self.count)
        _check_types(input, target, weight)
        self.input_shape, self.shape = shape, target._shape if len(shape) > 1 else ()

        labels = target._array.ravel().astype(np.int64, copy=False)
        self.samples = array_module(input._device).flatnonzero(labels != index(ignored))
        labels = labels[self.samples]
        if labels.size and (labels.min() < 0 or labels.max() >= self.count):
            raise IndexError(
                f"Target {labels[(labels < 0) | (labels >= self.count)][0]} is out of bounds."
            )
        labels = labels.astype(np.intp, copy=False)
        if inner == 1:
            self.places = self.samples * self.count + labels
        else:
            self.places = (
                self.samples // inner * self.count + labels
            ) * inner + self.samples % inner
        self.weights = None if weight is None else weight._numbers[labels]
        self.total_weight = len(labels) if self.weights is None else _total(self.weights)

    def pick(self, reduction: str, values: np.ndarray) -> np.ndarray:
        """The loss for an input of these values."""
        picked: np.ndarray = -values.take(self.places)
        if self.weights is not None:
            picked *= self.weights
        if reduction == "none":
            return _scattered(picked, self.samples, self.shape)
        total: np.ndarray = _total(picked) / (self.total_weight if reduction == "mean" else 1)
        return total

    def spread(self, reduction: str, grad: np.ndarray) -> np.ndarray:
        """The transpose of `pick`."""
        shares = -(grad.take(self.samples) if reduction == "none" else grad.reshape(1))
        if reduction == "mean":
            shares /= self.total_weight
        weighted = shares if self.weights is None else shares * self.weights
        return _scattered(weighted, self.places, self.input_shape)

    def loss(self, input: Tensor, target: Tensor, weight: Tensor | None, reduction: str) -> Tensor:
        """The loss, with its history."""
        check_reduction(reduction)
        rank = len(self.input_shape)
        name = "NllLossBackward0" if rank <= 2 else "NllLoss2DBackward0"
        if reduction == "none" and rank not in (1, 2, 4):
            name = "ViewBackward0"
        result = input._from_values(self.pick(reduction, input._numbers), input._dtype)
        if tracking(input):
            spread, pick = partial(self.spread, reduction), partial(self.pick, reduction)

            # Saved though unread: as in PyTorch, backward refuses if they were changed or freed.
            def rule(grad: Tensor, *saved: Tensor | None) -> Tensor:
                return linear_map(name, grad, spread, pick)

            record(result, name, (input, rule, input, target, weight))
        return result


def _total(terms: np.ndarray) -> np.ndarray:
    """The sum of a vector. PyTorch adds up this loss with its first term last."""
    is_ordered = len(terms) > 1 and follows_pytorch(terms)
    total: np.ndarray = in_levels(terms[1:]) + terms[0] if is_ordered else terms.sum()
    return total


def _scattered(values: np.ndarray, places: np.ndarray, shape: Shape) -> np.ndarray:
    flat = np.zeros_like(values, shape=math.prod(shape))
    flat[places] = values
    return flat.reshape(shape)


@op
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability that `input` gives each target class, times that class's weight.

    The mean divides by the sum of those weights, and leaves out the targets that are ignored.
    """
    reduction = reduction_of(size_average, reduce, reduction)
    return _Choices(input, target, weight, ignore_index).loss(input, target, weight, reduction)


@op
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """`nll_loss` of `log_softmax(input)`. A target of the input's shape holds probabilities.

    `label_smoothing` is the share of each target that is spread evenly over all classes.

    Args:
        input: raw scores, not their softmax, of shape (N, C) or (N, C, ...).
        target: int64 class numbers, of shape (N,) or (N, ...).
        weight: a weight for each class, of shape (C,).
        ignore_index: a target that does not count.
        reduction: "mean" or "sum" for a 0-d loss, or "none" for one in the shape of the target.
        size_average, reduce: old spellings of `reduction`.

    The loss is a new tensor. It fails for float class numbers, or one outside 0 to C - 1.

    >>> torch.nn.functional.cross_entropy(torch.zeros(1, 2), torch.tensor([0]))
    tensor(0.6931)
    """
    reduction, dim = reduction_of(size_average, reduce, reduction), int(len(input._shape) != 1)
    check_reduction(reduction)
    if not 0 <= label_smoothing <= 1:
        raise RuntimeError(f"label_smoothing must be between 0.0 and 1.0. Got: {label_smoothing:g}")
    if input._shape == target._shape:
        if not target._dtype.is_floating_point:
            raise RuntimeError(
                "Expected floating point type for target with class probabilities, got "
                f"{target._dtype._label}"
            )
        if ignore_index >= 0:
            raise RuntimeError("ignore_index is not supported for floating point target")
        return _soft_loss(input.log_softmax(dim), target, weight, dim, reduction, label_smoothing)
    logs = input.log_softmax(dim)
    choices = _Choices(logs, target, weight, ignore_index)
    loss = choices.loss(logs, target, weight, reduction)
    if not label_smoothing:
        return loss
    is_ignored = (target == ignore_index).reshape(choices.shape)
    uniform = -_weighted(logs, weight, dim).sum(dim).masked_fill(is_ignored, 0)
    if reduction != "none":
        uniform = uniform.sum() / (float(choices.total_weight) if reduction == "mean" else 1)
    return loss * (1 - label_smoothing) + uniform * (label_smoothing / choices.count)


def _weighted(logs: Tensor, weight: Tensor | None, dim: int) -> Tensor:
    _check_weight(weight, logs.shape[dim])
    return logs if weight is None else logs * weight.view(-1, *[1] * (logs.ndim - dim - 1))


def _soft_loss(
    logs: Tensor, target: Tensor, weight: Tensor | None, dim: int, reduction: str, smoothing: float
) -> Tensor:
    if smoothing:
        target = target * (1 - smoothing) + smoothing / logs.shape[dim]
    losses = -_weighted(logs * target, weight, dim).sum(dim)
    name = "DivBackward1" if reduction == "mean" else "NegBackward0"
    return shown_as(name, reduced(losses, reduction))
