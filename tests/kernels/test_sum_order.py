"""The planned sums against the same order written with one addition at a time."""

import numpy as np
import pytest

import tensorlite as torch

LENGTHS = [1, 3, 4, 5, 7, 8, 9, 16, 17, 32, 64, 65, 100, 512, 600]


def in_turn(terms):
    total = 0
    for term in terms:
        total = total + term
    return total


def in_levels(terms):
    total = 0
    while len(terms):
        whole = len(terms) // 16 * 16
        total = total + in_turn(terms[whole:])
        terms = [in_turn(terms[start : start + 16]) for start in range(0, whole, 16)]
    return total


def in_fours(terms):
    whole = len(terms) // 4 * 4
    first, *others = (in_levels(terms[start:whole:4]) for start in range(4))
    return in_turn([in_turn([first, *terms[whole:]]), *others])


def in_lanes(terms):
    lanes = 32 // terms.itemsize
    whole = len(terms) // lanes * lanes
    totals = [in_fours(terms[lane:whole:lanes]) for lane in range(lanes)]
    return in_turn([*terms[whole:], *totals]) if whole else in_fours(terms)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("tracked", [False, True])  # the short cut, and the full path
def test_rows(dtype, tracked):
    for length in LENGTHS:
        rows = np.random.default_rng(length).standard_normal((5, length)).astype(dtype)
        x, expected = torch.tensor(rows, requires_grad=tracked), list(map(in_lanes, rows))
        assert x.sum(1).tolist() == expected
        assert [row.sum().item() for row in x] == expected
        assert x.mean(1).tolist() == [total / length for total in expected]


@pytest.mark.parametrize(
    ("width", "grouped"), [(3, 0), (4, 4), (6, 4), (10, 0), (32, 32), (40, 32)]
)
def test_columns(width, grouped):
    for length in LENGTHS[:-2]:
        rows = np.random.default_rng(length).standard_normal((length, width)).astype(np.float32)
        expected = [*in_levels(rows[:, :grouped]), *in_fours(rows[:, grouped:])]
        assert torch.tensor(rows).sum(0).tolist() == expected


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (8, 8), (3, 9)])
def test_negative_zeros_add_up_to_zero(shape):
    x = -torch.zeros(shape)
    for total in (x.sum(), x.sum(0), x.sum(1)):
        assert not np.signbit(total.numpy()).any()
