"""Transforms that run other transforms, or a function of the user's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from ....nn import Module
from .base import happens

Step: TypeAlias = Callable[..., Any]  # a user's step may take and give anything


def _listing(owner: object, lines: Iterable[object]) -> str:
    return "\n    ".join([f"{type(owner).__name__}(", *map(str, lines)]) + "\n)"


class Compose:
    """Run the transforms one after the other.

    >>> Compose([abs, str])(-3)
    '3'
    """

    def __init__(self, transforms: Sequence[Step]) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        for transform in self.transforms:
            img = transform(img)
        return img

    def __repr__(self) -> str:
        return _listing(self, self.transforms)


class RandomApply(Module):
    """With probability `p` run all the transforms, and otherwise none."""

    def __init__(self, transforms: Sequence[Step], p: float = 0.5) -> None:
        super().__init__()
        self.transforms = transforms
        self.p = p

    def forward(self, img: Any) -> Any:
        return Compose(self.transforms)(img) if happens(self.p) else img

    def __repr__(self) -> str:
        return _listing(self, [f"p={self.p}", *self.transforms])


class Lambda:
    """A function of your own, as a transform."""

    def __init__(self, lambd: Step) -> None:
        if not callable(lambd):
            raise TypeError(f"Argument lambd should be callable, got {type(lambd).__name__!r}")
        self.lambd = lambd

    def __call__(self, img: Any) -> Any:
        return self.lambd(img)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
