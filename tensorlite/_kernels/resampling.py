"""Resizing along one dim: which old elements each new one blends, and with what weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._core.devices import device_of, move
from .last_bits.fused import fused32


class Taps(NamedTuple):
    """Both arrays have a column for each new element, which is the sum down that column."""

    sources: np.ndarray
    weights: np.ndarray


def _cubic(distance: np.ndarray, a: float) -> np.ndarray:
    """Keys' cubic. `a` is its slope at a distance of 1."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    far = ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a
    return np.where(distance < 1, near, np.where(distance < 2, far, 0))


# For antialiasing: how far each mode's filter reaches, and its weight at a distance.
_FILTERS: dict[str, tuple[int, Callable[[np.ndarray], np.ndarray]]] = {
    "bilinear": (1, lambda distance: (1 - distance).clip(0)),
    "bicubic": (2, lambda distance: _cubic(distance, -0.5)),
    "lanczos": (3, lambda distance: np.sinc(distance) * np.sinc(distance / 3) * (distance < 3)),
}


def nearest_sources(
    size: int, count: int, step: float, is_exact: bool, dtype: np.dtype, is_fused: bool
) -> np.ndarray:
    """For each of `count` new elements, `step` apart among `size` old ones, the one it copies.

    A place exactly between two of them may round to either. `dtype` and `is_fused` say how.
    """
    index, step = np.arange(count, dtype=dtype) + 0.5 * is_exact, float(dtype.type(step))
    places = fused32(index, step, -0.5) + 0.5 if is_fused else (index * step).astype(np.float32)
    sources: np.ndarray = np.minimum(places.astype(np.int64), size - 1)
    return sources


def places_of(count: int, step: float, align_corners: bool, dtype: np.dtype) -> np.ndarray:
    """Where the new elements lie, if the old ones lie at 0, 1, 2 and so on."""
    index = np.arange(count, dtype=dtype)
    places: np.ndarray = index * step if align_corners else (index + 0.5) * step - 0.5
    return places


def linear_taps(size: int, places: np.ndarray) -> Taps:
    """The two neighbours of each place."""
    below = places.astype(np.int64).clip(0, size - 1)
    share = (places - below.astype(places.dtype)).clip(0, 1)
    return Taps(np.stack([below, np.minimum(below + 1, size - 1)]), np.stack([1 - share, share]))


def cubic_taps(size: int, places: np.ndarray) -> Taps:
    """The four neighbours of each place. Beyond the edge, the last element repeats."""
    below = np.minimum(np.floor(places), size - 1)
    offsets = np.arange(-1, 3, dtype=places.dtype)[:, None]
    weights = _cubic(np.abs((places - below).clip(0, 1) - offsets), -0.75)
    return Taps((below + offsets).astype(np.int64).clip(0, size - 1), weights)


def antialiased_taps(size: int, count: int, step: float, mode: str, dtype: np.dtype) -> Taps:
    """A filter that widens as the image shrinks, so that every old element counts."""
    reach, weight_at = _FILTERS[mode]
    width = max(step, 1.0)
    centres = (np.arange(count, dtype=dtype) + 0.5) * step
    starts, ends = (
        (centres + side * reach * width + 0.5).astype(np.int64).clip(0, size) for side in (-1, 1)
    )
    sources = starts + np.arange((ends - starts).max())[:, None]
    distances = np.abs(sources.astype(dtype) - centres + 0.5) * (1 / width)
    weights = weight_at(distances) * (sources < ends)
    return Taps(np.minimum(sources, ends - 1), weights / weights.sum(0))


def blend_bytes(images: np.ndarray, axis: int, taps: Taps) -> np.ndarray:
    """Apply `taps` to uint8 pixels in fixed point, with 16-bit weights, as PyTorch does."""
    sources, weights = taps.sources, taps.weights.copy()
    for tap in reversed(range(1, len(sources))):  # a repeated source is rounded as one weight
        is_repeat = sources[tap] == sources[tap - 1]
        weights[tap - 1] += weights[tap] * is_repeat
        weights[tap] *= ~is_repeat
    bits = next((n for n in range(22) if weights.max() * 2 ** (n + 1) + 0.5 >= 2**15), 22)
    whole = (weights * 2**bits + np.copysign(0.5, weights)).astype(np.int32)
    whole = whole.reshape(*whole.shape, *[1] * (images.ndim - axis - 1))
    device = device_of(images)
    total = sum(
        images.take(move(source.astype(np.intp), device), axis) * move(weight, device)
        for source, weight in zip(sources, whole, strict=True)
    )
    pixels: np.ndarray = ((total + 2 ** (bits - 1)) >> bits).clip(0, 255)
    return pixels.astype(np.uint8)
