"""Making a sparse tensor from its parts. Indices are always checked, and always copied."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ContextDecorator

import numpy as np

from .._constructors.from_data import as_tensor
from .._core import dtypes
from .._core.base import is_tensor
from .._core.devices import CPU, DeviceLike, move
from .._core.dtypes import DType
from .._core.ordering import LayoutKind, sparse_coo, sparse_csr
from .._core.shape import Shape, as_ints
from .._dispatch import light_op
from .._kernels.sparse import as_positions, is_increasing
from .._tensor import Tensor
from ._access import index_parts
from ._pattern import Pattern
from ._tensor import SparseTensor, assemble


@light_op
def sparse_coo_tensor(
    indices: object = None,
    values: object = None,
    size: Sequence[int] | None = None,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> Tensor:
    """A tensor that has `values[k]` at `indices[:, k]`. Values at the same place add up.

    Without `size`, it is just large enough. With nothing but `size`, it is all zeros.

    >>> torch.sparse_coo_tensor([[2, 0, 2]], [1, 5, 3]).to_dense()
    tensor([5, 0, 4])
    """
    if values is None:
        if (indices is None) == (size is None):
            raise TypeError("sparse_coo_tensor() takes indices and values, or a size alone")
        size = as_ints(indices if size is None else size)  # type: ignore[arg-type]  # it checks
        indices, values = np.empty((len(size), 0), np.int64), []
    entries = _read_values(values, dtype, device)
    coordinates = _read_indices(indices)
    if coordinates.ndim != 2:
        raise RuntimeError(f"indices must be sparse_dim x nnz, but got: {list(coordinates.shape)}")
    pattern = Pattern(_checked_shape(coordinates, entries, size), coordinates, bool(is_coalesced))
    if is_coalesced and not is_increasing(pattern.keys()):
        raise RuntimeError(
            "cannot set is_coalesced to true if indices correspond to uncoalesced COO tensor"
        )
    return _finish(pattern, entries, requires_grad, "SparseCooTensorWithDimsAndTensorsBackward0")


@light_op
def sparse_csr_tensor(
    crow_indices: object,
    col_indices: object,
    values: object,
    size: Sequence[int] | None = None,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """A matrix whose row `i` has the entries from `crow_indices[i]` up to `crow_indices[i + 1]`.

    >>> torch.sparse_csr_tensor([0, 2, 2, 3], [0, 1, 1], [5, 6, 7]).to_dense()
    tensor([[5, 6],
            [0, 0],
            [0, 7]])
    """
    entries = _read_values(values, dtype, device)
    crow, columns = as_tensor(crow_indices), as_tensor(col_indices)
    for indices in (crow, columns):
        if indices.numel() and indices._dtype not in (dtypes.int32, dtypes.int64):
            raise RuntimeError(f"CSR indices must be int32 or int64, but got {indices._dtype}")
    rows = _expanded_rows(_read_indices(crow), columns._shape)
    coordinates, height = np.stack([rows, _read_indices(columns)]), len(crow) - 1
    if size is None:
        size = (height, *_checked_shape(coordinates, entries, None)[1:])
    shape = _checked_shape(coordinates, entries, size)
    if shape[0] != height:
        raise RuntimeError(
            f"crow_indices must have one more item than the {shape[0]} rows, but has {len(crow)}"
        )
    is_narrow = is_tensor(crow_indices) and crow._dtype is dtypes.int32
    pattern = Pattern(
        shape, coordinates, True, sparse_csr, crow._dtype if is_narrow else dtypes.int64
    )
    if not is_increasing(pattern.keys()):
        raise RuntimeError("the col_indices of each row must be sorted and distinct")
    return _finish(pattern, entries, requires_grad, "SparseCompressedTensorBackward0")


def FloatTensor(  # noqa: N802
    indices: object, values: object, size: Sequence[int] | None = None
) -> Tensor:
    """The legacy spelling of `sparse_coo_tensor`, for float32."""
    return sparse_coo_tensor(indices, values, size, dtype=dtypes.float32)


class check_sparse_tensor_invariants(ContextDecorator):  # noqa: N801
    """PyTorch's switch for checking indices. It changes nothing here: they are always checked."""

    def __init__(self, enable: bool = True) -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    enable = disable = staticmethod(lambda: None)
    is_enabled = staticmethod(lambda: True)


