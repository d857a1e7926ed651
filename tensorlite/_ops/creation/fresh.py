"""Tensors on new memory. Op modules cannot import `Tensor`, so the class comes as an argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core.casting import Number, checked_number
from ..._core.devices import Device, readable_on
from ..._core.dtypes import DType
from ..._core.layout import Layout
from ..._core.storage import Storage, allocate

if TYPE_CHECKING:
    from ..._tensor import Tensor


def on_buffer(cls: type[Tensor], buffer: np.ndarray, layout: Layout, dtype: DType) -> Tensor:
    """A tensor that takes over a fresh flat array, which is in `dtype`'s stored form."""
    if layout.is_row_major and layout.numel:
        return cls._new(buffer.reshape(layout.shape), dtype)
    return cls._on(Storage(buffer), layout, dtype)


def zeroed(cls: type[Tensor], layout: Layout, dtype: DType, device: Device) -> Tensor:
    """A tensor of zeros."""
    return on_buffer(cls, allocate(layout.end, dtype, device, zeroed=True).buffer, layout, dtype)


def filled(
    cls: type[Tensor], layout: Layout, value: Number, dtype: DType, device: Device
) -> Tensor:
    """A tensor with `value` in every element."""
    # Any dtype that NumPy has can hold a 1, which spares `ones` the check and the cast.
    is_plain_one = value == 1 and dtype._codec is None
    stored = 1 if is_plain_one else readable_on(checked_number(value, dtype), device)
    buffer = allocate(layout.end, dtype, device).buffer
    buffer[...] = stored
    return on_buffer(cls, buffer, layout, dtype)
