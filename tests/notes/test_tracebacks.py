"""A mistake shows the user's frames only. A bug of ours shows them all."""

import traceback

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._autograd.graph import record
from tensorlite._core.tracebacks import SWITCH, is_our_file
from tensorlite._ops.views import view_reshape
from tests.cases.cells import CASES
from tests.notes.support import error_of, note_of

MODEL = """
class Net(nn.Module):
    def forward(self, x):
        return {}
nn.Sequential(Net())(x)
"""


@pytest.fixture(autouse=True)
def _as_users_have_it(monkeypatch):
    monkeypatch.delenv(SWITCH)


def our_frames(error):
    return [f.name for f in traceback.extract_tb(error.__traceback__) if is_our_file(f.filename)]


def lesson_lines(error):
    frames = traceback.extract_tb(error.__traceback__)
    return [frame.lineno for frame in frames if frame.filename.startswith("<lesson")]


@pytest.mark.parametrize(
    "case",
    [c for c in CASES if c["id"].startswith(("errors/", "typos/")) and "raises" in c["expect"]],
    ids=lambda case: case["id"],
)
def test_a_known_mistake_shows_no_frame_and_no_private_name_of_ours(case):
    error = error_of(case["code"])
    assert our_frames(error) == []
    text = "".join(traceback.format_exception_only(error))
    assert [word for word in ("'_shape", "'_dtype", "DType", "TensorBase") if word in text] == []


@pytest.mark.parametrize(
    "source",
    [
        "x == y", "2 / torch.ones(2, device='gpu')", "x.shape[5]", "w.grad = x", "x.stft",
        "nn.Linear(1, 1).wieght", "nn.Linear(4, 1).forward(x)", "nn.Parameter(x.long())",
        "for _ in x.sum(): pass", "c + c.t()", "c @ c", "torch.autograd.grad(w * 2, w)",
        "torch.no_grad()(lambda: x @ x)()", "torch.viz.layout(3)",
        "torch.vision.utils.make_grid(3)", "nn.BatchNorm1d(2)([[1.0, 2.0]])", "nn.Flatten()(None)",
        "nn.Buffer([1.0])",
        "nn.Linear(3, 1)(x, x)", "nn.Sequential(nn.MSELoss())(x)", "nn.ReLU()(x, inplace=True)",
        "nn.utils.clip_grad_norm_(nn.ReLU().parameters, 1)", "torch.set_printoptions('2')",
        "torch.cuda.synchronize('cpu')", "torch.LongTensor('a')", "torch.set_default_device('gpu')",
        "torch.func.grad(lambda t: t @ t)(x)", "torch.vmap(lambda t: t @ v)(x)",
        "torch.is_autocast_enabled(3)", "torch.get_autocast_dtype('gpu')", "torch.viz.cat(None)",
        "torch.vmap(abs, randomness=1)", "torch.viz.matmul(x, x)",
    ],
)  # fmt: skip
def test_other_ways_in(source):
    assert our_frames(error_of(source)) == []


@pytest.mark.parametrize("result", ["x @ x", "undefined", "np.ones(2).reshape(3)", "np.stack([])"])
def test_every_frame_of_the_users_stays(result):
    error = error_of(MODEL.format(result))
    assert our_frames(error) == []
    assert lesson_lines(error) == [5, 4]


def test_the_switch_shows_all_frames(monkeypatch):
    monkeypatch.setenv(SWITCH, "full")
    assert "linear" in our_frames(error_of("nn.Linear(4, 1)(x)"))


@pytest.mark.parametrize("bug", [None, np.stack], ids=["in our code", "in NumPy's"])
def test_a_bug_of_ours_keeps_its_frames_and_gets_no_note(monkeypatch, bug):
    monkeypatch.setattr(view_reshape, "spread_ints", bug)
    error = error_of(MODEL.format("x.reshape(6)"))
    assert {"forward", "reshape"} <= set(our_frames(error))
    assert not hasattr(error, "__notes__")


def test_a_gradient_rule_that_fails_is_a_bug_of_ours():
    source, result = torch.ones(3, requires_grad=True), torch.ones(())
    record(result, "BrokenBackward", (source, torch.Tensor.mm, source))
    assert "backward" in our_frames(error_of("result.backward()", result=result))


def test_a_worker_keeps_the_class_of_an_error():
    source = "next(iter(torch.utils.data.DataLoader({1: 1}, num_workers=1)))"
    error = error_of(source)
    assert type(error) is KeyError
    assert str(error) == "Caught KeyError in DataLoader worker process 0.\nOriginal KeyError: 0"


@pytest.mark.parametrize(
    ("source", "position"),
    [("torch.unsqueeze(x, 1.5)", 2), ("x.unsqueeze(1.5)", 1), ("torch.ones(2).unsqueeze(1.5)", 1)],
)
def test_a_method_does_not_count_its_own_tensor(source, position):
    assert f"'dim' (position {position}) must be int" in str(error_of(source))


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("nn.Dropout('a')", "'p' (position 1) must be float, not str"),
        ("nn.Conv2d(1, None, 3)", "'out_channels' (position 2) must be int, not NoneType"),
        ("torch.optim.Adam([w], eps=[1])", "'eps' must be float, not list"),
    ],
)
def test_a_wrong_type_outside_an_op(source, note):
    error = error_of(source)
    assert our_frames(error) == []
    assert note in note_of(source)
