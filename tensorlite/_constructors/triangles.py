"""The indexes of a matrix's triangles."""

from __future__ import annotations

from typing import Unpack

import numpy as np

from .._core import dtypes, errors
from .._core.devices import move
from .._core.shape import as_ints, check_shape
from .._dispatch import light_op
from .._ops.creation.options import Options, finish, read_options, showing_options
from .._tensor import Tensor

__all__ = ["tril_indices", "triu_indices"]


def _triangle(name: str, row: int, col: int, offset: int, options: Options) -> Tensor:
    row, col, offset = as_ints((row, col, offset))
    for argument, size in (("row", row), ("col", col)):
        if size < 0:
            raise RuntimeError(f"{argument} must be non-negative, got {size}")
    check_shape((row, col, 2 * dtypes.int64.itemsize))
    dtype, device = read_options(name, options, dtypes.int64)
    if dtype not in (dtypes.int32, dtypes.int64):
        raise errors.unsupported_dtype(name, dtype)
    rows = np.arange(row if col else 0, dtype=np.int64)
    diagonal = rows + max(-row, min(offset, col))
    # Each row holds one run of columns.
    if name == "tril_indices":
        stops = lengths = (diagonal + 1).clip(0, col)
    else:
        stops, lengths = np.full_like(rows, col), col - diagonal.clip(0, col)
    repeats = lengths.astype(np.intp)
    columns = np.arange(lengths.sum(), dtype=np.int64) + (stops - lengths.cumsum()).repeat(repeats)
    indexes = np.stack([rows.repeat(repeats), columns])
    return finish(Tensor._from_values(move(indexes, device), dtype), options)


@showing_options
@light_op
def tril_indices(row: int, col: int, offset: int = 0, **options: Unpack[Options]) -> Tensor:
    """The rows, then the columns, of the elements on and below a diagonal.

    >>> torch.tril_indices(2, 2)
    tensor([[0, 1, 1],
            [0, 0, 1]])
    """
    return _triangle("tril_indices", row, col, offset, options)


@showing_options
@light_op
def triu_indices(row: int, col: int, offset: int = 0, **options: Unpack[Options]) -> Tensor:
    """The rows, then the columns, of the elements on and above a diagonal."""
    return _triangle("triu_indices", row, col, offset, options)
