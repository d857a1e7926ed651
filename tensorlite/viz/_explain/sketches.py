"""Stand-ins for an op's picture that take little HTML, so that every row of a page can unfold."""

from __future__ import annotations

import math
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from ..._core.devices import CPU, move
from ..._core.layout import Layout
from .._blocks import tag
from .._colors import BLUE, GRAY, LINE, ORANGE, PINK
from .._numerals import plain
from .._raster import png, shown_size, statistics_of
from .tensors import core_of, numbers_of

if TYPE_CHECKING:
    from .tensors import Operand

_SIDE, _SHOWN_SIDE = 32, 128  # in elements, and on the page
_STEPS = 5  # of colour, on each side of 0
_PALETTE = np.array(
    [
        *[(*(BLUE if n < 0 else ORANGE), 8 + 48 * abs(n)) for n in range(-_STEPS, _STEPS + 1)],
        (*GRAY, 150),  # infinite
        (*PINK, 255),  # NaN
    ],
    np.uint8,
)


def in_words(name: str, tensor: Operand) -> str:
    """The range of a tensor's numbers."""
    facts = statistics_of(move(numbers_of(tensor), CPU))
    parts = [f"{facts.nans:,} NaN"] * bool(facts.nans)
    parts += [f"{facts.infinities:,} infinite"] * bool(facts.infinities)
    if facts.low <= facts.high:
        parts.insert(0, f"from {plain(facts.low)} to {plain(facts.high)}, mean {plain(facts.mean)}")
    return escape(f"{name}: {', '.join(parts) or 'no elements'}")


def in_thumbnails(inputs: Sequence[tuple[str, Operand]], name: str, output: Operand) -> str:
    """A corner of each input and of the result, in colours."""
    figures = [*(_thumbnail(*pair) for pair in inputs), *["→"] * bool(inputs)]
    style = "display:flex;flex-wrap:wrap;align-items:center;gap:16px;margin:4px 0"
    caption = f"{in_words(name, output)}. Orange is positive, blue negative."
    return tag("div", "".join(figures) + _thumbnail(name, output), style) + caption


def _thumbnail(name: str, tensor: Operand) -> str:
    core = core_of(tensor)
    shape = core._shape
    rows, columns = (1, 1, *shape)[-2:]
    strides = (0, 0, *core._layout.strides)[-2:]
    layout = Layout((min(rows, _SIDE), min(columns, _SIDE)), strides, core._layout.offset)
    corner = move(core._on(core._storage, layout, core._dtype)._numbers, CPU).astype(np.float64)
    is_finite = np.isfinite(corner)
    scale = abs(corner[is_finite]).max(initial=0) or 1
    steps = np.where(is_finite, np.rint(corner / scale * _STEPS) + _STEPS, 2 * _STEPS + 1)
    pixels = (steps + np.isnan(corner)).astype(np.uint8)[..., None]
    height, width = shown_size(corner.shape, min(_SHOWN_SIDE, 24 * max(corner.shape)))
    image = (
        f'<img src="data:image/png;base64,{b64encode(png(pixels, _PALETTE)).decode()}" alt="" '
        f'width="{width}" height="{height}" style="height:{height}px;border:1px solid {LINE}">'
    )
    if corner.size < math.prod(shape):
        last = [":" if size <= _SIDE else f":{_SIDE}" for size in shape[-2:]]
        name += f"[{', '.join(['0'] * (len(shape) - 2) + last)}]"
    return tag("div", f"{escape(name)}<br>{image}")
