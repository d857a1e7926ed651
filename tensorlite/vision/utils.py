"""Showing a batch of images as one picture."""

from __future__ import annotations

import os
from typing import Any, BinaryIO

import tensorlite as torch

from .. import Tensor
from .._core.naming import refusing as _refusing
from .._core.tracebacks import entry_point
from .._files.atomic import PathLike, replacing
from ._pillow import from_array

__all__ = ["make_grid", "save_image"]


@torch.no_grad()
def make_grid(
    tensor: Tensor | list[Tensor],
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: tuple[float, float] | None = None,
    scale_each: bool = False,
    pad_value: float = 0.0,
) -> Tensor:
    """Lay a batch (N, C, H, W) out as one image, with `nrow` images in each row.

    Grey images get three channels. `normalize` maps `value_range` to the range from 0 to 1. By
    default that is the range of the batch's values, or with `scale_each` of each image's.

    >>> make_grid(torch.ones(3, 1, 1, 1), nrow=2, padding=1)[0].int()
    tensor([[0, 0, 0, 0, 0],
            [0, 1, 0, 1, 0],
            [0, 0, 0, 0, 0],
            [0, 1, 0, 0, 0],
            [0, 0, 0, 0, 0]], dtype=torch.int32)
    """
    if not isinstance(tensor, (Tensor, list)):
        raise TypeError(f"tensor or list of tensors expected, got {type(tensor)}")
    batch = torch.stack(tensor) if isinstance(tensor, list) else tensor
    if batch.ndim not in (2, 3, 4) or not batch.numel():
        raise ValueError(
            f"expected an image or a batch (N, C, H, W), got shape {list(batch.shape)}"
        )
    if nrow < 1:
        raise ValueError(f"nrow must be at least 1, got {nrow}")
    batch = batch[(None,) * (4 - batch.ndim)]
    if batch.shape[1] == 1:
        batch = batch.repeat(1, 3, 1, 1)
    if normalize and scale_each:
        batch = torch.stack([_normalized(image, value_range) for image in batch])
    elif normalize:
        batch = _normalized(batch, value_range)
    count, channels, height, width = batch.shape
    if count == 1:
        return batch[0]

    columns = min(nrow, count)
    rows = -(-count // columns)
    down, across = height + padding, width + padding
    grid = batch.new_full((channels, rows * down + padding, columns * across + padding), pad_value)
    for place, image in enumerate(batch):
        top, left = place // columns * down + padding, place % columns * across + padding
        grid[:, top : top + height, left : left + width] = image
    return grid


def _normalized(images: Tensor, value_range: tuple[float, float] | None) -> Tensor:
    low, high = value_range or (float(images.min()), float(images.max()))
    return (images.clamp(low, high) - low) / max(high - low, 1e-5)


@entry_point
def save_image(
    tensor: Tensor | list[Tensor], fp: PathLike | BinaryIO, format: str | None = None, **kwargs: Any
) -> None:
    """Save an image, or `make_grid(tensor, **kwargs)` of a batch. Values run from 0 to 1.

    The suffix of the file's name gives the format. An old file is replaced only by a whole new one.
    """
    grid = make_grid(tensor, **kwargs)
    if not grid.is_floating_point():
        raise RuntimeError(
            f"save_image needs floats from 0 to 1, but got {grid.dtype}: divide bytes by 255"
        )
    levels = (grid * 255 + 0.5).clamp(0, 255).permute(1, 2, 0).to("cpu", torch.uint8)
    image = from_array(levels.numpy())
    if not isinstance(fp, (str, os.PathLike)):
        image.save(fp, format)
        return
    from PIL.Image import registered_extensions

    suffix = os.path.splitext(fp)[1].lower()
    if not (format := format or registered_extensions().get(suffix)):
        raise ValueError(f"unknown file extension: {suffix}")
    with replacing(fp) as file:
        image.save(file, format)


__getattr__ = _refusing(__name__)
