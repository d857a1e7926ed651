"""Tensors that register themselves when they are assigned to a module."""

from __future__ import annotations

from typing import NoReturn, Self, TypeGuard

from .. import empty
from .._core import dtypes
from .._core.base import TensorBase
from .._core.devices import Device, DeviceLike
from .._core.dtypes import DType
from .._core.layout import row_major
from .._core.naming import refusing
from .._core.ordering import strided
from .._core.shape import Shape, Size
from .._core.tracebacks import entry_point
from .._dispatch.torch_function import disabled
from .._tensor import Tensor

__all__ = [
    "Buffer",
    "Parameter",
    "UninitializedBuffer",
    "UninitializedParameter",
    "UninitializedTensorMixin",
    "is_lazy",
]


def _source(kind: str, data: Tensor | None) -> Tensor:
    if data is None:
        return Tensor._empty(row_major((0,)), dtypes.get_default_dtype())
    if not isinstance(data, TensorBase):
        raise TypeError(f"{kind}(): argument 'data' must be Tensor, not {type(data).__name__}")
    return data


class Parameter(Tensor):
    """A tensor that a module learns. It shares the storage of `data`, but not its history.

    Args:
        data: a tensor, whose shape it has. It is not copied.
        requires_grad: False freezes it. With True, it fails for integers.

    Assign it to an attribute of a module, and `parameters()` finds it.

    >>> torch.nn.Parameter(torch.ones(2))
    Parameter containing:
    tensor([1., 1.], requires_grad=True)
    """

    __slots__ = ()
    _torch_name = "torch.nn.parameter.Parameter"
    __torch_function__ = staticmethod(disabled)  # results are plain

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        source = _source("Parameter", data)
        if source.layout is not strided:
            raise NotImplementedError(
                "a Parameter cannot be sparse: make its values the parameter, or call to_dense()"
            )
        if requires_grad and not source._dtype.is_floating_point:
            raise RuntimeError(
                "Only Tensors of floating point and complex dtype can require gradients"
            )
        parameter = cls._blank()
        parameter._point_at(source._storage, source._layout, source._dtype)
        parameter.requires_grad = requires_grad
        if source._names:
            parameter.names = source._names
        return parameter

    def __init__(self, data: Tensor | None = None, requires_grad: bool = True) -> None:
        pass  # `__new__` does it all, so that a subclass can follow PyTorch's recipe

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Unlike a plain tensor's copy, this one has no `.grad` and a storage that just fits."""
        return type(self)(self.detach().clone(), self.requires_grad)


@entry_point
def Buffer(data: Tensor | None = None, *, persistent: bool = True) -> Tensor:  # noqa: N802
    """A tensor that becomes a buffer of the module that it is assigned to."""
    source = _source("Buffer", data)
    buffer = source.detach().requires_grad_(source.requires_grad)
    vars(buffer).update(_is_buffer=True, persistent=persistent)
    return buffer


class UninitializedTensorMixin(Tensor):
    """A tensor that has a dtype and a device, but no shape until `materialize`.

    It has no storage and no layout, so any op on it fails, and no op needs to look out for it.
    """

    __slots__ = ()
    __torch_function__ = staticmethod(disabled)
    cls_to_become: type[Tensor]
    _stand_in: Tensor  # an empty tensor with its dtype, device and `requires_grad`

    def __new__(
        cls,
        requires_grad: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> Self:
        tensor = cls._blank()
        tensor._stand_in = empty(0, device=device, dtype=dtype, requires_grad=requires_grad)
        tensor._dtype = tensor._stand_in._dtype
        return tensor

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def materialize(
        self, shape: Shape, device: DeviceLike | None = None, dtype: DType | None = None
    ) -> None:
        """Become, as the same object, an ordinary tensor of this shape that is yet to be filled."""
        elements = self._stand_in.new_empty(shape, device=device, dtype=dtype)
        requires_grad = vars(self).pop("_stand_in").requires_grad
        object.__setattr__(self, "__class__", self.cls_to_become)
        self._point_at(elements._storage, elements._layout, elements._dtype)
        self.requires_grad = requires_grad

    def _refuse(self) -> NoReturn:
        raise ValueError(
            "Attempted to use an uninitialized parameter. This error happens when you are using a "
            "`LazyModule` or explicitly manipulating `torch.nn.parameter.UninitializedParameter` "
            "objects. When using LazyModules Call `forward` with a dummy batch to initialize the "
            "parameters before calling torch functions"
        )

    _storage = _layout = _shape = property(_refuse)

    def numel(self) -> int:
        self._refuse()

    @property
    def shape(self) -> Size:
        raise RuntimeError(
            "Can't access the shape of an uninitialized parameter or buffer. This error usually "
            "happens in `load_state_dict` when trying to load an uninitialized parameter into an "
            "initialized one. Call `forward` to initialize the parameters before accessing their "
            "attributes."
        )

    @property
    def _device(self) -> Device:
        return self._stand_in._device

    @property
    def requires_grad(self) -> bool:
        return self._stand_in.requires_grad

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        self._stand_in.requires_grad = value

    @property
    def data(self) -> Tensor:
        return self._stand_in.data

    @data.setter
    def data(self, value: Tensor) -> None:
        self._stand_in.data = value
        self._dtype = value._dtype

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def __format__(self, spec: str) -> str:
        return format(repr(self), spec)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return type(self)(self.requires_grad, self._device, self._dtype)

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.requires_grad, None, self._dtype)


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    """A lazy layer's parameter, before the layer's first call."""

    __slots__ = ()
    _torch_name = "torch.nn.parameter.UninitializedParameter"
    cls_to_become = Parameter

    def __new__(
        cls,
        requires_grad: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> Self:
        return super().__new__(cls, requires_grad, device, dtype)


class UninitializedBuffer(UninitializedTensorMixin):
    """A lazy layer's buffer, before the layer's first call."""

    __slots__ = ()
    _torch_name = "torch.nn.parameter.UninitializedBuffer"
    cls_to_become = Tensor


def is_lazy(param: object) -> TypeGuard[UninitializedTensorMixin]:
    """Whether this is a parameter or buffer that still waits for its shape."""
    return isinstance(param, UninitializedTensorMixin)


__getattr__ = refusing(__name__)
