"""Sliding windows over images of shape (N, C, *sizes): what convolution and pooling are made of.

An "image" has any number of dims: one for a sequence, three for a volume.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from operator import mul
from typing import NamedTuple

import numpy as np

from .._core.devices import array_module, device_of
from .._core.shape import Shape
from .threads import for_each

# In elements: the windows of a run of images should stay in a core's own cache.
_RUN_SIZE = 1 << 18
# But a matrix product with fewer windows than this spends its time on reading the filters.
_FEWEST_WINDOWS = 512


class Grid(NamedTuple):
    """Where the windows lie. Each field has a number for each dim of the image."""

    image: Shape
    kernel: Shape
    stride: Shape
    padding: Shape
    dilation: Shape
    output: Shape  # how many windows there are

    @property
    def rank(self) -> int:
        """How many dims the image has."""
        return len(self.image)

    @property
    def padded(self) -> Shape:
        """The size of the image with the border that the windows reach into."""
        return tuple(
            max(size + pad, (count - 1) * stride + (kernel - 1) * dilation + 1)
            for size, kernel, stride, pad, dilation, count in zip(*self, strict=True)
        )

    def inside(self, padded: np.ndarray) -> np.ndarray:
        """The part of a padded array that is the image."""
        spans = [slice(pad, pad + size) for pad, size in zip(self.padding, self.image, strict=True)]
        return padded[(slice(None),) * (padded.ndim - self.rank) + tuple(spans)]


def make_grid(
    image: Shape, kernel: Shape, stride: Shape, padding: Shape, dilation: Shape, ceil: bool = False
) -> Grid:
    """Place as many windows as fit. With `ceil`, the last may hang over the far edge."""
    output = []
    for size, width, step, border, gap in zip(
        image, kernel, stride, padding, dilation, strict=True
    ):
        room = size + 2 * border - (width - 1) * gap - 1
        count = (room + (step - 1 if ceil else 0)) // step + 1
        starts_in_border = ceil and (count - 1) * step >= size + border
        output.append(count - starts_in_border)
    return Grid(image, kernel, stride, padding, dilation, tuple(output))


def transposed_grid(
    output: Shape, kernel: Shape, stride: Shape, padding: Shape, dilation: Shape, extra: Shape
) -> Grid:
    """The grid with this many windows: on the smallest image that holds them, plus `extra`."""
    image = tuple(
        (count - 1) * step + (width - 1) * gap + 1 - 2 * border + more
        for count, width, step, border, gap, more in zip(
            output, kernel, stride, padding, dilation, extra, strict=True
        )
    )
    return Grid(image, kernel, stride, padding, dilation, output)


def window_view(padded: np.ndarray, grid: Grid) -> np.ndarray:
    """`windows` for images that have their border already. It can be written through."""
    outer, steps = padded.strides[: -grid.rank], padded.strides[-grid.rank :]
    view: np.ndarray = array_module(device_of(padded)).lib.stride_tricks.as_strided(
        padded,
        (*padded.shape[: -grid.rank], *grid.kernel, *grid.output),
        (*outer, *map(mul, steps, grid.dilation), *map(mul, steps, grid.stride)),
    )
    return view


def windows(images: np.ndarray, grid: Grid, border: float = 0) -> np.ndarray:
    """A view of shape (N, C, *kernel, *output): for each tap of the kernel, what it meets."""
    size = grid.padded
    if size == grid.image:
        return window_view(images, grid)
    padded = np.full_like(images, border, shape=(*images.shape[: -grid.rank], *size), order="C")
    grid.inside(padded)[...] = images
    return window_view(padded, grid)


def copy_windows(view: np.ndarray) -> np.ndarray:
    """A view of windows as a row-major array. It is the view itself if that is one already."""
    if view.flags.c_contiguous:
        return view
    if type(view) is np.ndarray and view.strides[-1] == view.itemsize:
        # Rows are short, and NumPy copies them sooner as single elements than in a loop each.
        return view.view(f"V{view.shape[-1] * view.itemsize}").copy().view(view.dtype)
    return view.copy()


def overlap_add(patches: np.ndarray, grid: Grid) -> np.ndarray:
    """The transpose of `windows`: add each window's values back where they came from."""
    outer = patches.shape[: -2 * grid.rank]
    padded = np.zeros_like(patches, shape=(*outer, *grid.padded), order="C")
    places, everywhere = window_view(padded, grid), (slice(None),) * len(outer)
    for tap in product(*map(range, grid.kernel)):
        place = places[everywhere + tap]
        place += patches[everywhere + tap]
    return grid.inside(padded)


def runs_of(images: np.ndarray, grid: Grid, channels: int) -> list[slice]:
    """Cut a batch into runs whose windows are small enough to work on at once."""
    if type(images) is not np.ndarray:
        return [slice(None)]
    count = max(_RUN_SIZE // max(channels * math.prod(grid.kernel), 1), _FEWEST_WINDOWS)
    step = max(count // math.prod(grid.output), 1)
    return [slice(start, start + step) for start in range(0, len(images), step)]


def by_runs(work: Callable[[slice], object], images: np.ndarray, grid: Grid) -> None:
    """Call `work` on each run of `images`, on all threads."""
    for_each(work, runs_of(images, grid, images.shape[1]))
