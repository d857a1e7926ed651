import random
import re
import weakref

import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tensorlite._dispatch.calls import clock
from tensorlite.nn import functional as F


def tree(picture):
    return str(picture).split("\n\n")[0].splitlines()


def test_a_node_with_two_uses_is_drawn_once():
    x = torch.ones(2, 4, requires_grad=True)
    y = x.exp()
    loss = (y + y[0]).sum()
    assert tree(viz.graph(loss, labels={"input": x})) == [
        "#1 loss = sum  SumBackward0  () float32  value 43.5",
        "└─ #2 add  AddBackward0  (2, 4) float32",
        "   ├─ #3 y = exp  ExpBackward0  (2, 4) float32  saves (2, 4)",
        "   │  └─ #5 input  (2, 4) float32  grad is None",
        "   └─ #4 getitem  SelectBackward0  (4,) float32  key=0  value [2.72, 2.72, 2.72, 2.72]",
        "      └─ #3 y = exp  (2, 4) float32  shared",
    ]
    loss.backward()
    assert "freed by backward()" in str(viz.graph(loss))
    assert "grad of shape (2, 4) → #5 x  (2, 4) float32  has a grad" in str(viz.graph(loss))


def test_the_chain_rule_is_written_on_the_edges():
    w, b = torch.tensor(3.0, requires_grad=True), torch.tensor(1.0, requires_grad=True)
    x = torch.tensor(2.0)
    error = w * x + b - 4
    loss = error * error
    loss.backward()
    with torch.no_grad():
        w -= 100  # the picture is of the values that were used
    lines = [
        re.sub(r"  \w+Backward0|  \(\) float32|  freed.*", "", x) for x in tree(viz.graph(loss))
    ]
    assert lines == [
        "#1 loss = mul  value 9",
        "├─ grad 3 → #2 error = sub  value 3",
        "│  ├─ grad 6 → #3 add  value 7",
        "│  │  ├─ grad 6 → #4 mul  value 6",
        "│  │  │  ├─ grad 12 → #6 w  value 3  .grad 12",
        "│  │  │  └─ x  () constant  value 2",
        "│  │  └─ grad 6 → #5 b  value 1  .grad 6",
        "│  └─ 4",
        "└─ grad 3 → #2 error = sub  shared",
    ]
    html = viz.graph(loss)._repr_html_()
    assert "derivative by w = 6 \N{MULTIPLICATION SIGN} 2 = 12" in html
    assert "#4 = mul(w, x) = mul(3, 2) = 6" in html


def test_the_edges_into_a_leaf_add_up_to_its_gradient():
    rng = random.Random(0)
    steps = [
        torch.add, torch.mul, torch.maximum, lambda a, b: a.clone().mul_(b), lambda a, b: a @ b + a,
        lambda a, b: torch.cat([a, b]).split(2)[1], lambda a, b: F.mse_loss(a, b) * b,
        lambda a, b: torch.einsum("i,i->i", a, b), lambda a, b: a.softmax(0) - b[0],
    ]  # fmt: skip
    for _ in range(30):
        x = torch.tensor([rng.uniform(0.5, 1), rng.uniform(1, 2)], requires_grad=True)
        values = [x, x.sin()]
        for _ in range(3):
            values.append(rng.choice(steps)(values[-1], rng.choice(values)))
        loss = values[-1].sum()
        loss.backward()
        edges = [eval(x) for x in re.findall(r"grad (\[.*?\]) → #\d+ x ", str(viz.graph(loss)))]
        rounding = 0.005 * torch.tensor(edges).abs().sum().item() + 1e-6
        assert torch.tensor(edges).sum(0).tolist() == pytest.approx(x.grad.tolist(), abs=rounding)


def test_an_op_of_several_nodes_is_one_box_under_the_name_that_was_called():
    net = torch.nn.Linear(4, 5)
    batch = torch.ones(2, 3, 4)
    scores = net(batch) @ torch.ones(2, 5, 3)
    names = [re.sub(r"^[^#a-z]*(#\d+ )?", "", x).split("  ")[:2] for x in tree(viz.graph(scores))]
    assert [name for name, _ in names] == [
        "scores = matmul", "linear", "batch", "net.weight", "net.bias", "constant",
    ]  # fmt: skip
    assert names[0][1] == "UnsafeViewBackward0"


