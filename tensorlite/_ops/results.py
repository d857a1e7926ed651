"""The named tuples that ops with several results return, public as `torch.return_types`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from .._core.naming import BuiltIntoTorch, offer_class

if TYPE_CHECKING:
    from .._tensor import Tensor


class NamedResult(tuple["Tensor", ...], metaclass=BuiltIntoTorch):
    """A tuple of tensors that also names them. A subclass has the name of its op."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]
    _torch_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._torch_name = f"torch.return_types.{cls.__name__}"
        offer_class(cls, f"tensorlite.return_types.{cls.__name__}")

    def __repr__(self) -> str:
        fields = ",\n".join(
            f"{name}={item!r}" for name, item in zip(self._fields, self, strict=True)
        )
        return f"{self._torch_name}(\n{fields})"


class Field:
    """Names one position of a `NamedResult`, in the order of definition."""

    def __set_name__(self, owner: type[NamedResult], name: str) -> None:
        earlier = vars(owner).get("_fields", ())
        self._position = len(earlier)
        owner._fields = (*earlier, name)

    def __get__(self, result: NamedResult, owner: type[NamedResult]) -> Tensor:
        return self if result is None else result[self._position]


class ValuesAndIndices(NamedResult):
    """What `max(dim)`, `sort`, `topk` and the like return."""

    __slots__ = ()
    values = Field()
    indices = Field()
