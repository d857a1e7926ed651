"""The log of the gamma function, and its derivatives. All compute in float64."""

import math
from functools import lru_cache

import numpy as np

from .elementwise import select
from .special_erf import Floats, polynomial

# The Bernoulli numbers B2, B4, ... Series in them reach full precision from `_FAR` on.
_BERNOULLI = (
    1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798,
)  # fmt: skip
_FAR = 10
_STIRLING = [b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1)]
_DIGAMMA = [b / (2 * k) for k, b in enumerate(_BERNOULLI, 1)]


def lgamma(x: Floats) -> Floats:
    x = x.astype(np.float64)
    size = abs(x)
    result = _lgamma_of_small(size)
    if (is_far := size >= _FAR).any():
        stirling = (size - 0.5) * np.log(size) - size + math.log(2 * math.pi) / 2
        stirling += polynomial(1 / (size * size), _STIRLING) / size
        result = select(is_far, stirling, result)
    if (is_negative := x < 0).any():  # Γ(x) Γ(-x) = -π / (x sin πx)
        sine = abs(np.sin(np.pi * (x - np.rint(x))))
        mirrored = math.log(math.pi) - np.log(size) - np.log(sine) - result
        result = select(is_negative, mirrored, result)
    return np.where(np.isinf(x), np.inf, result)


def _lgamma_of_small(x: Floats) -> Floats:
    """A series around 2, which keeps the zeros at 1 and 2 exact, and Γ(x + 1) = x Γ(x)."""
    nearest = np.rint(x)
    z = x - nearest
    result = z * polynomial(z, _series_around_two())
    ones, product = np.ones_like(x), np.ones_like(x)
    for k in range(2, _FAR):
        if not (is_beyond := nearest > k).any():
            break
        product *= select(is_beyond, z + k, ones)
    result += np.log(product)
    result -= np.log1p(z * (nearest < 2))
    result -= np.log(select(nearest < 1, x, ones))
    return result


@lru_cache(maxsize=64)
def _series_around_two() -> list[float]:
    two = np.array([2.0])
    return [1 - np.euler_gamma, *[(-1) ** k * _zeta(k, two).item() / k for k in range(2, 28)]]


def _zeta(s: int, x: Floats) -> Floats:
    """The sum of (x + k)^-s over k = 0, 1, ...: the first terms, then Euler and Maclaurin."""
    far = x + _FAR
    terms = [b * math.comb(s + 2 * k - 2, s - 1) / (2 * k) for k, b in enumerate(_BERNOULLI, 1)]
    total = far ** (1.0 - s) / (s - 1)
    total += far ** -float(s) * (0.5 + polynomial(1 / (far * far), terms) / far)
    for k in reversed(range(_FAR)):
        total += (x + k) ** -float(s)
    return total


def _digamma_of_positive(x: Floats) -> Floats:
    far = x + _FAR
    inverse_square = 1 / (far * far)
    result: Floats = np.log(far) - 0.5 / far - inverse_square * polynomial(inverse_square, _DIGAMMA)
    for k in reversed(range(_FAR)):
        result -= 1 / (x + k)
    return result


def polygamma(n: int, x: Floats) -> Floats:
    """The nth derivative of digamma, which is the derivative of `lgamma`."""
    x = x.astype(np.float64)
    mirrored = np.where(x < 0, 1 - x, x)
    if n == 0:
        result = _digamma_of_positive(mirrored)
    else:
        result = (-1) ** (n + 1) * np.exp(math.lgamma(n + 1)) * _zeta(n + 1, mirrored)
    # ψ(x) = ψ(1 - x) - π cot πx, differentiated n times
    offset = x - np.rint(x)
    cotangent = np.where(abs(offset) == 0.5, 0, 1 / np.tan(np.pi * offset))
    swing = np.float64(np.pi) ** (n + 1) * polynomial(cotangent, _cotangent_derivative(n))
    at_pole = (-1) ** (n + 1) * np.inf if n else np.nan
    result = np.where(x < 0, (-1) ** n * result - swing, result)
    return np.where((x < 0) & (offset == 0), at_pole, np.where(x == 0, (-1 / x) ** (n + 1), result))


def _cotangent_derivative(n: int) -> list[float]:
    """The nth derivative of cot as a polynomial in cot, from cot' = -(1 + cot²)."""
    coefficients = [0.0, 1.0]
    for _ in range(n):
        slope = [k * c for k, c in enumerate(coefficients)][1:]
        coefficients = [-a - b for a, b in zip([*slope, 0, 0], [0, 0, *slope], strict=True)]
    return coefficients
