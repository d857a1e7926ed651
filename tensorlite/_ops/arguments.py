"""Reading the arguments that many ops take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from .._core.base import TensorBase
from .._core.casting import Number, as_number
from .._core.dtypes import FROM_NUMPY
from .._dispatch.signatures import describe

if TYPE_CHECKING:
    from .._tensor import Tensor

Operand: TypeAlias = "Tensor | Number"


def number_of(value: Operand) -> Number:
    """A number given as itself, as a NumPy scalar or as a tensor of one element."""
    return value.item() if isinstance(value, TensorBase) else as_number(value)


def tensor_list(op: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    """Check that an argument is a non-empty list or tuple of tensors."""
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(
            f"{op}(): expected a list or tuple of Tensors, not {type(tensors).__name__}"
        )
    for position, tensor in enumerate(tensors):
        if not isinstance(tensor, TensorBase):
            raise TypeError(
                f"expected Tensor as element {position} in argument 0, but got {describe(tensor)}"
            )
    if not tensors:
        raise RuntimeError(f"{op} expects a non-empty TensorList")
    return tensors


def check_floating(op: str, input: Tensor, *, narrow: bool = False) -> None:
    """Refuse any dtype but float32 and float64, and the `narrow` floats if they are welcome."""
    dtype = input._dtype
    if not dtype.is_floating_point:
        raise RuntimeError(
            f"{op}: Expected a floating point or complex tensor as input. Got {dtype._label}"
        )
    if dtype._codec is not None and not narrow:
        raise RuntimeError(f"{op}: Low precision dtypes not supported. Got {dtype._label}")


def array_as_operand(value: object) -> object:
    """An ndarray as a tensor with a copy of its elements, and anything else as it is."""
    if isinstance(value, np.ndarray) and value.dtype in FROM_NUMPY:
        return TensorBase._new(np.array(value), FROM_NUMPY[value.dtype])
    return value
