"""Layers, initialisers and `Module` against PyTorch: text, weights, outputs and gradients."""

import contextlib
import copy
import importlib
import io
from collections import OrderedDict

import pytest
import torch

import tensorlite
from tests.nn.layers import LAYERS, LAZY_LAYERS, evaluate
from tests.parity.compare import assert_same, assert_same_values, attempt
from tests.table.rows import tensors_in, weighted_total

LIBRARIES = (tensorlite, torch)


def life_of(library, build, inputs):
    """What can be seen of a layer as it is made, trained for two steps and evaluated."""
    library.manual_seed(0)
    layer = evaluate(library, build)
    seen = [repr(layer), repr(type(layer)), repr(layer.state_dict()._metadata)]
    is_lazy = library.nn.parameter.is_lazy
    seen += [[name, repr(t) if is_lazy(t) else t.clone()] for name, t in layer.state_dict().items()]
    grads = []
    for is_training in (True, True, False):
        arguments = evaluate(library, f"[{inputs}]")
        sources = [tensor for tensor in tensors_in(arguments) if tensor.requires_grad]
        for source in sources:
            source.retain_grad()
        result = layer.train(is_training)(*arguments)
        weighted_total(library, result).backward()
        seen += [result, [tensor.clone() for tensor in layer.buffers()]]
        grads += [source.grad for source in sources]
    grads += [parameter.grad for parameter in layer.parameters()]
    return [*seen, repr(layer), library.randint(2**20, ()).item()], grads


@pytest.mark.parametrize(("build", "inputs"), LAYERS + LAZY_LAYERS)
def test_layer(build, inputs):
    ours, our_grads = life_of(tensorlite, build, inputs)
    theirs, their_grads = attempt(torch, lambda: life_of(torch, build, inputs))
    assert_same(ours, theirs, slack=10)
    assert [grad is None for grad in our_grads] == [grad is None for grad in their_grads]
    for our_grad, their_grad in zip(tensors_in(our_grads), tensors_in(their_grads), strict=True):
        assert_same_values(our_grad, their_grad, slack=50)


@pytest.mark.parametrize("padding", [[0, 0, 1], [1, 0, 0]])
@pytest.mark.parametrize(
    ("layer", "stack"),
    [
        ("2, 8", ""), ("1, 8", ""), ("2, 8, norm_first=True", ""), ("2, 8, bias=False", ""),
        ("2, 8, activation=nn.GELU()", "nn.Sigmoid()"), ("2, 8, activation=F.silu", ""),
        ("2, 8", "enable_nested_tensor=False"),
    ],
)  # fmt: skip
def test_attention_in_inference(layer, stack, padding):
    def run(library):
        library.manual_seed(0)
        block = f"nn.TransformerEncoderLayer(4, {layer}, batch_first=True)"
        encoder = evaluate(library, f"nn.TransformerEncoder({block}, 2, {stack})").eval()
        x, mask = library.randn(2, 3, 4), library.tensor([padding, [0, 0, 0]]).bool()
        with library.no_grad():
            return encoder(x, None, mask), encoder.layers[0].self_attn(x, x, x, mask)

    assert_same(run(tensorlite), attempt(torch, lambda: run(torch)), slack=10)


INITIALISERS = [
    "uniform_(w, -1, 2)", "normal_(w, 1, 0.1)", "constant_(w, 3)", "zeros_(w)", "ones_(w)",
    "eye_(w[0])", "xavier_uniform_(w, 2)", "xavier_normal_(w)", "kaiming_uniform_(w, 0.2)",
    "kaiming_normal_(w, mode='fan_out', nonlinearity='relu')", "orthogonal_(w, 2)",
    "orthogonal_(w.view(20, 3))", "trunc_normal_(w, std=0.02)", "trunc_normal_(w, 1, 2, 0, 3)",
    "trunc_normal_(w, 0, 1, 1, 1.5)", "calculate_gain('tanh')", "calculate_gain('leaky_relu')",
    "_calculate_fan_in_and_fan_out(w)",
]  # fmt: skip


