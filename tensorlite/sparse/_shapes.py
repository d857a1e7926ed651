"""Ops that move or choose entries. They compute on the coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index as as_index

import numpy as np

from .._core import dtypes
from .._core.devices import CPU, move
from .._core.ordering import sparse_coo
from .._core.shape import Dims, Shape, spread_ints, wrap_dim, wrap_dims
from .._kernels.sparse import matching_pairs
from .._ops.arguments import tensor_list
from .._ops.rearranging import cat_stack
from .._tensor import Tensor
from ._access import in_layout
from ._pattern import Pattern
from ._tensor import SparseTensor, assemble, check_same_split, needs_dense, pick, values_of


def _spliced(shape: Shape, dim: int, *sizes: int) -> Shape:
    """`shape` with `sizes` in the place of `dim`."""
    return (*shape[:dim], *sizes, *shape[dim + 1 :])


def _reorder(input: SparseTensor, order: Sequence[int], name: str) -> Tensor:
    old, values = input._pattern, values_of(input)
    sparse, dense = list(order[: old.sparse_dim]), order[old.sparse_dim :]
    if any(dim >= old.sparse_dim for dim in sparse):
        raise RuntimeError("a sparse dim cannot swap with a dense one: call to_dense() first")
    shape = tuple(old.shape[dim] for dim in order)
    pattern = Pattern(shape, old.coordinates[sparse], old.ordered and sparse == sorted(sparse))
    values = values.permute(0, *[dim - old.sparse_dim + 1 for dim in dense])
    if name != "PermuteBackward0":  # as in PyTorch, only `permute` shares the values
        values = values.clone()
    return in_layout(pattern, values, old.layout, name)


def transpose(input: SparseTensor, dim0: int, dim1: int) -> Tensor:
    order = list(range(input.ndim))
    first, second = wrap_dim(dim0, input.ndim), wrap_dim(dim1, input.ndim)
    if first != second:
        order[first], order[second] = second, first
    return _reorder(input, order, "TransposeBackward0")


def t(input: SparseTensor) -> Tensor:
    if input.ndim > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {input.ndim}D")
    return _reorder(input, range(input.ndim)[::-1], "TBackward0")


def reverse_dims(input: SparseTensor) -> Tensor:
    return _reorder(input, range(input.ndim)[::-1], "PermuteBackward0")


def permute(input: SparseTensor, *order: Dims, dims: Dims | None = None) -> Tensor:
    wanted = wrap_dims(spread_ints("permute", order, dims), input.ndim)
    if len(wanted) != input.ndim:
        raise RuntimeError(f"permute: got {len(wanted)} dims for a tensor with {input.ndim}")
    return _reorder(input, wanted, "PermuteBackward0")


def unsqueeze(input: SparseTensor, dim: int) -> Tensor:
    if not input.is_sparse:
        raise needs_dense("unsqueeze")
    old, values, dim = input._pattern, values_of(input), wrap_dim(dim, input.ndim + 1)
    shape, coordinates = (*old.shape[:dim], 1, *old.shape[dim:]), old.coordinates
    if dim <= old.sparse_dim:
        coordinates = np.insert(coordinates, dim, 0, axis=0)
    else:
        values = values.unsqueeze(dim - old.sparse_dim + 1)
    return assemble(Pattern(shape, coordinates), values, "UnsqueezeBackward0")


def select(input: SparseTensor, dim: int, index: int) -> Tensor:
    if not input.ndim:
        raise IndexError("select() cannot be applied to a 0-dim tensor.")
    old, values, dim = input._pattern, values_of(input), wrap_dim(dim, input.ndim)
    index, size, shape = as_index(index), old.shape[dim], _spliced(old.shape, dim)
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of bounds for dimension {dim} with size {size}")
    if dim >= old.sparse_dim:
        values = values.select(dim - old.sparse_dim + 1, index)
        return assemble(Pattern(shape, old.coordinates), values)
    chosen = np.flatnonzero(old.coordinates[dim] == index % size)
    values = pick(values, chosen)
    if old.sparse_dim == 1:
        return values.sum(0, dtype=values._dtype)
    coordinates = np.delete(old.coordinates[:, chosen], dim, axis=0)
    return assemble(Pattern(shape, coordinates), values, "SelectBackward0")


def unbind(input: SparseTensor, dim: int = 0) -> tuple[Tensor, ...]:
    return tuple(select(input, dim, index) for index in range(input.size(dim)))


def subscript(input: Tensor, key: object) -> Tensor:
    """`input[key]`, for a key made of ints and bare colons."""
    items = key if isinstance(key, tuple) else (key,)
    if not all(map(_is_int_or_colon, items)):
        raise NotImplementedError("a sparse tensor takes only ints and `:`: call to_dense() first")
    if len(items) > input.ndim:
        raise IndexError(f"too many indices for tensor of dimension {input.ndim}")
    result, dim = input, 0
    for item in items:
        if isinstance(item, slice):
            dim += 1
        else:
            result = result.select(dim, item)
    return result


def _is_int_or_colon(item: object) -> bool:
    if isinstance(item, slice):
        return item == slice(None)
    return isinstance(item, (int, np.integer)) and not isinstance(item, bool)


def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    if not isinstance(input, SparseTensor) or not input.ndim or index.ndim != 1:
        raise needs_dense("index_select")
    if index._dtype not in (dtypes.int32, dtypes.int64):
        raise RuntimeError("index_select(): Expected dtype int32 or int64 for index")
    old, values, dim = input._pattern, values_of(input), wrap_dim(dim, input.ndim)
    wanted, size = move(index._array, CPU).astype(np.int64), old.shape[dim]
    if len(wanted) and not 0 <= wanted.min() <= wanted.max() < size:
        raise IndexError(f"index_select(): an index is out of range for dim {dim} of size {size}")
    if dim >= old.sparse_dim:
        values = pick(values.movedim(dim - old.sparse_dim + 1, 0), wanted)
        coordinates, values = old.coordinates, values.movedim(0, dim - old.sparse_dim + 1)
    else:
        places, chosen = matching_pairs(wanted, old.coordinates[dim])
        coordinates, values = old.coordinates[:, chosen], pick(values, chosen)
        coordinates[dim] = places
    pattern = Pattern(_spliced(old.shape, dim, len(wanted)), coordinates)
    return in_layout(pattern, values, old.layout, "IndexSelectBackward0")


def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    parts = [tensor for tensor in tensor_list("cat", tensors) if isinstance(tensor, SparseTensor)]
    first = parts[0]._pattern
    dim = wrap_dim(dim, len(first.shape))
    if len(parts) < len(tensors) or dim >= first.sparse_dim or first.layout is not sparse_coo:
        raise needs_dense("cat")
    pieces, size = [], 0
    for pattern in (part._pattern for part in parts):
        check_same_split(first, pattern)
        if _spliced(pattern.shape, dim) != _spliced(first.shape, dim):
            raise RuntimeError(
                f"All tensors must have the same shape except in dimension {dim}, but got "
                f"{list(first.shape)} and {list(pattern.shape)}"
            )
        pieces.append(pattern.coordinates.copy())
        pieces[-1][dim] += size
        size += pattern.shape[dim]
    joined = Pattern(_spliced(first.shape, dim, size), np.concatenate(pieces, 1))
    return assemble(joined, cat_stack.cat([values_of(part) for part in parts]))
