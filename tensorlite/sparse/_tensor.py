"""A sparse tensor: a Pattern, and a dense tensor with a value for each of its entries.

A sparse op reads the values with `values_of`, computes with dense ops, and calls `assemble`. Both
steps are recorded, so the op needs no gradient rule of its own. The gradient of a sparse tensor is
a sparse tensor: it exists only where there are entries.
"""

from __future__ import annotations

import builtins
import copy
from typing import NoReturn

import numpy as np

from .._autograd.graph import record, tracking
from .._core import dtypes
from .._core.devices import Device, move
from .._core.dtypes import DType
from .._core.ordering import LayoutKind, sparse_coo, sparse_csr
from .._dispatch.client import Arguments, Client, Keywords, Op, Turn
from .._dispatch.torch_function import disabled
from .._ops.gradients import state
from .._placement import on_one_device
from .._tensor import Tensor
from ._pattern import Pattern


class _NoStorageError(NotImplementedError):
    def __str__(self) -> str:
        return str(needs_dense("this"))


class SparseTensor(Tensor):
    """It has no storage or layout of its own. Ops on it go by the rules in `_rules.py`."""

    __slots__ = ("_entries", "_pattern")
    __torch_function__ = staticmethod(disabled)  # it has rules instead
    _torch_name = "torch.Tensor"
    _entries: Tensor  # the values, with no history
    _pattern: Pattern
    _found_grad: Tensor | None = None
    _replacements = 0  # in-place ops, which may give it new values rather than write the old ones

    def _hold(self, pattern: Pattern, values: Tensor) -> None:
        self._pattern, self._entries = pattern, values._alias()
        self._shape, self._dtype = pattern.shape, values._dtype

    def _alias(self) -> SparseTensor:
        return assemble(self._pattern, self._entries)

    @property
    def _device(self) -> Device:
        return self._entries._device

    @property
    def _version(self) -> int:
        return self._entries._version + self._replacements

    @property
    def _layout(self) -> NoReturn:
        raise _NoStorageError

    @property
    def _storage(self) -> NoReturn:
        raise _NoStorageError

    @property
    def nbytes(self) -> NoReturn:
        raise RuntimeError("nbytes is not defined for a sparse tensor: call to_dense() first")

    @property
    def layout(self) -> LayoutKind:
        return self._pattern.layout

    @property
    def is_sparse(self) -> bool:
        return self.layout is sparse_coo

    @property
    def is_sparse_csr(self) -> bool:
        return self.layout is sparse_csr

    @property
    def _grad(self) -> Tensor:
        """What the backward walk adds to. It starts with no entries, so the sum stays sparse."""
        if self._found_grad is None:
            return assemble(self._pattern.keeping(slice(0)), self._entries[:0].clone())
        return self._found_grad

    @_grad.setter
    def _grad(self, value: Tensor | None) -> None:
        self._found_grad = value

    @property
    def grad(self) -> Tensor | None:
        return state.missing_grad(self) if self._found_grad is None else self._found_grad

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        state.set_grad(self, value)

    @grad.deleter
    def grad(self) -> None:
        self._found_grad = None

    @property
    def data(self) -> Tensor:
        return assemble(self._pattern, self._entries.data)

    @data.setter
    def data(self, value: Tensor) -> None:
        if not isinstance(value, SparseTensor) or value.layout is not self.layout:
            raise RuntimeError(
                f"the data must be {self.layout} too, unless you call to_dense() first"
            )
        if self.requires_grad and not value._dtype.is_floating_point:
            raise RuntimeError(
                "data set to a tensor that requires gradients must be floating point"
            )
        self._hold(value._pattern, value._entries)
        if self._leaf is not None:
            self._leaf.shape, self._leaf.dtype = self._shape, self._dtype

    def type(  # type: ignore[override]  # one signature for both overloads
        self, dtype: DType | builtins.type | str | None = None, non_blocking: bool = False
    ) -> Tensor | str:
        """As for a dense tensor, but the name is one such as 'torch.sparse.FloatTensor'."""
        if dtype is None:
            return ".sparse.".join(self._entries.type().rsplit(".", 1))
        if isinstance(dtype, str):
            dtype = dtype.replace(".sparse.", ".")
        return self.to(self._entries[:0].type(dtype))

    def __repr__(self) -> str:
        from ._printing import sparse_text

        return sparse_text(self)

    def __reduce__(self) -> tuple[object, ...]:
        from ._constructors import parts_of, rebuild

        return rebuild, (self.layout, parts_of(self))

    def __deepcopy__(self, memo: dict[int, object]) -> Tensor:
        if not self.is_leaf:
            raise RuntimeError("only graph leaves support deepcopy: use clone(), or detach() first")
        result = assemble(self._pattern, self._entries.clone())
        result.requires_grad, result.grad = self.requires_grad, copy.deepcopy(self.grad, memo)
        return result


