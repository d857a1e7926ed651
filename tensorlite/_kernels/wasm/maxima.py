"""Max pooling: each window's largest element and its position, in one pass."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .assembler import Function, address, load
from .lanes import Lanes


def _maxima_of_an_image() -> Function:
    f = Function(6)
    image, members, windows, taps, maxima, positions = f.parameters
    for i in f.loop(0, windows):
        best, winner = Lanes.constant(f, -math.inf), Lanes.constant(f, 0)
        for _ in f.loop(0, taps):
            position = f.let(members.load())
            for is_border in f.branch(position.equals(-1)):
                if not is_border:
                    # The members come last first. So the first maximum wins, or the last NaN.
                    pixel = Lanes.load(f, image + position * 4, 1)
                    wins = ~pixel.apply("less", best) * best.apply("equal", best)
                    best.set(pixel.apply("select", best, wins))
                    winner.set(Lanes.from_bits(f, position).apply("select", winner, wins))
            f.advance(members, 4)
        best.store(maxima + i * 4, 1)
        winner.store(positions + i * 8, 1)  # the low half of an int64
    return f


@lru_cache(maxsize=1)
def _kernel() -> Callable[..., None] | None:
    f = Function(8)
    images, count, size, members, windows, taps, maxima, positions = f.parameters
    for i in f.loop(0, count):
        results = maxima + i * windows * 4, positions + i * windows * 8
        f.call(0, images + i * size * 4, members, windows, taps, *results)
    return load(_maxima_of_an_image(), f)


def window_maxima(images: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """`members` has each window's positions in a flattened image down axis 0, or -1 on the border.

    None if the kernel cannot be loaded, or a window lies wholly on the border.
    """
    if (kernel := _kernel()) is None or members.max(0).min() < 0:
        return None
    images = np.ascontiguousarray(images)
    table = np.ascontiguousarray(members.reshape(len(members), -1)[::-1].T, np.int32)
    shape, count = (*images.shape[:2], *members.shape[1:]), math.prod(images.shape[:2])
    maxima, positions = np.empty(shape, np.float32), np.zeros(shape, np.int64)
    inputs = address(images), count, images.size // count, address(table), *table.shape
    kernel(*inputs, address(maxima), address(positions))
    return maxima, positions
