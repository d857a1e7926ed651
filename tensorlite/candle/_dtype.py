"""Candle's dtypes, as names for the core's, and conversion between them."""

from __future__ import annotations

from enum import Enum

import numpy as np

from .._core import casting, dtypes
from .._core.codecs import MiniFloat
from .._core.dtypes import DType as CoreDType
from .._core.layout import row_major
from .._kernels.quiet import quiet
from .._tensor import Tensor as Core
from ._errors import Error, wrong_type


class DType(Enum):
    """The type of a tensor's elements.

    >>> DType.from_str("bf16"), DType.BF16.size_in_bytes()
    (BF16, 2)
    """

    U8 = dtypes.uint8
    U32 = dtypes.uint32
    I16 = dtypes.int16
    I32 = dtypes.int32
    I64 = dtypes.int64
    BF16 = dtypes.bfloat16
    F16 = dtypes.float16
    F32 = dtypes.float32
    F64 = dtypes.float64
    F8E4M3 = dtypes.float8_e4m3fn
    F6E2M3 = dtypes.float6_e2m3fn
    F6E3M2 = dtypes.float6_e3m2fn
    F4 = dtypes.float4_e2m1fn
    F8E8M0 = dtypes.float8_e8m0fnu

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__

    @classmethod
    def from_str(cls, text: str) -> DType:
        """The dtype with this lower-case name. `DType(text)` does the same."""
        for dtype in cls:
            if dtype.as_str() == text:
                return dtype
        raise Error(f"cannot parse '{text}' as a dtype")

    @classmethod
    def _missing_(cls, value: object) -> DType | None:
        return cls.from_str(value) if isinstance(value, str) else None

    def as_str(self) -> str:
        """The lower-case name."""
        return self.name.lower()

    def size_in_bytes(self) -> int:
        """The whole bytes in one element: 0 for the 6- and 4-bit formats."""
        return bits_of(self._value_) // 8

    def is_int(self) -> bool:
        """Whether the elements are integers."""
        return not self.is_float()

    def is_float(self) -> bool:
        """Whether the elements are floats."""
        return self._value_.is_floating_point


FROM_CORE: dict[CoreDType, DType] = {dtype.value: dtype for dtype in DType}
# These can be converted, viewed and read, but nothing computes in them.
STORAGE_ONLY = frozenset(d.value for d in (DType.F6E2M3, DType.F6E3M2, DType.F4, DType.F8E8M0))
_WITHOUT_NAN = STORAGE_ONLY - {dtypes.float8_e8m0fnu}


def bits_of(dtype: CoreDType) -> int:
    codec = dtype._codec
    return codec.bits if isinstance(codec, MiniFloat) else 8 * dtype.itemsize


def read_dtype(op: str, dtype: object) -> CoreDType:
    """The core dtype that a `dtype` argument stands for."""
    if not isinstance(dtype, DType):
        raise wrong_type(op, "a candle.DType such as DType.F32", dtype)
    return dtype._value_


def unsupported(op: str, dtype: CoreDType) -> Error:
    return Error(f"unsupported dtype {FROM_CORE[dtype]} for op {op}")


def encode(values: np.ndarray, dtype: CoreDType) -> np.ndarray:
    """`casting.encode`, except that a float64 reaches the smallest formats in one rounding."""
    if isinstance(dtype._codec, MiniFloat) and values.dtype == np.float64:
        return quiet().run(dtype._codec.encode, values)
    return quiet().run(casting.encode, values, dtype)


def rounded(value: float, dtype: CoreDType) -> float:
    """The value of a float dtype that is nearest to `value`."""
    if dtype._codec is None:
        return float(quiet().run(dtype._stored.type, value))
    return float(casting.decode(encode(np.array(value, np.float64), dtype), dtype))


def converted(core: Core, dtype: CoreDType) -> Core:
    """The same values in `dtype`: `core` itself, or else a row-major copy."""
    if dtype is core._dtype:
        return core
    if isinstance(dtype._codec, MiniFloat):
        values = core._numbers
        if dtype in _WITHOUT_NAN and np.isnan(values).any():
            raise Error(f"to_dtype: {FROM_CORE[dtype]} has no NaN: replace it with where_cond")
        return core._new(encode(values, dtype), dtype)
    return core._copy(row_major(core._shape), dtype)


def widened(core: Core) -> Core:
    """`core` in a dtype that every shared op computes in: float32 for the smallest floats."""
    return converted(core, dtypes.float32) if isinstance(core._dtype._codec, MiniFloat) else core
