"""An epoch of loading images, and a pass through ResNet-18, beside torchvision."""

import gzip
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import torch

import tensorlite
from tests.parity.real_torchvision import torchvision
from tests.vision.files import mnist_archives

from .measure import print_race, race_calls, typical

LIBRARIES = ((tensorlite, tensorlite.vision), (torch, torchvision))
EPOCH_ROUNDS = 3


def _epoch(library: ModuleType, package: ModuleType, root: str) -> Callable[[], object]:
    steps = [package.transforms.ToTensor(), package.transforms.Normalize((0.1307,), (0.3081,))]
    dataset = package.datasets.MNIST(root, transform=package.transforms.Compose(steps))
    loader = library.utils.data.DataLoader(dataset, batch_size=64, shuffle=True)
    return lambda: sum(len(labels) for _, labels in loader)


def _resnet18(library: ModuleType, package: ModuleType) -> Callable[[], object]:
    library.manual_seed(0)
    model, image = package.models.resnet18().eval(), library.rand(1, 3, 224, 224)
    return library.no_grad()(lambda: model(image))


def vision() -> None:
    with tempfile.TemporaryDirectory() as root:
        (raw := Path(root, "MNIST", "raw")).mkdir(parents=True)
        for name, data in mnist_archives(train=60_000).items():
            (raw / name.removesuffix(".gz")).write_bytes(gzip.decompress(data))
        epochs = [_epoch(*pair, root) for pair in LIBRARIES]
    rounds = [[timeit.timeit(epoch, number=1) for epoch in epochs] for _ in range(EPOCH_ROUNDS)]
    passes = [_resnet18(*pair) for pair in LIBRARIES]
    results = [
        ("60,000 digits through `ToTensor`, `Normalize` and a `DataLoader`", typical(rounds)),
        ("ResNet-18 on one 224 x 224 image", race_calls(*passes, pause=True)),
    ]
    print_race("Vision", ("tensorlite", "PyTorch"), "ms", results)
