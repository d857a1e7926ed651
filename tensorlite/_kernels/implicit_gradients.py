"""How a gamma or beta sample moves when its concentration does, with its quantile held still.

If `F(s, a)` is the share of samples below `s`, then `ds/da = -(dF/da) / (dF/ds)`. Here `s` is the
sample's logarithm or logit, in which both densities have one smooth peak. `dF/da` is an integral
over either tail, and is taken over the one in which the density bends least. All is in float64.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .special_gamma import polygamma

# A double-exponential rule for integrals from 0 to infinity of functions that die away.
_STEP = 1 / 5
_GRID = np.arange(-3, 12, _STEP)
_NODES = np.exp(_GRID - np.exp(-_GRID))
_WEIGHTS = _STEP * _NODES * (1 + np.exp(-_GRID))


def _movement(
    integrand: Callable[[np.ndarray], np.ndarray],
    is_low: np.ndarray,
    slope: np.ndarray,
    curvature: np.ndarray,
) -> np.ndarray:
    """`ds/da`. The log density's slope and curvature say how far the tail reaches.

    `integrand(shift)` is the density's derivative by `a` at `s + shift`, over the density at `s`.
    """
    reach = np.where(is_low, -1.0, 1.0) / (abs(slope) + np.sqrt(curvature))
    total: np.ndarray = np.zeros_like(reach)
    for node, weight in zip(_NODES, _WEIGHTS, strict=True):
        total += weight * integrand(reach * node)
    total *= reach
    return total


def gamma_log_movement(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    """The derivative of `log(x)` by `a`, for a sample `x` of Gamma(a, 1)."""
    score = np.log(x) - polygamma(0, a)

    def integrand(shift: np.ndarray) -> np.ndarray:
        values: np.ndarray = (score + shift) * np.exp(a * shift - x * np.expm1(shift))
        return values

    return _movement(integrand, x < a + 1, a - x, x)


def beta_logit_movement(x: np.ndarray, a: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The derivative of `logit(x)` by `a`, for a sample `x` of Beta(a, total - a)."""
    log_x, log_rest = np.log(x), np.log1p(-x)
    score = log_x - polygamma(0, a) + polygamma(0, total)

    def integrand(shift: np.ndarray) -> np.ndarray:
        growth = np.logaddexp(log_rest, log_x + shift)  # of the sigmoid's denominator
        values: np.ndarray = (score + shift - growth) * np.exp(a * shift - total * growth)
        return values

    return _movement(integrand, x < (a + 1) / (total + 2), a - total * x, total * x * (1 - x))
