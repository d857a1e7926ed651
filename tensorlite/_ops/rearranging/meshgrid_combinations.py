"""Every combination of the elements of some vectors."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from ..._core import dtypes
from ..._core.layout import row_major
from ..._core.shape import MAX_DIMS
from ..._dispatch import light_op
from ..arguments import tensor_list
from .cat_stack import stack

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["cartesian_prod", "combinations", "meshgrid"]


@light_op
def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """Views that spread vector `i` along dim `i` of a grid. "xy" swaps the first two dims.

    >>> rows, columns = torch.meshgrid(torch.arange(2), torch.arange(3), indexing="ij")
    >>> rows.shape, rows.stride(), columns.stride()
    (torch.Size([2, 3]), (1, 0), (0, 1))
    """
    given = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], (list, tuple)) else tensors
    vectors = tensor_list("meshgrid", cast("Sequence[Tensor]", given))
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(
            f'torch.meshgrid: indexing must be one of "xy" or "ij", but received: {indexing}'
        )
    for vector in vectors:
        if vector._dtype is not vectors[0]._dtype:
            raise RuntimeError("meshgrid expects all tensors to have the same dtype")
        if len(vector._shape) > 1:
            raise RuntimeError(
                "torch.meshgrid: Expected 0D or 1D tensor in the tensor list but got one of shape "
                f"{list(vector._shape)}"
            )
    dims = list(range(len(vectors)))
    if indexing == "xy":
        dims[:2] = reversed(dims[:2])
    shape = [vectors[dim].numel() for dim in dims]
    return tuple(
        vector.view([size if d == dim else 1 for d, size in enumerate(shape)]).expand(shape)
        for vector, dim in zip(vectors, dims, strict=True)
    )


def _check_vector(tensor: Tensor) -> None:
    if len(tensor._shape) != 1:
        raise RuntimeError(f"Expect a 1D vector, but got shape {list(tensor._shape)}")


@light_op
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element from each vector, as `itertools.product` gives."""
    for tensor in tensor_list("cartesian_prod", tensors):
        _check_vector(tensor)
    if len(tensors) == 1:
        return tensors[0]
    return stack([grid.flatten() for grid in meshgrid(tensors, indexing="ij")], 1)


@light_op
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to choose `r` elements of a vector, as `itertools.combinations` gives."""
    _check_vector(input)
    size, r = input._shape[0], operator.index(r)
    if r < 0:
        raise RuntimeError(f"Expect a non-negative number, but got {r}")
    if r == 0:
        return input.new_zeros(0)
    if r > MAX_DIMS:
        raise RuntimeError(f"combinations(): r can be at most {MAX_DIMS}, but got {r}")
    count = math.comb(size + r - 1 if with_replacement else size, r)
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    # Allocated first, so that a table that cannot fit is refused before it is counted out.
    table = input._empty(row_major((count, r)), dtypes.int64)
    chosen = itertools.chain.from_iterable(choose(range(size), r))
    table._array[...] = np.fromiter(chosen, np.int64, count * r).reshape(count, r)
    return stack([input[column] for column in table.unbind(1)], 1)
