"""What a dialect tensor holds, and the checks that several ops make of their operands."""

from __future__ import annotations

import math
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from .._core.casting import integer_range
from .._core.dtypes import DType as CoreDType
from .._tensor import Tensor as Core
from ._device import device_for
from ._dtype import FROM_CORE, STORAGE_ONLY, encode, rounded, unsupported
from ._errors import CompileError, Error, wrong_type
from ._layout import is_row_major

if TYPE_CHECKING:
    from ._graph import Step

_ids = count(1)


class Wrapper:
    """A core tensor, which never has a history of its own, and the dialect's history of it.

    Ops use this class for `isinstance`, as they cannot import `Tensor`.
    """

    __slots__ = ("__weakref__", "_core", "_id", "_step")

    _core: Core
    _step: Step | None  # None unless this is a variable, or was computed from one
    _id: int | None

    def id(self) -> int:
        """A number that this tensor shares with its clones and with no other tensor."""
        if self._id is None:
            self._id = next(_ids)
        return self._id


def core_of(op: str, operand: object) -> Core:
    """The core tensor inside an operand, which must be a tensor of the dialect."""
    if not isinstance(operand, Wrapper):
        raise wrong_type(op, "a candle.Tensor", operand)
    return operand._core


def cores_of(op: str, tensors: object) -> list[Core]:
    """`core_of` for each tensor in a list."""
    if not isinstance(tensors, (tuple, list)):
        raise wrong_type(op, "a list of tensors", tensors)
    return [core_of(op, tensor) for tensor in tensors]


def read_flag(op: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong_type(op, "True or False", value)
    return bool(value)


def read_number(op: str, value: object) -> float:
    """An int or a float, unchanged."""
    if type(value) is float:
        return value
    if isinstance(value, (float, np.floating)):
        return float(value)
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)):
        raise wrong_type(op, "a number", value)
    if int(value).bit_length() > 1023:
        raise CompileError(f"{op}: the number is too large for any dtype")
    return int(value)


def can_hold(dtype: CoreDType, value: float) -> bool:
    """Whether an integer dtype has this very value."""
    low, high = integer_range(dtype)
    return low <= value <= high and value == math.floor(value)


def cannot_hold(op: str, dtype: CoreDType, value: float) -> Error:
    return Error(
        f"{op}: Candle would cast {value} to {FROM_CORE[dtype]}, which cannot hold it: "
        "convert with to_dtype first, or use a tensor operand, as in broadcast_sub or broadcast_div"
    )


def read_constant(op: str, value: object, dtype: CoreDType) -> float:
    """A number as Candle casts it for a tensor of `dtype`. An integer dtype must hold it."""
    number = read_number(op, value)
    if dtype.is_floating_point:
        return float(number) if dtype._codec is None else rounded(number, dtype)
    if not can_hold(dtype, number):
        raise cannot_hold(op, dtype, number)
    return int(number)


def stored_number(op: str, value: object, dtype: CoreDType) -> np.ndarray:
    """`read_constant`, as a 0-d array in `dtype`'s stored form."""
    return encode(np.array(read_constant(op, value, dtype)), dtype)


def check_computable(op: str, dtype: CoreDType) -> None:
    if dtype in STORAGE_ONLY:
        raise unsupported(op, dtype)


def check_same_device(op: str, lhs: Core, rhs: Core) -> None:
    if lhs._device is not rhs._device:
        left, right = device_for(lhs._device), device_for(rhs._device)
        raise Error(f"device mismatch in {op}, lhs: {left}, rhs: {right}")


def check_alike(op: str, lhs: Core, rhs: Core) -> None:
    """Both operands have one device, and one dtype that Candle computes in."""
    check_same_device(op, lhs, rhs)
    dtype = lhs._dtype
    if dtype is not rhs._dtype or dtype in STORAGE_ONLY:
        if dtype is rhs._dtype and op in ("cat", "slice-scatter"):
            raise unsupported("alloc_uninit", dtype)
        raise Error(  # which Candle also says of two operands in a dtype that it cannot compute in
            f"dtype mismatch in {op}, lhs: {FROM_CORE[dtype]}, rhs: {FROM_CORE[rhs._dtype]}"
        )


def check_contiguous(op: str, *operands: Core) -> None:
    for operand in operands:
        if not is_row_major(operand._layout):
            raise Error(f"{op} only supports contiguous tensors")
