"""The transforms that both versions have. Only what `v2` does otherwise is written here."""

from __future__ import annotations

from collections.abc import Sequence

import tensorlite as torch

from .... import Tensor
from .. import transforms as v1
from .._classes.base import Params, Range, below
from .._functions.color import adjust_sharpness
from .._functions.geometry import PaddingMode, four_sides
from .._functions.images import Fill, Interpolation, Ints, Picture, white
from ._transform import KeepsImages


class CenterCrop(KeepsImages, v1.CenterCrop):
    __doc__ = v1.CenterCrop.__doc__


class ColorJitter(KeepsImages, v1.ColorJitter):
    """Change the brightness, contrast, saturation and hue by random amounts, in a random order."""


class Grayscale(KeepsImages, v1.Grayscale):
    __doc__ = v1.Grayscale.__doc__

    def transform(self, inpt: Picture, params: Params) -> Picture:
        gray = super().transform(inpt, params)
        if isinstance(gray, Tensor):  # the first version leaves a grey tensor at one channel
            return gray.expand(*gray.shape[:-3], self.num_output_channels, -1, -1)
        return gray


class RandomAffine(KeepsImages, v1.RandomAffine):
    __doc__ = v1.RandomAffine.__doc__


class RandomGrayscale(KeepsImages, v1.RandomGrayscale):
    __doc__ = v1.RandomGrayscale.__doc__


class RandomHorizontalFlip(KeepsImages, v1.RandomHorizontalFlip):
    __doc__ = v1.RandomHorizontalFlip.__doc__


class RandomResizedCrop(KeepsImages, v1.RandomResizedCrop):
    __doc__ = v1.RandomResizedCrop.__doc__


class RandomRotation(KeepsImages, v1.RandomRotation):
    __doc__ = v1.RandomRotation.__doc__


class RandomVerticalFlip(KeepsImages, v1.RandomVerticalFlip):
    __doc__ = v1.RandomVerticalFlip.__doc__


class Normalize(KeepsImages, v1.Normalize):
    """`(image - mean) / std` for a float tensor, with one of each for every channel."""

    def __init__(
        self, mean: Sequence[float] | Tensor, std: Sequence[float] | Tensor, inplace: bool = False
    ) -> None:
        super().__init__(list(mean), list(std), inplace)  # type: ignore[arg-type]

    def transform(self, inpt: Tensor, params: Params) -> Tensor:
        if isinstance(inpt, Tensor) and inpt.shape[-3:-2] == (1,) and not self.inplace:
            # The first version refuses a grey image with three means. This gives three channels.
            inpt = inpt.expand(*inpt.shape[:-3], torch.as_tensor(self.mean).numel(), -1, -1)
        return super().transform(inpt, params)


class Resize(KeepsImages, v1.Resize):
    """Resize to `(height, width)`. One number is the shorter side, and keeps the proportions."""

    def __init__(
        self,
        size: Ints | None,
        interpolation: Interpolation = "bilinear",
        max_size: int | None = None,
        antialias: bool | None = True,
    ) -> None:
        super().__init__(size, interpolation, max_size, antialias)
        if size is not None:
            self.size = [size] if isinstance(size, int) else list(size)


class Pad(KeepsImages, v1.Pad):
    __doc__ = v1.Pad.__doc__

    def __init__(
        self, padding: Ints, fill: Fill = 0, padding_mode: PaddingMode = "constant"
    ) -> None:
        super().__init__(padding if isinstance(padding, int) else list(padding), fill, padding_mode)


class RandomCrop(KeepsImages, v1.RandomCrop):
    __doc__ = v1.RandomCrop.__doc__

    def __init__(
        self,
        size: Ints,
        padding: Ints | None = None,
        pad_if_needed: bool = False,
        fill: Fill = 0,
        padding_mode: PaddingMode = "constant",
    ) -> None:
        super().__init__(size, None, pad_if_needed, fill, padding_mode)
        self._four_sides_ = left, top, right, bottom = four_sides(padding or 0)
        if padding:
            self.padding = [left, right, top, bottom]

    def _sides_(self) -> list[int]:
        return self._four_sides_

    def _corner_(self, spare_rows: int, spare_columns: int) -> tuple[int, int]:
        top = below(spare_rows + 1) if spare_rows else 0
        return top, below(spare_columns + 1) if spare_columns else 0


class GaussianBlur(KeepsImages, v1.GaussianBlur):
    __doc__ = v1.GaussianBlur.__doc__

    def __init__(self, kernel_size: Ints, sigma: Range = (0.1, 2.0)) -> None:
        super().__init__(kernel_size, sigma)
        self.sigma = [float(bound) for bound in self.sigma]


class TrivialAugmentWide(KeepsImages, v1.TrivialAugmentWide):
    __doc__ = v1.TrivialAugmentWide.__doc__

    def _goes_backward_(self) -> bool:
        return bool(torch.rand(()) <= 0.5)

    def _threshold_(self, strength: int) -> float:
        return float(torch.linspace(1, 0, self.num_magnitude_bins)[strength])

    def transform(self, inpt: Picture, params: Params) -> Picture:
        if params["change"] != "Sharpness" or not isinstance(inpt, Tensor):
            return super().transform(inpt, params)
        # A step from the image keeps every pixel that blurring keeps. The first version's weighted
        # sum can fall just short of such a pixel, which then loses a level.
        image = inpt if inpt.is_floating_point() else inpt.float()
        result = image.add(adjust_sharpness(inpt, 0) - image, alpha=-params["magnitude"])
        return result.clamp(0, white(inpt.dtype)).to(inpt.dtype)
