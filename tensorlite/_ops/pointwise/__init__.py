"""Ops that work element by element."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from ..._dispatch import operator, reflected_operator
from . import (
    abs_sign,
    add_sub_mul,
    addcmul_lerp,
    clamp_clip,
    comparison,
    div_remainder,
    erf_gamma,
    exp_log,
    floor_round,
    logical_bitwise,
    pow_sqrt,
    relu_sigmoid_tanh,
    trigonometry,
    where_maximum,
)
from .abs_sign import *
from .add_sub_mul import *
from .addcmul_lerp import *
from .clamp_clip import *
from .comparison import *
from .div_remainder import *
from .dtype_rules import *
from .erf_gamma import *
from .exp_log import *
from .floor_round import *
from .logical_bitwise import *
from .pow_sqrt import *
from .relu_sigmoid_tanh import *
from .trigonometry import *
from .where_maximum import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class PointwiseMethods:
    __slots__ = ()

    relu, relu_ = relu_sigmoid_tanh.relu, relu_sigmoid_tanh.relu_
    sigmoid, sigmoid_ = relu_sigmoid_tanh.sigmoid, relu_sigmoid_tanh.sigmoid_
    tanh, tanh_ = relu_sigmoid_tanh.tanh, relu_sigmoid_tanh.tanh_

    add, add_ = add_sub_mul.add, add_sub_mul.add_
    mul, mul_ = add_sub_mul.mul, add_sub_mul.mul_
    multiply, multiply_ = add_sub_mul.multiply, add_sub_mul.multiply_
    neg, neg_ = add_sub_mul.neg, add_sub_mul.neg_
    negative, negative_ = add_sub_mul.negative, add_sub_mul.negative_
    positive = add_sub_mul.positive
    sub, sub_ = add_sub_mul.sub, add_sub_mul.sub_
    subtract, subtract_ = add_sub_mul.subtract, add_sub_mul.subtract_

    addcdiv, addcdiv_ = addcmul_lerp.addcdiv, addcmul_lerp.addcdiv_
    addcmul, addcmul_ = addcmul_lerp.addcmul, addcmul_lerp.addcmul_
    lerp, lerp_ = addcmul_lerp.lerp, addcmul_lerp.lerp_

    clamp, clamp_ = clamp_clip.clamp, clamp_clip.clamp_
    clamp_max, clamp_max_ = clamp_clip.clamp_max, clamp_clip.clamp_max_
    clamp_min, clamp_min_ = clamp_clip.clamp_min, clamp_clip.clamp_min_
    clip, clip_ = clamp_clip.clip, clamp_clip.clip_

    allclose = comparison.allclose
    eq, eq_ = comparison.eq, comparison.eq_
    equal = comparison.equal
    ge, ge_ = comparison.ge, comparison.ge_
    greater, greater_ = comparison.greater, comparison.greater_
    greater_equal, greater_equal_ = comparison.greater_equal, comparison.greater_equal_
    gt, gt_ = comparison.gt, comparison.gt_
    isclose = comparison.isclose
    isfinite = comparison.isfinite
    isinf = comparison.isinf
    isnan = comparison.isnan
    isneginf = comparison.isneginf
    isposinf = comparison.isposinf
    isreal = comparison.isreal
    le, le_ = comparison.le, comparison.le_
    less, less_ = comparison.less, comparison.less_
    less_equal, less_equal_ = comparison.less_equal, comparison.less_equal_
    lt, lt_ = comparison.lt, comparison.lt_
    ne, ne_ = comparison.ne, comparison.ne_
    not_equal, not_equal_ = comparison.not_equal, comparison.not_equal_

    div, div_ = div_remainder.div, div_remainder.div_
    divide, divide_ = div_remainder.divide, div_remainder.divide_
    floor_divide, floor_divide_ = div_remainder.floor_divide, div_remainder.floor_divide_
    fmod, fmod_ = div_remainder.fmod, div_remainder.fmod_
    gcd, gcd_ = div_remainder.gcd, div_remainder.gcd_
    lcm, lcm_ = div_remainder.lcm, div_remainder.lcm_
    reciprocal, reciprocal_ = div_remainder.reciprocal, div_remainder.reciprocal_
    remainder, remainder_ = div_remainder.remainder, div_remainder.remainder_
    true_divide, true_divide_ = div_remainder.true_divide, div_remainder.true_divide_

    exp, exp_ = exp_log.exp, exp_log.exp_
    exp2, exp2_ = exp_log.exp2, exp_log.exp2_
    expm1, expm1_ = exp_log.expm1, exp_log.expm1_
    log, log_ = exp_log.log, exp_log.log_
    log10, log10_ = exp_log.log10, exp_log.log10_
    log1p, log1p_ = exp_log.log1p, exp_log.log1p_
    log2, log2_ = exp_log.log2, exp_log.log2_
    logaddexp = exp_log.logaddexp
    logaddexp2 = exp_log.logaddexp2
    logit, logit_ = exp_log.logit, exp_log.logit_
    xlogy, xlogy_ = exp_log.xlogy, exp_log.xlogy_

    bitwise_and, bitwise_and_ = logical_bitwise.bitwise_and, logical_bitwise.bitwise_and_
    bitwise_left_shift = logical_bitwise.bitwise_left_shift
    bitwise_left_shift_ = logical_bitwise.bitwise_left_shift_
    bitwise_not, bitwise_not_ = logical_bitwise.bitwise_not, logical_bitwise.bitwise_not_
    bitwise_or, bitwise_or_ = logical_bitwise.bitwise_or, logical_bitwise.bitwise_or_
    bitwise_right_shift = logical_bitwise.bitwise_right_shift
    bitwise_right_shift_ = logical_bitwise.bitwise_right_shift_
    bitwise_xor, bitwise_xor_ = logical_bitwise.bitwise_xor, logical_bitwise.bitwise_xor_
    logical_and, logical_and_ = logical_bitwise.logical_and, logical_bitwise.logical_and_
    logical_not, logical_not_ = logical_bitwise.logical_not, logical_bitwise.logical_not_
    logical_or, logical_or_ = logical_bitwise.logical_or, logical_bitwise.logical_or_
    logical_xor, logical_xor_ = logical_bitwise.logical_xor, logical_bitwise.logical_xor_

    float_power, float_power_ = pow_sqrt.float_power, pow_sqrt.float_power_
    hypot, hypot_ = pow_sqrt.hypot, pow_sqrt.hypot_
    ldexp, ldexp_ = pow_sqrt.ldexp, pow_sqrt.ldexp_
    pow, pow_ = pow_sqrt.pow, pow_sqrt.pow_
    rsqrt, rsqrt_ = pow_sqrt.rsqrt, pow_sqrt.rsqrt_
    sqrt, sqrt_ = pow_sqrt.sqrt, pow_sqrt.sqrt_
    square, square_ = pow_sqrt.square, pow_sqrt.square_

    ceil, ceil_ = floor_round.ceil, floor_round.ceil_
    fix, fix_ = floor_round.fix, floor_round.fix_
    floor, floor_ = floor_round.floor, floor_round.floor_
    frac, frac_ = floor_round.frac, floor_round.frac_
    nextafter, nextafter_ = floor_round.nextafter, floor_round.nextafter_
    round, round_ = floor_round.round, floor_round.round_
    trunc, trunc_ = floor_round.trunc, floor_round.trunc_

    fmax = where_maximum.fmax
    fmin = where_maximum.fmin
    maximum = where_maximum.maximum
    minimum = where_maximum.minimum
    nan_to_num, nan_to_num_ = where_maximum.nan_to_num, where_maximum.nan_to_num_
    where = where_maximum.where_method

    abs, abs_ = abs_sign.abs, abs_sign.abs_
    absolute, absolute_ = abs_sign.absolute, abs_sign.absolute_
    angle = abs_sign.angle
    conj = abs_sign.conj
    copysign, copysign_ = abs_sign.copysign, abs_sign.copysign_
    heaviside, heaviside_ = abs_sign.heaviside, abs_sign.heaviside_
    resolve_conj = abs_sign.resolve_conj
    resolve_neg = abs_sign.resolve_neg
    sgn, sgn_ = abs_sign.sgn, abs_sign.sgn_
    sign, sign_ = abs_sign.sign, abs_sign.sign_
    signbit = abs_sign.signbit

    digamma, digamma_ = erf_gamma.digamma, erf_gamma.digamma_
    erf, erf_ = erf_gamma.erf, erf_gamma.erf_
    erfc, erfc_ = erf_gamma.erfc, erf_gamma.erfc_
    erfinv, erfinv_ = erf_gamma.erfinv, erf_gamma.erfinv_
    lgamma, lgamma_ = erf_gamma.lgamma, erf_gamma.lgamma_
    polygamma = erf_gamma.polygamma_method
    polygamma_ = erf_gamma.polygamma_

    acos, acos_ = trigonometry.acos, trigonometry.acos_
    acosh, acosh_ = trigonometry.acosh, trigonometry.acosh_
    arccos, arccos_ = trigonometry.arccos, trigonometry.arccos_
    arccosh, arccosh_ = trigonometry.arccosh, trigonometry.arccosh_
    arcsin, arcsin_ = trigonometry.arcsin, trigonometry.arcsin_
    arcsinh, arcsinh_ = trigonometry.arcsinh, trigonometry.arcsinh_
    arctan, arctan_ = trigonometry.arctan, trigonometry.arctan_
    arctan2, arctan2_ = trigonometry.arctan2, trigonometry.arctan2_
    arctanh, arctanh_ = trigonometry.arctanh, trigonometry.arctanh_
    asin, asin_ = trigonometry.asin, trigonometry.asin_
    asinh, asinh_ = trigonometry.asinh, trigonometry.asinh_
    atan, atan_ = trigonometry.atan, trigonometry.atan_
    atan2, atan2_ = trigonometry.atan2, trigonometry.atan2_
    atanh, atanh_ = trigonometry.atanh, trigonometry.atanh_
    cos, cos_ = trigonometry.cos, trigonometry.cos_
    cosh, cosh_ = trigonometry.cosh, trigonometry.cosh_
    deg2rad, deg2rad_ = trigonometry.deg2rad, trigonometry.deg2rad_
    rad2deg, rad2deg_ = trigonometry.rad2deg, trigonometry.rad2deg_
    sin, sin_ = trigonometry.sin, trigonometry.sin_
    sinc, sinc_ = trigonometry.sinc, trigonometry.sinc_
    sinh, sinh_ = trigonometry.sinh, trigonometry.sinh_
    tan, tan_ = trigonometry.tan, trigonometry.tan_

    __abs__ = abs
    __invert__ = logical_bitwise.invert
    __neg__ = neg
    __pos__ = positive

    # As in NumPy, these give a tensor where `object` promises a bool.
    __eq__ = comparison.equals  # type: ignore[assignment]
    __ne__ = operator(ne)  # type: ignore[assignment]
    __lt__ = operator(lt)
    __le__ = operator(le)
    __gt__ = operator(gt)
    __ge__ = operator(ge)

    __add__ = __radd__ = operator(add)
    __iadd__ = operator(add_)

    __sub__ = operator(sub)
    __rsub__ = operator(add_sub_mul.rsub)
    __isub__ = operator(sub_)

    __mul__ = __rmul__ = operator(mul)
    __imul__ = operator(mul_)

    __truediv__ = operator(div)
    __rtruediv__ = div_remainder.divides
    __itruediv__ = operator(div_)

    __floordiv__ = operator(floor_divide)
    __rfloordiv__ = reflected_operator(floor_divide)
    __ifloordiv__ = operator(floor_divide_)

    __mod__ = operator(remainder)
    __rmod__ = reflected_operator(remainder)
    __imod__ = operator(remainder_)

    __pow__ = operator(pow)
    __rpow__ = reflected_operator(pow)
    __ipow__ = operator(pow_)

    __and__ = __rand__ = operator(bitwise_and)
    __iand__ = operator(bitwise_and_)

    __or__ = __ror__ = operator(bitwise_or)
    __ior__ = operator(bitwise_or_)

    __xor__ = __rxor__ = operator(bitwise_xor)
    __ixor__ = operator(bitwise_xor_)

    __lshift__ = operator(bitwise_left_shift)
    __rlshift__ = reflected_operator(bitwise_left_shift)
    __ilshift__ = operator(bitwise_left_shift_)

    __rshift__ = operator(bitwise_right_shift)
    __rrshift__ = reflected_operator(bitwise_right_shift)
    __irshift__ = operator(bitwise_right_shift_)
