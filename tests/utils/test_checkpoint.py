"""`checkpoint` gives the gradients of a plain call, and holds less until then."""

import weakref

import pytest

import tensorlite as torch
from tensorlite import nn
from tensorlite.utils.checkpoint import CheckpointError, checkpoint


def forgetting(function, *args):
    return checkpoint(function, *args, use_reentrant=False)


def test_first_and_second_derivatives_and_random_numbers_are_those_of_a_plain_call():
    def run(call):
        torch.manual_seed(0)
        inner = nn.Sequential(nn.Linear(3, 3), nn.Dropout(), nn.LayerNorm(3))
        lstm, x = nn.LSTM(3, 3), torch.randn(4, 3, requires_grad=True)
        outside = x.sin()
        y = call(lambda t: {"y": lstm(call(inner, t) * outside)[0].tanh()}, outside.exp())["y"]
        (slope,) = torch.autograd.grad(y.sum(), x, create_graph=True)
        slope.square().sum().backward()
        return slope, x.grad, inner[0].weight.grad, torch.rand(1)

    torch.testing.assert_close(run(forgetting), run(lambda function, *args: function(*args)))


def test_intermediate_results_are_freed():
    seen = []

    def block(x):
        hidden = x * 2
        seen.append(weakref.ref(hidden))
        return hidden.sin()

    x = torch.zeros(2, requires_grad=True)
    kept, y = block(x), forgetting(block, x)
    assert [reference() is None for reference in seen] == [False, True]
    (kept + y).sum().backward()
    assert x.grad.tolist() == [4, 4]
    assert seen[2]() is None


def test_a_function_that_writes_to_its_input_is_not_run_again():
    x = torch.tensor([1.0], requires_grad=True)
    forgetting(lambda t: t.mul_(2).square(), x.clone()).backward()
    assert x.grad.tolist() == [8]


def test_an_input_that_changed_is_noticed():
    x = torch.ones(1, requires_grad=True).clone()
    y = forgetting(lambda t: (t + 1).sin(), x)
    x.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_a_function_that_does_something_else_the_second_time_is_noticed():
    ops = [torch.sin, torch.cos]
    y = forgetting(lambda t: ops.pop()(t), torch.ones(1, requires_grad=True))
    with pytest.raises(CheckpointError, match="ran other ops"):
        y.backward()


def test_a_weight_that_changed_is_noticed():
    layer = nn.Linear(1, 1)
    y = forgetting(layer, torch.ones(1, 1, requires_grad=True))
    nn.init.zeros_(layer.weight)
    with pytest.raises(CheckpointError, match="has changed"):
        y.backward()


def test_the_second_run_is_under_the_autocast_of_the_first():
    x = torch.ones(1, 1, requires_grad=True)
    with torch.autocast("cpu"):
        y = forgetting(lambda t: t @ t, x)
    y.backward()
    assert (y.dtype, x.grad.item()) == (torch.bfloat16, 2)