@pytest.mark.parametrize("call", INITIALISERS)
def test_initialiser(call):
    def run(library):
        library.manual_seed(1)
        result = evaluate(library, f"nn.init.{call}", w=library.zeros(3, 4, 5))
        return result, library.randint(2**20, ()).item()

    assert_same(*map(run, LIBRARIES), slack=5)


MISTAKES = [
    "nn.Linear(3, 2)(r(4, 5))", "nn.Linear(3, 2)(r(2, 4, 5))", "nn.Linear(3, 2)(r(5))",
    "nn.Linear(3, 2)(r(4, 3).double())", "nn.Linear(3, 2, bias=False)(r(4, 3).long())",
    "nn.Embedding(3, 2)(ids(5))", "nn.Embedding(3, 2)(r(1))", "nn.Dropout(2)",
    "nn.Conv2d(3, 2, 3)(r(1, 1, 5, 5))", "nn.Conv2d(3, 2, 3)(r(5, 5))",
    "nn.Conv2d(3, 4, 3, groups=2)",
    "nn.Conv2d(1, 2, 3)(r(1, 1, 2, 2))", "nn.Conv2d(1, 2, 3)(r(1, 4, 4).byte())",
    "nn.MaxPool2d(2)(r(1, 2, 1, 1))", "nn.LayerNorm(4)(r(2, 3))", "nn.BatchNorm1d(3)(r(1, 3))",
    "nn.BatchNorm1d(3)(r(2, 4))", "nn.BatchNorm2d(3)(r(2, 3))", "nn.LayerNorm(3)(r(3).double())",
    "nn.CrossEntropyLoss()(r(2, 3), ids(0, 3))", "nn.CrossEntropyLoss()(r(2, 3), ids(0))",
    "nn.CrossEntropyLoss()(r(2, 3), r(2))", "nn.CrossEntropyLoss()(r(2, 3), ids([0], [1]))",
    "nn.CrossEntropyLoss()(r(2, 5, 3), ids([0] * 5, [1] * 5))", "nn.MSELoss()(r(2), r(3))",
    "nn.BCELoss()(r(2, 1), r(2))", "nn.BCELoss()(r(2) + 9, r(2))", "nn.BCELoss()(r(2), ids(0, 1))",
    "nn.BCEWithLogitsLoss()(r(2, 1), r(2))", "nn.BCEWithLogitsLoss()(r(2), ids(0, 1))",
    "nn.MSELoss(reduction='max')(r(2), r(2))", "F.one_hot(ids(3), 2)", "F.one_hot(r(2))",
    "nn.MultiheadAttention(5, 2)", "nn.MultiheadAttention(4, 2)(*[r(3, 1, 5)] * 3)",
    "nn.Module()(1)", "nn.Module().missing", "nn.ModuleList([nn.ReLU()])(1)", "nn.Sequential(3)",
    "nn.Sequential([nn.ReLU()])", "nn.Sequential(nn.ReLU())[1]", "nn.ModuleDict()['a']",
    "setattr(nn.Linear(1, 1), 'weight', r(1, 1))", "nn.Linear(1, 1).to(torch.int64)",
    "nn.Module().register_buffer('a', 3)", "nn.Module().register_parameter('a', r(1))",
    "nn.Linear(1, 1).get_submodule('a.b')", "nn.Linear(1, 1).train('no')",
    "nn.Linear(2, 1).load_state_dict({'weight': r(2, 2), 'extra': r(1), 'x.y': r(1)})",
    "nn.Linear(2, 1).load_state_dict({'weight': 3, 'bias': r(1)})",
    "nn.Linear(2, 1).load_state_dict('model.pt')", "nn.init.xavier_uniform_(r(3))",
    "nn.Sequential(nn.ReLU)", "nn.MSELoss(r(2), r(2))", "nn.Parameter(ids(1))",
    "repr(nn.ReLU(r(2)))", "nn.Sequential(F.relu)", "nn.MaxPool2d(2)(r(2, 2))",
    "nn.MaxPool1d(2)(r(2))", "torch.optim.SGD(nn.ReLU())", "torch.optim.SGD([nn.ReLU()])",
    "nn.Sequential(nn.ReLU()).load_state_dict({'0': 1, '0.a.b': 1, '1.a': 1})",
    "nn.ConvTranspose2d(3, 2, 2)(r(1, 2, 3, 3))", "nn.ConvTranspose2d(1, 2, 2, 1, 2)(r(1, 3, 3))",
    "nn.ConvTranspose2d(2, 4, 3, 2)(r(1, 2, 3, 3), (9, 9))", "nn.MaxPool3d(3)(r(1, 2, 2, 2))",
    "nn.MaxUnpool2d(2)(r(1, 1, 1), ids([[7]]))", "nn.Fold(3, 2)(r(1, 8, 5))",
    "nn.PixelShuffle(2)(r(7, 2, 2))", "F.interpolate(r(3, 4, 4), 2, mode='bicubic')",
    "F.interpolate(r(3, 4, 4), (2, 2))", "F.grid_sample(r(2, 2, 2, 2), r(1, 3, 3, 2))",
    "nn.LSTM(3, 4.0)", "nn.LSTM(3, 4, 0)", "nn.LSTM(3, 4, dropout=2)", "nn.GRU(3, 4, proj_size=2)",
    "nn.LSTM(3, 4)(r(2, 2, 2))", "nn.RNN(3, 4)(r(2))", "nn.GRU(3, 4)(r(0, 2, 3))",
    "nn.LSTM(3, 4)(r(2, 2, 3).long())", "nn.GRU(3, 4)(r(2, 2, 3), r(1, 2, 4).double())",
    "nn.GRU(3, 4)(r(2, 2, 3), r(2, 4))", "nn.GRU(3, 4)(r(2, 2, 3), r(1, 3, 4))",
    "nn.LSTM(3, 4)(r(2, 3), [r(1, 2, 4)] * 2)", "nn.LSTM(3, 4)(r(2, 2, 3), [r(1, 3, 4)] * 2)",
    "nn.LSTMCell(3, 4)(r(2, 2, 3))", "nn.LSTMCell(3, 4)(r(2, 2))",
    "nn.GRUCell(3, 4)(r(2, 3), r(2, 5))", "nn.utils.rnn.pack_sequence([r(1), r(2)])",
    "nn.LazyLinear(3).weight.shape", "nn.LazyConv2d(3, 2)(r(2, 2))",
    "nn.EmbeddingBag(3, 2)(ids(0))",
    "F.interpolate(r(3, 4, 4), (2, 2), mode='bilinear')", "nn.utils.rnn.pad_sequence([])",
    "nn.Bilinear(2, 3, 4)(r(5, 3), r(5, 3))", "nn.utils.remove_weight_norm(nn.ReLU())",
    "nn.utils.rnn.pack_padded_sequence(r(3, 2), [3, 0])",
]  # fmt: skip


