"""Transforms that change the pixels' values."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tensorlite as torch

from .... import Tensor
from .. import functional as F
from .._functions.images import Ints, Picture, as_pair
from .base import ImageTransform, Params, Range, Sometimes, uniform

Bounds = Sequence[float] | None
_ADJUSTMENTS = (F.adjust_brightness, F.adjust_contrast, F.adjust_saturation, F.adjust_hue)


class Grayscale(ImageTransform):
    """The brightness that the eye sees, in one channel or in three equal ones."""

    _shown_ = ("num_output_channels",)

    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.rgb_to_grayscale(inpt, self.num_output_channels)


class RandomGrayscale(Sometimes):
    """With probability `p`, take the colour out. The number of channels stays."""

    def __init__(self, p: float = 0.1) -> None:
        super().__init__(p)

    def transform(self, inpt: Picture, params: Params) -> Picture:
        if not params["happens"]:
            return inpt
        return F.rgb_to_grayscale(inpt, F.get_image_num_channels(inpt))


class ColorJitter(ImageTransform):
    """Change the brightness, contrast, saturation and hue by random amounts, in a random order.

    Each is a pair of bounds, or the greatest distance from no change.

    >>> ColorJitter(brightness=0.5, hue=0.1)
    ColorJitter(brightness=(0.5, 1.5), contrast=None, saturation=None, hue=(-0.1, 0.1))
    """

    _shown_ = ("brightness", "contrast", "saturation", "hue")

    def __init__(
        self,
        brightness: Range | None = 0,
        contrast: Range | None = 0,
        saturation: Range | None = 0,
        hue: Range | None = 0,
    ) -> None:
        super().__init__()
        self.brightness = _bounds("brightness", brightness)
        self.contrast = _bounds("contrast", contrast)
        self.saturation = _bounds("saturation", saturation)
        self.hue = _bounds("hue", hue)

    @staticmethod
    def get_params(
        brightness: Bounds, contrast: Bounds, saturation: Bounds, hue: Bounds
    ) -> tuple[Tensor, *tuple[float | None, ...]]:
        """A random order of the four changes, and then the factor of each."""
        ranges = (brightness, contrast, saturation, hue)
        return torch.randperm(4), *(uniform(*bounds) if bounds else None for bounds in ranges)

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        order, *factors = self.get_params(self.brightness, self.contrast, self.saturation, self.hue)
        return {"order": order.tolist(), "factors": factors}

    def transform(self, inpt: Picture, params: Params) -> Picture:
        for which in params["order"]:
            if (factor := params["factors"][which]) is not None:
                inpt = _ADJUSTMENTS[which](inpt, factor)
        return inpt


def _bounds(name: str, value: Range | None) -> Bounds:
    """The range of a factor, or None if it can change nothing."""
    neutral, limits = (0, (-0.5, 0.5)) if name == "hue" else (1, (0, math.inf))
    if not isinstance(value, Sequence):
        if (reach := value or 0) < 0:
            raise ValueError(f"If {name} is a single number, it must be non negative.")
        value = (-reach if name == "hue" else max(1 - reach, 0), neutral + reach)
    if len(value) != 2:
        raise TypeError(f"{name} should be a single number or a list/tuple with length 2.")
    low, high = map(float, value)
    if not limits[0] <= low <= high <= limits[1]:
        raise ValueError(f"{name} values should be between {limits}, but got {[low, high]}.")
    return None if low == high == neutral else (low, high)


class GaussianBlur(ImageTransform):
    """Blur with a bell curve, whose `sigma` is fixed or drawn between two bounds."""

    _shown_ = ("kernel_size", "sigma")

    def __init__(self, kernel_size: Ints, sigma: Range = (0.1, 2.0)) -> None:
        super().__init__()
        self.kernel_size = as_pair(kernel_size, "kernel_size")
        if any(size <= 0 or size % 2 == 0 for size in self.kernel_size):
            raise ValueError("Kernel size value should be an odd and positive number.")
        self.sigma = sigma if isinstance(sigma, Sequence) else (sigma, sigma)
        if len(self.sigma) != 2 or not 0 < self.sigma[0] <= self.sigma[1]:
            raise ValueError("sigma values should be positive and of the form (min, max).")

    @staticmethod
    def get_params(sigma_min: float, sigma_max: float) -> float:
        """A random sigma."""
        return uniform(sigma_min, sigma_max)

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        return {"sigma": self.get_params(*self.sigma)}

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.gaussian_blur(inpt, self.kernel_size, params["sigma"])
