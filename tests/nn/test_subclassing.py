"""Users' subclasses: PyTorch's hooks for them work, and our private names are out of the way."""

import re

import pytest

import tensorlite as torch
from tensorlite import nn, optim
from tensorlite.utils import data

# Names that PyTorch's classes have too, for the same purpose.
SHARED_WITH_PYTORCH = """_apply _apply_instance_norm _check_input_dim _conv_forward _ff_block
_fill_padding_idx_with_zero _get_closed_form_lr _get_lr_called_within_step _get_name _index_sampler
_initial_step _is_better _is_initial _load_from_state_dict _mha_block _reduce_lr _reset
_reset_parameters _reversed_padding_repeated_twice _sa_block _save_to_state_dict _version
_flat_weights _flat_weights_names _call_impl _output_padding"""
# Python's own, and those that stored pickles hold.
FIXED = ["_abc_impl", "_is_protocol", "_has_stepped", "_hooks_with_kwargs", "_is_built"]


def test_our_own_private_names_end_in_an_underscore():
    """As `enum` and IPython do it: `_update_` leaves `_update` to the user."""
    names = {
        name
        for module in (nn, optim, optim.lr_scheduler, data)
        for cls in vars(module).values()
        if isinstance(cls, type) and not issubclass(cls, (torch.Tensor, tuple))
        for name in dir(cls)
        if re.fullmatch(r"_(?!torch_)\w*[^_]", name)
    }
    assert names - {*SHARED_WITH_PYTORCH.split(), *FIXED} == set()


X = torch.ones(3, 2, 4)


@pytest.mark.parametrize(
    ("base", "hook", "use"),
    [
        (nn.Conv1d, "_conv_forward", lambda cls: cls(2, 1, 1)(X)),
        (nn.ConvTranspose1d, "_output_padding", lambda cls: cls(2, 1, 1)(X)),
        (nn.Identity, "_call_impl", lambda cls: cls()(X)),
        (nn.BatchNorm1d, "_check_input_dim", lambda cls: cls(2)(X)),
        (nn.Embedding, "_fill_padding_idx_with_zero", lambda cls: cls(2, 2)),
        (nn.MultiheadAttention, "_reset_parameters", lambda cls: cls(4, 2)),
        (nn.Transformer, "_reset_parameters", lambda cls: cls(4, 2, 1, 1, 4)),
        *[
            (nn.TransformerDecoderLayer, hook, lambda cls: cls(4, 2, 4)(X, X))
            for hook in ("_sa_block", "_mha_block", "_ff_block")
        ],
    ],
)
def test_an_override_is_called(base, hook, use):
    calls = []

    def override(self, *args, **kwargs):
        calls.append(hook)
        return getattr(base, hook)(self, *args, **kwargs)

    use(type("Mine", (base,), {hook: override}))
    assert calls == [hook]


def test_a_parameter_dict_lists_only_its_members():
    members = nn.ParameterDict({"a": torch.ones(1), "b": torch.ones(1)})
    members.scale = nn.Parameter(torch.ones(1))
    del members["a"]
    assert (list(members), len(list(members.parameters()))) == (["b"], 2)


def test_a_conversion_keeps_the_gradient_object():
    layer = nn.Linear(1, 1)
    layer(torch.ones(1)).backward()
    grad = layer.weight.grad
    assert layer.double().weight.grad is grad
    assert grad.dtype is torch.float64


def test_no_schedule_keeps_the_tensor_that_it_changes():
    optimizer = optim.SGD([torch.ones(1, requires_grad=True)], lr=torch.tensor(1.0))
    plateau = optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=0)
    cosine, before = optim.lr_scheduler.CosineAnnealingLR(optimizer, 4), plateau.get_last_lr()
    plateau.step(1)
    plateau.step(2)
    assert (before, cosine.base_lrs, plateau.get_last_lr()) == ([1], [1], [0.5])


@pytest.mark.parametrize(("transposed", "shape"), [(False, (4, 1, 3, 3)), (True, (2, 2, 3, 3))])
def test_the_base_of_the_convolutions_takes_pytorchs_parameters(transposed, shape):
    class Own(nn.modules.conv._ConvNd):
        def __init__(self):
            ones, zeros = (1, 1), (0, 0)
            super().__init__(2, 4, (3, 3), ones, ones, ones, transposed, zeros, 2, True, "zeros")

    assert Own().weight.shape == shape
    assert repr(Own()) == "Own(2, 4, kernel_size=(3, 3), stride=(1, 1), padding=(1, 1), groups=2)"


def test_a_method_that_only_pytorchs_module_has_is_called_a_gap():
    with pytest.raises(AttributeError, match="'register_backward_hook': PyTorch has it"):
        nn.ReLU().register_backward_hook(print)
    with pytest.raises(AttributeError, match=r"'register_backwards'$"):
        nn.ReLU().register_backwards(print)
