"""Layer norm's kernels: each row of a matrix is standardised while it is in the cache."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .assembler import Function, Int, address, load
from .lanes import WIDTH, Lanes, bits_of
from .pointwise import in_fours

# Each lane adds its share of a row one by one, which loses accuracy over more than this.
_LONGEST = 4096


def _mean(f: Function, length: Int, term: Callable[..., Lanes], *rows: Int) -> Lanes:
    """The mean of `term` of the rows' elements, in every lane."""
    totals = {width: Lanes.constant(f, 0) for width in (WIDTH, 1)}
    for offset, width in in_fours(f, length):
        totals[width] += term(*[Lanes.load(f, row + offset, width) for row in rows])
    mean: Lanes = (totals[WIDTH].across("add") + totals[1]) / Lanes.from_int(f, length)
    return mean


def _fill(f: Function, length: Int, out: Int, term: Callable[..., Lanes], *rows: Int) -> None:
    for offset, width in in_fours(f, length):
        term(*[Lanes.load(f, row + offset, width) for row in rows]).store(out + offset, width)


def _standardize_a_row() -> Function:
    f = Function(7)
    i, length, rows, out, means, variances, eps = f.parameters
    row, out = f.let(rows + i * length * 4), f.let(out + i * length * 4)
    mean = _mean(f, length, lambda x: x, row)
    # The mean's own rounding error would be scaled up with the data. It is what remains.
    error = _mean(f, length, lambda x: x - mean, row)
    _fill(f, length, out, lambda x: x - mean - error, row)
    variance = _mean(f, length, lambda x: x * x, out)
    scale = 1 / (variance + Lanes.from_bits(f, eps)).apply("sqrt")
    _fill(f, length, out, lambda x: x * scale, out)
    (mean + error).store(means + i * 4, 1)
    variance.store(variances + i * 4, 1)
    return f


def _gradient_of_a_row() -> Function:
    f = Function(6)
    i, length, *matrices, scales = f.parameters
    grad, standard, out = (f.let(matrix + i * length * 4) for matrix in matrices)
    slope = _mean(f, length, lambda g, x: g * x, grad, standard)
    level = _mean(f, length, lambda g: g, grad)
    scale = Lanes.load(f, scales + i * 4, 1)
    _fill(f, length, out, lambda g, x: (g - x * slope - level) * scale, grad, standard)
    return f


@lru_cache(maxsize=2)
def _kernel(write_for_a_row: Callable[[], Function]) -> Callable[..., None] | None:
    """It takes the number of rows where the row's function takes the number of its row."""
    for_a_row = write_for_a_row()
    f = Function(len(for_a_row.parameters))
    count, *others = f.parameters
    for i in f.loop(0, count):
        f.call(0, i, *others)
    return load(for_a_row, f)


def _are_short_rows(groups: np.ndarray) -> bool:
    outer, _, inner = groups.shape
    return bool(outer == 1 and inner <= _LONGEST)


def standardize(rows: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The standardised rows, and columns of their means and variances. None if they do not suit."""
    count, length = rows.shape[-2:]
    if not _are_short_rows(rows) or not (kernel := _kernel(_standardize_a_row)):
        return None
    rows = np.ascontiguousarray(rows)
    results = (
        np.empty_like(rows),
        np.empty((count, 1), np.float32),
        np.empty((count, 1), np.float32),
    )
    kernel(count, length, address(rows), *map(address, results), bits_of(eps))
    return results


def gradient(grad: np.ndarray, standard: np.ndarray, scale: np.ndarray) -> np.ndarray | None:
    """The gradient of `standardize`'s rows. None if they do not suit."""
    count, length = grad.shape[-2:]
    if not _are_short_rows(grad) or not (kernel := _kernel(_gradient_of_a_row)):
        return None
    grad, standard, scale = (np.ascontiguousarray(a, np.float32) for a in (grad, standard, scale))
    out = np.empty_like(grad)
    kernel(count, length, *map(address, (grad, standard, out, scale)))
    return out
