"""Changing the pixels' values: light, colour, sharpness and the histogram."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

import tensorlite as torch

from .... import Tensor
from ...._core.tracebacks import entry_point
from ....nn import functional as F
from .conversion import convert_image_dtype, pil_to_tensor, to_pil_image
from .images import Ints, Picture, as_pair, needs_pillow, through_floats, white

if TYPE_CHECKING:
    from PIL.Image import Image


def _channels(img: Tensor) -> int:
    """One or three. Any other number most often means that the channels are last."""
    if img.ndim < 3:
        raise TypeError(
            f"Input image tensor should have at least 3 dimensions, but found {img.ndim}"
        )
    if (channels := img.shape[-3]) not in (1, 3):
        raise TypeError(
            f"Input image tensor permitted channel values are [1, 3], but found {channels}"
        )
    return channels


def _gray(img: Tensor) -> Tensor:
    if _channels(img) == 1:
        return img
    red, green, blue = img.split(1, -3)
    return (0.2989 * red + 0.587 * green + 0.114 * blue).to(img.dtype)


@entry_point
def rgb_to_grayscale(img: Picture, num_output_channels: int = 1) -> Picture:
    """The brightness that the eye sees, in one channel or in three equal ones."""
    if num_output_channels not in (1, 3):
        raise ValueError("num_output_channels should be either 1 or 3")
    if needs_pillow(img):
        return img.convert("L").convert("L" if num_output_channels == 1 else "RGB")
    if _channels(img) == 1:
        return img.clone()
    return _gray(img).expand(*img.shape[:-3], num_output_channels, -1, -1)


@entry_point
def to_grayscale(img: Picture, num_output_channels: int = 1) -> Picture:
    """The older name of `rgb_to_grayscale`."""
    return rgb_to_grayscale(img, num_output_channels)


# The next four slide between the image (a factor of 1) and a duller version of it (0).


def _check_factor(name: str, factor: float) -> None:
    if factor < 0:
        raise ValueError(f"{name}_factor ({factor}) is not non-negative.")


def _blend(img: Tensor, dull: Tensor | float, factor: float) -> Tensor:
    factor = float(factor)
    return (factor * img + (1 - factor) * dull).clamp(0, white(img.dtype)).to(img.dtype)


def _enhance(img: Image, quality: str, factor: float) -> Image:
    from PIL import ImageEnhance

    result: Image = getattr(ImageEnhance, quality)(img).enhance(factor)
    return result


@entry_point
def adjust_brightness(img: Picture, brightness_factor: float) -> Picture:
    """0 gives black, 1 the image, and 2 doubles every value.

    >>> adjust_brightness(torch.tensor([[[0.25, 0.75]]]), 2)
    tensor([[[0.5000, 1.0000]]])
    """
    _check_factor("brightness", brightness_factor)
    if needs_pillow(img):
        return _enhance(img, "Brightness", brightness_factor)
    _channels(img)
    return _blend(img, 0, brightness_factor)


@entry_point
def adjust_contrast(img: Picture, contrast_factor: float) -> Picture:
    """0 gives an even grey, 1 the image, and 2 twice the contrast."""
    _check_factor("contrast", contrast_factor)
    if needs_pillow(img):
        return _enhance(img, "Contrast", contrast_factor)
    gray = _gray(img) if img.is_floating_point() else _gray(img).float()
    return _blend(img, gray.mean((-3, -2, -1), keepdim=True), contrast_factor)


@entry_point
def adjust_saturation(img: Picture, saturation_factor: float) -> Picture:
    """0 gives shades of grey, 1 the image, and 2 colours twice as strong."""
    _check_factor("saturation", saturation_factor)
    if needs_pillow(img):
        return _enhance(img, "Color", saturation_factor)
    return img if _channels(img) == 1 else _blend(img, _gray(img), saturation_factor)


@entry_point
def adjust_sharpness(img: Picture, sharpness_factor: float) -> Picture:
    """0 gives a blurred image, 1 the image, and 2 a sharpened one."""
    _check_factor("sharpness", sharpness_factor)
    if needs_pillow(img):
        return _enhance(img, "Sharpness", sharpness_factor)
    if min(img.shape[-2:]) <= 2:
        return img
    blurred = img.clone()
    blurred[..., 1:-1, 1:-1] = through_floats(
        img, lambda batch: _filter(batch, batch.new_tensor([[1, 1, 1], [1, 5, 1], [1, 1, 1]]) / 13)
    )
    return _blend(img, blurred, sharpness_factor)


def _filter(batch: Tensor, kernel: Tensor) -> Tensor:
    """Convolve each channel on its own."""
    channels = batch.shape[1]
    return F.conv2d(batch, kernel.expand(channels, 1, -1, -1), groups=channels)


@entry_point
def gaussian_blur(
    img: Picture, kernel_size: Ints, sigma: float | Sequence[float] | None = None
) -> Picture:
    """Blur with a bell curve. Two sizes or two sigmas are (x, y), and the sizes must be odd."""
    sizes = as_pair(kernel_size, "kernel_size")
    if any(size <= 0 or size % 2 == 0 for size in sizes):
        raise ValueError(f"kernel_size should have odd and positive integers. Got {list(sizes)}")
    if sigma is None:
        sigma = [size * 0.15 + 0.35 for size in sizes]
    sigmas = sigma if isinstance(sigma, Sequence) else [sigma]
    if len(sigmas) not in (1, 2) or min(sigmas) <= 0:
        raise ValueError(f"sigma should be one or two positive values. Got {sigma}")

    def blur(batch: Tensor) -> Tensor:
        x, y = sizes[0] // 2, sizes[1] // 2
        kernel = _bell(y, sigmas[-1], batch).outer(_bell(x, sigmas[0], batch))
        return _filter(F.pad(batch, (x, x, y, y), "reflect"), kernel)

    if needs_pillow(img):
        return to_pil_image(through_floats(pil_to_tensor(img), blur), img.mode)
    return through_floats(img, blur)


def _bell(radius: int, sigma: float, like: Tensor) -> Tensor:
    heights = (-0.5 * (like.new_tensor(range(-radius, radius + 1)) / sigma) ** 2).exp()
    return heights / heights.sum()


@entry_point
def adjust_hue(img: Picture, hue_factor: float) -> Picture:
    """Turn every colour round the colour wheel, by a fraction of a turn from -0.5 to 0.5.

    >>> adjust_hue(torch.tensor([1.0, 0.0, 0.0]).view(3, 1, 1), 0.5).flatten()
    tensor([0., 1., 1.])
    """
    if not -0.5 <= hue_factor <= 0.5:
        raise ValueError(f"hue_factor ({hue_factor}) is not in [-0.5, 0.5].")
    if needs_pillow(img):
        if img.mode in ("1", "L", "I", "F"):
            return img
        hues = (np.arange(256) + int(hue_factor * 255)) % 256
        return (
            img.convert("HSV").point([*hues.tolist(), *range(256), *range(256)]).convert(img.mode)
        )
    if _channels(img) == 1:
        return img
    hue, saturation, value = _to_hsv(convert_image_dtype(img))
    return convert_image_dtype(_to_rgb((hue + hue_factor) % 1, saturation, value), img.dtype)


def _to_hsv(img: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    value = img.amax(-3, keepdim=True)
    chroma = value - img.amin(-3, keepdim=True)
    is_gray = chroma == 0
    # How far each channel falls short of the strongest, which picks a third of the wheel.
    red, green, blue = ((value - img) / chroma.masked_fill(is_gray, 1)).split(1, -3)
    sixths = torch.where(
        red == 0, blue - green, torch.where(green == 0, 2 + red - blue, 4 + green - red)
    )
    return (sixths / 6 + 1) % 1, chroma / value.masked_fill(is_gray, 1), value


def _to_rgb(hue: Tensor, saturation: Tensor, value: Tensor) -> Tensor:
    sixth, fraction = (hue * 6).floor(), (hue * 6).frac()
    # Round the wheel, each channel fades for a sixth, is off for two, returns, and is on for two.
    phase = (sixth + hue.new_tensor([5, 3, 1]).view(3, 1, 1)) % 6
    faded = torch.minimum(phase + fraction, 4 - phase - fraction).clamp(0, 1)
    return (value * (1 - saturation * faded)).clamp(0, 1)


@entry_point
def invert(img: Picture) -> Picture:
    """The negative of the image."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.invert(img)
    return img.new_tensor(white(img.dtype)) - img


