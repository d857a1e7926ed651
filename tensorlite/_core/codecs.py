"""Narrow floats: stored in their real size, computed in float32, rounded once."""

import math
from functools import cached_property
from typing import Protocol

import numpy as np

from .devices import device_of, move


class Codec(Protocol):
    """Converts between a narrow float's stored form and float32. Both ways make a new array."""

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Round float32 values to the nearest stored value, ties to even."""

    def decode(self, stored: np.ndarray) -> np.ndarray:
        """Widen stored values to float32, exactly."""


class Float16:
    """IEEE half precision, which NumPy has."""

    _MANY = 1 << 13
    _SMALLEST_NORMAL, _OVERFLOW = np.float32(2**-14), np.float32(2**16)

    def encode(self, values: np.ndarray) -> np.ndarray:
        if values.size < self._MANY or type(values) is not np.ndarray or np.isnan(values).any():
            return values.astype(np.float16)
        # NumPy converts one element at a time. Adding a power of two 2**13 times as large makes
        # the processor round many at once, and leaves the count of float16 steps in the low bits.
        size = np.abs(values).clip(0, self._OVERFLOW)
        power = size.clip(self._SMALLEST_NORMAL, self._OVERFLOW).view(np.uint32)
        power &= 0x7F800000
        power += 13 << 23
        size += power.view(np.float32)
        power >>= 13
        power -= (127 - 14 + 13) << 10  # from float32's exponent to float16's
        power += size.view(np.uint32)  # its high bits fall away next
        stored: np.ndarray = power.astype(np.uint16)
        stored |= np.signbit(values) * np.uint16(0x8000)
        return stored.view(np.float16)

    def decode(self, stored: np.ndarray) -> np.ndarray:
        return stored.astype(np.float32)


class BFloat16:
    """The top 16 bits of a float32, kept as uint16."""

    _NAN = 0x7FC0

    def encode(self, values: np.ndarray) -> np.ndarray:
        bits = values.view(np.uint32)
        # Adding just under half a step, plus the lowest kept bit, carries exactly when
        # rounding goes up, and sends a tie to the even neighbour.
        rounded: np.ndarray = np.right_shift(bits, 16, out=np.empty_like(bits))
        rounded &= 1
        rounded += 0x7FFF
        rounded += bits
        rounded >>= 16
        stored = rounded.astype(np.uint16)
        # The carry would turn some NaNs into infinity or zero.
        if (is_nan := np.isnan(values)).any():
            stored[is_nan] = self._NAN
        return stored

    def decode(self, stored: np.ndarray) -> np.ndarray:
        bits = stored.astype(np.uint32)
        bits <<= 16
        return bits.view(np.float32)


class MiniFloat:
    """A float of 8 bits or fewer, kept as uint8. It has so few values that a table lists them all.

    A code is a sign bit, exponent bits and mantissa bits. Codes above `largest` are not finite:
    the first is infinity if the format has one, and the rest are NaN. Without an infinity, a value
    that is too large becomes the largest one. Without a NaN, NaN becomes zero.

    With no mantissa (E8M0) there is no sign and no zero either, only powers of two: a tie goes
    up, zero becomes the smallest power, and a negative value becomes NaN.
    """

    def __init__(
        self, exponent_bits: int, mantissa_bits: int, largest: int, *, has_infinity: bool = False
    ) -> None:
        self._mantissa_bits = mantissa_bits
        self._bias = 2 ** (exponent_bits - 1) - 1
        self._magnitudes = 2 ** (exponent_bits + mantissa_bits)  # also the sign bit's value
        self._largest = largest
        self._has_infinity = has_infinity
        self._nan = self._magnitudes - 1 if largest < self._magnitudes - 1 else 0
        self.bits = exponent_bits + mantissa_bits + (mantissa_bits > 0)

    def _magnitude(self, code: int) -> float:
        """What a code without its sign would mean if every code were finite."""
        steps = 1 << self._mantissa_bits
        exponent, mantissa = divmod(code, steps)
        if exponent == 0 and self._mantissa_bits:  # subnormal: no leading 1
            return math.ldexp(mantissa / steps, 1 - self._bias)
        return math.ldexp(1 + mantissa / steps, exponent - self._bias)

    @cached_property
    def _values(self) -> np.ndarray:
        """The value of each byte. Bits above the format's own are ignored."""
        values = [self._magnitude(code) for code in range(self._largest + 1)]
        values += [np.inf] * self._has_infinity
        values += [np.nan] * (self._magnitudes - len(values))
        if self._mantissa_bits:
            values += [-value for value in values]
        return np.resize(np.array(values, np.float32), 256)

    @cached_property
    def _limits(self) -> np.ndarray:
        """For each code but the last, the largest magnitude that rounds to it."""
        limits = []
        for code in range(self._largest + self._has_infinity):
            tie = (self._magnitude(code) + self._magnitude(code + 1)) / 2
            keeps_tie = code % 2 == 0 and self._mantissa_bits
            limits.append(tie if keeps_tie else np.nextafter(tie, 0))
        return np.array(limits)

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Also takes float64, which the Candle dialect rounds only once."""
        flat = values.reshape(-1)
        limits = move(self._limits, device_of(values))
        codes: np.ndarray = np.searchsorted(limits, np.abs(flat)).astype(np.uint8)
        codes[np.isnan(flat)] = self._nan
        if self._mantissa_bits:
            codes[np.signbit(flat)] |= self._magnitudes
        else:
            codes[flat < 0] = self._nan
        return codes.reshape(values.shape)

    def decode(self, stored: np.ndarray) -> np.ndarray:
        table = move(self._values, device_of(stored))
        return table.take(stored.reshape(-1)).reshape(stored.shape)


E4M3 = MiniFloat(4, 3, largest=0x7E)
E5M2 = MiniFloat(5, 2, largest=0x7B, has_infinity=True)
E8M0 = MiniFloat(8, 0, largest=0xFE)
E2M3 = MiniFloat(2, 3, largest=0x1F)
E3M2 = MiniFloat(3, 2, largest=0x1F)
E2M1 = MiniFloat(2, 1, largest=0x7)
