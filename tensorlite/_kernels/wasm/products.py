"""Matrix products, at any strides.

The right matrix is copied, eight columns at a time, into a small panel that stays in the cache.
Each four rows of the left matrix meet that panel in a 4 x 8 tile of sums, which stays in registers.
A vector has no use for a panel: it meets each element of the matrix once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from ..._core.shape import Shape
from .assembler import Function, Int, address, load
from .lanes import WIDTH, Lanes, transposed
from .pointwise import in_fours

_ROWS, _COLUMNS = 4, 2 * WIDTH
_PANEL_ROW = 4 * _COLUMNS  # in bytes, as all strides and addresses here are
_HALVES = 0, 4 * WIDTH  # where the two registers of such a row start
# The inner dim is taken in stretches of this length, which also keeps a long sum accurate.
_DEPTH = 512
# A vector meets this many rows of the matrix at once, and sums longer than this go in stretches.
_STREAMS, _LONGEST = 8, 16 * _DEPTH
# The engine optimises a function between its calls, so each inner loop is a function of its own.
_PACK, _TILE = 0, 1


def _pack() -> Function:
    """Copy `depth` rows of the right matrix to the panel. Past the edge, repeat its last column."""
    f = Function(6)
    source, down, across, columns, depth, panel = f.parameters
    places = _places(f, source, across, columns, _COLUMNS)
    end = f.let(panel + depth * _PANEL_ROW)

    def rows_if(condition: Int | int, step: int, *moving: Int) -> Iterator[None]:
        """A loop over the rows that are left, as far as they make whole steps."""
        for _ in f.loop(0, (end - panel - (step - 1) * _PANEL_ROW) * condition, step * _PANEL_ROW):
            yield
            f.advance(panel, step * _PANEL_ROW)
            for place in moving:
                f.advance(place, down * step)

    for _ in rows_if(across.equals(4) & columns.equals(_COLUMNS), 1, source):  # by rows
        for half in _HALVES:
            Lanes.load(f, source, offset=half).store(panel, offset=half)
    for _ in rows_if(down.equals(4), WIDTH, *places):  # by columns
        for half, four in zip(_HALVES, (places[:WIDTH], places[WIDTH:]), strict=True):
            for i, row in enumerate(transposed([Lanes.load(f, place) for place in four])):
                row.store(panel, offset=i * _PANEL_ROW + half)
    for _ in rows_if(1, 1, *places):
        for column, place in enumerate(places):
            Lanes.load(f, place, 1).store(panel, 1, 4 * column)
    return f


def _places(f: Function, start: Int, step: Int, available: Int, count: int) -> list[Int]:
    """Where `count` lines start, with the last available one repeated.

    A loop should advance each of them. The engine would work a fixed offset out in every round.
    """
    return [f.let(start + (available - 1).at_most(line) * step) for line in range(count)]


def _tile() -> Function:
    """Add four rows times the panel to the output, as far as that has `rows` and `columns`."""
    f = Function(10)
    left, down, across, rows, columns, depth, panel, out, out_down, tile = f.parameters
    places = _places(f, left, down, rows, _ROWS)
    sums = {(row, half): Lanes.constant(f, 0) for row in range(_ROWS) for half in _HALVES}
    for panel_row in f.loop(panel, panel + depth * _PANEL_ROW, _PANEL_ROW):
        terms = {half: Lanes.load(f, panel_row, offset=half) for half in _HALVES}
        for row, place in enumerate(places):
            factor = Lanes.load(f, place, 1)
            for half in _HALVES:
                sums[row, half] += factor * terms[half]
            f.advance(place, across)
    for is_whole in f.branch(rows.equals(_ROWS) & columns.equals(_COLUMNS)):
        if is_whole:
            for (row, half), total in sums.items():
                _add_to(out + out_down * row, total, offset=half)
        else:  # at an edge, set the sums down and pick out those that count
            for (row, half), total in sums.items():
                total.store(tile, offset=row * _PANEL_ROW + half)
            for i in f.loop(0, rows):
                for offset, width in in_fours(f, columns):
                    total = Lanes.load(f, tile + i * _PANEL_ROW + offset, width)
                    _add_to(out + i * out_down + offset, total, width)
    return f


def _add_to(place: Int, value: Lanes, width: int = WIDTH, offset: int = 0) -> None:
    (Lanes.load(value.function, place, width, offset) + value).store(place, width, offset)


@lru_cache(maxsize=1)
def _batches_kernel() -> Callable[..., None] | None:
    f = Function(13)
    first_left, first_right, offsets, out, panel, count, m, k, n, *strides = f.parameters
    left_down, left_across, right_down, right_across = strides
    tile = panel + _DEPTH * _PANEL_ROW
    for batch in f.loop(0, count):
        left = f.let(first_left + (offsets + batch * 8).load())
        right = f.let(first_right + (offsets + batch * 8 + 4).load())
        for start in f.loop(0, k, _DEPTH):
            depth = f.let((k - start).at_most(_DEPTH))
            for j in f.loop(0, n, _COLUMNS):
                columns = f.let((n - j).at_most(_COLUMNS))
                source = right + start * right_down + j * right_across
                f.call(_PACK, source, right_down, right_across, columns, depth, panel)
                for i in f.loop(0, m, _ROWS):
                    source = left + i * left_down + start * left_across
                    size = (m - i).at_most(_ROWS), columns, depth
                    target = out + ((batch * m + i) * n + j) * 4
                    f.call(_TILE, source, left_down, left_across, *size, panel, target, n * 4, tile)
    return load(_pack(), _tile(), f)


def _dots(count: int) -> Function:
    """Add to `count` outputs the vector's dot product with as many rows of the matrix."""
    f = Function(5)
    vector, matrix, step, length, out = f.parameters
    rows = [f.let(matrix + step * row) for row in range(count)]
    sums = {width: [Lanes.constant(f, 0) for _ in rows] for width in (WIDTH, 1)}
    for offset, width in in_fours(f, length):
        factors = Lanes.load(f, vector + offset, width)
        for total, row in zip(sums[width], rows, strict=True):
            total += factors * Lanes.load(f, row + offset, width)
    for place, (wide, rest) in enumerate(zip(sums[WIDTH], sums[1], strict=True)):
        _add_to(out, wide.across("add") + rest, 1, 4 * place)
    return f


