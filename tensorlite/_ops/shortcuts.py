"""Short cuts for small tensors, where Python's own overhead is most of an op's time.

A short cut covers only calls that need no check, promotion or history, and gives the same bits as
the op's full path, which takes every other call. Hot paths import NumPy's names directly, because
Python cannot cache the lookup of `np.ndarray`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from .._autograd.modes import mode
from .._core.base import TensorBase
from .._core.dtypes import bool_, float32, float64
from .._kernels.blocks import BLOCK_SIZE
from .._kernels.quiet import quiet
from .guard import as_operator

if TYPE_CHECKING:
    from .._tensor import Tensor


def small_floats(tensor: Tensor) -> ndarray | None:
    """The window of a small, row-major float32 or float64 CPU tensor with dims, unless tracking."""
    array = tensor._packed
    if type(array) is not ndarray or array.size > BLOCK_SIZE or not array.ndim:
        return None
    dtype, base = tensor._dtype, tensor._base
    if dtype is not float32 and dtype is not float64:
        return None
    if tensor._node is None and (base is None or base._node is None):
        return array
    return None if mode.recording else array


def ufunc_operator(
    op: Callable[..., Tensor], ufunc: np.ufunc, *, compares: bool = False
) -> Callable[[Tensor, object], Tensor]:
    """`operator(op)`, for an op that on floats of one dtype is just `ufunc`."""
    in_full = as_operator(op)

    def method(self: Tensor, other: object) -> Tensor:
        # `small_floats` for both operands, spelled out: each call would add a tenth to the time.
        left, dtype = self._packed, self._dtype
        if type(left) is not ndarray or (dtype is not float32 and dtype is not float64):
            return in_full(self, other)
        is_free = self._node is None and (self._base is None or self._base._node is None)
        right: object = other
        if isinstance(other, TensorBase):
            right, base = other._packed, other._base
            if type(right) is not ndarray or other._dtype is not dtype or right.size > BLOCK_SIZE:
                return in_full(self, other)
            if other._node is not None or (base is not None and base._node is not None):
                is_free = False
        elif type(other) is not float and not (type(other) is int and -(2**24) < other < 2**24):
            return in_full(self, other)
        if left.size <= BLOCK_SIZE and left.ndim and (is_free or compares or not mode.recording):
            try:
                return self._wrap(quiet().run(ufunc, left, right), bool_ if compares else dtype)
            except (ValueError, MemoryError):  # the full path says what is wrong
                pass
        return in_full(self, other)

    method.__doc__ = op.__doc__
    return method
