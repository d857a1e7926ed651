"""Sums, differences and products."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged
from ..._core.casting import Number
from ..._kernels import elementwise, special
from ..guard import light_op
from ..writes import update_directly
from .driver import (
    ANY,
    INTEGRAL,
    NUMERIC,
    TO_BOOL,
    TO_FLOAT,
    Typing,
    binary,
    pointwise,
    unary,
)
from .in_place import binary_in_place, unary_in_place
from .rules import no_slope

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand


__all__ = [
    "add",
    "sub",
    "rsub",
    "addcmul",
    "addcdiv",
    "lerp",
    "mul",
    "div",
    "floor_divide",
    "remainder",
    "pow",
    "maximum",
    "minimum",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "logical_and",
    "logical_or",
    "logical_xor",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "bitwise_not",
    "logical_not",
    "isnan",
    "isinf",
    "isfinite",
    "neg",
    "abs",
    "sign",
    "floor",
    "ceil",
    "round",
    "exp",
    "log",
    "log1p",
    "sqrt",
    "rsqrt",
    "reciprocal",
    "tanh",
    "sigmoid",
    "relu",
    "sin",
    "cos",
    "erf",
    "square",
    "where",
    "clamp",
    "relu_",
]

_PRODUCT = Typing(exact_scalar=True)


@light_op
def add(input: Tensor, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`."""
    kernel = np.add if alpha == 1 else lambda a, b: a + b * b.dtype.type(alpha)
    result = binary("add", kernel, ANY, input, other, out)
    if tracking(input, other):
        scaled = unchanged if alpha == 1 else lambda grad: grad * alpha
        record(result, "AddBackward0", (input, unchanged), (other, scaled))
    return result


