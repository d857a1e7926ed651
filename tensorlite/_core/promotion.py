"""PyTorch's type promotion: which dtype an op on mixed operands computes in."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from . import dtypes
from .base import TensorBase
from .casting import Number
from .dtypes import DType, Kind, as_dtype


@lru_cache(maxsize=512)
def promote_types(type1: DType, type2: DType) -> DType:
    """The smallest dtype that is of no lower kind or size than either.

    >>> torch.promote_types(torch.uint8, torch.int8)
    torch.int16
    """
    type1, type2 = as_dtype(type1), as_dtype(type2)
    if type1 is type2:
        return type1
    if any(d.is_floating_point and d.itemsize == 1 for d in (type1, type2)):
        raise RuntimeError(
            "Promotion for Float8 Types is not supported, attempted to promote "
            f"{type1._label} and {type2._label}"
        )
    if type1._kind != type2._kind:
        return type1 if type1._kind > type2._kind else type2
    if type1.is_floating_point and type1.itemsize == type2.itemsize:
        return dtypes.float32  # float16 and bfloat16: neither holds the other
    if type1.is_floating_point:
        return type1 if type1.itemsize > type2.itemsize else type2
    common = dtypes.FROM_NUMPY[np.promote_types(type1._stored, type2._stored)]
    if common.is_floating_point:  # uint64 and a signed integer
        raise RuntimeError(f"no integer dtype holds both {type1} and {type2}: cast one of them")
    return common


def dtype_of_number(value: Number) -> DType:
    """The dtype that `torch.tensor(value)` has."""
    if isinstance(value, bool):
        return dtypes.bool_
    return dtypes.int64 if isinstance(value, int) else dtypes.get_default_dtype()


def common_dtype(operands: Iterable[TensorBase | Number]) -> DType:
    """The dtype that `operands` promote to.

    Tensors with dims outrank 0-d tensors, which outrank numbers. A lower rank has a say only when
    it is of a higher kind: `uint8 + 1` stays uint8, but `uint8 + 0.5` is a float.
    """
    by_rank: list[DType | None] = [None, None, None]
    for operand in operands:
        if isinstance(operand, TensorBase):
            rank, dtype = (0 if operand._shape else 1), operand._dtype
        else:
            rank, dtype = 2, dtype_of_number(operand)
        so_far = by_rank[rank]
        by_rank[rank] = dtype if so_far is None else promote_types(so_far, dtype)
    result, *lower_ranks = (dtype for dtype in by_rank if dtype is not None)
    for dtype in lower_ranks:
        if dtype._kind > result._kind:
            result = dtype
    return result


def to_floating(dtype: DType) -> DType:
    """`dtype` if it is a float, else the default float: what `sqrt` or `/` of it gives."""
    return dtype if dtype._kind is Kind.FLOAT else dtypes.get_default_dtype()


def can_cast(from_: DType, to: DType) -> bool:
    """Whether a result of one dtype may be written into a tensor of another.

    >>> torch.can_cast(torch.float32, torch.int64)
    False
    """
    return as_dtype(from_)._kind <= as_dtype(to)._kind
