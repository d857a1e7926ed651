import tensorlite as torch
from tensorlite import candle, viz


def tree(picture):
    return str(picture).split("\n\n")[0].splitlines()


def test_a_node_with_two_uses_is_drawn_once():
    x = torch.ones(2, 3, requires_grad=True)
    y = x.exp()
    loss = (y + y[0]).sum()
    assert tree(viz.graph(loss, labels={"x": x, "y": y})) == [
        "#1 SumBackward0  () float32",
        "└─ #2 AddBackward0  (2, 3) float32",
        "   ├─ #3 y = ExpBackward0  (2, 3) float32  saves (2, 3)",
        "   │  └─ #5 x  (2, 3) float32  grad is None",
        "   └─ #4 SelectBackward0  (3,) float32",
        "      └─ #3 y = ExpBackward0  (2, 3) float32  shared",
    ]
    loss.backward()
    assert "freed by backward()" in str(viz.graph(loss))
    assert "has a grad" in str(viz.graph(loss))


def test_an_op_with_several_results_is_one_node():
    first, second = torch.ones(5, requires_grad=True).split(3)
    lines = tree(viz.graph(torch.cat([first, second])))
    assert lines[1].startswith("├─ #2 SplitBackward0  (3,) float32  result 0")
    assert lines[3] == "└─ #2 SplitBackward0  (2,) float32  shared"


def test_deep_and_wide_graphs_are_elided():
    x = deep = torch.ones(1, requires_grad=True)
    for _ in range(2000):
        deep = deep + 1
    for picture in (viz.graph(deep), viz.graph(torch.cat([x] * 2000))):
        assert "Elided" in str(picture)
        assert len(tree(picture)) < 70
        assert len(picture._repr_html_()) < 200_000


def test_a_candle_graph_tells_variables_from_constants():
    result = candle.Var.new([1.0, 2.0]).mul(candle.Tensor.new([3.0, 4.0]))
    assert [line.split("#")[1].split()[1] for line in tree(viz.graph(result))] == [
        "op",
        "Var",
        "constant",
    ]


def test_a_tensor_without_a_graph_says_so():
    assert "has no graph" in str(viz.graph(torch.ones(2)))
