"""`Module`: registration, state, conversion and hooks."""

import abc
import copy
import pickle
import typing

import pytest

import tensorlite as torch
from tensorlite import nn
from tests.nn.layers import LAYERS, LAZY_LAYERS, evaluate
from tests.table.rows import tensors_in


def small_net():
    return nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3), nn.Linear(3, 1, bias=False))


def values_in(module):
    return {name: tensor.tolist() for name, tensor in module.state_dict().items()}


def test_assignment_sorts_members_into_their_tables():
    module = nn.Module()
    module.a = 1
    module.a = nn.Parameter(torch.ones(1))
    module.b = nn.Linear(1, 1, bias=False)
    module.c = nn.Buffer(torch.ones(1))
    module.d = torch.ones(1)
    module.register_buffer("e", torch.ones(1), persistent=False)
    assert [name for name, _ in module.named_parameters()] == ["a", "b.weight"]
    assert [name for name, _ in module.named_buffers()] == ["c", "e"]
    assert list(module.state_dict()) == ["a", "c", "b.weight"]
    del module.b
    module.a = None
    assert list(module.parameters()) == []


def test_forgetting_super_init_is_explained():
    class Forgetful(nn.Module):
        def __init__(self):
            self.layer = nn.ReLU()

    with pytest.raises(AttributeError, match=r"before Module.__init__\(\) call"):
        Forgetful()


@pytest.mark.parametrize("parent", [nn.Module, nn.Sequential])
def test_abstract_methods_count_only_under_abc(parent):
    class Loose(parent):
        @abc.abstractmethod
        def loss(self): ...

    assert Loose().training

    class Base(parent, abc.ABC):
        @abc.abstractmethod
        def loss(self): ...

    with pytest.raises(TypeError, match="abstract"):
        Base()


def test_a_model_may_have_a_base_with_its_own_metaclass():
    class Scorer(typing.Protocol):
        def score(self): ...

    class Model(nn.Module, Scorer):
        pass

    assert Model().training


def test_a_parameter_shares_its_data_but_not_its_history():
    data = torch.ones(2, requires_grad=True) * 2
    parameter = nn.Parameter(data)
    assert parameter.is_leaf and parameter.data_ptr() == data.data_ptr()
    assert type(parameter + 1) is torch.Tensor


def test_a_shared_parameter_is_learnt_once_and_saved_under_both_names():
    net = nn.Sequential(nn.Embedding(3, 2), nn.Linear(2, 3, bias=False))
    net[1].weight = net[0].weight
    assert len(list(net.parameters())) == 1
    assert list(net.state_dict()) == ["0.weight", "1.weight"]
    for twin in (copy.deepcopy(net), pickle.loads(pickle.dumps(net))):
        assert twin[0].weight is twin[1].weight is not net[0].weight
        assert isinstance(twin[0].weight, nn.Parameter) and twin[0].weight.requires_grad


@pytest.mark.parametrize(("build", "inputs"), LAYERS)
def test_a_pickled_layer_gives_the_same_output(build, inputs):
    def output_of(layer):
        torch.manual_seed(0)
        return [t.tolist() for t in tensors_in(layer(*evaluate(torch, f"[{inputs}]")))]

    layer = evaluate(torch, build)
    twin = pickle.loads(pickle.dumps(layer))
    assert repr(twin) == repr(layer)
    assert output_of(twin) == output_of(layer)


def test_every_layer_is_in_the_list_that_the_parity_run_uses():
    public = {name: value for name, value in vars(nn).items() if not name.startswith("_")}
    layers = {n for n, v in public.items() if isinstance(v, type) and issubclass(v, nn.Module)}
    builds = [build for build, _ in LAYERS + LAZY_LAYERS]
    unlisted = {name for name in layers if not any(f"nn.{name}(" in build for build in builds)}
    containers = {"ModuleDict", "ModuleList", "ParameterDict", "ParameterList"}
    assert unlisted == {"Module", "RNNBase", "RNNCellBase", *containers}


def test_loading_copies_into_the_same_parameters():
    source, target = small_net(), small_net()
    source(torch.randn(4, 2))
    weight = target[0].weight
    assert repr(target.load_state_dict(source.state_dict())) == "<All keys matched successfully>"
    assert values_in(target) == values_in(source)
    assert target[0].weight is weight and weight.data_ptr() != source[0].weight.data_ptr()


def test_loading_with_assign_takes_the_dtype():
    target = small_net()
    target.load_state_dict(small_net().double().state_dict(), assign=True)
    assert target[0].weight.dtype == target[1].running_mean.dtype == torch.float64
    assert isinstance(target[0].weight, nn.Parameter)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"2.weight": torch.ones(9)}, "size mismatch for 2.weight"),
        ({"2.weight": [1.0]}, 'parameter named "2.weight"'),
        ({"3.weight": torch.ones(1)}, 'Unexpected key.* "3.weight"'),
    ],
)
def test_a_refused_state_dict_changes_nothing(change, message):
    net = small_net()
    before = values_in(net)
    with pytest.raises(RuntimeError, match=message):
        net.load_state_dict({**small_net().state_dict(), **change})
    assert values_in(net) == before