@pytest.mark.parametrize("code", MISTAKES)
def test_mistake_has_pytorchs_words(code):
    ours, theirs = (attempt(lib, lambda lib=lib: evaluate(lib, code)) for lib in LIBRARIES)
    assert isinstance(theirs, Exception)
    assert repr(ours) == repr(theirs)


LESSONS = {
    "containers": """
        net = nn.Sequential(OrderedDict(a=nn.Linear(2, 2), b=nn.ReLU(), c=nn.Linear(2, 1)))
        print(net[1:], net[-1], net.a, len(net), net + net, net.append(nn.Tanh()))
        del net[1]
        print(net, net.insert(1, nn.ELU()), net.pop(0), nn.Sequential(), nn.Sequential(net) * 2)
        blocks = nn.ModuleList([nn.ReLU(), nn.ReLU(), net, net, nn.Tanh()])
        print(blocks, blocks[2:], nn.ModuleList(), [name for name, _ in blocks.named_modules()])
        table = nn.ModuleDict({"z": nn.ReLU(), "a": blocks[:2]})
        print(table, list(table), "z" in table, table.pop("z"), table.keys())
        print(nn.ParameterList([r(2, 3), nn.Parameter(r(1))]), nn.ParameterList())
        print(nn.Sequential(nn.ParameterDict({"z": r(2), "a": r(1, 2)})))
    """,
    "parameters": """
        p = nn.Parameter(torch.ones(2))
        print(p, type(p), type(p * 2), p.data, p[0], f"{p}", [p], nn.Parameter(), p.detach())
        print(nn.Parameter(torch.ones(2), requires_grad=False))
        net = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2, bias=False))
        net[2].weight = net[0].weight
        net.register_buffer("scratch", torch.ones(1), persistent=False)
        net.count = nn.Buffer(torch.tensor(0))
        print(net.state_dict(), dict(net.named_parameters()), dict(net.named_buffers()))
        net(r(3, 2)).sum().backward()
        print(net.double().state_dict(), net[0].bias.grad.dtype, net.half().to("cpu")[0].bias)
        print(net.load_state_dict({"0.bias": r(2), "0.odd": r(1), "odd": r(1)}, strict=False))
        print(net.load_state_dict(net.state_dict()), net.apply(lambda m: print(type(m))) is net)
    """,
    "hooks": """
        net = nn.Sequential(nn.Linear(2, 2), nn.Tanh())
        net[0].register_forward_pre_hook(lambda m, args: args[0] * 2)
        handle = net[1].register_forward_hook(lambda m, args, out: print(m, args, out) or -out)
        net.register_forward_hook(lambda *seen: print(seen[2]), with_kwargs=True)
        for layer in net:
            layer.register_full_backward_hook(lambda *seen: print(*seen))
        net[1].register_full_backward_pre_hook(lambda m, grads: (grads[0] * 3,))
        net(r(1, 2)).sum().backward()
        handle.remove()
        print(result := net(torch.ones(2)))
        result.sum().backward()
    """,
    "packing": """
        rnn = nn.utils.rnn
        packed = rnn.pack_padded_sequence(r(4, 3), ids(2, 3, 1, 2), True, False)
        print(packed, type(packed), packed.double(), packed.to("cpu") is packed, packed.is_cuda)
        print(rnn.pad_packed_sequence(packed, True, -1, 4), rnn.unpack_sequence(packed))
        print(rnn.pad_packed_sequence(rnn.pack_sequence([r(2, 1), r(1, 1)])))
        print(rnn.pad_packed_sequence(rnn.PackedSequence(*packed[:2]), batch_first=True))
        print(rnn.unpad_sequence(ids([1, 2], [3, 0]), ids(2, 1)), nn.GRU(1, 1).all_weights)
    """,
    "lazy": """
        net, twin = [
            nn.Sequential(nn.LazyConv1d(2, 2), nn.LazyBatchNorm1d(), nn.LazyLinear(1)).double()
            for _ in range(2)
        ]
        first = net[0].weight
        print(copy.deepcopy(net[0]).weight)
        print(first, type(first), first.dtype, first.requires_grad, first.grad, net.state_dict())
        optimizer = torch.optim.Adam(net.parameters(), 0.1)
        optimizer.zero_grad()
        net(x := r(3, 1, 4).double()).square().sum().backward()
        optimizer.step()
        print(net, first is net[0].weight, type(first), first, type(net[1].running_var), twin)
        print(twin.load_state_dict(net.state_dict()), twin, twin(x), twin, net.compile())
    """,
    "weight norms": """
        older, newer = nn.utils, nn.utils.parametrizations
        for norm in older.weight_norm, older.spectral_norm, newer.weight_norm, newer.spectral_norm:
            for layer in (norm(nn.Linear(2, 3)), norm(nn.ConvTranspose1d(2, 3, 2))):
                (layer(r(2, 2)).square().sum() + layer(r(2, 2)).square().sum()).backward()
                print(layer, layer.weight, layer.state_dict(), layer.eval()(r(2, 2)))
                print([(n, p.grad.round(decimals=2) + 0) for n, p in layer.named_parameters()])
        print(type(layer), nn.utils.parametrize.remove_parametrizations(layer, "weight").weight)
        print(layer, older.remove_weight_norm(older.weight_norm(layer, dim=None)).state_dict())
        print(older.remove_spectral_norm(older.spectral_norm(layer)).state_dict())
    """,
    "checkpoint": """
        from_here = importlib.import_module(torch.__name__ + ".utils.checkpoint")
        net = nn.Sequential(nn.Linear(2, 3), nn.Dropout(), nn.Tanh(), nn.Linear(3, 1), nn.Tanh())
        for reentrant in (False, True):
            for x in (r(2, 2), torch.ones(2, 2)):
                print(from_here.checkpoint(net, x, use_reentrant=reentrant))
                from_here.checkpoint_sequential(net, 2, x, reentrant).sum().backward()
                print(x.grad, net[0].weight.grad, torch.rand(1), net.zero_grad())
    """,
    "utilities": """
        net = nn.Linear(3, 2)
        print(net.parameters, net.state_dict, net.parameters().__qualname__)
        loss = nn.MSELoss()(net(r(4, 3)), r(4, 2) * 9)
        print(loss, type(loss.grad_fn.next_functions[0][0]).__name__, loss.backward())
        print(nn.utils.clip_grad_norm_(net.parameters(), 1.0), net.weight.grad)
        print(nn.utils.clip_grad_norm_(net.parameters(), 9, "inf"), net.weight.grad)
        print(nn.utils.clip_grad_value_(net.parameters(), 0.2), net.weight.grad)
        nn.utils.vector_to_parameters(torch.arange(8.0), net.parameters())
        print(nn.utils.parameters_to_vector(net.parameters()), net.zero_grad(False), net.bias.grad)
        print(nn.utils.rnn.pad_sequence([r(2, 2), r(1, 2)], padding_value=-1, padding_side="left"))
    """,
}


