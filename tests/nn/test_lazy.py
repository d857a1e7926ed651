"""Lazy layers, before and after their first call."""

import pickle
import subprocess
import sys

import pytest

import tensorlite as torch
from tensorlite import nn
from tests.nn.layers import LAZY_LAYERS, evaluate


@pytest.mark.parametrize(("build", "inputs"), LAZY_LAYERS)
def test_a_lazy_layer_becomes_the_plain_one_and_keeps_its_parameters(build, inputs):
    layer = pickle.loads(pickle.dumps(evaluate(torch, build)))
    before = list(layer.parameters())
    layer(evaluate(torch, inputs)).square().sum().backward()
    assert type(layer) is getattr(nn, build.partition("(")[0].removeprefix("nn.Lazy"))
    for old, new in zip(before, layer.parameters(), strict=True):
        assert old is new
        assert (type(new), new.grad.shape) == (nn.Parameter, new.shape)


def test_the_first_call_draws_what_the_plain_layer_would():
    lazy = nn.LazyLinear(2)
    torch.manual_seed(0)
    lazy(torch.ones(3))
    torch.manual_seed(0)
    assert repr(lazy.state_dict()) == repr(nn.Linear(3, 2).state_dict())


@pytest.mark.parametrize(
    "use", [torch.sum, lambda w: w.numel(), torch.Tensor.t, nn.init.normal_, lambda w: w + 1]
)
def test_an_uninitialized_parameter_refuses_every_use(use):
    with pytest.raises(ValueError, match="uninitialized parameter"):
        use(nn.LazyLinear(2).weight)


def test_a_refused_load_leaves_the_layer_lazy():
    layer = nn.LazyLinear(2)
    with pytest.raises(RuntimeError, match="Missing key"):
        layer.load_state_dict({"weight": torch.ones(2, 3)})
    assert nn.parameter.is_lazy(layer.weight)


def test_a_module_of_ones_own_can_be_lazy():
    class Scale(nn.modules.lazy.LazyModuleMixin, nn.Module):
        def __init__(self):
            super().__init__()
            self.scale = nn.UninitializedParameter()

        def initialize_parameters(self, x):
            self.scale.materialize(x.shape)
            nn.init.constant_(self.scale, 2)

        def forward(self, x):
            return x * self.scale

    layer = Scale()
    assert layer(layer(torch.ones(2))).tolist() == [4, 4]


def test_lazy_layers_do_not_slow_other_ops_down():
    code = (
        "import tensorlite as torch; torch.nn.LazyLinear(1)(torch.ones(1));"
        "assert not torch._dispatch.client.clients"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
