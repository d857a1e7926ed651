"""Comparisons, which make U8 masks, and `where_cond`, which chooses by one."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.base import TensorBase
from .._core.casting import SCALAR_TYPES
from .._kernels.blocks import BLOCK_SIZE, Kernel
from .._ops.pointwise.driver import pointwise
from .._ops.pointwise.dtype_rules import TO_BOOL
from .._tensor import Tensor as Core
from ._dtype import converted, unsupported, widened
from ._errors import missing, shape_mismatch, wrong_type
from ._graph import record
from ._operands import (
    Wrapper,
    check_alike,
    check_computable,
    check_same_device,
    core_of,
    read_constant,
)
from ._pairwise import common_shape

if TYPE_CHECKING:
    from ._tensor import Tensor

_BYTE = dtypes.uint8._stored


class CmpOp(Enum):
    """Which comparison `Tensor.cmp` makes."""

    Eq = np.equal
    Ne = np.not_equal
    Le = np.less_equal
    Ge = np.greater_equal
    Lt = np.less
    Gt = np.greater

    def __repr__(self) -> str:
        return self.name


def _compare(kernel: Kernel, t: Tensor, rhs: Tensor | float, broadcast_name: str = "") -> Tensor:
    left, tracked = t._core, t._step
    right: Core | float
    if isinstance(rhs, Wrapper):
        right, tracked = rhs._core, tracked or rhs._step
        ours, theirs = left._shape, right._shape
        if broadcast_name:
            common_shape(broadcast_name, ours, theirs)
        elif ours != theirs:
            raise shape_mismatch("cmp", ours, theirs)
        check_alike("cmp", left, right)
    elif broadcast_name:
        raise wrong_type(broadcast_name, "a candle.Tensor", rhs)
    else:
        check_computable("cmp", left._dtype)
        right = read_constant("cmp", rhs, left._dtype)
    mask = pointwise("cmp", kernel, TO_BOOL, (left, right))._array
    result = t._computed(left._new(mask.view(_BYTE), dtypes.uint8))
    if tracked:
        record(result)
    return result


def cmp(t: Tensor, rhs: Tensor | float, op: CmpOp) -> Tensor:
    """A U8 mask: 1 where the comparison holds, else 0."""
    if not isinstance(op, CmpOp):
        raise wrong_type("cmp", "a CmpOp such as CmpOp.Lt", op)
    return _compare(op.value, t, rhs)


def eq(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements equal `rhs`."""
    return _compare(np.equal, t, rhs)


def ne(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements differ from `rhs`."""
    return _compare(np.not_equal, t, rhs)


def lt(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements are less than `rhs`."""
    return _compare(np.less, t, rhs)


def le(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements are at most `rhs`."""
    return _compare(np.less_equal, t, rhs)


def gt(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements are greater than `rhs`."""
    return _compare(np.greater, t, rhs)


def ge(t: Tensor, rhs: Tensor | float) -> Tensor:
    """A U8 mask of where the elements are at least `rhs`.

    >>> torch.candle.Tensor.new([1., 2., 3.]).ge(2.)
    Tensor[0, 1, 1; u8]
    """
    return _compare(np.greater_equal, t, rhs)


def where_cond(t: Tensor, on_true: Tensor, on_false: Tensor) -> Tensor:
    """With this integer tensor as the mask: `on_true` where it is not 0, else `on_false`."""
    mask, yes, no = t._core, core_of("where_cond", on_true), core_of("where_cond", on_false)
    shape = mask._shape
    for branch in (yes._shape, no._shape):
        if branch != shape:
            raise shape_mismatch("where_cond", shape, branch)
    check_same_device("where", mask, yes)
    check_alike("where", yes, no)
    if mask._dtype.is_floating_point:
        raise unsupported("where-cond", mask._dtype)
    if mask._array.size <= BLOCK_SIZE:
        chosen = yes._new(np.where(mask._array, yes._array, no._array), yes._dtype)
    else:
        chosen = converted(widened(yes).where(mask != 0, widened(no)), yes._dtype)
    result = t._computed(chosen)
    if t._step or on_true._step or on_false._step:
        record(
            result,
            (on_true, lambda grad: grad.where(mask != 0, 0)),
            (on_false, lambda grad: grad.where(mask == 0, 0)),
        )
    return result


def broadcast_eq(t: Tensor, rhs: Tensor) -> Tensor:
    """`eq`, after stretching both tensors to one shape."""
    return _compare(np.equal, t, rhs, "broadcast_eq")


def broadcast_ne(t: Tensor, rhs: Tensor) -> Tensor:
    """`ne`, after stretching both tensors to one shape."""
    return _compare(np.not_equal, t, rhs, "broadcast_ne")


def broadcast_lt(t: Tensor, rhs: Tensor) -> Tensor:
    """`lt`, after stretching both tensors to one shape."""
    return _compare(np.less, t, rhs, "broadcast_lt")


def broadcast_le(t: Tensor, rhs: Tensor) -> Tensor:
    """`le`, after stretching both tensors to one shape."""
    return _compare(np.less_equal, t, rhs, "broadcast_le")


def broadcast_gt(t: Tensor, rhs: Tensor) -> Tensor:
    """`gt`, after stretching both tensors to one shape."""
    return _compare(np.greater, t, rhs, "broadcast_gt")


def broadcast_ge(t: Tensor, rhs: Tensor) -> Tensor:
    """`ge`, after stretching both tensors to one shape."""
    return _compare(np.greater_equal, t, rhs, "broadcast_ge")


def equals(t: Tensor, other: object) -> bool:
    """Python would compare identities, and quietly answer False for equal values."""
    if isinstance(other, (Wrapper, TensorBase, *SCALAR_TYPES)):
        missing("`a == b`", "a.eq(b), or compare a.id() with b.id()")(t, other)
    return NotImplemented  # type: ignore[no-any-return]  # typed so only inside a class
