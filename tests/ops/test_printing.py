"""Printing. Each expected text is what PyTorch prints; tests/parity compares many more."""

import math

import pytest

import tensorlite as torch


@pytest.fixture(autouse=True)
def _default_options():
    yield
    torch.set_printoptions(profile="default")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ([1.0, -20.0], "tensor([  1., -20.])"),
        ([0.5, math.nan, -math.inf], "tensor([0.5000,    nan,   -inf])"),
        ([1.0, 1001.0], "tensor([1.0000e+00, 1.0010e+03])"),
        ([0.0, 1e-5], "tensor([0.0000e+00, 1.0000e-05])"),
        ([True, False], "tensor([ True, False])"),
        ([[], []], "tensor([], size=(2, 0))"),
        ([[[1]], [[20]]], "tensor([[[ 1]],\n\n        [[20]]])"),
    ],
)
def test_notation_and_alignment(data, text):
    assert str(torch.tensor(data)) == text


def test_a_suffix_that_does_not_fit_takes_a_new_line():
    torch.set_printoptions(linewidth=20)
    text = "tensor([0, 1, 2, 3,\n        4],\n       dtype=torch.int8)"
    assert str(torch.arange(5, dtype=torch.int8)) == text


def test_the_dtype_is_shown_unless_it_is_the_default():
    torch.set_default_dtype(torch.float64)
    assert str((torch.ones(1), torch.ones(1).float())) == (
        "(tensor([1.]), tensor([1.], dtype=torch.float32))"
    )


def test_a_huge_tensor_reads_only_its_edges():
    torch.set_printoptions(edgeitems=1)
    huge = torch.tensor([[1], [2]], dtype=torch.bfloat16).expand(2, 2**61)
    assert str(huge) == "tensor([[1.,  ..., 1.],\n        [2.,  ..., 2.]], dtype=torch.bfloat16)"


def test_only_a_0d_tensor_takes_a_format_spec():
    assert f"{torch.tensor(3):03d} {torch.tensor(1.5)} {torch.ones(1)}" == "003 1.5 tensor([1.])"
    with pytest.raises(TypeError, match="unsupported format string"):
        format(torch.ones(1), ".2f")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"precision": 1.5}, TypeError),
        ({"edgeitems": -1}, ValueError),
        ({"profile": "x"}, ValueError),
    ],
)
def test_bad_options_change_nothing(options, error):
    with pytest.raises(error):
        torch.set_printoptions(sci_mode=True, **options)
    assert str(torch.tensor(0.5)) == "tensor(0.5000)"
