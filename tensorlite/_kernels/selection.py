"""Finding positions: of the extremes, and of the elements in order. NaN counts as the largest."""

from __future__ import annotations

from collections.abc import Callable
from functools import cmp_to_key, lru_cache, partial

import numpy as np

from .._core.layout import row_major
from .._core.shape import Shape
from . import folds
from .blocks import UFUNC_BLOCK_SIZE, Block, split_into_blocks
from .folds import is_fastest
from .last_bits.ties import SHORT_SORT, Line
from .lines import LINES_BLOCK_SIZE, map_lines
from .threads import for_each

# Ties take PyTorch's order in arrays up to this size. That runs in Python, at about 1 µs a step.
TIE_LIMIT = 4096
# PyTorch's `topk` uses a heap if a line is at least this many times as long as `k`.
_HEAP_RATIO = 64
# Lines longer than this are partitioned before their best elements are sorted.
_WORTH_PARTITIONING = 64
# Up to this length, sorting a line's positions is the quickest way to one of them.
_FEW_TO_SORT = 8
# With this many lines side by side in memory, it pays to work on all of them at once.
_WIDE = 32
# Up to this size, where each line starts is worth remembering.
_SMALL = 4096
# A long line across memory is searched in stretches of this many elements.
_STRETCH = 32
# From this length, rows are sorted by comparing two at a time.
_LONG_ROW = 1024


def extreme_positions(array: np.ndarray, dim: int, largest: bool) -> np.ndarray:
    """Where the first maximum or minimum, or else the first NaN, of each line is."""
    locate = _first_max if largest else _first_min
    if array.size <= LINES_BLOCK_SIZE or type(array) is not np.ndarray:
        return locate(array, dim)
    length = array.shape[dim]
    side_by_side = array.strides[dim] // array.itemsize
    if is_fastest(array, dim) or side_by_side < _WIDE:
        return map_lines(locate, array, dim)
    # NumPy would copy the lines out one by one. Finding the values first reads memory in order.
    reduce = folds.largest if largest else folds.smallest
    if length >= _STRETCH**2:
        # Find the first stretch of each line that holds its extreme, and search only that.
        whole = length - length % _STRETCH
        shape = (*array.shape[:dim], -1, _STRETCH, *array.shape[dim + 1 :])
        peaks = folds.fold(reduce, _part(array, dim, slice(whole)).reshape(shape), (dim + 1,))
        parts = [peaks.squeeze(dim + 1), _part(array, dim, slice(whole, None))]
        if whole < length:
            parts[1] = reduce(parts[1], (dim,))
        starts = extreme_positions(np.concatenate(parts, dim), dim, largest) * _STRETCH
        places = np.minimum(
            starts + _part(_places_along(array, dim), dim, slice(_STRETCH)), length - 1
        )
        found: np.ndarray = starts + locate(np.take_along_axis(array, places, dim), dim)
        return found
    extremes = folds.fold(reduce, array, (dim,))
    countdown = (length - _places_along(array, dim)).astype(np.min_scalar_type(length))

    def score(values: np.ndarray, extremes: np.ndarray, countdown: np.ndarray) -> np.ndarray:
        result: np.ndarray = ((values == extremes) | (values != values)) * countdown
        return result

    best = folds.fold(folds.largest, array, (dim,), score, extremes, countdown)
    positions: np.ndarray = length - best.astype(np.intp)
    return positions


def _first_max(array: np.ndarray, dim: int) -> np.ndarray:
    result: np.ndarray = array.argmax(dim, keepdims=True)
    return result


def _first_min(array: np.ndarray, dim: int) -> np.ndarray:
    result: np.ndarray = array.argmin(dim, keepdims=True)
    return result


def flat_position(array: np.ndarray, largest: bool) -> np.ndarray:
    """Where the first extreme of the whole array is, counted in row-major order."""
    if array.size <= UFUNC_BLOCK_SIZE or type(array) is not np.ndarray:
        return (_first_max if largest else _first_min)(array.ravel(), 0)
    blocks = [array[block] for block in split_into_blocks(array.shape, UFUNC_BLOCK_SIZE)]
    starts = np.cumsum([0, *[block.size for block in blocks]], dtype=np.int64)
    winners = np.empty(len(blocks), array.dtype)

    def work(number: int) -> None:
        position = flat_position(blocks[number], largest).item()
        starts[number] += position
        winners[number] = blocks[number].flat[position]

    for_each(work, range(len(blocks)))
    return starts.take(flat_position(winners, largest))


