"""The casting rules, which the PyTorch API and the Candle dialect share.

- float to integer truncates toward zero and clamps, and NaN gives 0
- integer to integer keeps the low bits
- a narrower float is the nearest one, ties to even, and is reached through float32
"""

import math
from functools import lru_cache

import numpy as np

from . import dtypes
from .dtypes import DType, Kind

Number = bool | int | float
SCALAR_TYPES = (bool, int, float, np.bool_, np.integer, np.floating)
_FEW = 4096


def decode(stored: np.ndarray, dtype: DType) -> np.ndarray:
    """The numbers that `stored` holds, in a dtype that NumPy can compute in."""
    codec = dtype._codec
    return stored if codec is None else codec.decode(stored)


def encode(values: np.ndarray, dtype: DType) -> np.ndarray:
    """Numbers of any NumPy dtype in `dtype`'s stored form. May return `values` itself."""
    if dtype._codec is not None:
        return dtype._codec.encode(values.astype(np.float32, copy=False))
    if values.dtype.kind == "f" and dtype._kind is Kind.INTEGER:
        return _truncate_and_clamp(values, dtype)
    return values.astype(dtype._stored, copy=False)


def cast_array(stored: np.ndarray, source: DType, target: DType) -> np.ndarray:
    """Convert from one stored form to another. Returns `stored` itself if they are the same."""
    return stored if source is target else encode(decode(stored, source), target)


@lru_cache(maxsize=512)
def integer_range(dtype: DType) -> tuple[int, int]:
    """The smallest and largest value of an integer dtype."""
    limits = np.iinfo(dtype._stored)
    return int(limits.min), int(limits.max)


def _truncate_and_clamp(values: np.ndarray, dtype: DType) -> np.ndarray:
    low, high = integer_range(dtype)
    if values.ndim == 0:  # NumPy would hand back scalars
        return _truncate_and_clamp(values.reshape(1), dtype).reshape(())
    if values.itemsize < 4:
        values = values.astype(np.float32)
    if low and values.size <= _FEW:
        # If even the sum of squares is in range, there is no NaN and nothing to clamp.
        flat = values.ravel()
        if flat.dot(flat) < high * 0.5 * high:
            return values.astype(dtype._stored)
    clamped = values.clip(low, high)
    if (is_nan := np.isnan(clamped)).any():
        clamped[is_nan] = 0
    result: np.ndarray = clamped.astype(dtype._stored)
    # 2**31 - 1 is no float32: as a bound it rounds up to 2**31, which the integer cannot hold.
    if int(values.dtype.type(high)) != high:
        result[clamped >= high] = high
    return result


def as_number(value: object) -> Number:
    """A Python or NumPy scalar as a plain Python number."""
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, (float, np.floating)):
        return float(value)
    if isinstance(value, (int, np.integer)):
        if not -(2**63) <= int(value) < 2**64:
            raise OverflowError("int too big to convert: a tensor's integers have 64 bits")
        return int(value)
    raise TypeError(f"expected a tensor or a number, but got {type(value).__name__}")


def cast_number(value: Number, dtype: DType) -> np.ndarray:
    """A number as a 0-d array in `dtype`'s stored form, by the rules above."""
    if isinstance(value, float):
        return encode(np.array(value), dtype)
    return encode(np.array(value, np.int64 if value < 2**63 else np.uint64), dtype)


_C_NAMES = {
    dtypes.uint8: "uint8_t", dtypes.uint32: "uint32_t", dtypes.int8: "int8_t",
    dtypes.int16: "int16_t", dtypes.int32: "int", dtypes.int64: "int64_t",
    dtypes.float16: "c10::Half", dtypes.bfloat16: "c10::BFloat16", dtypes.float32: "float",
    dtypes.uint16: "uint16_t", dtypes.float8_e4m3fn: "c10::Float8_e4m3fn",
    dtypes.uint64: "uint64_t", dtypes.float8_e5m2: "c10::Float8_e5m2",
}  # fmt: skip
_LARGEST_FLOAT = {
    dtypes.float8_e4m3fn: 448.0,
    dtypes.float8_e5m2: 57344.0,
    dtypes.float16: 65504.0,
    dtypes.bfloat16: (2 - 2**-7) * 2.0**127,
    dtypes.float32: (2 - 2**-23) * 2.0**127,
}


def checked_number(value: Number, dtype: DType) -> np.ndarray:
    """Like `cast_number`, but refuse a value that `dtype` cannot hold, as `fill_` does."""
    if dtype is dtypes.float32 and abs(value) < 2**24:  # the usual case
        return np.array(value, np.float32)
    if dtype._kind is Kind.INTEGER:
        low, high = integer_range(dtype)
        if low == 0 and not isinstance(value, float):
            low = -high  # PyTorch lets -1 stand for 255
        fits = low <= value <= high
    else:
        fits = not (math.isfinite(value) and abs(value) > _LARGEST_FLOAT.get(dtype, math.inf))
    if not fits:
        raise RuntimeError(f"value cannot be converted to type {_C_NAMES[dtype]} without overflow")
    return cast_number(value, dtype)
