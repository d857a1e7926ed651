"""The methods that lead to what stands above the ops. Each imports that on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING

from .._core import errors
from .._core.base import is_tensor
from .._core.dtypes import DType
from .._core.ordering import LayoutKind, sparse_coo, sparse_csr, strided
from .._core.shape import Names

if TYPE_CHECKING:
    from .._tensor import Tensor
    from ..viz._subject import AnyTensor

Name = str | None | EllipsisType


def tensor_class() -> type[Tensor]:
    """For the rare op that has no tensor to build its result through: `torch.add(1, 2)`."""
    from .._tensor import Tensor

    return Tensor


def name_in_place(tensor: Tensor, names: Names | None) -> Tensor:
    """What `names=` does in a constructor."""
    from .._named.names import checked
    from .._named.tensor import set_names

    rank = tensor.ndim
    return set_names(tensor, (None,) * rank if names is None else checked(names, rank))


def unflatten_by_name(input: Tensor, dim: int, sizes: Sequence[tuple[str, int] | int]) -> Tensor:
    """`unflatten` with (name, size) pairs, on a tensor that has no names yet."""
    from .._named.regrouping import unflatten

    return unflatten(input, dim, sizes)


def retry_by_name(
    op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> Callable[[], object] | None:
    """A call to make instead of a failed one that may give a name to a tensor without any."""
    given = [*args, *kwargs.values()]
    given += [item for value in given if isinstance(value, (tuple, list)) for item in value[:1]]
    if not any(isinstance(value, str) for value in given):
        return None
    from .._named import tensor

    return tensor.retry_by_name(op, args, kwargs)


def has_names(input: Tensor) -> bool:
    """Whether any dim has a name."""
    return any(input.names)


def rename(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """A view with other names: all of them, some by keyword, or none with `rename(None)`.

    >>> torch.zeros(2, 3, names=("N", "C")).rename(C="channels").names
    ('N', 'channels')
    """
    from .._named.renaming import renamed, view_with

    return view_with(input, renamed(input.names, names, changes))


def rename_(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """`rename`, in place."""
    from .._named.renaming import renamed

    return name_in_place(input, renamed(input.names, names, changes))


def refine_names(input: Tensor, *names: Name) -> Tensor:
    """A view that names dims which had no name. `...` stands for the dims that stay as they are.

    >>> torch.zeros(2, 3, 4).refine_names(..., "H", "W").names
    (None, 'H', 'W')
    """
    from .._named.renaming import refined, view_with

    return view_with(input, refined(input.names, names))


def align_to(input: Tensor, *names: Name) -> Tensor:
    """A view with its dims in this order. A new name makes a dim of size 1; `...` is the rest.

    >>> torch.zeros(2, 3, names=("H", "W")).align_to("C", "W", ...).shape
    torch.Size([1, 3, 2])
    """
    from .._named.renaming import aligned

    return aligned(input, names)


def align_as(input: Tensor, other: Tensor) -> Tensor:
    """`align_to` the names of `other`, ready to broadcast with it."""
    if not is_tensor(other):
        raise errors.not_a_tensor("align_as", other)
    return align_to(input, *other.names)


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
    from ..sparse import _access

    name = f"ToSparseBackward{int(sparse_dim is None)}"
    return _access.to_sparse(input, sparse_dim, layout or sparse_coo, dense_dim, name)


def to_sparse_coo(input: Tensor) -> Tensor:
    """The tensor as a list of coordinates and values."""
    return to_sparse(input)


def to_sparse_csr(input: Tensor, dense_dim: int | None = None) -> Tensor:
    """The matrix as compressed sparse rows."""
    from ..sparse import _access

    return _access.to_sparse(input, None, sparse_csr, dense_dim, "ToSparseCsrBackward0")


def to_dense(input: Tensor, dtype: DType | None = None) -> Tensor:
    """The tensor with every element stored: itself, unless it is sparse."""
    if input.layout is not strided:
        from ..sparse import _access

        input = _access.to_dense(input)
    return input if dtype is None else input.to(dtype)


def sparse_mask(input: Tensor, mask: Tensor) -> Tensor:
    """A sparse tensor with the entries of `mask` and the elements of `input`."""
    from ..sparse import _access

    return _access.sparse_mask(input, mask)


def sparse_dim(input: Tensor) -> int:
    """How many dims, from the first, are stored as indices."""
    from ..sparse._access import pattern_of

    return 0 if input.layout is strided else pattern_of("sparse_dim", input).sparse_dim


def dense_dim(input: Tensor) -> int:
    """How many dims, from the last, are stored in full."""
    return input.ndim - sparse_dim(input)


def count_entries(input: Tensor) -> int:
    """How many entries a sparse tensor stores, duplicates and stored zeros included."""
    from ..sparse._access import pattern_of

    return pattern_of("_nnz", input).nnz


def is_coalesced(input: Tensor) -> bool:
    """Whether a COO tensor's entries are known to be sorted and distinct."""
    from ..sparse._access import pattern_of

    return pattern_of("is_coalesced", input, sparse_coo).is_coalesced


def coalesce(input: Tensor) -> Tensor:
    """A COO tensor with its entries sorted and its duplicates added up."""
    from ..sparse import _access

    return _access.coalesce(input)


def values(input: Tensor) -> Tensor:
    """The values of a coalesced sparse tensor, on the same storage."""
    from ..sparse import _access

    return _access.values(input)


def _indices_called(name: str, input: Tensor) -> Tensor:
    from ..sparse._access import indices_called

    return indices_called(name, input)


def indices(input: Tensor) -> Tensor:
    """A copy of a coalesced COO tensor's coordinates: a row per sparse dim, a column per entry."""
    return _indices_called("indices", input)


def stored_indices(input: Tensor) -> Tensor:
    """`indices`, whether or not the tensor is coalesced."""
    return _indices_called("_indices", input)


def crow_indices(input: Tensor) -> Tensor:
    """A copy of where each row of a CSR tensor starts among the entries, and the last one ends."""
    return _indices_called("crow_indices", input)


def col_indices(input: Tensor) -> Tensor:
    """A copy of the column of each entry of a CSR tensor."""
    return _indices_called("col_indices", input)


def as_html(input: AnyTensor) -> str | None:
    """The picture that a notebook shows, or None for plain text."""
    from ..viz._notebook import tensor_html

    return tensor_html(input)


class DoorMethods:
    __slots__ = ()

    align_as = align_as
    align_to = align_to
    has_names = has_names
    refine_names = refine_names
    rename = rename
    rename_ = rename_

    coalesce = coalesce
    col_indices = col_indices
    crow_indices = crow_indices
    dense_dim = dense_dim
    indices = indices
    is_coalesced = is_coalesced
    sparse_dim = sparse_dim
    sparse_mask = sparse_mask
    to_dense = to_dense
    to_sparse = to_sparse
    to_sparse_coo = to_sparse_coo
    to_sparse_csr = to_sparse_csr
    values = values
    _indices = stored_indices
    _nnz = count_entries

    _repr_html_ = as_html
