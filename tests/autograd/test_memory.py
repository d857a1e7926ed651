"""Graphs are freed by reference counting alone, however deep they are."""

import gc
import weakref

import pytest

import tensorlite as torch


@pytest.fixture(autouse=True)
def _without_the_cycle_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


class Exp(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        result = x.exp()
        ctx.save_for_backward(result)
        return result

    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0]


def test_a_deep_chain_runs_backward_and_is_freed():
    x = torch.tensor(1.0, requires_grad=True)
    y = -x
    first = weakref.ref(y._node)
    for _ in range(100_001):
        y = -y
    y.backward()
    assert x.grad.item() == 1
    del y
    assert first() is None


def test_a_deep_chain_of_saved_tensors_is_freed_without_backward():
    x = torch.tensor(1.0, requires_grad=True)
    y = x * x
    first = weakref.ref(y)
    for _ in range(20_000):
        y = y * x
    del y
    assert first() is None


def test_backward_lets_go_of_saved_tensors():
    hidden = torch.ones(2, requires_grad=True) * 2
    loss, saved = (hidden * hidden).sum(), weakref.ref(hidden)
    del hidden
    assert saved() is not None
    loss.backward()
    assert saved() is None


@pytest.mark.parametrize("runs_backward", [True, False])
def test_a_training_step_leaves_no_cycle(runs_backward):
    weight = torch.full((3, 4), 0.1, requires_grad=True)

    def step():
        hidden = (torch.ones(2, 3) @ weight).tanh().clone()
        hidden.retain_grad()
        hidden[0].mul_(2)
        hidden.relu_()
        first, second = Exp.apply(hidden).softmax(-1).chunk(2)
        loss = torch.einsum("ij,ij", first, second) + hidden.max(1).values.sum()
        if runs_backward:
            (slope,) = torch.autograd.grad(loss, weight, create_graph=True)
            hidden.grad = None
            (loss + slope.square().sum()).backward()
            with torch.no_grad():
                weight.sub_(0.1 * weight.grad)
        return weakref.ref(loss._node)

    step()  # lazy imports and caches
    gc.collect()
    assert step()() is None
    assert gc.collect() == 0


@pytest.mark.parametrize("code", ["y += y.sin()", "y[0] += y[1].sin()", "y += (y[:1] * w).exp()"])
@pytest.mark.parametrize("start", ["w * 1", "torch.ones(2) * w"])
def test_overwriting_a_saved_tensor_makes_no_cycle(start, code):
    scope = {"torch": torch, "w": torch.ones(2, requires_grad=True)}
    exec(f"y = {start}; {code}; loss = y.sum()", scope)
    overwritten = weakref.ref(scope.pop("y"))
    assert overwritten() is None
    with pytest.raises(RuntimeError, match=r"is at version \d; expected version 0"):
        scope["loss"].backward()
