import re

import numpy as np
import pytest

import tensorlite as torch


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("torch.sqrt(2.0)", "sqrt(): argument 'input' (position 1) must be Tensor, not float"),
        ("torch.sum([1, 2])", "sum(): argument 'input' (position 1) must be Tensor, not list"),
        (
            "torch.exp(input=np.ones(2))",
            "exp(): argument 'input' must be Tensor, not numpy.ndarray",
        ),
        ("torch.cat(x, x)", "argument 'tensors' (position 1) must be tuple of Tensors, not Tensor"),
        ("torch.stack([1, 2])", "expected Tensor as element 0 in argument 0, but got int"),
        ("x.view((1.5, 2))", "but found element of type float at pos 0"),
        ("x.view((2, 1.5))", "argument 'size' failed to unpack the object at pos 2"),
        ("x.unsqueeze()", 'unsqueeze() missing 1 required positional arguments: "dim"'),
        ("torch.tensor(1, 2, 3)", "tensor() takes 1 positional argument but 3 were given"),
        ("x.unflatten(1, ['a', 'b'])", "expected sizes or (name, size) pairs"),
        ("x.repeat(2, axis=0)", "unexpected keyword argument 'axis'"),
        ("torch.cat([x, torch.candle.from_torch(x)])", "to_torch()"),
    ],
)
def test_a_wrong_argument_is_named(code, text):
    with pytest.raises(TypeError, match=re.escape(text)):
        eval(code, {"torch": torch, "np": np, "x": torch.ones(2, 3)})


def test_numpys_keywords_are_accepted():
    assert torch.sum(x=torch.ones(2, 3), axis=1, keepdims=True).tolist() == [[3], [3]]


def test_numpys_own_error_settings_are_neither_obeyed_nor_changed():
    with np.errstate(all="raise"):
        assert (torch.ones(1) / 0).log().sum().item() == float("inf")
        with pytest.raises(FloatingPointError):
            np.ones(1) / 0


def test_assigning_data_to_a_view_keeps_a_write_that_it_has_not_caught_up_with():
    w = torch.ones(3, requires_grad=True)
    base = w * 1
    view = base[:2]
    base *= 2
    view.data = view.data.round()
    view.sum().backward()
    assert w.grad.tolist() == [2, 2, 0]
