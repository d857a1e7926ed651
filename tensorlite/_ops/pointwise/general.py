"""The general path of a pointwise op: promotion, narrow floats, large tensors and `out=`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import as_number, cast_array, cast_number, decode, encode
from ..._core.dtypes import DType
from ..._core.layout import Layout, row_major
from ..._core.ordering import pointwise_layout
from ..._core.promotion import can_cast, common_dtype, to_floating
from ..._kernels.blocks import BLOCK_SIZE, Kernel, map_into
from ..._kernels.quiet import quietly
from ..writes import check_out, fit_out, safe_to_read, writable
from .dtype_rules import DTypeRule

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

_SCALAR = row_major(())


def result_layout(operands: Sequence[Operand]) -> Layout:
    """The shape that `operands` broadcast to, with the strides that PyTorch gives the result."""
    return pointwise_layout(
        *[x._layout if isinstance(x, TensorBase) else _SCALAR for x in operands]
    )


def on_scalars(kernel: Kernel, values: Sequence[np.ndarray]) -> np.ndarray:
    """Run a kernel on 0-d arrays. It sees 1-d ones, because it could not write into a scalar."""
    lifted = [x if isinstance(x, np.generic) else x[None] for x in values]
    result = kernel(*lifted)
    return np.asarray(result) if isinstance(result, np.generic) else result.reshape(())


@quietly
def run(
    name: str,
    kernel: Kernel,
    rule: DTypeRule,
    operands: Sequence[Operand],
    out: Tensor | None,
    dtype: DType | None,
    leading_mask: bool,
) -> Tensor:
    """What `driver.pointwise` does, for any operands."""
    for operand in operands[: rule.tensors]:
        if not isinstance(operand, TensorBase):
            raise errors.not_a_tensor(name, operand)
    operands = [x if isinstance(x, TensorBase) else as_number(x) for x in operands]
    layout = result_layout(operands)
    if rule.check:
        rule.check(operands)
    dtype = dtype or common_dtype(operands[leading_mask:])
    if dtype._kind not in rule.kinds:
        raise errors.unsupported_dtype(f"{name}_cpu", dtype)
    if rule.to_float:
        dtype = to_floating(dtype)
    result_dtype = dtypes.bool_ if rule.to_bool else dtype

    working = [dtype] * len(operands)
    if leading_mask:
        working[0] = dtypes.bool_
    if rule.exact_scalar and dtype._codec and _is_scalar(operands[-1]):
        working[-1] = dtypes.float32
    if out is not None:
        check_out(out, *([] if rule.to_bool else operands))  # a comparison has no gradient
        _check_takes_result(out, operands, layout, result_dtype)
    plan = _Plan(kernel, operands, working, result_dtype, out)
    if out is not None:
        fit_out(out, layout)
        plan.run_into(writable(out), out._dtype)
        return out
    like = _first_tensor(operands)
    if layout.numel <= BLOCK_SIZE:
        return like._from_values(plan.compute(*plan.arrays), result_dtype, layout)
    result = like._empty(layout, result_dtype, like._device)
    plan.run_into(result._array, result_dtype)
    return result


def _is_scalar(operand: Operand) -> bool:
    return not isinstance(operand, TensorBase) or operand._layout.numel == 1


def _first_tensor(operands: Sequence[Operand]) -> Tensor:
    for operand in operands:
        if isinstance(operand, TensorBase):
            return operand
    return TensorBase._empty(_SCALAR, dtypes.bool_)


def _check_takes_result(
    out: Tensor, operands: Sequence[Operand], layout: Layout, dtype: DType
) -> None:
    if out._shape != layout.shape and any(operand is out for operand in operands):
        raise errors.cannot_grow(out._shape, layout.shape)
    if not can_cast(dtype, out._dtype):
        raise errors.cannot_cast(dtype, out._dtype)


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
            array if route is None else decode(cast_array(array, *route), route[1])
            for array, route in zip(arrays, self.casts, strict=True)
        ]
        for value in values:
            if value.ndim:
                return self.kernel(*values)
        return on_scalars(self.kernel, values)

    def run_into(self, window: np.ndarray, dtype: DType) -> None:
        def with_casts(*arrays: np.ndarray) -> np.ndarray:
            return cast_array(encode(self.compute(*arrays), result), result, dtype)

        result = self.result_dtype
        is_direct = isinstance(self.kernel, np.ufunc) and dtype is result
        needs_casts = any(self.casts) or dtype._codec is not None
        map_into(window, self.kernel if is_direct and not needs_casts else with_casts, self.arrays)
