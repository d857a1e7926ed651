"""What a tensor holds: a dtype, a Storage and a Layout, and its place in the autograd graph.

To all other files a tensor has a `_storage`, a `_layout`, and an `_array` that is its window onto
the one through the other. Only this file knows that some of those are made when first asked for:
a fresh result starts as its array alone, and a view as a Storage and a Layout alone.

Ops use `TensorBase` for `isinstance`, because they cannot import `Tensor`, which imports them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Self, TypeGuard

import numpy as np
from numpy import ndarray

from .casting import encode
from .devices import CPU, Device, device_of
from .dtypes import DType
from .layout import Layout, row_major
from .ordering import slowest_first
from .shape import Names, Shape
from .simulated_gpu import simulated
from .storage import Storage, allocate

if TYPE_CHECKING:
    from .._autograd.graph import Leaf, Node
    from .._tensor import Tensor

_new_object = object.__new__


class TensorBase:
    """A tensor's state, and the ways in which ops make a tensor."""

    __slots__ = (
        "__dict__", "__weakref__", "_base", "_base_node", "_dtype", "_known_layout",
        "_known_storage", "_node", "_saved_since", "_shape", "_window",
    )  # fmt: skip

    _plain: ClassVar[type[Tensor]]  # the class of every op's result

    _dtype: DType
    _shape: Shape  # the layout's, at hand because nearly every op asks for it
    _known_storage: Storage | None
    _known_layout: Layout | None
    _window: ndarray | None

    _node: Node | None  # where a gradient for this tensor goes
    _base: Tensor | None  # the tensor that this is a view of
    _base_node: Node | None  # views only: the base's node when `_node` was made
    _saved_since: int | None  # the birth of the oldest node that saved it, or a view of it
    _grad: Tensor | None = None
    _leaf: Leaf | None = None  # kept while `requires_grad` is switched off and on
    _names: Names | None = None

    # Reading

    @property
    def _storage(self) -> Storage:
        storage = self._known_storage
        if storage is None:
            assert self._window is not None
            storage = self._known_storage = Storage(self._window.ravel())
        return storage

    @property
    def _layout(self) -> Layout:
        layout = self._known_layout
        if layout is None:
            layout = self._known_layout = row_major(self._shape)
        return layout

    @property
    def _array(self) -> ndarray:
        """The window onto the stored elements. Move data with this; compute with `_numbers`."""
        window = self._window
        if window is None:
            window = self._window = self._storage.window(self._layout, self._dtype)
        return window

    @property
    def _row_major(self) -> ndarray | None:
        """The window if the layout is row-major, else None."""
        layout = self._known_layout
        if layout is None or layout.is_row_major:
            window = self._window
            return self._array if window is None else window
        return None

    @property
    def _numbers(self) -> ndarray:
        """The numbers, for reading only: the window, or a float32 copy for a narrow float."""
        window = self._window
        if window is None:
            window = self._array
        codec = self._dtype._codec
        return window if codec is None else codec.decode(window)

    @property
    def _device(self) -> Device:
        window = self._window
        return device_of(self._storage.buffer if window is None else window)

    @property
    def _version(self) -> int:
        """How often the storage has been written."""
        storage = self._known_storage
        return 0 if storage is None else storage.version

    def _shares_buffer(self, other: TensorBase) -> bool:
        ours, theirs = self._known_storage, other._known_storage
        return self is other or (
            ours is not None and theirs is not None and ours.buffer is theirs.buffer
        )

    # Making a tensor

    @staticmethod
    def _new(array: ndarray, dtype: DType) -> Tensor:
        """A row-major tensor that takes over a fresh array, which is in `dtype`'s stored form."""
        if type(array) is not ndarray and isinstance(array, np.generic):
            array = np.asarray(array)  # NumPy gives a scalar for a 0-d result
        elif not array.flags.c_contiguous:
            array = array.copy(order="C")
        if simulated.is_on:
            simulated.place(array)
        tensor = _new_object(TensorBase._plain)
        tensor._window, tensor._shape, tensor._dtype = array, array.shape, dtype
        tensor._known_storage = tensor._known_layout = None
        tensor._node = tensor._base = tensor._saved_since = None
        return tensor

    @staticmethod
    def _from_values(values: ndarray, dtype: DType, layout: Layout | None = None) -> Tensor:
        """Like `_new` for computed numbers, which it casts. `layout` is a dense one to give it."""
        if dtype._codec is not None or values.dtype is not dtype._stored:
            values = encode(np.asarray(values) if isinstance(values, np.generic) else values, dtype)
        if layout is None or layout.is_row_major:
            return _new(values, dtype)
        # Seen slowest dim first, the result is row-major: no copy if NumPy chose the same order.
        return _on(_new(values.transpose(slowest_first(layout)), dtype)._storage, layout, dtype)

    @staticmethod
    def _on(storage: Storage, layout: Layout, dtype: DType) -> Tensor:
        """A tensor that looks at `storage`, unrelated for autograd to any other that does."""
        tensor = _new_object(TensorBase._plain)
        tensor._known_storage, tensor._known_layout, tensor._dtype = storage, layout, dtype
        tensor._shape = layout.shape
        tensor._window = tensor._node = tensor._base = tensor._saved_since = None
        return tensor

    @staticmethod
    def _empty(layout: Layout, dtype: DType, device: Device = CPU) -> Tensor:
        """A tensor on a new storage, to be filled through `_array`."""
        return _on(allocate(layout.end, dtype, device), layout, dtype)

    def _view(self, layout: Layout) -> Tensor:
        """Another way to look at this tensor's storage."""
        view = _new_object(TensorBase._plain)
        view._known_storage = self._known_storage or self._storage
        view._known_layout, view._shape, view._dtype = layout, layout.shape, self._dtype
        view._window = view._node = view._saved_since = None
        base = self if self._base is None else self._base
        view._base = base  # type: ignore[assignment]  # every TensorBase is a Tensor
        view._base_node = base._node
        return view

    def _alias(self) -> Tensor:
        """The same elements, with no history."""
        alias = _new_object(TensorBase._plain)
        alias._known_storage = self._known_storage or self._storage
        alias._known_layout, alias._window = self._known_layout, self._window
        alias._shape, alias._dtype = self._shape, self._dtype
        alias._node = alias._base = alias._saved_since = None
        return alias

    @classmethod
    def _blank(cls) -> Self:
        """An object of this very class, with no history, and no elements until `_point_at`."""
        tensor = _new_object(cls)
        tensor._known_storage = tensor._known_layout = tensor._window = None
        tensor._node = tensor._base = tensor._saved_since = None
        return tensor

    def _point_at(self, storage: Storage, layout: Layout, dtype: DType) -> None:
        """Make this very tensor show other elements."""
        self._known_storage, self._known_layout, self._dtype = storage, layout, dtype
        self._shape, self._window = layout.shape, None


_new, _on = TensorBase._new, TensorBase._on


def is_tensor(obj: object, /) -> TypeGuard[Tensor]:
    """Whether `obj` is a tensor."""
    return isinstance(obj, TensorBase)
