"""`bits`: one number as each dtype stores it, and what storing it did to it."""

from __future__ import annotations

import math
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._core import dtypes
from .._core.base import is_tensor
from .._core.casting import SCALAR_TYPES, Number, as_number, cast_number, integer_range
from .._core.codecs import MiniFloat
from .._core.dtypes import DType, Kind, as_dtype
from .._kernels.quiet import quiet
from ._blocks import Cell, Heading, Table, label
from ._colors import BLUE, GREEN, PINK, VIOLET, tint
from ._picture import Picture
from ._subject import Subject, explains_undrawable, is_candle, read

if TYPE_CHECKING:
    from ..candle import DType as CandleDType
    from ._subject import AnyTensor

_USUAL = (dtypes.float32, dtypes.float16, dtypes.bfloat16)
_MANTISSA_BITS = {dtypes.float64: 52, dtypes.float32: 23, dtypes.float16: 10, dtypes.bfloat16: 7}
_HEADER = ("dtype", "sign", "exponent", "mantissa, or an integer's bits", "stored")


class _Format(NamedTuple):
    """How many bits each field of a float has."""

    sign: int
    exponent: int
    mantissa: int


@explains_undrawable
def bits(value: Number | AnyTensor, *dtypes: DType | CandleDType) -> Picture:
    """Draw the bits of a number, or of a one-element tensor, when it is cast to each dtype.

    With no dtypes: a tensor's own, and for a number float32, float16 and bfloat16.
    """
    if is_tensor(value) or is_candle(value):
        subject = Subject("bits", value, "value")
        if subject.layout.numel != 1:
            raise ValueError(
                f"viz.bits(): expected one number, but got a tensor of shape {subject.shape}: "
                "pick one of its elements"
            )
        number, chosen = subject.number((0,) * len(subject.shape)), dtypes or (subject.dtype,)
    elif isinstance(value, SCALAR_TYPES):
        number, chosen = as_number(value), dtypes or _USUAL
    else:
        raise TypeError(f"viz.bits(): expected a number or a tensor, not {type(value).__name__}")
    rows = [list(map(label, _HEADER)), *(_row(number, dtype) for dtype in chosen)]
    return Picture(f"The bits of {number}", Heading(str(number)), Table(rows, is_prose=True))


def _row(number: Number, given: DType | CandleDType) -> list[Cell]:
    if isinstance(given, Enum) and isinstance(given.value, DType):
        from ..candle._dtype import encode

        name, dtype = given.name, given.value
        stored = encode(np.array([number]), dtype)
    else:
        dtype = as_dtype(given)
        name, stored = dtype._name, quiet().run(cast_number, number, dtype).reshape(1)
    code = int(stored.view(f"u{dtype.itemsize}")[0])
    kept = read(stored, dtype)
    if dtype.is_floating_point:
        fields, verdict = _float_fields(code, kept, dtype), _float_verdict(number, kept, dtype)
    else:
        fields, verdict = _integer_fields(code, dtype), _integer_verdict(number, kept, dtype)
    return [Cell(name), *fields, Cell(str(kept), note=f"({verdict})")]


def _format_of(dtype: DType) -> _Format:
    codec = dtype._codec
    if isinstance(codec, MiniFloat):
        width, mantissa = codec.bits, codec._mantissa_bits
    else:
        width, mantissa = 8 * dtype.itemsize, _MANTISSA_BITS[dtype]
    sign = int(mantissa > 0)  # a format of exponents alone has none
    return _Format(sign, width - sign - mantissa, mantissa)


def _float_fields(code: int, kept: float, dtype: DType) -> list[Cell]:
    form = _format_of(dtype)
    digits = f"{code:0{sum(form)}b}"[-sum(form) :]
    sign, rest = digits[: form.sign], digits[form.sign :]
    exponent, mantissa = rest[: form.exponent], rest[form.exponent :]
    bias, power = 2 ** (form.exponent - 1) - 1, int(exponent, 2)
    fraction = int(mantissa or "0", 2) / 2**form.mantissa
    if not math.isfinite(kept):
        scale, factor = "(reserved)", "(NaN)" if math.isnan(kept) else "(infinity)"
    elif power == 0 and mantissa:
        scale, factor = f"→ 2^{1 - bias}", f"\N{MULTIPLICATION SIGN} {fraction:.9g} (no leading 1)"
    else:
        scale, factor = f"→ 2^({power}-{bias})", f"\N{MULTIPLICATION SIGN} {1 + fraction:.9g}"
    return [
        Cell(sign, tint(PINK), note="(-)" if sign == "1" else "(+)") if sign else Cell(""),
        Cell(exponent, tint(GREEN), note=scale),
        Cell(mantissa, tint(BLUE), note=factor) if mantissa else Cell(""),
    ]


def _float_verdict(number: Number, kept: float, dtype: DType) -> str:
    if math.isnan(number):
        return "not a number" if math.isnan(kept) else "this format has no NaN"
    if kept == number:
        # Python has rounded a typed 0.1 already, so float64 only seems to hold it exactly.
        is_typed = dtype is dtypes.float64 and math.isfinite(kept) and len(str(number)) < 16
        return _rounding(float(Fraction(kept) - Fraction(repr(kept))) if is_typed else 0)
    if math.isnan(kept):
        return "this format cannot hold it"
    if math.isinf(kept):
        return "too large: overflowed"
    if kept == 0:
        return "too small: underflowed to 0"
    codec = dtype._codec
    if isinstance(codec, MiniFloat) and abs(number) > codec._magnitude(codec._largest):
        return "too large: clamped"
    return _rounding(kept - number if isinstance(number, float) else int(kept) - number)


def _rounding(error: float) -> str:
    return f"rounded {'up' if error > 0 else 'down'} by {abs(error):.3g}" if error else "exact"


def _integer_fields(code: int, dtype: DType) -> list[Cell]:
    width = 8 * dtype.itemsize
    digits = f"{code:0{width}b}"
    if not dtype.is_signed:
        return [Cell(""), Cell(""), Cell(digits, tint(VIOLET), note=f"= {code}")]
    weight = f"-2^{width - 1}" if digits[0] == "1" else "(+)"
    rest = Cell(digits[1:], tint(VIOLET), note=f"+ {int(digits[1:], 2)}")
    return [Cell(digits[0], tint(PINK), note=weight), Cell(""), rest]


def _integer_verdict(number: Number, kept: Number, dtype: DType) -> str:
    if kept == number:
        return "exact"
    if dtype._kind is Kind.BOOL:
        return "all but 0 is True"
    if not isinstance(number, float):
        return f"wrapped: only the low {8 * dtype.itemsize} bits are kept"
    if math.isnan(number):
        return "NaN becomes 0"
    low, high = integer_range(dtype)
    return "truncated toward 0" if low - 1 < number < high + 1 else f"clamped to {low}..{high}"
