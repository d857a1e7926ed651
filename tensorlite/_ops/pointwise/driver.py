"""How a pointwise op runs its kernel.

A kernel is a ufunc, or any function of arrays that works element by element and returns a new
array, of any dtype. It gets operands of one NumPy dtype (a number comes as a NumPy scalar), and
for a large tensor one block at a time. It must not raise: check arguments first.

Each function here is a short cut for small operands of one dtype, where Python's own overhead is
most of the cost. All else takes the long way, in `general.py`, to the same result.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import tracking
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.dtypes import DType
from ..._kernels.blocks import BLOCK_SIZE, Kernel
from ..._kernels.elementwise import PRECISE_SIZE, in_float64
from ..._kernels.quiet import quiet
from ..writes import writable
from . import general
from .typings import TO_FLOAT, Typing

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

# The ints that NumPy reads as PyTorch does, next to an array of each dtype.
_PLAIN_INTS = {
    dtypes.bool_: range(0),
    dtypes.uint8: range(2**8),
    dtypes.uint32: range(2**31),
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
    return pointwise(name, kernel, typing, (input,), out)


def transcendental(name: str, ufunc: np.ufunc, input: Tensor, out: Tensor | None) -> Tensor:
    """`unary` for `exp` and its kin, whose float32 loops in NumPy often miss the last bit."""
    array = input._packed
    is_plain = out is None and input._dtype is dtypes.float32
    if array is not None and is_plain and array.size <= PRECISE_SIZE:
        return input._new(quiet().run(in_float64, ufunc, array), dtypes.float32)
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
    if out is None and type(kernel) is np.ufunc and isinstance(input, TensorBase):
        left, dtype = input._packed, typing.direct.get(input._dtype)
        if left is not None and dtype is not None and left.size <= BLOCK_SIZE:
            if isinstance(other, TensorBase):
                right = other._packed
                if right is not None and other._dtype is input._dtype and right.size <= BLOCK_SIZE:
                    try:
                        return input._new(quiet().run(kernel, left, right), dtype)
                    except ValueError:  # the shapes clash: the long way round says how
                        pass
            elif typing.tensors < 2 and _is_plain(other, input._dtype):
                return input._new(quiet().run(kernel, left, other), dtype)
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
    like = operands[leading_mask]
    if not isinstance(like, TensorBase):
        like = operands[-1]
    if isinstance(like, TensorBase) and (dtype is None or dtype is like._dtype):
        if out is None:
            result = quiet().run(_without_casts, kernel, typing, operands, like, leading_mask)
            if result is not None:
                return result
        elif out is operands[0] and not leading_mask and overwritten(kernel, typing, *operands):
            return out
    return quiet().run(general.run, name, kernel, typing, operands, out, dtype, leading_mask)


def _without_casts(
    kernel: Kernel, typing: Typing, operands: Sequence[Operand], like: Tensor, leading_mask: bool
) -> Tensor | None:
    """The result, if it is small and all operands have the dtype of `like`."""
    dtype = like._dtype
    result_dtype = typing.direct.get(dtype)
    if result_dtype is None:
        return None
    model = like._array
    values: list[np.ndarray] = []
    is_row_major = True
    for operand in operands:
        if isinstance(operand, TensorBase):
            if operand._dtype is not dtype and (values or not leading_mask):
                return None
            value = operand._packed
            if value is None or value.shape != model.shape:
                value, is_row_major = operand._array, False
            values.append(value)
        elif len(values) >= typing.tensors and _is_plain(operand, dtype):
            values.append(model.dtype.type(operand))
        else:
            return None
    layout = None if is_row_major else general.result_layout(operands)
    if (model.size if layout is None else layout.numel) > BLOCK_SIZE:
        return None
    is_scalar = not (model.ndim if layout is None else layout.shape)
    result = general.on_scalars(kernel, values) if is_scalar else kernel(*values)
    return like._from_values(result, result_dtype, layout)


def overwritten(kernel: Kernel, typing: Typing, input: Tensor, *others: Operand) -> bool:
    """Write `kernel(input, *others)` into `input`, if that is simple. Says whether it was."""
    target, dtype = input._packed, input._dtype
    if target is None:
        target = input._array
    if typing.direct.get(dtype) is not dtype or target.size > BLOCK_SIZE:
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
