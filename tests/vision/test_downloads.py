"""Data sets and weights come from a loopback server here. No test asks a public one."""

import gzip
import hashlib
import io
import os
import pickle
import sys

import numpy as np
import pytest

import tensorlite as torch
from tensorlite.vision import datasets, models
from tensorlite.vision.models._weights import builder
from tests.vision import files

ARCHIVES = files.mnist_archives()
IMAGES = "train-images-idx3-ubyte"


@pytest.fixture
def mnist(server):
    server.files.update(ARCHIVES)
    return files.mnist_at(datasets.MNIST, server.url, ARCHIVES)


def names_below(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_mnist_is_downloaded_once_with_progress(mnist, server, tmp_path, capsys):
    train = mnist(tmp_path, download=True)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("100%")) == ("", 4)
    test = mnist(tmp_path, train=False, download=True)
    assert server.asked == list(ARCHIVES)
    assert np.array_equal(train.data, files.noise(6, 28, 28, seed=6))
    assert (test.targets.tolist(), test[3][1], test[3][0].mode) == ([0, 1, 2, 3], 3, "L")
    assert (tmp_path / "MNIST" / "raw" / IMAGES).read_bytes() == gzip.decompress(
        ARCHIVES[f"{IMAGES}.gz"]
    )


def test_the_next_mirror_is_tried(mnist, server, tmp_path):
    with files.closed_port() as closed:
        mnist.mirrors = [closed, server.url + "moved/", server.url]
        assert len(mnist(tmp_path, download=True)) == 6


@pytest.mark.parametrize("fault", ["connection closed", "wrong checksum"])
def test_a_bad_download_leaves_nothing(mnist, server, tmp_path, fault):
    server.hangs_up = fault == "connection closed"
    server.files[f"{IMAGES}.gz"] = b"<html>Please sign in</html>"
    with pytest.raises(RuntimeError, match=fault):
        mnist(tmp_path, download=True)
    assert os.listdir(tmp_path / "MNIST" / "raw") == []
    server.hangs_up = False
    server.files.update(ARCHIVES)
    assert len(mnist(tmp_path, download=True)) == 6


@pytest.mark.parametrize("platform", [sys.platform, "emscripten"])
def test_without_a_network_the_advice_works(mnist, tmp_path, monkeypatch, platform):
    raw = tmp_path / "MNIST" / "raw"
    with files.closed_port() as closed:
        mnist.mirrors = [closed]
        monkeypatch.setattr(sys, "platform", platform)
        with pytest.raises(RuntimeError) as caught:
            mnist(tmp_path, download=True)
        message = str(caught.value)
        assert f"put them in {raw}," in message and ".download-" not in message
        assert message.split()[-4:] == [closed + name for name in ARCHIVES]

        for name, data in ARCHIVES.items():
            (raw / name).write_bytes(data[:-1] if name.startswith(IMAGES) else data)
        with pytest.raises(RuntimeError, match=f"{IMAGES}.gz is there, but is damaged"):
            mnist(tmp_path, download=True)
        (raw / f"{IMAGES}.gz").write_bytes(ARCHIVES[f"{IMAGES}.gz"])
        assert len(mnist(tmp_path, download=True)) == 6


def test_nothing_is_fetched_unless_asked(mnist, server, tmp_path):
    for cls in (mnist, files.cifar_at(datasets.CIFAR10, server)):
        with pytest.raises(RuntimeError, match=r"(?s)Dataset not found.*put them in"):
            cls(tmp_path)
    assert (server.asked, os.listdir(tmp_path)) == ([], [])


@pytest.mark.parametrize("damage", [lambda d: d[:-1], lambda d: b"", gzip.compress])
def test_a_damaged_idx_file_is_named(mnist, tmp_path, damage):
    mnist(tmp_path, download=True)
    path = tmp_path / "MNIST" / "raw" / IMAGES
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RuntimeError, match=f"{IMAGES} is damaged"):
        mnist(tmp_path)
    path.unlink()  # as the message says
    assert len(mnist(tmp_path, download=True)) == 6


def test_images_and_labels_that_do_not_pair_up_are_both_named(mnist, tmp_path):
    mnist(tmp_path, download=True)
    (tmp_path / "MNIST" / "raw" / IMAGES).write_bytes(files.idx(files.noise(2, 28, 28)))
    with pytest.raises(RuntimeError, match=f"{IMAGES} has 2 images, but .*ubyte has 6 labels"):
        mnist(tmp_path)


def test_the_processed_files_of_an_old_torchvision_are_used(mnist, tmp_path):
    (folder := tmp_path / "MNIST" / "processed").mkdir(parents=True)
    for name, count in (("training.pt", 3), ("test.pt", 2)):
        torch.save((torch.zeros(count, 28, 28).byte(), torch.arange(count)), folder / name)
    assert [len(mnist(tmp_path, train)) for train in (True, False)] == [3, 2]


