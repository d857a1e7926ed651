"""This family's Tensor methods."""

import numpy as np

from ..guard import as_operator
from ..shortcuts import ufunc_operator
from . import (
    activations,
    arithmetic,
    blends,
    clamping,
    comparison,
    division,
    exponentials,
    logic,
    powers,
    rounding,
    selection,
    signs,
    special_functions,
    trigonometry,
)
from .operators import divides, equals, reflected


class PointwiseMethods:
    __slots__ = ()

    relu = activations.relu
    relu_ = activations.relu_
    sigmoid = activations.sigmoid
    sigmoid_ = activations.sigmoid_
    tanh = activations.tanh
    tanh_ = activations.tanh_

    add = arithmetic.add
    add_ = arithmetic.add_
    mul = arithmetic.mul
    mul_ = arithmetic.mul_
    multiply = arithmetic.multiply
    multiply_ = arithmetic.multiply_
    neg = arithmetic.neg
    neg_ = arithmetic.neg_
    negative = arithmetic.negative
    negative_ = arithmetic.negative_
    positive = arithmetic.positive
    sub = arithmetic.sub
    sub_ = arithmetic.sub_
    subtract = arithmetic.subtract
    subtract_ = arithmetic.subtract_

    addcdiv = blends.addcdiv
    addcdiv_ = blends.addcdiv_
    addcmul = blends.addcmul
    addcmul_ = blends.addcmul_
    lerp = blends.lerp
    lerp_ = blends.lerp_

    clamp = clamping.clamp
    clamp_ = clamping.clamp_
    clamp_max = clamping.clamp_max
    clamp_max_ = clamping.clamp_max_
    clamp_min = clamping.clamp_min
    clamp_min_ = clamping.clamp_min_
    clip = clamping.clip
    clip_ = clamping.clip_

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

    div = division.div
    div_ = division.div_
    divide = division.divide
    divide_ = division.divide_
    floor_divide = division.floor_divide
    floor_divide_ = division.floor_divide_
    fmod = division.fmod
    fmod_ = division.fmod_
    gcd = division.gcd
    gcd_ = division.gcd_
    lcm = division.lcm
    lcm_ = division.lcm_
    reciprocal = division.reciprocal
    reciprocal_ = division.reciprocal_
    remainder = division.remainder
    remainder_ = division.remainder_
    true_divide = division.true_divide
    true_divide_ = division.true_divide_

    exp = exponentials.exp
    exp2 = exponentials.exp2
    exp2_ = exponentials.exp2_
    exp_ = exponentials.exp_
    expm1 = exponentials.expm1
    expm1_ = exponentials.expm1_
    log = exponentials.log
    log10 = exponentials.log10
    log10_ = exponentials.log10_
    log1p = exponentials.log1p
    log1p_ = exponentials.log1p_
    log2 = exponentials.log2
    log2_ = exponentials.log2_
    log_ = exponentials.log_
    logaddexp = exponentials.logaddexp
    logaddexp2 = exponentials.logaddexp2
    logit = exponentials.logit
    logit_ = exponentials.logit_
    xlogy = exponentials.xlogy
    xlogy_ = exponentials.xlogy_

    bitwise_and = logic.bitwise_and
    bitwise_and_ = logic.bitwise_and_
    bitwise_left_shift = logic.bitwise_left_shift
    bitwise_left_shift_ = logic.bitwise_left_shift_
    bitwise_not = logic.bitwise_not
    bitwise_not_ = logic.bitwise_not_
    bitwise_or = logic.bitwise_or
    bitwise_or_ = logic.bitwise_or_
    bitwise_right_shift = logic.bitwise_right_shift
    bitwise_right_shift_ = logic.bitwise_right_shift_
    bitwise_xor = logic.bitwise_xor
    bitwise_xor_ = logic.bitwise_xor_
    logical_and = logic.logical_and
    logical_and_ = logic.logical_and_
    logical_not = logic.logical_not
    logical_not_ = logic.logical_not_
    logical_or = logic.logical_or
    logical_or_ = logic.logical_or_
    logical_xor = logic.logical_xor
    logical_xor_ = logic.logical_xor_

    float_power = powers.float_power
    float_power_ = powers.float_power_
    hypot = powers.hypot
    hypot_ = powers.hypot_
    ldexp = powers.ldexp
    ldexp_ = powers.ldexp_
    pow = powers.pow
    pow_ = powers.pow_
    rsqrt = powers.rsqrt
    rsqrt_ = powers.rsqrt_
    sqrt = powers.sqrt
    sqrt_ = powers.sqrt_
    square = powers.square
    square_ = powers.square_

    ceil = rounding.ceil
    ceil_ = rounding.ceil_
    fix = rounding.fix
    fix_ = rounding.fix_
    floor = rounding.floor
    floor_ = rounding.floor_
    frac = rounding.frac
    frac_ = rounding.frac_
    nextafter = rounding.nextafter
    nextafter_ = rounding.nextafter_
    round = rounding.round
    round_ = rounding.round_
    trunc = rounding.trunc
    trunc_ = rounding.trunc_

    fmax = selection.fmax
    fmin = selection.fmin
    maximum = selection.maximum
    minimum = selection.minimum
    nan_to_num = selection.nan_to_num
    nan_to_num_ = selection.nan_to_num_
    where = selection.where_method

    abs = signs.abs
    abs_ = signs.abs_
    absolute = signs.absolute
    absolute_ = signs.absolute_
    angle = signs.angle
    conj = signs.conj
    copysign = signs.copysign
    copysign_ = signs.copysign_
    heaviside = signs.heaviside
    heaviside_ = signs.heaviside_
    resolve_conj = signs.resolve_conj
    resolve_neg = signs.resolve_neg
    sgn = signs.sgn
    sgn_ = signs.sgn_
    sign = signs.sign
    sign_ = signs.sign_
    signbit = signs.signbit

    digamma = special_functions.digamma
    digamma_ = special_functions.digamma_
    erf = special_functions.erf
    erf_ = special_functions.erf_
    erfc = special_functions.erfc
    erfc_ = special_functions.erfc_
    erfinv = special_functions.erfinv
    erfinv_ = special_functions.erfinv_
    lgamma = special_functions.lgamma
    lgamma_ = special_functions.lgamma_
    polygamma = special_functions.polygamma_method
    polygamma_ = special_functions.polygamma_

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
    __invert__ = logic.invert
    __neg__ = neg
    __pos__ = positive

    # As in NumPy, these give a tensor where `object` promises a bool.
    __eq__ = equals  # type: ignore[assignment]
    __ne__ = as_operator(ne)  # type: ignore[assignment]
    __lt__ = ufunc_operator(lt, np.less, compares=True)
    __le__ = ufunc_operator(le, np.less_equal, compares=True)
    __gt__ = ufunc_operator(gt, np.greater, compares=True)
    __ge__ = ufunc_operator(ge, np.greater_equal, compares=True)

    __add__ = __radd__ = ufunc_operator(add, np.add)
    __iadd__ = as_operator(add_)

    __sub__ = ufunc_operator(sub, np.subtract)
    __rsub__ = as_operator(arithmetic.rsub)
    __isub__ = as_operator(sub_)

    __mul__ = __rmul__ = ufunc_operator(mul, np.multiply)
    __imul__ = as_operator(mul_)

    __truediv__ = ufunc_operator(div, np.divide)
    __rtruediv__ = divides
    __itruediv__ = as_operator(div_)

    __floordiv__ = as_operator(floor_divide)
    __rfloordiv__ = reflected(floor_divide)
    __ifloordiv__ = as_operator(floor_divide_)

    __mod__ = as_operator(remainder)
    __rmod__ = reflected(remainder)
    __imod__ = as_operator(remainder_)

    __pow__ = as_operator(pow)
    __rpow__ = reflected(pow)
    __ipow__ = as_operator(pow_)

    __and__ = __rand__ = as_operator(bitwise_and)
    __iand__ = as_operator(bitwise_and_)

    __or__ = __ror__ = as_operator(bitwise_or)
    __ior__ = as_operator(bitwise_or_)

    __xor__ = __rxor__ = as_operator(bitwise_xor)
    __ixor__ = as_operator(bitwise_xor_)

    __lshift__ = as_operator(bitwise_left_shift)
    __rlshift__ = reflected(bitwise_left_shift)
    __ilshift__ = as_operator(bitwise_left_shift_)

    __rshift__ = as_operator(bitwise_right_shift)
    __rrshift__ = reflected(bitwise_right_shift)
    __irshift__ = as_operator(bitwise_right_shift_)
