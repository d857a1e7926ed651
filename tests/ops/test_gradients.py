"""Every gradient in the op table, and its own gradient, against finite differences."""

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._autograd.graph import reachable
from tests.table import each_row
from tests.table.rows import weighted_total

STEP = 1e-6


def total_of(row, arrays, variant):
    leaves = [torch.tensor(array, requires_grad=True) for array in arrays]
    inputs = row.lay_out([leaf.clone() for leaf in leaves], variant)
    torch.manual_seed(0)
    return leaves, weighted_total(torch, row.run(torch, inputs))


def slope_along(directions, leaves, total):
    """The derivative of `total` along `directions`, by autograd, as a tensor with a history."""
    slope = torch.tensor(0.0, dtype=torch.float64)
    if total.requires_grad:
        grads = torch.autograd.grad(total, leaves, create_graph=True, allow_unused=True)
        for grad, direction in zip(grads, directions, strict=True):
            if grad is not None:
                slope = slope + (grad * torch.tensor(direction)).sum()
    return slope


def is_differentiable(row):
    if not (row.finite_differences and row.shapes and "float64" in row.dtypes):
        return False
    if row.is_extra_form:
        return False
    try:
        return total_of(row, row.data("float64", "contiguous"), "contiguous")[1] is not None
    except (RuntimeError, TypeError, ValueError, IndexError, UserWarning):
        return False  # a row about a refusal, which the parity run checks


@each_row(is_differentiable)
def test_first_and_second_derivative(row):
    arrays = row.data("float64", "contiguous")
    rng = np.random.default_rng(0)
    directions = [rng.uniform(-1, 1, array.shape) for array in arrays]

    def at(step):
        moved = [a + step * d for a, d in zip(arrays, directions, strict=True)]
        leaves, total = total_of(row, moved, "contiguous")
        return leaves, total, slope_along(directions, leaves, total)

    leaves, total, slope = at(0.0)
    (_, total_after, slope_after), (_, total_before, slope_before) = at(STEP), at(-STEP)
    assert np.isfinite(total.item()), "give the row a domain on which it is defined"
    expected = (total_after.item() - total_before.item()) / (2 * STEP)
    assert slope.item() == pytest.approx(expected, rel=1e-5, abs=1e-6)
    expected = (slope_after.item() - slope_before.item()) / (2 * STEP)
    assert slope_along(directions, leaves, slope).item() == pytest.approx(expected, 1e-4, 1e-5)


@each_row(is_differentiable)
def test_rules_take_tensors_only_as_saved_values(row):
    """A tensor in a rule's closure would go stale unnoticed."""
    _, total = total_of(row, row.data("float64", "contiguous"), "contiguous")
    for node in reachable([total._node]):
        rules = [edge[0] for edge in node.rules if edge] + [getattr(node, "rule", None)]
        for rule in rules:
            cells = getattr(rule, "__closure__", None) or ()
            assert not any(isinstance(c.cell_contents, torch.Tensor) for c in cells), node.name
