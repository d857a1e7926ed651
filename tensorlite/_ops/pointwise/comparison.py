"""Comparing elements, and telling the finite from the rest."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._core.tracebacks import entry_point
from ..._dispatch import light_op, operator
from ..._kernels import elementwise
from ..arguments import array_as_operand
from .driver import pointwise
from .dtype_rules import TO_BOOL, scalar_of
from .in_place import comparison_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "allclose", "eq", "equal", "ge", "greater", "greater_equal", "gt", "isclose", "isfinite",
    "isinf", "isnan", "isneginf", "isposinf", "isreal", "le", "less", "less_equal", "lt", "ne",
    "not_equal",
]  # fmt: skip


@light_op
def eq(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input == other`.

    >>> torch.tensor([1, 2]) == 2.0
    tensor([False,  True])
    """
    return pointwise("eq", np.equal, TO_BOOL, (input, other), out)


@light_op
def ne(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input != other`."""
    return pointwise("ne", np.not_equal, TO_BOOL, (input, other), out)


@light_op
def lt(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input < other`."""
    return pointwise("lt", np.less, TO_BOOL, (input, other), out)


@light_op
def le(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input <= other`."""
    return pointwise("le", np.less_equal, TO_BOOL, (input, other), out)


@light_op
def gt(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input > other`."""
    return pointwise("gt", np.greater, TO_BOOL, (input, other), out)


@light_op
def ge(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input >= other`."""
    return pointwise("ge", np.greater_equal, TO_BOOL, (input, other), out)


@light_op
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    return input._shape == other._shape and bool(eq(input, other)._array.all())


@light_op
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    """Where `|input - other| <= atol + rtol * |other|`."""
    if input._dtype is not other._dtype:
        raise RuntimeError(f"{input._dtype._label} did not match {other._dtype._label}")
    rtol, atol = scalar_of(rtol), scalar_of(atol)
    for name, tolerance in (("rtol", rtol), ("atol", atol)):
        if not tolerance >= 0:
            raise RuntimeError(
                f"{name} must be greater than or equal to zero, but got {tolerance:g}"
            )
    kernel = partial(elementwise.is_close, rtol=rtol, atol=atol, equal_nan=bool(equal_nan))
    return pointwise("isclose", kernel, TO_BOOL, (input, other))


@light_op
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere.

    Args:
        input, other: tensors. It fails unless they have one dtype, and shapes that broadcast.
        rtol, atol: elements are close if `abs(input - other) <= atol + rtol * abs(other)`.
        equal_nan: whether NaN is close to NaN.

    The result is a Python bool.

    >>> torch.allclose(torch.tensor(0.1) * 3, torch.tensor(0.3))
    True
    """
    return bool(isclose(input, other, rtol, atol, equal_nan)._array.all())


@light_op
def isnan(input: Tensor) -> Tensor:
    """Where the element is NaN."""
    return pointwise("isnan", np.isnan, TO_BOOL, (input,))


@light_op
def isinf(input: Tensor) -> Tensor:
    """Where the element is inf or -inf."""
    return pointwise("isinf", np.isinf, TO_BOOL, (input,))


@light_op
def isfinite(input: Tensor) -> Tensor:
    """Where the element is neither infinite nor NaN."""
    return pointwise("isfinite", np.isfinite, TO_BOOL, (input,))


@light_op
def isreal(input: Tensor) -> Tensor:
    """True everywhere, as no dtype is complex."""
    return pointwise("isreal", lambda x: np.ones_like(x, np.bool_), TO_BOOL, (input,))


@light_op
def isposinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where the element is inf."""
    return pointwise("isposinf", lambda x: x == np.inf, TO_BOOL, (input,), out)


@light_op
def isneginf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where the element is -inf."""
    return pointwise("isneginf", lambda x: x == -np.inf, TO_BOOL, (input,), out)


eq_ = comparison_in_place(eq)
ne_ = comparison_in_place(ne)
lt_ = comparison_in_place(lt)
le_ = comparison_in_place(le)
gt_ = comparison_in_place(gt)
ge_ = comparison_in_place(ge)

not_equal, not_equal_ = ne, ne_
less, less_ = lt, lt_
less_equal, less_equal_ = le, le_
greater, greater_ = gt, gt_
greater_equal, greater_equal_ = ge, ge_


_equals = operator(eq)


@entry_point
def equals(self: Tensor, other: object) -> Tensor:
    """`self == other`. As in PyTorch, this is the one comparison that takes an ndarray."""
    return _equals(self, array_as_operand(other))
