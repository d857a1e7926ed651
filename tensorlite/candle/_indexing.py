"""Reading and writing at the positions in an index tensor. The dim comes last.

The largest value of the ids' dtype means "skip". Such an id is sent to a spare position of zeros
past the end of the dim, which a read gets its 0 from and a write is lost in.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._autograd.graph import unchanged
from .._core import dtypes
from .._core.casting import integer_range
from .._core.dtypes import DType as CoreDType
from .._core.shape import Shape as Ints
from .._kernels.lookups import take_along, take_slices, within
from .._ops.rearranging import cat as core_cat
from .._tensor import Tensor as Core
from ._dtype import converted, unsupported, widened
from ._errors import Error, shape_mismatch, wrong_type
from ._graph import record, refuse_backward
from ._layout import compact, is_row_major
from ._operands import check_alike, check_computable, check_contiguous, check_same_device, core_of
from ._shape import Dim, read_dim, with_size

if TYPE_CHECKING:
    from ._tensor import Tensor

_IDS = (dtypes.uint32, dtypes.int64, dtypes.uint8)
_IDS_FOR_ADDING = (*_IDS, dtypes.int16, dtypes.int32)


class _Positions:
    """Ids that have been checked against one dim of a tensor."""

    __slots__ = ("dim", "ids", "size", "skips")

    def __init__(self, op: str, ids: Core, shape: Ints, dim: int) -> None:
        self.dim, self.size, self.skips = dim, shape[dim], False
        skip, values = integer_range(ids._dtype)[1], ids._array
        if ids._dtype is not dtypes.int64:
            values = values.astype(np.int64)
            ids = ids._new(values, dtypes.int64)
        self.ids = ids
        if not within(values, min(self.size, skip)):
            unsigned = values.view(np.uint64)  # as Rust's usize: a negative id is a huge one
            invalid = unsigned[(unsigned >= self.size) & (values != skip)]
            if invalid.size:
                raise Error(f"{op} invalid index {int(invalid[0])} with dim size {self.size}")
            self.ids, self.skips = self.ids.where(self.ids != skip, self.size), True

    def _with_spare(self, core: Core) -> Core:
        return core_cat([core, core.new_zeros(with_size(core._shape, self.dim, 1))], self.dim)

    def read(self, core: Core, reader: Callable[[Core, int, Core], Core]) -> Core:
        return reader(self._with_spare(core) if self.skips else core, self.dim, self.ids)

    def write(self, core: Core, writer: Callable[[Core, int, Core, Core], Core], src: Core) -> Core:
        if not (self.skips or core._dtype._codec):
            return writer(core, self.dim, self.ids, src)
        written = writer(widened(self._with_spare(core)), self.dim, self.ids, widened(src))
        return converted(written.narrow(self.dim, 0, self.size).clone(), core._dtype)

    def send_back(
        self, grad: Core, adder: Callable[[Core, int, Core, Core], Core], shape: Ints
    ) -> Core:
        """The gradient of a read."""
        return self.write(grad.new_zeros(shape), adder, grad)

    def blank_out(self, grad: Core) -> Core:
        """The gradient of what a scatter overwrote."""
        return self.write(grad, Core.scatter, grad.new_zeros(self.ids._shape))


def _check_ids(op: str, core: Core, ids: Core, allowed: Collection[CoreDType] = _IDS) -> None:
    check_same_device(op, core, ids)
    if ids._dtype not in allowed:
        raise unsupported(op, core._dtype)  # Candle names the dtype of the wrong tensor
    check_computable("map1" if op in ("gather", "index-select") else "alloc_uninit", core._dtype)


def _agree_off_dim(a: Ints, b: Ints, dim: int) -> bool:
    return len(a) == len(b) and a[:dim] == b[:dim] and a[dim + 1 :] == b[dim + 1 :]


def _are_direct(t: Tensor, indexes: Tensor) -> bool:
    """Whether the shared kernels can take the ids as they are. U8's skip may look in range."""
    return not (t._step or indexes._step) and indexes._core._dtype is not dtypes.uint8


def index_select(t: Tensor, indexes: Tensor, dim: Dim) -> Tensor:
    """The slices along `dim` at the positions in a vector. This tensor must be contiguous.

    >>> Tensor = torch.candle.Tensor
    >>> Tensor.new([10., 20., 30.]).index_select(Tensor.new([2, 0]), 0)
    Tensor[30, 10; f32]
    """
    core, ids = t._core, core_of("index_select", indexes)
    shape = core._shape
    dim = read_dim("index-select", dim, shape)
    if len(ids._shape) != 1:
        raise shape_mismatch("index-select", shape, ids._shape)
    _check_ids("index-select", core, ids)
    check_contiguous("index-select", core)
    if _are_direct(t, indexes) and within(ids._array, shape[dim]):
        return t._computed(core._new(take_slices(core._array, dim, ids._array), core._dtype))
    positions = _Positions("index-select", ids, shape, dim)
    result = t._computed(positions.read(core, Core.index_select))
    if t._step or indexes._step:
        record(result, (t, positions.send_back, Core.index_add, shape))
        if not is_row_major(ids._layout):
            refuse_backward(result, "index-add only supports contiguous tensors")
    return result


