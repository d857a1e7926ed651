"""Data sets of your own files, with a folder for each class."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..._core.naming import refusing as _refusing
from ..._files.atomic import PathLike
from .._pillow import decode
from .vision import Sample, Transform, VisionDataset

if TYPE_CHECKING:
    from PIL.Image import Image

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")

_Test = Callable[[str], bool]


def default_loader(path: PathLike) -> Image:
    """Read an image file as an RGB PIL image, whatever its own mode."""
    with open(path, "rb") as file:
        image = decode(file, repr(os.fspath(path)))
    if "transparency" in image.info:
        image = image.convert("RGBA")  # Pillow warns if a palette loses its alpha directly
    return image.convert("RGB")


pil_loader = default_loader


def _is_class(entry: os.DirEntry[str]) -> bool:
    """Jupyter, git and macOS's zip files leave folders of their own."""
    return entry.is_dir() and not entry.name.startswith(".") and entry.name != "__MACOSX"


def _files_below(folder: str) -> Iterator[str]:
    """In the order of their names. macOS keeps facts about `x.jpg` in a file `._x.jpg`."""
    for parent, _, names in sorted(os.walk(folder, followlinks=True)):
        yield from (os.path.join(parent, n) for n in sorted(names) if not n.startswith("._"))


class DatasetFolder(VisionDataset):
    """The files in `root/CLASS/`, at any depth, each read by `loader`.

    A file counts if its name ends in one of `extensions`, or if `is_valid_file(path)` says so.
    `classes` are the folders' names in sorted order, and `samples` pairs of a path and a class.
    """

    def __init__(
        self,
        root: PathLike,
        loader: Callable[[str], object],
        extensions: str | Sequence[str] | None = None,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        is_valid_file: _Test | None = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.loader = loader
        self.extensions = extensions
        folder = os.path.expanduser(root)
        self.classes, self.class_to_idx = self.find_classes(folder)
        self.samples = self.make_dataset(
            folder, self.class_to_idx, extensions, is_valid_file, allow_empty
        )
        self.targets = [target for _, target in self.samples]

    def find_classes(self, directory: PathLike) -> tuple[list[str], dict[str, int]]:
        """The names of the classes, and the number of each. Override this to choose others."""
        with os.scandir(directory) as entries:
            classes = sorted(entry.name for entry in entries if _is_class(entry))
        if not classes:
            raise FileNotFoundError(f"Couldn't find any class folder in {directory}.")
        return classes, {name: index for index, name in enumerate(classes)}

    @staticmethod
    def make_dataset(
        directory: PathLike,
        class_to_idx: dict[str, int],
        extensions: str | Sequence[str] | None = None,
        is_valid_file: _Test | None = None,
        allow_empty: bool = False,
    ) -> list[tuple[str, int]]:
        """The path and the class of every sample."""
        if (extensions is None) == (is_valid_file is None):
            raise ValueError(
                "Both extensions and is_valid_file cannot be None or not None at the same time"
            )
        suffixes = (extensions,) if isinstance(extensions, str) else tuple(extensions or ())
        lowered = tuple(suffix.lower() for suffix in suffixes)
        counts = is_valid_file or (lambda path: path.lower().endswith(lowered))
        paths = {
            name: list(filter(counts, _files_below(os.path.join(directory, name))))
            for name in sorted(class_to_idx)
        }
        empty = [name for name in paths if not paths[name]]
        if empty and not allow_empty:
            hint = f"Supported extensions are: {', '.join(suffixes)}" if suffixes else ""
            raise FileNotFoundError(
                f"Found no valid file for the classes {', '.join(empty)}. {hint}"
            )
        return [(path, class_to_idx[name]) for name in paths for path in paths[name]]

    def __getitem__(self, index: int) -> Sample:
        path, target = self.samples[index]
        return self._transformed_(self.loader(path), target)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(DatasetFolder):
    """The images in `root/CLASS/`. A sample is an RGB PIL image and its class."""

    def __init__(
        self,
        root: PathLike,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        loader: Callable[[str], object] = default_loader,
        is_valid_file: _Test | None = None,
        allow_empty: bool = False,
    ) -> None:
        extensions = IMG_EXTENSIONS if is_valid_file is None else None
        super().__init__(
            root, loader, extensions, transform, target_transform, is_valid_file, allow_empty
        )
        self.imgs = self.samples


__getattr__ = _refusing(__name__)
