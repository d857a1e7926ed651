"""Each sum is worked out again from its text, and the lit inputs are held against autograd."""

import math
import random
import re

import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tensorlite.nn import functional as F
from tests.viz.support import Page, assert_draws, drawn

TIMES = "\N{MULTIPLICATION SIGN}"
FUNCTIONS = {
    "exp": math.exp,
    "inf": math.inf,
    "max": lambda *xs: max(xs),
    "min": lambda *xs: min(xs),
    "argmax": lambda *xs: xs.index(max(xs)),
    "argmin": lambda *xs: xs.index(min(xs)),
}


@pytest.fixture
def rng():
    return random.Random(0)


def whole(rng, *shape):
    """Whole floats, none of them 0, so that sums are exact and each input has a gradient."""
    numbers = [rng.randint(1, 9) for _ in range(math.prod(shape))]
    return torch.tensor(numbers, dtype=torch.float64).view(shape).requires_grad_()


def check(picture, result, **inputs):
    page = Page(picture)
    cells = page.of("result")
    assert f"result: shape {tuple(result.shape)}" in str(picture)
    assert len(cells) == result.numel() or (cells and "elided" in str(picture))
    assert len(picture._repr_html_().encode()) < 200_000
    for cell in cells:
        real = result[cell.index].item()
        assert float(cell.text) == pytest.approx(real, rel=5e-3)
        written = cell.title.split(", from ")[0].split(" = ")[1]
        if "…" not in written:
            assert eval(written.replace(TIMES, "*"), FUNCTIONS) == pytest.approx(real)
    for cell in cells[:1] + cells[len(cells) // 2 :][:1] + cells[-1:]:
        for name, tensor in inputs.items():
            [grad] = torch.autograd.grad(result[cell.index], tensor, retain_graph=True)
            shown = page.of(name)
            assert all(float(source.text) == tensor[source.index] for source in shown)
            takes_part = [x for x in shown if grad[x.index] != 0]
            if name == "w":  # the whole filter does, even where it meets padding
                filters = cell.index[1 - tensor.ndim :][:1] if tensor.ndim > 2 else ()
                takes_part = [x for x in shown if x.index[: len(filters)] == filters]
            assert page.lit_by(cell, shown) == takes_part


@pytest.mark.parametrize(
    "shapes",
    [
        ((2, 3), (3, 4)), ((3,), (3,)), ((3,), (2, 3, 2)), ((2, 2, 3), (3,)), ((2, 1), (1, 2)),
        ((2, 1, 2, 3), (3, 3, 2)), ((40, 30), (30, 50)), ((5, 14, 14), (14, 14)), ((2, 0), (0, 2)),
    ],
    ids=str,
)  # fmt: skip
def test_matmul(rng, shapes):
    a, b = (whole(rng, *shape) for shape in shapes)
    check(viz.matmul(a, b), a @ b, a=a, b=b)


def test_a_product_too_large_to_compute_is_drawn():
    a = torch.ones(1).expand(10**5, 10**5)
    assert set(drawn(viz.matmul(a, a)).values()) == {10**5}


@pytest.mark.parametrize(
    "equation",
    ["ij,jk", "ii->i", "ii", "ij->ji", "i,j->ij", "bqi,bki->bqk", "...i,i...->...", "i,ij,j->",
     "iz,iz->z", "ij,o->i"],
)  # fmt: skip
def test_einsum(rng, equation):
    terms = equation.split("->")[0].replace("...", "b").split(",")
    sizes = {"i": 3, "j": 2, "k": 4, "b": 2, "q": 2, "z": 40, "o": 1}
    operands = {n: whole(rng, *map(sizes.get, term)) for n, term in zip("abc", terms, strict=False)}
    tensors = list(operands.values())
    check(viz.einsum(equation, *tensors), torch.einsum(equation, *tensors), **operands)


@pytest.mark.parametrize("op", ["sum", "mean", "max", "min", "argmax", "argmin", "softmax"])
def test_reduce(rng, op):
    for shape, dim in (((2, 3, 2), 1), ((3, 4), 0), ((5,), -1), ((30, 3), 1), ((), 0)):
        x, keepdim = whole(rng, *shape), rng.random() < 0.5
        result = x.softmax(dim) if op == "softmax" else getattr(x, op)(dim, keepdim)
        picture = viz.reduce(x, op, dim, keepdim)
        if op in ("max", "min"):
            for cell in Page(picture).of("result") if shape else ():
                winner = eval(cell.title.split(", from x")[1])
                assert winner[dim] == result.indices[cell.index]
                assert x[tuple(winner)] == result.values[cell.index]
            result = result.values
        check(picture, result, **({"x": x} if op in ("sum", "mean", "softmax") and shape else {}))


def test_reduce_over_several_dims_all_dims_and_named_ones(rng):
    x = whole(rng, 2, 3, 2)
    check(viz.reduce(x, "sum", (0, -1)), x.sum((0, -1)), x=x)
    check(viz.reduce(x, "mean"), x.mean(), x=x)
    check(viz.reduce(x, "argmax"), x.argmax())
    check(viz.reduce(x, "max", [2, 0], True), x.amax([2, 0], True))
    assert "max(False, True) = True, from t[1]" in str(
        viz.reduce(torch.tensor([False, True]), "max")
    )
    named = x.detach().rename("N", "C", "L")
    check(viz.reduce(named, "sum", "C"), x.sum(1))
    assert "↓ N  → L" in str(viz.reduce(named, "sum", "C"))


def test_candle_keeps_its_own_rules():
    t = candle.from_torch(torch.full((2, 2), 200, dtype=torch.uint8))
    assert drawn(viz.reduce(t, "sum", candle.D.Minus1)) == {(0,): 144, (1,): 144}
    a = candle.Tensor.new([[1.0, 2.0], [4.0, 3.0]])
    assert_draws(viz.matmul(a, a), a.matmul(a).to_torch())
    assert drawn(viz.reduce(a, "argmax", 1)) == {(0,): 1, (1,): 0}
    ids = candle.Tensor.new([[1, 0], [0, 0]])
    assert_draws(viz.scatter(a, 1, ids, a), a.scatter(ids, a, 1).to_torch())
    with pytest.raises(candle.Error):
        viz.matmul(a.unsqueeze(0), a)


def test_conv(rng):
    for _ in range(10):
        rank, groups, batch = (
            rng.choice([1, 2]),
            rng.choice([1, 1, 2]),
            rng.choice([(), (1,), (3,)]),
        )
        sizes = [[rng.randint(*ends) for _ in range(rank)] for ends in ((5, 7), (1, 3), (1, 2))]
        stride = [rng.randint(1, 2) for _ in range(rank)]
        padding = rng.choice([0, 1, [2, 0][:rank], "valid"])
        depth = rng.randint(1, 2)
        x, w = whole(rng, *batch, depth * groups, *sizes[0]), whole(rng, 2, depth, *sizes[1])
        b = whole(rng, 2)
        options = (stride, padding, sizes[2], groups)
        result = getattr(F, f"conv{rank}d")(x, w, b, *options)
        check(viz.conv(x, w, b, *options), result, x=x, w=w, b=b)


@pytest.mark.filterwarnings("ignore:Using padding='same'")
def test_conv_of_bare_matrices_same_padding_and_real_sizes(rng):
    x, w = whole(rng, 4, 5), whole(rng, 2, 3)
    result = F.conv2d(x[None], w[None, None], padding="same")[0]
    check(viz.conv(x, w, padding="same"), result, x=x, w=w)
    for shapes, stride in (
        (((4, 3, 32, 32), (8, 3, 5, 5)), 1),
        (((1, 60, 60), (1, 1, 20, 20)), 20),
    ):
        x, w = (whole(rng, *shape) for shape in shapes)
        check(viz.conv(x, w, stride=stride), F.conv2d(x, w, stride=stride), x=x, w=w)


def test_pool(rng):
    for _ in range(8):
        rank, kernel, ceil_mode = rng.choice([1, 2]), rng.randint(2, 3), rng.random() < 0.5
        x = whole(rng, *rng.choice([(2,), (1, 2)]), *[rng.randint(5, 7) for _ in range(rank)])
        given = ((kernel,) * rank, rng.choice([None, 1, 2, 3]), rng.randint(0, 1))
        dilation, counts_pad = rng.randint(1, 2), rng.random() < 0.5
        picture = viz.pool(x, *given, dilation, ceil_mode)
        check(picture, getattr(F, f"max_pool{rank}d")(x, *given, dilation, ceil_mode))
        page = Page(picture)
        for cell in page.of("result"):
            winner = tuple(eval(cell.title.split(", from x")[1]))
            assert float(cell.text) == x[winner]
            assert winner in [source.index for source in page.lit_by(cell, page.of("x"))]
        for rule, size in re.findall(r"is (\w+\(.*?) = (\d+)\.", str(picture)):
            formula, _, less = rule.replace(TIMES, "*").partition(", less")
            assert eval(formula, vars(math).copy()) - bool(less) == int(size)
        picture = viz.pool(x, *given, ceil_mode=ceil_mode, op="avg", count_include_pad=counts_pad)
        check(picture, getattr(F, f"avg_pool{rank}d")(x, *given, ceil_mode, counts_pad), x=x)


@pytest.mark.parametrize("shape", [(4,), (3, 4), (2, 3, 3), (40, 30)], ids=str)
def test_scatter(rng, shape):
    for dim in range(len(shape)):
        x, src = whole(rng, *shape), -whole(rng, *shape)
        index = whole(rng, *[size - 1 for size in shape]).long() % shape[dim]
        picture = viz.scatter(x, dim, index, src)
        assert_draws(picture, x.scatter(dim, index, src))
        assert_draws(viz.scatter(x, dim, index, 0.5), x.scatter(dim, index, 0.5))
        counts = torch.zeros(shape).scatter_add(dim, index, torch.ones(shape))
        page = Page(picture)
        for cell in page.of("result"):
            count = int(counts[cell.index])
            assert cell.texts[1:] == [f"of {count}"] * (count > 1)
            if "elided" not in str(picture):
                sent = [source.text for source in page.lit_by(cell, page.of("src"))]
                assert (len(sent), sent[-1:]) == (count, [cell.text][:count])


@pytest.mark.parametrize("size", [3, 400])
@pytest.mark.parametrize(
    ("ours", "real", "arguments"),
    [
        (viz.matmul, torch.matmul, lambda x: (x, x[1:])),
        (viz.matmul, torch.matmul, lambda x: (x, x.double())),
        (viz.matmul, torch.matmul, lambda x: (x, x[0, 0])),
        (viz.matmul, torch.matmul, lambda x: (x.expand(2, -1, -1), x.expand(3, -1, -1))),
        (viz.einsum, torch.einsum, lambda x: ("ij,jk", x, x[1:])),
        (viz.einsum, torch.einsum, lambda x: ("ij->k", x)),
        (viz.scatter, torch.scatter, lambda x: (x, 0, x.long() * 999, x)),
        (viz.conv, F.conv2d, lambda x: (x[None], x[None, None].expand(1, 2, -1, -1))),
        (viz.pool, F.max_pool2d, lambda x: (x[None], 999)),
    ],
)
def test_a_picture_refuses_what_the_op_refuses(ours, real, arguments, size):
    given = arguments(torch.ones(size, size))
    with pytest.raises((IndexError, RuntimeError)) as theirs:
        real(*given)
    with pytest.raises(theirs.type) as raised:
        ours(*given)
    assert str(raised.value) == str(theirs.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: viz.reduce(x, "prod", 0), "op must be one of sum, mean"),
        (lambda x: viz.reduce(x, "softmax"), "softmax takes one dim"),
        (lambda x: viz.pool(x, "max"), "the size comes first"),
        (lambda x: viz.pool(x, 2, op="min"), "'max' or 'avg'"),
        (lambda x: viz.conv(x[None], x), "the weight must be"),
        (lambda x: viz.einsum(x, x), "expected an equation"),
        (lambda x: viz.matmul(x, candle.from_torch(x)), "one front end"),
    ],
)
def test_refusals_of_our_own(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(torch.ones(2, 2))


def test_the_arguments_of_a_max_show_which_one_wins():
    close = torch.tensor([1.00012, 1.00034])
    assert "argmax(1.0001, 1.0003) = 1" in str(viz.reduce(close, "argmax"))
    assert "max(1.0001, 1.0003)" in str(viz.pool(close, 2))


@pytest.mark.parametrize(("dim", "keepdim"), [((0, 1), False), (None, True), (None, False)])
def test_the_heading_of_a_max_is_code_that_runs(dim, keepdim):
    x = torch.arange(6).view(2, 3)
    heading = str(viz.reduce(x, "max", dim, keepdim)).splitlines()[0]
    assert torch.equal(eval(heading, {"x": x}), x.amax((0, 1), keepdim))


def test_a_product_of_bytes_says_that_it_wraps():
    pixels = torch.tensor([200, 100])
    assert "0 to 255 wraps around in uint8" in str(viz.matmul(pixels.byte(), pixels.byte()))
    assert "wraps" not in str(viz.matmul(pixels, pixels))


def test_a_candle_sum_of_bytes_says_that_it_wraps():
    mask = candle.Tensor.new([200, 100], candle.DType.U8)
    assert "0 to 255 wraps around" in str(viz.reduce(mask, "sum", 0))
    assert "wraps" not in str(viz.reduce(mask, "max", 0))
    assert "wraps" not in str(viz.reduce(mask.to_torch(), "sum", 0))  # PyTorch adds in int64
