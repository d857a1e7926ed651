"""Evenly spaced numbers. They are computed on the host, so every device gets the same ones."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable
from operator import index
from typing import Unpack

import numpy as np

from .._core import dtypes, errors
from .._core.casting import Number, checked_number, encode
from .._core.devices import CPU, META, Device, get_default_device, move
from .._core.dtypes import DType
from .._core.layout import row_major
from .._core.shape import INT64_LIMIT
from .._core.storage import allocate
from .._dispatch import op
from .._kernels.blocks import BLOCK_SIZE
from .._kernels.last_bits import spacing
from .._kernels.last_bits.fused import fused64
from .._kernels.threads import for_each
from .._ops.arguments import Operand, number_of
from .._ops.creation.options import Options, finish, read_number, read_options, showing_options
from .._tensor import Tensor

__all__ = ["arange", "linspace", "logspace", "range"]


def _tabulate(
    count: int, dtype: DType, device: Device, values_in: Callable[[int, int], np.ndarray]
) -> Tensor:
    """A 1-d tensor, made a block at a time. `values_in(first, stop)` gives those elements."""
    if device is META:
        return Tensor._empty(row_major((count,)), dtype, META)
    if count <= BLOCK_SIZE:
        return Tensor._new(move(encode(values_in(0, count), dtype), device), dtype)
    buffer = allocate(count, dtype).buffer

    def fill(first: int) -> None:
        stop = min(first + BLOCK_SIZE, count)
        buffer[first:stop] = encode(values_in(first, stop), dtype)

    for_each(fill, builtins.range(0, count, BLOCK_SIZE))
    return Tensor._new(move(buffer, device), dtype)


def _check_range(name: str, start: Number, end: Number, step: Number, dtype: DType) -> None:
    if dtype is dtypes.bool_:
        raise errors.unsupported_dtype(f"{name}_cpu", dtype)
    if not (step > 0 or step < 0):
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RuntimeError(f"unsupported range: {start:g} -> {end:g}")
    if end != start and (end > start) != (step > 0):
        raise RuntimeError("upper bound and lower bound inconsistent with step sign")
    if not (end - start) / step < INT64_LIMIT:
        raise RuntimeError(f"invalid size, possible overflow? {name}({start}, {end}, {step})")
    if not dtype.is_floating_point and max(abs(start), abs(end), abs(step)) >= INT64_LIMIT:
        for value in (start, end, step):
            checked_number(value, dtypes.int64)


def _integers(start: int, step: int) -> Callable[[int, int], np.ndarray]:
    def values_in(first: int, stop: int) -> np.ndarray:
        values = np.arange(first, stop, dtype=np.int64)
        if step != 1:
            values *= step
        if start:
            values += start
        return values

    return values_in


def _indexes(first: int, stop: int) -> np.ndarray:
    return np.arange(first, stop, dtype=np.float64)


@showing_options
@op
def arange(
    start: Operand | None = None,
    end: Operand | None = None,
    step: Operand = 1,
    **options: Unpack[Options],
) -> Tensor:
    """The numbers from `start` up to but not including `end`. A lone argument is the end.

    Args:
        start: the first number, 0 by default.
        end: the bound, which is left out.
        step: the gap between the numbers.
        dtype, device: those of the result: by default int64 if all three are ints, else float32.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor of shape (ceil((end - start) / step),). It fails if `step` is 0 or
    leads away from `end`.

    >>> torch.arange(3), torch.arange(1, 2, 0.25)
    (tensor([0, 1, 2]), tensor([1.0000, 1.2500, 1.5000, 1.7500]))
    """
    if end is None:
        start, end = None, start
    is_plain = start is None and type(step) is int and step == 1 and not options
    if is_plain and type(end) is int and 0 <= end <= BLOCK_SIZE and get_default_device() is CPU:
        return Tensor._new(np.arange(end, dtype=np.int64), dtypes.int64)
    if end is None:
        raise TypeError('arange() missing 1 required positional arguments: "end"')
    low = 0 if start is None else read_number("arange", "start", start)
    high, gap = read_number("arange", "end", end), read_number("arange", "step", step)
    has_float = float in (type(low), type(high), type(gap))
    natural = dtypes.get_default_dtype() if has_float else dtypes.int64
    dtype, device = read_options("arange", options, natural)
    _check_range("arange", low, high, gap, dtype)
    if dtype is not dtypes.int64:
        count = math.ceil((high - low) / gap)
    elif int(gap):
        count = -((int(low) - int(high)) // int(gap))
    else:
        raise ValueError(f"step must be nonzero, but {gap} is 0 as an int64")
    if not dtype.is_floating_point or _is_exact(low, high, gap, dtype):
        return finish(_tabulate(count, dtype, device, _integers(int(low), int(gap))), options)

    def values_in(first: int, stop: int) -> np.ndarray:
        return spacing.stepping(_indexes(first, stop), float(low), float(gap), dtype)

    return finish(_tabulate(count, dtype, device, values_in), options)


def _is_exact(start: Number, end: Number, step: Number, dtype: DType) -> bool:
    """Whether a range of floats has only whole numbers, which nothing will round."""
    is_small = max(abs(start), abs(end), abs(step)) <= (2**24 if dtype._codec is None else 0)
    return is_small and start % 1 == step % 1 == 0


@showing_options
@op
def range(start: Operand, end: Operand, step: Operand = 1, **options: Unpack[Options]) -> Tensor:
    """Like `arange`, but `end` is included and the default dtype is a float. Prefer `arange`."""
    low, high = read_number("range", "start", start), read_number("range", "end", end)
    gap = read_number("range", "step", step)
    dtype, device = read_options("range", options, dtypes.get_default_dtype())
    if not dtype.is_floating_point and math.isfinite(low + high + gap):
        low, high, gap = int(low), int(high), int(gap)
    _check_range("range", low, high, gap, dtype)

    def floats_in(first: int, stop: int) -> np.ndarray:
        return fused64(_indexes(first, stop), float(gap), float(low))

    values_in = floats_in if dtype.is_floating_point else _integers(int(low), int(gap))
    return finish(_tabulate(int((high - low) / gap + 1), dtype, device, values_in), options)


def _spaced(
    name: str,
    kernel: Callable[..., np.ndarray],
    ends: tuple[Operand, Operand],
    steps: int,
    options: Options,
    *more: float,
) -> Tensor:
    """What `linspace` and `logspace` share."""
    if any(isinstance(end, Tensor) and end.ndim for end in ends):
        raise RuntimeError(f"{name} only supports 0-dimensional start and end tensors")
    (start, end), count = map(number_of, ends), index(steps)
    if count < 0:
        raise RuntimeError("number of steps must be non-negative")
    dtype, device = read_options(name, options, dtypes.get_default_dtype())
    if count > 1:
        if dtype is dtypes.bool_:
            raise errors.unsupported_dtype(f"{name}_cpu", dtype)
        checked_number(start, dtype)
        checked_number(end, dtype)

    def values_in(first: int, stop: int) -> np.ndarray:
        return kernel(_indexes(first, stop), count, start, end, dtype, *more)

    return finish(_tabulate(count, dtype, device, values_in), options)


@showing_options
@op
def linspace(start: Operand, end: Operand, steps: int, **options: Unpack[Options]) -> Tensor:
    """`steps` evenly spaced numbers from `start` to `end`, both included.

    Args:
        start, end: the first number and the last.
        steps: how many numbers there are, not how many gaps.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor of shape (steps,). It fails if `steps` is negative.

    >>> torch.linspace(0, 1, 5)
    tensor([0.0000, 0.2500, 0.5000, 0.7500, 1.0000])
    """
    return _spaced("linspace", spacing.linear, (start, end), steps, options)


@showing_options
@op
def logspace(
    start: Operand, end: Operand, steps: int, base: float = 10.0, **options: Unpack[Options]
) -> Tensor:
    """`base` to the power of each number in `linspace(start, end, steps)`.

    >>> torch.logspace(0, 2, 3)
    tensor([  1.,  10., 100.])
    """
    base = float(number_of(base))
    return _spaced("logspace", spacing.logarithmic, (start, end), steps, options, base)
