"""Convolution and its two gradients. Each is one matrix product with the images' windows."""

from __future__ import annotations

import math

import numpy as np

from .matmul import multiply
from .windows import Grid, overlap_add, runs_of, windows


def _columns(images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """For each image and group, a matrix with one window in each column."""
    depth = images.shape[1] // groups * math.prod(grid.kernel)
    return windows(images, grid).reshape(len(images), groups, depth, math.prod(grid.output))


def _by_group(maps: np.ndarray, groups: int) -> np.ndarray:
    count, channels, height, width = maps.shape
    return maps.reshape(count, groups, channels // groups, height * width)


def _as_matrices(filters: np.ndarray, groups: int) -> np.ndarray:
    return filters.reshape(groups, len(filters) // groups, math.prod(filters.shape[1:]))


def convolve(
    images: np.ndarray, filters: np.ndarray, grid: Grid, groups: int, bias: np.ndarray | None = None
) -> np.ndarray:
    """Each filter's dot product with each window, plus its bias."""
    maps = np.empty_like(images, shape=(len(images), len(filters), *grid.output), order="C")
    matrices = _as_matrices(filters, groups)
    for run in runs_of(images, grid, images.shape[1]):
        part = multiply(matrices, _columns(images[run], grid, groups)).reshape(maps[run].shape)
        if bias is None:
            maps[run] = part
        else:
            np.add(part, bias[:, None, None], out=maps[run])
    return maps


def image_gradient(grad: np.ndarray, filters: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s images."""
    channels = filters.shape[1] * groups
    images = np.empty_like(grad, shape=(len(grad), channels, *grid.image), order="C")
    matrices = _as_matrices(filters, groups).swapaxes(1, 2)
    for run in runs_of(grad, grid, channels):
        columns = multiply(matrices, _by_group(grad[run], groups))
        patches = columns.reshape(len(columns), channels, *grid.kernel, *grid.output)
        images[run] = overlap_add(patches, grid)
    return images


def filter_gradient(grad: np.ndarray, images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s filters."""
    shape = (grad.shape[1], images.shape[1] // groups, *grid.kernel)
    filters = np.zeros_like(grad, shape=shape, order="C")
    for run in runs_of(images, grid, images.shape[1]):
        columns = _columns(images[run], grid, groups)
        filters += (
            multiply(_by_group(grad[run], groups), columns.swapaxes(2, 3)).sum(0).reshape(shape)
        )
    return filters
