"""The distinct elements, or slices, of a tensor. A NaN equals nothing, so each one is kept."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._dispatch import light_op
from ..._kernels.selection import order_of_rows
from .driver import check_flag, from_host, on_host, refuse_backward, wrap_existing_dim

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["unique", "unique_consecutive"]


def _as_rows(values: np.ndarray, dim: int | None) -> np.ndarray:
    """The things to compare, one after another along the first dim."""
    if dim is None:
        return values.ravel()
    rows = np.moveaxis(values, dim, 0)
    if 0 in rows.shape[1:]:
        raise RuntimeError(
            "There are 0 sized dimensions, and they aren't selected, so unique cannot be applied"
        )
    return rows


def _distinct(
    input: Tensor, dim: int | None, sort: bool, node: str, with_inverse: bool, with_counts: bool
) -> Tensor | tuple[Tensor, ...]:
    check_flag("return_inverse", with_inverse)
    check_flag("return_counts", with_counts)
    dim = None if dim is None else wrap_existing_dim(input, dim)
    rows = _as_rows(on_host(input), dim)
    flat_shape = (len(rows), math.prod(rows.shape[1:]))
    order: np.ndarray | slice = slice(None)
    if sort and dim is None and not with_inverse:
        rows = np.sort(rows)  # much faster than finding the order
    elif sort:
        order = order_of_rows(rows.reshape(flat_shape))
    rows = rows[order]
    flat = rows.reshape(flat_shape)
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (flat[1:] != flat[:-1]).any(1)

    values = from_host(input, rows[is_first], input._dtype)
    if dim:
        values = values.movedim(0, dim)._alias()
    outputs = [refuse_backward(values, node, "unique", input)]
    if with_inverse:
        inverse = np.empty(len(rows), np.int64)
        inverse[order] = is_first.cumsum() - 1
        outputs.append(from_host(input, inverse.reshape(input._shape) if dim is None else inverse))
    if with_counts:
        outputs.append(from_host(input, np.diff(np.flatnonzero(is_first), append=len(rows))))
    return tuple(outputs) if len(outputs) > 1 else values


@light_op
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Tensor | tuple[Tensor, ...]:
    """The distinct elements, or the distinct slices along `dim`. They always come sorted.

    `return_inverse` adds where each input is in the result, and `return_counts` how often it is.

    >>> torch.tensor([3, 1, 3, 3]).unique(return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """
    check_flag("sorted", sorted)
    node = "Unique2Backward0" if dim is None else "UniqueDimBackward0"
    return _distinct(input, dim, True, node, return_inverse, return_counts)


@light_op
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Tensor | tuple[Tensor, ...]:
    """Like `unique`, but it only merges neighbours, and does not sort.

    >>> torch.tensor([3, 3, 1, 3]).unique_consecutive()
    tensor([3, 1, 3])
    """
    return _distinct(input, dim, False, "UniqueConsecutiveBackward0", return_inverse, return_counts)
