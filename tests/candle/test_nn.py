"""`candle.nn`, beyond the recorded cases."""

import math
import re

import pytest

import tensorlite
from tensorlite import viz
from tensorlite._dispatch import is_op
from tensorlite.candle import DType, Error, Tensor, Var, nn
from tests.notes.support import note_of

from .support import run, table, values


def fresh():
    varmap = nn.VarMap.new()
    return varmap, nn.VarBuilder.from_varmap(varmap, DType.F32)


def test_new_weights_are_kaiming_normal_and_biases_uniform():
    tensorlite.manual_seed(0)
    layer = nn.conv2d(8, 400, 5, nn.Conv2dConfig(groups=2), fresh()[1])
    weight, bias = layer.weight().to_torch(), layer.bias().to_torch()
    assert weight.shape == (400, 4, 5, 5)
    assert weight.std().item() == pytest.approx(math.sqrt(2 / 100), rel=0.02)
    assert weight.abs().max() > 3 * weight.std()  # a uniform one ends at 1.74
    assert bias.abs().max().item() == pytest.approx(1 / math.sqrt(8), rel=0.02)


def test_dropout_scales_what_it_keeps_and_only_in_training():
    tensorlite.manual_seed(0)
    ones, layer = Tensor.ones(2000, DType.F32), nn.Dropout.new(0.75)
    dropped = ones.apply_t(layer, True)
    assert set(dropped.to_vec1()) == {0, 4}
    assert dropped.mean_all().to_scalar() == pytest.approx(1, abs=0.15)
    assert layer.forward(ones, False).id() == ones.id()


def test_an_optimiser_drops_integer_variables():
    floats, integers = Var.new([1.0]), Var.new([1])
    assert [v.id() for v in nn.SGD.new([integers, floats], 0.1).into_inner()] == [floats.id()]


def test_a_saved_map_loads_into_a_new_model_and_into_a_builder(tmp_path):
    (saved, vb), (loaded, other), path = fresh(), fresh(), tmp_path / "model"
    wanted = values(nn.linear(2, 3, vb.pp(0)).weight())
    layer = nn.linear(2, 3, other.pp(0))
    saved.save(path)
    loaded.load(path)
    builder = nn.VarBuilder.from_mmaped_safetensors([path], DType.F64).pp("0")
    assert values(layer.weight()) == values(builder.get((3, 2), "weight")) == wanted
    assert (builder.contains_tensor("bias"), builder.contains_tensor("gain")) == (True, False)


@pytest.mark.parametrize(
    ("second", "text"),
    [
        ({}, "cannot find tensor b"),
        ({"b": Tensor.new([1.0, 2.0])}, 'error setting b using data from "'),
        ({"b": Tensor.new([1])}, "dtype mismatch in copy_strided, lhs: I64, rhs: F32"),
    ],
)
def test_a_load_that_fails_changes_nothing(second, text, tmp_path):
    (varmap, vb), path = fresh(), tmp_path / "model"
    first, _ = vb.get(1, "a"), vb.get(1, "b")
    tensorlite.candle.safetensors.save({"a": Tensor.new([7.0]), **second}, path)
    with pytest.raises(Error, match=re.escape(text)):
        varmap.load(path)
    assert first.to_vec1() == [0]


@table(
    [
        ("nn.Linear(3, 2)", "use Linear.new with tensors"),
        ("nn.Linear.new(m, None)(m)", "use layer.forward(x)"),
        ("nn.Linear.new(m, None).forward(torch.ones(1, 3))", "candle.from_torch"),
        ("nn.linear(3, 2, nn.VarMap.new())", "expected a VarBuilder, got VarMap"),
        ("nn.seq().add(nn.Dropout.new(.5))", "Dropout is a ModuleT"),
        ("nn.SGD.new([m], .1)", "expected a Var, got Tensor"),
        ("nn.AdamW.new([], .1)", "expected a ParamsAdamW"),
        ("nn.VarBuilder.from_mmaped_safetensors('model', F32)", "a list of paths"),
        ("nn.VarBuilder.from_tensors({'w': v}, F32).get(2, 'w')",
         "shape mismatch for w, expected: [2], got: [3]"),
        ("nn.VarMap.new().set_one('w', v)", "cannot find w in VarMap"),
        ("nn.ops.dropout(m, 1.1)", "has to be in [0, 1), got 1.1"),
        ("nn.ops.softmax_last_dim(m.t())", "input has to be contiguous"),
        ("nn.ops.rms_norm(m, v[:2], .1)", "shape mismatch in rms-norm [2, 3] [2]"),
        ("nn.ops.layer_norm(m, v, s.expand(3), .1)", "beta has to be contiguous"),
    ]
)  # fmt: skip
def test_refusal(code, expected):
    with pytest.raises(Error, match=re.escape(expected)):
        run(code)


def test_every_function_of_ops_and_loss_is_an_op():
    functions = [getattr(m, n) for m in (nn.ops, nn.loss) for n in m.__all__ if n.islower()]
    assert all(map(is_op, functions))


@pytest.mark.parametrize(
    ("call", "op"),
    [
        ("nn.ops.softmax_last_dim(h)", "softmax_last_dim"),
        ("nn.LayerNorm.new(ones, ones, 1e-5).forward(h)", "layer_norm"),
        ("nn.RmsNorm.new(ones, 1e-5).forward(h)", "rms_norm"),
        ("nn.RmsNorm.new(ones, 1e-5).forward_diff(h)", None),
        ("nn.ops.softmax(h, 0)", None),
    ],
)
def test_explain_and_the_notes_point_out_a_fused_op(call, op):
    w = Var.new([1.0, 2.0])
    names = {"nn": nn, "w": w, "h": w.sqr().exp(), "ones": Tensor.ones(2, DType.F32)}
    with viz.explain() as explanation:
        y = eval(call, names)
    note = note_of("y.backward().get(w); w - None", y=y, w=w)
    cuts = [re.search(r"(\w+) passes no gradient", text)[1] for text in explanation.mistakes]
    assert cuts == ([op] if op else [])
    assert f"leads into `{op}`" in note if op else note == ""


@table(
    [
        ("layer.forward(c[0])", "`unsqueeze(0)` makes it a batch of one"),
        ("layer.forward(c.t())", "takes [batch, 3], with up to three batch dims, but got [3, 2]"),
        ("layer.forward(c.to_dtype(candle.DType.F64))", "input with `to_dtype(DType.F32)`"),
        ("candle.nn.loss.mse(c[:, :1], c[:, 0])", "`mse` pairs the elements one to one"),
        ("w.index_select(candle.Tensor.new(0).expand(2), 0).t().backward()", "`ids.contiguous()`"),
    ]
)
def test_a_note_speaks_of_what_the_user_called(code, expected):
    w = Var.ones((2, 3), DType.F32)
    assert expected in note_of(code, w=w, layer=nn.Linear.new(w, None))
