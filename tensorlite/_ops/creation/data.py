"""Reading numbers, nested sequences, NumPy arrays and tensors into a new tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes
from ..._core.devices import Device, move
from ..._core.dtypes import DType

if TYPE_CHECKING:
    from ..._tensor import Tensor


def read_data(cls: type[Tensor], data: object, dtype: DType | None, device: Device) -> Tensor:
    """A copy of `data`."""
    values = np.array(data._values if hasattr(data, "_values") else data)
    if dtype is None:
        dtype = dtypes.FROM_NUMPY[values.dtype]
        if dtype is dtypes.float64 and not isinstance(data, (np.ndarray, np.generic)):
            dtype = dtypes.get_default_dtype()
    return cls._from_values(move(values, device), dtype)
