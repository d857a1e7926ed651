"""How a pointwise op runs its kernel.

A kernel is a ufunc, or any function of arrays that works element by element and returns a new
array, of any dtype. It gets operands of one NumPy dtype (a number comes as a NumPy scalar), and
for a large tensor one block at a time. It must not raise: check arguments first.

`pointwise` tries the family's one fast path, and gives every other call to `general.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy import ufunc

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.casting import encode
from ..._core.dtypes import DType
from ..._core.shape import Shape
from ..._kernels.blocks import BLOCK_SIZE, Kernel
from ..._kernels.last_bits.widening import PRECISE_SIZE, in_float64
from ..._kernels.quiet import quiet
from ..writes import writable
from . import general
from .dtype_rules import TO_FLOAT, DTypeRule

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


def pointwise(
    name: str,
    kernel: Kernel,
    rule: DTypeRule,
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
    result = fast_path(kernel, rule, operands, out, dtype, leading_mask)
    if result is None:
        return general.run(name, kernel, rule, operands, out, dtype, leading_mask)
    return result


def fast_path(
    kernel: Kernel,
    rule: DTypeRule,
    operands: Sequence[Operand],
    out: Tensor | None,
    forced: DType | None,
    leading_mask: bool,
) -> Tensor | None:
    """The result for small operands of one dtype or a lower kind, where overhead is the cost."""
    like = operands[leading_mask]
    if not isinstance(like, TensorBase):
        like = operands[-1]
        if not isinstance(like, TensorBase):
            return None
    dtype = like._dtype
    result_dtype = rule.direct.get(dtype)
    if result_dtype is None or (forced is not None and forced is not dtype):
        return None

    is_ufunc = type(kernel) is ufunc
    values: list[Any] = []  # arrays and numbers, as the kernel takes them
    shape, is_regular = like._shape, True  # regular: all tensors are row-major, and of one shape
    for operand in operands:
        if isinstance(operand, TensorBase):
            array = operand._row_major
            if array is None:
                array, is_regular = operand._array, False
            elif operand._shape != shape:
                is_regular = False
            if operand._dtype is not dtype and (values or not leading_mask):
                if operand._dtype._kind >= dtype._kind or rule.check or array.size > BLOCK_SIZE:
                    return None
                array = array.astype(dtype._stored)  # a lower kind, such as a mask
            values.append(array)
        elif len(values) >= rule.tensors and _is_plain(operand, dtype):
            values.append(operand if is_ufunc else dtype._stored.type(operand))
        else:
            return None
    layout = None
    if not is_regular:
        layout = general.result_layout(operands)
        shape = layout.shape
    if prod(shape) > BLOCK_SIZE:
        return None

    if out is not None:
        if leading_mask or result_dtype is not dtype or not _can_overwrite(out, operands, shape):
            return None
        if is_ufunc:
            quiet().run(kernel, *values, out=writable(out))
        else:
            writable(out)[...] = quiet().run(_apply, kernel, values, dtype, bool(shape))
        return out
    if is_ufunc:
        result = quiet().run(kernel, *values)
    else:
        result = quiet().run(_apply, kernel, values, result_dtype, bool(shape))
    if layout is None:
        return like._new(result, result_dtype)
    return like._from_values(result, result_dtype, layout)


def _apply(kernel: Kernel, values: list[Any], dtype: DType, has_dims: bool) -> np.ndarray:
    result = kernel(*values) if has_dims else general.on_scalars(kernel, values)
    return result if result.dtype is dtype._stored else encode(result, dtype)


def _is_plain(number: object, dtype: DType) -> bool:
    """Whether `number` can join a tensor of `dtype` with no promotion and no wrapping round."""
    if type(number) is float:
        return dtype.is_floating_point
    return type(number) is int and number in _PLAIN_INTS[dtype]


def _can_overwrite(out: Tensor, operands: Sequence[Operand], shape: Shape) -> bool:
    """Whether this is an in-place op that no gap, overlap or history gets in the way of."""
    if out is not operands[0] or out._shape != shape or out._row_major is None:
        return False
    for other in operands[1:]:
        if isinstance(other, TensorBase) and other._shares_buffer(out):
            return False
    return not tracking(*operands)


def transcendental(name: str, function: Kernel, input: Tensor, out: Tensor | None) -> Tensor:
    """`pointwise` for `exp`, `sin` and the like, whose float32 loops often miss the last bit."""
    is_rough = input._dtype is not dtypes.float64 and prod(input._shape) <= PRECISE_SIZE
    kernel = partial(in_float64, function) if is_rough else function
    return pointwise(name, kernel, TO_FLOAT, (input,), out)


def record_no_derivative(result: Tensor, name: str, *sources: Operand) -> None:
    """Record an op that PyTorch has no derivative for, so that `backward` says so."""

    def refuse(grad: Tensor) -> NoReturn:
        raise RuntimeError(f"derivative for aten::{name} is not implemented")

    record(result, "NotImplemented", *[(source, refuse) for source in sources])


def as_tensor(operand: Operand, like: Tensor) -> Tensor:
    """A tensor as it is, and a number as a 0-d tensor of the dtype and device of `like`."""
    return operand if isinstance(operand, TensorBase) else like.new_ones(()) * operand
