"""The loops behind sparse tensors: sorting and matching keys, and products with a dense matrix.

Everything here runs on the host. Keys are int64 and never negative; positions are `intp`.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .blocks import BLOCK_SIZE
from .threads import for_each

# How many dense elements a product gathers at a time.
_SCRATCH_SIZE = 4 * BLOCK_SIZE


class Runs(NamedTuple):
    """Keys sorted into runs of equal ones."""

    order: np.ndarray | None  # the positions that sort the keys, or None if they are sorted
    starts: np.ndarray  # where each run starts once they are
    keys: np.ndarray  # each run's key


def sort_into_runs(keys: np.ndarray) -> Runs:
    """Group equal keys. Within a run they keep their order."""
    order = None
    if (keys[1:] < keys[:-1]).any():
        order, keys = _sort_stably(keys)
    is_start = np.ones(len(keys), np.bool_)
    is_start[1:] = keys[1:] != keys[:-1]
    starts = np.flatnonzero(is_start)
    return Runs(order, starts, keys.take(starts))


def _sort_stably(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        order = keys.argsort(kind="stable")
        return order, keys.take(order)
    # With its position in the low bits of each key, the far faster unstable sort will do.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = (packed & ((1 << bits) - 1)).astype(np.intp, copy=False)
    packed >>= bits
    return order, packed


def interleave(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place of each key if we keep taking the smaller head, and take equal heads together."""
    if is_increasing(left) and is_increasing(right):
        union = sort_into_runs(np.concatenate([left, right])).keys
        return union.searchsorted(left), union.searchsorted(right)
    # An end marker, larger than any key, lets the other side run out.
    ours, theirs = [*left.tolist(), 2**63], [*right.tolist(), 2**63]
    our_places, their_places = [0] * len(left), [0] * len(right)
    i = j = place = 0
    while (head := min(ours[i], theirs[j])) < 2**63:
        if ours[i] == head:
            our_places[i], i = place, i + 1
        if theirs[j] == head:
            their_places[j], j = place, j + 1
        place += 1
    return np.array(our_places, np.intp), np.array(their_places, np.intp)


def is_increasing(keys: np.ndarray) -> bool:
    """Whether the keys are sorted and distinct."""
    return bool((keys[1:] > keys[:-1]).all())


def matching_pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every `i` and `j` with `left[i] == right[j]`, ordered by `i` and then `j`."""
    order = right.argsort(kind="stable")
    ordered = right.take(order)
    first = ordered.searchsorted(left)
    counts = ordered.searchsorted(left, "right") - first
    ours = np.arange(len(left)).repeat(counts)
    shifts = (first - (counts.cumsum() - counts)).repeat(counts)
    return ours, order.take(np.arange(len(ours)) + shifts)


def product_into(
    out: np.ndarray, rows: Runs, columns: np.ndarray, values: np.ndarray, dense: np.ndarray
) -> None:
    """Put a sparse matrix times `dense` into `out`, which holds zeros.

    Each entry scales a row of `dense`, and each run of entries adds those up.
    """
    if not (out.size and len(values)):
        return
    dense = np.ascontiguousarray(dense)
    bounds = np.append(rows.starts, len(values))

    def fill(block: tuple[int, int]) -> None:
        first, last = block
        span = slice(bounds[first], bounds[last])
        entries = span if rows.order is None else rows.order[span]
        terms = dense.take(as_positions(columns[entries]), 0)
        terms *= values[entries, None]
        starts = bounds[first:last] - bounds[first]
        sums = np.add.reduceat(terms, starts, 0, terms.dtype)
        sums += 0  # a sum that starts from zero is never -0.0
        out[rows.keys[first:last]] = sums

    # A block is made of whole rows, so no two threads write to the same one.
    targets = np.arange(0, len(values), _entries_per_block(dense))
    cuts = sorted({*bounds.searchsorted(targets).tolist(), len(rows.starts)})
    for_each(fill, list(pairwise(cuts)))


def sampled_product(coordinates: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The elements of `left @ right.T` at `coordinates`, without computing any other."""
    rows, columns = as_positions(coordinates)
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    out, step = np.empty(len(rows), left.dtype), _entries_per_block(left)

    def fill(span: slice) -> None:
        out[span] = np.einsum("ij,ij->i", left.take(rows[span], 0), right.take(columns[span], 0))

    for_each(fill, [slice(start, start + step) for start in range(0, len(out), step)])
    return out


def as_positions(indices: np.ndarray) -> np.ndarray:
    """Indices that are known to be in range, in the dtype that `take` wants."""
    return indices.astype(np.intp, copy=False)


def _entries_per_block(dense: np.ndarray) -> int:
    width: int = dense.shape[1]
    return _SCRATCH_SIZE // (width + 1) + 1
