"""The error function and its relatives. Most compute in float64."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .last_bits.widening import PRECISE_SIZE

Floats = np.ndarray[tuple[int, ...], np.dtype[np.floating]]

TWO_OVER_ROOT_PI = 2 / math.sqrt(math.pi)

# erf(x) is tanh(x * P(x²)) to within 1e-7 on [0, 4], and 1 in float32 beyond. This P is the
# minimax fit of atanh(erf(x)) / x, weighted for the relative error of the result.
_TANH_FIT = (
    1.12837927, 0.102769056, -0.000191830619, -0.000619784804,
    8.76373774e-05, -5.66848314e-06, 1.41852622e-07,
)  # fmt: skip
_TAYLOR = [TWO_OVER_ROOT_PI * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in range(18)]
# Up to here, Python's own function on each element beats a polynomial's many NumPy calls.
_FEW = 256
# t = (x - _PIVOT) / (x + _PIVOT) maps x >= 0 onto [-1, 1), where (1 + 2x) erfcx(x) is nearly flat.
_PIVOT = 3.75
_FLOAT32_DEGREE = 11
# The same map for erfinv, of w = -log(1 - y²). In float32 that is below 103, or infinite.
_INVERSE_PIVOT, _INVERSE_DEGREE, _LAST_INVERSE_T = 6.0, 18, 0.9


def polynomial(x: Floats, coefficients: Sequence[float]) -> Floats:
    """Horner's rule. The constant comes first."""
    result = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        result += coefficient
        result *= x
    result += coefficients[0]
    return result


def erf(x: Floats) -> Floats:
    if x.size <= _FEW and type(x) is np.ndarray:
        return np.fromiter(map(math.erf, x.ravel().tolist()), x.dtype, x.size).reshape(x.shape)
    if x.dtype == np.float32:
        x = x.clip(-4.5, 4.5)
        angle = polynomial(x * x, _TANH_FIT)
        angle *= x
        return np.tanh(angle, angle)
    return np.where(abs(x) < 1, _erf_near_zero(x), np.copysign(1 - erfc(abs(x)), x))


def _erf_near_zero(x: Floats) -> Floats:
    return x * polynomial(x * x, _TAYLOR)


def _needs_few_digits(x: Floats) -> bool:
    """A large float32 array, for which a shorter polynomial is as good."""
    return x.dtype == np.float32 and x.size > PRECISE_SIZE


def erfc(x: Floats) -> Floats:
    if _needs_few_digits(x):
        wide = abs(x).astype(np.float64)
        tail = np.exp(-wide * wide) * _erfcx_of_positive(wide, _FLOAT32_DEGREE)
        return np.copysign(tail, x) + np.signbit(x) * np.uint8(2)  # 2 - tail, for negative x
    x = x.astype(np.float64)
    tail = _exp_of_square(x, -1) * _erfcx_of_positive(abs(x))
    return np.where(abs(x) < 0.5, 1 - _erf_near_zero(x), np.where(x < 0, 2 - tail, tail))


def erfcx(x: Floats) -> Floats:
    """exp(x²) erfc(x), which stays in range where erfc underflows."""
    x = x.astype(np.float64)
    positive = np.where(x == 0, 1, _erfcx_of_positive(abs(x)))
    return np.where(x < 0, 2 * _exp_of_square(x, 1) - positive, positive)


def _exp_of_square(x: Floats, sign: int) -> Floats:
    """exp(±x²). exp would magnify the rounding of x², so square a short head of x, exactly."""
    x = np.minimum(abs(x), 30)
    head = np.floor(x * 4096) / 4096
    return np.exp(sign * head * head) * np.exp(sign * (x - head) * (x + head))


def _erfcx_of_positive(x: Floats, degree: int = 24) -> Floats:
    return polynomial(1 - 2 * _PIVOT / (x + _PIVOT), _erfcx_fit(degree)) / (1 + 2 * x)


