"""Spellings from before PyTorch 1.0 that it still runs."""

import pytest

import tensorlite as torch
from tensorlite.autograd import Function, Variable


def test_volatile_only_warns():
    with pytest.warns(UserWarning, match="volatile was removed"):
        x = Variable(torch.ones(2), volatile=True)
    assert (x * torch.ones(2, requires_grad=True)).requires_grad


def test_saved_variables_and_clip_grad_norm():
    class Square(Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, grad):
            return 2 * ctx.saved_variables[0] * grad

    x = Variable(torch.tensor([3.0, 4.0]), requires_grad=True, volatile=False)
    Square.apply(x).sum().backward()
    assert torch.nn.utils.clip_grad_norm([x], 1) == 10
    assert x.grad.tolist() == pytest.approx([0.6, 0.8])
