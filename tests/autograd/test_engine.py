"""The backward walk: accumulation, retention, hooks, and its refusals."""

import pytest
from IPython.lib.pretty import pretty

import tensorlite as torch


def leaf(*values):
    return torch.tensor(values or (1.0, 2.0), requires_grad=True)


def test_gradients_accumulate_in_place():
    x = leaf()
    (x * x).sum().backward()
    first = x.grad
    (3 * x).sum().backward()
    assert x.grad is first
    assert first.tolist() == [5, 7]


def test_gradients_share_no_memory():
    a, b, seed = leaf(), leaf(), torch.ones(2)
    (a + b).backward(seed)
    a.grad.mul_(3)
    assert b.grad.tolist() == seed.tolist() == [1, 1]


def test_a_gradient_has_the_layout_and_dtype_of_its_leaf():
    x = torch.ones(2, 3, dtype=torch.float16).t().requires_grad_()
    (x * torch.ones(4, 3, 2, dtype=torch.float64)).sum().backward()
    assert (x.grad.stride(), x.grad.dtype, x.grad[0, 0].item()) == ((1, 3), torch.float16, 4)


def test_detach_is_watched_for_writes_and_data_is_not():
    x = leaf()
    loss = (x * x).sum()
    x.data.mul_(10)
    loss.backward(retain_graph=True)
    assert x.grad.tolist() == [20, 40]
    x.detach().mul_(10)
    with pytest.raises(
        RuntimeError, match=r"FloatTensor \[2\]\] is at version 1; expected version 0"
    ):
        loss.backward()


def test_a_stale_result_names_its_op():
    y = leaf().exp()
    y += 1
    with pytest.raises(RuntimeError, match="which is output 0 of Exp, is at version 1"):
        y.sum().backward()


def test_detach_stops_the_gradient():
    x = leaf()
    (x * x.detach()).sum().backward()
    assert x.grad.tolist() == [1, 2]


def test_only_a_retaining_result_keeps_its_gradient():
    kept, dropped = leaf() * 2, leaf() * 2
    kept.retain_grad()
    (kept * dropped).sum().backward()
    assert kept.grad.tolist() == [2, 4]
    with pytest.warns(UserWarning, match="not a leaf"):
        assert dropped.grad is None


def test_retention_follows_a_view_through_a_write_to_its_base():
    base = leaf() * 1
    view = base[1:]
    view.retain_grad()
    base.mul_(5)
    (view * 3).sum().backward()
    assert view.grad.tolist() == [3]


def test_a_second_backward_needs_retain_graph():
    x = leaf()
    loss = (x * x).sum()
    loss.backward(retain_graph=True)
    loss.backward()
    with pytest.raises(RuntimeError, match="backward through the graph a second time"):
        loss.backward()
    assert x.grad.tolist() == [4, 8]


def test_create_graph_gives_derivatives_of_any_order():
    x = torch.tensor(2.0, requires_grad=True)
    y, found = x**4, []
    for _ in range(4):
        (y,) = torch.autograd.grad(y, x, create_graph=True)
        found.append(y.item())
    assert found == [32, 48, 48, 24]
    assert x.grad is None


def test_grad_runs_only_what_leads_to_its_inputs():
    x, other, calls = leaf(), leaf(), []
    side = other * 2
    side.register_hook(calls.append)
    assert torch.autograd.grad((x * side).sum(), x)[0].tolist() == [2, 4]
    assert not calls


def test_unused_inputs():
    x, unused = leaf(), leaf()
    with pytest.raises(RuntimeError, match="index 1 appears to not have been used"):
        torch.autograd.grad(x.sum(), [x, unused])
    assert torch.autograd.grad(x.sum(), unused, allow_unused=True) == (None,)
    assert torch.autograd.grad(x.sum(), unused, materialize_grads=True)[0].tolist() == [0, 0]


def test_batched_grad_outputs():
    x = leaf()
    (rows,) = torch.autograd.grad(x * x, x, torch.eye(2), is_grads_batched=True)
    assert rows.tolist() == [[2, 0], [0, 4]]