def test_only_a_state_dict_without_versions_may_lack_the_batch_count():
    state = small_net().state_dict()
    del state["1.num_batches_tracked"]
    assert small_net().load_state_dict(dict(state)).missing_keys == []
    assert small_net().load_state_dict(state, strict=False).missing_keys == [
        "1.num_batches_tracked"
    ]


class Counting(nn.Module):
    count = 0

    def get_extra_state(self):
        return self.count

    def set_extra_state(self, state):
        self.count += state


def test_extra_state_is_saved_and_restored_once():
    source, target = nn.Sequential(Counting()), nn.Sequential(Counting())
    source[0].count = 3
    assert source.state_dict() == {"0._extra_state": 3}
    with pytest.raises(RuntimeError, match="Unexpected"):
        target.load_state_dict({**source.state_dict(), "odd": 1})
    target.load_state_dict(source.state_dict())
    assert target[0].count == 3


def test_a_subclass_can_rename_its_entries():
    class Renaming(nn.PReLU):
        def _save_to_state_dict(self, destination, prefix, keep_vars):
            destination[prefix + "slope"] = self.weight.detach()

        def _load_from_state_dict(self, state_dict, prefix, *rest):
            state_dict[prefix + "weight"] = state_dict.pop(prefix + "slope")
            super()._load_from_state_dict(state_dict, prefix, *rest)

    state, target = nn.Sequential(Renaming(init=0.5)).state_dict(), nn.Sequential(Renaming())
    target.load_state_dict(state)
    assert (list(state), target[0].weight.item()) == (["0.slope"], 0.5)


def test_casting_keeps_the_parameters_and_spares_integers():
    net = small_net()
    weight = net[0].weight
    net(torch.randn(4, 2)).sum().backward()
    assert net.to("cpu", torch.float64) is net and net[0].weight is weight
    assert weight.dtype == weight.grad.dtype == net[1].running_var.dtype == torch.float64
    assert net[1].num_batches_tracked.dtype == torch.int64
    assert net.to("cpu")[0].weight.dtype == torch.float64


def test_forward_hooks_replace_values_until_they_are_removed():
    layer = nn.Identity()
    with layer.register_forward_pre_hook(lambda module, args: args[0] + 1):
        layer.register_forward_hook(lambda module, args, output: output * 10)
        layer.register_forward_hook(lambda module, args, output: output + 5, prepend=True)
        assert layer(torch.tensor(1)).item() == 70
    assert layer(torch.tensor(1)).item() == 60


def test_a_backward_hook_sees_both_gradients_and_may_replace_one():
    layer, seen = nn.LeakyReLU(0.5), []

    def hook(module, grad_input, grad_output):
        seen.extend([grad_input[0].tolist(), grad_output[0].tolist()])
        return (-grad_input[0],)

    layer.register_full_backward_hook(hook)
    x = torch.tensor([-1.0, 1.0], requires_grad=True)
    (layer(x) * 4).sum().backward()
    assert seen == [[2, 4], [4, 4]]
    assert x.grad.tolist() == [-2, -4]


def test_an_initialiser_without_its_underscore_warns():
    with pytest.warns(FutureWarning, match="nn.init.constant_"):
        assert nn.init.constant(torch.zeros(1), 2).item() == 2


def test_an_encoder_gives_zeros_for_trailing_padding_only_in_inference():
    encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1).eval()
    x, padding = torch.randn(2, 3, 4), torch.tensor([[False, False, True], [False] * 3])
    tracked = encoder(x, src_key_padding_mask=padding)
    with torch.no_grad():
        inferred = encoder(x, src_key_padding_mask=padding)
    assert tracked[padding].all() and not inferred[padding].any()
    assert torch.equal(inferred[~padding], tracked[~padding])


@pytest.mark.filterwarnings("ignore:.*weight_norm` is deprecated")
def test_what_the_older_weight_norm_saved_loads_into_the_newer():
    older = nn.Sequential(nn.utils.weight_norm(nn.Linear(2, 3)))
    newer = nn.Sequential(nn.utils.parametrizations.weight_norm(nn.Linear(2, 3)))
    saved = older.state_dict()
    newer.load_state_dict(saved)
    assert torch.equal(newer(torch.ones(2)), older(torch.ones(2)))
    assert list(saved) == ["0.bias", "0.weight_g", "0.weight_v"]


def test_share_memory_says_that_it_shares_nothing():
    net = small_net()
    with pytest.warns(UserWarning, match="cannot share memory between processes"):
        assert net.share_memory() is net


def test_a_decoder_tells_its_layers_that_a_bool_mask_is_causal():
    class Layer(nn.TransformerDecoderLayer):
        def forward(self, tgt, memory, tgt_is_causal, **masks):
            return tgt_is_causal

    decoder, x = nn.TransformerDecoder(Layer(2, 1, 2), 1), torch.ones(3, 1, 2)
    future = torch.ones(3, 3, dtype=torch.bool).triu(1)
    assert decoder(x, x, tgt_mask=future) is True
    assert decoder(x, x, tgt_mask=~future) is False
