"""Reading a sparse tensor's parts, and converting between layouts."""

from __future__ import annotations

import math
from dataclasses import replace
from operator import index

import numpy as np

from .._autograd.graph import record, tracking
from .._core import dtypes
from .._core.devices import CPU, move
from .._core.dtypes import DType
from .._core.ordering import LayoutKind, sparse_coo, sparse_csr, strided
from .._ops.sparsity.accessors import wrong_layout
from .._tensor import Tensor
from ._pattern import Pattern
from ._tensor import SparseTensor, add_up, assemble, index_tensor, merged_parts, sample, values_of


def expect(op: str, tensor: Tensor, layout: LayoutKind | None = None) -> SparseTensor:
    """`tensor`, if it is sparse, and has `layout` if one is given."""
    if isinstance(tensor, SparseTensor) and layout in (None, tensor.layout):
        return tensor
    raise wrong_layout(op, tensor, layout)


def pattern_of(op: str, tensor: Tensor, layout: LayoutKind | None = None) -> Pattern:
    """The pattern of a tensor that `expect` accepts."""
    return expect(op, tensor, layout)._pattern


def index_parts(tensor: SparseTensor) -> dict[str, Tensor]:
    """Copies of the tensor's indices, under the names of their accessors."""
    pattern = tensor._pattern
    parts = {"indices": pattern.coordinates}
    if pattern.layout is sparse_csr:
        parts = {"crow_indices": pattern.compressed_rows(), "col_indices": pattern.coordinates[1]}
    return {key: index_tensor(v, tensor._device, pattern.index_dtype) for key, v in parts.items()}


def indices_called(name: str, tensor: Tensor) -> Tensor:
    """What the accessor `name` gives."""
    layout = sparse_coo if name in ("indices", "_indices") else sparse_csr
    sparse = expect(name, tensor, layout)
    if name == "indices":
        _check_coalesced(name, sparse)
    return index_parts(sparse)[name.lstrip("_")]


def values(tensor: Tensor) -> Tensor:
    sparse = expect("values", tensor)
    _check_coalesced("values", sparse)
    return values_of(sparse)


def _check_coalesced(part: str, tensor: SparseTensor) -> None:
    if not tensor._pattern.is_coalesced:
        raise RuntimeError(
            f"Cannot get {part} on an uncoalesced tensor, please call .coalesce() first"
        )


def is_coalesced(tensor: Tensor) -> bool:
    return pattern_of("is_coalesced", tensor, sparse_coo).is_coalesced


def coalesce(tensor: Tensor) -> Tensor:
    sparse = expect("coalesce", tensor, sparse_coo)
    if sparse._pattern.is_coalesced:
        return sparse
    return assemble(*merged_parts(sparse), "CoalesceBackward0")


def to_dense(tensor: Tensor, dtype: DType | None = None) -> Tensor:
    sparse = expect("to_dense", tensor)
    pattern, values = sparse._pattern, values_of(sparse)
    places = math.prod(pattern.shape[: pattern.sparse_dim])
    result = add_up(values.detach(), pattern.keys(), places).view(pattern.shape).detach()
    if tracking(values):
        record(result, "ToDenseBackward0", (values, lambda grad: sample(grad, pattern)))
    return result.to(dtype)


def in_layout(pattern: Pattern, values: Tensor, layout: LayoutKind, name: str) -> SparseTensor:
    """`assemble`, in `layout`. For CSR, that sorts the entries and adds up duplicates."""
    if layout is sparse_csr:
        if pattern.sparse_dim != 2:
            raise RuntimeError(
                f"CSR needs 2 sparse dims, but got {pattern.sparse_dim} (tensorlite lacks batched "
                "CSR): use to_sparse() or to_dense()"
            )
        pattern, values = merged_parts(assemble(pattern, values))
    if layout is not pattern.layout:
        pattern = replace(pattern, layout=layout, index_dtype=dtypes.int64)
    return assemble(pattern, values, name)


def to_sparse(
    input: Tensor, sparse_dim: int | None, layout: LayoutKind, dense_dim: int | None, name: str
) -> Tensor:
    if not isinstance(layout, LayoutKind):
        raise TypeError(f"to_sparse(): layout must be torch.layout, not {type(layout).__name__}")
    if layout is strided:
        return input.to_dense()
    if dense_dim is not None:
        sparse_dim = input.ndim - index(dense_dim)
    if not isinstance(input, SparseTensor):
        pattern = _nonzero_pattern(input, input.ndim if sparse_dim is None else index(sparse_dim))
        return in_layout(pattern, sample(input, pattern), layout, name)
    if sparse_dim not in (None, input._pattern.sparse_dim):
        raise RuntimeError("to_sparse: to change the number of sparse dims, call to_dense() first")
    if layout is input.layout:
        return input
    return in_layout(input._pattern, values_of(input), layout, name)


def _nonzero_pattern(dense: Tensor, sparse_dim: int) -> Pattern:
    lowest, rank = min(dense.ndim, 1), dense.ndim
    if not lowest <= sparse_dim <= rank:
        raise RuntimeError(
            f"to_sparse: sparse_dim must be in [{lowest},{rank}] range, but {sparse_dim} is given"
        )
    is_kept = np.any(move(dense._numbers, CPU) != 0, tuple(range(sparse_dim, rank)))
    coordinates = np.ascontiguousarray(np.argwhere(is_kept).T, np.int64)
    return Pattern(dense._shape, coordinates, True)


def sparse_mask(input: Tensor, mask: Tensor) -> Tensor:
    if input._shape != mask._shape:
        raise RuntimeError(
            f"sparse_mask(): operands have incompatible sizes; self has size {list(input._shape)} "
            f"but mask has size {list(mask._shape)}"
        )
    pattern = pattern_of("sparse_mask", mask)
    return assemble(pattern, sample(input, pattern).clone(), "SparseMaskBackward0")