def test_hooks_chain_in_order_until_removed():
    x = leaf()
    doubling = x.register_hook(lambda grad: grad * 2)
    x.register_hook(lambda grad: grad + 1)
    assert torch.autograd.grad(x.sum(), x)[0].tolist() == [3, 3]
    doubling.remove()
    assert torch.autograd.grad(x.sum(), x)[0].tolist() == [2, 2]


def test_a_leaf_hook_runs_once_as_soon_as_its_gradient_is_whole():
    x, w, calls = leaf(), leaf(), []
    hidden = x * 2
    loss = (hidden * w + w).sum()
    for name, tensor in {"x": x, "w": w, "hidden": hidden}.items():
        tensor.register_hook(lambda grad, name=name: calls.append((name, grad.tolist())))
    loss.backward()
    assert calls == [("w", [3, 5]), ("hidden", [1, 2]), ("x", [2, 4])]


@pytest.mark.parametrize(
    ("hook", "error"),
    [(torch.sum, RuntimeError), (torch.Tensor.double, RuntimeError), (len, TypeError)],
)
def test_a_hook_must_keep_the_gradients_kind(hook, error):
    x = leaf()
    x.register_hook(hook)
    with pytest.raises(error, match="hook"):
        x.sum().backward()
    assert torch.is_grad_enabled()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: (leaf() * 2).backward(), "implicitly created only for scalar outputs"),
        (lambda: torch.ones(1).backward(), "does not require grad and does not have a grad_fn"),
        (lambda: (leaf() * 2).backward(torch.ones(3)), "Mismatch in shape"),
        (
            lambda: leaf().add_(1),
            "^a leaf Variable that requires grad is being used in an in-place",
        ),
        (lambda: leaf()[0].add_(1), "^a view of a leaf Variable"),
        (lambda: (leaf() * 1).unbind()[1].add_(1), "Output 1 of Unbind is a view"),
        (lambda: torch.no_grad()(torch.t)(leaf() * 1).add_(1), "created in no_grad mode"),
    ],
)
def test_refusals(mistake, message):
    with pytest.raises(RuntimeError, match=message):
        mistake()


def test_writes_through_views_reach_every_alias():
    x, value = leaf(1.0, 2.0, 3.0), leaf(5.0)
    base = x.clone()
    tail = base[1:]
    base[:2].mul_(value)
    tail.sum().backward()
    assert (x.grad.tolist(), value.grad.tolist()) == ([0, 5, 1], [2])


def test_an_overflowing_gradient_does_not_warn():
    x = torch.ones(2, 2, requires_grad=True)
    (x @ torch.full((2, 2), 1e30)).backward(torch.full((2, 2), 1e30))
    assert x.grad.isinf().all()


def test_anomaly_detection_names_the_op_and_points_at_its_line():
    with torch.autograd.detect_anomaly():
        loss = (-leaf()).sqrt().sum()
        with (
            pytest.warns(UserWarning, match=r"loss = \(-leaf\(\)\).sqrt"),
            pytest.raises(RuntimeError, match="'SqrtBackward0' returned nan values in its 0th"),
        ):
            loss.backward()
    x = leaf()
    with torch.autograd.set_detect_anomaly(True, check_nan=False):
        (-x).sqrt().sum().backward()
    assert x.grad.isnan().all()


def test_a_view_that_is_a_leaf_refuses_writes_through_its_own_views():
    x = torch.zeros(4).view(2, 2).requires_grad_()
    for target in (x, x[0]):
        with pytest.raises(RuntimeError, match="a view of a leaf Variable"):
            target.add_(1)
    (x[0] * 2).sum().backward()
    assert x.grad.tolist() == [[2, 2], [0, 0]]


def test_resize_as_is_a_write():
    w, x = torch.ones(4, requires_grad=True), torch.arange(4.0)
    y = (w * x).sum()
    x.resize_as_(torch.ones(2, 2))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_a_notebook_shows_a_node_as_it_shows_pytorchs():
    node = (torch.ones(1, requires_grad=True) * 2).grad_fn
    assert pretty((node,)) == f"(<MulBackward0 at {id(node):#x}>,)"
