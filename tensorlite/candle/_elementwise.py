"""Ops of one tensor, element by element. They run on the core's pointwise driver."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .._kernels import activations, elementwise, special_erf
from .._kernels.blocks import Kernel
from .._ops.pointwise.driver import pointwise, transcendental
from .._ops.pointwise.dtype_rules import ANY
from .._tensor import Tensor as Core
from ._dtype import FROM_CORE, STORAGE_ONLY, unsupported
from ._errors import Panic, needs_floats
from ._graph import record
from ._operands import check_computable, read_constant, read_number
from ._shape import read_int

if TYPE_CHECKING:
    from ._tensor import Tensor

# The gradient of the input `x`, from that of the result `y`: rule(grad, x, y).
UnaryRule = Callable[[Core, Core, Core], Core]
# What an op does with an integer tensor: raises, or gives the kernel to run instead.
OnIntegers = Callable[[str, Core], Kernel]

_TRANSCENDENTAL = frozenset([np.exp, np.log, np.sin, np.cos, np.tanh])


def _panic(op: str, core: Core) -> Kernel:
    raise Panic(f"not yet implemented: no unary function for {FROM_CORE[core._dtype].as_str()}")


def _refuse(op: str, core: Core) -> Kernel:
    raise unsupported(op, core._dtype)


def _refuse_zeros(op: str, core: Core) -> Kernel:
    raise needs_floats(op, "on integers Candle gives only zeros")


def _keep(op: str, core: Core) -> Kernel:
    return np.positive


def _map(
    op: str,
    t: Tensor,
    kernel: Kernel,
    rule: UnaryRule | None,
    on_integers: OnIntegers | None = _panic,
) -> Tensor:
    """Run `kernel`. A `rule` of None stops the gradient; `on_integers` of None allows them."""
    core = t._core
    if 0 in core._shape:
        return t.clone()
    if core._dtype in STORAGE_ONLY:
        raise unsupported(op if on_integers is _refuse else "unary", core._dtype)
    if on_integers and not core._dtype.is_floating_point:
        kernel = on_integers(op, core)
    if isinstance(kernel, np.ufunc) and kernel in _TRANSCENDENTAL:
        result = t._computed(transcendental(op, kernel, core, None))
    else:
        result = t._computed(pointwise(op, kernel, ANY, (core,)))
    if t._step:
        record(result, *[(t, rule, core, result._core)] if rule else [])
    return result


def exp(t: Tensor) -> Tensor:
    """e to the power of each element."""
    return _map("exp", t, np.exp, lambda grad, x, y: grad * y)


def log(t: Tensor) -> Tensor:
    """The natural logarithm."""
    return _map("log", t, np.log, lambda grad, x, y: grad / x)


def sin(t: Tensor) -> Tensor:
    """The sine."""
    return _map("sin", t, np.sin, lambda grad, x, y: grad * x.cos())


def cos(t: Tensor) -> Tensor:
    """The cosine."""
    return _map("cos", t, np.cos, lambda grad, x, y: -grad * x.sin())


def tanh(t: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return _map("tanh", t, np.tanh, lambda grad, x, y: grad * (1 - y * y))


def sqrt(t: Tensor) -> Tensor:
    """The square root."""
    return _map("sqrt", t, np.sqrt, lambda grad, x, y: grad / y * 0.5)


def sqr(t: Tensor) -> Tensor:
    """The square. Like `neg`, it panics on integers."""
    return _map("sqr", t, np.square, lambda grad, x, y: x * grad * 2)


def recip(t: Tensor) -> Tensor:
    """One over each element."""
    return _map("recip", t, np.reciprocal, lambda grad, x, y: -grad / (x * x))


def neg(t: Tensor) -> Tensor:
    """The negative. Candle has no `-t`."""
    return _map("neg", t, np.negative, lambda grad, x, y: -grad)


def abs(t: Tensor) -> Tensor:
    """The absolute value. Its derivative at 0 is 1."""
    return _map("abs", t, np.absolute, lambda grad, x, y: grad.where(x >= 0, -grad), None)


def sign(t: Tensor) -> Tensor:
    """-1, 0 or 1. NaN gives 0."""
    return _map("sign", t, elementwise.sign, None, None)


def relu(t: Tensor) -> Tensor:
    """The larger of each element and 0. NaN gives 0, and the derivative at 0 is 1."""
    return _map("relu", t, lambda x: np.fmax(x, 0), lambda grad, x, y: grad * (x >= 0), None)


def ceil(t: Tensor) -> Tensor:
    """Round up."""
    return _map("ceil", t, np.ceil, None, _keep)


def floor(t: Tensor) -> Tensor:
    """Round down."""
    return _map("floor", t, np.floor, None, _keep)


def _round_away(x: np.ndarray) -> np.ndarray:
    # Adding a whole half would carry the float just below 0.5 up to 1.
    almost_half = np.nextafter(x.dtype.type(0.5), x.dtype.type(0))
    whole: np.ndarray = np.trunc(x + np.copysign(almost_half, x))
    return whole


def round(t: Tensor) -> Tensor:
    """Round to the nearest whole number, and halves away from zero.

    >>> torch.candle.Tensor.new([0.5, 2.5, -2.5]).round()
    Tensor[1, 3, -3; f32]
    """
    return _map("round", t, _round_away, None, _keep)


def round_to(t: Tensor, decimals: int) -> Tensor:
    """Round to a number of decimal places."""
    scale = float(f"1e{read_int('round_to', decimals)}")
    if scale != 1 and t.elem_count() and t.dtype().is_int():
        raise needs_floats("round_to", "on integers Candle gives only zeros")
    return affine(round(affine(t, scale, 0)), reciprocal(scale), 0)


def _by_derivative(derivative: Kernel) -> UnaryRule:
    return lambda grad, x, y: grad * pointwise("derivative", derivative, ANY, (x,))


def gelu(t: Tensor) -> Tensor:
    """GELU by its tanh approximation. PyTorch's default is `gelu_erf`."""
    rule = _by_derivative(activations.gelu_tanh_derivative)
    return _map("gelu", t, activations.gelu_tanh, rule, _refuse_zeros)