def test_a_damaged_cifar_batch_is_named_and_unpacked_again(server, tmp_path):
    cifar = files.cifar_at(datasets.CIFAR10, server)
    data = cifar(tmp_path, download=True).data
    assert np.array_equal(data[:3].transpose(0, 3, 1, 2).ravel(), files.noise(3, 3072).ravel())
    (tmp_path / cifar.base_folder / "data_batch_2").write_bytes(b"")
    with pytest.raises(RuntimeError, match="data_batch_2 is damaged"):
        cifar(tmp_path)
    assert np.array_equal(cifar(tmp_path, download=True).data, data)
    assert server.asked == [cifar.filename]


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_batches_that_python_3_wrote_are_read(server, tmp_path, protocol):
    pixels, contents = files.noise(2, 3072), files.cifar_files(datasets.CIFAR100)
    contents["train"] = pickle.dumps({"data": pixels, "fine_labels": [1, 0]}, protocol)
    dataset = files.cifar_at(datasets.CIFAR100, server, contents)(tmp_path, download=True)
    assert np.array_equal(dataset.data, pixels.reshape(2, 3, 32, 32).transpose(0, 2, 3, 1))


def test_a_batch_runs_no_code(server, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    contents = files.cifar_files(datasets.CIFAR100) | {"train": pickle.dumps(Trap())}
    with pytest.raises(RuntimeError, match=r"train is damaged: it asks to run \w+\.mkdir"):
        files.cifar_at(datasets.CIFAR100, server, contents)(tmp_path, download=True)
    assert not (tmp_path / "ran").exists()


def test_an_archive_writes_only_the_expected_files(server, tmp_path):
    cls, contents = datasets.CIFAR100, files.cifar_files(datasets.CIFAR100)
    members = {f"{cls.base_folder}/{name}": data for name, data in contents.items()}
    members |= {"../above": b"x", str(tmp_path / "absolute"): b"x", "link/through": b"x"}
    links = [("link", str(tmp_path)), (f"{cls.base_folder}/train", str(tmp_path / "linked"))]
    cifar = files.cifar_at(cls, server, contents, files.tar_of(members, links))
    assert len(cifar(tmp_path / "data", download=True)) == 3
    assert names_below(tmp_path) == sorted([cls.filename, *contents])


@pytest.fixture
def tiny(server, tmp_path, monkeypatch):
    """A builder like `resnet18`, for a model whose weights are all 7 and on the server."""
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    torch.save({"weight": torch.full((1, 1), 7.0), "bias": torch.ones(1)}, saved := io.BytesIO())
    name = f"tiny-{hashlib.sha256(saved.getvalue()).hexdigest()[:8]}.pth"
    server.files[name] = saved.getvalue()
    entry = models.Weights(server.url + name, torch.nn.Identity, {"categories": ["only"]})
    choices = models.WeightsEnum("Tiny_Weights", {"IMAGENET1K_V1": entry, "DEFAULT": entry})
    return builder("tiny", "", choices, lambda num_classes=1: torch.nn.Linear(1, num_classes))


def test_weights_are_downloaded_once_into_the_cache(tiny, server, tmp_path):
    assert tiny().weight.item() != 7
    assert tiny(weights="DEFAULT").weight.item() == 7
    with pytest.warns(UserWarning, match="'pretrained' is deprecated"):
        assert tiny(pretrained=True).weight.item() == 7
    assert server.asked == list(server.files) == os.listdir(tmp_path / "hub" / "checkpoints")


def test_corrupt_weights_are_not_kept(tiny, server, tmp_path):
    server.files = {name: data + b"\0" for name, data in server.files.items()}
    with pytest.raises(RuntimeError, match="invalid hash"):
        tiny(weights="DEFAULT")
    assert names_below(tmp_path) == []


def test_weights_that_cannot_fit_are_refused_before_a_download(tiny, server):
    with pytest.raises(TypeError, match="expected Tiny_Weights but received VGG11_Weights"):
        tiny(weights=models.VGG11_Weights.DEFAULT)
    with pytest.raises(ValueError, match="'num_classes' expected value 1 but got 5"):
        tiny(weights="DEFAULT", num_classes=5)
    assert server.asked == []


def test_a_lesson_may_replace_the_data_and_the_transform(mnist, tmp_path):
    dataset = mnist(tmp_path, download=True)
    dataset.data, dataset.targets, dataset.transform = dataset.data[4:], [7, 8], np.array
    image, target = dataset[torch.tensor(1)]
    assert (len(dataset), target) == (2, 8)
    assert np.array_equal(image, files.noise(6, 28, 28, seed=6)[5])
