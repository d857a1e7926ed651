"""Copying numbers, nested sequences, NumPy arrays and tensors into a new tensor."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypeGuard, cast

import numpy as np

from ..._core import dtypes
from ..._core.base import TensorBase, is_tensor
from ..._core.casting import Number, integer_range
from ..._core.devices import Device
from ..._core.dtypes import DType, Kind, as_dtype
from ..._core.ordering import dense_like
from ..._core.promotion import dtype_of_number, promote_types
from ..._core.shape import MAX_DIMS, Shape, check_shape
from ..._core.storage import adopt, allocate
from ..._kernels.blocks import BLOCK_SIZE
from .options import Options, finish, read_options

if TYPE_CHECKING:
    from ..._tensor import Tensor

_PYTHON_NUMBERS = {bool, int, float}
_PYTHON_SEQUENCES = {list, tuple}


def copy_data(
    op: str,
    cls: type[Tensor],
    data: object,
    options: Options,
    dtype: DType | None = None,
    device: Device | None = None,
) -> Tensor:
    """A copy of `data`. Where neither the options nor `dtype` give one, it decides the dtype."""
    if options and (given := options.get("dtype")) is not None:
        dtype = as_dtype(given)
    if type(data) is list and (kinds := set(map(type, data))) <= _PYTHON_NUMBERS:
        result = _from_numbers(cls, data, kinds, dtype)
    elif is_tensor(data):
        result, device = data._copy(dense_like(data._layout), dtype), device or data._device
    elif isinstance(data, np.ndarray):
        result = _from_array(cls, data, dtype)
    elif isinstance(data, (str, bytes)):
        raise TypeError(f"new(): invalid data type '{type(data).__name__}'")
    else:
        result = _from_nested(cls, data, dtype)
    _, device = read_options(op, options, result._dtype, device)
    if device is not result._device:
        result = result._copy(result._layout, None, device)
    return finish(result, options)


def _from_array(cls: type[Tensor], array: np.ndarray, dtype: DType | None) -> Tensor:
    source = cls._on(*adopt(np.asarray(array)))
    return source._copy(dense_like(source._layout), dtype)


def is_sequence(value: object) -> TypeGuard[Collection[object]]:
    """Whether `value` stands for a dim. As in PyTorch, a tensor in a list stands for one number."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    is_indexable = hasattr(type(value), "__len__") and hasattr(type(value), "__getitem__")
    return is_indexable and not isinstance(value, (str, bytes, Mapping, TensorBase))


def _from_nested(cls: type[Tensor], data: object, dtype: DType | None) -> Tensor:
    """Peel off one level of nesting after another, until only numbers are left."""
    shape = _shape_of(data)
    items, kinds = [data], {type(data)}
    for dim, size in enumerate(shape):
        rows = _rows(items, kinds, dim, size)
        if not kinds <= _PYTHON_SEQUENCES and (block := _stacked(rows, shape[dim:])) is not None:
            return _from_array(cls, block.reshape(shape), dtype)
        items = list(chain.from_iterable(rows) if dim else rows[0])
        kinds = set(map(type, items))
    if not kinds <= _PYTHON_NUMBERS:
        dtype = dtype or reduce(promote_types, dict.fromkeys(map(_dtype_of, items)))
        items = [_number_of(item, dtype) for item in items]
        kinds = set(map(type, items))
    return _from_numbers(cls, items, kinds, dtype, shape)


def _shape_of(data: object) -> Shape:
    """The shape that the first item at each level implies."""
    shape: Shape = ()
    while type(data) not in _PYTHON_NUMBERS and (isinstance(data, list) or is_sequence(data)):
        if len(shape) == MAX_DIMS:  # a list that contains itself ends here too
            raise ValueError(
                f"too many dimensions '{type(data).__name__}': a tensor has at most {MAX_DIMS}"
            )
        try:
            shape += (len(data),)
        except OverflowError:
            raise RuntimeError(f"Storage size calculation overflowed with {data}") from None
        data = next(iter(data if isinstance(data, list) else _unwrapped(data)), 0)
    if isinstance(data, (str, bytes)):
        raise ValueError(f"too many dimensions '{type(data).__name__}'")
    if math.prod(shape) > BLOCK_SIZE:
        # A range or a repeated list can stand for more than fits: find out before unpacking it.
        check_shape(shape)
        allocate(math.prod(shape), dtypes.int64)
    return shape