def gelu_erf(t: Tensor) -> Tensor:
    """The exact GELU."""
    return _map(
        "gelu_erf", t, activations.gelu, _by_derivative(activations.gelu_derivative), _refuse_zeros
    )


def _erf_rule(grad: Core, x: Core, y: Core) -> Core:
    return grad * (-x * x).exp() * (2 / math.sqrt(math.pi))


def erf(t: Tensor) -> Tensor:
    """The error function."""
    return _map("erf", t, special_erf.erf, _erf_rule, _refuse_zeros)


def _silu_rule(grad: Core, x: Core, y: Core) -> Core:
    return grad * (x.sigmoid() * (1 - y) + y)


def silu(t: Tensor) -> Tensor:
    """Each element times its sigmoid."""
    return _map("silu", t, lambda x: x / (1 + np.exp(-x)), _silu_rule, _refuse_zeros)


def _read_parameter(op: str, value: float, t: Tensor) -> float:
    dtype = t._core._dtype
    return read_constant(op, value, dtype) if dtype.is_floating_point else read_number(op, value)


def elu(t: Tensor, alpha: float) -> Tensor:
    """The element if it is positive, else `(exp(x) - 1) * alpha`."""
    alpha = _read_parameter("elu", alpha, t)
    return _map(
        "elu",
        t,
        lambda x: np.where(np.signbit(x), (np.exp(x) - 1) * alpha, x),
        lambda grad, x, y: grad * ((x > 0) + (x <= 0) * (y + alpha)),
        _refuse,
    )


def _power(e: float) -> Kernel:
    if e == 0.5:  # NumPy would take a square root, which differs from a power at -0 and -inf
        return lambda x: np.sqrt(np.where(x == -np.inf, -x, x + 0))
    return lambda x: np.power(x, e)


def powf(t: Tensor, e: float) -> Tensor:
    """Each float to the power of the number `e`."""
    e = _read_parameter("powf", e, t)
    slope = _by_derivative(_power(e - 1))
    return _map("powf", t, _power(e), lambda grad, x, y: slope(grad, x, y) * e, _refuse)


def reciprocal(number: float) -> float:
    """`1 / number` as Rust has it: infinite at zero."""
    return 1 / number if number else math.copysign(math.inf, number)


def affine(t: Tensor, mul: float, add: float) -> Tensor:
    """`t * mul + add`, with both numbers cast to the dtype first. Integers must hold them.

    >>> torch.candle.Tensor.new([1., 2.]).affine(10., 0.5)
    Tensor[10.5, 20.5; f32]
    """
    return scaled(t, float(read_number("affine", mul)), float(read_number("affine", add)))


def scaled(t: Tensor, mul: float, add: float = 0.0) -> Tensor:
    """`affine`, once its numbers are read. A 0 is still added: -0.0 becomes 0.0."""
    core = t._core
    dtype = core._dtype
    if 0 in core._shape:
        return t.clone()
    check_computable("map1", dtype)
    scale, shift = read_constant("affine", mul, dtype), read_constant("affine", add, dtype)
    if dtype._codec:  # the product is rounded to the narrow dtype before the sum
        core, scale = pointwise("affine", np.multiply, ANY, (core, scale)), 1
    result = t._computed(pointwise("affine", lambda x: x * scale + shift, ANY, (core,)))
    if t._step:
        record(result, *[(t, Core.mul, mul)] if mul else [])
    return result
