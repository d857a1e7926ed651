"""Turning Python data, ranges and raw bytes into stored elements, on the host."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .._core import dtypes
from .._core.base import TensorBase
from .._core.casting import integer_range
from .._core.dtypes import DType as CoreDType
from .._core.shape import MAX_DIMS
from .._core.shape import Shape as Ints
from .._core.storage import allocate
from .._files.safetensors import unpack_bits
from .._kernels.quiet import quiet
from ._dtype import FROM_CORE, bits_of, encode, rounded
from ._errors import CompileError, Error, wrong_count, wrong_type
from ._operands import can_hold, check_computable, read_number

_WIDE = (dtypes.int64, dtypes.float32, dtypes.float64)


def literal_dtype(*numbers: float) -> CoreDType:
    """What stands in for Rust's reading of a literal's type: floats are F32, and ints I64."""
    return dtypes.float32 if float in map(type, numbers) else dtypes.int64


def check_literal(op: str, number: float, dtype: CoreDType) -> None:
    if not (dtype.is_floating_point or can_hold(dtype, number)):
        raise CompileError(
            f"{op}: {number} is no {FROM_CORE[dtype]} value: build the tensor in a dtype that "
            "holds it, then cast with to_dtype"
        )


def read_data(op: str, data: object, dtype: CoreDType | None) -> tuple[np.ndarray, CoreDType]:
    """A number, nested lists of them or an ndarray, as a fresh array in stored form."""
    if isinstance(data, TensorBase):
        raise wrong_type(op, "numbers", data)
    try:
        values = np.array(data, order="C")
    except (ValueError, TypeError):
        _check_rows(op, data)
        raise wrong_type(op, "nested lists of numbers", data) from None
    if values.dtype.kind not in "biuf":
        _check_rows(op, data)
        raise CompileError(f"{op}: expected numbers of at most 64 bits")
    if dtype is None:
        dtype = _infer_dtype(op, values, isinstance(data, (np.ndarray, np.generic)))
    check_computable(op, dtype)
    if not dtype.is_floating_point and values.dtype != dtype._stored and values.size:
        fractions = values[values != np.floor(values)] if values.dtype.kind == "f" else ()
        for extreme in (values.min(), values.max(), *fractions[:1]):
            check_literal(op, extreme.item(), dtype)
    return encode(values, dtype), dtype


def _infer_dtype(op: str, values: np.ndarray, is_typed: bool) -> CoreDType:
    if values.dtype.kind == "b":
        raise CompileError(f"{op}: Candle has no bool dtype: pass DType.U8 for a mask")
    if not is_typed:
        return dtypes.float32 if values.dtype.kind == "f" else dtypes.int64
    dtype = dtypes.FROM_NUMPY.get(values.dtype.newbyteorder("="))
    if dtype is None or dtype not in FROM_CORE:
        raise CompileError(f"{op}: Candle has no dtype for NumPy's {values.dtype}: pass a DType")
    return dtype


def _check_rows(op: str, data: object) -> None:
    """Say why NumPy could not read `data` as a block of numbers."""
    level: Sequence[object] = [data]
    for _ in range(MAX_DIMS):
        rows = [row for row in level if isinstance(row, (list, tuple))]
        if not rows or len(rows) < len(level):
            break
        for row in rows:
            if len(row) != len(rows[0]):
                raise Error(f"two elements have different len {len(rows[0])} {len(row)}")
        level = [item for row in rows for item in row]
    for item in level:
        read_number(op, item)


def stepped(start: float, end: float, step: float, dtype: CoreDType) -> np.ndarray:
    """`start`, then `step` added again and again in `dtype`, while short of `end`."""
    # Small whole numbers add up exactly, so NumPy's own way gives the same ones.
    are_whole = start % 1 == end % 1 == step % 1 == 0
    if are_whole and step and dtype in _WIDE and abs(start) + abs(end) + abs(step) <= 2**24:
        return np.arange(start, end, step, dtype=dtype._stored)
    if dtype.is_floating_point:
        start, end, step = rounded(start, dtype), rounded(end, dtype), rounded(step, dtype)
    else:
        for number in (start, end, step):
            check_literal("arange", number, dtype)
    if step == 0:
        raise Error("step cannot be zero")
    if not dtype.is_floating_point:
        return _stepped_integers(int(start), int(end), int(step), dtype)
    if not (math.isfinite(start) and math.isfinite(end) and math.isfinite(step)):
        raise Error(f"arange: {start}, {end} and {step} must all be finite in {FROM_CORE[dtype]}")
    if dtype._codec:
        return _stepped_narrow(start, end, step, dtype)
    return quiet().run(_stepped_floats, start, end, step, dtype)


def _endless(value: float, step: float, dtype: CoreDType) -> Error:
    return Error(
        f"arange: {FROM_CORE[dtype]} cannot step from {value} by {step}, so Candle would never "
        "reach the end: use a wider dtype"
    )


def _stepped_integers(start: int, end: int, step: int, dtype: CoreDType) -> np.ndarray:
    count = max(-((start - end) // step), 0)
    low, high = integer_range(dtype)
    if not low <= start + count * step <= high:
        raise _endless(start + (count - 1) * step, step, dtype)
    return _running_sums(start, step, count, dtype)


def _stepped_narrow(value: float, end: float, step: float, dtype: CoreDType) -> np.ndarray:
    values = []
    while value < end if step > 0 else value > end:
        values.append(value)
        value = rounded(value + step, dtype)
        if value == values[-1]:
            raise _endless(value, step, dtype)
    return encode(np.array(values), dtype)


def _stepped_floats(value: float, end: float, step: float, dtype: CoreDType) -> np.ndarray:
    # Rounding makes the count unknown beforehand, so this may take a second, short run.
    run = _running_sums(value, step, int(min(max((end - value) / step, 0), 2**24)) + 2, dtype)
    count = np.count_nonzero(run < end if step > 0 else run > end)
    if count < len(run):
        return run[:count]
    if run[-1] == run[-2]:
        raise _endless(float(run[-1]), step, dtype)
    return np.concatenate([run[:-1], _stepped_floats(float(run[-1]), end, step, dtype)])


def _running_sums(start: float, step: float, count: int, dtype: CoreDType) -> np.ndarray:
    values = allocate(count, dtype).buffer
    values[:] = step
    values[:1] = start
    return np.add.accumulate(values, out=values)


def from_bytes(data: bytes, dtype: CoreDType, shape: Ints) -> np.ndarray:
    """Little-endian elements. The 6- and 4-bit formats are packed, lowest bits first."""
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise wrong_type("from_raw_buffer", "bytes", data)
    raw, bits, count = np.frombuffer(bytes(data), np.uint8), bits_of(dtype), math.prod(shape)
    if len(raw) != -(-count * bits // 8):
        if bits >= 8 and len(raw) % dtype.itemsize:
            raise Error(
                f"from_raw_buffer: {len(raw)} bytes do not divide into {FROM_CORE[dtype]} values"
            )
        raise wrong_count(len(raw) * 8 // bits, shape)
    if bits >= 8:
        return raw.view(dtype._stored.newbyteorder("<")).astype(dtype._stored).reshape(shape)
    return unpack_bits(raw, bits, count).reshape(shape)
