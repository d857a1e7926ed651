"""The two kinds of image, and the arguments that several functions share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, TypeAlias

import tensorlite as torch

from .... import Tensor
from ..._pillow import is_pil_image

if TYPE_CHECKING:
    from PIL.Image import Image, Resampling
    from typing_extensions import TypeIs

# A tensor has shape (..., C, H, W). Its values run from 0 to 1, or to the largest of its dtype.
Picture: TypeAlias = "Tensor | Image"
Fill: TypeAlias = float | Sequence[float] | None
Ints: TypeAlias = int | Sequence[int]


class InterpolationMode(Enum):
    """How a pixel that falls between others gets its value. BOX and HAMMING need a PIL image."""

    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"


Interpolation: TypeAlias = InterpolationMode | str | int
# In the order of Pillow's constants, such as `Image.BICUBIC`, which older lessons pass.
_PILLOW_FILTERS = ("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")


def as_mode(interpolation: Interpolation) -> InterpolationMode:
    if isinstance(interpolation, int) and interpolation in range(len(_PILLOW_FILTERS)):
        interpolation = _PILLOW_FILTERS[interpolation]
    return InterpolationMode(interpolation)


def pillow_filter(interpolation: Interpolation) -> Resampling:
    from PIL.Image import Resampling

    return Resampling[as_mode(interpolation).name.removesuffix("_EXACT")]


def needs_pillow(img: Picture) -> TypeIs[Image]:
    """True for a PIL image and False for a tensor image. Anything else is refused."""
    if isinstance(img, Tensor):
        if img.ndim < 2:
            raise TypeError("Tensor is not a torch image.")
        return False
    if not is_pil_image(img):
        raise TypeError(f"img should be PIL Image or Tensor. Got {type(img)}")
    return True


def get_dimensions(img: Picture) -> list[int]:
    """`[channels, height, width]`.

    >>> get_dimensions(torch.zeros(8, 3, 4, 5))
    [3, 4, 5]
    """
    if needs_pillow(img):
        return [len(img.getbands()), img.height, img.width]
    return [1, *img.shape][-3:]


def get_image_size(img: Picture) -> list[int]:
    """`[width, height]`, which is Pillow's order."""
    _, height, width = get_dimensions(img)
    return [width, height]


def get_image_num_channels(img: Picture) -> int:
    """How many channels the image has."""
    return get_dimensions(img)[0]


def white(kind: torch.dtype) -> int:
    """The value of a pixel at full brightness."""
    return 1 if kind.is_floating_point or kind is torch.bool else torch.iinfo(kind).max


def as_pair(value: Ints, name: str) -> Sequence[int]:
    """Two whole numbers. One stands for both, and a list of two stays a list, to print as one."""
    values = value if isinstance(value, Sequence) else [int(value)]
    if len(values) not in (1, 2):
        raise ValueError(f"{name} should be one number or two. Got {value!r}")
    return values if len(values) == 2 else (values[0], values[0])


def fill_values(fill: Fill, channels: int) -> list[float]:
    """The value for each channel of a pixel that lies outside the image."""
    if isinstance(fill, (str, Mapping)):
        raise TypeError(f"fill should be a number, or one for each channel. Got {fill!r}")
    values = list(fill) if isinstance(fill, Sequence) else [fill or 0]
    if len(values) not in (1, channels):
        raise ValueError(
            "The number of elements in 'fill' does not match the number of channels of the image "
            f"({len(values)} != {channels})"
        )
    return values * (channels // len(values))


def pillow_fill(fill: Fill, img: Image) -> float | tuple[int, ...]:
    first, *others = values = fill_values(fill, len(img.getbands()))
    if others:
        return tuple(map(int, values))
    return first if img.mode == "F" else int(first)


def as_batch(img: Tensor, change: Callable[[Tensor], Tensor]) -> Tensor:
    """Apply `change`, which takes a batch (N, C, H, W), to an image of any rank."""
    result = change(img.reshape(-1, *get_dimensions(img)))
    return result.reshape(*img.shape[:-2], *result.shape[-2:])


def through_floats(img: Tensor, change: Callable[[Tensor], Tensor]) -> Tensor:
    """`as_batch` for a `change` that needs floats. The result has the image's dtype."""
    result = as_batch(img if img.dtype in (torch.float32, torch.float64) else img.float(), change)
    # The cast clamps what a bicubic filter overshoots.
    return (result if img.is_floating_point() else result.round()).to(img.dtype)
