"""`nn.functional` against definitions written out in plain loops, and values worked by hand."""

import inspect
import math

import numpy as np
import pytest

import tensorlite as torch
import tensorlite.nn.functional as F
from tensorlite import nn
from tensorlite._kernels import windows
from tests.table.nn import ROWS


def test_every_function_has_a_row_in_the_table():
    functions = {name for name, value in vars(F).items() if inspect.isfunction(value)}
    assert functions - set().union(*[row.names() for row in ROWS]) == {
        "__getattr__",
        "_export",
        "_refusing",
    }


def windows_by_loops(x, kernel, stride, padding, dilation, border):
    """The windows as (N, C, down, across, kernel height, kernel width)."""
    padded = np.pad(x, [(0, 0), (0, 0), *[(p, p) for p in padding]], constant_values=border)
    reach = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    rows, columns = (range(0, padded.shape[2 + i] - reach[i] + 1, stride[i]) for i in range(2))
    found = [
        [
            padded[:, :, r : r + reach[0] : dilation[0], c : c + reach[1] : dilation[1]]
            for c in columns
        ]
        for r in rows
    ]
    return np.array(found).transpose(2, 3, 0, 1, 4, 5)


@pytest.mark.parametrize("seed", range(20))
def test_convolution_and_pooling_match_their_definitions(seed, monkeypatch):
    monkeypatch.setattr(windows, "_RUN_SIZE", 600)  # so that the batch is cut into several runs
    monkeypatch.setattr(windows, "_FEWEST_WINDOWS", 1)
    rng = np.random.default_rng(seed)
    kernel, stride, dilation = (rng.integers(1, 4, 2).tolist() for _ in range(3))
    padding = [int(rng.integers(0, size // 2 + 1)) for size in kernel]
    channels = 2 if seed % 2 else 5  # the input's gradient is found in two ways, for few and many
    x, w = rng.normal(size=(5, channels, 7, 9)), rng.normal(size=(3, channels, *kernel))
    images, filters = (torch.tensor(a, requires_grad=True) for a in (x, w))

    maps = F.conv2d(images, filters, None, stride, padding, dilation)
    patches = windows_by_loops(x, kernel, stride, padding, dilation, 0)
    assert np.allclose(maps.tolist(), np.einsum("nchwij,ocij->nohw", patches, w))
    # The loss is linear in each operand, so each one's gradient times itself gives the loss back.
    loss = (maps * torch.tensor(rng.normal(size=maps.shape))).sum()
    for operand, grad in zip(
        (images, filters), torch.autograd.grad(loss, (images, filters)), strict=True
    ):
        assert (operand * grad).sum().item() == pytest.approx(loss.item())

    maxima, places = F.max_pool2d(images, kernel, stride, padding, dilation, return_indices=True)
    expected = windows_by_loops(x, kernel, stride, padding, dilation, -np.inf).max((4, 5))
    assert maxima.tolist() == expected.tolist()
    assert torch.equal(images.flatten(2).gather(2, places.flatten(2)), maxima.flatten(2))
    means = windows_by_loops(x, kernel, stride, padding, (1, 1), 0).mean((4, 5))
    assert np.allclose(F.avg_pool2d(images, kernel, stride, padding).tolist(), means)


def test_the_first_of_equal_maxima_gets_the_gradient():
    x = torch.full((1, 2, 2), -math.inf, requires_grad=True)
    F.max_pool2d(x, 3, padding=1).sum().backward()
    assert x.grad.tolist() == [[[1, 0], [0, 0]]]


def test_cross_entropy_averages_by_weight_and_skips_ignored_targets():
    logits = torch.tensor([[0.5, 0.5], [0.25, 0.75], [math.nan, 1.0]]).log()
    loss = F.cross_entropy(logits, torch.tensor([0, 1, -100]), torch.tensor([1.0, 3.0]))
    assert loss.item() == pytest.approx(-(math.log(0.5) + 3 * math.log(0.75)) / 4)


def test_losses_on_logits_do_not_overflow():
    logits = torch.tensor([[1000.0, -1000.0]])
    assert F.cross_entropy(logits, torch.tensor([1])).item() == 2000
    assert F.binary_cross_entropy_with_logits(logits, torch.tensor([[0.0, 0.0]])).item() == 500
    assert F.binary_cross_entropy(torch.zeros(1), torch.ones(1)).item() == 100


def test_batch_norm_keeps_an_unbiased_running_variance():
    layer, x = nn.BatchNorm1d(1, eps=0.0, momentum=0.5), torch.tensor([[1.0], [5.0]])
    assert layer(x).tolist() == [[-1], [1]]
    assert (layer.running_mean.item(), layer.running_var.item()) == (1.5, 4.5)
    assert layer.eval()(x)[1].item() == pytest.approx(3.5 / math.sqrt(4.5))


def test_layer_norm_is_accurate_far_from_zero():
    result = F.layer_norm(torch.tensor([9999.0, 10001.0]).repeat(50), (100,), eps=0.0)
    assert result.tolist() == [-1, 1] * 50


def test_batch_norm_is_accurate_over_a_long_batch():
    x = np.random.default_rng(0).normal(50, 1, (200_000, 2)).astype(np.float32)
    result = F.batch_norm(torch.tensor(x), None, None, training=True, eps=0.0).numpy()
    wide = x.astype(np.float64)
    assert np.abs(result - (wide - wide.mean(0)) / wide.std(0)).max() < 2e-5


def test_second_derivatives_count_a_tensor_that_is_used_twice_once_per_use():
    x = torch.tensor([0.3, -1.0, 2.0], dtype=torch.float64, requires_grad=True)
    plain, recorded = (
        torch.autograd.grad(F.layer_norm(x, (3,), x, x * 2)[0], x, create_graph=flag)[0]
        for flag in (False, True)
    )
    assert torch.allclose(plain, recorded)


def test_dropout_keeps_the_mean_and_is_off_in_evaluation():
    torch.manual_seed(0)
    layer, x = nn.Dropout(0.75), torch.ones(10_000)
    dropped = layer(x)
    assert dropped.unique().tolist() == [0, 4] and dropped.mean().item() == pytest.approx(1, 0.06)
    assert layer.eval()(x) is x


def test_causal_attention_averages_the_past():
    same, values = torch.zeros(3, 2), torch.tensor([[2.0], [4.0], [9.0]])
    result = F.scaled_dot_product_attention(same, same, values, is_causal=True)
    assert result.flatten().tolist() == pytest.approx([2, 3, 5])


@pytest.mark.parametrize(("low", "high"), [(-2, 2), (-2, 0.5), (0.5, 1), (4, 6)])
def test_a_truncated_normal_stays_in_range(low, high):
    torch.manual_seed(0)
    drawn = nn.init.trunc_normal_(torch.empty(50), a=low, b=high)
    assert low <= drawn.min() < drawn.max() <= high


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: nn.Linear(4, 1)(x), RuntimeError, r"multiplied \(2x3 and 4x1\)"),
        (lambda x: nn.Linear(3, 1)(x.numpy()), TypeError, "must be Tensor, not numpy.ndarray"),
        (lambda x: nn.Embedding(1, 1)(x.long()), IndexError, "index out of range"),
        (lambda x: nn.Conv1d(5, 1, 1)(x), RuntimeError, "have 5 channels, but got 2"),
        (lambda x: nn.MaxPool1d(4)(x), RuntimeError, "Output size is too small"),
        (lambda x: F.cross_entropy(x, torch.tensor([0, 3])), IndexError, "Target 3 is out"),
        (lambda x: F.binary_cross_entropy(x * 2, x), RuntimeError, "between 0 and 1"),
        (lambda x: F.mse_loss(x, x[0]), UserWarning, "due to broadcasting"),
        (lambda x: F.interpolate(x, 2, mode="bicubic"), NotImplementedError, "Only 3D, 4D and 5D"),
        (lambda x: F.ctc_loss, AttributeError, "tensorlite lacks it"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(2, 3))
