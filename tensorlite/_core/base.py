"""What a tensor holds: a dtype, a Storage and a Layout, and its place in the autograd graph.

Ops use `TensorBase` for `isinstance`, because they cannot import `Tensor`, which imports them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

import numpy as np

from .devices import Device, device_of
from .dtypes import DType
from .layout import Layout, row_major
from .shape import Names, Shape
from .storage import Storage

if TYPE_CHECKING:
    from collections.abc import Callable

    from .._autograd.graph import Leaf, Node
    from .._tensor import Tensor


class NotPlainError(NotImplementedError):
    """An op reached for the data of a named or sparse tensor. Its guard hands the call over."""

    def __init__(self, tensor: TensorBase, text: str | None = None) -> None:
        remedy = "rename(None)" if tensor._names else "to_dense()"
        super().__init__(text or f"this needs a dense tensor without names: call {remedy} first")
        self.tensor = tensor


class TensorBase:
    """A tensor's state. Each half is made from the other when first asked for.

    A fresh result starts as a row-major ndarray alone, and a view as a Storage and a Layout alone.
    A named or sparse tensor has neither, so no op can misread one.
    """

    __slots__ = (
        "__dict__", "__weakref__", "_base", "_base_node", "_dtype", "_known_layout",
        "_known_storage", "_node", "_packed", "_saved_since", "_window",
    )  # fmt: skip

    _dtype: DType
    _known_storage: Storage | None
    _known_layout: Layout | None
    _window: np.ndarray | None
    _packed: np.ndarray | None  # the window if it is row-major: all that a fast path needs

    _node: Node | None  # where a gradient for this tensor goes
    _base: Tensor | None  # the tensor that this is a view of
    _base_node: Node | None  # views only: the base's node when `_node` was made
    _grad: Tensor | None = None
    _leaf: Leaf | None = None  # kept while `requires_grad` is switched off and on
    _saved_since: int | None  # the birth of the oldest node that saved it, or a view of it
    _names: Names | None = None

    @property
    def _array(self) -> np.ndarray:
        """The window onto the stored elements. Move data with this; compute with `_values`."""
        window = self._window
        if window is None:
            layout = self._layout
            window = self._window = self._storage.window(layout, self._dtype)
            if layout.is_row_major:
                self._packed = window
        return window

    @property
    def _values(self) -> np.ndarray:
        """The numbers, for reading only: the window, or a float32 copy for a narrow float."""
        window = self._window
        if window is None:
            window = self._array
        codec = self._dtype._codec
        return window if codec is None else codec.decode(window)

    @property
    def _shape(self) -> Shape:
        window = self._window
        return self._layout.shape if window is None else window.shape

    @property
    def _layout(self) -> Layout:
        layout = self._known_layout
        if layout is None:
            if self._window is None:
                raise NotPlainError(self)
            layout = self._known_layout = row_major(self._window.shape)
        return layout

    @property
    def _storage(self) -> Storage:
        storage = self._known_storage
        if storage is None:
            if self._window is None:
                raise NotPlainError(self)
            storage = self._known_storage = Storage(self._window.ravel())
        return storage

    @property
    def _device(self) -> Device:
        window = self._window
        return device_of(self._storage.buffer if window is None else window)

    @property
    def _version(self) -> int:
        storage = self._known_storage
        return 0 if storage is None else storage.version

    def _point_at(self, storage: Storage, layout: Layout, dtype: DType) -> None:
        """Make this very tensor show other elements."""
        self._known_storage, self._known_layout, self._dtype = storage, layout, dtype
        self._window = self._packed = None

    def _dispatch(
        self, op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
    ) -> object:
        """Run `op` for a tensor that is not plain. Named and sparse tensors override this."""
        raise NotPlainError(self)


def is_tensor(obj: object, /) -> TypeGuard[Tensor]:
    """Whether `obj` is a tensor."""
    return isinstance(obj, TensorBase)
