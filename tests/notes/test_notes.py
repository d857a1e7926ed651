"""The note beneath an error has the user's names, the real shapes and a remedy that works."""

import contextlib
import gc
import re
import subprocess
import sys
import weakref

import pytest

import tensorlite as torch
from tensorlite import _notes, nn
from tests.notes.support import error_of, note_of

CNN = (
    "model = nn.Sequential(nn.Conv2d(1, 4, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), "
    "nn.Sequential(nn.Linear(784, 10)))\n"
)
BLOCKS = """
class Attention(nn.Module):
    def forward(self, tokens):
        return tokens @ tokens

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.parts = nn.ModuleDict({"blocks": nn.ModuleList([Attention(), Attention()])})
        self.fc = nn.Linear(5, 1)

    def forward(self, x):
        return self.parts["blocks"][1](x)

    def predict(self, rows):
        return self.fc(rows)

net = Net()
"""

SAYS = {
    "x * 2 - y": "`x * 2` and `y` do not broadcast",
    "v += x.T": "cannot change the shape of `v`",
    "x[0] = v": "The value has shape (2,)",
    "x.expand(4, 3)": "only a size of 1 can be expanded",
    "torch.ones(2, 4, 5) @ torch.ones(3, 5, 8)": "dims before the last two",
    "x.T.view(6)": "`x.T` has shape (3, 2) and strides (1, 3): its dims are not in the order",
    "y[:, :2].view(-1)": "it skips elements",
    "x.reshape(4, 2)": "6 elements, not 8",
    "torch.cat([x, y], dim=1)": "`cat` with `dim=0` can join them",
    "parts = [x, x, y]\ntorch.stack(parts)": "parts[0] (2, 3) parts[2] (4, 3)",
    "torch.cat((x, v))": "the same number of dims: x (2, 3) v (2,)",
    "next(iter(torch.utils.data.DataLoader([x, y], 2)))": "gave shapes (2, 3) and (4, 3)",
    "y[0, 3]": "`y` has shape (4, 3), so dim 1 takes indexes from 0 to 2",
    "x[0, 0, 0]": "at most 2 indexes",
    "x.sum(axis=2)": "its dims are 0 to 1, and there is no dim 2",
    "x.unsqueeze(4)": "a new dim can go at 0 to 2",
    "x.shape[2]": "The shape is (2, 3), which has no dim 2",
    "x[torch.tensor([True])]": "A mask does not broadcast",
    "if x > 0: pass": "`x > 0` has shape (2, 3)",
    "x.item()": "`x.tolist()`",
    "n = x.long()\nn /= 2": "`n` is torch.int64. An in-place op keeps that dtype",
    "far = torch.ones(2, device='meta')\nfar + v": 'far meta v cpu Write `v.to("meta")`',
    "fc = nn.Linear(3, 1, device='meta')\nfc(x)": "its weights on meta, but `x` is on cpu",
    "nn.Linear(4, 2)(torch.ones(2, 5, 3))": "has 3, in the last dim of shape (2, 5, 3)",
    CNN + "model(torch.ones(8, 1, 28, 28))": (
        "`model[4][0]` is a Linear that wants 784 features, but the Flatten at `model[3]` gave it "
        "676, which is 4 \N{MULTIPLICATION SIGN} 13 \N{MULTIPLICATION SIGN} 13"
    ),
    "m = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(4, 1))\nm(x)": "Linear at `m[0]` gave",
    BLOCKS + "net(x)": "This happened in `net.parts['blocks'][1]`, an Attention.",
    BLOCKS + "net.predict(x)": "`net.fc` is a Linear that wants 5 features, but `rows` has 3",
    "nn.Conv2d(1, 4, 3)(x[None])": "a window that is larger than its input",
    "rnn = nn.LSTM(4, 8)\nrnn(x)": "`rnn` is an LSTM that wants 4 features at each time step",
    "f = nn.GRUCell(4, 8)\nf(x)": "`f` is a GRUCell that was given: x (2, 3) torch.float32",
    "nn.GRU(3, 4, batch_first=True)(y[:, None], torch.ones(4, 1, 4))": "not for the state",
    "nn.GRU(3, 4)(y[:, None], torch.ones(1, 4, 4))": "make the layer with `batch_first=True`",
    "nn.LSTM(3, 4)(x[None], [torch.ones(1, 8, 4)] * 2)": "a batch of 2, in dim 1. The last batch",
    "nn.RNN(3, 4, bidirectional=True)(x[None], torch.ones(1, 2, 4))": "(2 * num_layers, batch,",
    "nn.Linear(3, 4).load_state_dict(nn.Linear(3, 5).state_dict())": "not the layers' sizes",
    "nn.Linear(3, 4).load_state_dict({'kernel': y})": "Missing keys are the model's",
    "class Net(nn.Module):\n  def __init__(self): self.fc = nn.ReLU()\nNet()": "super().__init__()",
    "nn.BatchNorm1d(4)(x)": "`num_features=3`",
    "nn.BatchNorm1d(3)(x[:1])": "`model.eval()`",
    "nn.LayerNorm(4)(x)": "ends in (4,), but `x` has shape (2, 3)",
    "nn.Embedding(3, 2)(torch.tensor([1, 5]))": "holds 5. It needs `num_embeddings` of at least 6",
    "F.cross_entropy(x, torch.tensor([1, 3]))": "3 classes, numbered 0 to 2",
    "F.cross_entropy(torch.ones(2, 4, 5), torch.zeros(2, 4).long())": "the classes come last",
    "F.binary_cross_entropy(v * 3, v)": "`nn.BCEWithLogitsLoss`",
    "loss = (w * w).sum()\nloss.backward()\nloss.backward()": "been through MulBackward0",
    "h = w.sigmoid()\nh += 1\nh.sum().backward()": "needs `h` as it was in the forward pass, but "
    "line 2 has changed it in place: h += 1",
    "loss = (w * w).sum()\nwith torch.no_grad(): w -= 1\nloss.backward()": "`optimizer.step()`",
    "(w * 2).backward()": "`(w * 2).sum()`",
    "with torch.no_grad(): (w * 2).sum().backward()": "runs under `no_grad`",
    "w -= 1": "`with torch.no_grad():`",
    "torch.exp(x.max(1))": "`.values` or `.indices`",
    "x.view(2, 6 / 2)": "divide with `//`",
    "nn.Sequential(nn.ReLU)": "`nn.ReLU()`",
    "nn.Sigmoid(x)": "`nn.Sigmoid()(x)`",
    "nn.MSELoss(v, w)": "`nn.MSELoss()(v, w)`",
    "nn.Dropout(x)": "`nn.Dropout(...)(x)`",
    "F.cross_entropy(v.long(), x)": "the other way round",
    "F.cross_entropy(x.argmax(1), v.long())": "with no `argmax`",
    "F.cross_entropy(x, torch.tensor([1, 255]))": "`ignore_index=255`",
    "F.cross_entropy(x[:, :1], v.long())": "`nn.BCEWithLogitsLoss`",
    "F.cross_entropy(y[None], torch.zeros(4).long())": "`y[None].flatten(0, 1)`",
    "x == v.long()": "`x.argmax(-1)`",
    "nn.Sequential(nn.LSTM(3, 4), nn.Linear(4, 1))(x)": "`output, state = rnn(x)`",
    "nn.Linear(6, 1)(x)": "If that is one sample, give it a batch dim",
    "nn.Linear(3, 1)(y.flatten())": "If that is 4 samples, their batch dim was flattened too",
    "F.linear(x, y.T)": "(out_features, in_features), and is (3, 4)",
    "nn.init.zeros_(nn.Linear(1, 1))": "such as its `weight`",
    "c.broadcast_add(c.t())": "c [2, 3] c.t() [3, 2]",
    "c.matmul(c)": "`c.matmul(c.t())` would fit",
    "c.t().flip([0])": "`c.t().contiguous()`",
    "c.sum(3)": "its last dim is 1",
}


