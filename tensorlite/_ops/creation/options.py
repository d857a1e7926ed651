"""The keywords that every constructor takes. An op reads them first, and applies them last:

dtype, device = read_options("zeros", options, get_default_dtype())
return finish(..., options)
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from ..._core.devices import CPU, Device, DeviceLike, resolve_device
from ..._core.dtypes import DType, as_dtype
from ..._core.ordering import LayoutKind, strided
from ..._core.shape import Names
from ..names.rename_align import name_in_place
from ..writes import check_out, deliver, writable

if TYPE_CHECKING:
    from ..._tensor import Tensor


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
_TYPES: dict[str, type] = {"layout": LayoutKind, "requires_grad": bool, "pin_memory": bool}
_default_device = CPU


def get_default_device() -> Device:
    """Where constructors put a tensor when they are given no `device`."""
    return _default_device


def set_default_device(device: DeviceLike | None) -> None:
    """Choose where constructors put a tensor when they are given no `device`."""
    global _default_device
    _default_device = CPU if device is None else resolve_device(device)


def check_destination(out: Tensor, *operands: object) -> None:
    """Refuse an `out=` that cannot be written, before any random number is drawn for it."""
    check_out(out, *operands)
    writable(out.data)  # `data` has its own count of writes


def read_options(
    op: str, options: Options, dtype: DType, device: Device | None = None
) -> tuple[DType, Device]:
    """Check the keywords, and give the result's dtype and device: these, unless they say others."""
    device = device or _default_device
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
        dtype = as_dtype(given_dtype)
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
