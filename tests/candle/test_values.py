"""What each method gives. `support.run` defines the tensors that the rows use."""

import math

import numpy as np
import pytest

import tensorlite
from tensorlite.candle import DType, Tensor

from .support import describe, run, table, values

CREATION = [
    ("new([[1., 2.]])", "F32 [[1.0, 2.0]]"),
    ("new([1, 2], Device.Cpu)", "I64 [1, 2]"),
    ("new(7, U8, Device.Cpu)", "U8 7"),
    ("new([])", "F32 []"),
    ("new([True, False], U8)", "U8 [1, 0]"),
    ("new([2**63 - 1, -2**63])", f"I64 {[2**63 - 1, -(2**63)]}"),
    ("new(np.arange(4, dtype=np.int16).reshape(2, 2).T)", "I16 [[0, 2], [1, 3]]"),
    ("Tensor.from_vec([1, 2, 3, 4], (2, ()), U32)", "U32 [[1, 2], [3, 4]]"),
    ("Tensor.from_slice([1., 2.], [-1, 1])", "F32 [[1.0], [2.0]]"),
    ("Tensor.from_vec([5], ())", "I64 5"),
    ("Tensor.from_iter(i * i for i in range(3))", "I64 [0, 1, 4]"),
    (r"Tensor.from_raw_buffer(b'\1\0\0\1', I16, 2)", "I16 [1, 256]"),
    (r"Tensor.from_raw_buffer(b'\x80\x3f', BF16, ())", "BF16 1.0"),
    (r"Tensor.from_raw_buffer(b'\x21\x0f', F4, 3)", "F4 [0.5, 1.0, -6.0]"),
    (r"Tensor.from_raw_buffer(b'\xc1\x07', F6E2M3, 2)", "F6E2M3 [0.125, 7.5]"),
    ("Tensor.zeros(2, I32), Tensor.ones((1, 2), BF16)", "I32 [0, 0]; BF16 [[1.0, 1.0]]"),
    ("ints.zeros_like(), ints.ones_like()", "U32 [0, 0, 0]; U32 [1, 1, 1]"),
    ("Tensor.empty((2, 1), U8).dims(), m.empty_like().dtype()", "([2, 1], F32)"),
    ("Tensor.full(1.5, 2), Tensor.full(7, (), U8)", "F32 [1.5, 1.5]; U8 7"),
    ("Tensor.eye(2, U8)", "U8 [[1, 0], [0, 1]]"),
    ("Tensor.tril2(2, U8), Tensor.triu2(2, U8)", "U8 [[1, 0], [1, 1]]; U8 [[1, 1], [0, 1]]"),
    ("Tensor.eye(1, F8E4M3)", "F8E4M3 [[1.0]]"),
    ("Tensor.arange(1, 4, U8), Tensor.arange(0., 2.)", "U8 [1, 2, 3]; F32 [0.0, 1.0]"),
    ("Tensor.arange_step(5, 0, -2)", "I64 [5, 3, 1]"),
    ("Tensor.arange_step(0, 5, -1), Tensor.arange_step(1., 0., .5)", "I64 []; F32 []"),
    ("[Tensor.arange_step(0., 1., .1, d).dims1() for d in (F32, F64)]", "[10, 11]"),
    ("Tensor.arange_step(1., 0., -.5, BF16)", "BF16 [1.0, 0.5]"),
]
FACTS = [
    ("m.dims(), m.shape(), m.stride(), s.dims()", "([2, 3], [2, 3], [3, 1], [])"),
    ("m.dims() == [2, 3], m.dims() == (2, 3), m.shape() != [2, 3]", "(True, True, False)"),
    ("m.shape().dims(), m.shape().rank(), m.shape().elem_count()", "([2, 3], 2, 6)"),
    ("s.dims0(), v.dims1(), m.dims2(), cube.dims3()", "((), 3, (2, 3), (2, 3, 4))"),
    ("m.broadcast_left((5, 4)).dims4()", "(5, 4, 2, 3)"),
    ("cube.broadcast_left((5, 1)).dims5()", "(5, 1, 2, 3, 4)"),
    ("[cube.dim(d) for d in (0, D.Minus1, D.Minus2, D.Minus(3), -1)]", "[2, 4, 3, 2, 4]"),
    ("cube.rank(), cube.elem_count(), cube.dtype(), cube.device()", "(3, 24, F32, Cpu)"),
    ("cube.normalize_axis(-1), cube.normalize_axis(1)", "(2, 1)"),
    ("s.to_scalar(), s.to_vec0(F32), ints.to_vec1(U32)", "(2.5, 2.5, [1, 2, 3])"),
    ("m.t().to_vec2()", "[[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]"),
    ("ints.reshape((1, 1, 3)).to_vec3()", "[[[1, 2, 3]]]"),
    ("[d.size_in_bytes() for d in DType]", "[1, 4, 2, 4, 8, 2, 2, 4, 8, 1, 0, 0, 0, 1]"),
    ("[d for d in DType if d.is_int()]", "[U8, U32, I16, I32, I64]"),
    ("sum(d.is_float() for d in DType)", "9"),
    ("F8E4M3.as_str(), DType.from_str('bf16'), DType('u8')", "('f8e4m3', BF16, U8)"),
    ("Device.Cpu.is_cpu(), Device.Cpu.is_cuda()", "(True, False)"),
    ("m.device().same_device(Device.Cpu)", "True"),
]
CASTS = [
    ("new([-1, 300]).to_dtype(U8)", "U8 [255, 44]"),
    ("new([-1.9, 1.9, 1e9, -inf, nan]).to_dtype(I16)", "I16 [-1, 1, 32767, -32768, 0]"),
    ("new([2**24 + 1, 2**24 + 3]).to_dtype(F32)", "F32 [16777216.0, 16777220.0]"),
    ("new([2**60 + 2**36 + 1]).to_dtype(F32)", f"F32 [{2.0**60 + 2.0**37}]"),
    ("new([1e300], F64).to_dtype(F32)", "F32 [inf]"),
    ("new([2**30 + 2**22 + 1]).to_dtype(BF16)", f"BF16 [{2.0**30}]"),  # F32 lands on the tie
    ("new([2049., 2051., 7e4]).to_dtype(F16)", "F16 [2048.0, 2052.0, inf]"),
    ("new([1 + 2**-11 + 2**-40], F64).to_dtype(F16)", "F16 [1.0]"),
    ("new([1 + 2**-8 + 2**-40], F64).to_dtype(BF16)", "BF16 [1.0]"),
    ("new([1.0625, 1.0625 + 2**-40], F64).to_dtype(F8E4M3)", "F8E4M3 [1.0, 1.125]"),
    ("new([500., -inf, nan, 2**-9]).to_dtype(F8E4M3)", "F8E4M3 [448.0, -448.0, nan, 0.001953125]"),
    ("new([.1, 9.]).to_dtype(F6E2M3).to_dtype(F32)", "F32 [0.125, 7.5]"),
    ("new([.06, 99.]).to_dtype(F6E3M2).to_dtype(F64)", "F64 [0.0625, 28.0]"),
    ("new([.25, .75, 2.5, -5.]).to_dtype(F4)", "F4 [0.0, 1.0, 2.0, -4.0]"),
    ("new([1, 5, 1000]).to_dtype(F8E8M0).to_dtype(I64)", "I64 [1, 4, 1024]"),
]
REARRANGING = [
    ("m.i(1), m.i((1, 2)), m[:, 1]", "F32 [4.0, 5.0, 6.0]; F32 6.0; F32 [2.0, 5.0]"),
    ("v[2:1], v[:2], v[[2, 2]]", "F32 []; F32 [10.0, 20.0]; F32 [30.0, 30.0]"),
    ("m[new([1, 0]), [2, 0]]", "F32 [[6.0, 4.0], [3.0, 1.0]]"),
    ("m.get(1), m.get_on_dim(1, 2), s.get(5)", "F32 [4.0, 5.0, 6.0]; F32 [3.0, 6.0]; F32 2.5"),
    ("Tensor.arange(0, 5).chunk(4, 0)", "I64 [0, 1]; I64 [2]; I64 [3]; I64 [4]"),
    ("ints.chunk(5, 0)", "U32 [1]; U32 [2]; U32 [3]"),
    ("Tensor.arange(0, 6).unfold(0, 3, 2)", "I64 [[0, 1, 2], [2, 3, 4]]"),
    ("Tensor.cat([ints, ints[:1]], 0)", "U32 [1, 2, 3, 1]"),
    ("Tensor.cat([s], 7)", "F32 2.5"),
    ("Tensor.cat([m.t(), m.t()[:, :1]], 1)[2]", "F32 [3.0, 6.0, 3.0]"),
    ("Tensor.stack([ints, ints], D.Minus1)", "U32 [[1, 1], [2, 2], [3, 3]]"),
    ("Tensor.meshgrid([ints[:2], ints[2:]], False)", "U32 [[1], [2]]; U32 [[3], [3]]"),
    ("Tensor.meshgrid([ints[:2], ints[2:]], True)", "U32 [[1, 2]]; U32 [[3, 3]]"),
    ("Tensor.meshgrid([ints, ints[:2], ints[:1]], True)[0]", "U32 [[[1, 2, 3], [1, 2, 3]]]"),
    ("m.repeat(2).dims(), m.repeat((2, 1, 2)).dims()", "([4, 3], [2, 2, 6])"),
    ("ints.repeat(2), m.repeat((1, 0))", "U32 [1, 2, 3, 1, 2, 3]; F32 [[], []]"),
    ("[ints.roll(n, 0) for n in (1, -1, 3)]", "U32 [3, 1, 2]; U32 [2, 3, 1]; U32 [1, 2, 3]"),
    ("m.flip([0, 1])", "F32 [[6.0, 5.0, 4.0], [3.0, 2.0, 1.0]]"),
    ("ints.pad_with_zeros(0, 1, 2)", "U32 [0, 1, 2, 3, 0, 0]"),
    ("ints.pad_with_same(0, 2, 1)", "U32 [1, 1, 1, 2, 3, 3]"),
    ("ints.slice_scatter0(new([9], U32), 1)", "U32 [1, 9, 3]"),
    ("m.slice_scatter(new([[8.], [9.]]), 1, 2)", "F32 [[1.0, 2.0, 8.0], [4.0, 5.0, 9.0]]"),
    (
        "m.slice_assign([slice(1, None), slice(None, 2)], new([[8., 9.]]))",
        "F32 [[1.0, 2.0, 3.0], [8.0, 9.0, 6.0]]",
    ),
]
ARITHMETIC = [
    ("v + v, v - v", "F32 [20.0, 40.0, 60.0]; F32 [0.0, 0.0, 0.0]"),
    ("s.add(s), s.sub(s), s.mul(s), s.div(s)", "F32 5.0; F32 0.0; F32 6.25; F32 1.0"),
    ("new([7, -7, 7]) / new([2, 2, -2])", "I64 [3, -3, -3]"),
    ("new([200, 0], U8) * new([2, 1], U8) - new([0, 1], U8)", "U8 [144, 255]"),
    ("new([1., 0.]) / new([0., 0.])", "F32 [inf, nan]"),
    ("new([448., 16.], F8E4M3) + new([448., 1.], F8E4M3)", "F8E4M3 [448.0, 16.0]"),
    ("s + 1, s - 1, s * 2, s / 2", "F32 3.5; F32 1.5; F32 5.0; F32 1.25"),
    ("1 + s, 1 - s, np.float32(2) * s, 5 / s", "F32 3.5; F32 -1.5; F32 5.0; F32 2.0"),
    ("ints * 2. + 1, 1 - new([3]), new([3]) / .5", "U32 [3, 5, 7]; I64 [-2]; I64 [6]"),
    ("new([5.], F64) / 3", f"F64 [{5 * (1 / 3)}]"),
    ("new([-0., 1.]) * 1, new([0., 1.]) / 0", "F32 [0.0, 1.0]; F32 [nan, inf]"),
    ("new([3.], F8E4M3).affine(3.1, 0.6)", "F8E4M3 [10.0]"),  # 3 * 3 + 0.625 = 9.625
    ("new([683.], F16).affine(3., 1.)", "F16 [2048.0]"),  # 2049 rounds down, twice
    ("new([nan, 1., 1.]).maximum(new([0., nan, 2.]))", "F32 [nan, 1.0, 2.0]"),
    ("new([nan, 1., 1.]).minimum(new([0., nan, 0.]))", "F32 [nan, 1.0, 0.0]"),
    ("new([nan, 2., -1.]).maximum(0), s.minimum(nan)", "F32 [nan, 2.0, 0.0]; F32 2.5"),
    ("new([1, 9], BF16).clamp(2, 4.5)", "BF16 [2.0, 4.5]"),
    ("v.clamp(15, 25.), ints.clamp(3, 2)", "F32 [15.0, 20.0, 25.0]; U32 [2, 2, 2]"),
    ("v.eq(20), v.ne(20), v.lt(20)", "U8 [0, 1, 0]; U8 [1, 0, 1]; U8 [1, 0, 0]"),
    ("v.le(20), v.gt(20), v.ge(20)", "U8 [1, 1, 0]; U8 [0, 0, 1]; U8 [0, 1, 1]"),
    ("v.cmp(v, CmpOp.Le), s.eq(s), none.eq(none)", "U8 [1, 1, 1]; U8 1; U8 [[], []]"),
    ("new([.1]).eq(.1), new([.1], BF16).eq(.1)", "U8 [1]; U8 [1]"),
    ("new([-2, 3]).abs(), new([-2, 3]).relu()", "I64 [2, 3]; I64 [0, 3]"),
    ("new([-2, 0, 3], I16).sign(), ints.sign()", "I16 [-1, 0, 1]; U32 [1, 1, 1]"),
    ("new([nan, -0., -3.]).sign(), new([nan, -1.]).relu()", "F32 [0.0, 0.0, -1.0]; F32 [0.0, 0.0]"),
    ("s.ceil(), s.floor(), s.round(), s.neg().round()", "F32 3.0; F32 2.0; F32 3.0; F32 -3.0"),
    ("new([.5 - 2**-25, 2.**23 + 1, -.2]).round()", "F32 [0.0, 8388609.0, -0.0]"),
    ("new([2**62 + 1]).ceil().floor().round()", f"I64 [{2**62 + 1}]"),
    ("new([1.25, 149.], F64).round_to(1).round_to(-2)", "F64 [0.0, 100.0]"),
    ("new([1.25], F64).round_to(1)", f"F64 [{13 * (1 / 10)}]"),
    ("new([-2., 3.]).powf(2)", "F32 [4.0, 9.0]"),
    ("new([-2., 0., 1.]).pow(new([2., 0., 5.]))", "F32 [nan, nan, 1.0]"),
    ("new([1., -1.]).broadcast_pow(s)", "F32 [1.0, nan]"),
    ("new([2, 0, -1], I16).where_cond(v, v.neg())", "F32 [10.0, -20.0, 30.0]"),
    ("new([1, 0]).where_cond(new([1, 2], F8E4M3), new([3, 4], F8E4M3))", "F8E4M3 [1.0, 4.0]"),
]
REDUCTIONS = [
    ("m.sum(0), m.sum((0, 1)), m.sum_all()", "F32 [5.0, 7.0, 9.0]; F32 21.0; F32 21.0"),
    ("m.sum_keepdim([1]), s.sum_all()", "F32 [[6.0], [15.0]]; F32 2.5"),
    ("ints.sum(()), v.mean([])", "U32 [1, 2, 3]; F32 [10.0, 20.0, 30.0]"),
    ("Tensor.ones(300, U8).sum_all(), ints.sum(0)", "U8 44; U32 6"),
    ("new([256., 256.], F8E4M3).sum(0)", "F8E4M3 448.0"),
    ("none.sum(1), none.mean(1)", "F32 [0.0, 0.0]; F32 [nan, nan]"),
    ("m.mean(0), m.mean_all()", "F32 [2.5, 3.5, 4.5]; F32 3.5"),
    ("m.mean_keepdim(-1)", "F32 [[2.0], [5.0]]"),
    ("new([1., 1., 3.], F64).mean(0)", f"F64 {5 * (1 / 3)}"),
    ("m.max(1), m.min(0)", "F32 [3.0, 6.0]; F32 [1.0, 2.0, 3.0]"),
    ("ints.max_keepdim(0), ints.min_keepdim(0)", "U32 [3]; U32 [1]"),
    ("m.t().max_all(), m.min_all(), s.max_all()", "F32 6.0; F32 1.0; F32 2.5"),
    ("new([1, 3, 3, 1]).argmax(0), new([3, 1, 1]).argmin(0)", "U32 1; U32 1"),
    ("m.argmax_keepdim(1), m.argmin_keepdim(0)", "U32 [[2], [2]]; U32 [[0, 0, 0]]"),
    ("new([[nan, 1., 2.], [1., nan, 2.], [3., nan, 2.]]).max(1)", "F32 [nan, 2.0, 3.0]"),
    ("new([[nan, 1., 2.], [1., nan, 2.], [3., nan, 2.]]).argmax(1)", "U32 [0, 2, 0]"),
    ("new([[nan, 1., 2.], [1., nan, 2.], [3., nan, 2.]], F16).argmin(1)", "U32 [0, 0, 2]"),
    ("new([inf, -inf, 1e30]).min(0)", "F32 -inf"),
    ("m.var(1), m.var_keepdim(0)", "F32 [1.0, 1.0]; F32 [[4.5, 4.5, 4.5]]"),
    ("new([1.]).var(0)", "F32 nan"),
    ("new([[1000., 0.], [0., -1000.]]).log_sum_exp(1)", "F32 [1000.0, 0.0]"),
    ("new([[1000., 0.]]).log_sum_exp((1, 0))", "F32 1000.0"),
    ("new([[3.], [4.]]).norm()", "F32 5.0"),
    ("v.cumsum(0), m.cumsum(0)[1]", "F32 [10.0, 30.0, 60.0]; F32 [5.0, 7.0, 9.0]"),
    ("cube.cumsum(1)[1, :, 0]", "F32 [12.0, 28.0, 48.0]"),
    ("none.sort_last_dim(True)", "F32 [[], []]; U32 [[], []]"),
    ("new([2, 1, 2, 1]).arg_sort_last_dim(True)", "U32 [1, 3, 0, 2]"),
    ("new([2, 1, 2, 1], U8).sort_last_dim(False)", "U8 [2, 2, 1, 1]; U32 [0, 2, 1, 3]"),
    ("new([[1, 2], [4, 3]])[1].sort_last_dim(True)", "I64 [3, 4]; U32 [1, 0]"),
    ("m.matmul(m.t())", "F32 [[14.0, 32.0], [32.0, 77.0]]"),
    ("m.to_dtype(F16).matmul(Tensor.ones((3, 1), F16))", "F16 [[6.0], [15.0]]"),
    ("none.matmul(none.t())", "F32 [[0.0, 0.0], [0.0, 0.0]]"),
    ("m[:1].broadcast_matmul(cube)[:, 0, 0]", "F32 [32.0, 104.0]"),
    ("ints.dot(ints), m.mv(v)", "U32 14; F32 [140.0, 320.0]"),
]
INDEXING = [
    ("m.index_select(new([2, 0], U8), 1)", "F32 [[3.0, 1.0], [6.0, 4.0]]"),
    ("m.embedding(new([1], U32))", "F32 [[4.0, 5.0, 6.0]]"),
    ("m.gather(new([[1, 0]]), 0)", "F32 [[4.0, 2.0]]"),
    ("v.index_select(new([1, 2**32 - 1], U32), 0)", "F32 [20.0, 0.0]"),
    ("v.gather(new([2**63 - 1, 2]), 0)", "F32 [0.0, 30.0]"),
    ("Tensor.arange(0, 300).index_select(new([254, 255], U8), 0)", "I64 [254, 0]"),
    ("v.scatter(new([0, 0]), new([1., 2.]), 0)", "F32 [2.0, 20.0, 30.0]"),
    ("v.scatter(new([255, 1], U8), new([1., 2.]), 0)", "F32 [10.0, 2.0, 30.0]"),
    ("ints.scatter_add(new([0, 0, 32767], I16), ints, 0)", "U32 [4, 2, 3]"),
    ("m.t().scatter_add(new([[2, 0]]), new([[1., 2.]]), 0)[2]", "F32 [4.0, 6.0]"),
    ("m.index_add(new([2, 2, 2**31 - 1], I32), m, 1)", "F32 [[1.0, 2.0, 6.0], [4.0, 5.0, 15.0]]"),
    ("new([1, 2], BF16).index_add(new([1]), new([3], BF16), 0)", "BF16 [1.0, 5.0]"),
]


