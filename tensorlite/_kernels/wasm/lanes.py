"""Four floats in one register, behaving enough like an ndarray for a NumPy kernel to run on them.

Running the kernel computes nothing: each ufunc that it calls adds an instruction to a function.
"""

from __future__ import annotations

import ctypes
import math
import struct
from collections.abc import Callable

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .assembler import V128, Function, Int, code_of, unsigned

WIDTH = 4
_OPCODES = {
    "load": 0x00, "load32_splat": 0x09, "store": 0x0B, "const": 0x0C, "shuffle": 0x0D,
    "splat": 0x11, "equal": 0x41, "less": 0x43, "less_equal": 0x45, "invert": 0x4D, "and": 0x4E,
    "or": 0x50, "select": 0x52, "store32_lane": 0x5A, "shift_left": 0xAB, "absolute": 0xE0,
    "negative": 0xE1, "sqrt": 0xE3, "add": 0xE4, "subtract": 0xE5, "multiply": 0xE6,
    "divide": 0xE7, "maximum": 0xE9, "convert": 0xFA,
    # These two keep their first operand, NaN included, unless the second lies beyond it.
    "at_most": 0xEA, "at_least": 0xEB,
}  # fmt: skip
_FLOAT_ALIGNED = b"\x02"
_INTERLEAVED = (0, 4, 1, 5), (2, 6, 3, 7)


def _instruction(name: str) -> bytes:
    return b"\xfd" + unsigned(_OPCODES[name])


def bits_of(number: float) -> int:
    """How a kernel is given a float: as the bits of the nearest float32."""
    return ctypes.c_uint32.from_buffer(ctypes.c_float(number)).value


class Lanes(NDArrayOperatorsMixin):
    """A variable that holds four floats, or after a comparison four masks."""

    dtype, itemsize = np.dtype(np.float32), 4
    size = 2**31  # it stands for a large array

    def __init__(self, function: Function, value: bytes, is_mask: bool = False) -> None:
        self.function, self.is_mask = function, is_mask
        self.code = function.local(V128, value)
        self.is_written = False

    @classmethod
    def constant(cls, function: Function, number: float) -> Lanes:
        """Four times a number."""
        return cls(function, _instruction("const") + struct.pack("<f", number) * WIDTH)

    @classmethod
    def from_bits(cls, function: Function, bits: Int) -> Lanes:
        """Four times the float that has these bits."""
        return cls(function, bits.code + _instruction("splat"))

    @classmethod
    def from_int(cls, function: Function, number: Int) -> Lanes:
        """Four times the float that is nearest to an integer."""
        return cls.from_bits(function, number).apply("convert")

    @classmethod
    def load(cls, function: Function, address: Int, count: int = WIDTH, offset: int = 0) -> Lanes:
        """The four floats at an address, or with a `count` of 1, four times the first."""
        read = _instruction("load" if count == WIDTH else "load32_splat")
        return cls(function, address.code + read + _FLOAT_ALIGNED + unsigned(offset))

    def store(self, address: Int, count: int = WIDTH, offset: int = 0) -> None:
        """Write all four floats, or only the first."""
        name, lane = ("store", b"") if count == WIDTH else ("store32_lane", b"\0")
        place = _FLOAT_ALIGNED + unsigned(offset) + lane
        self.function.code += address.code + self.code + _instruction(name) + place

    def apply(self, name: str, *others: Lanes | float) -> Lanes:
        """The result of one instruction."""
        operands = [self, *map(self._as_lanes, others)]
        if name == "multiply" and operands[1].is_mask:
            name = "and"
        value = b"".join(operand.code for operand in operands) + _instruction(name)
        return Lanes(self.function, value, name in ("equal", "less", "less_equal", "invert"))

    def _as_lanes(self, value: Lanes | float) -> Lanes:
        return value if isinstance(value, Lanes) else Lanes.constant(self.function, value)

    def set(self, value: Lanes) -> Lanes:
        """Overwrite this variable, as `out=` overwrites an array."""
        self.function.assign(self.code, value.code)
        self.is_written = True
        return self

    def shuffle(self, other: Lanes, order: tuple[int, ...]) -> Lanes:
        """Four floats picked from these, which count from 0, and the other's, from 4."""
        picks = bytes(4 * lane + byte for lane in order for byte in range(4))
        return Lanes(self.function, self.code + other.code + _instruction("shuffle") + picks)

    def across(self, name: str) -> Lanes:
        """The four floats folded into one by an instruction, which then fills every lane."""
        result = self
        for order in ((2, 3, 0, 1), (1, 0, 3, 2)):
            result = result.apply(name, result.shuffle(result, order))
        return result

    # What NumPy kernels use

    def __array_ufunc__(
        self,
        ufunc: np.ufunc,
        method: str,
        *operands: Lanes | float,
        out: tuple[Lanes] | None = None,
    ) -> Lanes:
        first, *others = map(self._as_lanes, operands)
        formula = _FORMULAS.get(ufunc)
        result = formula(first) if formula else first.apply(ufunc.__name__, *others)
        return result if out is None else out[0].set(result)

    def clip(self, low: float, high: float) -> Lanes:
        return self.apply("at_least", low).apply("at_most", high)

    def astype(self, dtype: object, copy: bool = True) -> Lanes:
        return self

    def view(self, dtype: object) -> Lanes:
        return self


