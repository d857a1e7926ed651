"""Pointwise ops against values worked out by hand, and their short cuts against the long way."""

import math
import operator

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._kernels.blocks import BLOCK_SIZE


def test_a_number_changes_the_dtype_only_if_it_is_of_a_higher_kind():
    pixels = torch.tensor([200], dtype=torch.uint8)
    assert ((pixels + 100).tolist(), (pixels + 100).dtype) == ([44], torch.uint8)
    assert (pixels + 0.5).dtype is torch.float32
    assert (pixels / 2).dtype is torch.float32
    assert (torch.ones(2) + torch.tensor(1.0, dtype=torch.float64)).dtype is torch.float32
    assert (pixels * torch.tensor(1.0, dtype=torch.float64)).dtype is torch.float64
    assert torch.add(1, 2).tolist() == 3


@pytest.mark.parametrize("divisor", [3, -3])
def test_integer_division_follows_python_or_c(divisor):
    numbers = list(range(-7, 8))
    x = torch.tensor(numbers)
    assert (x // divisor).tolist() == [n // divisor for n in numbers]
    assert (x % divisor).tolist() == [n % divisor for n in numbers]
    assert x.div(divisor, rounding_mode="trunc").tolist() == [int(n / divisor) for n in numbers]
    assert x.fmod(divisor).tolist() == [math.fmod(n, divisor) for n in numbers]


@pytest.mark.parametrize("divide", [operator.ifloordiv, operator.imod])
def test_integer_division_by_zero_writes_nothing(divide):
    x = torch.tensor([4, 6])
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        divide(x, torch.tensor([3, 0]))
    assert x.tolist() == [4, 6]


def test_negative_integer_exponents_truncate():
    bases = torch.tensor([1, -1, -1, 2])
    assert (bases ** torch.tensor([-3, -3, -2, -1])).tolist() == [1, -1, 1, 0]
    with pytest.raises(RuntimeError, match="negative integer powers"):
        bases**-1


@pytest.mark.parametrize("misuse", [lambda m: 1 - m, lambda m: -m, lambda m: torch.ones(1) - m])
def test_arithmetic_on_a_mask_points_to_invert(misuse):
    with pytest.raises(RuntimeError, match="use the `~`"):
        misuse(torch.tensor([True]))


def test_operators_decline_what_they_do_not_know():
    x = torch.ones(2)
    assert operator.eq(x, None) is False
    assert operator.ne(x, "text") is True
    with pytest.raises(TypeError, match="unsupported operand"):
        None**x
    with pytest.raises(TypeError, match=r"'other' \(position 2\) must be Tensor, not int"):
        torch.maximum(x, 0)


def test_numpy_scalars_work_on_either_side():
    x = torch.tensor([1.0, 2.0])
    for result in (np.float64(2) * x, x * np.int8(2), np.float32(2) ** x):
        assert (result.tolist(), result.dtype) == ([2, 4], torch.float32)


def test_an_unsigned_numpy_scalar_does_not_wrap_as_a_factor():
    x, three = torch.zeros(1, requires_grad=True), np.uint8(3)
    assert torch.zeros(1).sub_(torch.ones(1), alpha=three).item() == -3
    (torch.zeros(1).sub(x, alpha=three) + x.lerp(torch.ones(1), three)).backward()
    assert x.grad.item() == -3 + (1 - 3)


def test_a_number_is_rounded_to_a_narrow_float_in_a_sum_but_not_in_a_product():
    small = torch.tensor([2.0**-10], dtype=torch.float16)
    assert (small * 2.0**20).item() == 1024
    assert (torch.tensor([-60000.0], dtype=torch.float16) + 70000).item() == math.inf


def test_small_float32_results_are_correctly_rounded():
    assert torch.tensor(1.0).exp().item() == float(np.float32(math.e))
    # (1 + 2**-12)**2 - 1 needs the product's last bit, which only a fused multiply-add keeps.
    near_one = 1 + 2**-12
    total = torch.tensor([-1.0]).add_(torch.tensor([near_one]), alpha=near_one)
    assert total.item() == 2**-11 + 2**-24


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_nextafter_takes_one_step_of_the_dtype(dtype):
    one, eps = torch.ones(2, dtype=dtype), torch.finfo(dtype).eps
    assert one.nextafter(torch.tensor([2, 0], dtype=dtype)).tolist() == [1 + eps, 1 - eps / 2]


@pytest.mark.parametrize(
    ("function", "slope"),
    [
        (torch.relu, 0),
        (torch.abs, 0),
        (lambda x: x**0, 0),
        (lambda x: x.clamp(0, 1), 1),
        (lambda x: x.maximum(torch.tensor(0.0)), 0.5),
        (torch.sqrt, math.inf),
    ],
)
def test_gradient_at_zero(function, slope):
    x = torch.tensor(0.0, requires_grad=True)
    function(x).backward()
    assert x.grad.item() == slope


def test_an_op_without_a_derivative_says_so_in_backward():
    result = torch.tensor(3.0, requires_grad=True) // 2
    with pytest.raises(RuntimeError, match="floor_divide is not implemented"):
        result.backward()


UPDATES = {
    "add": lambda x, y: x.add_(y),
    "scaled": lambda x, y: x.add_(y, alpha=2),
    "mul": lambda x, y: x.mul_(y),
    "addcmul": lambda x, y: x.addcmul_(y, y),
    "lerp": lambda x, y: x.lerp_(y, 0.5),
    "hypot": lambda x, y: x.hypot_(y),
}


@pytest.mark.parametrize("update", UPDATES.values(), ids=UPDATES)
def test_the_in_place_short_cuts_keep_every_rule(update):
    x = torch.ones(3)
    for _ in range(2):  # the second write finds the storage made
        before = x._version
        assert update(x, torch.ones(3)) is x
        assert x._version == before + 1
    values = x.tolist()
    with pytest.raises(RuntimeError, match="doesn't match the broadcast shape"):
        update(x, torch.ones(1, 3))
    left, right = x[1:], x[:2]
    assert left.tolist() == right.tolist()  # reading makes the windows
    with pytest.raises(RuntimeError, match="single memory location"):
        update(left, right)
    with pytest.raises(RuntimeError, match="single memory location"):
        update(x[:1].expand(3), torch.ones(3))
    with pytest.raises(RuntimeError, match="leaf Variable"):
        update(x.requires_grad_(), torch.ones(3))
    assert x.tolist() == values


LARGE = {
    "mixed": (lambda a, b: a * (b > 0) + 1, lambda a, b: a * (b > 0) + 1),
    "relu": (lambda a, b: a.relu(), lambda a, b: np.maximum(a, 0)),
    "clamp": (lambda a, b: a.clamp(max=0.5), lambda a, b: np.minimum(a, 0.5)),
    "where": (lambda a, b: a.where(a > b, b), np.maximum),
    "where_number": (lambda a, b: torch.where(a > b, 2, a), lambda a, b: np.where(a > b, 2, a)),
    "sigmoid": (lambda a, b: a.sigmoid(), lambda a, b: 1 / (1 + np.exp(-a))),
    "power": (lambda a, b: 2**a, lambda a, b: 2**a),
    "in_place": (lambda a, b: a.addcmul_(a, b, value=2), lambda a, b: a + 2 * a * b),
}


@pytest.mark.parametrize(("ours", "reference"), LARGE.values(), ids=LARGE)
@pytest.mark.parametrize("rows", [3, 50, 2 * BLOCK_SIZE // 101 + 1])
def test_every_size_of_a_strided_broadcast_op_matches_numpy(ours, reference, rows):
    rng = np.random.default_rng(0)
    a, b = rng.standard_normal((101, rows), np.float32), rng.standard_normal(101, np.float32)
    result = ours(torch.tensor(a).T, torch.tensor(b))
    assert result.dtype is torch.float32
    np.testing.assert_allclose(result.numpy(), reference(a.T, b), rtol=1e-6, atol=1e-6)
