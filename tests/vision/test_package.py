"""How `tensorlite.vision` is served, and what it stands on."""

import ast
import os
import pickle
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import tensorlite as torch
from tensorlite._course.alias import SHIM_FOLDER
from tensorlite.vision import datasets, models, transforms, tv_tensors
from tensorlite.vision.transforms import v2

PACKAGE = Path(torch.__file__).parent


def printed(code, *folders):
    path = os.pathsep.join([*folders, str(PACKAGE.parent)])
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_child_process_may_import_torchvision_first():
    code = """
        import torchvision.transforms.functional as F
        from torchvision.models.alexnet import AlexNet
        import torch, torchvision, tensorlite
        print(torch is tensorlite, torchvision is tensorlite.vision, F.hflip(torch.eye(2))[0])
        print(AlexNet, callable(torchvision.models.alexnet))
        for lacking in ("import torchvision.ops", "torchvision.models.vit_b_16"):
            try:
                exec(lacking)
            except (ImportError, AttributeError) as error:
                print("tensorlite lacks it" in str(error))
    """
    assert printed(code, SHIM_FOLDER) == [
        "True True tensor([0., 1.])",
        "<class 'torchvision.models.alexnet.AlexNet'> True",
        "True",
        "True",
    ]


def test_tensors_need_no_pillow():
    code = """
        import sys, tensorlite
        sys.modules["PIL"] = None
        tensorlite.install_as_torch()
        import torch, torchvision
        from torchvision.transforms import v2
        steps = [v2.ToImage(), v2.RandomResizedCrop(4), v2.ColorJitter(1, 1, 1, 0.5), v2.Pad(1)]
        image = v2.Compose([*steps, v2.RandomRotation(9), v2.GaussianBlur(3)])(torch.rand(3, 8, 8))
        print(torchvision.utils.make_grid([image, image]).shape)
        try:
            v2.ToPILImage()(image)
        except ImportError as error:
            print("'vision' extra" in str(error))
    """
    assert printed(code) == ["torch.Size([3, 10, 18])", "True"]


def test_it_uses_no_private_part_of_tensorlite_but_for_plumbing():
    private = set()
    for file in (PACKAGE / "vision").rglob("*.py"):
        depth = len(file.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth and node.module:
                private |= {node.module} if "._" in f".{node.module}" else set()
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[-1] != "_":
                private |= {node.attr} & set(dir(torch.ones(1))) - {"_torch_name"}
    plumbing = {"_core.errors", "_core.mirroring", "_core.naming", "_core.tracebacks"}
    assert private == plumbing | {"_files.atomic"}


def test_pickles_name_public_paths():
    pipeline = transforms.Compose([transforms.Resize(4), v2.RandomCrop(2), transforms.ToTensor()])
    weights = models.ResNet50_Weights.DEFAULT
    things = [
        datasets.FakeData(transform=pipeline),
        models.resnet.BasicBlock(1, 1),
        tv_tensors.Image([[1]]),
        weights,
        weights.transforms(),
        models.resnet18,
    ]
    data = pickle.dumps(things)
    assert repr(pickle.loads(data)) == repr(things)
    assert re.findall(rb"tensorlite[\w.]*\._\w+", data) == []