def take_from_lines(array: np.ndarray, positions: np.ndarray, dim: int) -> np.ndarray:
    """The elements at `positions` of each line."""
    if array.ndim == 1:
        return array.take(positions)
    if array.size > _SMALL or type(array) is not np.ndarray:
        return np.take_along_axis(array, positions, dim)
    starts, step = _line_starts(array.shape, dim)
    result: np.ndarray = array.take(starts + (positions if step == 1 else positions * step))
    return result


@lru_cache(maxsize=128)
def _line_starts(shape: Shape, dim: int) -> tuple[np.ndarray, int]:
    """In the flattened array: where each line starts, and the step from one element to the next."""
    layout = row_major(shape)
    return _part(np.arange(layout.numel).reshape(shape), dim, slice(1)), layout.strides[dim]


def _part(array: np.ndarray, dim: int, cut: slice) -> np.ndarray:
    return array[(slice(None),) * dim + (cut,)]


def _stable_order(array: np.ndarray, dim: int, descending: bool) -> np.ndarray:
    if not descending:
        return np.argsort(array, dim, kind="stable")
    # Negating would misplace NaN and wrap integers. Read backwards, sort, and read backwards again.
    backwards = slice(None, None, -1)
    order = np.argsort(_part(array, dim, backwards), dim, kind="stable")
    positions: np.ndarray = array.shape[dim] - 1 - _part(order, dim, backwards)
    return positions


def sorting_positions(array: np.ndarray, dim: int, descending: bool, stable: bool) -> np.ndarray:
    """The positions that sort each line. With `stable`, equal elements keep their order."""
    positions = map_lines(partial(_stable_order, descending=descending), array, dim)
    length = array.shape[dim]
    if not stable and length > SHORT_SORT and _can_replay(array):
        tied = _has_ties(array, positions, dim)
        _replay(lambda line: line.sort(0, length), array, dim, descending, tied, positions)
    return positions


def top_positions(array: np.ndarray, dim: int, k: int, largest: bool, ordered: bool) -> np.ndarray:
    """The positions of the `k` largest or smallest elements of each line."""
    length = array.shape[dim]
    count = min(k + 1, length)  # the runner-up shows whether the last place is tied

    def best(block: np.ndarray, dim: int) -> np.ndarray:
        if length <= _WORTH_PARTITIONING:
            return _part(_stable_order(block, dim, largest), dim, slice(count))
        border, side = (
            (length - count, slice(-count, None)) if largest else (count - 1, slice(count))
        )
        chosen = np.sort(_part(np.argpartition(block, border, dim), dim, side), dim)
        return take_from_lines(
            chosen, _stable_order(take_from_lines(block, chosen, dim), dim, largest), dim
        )

    def as_pytorch(line: Line) -> None:
        if k * _HEAP_RATIO <= length:
            line.sort_by_heap(0, k, length)
        else:
            line.select(k - 1)
            line.sort(0, k - 1 if ordered else 0)

    candidates = map_lines(best, array, dim)
    positions = _part(candidates, dim, slice(k)).copy()
    if k and _can_replay(array):
        matters = _has_ties(array, candidates, dim) | (not ordered)
        _replay(as_pytorch, array, dim, largest, matters, positions)
    return positions


def kth_position(array: np.ndarray, dim: int, k: int) -> np.ndarray:
    """The position of the element that sorting would put at `k`, in each line."""
    positions = map_lines(lambda block, dim: _position_of_rank(block, dim, k), array, dim)
    if _can_replay(array):
        tied = _same(array, take_from_lines(array, positions, dim)).sum(dim) > 1
        _replay(lambda line: line.quickselect(k), array, dim, False, tied, positions, k)
    return positions


