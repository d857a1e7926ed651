"""Fresh flat arrays, in a dtype's stored form and on any device."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core.base import TensorBase
from ..._core.casting import Number, as_number, checked_number
from ..._core.devices import Device, move
from ..._core.dtypes import DType
from ..._core.storage import Storage, allocate

if TYPE_CHECKING:
    from ..arguments import Operand


def read_number(op: str, name: str, value: Operand) -> Number:
    """A number given as itself, as a NumPy scalar or as a 0-d tensor that needs no gradient."""
    if not isinstance(value, TensorBase):
        return as_number(value)
    if value._shape or value.requires_grad:
        raise TypeError(f"{op}(): argument '{name}' must be Number, not Tensor")
    return value.item()


def filled(numel: int, value: Number, dtype: DType, device: Device) -> Storage:
    """A new storage with `value` in every element."""
    stored: np.ndarray = checked_number(value, dtype)
    storage = allocate(numel, dtype, device)
    storage.buffer[...] = move(stored, device)
    return storage
