"""`Var`, `backward` and `GradStore`."""

import re

import numpy as np
import pytest

import tensorlite
from tensorlite.candle import DType, Error, GradStore, Tensor, Var

from .support import run, share_buffer, table, values

POINT = np.array([[0.3, -1.2, 0.7], [1.9, -0.4, 1.1]])
SMOOTH = [
    *[f"x.{op}()" for op in ("exp", "sin", "cos", "tanh", "sqr", "recip", "neg", "abs", "relu")],
    *[f"x.{op}()" for op in ("gelu", "gelu_erf", "erf", "silu", "norm", "sum_all", "mean_all")],
    *[f"x.{op}()" for op in ("max_all", "copy", "force_contiguous", "t", "flatten_all")],
    *[f"x.{op}(1)" for op in ("sum", "mean_keepdim", "max", "min_keepdim", "var", "log_sum_exp")],
    *[f"x.{op}(x.cos())" for op in ("add", "sub", "mul", "div", "maximum", "minimum")],
    *[f"x[:, :1].broadcast_{op}(x[1].cos())" for op in ("add", "sub", "mul", "div", "maximum")],
    "x.abs().log()", "x.abs().sqrt()", "x.elu(2.)", "x.powf(3.)", "x.abs().pow(x)", "3 - x / 2",
    "2 / x", "x.clamp(0., 1.)", "x.gt(0.).where_cond(x.exp(), x)", "x.t().reshape(6)",
    "x.unsqueeze(0).permute((2, 0, 1)).squeeze(1)", "x.transpose(0, 1)", "x[1, 1:]",
    "x.broadcast_left(2)", "x.unfold(1, 2, 1)", "x.cumsum(0)", "x.matmul(x.t())", "x.mv(x[0])",
    "x.broadcast_left(2).broadcast_matmul(x.t())", "x[0].dot(x[1])", "x.sum(())",
    "Tensor.cat([x, x[:, :1]], 1)", "Tensor.stack([x, x.exp()], 1)", "x.repeat((2, 1))",
    "x.roll(1, 1)", "x.flip([1])", "x.pad_with_same(1, 2, 1)", "x.pad_with_zeros(0, 1, 0)",
    "x.sort_last_dim(False)[0]", "x.index_select(new([2, 2, 255], U8), 1)",
    "x[:1].gather(new([[1, 1, 255]], U8), 1)", "x[0].scatter(new([2, 255, 0], U8), x[1], 0)",
    "x[0].scatter_add(new([2, 2, 0]), x[1], 0)", "x.index_add(new([1, 1]), x.exp(), 0)",
    "x.slice_scatter(x[:, :1].exp(), 1, 2)", "x.slice_assign([slice(1, 2), slice(2)], x[:1, 1:])",
    "x.unsqueeze(0).conv1d(x.unsqueeze(0).sin(), 2, 2, 1, 1)",
    "x.unsqueeze(0).conv1d(x.t().contiguous().t().unsqueeze(1), 2, 1, 2, 2)",
    *[f"x.broadcast_left((1, 1)).{call}" for call in (
        "conv2d(x.t().broadcast_left((1, 1)), 1, 2, 1, 1)", "avg_pool2d(2)", "max_pool2d(2)",
        "conv_transpose2d(x.broadcast_left((1, 2)), 1, 1, 2, 1)", "upsample_nearest2d(4, 6)",
    )],
    "x.unsqueeze(0).upsample_nearest1d(6).sum_all() * x.sum_all()", "nn.ops.sigmoid(x)",
    "nn.ops.softmax(x, 1)", "nn.loss.cross_entropy(x, new([2, 0]))",
    "nn.RmsNorm.new(x[0], .1).forward_diff(x)", "nn.LayerNorm.new_no_bias(x[0], .1).forward(x)",
]  # fmt: skip


@pytest.mark.parametrize("code", SMOOTH)
def test_a_gradient_matches_finite_differences(code):
    function = run(f"lambda x: {code}")

    def loss(x):
        y = function(x)
        weights = Tensor.arange(1, y.elem_count() + 1, DType.F64).sqrt().reshape(y.dims())
        return (y * weights).sum_all()

    x = Var.new(POINT)
    expected = [
        (loss(Tensor.new(POINT + nudge)) - loss(Tensor.new(POINT - nudge))).to_scalar() / 2e-6
        for nudge in np.eye(6).reshape(6, 2, 3) * 1e-6
    ]
    grad = loss(x).backward().get(x)
    assert (grad.dims(), grad.is_contiguous(), grad.track_op()) == ([2, 3], True, False)
    assert grad.flatten_all().to_vec1() == pytest.approx(expected, abs=1e-6)