@table(CREATION + FACTS + CASTS + REARRANGING + ARITHMETIC + REDUCTIONS + INDEXING)
def test_result(code, expected):
    assert describe(run(code)) == expected


FORMULAS = {
    "exp": math.exp, "log": math.log, "sin": math.sin, "cos": math.cos, "tanh": math.tanh,
    "sqrt": math.sqrt, "erf": math.erf, "sqr": lambda x: x * x, "recip": lambda x: 1 / x,
    "neg": lambda x: -x, "silu": lambda x: x / (1 + math.exp(-x)),
    "gelu_erf": lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2,
    "gelu": lambda x: x * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2,
}  # fmt: skip


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [(DType.F64, 1e-13), (DType.F32, 1e-6), (DType.BF16, 2**-8), (DType.F8E4M3, 2**-4)],
)
def test_float_maths_keeps_the_dtype_and_follows_its_formula(name, dtype, tolerance):
    points = [0.25, 1.0, 3.0]
    result = getattr(Tensor.new(points, dtype), name)()
    assert result.dtype() is dtype
    assert result.to_vec1() == pytest.approx([FORMULAS[name](x) for x in points], rel=tolerance)


def test_elu():
    assert run("new([-1., 2.], F64).elu(3)").to_vec1() == pytest.approx([3 * math.expm1(-1), 2])


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "div", "maximum", "minimum", "eq", "ne", "lt", "le", "gt", "ge"]
)
@pytest.mark.parametrize("dtype", [DType.F32, DType.U32, DType.BF16])
def test_a_broadcast_op_is_the_plain_op_on_stretched_operands(name, dtype):
    row, column = Tensor.new([1, 2, 3], dtype), Tensor.new([[2], [4]], dtype)
    plain = getattr(row.expand((2, 3)), name)(column.expand((2, 3)))
    assert describe(getattr(row, f"broadcast_{name}")(column)) == describe(plain)


