"""MNIST, and the two data sets that copy its format: 28 x 28 grey images in ten classes."""

from __future__ import annotations

import gzip
import math
import os
import shutil
import zlib
from collections.abc import Sequence

import numpy as np

import tensorlite as torch

from ... import Tensor
from ..._core.errors import warn
from ..._core.naming import refusing as _refusing
from ..._files.atomic import PathLike, replacing
from .._pillow import from_array
from ._download import Source, damaged, fetch, where_to_put
from .vision import Sample, Transform, VisionDataset

_ARCHIVES = (
    "train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz",
)  # fmt: skip


def _resources(*checksums: str) -> list[tuple[str, str | None]]:
    return list(zip(_ARCHIVES, checksums, strict=True))


def _renamed(old: str, new: str) -> property:
    def get(self: MNIST) -> object:
        warn(f"{old} has been renamed {new}")
        return getattr(self, new)

    return property(get, doc=f"The older name of `{new}`.")


class MNIST(VisionDataset):
    """Handwritten digits: 60,000 to train on, and with `train=False` 10,000 to test on.

    A sample is a PIL image and its class. `data` and `targets` hold them all, as tensors.
    """

    mirrors: Sequence[str] = [
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        "http://yann.lecun.com/exdb/mnist/",
    ]
    resources = _resources(
        "f68b3c2dcbeaaa9fbdd348bbdeb94873", "d53e105ee54ea40749a09fcbcd1e9432",
        "9fb629c4189551a2d022fa330f9573f3", "ec29112dd5afa0611ce80d1b7f02629c",
    )  # fmt: skip
    classes: Sequence[str] = [
        "0 - zero", "1 - one", "2 - two", "3 - three", "4 - four", "5 - five", "6 - six",
        "7 - seven", "8 - eight", "9 - nine",
    ]  # fmt: skip
    training_file, test_file = "training.pt", "test.pt"

    train_data, test_data = _renamed("train_data", "data"), _renamed("test_data", "data")
    train_labels = _renamed("train_labels", "targets")
    test_labels = _renamed("test_labels", "targets")

    def __init__(
        self,
        root: PathLike,
        train: bool = True,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.train = train
        # Older releases of torchvision kept the tensors in these two files.
        saved = [
            os.path.join(self.processed_folder, f) for f in (self.training_file, self.test_file)
        ]
        self.data: Tensor
        self.targets: Tensor
        if all(map(os.path.isfile, saved)):
            self.data, self.targets = torch.load(saved[0 if train else 1])
            return
        if download:
            self.download()
        self.data, self.targets = self._read_()

    @property
    def raw_folder(self) -> str:
        return self._inside_root_(type(self).__name__, "raw")

    @property
    def processed_folder(self) -> str:
        return self._inside_root_(type(self).__name__, "processed")

    @property
    def class_to_idx(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.classes)}

    def _unpacked_(self, archive: str) -> str:
        return os.path.join(self.raw_folder, archive.removesuffix(".gz"))

    def _missing_(self) -> list[Source]:
        """The archives that are not unpacked yet."""
        return [
            Source(name, [mirror + name for mirror in self.mirrors], md5)
            for name, md5 in self.resources
            if not os.path.isfile(self._unpacked_(name))
        ]

    def download(self) -> None:
        """Fetch and unpack the files that `raw_folder` lacks."""
        missing = self._missing_()
        fetch(missing, self.raw_folder)
        for name, _, _ in missing:
            path = os.path.join(self.raw_folder, name)
            try:
                with gzip.open(path) as archive, replacing(self._unpacked_(name)) as file:
                    shutil.copyfileobj(archive, file)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise damaged(path, error) from None

    def _read_(self) -> tuple[Tensor, Tensor]:
        paths = [self._unpacked_(name) for name in (_ARCHIVES[:2] if self.train else _ARCHIVES[2:])]
        if not all(map(os.path.isfile, paths)):
            error = RuntimeError("Dataset not found. You can use download=True to download it")
            error.add_note(where_to_put(self._missing_(), self.raw_folder))
            raise error
        images, labels = _read_idx(paths[0], rank=3), _read_idx(paths[1], rank=1)
        if len(labels) != len(images):
            raise RuntimeError(
                f"{paths[0]} has {len(images)} images, but {paths[1]} has {len(labels)} labels. "
                "Delete both, and run again with download=True"
            )
        return images, labels.long()

    def __getitem__(self, index: int) -> Sample:
        # An array is quicker to index than a tensor. Lessons may put a list in `targets`.
        targets = self.targets.numpy() if isinstance(self.targets, Tensor) else self.targets
        return self._transformed_(from_array(self.data.numpy()[index]), int(targets[index]))

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


def _read_idx(path: str, rank: int) -> Tensor:
    """An IDX file has the bytes 0, 0, 8 and the rank, then big-endian sizes, then the elements."""
    data, start = np.fromfile(path, np.uint8), 4 + 4 * rank
    if len(data) < start or data[:4].tolist() != [0, 0, 8, rank]:
        raise damaged(path, "it does not start as an IDX file does")
    shape = data[4:start].view(">u4").tolist()
    if len(data) != start + math.prod(shape):
        raise damaged(path, f"it has {len(data)} bytes, and should have {start + math.prod(shape)}")
    return torch.from_numpy(data[start:].reshape(shape))


class FashionMNIST(MNIST):
    """Ten kinds of clothing, in MNIST's format."""

    mirrors: Sequence[str] = ["http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"]
    resources = _resources(
        "8d4fb7e6c68d591d4c3dfef9ec88bf0d", "25c81989df183df01b3e8a0aad5dffbe",
        "bef4ecab320f06d8554ea6380940ec79", "bb300cfdad3c16e7a12a480ee83cd310",
    )  # fmt: skip
    classes: Sequence[str] = [
        "T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag",
        "Ankle boot",
    ]  # fmt: skip


class KMNIST(MNIST):
    """Ten characters of cursive Japanese, in MNIST's format."""

    mirrors: Sequence[str] = ["http://codh.rois.ac.jp/kmnist/dataset/kmnist/"]
    resources = _resources(
        "bdb82020997e1d708af4cf47b453dcf7", "e144d726b3acfaa3e44228e80efcd344",
        "5c965bf0a639b31b8f53240b1b52f4d7", "7320c461ea6c1c855c0b718fb2a4b134",
    )  # fmt: skip
    classes: Sequence[str] = ["o", "ki", "su", "tsu", "na", "ha", "ma", "ya", "re", "wo"]


__getattr__ = _refusing(__name__)