def transposed(rows: list[Lanes]) -> list[Lanes]:
    """The columns of a 4 x 4 matrix: interleave its top half with its bottom half, twice."""
    for _ in range(2):
        rows = [rows[i].shuffle(rows[i + 2], order) for i in range(2) for order in _INTERLEAVED]
    return rows


# Adding this to a float rounds it to a whole number, which ends up in its lowest bits.
_ROUNDER = 1.5 * 2**23
# log(2) in two parts. The first has so few bits that its product with an exponent is exact.
_LOG_2_HEAD = 355 / 512
_LOG_2_TAIL = math.log(2) - _LOG_2_HEAD


def _rounded(x: Lanes) -> Lanes:
    whole: Lanes = (x + _ROUNDER) - _ROUNDER
    return whole


def _power_of_2(n: Lanes) -> Lanes:
    """For a whole `n`: shift it, with its bias of 127, into a float's exponent bits."""
    biased = n + (_ROUNDER + 127)
    return Lanes(n.function, biased.code + code_of(23) + _instruction("shift_left"))


def _split_exp(x: Lanes) -> tuple[Lanes, Lanes]:
    """`n` and `p` such that `exp(x) = 2**n * (1 + p)`. What is left of `x` needs only 7 terms."""
    n = _rounded(x * (1 / math.log(2)))
    rest = x - n * _LOG_2_HEAD - n * _LOG_2_TAIL
    series = rest * (1 / math.factorial(7))
    for order in range(6, 1, -1):
        series = (series + 1 / math.factorial(order)) * rest
    return n, series * rest + rest


def exp(x: Lanes) -> Lanes:
    """Beyond the bounds, float32 has only 0 and infinity. Near them `2**n` needs two factors."""
    n, p = _split_exp(x.clip(-104, 89))
    half = _rounded(n * 0.5)
    result: Lanes = (p + 1) * _power_of_2(half) * _power_of_2(n - half)
    return result


def tanh(x: Lanes) -> Lanes:
    """`e / (e + 2)` for `e = exp(2|x|) - 1`, which is accurate near 0, with the sign of `x`."""
    n, p = _split_exp(abs(x).apply("at_most", 10) * 2)
    scale = _power_of_2(n)
    e = scale * p + (scale - 1)
    magnitude: Lanes = e / (e + 2)
    return magnitude.apply("or", x.apply("and", -0.0))


_FORMULAS: dict[np.ufunc, Callable[[Lanes], Lanes]] = {np.exp: exp, np.tanh: tanh}
