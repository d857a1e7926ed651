"""Gradient rules that several pointwise ops share."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from ..._autograd.graph import record
from ..._core.base import TensorBase

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand


def record_no_derivative(result: Tensor, name: str, *sources: Operand) -> None:
    """Record an op that PyTorch has no derivative for, so that `backward` says so."""

    def refuse(grad: Tensor) -> NoReturn:
        raise RuntimeError(f"derivative for aten::{name} is not implemented")

    record(result, "NotImplemented", *[(source, refuse) for source in sources])


def as_tensor(operand: Operand, like: Tensor) -> Tensor:
    """A tensor as it is, and a number as a 0-d tensor of the dtype and device of `like`."""
    return operand if isinstance(operand, TensorBase) else like.new_ones(()) * operand
