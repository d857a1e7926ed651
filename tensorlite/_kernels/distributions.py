"""Turning a stream's words into random numbers, by the same rules as PyTorch on a CPU.

Most functions take a stream and a count, and give a flat array of that many numbers.
"""

from __future__ import annotations

import math

import numpy as np

from .last_bits.box_muller import box_muller
from .last_bits.fused import fused32, fused64
from .twister import Stream

_LOW_24_BITS, _FLOAT32_STEP = np.array(2**24 - 1, np.uint64), np.array(2.0**-24, np.float32)
_LOW_53_BITS, _FLOAT64_STEP = np.array(2**53 - 1, np.uint64), np.array(2.0**-53)
# From this many choices up, the remainder of a single word would be visibly uneven.
_WIDE_RANGE = 2**28
# `grouped_normal` pairs each element of a group's first half with one of its second half.
NORMAL_GROUP = 16


def unit_float32(stream: Stream, count: int) -> np.ndarray:
    """Uniform in [0, 1), from the low 24 bits of one word."""
    words = stream.words(count)
    words &= _LOW_24_BITS
    values = words.view(np.int64).astype(np.float32)
    values *= _FLOAT32_STEP
    return values


def unit_float64(stream: Stream, count: int) -> np.ndarray:
    """Uniform in [0, 1), from the low 53 bits of two words."""
    words = stream.double_words(count)
    words &= _LOW_53_BITS
    values = words.view(np.int64).astype(np.float64)
    values *= _FLOAT64_STEP
    return values


def unit(stream: Stream, count: int, precision: np.dtype) -> np.ndarray:
    """Uniform in [0, 1), in float32 or float64."""
    return (unit_float64 if precision.itemsize == 8 else unit_float32)(stream, count)


def _scaled(values: np.ndarray, scale: float, shift: float) -> np.ndarray:
    """`values * scale + shift` in the values' own precision, rounded once."""
    if scale == 1 and shift == 0:
        return values
    if values.dtype == np.float64:
        return fused64(values, scale, shift)
    return fused32(values, float(np.float32(scale)), float(np.float32(shift)))


def uniform(stream: Stream, count: int, precision: np.dtype, low: float, high: float) -> np.ndarray:
    """Uniform from `low` to `high`."""
    width = float(precision.type(high) - precision.type(low))
    return _scaled(unit(stream, count, precision), width, low)


def integers(stream: Stream, count: int, low: int, choices: int) -> np.ndarray:
    """Uniform among the `choices` integers from `low` up."""
    words = stream.words(count) if choices < _WIDE_RANGE else stream.double_words(count)
    values = words.view(np.int64)
    if choices < 2**64:  # else any 64 bits will do as they are
        words %= np.uint64(choices)
        values += low
    return values


def low_bits(stream: Stream, count: int, choices: int) -> np.ndarray:
    """Uniform among the `choices` integers from 0 up, from as few words as can hold them."""
    words = stream.words(count) if choices <= 2**32 else stream.double_words(count)
    words %= np.uint64(choices)
    return words.view(np.int64)


def permutation(stream: Stream, count: int) -> np.ndarray:
    """0 to `count - 1`, shuffled by swapping each place with itself or a later one."""
    order = np.arange(count, dtype=np.int64)
    if count > 1:
        jumps = stream.words(count - 1).view(np.int64)
        jumps %= count - order[:-1]
        jumps += order[:-1]
        items = order.data  # reads and writes plain ints, at a list's speed
        for place, other in enumerate(jumps.data):
            items[place], items[other] = items[other], items[place]
    return order


def paired_normal(stream: Stream, count: int, mean: float, std: float) -> np.ndarray:
    """Normals by the Box-Muller transform, two at a time. One left over waits in the stream."""
    values = []
    if count and stream.spare_normal is not None:
        values, stream.spare_normal = [stream.spare_normal], None
    draws = iter(unit_float64(stream, (count - len(values) + 1) // 2 * 2).tolist())
    # `math` is the C library, which PyTorch uses here. NumPy's last bit differs.
    for for_angle, for_radius in zip(draws, draws, strict=True):
        angle, radius = for_angle * math.tau, math.sqrt(-2.0 * math.log1p(-for_radius))
        values += radius * math.cos(angle), radius * math.sin(angle)
    if len(values) > count:
        stream.spare_normal = values.pop()
    return _scaled(np.array(values, np.float64), std, mean)


def grouped_normal(
    stream: Stream, count: int, precision: np.dtype, mean: float, std: float
) -> np.ndarray:
    """Normals by the Box-Muller transform, in whole groups. `count` is a multiple of the group."""
    values = unit(stream, count, precision)
    halves = values.reshape(-1, 2, NORMAL_GROUP // 2)
    halves[:, 0], halves[:, 1] = box_muller(halves[:, 0], halves[:, 1])
    return _scaled(values, std, mean)


def log_normal(stream: Stream, count: int, mean: float, std: float) -> np.ndarray:
    """Numbers whose logarithm is normal."""
    values: np.ndarray = np.exp(paired_normal(stream, count, mean, std))
    return values


def bernoulli(stream: Stream, count: int, p: float) -> np.ndarray:
    """True with probability `p`."""
    return unit_float64(stream, count) < p


def bernoulli_each(stream: Stream, chances: np.ndarray) -> np.ndarray:
    """True with each probability in `chances`."""
    return unit(stream, len(chances), chances.dtype) < chances


def exponential(stream: Stream, count: int, rate: float) -> np.ndarray:
    """Waiting times for events that come at `rate`."""
    values: np.ndarray = -1 / rate * np.log1p(-unit_float64(stream, count))
    return values


def cauchy(stream: Stream, count: int, median: float, sigma: float) -> np.ndarray:
    """The tangent of a uniform angle, scaled and shifted."""
    return _scaled(np.tan(math.pi * (unit_float64(stream, count) - 0.5)), sigma, median)


def geometric(stream: Stream, count: int, p: float) -> np.ndarray:
    """How many trials it takes to succeed once, each with probability `p`."""
    values: np.ndarray = np.ceil(np.log(unit_float64(stream, count)) / math.log1p(-p))
    return values
