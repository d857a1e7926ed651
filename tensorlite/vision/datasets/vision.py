"""What the data sets share: their transforms, and how they print."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, TypeAlias

from ..._files.atomic import PathLike
from ...utils.data import Dataset
from .._naming import NamedAsTorchvision

# A transform may turn a sample into anything. Hence `Any`.
Transform: TypeAlias = Callable[..., Any]
Sample: TypeAlias = tuple[Any, Any]


class StandardTransform:
    """A transform for the image and one for the target, as one for both."""

    def __init__(
        self, transform: Transform | None = None, target_transform: Transform | None = None
    ) -> None:
        self.transform = transform
        self.target_transform = target_transform

    def __call__(self, input: object, target: object) -> Sample:
        return _applied(self.transform, input), _applied(self.target_transform, target)

    def __repr__(self) -> str:
        lines = ["StandardTransform"]
        parts = {"Transform: ": self.transform, "Target transform: ": self.target_transform}
        for label, transform in parts.items():
            if transform is not None:
                lines.append(label + repr(transform).replace("\n", "\n" + " " * len(label)))
        return "\n".join(lines)


def _applied(transform: Transform | None, value: object) -> object:
    return value if transform is None else transform(value)


class VisionDataset(Dataset[Sample], NamedAsTorchvision):
    """The base of the data sets. A subclass writes `__getitem__` and `__len__`."""

    def __init__(
        self,
        root: PathLike | None = None,
        transforms: Transform | None = None,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
    ) -> None:
        has_separate = transform is not None or target_transform is not None
        if transforms is not None and has_separate:
            raise ValueError(
                "Only transforms or transform/target_transform can be passed as argument"
            )
        self.root = os.path.expanduser(root) if isinstance(root, str) else root
        self.transform = transform
        self.target_transform = target_transform
        self.transforms = (
            StandardTransform(transform, target_transform) if has_separate else transforms
        )

    def __len__(self) -> int:
        raise NotImplementedError

    def _transformed_(self, image: object, target: object) -> Sample:
        """Reads the attributes anew, because lessons assign to `dataset.transform`."""
        return _applied(self.transform, image), _applied(self.target_transform, target)

    def _inside_root_(self, *names: str) -> str:
        if self.root is None:
            raise TypeError(f"{type(self).__name__} needs a folder as its root")
        return os.path.join(self.root, *names)

    def extra_repr(self) -> str:
        """More lines for `repr`."""
        return ""

    def __repr__(self) -> str:
        lines = [f"Number of datapoints: {len(self)}"]
        if self.root is not None:
            lines.append(f"Root location: {self.root}")
        lines += self.extra_repr().splitlines()
        if getattr(self, "transforms", None) is not None:
            lines.append(repr(self.transforms))
        return "\n    ".join([f"Dataset {type(self).__name__}", *lines])
