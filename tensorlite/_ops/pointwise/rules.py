"""Gradient rules that several pointwise ops share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..._tensor import Tensor


def no_slope(grad: Tensor) -> Tensor:
    """The rule of a step function."""
    return grad.new_zeros(grad._shape)
