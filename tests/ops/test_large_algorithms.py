"""Ops that change their algorithm with the size or shape of the input, against a plain one."""

import numpy as np
import pytest

import tensorlite as torch
from tensorlite.nn import functional as F


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_same_bits(got, wanted):
    assert repr(got.tolist()) == repr(wanted.tolist())


def test_many_inverse_error_functions_are_close_to_float64():
    edges = torch.tensor([0, 0.5, 1, -1, 2, torch.nan])
    points = torch.cat([torch.rand(5000), torch.logspace(-36, 0, 500), edges])
    for function, x in [
        (torch.erfinv, torch.cat([-points, 1 - points])),
        (torch.special.ndtri, torch.cat([points, 1 - points, points / 1e8])),
    ]:
        np.testing.assert_allclose(function(x), function(x.double()), 4e-7)


@pytest.mark.parametrize("function", [torch.sinh, torch.atanh])
def test_many_hyperbolic_functions_are_rounded_from_float64(function):
    x = torch.cat([torch.logspace(-44, 3, 5000), torch.tensor([0, 1, 89, torch.inf, torch.nan])])
    for signed in (x, -x):
        np.testing.assert_allclose(function(signed), function(signed.double()).float(), 1.2e-7)


@pytest.mark.parametrize("odd", [-0.0, 1e-30, 1e6, 3e7, torch.inf, torch.nan])
def test_many_floor_divisions_have_the_bits_of_a_few(odd):
    x, y = (torch.randn(2, 6000) * 30).round() / 10
    x[0], y[y == 0] = odd, 0.1
    for a, b in [
        (x, y),
        (x * 1e3, y),
        (x * 1e8, y),
        (y, x.where(x != 0, 0.3)),
        (x, torch.full_like(x, -0.7)),
    ]:
        for function in (torch.floor_divide, torch.remainder):
            wanted = torch.cat(list(map(function, a.chunk(3), b.chunk(3))))
            assert_same_bits(function(a, b), wanted)


def test_unique_sorts_long_rows_by_their_first_difference():
    tails = torch.randint(-1, 2, (40, 3)).float()
    tails[:4, 1] = torch.nan
    rows = torch.cat([torch.ones(40, 2000), tails], 1)
    values, inverse = rows.unique(dim=0, return_inverse=True)
    wanted_values, wanted_inverse = tails.unique(dim=0, return_inverse=True)
    assert_same_bits(values[:, 2000:], wanted_values)
    assert_same_bits(inverse, wanted_inverse)


@pytest.mark.parametrize("classes", [1, 2, 5, 8, 9])
def test_multinomial_draws_many_rows_as_it_draws_each(classes):
    weights = torch.rand(70, classes).round()
    weights[:, classes // 2] += 0.1
    state = torch.get_rng_state()
    together = weights.multinomial(6, True)
    torch.set_rng_state(state)
    assert together.equal(torch.stack([row.multinomial(6, True) for row in weights]))


@pytest.mark.parametrize("shape", [(2, 9, 3), (2, 3, 9), (600, 9, 3)])
def test_triangles_of_tall_and_wide_matrices(shape):
    x = torch.rand(shape)
    for diagonal in range(-10, 11):
        np.testing.assert_array_equal(x.tril(diagonal), np.tril(x.numpy(), diagonal))
        np.testing.assert_array_equal(x.triu(diagonal), np.triu(x.numpy(), diagonal))


def test_shrinking_a_lot_is_resizing_one_dim_at_a_time():
    x = torch.rand(1, 2, 40, 6, requires_grad=True)
    together = F.interpolate(x, (3, 5), mode="bicubic")
    in_turn = F.interpolate(x, (40, 5), mode="bicubic").mT.flatten(0, 2)[None, None]
    in_turn = F.interpolate(in_turn, (10, 3), mode="bicubic").view(1, 2, 5, 3).mT
    torch.testing.assert_close(together, in_turn)
    torch.testing.assert_close(
        *[torch.autograd.grad(y.square().sum(), x) for y in (together, in_turn)]
    )
