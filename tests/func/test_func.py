import pytest

import tensorlite as torch
from tensorlite.func import functional_call, grad, hessian, jacrev, jvp, vjp, vmap


def test_an_inner_derivative_is_not_confused_with_an_outer_one():
    outer = grad(lambda x: x * grad(lambda y: x + y)(x))(torch.tensor(3.0))
    assert (outer.item(), outer.requires_grad) == (1, False)


def test_a_gradient_leads_back_to_the_callers_tensors_and_fills_no_grad():
    w = torch.tensor(2.0, requires_grad=True)
    slope = grad(lambda x: w * w * x)(torch.tensor(5.0))
    assert w.grad is None
    slope.backward()
    assert w.grad == 4


def test_the_products_agree_with_the_jacobian():
    m, x, v = torch.arange(6.0).view(2, 3), torch.tensor([1.0, 2, 3]), torch.tensor([1.0, 0, -1])

    def f(x):
        return m @ (x * x)

    jacobian = 2 * m * x
    assert torch.equal(jacrev(f)(x), jacobian)
    assert torch.equal(jvp(f, (x,), (v,))[1], jacobian @ v)
    assert torch.equal(vjp(f, x)[1](v[:2])[0], v[:2] @ jacobian)
    assert torch.equal(hessian(f)(x), torch.diag_embed(2 * m))


def test_gradients_for_each_example():
    model, x = torch.nn.Linear(2, 1), torch.arange(6.0).view(3, 2)
    params = dict(model.named_parameters())
    each = vmap(grad(lambda p, row: functional_call(model, p, row).sum()), (None, 0))(params, x)
    assert torch.equal(each["weight"], x[:, None])


def test_functional_call_follows_ties_and_always_puts_the_module_back():
    first, second = torch.nn.Linear(1, 1, bias=False), torch.nn.Linear(1, 1, bias=False)
    second.weight = own = first.weight
    model, given = torch.nn.Sequential(first, second), {"0.weight": torch.tensor([[3.0]])}
    assert functional_call(model, given, torch.ones(1)) == 9
    assert functional_call(model, given, torch.ones(1), tie_weights=False) == 3 * own
    with pytest.raises(RuntimeError):
        functional_call(model, given, torch.ones(5))
    assert first.weight is second.weight is own


def test_vmap_must_be_told_about_random_numbers():
    def noisy(x):
        return x + torch.rand(())

    with pytest.raises(RuntimeError, match="randomness"):
        vmap(noisy)(torch.zeros(3))
    kinds = ("same", "different")
    assert [len(vmap(noisy, randomness=k)(torch.zeros(3)).unique()) for k in kinds] == [1, 3]


def test_a_grad_fn_shows_what_it_saved_while_that_is_sound():
    x = torch.ones(2, requires_grad=True)
    assert x.pow(2).grad_fn._saved_self is x
    y = x.exp()
    assert y.grad_fn._saved_result.equal(y)
    assert not hasattr(y.grad_fn, "_saved_self")
    y.sum().backward()
    with pytest.raises(RuntimeError, match="second time"):
        _ = y.grad_fn._saved_result


def test_a_result_that_leads_only_to_stand_ins_has_no_history():
    assert not grad(grad(torch.sin))(torch.tensor(1.0)).requires_grad


@pytest.mark.parametrize("norm", [torch.nn.BatchNorm1d, torch.nn.InstanceNorm1d])
def test_vmap_refuses_to_update_running_statistics_once_for_each_example(norm):
    layer, x = norm(2, track_running_stats=True), torch.arange(48.0).view(3, 2, 2, 4)
    for function in (layer, grad(lambda example: layer(example).sum())):
        with pytest.raises(RuntimeError, match="running_var, which will be updated in place"):
            vmap(function)(x)
    assert layer.running_mean.tolist() == [0, 0]

    buffers = {name: torch.stack([value] * 3) for name, value in layer.named_buffers()}
    vmap(lambda own, example: functional_call(layer, own, example))(buffers, x)
    assert torch.allclose(buffers["running_mean"], 0.1 * x.mean((1, 3)))
    assert torch.equal(vmap(layer.eval())(x)[1], layer(x[1]))


def test_explain_folds_the_examples_of_a_vmap_into_one_row():
    with torch.viz.explain() as trace:
        vmap(lambda row: row.exp())(torch.ones(3, 2))
    [row] = [line for line in str(trace).splitlines() if line.strip().startswith("row.exp()")]
    assert "× 3" in row  # noqa: RUF001
