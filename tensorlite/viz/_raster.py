"""What `heatmap` and `image` share: a tensor's statistics, and pixels as a block of a picture."""

from __future__ import annotations

import math
import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from .._core.shape import Shape
from ._blocks import tag
from ._colors import LINE
from ._numerals import plain_apart
from ._style import Links

SHADES = " ░▒▓█"
_CHUNK = 2**16  # elements that are read at a time


class Statistics(NamedTuple):
    """The lowest, highest and mean of the finite elements, and how many others there are."""

    low: float
    high: float
    mean: float
    nans: int
    infinities: int

    def facts(self) -> list[tuple[str, object]]:
        """As a heading lists them."""
        texts = plain_apart([self.low, self.high, self.mean])
        facts = zip(("min", "max", "mean"), texts, strict=True) if self.low <= self.high else ()
        return [*facts, ("NaN", f"{self.nans:,}"), ("inf", f"{self.infinities:,}")]


def statistics_of(values: np.ndarray) -> Statistics:
    """Read every element once, with little memory."""
    low, high, share, count, nans = math.inf, -math.inf, 0.0, 0, 0
    with np.nditer(
        values, ["external_loop", "buffered", "zerosize_ok"], buffersize=_CHUNK
    ) as parts:
        for part in map(np.asarray, parts):
            is_finite = np.isfinite(part)
            finite = part if is_finite.all() else part[is_finite]
            if finite.size < part.size:
                nans += int(np.count_nonzero(np.isnan(part)))
            if finite.size:
                low, high = min(low, finite.min().item()), max(high, finite.max().item())
                share += float(finite.sum(dtype=np.float64)) / values.size
                count += finite.size
    mean = share * values.size / count if count else math.nan
    return Statistics(low, high, mean, nans, values.size - count - nans)


def block_for(shape: Shape, most: Shape) -> tuple[int, int]:
    """How many rows and columns make one pixel, if a plane may have only `most` of each."""
    return max(-(-shape[-2] // most[0]), 1), max(-(-shape[-1] // most[1]), 1)


def folded(fold: np.ufunc, values: np.ndarray, block: Shape) -> np.ndarray:
    """`values`, with each block of the last two dims folded into one number."""
    for axis, step in ((-1, block[1]), (-2, block[0])):
        if step > 1:
            values = fold.reduceat(values, range(0, values.shape[axis], step), axis)
    return values


def png(pixels: np.ndarray, palette: np.ndarray | None = None) -> bytes:
    """A PNG file of (height, width, channels) bytes: grey, RGB, RGBA, or places in a palette."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    height, width, channels = pixels.shape
    color_type = {1: 0, 3: 2, 4: 6}[channels] if palette is None else 3
    # Filter 1 stores each pixel's difference from the one on its left, which packs better.
    differences = np.diff(pixels, axis=1, prepend=np.uint8(0)).reshape(height, -1)
    rows = np.insert(differences, 0, 1, axis=1)
    chunks = [chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, color_type, 0, 0, 0))]
    if palette is not None:
        chunks += [
            chunk(b"PLTE", palette[:, :3].tobytes()),
            chunk(b"tRNS", palette[:, 3].tobytes()),
        ]
    chunks += [chunk(b"IDAT", zlib.compress(rows.tobytes())), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


class Spot(NamedTuple):
    """A part of a raster that can be pointed at. Its sides count in any unit."""

    title: str
    height: int
    width: int


class Raster(NamedTuple):
    """A PNG file, shown at a height and width, and the same in shades of text."""

    file: bytes
    size: Shape
    name: str
    text: Sequence[str]
    spots: Sequence[Sequence[Spot]] = ()

    def html(self, links: Links) -> str:
        height, width = self.size
        image = (
            f'<img src="data:image/png;base64,{b64encode(self.file).decode()}" '
            f'alt="{escape(self.name)}" width="{width}" height="{height}" '
            f'style="display:block;margin:0;max-width:none;height:{height}px">'
        )
        # With no style sheet the spots are empty, and take no room.
        rows = [
            tag(
                "div",
                "".join(tag("span", "", f"flex:{spot.width}", title=spot.title) for spot in row),
                f"flex:{row[0].height}",
            )
            for row in self.spots
        ]
        spots = tag("div", "".join(rows), classes="spots") if rows else ""
        return tag("div", image + spots, f"width:{width}px;border:1px solid {LINE}", "raster")

    def lines(self) -> list[str]:
        rule = "─" * len(self.text[0])
        return [f"┌{rule}┐", *(f"│{line}│" for line in self.text), f"└{rule}┘"]


def shown_size(shape: Shape, longest: int) -> Shape:
    """The height and width on the page: in proportion, unless one would be too thin to see."""
    scale = longest / max(shape)
    scale = math.floor(scale) if scale > 1 else scale
    return tuple(max(round(side * scale), 16) for side in shape)


def lines_of(characters: np.ndarray, repeats: int) -> list[str]:
    """A matrix of characters as text. A character is half as wide as it is high."""
    return ["".join(character * repeats for character in row) for row in characters.tolist()]


def sized(block: Shape) -> str:
    return "\N{MULTIPLICATION SIGN}".join(map(str, block))
