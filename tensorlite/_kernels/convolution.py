"""Convolution, which is one matrix product with the images' windows, and its two gradients."""

from __future__ import annotations

import math

import numpy as np

from .matmul import matrix_product
from .windows import Grid, copy_windows, overlap_add, runs_of, window_view, windows

# With no more channels than this, rows of pixels are the longer runs to add along.
_FEW_CHANNELS = 4


def _columns(images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """For each group, a matrix with one window in each column, image after image."""
    depth = images.shape[1] // groups * math.prod(grid.kernel)
    view = np.moveaxis(windows(images, grid), 0, grid.rank + 1)
    return copy_windows(view).reshape(groups, depth, len(images) * math.prod(grid.output))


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
        part = part.reshape(len(filters), len(maps[run]), *grid.output).swapaxes(0, 1)
        if bias is None:
            maps[run] = part
        else:
            np.add(part, bias.reshape(-1, *[1] * grid.rank), out=maps[run])
    return maps


def image_gradient(grad: np.ndarray, filters: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s images, which is also the transposed convolution."""
    channels = groups * filters.shape[1]
    images = np.empty_like(grad, shape=(len(grad), channels, *grid.image), order="C")
    if channels <= _FEW_CHANNELS:
        spread, weights = _spread_by_rows, _as_matrices(filters, groups).swapaxes(1, 2)
    else:
        by_group = filters.reshape(groups, len(filters) // groups, *filters.shape[1:])
        spread, weights = _spread_by_channels, np.moveaxis(by_group, (0, 1, 2), (-3, -2, -1)).copy()
    for run in runs_of(grad, grid, channels):
        images[run] = spread(grad[run], weights, grid, groups)
    return images


def _spread_by_rows(grad: np.ndarray, weights: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """Find each window's gradient, and add the windows up."""
    patches = matrix_product(weights, _by_group(grad, groups))
    channels = groups * weights.shape[1] // math.prod(grid.kernel)
    return overlap_add(patches.reshape(len(grad), channels, *grid.kernel, *grid.output), grid)


def _spread_by_channels(
    grad: np.ndarray, weights: np.ndarray, grid: Grid, groups: int
) -> np.ndarray:
    """Let each tap of the filters add its share through a view of sums with their channels last."""
    count, (outputs, depth) = len(grad), weights.shape[-2:]
    pixels = _by_group(grad, groups).transpose(1, 0, 3, 2).reshape(groups, -1, outputs)
    sums = np.zeros_like(grad, shape=(count, *grid.padded, groups, depth), order="C")
    view = window_view(np.moveaxis(sums, (-2, -1), (0, 1)), grid)
    # To (*kernel, groups, count, *output, depth).
    places = np.moveaxis(view, (0, 2, 1), (grid.rank, grid.rank + 1, -1))
    for tap in np.ndindex(grid.kernel):
        place = places[tap]
        place += matrix_product(pixels, weights[tap]).reshape(place.shape)
    return grid.inside(np.moveaxis(sums.reshape(count, *grid.padded, groups * depth), -1, 1))


def filter_gradient(grad: np.ndarray, images: np.ndarray, grid: Grid, groups: int) -> np.ndarray:
    """The gradient of `convolve`'s filters."""
    shape = (grad.shape[1], images.shape[1] // groups, *grid.kernel)
    filters = np.zeros_like(grad, shape=shape, order="C")
    matrices = _as_matrices(filters, groups)
    for run in runs_of(images, grid, images.shape[1]):
        columns = _columns(images[run], grid, groups)
        by_filter = grad[run].swapaxes(0, 1).reshape(*matrices.shape[:2], columns.shape[2])
        matrices += matrix_product(by_filter, columns.swapaxes(1, 2))
    return filters
