"""What every transform does: draw its random numbers, then apply them to an image."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, TypeAlias

import tensorlite as torch

from ....nn import Module
from .._functions.images import Interpolation, Picture, as_mode, get_dimensions

# Each transform has parameters of its own, and a pipeline may pass anything along. Hence `Any`.
Params: TypeAlias = dict[str, Any]
Range: TypeAlias = float | Sequence[float]


class ImageTransform(Module):
    """Drawing is apart from applying, so that `v2` can apply one draw to several images."""

    _shown_: tuple[str, ...] = ()  # the attributes that `repr` shows
    _in_bytes_ = False  # whether a uint8 tensor is resized without a cast to floats

    def make_params(self, flat_inputs: list[Any]) -> Params:
        """Draw the random numbers for one call, given its images."""
        return {}

    def transform(self, inpt: Any, params: Params) -> Any:
        """Apply what `make_params` drew to one image."""
        raise NotImplementedError(f"{type(self).__name__} must define transform or forward")

    def forward(self, img: Any) -> Any:
        return self.transform(img, self.make_params([img]))

    def extra_repr(self) -> str:
        return listed((name, getattr(self, name)) for name in self._shown_)

    def _kept_(self, interpolation: Interpolation) -> Interpolation:
        """The form in which the `interpolation` attribute holds the argument."""
        return as_mode(interpolation)


class Sometimes(ImageTransform):
    """A transform that changes the image with probability `p`."""

    _shown_ = ("p",)

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def make_params(self, flat_inputs: list[Any]) -> Params:
        return {"happens": happens(self.p)}


def first_of_one_size(images: Sequence[Picture]) -> Picture:
    """The image to draw a place in. That place must mean the same in all the others."""
    sizes = {tuple(get_dimensions(image)[1:]) for image in images}
    if not sizes:
        raise TypeError("No image was found in the sample: it needs a PIL image or a tensor")
    if len(sizes) > 1:
        raise ValueError(f"Found multiple HxW dimensions in the sample: {sorted(sizes)}")
    return images[0]


def listed(settings: Iterable[tuple[str, object]]) -> str:
    return ", ".join(
        f"{name}={value.value if isinstance(value, Enum) else value}" for name, value in settings
    )


def uniform(low: float, high: float) -> float:
    return float(torch.empty(1).uniform_(low, high))


def below(count: int) -> int:
    """A random whole number from 0 to `count - 1`."""
    return int(torch.randint(count, (1,)))


def happens(probability: float) -> bool:
    return bool(torch.rand(1) < probability)


def as_range(value: Range, name: str, lengths: tuple[int, ...] = (2,)) -> list[float]:
    """The least and the greatest value. One number `x` stands for `[-x, x]`."""
    if not isinstance(value, Iterable):
        if value < 0:
            raise ValueError(f"If {name} is a single number, it must be positive.")
        value = [-value, value]
    if len(value) not in lengths:
        raise ValueError(f"{name} should be a sequence of length {' or '.join(map(str, lengths))}.")
    return [float(bound) for bound in value]
