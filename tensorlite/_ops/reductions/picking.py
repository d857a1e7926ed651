"""Results that are elements of the input. Their gradient goes back to where they came from."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes
from ..._core.layout import Layout, row_major
from ..._kernels.lines import LineKernel
from ..._kernels.selection import take_from_lines
from .driver import Reduction, lines_of

if TYPE_CHECKING:
    from ..._tensor import Tensor


def values_and_indices(
    input: Tensor, dim: int, positions: np.ndarray, node: str, layout: Layout
) -> tuple[Tensor, Tensor]:
    """The elements at `positions` along `dim`, and those positions, as tensors in `layout`."""
    shape, stored = input._shape, input._array
    picked = take_from_lines(stored if shape else stored.reshape(1), positions, dim)
    values = input._new(picked.reshape(layout.shape), input._dtype)
    if not layout.is_row_major:
        values = values._copy(layout)
    indices = input._from_values(positions.reshape(layout.shape), dtypes.int64, layout)
    if tracking(input):
        lines = positions.shape

        def rule(grad: Tensor, indices: Tensor) -> Tensor:
            if not shape:
                return grad
            return grad.new_zeros(shape).scatter_add(dim, indices.view(lines), grad.reshape(lines))

        record(values, node, (input, rule, indices))
    return values, indices


def pick_one(
    input: Tensor, over: Reduction, locate: LineKernel, node: str
) -> tuple[Tensor, Tensor]:
    """`values_and_indices` along one dim, with a kernel that finds a position in each line."""
    lines, dim = lines_of(input, over.dims[0] if over.dims else 0)
    return values_and_indices(input, dim, locate(lines, dim), node, row_major(over.result_shape))


def share_among_ties(grad: Tensor, input: Tensor, result: Tensor, over: Reduction) -> Tensor:
    """The rule for a result without indexes: the elements equal to it get equal parts."""
    result = over.restore(result)
    is_source = (input == result) | (input.isnan() & result.isnan())
    return over.restore(grad) / over.sum(is_source) * is_source
