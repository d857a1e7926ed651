"""The family's one fast path."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._core.base import TensorBase
from ..._kernels.blocks import BLOCK_SIZE

if TYPE_CHECKING:
    from ..._tensor import Tensor


def fast_path(tensors: Sequence[Tensor], dim: int) -> Tensor | None:
    """`cat` for small tensors of one dtype whose shapes differ in `dim` at most."""
    if type(tensors) not in (list, tuple) or type(dim) is not int or not tensors:
        return None
    first, arrays, numel = tensors[0], [], 0
    for tensor in tensors:
        if not isinstance(tensor, TensorBase) or tensor._dtype is not first._dtype:
            return None
        arrays.append(array := tensor._array)
        numel += array.size
        if array.ndim > 3 and tensor._row_major is None:  # it may keep its channels last
            return None
        if array.shape != arrays[0].shape and not _fit(array.shape, arrays[0].shape, dim):
            return None
    if numel > BLOCK_SIZE or not -array.ndim <= dim < array.ndim:
        return None
    return first._new(np.concatenate(arrays, dim), first._dtype)


def _fit(shape: Sequence[int], model: Sequence[int], dim: int) -> bool:
    sizes = enumerate(zip(shape, model, strict=False))
    return len(shape) == len(model) and all(a == b or d == dim % len(shape) for d, (a, b) in sizes)
