"""The data sets beside torchvision's. Both get small files of ours from a loopback server."""

import numpy as np
import pytest

import tensorlite
from tests.parity.real_torchvision import torchvision
from tests.vision import files
from tests.vision.conftest import server  # noqa: F401

VISIONS = (tensorlite.vision, torchvision)
MNISTS, CIFARS = ["MNIST", "FashionMNIST", "KMNIST"], ["CIFAR10", "CIFAR100"]


def facts(dataset, *attributes):
    samples = [
        (np.asarray(x).tolist(), getattr(x, "mode", None) == "L", repr(y)) for x, y in dataset
    ]
    return repr(dataset), samples, [repr(getattr(dataset, name)) for name in attributes]


@pytest.mark.parametrize("name", MNISTS + CIFARS)
def test_addresses_and_checksums(name):
    ours, theirs = [getattr(vision.datasets, name) for vision in VISIONS]
    attributes = "base_folder url filename tgz_md5 train_list test_list meta"
    for attribute in ("mirrors resources classes" if name in MNISTS else attributes).split():
        assert getattr(ours, attribute) == getattr(theirs, attribute)
    assert repr(ours) == repr(theirs)


@pytest.mark.parametrize("first", [0, 1], ids=["we download", "torchvision downloads"])
@pytest.mark.parametrize("name", MNISTS + CIFARS)
def test_each_reads_what_the_other_downloaded(name, first, server, tmp_path, capsys):  # noqa: F811
    server.files.update(archives := files.mnist_archives())
    found = []
    for vision in (VISIONS[first], VISIONS[1 - first]):
        server.asked.clear()
        cls = getattr(vision.datasets, name)
        if name in MNISTS:
            cls = files.mnist_at(cls, server.url, archives)
        else:
            cls = files.cifar_at(cls, server)
        transform = vision.transforms.Compose([vision.transforms.ToTensor()])
        sets = [cls(tmp_path, download=True), cls(str(tmp_path), False, transform, bin)]
        attributes = ("data", "targets", "classes", "class_to_idx", "train", "root")
        found.append(([facts(dataset, *attributes) for dataset in sets], capsys.readouterr().out))
    assert found[0] == found[1]
    assert server.asked == []  # by the second


@pytest.mark.parametrize(
    "source",
    [
        "D.ImageFolder(root)",
        "D.ImageFolder(str(root), T.Compose([T.Resize(4), T.ToTensor()]), bin)",
        "D.ImageFolder(root, is_valid_file=lambda path: path.endswith('png'), allow_empty=True)",
        "D.DatasetFolder(root, len, ('.png', '.jpg'))",
    ],
)
def test_folders(source, tmp_path):
    files.write_photos(tmp_path)
    ours, theirs = [
        facts(
            eval(source, {"D": vision.datasets, "T": vision.transforms, "root": tmp_path}),
            *("classes", "class_to_idx", "samples", "targets", "extensions"),
        )
        for vision in VISIONS
    ]
    assert ours == theirs


@pytest.mark.parametrize(
    "source",
    [
        "D.MNIST(root)",
        "D.CIFAR10(root)",
        "D.ImageFolder(root / 'nowhere')",
        "D.ImageFolder(root / 'empty')",
        "D.ImageFolder(root)",
        "D.DatasetFolder(root, len)",
        "D.FakeData(3)[3]",
    ],
)
def test_errors(source, tmp_path):
    (tmp_path / "empty").mkdir()
    errors = []
    for vision in VISIONS:
        with pytest.raises((RuntimeError, OSError, ValueError, IndexError)) as caught:
            eval(source, {"D": vision.datasets, "root": tmp_path})
        errors.append((caught.type, str(caught.value)))
    assert errors[0] == errors[1]


@pytest.mark.parametrize("size", [(3, 9, 8), (1, 2, 3)])
def test_fake_data(size):
    ours, theirs = [facts(v.datasets.FakeData(5, size, 7, random_offset=2)) for v in VISIONS]
    assert ours == theirs
