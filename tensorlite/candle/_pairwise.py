"""Ops that pair up the elements of tensors of one shape, and their `broadcast_` forms."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._core import dtypes
from .._core.base import TensorBase
from .._core.casting import integer_range
from .._core.shape import Shape as Ints
from .._core.shape import broadcast
from .._kernels.blocks import BLOCK_SIZE, Kernel
from .._kernels.elementwise import divide_toward_zero, select
from .._kernels.quiet import quiet
from .._ops.pointwise.driver import binary, unary
from .._ops.pointwise.typings import ANY, TO_BOOL
from .._tensor import Tensor as Core
from ._base import Wrapper
from ._checks import (
    check_alike,
    check_computable,
    check_same_device,
    core_of,
    read_constant,
    stored_number,
)
from ._dtype import converted, unsupported, widened
from ._errors import Panic, divided_by_zero, shape_mismatch, wrong_type
from ._graph import record

if TYPE_CHECKING:
    from ._tensor import Tensor

# An operand's gradient, from that of the result `y`: rule(grad, this operand, the other one, y).
Rule = Callable[[Core, Core, Core, Core], Core]

_BYTE = dtypes.uint8._stored


class _Arithmetic(NamedTuple):
    name: str
    kernel: Kernel
    lhs_rule: Rule
    rhs_rule: Rule


def _share_ties(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad * (y == x) / ((y == other) + 1)


def _passed_on(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad


def _times_other(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad * other


_ADD = _Arithmetic("add", np.add, _passed_on, _passed_on)
_SUB = _Arithmetic("sub", np.subtract, _passed_on, lambda grad, x, other, y: -grad)
_MUL = _Arithmetic("mul", np.multiply, _times_other, _times_other)
_DIV = _Arithmetic(
    "div",
    np.true_divide,
    lambda grad, x, other, y: grad / other,
    lambda grad, x, other, y: -(grad * other) / (x * x),
)
_MAXIMUM = _Arithmetic("maximum", lambda a, b: select(a < b, b, a), _share_ties, _share_ties)
_MINIMUM = _Arithmetic("minimum", lambda a, b: select(a > b, b, a), _share_ties, _share_ties)


def _combine(op: _Arithmetic, t: Tensor, rhs: Tensor, broadcast_name: str = "") -> Tensor:
    name, kernel, lhs_rule, rhs_rule = op
    left, right = t._core, core_of(broadcast_name or name, rhs)
    shape = left._shape
    if shape != right._shape:
        if not broadcast_name:
            raise shape_mismatch(name, shape, right._shape)
        shape = common_shape(broadcast_name, shape, right._shape)
        # The driver broadcasts by itself, so the views are made only where they can be seen.
        if t._step or rhs._step or 0 in shape:
            return _combine(op, *_stretched(broadcast_name, t, rhs))
    if 0 in shape:
        return t.clone()
    check_alike(name, left, right)
    if op is _DIV and not left._dtype.is_floating_point:
        _check_divisor(left, right)
        kernel = divide_toward_zero
    result = t._computed(binary(name, kernel, ANY, left, right))
    if t._step or rhs._step:
        y = result._core
        record(result, (t, lhs_rule, left, right, y), (rhs, rhs_rule, right, left, y))
    return result


def _check_divisor(left: Core, right: Core) -> None:
    if not right._array.all():
        raise divided_by_zero()
    lowest = integer_range(left._dtype)[0]
    if lowest and ((left._array == lowest) & (right._array == -1)).any():
        raise Panic("attempt to divide with overflow")


def add(t: Tensor, rhs: Tensor) -> Tensor:
    """The sum of two tensors of one shape and dtype."""
    return _combine(_ADD, t, rhs)


def sub(t: Tensor, rhs: Tensor) -> Tensor:
    """The difference of two tensors of one shape and dtype."""
    return _combine(_SUB, t, rhs)


def mul(t: Tensor, rhs: Tensor) -> Tensor:
    """The product of two tensors of one shape and dtype."""
    return _combine(_MUL, t, rhs)


def div(t: Tensor, rhs: Tensor) -> Tensor:
    """The quotient of two tensors of one shape and dtype. Integers truncate toward zero."""
    return _combine(_DIV, t, rhs)


def _bound(op: _Arithmetic, ufunc: np.ufunc, t: Tensor, rhs: Tensor | float) -> Tensor:
    """`maximum` or `minimum`. `ufunc` agrees with `op` unless `rhs` has a NaN."""
    if isinstance(rhs, Wrapper):
        return _combine(op, t, rhs)
    core, dtype = t._core, t._core._dtype
    limit = read_constant(op.name, rhs, dtype)
    if t._step is None and dtype._codec is None and not math.isnan(limit) and 0 not in core._shape:
        return t._computed(unary(op.name, partial(ufunc, limit), ANY, core))
    scalar = t._wrap(core._new(stored_number(op.name, limit, dtype), dtype))
    return _combine(op, t, scalar.to_device(t.device()).broadcast_as(core._shape))


def maximum(t: Tensor, rhs: Tensor | float) -> Tensor:
    """The larger of each pair. A NaN in this tensor stays, and one in `rhs` is ignored."""
    return _bound(_MAXIMUM, np.maximum, t, rhs)


def minimum(t: Tensor, rhs: Tensor | float) -> Tensor:
    """The smaller of each pair. A NaN in this tensor stays, and one in `rhs` is ignored."""
    return _bound(_MINIMUM, np.minimum, t, rhs)


def clamp(t: Tensor, min: Tensor | float, max: Tensor | float) -> Tensor:
    """`maximum(min)`, then `minimum(max)`."""
    return minimum(maximum(t, min), max)


def pow(t: Tensor, rhs: Tensor) -> Tensor:
    """`exp(rhs * log(t))`, so NaN for a negative base. `powf` takes a number."""
    core_of("pow", rhs)
    return mul(rhs, t.log()).exp()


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


def _compare(kernel: Kernel, t: Tensor, rhs: Tensor | float) -> Tensor:
    left, tracked = t._core, t._step
    right: Core | float
    if isinstance(rhs, Wrapper):
        right, tracked = rhs._core, tracked or rhs._step
        if left._shape != right._shape:
            raise shape_mismatch("cmp", left._shape, right._shape)
        check_alike("cmp", left, right)
    else:
        check_computable("cmp", left._dtype)
        right = read_constant("cmp", rhs, left._dtype)
    array = left._packed
    if array is not None and array.size <= BLOCK_SIZE and left._dtype._codec is None:
        mask = quiet().run(kernel, array, right._array if isinstance(right, TensorBase) else right)
    else:
        mask = binary("cmp", kernel, TO_BOOL, left, right)._array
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
    for branch in (yes, no):
        if branch._shape != mask._shape:
            raise shape_mismatch("where_cond", mask._shape, branch._shape)
    check_same_device("where", mask, yes)
    check_alike("where", yes, no)
    if mask._dtype.is_floating_point:
        raise unsupported("where-cond", mask._dtype)
    if mask._layout.numel <= BLOCK_SIZE:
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


def common_shape(op: str, lhs: Ints, rhs: Ints) -> Ints:
    """The shape that two shapes broadcast to."""
    try:
        return broadcast(lhs, rhs)
    except RuntimeError:
        raise shape_mismatch(op, lhs, rhs) from None


def _stretched(op: str, t: Tensor, rhs: Tensor) -> tuple[Tensor, Tensor]:
    left, right = t._core._shape, core_of(op, rhs)._shape
    shape = common_shape(op, left, right)
    return (
        t if left == shape else t.broadcast_as(shape),
        rhs if right == shape else rhs.broadcast_as(shape),
    )


def broadcast_add(t: Tensor, rhs: Tensor) -> Tensor:
    """`add`, after stretching both tensors to one shape."""
    return _combine(_ADD, t, rhs, "broadcast_add")


def broadcast_sub(t: Tensor, rhs: Tensor) -> Tensor:
    """`sub`, after stretching both tensors to one shape."""
    return _combine(_SUB, t, rhs, "broadcast_sub")


def broadcast_mul(t: Tensor, rhs: Tensor) -> Tensor:
    """`mul`, after stretching both tensors to one shape."""
    return _combine(_MUL, t, rhs, "broadcast_mul")


def broadcast_div(t: Tensor, rhs: Tensor) -> Tensor:
    """`div`, after stretching both tensors to one shape."""
    return _combine(_DIV, t, rhs, "broadcast_div")


def broadcast_maximum(t: Tensor, rhs: Tensor) -> Tensor:
    """`maximum`, after stretching both tensors to one shape."""
    return _combine(_MAXIMUM, t, rhs, "broadcast_maximum")


def broadcast_minimum(t: Tensor, rhs: Tensor) -> Tensor:
    """`minimum`, after stretching both tensors to one shape."""
    return _combine(_MINIMUM, t, rhs, "broadcast_minimum")


def broadcast_eq(t: Tensor, rhs: Tensor) -> Tensor:
    """`eq`, after stretching both tensors to one shape."""
    return eq(*_stretched("broadcast_eq", t, rhs))


def broadcast_ne(t: Tensor, rhs: Tensor) -> Tensor:
    """`ne`, after stretching both tensors to one shape."""
    return ne(*_stretched("broadcast_ne", t, rhs))


def broadcast_lt(t: Tensor, rhs: Tensor) -> Tensor:
    """`lt`, after stretching both tensors to one shape."""
    return lt(*_stretched("broadcast_lt", t, rhs))


def broadcast_le(t: Tensor, rhs: Tensor) -> Tensor:
    """`le`, after stretching both tensors to one shape."""
    return le(*_stretched("broadcast_le", t, rhs))


def broadcast_gt(t: Tensor, rhs: Tensor) -> Tensor:
    """`gt`, after stretching both tensors to one shape."""
    return gt(*_stretched("broadcast_gt", t, rhs))


def broadcast_ge(t: Tensor, rhs: Tensor) -> Tensor:
    """`ge`, after stretching both tensors to one shape."""
    return ge(*_stretched("broadcast_ge", t, rhs))


def broadcast_pow(t: Tensor, rhs: Tensor) -> Tensor:
    """`pow`, after stretching both tensors to one shape."""
    core_of("broadcast_pow", rhs)
    return broadcast_mul(rhs, t.log()).exp()
