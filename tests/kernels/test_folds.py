"""Large reductions run in blocks: they must agree with NumPy, whatever the layout and threads."""

import tracemalloc

import numpy as np
import pytest

import tensorlite as torch

LAYOUTS = {
    "wide": lambda flat: flat.view(1201, 999),
    "narrow": lambda flat: flat.view(-1, 3),
    "few long rows": lambda flat: flat.view(3, -1),
    "permuted": lambda flat: flat.view(1201, 37, 27).permute(2, 0, 1),
    "stepped": lambda flat: flat.view(1201, 999)[1:, ::2],
    "expanded": lambda flat: flat[:999].expand(1201, 999),
}


@pytest.fixture(scope="module")
def flat():
    # Rounded, so that there are ties.
    return torch.tensor(np.random.default_rng(0).normal(size=1201 * 999).round(1)).float()


@pytest.fixture(params=LAYOUTS)
def x(request, flat):
    return LAYOUTS[request.param](flat)


def test_agrees_with_numpy(x):
    exact = x.numpy().astype(np.float64)
    for dim in (None, *range(x.ndim), (0, -1)):
        error = np.abs(x.sum(dim).numpy() - exact.sum(dim))
        assert (error <= 1e-6 * np.abs(exact).sum(dim)).all()
        assert np.array_equal(x.amax(dim).numpy(), exact.max(dim))
        assert np.allclose(x.var(dim).numpy(), exact.var(dim, ddof=1), 1e-6, 1e-12)
    for dim in range(x.ndim):
        expected = np.exp(exact) / np.exp(exact).sum(dim, keepdims=True)
        assert np.allclose(x.softmax(dim).numpy(), expected, 1e-5, 0)
        assert np.allclose(x.log_softmax(dim).numpy(), np.log(expected), 1e-5, 1e-6)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("with_nan", [False, True])
def test_the_first_extreme_wins(flat, layout, with_nan):
    flat = flat.clone()
    if with_nan:
        flat[500::70_001] = torch.nan
    x = LAYOUTS[layout](flat)
    for dim in (None, *range(x.ndim)):
        assert np.array_equal(x.argmax(dim).numpy(), x.numpy().argmax(dim))
        assert np.array_equal(x.argmin(dim).numpy(), x.numpy().argmin(dim))


def test_bits_do_not_depend_on_the_thread_count(x):
    def bits_with(threads):
        torch.set_num_threads(threads)
        results = [x.sum(), x.sum(0), x.mean(-1), x.softmax(0), x.log_softmax(-1)]
        return [result.numpy().tobytes() for result in results]

    before = torch.get_num_threads()
    try:
        assert bits_with(1) == bits_with(3)
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("name", ["sum", "var", "norm", "amax", "count_nonzero"])
def test_an_expanded_input_is_not_copied(name):
    x = torch.ones(1000, dtype=torch.bfloat16).expand(4000, 1000)
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    tracemalloc.start()
    try:
        getattr(x, name)(dim=0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        torch.set_num_threads(before)
    assert peak < x.numel()
