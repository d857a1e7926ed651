"""`a * b + c` with one rounding, as a processor's fused multiply-add gives it. NumPy has none.

PyTorch's ranges and random numbers are made with that instruction, and the last bit shows: it
decides whether the middle of a range prints as `0.` or as `2.7756e-17`.
"""

from __future__ import annotations

import numpy as np

Term = np.ndarray | float


def fused32(a: np.ndarray, b: Term, c: Term) -> np.ndarray:
    """For float32 numbers, whose product is exact in float64."""
    wide = a.astype(np.float64)
    wide *= b
    wide += c
    return wide.astype(np.float32)


def fused64(a: np.ndarray, b: float, c: Term) -> np.ndarray:
    """For float64 numbers: find what each of the two roundings loses, and add that back."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
    total: np.ndarray = product + c
    kept = total - product
    lost = lost + ((product - (total - kept)) + (c - kept))
    return np.where(np.isfinite(lost), total + lost, total)


def _halves(value: Term) -> tuple[Term, Term]:
    """Two numbers of 26 bits that add up to `value`, so that products of them are exact."""
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    return high, value - high