def test_an_op_that_returns_its_input_does_not_rename_it():
    y = torch.ones(2, requires_grad=True).exp()
    assert tree(viz.graph(y.contiguous().float()))[0].startswith("#1 y = exp ")


def test_a_long_program_without_viz_keeps_only_the_names(monkeypatch):
    monkeypatch.setattr(clock, "details_end", 0)
    w = torch.ones(2, 3, requires_grad=True)
    y = (torch.ones(2, 2, 2) @ w).sum()
    y.backward()
    assert [line.split("#")[1].split("  ")[0] for line in tree(viz.graph(y))] == [
        "1 y = sum",
        "2 matmul",
        "3 w",
    ]
    assert "Import viz before you compute it" in str(viz.graph(y))


def test_properties_and_writes_in_place_go_by_their_own_names():
    y = torch.ones(2, 2, requires_grad=True).T.clone().mul_(2).mT
    assert re.findall(r"#\d (?:y = )?(\w+)", str(viz.graph(y))) == [
        "mT",
        "mul_",
        "clone",
        "T",
        "leaf",
    ]


def test_a_custom_function_goes_by_its_class():
    class Twice(torch.autograd.Function):
        forward = staticmethod(lambda ctx, x: x * 2)
        backward = staticmethod(lambda ctx, grad: grad * 2)

    y = Twice.apply(torch.ones((), requires_grad=True))
    y.backward()
    assert [line.split("  ")[0] for line in tree(viz.graph(y))] == [
        "#1 y = Twice",
        "└─ grad 2 → #2 leaf",
    ]


def test_the_record_of_a_call_keeps_no_tensor_alive():
    constant = torch.ones(2)
    y, alive = torch.ones(2, requires_grad=True) + constant, weakref.ref(constant)
    del constant
    assert alive() is None
    assert tree(viz.graph(y))[-1] == "└─ constant  (2,)  value [1, 1]"


def test_a_leaf_keeps_no_copy_of_the_list_that_made_it():
    assert torch.tensor([1.0] * 9, requires_grad=True)._node.call is None
    assert candle.Var.new([1.0] * 9)._step.node.call is None


def test_an_op_with_several_results_is_one_node():
    first, second = torch.ones(5, requires_grad=True).split(3)
    lines = tree(viz.graph(torch.cat([first, second])))
    assert lines[1].startswith("├─ #2 first = split  SplitBackward0  (3,) float32  result 0")
    assert lines[3] == "└─ #2 second = split  (2,) float32  result 1  shared"


def test_deep_and_wide_graphs_are_elided():
    x = deep = torch.ones(1, requires_grad=True)
    for _ in range(2000):
        deep = deep + 1
    for picture in (viz.graph(deep), viz.graph(torch.cat([x] * 2000))):
        assert "Elided" in str(picture)
        assert len(tree(picture)) < 70
        assert len(picture._repr_html_()) < 200_000


def test_a_candle_graph_has_names_values_and_gradients():
    result = candle.Var.new([1.0, 2.0]).mul(candle.Tensor.new([3.0, 4.0])).affine(2.0, 1.0)
    result.backward()
    assert tree(viz.graph(result)) == [
        "#1 result = affine  (2,) float32  mul=2.0  add=1.0  value [7, 17]",
        "└─ grad [2, 2] → #2 mul  (2,) float32  value [3, 8]",
        "   ├─ grad [6, 8] → #3 Var  (2,) float32  value [1, 2]  grad [6, 8]",
        "   └─ constant  (2,)  value [3, 4]",
    ]


def test_a_tensor_without_a_graph_says_so():
    assert "has no graph" in str(viz.graph(torch.ones(2)))


def test_a_number_over_a_tensor_is_one_division():
    x = torch.tensor(4.0, requires_grad=True)
    y = 2 / x
    y.backward()
    top, constant, leaf = str(viz.graph(y)).splitlines()[:3]
    assert "y = div  MulBackward0" in top
    assert constant.endswith(" 2")
    assert "grad -0.125 → #2 x" in leaf