@pytest.mark.parametrize("source", SAYS, ids=lambda source: source.splitlines()[-1])
def test_a_note_says(source):
    assert SAYS[source] in note_of(source)


@pytest.mark.parametrize(
    ("source", "misleading"),
    [
        ("nn.Sequential(nn.Unflatten(1, (3, 1)), nn.Linear(3, 1))(x)", "x.flatten"),
        ("nn.Sequential(nn.Tanh(), nn.Linear(3, 1))(x.double())", "x.float()"),
        ("nn.MultiheadAttention(6, 2)(torch.ones(1, 2, 6), x[None], x[None])", "flatten"),
        ("F.conv1d(x[None], y[None])", "Make the layer"),
        ("F.mse_loss(x, v)", "None"),
        ("nn.ReLU(x)(x)", ".any()"),
        ("np.array([w, w])", "[w, w]"),
        ("v in [v + 1]", "v in"),
        ("torch.ones(2, 2, 2)[0, :, [2]]", "dim 0"),
    ],
)
@pytest.mark.filterwarnings("ignore:Using a target size")
def test_a_note_does_not_say(source, misleading):
    assert misleading not in note_of(source)


def test_a_note_keeps_no_tensor_alive():
    def lesson():
        big = torch.ones(3)
        alive = weakref.ref(big)
        with contextlib.suppress(RuntimeError):
            big.view(2)
        del big
        gc.collect()
        return alive()

    assert lesson() is None


