"""The names in a file, which are PyTorch's, and the things of ours that they stand for."""

from __future__ import annotations

import importlib
import re
from collections import Counter, OrderedDict

from .._core import dtypes
from .._core.devices import Device
from .._core.shape import Size
from .._ops.results import NamedResult
from .._tensor import Tensor
from ..nn.parameter import Parameter
from ..torch_version import TorchVersion
from . import _rebuilding
from ._archive import UnreadableError
from ._rebuilding import StorageType

# Newer dtypes have no storage class of their own: their storages count as bytes.
UNTYPED = StorageType(dtypes.uint8)
STORAGE_TYPES = {
    dtype: StorageType(dtype)
    for dtype in (*dtypes.NATIVE, dtypes.float16, dtypes.bfloat16)
    if dtype not in (dtypes.uint16, dtypes.uint32, dtypes.uint64)
}

TORCH_NAMES: dict[str, object] = {
    "torch.Size": Size,
    "torch.Tensor": Tensor,
    "torch.device": Device,
    "torch.nn.parameter.Parameter": Parameter,
    "torch.serialization._get_layout": _rebuilding.layout_named,
    "torch.storage.UntypedStorage": UNTYPED,
    "torch.torch_version.TorchVersion": TorchVersion,
    "torch._tensor._rebuild_from_type_v2": _rebuilding.rebuild_with_class,
    "torch._utils._rebuild_meta_tensor_no_storage": _rebuilding.rebuild_meta_tensor,
    "torch._utils._rebuild_parameter": _rebuilding.rebuild_parameter,
    "torch._utils._rebuild_parameter_with_state": _rebuilding.rebuild_parameter_with_attributes,
    "torch._utils._rebuild_sparse_tensor": _rebuilding.rebuild_sparse_tensor,
    "torch._utils._rebuild_tensor_v2": _rebuilding.rebuild_tensor,
    "torch._utils._rebuild_tensor_v3": _rebuilding.rebuild_tensor_of_dtype,
    **{repr(dtype): dtype for dtype in dtypes._BY_NAME.values()},
    **{f"torch.{dtype._label}Storage": kind for dtype, kind in STORAGE_TYPES.items()},
}


def _encode(text: str, encoding: str) -> bytes:
    """How old pickle protocols spell `bytes`. The real `encode` would import any codec."""
    if encoding != "latin1":
        raise ValueError("bytes must be encoded as latin1")
    return str.encode(text, encoding)


# All that a file may name unless it is trusted.
ALLOWED: dict[str, object] = {
    **TORCH_NAMES,
    "_codecs.encode": _encode,
    "collections.Counter": Counter,
    "collections.OrderedDict": OrderedDict,
    **{f"builtins.{cls.__name__}": cls for cls in (bytearray, bytes, complex, frozenset, set)},
}

# What PyTorch loads from any file, and tensorlite has no counterpart for.
_ABSENT_KINDS = {
    r"(Complex\w+Storage|complex\d+)": "complex tensors",
    r"(QU?Int\w+Storage|qu?int\w+|_utils\._rebuild_qtensor)": "quantised tensors",
    r"_utils\._rebuild_nested_tensor": "nested tensors",
    r"(float\d_\w+|bits\w+|u?int[1-7])": "tensors of this dtype",
}


def refuse_absent_kind(name: str) -> None:
    """Say so if `name` belongs to a kind of tensor that we lack. Trusting the file is no remedy."""
    for pattern, kind in _ABSENT_KINDS.items():
        if re.fullmatch(rf"torch\.{pattern}", name):
            raise UnreadableError(f"it needs {name}, and tensorlite lacks {kind}")


# The modules of PyTorch that are written in C++, and where their members are public.
_PUBLIC_HOMES = {"torch._C": "torch", "torch._C._nn": "torch.nn.functional"}


def find_counterpart(module: str, name: str) -> object | None:
    """Our class or function for `name` in one of PyTorch's modules, if we have it."""
    if f"{module}.{name}" in TORCH_NAMES:
        return TORCH_NAMES[f"{module}.{name}"]
    home = "tensorlite" + _PUBLIC_HOMES.get(module, module).removeprefix("torch")
    try:
        found: object = getattr(importlib.import_module(home), name, None)
    except ModuleNotFoundError:
        return None
    return found


def as_called_by_files(found: object) -> object:
    """`found`, taking the arguments that PyTorch stores for it: a named result has one more."""
    if isinstance(found, type) and issubclass(found, NamedResult):
        return lambda tensors, hidden_fields: found(tensors)
    return found
