"""The functions that a file calls to make tensors. They trust none of their arguments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from .._core.devices import resolve_device
from .._core.dtypes import DType
from .._core.layout import Layout, row_major
from .._core.ordering import LayoutKind, sparse_coo, sparse_csr, strided
from .._core.storage import Storage
from .._ops.interop.storages import TypedStorage
from .._tensor import Tensor
from ..nn.parameter import Parameter
from ..sparse import _constructors as sparse
from ._archive import UnreadableError

Owner = TypeVar("Owner")


@dataclass(frozen=True)
class StorageType:
    """Stands for `torch.FloatStorage` and its like, by which a file gives a storage's dtype."""

    dtype: DType


def typed(storage: Storage, dtype: DType) -> TypedStorage:
    """A storage from the archive, with the dtype that its tensors have unless they name another."""
    count = storage.buffer.nbytes // dtype.itemsize
    return TypedStorage(Tensor._on(storage, row_major((count,)), dtype))


def _is_counts(values: object) -> bool:
    """Whether `values` is a tuple of ints, none negative."""
    return isinstance(values, tuple) and all(type(n) is int and n >= 0 for n in values)


def _checked_layout(shape: tuple[int, ...], strides: tuple[int, ...], offset: int) -> Layout:
    if not all(map(_is_counts, (shape, strides, (offset,)))) or len(shape) != len(strides):
        raise UnreadableError("it is corrupt: a tensor has an impossible shape, stride or offset")
    return Layout(tuple(shape), tuple(strides), offset)


def rebuild_tensor(
    storage: TypedStorage,
    offset: int,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    requires_grad: bool,
    hooks: object,
    flags: object = None,
) -> Tensor:
    """A view of a storage."""
    if not isinstance(storage, TypedStorage):
        raise UnreadableError("it is corrupt: a tensor has no storage")
    layout = _checked_layout(shape, strides, offset)
    if flags:
        raise UnreadableError("a tensor is a lazily negated or conjugated view: clone() it to save")
    buffer = storage._flat._storage
    buffer.window(layout, storage.dtype)  # refuses a layout that does not fit
    tensor = Tensor._on(buffer, layout, storage.dtype)
    tensor.requires_grad = requires_grad
    return tensor


def rebuild_tensor_of_dtype(
    storage: TypedStorage,
    offset: int,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    requires_grad: bool,
    hooks: object,
    dtype: DType,
    flags: object = None,
) -> Tensor:
    """A view that reads a storage's bytes as `dtype`."""
    if not (isinstance(storage, TypedStorage) and isinstance(dtype, DType)):
        raise UnreadableError("it is corrupt: a tensor has no storage or no dtype")
    retyped = typed(storage._flat._storage, dtype)
    return rebuild_tensor(retyped, offset, shape, strides, requires_grad, hooks, flags)


def rebuild_meta_tensor(
    dtype: DType, shape: tuple[int, ...], strides: tuple[int, ...], requires_grad: bool
) -> Tensor:
    """A tensor on `meta`, for which the file holds no storage."""
    if not isinstance(dtype, DType):
        raise UnreadableError("it is corrupt: a tensor has no dtype")
    tensor = Tensor._empty(_checked_layout(shape, strides, 0), dtype, resolve_device("meta"))
    tensor.requires_grad = requires_grad
    return tensor


def rebuild_sparse_tensor(layout: LayoutKind, parts: tuple[object, ...]) -> Tensor:
    """A COO or CSR tensor, with its indices checked."""
    for part in parts:
        # Indices are copied, so a few expanded bytes could stand for any amount of memory.
        if isinstance(part, Tensor) and not part.is_floating_point() and part._layout.is_expanded():
            raise UnreadableError("a sparse tensor has expanded parts: clone() it to save")
    return sparse.rebuild(layout, parts)


def rebuild_parameter(data: Tensor, requires_grad: bool, hooks: object) -> Tensor:
    """A parameter on the storage of `data`."""
    return Parameter(data, requires_grad)


def rebuild_parameter_with_attributes(
    data: Tensor, requires_grad: bool, hooks: object, attributes: dict[str, object]
) -> Tensor:
    """A parameter on which its owner had set attributes."""
    return with_attributes(Parameter(data, requires_grad), attributes)


def rebuild_with_class(
    rebuild: Callable[..., Tensor],
    cls: type[Tensor],
    arguments: tuple[object, ...],
    attributes: dict[str, object],
) -> Tensor:
    """A tensor with attributes, or one of a subclass."""
    recipes = (rebuild_tensor, rebuild_tensor_of_dtype, rebuild_meta_tensor)
    if rebuild not in recipes or not issubclass(cls, Tensor):
        raise UnreadableError("it is corrupt: a tensor's class or recipe is not a tensor's")
    if not isinstance(arguments, tuple):
        raise UnreadableError("it is corrupt: a tensor's recipe has no arguments")
    plain, tensor = rebuild(*arguments), cls._blank()
    tensor._point_at(plain._storage, plain._layout, plain._dtype)
    tensor.requires_grad = plain.requires_grad
    return with_attributes(tensor, attributes)


def is_tensor_state(name: str) -> bool:
    """Whether a tensor needs this attribute for itself. A user's own may hide a public method."""
    return hasattr(Tensor, name) and (name.startswith("_") or not callable(getattr(Tensor, name)))


def with_attributes(owner: Owner, attributes: dict[str, object]) -> Owner:
    """`owner`, with attributes that are new to its class."""
    if not isinstance(attributes, dict):
        raise UnreadableError("it is corrupt: an object's attributes are not a dict")
    for name in attributes:
        if is_tensor_state(name) if isinstance(owner, Tensor) else hasattr(type(owner), name):
            raise UnreadableError(f"it would replace {type(owner).__name__}.{name}")
    vars(owner).update(attributes)
    return owner


def layout_named(name: str) -> LayoutKind:
    """The layout that prints as `name`."""
    for layout in (strided, sparse_coo, sparse_csr):
        if repr(layout) == name:
            return layout
    raise UnreadableError("it names a layout that tensorlite lacks")
