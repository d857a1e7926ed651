"""CIFAR-10 and CIFAR-100: colour photos of 32 x 32 pixels."""

from __future__ import annotations

import gzip
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from ..._core.naming import refusing as _refusing
from ..._files.atomic import PathLike, replacing
from .._pillow import from_array
from ._batches import read_batch, read_names
from ._download import Source, damaged, fetch, is_intact, where_to_put
from .vision import Sample, Transform, VisionDataset


class CIFAR10(VisionDataset):
    """Photos in ten classes: 50,000 to train on, and with `train=False` 10,000 to test on.

    A sample is a PIL image and its class. `data` is an array (N, 32, 32, 3), and `targets` a list.
    """

    base_folder = "cifar-10-batches-py"
    url = "https://www.cs.toronto.edu/~kriz/cifar-10-python.tar.gz"
    filename = "cifar-10-python.tar.gz"
    tgz_md5 = "c58f30108f718f92721af3b95e74349a"
    train_list: Sequence[Sequence[str]] = [
        ["data_batch_1", "c99cafc152244af753f735de768cd75f"],
        ["data_batch_2", "d4bba439e000b95fd0a9bffe97cbabec"],
        ["data_batch_3", "54ebc095f3ab1f0389bbae665268c751"],
        ["data_batch_4", "634d18415352ddfa80567beed471001a"],
        ["data_batch_5", "482c414d41f54cd18b22e5b47cb7c3cb"],
    ]
    test_list: Sequence[Sequence[str]] = [["test_batch", "40351d587109b95175f43aff81a1287e"]]
    meta: Mapping[str, str] = {
        "filename": "batches.meta",
        "key": "label_names",
        "md5": "5ff9c542aee3614f3951f8cda6e48888",
    }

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
        if download:
            self.download()
        if unsound := self._unsound_():
            raise self._not_found_(self._path_(unsound[0]))
        files = self.train_list if train else self.test_list
        batches = [read_batch(self._path_(name)) for name, _ in files]
        self.data = np.concatenate([images for images, _ in batches]).transpose(0, 2, 3, 1)
        self.targets = [label for _, labels in batches for label in labels]
        self.classes = read_names(self._path_(self.meta["filename"]), self.meta["key"])
        self.class_to_idx = {name: index for index, name in enumerate(self.classes)}

    def _path_(self, name: str) -> str:
        return self._inside_root_(self.base_folder, name)

    def _archive_(self) -> Source:
        return Source(self.filename, [self.url], self.tgz_md5)

    def _unsound_(self) -> list[str]:
        """The names of the files that are missing or damaged."""
        files = [*self.train_list, *self.test_list, (self.meta["filename"], self.meta["md5"])]
        return [name for name, md5 in files if not is_intact(self._path_(name), md5)]

    def _not_found_(self, path: str) -> RuntimeError:
        message = "Dataset not found or corrupted. You can use download=True to download it"
        if os.path.exists(path):
            return RuntimeError(f"{message}. {path} is damaged: its checksum is wrong")
        error = RuntimeError(message)
        error.add_note(f"There is no {path}")
        error.add_note(where_to_put([self._archive_()], self._inside_root_()))
        return error

    def download(self) -> None:
        """Fetch the archive, and unpack the files that are missing or damaged."""
        if not (unsound := self._unsound_()):
            return
        fetch([self._archive_()], self._inside_root_())
        os.makedirs(self._inside_root_(self.base_folder), exist_ok=True)
        # We name each file that is written, so the archive has no say in where anything goes.
        wanted = {f"{self.base_folder}/{name}": self._path_(name) for name in unsound}
        path = self._inside_root_(self.filename)
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    target = wanted.get(member.name.removeprefix("./"))
                    if target and member.isfile() and (content := archive.extractfile(member)):
                        with replacing(target) as file:
                            shutil.copyfileobj(content, file)
        except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise damaged(path, error) from None

    def __getitem__(self, index: int) -> Sample:
        return self._transformed_(from_array(self.data[index]), self.targets[index])

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


class CIFAR100(CIFAR10):
    """Photos in a hundred classes, in CIFAR-10's format."""

    base_folder = "cifar-100-python"
    url = "https://www.cs.toronto.edu/~kriz/cifar-100-python.tar.gz"
    filename = "cifar-100-python.tar.gz"
    tgz_md5 = "eb9058c3a382ffc7106e4002c42a8d85"
    train_list: Sequence[Sequence[str]] = [["train", "16019d7e3df5f24257cddd939b257f8d"]]
    test_list: Sequence[Sequence[str]] = [["test", "f0ef6b0ae62326f3e7ffdfab6717acfc"]]
    meta: Mapping[str, str] = {
        "filename": "meta",
        "key": "fine_label_names",
        "md5": "7973b15100ade9c7d40fb424638fde48",
    }


__getattr__ = _refusing(__name__)
