"""PyTorch's legacy spellings: `Tensor(...)`, `LongTensor(...)`, `x.new(...)` and `x.type(...)`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ..._core import devices, dtypes
from ..._core.base import TensorBase, is_tensor
from ..._core.devices import CPU, Device, resolve_device
from ..._core.dtypes import DType
from ..._core.layout import row_major
from ..._core.shape import Dims, Shape, Size, spread_ints
from ..._core.storage import adopt
from ..._dispatch import light_op, op
from ..._dispatch.signatures import check_ints
from ..._dispatch.torch_function import naming_their_class
from ..conversion.to_dtype_device import convert
from .data import copy_data, is_sequence
from .fresh import zeroed

if TYPE_CHECKING:
    from ..._tensor import Tensor

_NAMEABLE = (*dtypes.NATIVE, dtypes.float16, dtypes.bfloat16)


def build(
    cls: type[Tensor],
    dtype: DType,
    device: Device,
    args: tuple[object, ...],
    kwargs: dict[str, Any],
) -> Tensor:
    """Bare ints or a `Size` give a shape, a sequence gives values, and a tensor is aliased.

    So is a NumPy array of the same dtype.
    """
    named = kwargs.keys() - {"device"}
    if not named <= {"data", "size"} or len(named) + bool(args) > 1:
        raise TypeError(
            "new() received an invalid combination of arguments: it takes sizes or data, and a "
            "device. For dtype= or requires_grad=, use torch.tensor()"
        )
    if (wanted := kwargs.get("device")) is not None and resolve_device(wanted) is not device:
        raise RuntimeError(f"legacy constructor expects device type: {device.type}, not {wanted}")
    if "data" in kwargs:
        return _from_data(cls, kwargs["data"], dtype, device)
    if len(args) == 1 and not isinstance(args[0], (int, np.integer, Size)):
        return _from_data(cls, args[0], dtype, device)
    return zeroed(cls, row_major(_shape(args, kwargs.get("size"))), dtype, device)


def _shape(args: tuple[Any, ...], size: Dims | None) -> Shape:
    try:
        return spread_ints("new", args, size) if args or size is not None else (0,)
    except TypeError:
        check_ints("new", "size", args)
        kinds = ", ".join(type(arg).__name__ for arg in args or [size])
        raise TypeError(
            f"new() received an invalid combination of arguments - got ({kinds}), but expected "
            "ints or one sequence"
        ) from None


def _from_data(cls: type[Tensor], data: object, dtype: DType, device: Device) -> Tensor:
    if is_tensor(data):
        if (data.dtype, data.device) != (dtype, device):
            raise TypeError(f"expected {type_name(dtype, device)} (got {data.type()})")
        return data[...]
    if not (is_sequence(data) or isinstance(data, (np.ndarray, str, bytes))):
        raise TypeError(f"new(): data must be a sequence (got {type(data).__name__})")
    if (
        isinstance(data, np.ndarray)
        and dtypes.FROM_NUMPY.get(data.dtype) is dtype
        and device is CPU
    ):
        return cls._on(*adopt(np.asarray(data)))
    return copy_data("new", cls, data, {}, dtype, device)


def _recast(tensor: Tensor, cls: type[Tensor]) -> Tensor:
    """A tensor that nothing refers to yet, as an instance of `cls`."""
    if type(tensor) is cls:
        return tensor
    if not (isinstance(cls, type) and issubclass(cls, TensorBase)):
        raise TypeError(f"expected a subclass of Tensor, not {cls!r}")
    result = cls._blank()
    result._point_at(tensor._storage, tensor._layout, tensor._dtype)
    result._node, result._base = tensor._node, tensor._base
    if tensor._base is not None:
        result._base_node = tensor._base_node
    if tensor._names:
        result._names = tensor._names
    return result


def _default_type() -> tuple[DType, Device]:
    """What `Tensor` stands for. As in PyTorch, `with torch.device(...)` has no say in it."""
    return dtypes.get_default_dtype(), devices._default


@op
def construct(cls: type, *args: object, **kwargs: object) -> Tensor:
    """`Tensor(...)`, or the same call of a subclass."""
    if len(args) == 1 and not kwargs and is_tensor(args[0]):
        return as_subclass(args[0], cls)
    return _recast(build(cls, *_default_type(), args, kwargs), cls)


@light_op
def as_subclass(input: Tensor, cls: type[Tensor]) -> Tensor:
    """The same elements and history, as an instance of `cls`."""
    return _recast(input[...], cls)


@light_op
def make_subclass(cls: type[Tensor], data: Tensor, require_grad: bool = False) -> Tensor:
    """The elements of `data` as a new leaf of class `cls`, for a subclass's `__new__`."""
    return _recast(data._alias(), cls).requires_grad_(require_grad)


naming_their_class.update([construct, as_subclass, make_subclass])


@op
def new(input: Tensor, *args: object, **kwargs: object) -> Tensor:
    """Like `Tensor(...)`, with this tensor's dtype and device."""
    return build(type(input), input._dtype, input._device, args, kwargs)


def type_name(dtype: DType, device: Device) -> str:
    """Such as 'torch.FloatTensor' or 'torch.cuda.LongTensor'."""
    return f"torch.{'' if device is CPU else f'{device.type}.'}{dtype._label}Tensor"


def read_type(kind: object) -> tuple[DType, Device]:
    """The dtype and device that a class such as `LongTensor`, or its name, stands for."""
    if not isinstance(kind, (str, type)):
        raise TypeError("dtype must be a type, str, or dtype object")
    name = kind if isinstance(kind, str) else getattr(kind, "_torch_name", kind.__name__)
    if name == "torch.Tensor":
        return _default_type()
    for dtype in _NAMEABLE:
        if name.replace("torch.cuda.", "torch.") == type_name(dtype, CPU):
            return dtype, resolve_device("cuda" if ".cuda." in name else CPU)
    raise ValueError(f"invalid type: '{name}'")


@overload
def type_(input: Tensor, dtype: None = None) -> str: ...
@overload
def type_(input: Tensor, dtype: DType | type | str, non_blocking: bool = False) -> Tensor: ...
@light_op
def type_(
    input: Tensor, dtype: DType | type | str | None = None, non_blocking: bool = False
) -> Tensor | str:
    """The name of the tensor's type, or the tensor cast to a dtype or to a type given by name.

    >>> torch.ones(2).type(), torch.ones(2).type(torch.LongTensor)
    ('torch.FloatTensor', tensor([1, 1]))
    """
    if dtype is None:
        return type_name(input._dtype, input._device)
    return convert(input, dtype) if isinstance(dtype, DType) else convert(input, *read_type(dtype))
