"""How a pointwise op runs its kernel.

A kernel is a ufunc, or any function of arrays that works element by element and returns a new
array, of any dtype. It gets operands of one NumPy dtype (a number comes as a NumPy scalar), and
for a large tensor one block at a time. It must not raise: check arguments first.

Each function here is a short cut for small operands that need little or no promotion, where
Python's own overhead is most of the cost. All else takes the long way, in `general.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from ..._autograd.graph import tracking
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.dtypes import DType
from ..._core.ordering import pointwise_layout
from ..._kernels.blocks import BLOCK_SIZE, Kernel
from ..._kernels.elementwise import PRECISE_SIZE, in_float64
from ..._kernels.quiet import quiet
from ..writes import writable
from . import general
from .typings import FLOATING, TO_FLOAT, Typing

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

# The ints that NumPy reads as PyTorch does, next to an array of each dtype.
_PLAIN_INTS = {
    dtypes.bool_: range(0),
    dtypes.uint8: range(2**8),
    dtypes.uint16: range(2**16),
    dtypes.uint32: range(2**31),
    dtypes.uint64: range(2**31),
    dtypes.int8: range(-(2**7), 2**7),
    dtypes.int16: range(-(2**15), 2**15),
    dtypes.int32: range(-(2**31), 2**31),
    dtypes.int64: range(-(2**31), 2**31),
    dtypes.float32: range(-(2**31), 2**31),
    dtypes.float64: range(-(2**31), 2**31),
}


def _is_plain(number: object, dtype: DType) -> bool:
    """Whether `number` can join a tensor of `dtype` with no promotion and no wrapping round."""
    if type(number) is float:
        return dtype.is_floating_point
    return type(number) is int and number in _PLAIN_INTS[dtype]


def unary(
    name: str, kernel: Kernel, typing: Typing, input: Tensor, out: Tensor | None = None
) -> Tensor:
    """`pointwise` for one operand."""
    array = input._packed
    if array is not None and out is None and array.size <= BLOCK_SIZE:
        dtype = typing.direct.get(input._dtype)
        if dtype is not None and type(kernel) is np.ufunc:
            return input._new(quiet().run(kernel, array), dtype)
        if dtype is not None and array.ndim:
            return quiet().run(_apply, input, dtype, kernel, array)
    return pointwise(name, kernel, typing, (input,), out)


def _apply(like: Tensor, dtype: DType, kernel: Kernel, *arrays: np.ndarray) -> Tensor:
    return like._from_values(kernel(*arrays), dtype)


def transcendental(name: str, ufunc: np.ufunc, input: Tensor, out: Tensor | None) -> Tensor:
    """`unary` for `exp` and its kin, whose float32 loops in NumPy often miss the last bit."""
    array, dtype = input._packed, input._dtype
    if array is not None and out is None and dtype is dtypes.float32 and array.size <= PRECISE_SIZE:
        values = quiet().run(in_float64, ufunc, array)
        return input._wrap(values, dtype) if type(values) is ndarray else input._new(values, dtype)
    is_rough = input._dtype is not dtypes.float64 and input._layout.numel <= PRECISE_SIZE
    return unary(name, partial(in_float64, ufunc) if is_rough else ufunc, TO_FLOAT, input, out)


def binary(
    name: str,
    kernel: Kernel,
    typing: Typing,
    input: Operand,
    other: Operand,
    out: Tensor | None = None,
) -> Tensor:
    """`pointwise` for two operands."""
    if out is None and isinstance(input, TensorBase):
        left, dtype = input._packed, typing.direct.get(input._dtype)
        if left is not None and dtype is not None and left.size <= BLOCK_SIZE:
            if not isinstance(other, TensorBase):
                if (
                    type(kernel) is np.ufunc
                    and typing.tensors < 2
                    and _is_plain(other, input._dtype)
                ):
                    return input._new(quiet().run(kernel, left, other), dtype)
            elif (right := other._packed) is not None and other._dtype is input._dtype:
                if type(kernel) is np.ufunc and right.size <= BLOCK_SIZE:
                    try:
                        return input._new(quiet().run(kernel, left, right), dtype)
                    except ValueError:  # the shapes clash: the long way round says how
                        pass
                elif left.ndim and right.shape == left.shape:
                    return quiet().run(_apply, input, dtype, kernel, left, right)
        if (
            dtype is not None
            and type(kernel) is np.ufunc
            and isinstance(other, TensorBase)
            and other._dtype is input._dtype
        ):
            layout = pointwise_layout(input._layout, other._layout)
            if layout.numel <= BLOCK_SIZE:  # strided, but alike
                values = quiet().run(kernel, input._array, other._array)
                return input._from_values(values, dtype, layout)
    return pointwise(name, kernel, typing, (input, other), out)


def pointwise(
    name: str,
    kernel: Kernel,
    typing: Typing,
    operands: Sequence[Operand],
    out: Tensor | None = None,
    *,
    dtype: DType | None = None,
    leading_mask: bool = False,
) -> Tensor:
    """Promote and broadcast `operands`, and run `kernel` on them.

    `dtype` replaces promotion. With `leading_mask`, the first operand is a bool tensor that takes
    no part in promotion and reaches the kernel as it is.
    """
    like, last = operands[leading_mask], operands[-1]
    if isinstance(last, TensorBase) and not (
        isinstance(like, TensorBase) and like._dtype._kind >= last._dtype._kind
    ):
        like = last
    if isinstance(like, TensorBase) and (dtype is None or dtype is like._dtype):
        is_in_place = out is operands[0] and not leading_mask
        if out is None:
            result = quiet().run(_run_small, kernel, typing, operands, like, leading_mask)
            if result is not None:
                return result
        elif is_in_place and overwritten(kernel, typing, out, *operands[1:]):
            return out
    return quiet().run(general.run, name, kernel, typing, operands, out, dtype, leading_mask)


def _run_small(
    kernel: Kernel, typing: Typing, operands: Sequence[Operand], like: Tensor, leading_mask: bool
) -> Tensor | None:
    """The result, if it is small and each operand has the dtype of `like` or a lower kind."""
    dtype, model = like._dtype, like._array
    result_dtype = typing.direct.get(dtype)
    if result_dtype is None or model.size > BLOCK_SIZE:
        return None
    values: list[np.ndarray] = []
    is_row_major = True
    for operand in operands:
        if isinstance(operand, TensorBase):
            value = operand._packed
            if value is None or value.shape != model.shape:
                value, is_row_major = operand._array, False
            if operand._dtype is not dtype and (values or not leading_mask):
                if operand._dtype._kind >= dtype._kind or typing.check or value.size > BLOCK_SIZE:
                    return None
                value = value.astype(model.dtype)
            values.append(value)
        elif len(values) >= typing.tensors and _is_plain(operand, dtype):
            values.append(model.dtype.type(operand))
        else:
            return None
    layout = None if is_row_major else general.result_layout(operands)
    if layout is not None and layout.numel > BLOCK_SIZE:
        return None
    is_scalar = not (model.ndim if layout is None else layout.shape)
    result = general.on_scalars(kernel, values) if is_scalar else kernel(*values)
    return like._from_values(result, result_dtype, layout)


def overwritten(kernel: Kernel, typing: Typing, input: Tensor, *others: Operand) -> bool:
    """Write `kernel(input, *others)` into `input`, if that is simple. Says whether it was."""
    target, dtype = input._packed, input._dtype
    if target is None or typing.direct.get(dtype) is not dtype or target.size > BLOCK_SIZE:
        return False
    values: list[np.ndarray | float] = [target]
    for other in others:
        if isinstance(other, TensorBase):
            value, storage = other._packed, other._known_storage
            if value is None or other._dtype is not dtype or value.shape != target.shape:
                return False
            is_shared = storage is not None and storage.buffer is input._storage.buffer
            if is_shared or type(value) is not type(target):
                return False
            values.append(value)
        elif len(values) >= typing.tensors and _is_plain(other, dtype):
            values.append(other)
        else:
            return False
    if tracking(input, *others):
        return False
    if type(kernel) is np.ufunc:
        quiet().run(kernel, *values, out=writable(input))
    else:
        quiet().run(_assign, writable(input), kernel, values)
    return True


def _assign(target: np.ndarray, kernel: Kernel, values: Sequence[np.ndarray | float]) -> None:
    scalar = target.dtype.type
    arrays = [scalar(x) if isinstance(x, (float, int)) else x for x in values]
    target[...] = kernel(*arrays) if target.ndim else general.on_scalars(kernel, arrays)


def accumulated(ufunc: np.ufunc, input: Tensor, other: Operand) -> bool:
    """`overwritten`, cut down to what `x += y` and `x *= 0.9` on floats need in an optimiser."""
    target, storage, dtype = input._packed, input._known_storage, input._dtype
    if type(target) is not ndarray or storage is None or dtype not in FLOATING.direct:
        return False
    if target.size > BLOCK_SIZE or tracking(input, other):
        return False
    value: np.ndarray | Operand | None = other
    if isinstance(other, TensorBase):
        value, theirs = other._packed, other._known_storage
        if type(value) is not ndarray or other._dtype is not dtype:
            return False
        if theirs is not None and theirs.buffer is storage.buffer:
            return False
    elif type(other) is not float:
        return False
    try:
        quiet().run(ufunc, target, value, target)
    except ValueError:  # the shapes clash, or the buffer is read-only: the long way says which
        return False
    storage.version += 1
    return True
