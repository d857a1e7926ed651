"""The checks that stand in for Rust's types."""

from typing import TypeVar

from .._errors import wrong_type
from .._operands import core_of
from .._tensor import Tensor

Wanted = TypeVar("Wanted")


def expect(op: str, value: object, wanted: type[Wanted]) -> Wanted:
    """`value`, which must be of this class."""
    if not isinstance(value, wanted):
        name = wanted.__name__
        raise wrong_type(op, f"{'an' if name[0] in 'AEIOU' else 'a'} {name}", value)
    return value


def read_tensor(op: str, value: Tensor) -> Tensor:
    """A tensor, or the one inside a `Var`."""
    core_of(op, value)
    return value._as_plain()


def read_bias(op: str, value: Tensor | None) -> Tensor | None:
    return None if value is None else read_tensor(op, value)
