"""Evenly spaced numbers."""

from __future__ import annotations

from typing import Unpack

import numpy as np

from .._core import dtypes
from .._core.devices import move
from .._ops.arguments import Operand, number_of
from .._ops.creation.options import Options, finish, read_options
from .._ops.guard import op
from .._tensor import Tensor

__all__ = ["arange", "linspace"]


@op
def arange(
    start: Operand | None = None,
    end: Operand | None = None,
    step: Operand = 1,
    **options: Unpack[Options],
) -> Tensor:
    """From `start` up to `end`."""
    if end is None:
        start, end = 0, start
    values = np.arange(number_of(start or 0), number_of(end), number_of(step))
    natural = dtypes.int64 if values.dtype.kind == "i" else dtypes.get_default_dtype()
    dtype, device = read_options("arange", options, natural)
    return finish(Tensor._from_values(move(values, device), dtype), options)


@op
def linspace(start: Operand, end: Operand, steps: int, **options: Unpack[Options]) -> Tensor:
    """From `start` to `end`."""
    dtype, device = read_options("linspace", options, dtypes.get_default_dtype())
    values = np.linspace(number_of(start), number_of(end), steps)
    return finish(Tensor._from_values(move(values, device), dtype), options)
