"""The modules that scripts import around their training loop, and the version that they ask."""

import subprocess
import sys

import pytest

import tensorlite as torch
from tensorlite.torch_version import TorchVersion


def test_jit_returns_what_it_is_given():
    model = torch.nn.ReLU()
    assert torch.jit.script(model) is torch.jit.trace(model, torch.ones(1)) is model
    assert torch.jit.ignore(len) is torch.jit.ignore(drop=True)(len) is len
    assert not isinstance(model, torch.jit.ScriptModule)


@pytest.mark.parametrize(
    "start",
    [
        lambda: torch.distributed.init_process_group("gloo", rank=0, world_size=1),
        lambda: torch.distributed.all_reduce(torch.ones(1), torch.distributed.ReduceOp.SUM),
        lambda: torch.nn.parallel.DistributedDataParallel(torch.nn.ReLU()),
        lambda: torch.utils.data.distributed.DistributedSampler(range(4)),
    ],
)
def test_a_process_group_sends_the_script_to_pytorch(start):
    assert not torch.distributed.is_available()
    with pytest.raises(RuntimeError, match="same script with PyTorch"):
        start()


def test_versions_are_ordered_by_their_numbers():
    version = TorchVersion("2.13.0+cpu")
    assert (2, 9) < version < "2.13.1"
    assert "2.13.0rc1" < TorchVersion("2.13") == "2.13.0" < version
    assert version != "no version"


LESSON = """
import importlib.metadata, sys
import torch, torch.multiprocessing as mp
from torch.cuda.amp import autocast

def work(rank, queue):
    queue.put((rank, torch.__version__))
    sys.exit(rank * 3)

if __name__ == "__main__":
    print(torch.__version__, torch.__version__ >= "2.1", torch.__version__ < (2, 14))
    print(importlib.metadata.version("torch") == torch.__version__ == torch.version.__version__)
    print(importlib.metadata.version("torchvision"))
    queue = mp.get_context("spawn").SimpleQueue()
    try:
        mp.spawn(work, (queue,), nprocs=2)
    except RuntimeError as error:
        print(str(error)[:37], queue.get()[1] == torch.__version__)
"""


def test_served_as_torch_it_has_pytorchs_version_and_spawns(tmp_path):
    (tmp_path / "lesson.py").write_text(LESSON)
    command = [sys.executable, "-m", "tensorlite", "run", tmp_path / "lesson.py"]
    assert subprocess.check_output(command, text=True).splitlines() == [
        f"2.13.0+tensorlite.{torch.__version__} True True",
        "True",
        "0.28.0",
        "process 1 terminated with exit code 3 True",
    ]
