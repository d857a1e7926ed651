"""`Image`, the tensor that `transforms.v2` knows for an image. Boxes and masks are absent."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, cast

from .. import _C, Tensor, as_tensor, dtype
from .. import device as _device
from .._core.naming import refusing as _refusing
from ._pillow import is_pil_image
from .transforms.functional import pil_to_tensor

__all__ = ["Image"]


def _keeping_class(method: Callable[..., Tensor]) -> Callable[..., Any]:
    @wraps(method, updated=())
    def call(self: Tensor, *args: object, **kwargs: object) -> Tensor:
        result = method(self, *args, **kwargs)
        return result if result is self else result.as_subclass(type(self))

    return call


class Image(Tensor):
    """A tensor of shape (..., C, H, W) that is marked as an image.

    `clone`, `detach` and casts keep the mark. Every other op gives a plain tensor.

    >>> Image([[1, 2]], dtype=torch.uint8)
    Image([[[1, 2]]], dtype=torch.uint8, )
    """

    _torch_name = "torchvision.tv_tensors._image.Image"
    __torch_function__ = _C._disabled_torch_function_impl

    def __new__(
        cls,
        data: object,
        *,
        dtype: dtype | None = None,
        device: _device | str | None = None,
        requires_grad: bool | None = None,
    ) -> Self:
        pixels = as_tensor(pil_to_tensor(data) if is_pil_image(data) else data, dtype, device)
        if pixels.ndim < 2:
            raise ValueError(f"Tensor must be 2D or higher, got {pixels.ndim}D tensor.")
        if requires_grad is not None:
            pixels.requires_grad_(requires_grad)
        return cast("Self", (pixels[None] if pixels.ndim == 2 else pixels).as_subclass(cls))

    clone = _keeping_class(Tensor.clone)
    to = _keeping_class(Tensor.to)
    detach = _keeping_class(Tensor.detach)

    def __repr__(self) -> str:
        return repr(self.as_subclass(_Printed)).removesuffix(")") + ", )"

    __str__ = __repr__


# A tensor prints under the name of its class only if that class is not tensorlite's.
_Printed = type(
    "Image",
    (Tensor,),
    {"__module__": "torchvision", "__torch_function__": _C._disabled_torch_function_impl},
)

__getattr__ = _refusing(__name__)
