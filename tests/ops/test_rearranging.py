"""Joining, repeating, flipping and diagonals, against NumPy and itertools."""

import itertools

import numpy as np
import pytest

import tensorlite as torch
from tests.errors import is_deliberate

CALLS = {
    "cat": (lambda x: torch.cat([x, x[1:]]), lambda a: np.concatenate([a, a[1:]])),
    "cat, mixed": (lambda x: torch.cat([x, x.double()], 1), lambda a: np.hstack([a, a])),
    "stack": (lambda x: torch.stack([x, -x], 1), lambda a: np.stack([a, -a], 1)),
    "dstack": (lambda x: torch.dstack([x, -x]), lambda a: np.dstack([a, -a])),
    "repeat": (lambda x: x.repeat(2, 1, 2), lambda a: np.tile(a, (2, 1, 2))),
    "repeat_interleave": (lambda x: x.repeat_interleave(2, 1), lambda a: a.repeat(2, 1)),
    "flip": (lambda x: x.flip(0, 1), np.flip),
    "roll": (lambda x: x.roll(-7), lambda a: np.roll(a, -7)),
    "rot90": (lambda x: x.rot90(3), lambda a: np.rot90(a, 3)),
    "tril": (lambda x: x.tril(-1), lambda a: np.tril(a, -1)),
    "triu": (lambda x: x.triu(2), lambda a: np.triu(a, 2)),
    "triu, below": (lambda x: x.triu(-2), lambda a: np.triu(a, -2)),
    "diag": (lambda x: x.diag(1).diag(-1), lambda a: np.diag(np.diag(a, 1), -1)),
}


@pytest.mark.parametrize("shape", [(3, 4), (301, 290), (601, 530)])
@pytest.mark.parametrize("name", CALLS)
def test_matches_numpy_and_copies(name, shape):
    ours, theirs = CALLS[name]
    array = np.random.default_rng(0).random(shape, np.float32)
    for source in (array, array.T):
        result = ours(torch.from_numpy(source)).numpy()
        assert np.array_equal(result, theirs(source))
        assert not np.may_share_memory(result, array)


def test_products_and_combinations_match_itertools():
    a, b = [1, 2, 3], [4, 5]
    x, y = torch.tensor(a), torch.tensor(b)
    for result, expected in [
        (torch.cartesian_prod(x, y), itertools.product(a, b)),
        (torch.combinations(x), itertools.combinations(a, 2)),
        (torch.combinations(y, 3, True), itertools.combinations_with_replacement(b, 3)),
    ]:
        assert result.tolist() == list(map(list, expected))


def test_an_empty_vector_joins_with_anything():
    assert torch.cat([torch.tensor([]), torch.ones(2, 3)], 1).shape == (2, 3)


def test_block_diag_gradient_steps_over_an_empty_block():
    block = torch.ones(1, 1, requires_grad=True)
    torch.block_diag(torch.ones(0, 2), block).backward(torch.tensor([[1.0, 2.0, 3.0]]))
    assert block.grad.item() == 3


@pytest.mark.parametrize(
    ("code", "error", "text"),
    [
        ("torch.cat([x, x.T])", RuntimeError, "Expected size 3 but got size 2 for tensor number 1"),
        ("torch.cat([x, x[0]])", RuntimeError, "same number of dimensions: got 2 and 1"),
        ("torch.cat([x[0, 0]])", RuntimeError, "zero-dimensional tensor"),
        ("torch.cat([x, x], 2**70)", IndexError, "Dimension out of range"),
        ("torch.cat([x, 1])", TypeError, "Tensor"),
        ("torch.cat(x, x)", TypeError, "Tensor"),
        ("torch.stack([x, x.T])", RuntimeError, r"\[2, 3\] at entry 0 and \[3, 2\] at entry 1"),
        ("torch.stack([torch.ones([1] * 64)])", RuntimeError, "at most 64 dims"),
        ("x.repeat(-1, 1)", RuntimeError, "negative dimension"),
        ("x.repeat(2**40, 2**40)", RuntimeError, "overflowed"),
        ("x.repeat(2**45, 1)", RuntimeError, "can't allocate memory"),
        ("x.repeat_interleave(torch.tensor([2**62] * 2), 0)", RuntimeError, "can't allocate"),
        ("x.repeat_interleave(torch.tensor([1, -1]), 0)", RuntimeError, "negative"),
        ("x[0].diag(2**40)", RuntimeError, "overflowed"),
        ("torch.combinations(torch.arange(60), 30)", RuntimeError, "can't allocate memory"),
        ("x[0].tril()", RuntimeError, "at least 2 dimensions"),
        ("torch.meshgrid(x[0], indexing='ji')", RuntimeError, "indexing must be"),
    ],
)
def test_a_refusal_is_clear(code, error, text):
    with pytest.raises(error, match=text) as caught:
        eval(code, {"torch": torch, "x": torch.ones(2, 3)})
    assert is_deliberate(caught.value)