def _scaled_rows(count: int) -> Function:
    """Add to the output `count` rows of the matrix, each times its element of the vector."""
    f = Function(5)
    vector, matrix, step, length, out = f.parameters
    rows = [f.let(matrix + step * row) for row in range(count)]
    factors = [Lanes.load(f, vector, 1, 4 * row) for row in range(count)]
    for offset, width in in_fours(f, length):
        terms = [
            x * Lanes.load(f, row + offset, width) for x, row in zip(factors, rows, strict=True)
        ]
        _add_to(out + offset, sum(terms[1:], terms[0]), width)
    return f


@lru_cache(maxsize=2)
def _vector_kernel(by_dots: bool) -> Callable[..., None] | None:
    """Walks the matrix along its rows in memory: several rows at a time, and then the rest."""
    f = Function(6)
    vector, matrix, step, count, length, out = f.parameters
    whole = f.let(count & -_STREAMS)
    for number, rows in enumerate((f.loop(0, whole, _STREAMS), f.loop(whole, count))):
        for row in rows:
            factors, target = (vector, out + row * 4) if by_dots else (vector + row * 4, out)
            f.call(number, factors, matrix + row * step, step, length, target)
    inner = _dots if by_dots else _scaled_rows
    return load(inner(_STREAMS), inner(1), f)


def _times_vector(matrix: np.ndarray, vector: np.ndarray, out: np.ndarray) -> bool:
    """Add `matrix @ vector` to `out`, if the matrix has its rows or columns in one piece."""
    by_dots = matrix.strides[1] == 4
    rows = matrix if by_dots else matrix.T
    if rows.strides[1] != 4 or len(vector) > _LONGEST or not (kernel := _vector_kernel(by_dots)):
        return False
    vector = np.ascontiguousarray(vector)
    kernel(address(vector), address(rows), rows.strides[0], *rows.shape, address(out))
    return True


@lru_cache(maxsize=64)
def _offsets(batch: Shape, *operands: tuple[Shape, Shape]) -> np.ndarray:
    """For each product of the batch, how far its two matrices are from the first ones."""
    offsets = np.zeros((*batch, len(operands)), np.intp)
    for place, (shape, strides) in enumerate(operands):
        for steps, stride in zip(np.indices(shape, sparse=True), strides, strict=True):
            offsets[..., place] += steps * stride
    return offsets


def add_product(out: np.ndarray, left: np.ndarray, right: np.ndarray) -> bool:
    """`out += left @ right` for a row-major `out`. False if the kernel cannot be loaded."""
    (m, k), n = left.shape[-2:], right.shape[-1]
    if out.size == m * n and 1 in (m, n):
        left, right = left.reshape(m, k), right.reshape(k, n)
        matrix, vector = (right.T, left[0]) if m == 1 else (left, right[:, 0])
        if _times_vector(matrix, vector, out):
            return True
    if (kernel := _batches_kernel()) is None:
        return False
    offsets = _offsets(out.shape[:-2], *[(a.shape[:-2], a.strides[:-2]) for a in (left, right)])
    scratch = np.empty((_DEPTH + _ROWS) * _COLUMNS, np.float32)  # the panel, then the tile
    addresses = map(address, (left, right, offsets, out, scratch))
    kernel(*addresses, offsets.size // 2, m, k, n, *left.strides[-2:], *right.strides[-2:])
    return True
