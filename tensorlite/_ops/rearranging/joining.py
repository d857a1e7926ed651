"""Joining tensors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record_jointly, tracking
from ..._core.casting import cast
from ..._core.promotion import common_dtype
from ..._core.shape import wrap_dim
from ..arguments import tensor_list
from ..guard import light_op, op
from ..writes import deliver

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

__all__ = ["cat", "stack"]


@op
def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors along a dim that they have."""
    first = tensor_list("cat", tensors)[0]
    dim, dtype = wrap_dim(dim, len(first._shape)), common_dtype(tensors)
    arrays = [cast(tensor._array, tensor._dtype, dtype) for tensor in tensors]
    result = first._new(np.concatenate(arrays, dim), dtype)
    if tracking(*tensors):
        sizes = [tensor._shape[dim] for tensor in tensors]

        def rule(grads: Sequence[Tensor], needed: tuple[bool, ...]) -> Grads:
            starts = accumulate(sizes, initial=0)
            return [grads[0].narrow(dim, a, n) for n, a in zip(sizes, starts, strict=False)]

        record_jointly([result], "CatBackward0", tensors, rule)
    return deliver(result, out)


@light_op
def stack(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors of one shape along a new dim."""
    return cat([t.unsqueeze(dim) for t in tensor_list("stack", tensors)], dim, out=out)
