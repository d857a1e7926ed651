"""Multiply-add with one rounding, against exact arithmetic."""

from fractions import Fraction

import numpy as np

from tensorlite._kernels.last_bits.fused import fused64


def test_float64_rounds_once():
    a, c = np.random.default_rng(0).normal(size=(2, 2000))
    exact = [float(Fraction(x) * Fraction(0.7) + Fraction(y)) for x, y in zip(a, c, strict=True)]
    assert fused64(a, 0.7, c).tolist() == exact != (a * 0.7 + c).tolist()


def test_huge_and_infinite_numbers_survive():
    with np.errstate(all="ignore"):
        assert fused64(np.array([1e305, np.inf]), 2.0, 1.0).tolist() == [2e305, np.inf]
