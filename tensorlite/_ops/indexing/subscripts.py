"""Reading a subscript: what `x[key]` means, before any element is touched.

Ints, slices, `None` and `...` are *basic*: they only change the layout. Tensors, lists and bools
are *advanced*: they then pick elements out of that view. Unlike NumPy, PyTorch applies the ints
first, so they never count as advanced.

>>> subscript = parse(torch.zeros(2, 3, 4), (1, slice(1, None), [0, 3]))
>>> subscript.layout
Layout(shape=(2, 4), strides=(4, 1), offset=16)
>>> subscript.dims, subscript.indexes
([1], [tensor([0, 3])])
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np

from ..._core import dtypes
from ..._core.base import is_tensor
from ..._core.devices import CPU
from ..._core.errors import warn
from ..._core.layout import Layout
from ..._core.shape import INT64_LIMIT
from ..._dispatch.signatures import describe
from ..creation.data import copy_data
from .driver import out_of_bounds, slice_bounds

if TYPE_CHECKING:
    from ..._tensor import Tensor

MASK_DTYPES = (dtypes.bool_, dtypes.uint8)
# PyTorch reads a list as a tuple of subscripts only if it is shorter than this.
_LONGEST_TUPLE_LIKE = 32


class Subscript:
    """A key applied to a layout.

    `layout` is the view that the basic items make, and `cuts` the Layout methods that made it, each
    with its arguments. `indexes[i]` is an advanced item, which starts at dim `dims[i]` of the view.
    """

    __slots__ = ("cuts", "dims", "indexes", "layout")

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.cuts: list[tuple[Callable[..., Layout], tuple[int, ...]]] = []
        self.dims: list[int] = []
        self.indexes: list[Tensor] = []

    def cut(self, method: Callable[..., Layout], *args: int) -> None:
        """Apply one basic item."""
        self.layout = method(self.layout, *args)
        self.cuts.append((method, args))


def parse(input: Tensor, key: object) -> Subscript:
    """Split `key` into the view that it makes of `input`, and its advanced items."""
    subscript = Subscript(input._layout)
    rank = len(subscript.layout.shape)
    items = [i if type(i) is slice else _normalize(input, i) for i in _items(key)]
    if rank == 0 and type(key) is slice:
        slice_bounds(key, 0)
        raise IndexError("slice() cannot be applied to a 0-dim tensor.")
    if rank == 0 and type(key) is int:
        raise IndexError(
            "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or "
            "`tensor.item<T>()` in C++ to convert a 0-dim tensor to a number"
        )
    named = list(map(dims_named, items))
    unnamed = rank - sum(named)
    dim = 0
    for position, item in enumerate(items):
        shape = subscript.layout.shape
        if unnamed < 0 or dim + named[position] > len(shape):
            raise IndexError(f"too many indices for tensor of dimension {rank}")
        if type(item) is int:
            if not -shape[dim] <= item < shape[dim]:
                raise IndexError(out_of_bounds(item, position, shape[dim]))
            subscript.cut(Layout.select, dim, item % shape[dim])
        elif type(item) is slice:
            start, length, step = slice_bounds(item, shape[dim])
            if length != shape[dim] or step != 1 or (item.start or 0) < 0:
                subscript.cut(Layout.narrow, dim, start, length, step)
            dim += 1
        elif item is Ellipsis:
            dim = min(dim + unnamed, len(shape))
        elif is_tensor(item):
            warn_of_byte_mask(item)
            subscript.dims.append(dim)
            subscript.indexes.append(item)
            dim += named[position]
        else:  # None makes a new dim. So does a bool, and then keeps its one slice or drops it.
            subscript.cut(Layout.unsqueeze, dim)
            if item is not None:
                subscript.dims.append(dim)
                subscript.indexes.append(
                    input._new(np.zeros(int(bool(item)), np.int64), dtypes.int64)
                )
            dim += 1
    return subscript


def dims_named(item: object) -> int:
    """How many of the input's dims an item of a subscript uses up."""
    if type(item) is int or type(item) is slice:
        return 1
    if is_tensor(item):
        return len(item._shape) if item._dtype in MASK_DTYPES else 1
    return 0


def warn_of_byte_mask(index: Tensor) -> None:
    """A uint8 index is a mask, which is seldom what was meant."""
    if index._dtype is dtypes.uint8:
        warn(
            "indexing with dtype torch.uint8 is now deprecated, please use a dtype torch.bool "
            "instead.",
        )


def _items(key: object) -> Sequence[object]:
    if isinstance(key, tuple):
        return key
    if isinstance(key, list) and len(key) < _LONGEST_TUPLE_LIKE:
        for item in key:
            if type(item) is not int and _cannot_be_a_position(item):
                warn(
                    "Using a non-tuple sequence for multidimensional indexing is deprecated: "
                    "use x[tuple(seq)] instead of x[seq].",
                )
                return key
    return (key,)


def _cannot_be_a_position(item: object) -> bool:
    if item is None or item is Ellipsis or is_tensor(item):
        return True
    return isinstance(item, (slice, Sequence, np.ndarray))


def _normalize(input: Tensor, item: object) -> object:
    """One item of a key as an int, a slice, None, `...`, a bool or a tensor."""
    if item is None or item is Ellipsis or type(item) is bool:
        return item
    if type(item) is int:
        return _checked_int(item)
    if not is_tensor(item):
        if isinstance(item, (np.ndarray, Sequence)) or _is_array_like(item):
            return _normalize(input, _index_tensor(input, item))
        if isinstance(item, SupportsIndex) and not isinstance(item, np.bool_):
            return _checked_int(operator.index(item))
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are "
            f"valid indices (got {describe(item)})"
        )
    if item._shape or item._dtype.is_floating_point:
        return item
    return bool(item) if item._dtype in MASK_DTYPES else int(item)


def _is_array_like(item: object) -> bool:
    """Whether `item` is something like a pandas Series."""
    return hasattr(item, "__array__") and hasattr(item, "__len__")


def _checked_int(value: int) -> int:
    if not -INT64_LIMIT <= value < INT64_LIMIT:
        raise ValueError(f"Overflow when unpacking long long: index {value} needs over 64 bits")
    return value


def _index_tensor(input: Tensor, data: object) -> Tensor:
    """A list or an array as a mask if it holds bools or bytes, and else as int64 indexes."""
    if isinstance(data, Sequence):
        index = copy_data("index", type(input), data, {}, None, CPU)
        if index._dtype is dtypes.int64 or index._dtype in MASK_DTYPES:
            return index
        return copy_data("index", type(input), data, {}, dtypes.int64, CPU)
    values = np.array(data)
    if values.dtype in (np.bool_, np.uint8):
        return input._new(values, dtypes.FROM_NUMPY[values.dtype])
    if values.dtype.kind not in "iuf":
        raise TypeError(f"an array of {values.dtype} cannot be an index")
    if values.dtype.kind != "i" and not (abs(values) < np.float64(INT64_LIMIT)).all():
        raise IndexError("an index must be a finite number that fits in 64 bits")
    return input._new(values.astype(np.int64), dtypes.int64)
