"""Transforms that change an image's type, dtype or scale."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

import tensorlite as torch

from .... import Tensor
from .. import functional as F
from .base import ImageTransform, Params

if TYPE_CHECKING:
    from PIL.Image import Image


class ToTensor:
    """A PIL image or an (H, W, C) array as a (C, H, W) tensor. Bytes become floats from 0 to 1."""

    def __call__(self, pic: Image | np.ndarray) -> Tensor:
        return F.to_tensor(pic)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class PILToTensor:
    """A PIL image as a (C, H, W) tensor, with its values unscaled."""

    def __call__(self, pic: Image) -> Tensor:
        return F.pil_to_tensor(pic)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ToPILImage:
    """A (C, H, W) tensor or an (H, W, C) array as a PIL image. Floats run from 0 to 1."""

    def __init__(self, mode: str | None = None) -> None:
        self.mode = mode

    def __call__(self, pic: Tensor | np.ndarray) -> Image:
        return F.to_pil_image(pic, self.mode)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self.mode is None else f'mode={self.mode}'})"


class ConvertImageDtype(ImageTransform):
    """Cast a tensor image and scale its values, so that white stays white."""

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.dtype = dtype

    def transform(self, inpt: Tensor, params: Params) -> Tensor:
        return F.convert_image_dtype(inpt, self.dtype)


class Normalize(ImageTransform):
    """`(image - mean) / std` for a float tensor, with one of each for every channel.

    >>> Normalize((0.5,), (0.5,))(torch.tensor([[[0.0, 1.0]]]))
    tensor([[[-1.,  1.]]])
    """

    _shown_ = ("mean", "std")

    def __init__(
        self, mean: Sequence[float] | Tensor, std: Sequence[float] | Tensor, inplace: bool = False
    ) -> None:
        super().__init__()
        self.mean = mean
        self.std = std
        self.inplace = inplace

    def transform(self, inpt: Tensor, params: Params) -> Tensor:
        return F.normalize(inpt, self.mean, self.std, self.inplace)