def _unwrapped(row: Collection[object]) -> Collection[object]:
    """A sequence that can be iterated over. An array in disguise, such as a Series, is unmasked."""
    if hasattr(row, "__array__") and not is_tensor(row):
        return np.asarray(row)
    if hasattr(row, "__iter__"):
        return row
    return [cast("Sequence[object]", row)[i] for i in range(len(row))]


def _rows(items: list[Any], kinds: set[type], dim: int, size: int) -> list[Collection[object]]:
    """Check that all the items at one level are sequences of the same length."""
    if not kinds <= _PYTHON_SEQUENCES:
        for item in items:
            if not (is_sequence(item) or (is_tensor(item) and item._shape)):
                raise TypeError("not a sequence")
        items = list(map(_unwrapped, items))
    for length in map(len, items):
        if length != size:
            raise ValueError(f"expected sequence of length {size} at dim {dim} (got {length})")
    return items


def _stacked(rows: list[Collection[object]], shape: Shape) -> np.ndarray | None:
    """The rows as one array, if they are like arrays of numbers. Spares unpacking them."""
    arrays = [
        row for row in rows if isinstance(row, np.ndarray) and row.shape[: len(shape)] == shape
    ]
    found = {(array.dtype.newbyteorder("="), array.shape) for array in arrays}
    if len(arrays) < len(rows) or len(found) != 1:
        return None
    stored, full_shape = found.pop()
    is_usable = stored.kind in "biuf" and (full_shape == shape or 0 in shape)
    return np.array(arrays, stored) if is_usable else None


def _dtype_of(item: object) -> DType:
    if isinstance(item, TensorBase):
        return item._dtype
    if isinstance(item, (str, bytes)):
        raise TypeError(f"new(): invalid data type '{type(item).__name__}'")
    if isinstance(item, (np.generic, np.ndarray)):
        return dtypes.FROM_NUMPY.get(item.dtype) or adopt(np.asarray(item))[2]  # which refuses it
    if isinstance(item, (int, float)):
        return dtype_of_number(item)
    if is_sequence(item):
        return dtypes.bool_  # has no say: `_number_of` refuses it
    if isinstance(item, complex):
        raise TypeError("tensorlite lacks complex dtypes (see docs/differences.md)")
    raise RuntimeError(f"Could not infer dtype of {type(item).__name__}")


def _number_of(item: object, dtype: DType) -> Number:
    """One element as a Python number."""
    if is_tensor(item):
        if item.numel() == 1:
            return item.item()
        if dtype.is_floating_point:
            raise ValueError("only one element tensors can be converted to Python scalars")
        raise TypeError("only integer tensors of a single element can be converted to an index")
    if isinstance(item, (np.generic, np.ndarray)):
        if item.ndim == 0 and item.dtype.kind in "biuf":
            return float(item) if item.dtype.kind == "f" else int(item)
    elif isinstance(item, SupportsIndex):
        return item.__index__()
    elif isinstance(item, SupportsFloat):
        return float(item)
    if dtype.is_floating_point:
        raise TypeError(f"must be real number, not {type(item).__name__}")
    raise TypeError(f"'{type(item).__name__}' object cannot be interpreted as an integer")


def _from_numbers(
    cls: type[Tensor],
    numbers: list[Any],
    kinds: set[type],
    dtype: DType | None,
    shape: Shape | None = None,
) -> Tensor:
    """A tensor of a flat list of Python numbers, whose types are `kinds`."""
    if dtype is None:
        whole = dtypes.int64 if int in kinds else dtypes.bool_
        dtype = dtypes.get_default_dtype() if float in kinds or not kinds else whole
    is_integer = dtype._kind is Kind.INTEGER
    if is_integer and (dtype is not dtypes.int64 or float in kinds):
        low, high = integer_range(dtype)
        lowest_int = low or -high  # PyTorch lets -1 stand for 255
        if not all((low if type(n) is float else lowest_int) <= n <= high for n in numbers):
            raise RuntimeError(f"value cannot be converted to type {dtype._name} without overflow")
    try:
        is_huge = dtype is dtypes.uint64 and min(numbers, default=0) >= 0
        values = np.array(numbers, np.int64 if is_integer and not is_huge else dtype._computed)
    except OverflowError:
        if is_integer:
            raise ValueError("Overflow when unpacking long long: integers have 64 bits") from None
        raise OverflowError("int too large to convert to float") from None
    return cls._from_values(values if shape is None else values.reshape(shape), dtype)
