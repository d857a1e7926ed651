"""Mixed precision on the CPU against PyTorch's."""

from functools import partial
from itertools import product

import pytest
import torch

import tensorlite
from tests.parity.compare import assert_same_values, attempt
from tests.table import each_row

LIBRARIES = (tensorlite, torch)


def dtypes_in(result):
    if isinstance(result, (tuple, list)):
        return [dtype for part in result for dtype in dtypes_in(part)]
    return [str(result.dtype)] if hasattr(result, "grad_fn") else []


def is_compared(row):
    return row.shapes and "float32" in row.dtypes and not row.is_extra_form


@each_row(is_compared)
def test_every_op_gives_pytorchs_dtype(row):
    def run(lib, dtypes):
        first, *rest = map(lib.tensor, row.data("float32", "contiguous"))
        inputs = [first.to(getattr(lib, dtypes[0])), *(x.to(getattr(lib, dtypes[1])) for x in rest)]
        with lib.autocast("cpu"):
            return dtypes_in(row.run(lib, row.lay_out(inputs, "contiguous")))

    for dtypes in product(("float32", "bfloat16"), repeat=2):
        ours, theirs = (attempt(lib, partial(run, lib, dtypes)) for lib in LIBRARIES)
        if not isinstance(theirs, Exception):
            assert ours == theirs, dtypes


@pytest.mark.parametrize(
    "layer",
    [
        "nn.Sequential(nn.Linear(4, 4), nn.LayerNorm(4), nn.GELU(), nn.Linear(4, 2))",
        "nn.Sequential(nn.Conv1d(3, 4, 2), nn.BatchNorm1d(4), nn.GroupNorm(2, 4), nn.MaxPool1d(2))",
        "nn.TransformerEncoderLayer(4, 2, 8, dropout=0.0)",
        "nn.Sequential(nn.Linear(4, 4), nn.TransformerEncoderLayer(4, 2, 8, 0.0, norm_first=True))",
        "nn.RNN(4, 3)",
        "nn.GRU(4, 3)",
        "nn.Sequential(nn.Linear(4, 4), nn.GRU(4, 3))",
        "nn.Sequential(nn.Linear(4, 4), nn.LSTM(4, 3))",
    ],
)
def test_layers(layer):
    def run(lib):
        lib.manual_seed(0)
        model, x = eval(layer, {"nn": lib.nn}), lib.randn(2, 3, 4)
        with lib.autocast("cpu"):
            y = model(x)
            y = y[0] if isinstance(y, tuple) else y
            loss = lib.nn.functional.mse_loss(y, lib.randn(y.shape))
        loss.backward()
        return y, loss.bfloat16(), *[p.grad for p in model.parameters()]

    for ours, theirs in zip(run(tensorlite), run(torch), strict=True):
        assert str(ours.dtype) == str(theirs.dtype)
        assert_same_values(ours.bfloat16(), theirs.bfloat16(), 4)


def test_the_scaler_skips_and_grows_at_the_same_steps():
    def history(lib):
        w, seen = lib.ones(2, requires_grad=True), []
        optimizer = lib.optim.SGD([w], lr=0.1)
        scaler = lib.amp.GradScaler("cpu", 1e6, 1.7, 0.3, growth_interval=3)
        for step in range(20):
            optimizer.zero_grad()
            loss = scaler.scale((w.half() * 0.75).float().sum())
            loss.backward()
            if step % 2:
                scaler.unscale_(optimizer)
            scaler.step(optimizer)
            scaler.update()
            seen.append((loss, w.tolist(), scaler.state_dict(), type(scaler)))
        return repr(seen)

    assert history(tensorlite) == history(torch)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "source", ["autocast('cuda')", "cuda.amp.autocast()", "GradScaler()", "cuda.amp.GradScaler()"]
)
def test_without_a_gpu_it_warns_and_is_off(source):
    def outcome(lib):
        with pytest.warns(UserWarning) as caught:
            made = eval(f"lib.{source}")
        return [str(w.message) for w in caught if w.category is UserWarning], repr(type(made))

    assert outcome(tensorlite) == outcome(torch)
