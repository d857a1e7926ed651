"""Reading and assigning a parametrized tensor."""

import pytest

import tensorlite as torch
from tensorlite import nn
from tensorlite.nn.utils import parametrize


class Doubled(nn.Module):
    def forward(self, x):
        return 2 * x

    def right_inverse(self, y):
        return y / 2


def test_assigning_needs_an_inverse_of_every_step():
    layer = parametrize.register_parametrization(nn.Linear(1, 1), "weight", Doubled())
    layer.weight = torch.tensor([[3.0]])
    assert layer.parametrizations.weight.original == 1.5
    parametrize.register_parametrization(layer, "weight", nn.ReLU())
    with pytest.raises(RuntimeError, match="ReLU does not implement right_inverse"):
        layer.weight = torch.tensor([[5.0]])
    assert layer.weight == 3


def test_cached_computes_once_until_the_outermost_block_ends():
    layer = parametrize.register_parametrization(nn.Linear(1, 1), "weight", Doubled())
    with parametrize.cached():
        with parametrize.cached():
            first = layer.weight
        assert layer.weight is first
    assert layer.weight is not first


def test_a_weight_under_spectral_norm_can_be_assigned():
    layer = nn.utils.parametrizations.spectral_norm(nn.Linear(1, 1))
    layer.weight = torch.tensor([[-4.0]])
    assert layer.weight == -1