@table(
    [
        ("x", [1, 1, 1, 1]),
        ("x.relu()", [0, 1, 1, 1]),
        ("x.abs()", [-1, 1, 1, 1]),
        ("x.max(0)", [0, 0, 1, 1]),
        ("x.neg().min_all()", [0, 0, -1, -1]),
        ("x.maximum(0.)", [0, 0.5, 1, 1]),
        ("x.clamp(-1., 2.)", [0.5, 1, 0.5, 0.5]),
        ("x.to_dtype(F64) * 3", [3, 3, 3, 3]),
        ("x * x.detach()", [-1, 0, 2, 2]),
        ("x * x.floor()", [-1, 0, 2, 2]),
        ("x[:0].unsqueeze(0).matmul(x[:0].unsqueeze(1))", [0, 0, 0, 0]),
        *[
            (f"x.{stop} + 1", None)
            for stop in (
                "detach()", "ceil()", "floor()", "round()", "sign()", "affine(0., 1.)",
                "to_dtype(I64).to_dtype(F32)", "gt(0.).to_dtype(F32)",
            )
        ],
    ]
)  # fmt: skip
@pytest.mark.parametrize("dtype", [DType.F32, DType.F16])
def test_kinks_and_stops(code, expected, dtype):
    x = Var.new([-1, 0, 2, 2], dtype)
    grad = run(f"lambda x: {code}")(x).backward().get(x)
    assert (None if grad is None else grad.to_vec1(dtype)) == expected


def test_no_gradient_reaches_an_integer_variable():
    counts = Var.new([1, 2])
    assert counts.to_dtype(DType.F32).sqr().backward().get(counts) is None


@pytest.mark.parametrize("dtype", [DType.BF16, DType.F8E4M3])
def test_narrow_floats_have_gradients(dtype):
    x = Var.new([1, 3], dtype)
    assert (x * x + x.relu()).sum_all().backward().get(x).to_vec1(dtype) == [3, 7]


@pytest.mark.parametrize(
    "code",
    [
        "new([1, 2])", "from_vec([1., 2.], 2)", "from_slice([1., 2.], 2)", "zeros(2, U8)",
        "ones(2, F16)", "rand(0., 1., 2)", "randn(0., 1., 2)", "rand_f64(0., 1., 2, F16)",
        "randn_f64(0., 1., 2, F64)", "from_tensor(m.t()[1])",
    ],
)  # fmt: skip
def test_making_a_variable(code):
    x = run(f"Var.{code}")
    assert (type(x), x.is_variable(), x.track_op(), x.dims()) == (Var, True, True, [2])
    assert len(x.storage_and_layout()[0]) == 2


def test_from_tensor_copies_unless_it_is_given_a_variable():
    x = Var.new([1.0])
    again, other = Var.from_tensor(x.as_tensor()), Var.from_tensor(x.reshape(1))
    assert (again.id() == x.id(), share_buffer(again, x)) == (True, True)
    assert (other.id() == x.id(), share_buffer(other, x)) == (False, False)


def test_methods_give_plain_tensors():
    x = Var.new([1.0, 2.0])
    for same in (x.as_tensor(), x.into_inner(), x.clone(), x.contiguous(), x.squeeze(0), x[:]):
        assert (type(same), same.id(), same.is_variable()) == (Tensor, x.id(), True)
    for untracked in (
        x.as_detached_tensor(),
        x.zeros_like(),
        x.argmax(0),
        x.arg_sort_last_dim(True),
    ):
        assert (type(untracked), untracked.track_op()) == (Tensor, False)
    for tracked in (x + 1, x.gt(0), x.floor(), x.to_dtype(DType.U8), x.gt(0).where_cond(x, x)):
        assert (type(tracked), tracked.track_op(), tracked.is_variable()) == (Tensor, True, False)


def test_set_is_seen_by_views_and_by_an_old_graph():
    x = Var.new([1.0, 2.0])
    view, detached, square = x[1], x.detach(), x.sqr()
    assert values(square.backward().get(x)) == [2, 4]
    x.set(Tensor.new([5.0, 6.0]))
    assert (values(view), values(detached), values(square)) == (6, [5, 6], [1, 4])
    assert values(square.backward().get(x)) == [10, 12]


def test_the_store_holds_variables_and_untracked_direct_operands():
    x, behind, mask = Var.new([1.0, 2.0]), Tensor.new([3.0, 4.0]), Tensor.new([1, 0])
    direct = behind * 2
    product = x * direct
    grads = (mask.where_cond(product, direct) + direct).backward()
    assert sorted(grads.get_ids()) == sorted([x.id(), direct.id()])
    assert (values(grads.get(x)), values(grads.get_id(direct.id()))) == ([6, 0], [2, 2])
    assert [grads.get(t) for t in (behind, mask, product)] == [None] * 3


def test_a_stretched_operand_is_not_a_direct_one():
    x, row = Var.ones((2, 2), DType.F32), Tensor.new([1.0, 2.0])
    assert x.broadcast_add(row).backward().get(row) is None
    assert values(x[0].broadcast_add(row).backward().get(row)) == [1, 1]


