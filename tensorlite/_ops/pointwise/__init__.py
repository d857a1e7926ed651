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

    relu = relu_sigmoid_tanh.relu
    relu_ = relu_sigmoid_tanh.relu_
    sigmoid = relu_sigmoid_tanh.sigmoid
    sigmoid_ = relu_sigmoid_tanh.sigmoid_
    tanh = relu_sigmoid_tanh.tanh
    tanh_ = relu_sigmoid_tanh.tanh_

    add = add_sub_mul.add
    add_ = add_sub_mul.add_
    mul = add_sub_mul.mul
    mul_ = add_sub_mul.mul_
    multiply = add_sub_mul.multiply
    multiply_ = add_sub_mul.multiply_
    neg = add_sub_mul.neg
    neg_ = add_sub_mul.neg_
    negative = add_sub_mul.negative
    negative_ = add_sub_mul.negative_
    positive = add_sub_mul.positive
    sub = add_sub_mul.sub
    sub_ = add_sub_mul.sub_
    subtract = add_sub_mul.subtract
    subtract_ = add_sub_mul.subtract_

    addcdiv = addcmul_lerp.addcdiv
    addcdiv_ = addcmul_lerp.addcdiv_
    addcmul = addcmul_lerp.addcmul
    addcmul_ = addcmul_lerp.addcmul_
    lerp = addcmul_lerp.lerp
    lerp_ = addcmul_lerp.lerp_

    clamp = clamp_clip.clamp
    clamp_ = clamp_clip.clamp_
    clamp_max = clamp_clip.clamp_max
    clamp_max_ = clamp_clip.clamp_max_
    clamp_min = clamp_clip.clamp_min
    clamp_min_ = clamp_clip.clamp_min_
    clip = clamp_clip.clip
    clip_ = clamp_clip.clip_

    allclose = comparison.allclose
    eq = comparison.eq
    eq_ = comparison.eq_
    equal = comparison.equal
    ge = comparison.ge
    ge_ = comparison.ge_
    greater = comparison.greater
    greater_ = comparison.greater_
    greater_equal = comparison.greater_equal
    greater_equal_ = comparison.greater_equal_
    gt = comparison.gt
    gt_ = comparison.gt_
    isclose = comparison.isclose
    isfinite = comparison.isfinite
    isinf = comparison.isinf
    isnan = comparison.isnan
    isneginf = comparison.isneginf
    isposinf = comparison.isposinf
    isreal = comparison.isreal
    le = comparison.le
    le_ = comparison.le_
    less = comparison.less
    less_ = comparison.less_
    less_equal = comparison.less_equal
    less_equal_ = comparison.less_equal_
    lt = comparison.lt
    lt_ = comparison.lt_
    ne = comparison.ne
    ne_ = comparison.ne_
    not_equal = comparison.not_equal
    not_equal_ = comparison.not_equal_

    div = div_remainder.div
    div_ = div_remainder.div_
    divide = div_remainder.divide
    divide_ = div_remainder.divide_
    floor_divide = div_remainder.floor_divide
    floor_divide_ = div_remainder.floor_divide_
    fmod = div_remainder.fmod
    fmod_ = div_remainder.fmod_
    gcd = div_remainder.gcd
    gcd_ = div_remainder.gcd_
    lcm = div_remainder.lcm
    lcm_ = div_remainder.lcm_
    reciprocal = div_remainder.reciprocal
    reciprocal_ = div_remainder.reciprocal_
    remainder = div_remainder.remainder
    remainder_ = div_remainder.remainder_
    true_divide = div_remainder.true_divide
    true_divide_ = div_remainder.true_divide_

    exp = exp_log.exp
    exp2 = exp_log.exp2
    exp2_ = exp_log.exp2_
    exp_ = exp_log.exp_
    expm1 = exp_log.expm1
    expm1_ = exp_log.expm1_
    log = exp_log.log
    log10 = exp_log.log10
    log10_ = exp_log.log10_
    log1p = exp_log.log1p
    log1p_ = exp_log.log1p_
    log2 = exp_log.log2
    log2_ = exp_log.log2_
    log_ = exp_log.log_
    logaddexp = exp_log.logaddexp
    logaddexp2 = exp_log.logaddexp2
    logit = exp_log.logit
    logit_ = exp_log.logit_
    xlogy = exp_log.xlogy
    xlogy_ = exp_log.xlogy_

    bitwise_and = logical_bitwise.bitwise_and
    bitwise_and_ = logical_bitwise.bitwise_and_
    bitwise_left_shift = logical_bitwise.bitwise_left_shift
    bitwise_left_shift_ = logical_bitwise.bitwise_left_shift_
    bitwise_not = logical_bitwise.bitwise_not
    bitwise_not_ = logical_bitwise.bitwise_not_
    bitwise_or = logical_bitwise.bitwise_or
    bitwise_or_ = logical_bitwise.bitwise_or_
    bitwise_right_shift = logical_bitwise.bitwise_right_shift
    bitwise_right_shift_ = logical_bitwise.bitwise_right_shift_
    bitwise_xor = logical_bitwise.bitwise_xor
    bitwise_xor_ = logical_bitwise.bitwise_xor_
    logical_and = logical_bitwise.logical_and
    logical_and_ = logical_bitwise.logical_and_
    logical_not = logical_bitwise.logical_not
    logical_not_ = logical_bitwise.logical_not_
    logical_or = logical_bitwise.logical_or
    logical_or_ = logical_bitwise.logical_or_
    logical_xor = logical_bitwise.logical_xor
    logical_xor_ = logical_bitwise.logical_xor_

    float_power = pow_sqrt.float_power
    float_power_ = pow_sqrt.float_power_
    hypot = pow_sqrt.hypot
    hypot_ = pow_sqrt.hypot_
    ldexp = pow_sqrt.ldexp
    ldexp_ = pow_sqrt.ldexp_
    pow = pow_sqrt.pow
    pow_ = pow_sqrt.pow_
    rsqrt = pow_sqrt.rsqrt
    rsqrt_ = pow_sqrt.rsqrt_
    sqrt = pow_sqrt.sqrt
    sqrt_ = pow_sqrt.sqrt_
    square = pow_sqrt.square
    square_ = pow_sqrt.square_

    ceil = floor_round.ceil
    ceil_ = floor_round.ceil_
    fix = floor_round.fix
    fix_ = floor_round.fix_
    floor = floor_round.floor
    floor_ = floor_round.floor_
    frac = floor_round.frac
    frac_ = floor_round.frac_
    nextafter = floor_round.nextafter
    nextafter_ = floor_round.nextafter_
    round = floor_round.round
    round_ = floor_round.round_
    trunc = floor_round.trunc
    trunc_ = floor_round.trunc_

    fmax = where_maximum.fmax
    fmin = where_maximum.fmin
    maximum = where_maximum.maximum
    minimum = where_maximum.minimum
    nan_to_num = where_maximum.nan_to_num
    nan_to_num_ = where_maximum.nan_to_num_
    where = where_maximum.where_method

    abs = abs_sign.abs
    abs_ = abs_sign.abs_
    absolute = abs_sign.absolute
    absolute_ = abs_sign.absolute_
    angle = abs_sign.angle
    conj = abs_sign.conj
    copysign = abs_sign.copysign
    copysign_ = abs_sign.copysign_
    heaviside = abs_sign.heaviside
    heaviside_ = abs_sign.heaviside_
    resolve_conj = abs_sign.resolve_conj
    resolve_neg = abs_sign.resolve_neg
    sgn = abs_sign.sgn
    sgn_ = abs_sign.sgn_
    sign = abs_sign.sign
    sign_ = abs_sign.sign_
    signbit = abs_sign.signbit

    digamma = erf_gamma.digamma
    digamma_ = erf_gamma.digamma_
    erf = erf_gamma.erf
    erf_ = erf_gamma.erf_
    erfc = erf_gamma.erfc
    erfc_ = erf_gamma.erfc_
    erfinv = erf_gamma.erfinv
    erfinv_ = erf_gamma.erfinv_
    lgamma = erf_gamma.lgamma
    lgamma_ = erf_gamma.lgamma_
    polygamma = erf_gamma.polygamma_method
    polygamma_ = erf_gamma.polygamma_

    acos = trigonometry.acos
    acos_ = trigonometry.acos_
    acosh = trigonometry.acosh
    acosh_ = trigonometry.acosh_
    arccos = trigonometry.arccos
    arccos_ = trigonometry.arccos_
    arccosh = trigonometry.arccosh
    arccosh_ = trigonometry.arccosh_
    arcsin = trigonometry.arcsin
    arcsin_ = trigonometry.arcsin_
    arcsinh = trigonometry.arcsinh
    arcsinh_ = trigonometry.arcsinh_
    arctan = trigonometry.arctan
    arctan2 = trigonometry.arctan2
    arctan2_ = trigonometry.arctan2_
    arctan_ = trigonometry.arctan_
    arctanh = trigonometry.arctanh
    arctanh_ = trigonometry.arctanh_
    asin = trigonometry.asin
    asin_ = trigonometry.asin_
    asinh = trigonometry.asinh
    asinh_ = trigonometry.asinh_
    atan = trigonometry.atan
    atan2 = trigonometry.atan2
    atan2_ = trigonometry.atan2_
    atan_ = trigonometry.atan_
    atanh = trigonometry.atanh
    atanh_ = trigonometry.atanh_
    cos = trigonometry.cos
    cos_ = trigonometry.cos_
    cosh = trigonometry.cosh
    cosh_ = trigonometry.cosh_
    deg2rad = trigonometry.deg2rad
    deg2rad_ = trigonometry.deg2rad_
    rad2deg = trigonometry.rad2deg
    rad2deg_ = trigonometry.rad2deg_
    sin = trigonometry.sin
    sin_ = trigonometry.sin_
    sinc = trigonometry.sinc
    sinc_ = trigonometry.sinc_
    sinh = trigonometry.sinh
    sinh_ = trigonometry.sinh_
    tan = trigonometry.tan
    tan_ = trigonometry.tan_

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
