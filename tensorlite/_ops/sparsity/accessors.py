"""`to_sparse`, `to_dense`, and the accessors that a dense tensor refuses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._core.dtypes import DType
from ..._core.ordering import LayoutKind, sparse_coo, sparse_csr, strided
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

_LABELS = {strided: "Strided", sparse_coo: "Sparse", sparse_csr: "SparseCsr"}
_WANTED = {None: "sparse", sparse_coo: "sparse coordinate", sparse_csr: "sparse row compressed"}


def wrong_layout(op: str, tensor: Tensor, wanted: LayoutKind | None) -> RuntimeError:
    """The error for a tensor that lacks this sparse layout, or with None, any."""
    return RuntimeError(
        f"{op} expected {_WANTED[wanted]} tensor layout but got {_LABELS[tensor.layout]}"
    )


@light_op
def to_sparse(
    input: Tensor,
    sparse_dim: int | None = None,
    *,
    layout: LayoutKind | None = None,
    dense_dim: int | None = None,
) -> Tensor:
    """The nonzero elements as a sparse tensor. The dims after the first `sparse_dim` stay dense.

    >>> torch.tensor([0, 7, 0]).to_sparse()
    tensor(indices=tensor([[1]]),
           values=tensor([7]),
           size=(3,), nnz=1, layout=torch.sparse_coo)
    """
    from ...sparse import _access

    name = f"ToSparseBackward{int(sparse_dim is None)}"
    return _access.to_sparse(input, sparse_dim, layout or sparse_coo, dense_dim, name)


@light_op
def to_sparse_coo(input: Tensor) -> Tensor:
    """The tensor as a list of coordinates and values."""
    return to_sparse(input)


@light_op
def to_sparse_csr(input: Tensor, dense_dim: int | None = None) -> Tensor:
    """The matrix as compressed sparse rows."""
    from ...sparse import _access

    return _access.to_sparse(input, None, sparse_csr, dense_dim, "ToSparseCsrBackward0")


@light_op
def to_dense(input: Tensor, dtype: DType | None = None) -> Tensor:
    """The tensor with every element stored: itself, unless it is sparse."""
    return input.to(dtype)


@light_op
def sparse_mask(input: Tensor, mask: Tensor) -> Tensor:
    """A sparse tensor with the entries of `mask` and the elements of `input`."""
    raise wrong_layout("sparse_mask", mask, None)


@light_op
def sparse_dim(input: Tensor) -> int:
    """How many dims, from the first, are stored as indices."""
    return 0


@light_op
def dense_dim(input: Tensor) -> int:
    """How many dims, from the last, are stored in full."""
    return input.ndim - sparse_dim(input)


@light_op
def count_entries(input: Tensor) -> int:
    """How many entries a sparse tensor stores, duplicates and stored zeros included."""
    raise wrong_layout("_nnz", input, None)


@light_op
def is_coalesced(input: Tensor) -> bool:
    """Whether a COO tensor's entries are known to be sorted and distinct."""
    raise wrong_layout("is_coalesced", input, sparse_coo)


@light_op
def coalesce(input: Tensor) -> Tensor:
    """A COO tensor with its entries sorted and its duplicates added up."""
    raise wrong_layout("coalesce", input, sparse_coo)


@light_op
def values(input: Tensor) -> Tensor:
    """The values of a coalesced sparse tensor, on the same storage."""
    raise wrong_layout("values", input, None)


@light_op
def stored_values(input: Tensor) -> Tensor:
    """`values` with no history, whether or not the tensor is coalesced."""
    raise wrong_layout("_values", input, None)


@light_op
def indices(input: Tensor) -> Tensor:
    """A copy of a coalesced COO tensor's coordinates: a row per sparse dim, a column per entry."""
    raise wrong_layout("indices", input, sparse_coo)


@light_op
def stored_indices(input: Tensor) -> Tensor:
    """`indices`, whether or not the tensor is coalesced."""
    raise wrong_layout("_indices", input, sparse_coo)


@light_op
def crow_indices(input: Tensor) -> Tensor:
    """A copy of where each row of a CSR tensor starts among the entries, and the last one ends."""
    raise wrong_layout("crow_indices", input, sparse_csr)


@light_op
def col_indices(input: Tensor) -> Tensor:
    """A copy of the column of each entry of a CSR tensor."""
    raise wrong_layout("col_indices", input, sparse_csr)
