"""Special functions against the standard library, and against identities that define them."""

import math
from statistics import NormalDist

import numpy as np
import pytest

import tensorlite as torch

# Relative errors: a few roundings.
TOLERANCES = [(np.float32, 4e-7), (np.float64, 8e-15)]
TINY = np.geomspace(1e-30, 1, 200)


def apply(function, points):
    return function(torch.tensor(points)).numpy()


@pytest.mark.parametrize(("dtype", "tolerance"), TOLERANCES)
@pytest.mark.parametrize(
    ("ours", "reference", "points"),
    [
        (torch.erf, math.erf, np.r_[np.linspace(-7, 7, 5001), TINY]),
        (torch.erfc, math.erfc, np.r_[np.linspace(-6, 9, 2001), TINY]),
        (torch.special.ndtri, NormalDist().inv_cdf, np.r_[np.linspace(0, 1, 999)[1:-1], TINY / 2]),
    ],
    ids=["erf", "erfc", "ndtri"],
)
def test_relative_error(ours, reference, points, dtype, tolerance):
    points = points.astype(dtype)
    np.testing.assert_allclose(
        apply(ours, points), list(map(reference, points.tolist())), tolerance
    )


@pytest.mark.parametrize(("dtype", "tolerance"), TOLERANCES)
def test_lgamma(dtype, tolerance):
    points = np.r_[np.linspace(-20.01, 30, 2000), TINY, 1 / TINY].astype(dtype)
    expected = list(map(math.lgamma, points.tolist()))
    np.testing.assert_allclose(apply(torch.lgamma, points), expected, tolerance, tolerance)
    assert apply(torch.lgamma, dtype([1, 2, 0, -3])).tolist() == [0, 0, math.inf, math.inf]


@pytest.mark.parametrize("copies", [1, 300])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_erf_reaches_its_limits_exactly(dtype, copies):
    points = np.repeat(dtype([-np.inf, -6, 0, 6, np.inf, np.nan]), copies)
    np.testing.assert_array_equal(apply(torch.erf, points)[::copies], [-1, -1, 0, 1, 1, np.nan])


def test_erfinv_undoes_erf():
    points = np.r_[np.linspace(-1, 1, 1001), TINY]
    inverse = apply(torch.erfinv, points)
    np.testing.assert_allclose(list(map(math.erf, inverse)), points, 2e-15)
    assert np.isnan(apply(torch.erfinv, [1.5, math.nan])).all()


def test_the_far_tails_do_not_underflow():
    x = np.array([1e4, 1e8])
    leading_terms = (1 - 0.5 / x**2) / (x * math.sqrt(math.pi))
    np.testing.assert_allclose(apply(torch.special.erfcx, x), leading_terms, 1e-14)
    logs = -x * x / 2 - np.log(x * math.sqrt(2 * math.pi))
    np.testing.assert_allclose(apply(torch.special.log_ndtr, -x), logs, 1e-14)


@pytest.mark.parametrize(
    ("n", "at_one"), [(0, -np.euler_gamma), (1, math.pi**2 / 6), (3, math.pi**4 / 15)]
)
def test_polygamma_has_its_value_at_one_and_its_recurrence(n, at_one):
    def polygamma(points):
        return apply(lambda x: x.polygamma(n), points)

    assert polygamma(np.ones(1)) == pytest.approx(at_one, 1e-14)
    x = np.arange(-6, 15, 0.25) + 0.125
    step = (-1) ** n * math.factorial(n) / x ** (n + 1)
    np.testing.assert_allclose(polygamma(x + 1), polygamma(x) + step, 1e-12, 1e-11)


def test_a_missing_function_says_that_tensorlite_lacks_it():
    with pytest.raises(AttributeError, match="tensorlite lacks it"):
        _ = torch.special.airy_ai


def test_a_large_float32_erfc_is_within_a_rounding_of_float64():
    x = torch.cat([torch.linspace(-6, 9, 5000), torch.tensor([float("inf"), -float("inf"), 0])])
    torch.testing.assert_close(x.erfc(), x.double().erfc().float(), rtol=1.3e-7, atol=0)
