"""Long seeded draws and ranges, against PyTorch's. On x86 they agree bit for bit."""

import platform

import numpy as np
import pytest
import torch

import tensorlite
from tests.parity.compare import assert_same_values, values_of
from tests.table.rows import FLOATS

pytestmark = pytest.mark.filterwarnings("ignore:.* is out of bounds")  # PyTorch, on wide ranges
on_x86 = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"), reason="PyTorch rounds otherwise elsewhere"
)

EXACT = [
    "torch.rand(70001, dtype=dtype)",
    "torch.empty(50, 99, dtype=dtype).T.uniform_(-0.3, 1.7)",
    "torch.randn(15, dtype=dtype)",
    "torch.empty(9, 11, dtype=dtype).T.normal_()",
    "torch.empty(999, dtype=dtype).random_()",
    "torch.randint(-3001, 60001, (999,), dtype=dtype)",
    "torch.randint(2051, 5000, (999,), dtype=dtype)",
    "torch.randint(-5003, -2053, (999,), dtype=dtype)",
    "torch.bernoulli(torch.rand(70001, dtype=dtype))",
    "torch.empty(70001, dtype=dtype).bernoulli_(0.3)",
    "torch.empty(999, dtype=dtype).geometric_(0.1)",
    "torch.poisson(torch.rand(2000, dtype=dtype) * 60)",
    "torch.multinomial(torch.rand(200, 27, dtype=dtype), 1)",
    "torch.multinomial(torch.rand(9, 300, dtype=dtype), 200, replacement=True)",
    "torch.arange(-5, 5, 0.01, dtype=dtype)",
    "torch.arange(7.7, 0.3, -0.013, dtype=dtype)",
    "torch.arange(3000, dtype=dtype)",
    "torch.linspace(-3.14, 3.14, 2000, dtype=dtype)",
    "torch.linspace(0.1, 7, 37, dtype=dtype)",
]
# In float64 these may differ in the last bit, with the maths library.
ROUNDED = [
    "torch.randn(140001, dtype=dtype)",
    "torch.empty(4099, dtype=dtype).normal_(0.3, 1.7)",
    "torch.empty(999, dtype=dtype).exponential_(1.5)",
    "torch.empty(999, dtype=dtype).log_normal_(0.1, 0.5)",
    "torch.empty(999, dtype=dtype).cauchy_()",
    "torch.logspace(-1.57, 1.57, 200, dtype=dtype)",
]


def draw_in_both(code, dtype="float32"):
    results = []
    for library in (tensorlite, torch):
        library.manual_seed(3)
        results.append(eval(code, {"torch": library, "dtype": getattr(library, dtype)}))
    assert tensorlite.get_rng_state().tolist() == torch.get_rng_state().tolist()
    return results


@on_x86
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("code", EXACT + ROUNDED)
def test_the_same_bits(code, dtype):
    ours, theirs = draw_in_both(code, dtype)
    if code in ROUNDED and dtype == "float64":
        assert_same_values(ours, theirs, slack=0.01)
    else:
        np.testing.assert_array_equal(values_of(ours), values_of(theirs))


@pytest.mark.parametrize(
    "code",
    [
        "torch.randperm(70001)",
        "torch.randint(2**28 - 1, (99,))",
        "torch.randint(2**28, (99,))",
        "torch.randint(2**28, (99,), dtype=dtype)",
        "torch.randint(-(2**62), 2**63 - 1, (99,))",
        "torch.zeros(99).long().random_(-(2**63), None)",
        "torch.multinomial(torch.rand(20, 50).T, 20)",
    ],
)
def test_the_same_integers(code):
    ours, theirs = draw_in_both(code)
    assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize(("first", "second"), [(tensorlite, torch), (torch, tensorlite)])
@pytest.mark.parametrize("drawn", [0, 3, 624])
def test_one_library_resumes_the_state_of_the_other(first, second, drawn):
    first.manual_seed(2**40 + 5)
    first.randn(drawn)
    second.set_rng_state(second.tensor(first.get_rng_state().tolist(), dtype=second.uint8))
    assert second.initial_seed() == 2**40 + 5
    assert second.randn(5).tolist() == first.randn(5).tolist()