@pytest.mark.parametrize("dtype", [DType.F16, DType.F32, DType.F64])
def test_arange_adds_step_by_step(dtype):
    kind = np.dtype(f"f{dtype.size_in_bytes()}").type
    expected, value = [], kind(0)
    while value < 40:
        expected.append(float(value))
        value += kind(0.03)
    assert Tensor.arange_step(0, 40, 0.03, dtype).to_vec1() == expected


def test_large_tensors_follow_the_same_rules():
    numbers = np.linspace(-3, 3, 300 * 400, dtype=np.float32).reshape(300, 400)
    t = Tensor.new(numbers).t()
    result = (t * 2 + t).maximum(0.5)
    assert result.stride() == [300, 1]
    np.testing.assert_array_equal(result.to_vec2(), np.maximum(numbers.T * 2 + numbers.T, 0.5))
    np.testing.assert_array_equal(t.gt(1).to_vec2(), numbers.T > 1)
    np.testing.assert_array_equal(Tensor.cat([t, t], 1).to_vec2(), np.tile(numbers.T, 2))
    np.testing.assert_array_equal(
        t.gt(1).where_cond(t, t.neg()).to_vec2(), np.where(numbers.T > 1, numbers.T, -numbers.T)
    )
    t[5, 299].const_set(math.nan)
    assert t.argmax(1).to_vec1(DType.U32) == [299] * 5 + [298] + [299] * 394