@pytest.mark.filterwarnings("ignore:.*weight_norm` is deprecated", "ignore:None of the inputs")
@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_prints_the_same(lesson):
    def printed(library):
        library.manual_seed(0)
        code = "if True:" + LESSONS[lesson].rstrip()
        with contextlib.redirect_stdout(io.StringIO()) as text:
            modules = {"OrderedDict": OrderedDict, "copy": copy, "importlib": importlib}
            evaluate(library, compile(code, lesson, "exec"), **modules)
        return text.getvalue()

    assert printed(tensorlite) == attempt(torch, lambda: printed(torch))


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
@pytest.mark.parametrize("shape", [(1, 9), (5, 3, 4), (1, 70, 70), (5, 70, 70), (5, 3, 3, 3)])
def test_nearest_picks_the_same_pixels_at_fractional_scales(mode, shape):
    first = torch.arange(float(torch.Size(shape).numel())).view(1, *shape)
    for image in (first, first.movedim(1, -1).contiguous().movedim(-1, 1)):
        for scale in (0.7, 1.005, 1.25, 2.01, 2.3, 3.3):
            ours, theirs = (
                library.nn.functional.interpolate(
                    library.from_numpy(image.numpy()), None, scale, mode
                )
                for library in (tensorlite, torch)
            )
            assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("rows", [(), (2,)])
