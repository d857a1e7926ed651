"""This family's Tensor methods."""

from ..guard import operator
from . import arithmetic


class PointwiseMethods:
    __slots__ = ()

    add = arithmetic.add
    add_ = arithmetic.add_
    sub = arithmetic.sub
    sub_ = arithmetic.sub_
    addcmul = arithmetic.addcmul
    addcmul_ = arithmetic.addcmul_
    addcdiv = arithmetic.addcdiv
    addcdiv_ = arithmetic.addcdiv_
    lerp = arithmetic.lerp
    lerp_ = arithmetic.lerp_
    mul = arithmetic.mul
    div = arithmetic.div
    floor_divide = arithmetic.floor_divide
    remainder = arithmetic.remainder
    pow = arithmetic.pow
    maximum = arithmetic.maximum
    minimum = arithmetic.minimum
    eq = arithmetic.eq
    ne = arithmetic.ne
    lt = arithmetic.lt
    le = arithmetic.le
    gt = arithmetic.gt
    ge = arithmetic.ge
    logical_and = arithmetic.logical_and
    logical_or = arithmetic.logical_or
    logical_xor = arithmetic.logical_xor
    bitwise_and = arithmetic.bitwise_and
    bitwise_or = arithmetic.bitwise_or
    bitwise_xor = arithmetic.bitwise_xor
    bitwise_not = arithmetic.bitwise_not
    logical_not = arithmetic.logical_not
    isnan = arithmetic.isnan
    isinf = arithmetic.isinf
    isfinite = arithmetic.isfinite
    neg = arithmetic.neg
    abs = arithmetic.abs
    sign = arithmetic.sign
    floor = arithmetic.floor
    ceil = arithmetic.ceil
    round = arithmetic.round
    exp = arithmetic.exp
    log = arithmetic.log
    log1p = arithmetic.log1p
    sqrt = arithmetic.sqrt
    rsqrt = arithmetic.rsqrt
    reciprocal = arithmetic.reciprocal
    tanh = arithmetic.tanh
    sigmoid = arithmetic.sigmoid
    relu = arithmetic.relu
    sin = arithmetic.sin
    cos = arithmetic.cos
    erf = arithmetic.erf
    square = arithmetic.square
    clamp = arithmetic.clamp
    clamp_ = arithmetic.clamp_
    neg_ = arithmetic.neg_
    abs_ = arithmetic.abs_
    sign_ = arithmetic.sign_
    floor_ = arithmetic.floor_
    ceil_ = arithmetic.ceil_
    round_ = arithmetic.round_
    exp_ = arithmetic.exp_
    log_ = arithmetic.log_
    log1p_ = arithmetic.log1p_
    sqrt_ = arithmetic.sqrt_
    rsqrt_ = arithmetic.rsqrt_
    reciprocal_ = arithmetic.reciprocal_
    tanh_ = arithmetic.tanh_
    sigmoid_ = arithmetic.sigmoid_
    relu_ = arithmetic.relu_
    sin_ = arithmetic.sin_
    cos_ = arithmetic.cos_
    erf_ = arithmetic.erf_
    bitwise_not_ = arithmetic.bitwise_not_
    logical_not_ = arithmetic.logical_not_
    mul_ = arithmetic.mul_
    div_ = arithmetic.div_
    floor_divide_ = arithmetic.floor_divide_
    remainder_ = arithmetic.remainder_
    pow_ = arithmetic.pow_
    eq_ = arithmetic.eq_
    ne_ = arithmetic.ne_
    lt_ = arithmetic.lt_
    le_ = arithmetic.le_
    gt_ = arithmetic.gt_
    ge_ = arithmetic.ge_
    logical_and_ = arithmetic.logical_and_
    logical_or_ = arithmetic.logical_or_
    logical_xor_ = arithmetic.logical_xor_
    bitwise_and_ = arithmetic.bitwise_and_
    bitwise_or_ = arithmetic.bitwise_or_
    bitwise_xor_ = arithmetic.bitwise_xor_
    __neg__ = neg
    __abs__ = abs
    __invert__ = bitwise_not
    clamp_min = maximum
    clamp_max = minimum
    __add__ = operator(add)
    __iadd__ = operator(add_)
    __radd__ = __add__
    __sub__ = operator(sub)
    __isub__ = operator(sub_)
    __mul__ = operator(mul)
    __imul__ = operator(mul_)
    __rmul__ = __mul__
    __truediv__ = operator(div)
    __itruediv__ = operator(div_)
    __floordiv__ = operator(floor_divide)
    __ifloordiv__ = operator(floor_divide_)
    __mod__ = operator(remainder)
    __imod__ = operator(remainder_)
    __pow__ = operator(pow)
    __ipow__ = operator(pow_)
    __xor__ = operator(bitwise_xor)
    __ixor__ = operator(bitwise_xor_)
    __rxor__ = __xor__
    __and__ = operator(bitwise_and)
    __iand__ = operator(bitwise_and_)
    __rand__ = __and__
    __or__ = operator(bitwise_or)
    __ior__ = operator(bitwise_or_)
    __ror__ = __or__
    __eq__ = operator(eq)
    __ne__ = operator(ne)
    __lt__ = operator(lt)
    __le__ = operator(le)
    __gt__ = operator(gt)
    __ge__ = operator(ge)
    __rsub__ = operator(arithmetic.rsub)

    def __rtruediv__(self, other):
        return self.reciprocal() * other

    def __rpow__(self, other):
        return (self.new_ones(()) * other) ** self

    def where(self, condition, other):
        return arithmetic.where(condition, self, other)
