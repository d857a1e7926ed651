"""Small sums, and what is built on them, have the very bits that PyTorch gives on x86."""

import platform

import numpy as np
import pytest
import torch

import tensorlite

pytestmark = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"), reason="PyTorch has other orders elsewhere"
)

SIZES = [1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 32, 33, 40, 64, 100, 300, 1100, 5000]
VIEWS = {
    "contiguous": lambda x: x,
    "transposed": lambda x: x.transpose(0, -1),
    "stepped": lambda x: x[..., ::2],
    "cut": lambda x: x[..., 1:],
}
both_floats = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def random_arrays(dtype, ranks, count):
    rng = np.random.default_rng(0)
    while count:
        shape = rng.choice(SIZES, rng.choice(ranks))
        if shape.prod() <= 8192:
            count -= 1
            yield rng.standard_normal(shape).astype(dtype), rng


def assert_same_bits(compute, *arrays):
    ours, theirs = (compute(lib, *map(lib.tensor, arrays)) for lib in (tensorlite, torch))
    for mine, other in zip(ours, theirs, strict=True):
        assert mine.shape == tuple(other.shape)
        assert mine.detach().numpy().tobytes() == other.detach().numpy().tobytes(), arrays[0].shape


@both_floats
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("tracked", [False, True])
def test_sums_and_means(dtype, view, tracked):
    def compute(lib, x, chosen):
        x = VIEWS[view](x.requires_grad_(tracked))
        results = [x.sum(), x.sum(-1), x.sum(0, True), x.sum(chosen.nonzero()[:, 0].tolist())]
        return results + ([x.mean(), x.mean(-1, True), x.mean(0)] if x.numel() else [])

    for array, rng in random_arrays(dtype, [1, 2, 3, 4], 150):
        assert_same_bits(compute, array, rng.random(array.ndim) < 0.5)


@both_floats
def test_undoing_a_broadcast(dtype):
    def compute(lib, x):
        return x.sum_to_size(x.shape[-1:]), x.sum_to_size(*x.shape[:-1], 1), x.sum_to_size(1)

    for array, _ in random_arrays(dtype, [2, 3], 100):
        assert_same_bits(compute, array)


def test_float32_spreads_and_norms():
    def compute(lib, x):
        spreads = [x.var(), x.std(), x.var(-1), x.std(-1)] if x.shape[-1] > 1 else []
        return [*spreads, x.norm(), x.norm(dim=-1)]

    for array, _ in random_arrays(np.float32, [1, 2], 100):
        assert_same_bits(compute, array)


@both_floats
@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("name", ["l1_loss", "mse_loss", "smooth_l1_loss", "huber_loss"])
def test_distance_losses(dtype, reduction, name):
    def compute(lib, x, y):
        loss = getattr(lib.nn.functional, name)(x.requires_grad_(), y, reduction=reduction)
        return loss, *lib.autograd.grad(loss * 1.7, x)

    for array, rng in random_arrays(dtype, [1, 2], 40):
        assert_same_bits(compute, array, rng.random(array.shape).astype(dtype))


@both_floats
def test_binary_cross_entropy_gradient(dtype):
    def compute(lib, p, y):
        loss = lib.nn.functional.binary_cross_entropy(p.requires_grad_(), y)
        return lib.autograd.grad(loss * 1.7, p)

    for array, rng in random_arrays(dtype, [1, 2], 40):
        assert_same_bits(compute, *rng.random((2, *array.shape)).astype(dtype))


@both_floats
@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("weighted", [False, True])
def test_nll_loss(dtype, reduction, weighted):
    def compute(lib, x, labels, weight):
        weight = weight if weighted else None
        loss = lib.nn.functional.nll_loss(x.requires_grad_(), labels, weight, reduction=reduction)
        return loss, *lib.autograd.grad(loss * 1.7, x)

    for array, rng in random_arrays(dtype, [2], 40):
        samples, classes = array.shape
        labels, weight = rng.integers(0, classes, samples), rng.random(classes).astype(dtype)
        assert_same_bits(compute, array, labels, weight)


@both_floats
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((8, 8), (4, 8, 2)),
        ((2, 7, 8), (2, 8, 7)),
        ((1, 1, 30), (1, 30, 1)),
        ((2, 1, 3, 9), (5, 9, 4)),
    ],
)
def test_tiny_batched_products(dtype, left, right):
    rng = np.random.default_rng(0)
    for _ in range(10):
        arrays = (rng.standard_normal(shape).astype(dtype) for shape in (left, right))
        assert_same_bits(lambda lib, a, b: [a @ b], *arrays)


def regression_losses(lib, criterion, samples):
    lib.manual_seed(42)
    x = lib.rand(samples, 1)
    y = 0.7 * x + 0.3
    weight, bias = (lib.nn.Parameter(lib.randn(1)) for _ in range(2))
    optimizer = lib.optim.SGD([weight, bias], lr=0.01)
    for _ in range(100):
        loss = getattr(lib.nn, criterion)()(weight * x + bias, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield f"{loss}"


@pytest.mark.parametrize("samples", [40, 100])
@pytest.mark.parametrize("criterion", ["L1Loss", "MSELoss"])
def test_linear_regression_prints_every_digit(criterion, samples):
    ours, theirs = (list(regression_losses(lib, criterion, samples)) for lib in (tensorlite, torch))
    assert ours == theirs
