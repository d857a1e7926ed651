"""The keywords that every constructor takes. An op reads them first, and applies them last:

dtype, device = read_options("zeros", options, get_default_dtype())
return finish(..., options)
"""

from __future__ import annotations

from inspect import Parameter, signature
from typing import TYPE_CHECKING, TypedDict

from ..._core.base import TensorBase
from ..._core.casting import Number, as_number
from ..._core.devices import Device, DeviceLike, get_default_device, resolve_device
from ..._core.devices import set_default_device as set_default_device  # where old pickles look
from ..._core.dtypes import DType, as_dtype
from ..._core.layout import Layout
from ..._core.ordering import LayoutKind, MemoryFormat, dense_like, preserve_format, strided
from ..._core.shape import Dims, Names, Shape, as_ints
from ..._dispatch import Function
from ..names.rename_align import name_in_place
from ..writes import check_out, deliver, writable

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand


class Options(TypedDict, total=False):
    """The keywords. None always means the default."""

    dtype: DType | None
    device: DeviceLike | None
    layout: LayoutKind | None
    requires_grad: bool | None
    pin_memory: bool | None  # transfers are synchronous here, so pinning changes nothing
    out: Tensor | None
    names: Names | None


_KEYWORDS = Options.__optional_keys__
_AS_PARAMETERS = [
    Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind.__forward_arg__)
    for name, kind in Options.__annotations__.items()
]
_TYPES: dict[str, type] = {"layout": LayoutKind, "requires_grad": bool, "pin_memory": bool}


def showing_options(op: Function) -> Function:
    """Let `help` and a notebook's tooltip spell a constructor's `**options` out."""
    written = signature(op)
    *parameters, _ = written.parameters.values()
    vars(op)["__signature__"] = written.replace(parameters=[*parameters, *_AS_PARAMETERS])
    return op


def check_destination(out: Tensor, *operands: object) -> None:
    """Refuse an `out=` that cannot be written, before any random number is drawn for it."""
    check_out(out, *operands)
    writable(out.data)  # `data` has its own count of writes


def read_options(
    op: str, options: Options, dtype: DType, device: Device | None = None
) -> tuple[DType, Device]:
    """Check the keywords, and give the result's dtype and device: these, unless they say others."""
    device = device or get_default_device()
    if not options:
        return dtype, device
    for key, value in options.items():
        if key not in _KEYWORDS:
            raise TypeError(f"{op}() got an unexpected keyword argument '{key}'")
        wanted = _TYPES.get(key)
        if wanted and value is not None and not isinstance(value, wanted):
            raise TypeError(
                f"{op}(): argument '{key}' must be {getattr(wanted, '_torch_name', 'bool')}, "
                f"not {type(value).__name__}"
            )
    if (out := options.get("out")) is not None:
        check_destination(out)
        dtype, device = out._dtype, out._device
    if (given_dtype := options.get("dtype")) is not None:
        dtype = as_dtype(given_dtype, op)
    if (given_device := options.get("device")) is not None:
        device = resolve_device(given_device)
    if out is not None and (dtype, device) != (out._dtype, out._device):
        raise RuntimeError(
            f"{op}(): dtype {dtype} on {device} does not match the out parameter, "
            f"which is {out._dtype} on {out._device}"
        )
    if options.get("requires_grad") and not dtype.is_floating_point:
        raise RuntimeError("Only Tensors of floating point and complex dtype can require gradients")
    return dtype, device


def finish(result: Tensor, options: Options) -> Tensor:
    """A constructor's last line: apply the keywords that `read_options` has checked."""
    if not options:
        return result
    if (layout := options.get("layout")) not in (None, strided):
        result = result.to_sparse(layout=layout)
    result = deliver(result, options.get("out"))
    if options.get("requires_grad"):
        result.requires_grad = True
    return name_in_place(result, options["names"]) if "names" in options else result


def read_number(op: str, name: str, value: Operand) -> Number:
    """A number given as itself, as a NumPy scalar or as a 0-d tensor that needs no gradient."""
    if type(value) is float:
        return value
    if not isinstance(value, TensorBase):
        return as_number(value)
    if value._shape or value.requires_grad:
        raise TypeError(f"{op}(): argument '{name}' must be Number, not Tensor")
    return value.item()


def read_size(op: str, size: Dims | None, name: str = "size") -> Shape:
    """Sizes that must come as a tuple or list, because other arguments stand beside them."""
    if not isinstance(size, (tuple, list)):
        raise TypeError(
            f"{op}(): argument '{name}' must be tuple of ints, not {type(size).__name__}"
        )
    return as_ints(size)


def strided_layout(op: str, size: Dims, stride: Dims) -> Layout:
    """The layout with these sizes and strides."""
    shape, strides = read_size(op, size), read_size(op, stride, "stride")
    if len(shape) != len(strides):
        raise RuntimeError(
            f"dimensionality of sizes ({len(shape)}) must match dimensionality of strides "
            f"({len(strides)})"
        )
    return Layout(shape, strides)


def layout_in_format(model: Layout, memory_format: MemoryFormat | None) -> Layout:
    """The layout of a new tensor of `model`'s shape, given a `memory_format=` argument."""
    if memory_format is preserve_format or memory_format is None:
        return dense_like(model)
    if not isinstance(memory_format, MemoryFormat):
        raise TypeError(
            "argument 'memory_format' must be torch.memory_format, "
            f"not {type(memory_format).__name__}"
        )
    return memory_format.layout_for(model)
