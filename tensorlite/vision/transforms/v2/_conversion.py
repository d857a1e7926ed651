"""Changing an image's type or dtype."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

import tensorlite as torch

from .... import Tensor
from ...._core.errors import warn
from ... import tv_tensors
from ..._pillow import is_pil_image
from .. import functional as F
from .._classes.base import Params
from .._functions.conversion import channels_first
from .._functions.images import white
from ._transform import KeepsImages, Transform

if TYPE_CHECKING:
    from PIL.Image import Image

_Dtypes = Mapping[type | str, torch.dtype | None]


class ToImage(Transform):
    """A PIL image, an (H, W, C) array or a tensor as a `tv_tensors.Image`, unscaled."""

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, np.ndarray) or super()._takes_(leaf)

    def transform(self, inpt: Image | np.ndarray | Tensor, params: Params) -> Tensor:
        if isinstance(inpt, np.ndarray):
            inpt = torch.from_numpy(channels_first(inpt)).contiguous()
        return tv_tensors.Image(inpt)


class ToDtype(KeepsImages):
    """Cast tensor images. With `scale`, white stays white: bytes become floats from 0 to 1.

    `dtype` may be a dict, with a dtype or None for `tv_tensors.Image` and for `"others"`.

    >>> ToDtype(torch.float32, scale=True)(torch.tensor([[[0, 255]]], dtype=torch.uint8))
    tensor([[[0., 1.]]])
    """

    def __init__(self, dtype: torch.dtype | _Dtypes, scale: bool = False) -> None:
        super().__init__()
        if not isinstance(dtype, (Mapping, torch.dtype)):
            raise ValueError(f"dtype must be a dict or a torch.dtype, got {type(dtype)} instead")
        self.dtype = dtype
        self.scale = scale

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, Tensor)

    def transform(self, inpt: Tensor, params: Params) -> Tensor:
        dtypes: _Dtypes = self.dtype if isinstance(self.dtype, Mapping) else {"others": self.dtype}
        if type(inpt) not in dtypes and "others" not in dtypes:
            raise ValueError(f"No dtype was specified for type {type(inpt)}")
        dtype = dtypes.get(type(inpt), dtypes.get("others"))
        if dtype is None or not self.scale:
            return inpt.to(dtype or inpt.dtype)
        if dtype.is_floating_point and not inpt.is_floating_point():
            return inpt.to(dtype) * (1 / white(inpt.dtype))  # a division would round differently
        return F.convert_image_dtype(inpt, dtype)


class ConvertImageDtype(ToDtype):
    """The older name of `ToDtype(dtype, scale=True)`."""

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        super().__init__(dtype, scale=True)

    def extra_repr(self) -> str:
        return ""


class ToTensor(Transform):
    """The older way to `ToImage` and `ToDtype`. It gives a plain tensor, and a warning."""

    def __init__(self) -> None:
        warn(
            "The transform `ToTensor()` is deprecated and will be removed in a future release. "
            "Instead, please use `v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32, "
            "scale=True)])`.Output is equivalent up to float precision."
        )
        super().__init__()

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, np.ndarray) or is_pil_image(leaf)

    def transform(self, inpt: Image | np.ndarray, params: Params) -> Tensor:
        return F.to_tensor(inpt)


class PILToTensor(Transform):
    """A PIL image as a plain (C, H, W) tensor, with its values unscaled."""

    def _takes_(self, leaf: object) -> bool:
        return is_pil_image(leaf)

    def transform(self, inpt: Image, params: Params) -> Tensor:
        return F.pil_to_tensor(inpt)


class ToPILImage(Transform):
    """A (C, H, W) tensor or an (H, W, C) array as a PIL image. Floats run from 0 to 1."""

    def __init__(self, mode: str | None = None) -> None:
        super().__init__()
        self.mode = mode

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, (Tensor, np.ndarray))

    def transform(self, inpt: Tensor | np.ndarray, params: Params) -> Image:
        return F.to_pil_image(inpt, self.mode)


class ToPureTensor(Transform):
    """Every `tv_tensors.Image` as a plain tensor."""

    def _takes_(self, leaf: object) -> bool:
        return isinstance(leaf, tv_tensors.Image)

    def transform(self, inpt: Tensor, params: Params) -> Tensor:
        return inpt.as_subclass(Tensor)
