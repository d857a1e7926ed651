"""Tensors that register themselves when they are assigned to a module."""

from __future__ import annotations

from typing import Self

from .._core import dtypes
from .._core.base import TensorBase
from .._core.layout import row_major
from .._core.naming import refusing
from .._core.ordering import strided
from .._dispatch.torch_function import disabled
from .._tensor import Tensor

__all__ = ["Buffer", "Parameter"]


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


def Buffer(data: Tensor | None = None, *, persistent: bool = True) -> Tensor:  # noqa: N802
    """A tensor that becomes a buffer of the module that it is assigned to."""
    source = _source("Buffer", data)
    buffer = source.detach().requires_grad_(source.requires_grad)
    vars(buffer).update(_is_buffer=True, persistent=persistent)
    return buffer


__getattr__ = refusing(__name__)