def test_gradients_have_buffers_of_their_own():
    a, b = Var.new([1.0]), Var.new([2.0])
    grads = (a + b).backward()
    assert not share_buffer(grads.get(a), grads.get(b))


def test_an_untracked_tensor_has_only_its_own_seed():
    t = Tensor.new([1, 2])
    grads = t.backward()
    assert (grads.get_ids(), grads.get(t).to_vec1(DType.I64)) == ([t.id()], [1, 1])
    assert t.sorted_nodes() == []


def test_sorted_nodes_lists_the_result_first():
    x = Var.new(1.0)
    middle = x.exp()
    result = middle * Tensor.new(2.0) + x.floor()
    nodes = [node.id() for node in result.sorted_nodes()]
    assert (len(nodes), nodes[0], nodes[2:]) == (4, result.id(), [middle.id(), x.id()])


def test_editing_a_store():
    a, b = Var.new(1.0), Var.new(2.0)
    grads = (a * 3).backward()
    grads.extend((a * b).backward())
    assert (values(grads.get(a)), values(grads.get(b))) == (5, 1)
    assert values(grads.insert(a, Tensor.new(9.0))) == 5
    assert (values(grads.remove(a)), grads.remove(a)) == (9, None)
    assert grads.insert_id(a.id(), Tensor.new(7.0)) is None
    clashing = GradStore()
    clashing.insert(b, Tensor.new(1.0))
    clashing.insert(a, Tensor.new([1.0]))
    with pytest.raises(Error, match="shape mismatch in add"):
        grads.extend(clashing)
    assert (values(grads.get(a)), values(grads.get(b))) == (7, 1)


@pytest.mark.parametrize("mode", [tensorlite.no_grad, tensorlite.inference_mode])
def test_the_front_end_s_grad_mode_does_not_apply(mode):
    with mode():
        x = Var.new(3.0)
        assert x.sqr().backward().get(x).to_scalar() == 6
        assert not tensorlite.is_grad_enabled()


def test_a_graph_may_be_deeper_than_python_s_stack():
    y = x = Var.new([1.0])
    for _ in range(3000):
        y = y + x
    assert values(y.backward().get(x)) == [3001]


@table(
    [
        ("x.sum(1)", [[2], [2, 1], [2, 3]]),
        ("x.mean_all()", [[], [], [1, 1], [2, 3]]),
        ("x.max(0)", [[3], [1, 3], [2, 3]]),
        ("x.broadcast_matmul(cube)", [[2, 2, 4], [2, 2, 3], [2, 2, 3], [2, 3]]),
        # Depth first and then reversed: the right operand comes first, though it is the older.
        ("(lambda old: x.flatten_all().unsqueeze(0).broadcast_add(old))(x.reshape((6, 1)))",
         [[6, 6], [6, 6], [6, 1], [6, 6], [1, 6], [6], [2, 3]]),
    ]
)  # fmt: skip
def test_sorted_nodes_has_candle_s_nodes_in_candle_s_order(code, expected):
    result = run(f"(lambda x: {code})(Var.from_tensor(m))")
    assert [node.dims() for node in result.sorted_nodes()] == expected


@table(
    [
        ("x[0, 0].gather(new([[1]]), 1)", "shape mismatch in scatter (self, src), lhs: [2, 3]"),
        ("x.avg_pool2d_with_stride(2, 1)", "avgpool2d if ksize (2, 2) != stride (1, 1)"),
        ("x.max_pool2d_with_stride(1, (1, 2))", "maxpool2d if ksize (1, 1) != stride (1, 2)"),
        ("x.upsample_bilinear2d(4, 6, False)", "not supported for upsample_bilinear2d"),
        ("x.conv_transpose2d(x, 0, 1, 1, 1)", "add, lhs: [1, 1, 2, 3], rhs: [1, 1, 3, 4]"),
    ]
)
def test_backward_fails_where_candle_s_does_but_only_on_its_way(code, expected):
    x, result = run(f"(lambda x: (x, {code}))(Var.from_tensor(m.broadcast_left((1, 1))))")
    with pytest.raises(Error, match=re.escape(expected)):
        result.sqr().backward()
    assert (result.floor().sum_all() + x.sum_all()).backward().get(x) is not None


@pytest.mark.parametrize("dtype", ["I16", "I32"])
def test_scatter_add_has_gradients_with_short_signed_ids(dtype):
    base, source = run("Var.zeros(3, F32), Var.ones(3, F32)")
    result = base.scatter_add(run(f"new([0, 1, 1], {dtype})"), source, 0)
    grads = (result * run("v")).backward()
    assert grads.get(base).to_vec1() == [10, 20, 30]
    assert grads.get(source).to_vec1() == [10, 20, 20]
