"""PyTorch's dotted names, as imports and as printed text."""

import importlib
import subprocess
import sys

import pytest

import tensorlite as torch
from tensorlite import nn, optim
from tensorlite.utils import data


@pytest.mark.parametrize(
    ("path", "thing"),
    [
        ("nn.modules.Linear", nn.Linear),
        ("nn.modules.module.Module", nn.Module),
        ("nn.modules.activation.ReLU", nn.ReLU),
        ("nn.modules.loss._Loss", nn.MSELoss.__base__),
        ("nn.modules.batchnorm._BatchNorm", nn.BatchNorm2d.__base__),
        ("nn.parallel.DataParallel", nn.DataParallel),
        ("nn.utils.clip_grad.clip_grad_norm_", nn.utils.clip_grad_norm_),
        ("optim.adam.Adam", optim.Adam),
        ("utils.data._utils.collate.default_collate", data.default_collate),
    ],
)
def test_a_name_imports_from_pytorchs_module(path, thing):
    module, _, name = path.rpartition(".")
    assert getattr(importlib.import_module(f"tensorlite.{module}"), name) is thing


def test_such_an_import_may_come_first_and_go_by_the_name_torch():
    code = (
        "import tensorlite; tensorlite.install_as_torch()\n"
        "from torch.nn.modules.utils import _pair\n"
        "from tensorlite.optim.sgd import *\n"
        "import torch.nn.modules.conv, torch.optim.adamw\n"
        "print(_pair(3), SGD, torch.nn.modules.conv.Conv2d.__name__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "(3, 3) <class 'torch.optim.sgd.SGD'> Conv2d\n"


def test_what_such_a_module_lacks_is_refused():
    with pytest.raises(AttributeError, match="tensorlite lacks it"):
        nn.modules.pooling.LPPool2d  # noqa: B018


def test_built_in_objects_print_under_pytorchs_name_and_subclasses_under_their_own():
    class Mine(data.DataLoader):
        pass

    scheduler = optim.lr_scheduler.StepLR(optim.SGD([torch.ones(1)]), 1)
    assert repr(scheduler).startswith("<torch.optim.lr_scheduler.StepLR object at 0x")
    assert repr(data.DataLoader([1])).startswith("<torch.utils.data.dataloader.DataLoader object")
    assert repr(Mine([1])).startswith(f"<{__name__}.")


def test_a_generator_prints_as_pytorchs():
    assert repr(torch.Generator()).startswith("<torch._C.Generator object at 0x")
