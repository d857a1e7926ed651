"""Softmax along the rows of a matrix."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .assembler import Function, address, load
from .lanes import WIDTH, Lanes, exp
from .pointwise import in_fours


def _softmax_of_a_row() -> Function:
    f = Function(4)
    row, out, statistics, length = f.parameters
    peak = Lanes.constant(f, -math.inf)
    for offset, width in in_fours(f, length):
        # A NaN is passed over here, but it spoils the total, and so the whole row.
        peak.set(peak.apply("at_least", Lanes.load(f, row + offset, width)))
    peak = peak.across("at_least")

    totals = {width: (Lanes.constant(f, 0), Lanes.constant(f, 0)) for width in (WIDTH, 1)}
    for offset, width in in_fours(f, length):
        term = exp(Lanes.load(f, row + offset, width) - peak)
        term.store(out + offset, width)
        # Kahan's sum: what one addition rounds off is made up for in the next.
        total, excess = totals[width]
        corrected = term - excess
        larger = total + corrected
        excess.set(larger - total - corrected)
        total.set(larger)
    total = totals[WIDTH][0].across("add") + totals[1][0]

    for offset, width in in_fours(f, length):
        (Lanes.load(f, out + offset, width) / total).store(out + offset, width)
    peak.store(statistics, 1)
    total.store(statistics, 1, offset=4)
    return f


@lru_cache(maxsize=1)
def _kernel() -> Callable[..., None] | None:
    f = Function(5)
    rows, out, statistics, count, length = f.parameters
    for i in f.loop(0, count):
        f.call(0, rows + i * length * 4, out + i * length * 4, statistics + i * 8, length)
    return load(_softmax_of_a_row(), f)


def softmax(array: np.ndarray, log: bool) -> np.ndarray | None:
    """Softmax, or its logarithm, along the last dim. None if the kernel cannot be loaded."""
    if (kernel := _kernel()) is None:
        return None
    rows, length = np.ascontiguousarray(array), array.shape[-1]
    out, statistics = np.empty_like(rows), np.empty((*rows.shape[:-1], 2), np.float32)
    kernel(address(rows), address(out), address(statistics), rows.size // length, length)
    if log:
        np.subtract(rows, statistics[..., :1], out)
        out -= np.log(statistics[..., 1:])
    return out
