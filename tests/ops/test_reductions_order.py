"""Sorting, ranks, counting and searching."""

import math

import numpy as np
import pytest

import tensorlite as torch

nan = math.nan


def test_ties_come_in_the_order_that_pytorch_prints():
    """The indexes were recorded from PyTorch 2.13."""
    assert torch.zeros(10).topk(3).indices.tolist() == [8, 6, 7]
    assert torch.zeros(200).topk(3).indices.tolist() == [0, 1, 2]
    assert torch.zeros(20).argsort().tolist() == [10, *range(19, 10, -1), 0, *range(9, 0, -1)]
    assert [torch.zeros(n).kthvalue(2).indices.item() for n in range(2, 8)] == [1, 0, 0, 2, 2, 4]
    assert [torch.zeros(n).mode().indices.item() for n in (16, 17, 34)] == [15, 1, 16]


@pytest.mark.parametrize("shape", [(5, 7), (3, 150), (90, 70)])
@pytest.mark.parametrize("dim", [0, 1])
def test_ranks_agree_with_numpy(shape, dim):
    array = np.random.default_rng(0).integers(0, 9, shape).astype(np.float32)
    array[0, 1] = nan
    x, ordered = torch.tensor(array), np.sort(array, dim)
    for (values, indices), expected in [
        (x.sort(dim), ordered),
        (x.sort(dim, descending=True), np.flip(ordered, dim)),
        (x.topk(2, dim), ordered.take([-1, -2], dim)),
        (x.topk(2, dim, largest=False), ordered.take([0, 1], dim)),
        (x.kthvalue(3, dim, True), ordered.take([2], dim)),
        (x.median(dim, True), np.quantile(array, 0.5, dim, method="lower", keepdims=True)),
        (x.nanmedian(dim, True), np.nanquantile(array, 0.5, dim, method="lower", keepdims=True)),
        (x.cummax(dim), np.maximum.accumulate(array, dim)),
    ]:
        np.testing.assert_array_equal(values.numpy(), expected)
        np.testing.assert_array_equal(np.take_along_axis(array, indices.numpy(), dim), expected)
    np.testing.assert_allclose(x.nanquantile(0.3, dim), np.nanquantile(array, 0.3, dim), 1e-5)
    np.testing.assert_array_equal(x.argsort(dim, stable=True), array.argsort(dim, "stable"))


def test_mode_takes_the_smallest_of_the_most_frequent():
    assert torch.tensor([[5, 2, 5, 2, 1], [7, 7, 7, 0, 0]]).mode().values.tolist() == [2, 7]


def test_unique_can_be_undone():
    x = torch.tensor([[3, 1, 3], [2, 0, 2]])
    values, inverse, counts = x.unique(return_inverse=True, return_counts=True)
    assert torch.equal(values[inverse], x)
    assert counts.tolist() == [1, 1, 2, 2]
    columns, inverse = x.unique(return_inverse=True, dim=1)
    assert (columns.tolist(), inverse.tolist()) == ([[1, 3], [0, 2]], [1, 0, 1])


def test_backward_through_unique_fails():
    with pytest.raises(NotImplementedError, match="derivative for 'unique'"):
        torch.ones(2, requires_grad=True).unique().sum().backward()


def test_the_last_bin_holds_both_its_edges():
    x = torch.tensor([0.0, 1.0, 2.0, 3.0, nan])
    assert x.histc(2, 0, 2).tolist() == [1, 2]
    assert x.histogram(2, range=(0, 2)).hist.tolist() == [1, 2]


@pytest.mark.parametrize("side", ["left", "right"])
def test_each_row_is_searched_on_its_own(side):
    rng = np.random.default_rng(0)
    rows, values = np.sort(rng.integers(0, 9, (4, 7))), rng.integers(-1, 10, (4, 20))
    found = torch.searchsorted(torch.tensor(rows), torch.tensor(values), side=side)
    expected = [np.searchsorted(*pair, side).tolist() for pair in zip(rows, values, strict=True)]
    assert found.tolist() == expected


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: x.topk(4), RuntimeError, "k out of range"),
        (lambda x: x.kthvalue(0), RuntimeError, "k out of range"),
        (lambda x: x.sort(0, 1), TypeError, "'descending' .position 2. must be bool"),
        (lambda x: x.quantile(1.5), RuntimeError, "range"),
        (lambda x: x.quantile(0.5, interpolation="cubic"), RuntimeError, "cubic"),
        (lambda x: (-x).long().bincount(), RuntimeError, "non-negative"),
        (lambda x: x.long().bincount(minlength=2**62), RuntimeError, "allocate"),
        (lambda x: x.histc(0), RuntimeError, "bins must be > 0"),
        (lambda x: torch.searchsorted(x, 1, sorter=x.long() + 2), RuntimeError, "out of range"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call(torch.ones(3))
