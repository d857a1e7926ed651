"""Convolution, which is one matrix product with the images' windows, and its two gradients."""

from __future__ import annotations

import math

import numpy as np

from .matmul import matrix_product
from .windows import Grid, copy_windows, runs_of, window_view, windows


def _columns(images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """For each image and group, a matrix with one window in each column."""
    depth = images.shape[1] // groups * math.prod(grid.kernel)
    shape = (len(images), groups, depth, math.prod(grid.output))
    return copy_windows(windows(images, grid)).reshape(shape)


def _by_group(maps: np.ndarray, groups: int) -> np.ndarray:
    count, channels, *sizes = maps.shape
    return maps.reshape(count, groups, channels // groups, math.prod(sizes))


def _as_matrices(filters: np.ndarray, groups: int) -> np.ndarray:
    return filters.reshape(groups, len(filters) // groups, math.prod(filters.shape[1:]))


def convolve(
    images: np.ndarray, filters: np.ndarray, grid: Grid, groups: int, bias: np.ndarray | None = None
) -> np.ndarray:
    """Each filter's dot product with each window, plus its bias."""
    maps = np.empty_like(images, shape=(len(images), len(filters), *grid.output), order="C")
    matrices = _as_matrices(filters, groups)
    for run in runs_of(images, grid, images.shape[1]):
        part = matrix_product(matrices, _columns(images[run], grid, groups))
        part = part.reshape(maps[run].shape)
        if bias is None:
            maps[run] = part
        else:
            np.add(part, bias.reshape(-1, *[1] * grid.rank), out=maps[run])
    return maps


def image_gradient(grad: np.ndarray, filters: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s images: each tap of the filters adds its share through a view.

    The sums are kept with channels last, so that those additions run along whole rows.
    """
    depth, outputs = filters.shape[1], len(filters) // groups
    images = np.empty_like(grad, shape=(len(grad), groups * depth, *grid.image), order="C")
    taps = np.moveaxis(filters, (0, 1), (-2, -1)).copy()
    taps = taps.reshape(*grid.kernel, groups, outputs, depth)
    for run in runs_of(grad, grid, groups * depth):
        count = len(grad[run])
        pixels = _by_group(grad[run], groups).transpose(1, 0, 3, 2).reshape(groups, -1, outputs)
        sums = np.zeros_like(grad, shape=(count, *grid.padded, groups, depth), order="C")
        view = window_view(np.moveaxis(sums, (-2, -1), (0, 1)), grid)
        # To (*kernel, groups, count, *output, depth).
        places = np.moveaxis(view, (0, 2, 1), (grid.rank, grid.rank + 1, -1))
        for tap in np.ndindex(grid.kernel):
            place = places[tap]
            place += matrix_product(pixels, taps[tap]).reshape(place.shape)
        padded = np.moveaxis(sums.reshape(count, *grid.padded, groups * depth), -1, 1)
        images[run] = grid.inside(padded)
    return images


def filter_gradient(grad: np.ndarray, images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s filters."""
    shape = (grad.shape[1], images.shape[1] // groups, *grid.kernel)
    filters = np.zeros_like(grad, shape=shape, order="C")
    transposed = _as_matrices(filters, groups).swapaxes(1, 2)  # BLAS is faster this way round
    for run in runs_of(images, grid, images.shape[1]):
        columns = _columns(images[run], grid, groups)
        transposed += matrix_product(columns, _by_group(grad[run], groups).swapaxes(2, 3)).sum(0)
    return filters