def embedding(t: Tensor, ids: Tensor) -> Tensor:
    """The rows of a matrix at the positions in a vector."""
    shape = core_of("embedding", ids)._shape
    if t.rank() != 2 or len(shape) != 1:
        raise shape_mismatch("embedding", t._core._shape, shape)
    return index_select(t, ids, 0)


def flip(t: Tensor, dims: Sequence[Dim]) -> Tensor:
    """Reverse each of `dims`. Candle runs `index_select`, so this tensor must be contiguous."""
    if not isinstance(dims, (tuple, list)):
        raise wrong_type("flip", "a list of dims", dims)
    for dim in dims:
        core = t._core
        along = read_dim("dim", dim, core._shape)
        check_computable("map1", core._dtype)
        check_contiguous("index-select", core)
        t = t._derived(compact(core.flip(along)), Core.flip, along)
    return t.clone()


def gather(t: Tensor, indexes: Tensor, dim: Dim) -> Tensor:
    """For each id, the element at its own place but at that position along `dim`."""
    core, ids = t._core, core_of("gather", indexes)
    shape = core._shape
    dim = read_dim("gather", dim, shape)
    wanted = ids._shape
    if wanted != shape and (
        len(wanted) != len(shape) or any(map(operator.gt, with_size(wanted, dim, 0), shape))
    ):
        raise shape_mismatch("gather", shape, wanted)
    _check_ids("gather", core, ids)
    check_contiguous("gather", ids, core)
    if _are_direct(t, indexes) and 0 not in wanted:
        picked = take_along(core._array, dim, ids._array)  # None for a skip, or a bad id
        if picked is not None:
            return t._computed(core._new(picked, core._dtype))
    positions = _Positions("gather", ids, shape, dim)
    result = t._computed(positions.read(core, Core.gather))
    if t._step or indexes._step:
        record(result, (t, positions.send_back, Core.scatter_add, shape))
        if not _agree_off_dim(shape, wanted, dim):
            refuse_backward(result, shape_mismatch("scatter (self, src)", shape, wanted))
    return result


def scattered(op: str, t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> Tensor:
    """The result of any of the four scatters. `op` is Candle's name for it."""
    core, ids, src = t._core, core_of(op, indexes), core_of(op, source)
    adds, shape, block = "-add" in op, core._shape, src._shape
    dim = read_dim(op, dim, shape)
    if shape != block and not _agree_off_dim(shape, block, dim):
        raise shape_mismatch("scatter (self, src)", shape, block)
    if ids._shape != block:
        raise shape_mismatch("scatter (indexes, src)", ids._shape, block)
    _check_ids(op.removesuffix("-set"), core, ids, _IDS_FOR_ADDING if adds else _IDS)
    check_alike("scatter", core, src)
    check_contiguous("scatter", *(core, src) if op.endswith("-set") else (src,), ids)
    positions = _Positions("gather", ids, shape, dim)
    result = t._computed(positions.write(core, Core.scatter_add if adds else Core.scatter, src))
    if t._step or indexes._step or source._step:
        kept = unchanged if adds else positions.blank_out
        record(result, (t, kept), (source, positions.read, Core.gather))
    return result


def scatter(t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> Tensor:
    """A new tensor with `source` written at the ids along `dim`. The last write wins."""
    return scattered("scatter", t, indexes, source, dim)


def scatter_add(t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> Tensor:
    """A new tensor with `source` added at the ids along `dim`."""
    return scattered("scatter-add", t, indexes, source, dim)


def index_add(t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> Tensor:
    """A new tensor with the slices of `source` added at the positions in a vector."""
    core, ids, src = t._core, core_of("index_add", indexes), core_of("index_add", source)
    dim = read_dim("index-add", dim, core._shape)
    if not _agree_off_dim(core._shape, src._shape, dim):
        raise shape_mismatch("index-add (self, source)", core._shape, src._shape)
    if indexes.dims1() != src._shape[dim]:
        raise shape_mismatch("index-add (ids, source))", ids._shape, src._shape)
    _check_ids("index-add", core, ids, _IDS_FOR_ADDING)
    check_contiguous("index-add", ids)
    check_alike("index-add", core, src)
    check_contiguous("index-add", src)
    positions = _Positions("index-add", ids, core._shape, dim)
    result = t._computed(positions.write(core, Core.index_add, src))
    if t._step or indexes._step or source._step:
        record(result, (t, unchanged), (source, positions.read, Core.index_select))
        if ids._dtype not in _IDS:
            refuse_backward(result, unsupported("index-select", core._dtype))
    return result
