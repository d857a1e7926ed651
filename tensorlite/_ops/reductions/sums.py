"""Sums and means."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.shape import Dims, spread_ints, wrap_dims
from ..guard import light_op, op
from ..writes import deliver

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["sum"]


@op
def sum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The sum over `dim`, or over everything."""
    shape = input._shape
    dims = tuple(range(len(shape))) if dim is None or not shape else wrap_dims(dim, len(shape))
    dtype = input._dtype if input._dtype.is_floating_point else dtypes.int64
    total = np.sum(input._values, dims, dtype._computed, keepdims=keepdim)
    result = input._from_values(total, dtype)
    if tracking(input):
        kept = tuple(1 if d in dims else size for d, size in enumerate(shape))
        name = "SumBackward0" if dim is None else "SumBackward1"
        record(result, name, (input, lambda grad: grad.reshape(kept).expand(shape)))
    return deliver(result, out)


@light_op
def sum_to_size(input: Tensor, *size: Dims) -> Tensor:
    """Undo broadcasting: sum over the dims that `size` would be stretched along."""
    shape, wanted = input._shape, spread_ints("sum_to_size", size)
    padded = (1,) * (len(shape) - len(wanted)) + wanted
    if len(padded) != len(shape) or any(
        w not in (1, s) for w, s in zip(padded, shape, strict=True)
    ):
        raise RuntimeError(f"size {list(wanted)} is not expandable to size {list(shape)}.")
    dims = [d for d in range(len(shape)) if padded[d] != shape[d]]
    return (sum(input, dims) if dims else input).reshape(wanted)
