"""What all pointwise ops share: promotion, broadcasting, narrow floats, layout, threads, `out=`.

A kernel is a ufunc, or any function of arrays that works element by element and returns a new
array. It gets operands of one NumPy dtype (a number comes as a NumPy scalar), never 0-d arrays
only, and for a large tensor one block at a time. It must not raise: check arguments first.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import as_number, cast, cast_number, decode, encode
from ..._core.dtypes import DType, Kind
from ..._core.layout import Layout, row_major
from ..._core.ordering import pointwise_layout
from ..._core.promotion import can_cast, common_dtype, to_floating
from ..._kernels.blocks import BLOCK_SIZE, Kernel, map_into
from ..._kernels.quiet import quiet
from ..writes import check_out, fit_out, safe_to_read, writable

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

_SCALAR = row_major(())


class Typing:
    """Which kinds of dtype an op accepts, what it computes in, and what it returns."""

    def __init__(
        self,
        *kinds: Kind,
        to_float: bool = False,
        to_bool: bool = False,
        exact_scalar: bool = False,
    ) -> None:
        self.kinds = kinds or tuple(Kind)
        self.to_float = to_float
        self.to_bool = to_bool
        # Whether a scalar second operand of a narrow float keeps float32 precision.
        self.exact_scalar = exact_scalar
        # The dtypes that a kernel can take as they are stored, and the result's dtype for each.
        self.direct = {
            dtype: dtypes.bool_ if to_bool else dtype
            for dtype in dtypes.NATIVE
            if dtype._kind in self.kinds and (dtype.is_floating_point or not to_float)
        }


ANY = Typing()
NUMERIC = Typing(Kind.INTEGER, Kind.FLOAT)
INTEGRAL = Typing(Kind.BOOL, Kind.INTEGER)
FLOATING = Typing(Kind.FLOAT)
TO_FLOAT = Typing(to_float=True)
TO_BOOL = Typing(to_bool=True)


def unary(
    name: str, kernel: Kernel, typing: Typing, input: Tensor, out: Tensor | None = None
) -> Tensor:
    """`pointwise` for one operand, with a short cut for small, row-major tensors."""
    array = input._packed
    if array is not None and out is None and array.size <= BLOCK_SIZE:
        dtype = typing.direct.get(input._dtype)
        if dtype is not None and (array.ndim or type(kernel) is np.ufunc):
            return input._new(quiet().run(kernel, array), dtype)
    return pointwise(name, kernel, typing, (input,), out)


def binary(
    name: str,
    kernel: Kernel,
    typing: Typing,
    input: Tensor,
    other: Operand,
    out: Tensor | None = None,
) -> Tensor:
    """`pointwise` for two operands, with a short cut when they need no promotion."""
    left = input._packed if isinstance(input, TensorBase) else None
    if left is None or left.size > BLOCK_SIZE or (dtype := typing.direct.get(input._dtype)) is None:
        return pointwise(name, kernel, typing, (input, other), out)
    right: np.ndarray | np.generic | None = None
    if isinstance(other, TensorBase):
        if other._dtype is input._dtype:
            right = other._packed
    elif input._dtype.is_floating_point and type(other) in (float, int) and abs(other) < 1e18:
        right = left.dtype.type(other)
    is_ufunc = type(kernel) is np.ufunc
    if right is not None and (is_ufunc or left.ndim):
        if out is None:
            try:
                return input._new(quiet().run(kernel, left, right), dtype)
            except ValueError:  # the shapes clash: the long way round says how
                pass
        elif (
            out is input
            and is_ufunc
            and dtype is input._dtype
            and right.shape in (left.shape, ())
            and _is_separate(other, input)
        ):
            check_out(out, other)
            quiet().run(kernel, left, right, writable(input))
            return input
    return pointwise(name, kernel, typing, (input, other), out)


def _is_separate(operand: Operand, target: Tensor) -> bool:
    if not isinstance(operand, TensorBase) or operand is target:
        return True
    storage = operand._known_storage
    return operand._device is target._device and (
        storage is None or storage.buffer is not target._storage.buffer
    )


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
    """Promote and broadcast `operands`, and run `kernel` on them. At least one is a tensor.

    `dtype` replaces promotion. With `leading_mask`, the first operand is a bool tensor that takes
    no part in promotion and reaches the kernel as it is.
    """
    operands = [x if isinstance(x, TensorBase) else as_number(x) for x in operands]
    tensors = [x for x in operands if isinstance(x, TensorBase)]
    if not tensors:
        raise errors.not_a_tensor(name, operands[0])
    dtype = dtype or common_dtype(operands[leading_mask:])
    if dtype._kind not in typing.kinds:
        raise errors.unsupported_dtype(name, dtype)
    if typing.to_float:
        dtype = to_floating(dtype)
    result_dtype = dtypes.bool_ if typing.to_bool else dtype
    layout = pointwise_layout(
        *[x._layout if isinstance(x, TensorBase) else _SCALAR for x in operands]
    )

    working = [dtype] * len(operands)
    if leading_mask:
        working[0] = dtypes.bool_
    if typing.exact_scalar and dtype._codec and _is_scalar(operands[1]):
        working[1] = dtypes.float32
    if out is not None:
        _check_out(out, operands, layout, result_dtype)
    plan = quiet().run(_Plan, kernel, operands, working, result_dtype, out)
    if out is None and layout.numel <= BLOCK_SIZE:
        return quiet().run(plan.run_whole, tensors[0], layout)
    if out is None:
        out = tensors[0]._empty(layout, result_dtype, tensors[0]._device)
        quiet().run(plan.run_into, out._array, result_dtype)
    else:
        fit_out(out, layout)
        quiet().run(plan.run_into, writable(out), out._dtype)
    return out


def _is_scalar(operand: Operand) -> bool:
    return not isinstance(operand, TensorBase) or operand._layout.numel == 1


def _check_out(out: Tensor, operands: Sequence[Operand], layout: Layout, dtype: DType) -> None:
    check_out(out, *operands)
    if out._shape != layout.shape and any(operand is out for operand in operands):
        raise errors.cannot_grow(out._shape, layout.shape)
    if not can_cast(dtype, out._dtype):
        raise errors.cannot_cast(dtype, out._dtype)
    if any(isinstance(x, TensorBase) and x._device is not out._device for x in operands):
        raise TypeError("the operands are on different devices")  # the guard takes it from here


class _Plan:
    """A kernel with its operands, and the casts on the way in and out."""

    def __init__(
        self,
        kernel: Kernel,
        operands: Sequence[Operand],
        working: Sequence[DType],
        result_dtype: DType,
        out: Tensor | None,
    ) -> None:
        self.kernel = kernel
        self.result_dtype = result_dtype
        self.arrays: list[np.ndarray] = []
        self.casts: list[tuple[DType, DType] | None] = []
        for operand, dtype in zip(operands, working, strict=True):
            if isinstance(operand, TensorBase):
                self.arrays.append(operand._array if out is None else safe_to_read(operand, out))
                is_ready = operand._dtype is dtype and dtype._codec is None
                self.casts.append(None if is_ready else (operand._dtype, dtype))
            else:
                self.arrays.append(decode(cast_number(operand, dtype), dtype)[()])
                self.casts.append(None)

    def compute(self, *arrays: np.ndarray) -> np.ndarray:
        values = [
            array if route is None else decode(cast(array, *route), route[1])
            for array, route in zip(arrays, self.casts, strict=True)
        ]
        if any(value.ndim for value in values):
            return self.kernel(*values)
        # NumPy's results for 0-d arrays are scalars, which a kernel could not write into.
        lifted = [value if isinstance(value, np.generic) else value[None] for value in values]
        return self.kernel(*lifted).reshape(())

    def run_whole(self, like: Tensor, layout: Layout) -> Tensor:
        return like._from_values(self.compute(*self.arrays), self.result_dtype, layout)

    def run_into(self, window: np.ndarray, dtype: DType) -> None:
        def with_casts(*arrays: np.ndarray) -> np.ndarray:
            return cast(encode(self.compute(*arrays), self.result_dtype), self.result_dtype, dtype)

        is_direct = isinstance(self.kernel, np.ufunc) and dtype is self.result_dtype
        needs_casts = any(self.casts) or dtype._codec is not None
        map_into(window, self.kernel if is_direct and not needs_casts else with_casts, self.arrays)
