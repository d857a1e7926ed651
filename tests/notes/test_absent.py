"""A typing mistake gets PyTorch's text. Only a name that PyTorch has is said to be lacking."""

import pydoc
import subprocess
import sys

import pytest

import tensorlite as torch
from tensorlite._core.pytorch_names import pytorch_has
from tests.notes.support import error_of


@pytest.mark.parametrize(
    "source",
    [
        "torch.fft", "nn.CTCLoss", "x.stft", "(w * 2).grad_fn.metadata",
        "from tensorlite import fft", "torch.backends.cuda.sdp_kernel",
        "torch.backends.mps.get_name", "torch.version.rocm",
    ],
)  # fmt: skip
def test_a_gap_is_called_one(source):
    assert "PyTorch has it, but tensorlite lacks it" in str(error_of(source))


@pytest.mark.parametrize(
    "source", ["torch.arrange", "F.Relu", "x.astype", "torch.linalg.inverse", "nn.init.xavier"]
)
def test_a_typing_mistake_is_not(source):
    error = error_of(source)
    assert type(error) is AttributeError
    assert "lacks" not in str(error)


@pytest.mark.parametrize(("typed", "meant"), [("arrange", "arange"), ("nn.Relu", "ReLU")])
def test_python_suggests_the_right_name(typed, meant):
    command = [sys.executable, "-c", f"import tensorlite as torch; torch.{typed}"]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert lines[-1].endswith(f"Did you mean: '{meant}'?")


def test_in_ipython_a_note_suggests_it(monkeypatch):
    assert not hasattr(error_of("nn.Relu"), "__notes__")
    monkeypatch.setattr("builtins.get_ipython", lambda: None, raising=False)
    assert error_of("nn.Relu").__notes__ == ["  Did you mean: 'ReLU'?"]


def test_the_page_that_the_error_names_lists_the_gaps():
    words = pydoc.render_doc("tensorlite.absent").replace(",", " ").split()
    assert {"CTCLoss", "fft", "stft"} <= set(words)
    assert {"Linear", "arange"}.isdisjoint(words)


def test_paths():
    assert pytorch_has("torch.nn.utils.rnn.PackedSequence")
    assert pytorch_has("torchvision.transforms.ToTensor")
    assert not pytorch_has("torch.Tensor.astype")
    assert not pytorch_has("numpy.ones")


def test_absent_attributes_are_not_offered():
    assert "stft" not in dir(torch.ones(1))
    assert "stft" not in dir(torch.Tensor)
