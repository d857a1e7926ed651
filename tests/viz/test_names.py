"""Tensors go by the caller's own names."""

import tensorlite as torch
from tensorlite import viz
from tensorlite.viz import matmul as product


def first_line(picture):
    return str(picture).splitlines()[0]


def test_variables_and_short_expressions_are_names():
    query = other = torch.ones(2, 2)
    assert first_line(viz.matmul(other, query.T)) == "other @ query.T"
    assert first_line(product(b=query[0], a=query + 1)) == "(query + 1) @ query[0]"
    assert first_line(torch.viz.cat([query, other[:1]])) == "cat([query, other[:1]], 0)"
    assert first_line(viz.index(other)[0]) == "other[0]: a view"


def test_where_the_call_does_not_tell_a_variable_does():
    left, right = pair = [torch.ones(2), torch.ones(2)]
    assert first_line(viz.stack(pair)) == "stack([left, right], 0)"
    assert first_line(viz.matmul(*pair)) == "left @ right"
    assert first_line(next(map(viz.matmul, [right], [left]))) == "right @ left"
    assert first_line(eval("viz.matmul(p, p)", {"viz": viz, "p": left})) == "p @ p"


def test_a_tensor_without_a_name_takes_none_that_is_in_use():
    b = torch.ones(2)
    assert first_line(viz.matmul(b, torch.ones(2))) == "b @ c"
    assert first_line(viz.matmul(b, b, labels=["u", "v"])) == "u @ v"