def test_random_tensors_take_their_parameters_first_and_follow_manual_seed():
    def draw():
        tensorlite.manual_seed(0)
        return values(Tensor.rand(2.0, 3.0, 500)), values(Tensor.randn(10.0, 0.5, 500, DType.F64))

    uniform, normal = draw()
    assert (uniform, normal) == draw()
    assert 2 <= min(uniform) < 2.1 < 2.9 < max(uniform) < 3
    assert (np.mean(normal), np.std(normal)) == pytest.approx((10, 0.5), abs=0.1)


@pytest.mark.parametrize("dtype", [DType.F8E4M3, DType.BF16, DType.F64])
def test_random_tensors_like_another(dtype):
    model = Tensor.zeros((2, 3), dtype)
    for drawn in (model.rand_like(1, 2), model.randn_like(8, 0.1)):
        assert (drawn.dims(), drawn.dtype()) == ([2, 3], dtype)
        assert drawn.min_all().to_scalar() >= 1


def test_apply_calls_the_module():
    class Doubler:
        def forward(self, xs):
            return xs * 2

        def forward_t(self, xs, train):
            return xs * 2 if train else xs

    x = Tensor.new(1.0)
    results = x.apply(Doubler()), x.apply_t(Doubler(), True), x.apply_t(Doubler(), False)
    assert [result.to_scalar() for result in results] == [2, 2, 1]
