"""`save`."""

from __future__ import annotations

import io
import os
import pickle
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType, ModuleType
from typing import IO, Any, cast

import numpy as np

from .._core.devices import CPU, Device, move
from .._core.dtypes import DType
from .._core.errors import warn
from .._core.ordering import LayoutKind
from .._core.shape import Size
from .._core.tracebacks import entry_point
from .._files.atomic import PathLike, replacing
from .._ops.interop.storages import TypedStorage, UntypedStorage
from .._ops.results import NamedResult
from .._tensor import Tensor
from ..nn import Module, Parameter, functional
from ..nn.parameter import is_lazy
from ..sparse._constructors import parts_of
from ..sparse._tensor import SparseTensor
from . import _rebuilding
from ._archive import write_archive
from ._layers import implied_attributes
from ._names import STORAGE_TYPES, TORCH_NAMES, UNTYPED, find_counterpart
from ._rebuilding import StorageType

# A function, the arguments with which it makes an object again, and perhaps the object's state.
Recipe = tuple[Any, ...]

_NAMES_BY_ID = {id(thing): name for name, thing in TORCH_NAMES.items()}


@entry_point
def save(
    obj: object,
    f: PathLike | IO[bytes],
    pickle_module: ModuleType | None = None,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Write `obj` to a path or a binary file. If this fails, a file at the path stays as it was.

    Tensors keep their strides and what they share, so a view takes its whole storage along.

    Args:
        obj: a tensor, a `state_dict`, or anything else that pickles.
        f: the path or file. It fails if the folder does not exist.
        pickle_module: only Python's own is supported.
        pickle_protocol: the version of the pickle format.

    >>> import io
    >>> file = io.BytesIO()
    >>> torch.save({"w": torch.eye(2)[0]}, file)
    >>> torch.load(io.BytesIO(file.getvalue()))
    {'w': tensor([1., 0.])}
    """
    is_path = isinstance(f, (str, os.PathLike))
    if isinstance(f, io.TextIOBase) or not (is_path or hasattr(f, "write")):
        raise TypeError(f"save(obj, f): f must be a path or a binary file, not {type(f).__name__}")
    if pickle_module not in (None, pickle):
        raise NotImplementedError("save(): tensorlite lacks support for another pickle_module")
    if 0 <= pickle_protocol < 2:
        raise ValueError(f"save(): pickle_protocol must be at least 2, but got {pickle_protocol}")
    if not _use_new_zipfile_serialization:
        warn("tensorlite lacks the legacy format, and saves a zip archive")

    pickled = io.BytesIO()
    pickler = _Pickler(pickled, pickle_protocol)
    pickler.dump(obj)
    storages = {
        record.key: move(record.buffer, CPU).view(np.uint8) for record in pickler.records.values()
    }
    if not isinstance(f, (str, os.PathLike)):
        write_archive(f, pickled.getvalue(), storages)
        return
    folder = os.path.dirname(f)
    if folder and not os.path.exists(folder):
        raise RuntimeError(f"Parent directory {folder} does not exist.")
    with replacing(f) as file:
        write_archive(file, pickled.getvalue(), storages)


@dataclass
class _Record:
    """A storage that goes into the archive. The pickle only refers to it."""

    key: str
    kind: StorageType
    location: str
    buffer: np.ndarray


class _Pickler(pickle._Pickler):
    """Writes our objects under PyTorch's names.

    The base is the pickler written in Python: the one in C would import PyTorch to check them.
    """

    def __init__(self, file: IO[bytes], protocol: int) -> None:
        super().__init__(file, protocol)
        self.records: dict[tuple[object, ...], _Record] = {}

    def save(self, obj: object, save_persistent_id: bool = True) -> None:
        if isinstance(obj, (TypedStorage, UntypedStorage)):
            obj = self._reference_to(obj._flat) or obj
        name = _torch_name(obj)
        if name is None:
            super().save(obj, save_persistent_id)  # type: ignore[misc]  # the stubs omit it
        else:
            module, _, attribute = name.rpartition(".")
            instruction = pickle.GLOBAL + f"{module}\n{attribute}\n".encode()
            self.write(instruction)  # type: ignore[attr-defined]  # the stubs omit it

    def persistent_id(self, obj: object) -> tuple[object, ...] | None:
        if not isinstance(obj, _Record):
            return None
        numel = obj.buffer.nbytes // obj.kind.dtype.itemsize
        return "storage", obj.kind, obj.key, obj.location, numel

    def reducer_override(self, obj: object) -> Recipe:
        if isinstance(obj, SparseTensor):
            return _rebuilding.rebuild_sparse_tensor, (obj.layout, parts_of(obj))
        if isinstance(obj, Tensor) and not is_lazy(obj):
            return self._tensor_recipe(obj)
        if isinstance(obj, Size):
            return Size, (tuple(obj),)
        if isinstance(obj, Device):
            return Device, (obj.type,) if obj.index is None else (obj.type, obj.index)
        if isinstance(obj, LayoutKind):
            return _rebuilding.layout_named, (repr(obj),)
        if isinstance(obj, NamedResult):
            return type(obj), (tuple(obj), {})
        if isinstance(obj, Module) and (implied := implied_attributes(obj)):
            make, arguments, state, *rest = cast("Recipe", obj.__reduce_ex__(2))
            if isinstance(state, dict):
                return make, arguments, state | implied, *rest
        return cast("Recipe", NotImplemented)  # pickle's own way

    def _tensor_recipe(self, tensor: Tensor) -> Recipe:
        if tensor._names:
            raise RuntimeError("cannot save a named tensor: call rename(None) first")
        attributes = {k: v for k, v in vars(tensor).items() if not _rebuilding.is_tensor_state(k)}
        if isinstance(tensor, Parameter):
            no_hooks: OrderedDict[int, object] = OrderedDict()
            parts = (tensor._alias(), tensor.requires_grad, no_hooks)
            if attributes:
                return _rebuilding.rebuild_parameter_with_attributes, (*parts, attributes)
            return _rebuilding.rebuild_parameter, parts

        rebuild, arguments = self._plain_recipe(tensor)
        if attributes or type(tensor) is not Tensor:
            return _rebuilding.rebuild_with_class, (rebuild, type(tensor), arguments, attributes)
        return rebuild, arguments

    def _plain_recipe(self, tensor: Tensor) -> tuple[Callable[..., Tensor], tuple[object, ...]]:
        layout, dtype = tensor._layout, tensor._dtype
        facts = (layout.shape, layout.strides, tensor.requires_grad)
        if tensor.is_meta:
            return _rebuilding.rebuild_meta_tensor, (dtype, *facts)
        record = self._record_for(tensor, dtype)
        no_hooks: OrderedDict[int, object] = OrderedDict()
        arguments = (record, layout.offset, *facts, no_hooks)
        if record.kind.dtype is dtype:
            return _rebuilding.rebuild_tensor, arguments
        return _rebuilding.rebuild_tensor_of_dtype, (*arguments, dtype)

    def _reference_to(self, flat: Tensor) -> _Record | None:
        """What stands for a bare storage. None if the format has no word for its kind."""
        if flat.is_meta or flat._dtype not in STORAGE_TYPES:
            return None
        if flat.nbytes != flat._storage.buffer.nbytes:  # a slice of a storage
            flat = flat.clone()
        return replace(self._record_for(flat, flat._dtype), kind=STORAGE_TYPES[flat._dtype])

    def _record_for(self, tensor: Tensor, dtype: DType) -> _Record:
        """The record of a tensor's storage: one for all the tensors that cover the same bytes."""
        storage, location = tensor._storage, str(tensor.device)
        nbytes = storage.buffer.nbytes
        identity = (location, storage.address, nbytes or dtype)
        if identity not in self.records:
            kind = UNTYPED if nbytes % dtype.itemsize else STORAGE_TYPES.get(dtype, UNTYPED)
            self.records[identity] = _Record(str(len(self.records)), kind, location, storage.buffer)
        return self.records[identity]


def _torch_name(obj: object) -> str | None:
    """The name that PyTorch has for one of our classes, dtypes or functions."""
    if id(obj) in _NAMES_BY_ID:
        return _NAMES_BY_ID[id(obj)]
    if isinstance(obj, FunctionType):
        is_functional = vars(functional).get(obj.__name__) is obj
        return f"torch.nn.functional.{obj.__name__}" if is_functional else None
    if isinstance(obj, type) and issubclass(obj, NamedResult):
        return f"torch.return_types.{obj.__name__}"
    name: str | None = vars(obj).get("_torch_name") if isinstance(obj, type) else None
    if name is not None and find_counterpart(*name.rsplit(".", 1)) is obj:
        return name
    return None