SparseTensor.__name__ = "Tensor"  # as lessons and errors print it


def needs_dense(op: str) -> NotImplementedError:
    """The error for an op, or a form of one, that has no sparse rule."""
    return NotImplementedError(
        f"{op} needs a dense tensor, but got a sparse one: call to_dense() first"
    )


class _Sparse(Client):
    turn = Turn.SPARSE

    def takes(self, tensors: list[Tensor]) -> bool:
        return any(isinstance(tensor, SparseTensor) for tensor in tensors)

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        from . import _rules  # they are written with this file's functions

        if _rules.has_rule(op, args):
            if op is not Tensor.index_select:  # its index is read on the host, as coordinates are
                args, kwargs = on_one_device(op, args, kwargs)
            return _rules.run(op, args, kwargs)
        try:  # it may read only the shape, or be made of ops that have rules
            return self.proceed(op, args, kwargs)
        except _NoStorageError:
            raise needs_dense(op.__name__) from None


_client = _Sparse()


def assemble(pattern: Pattern, values: Tensor, name: str | None = None) -> SparseTensor:
    """A sparse tensor that shares `values`. Its `grad_fn` is called `name`, or what theirs is."""
    _client.join()
    result = SparseTensor._blank()
    result._hold(pattern, values)
    if tracking(values):
        name = name or type(values.grad_fn).__name__
        record(result, name, (values, lambda grad: sample(grad, pattern)))
    return result


def values_of(tensor: SparseTensor) -> Tensor:
    """The values, with history. Entries that share coordinates must be used as parts of one sum."""
    pattern, values = tensor._pattern, tensor._entries._alias()

    def backward(grad: Tensor) -> Tensor:
        if pattern.is_coalesced:
            return assemble(pattern, grad)
        merged, _, firsts = pattern.merging  # each part of a sum has the gradient of the whole
        return assemble(merged, pick(grad, firsts))

    if tracking(tensor):
        record(values, "ValuesBackward0", (tensor, backward))
    return values


def merged_parts(tensor: SparseTensor) -> tuple[Pattern, Tensor]:
    """The pattern and values once the entries are sorted and duplicates are added up."""
    if tensor._pattern.is_coalesced:
        return tensor._pattern, values_of(tensor)
    merged, places, _ = tensor._pattern.merging
    return merged, add_up(values_of(tensor), places, merged.nnz)


def sample(source: Tensor, pattern: Pattern) -> Tensor:
    """The elements of a dense or sparse tensor at each of the pattern's entries."""
    if not isinstance(source, SparseTensor):
        if not pattern.sparse_dim:
            return source.expand(pattern.nnz, *pattern.shape).clone()
        return source[tuple(index_tensor(row, source._device) for row in pattern.coordinates)]
    check_same_split(source._pattern, pattern)
    theirs, values = merged_parts(source)
    if theirs.has_entries_of(pattern):
        return values
    found, places = lookup(pattern, theirs)
    return add_up(pick(values, places), found, pattern.nnz)


def lookup(pattern: Pattern, coalesced: Pattern) -> tuple[np.ndarray, np.ndarray]:
    """Which entries of `pattern` are in `coalesced` too, and where they are there."""
    wanted, keys = pattern.keys(), coalesced.keys()
    places = keys.searchsorted(wanted)
    found = np.flatnonzero(np.append(keys, -1).take(places) == wanted)
    return found, places.take(found)


def check_same_split(a: Pattern, b: Pattern) -> None:
    """Refuse two sparse tensors that disagree on which dims are sparse."""
    if a.sparse_dim != b.sparse_dim:
        raise RuntimeError(
            f"expected the same number of sparse dims, but got {a.sparse_dim} and {b.sparse_dim}: "
            "call to_dense() on one tensor"
        )


def index_tensor(indices: np.ndarray, device: Device, dtype: DType = dtypes.int64) -> Tensor:
    """A copy of host indices, as a tensor."""
    return Tensor._new(move(indices.astype(dtype._stored, order="C"), device), dtype)


def pick(values: Tensor, entries: np.ndarray) -> Tensor:
    """The values of the entries at these positions."""
    return values.index_select(0, index_tensor(entries, values._device))


def add_up(values: Tensor, places: np.ndarray, count: int) -> Tensor:
    """`count` values, each the sum of those whose place it is."""
    totals = values.new_zeros((count, *values._shape[1:]))
    return totals.index_add_(0, index_tensor(places, values._device), values)