@entry_point
def solarize(img: Picture, threshold: float) -> Picture:
    """Invert the values that are at least `threshold`."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.solarize(img, int(np.ceil(threshold)))
    if threshold > white(img.dtype):
        raise ValueError("Threshold should be less than bound of img.")
    return torch.where(img >= threshold, white(img.dtype) - img, img)


@entry_point
def posterize(img: Picture, bits: int) -> Picture:
    """Keep only the highest `bits` of each value's eight."""
    if not 0 <= bits <= 8:
        raise ValueError(f"The number of bits should be between 0 and 8. Got {bits}")
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.posterize(img, bits)
    if img.is_floating_point():
        levels = 1 << bits
        return (img * levels).floor().clamp(0, levels - 1) / levels
    step = (white(img.dtype) + 1) >> bits
    return img // step * step if bits else torch.zeros_like(img)


@entry_point
def autocontrast(img: Picture) -> Picture:
    """Stretch each channel, so that its darkest value is black and its lightest is white."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.autocontrast(img)
    values = img if img.is_floating_point() else img.float()
    low, high = values.amin((-2, -1), keepdim=True), values.amax((-2, -1), keepdim=True)
    stretched = (values - low) * (white(img.dtype) / (high - low))
    return torch.where(low == high, values, stretched).clamp(0, white(img.dtype)).to(img.dtype)


@entry_point
def equalize(img: Picture) -> Picture:
    """Spread each channel's values, so that every level is about equally common."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.equalize(img)
    channels = convert_image_dtype(img, torch.uint8).reshape(-1, *img.shape[-2:])
    result = torch.stack([_equalized(channel) for channel in channels])
    return convert_image_dtype(result.view(img.shape), img.dtype)


def _equalized(channel: Tensor) -> Tensor:
    levels = channel.long()
    counts = levels.flatten().bincount()
    step = int(counts[:-1].sum()) // 255  # pixels to a level, leaving the lightest out
    if step == 0:
        return channel
    darker = counts.cumsum(0) - counts
    return ((darker + step // 2) // step).clamp(max=255).byte()[levels]
