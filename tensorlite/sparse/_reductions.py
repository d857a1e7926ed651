"""Sums and softmax over the entries."""

from __future__ import annotations

import numpy as np

from .._core.dtypes import DType
from .._core.ordering import sparse_coo
from .._core.shape import Dims, wrap_dim, wrap_dims
from .._dispatch import light_op
from .._ops.reductions.driver import check_flag
from .._tensor import Tensor
from ._access import expect, in_layout
from ._pattern import Pattern
from ._tensor import SparseTensor, add_up, assemble, index_tensor, merged_parts, pick, values_of


def _sum(input: SparseTensor, dim: Dims | None, dtype: DType | None, name: str) -> Tensor:
    """The result is dense if no sparse dim is left."""
    old, values = input._pattern, values_of(input)
    dims = () if dim is None else wrap_dims(dim, input.ndim)
    if not dims or not input.ndim:
        return values.sum(dtype=dtype)
    inner = [dim - old.sparse_dim + 1 for dim in dims if dim >= old.sparse_dim]
    kept = [dim for dim in range(old.sparse_dim) if dim not in dims]
    if not kept:
        return values.sum([0, *inner], dtype=dtype)
    values = values.unsqueeze(-1).sum([*inner, -1], dtype=dtype)  # promotes even with no `inner`
    shape = tuple(size for dim, size in enumerate(old.shape) if dim not in dims)
    merged, places, _ = Pattern(shape, old.coordinates[kept]).merging
    return assemble(merged, add_up(values, places, merged.nnz), name)


def sum(
    input: SparseTensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    check_flag("keepdim", keepdim)
    result = _sum(input, dim, dtype, "SumBackward1")
    if not (keepdim and input.ndim):
        return result
    dims = () if dim is None else wrap_dims(dim, input.ndim)
    for summed in sorted(dims or range(input.ndim)):
        result = result.unsqueeze(summed)
    if isinstance(result, SparseTensor):
        return in_layout(result._pattern, values_of(result), input.layout, "SumBackward1")
    return result


@light_op
def sparse_sum(input: Tensor, dim: Dims | None = None, dtype: DType | None = None) -> Tensor:
    """The sum over `dim`, or of everything. It is sparse as long as a sparse dim is left.

    >>> torch.sparse.sum(torch.tensor([[0, 2], [0, 0], [3, 4]]).to_sparse(), 1).values()
    tensor([2, 7])
    """
    sparse = expect("sum", input)
    if dtype is None and dim is not None and sparse._pattern.sparse_dim > 1:
        dtype = input._dtype  # unlike `torch.sum`, this does not widen a sparse result
    return _sum(sparse, dim, dtype, "SparseSumBackward0")


def _log_shares(name: str, input: Tensor, dim: int, dtype: DType | None) -> tuple[Pattern, Tensor]:
    pattern, values = merged_parts(expect(name, input.to(dtype), sparse_coo))
    dim = wrap_dim(dim, input.ndim)
    if not values._dtype.is_floating_point:
        raise NotImplementedError(f"\"{name}\" not implemented for '{values._dtype._label}'")
    if dim >= pattern.sparse_dim:
        return pattern, values.log_softmax(dim - pattern.sparse_dim + 1)
    coordinates = pattern.coordinates.copy()
    coordinates[dim] = 0
    lines, places, _ = Pattern(pattern.shape, coordinates).merging
    # Taking away each line's largest value keeps `exp` from overflowing.
    index = index_tensor(places, input._device).view(-1, *[1] * len(pattern.entry_shape))
    peaks = values.new_full((lines.nnz, *pattern.entry_shape), -np.inf)
    peaks.scatter_reduce_(0, index.expand_as(values), values.detach(), "amax")
    shifted = values - pick(peaks, places)
    return pattern, shifted - pick(add_up(shifted.exp(), places, lines.nnz).log(), places)


@light_op
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """The softmax of the entries along `dim`. A missing element counts as -inf, not as 0.

    >>> torch.sparse.softmax(torch.tensor([3.0, 0.0, 3.0]).to_sparse(), 0).to_dense()
    tensor([0.5000, 0.0000, 0.5000])
    """
    pattern, values = _log_shares("softmax", input, dim, dtype)
    return assemble(pattern, values.exp(), "SparseSoftmaxBackward0")


@light_op
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, at the entries."""
    return assemble(*_log_shares("log_softmax", input, dim, dtype), "SparseLogSoftmaxBackward0")
