"""A pointwise NumPy kernel as one SIMD loop, which makes no temporary arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .assembler import Function, Int, address, load
from .lanes import WIDTH, Lanes, bits_of


class _Loop(NamedTuple):
    call: Callable[..., None]  # takes the count, the result's address, and each operand
    has_result: bool


def in_fours(f: Function, count: Int) -> Iterator[tuple[Int, int]]:
    """Two loops over `count` floats: four at a time, then the rest singly.

    Each gives its offset in bytes, and how many floats to take there.
    """
    whole = f.let((count & -WIDTH) * 4)
    for offset in f.loop(0, whole, 4 * WIDTH):
        yield offset, WIDTH
    for offset in f.loop(whole, count * 4, 4):
        yield offset, 1


@lru_cache(maxsize=128)
def _compile(kernel: Callable[..., object], are_arrays: tuple[bool, ...]) -> _Loop | None:
    f = Function(2 + len(are_arrays))
    count, out, *operands = f.parameters
    for offset, width in in_fours(f, count):
        values = [
            Lanes.load(f, operand + offset, width) if is_array else Lanes.from_bits(f, operand)
            for operand, is_array in zip(operands, are_arrays, strict=True)
        ]
        result = kernel(*values)
        for operand, value in zip(operands, values, strict=True):
            if value.is_written:
                value.store(operand + offset, width)
        if isinstance(result, Lanes):
            result.store(out + offset, width)
    call = load(f)
    return None if call is None else _Loop(call, result is not None)


def run(kernel: Callable[..., object], operands: Sequence[np.ndarray | float]) -> object:
    """`kernel(*operands)`, by its loop if the arrays line up in memory, or else by NumPy."""
    arrays = [operand for operand in operands if isinstance(operand, np.ndarray)]
    first = arrays[0]
    is_gapless = first.flags.c_contiguous or first.flags.f_contiguous
    if not is_gapless or any(_form(array) != _form(first) for array in arrays[1:]):
        return kernel(*operands)
    loop = _compile(kernel, tuple(isinstance(operand, np.ndarray) for operand in operands))
    if loop is None:
        return kernel(*operands)
    out = np.empty_like(first) if loop.has_result else None
    loop.call(first.size, 0 if out is None else address(out), *map(_argument, operands))
    return out


def _form(array: np.ndarray) -> tuple[object, ...]:
    return array.dtype, array.shape, array.strides


def _argument(operand: np.ndarray | float) -> int:
    return address(operand) if isinstance(operand, np.ndarray) else bits_of(operand)
