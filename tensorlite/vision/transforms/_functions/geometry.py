"""Resizing, padding, cropping and flipping."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

import tensorlite as torch

from ...._core.errors import warn
from ...._core.tracebacks import entry_point
from ....nn.functional import interpolate
from .conversion import with_pixels
from .images import (
    Fill,
    Interpolation,
    InterpolationMode,
    Ints,
    Picture,
    as_batch,
    as_mode,
    as_pair,
    fill_values,
    get_dimensions,
    needs_pillow,
    pillow_fill,
    pillow_filter,
    through_floats,
)

PaddingMode = Literal["constant", "edge", "reflect", "symmetric"]


@entry_point
def resize(
    img: Picture,
    size: Ints | None,
    interpolation: Interpolation = InterpolationMode.BILINEAR,
    max_size: int | None = None,
    antialias: bool | None = True,
) -> Picture:
    """Resize to `(height, width)`. One number is the shorter side, and keeps the proportions.

    The longer side is then at most `max_size`. A PIL image is always antialiased.

    >>> resize(torch.zeros(3, 20, 30), 10).shape
    torch.Size([3, 10, 15])
    """
    return resample(img, size, interpolation, max_size, antialias, in_bytes=False)


def resample(
    img: Picture,
    size: Ints | None,
    interpolation: Interpolation,
    max_size: int | None,
    antialias: bool | None,
    in_bytes: bool,
) -> Picture:
    """`resize`. `v2` resizes bytes as they are, which rounds after each of the two passes."""
    mode = as_mode(interpolation).value
    _, *old = get_dimensions(img)
    height, width = _new_size(old[0], old[1], size, max_size)
    if [height, width] == old:
        return img
    if needs_pillow(img):
        if antialias is False:
            warn(
                "Anti-alias option is always applied for PIL Image input. "
                "Argument antialias is ignored."
            )
        return img.resize((width, height), pillow_filter(mode))
    smooths = bool(antialias) and not mode.startswith("nearest")
    change = partial(interpolate, size=(height, width), mode=mode, antialias=smooths)
    return (as_batch if in_bytes and img.dtype is torch.uint8 else through_floats)(img, change)


def _new_size(height: int, width: int, size: Ints | None, max_size: int | None) -> Sequence[int]:
    short, long = sorted((height, width))
    if size is None:
        if max_size is None:
            raise ValueError("max_size must be an integer when size is None")
        short, long = int(max_size * short / long), max_size
    elif isinstance(size, Sequence) and len(size) != 1:
        if max_size is not None:
            raise ValueError("max_size should only be passed if size is the shorter side's length")
        return as_pair(size, "size")
    else:
        wanted, _ = as_pair(size, "size")
        short, long = wanted, int(wanted * long / short)
        if max_size is not None and max_size <= short:
            raise ValueError(f"max_size = {max_size} must be greater than size = {size}")
        if max_size is not None and long > max_size:
            short, long = int(max_size * short / long), max_size
    return (long, short) if width <= height else (short, long)


def four_sides(padding: Ints) -> list[int]:
    """`[left, top, right, bottom]`."""
    sides = list(padding) if isinstance(padding, Sequence) else [padding]
    if len(sides) not in (1, 2, 4):
        raise ValueError(
            "Padding must be an int or a 1, 2, or 4 element tuple, "
            f"not a {len(sides)} element tuple"
        )
    return sides * (4 // len(sides))


@entry_point
def pad(
    img: Picture, padding: Ints, fill: Fill = 0, padding_mode: PaddingMode = "constant"
) -> Picture:
    """Add a border: one width, two (sides, then top and bottom) or (left, top, right, bottom).

    A negative width crops.

    >>> pad(torch.tensor([[[1, 2, 3]]]), (2, 0), padding_mode="symmetric")
    tensor([[[2, 1, 1, 2, 3, 3, 2]]])
    """
    if padding_mode not in ("constant", "edge", "reflect", "symmetric"):
        raise ValueError("Padding mode should be either constant, edge, reflect or symmetric")
    left, top, right, bottom = four_sides(padding)
    _, height, width = get_dimensions(img)
    if padding_mode == "constant":
        return _window(img, -top, -left, top + height + bottom, left + width + right, fill)

    def sources(length: int, before: int, after: int) -> np.ndarray:
        kept = np.arange(max(-before, 0), length + min(after, 0), dtype=np.int64)
        return np.pad(kept, (max(before, 0), max(after, 0)), padding_mode)

    rows, columns = sources(height, top, bottom), sources(width, left, right)
    if needs_pillow(img):
        return with_pixels(img, np.asarray(img)[rows][:, columns])
    return img[..., rows, :][..., columns]


def _window(img: Picture, top: int, left: int, height: int, width: int, fill: Fill) -> Picture:
    """A copy of a rectangle, which has `fill` where it reaches outside the image."""
    if needs_pillow(img):
        from PIL import ImageOps

        border = (-left, -top, left + width - img.width, top + height - img.height)
        return ImageOps.expand(img, border, pillow_fill(fill, img))  # type: ignore[arg-type]
    channels, old_height, old_width = get_dimensions(img)
    result = img.new_empty((*img.shape[:-2], height, width))
    result[...] = img.new_tensor(fill_values(fill, channels)).view(-1, 1, 1)
    inside = img[..., max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    rows = slice(max(-top, 0), max(old_height - top, 0))
    result[..., rows, max(-left, 0) : max(old_width - left, 0)] = inside
    return result


@entry_point
def crop(img: Picture, top: int, left: int, height: int, width: int) -> Picture:
    """A rectangle of the image. What lies outside the image is black.

    >>> crop(torch.arange(6).view(1, 2, 3), 1, 1, 1, 3)
    tensor([[[4, 5, 0]]])
    """
    bottom, right = top + height, left + width
    if needs_pillow(img):
        return img.crop((left, top, right, bottom))
    if top < 0 or left < 0 or bottom > img.shape[-2] or right > img.shape[-1]:
        return _window(img, top, left, height, width, 0)
    return img[..., top:bottom, left:right]


@entry_point
def center_crop(img: Picture, output_size: Ints) -> Picture:
    """The middle of the image, `(height, width)` or a square. A smaller image gets a border."""
    _, *old = get_dimensions(img)
    height, width = as_pair(output_size, "output_size")
    top, left = (
        round(spare / 2) if spare >= 0 else -(-spare // 2)
        for spare in (old[0] - height, old[1] - width)
    )
    return crop(img, top, left, height, width)


@entry_point
def resized_crop(
    img: Picture,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Ints,
    interpolation: Interpolation = InterpolationMode.BILINEAR,
    antialias: bool | None = True,
) -> Picture:
    """`crop`, then `resize`."""
    return resize(crop(img, top, left, height, width), size, interpolation, antialias=antialias)


@entry_point
def hflip(img: Picture) -> Picture:
    """Swap left and right."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.mirror(img)
    return img.flip(-1)


@entry_point
def vflip(img: Picture) -> Picture:
    """Swap top and bottom."""
    if needs_pillow(img):
        from PIL import ImageOps

        return ImageOps.flip(img)
    return img.flip(-2)
