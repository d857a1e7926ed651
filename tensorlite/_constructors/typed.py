"""`FloatTensor`, `LongTensor` and the like."""

from __future__ import annotations

from .._core import dtypes
from .._core.devices import CPU, CUDA, Device, resolve_device, set_default_device
from .._core.dtypes import DType
from .._core.naming import PrintsAsTorch
from .._core.ordering import strided
from .._core.tracebacks import entry_point
from .._dispatch import op
from .._ops.creation import legacy
from .._tensor import Tensor

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor", "set_default_tensor_type",
]  # fmt: skip


class TensorType(PrintsAsTorch):
    """A class with no instances of its own: calling it makes a `Tensor` of one dtype.

    >>> t = torch.LongTensor([1, 2])
    >>> t, isinstance(t, torch.LongTensor), isinstance(t, torch.FloatTensor)
    (tensor([1, 2]), True, False)
    """

    dtype: DType
    is_cuda: bool
    layout = strided
    is_sparse = False

    @entry_point
    def __call__(self, *args: object, **kwargs: object) -> Tensor:
        return new(self, *args, **kwargs)

    def __instancecheck__(self, instance: object) -> bool:
        return (
            isinstance(instance, Tensor)
            and instance.layout is strided
            and (instance.dtype, instance.is_cuda) == (self.dtype, self.is_cuda)
        )


@op
def new(kind: TensorType, *args: object, **kwargs: object) -> Tensor:
    device = resolve_device(CUDA if kind.is_cuda else CPU)
    return legacy.build(Tensor, kind.dtype, device, args, kwargs)


def tensor_type(dtype: DType, device: Device = CPU) -> TensorType:
    """The class that stands for a dtype on a device."""
    name = legacy.type_name(dtype, device)
    facts = {"dtype": dtype, "is_cuda": device is CUDA, "_torch_name": name}
    facts["__doc__"] = (
        f"Like `Tensor(...)`, for {dtype}. It also works with `isinstance`.\n\n"
        "A list is copied, and plain ints give a shape. It fails with `dtype=`: use `tensor`.\n\n"
        f">>> {name}([1, 0]).shape, {name}(2, 3).shape\n(torch.Size([2]), torch.Size([2, 3]))"
    )
    if device is CUDA:
        facts["__module__"] = "tensorlite.cuda"  # where pickle finds it
    return TensorType(name.rpartition(".")[2], (), facts)


BFloat16Tensor = tensor_type(dtypes.bfloat16)
BoolTensor = tensor_type(dtypes.bool_)
ByteTensor = tensor_type(dtypes.uint8)
CharTensor = tensor_type(dtypes.int8)
DoubleTensor = tensor_type(dtypes.float64)
FloatTensor = tensor_type(dtypes.float32)
HalfTensor = tensor_type(dtypes.float16)
IntTensor = tensor_type(dtypes.int32)
LongTensor = tensor_type(dtypes.int64)
ShortTensor = tensor_type(dtypes.int16)


@entry_point
def set_default_tensor_type(t: type | str, /) -> None:
    """Set the default dtype and device together, from a class such as `DoubleTensor`."""
    dtype, device = legacy.read_type(t)
    dtypes.set_default_dtype(dtype)
    set_default_device(device)
