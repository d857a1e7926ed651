"""Telling type checkers of NumPy's `axis=` and `keepdims=`, which the dispatch point respells."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, Self, cast, overload

if TYPE_CHECKING:
    from ..._core.shape import Dims
    from ..._tensor import Tensor

Rest = ParamSpec("Rest")


class _Method(Protocol[Rest]):
    @overload
    def __call__(self, *args: Rest.args, **kwargs: Rest.kwargs) -> Tensor: ...
    @overload
    def __call__(self, dim: Dims | None = ..., *, keepdims: bool) -> Tensor: ...
    @overload
    def __call__(self, *, axis: Dims | None, **others: object) -> Tensor: ...


class _Function(Protocol[Rest]):
    __name__: str

    @overload
    def __call__(self, input: Tensor, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Tensor: ...
    @overload
    def __call__(self, input: Tensor, dim: Dims | None = ..., *, keepdims: bool) -> Tensor: ...
    @overload
    def __call__(self, input: Tensor, *, axis: Dims | None, **others: object) -> Tensor: ...
    @overload
    def __call__(self, *, input: Tensor, **others: object) -> Tensor: ...
    @overload
    def __get__(self, tensor: None, owner: type) -> Self: ...
    @overload
    def __get__(self, tensor: Tensor, owner: type) -> _Method[Rest]: ...


def takes_axis(reduction: Callable[Concatenate[Tensor, Rest], Tensor]) -> _Function[Rest]:
    """The same op. Only its type differs."""
    return cast("_Function[Rest]", reduction)
