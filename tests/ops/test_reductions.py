"""Reductions, scans and norms: values that can be worked out by hand, accuracy, and refusals."""

import math
import pickle

import numpy as np
import pytest

import tensorlite as torch

nan, inf = math.nan, math.inf


def same(tensor, expected):
    np.testing.assert_allclose(tensor.tolist(), expected, rtol=1e-6, strict=False)
    assert tensor.shape == np.shape(expected)


def gradient(function, values):
    x = torch.tensor(values, requires_grad=True)
    function(x).sum().backward()
    return x.grad


@pytest.mark.parametrize("dtype", [torch.bool, torch.uint8, torch.uint32, torch.int8])
def test_integers_widen(dtype):
    ones = torch.ones(300, dtype=dtype)
    for result in (ones.sum(), ones.nansum(), ones.cumsum(0)[-1], ones.count_nonzero()):
        assert (result.item(), result.dtype) == (300, torch.int64)


def test_dtype_applies_before_the_sum():
    assert torch.tensor([0.6, 0.6]).sum(dtype=torch.int64).item() == 0
    assert torch.tensor([200, 100]).sum(dtype=torch.uint8).item() == 300 - 256


def test_empty_inputs_give_identities():
    empty = torch.zeros(0, 2)
    same(empty.sum(0), [0, 0])
    same(empty.prod(0), [1, 1])
    same(empty.mean(0), [nan, nan])
    same(empty.logsumexp(0), [-inf, -inf])
    assert empty.all() and not empty.any()
    assert empty.max(1).values.shape == (0,)


@pytest.mark.parametrize("shape", [(100_000, 2), (2, 100_000), (700, 3, 500), (20_000,)])
def test_long_sums_do_not_drift(shape):
    tenths = torch.full(shape, 0.1)
    for dim, size in enumerate(shape):
        np.testing.assert_allclose(tenths.sum(dim).numpy(), size / 10, rtol=2e-6)
    assert tenths.mean().item() == pytest.approx(0.1, rel=1e-6)
    assert torch.tensor(0.1).expand(shape).mean().item() == pytest.approx(0.1, rel=2e-6)


def test_scans_accumulate_in_a_wider_type():
    assert torch.full((100_000,), 0.1).cumsum(0)[-1].item() == 10_000
    assert torch.ones(3000, dtype=torch.bfloat16).cumsum(0)[1023].item() == 1024


def test_variance_survives_a_large_mean():
    same((torch.tensor([1.0, 2.0, 3.0]) + 1e7).var(), 1.0)
    assert torch.full((3,), 0.1, dtype=torch.float64).std().item() == 0


def test_variance_of_one_element_warns():
    with pytest.warns(UserWarning, match="degrees of freedom") as caught:
        same(torch.ones(1).var(), nan)
    assert caught[0].filename == __file__


def test_exponentials_do_not_overflow():
    scores = torch.tensor([1000.0, 1000.0, -inf])
    same(scores.softmax(0), [0.5, 0.5, 0])
    same(scores.log_softmax(0), [-math.log(2), -math.log(2), -inf])
    same(scores.logcumsumexp(0), [1000, 1000 + math.log(2), 1000 + math.log(2)])


def test_ties_share_a_gradient_unless_there_is_an_index():
    same(gradient(torch.max, [2.0, 1.0, 2.0]), [0.5, 0, 0.5])
    same(gradient(lambda x: x.max(0).values, [2.0, 1.0, 2.0]), [1, 0, 0])


def test_gradients_of_products_pass_through_zeros():
    same(gradient(torch.prod, [2.0, 0.0, 5.0]), [0, 10, 0])
    # The sum is a + ab + abc.
    same(gradient(lambda x: x.cumprod(0), [2.0, 0.0, 5.0]), [1, 12, 0])


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, inf])
def test_norm_has_a_zero_gradient_at_zero(p):
    same(gradient(lambda x: x.norm(p), [0.0, 0.0]), [0, 0])


def test_a_tensor_is_a_dim_only_when_passed_as_one():
    x = torch.tensor([[0, 5], [3, 2]])
    assert x.max(dim=torch.tensor(1)).values.tolist() == [5, 3]
    assert x.max(torch.tensor(1)).tolist() == [[1, 5], [3, 2]]


def test_named_results_pickle_and_are_public():
    result = pickle.loads(pickle.dumps(torch.tensor([1, 5]).max(0)))
    assert isinstance(result, torch.return_types.max)
    assert (result.values.item(), result.indices.item()) == (5, 1)


def test_a_wrong_out_leaves_the_other_alone():
    values, indices = torch.zeros(2), torch.zeros(2)
    with pytest.raises(RuntimeError, match="int64"):
        torch.max(torch.ones(2, 3), 1, out=(values, indices))
    same(values, [0, 0])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: x.sum(0, 1), TypeError, "'keepdim' .position 2. must be bool"),
        (lambda x: x.sum(True), TypeError, "int"),
        (lambda x: x.sum((1, -1)), RuntimeError, "appears multiple times"),
        (lambda x: x.sum(2), IndexError, "Dimension out of range"),
        (lambda x: x.sum_to_size(2), RuntimeError, "not expandable"),
        (lambda x: x.long().mean(), RuntimeError, "Got: Long"),
        (lambda x: x.long().softmax(0), NotImplementedError, "'Long'"),
        (lambda x: x.max((0, 1)), TypeError, "'dim' .position 1. must be int"),
        (lambda x: x.max(keepdim=True), TypeError, "without a dim"),
        (lambda x: x[:0].max(), RuntimeError, "Expected reduction dim to be specified"),
        (lambda x: x[:0].argmin(0), IndexError, "dim 0 to have non-zero size"),
        (lambda x: x.var(unbiased=True, correction=1), TypeError, "not both"),
        (lambda x: x.norm("euclid"), RuntimeError, "'fro' or 'nuc'"),
        (lambda x: x.cov(fweights=x[0]), RuntimeError, "integral"),
        (lambda x: torch.trapezoid(x, x[:, 0]), RuntimeError, "one `x` value for each"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call(torch.ones(2, 3))
