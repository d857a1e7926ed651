"""Writes into tensors with gaps. Some of NumPy's own loops get these wrong."""

import inspect
import itertools

import numpy as np
import pytest

import tensorlite as torch
from tests.table import TABLE

DTYPES = ("bool", "uint8", "int16", "int32", "int64", "float16", "float32", "float64")
LENGTHS = (3, 40)
# Of the input and of the output, in elements. The faults known so far need 16 or 64 bytes.
STEPS = ((1, 2), (2, 2), (4, 4), (4, 2), (8, 8), (16, 16), (4, 1), (8, 1))

POINTWISE = {
    name: op
    for family, rows in TABLE.items()
    for row in rows
    for name in row.names()
    if family.startswith("pointwise") and inspect.isfunction(op := getattr(torch, name, None))
    if inspect.signature(op).parameters.keys() & {"out", "dim", "size"} == {"out"}
}


def spaced(values, step):
    """The same values, `step` elements apart, with ones between them."""
    room = torch.ones(len(values), step, dtype=values.dtype)
    room[:, 0] = values
    return room[:, 0], room[:, 1:]


@pytest.mark.parametrize("name", sorted(POINTWISE))
@pytest.mark.sweep
def test_out_and_in_place_give_what_a_contiguous_call_gives(name):
    op, rng, tried = POINTWISE[name], np.random.default_rng(0), 0
    for dtype, length, count in itertools.product(DTYPES, LENGTHS, (1, 2, 3)):
        numbers = rng.choice([-3.5, -2, -1, 1, 2.25, 3], (count, length))
        operands = list(torch.tensor(numbers).long().to(getattr(torch, dtype)))
        try:
            wanted = op(*operands, out=op(*operands))
        except (TypeError, RuntimeError, UserWarning):
            continue
        for step, out_step in STEPS:
            inputs = [spaced(operand, step)[0] for operand in operands]
            out, gaps = spaced(torch.zeros_like(wanted), out_step)
            results = [op(*inputs), op(*inputs, out=out)]
            if wanted.dtype is inputs[0].dtype:
                results.append(op(*inputs, out=inputs[0]))
            for result in results:
                tried += 1
                np.testing.assert_allclose(result.double(), wanted.double(), 1e-3, err_msg=dtype)
            assert gaps.all()
    assert tried or name in ("polygamma", "where")  # these take other kinds of operand


@pytest.mark.parametrize(
    "ufunc", [np.add, np.subtract, np.multiply, np.divide, np.maximum, np.exp, np.sqrt, np.tanh]
)
def test_the_ufuncs_that_kernels_and_optimisers_run_in_place_are_sound(ufunc):
    rng = np.random.default_rng(0)
    for dtype, length, steps in itertools.product(
        "fd", (3, 17, 70), itertools.product(range(1, 9), repeat=2)
    ):
        target, other = (rng.uniform(1, 2, (length, step)).astype(dtype)[:, 0] for step in steps)
        operands = (target, other)[: ufunc.nin]
        wanted = ufunc(*[operand.copy() for operand in operands])
        np.testing.assert_allclose(ufunc(*operands, out=target), wanted, 1e-6)


def test_a_large_column_is_negated():
    x = torch.arange(2.0**22).view(-1, 4)
    wanted = -x[:, 0].clone()
    assert x[:, 0].neg_().equal(wanted)


def test_a_write_that_overlaps_its_source_reads_everything_first():
    x = torch.tensor([[2.0, 4, 8], [1, 2, 3]])
    x /= x[:, :1]
    x[:, 1:] = x[:, :-1]
    assert x.tolist() == [[1, 1, 2], [1, 1, 2]]
