"""The named tuples that ops with several results return, public as `torch.return_types`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from .._tensor import Tensor


class NamedResult(tuple["Tensor", ...]):
    """A tuple of tensors that also names them. A subclass has the name of its op."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def __repr__(self) -> str:
        fields = ",\n".join(
            f"{name}={item!r}" for name, item in zip(self._fields, self, strict=True)
        )
        return f"torch.return_types.{type(self).__name__}(\n{fields})"


class Field:
    """Names one position of a `NamedResult`, in the order of definition."""

    def __set_name__(self, owner: type[NamedResult], name: str) -> None:
        earlier = vars(owner).get("_fields", ())
        self._position = len(earlier)
        owner._fields = (*earlier, name)

    def __get__(self, result: NamedResult, owner: type[NamedResult]) -> Tensor:
        return self if result is None else result[self._position]


class ValuesAndIndices(NamedResult):
    """What `max(dim)`, `sort`, `topk` and their kin return."""

    __slots__ = ()
    values = Field()
    indices = Field()
