"""Custom ops, the gradient checkers, and derivatives of whole functions."""

import pytest

import tensorlite as torch
from tensorlite.autograd import Function, Variable, functional, gradcheck, gradgradcheck
from tensorlite.autograd.function import once_differentiable


def leaf(*values):
    return torch.tensor(values or (1.0, 2.0), dtype=torch.float64, requires_grad=True)


def custom(forward, backward=lambda ctx, grad: grad):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (Function,), methods).apply


class Exp(Function):
    @staticmethod
    def forward(x, rate=1.0):
        return (rate * x).exp()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.rate = inputs[1]
        ctx.save_for_backward(output)

    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.rate * ctx.saved_tensors[0], None


class SquareInPlace(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        ctx.save_for_backward(x)
        return x.mul_(x)

    @staticmethod
    def backward(ctx, grad):
        return grad * 2 * ctx.saved_tensors[0].sqrt()


def test_a_saved_output_supports_second_derivatives():
    assert type(Exp.apply(leaf()).grad_fn).__name__ == "ExpBackward"
    assert gradcheck(Exp.apply, (leaf(), 0.5))
    assert gradgradcheck(lambda x: Exp.apply(x, rate=0.5), leaf())


def test_a_saved_tensor_is_watched_and_freed():
    y = Exp.apply(leaf())
    y.sum().backward()
    with pytest.raises(RuntimeError, match="a second time"):
        y.sum().backward()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        Exp.apply(leaf()).add_(1).sum().backward()


def test_a_dirty_input_takes_the_history_also_through_a_view():
    def square_tail(x):
        base = x.clone()
        tail = base[1:]
        assert SquareInPlace.apply(tail) is tail
        return base

    assert gradcheck(square_tail, leaf(1.0, 2.0, 3.0))
    assert gradgradcheck(lambda x: SquareInPlace.apply(x.clone()), leaf())
    with pytest.raises(RuntimeError, match="a leaf Variable"):
        SquareInPlace.apply(leaf())


def test_several_outputs():
    seen = []

    def forward(ctx, x, y):
        seen.append((ctx.needs_input_grad, torch.is_grad_enabled()))
        constant = x * 0
        ctx.mark_non_differentiable(constant)
        return x * 2, "text", constant, x * 3

    def backward(ctx, *grads):
        seen.append([grad if grad is None else grad.tolist() for grad in grads])
        return grads[0] * 2 + grads[3] * 3, None

    x = leaf()
    _, text, constant, tripled = custom(forward, backward)(x, torch.ones(1))
    tripled.sum().backward()
    assert (text, constant.requires_grad, x.grad.tolist()) == ("text", False, [3, 3])
    assert seen == [((True, False), False), [[0, 0], None, [0, 0], [1, 1]]]


def test_an_input_that_is_returned_keeps_its_own_history():
    x = leaf()
    reversed_gradient = custom(lambda ctx, x: x, lambda ctx, grad: -grad)(x)
    (reversed_gradient * 3 + x).sum().backward()
    assert x.is_leaf
    assert x.grad.tolist() == [-2, -2]


@pytest.mark.parametrize("source", [lambda: leaf() * 1, lambda: torch.ones(2)])
def test_a_write_cannot_bypass_the_custom_backward(source):
    view = custom(lambda ctx, x, other: x[:1])(source(), leaf())
    with pytest.raises(RuntimeError, match="created inside a custom Function"):
        view.mul_(2)


def test_an_output_that_views_a_temporary_keeps_its_history_through_a_write():
    x = leaf()
    y = custom(lambda ctx, x: (x + 1).view(2))(x)
    y[0] = 0
    y.sum().backward()
    assert x.grad.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("backward", "message"),
    [
        (lambda ctx, grad: grad, r"incorrect number of gradients \(expected 2, got 1\)"),
        (lambda ctx, grad: (grad, grad), "different than None at position 2"),
        (lambda ctx, grad: (3, None), r"expected Variable or None \(got int\)"),
        (lambda ctx, grad: (grad[:1], None), r"got \[1\] but expected shape compatible with \[2\]"),
    ],
)
def test_what_backward_returns_is_checked(backward, message):
    with pytest.raises(RuntimeError, match=message):
        custom(lambda ctx, x, k: x * k, backward)(leaf(), 2).sum().backward()


def test_once_differentiable_refuses_a_second_derivative():
    x = leaf()
    y = custom(lambda ctx, x: x * 2, once_differentiable(lambda ctx, grad: grad * 2))(x)
    (slope,) = torch.autograd.grad(y.square().sum(), x, create_graph=True)
    assert slope.tolist() == [8, 16]
    with pytest.raises(RuntimeError, match="differentiate twice"):
        slope.sum().backward()


def test_the_checkers_catch_wrong_gradients_and_restore_their_input():
    x = leaf()
    with pytest.raises(torch.autograd.GradcheckError, match="output 0 with respect to input 0"):
        gradcheck(custom(lambda ctx, x: x * 2), x)
    assert not gradcheck(lambda x: x.detach() * 2, x, raise_exception=False)
    square = custom(lambda ctx, x: x * x, lambda ctx, grad: grad * 2 * x.detach())
    assert gradcheck(square, x)
    assert not gradgradcheck(square, x, raise_exception=False)
    assert (x.tolist(), x.grad) == ([1, 2], None)


def test_jacobians_and_their_products():
    def f(x):
        return torch.stack([x[0] * x[1], x[0] ** 2, x[1]])

    x = torch.tensor([2.0, 3.0])
    assert functional.jacobian(f, x).tolist() == [[3, 2], [4, 0], [0, 1]]
    assert functional.vjp(f, x, torch.tensor([1.0, 10, 100]))[1].tolist() == [43, 102]
    assert functional.jvp(f, x, torch.tensor([1.0, 10]))[1].tolist() == [23, 4, 10]
    with pytest.raises(RuntimeError, match="strict"):
        functional.jacobian(lambda x, y: x, (x, x), strict=True)


def test_hessians_and_their_products():
    def f(x):
        return x[0] ** 2 * x[1]

    x = torch.tensor([2.0, 3.0])
    assert functional.hessian(f, x).tolist() == [[6, 4], [4, 0]]
    value, product = functional.hvp(f, x, torch.tensor([1.0, 10]))
    assert (value.item(), product.tolist()) == (12, [46, 4])


def test_variable_makes_a_leaf_on_the_same_storage():
    data = leaf() * 2
    variable = Variable(data, requires_grad=True)
    assert variable.is_leaf
    assert variable.data_ptr() == data.data_ptr()
    assert isinstance(data, Variable)
