"""Every row of the op table, in every dtype and layout, against PyTorch."""

import pytest
import torch

import tensorlite
from tests.parity.compare import assert_same, assert_same_values, attempt
from tests.table import each_row
from tests.table.rows import NARROW, WIDE, weighted_total


def run(library, row, dtype, variant, tracked):
    leaves = [
        library.tensor(array).to(getattr(library, dtype)).requires_grad_(tracked)
        for array in row.data(dtype, variant)
    ]
    inputs = row.lay_out([leaf.clone() for leaf in leaves], variant)
    library.manual_seed(0)
    result = attempt(library, lambda: row.run(library, inputs))
    return leaves, inputs, result, library.randint(2**20, ()).item()


def backward(library, result):
    total = weighted_total(library, result)
    return None if total is None else total.backward()


def check(row, dtype, variant, tracked):
    our_leaves, our_inputs, ours, our_draw = run(tensorlite, row, dtype, variant, tracked)
    their_leaves, their_inputs, theirs, their_draw = run(torch, row, dtype, variant, tracked)
    if dtype in NARROW and isinstance(theirs, NotImplementedError):
        return  # PyTorch has no CPU kernel for the dtype; ours computes in float32
    assert_same(ours, theirs, our_inputs, their_inputs, row.slack)
    if isinstance(theirs, Exception):
        return
    assert our_draw == their_draw, "the generator is at another position"
    for our_input, their_input in zip(our_inputs, their_inputs, strict=True):
        assert_same_values(our_input, their_input, row.slack)
    if not tracked:
        return
    failure = attempt(torch, lambda: backward(torch, theirs))
    assert_same(attempt(tensorlite, lambda: backward(tensorlite, ours)), failure)
    for our_leaf, their_leaf in zip(our_leaves, their_leaves, strict=True) if not failure else ():
        assert (our_leaf.grad is None) == (their_leaf.grad is None), "only one has a gradient"
        if their_leaf.grad is not None:
            assert_same_values(our_leaf.grad, their_leaf.grad, 8 * row.slack)


@each_row()
def test_row_matches_pytorch(row):
    failures = []
    for dtype, variant in row.cases():
        # Gradients at NaN and infinity are accidents of a formula, in both libraries.
        has_gradient = dtype in WIDE and variant != "non_finite" and row.shapes
        for tracked in (False, True) if has_gradient else (False,):
            try:
                check(row, dtype, variant, tracked)
            except AssertionError as error:
                failures.append(f"{dtype} {variant}{' tracked' * tracked}: {error}"[:500])
    if failures:
        pytest.fail(f"{len(failures)} cases differ:\n" + "\n".join(failures[:4]), pytrace=False)
