"""Tensors from Python data."""

from __future__ import annotations

import numpy as np

from .._core import dtypes
from .._core.dtypes import DType
from .._ops.guard import op
from .._tensor import Tensor

__all__ = ["tensor"]


@op
def tensor(data: object, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """A new tensor with a copy of `data`."""
    values = np.array(data)
    if dtype is None:
        dtype = dtypes.FROM_NUMPY[values.dtype]
        if dtype is dtypes.float64 and not isinstance(data, np.ndarray):
            dtype = dtypes.get_default_dtype()
    return Tensor._from_values(values, dtype).requires_grad_(requires_grad)
