"""Helpers for writing a distribution."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from numbers import Real
from typing import Any, TypeVar

from .. import Tensor, broadcast_tensors, enable_grad, finfo, get_default_dtype, tensor
from .._core.naming import refusing

__all__ = ["broadcast_all", "clamp_probs", "lazy_property", "logits_to_probs", "probs_to_logits"]

Value = TypeVar("Value")


class lazy_property(cached_property[Value]):  # noqa: N801 (PyTorch's name)
    """Worked out when first read, and then kept. So it records its history even in `no_grad`."""

    def __init__(self, wrapped: Callable[[Any], Value]) -> None:
        super().__init__(enable_grad(wrapped))


def broadcast_all(*values: Tensor | float) -> tuple[Tensor, ...]:
    """Tensors of one shape. A number takes the dtype and device of the first tensor."""
    if not all(isinstance(value, (Tensor, Real)) for value in values):
        raise ValueError(
            "Input arguments must all be instances of Number, torch.Tensor or objects "
            "implementing __torch_function__."
        )
    first = next((value for value in values if isinstance(value, Tensor)), None)
    dtype, device = (get_default_dtype(), None) if first is None else (first.dtype, first.device)
    return broadcast_tensors(
        *[v if isinstance(v, Tensor) else tensor(v, dtype=dtype, device=device) for v in values]
    )


def clamp_probs(probs: Tensor) -> Tensor:
    """Keep probabilities just inside 0 and 1, where their logarithms are finite."""
    eps = finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    """Log odds if `is_binary`, and else log probabilities."""
    probs = clamp_probs(probs)
    return probs.log() - (-probs).log1p() if is_binary else probs.log()


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    """The sigmoid if `is_binary`, and else the softmax of the last dim."""
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    """Add up the last `dim` dims."""
    return value.reshape(*value.shape[:-dim], -1).sum(-1) if dim else value


__getattr__ = refusing(__name__)
