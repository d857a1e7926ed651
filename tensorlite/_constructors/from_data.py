"""Tensors from Python data."""

from __future__ import annotations

from typing import Unpack

from .._core import dtypes
from .._ops.creation.data import read_data
from .._ops.creation.options import Options, finish, read_options
from .._ops.guard import op
from .._tensor import Tensor

__all__ = ["tensor"]


@op
def tensor(data: object, **options: Unpack[Options]) -> Tensor:
    """A new tensor with a copy of `data`."""
    dtype, device = read_options("tensor", options, dtypes.float32)
    return finish(read_data(Tensor, data, options.get("dtype") and dtype, device), options)
