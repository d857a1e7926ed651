"""Candle has `+ - * /` and no other operator. With a number, each of them is an `affine`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from .._core.base import TensorBase
from .._core.casting import SCALAR_TYPES
from ._base import Wrapper
from ._checks import read_number
from ._elementwise import recip, reciprocal, scaled
from ._errors import CompileError, wrong_type
from ._pairwise import add, div, mul, sub

if TYPE_CHECKING:
    from ._tensor import Tensor


def plus(t: Tensor, rhs: Tensor | float) -> Tensor:
    return add(t, rhs) if isinstance(rhs, Wrapper) else scaled(t, 1.0, float(read_number("+", rhs)))


def minus(t: Tensor, rhs: Tensor | float) -> Tensor:
    return (
        sub(t, rhs) if isinstance(rhs, Wrapper) else scaled(t, 1.0, -float(read_number("-", rhs)))
    )


def times(t: Tensor, rhs: Tensor | float) -> Tensor:
    return mul(t, rhs) if isinstance(rhs, Wrapper) else scaled(t, float(read_number("*", rhs)), 0.0)


def over(t: Tensor, rhs: Tensor | float) -> Tensor:
    if isinstance(rhs, Wrapper):
        return div(t, rhs)
    return scaled(t, reciprocal(float(read_number("/", rhs))), 0.0)


def number_minus(t: Tensor, lhs: float) -> Tensor:
    return scaled(t, -1.0, float(read_number("-", lhs)))


def number_over(t: Tensor, lhs: float) -> Tensor:
    return scaled(recip(t), float(read_number("/", lhs)), 0.0)


def missing(syntax: str, instead: str) -> Callable[..., NoReturn]:
    """The method for Python syntax that has no counterpart in Candle."""

    def refuse(t: Tensor, *operands: object) -> NoReturn:
        for operand in operands:
            if isinstance(operand, TensorBase):
                raise wrong_type(syntax, "a candle.Tensor", operand)
        raise CompileError(f"Candle has no `{syntax}`: use {instead}")

    return refuse


def equals(t: Tensor, other: object) -> bool:
    """Python would compare identities, and quietly answer False for equal values."""
    if isinstance(other, (Wrapper, TensorBase, *SCALAR_TYPES)):
        missing("a == b", "a.eq(b), or compare a.id() with b.id()")(t, other)
    return NotImplemented  # type: ignore[no-any-return]  # typed so only inside a class