@light_op
def add_(input: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`add`, in place."""
    return update_directly(add, input, other, alpha=alpha)


@light_op
def sub(input: Tensor, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
    kernel = np.subtract if alpha == 1 else lambda a, b: a - b * b.dtype.type(alpha)
    result = binary("sub", kernel, NUMERIC, input, other, out)
    if tracking(input, other):
        record(result, "SubBackward0", (input, unchanged), (other, lambda grad: grad * -alpha))
    return result


@light_op
def sub_(input: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`sub`, in place."""
    return update_directly(sub, input, other, alpha=alpha)


@light_op
def rsub(input: Tensor, other: Operand) -> Tensor:
    """`other - input`."""
    result = binary("rsub", lambda a, b: b - a, NUMERIC, input, other)
    if tracking(input, other):
        record(result, "RsubBackward1", (input, lambda grad: -grad), (other, unchanged))
    return result


@light_op
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
    return input + value * tensor1 * tensor2


@light_op
def addcmul_(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`addcmul`, in place."""
    return add_(input, value * tensor1 * tensor2)


@light_op
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
    return input + value * tensor1 / tensor2


@light_op
def addcdiv_(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """`addcdiv`, in place."""
    return add_(input, value * tensor1 / tensor2)


@light_op
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """`input + weight * (end - input)`."""
    return input + weight * (end - input)


@light_op
def lerp_(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """`lerp`, in place."""
    return add_(input, weight * (end - input))


@light_op
def mul(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
    result = binary("mul", np.multiply, _PRODUCT, input, other, out)
    if tracking(input, other):
        record(result, "MulBackward0", (input, mul, other), (other, mul, input))
    return result


@light_op
def div(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input / other`."""
    result = binary("div", np.divide, Typing(to_float=True, exact_scalar=True), input, other, out)
    if tracking(input, other):
        record(
            result,
            "DivBackward0",
            (input, div, other),
            (other, lambda grad, a, b: -grad * (a / b / b), input, other),
        )
    return result


@light_op
def floor_divide(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input // other`."""
    return binary("floor_divide", np.floor_divide, NUMERIC, input, other, out)


@light_op
def remainder(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input % other`."""
    return binary("remainder", np.remainder, NUMERIC, input, other, out)


@light_op
def pow(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ** other`."""
    result = binary("pow", np.power, ANY, input, other, out)
    if tracking(input, other):
        record(
            result,
            "PowBackward0",
            (input, lambda grad, a, b: grad * (b * a ** (b - 1)), input, other),
            (other, lambda grad, a, y: grad * y * a.log(), input, result),
        )
    return result


@light_op
def maximum(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The larger."""
    result = binary("maximum", np.maximum, ANY, input, other, out)
    if tracking(input, other):
        record(
            result,
            "MaximumBackward0",
            (input, lambda grad, a, b: grad * (a >= b), input, other),
            (other, lambda grad, a, b: grad * (a < b), input, other),
        )
    return result


@light_op
def minimum(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The smaller."""
    result = binary("minimum", np.minimum, ANY, input, other, out)
    if tracking(input, other):
        record(
            result,
            "MinimumBackward0",
            (input, lambda grad, a, b: grad * (a <= b), input, other),
            (other, lambda grad, a, b: grad * (a > b), input, other),
        )
    return result


@light_op
def eq(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`eq`."""
    return binary("eq", np.equal, TO_BOOL, input, other, out)


@light_op
def ne(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`ne`."""
    return binary("ne", np.not_equal, TO_BOOL, input, other, out)


@light_op
def lt(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`lt`."""
    return binary("lt", np.less, TO_BOOL, input, other, out)


@light_op
def le(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`le`."""
    return binary("le", np.less_equal, TO_BOOL, input, other, out)


@light_op
def gt(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`gt`."""
    return binary("gt", np.greater, TO_BOOL, input, other, out)


@light_op
def ge(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`ge`."""
    return binary("ge", np.greater_equal, TO_BOOL, input, other, out)


@light_op
def logical_and(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`logical_and`."""
    return binary("logical_and", np.logical_and, TO_BOOL, input, other, out)


@light_op
def logical_or(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`logical_or`."""
    return binary("logical_or", np.logical_or, TO_BOOL, input, other, out)


@light_op
def logical_xor(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`logical_xor`."""
    return binary("logical_xor", np.logical_xor, TO_BOOL, input, other, out)


@light_op
def bitwise_and(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`bitwise_and`."""
    return binary("bitwise_and", np.bitwise_and, INTEGRAL, input, other, out)


@light_op
def bitwise_or(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`bitwise_or`."""
    return binary("bitwise_or", np.bitwise_or, INTEGRAL, input, other, out)


@light_op
def bitwise_xor(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`bitwise_xor`."""
    return binary("bitwise_xor", np.bitwise_xor, INTEGRAL, input, other, out)


@light_op
def bitwise_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`~input`."""
    return unary("bitwise_not", np.invert, INTEGRAL, input, out)


@light_op
def logical_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`logical_not`."""
    return unary("logical_not", np.logical_not, TO_BOOL, input, out)


@light_op
def isnan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`isnan`."""
    return unary("isnan", np.isnan, TO_BOOL, input, out)


@light_op
def isinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`isinf`."""
    return unary("isinf", np.isinf, TO_BOOL, input, out)


@light_op
def isfinite(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`isfinite`."""
    return unary("isfinite", np.isfinite, TO_BOOL, input, out)


@light_op
def neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`neg`."""
    result = unary("neg", np.negative, NUMERIC, input, out)
    if tracking(input):
        record(result, "NegBackward0", (input, neg))
    return result


@light_op
def abs(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`abs`."""
    result = unary("abs", np.absolute, NUMERIC, input, out)
    if tracking(input):
        record(result, "AbsBackward0", (input, lambda grad, x: grad * x.sign(), input))
    return result


@light_op
def sign(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sign`."""
    result = unary("sign", np.sign, NUMERIC, input, out)
    if tracking(input):
        record(result, "SignBackward0", (input, no_slope))
    return result


@light_op
def floor(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`floor`."""
    result = unary("floor", np.floor, NUMERIC, input, out)
    if tracking(input):
        record(result, "FloorBackward0", (input, no_slope))
    return result


@light_op
def ceil(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`ceil`."""
    result = unary("ceil", np.ceil, NUMERIC, input, out)
    if tracking(input):
        record(result, "CeilBackward0", (input, no_slope))
    return result


@light_op
def round(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`round`."""
    result = unary("round", np.rint, NUMERIC, input, out)
    if tracking(input):
        record(result, "RoundBackward0", (input, no_slope))
    return result


@light_op
def exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp`."""
    result = unary("exp", np.exp, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "ExpBackward0", (input, mul, result))
    return result


@light_op
def log(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log`."""
    result = unary("log", np.log, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "LogBackward0", (input, div, input))
    return result


@light_op
def log1p(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log1p`."""
    result = unary("log1p", np.log1p, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "Log1pBackward0", (input, lambda grad, x: grad / (x + 1), input))
    return result


@light_op
def sqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sqrt`."""
    result = unary("sqrt", np.sqrt, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "SqrtBackward0", (input, lambda grad, y: grad / (2 * y), result))
    return result


@light_op
def rsqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`rsqrt`."""
    result = unary("rsqrt", lambda x: 1 / np.sqrt(x), TO_FLOAT, input, out)
    if tracking(input):
        record(result, "RsqrtBackward0", (input, lambda grad, y: -0.5 * grad * y**3, result))
    return result


@light_op
def reciprocal(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`reciprocal`."""
    result = unary("reciprocal", np.reciprocal, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "ReciprocalBackward0", (input, lambda grad, y: -grad * (y * y), result))
    return result


@light_op
def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`tanh`."""
    result = unary("tanh", np.tanh, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "TanhBackward0", (input, lambda grad, y: grad * (1 - y * y), result))
    return result


@light_op
def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sigmoid`."""
    result = unary("sigmoid", elementwise.sigmoid, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "SigmoidBackward0", (input, lambda grad, y: grad * (1 - y) * y, result))
    return result


@light_op
def relu(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`relu`."""
    result = unary("relu", lambda x: np.maximum(x, 0), NUMERIC, input, out)
    if tracking(input):
        record(result, "ReluBackward0", (input, lambda grad, y: where(y > 0, grad, 0), result))
    return result


@light_op
def sin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin`."""
    result = unary("sin", np.sin, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "SinBackward0", (input, lambda grad, x: grad * x.cos(), input))
    return result


@light_op
def cos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`cos`."""
    result = unary("cos", np.cos, TO_FLOAT, input, out)
    if tracking(input):
        record(result, "CosBackward0", (input, lambda grad, x: grad * -x.sin(), input))
    return result


@light_op
def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`erf`."""
    result = unary("erf", special.erf, TO_FLOAT, input, out)
    if tracking(input):
        record(
            result,
            "ErfBackward0",
            (input, lambda grad, x: 1.1283791670955126 * (-x * x).exp() * grad, input),
        )
    return result


@light_op
def square(input: Tensor) -> Tensor:
    """`input ** 2`."""
    return pow(input, 2)


@light_op
def where(condition: Tensor, input: Operand, other: Operand) -> Tensor:
    """`input` where `condition` holds, else `other`."""
    result = pointwise("where", np.where, ANY, (condition, input, other), leading_mask=True)
    if tracking(input, other):
        record(
            result,
            "WhereBackward0",
            (input, lambda grad, c: where(c, grad, 0), condition),
            (other, lambda grad, c: where(c, 0, grad), condition),
        )
    return result


@light_op
def clamp(
    input: Tensor,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Each element, held between the bounds."""
    result = input if min is None else maximum(input, min)
    result = result if max is None else minimum(result, max)
    return result if out is None else out.copy_(result)


@light_op
def clamp_(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """`clamp`, in place."""
    return update_directly(clamp, input, min, max)


neg_ = unary_in_place(neg)
abs_ = unary_in_place(abs)
sign_ = unary_in_place(sign)
floor_ = unary_in_place(floor)
ceil_ = unary_in_place(ceil)
round_ = unary_in_place(round)
exp_ = unary_in_place(exp)
log_ = unary_in_place(log)
log1p_ = unary_in_place(log1p)
sqrt_ = unary_in_place(sqrt)
rsqrt_ = unary_in_place(rsqrt)
reciprocal_ = unary_in_place(reciprocal)
tanh_ = unary_in_place(tanh)
sigmoid_ = unary_in_place(sigmoid)
relu_ = unary_in_place(relu)
sin_ = unary_in_place(sin)
cos_ = unary_in_place(cos)
erf_ = unary_in_place(erf)
bitwise_not_ = unary_in_place(bitwise_not)
logical_not_ = unary_in_place(logical_not)


mul_ = binary_in_place(mul)
div_ = binary_in_place(div)
floor_divide_ = binary_in_place(floor_divide)
remainder_ = binary_in_place(remainder)
pow_ = binary_in_place(pow)
eq_ = binary_in_place(eq)
ne_ = binary_in_place(ne)
lt_ = binary_in_place(lt)
le_ = binary_in_place(le)
gt_ = binary_in_place(gt)
ge_ = binary_in_place(ge)
logical_and_ = binary_in_place(logical_and)
logical_or_ = binary_in_place(logical_or)
logical_xor_ = binary_in_place(logical_xor)
bitwise_and_ = binary_in_place(bitwise_and)
bitwise_or_ = binary_in_place(bitwise_or)
bitwise_xor_ = binary_in_place(bitwise_xor)