@pytest.mark.parametrize(
    ("call", "wrong"),
    [
        ("x + {}", "v"),
        ("torch.ones(8, 3, 5, 5) - {}", "torch.ones(3)"),
        ("{}", "x @ y"),
        ("{}", "x.T.view(6)"),
        ("torch.ones(2, 5, 5).masked_fill({}, 0)", "torch.eye(8).bool()"),
        ("x[{}]", "v"),
        ("x.gather(1, {})", "v.long()"),
        ("x @ {}", "y.T.double()"),
        ("{}.mean()", "x.long()"),
        ("x.masked_fill({}, 0)", "x.long()"),
        ("{}", "w.numpy()"),
        ("nn.Linear(3, 1)({})", "x.double()"),
        ("nn.Linear(3, 1)({})", "np.ones((2, 3))"),
        ("nn.Unflatten(1, (3, 1))({})", "np.ones((2, 3))"),
        ("nn.Linear(1, 1)({})", "v"),
        ("nn.Linear(6, 1)({})", "x[None]"),
        ("nn.Conv2d(3, 4, 3)({})", "torch.ones(1, 8, 9, 3)"),
        ("nn.Conv2d(3, 4, 3)({})", "torch.ones(8, 9, 3)"),
        ("nn.Conv1d(3, 4, 3)({})", "torch.ones(2, 9, 3)"),
        ("nn.Conv2d(1, 4, 3)({})", "torch.ones(5, 8, 8)"),
        ("nn.Conv2d(1, 4, 1)({})", "x"),
        ("nn.Embedding(3, 2)({})", "v"),
        ("nn.LSTM(1, 4)({})", "x"),
        ("saved = dict(net=dict(weight=x))\nnn.Embedding(2, 3).load_state_dict({})", "saved"),
        ("saved = dict([('module.weight', x)])\nnn.Embedding(2, 3).load_state_dict({})", "saved"),
        ("nn.CrossEntropyLoss()(x, {})", "v"),
        ("F.cross_entropy(x, {})", "v.long()[:, None]"),
        ("F.binary_cross_entropy({}, v)", "v[:, None]"),
        ("F.binary_cross_entropy_with_logits(v, {})", "v.long()"),
        ("{}", "c + c.i(0)"),
        ("{}", "c.matmul(c.i(0))"),
    ],
)
def test_the_remedy_works(call, wrong):
    quoted = re.findall(r"`(.*?)`", note_of(call.format(wrong)))
    remedy = [code for code in quoted if re.search(r"[.\[]", code)][-1]
    finished = error_of(f"{call.format(remedy)}\nraise SystemError('it ran')")
    assert str(finished) == "it ran", remedy


def test_shapes_are_lined_up_from_the_right():
    [note] = error_of("images = torch.ones(8, 3, 32, 32)\nimages - w").__notes__
    assert note.splitlines()[2:5] == [
        "    images  (8, 3, 32, 32)",
        "    w                  (3)",
        "                       ^^",
    ]


def test_a_call_by_way_of_a_builtin_is_not_misread():
    assert "[x, y]" not in note_of("sum([x, y])")
    assert "`list`" not in note_of("list(map(nn.Linear(4, 1), [x]))")


def test_without_source_the_variables_are_named():
    rows, columns = torch.ones(2), torch.ones(3)
    with pytest.raises(RuntimeError, match="`rows` and `columns` do not broadcast"):
        eval("rows + columns", {"rows": rows, "columns": columns})


def test_a_note_is_added_once_and_leaves_the_text_alone():
    error = error_of(BLOCKS + "nn.Sequential(net)(x)")
    assert str(error) == "mat1 and mat2 shapes cannot be multiplied (2x3 and 2x3)"
    assert len(error.__notes__) == 1


def test_a_note_that_fails_is_left_out(monkeypatch):
    monkeypatch.setattr(_notes, "note_for", lambda failure: 1 / 0)
    error = error_of("x + y")
    assert type(error) is RuntimeError
    assert not hasattr(error, "__notes__")
    assert error.__context__ is None


def test_a_note_runs_no_op():
    class Log(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return func(*args, **(kwargs or {}))

    seen, table, ids = [], nn.Embedding(3, 2), torch.tensor([5])
    with Log(), pytest.raises(IndexError, match="holds 5"):
        table(ids)
    assert seen == ["embedding"]


def test_the_notes_load_only_for_an_error():
    code = (
        "import sys, tensorlite as t; t.nn.Linear(2, 2)(t.ones(2)).sum().backward();"
        "hasattr(t, 'arrange'); print('tensorlite._notes' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_size_that_numpy_worked_out_counts_too():
    assert "6 elements, not a multiple of 4." in note_of("x.view(-1, np.prod([2, 2]))")
    assert "reshape(2, 3)`" in note_of("x.T.view(np.int64(2), 3)")
