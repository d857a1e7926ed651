"""`image`: a tensor of pixels, or a batch of them, as the image that it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._core.dtypes import Kind
from .._core.shape import Shape
from .._kernels.quiet import quietly
from ._blocks import Block, Caption, Column, Note, Row, Variants
from ._colors import PINK
from ._names import subjects_for
from ._numerals import plain_apart
from ._picture import Picture
from ._raster import (
    SHADES,
    Raster,
    Statistics,
    block_for,
    folded,
    lines_of,
    png,
    shown_size,
    sized,
    statistics_of,
)
from ._subject import Subject, explains_undrawable, subscripted, unravel

if TYPE_CHECKING:
    from ._subject import AnyTensor

_CHANNELS = {1: "grey", 3: "red, green and blue", 4: "red, green, blue and opacity"}
_MOST_IMAGES, _MOST_PRINTED = 32, 4
_MOST_BYTES = 120_000  # of PNG, which grows by a third in HTML
_LONGEST_SIDE, _TILE_SIDE = 512, 112  # on the page


@explains_undrawable
def image(t: AnyTensor, *, labels: Sequence[str] | None = None) -> Picture:
    """Draw an image of shape (H, W) or (C, H, W), or a batch of shape (N, C, H, W).

    1 channel is grey, 3 are RGB and 4 are RGBA. With any other number, as in a feature map, each
    channel is a grey image. Floats from 0 to 1 and integers from 0 to 255 are drawn as they are,
    and others are stretched to fit.

    >>> digit = torch.eye(28)
    >>> print(torch.viz.image(digit))  # doctest: +ELLIPSIS
    digit: shape (28, 28), min 0, max 1, mean 0.0357, NaN 0, inf 0
    ...
    """
    [subject] = subjects_for("image", labels, t=t)
    return Picture(f"Image of {subject.name}", *_image_blocks(subject))


@quietly
def _image_blocks(subject: Subject) -> list[Block]:
    shape, values = subject.shape, subject.values()
    has_channels = _has_channels(subject)
    statistics = statistics_of(values)
    heading = subject.heading(*statistics.facts())
    if not values.size:
        return [heading, Note("No elements: one of its sizes is 0.")]
    images = values if has_channels else values[..., None, :, :]
    total = math.prod(images.shape[:-3])
    outers = [unravel(n, images.shape[:-3]) for n in range(min(total, _MOST_IMAGES))]
    black, white = _range_of(subject, statistics)

    def levels(outer: Shape, block: Shape) -> np.ndarray:
        """The mean of each block, from 0 for black to 1 for white."""
        pixels = images[outer].astype(np.result_type(values.dtype, np.float32), copy=False)
        areas = folded(np.add, np.broadcast_to(np.float32(1), shape[-2:]), block)
        levels: np.ndarray = (folded(np.add, pixels, block) / areas - black) / (white - black)
        return levels

    size = shown_size(
        shape[-2:], _TILE_SIDE if total > 1 else max(256, min(max(shape), _LONGEST_SIDE))
    )
    step = max(block_for(shape, size))
    while True:
        files = [png(_as_bytes(levels(outer, (step, step)))) for outer in outers]
        if (excess := sum(map(len, files)) / _MOST_BYTES) <= 1:
            break
        step = max(step + 1, round(step * math.sqrt(excess)))
    text_step = max(block_for(shape, (28, 40) if total == 1 else (14, 20)))

    def draw(outer: Shape, file: bytes) -> Block:
        brightness = np.nan_to_num(levels(outer, (text_step, text_step))[:3].mean(0))
        shades = np.array(list(SHADES))[np.rint(brightness.clip(0, 1) * 4).astype(int)]
        raster = Raster(file, size, subscripted(subject.name, outer), lines_of(shades, 2))
        return Column([Caption(subscripted("", outer)), raster]) if outer else raster

    tiles = list(map(draw, outers, files))
    channels = _CHANNELS[images.shape[-3]]
    why = "{} is black and {} is white.".format(*plain_apart([black, white]))
    if images.shape[-3] > 1:
        why = f"The channels are {channels}. {why}"
    elif len(shape) > 2 and not has_channels:
        why = f"Each of the {shape[-3]} channels is drawn in grey. {why}"
    flaws = " Pink marks a NaN or an infinity." * bool(statistics.nans + statistics.infinities)

    def form(some: Sequence[Block], step: int, unit: str, note: str) -> Block:
        if step > 1:
            note += f" Scaled down: each {unit} is the mean of {sized((step, step))} pixels."
        if len(some) < total:
            note += f" Elided: the first {len(some)} of {total:,} images are drawn."
        return Column([Row(some, gap=8), Note(note)], is_roomy=True)

    drawn = form(tiles, step, "dot", why + flaws)
    printed = form(tiles[:_MOST_PRINTED], text_step, "mark", f"{why} Brighter is more ink.")
    return [heading, Variants(drawn, printed)]


def _has_channels(subject: Subject) -> bool:
    """Whether the dim before the rows holds the channels of one image."""
    shape = subject.shape
    if not 2 <= len(shape) <= 4:
        raise ValueError(
            f"viz.image(): expected a shape (H, W), (C, H, W) or (N, C, H, W), but {subject.name} "
            f"has shape {shape}. Reshape it, or try viz.heatmap({subject.name})."
        )
    if len(shape) > 2 and shape[-3] not in _CHANNELS and shape[-1] in (1, 3, 4) and shape[-2] > 4:
        order = "2, 0, 1" if len(shape) == 3 else "0, 3, 1, 2"
        raise ValueError(
            f"viz.image(): {subject.name} has shape {shape}, with its channels last. They come "
            f"before the rows here: draw {subject.name}.permute({order})."
        )
    return len(shape) > 2 and shape[-3] in _CHANNELS


def _range_of(subject: Subject, statistics: Statistics) -> tuple[float, float]:
    """The numbers that are black and white."""
    low, high = float(statistics.low), float(statistics.high)
    if low >= 0 and high <= 1:
        return 0, 1
    if subject.dtype._kind is Kind.INTEGER and low >= 0 and high <= 255:
        return 0, 255
    return (low, high) if low < high else (min(low, 0), max(high, 0))


def _as_bytes(levels: np.ndarray) -> np.ndarray:
    """(C, H, W) levels as (H, W, C) bytes."""
    pixels: np.ndarray = np.rint(np.moveaxis(levels, 0, -1).clip(0, 1) * 255).astype(np.uint8)
    if (flawed := ~np.isfinite(levels).all(0)).any():
        pixels = pixels.repeat(3, -1) if len(levels) == 1 else pixels
        pixels[flawed] = (*PINK, 255)[: pixels.shape[-1]]
    return pixels
