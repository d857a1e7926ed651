"""Poisson, binomial and gamma numbers, from the same words as PyTorch's.

Each number is tried for until one is accepted, and the next starts where it stopped. That cannot
be done for a whole array at once, so these are loops. Only what is known beforehand is NumPy's
work: the uniform numbers, and each element's constants. Counts are floats, because Python is slower
at arithmetic that mixes them with ints.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from math import ceil, cos, exp, inf, lgamma, log, log1p, log2, sin, sqrt, tau

import numpy as np

from .distributions import unit_float64
from .twister import Stream

# Below this mean it is quicker to count the events one at a time.
_FEW_EVENTS = 10.0
_THIRD = float(np.float32(1 / 3))  # PyTorch's, in every dtype
_SQUEEZE = float(np.float32(0.0331))


def _uniforms(stream: Stream, wanted: int, made: list[float]) -> Iterator[float]:
    """Uniform numbers for a loop that fills `made` with `wanted` results.

    Each result takes at least one. So a batch of one for each result still to be made is always
    used up, and the stream stops just where drawing them singly would leave it.
    """
    return chain.from_iterable(unit_float64(stream, wanted - len(made)).data for _ in repeat(None))


def _rows(*columns: np.ndarray) -> Iterator[tuple[float, ...]]:
    """A buffer gives plain floats as it is read, which is quicker than making a list of them."""
    return zip(*[column.astype(np.float64).data for column in columns], strict=True)


def poisson(stream: Stream, rates: np.ndarray) -> np.ndarray:
    """A count of events for each rate."""
    counts, drawn = np.zeros(len(rates)), rates > 0
    made: list[float] = []
    uniforms = _uniforms(stream, int(drawn.sum()), made)
    rates = rates[drawn].astype(np.float64)
    for rate, limit, width in _rows(rates, np.exp(-rates), 0.931 + 2.53 * np.sqrt(rates)):
        if rate >= _FEW_EVENTS:
            made.append(_poisson_by_rejection(rate, width, uniforms))
            continue
        # How many uniform numbers can be multiplied before the product falls to exp(-rate)?
        count, product = 0.0, 1.0
        for u in uniforms:
            product *= u
            if product <= limit:
                break
            count += 1.0
        made.append(count)
    counts[drawn] = made
    return counts


def _poisson_by_rejection(rate: float, b: float, uniforms: Iterator[float]) -> float:
    """Hörmann's transformed rejection, whose time does not grow with the rate."""
    a = -0.059 + 0.02483 * b
    while True:
        u, v = next(uniforms) - 0.5, next(uniforms)
        margin = 0.5 - abs(u)
        if margin < 0.013 and v >= margin:
            continue
        count = ((2.0 * a / margin + b) * u + rate + 0.43) // 1.0
        if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2.0):
            return count
        if count >= 0.0:
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b)
            if height <= exp(count * log(rate) - rate - lgamma(count + 1.0)):
                return count


def binomial(stream: Stream, trials: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """For each number of trials, how many succeed. The rarer outcome is the one that is counted."""
    is_likely = chances > 0.5
    rarer = np.where(is_likely, 1 - chances, chances)
    counts = np.where((trials > 0) & np.isnan(chances), np.nan, 0.0)
    drawn = (trials > 0) & (rarer > 0)
    made: list[float] = []
    uniforms = _uniforms(stream, int(drawn.sum()), made)
    n, p = trials[drawn], rarer[drawn]
    log_misses = np.minimum(np.log1p(-p) / np.log(2), -1e-300)  # so that no wait overflows
    for total, chance, mean, spread, log_miss in _rows(
        n, p, n * p, np.sqrt(n * p * (1 - p)), log_misses
    ):
        if mean >= _FEW_EVENTS:
            made.append(_binomial_by_rejection(total, chance, mean, spread, uniforms))
            continue
        # Add up the waits between successes, until the trials run out.
        count = 0.0
        for u in uniforms:
            total -= ceil(log2(u) / log_miss) if u else inf
            if total < 0.0:
                break
            count += 1.0
        made.append(count)
    counts[drawn] = made
    return np.where(is_likely & (trials > 0), trials - counts, counts)


def _binomial_by_rejection(
    n: float, p: float, mean: float, spread: float, uniforms: Iterator[float]
) -> float:
    """Hörmann's transformed rejection again, with the constants for this distribution."""
    b = 1.15 + 2.53 * spread
    a = -0.0873 + 0.0248 * b + 0.01 * p
    while True:
        u, v = next(uniforms) - 0.5, next(uniforms)
        margin = 0.5 - abs(u)
        count = ((2.0 * a / margin + b) * u + (mean + 0.5)) // 1.0 if margin else -1.0
        if not 0.0 <= count <= n:
            continue
        if margin >= 0.07 and v <= 0.92 - 4.2 / b:
            return count
        mode = (n + 1.0) * p // 1.0
        ways = lgamma(mode + 1) + lgamma(n - mode + 1) - lgamma(count + 1) - lgamma(n - count + 1)
        height = v * (2.83 + 5.1 / b) * spread / (a / (margin * margin) + b)
        if height <= exp(ways + (count - mode) * log(p / (1.0 - p))):
            return count


def gamma(stream: Stream, shapes: np.ndarray) -> np.ndarray:
    """Marsaglia and Tsang's method: cube a shifted normal number. None of the results is 0."""
    values, drawn = np.where(shapes == 0, 0.0, np.nan), shapes > 0
    made: list[float] = []
    uniforms = _uniforms(stream, int(drawn.sum()), made)
    normal = _normal_source(stream, uniforms)
    # A shape below 1 is drawn as that shape plus 1, and then shrunk.
    given = shapes[drawn]
    is_small = given < 1
    centres = (given + is_small - _THIRD).astype(np.float64)
    for d, c, power in _rows(centres, 1 / np.sqrt(9 * centres), np.where(is_small, 1 / given, 0)):
        shrink = (1.0 - next(uniforms)) ** power if power else 1.0
        while True:
            x = normal()
            y = 1.0 + c * x
            if y > 0.0:
                v, u, xx = y * y * y, 1.0 - next(uniforms), x * x
                if u < 1.0 - _SQUEEZE * xx * xx or log(u) < 0.5 * xx + d * (1.0 - v + log(v)):
                    break
        made.append(shrink * d * v)
    values[drawn] = made
    positive: np.ndarray = np.maximum(values, np.finfo(shapes.dtype).tiny)
    return positive


def _normal_source(stream: Stream, uniforms: Iterator[float]) -> Callable[[], float]:
    """The numbers of `paired_normal`, one at a time."""

    def normal() -> float:
        spare = stream.spare_normal
        if spare is not None:
            stream.spare_normal = None
            return spare
        angle, radius = next(uniforms) * tau, sqrt(-2.0 * log1p(-next(uniforms)))
        stream.spare_normal = radius * sin(angle)
        return radius * cos(angle)

    return normal
