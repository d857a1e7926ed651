"""Optimisers, by results that can be worked out on paper."""

import copy

import pytest

import tensorlite as torch
from tensorlite import optim

# LBFGS works on all the elements together, and has tests of its own.
OTHERS = ("LBFGS", "Optimizer", "lr_scheduler")
ALL = [getattr(optim, name) for name in optim.__all__ if name not in OTHERS]


def weight(values=(1.0, -2.0), **options):
    return torch.tensor(values, requires_grad=True, **options)


def descend(optimizer, w, steps=1):
    """Minimise the sum of squares."""
    for _ in range(steps):
        optimizer.zero_grad()
        (w * w).sum().backward()
        optimizer.step()
    return w.tolist()


@pytest.mark.parametrize(
    ("cls", "options", "steps", "wanted"),
    [
        (optim.SGD, {}, 2, 0.64),  # each step keeps 1 - 2 * lr
        (optim.SGD, {"momentum": 0.5}, 2, 0.8 - 0.1 * (1.6 + 0.5 * 2)),
        (optim.SGD, {"momentum": 0.5, "nesterov": True}, 1, 1 - 0.1 * (2 + 0.5 * 2)),
        (optim.SGD, {"weight_decay": 1, "maximize": True}, 1, 1 - 0.1 * (-2 + 1)),
        (optim.Adam, {}, 1, 0.9),
        (optim.AdamW, {"weight_decay": 2}, 1, 0.8 - 0.1),
        (optim.Adamax, {}, 1, 0.9),
        (optim.Adagrad, {}, 2, 0.9 - 0.1 * 1.8 / (2**2 + 1.8**2) ** 0.5),
        (optim.RMSprop, {"alpha": 0.75}, 1, 1 - 0.1 * 2 / (0.25 * 2**2) ** 0.5),
        (optim.Adadelta, {"rho": 0.25, "eps": 1}, 1, 1 - 0.1 * 2 / (0.75 * 2**2 + 1) ** 0.5),
    ],
)
def test_first_steps(cls, options, steps, wanted):
    w = weight(1.0)
    assert descend(cls([w], lr=0.1, **options), w, steps) == pytest.approx(wanted)


@pytest.mark.parametrize("cls", ALL)
def test_size_layout_and_dtype_do_not_change_the_result(cls):
    def result(w):
        descend(cls([w.requires_grad_()], lr=0.1), w, 3)
        return w.detach().double().aminmax()

    wanted = result(torch.ones(1, dtype=torch.float64))[0].item()
    for w, tolerance in [(torch.ones(300, 300).T, 1e-6), (torch.ones(3).bfloat16(), 0.02)]:
        assert [x.item() for x in result(w)] == pytest.approx([wanted] * 2, abs=tolerance)


@pytest.mark.parametrize("cls", ALL)
def test_a_loaded_state_carries_on_exactly(cls):
    w = weight()
    optimizer = cls([w], lr=0.1)
    descend(optimizer, w, 3)
    twin = weight(w.tolist())
    resumed = cls([twin])
    resumed.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    assert descend(resumed, twin, 3) == descend(optimizer, w, 3)


def test_a_step_leaves_gradients_alone_and_makes_old_graphs_stale():
    w, unused = weight(), weight()
    loss = (w * w).sum()
    loss.backward(retain_graph=True)
    optim.SGD([w, unused], 0.1, momentum=0.9, weight_decay=1, nesterov=True).step()
    assert (w.grad.tolist(), unused.tolist()) == ([2, -4], [1, -2])
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_closure_and_zero_grad():
    w = weight()
    optimizer = optim.SGD([w], lr=0.5)
    with torch.no_grad():
        assert optimizer.step(lambda: w.sum().backward() or "loss") == "loss"
    optimizer.zero_grad(set_to_none=False)
    assert (w.tolist(), w.grad.tolist()) == ([0.5, -2.5], [0, 0])
    optimizer.zero_grad()
    assert w.grad is None


def test_infinite_gradients_raise_no_numpy_warning():
    w = weight()
    w.grad = torch.full((2,), torch.inf)
    optim.Adam([w]).step()
    assert w.isnan().all()


def test_the_state_of_another_model_is_not_broadcast():
    small, w = weight([1.0]), weight()
    other, optimizer = optim.Adam([small]), optim.Adam([w])
    descend(other, small)
    optimizer.load_state_dict(other.state_dict())
    with pytest.raises(RuntimeError, match=r"shape \[2\].*shape \[1\]"):
        descend(optimizer, w)
    assert w.tolist() == [1, -2]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda w: optim.SGD(w), TypeError, "iterable of Tensors"),
        (lambda w: optim.SGD([]), ValueError, "empty parameter list"),
        (lambda w: optim.SGD([1]), TypeError, "params is int"),
        (lambda w: optim.SGD([w * 2]), ValueError, "non-leaf"),
        (lambda w: optim.SGD([{"params": w}, {"params": w}]), ValueError, "more than one"),
        (lambda w: optim.SGD([w], lr=-1), ValueError, "Invalid learning rate: -1"),
        (lambda w: optim.SGD([w], lr="1e-3"), TypeError, "lr must be a number"),
        (lambda w: optim.SGD([w], nesterov=True), ValueError, "Nesterov"),
        (lambda w: optim.Adam([w], betas=(0.9, 1.0)), ValueError, "beta parameter at index 1"),
        (lambda w: optim.SGD([w], differentiable=True).step(), NotImplementedError, "lacks"),
        (lambda w: optim.SGD([w]).load_state_dict({"w": w}), KeyError, "not an optimizer's"),
        (
            lambda w: optim.Adam([w]).load_state_dict(optim.SGD([w]).state_dict()),
            ValueError,
            "not for Adam",
        ),
    ],
)
def test_refusals(call, error, text):
    with pytest.raises(error, match=text):
        call(weight())


def test_the_state_has_the_strides_of_its_parameter():
    weight = torch.ones(2, 3).T.requires_grad_()
    weight.sum().backward()
    optimizer = torch.optim.Adam([weight])
    optimizer.step()
    assert optimizer.state[weight]["exp_avg"].stride() == (1, 3)
