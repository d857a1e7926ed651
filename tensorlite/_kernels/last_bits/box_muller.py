"""The Box-Muller transform, which turns two uniform numbers into two normal ones.

For float32, PyTorch on x86 approximates the logarithm, sine and cosine with the polynomials of the
Cephes library. NumPy's own functions would change the last bit of one number in seven, and now
and then a printed digit, so the same polynomials are evaluated here.
"""

from __future__ import annotations

import math

import numpy as np

from .fused import fused32


def _float32s(*numbers: float) -> list[np.ndarray]:
    """Constants rounded to float32. They are 0-d float64 arrays, which NumPy takes fastest."""
    return [np.array(np.float32(number), np.float64) for number in numbers]


# Highest power first.
_LOG = _float32s(
    7.0376836292e-2, -1.1514610310e-1, 1.1676998740e-1, -1.2420140846e-1, 1.4249322787e-1,
    -1.6668057665e-1, 2.0000714765e-1, -2.4999993993e-1, 3.3333331174e-1,
)  # fmt: skip
_SIN = _float32s(-1.9515295891e-4, 8.3321608736e-3, -1.6666654611e-1)
_COS = _float32s(2.443315711809948e-5, -1.388731625493765e-3, 4.166664568298827e-2)
_LN2_HIGH, _LN2_LOW = 0.693359375, -2.12194440e-4
_QUARTER_TURN = 2 * float(sum(_float32s(0.78515625, 2.4187564849853515625e-4, 3.77489497744594e-8)))
# By the number of quarter turns.
_COS_OF_TURNS = np.array([1, 0, -1, 0, 1], np.float32)
_SIN_OF_TURNS = np.array([0, 1, 0, -1, 0], np.float32)


def box_muller(for_radius: np.ndarray, for_angle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two coordinates of points whose distance and direction come from uniform numbers."""
    angle = for_angle * math.tau
    if angle.dtype == np.float32:
        log, (cos, sin) = _log(1 - for_radius), _cos_and_sin(angle)
    else:
        log, cos, sin = np.log(1 - for_radius), np.cos(angle), np.sin(angle)
    radius = np.sqrt(-2 * log)
    return radius * cos, radius * sin


def _polynomial(x: np.ndarray, coefficients: list[np.ndarray]) -> np.ndarray:
    wide = x.astype(np.float64)
    total = fused32(x, coefficients[0], coefficients[1])
    for coefficient in coefficients[2:]:
        total = fused32(total, wide, coefficient)
    return total


def _log(value: np.ndarray) -> np.ndarray:
    """Write `value` as `(1 + x) * 2**exponent` with a small `x`, and sum the series in `x`."""
    mantissa, power = np.frexp(value)
    is_low = (mantissa < math.sqrt(0.5)).astype(np.float32)
    exponent = power.astype(np.float32) - is_low
    x = mantissa * is_low + mantissa - 1
    square = x * x
    rest = fused32(_polynomial(x, _LOG) * x, square, exponent * _LN2_LOW)
    log: np.ndarray = x + (rest - 0.5 * square) + exponent * _LN2_HIGH
    return log


def _cos_and_sin(angle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sum the series for the distance to the nearest quarter turn, then rotate by those turns."""
    turns = ((angle * (4 / math.pi)).astype(np.intp) + 1) >> 1
    x = fused32(turns, -_QUARTER_TURN, angle)
    square = x * x
    cos = fused32(_polynomial(square, _COS) * square, square, -0.5 * square) + 1
    sin = fused32(_polynomial(square, _SIN) * square, x, x)
    along, across = _COS_OF_TURNS.take(turns), _SIN_OF_TURNS.take(turns)
    return cos * along - sin * across, sin * along + cos * across
