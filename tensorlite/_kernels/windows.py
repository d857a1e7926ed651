"""Sliding windows over images of shape (N, C, H, W): what convolution and pooling are made of."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from .._core.devices import array_module, device_of
from .._core.shape import Shape
from .threads import for_each

# In elements: the windows of a run of images should stay in a core's own cache.
_RUN_SIZE = 1 << 18


class Grid(NamedTuple):
    """Where the windows lie. Each field has a number for the height and one for the width."""

    image: Shape
    kernel: Shape
    stride: Shape
    padding: Shape
    dilation: Shape
    output: Shape  # how many windows there are

    @property
    def padded(self) -> Shape:
        """The size of the image with the border that the windows reach into."""
        return tuple(
            max(size + pad, (count - 1) * stride + (kernel - 1) * dilation + 1)
            for size, kernel, stride, pad, dilation, count in zip(*self, strict=True)
        )

    def inside(self, padded: np.ndarray) -> np.ndarray:
        """The part of a padded array that is the image."""
        (top, left), (height, width) = self.padding, self.image
        return padded[..., top : top + height, left : left + width]


def window_view(padded: np.ndarray, grid: Grid) -> np.ndarray:
    """`windows` for images that have their border already. It can be written through."""
    *outer, down, across = padded.strides
    within = (down * grid.dilation[0], across * grid.dilation[1])
    between = (down * grid.stride[0], across * grid.stride[1])
    view: np.ndarray = array_module(device_of(padded)).lib.stride_tricks.as_strided(
        padded, (*padded.shape[:-2], *grid.kernel, *grid.output), (*outer, *within, *between)
    )
    return view


def windows(images: np.ndarray, grid: Grid, border: float = 0) -> np.ndarray:
    """A view of shape (N, C, kernel height, kernel width, windows down, windows across)."""
    size = grid.padded
    if size == grid.image:
        return window_view(images, grid)
    padded = np.full_like(images, border, shape=(*images.shape[:-2], *size), order="C")
    grid.inside(padded)[...] = images
    return window_view(padded, grid)


def overlap_add(patches: np.ndarray, grid: Grid) -> np.ndarray:
    """The transpose of `windows`: add each window's values back where they came from."""
    padded = np.zeros_like(patches, shape=(*patches.shape[:-4], *grid.padded), order="C")
    places = window_view(padded, grid)
    for row, column in product(*map(range, grid.kernel)):
        place = places[..., row, column, :, :]
        place += patches[..., row, column, :, :]
    return grid.inside(padded)


def runs_of(images: np.ndarray, grid: Grid, channels: int) -> list[slice]:
    """Cut a batch into runs whose windows are small enough to work on at once."""
    if type(images) is not np.ndarray:
        return [slice(None)]
    per_image = channels * grid.kernel[0] * grid.kernel[1] * grid.output[0] * grid.output[1]
    step = max(_RUN_SIZE // max(per_image, 1), 1)
    return [slice(start, start + step) for start in range(0, len(images), step)]


def by_runs(work: Callable[[slice], object], images: np.ndarray, grid: Grid) -> None:
    """Call `work` on each run of `images`, on all threads."""
    for_each(work, runs_of(images, grid, images.shape[1]))
