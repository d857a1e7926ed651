"""An op gives the same result for a variable as for a plain tensor."""

import itertools

import numpy as np
import pytest

from tensorlite.candle import DType, Error, Tensor, Var

from .support import describe, run

CALLS = [
    *[f"x.{op}({dims})" for op in ("mean", "mean_keepdim") for dims in ("1", "(0, 1)", "()")],
    "x.mean_all()", "x.max_all()", "x.min_all()", "x[:0].max_all()", "x.mv(x[0])",
    "x[0].dot(x[1])", "x[0].dot(x[1, 1:])", "x.maximum(2)", "x.minimum(2)",
    "x.clamp(1., 4.)", "x.clamp(4., 1.)", "x.clamp(nan, 4.)", "x.relu()", "x.broadcast_div(x[0])",
    "x.broadcast_add(x[:, 0])",
    *[
        f"Tensor.{op}({parts}, {dim})"
        for op in ("cat", "stack")
        for parts in ("[x, x]", "[x, x.t()]", "[x.t(), x.t()]", "[x, x[0]]", "[x[:0], x[:0]]")
        for dim in ("0", "1", "D.Minus1", "3")
    ],
    *[
        call.format(f"new({ids}, {dtype})")
        for call in ("x.index_select({}, 1)", "x.gather({}.unsqueeze(0), 1)")
        for ids, dtype in (([3, 0], "U32"), ([2**32 - 1, 1], "U32"), ([4], "U32"), ([-1], "I64"))
    ],
]  # fmt: skip


def outcome(function, x):
    try:
        result = function(x)
    except Error as error:
        return str(error)
    return describe(result), result.stride(), result.layout().start_offset()


@pytest.mark.parametrize("call", CALLS)
def test_a_short_cut_gives_what_the_long_way_gives(call):
    function = run(f"lambda x: {call}")
    for x in (
        Tensor.new([[1.0, 2.0, 4.0, 8.0], [-3.0, 5.0, 0.5, 1.0]]),
        Tensor.new([[1.0, np.nan, 4.0, 8.0], [np.nan, 5.0, 0.5, 1.0]], DType.F64),
        Tensor.new([[1, 2, 4, 8], [3, 5, 0, 1]], DType.U8),
    ):
        assert outcome(function, x) == outcome(function, Var.from_tensor(x))


@pytest.mark.parametrize("dtype", [DType.F32, DType.F64, DType.I64])
def test_a_range_of_whole_numbers_is_python_s(dtype):
    for start, end, step in itertools.product((-4, 0, 7), (-9, 0, 8), (-3, 1, 5)):
        t = Tensor.arange_step(float(start), end, step, dtype)
        assert t.to_vec1(dtype) == list(range(start, end, step))


def test_a_u8_id_of_255_skips_even_in_a_longer_dim():
    t, ids = Tensor.arange(1, 301), Tensor.new([255, 254], DType.U8)
    assert t.index_select(ids, 0).to_vec1() == t.gather(ids, 0).to_vec1() == [0, 255]


@pytest.mark.parametrize("dtype", [DType.F32, DType.BF16])
@pytest.mark.parametrize("copies", [1, 50_000])
def test_only_a_nan_in_self_stays_at_any_size(dtype, copies):
    a, b = (
        Tensor.new(np.tile(row, (copies, 1)), dtype)
        for row in ([np.nan, 1, 2, 5], [3, np.nan, 4, 0])
    )
    assert repr(a.maximum(b).get(copies - 1).to_vec1()) == "[nan, 1.0, 4.0, 5.0]"
    assert repr(a.minimum(b).get(copies - 1).to_vec1()) == "[nan, 1.0, 2.0, 0.0]"


@pytest.mark.parametrize("dtype", [DType.F32, DType.F16])
def test_the_mean_of_a_large_or_strided_tensor(dtype):
    t = Tensor.new(np.tile([1.0, 3.0], (2**14, 1)), dtype)
    assert t.mean(0).to_vec1() == t.t().mean(1).to_vec1() == [1, 3]
    assert t[:4].t().mean_all().to_scalar() == 2
