"""Putting elements in order. NaN counts as larger than every number."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes
from ..._core.layout import row_major
from ..._core.ordering import dense_like
from ..._dispatch import light_op
from ..._kernels.selection import sorting_positions, top_positions
from ..writes import check_out, deliver_exactly, deliver_named
from . import results
from .driver import check_flag, lines_of, values_and_indices

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["argsort", "msort", "sort", "topk"]


def _order(input: Tensor, dim: int, descending: bool, stable: bool) -> tuple[np.ndarray, int]:
    check_flag("descending", descending)
    check_flag("stable", stable)
    lines, dim = lines_of(input, dim)
    return sorting_positions(lines, dim, descending, stable), dim


@light_op
def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool | None = None,
    out: Sequence[Tensor] | None = None,
) -> results.sort:
    """The values in order along `dim`, and where each came from. `stable` keeps ties in order.

    >>> torch.tensor([3, 1, 2]).sort()
    torch.return_types.sort(
    values=tensor([1, 2, 3]),
    indices=tensor([1, 2, 0]))
    """
    positions, dim = _order(input, dim, descending, stable or False)
    node = "SortBackward0" if stable is None else "SortBackward1"
    pair = values_and_indices(input, dim, positions, node, dense_like(input._layout))
    return deliver_named(results.sort, pair, out)


@light_op
def argsort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The indexes that `sort` gives."""
    if out is not None:
        check_out(out, input)
    positions = _order(input, dim, descending, stable)[0].reshape(input._shape)
    result = input._from_values(positions, dtypes.int64, dense_like(input._layout))
    return deliver_exactly(result, out)


@light_op
def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The values in order along the first dim."""
    return deliver_exactly(sort(input, 0).values, out)


@light_op
def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> results.topk:
    """The `k` largest values along `dim`, or the `k` smallest, and their indexes.

    Args:
        input: the tensor.
        k: how many to take. It fails if `dim` has fewer.
        dim: the dim to choose along.
        largest: False takes the smallest.
        sorted: False allows any order.
        out: a pair of tensors to write into.

    It gives a pair `(values, indices)` of new tensors, whose shape has size `k` at `dim`.

    >>> torch.tensor([1, 7, 4, 9]).topk(2)
    torch.return_types.topk(
    values=tensor([9, 7]),
    indices=tensor([3, 1]))
    """
    check_flag("largest", largest)
    check_flag("sorted", sorted)
    lines, dim = lines_of(input, dim)
    k = index(k)
    if not 0 <= k <= lines.shape[dim]:
        raise RuntimeError("selected index k out of range")
    if input._dtype is dtypes.bool_:
        raise RuntimeError("topk does not support bool dtypes on CPU")
    positions = top_positions(lines, dim, k if input._shape else 1, largest, sorted)
    layout = row_major(positions.shape if input._shape else ())
    return deliver_named(
        results.topk, values_and_indices(input, dim, positions, "TopkBackward0", layout), out
    )
