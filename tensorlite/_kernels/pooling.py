"""The largest element of each window, and where it is."""

from __future__ import annotations

import math

import numpy as np

from .._core.devices import device_of, move
from .._core.shape import Shape
from . import wasm
from .windows import Grid, by_runs, copy_windows, windows


def _lowest(dtype: np.dtype) -> float:
    return -math.inf if dtype.kind == "f" else int(np.iinfo(dtype).min)


def _stacked(images: np.ndarray, grid: Grid, border: float = 0) -> np.ndarray:
    """The windows with their elements down axis 0, where reductions are fastest."""
    view = np.moveaxis(windows(images, grid, border), (0, 1), (grid.rank, grid.rank + 1))
    return copy_windows(view).reshape(math.prod(grid.kernel), *images.shape[:2], *grid.output)


def _winners(candidates: np.ndarray, largest: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
    """Which candidate along axis 0 is the first maximum, or the last NaN."""
    count = len(candidates)
    ranks = np.arange(count, dtype=np.min_scalar_type(count))
    ranks = move(ranks, device_of(candidates)).reshape(count, *[1] * largest.ndim)
    is_largest = candidates == largest
    if allowed is not None:
        is_largest &= allowed
    first: np.ndarray = count - 1 - (is_largest * ranks[::-1]).max(0)
    is_nan = np.isnan(largest)
    if is_nan.any():
        first = np.where(is_nan, (np.isnan(candidates) * ranks).max(0), first)
    return first


def window_maxima(
    images: np.ndarray, grid: Grid, locate: bool
) -> tuple[np.ndarray, np.ndarray | None]:
    """Each window's maximum and, if asked, its position in the flattened image."""
    if wasm.IN_BROWSER and wasm.suits(images):
        from .wasm import maxima as by_simd

        pixels = np.arange(math.prod(grid.image)).reshape(1, 1, *grid.image)
        if found := by_simd.window_maxima(images, _stacked(pixels, grid, -1)[:, 0, 0]):
            return found[0], found[1] if locate else None
    shape, device = (*images.shape[:2], *grid.output), device_of(images)
    maxima = np.empty_like(images, shape=shape, order="C")
    positions = np.empty_like(maxima, dtype=np.int64) if locate else None
    corners = move(_lattice(grid.image, grid.output, grid.stride, grid.padding), device)
    steps = move(_lattice(grid.image, grid.kernel, grid.dilation, (0,) * grid.rank).ravel(), device)
    allowed = None
    if locate and grid.padded != grid.image:  # the border must not win a tie
        allowed = _stacked(move(np.ones((1, 1, *grid.image), bool), device), grid)

    def pool(run: slice) -> None:
        candidates = _stacked(images[run], grid, _lowest(images.dtype))
        candidates.max(0, out=maxima[run])
        if positions is not None:
            np.add(steps.take(_winners(candidates, maxima[run], allowed)), corners, positions[run])

    by_runs(pool, images, grid)
    return maxima, positions


def _lattice(image: Shape, counts: Shape, steps: Shape, margins: Shape) -> np.ndarray:
    """The flat positions in an image of a lattice that starts `margins` before its corner."""
    flat = np.zeros((), np.int64)
    for size, count, step, margin in zip(image, counts, steps, margins, strict=True):
        flat = flat[..., None] * size + (np.arange(count, dtype=np.int64) * step - margin)
    return flat


def listed_maxima(pixels: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`window_maxima` along the last dim, for windows whose positions are the rows of `members`."""
    candidates = np.moveaxis(pixels.take(members.astype(np.intp), -1), -1, 0)
    maxima = candidates.max(0)
    starts = move(np.arange(len(members)) * members.shape[1], device_of(pixels))
    return maxima, members.take(starts + _winners(candidates, maxima, None).astype(np.intp))


def window_sums(images: np.ndarray, grid: Grid) -> np.ndarray:
    """Each window's sum."""
    sums = np.empty_like(images, shape=(*images.shape[:2], *grid.output), order="C")
    by_runs(lambda run: _stacked(images[run], grid).sum(0, out=sums[run]), images, grid)
    return sums


def adaptive_windows(size: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Cover `size` elements with `count` windows: their positions, a row each, and their lengths.

    A window that is shorter than the longest repeats its last position.
    """
    index = np.arange(count, dtype=np.int64)
    starts, ends = index * size // max(count, 1), -(-(index + 1) * size // max(count, 1))
    reach = np.arange((ends - starts).max(initial=1))
    return np.minimum(starts[:, None] + reach, ends[:, None] - 1), ends - starts


def adaptive_members(image: Shape, counts: Shape) -> np.ndarray:
    """`adaptive_windows` in every dim at once: the flat positions of each window, a row each."""
    members = np.zeros((1, 1), np.int64)
    for size, count in zip(image, counts, strict=True):
        line, _ = adaptive_windows(size, count)
        shape = (len(members) * count, members.shape[1] * line.shape[1])
        members = (members[:, None, :, None] * size + line[:, None]).reshape(shape)
    return members
