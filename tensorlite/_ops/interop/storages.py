"""A tensor's whole buffer as a flat sequence: of elements, or of bytes."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self, overload
from weakref import WeakValueDictionary

from ..._autograd.graph import tracking
from ..._core import dtypes
from ..._core.casting import Number
from ..._core.devices import Device
from ..._core.dtypes import DType
from ..._core.layout import Layout, row_major
from ..._core.naming import PrintsAsTorch
from ..._core.shape import as_ints
from ..._core.storage import Storage
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["TypedStorage", "UntypedStorage", "is_storage"]


def _everything(tensor: Tensor, dtype: DType) -> Tensor:
    storage = tensor._storage
    return tensor._on(storage, row_major((storage.buffer.nbytes // dtype.itemsize,)), dtype)


class _FlatSequence(metaclass=PrintsAsTorch):
    """Get one from a tensor. Writes reach every tensor on the storage."""

    def __init__(self, flat: Tensor) -> None:
        self._flat = flat

    @property
    def device(self) -> Device:
        """Where the buffer lives."""
        return self._flat.device

    def size(self) -> int:
        """The number of items."""
        return len(self._flat)

    __len__ = size

    def element_size(self) -> int:
        """The size of one item, in bytes."""
        return self._flat.itemsize

    def nbytes(self) -> int:
        """The size of the buffer, in bytes."""
        return self._flat.nbytes

    def data_ptr(self) -> int:
        """The memory address of the buffer, which all its views have in common."""
        return self._flat.data_ptr()

    def tolist(self) -> list[Number]:
        """The items as Python numbers."""
        return list(self._flat.tolist())

    def fill_(self, value: Number) -> Self:
        """Set every item to `value`."""
        self._flat.fill_(value)
        return self

    def clone(self) -> Self:
        """A copy on a new buffer."""
        return type(self)(self._flat.clone())

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self.nbytes()

    def __iter__(self) -> Iterator[Number]:
        return iter(self.tolist())

    def _at(self, key: int | slice) -> Tensor:
        if not isinstance(key, slice) and not -len(self) <= operator.index(key) < len(self):
            raise IndexError(f"index {key} out of range for storage of size {len(self)}")
        return self._flat[key]

    @overload
    def __getitem__(self, key: int) -> Number: ...
    @overload
    def __getitem__(self, key: slice) -> Self: ...
    def __getitem__(self, key: int | slice) -> Number | Self:
        return type(self)(self._at(key)) if isinstance(key, slice) else self._at(key).item()

    def __setitem__(self, key: int | slice, value: Number) -> None:
        self._at(key).fill_(value)

    def _text(self, description: str) -> str:
        items = "..." if self._flat.is_meta else " " + "\n ".join(map(str, self))
        return f"{items}\n[{description} of size {len(self)}]"


class UntypedStorage(_FlatSequence):
    """The bytes of a tensor's whole buffer."""

    _torch_name = "torch.storage.UntypedStorage"

    def __repr__(self) -> str:
        return self._text(f"{self._torch_name}(device={self.device})")


class TypedStorage(_FlatSequence):
    """The elements of a tensor's whole buffer, in the order that they lie in memory."""

    _torch_name = "torch.storage.TypedStorage"

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return self._flat.dtype

    def untyped(self) -> UntypedStorage:
        """The same buffer as bytes."""
        return untyped_storage(self._flat)

    def __repr__(self) -> str:
        return self._text(f"{self._torch_name}(dtype={self.dtype}, device={self.device})")


def is_storage(obj: object, /) -> bool:
    """Whether `obj` is a typed or an untyped storage."""
    return isinstance(obj, _FlatSequence)


@light_op
def storage(input: Tensor) -> TypedStorage:
    """The whole buffer that this tensor looks at, as elements.

    >>> torch.tensor([[1, 2], [3, 4]]).T[1].storage().tolist()
    [1, 2, 3, 4]
    """
    return TypedStorage(_everything(input, input._dtype))


# So that `a.untyped_storage() is b.untyped_storage()` tells whether two tensors share one.
_untyped: WeakValueDictionary[Storage, UntypedStorage] = WeakValueDictionary()


@light_op
def untyped_storage(input: Tensor) -> UntypedStorage:
    """The whole buffer that this tensor looks at, as bytes."""
    return _untyped.setdefault(input._storage, UntypedStorage(_everything(input, dtypes.uint8)))


@light_op
def set_(
    input: Tensor,
    source: Tensor | TypedStorage | UntypedStorage,
    storage_offset: int = 0,
    size: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
) -> Tensor:
    """Make this tensor look at the storage of `source`, as that does or through a given layout."""
    if isinstance(source, UntypedStorage):
        source = TypedStorage(_everything(source._flat, input._dtype))
    other = source._flat if isinstance(source, TypedStorage) else source
    if other._dtype is not input._dtype:
        raise RuntimeError(f"Could not set tensor of type {other.dtype} to one of {input.dtype}")
    if tracking(input, other):
        raise RuntimeError("set_() has no gradient: call it under no_grad(), or assign to .data")
    layout = other._layout
    if size is not None:
        shape = as_ints(size)
        strides = as_ints(stride) if stride else row_major(shape).strides
        if len(strides) != len(shape):
            raise RuntimeError(f"unequal size length ({len(shape)}) and stride length")
        layout = Layout(shape, strides, layout.offset + operator.index(storage_offset))
        other._storage.check_fits(layout, input._dtype)
    elif storage_offset or stride:
        raise TypeError("set_() needs a size to go with an offset or strides")
    input.data = other._on(other._storage, layout, other._dtype)
    input._storage.version += 1
    return input


@light_op
def is_set_to(input: Tensor, tensor: Tensor) -> bool:
    """Whether both tensors look at the same buffer in the same way."""
    ours, theirs = ((t.data_ptr(), t._shape, t._layout.strides) for t in (input, tensor))
    return ours == theirs


@light_op
def is_pinned(input: Tensor) -> bool:
    """False: tensorlite does not pin memory."""
    return False