@lru_cache(maxsize=64)
def _erfcx_fit(degree: int) -> list[float]:
    """The polynomial in t that meets (1 + 2x) erfcx(x) at Chebyshev's points."""
    from numpy.polynomial import chebyshev

    def slow_erfcx(x: float) -> float:
        if x < 1.5:
            return math.exp(x * x) * math.erfc(x)
        fraction = x
        for k in range(200, 0, -1):  # Laplace's continued fraction
            fraction = x + k / 2 / fraction
        return TWO_OVER_ROOT_PI / 2 / fraction

    t = chebyshev.chebpts1(64)
    flat = [(1 + 2 * x) * slow_erfcx(x) for x in (_PIVOT * (1 + t) / (1 - t)).tolist()]
    return [float(c) for c in chebyshev.cheb2poly(chebyshev.chebfit(t, flat, degree))]


def erfinv(y: Floats) -> Floats:
    if _needs_few_digits(y):
        return y * _erfinv_over_y((1 - y) * (1 + y))
    y = y.astype(np.float64)
    return np.copysign(_solve_erf(abs(y), 1 - abs(y)), y)


def ndtri(p: Floats) -> Floats:
    """The inverse of the standard normal distribution function."""
    if _needs_few_digits(p):
        return math.sqrt(2) * (2 * p - 1) * _erfinv_over_y(4 * p * (1 - p))
    p = p.astype(np.float64)
    x = _solve_erf(abs(2 * p - 1), 2 * np.minimum(p, 1 - p))
    return math.sqrt(2) * np.where(p < 0.5, -x, x)


def _erfinv_over_y(gap: Floats) -> Floats:
    """erfinv(y) / y, to float32's precision, from the gap 1 - y². It grows as sqrt(-log(gap))."""
    w: Floats = -np.log(gap)
    ratio = polynomial(1 - 2 * _INVERSE_PIVOT / (w + _INVERSE_PIVOT), _erfinv_fit())
    ratio *= np.sqrt(w + 1)
    return ratio


@lru_cache(maxsize=1)
def _erfinv_fit() -> list[float]:
    """The polynomial in t that is closest to what Newton's method finds at Chebyshev's points."""
    from numpy.polynomial import chebyshev

    t = (chebyshev.chebpts1(64) + 1) * (1 + _LAST_INVERSE_T) / 2 - 1
    w = _INVERSE_PIVOT * (1 + t) / (1 - t)
    y = np.sqrt(-np.expm1(-w))
    flat = _solve_erf(y, np.exp(-w) / (1 + y)) / y / np.sqrt(w + 1)
    return [float(c) for c in chebyshev.cheb2poly(chebyshev.chebfit(t, flat, _INVERSE_DEGREE))]


def _solve_erf(y: Floats, rest: Floats) -> Floats:
    """The x >= 0 with erf(x) = y and erfc(x) = rest. Each is precise where the other is not."""
    x = np.empty_like(y)
    is_central = y < 0.5
    if is_central.any():
        x[is_central] = _solve_central(y[is_central])
    if not is_central.all():
        x[~is_central] = _solve_tail(rest[~is_central])
    return x


def _solve_central(y: Floats) -> Floats:
    x = y / TWO_OVER_ROOT_PI
    x = x * polynomial(x * x, (1, 1 / 3, 7 / 30))  # how the series starts
    for _ in range(3):  # Newton's method
        x -= (_erf_near_zero(x) - y) * np.exp(x * x) / TWO_OVER_ROOT_PI
    return x


def _solve_tail(rest: Floats) -> Floats:
    # Winitzki's approximation has three digits. Newton's method on log erfc doubles them each time.
    log_gap = np.log(rest * (2 - rest))
    middle = 2 / (math.pi * 0.147) + log_gap / 2
    x = np.sqrt(np.sqrt(middle * middle - log_gap / 0.147) - middle)
    log_rest = np.log(rest)
    for _ in range(3):
        scaled = _erfcx_of_positive(x)
        x += (np.log(scaled) - x * x - log_rest) * scaled / TWO_OVER_ROOT_PI
    return np.where(rest == 0, np.inf, x)


def log_ndtr(x: Floats) -> Floats:
    """The log of the standard normal distribution function."""
    t = x.astype(np.float64) / math.sqrt(2)
    return np.where(t < 0, np.log(erfcx(-t) / 2) - t * t, np.log1p(-erfc(t) / 2))