def test_nearest_breaks_ties_as_pytorch_does(mode, dtype, rows):
    def picks(library):
        for old in range(2, 30, 2):
            line = library.arange(old, dtype=getattr(library, dtype)).expand(1, 1, *rows, old)
            for new in range(1, 170, 2):
                yield library.nn.functional.interpolate(line, (*rows, new), mode=mode).tolist()

    assert list(picks(tensorlite)) == list(picks(torch))


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_resized_bytes_are_the_same(mode, antialias):
    def run(library):
        library.manual_seed(0)
        image = library.randint(256, (1, 3, 37, 50), dtype=library.uint8)
        resize = library.nn.functional.interpolate
        sizes = [(8, 11), (37, 20), (64, 99), (1, 2)]
        return [resize(image, size, mode=mode, antialias=antialias).tolist() for size in sizes]

    assert run(tensorlite) == run(torch)


@pytest.mark.parametrize("size", [6, 7, 28])
def test_grid_sample_picks_the_same_pixel_halfway_between_two(size):
    halfway = torch.arange(size + 1.0) * 2 / size - 1
    grid = torch.stack([halfway, halfway.flip(0)], -1)[None, None]
    image = torch.arange(1.0, size * size + 1).view(1, 1, size, size)
    ours, theirs = (
        library.nn.functional.grid_sample(
            library.tensor(image.numpy()), library.tensor(grid.numpy()), "nearest", "zeros", False
        )
        for library in LIBRARIES
    )
    assert ours.tolist() == theirs.tolist()
