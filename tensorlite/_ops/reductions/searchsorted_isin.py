"""Looking values up: where they belong in a sorted tensor, and whether they are in another."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import as_number, cast_array, cast_number, decode
from ..._core.devices import move
from ..._core.dtypes import DType
from ..._core.promotion import common_dtype, dtype_of_number, promote_types
from ..._dispatch import op
from ..writes import deliver_exactly
from .driver import check_flag

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["bucketize", "isin", "searchsorted"]


def _comparable(first: Operand, second: Operand) -> tuple[Tensor, DType, list[np.ndarray]]:
    """One operand that is a tensor, the dtype to compare in, and the numbers of both in it."""
    operands = [x if isinstance(x, TensorBase) else as_number(x) for x in (first, second)]
    tensors = [x for x in operands if isinstance(x, TensorBase)]
    if not tensors:
        raise TypeError("at least one of the two operands must be a Tensor")
    dtype = common_dtype(operands)
    if not dtype.is_floating_point:  # integers compare by value: 300 must not wrap to fit uint8
        for x in operands:
            dtype = promote_types(
                dtype, x._dtype if isinstance(x, TensorBase) else dtype_of_number(x)
            )
    stored = [
        cast_array(x._array, x._dtype, dtype)
        if isinstance(x, TensorBase)
        else move(cast_number(x, dtype), tensors[0]._device)
        for x in operands
    ]
    return tensors[0], dtype, [decode(array, dtype) for array in stored]


def _bisect(lines: np.ndarray, values: np.ndarray, right: bool) -> np.ndarray:
    """A binary search for all of `values` at once, each in its own line."""
    length = lines.shape[-1]
    low, high = np.zeros_like(values, np.int64), np.full_like(values, length, np.int64)
    for _ in range(length.bit_length()):
        middle = (low + high) // 2
        probed = np.minimum(middle, length - 1).astype(np.intp, copy=False)
        found = lines[probed] if lines.ndim == 1 else np.take_along_axis(lines, probed, -1)
        is_past = (found > values if right else found >= values) | (low == high)
        low, high = np.where(is_past, low, middle + 1), np.where(is_past, middle, high)
    return low


def _in_order(lines: np.ndarray, sorter: Tensor) -> np.ndarray:
    order = sorter._numbers
    if order.shape != lines.shape:
        raise RuntimeError(
            "torch.searchsorted(): boundary and sorter must have the same size, but got "
            f"{list(lines.shape)} and {list(order.shape)}"
        )
    if sorter._dtype is not dtypes.int64:
        raise RuntimeError(f"torch.searchsorted(): sorter must be int64, but got {sorter._dtype}")
    if ((order < 0) | (order >= lines.shape[-1])).any():
        raise RuntimeError("torch.searchsorted(): sorter index out of range")
    return np.take_along_axis(lines, order.astype(np.intp, copy=False), -1)


@op
def searchsorted(
    sorted_sequence: Tensor,
    input: Operand,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    out: Tensor | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in the last dim of `sorted_sequence`, to keep it sorted.

    A value goes before its equals, or after them with `right`.

    >>> torch.searchsorted(torch.tensor([1, 3, 5]), torch.tensor([3, 4, 9]))
    tensor([1, 2, 3])
    """
    shape = sorted_sequence._shape
    _, dtype, (lines, values) = _comparable(sorted_sequence, input)
    check_flag("out_int32", out_int32)
    check_flag("right", right)
    if side not in (None, "left", "right"):
        raise RuntimeError(
            f"torch.searchsorted(): side can only be 'left' or 'right' but got {side}"
        )
    if right and side == "left":
        raise RuntimeError("torch.searchsorted(): side and right can't be set to opposites")
    if not shape or (len(shape) > 1 and values.shape[:-1] != shape[:-1]):
        raise RuntimeError(
            "torch.searchsorted(): boundaries tensor should be 1 dimension or the first N-1 "
            "dimensions of boundaries tensor and input value tensor must match, but we got "
            f"boundaries tensor {list(shape)} and input value tensor {list(values.shape)}"
        )
    if dtype is dtypes.bool_ and values.size:
        raise errors.unsupported_dtype("searchsorted_out_cpu", dtype)
    if sorter is not None:
        lines = _in_order(lines, sorter)
    right = right or side == "right"
    if len(shape) == 1 and (lines[-1:] == lines[-1:]).all():  # NumPy has its own view of NaN
        places = np.searchsorted(lines, values, "right" if right else "left")
    else:
        places = _bisect(lines, values, right)
    result = sorted_sequence._from_values(places, dtypes.int32 if out_int32 else dtypes.int64)
    return deliver_exactly(result, out)


@op
def bucketize(
    input: Operand,
    boundaries: Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The bucket of each value: `searchsorted` with its operands the other way round."""
    if len(boundaries._shape) != 1:
        raise RuntimeError(
            f"boundaries tensor must be 1 dimension, but got dim({len(boundaries._shape)})"
        )
    return searchsorted(boundaries, input, out_int32=out_int32, right=right, out=out)


@op
def isin(
    elements: Operand,
    test_elements: Operand,
    *,
    assume_unique: bool = False,
    invert: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Whether each of `elements` is among `test_elements`. `assume_unique` is only a hint.

    >>> torch.isin(torch.tensor([1, 2, 3]), torch.tensor([3, 1]))
    tensor([ True, False,  True])
    """
    like, _, (values, wanted) = _comparable(elements, test_elements)
    check_flag("assume_unique", assume_unique)
    check_flag("invert", invert)
    for x in (elements, test_elements):
        if isinstance(x, bool) or (isinstance(x, TensorBase) and x._dtype is dtypes.bool_):
            raise RuntimeError("Unsupported input type encountered for isin(): Bool")
    found = np.isin(values, wanted, invert=invert)
    return deliver_exactly(like._from_values(found, dtypes.bool_), out)