def _read_values(values: object, dtype: DType | None, device: DeviceLike | None) -> Tensor:
    entries = as_tensor(values, dtype, device)
    return entries if entries._shape else entries.unsqueeze(0)


def _read_indices(indices: object) -> np.ndarray:
    return np.array(move(as_tensor(indices, dtypes.int64)._array, CPU), order="C")


def _expanded_rows(crow: np.ndarray, columns_shape: Shape) -> np.ndarray:
    """The row of each entry."""
    if crow.ndim != 1 or len(columns_shape) != 1 or not len(crow):
        raise RuntimeError(
            "crow_indices and col_indices must be vectors, the first not empty (tensorlite lacks "
            f"batched CSR), but have the shapes {list(crow.shape)} and {list(columns_shape)}"
        )
    if crow[0] != 0 or crow[-1] != columns_shape[0] or (crow[1:] < crow[:-1]).any():
        raise RuntimeError(
            f"crow_indices must start at 0, never decrease, and end at nnz = {columns_shape[0]}"
        )
    return np.arange(len(crow) - 1, dtype=np.int64).repeat(as_positions(np.diff(crow)))


def _checked_shape(coordinates: np.ndarray, entries: Tensor, size: Sequence[int] | None) -> Shape:
    """The given shape if it fits the entries, or the smallest that does."""
    (sparse_dim, nnz), entry_shape = coordinates.shape, entries._shape[1:]
    if nnz != len(entries):
        raise RuntimeError(
            "indices and values must have same nnz, but got nnz from indices: "
            f"{nnz}, nnz from values: {len(entries)}"
        )
    highest = coordinates.max(1, initial=-1).tolist()
    shape = (*[index + 1 for index in highest], *entry_shape) if size is None else as_ints(size)
    if len(shape) != sparse_dim + len(entry_shape):
        raise RuntimeError(
            f"'len(size) == sparse_dim + dense_dim' is not satisfied: len(size) = {len(shape)}, "
            f"sparse_dim = {sparse_dim}, dense_dim = {len(entry_shape)}"
        )
    if shape[sparse_dim:] != entry_shape:
        raise RuntimeError(
            f"values has incorrect size, expected {[nnz, *shape[sparse_dim:]]}, "
            f"got {list(entries._shape)}"
        )
    for dim, lowest in enumerate(coordinates.min(1).tolist() if nnz else ()):
        if lowest < 0:
            raise RuntimeError(f"found negative index {lowest} for dim {dim}")
        if highest[dim] >= shape[dim]:
            raise RuntimeError(
                f"size is inconsistent with indices: for dim {dim}, size is {shape[dim]} "
                f"but found index {highest[dim]}"
            )
    return shape


def _finish(pattern: Pattern, entries: Tensor, requires_grad: bool, name: str) -> Tensor:
    result = assemble(pattern, entries, name)
    return result.requires_grad_() if requires_grad else result


def parts_of(tensor: SparseTensor) -> tuple[object, ...]:
    """What a pickle or a file holds of a sparse tensor, in PyTorch's order."""
    values = tensor._entries.detach().contiguous().requires_grad_(tensor.requires_grad)
    parts = (*index_parts(tensor).values(), values, tensor.shape)
    return (*parts, tensor._pattern.is_coalesced) if tensor.is_sparse else parts


def rebuild(layout: LayoutKind, parts: tuple[object, ...]) -> Tensor:
    """Undoes `parts_of`. Stored pickles call this by its module and name, so neither may change."""
    match parts:
        case (Tensor() as indices, Tensor() as values, tuple(size), *flags) if layout is sparse_coo:
            result = sparse_coo_tensor(indices, values, size, is_coalesced=True in flags)
        case (Tensor() as crow, Tensor() as columns, Tensor() as values, tuple(size)) if (
            layout is sparse_csr
        ):
            result = sparse_csr_tensor(crow, columns, values, size)
        case _:
            raise RuntimeError(f"these are not the parts of a tensor with the layout {layout}")
    return result.detach().requires_grad_(values.requires_grad)
