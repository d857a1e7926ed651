"""The error and gamma functions, and those of the normal distribution."""

from __future__ import annotations

import math
from functools import partial
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._dispatch import light_op
from ..._kernels import elementwise, special_erf, special_gamma
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import TO_FLOAT
from .in_place import unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["digamma", "erf", "erf_", "erfc", "erfc_", "erfinv", "lgamma", "polygamma"]

_ERF_SLOPE = special_erf.TWO_OVER_ROOT_PI
_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_LAST_ORDER = 170  # the next factorial is beyond float64


@light_op
def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The error function.

    >>> torch.erf(torch.tensor([0.0, 1.0]))
    tensor([0.0000, 0.8427])
    """
    result = pointwise("erf", special_erf.erf, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "ErfBackward0", (input, _erf_rule, input))
    return result


def _erf_rule(grad: Tensor, x: Tensor) -> Tensor:
    return _ERF_SLOPE * (-(x * x)).exp() * grad


@light_op
def erfc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - erf(input)`, precise far from 0."""
    result = pointwise("erfc", special_erf.erfc, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "ErfcBackward0", (input, lambda grad, x: -_erf_rule(grad, x), input))
    return result


@light_op
def erfcx(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input**2) * erfc(input)`, with no underflow on the way."""
    result = pointwise("erfcx", special_erf.erfcx, TO_FLOAT, (input,), out)
    if tracking(input):
        record(
            result,
            "SpecialErfcxBackward0",
            (input, lambda grad, x, y: (2 * x * y - _ERF_SLOPE) * grad, input, result),
        )
    return result


@light_op
def erfinv(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `erf`."""
    result = pointwise("erfinv", special_erf.erfinv, TO_FLOAT, (input,), out)
    if tracking(input):
        record(
            result,
            "ErfinvBackward0",
            (input, lambda grad, y: (y * y).exp() / _ERF_SLOPE * grad, result),
        )
    return result


@light_op
def ndtr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The chance that a standard normal draw is below `input`."""
    result = pointwise(
        "ndtr", lambda x: (1 + special_erf.erf(x * math.sqrt(0.5))) / 2, TO_FLOAT, (input,), out
    )
    if tracking(input):
        record(
            result,
            "MulBackward1",
            (input, lambda grad, x: grad * (-x * x / 2).exp() / _ROOT_TWO_PI, input),
        )
    return result


@light_op
def ndtri(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `ndtr`."""
    result = pointwise("ndtri", special_erf.ndtri, TO_FLOAT, (input,), out)
    if tracking(input):
        record(
            result,
            "SpecialNdtriBackward0",
            (input, lambda grad, y: grad * (y * y / 2).exp() * _ROOT_TWO_PI, result),
        )
    return result


@light_op
def log_ndtr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(ndtr(input))`, precise in both tails."""
    result = pointwise("log_ndtr", special_erf.log_ndtr, TO_FLOAT, (input,), out)
    if tracking(input):
        record(
            result,
            "SpecialLogNdtrBackward0",
            (input, lambda grad, x, y: grad / _ROOT_TWO_PI * (-y - x * x / 2).exp(), input, result),
        )
    return result


@light_op
def entr(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-x * log(x)`: 0 at 0, and -inf below."""
    result = pointwise(
        "entr",
        lambda x: np.where(x < 0, -np.inf, elementwise.times_log(-x, x)),
        TO_FLOAT,
        (input,),
        out,
    )
    if tracking(input):
        record(
            result, "SpecialEntrBackward0", (input, lambda grad, x: grad * -(1 + x.log()), input)
        )
    return result


@light_op
def lgamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The log of the magnitude of the gamma function. `lgamma(n + 1)` is the log of n!."""
    result = pointwise("lgamma", special_gamma.lgamma, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "LgammaBackward0", (input, lambda grad, x: grad * digamma(x), input))
    return result


@light_op
def digamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`."""
    result = pointwise("digamma", partial(special_gamma.polygamma, 0), TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "DigammaBackward0", (input, lambda grad, x: grad * polygamma(1, x), input))
    return result


@light_op
def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The nth derivative of `digamma`."""
    n = index(n)
    if not 0 <= n <= _LAST_ORDER:
        raise RuntimeError(f"polygamma(n, x) needs n from 0 to {_LAST_ORDER}, but got {n}")
    result = pointwise("polygamma", partial(special_gamma.polygamma, n), TO_FLOAT, (input,), out)
    if tracking(input):
        record(
            result, "PolygammaBackward0", (input, lambda grad, x: grad * polygamma(n + 1, x), input)
        )
    return result


@light_op
def polygamma_method(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """The nth derivative of `digamma`."""
    return polygamma(n, input, out=out)


@light_op
def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return update_directly(polygamma_method, input, n)


erf_ = unary_in_place(erf)
erfc_ = unary_in_place(erfc)
erfinv_ = unary_in_place(erfinv)
lgamma_ = unary_in_place(lgamma)
digamma_ = unary_in_place(digamma)