def position_of_median(array: np.ndarray, dim: int, skip_nan: bool) -> np.ndarray:
    """The line kernel for where the lower median is, or, unless they are skipped, the first NaN."""
    numbers = (array == array).sum(dim, keepdims=True)
    middle = np.maximum(numbers - 1, 0) // 2
    rank = middle if skip_nan else np.where(numbers < array.shape[dim], numbers, middle)
    return _position_of_rank(array, dim, rank)


def _position_of_rank(array: np.ndarray, dim: int, rank: int | np.ndarray) -> np.ndarray:
    """Where the element that a stable sort puts at `rank` is. Sorting values alone is faster."""
    if array.shape[dim] <= _FEW_TO_SORT:  # but here the cost is that of starting each line
        order = _stable_order(array, dim, False)
        return _at_rank(order, dim, rank)
    ordered = np.sort(array, dim)
    value = _at_rank(ordered, dim, rank)
    earlier_equals = rank - _first_max(_same(ordered, value), dim)
    return _first_max(_same(array, value).cumsum(dim) > earlier_equals, dim)


def _at_rank(lines: np.ndarray, dim: int, rank: int | np.ndarray) -> np.ndarray:
    if isinstance(rank, int):
        return _part(lines, dim, slice(rank, rank + 1))
    return take_from_lines(lines, rank, dim)


def mode_position(array: np.ndarray, dim: int) -> np.ndarray:
    """Where the most frequent value of each line is. Of several, the smallest wins."""
    order = sorting_positions(array, dim, False, False)
    ordered = take_from_lines(array, order, dim)
    places = _places_along(array, dim)
    run_starts = np.maximum.accumulate(places * (ordered != np.roll(ordered, 1, dim)), dim)
    return take_from_lines(order, _first_max(places - run_starts, dim), dim)


def order_of_rows(rows: np.ndarray) -> np.ndarray:
    """The positions that sort a matrix's rows as a dictionary sorts words."""
    if rows.shape[1] < _LONG_ROW:
        return np.lexsort(rows.T[::-1])  # one sort for each column
    rows = np.ascontiguousarray(rows)

    def compare(i: int, j: int) -> int:
        column = _same(rows[i], rows[j]).argmin()
        a, b = rows[i, column], rows[j, column]
        return 0 if _same(a, b) else -1 if a < b or b != b else 1

    return np.array(sorted(range(len(rows)), key=cmp_to_key(compare)), np.intp)


def running_extreme_positions(array: np.ndarray, dim: int, extreme: np.ufunc) -> np.ndarray:
    """For each element, the latest position so far that holds the extreme so far."""
    takes_over = _same(array, extreme.accumulate(array, dim))
    return np.maximum.accumulate(_places_along(array, dim) * takes_over, dim)


def _places_along(array: np.ndarray, dim: int) -> np.ndarray:
    """0, 1, 2... along `dim`, shaped to broadcast against `array`."""
    return np.arange(array.shape[dim]).reshape([-1 if d == dim else 1 for d in range(array.ndim)])


def _same(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Equal for sorting: two NaNs are."""
    result: np.ndarray = (a == b) | ((a != a) & (b != b))
    return result


def _can_replay(array: np.ndarray) -> bool:
    return 0 < array.size <= TIE_LIMIT and type(array) is np.ndarray


def _has_ties(array: np.ndarray, order: np.ndarray, dim: int) -> np.ndarray:
    ordered = take_from_lines(array, order, dim)
    first, second = _part(ordered, dim, slice(-1)), _part(ordered, dim, slice(1, None))
    return np.asarray(_same(first, second).any(dim))


def _replay(
    steps: Callable[[Line], None],
    array: np.ndarray,
    dim: int,
    descending: bool,
    chosen: np.ndarray,
    positions: np.ndarray,
    start: int = 0,
) -> None:
    """Overwrite the `chosen` lines of `positions` with what `steps` leaves from `start` on."""
    if not np.count_nonzero(chosen):
        return
    for place in np.argwhere(chosen).tolist():
        key: Block = (*place[:dim], slice(None), *place[dim:])
        ranks = np.searchsorted(np.sort(array[key]), array[key])
        line = Line((-ranks if descending else ranks).tolist())
        steps(line)
        positions[key] = line.order[start : start + positions.shape[dim]]
