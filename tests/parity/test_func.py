"""`func` and the `_saved_*` attributes against PyTorch's."""

import pytest
import torch

import tensorlite
from tensorlite._autograd import saved
from tests.parity.compare import assert_same_values, attempt
from tests.table import each_row

LIBRARIES = (tensorlite, torch)


def run(lib, source):
    lib.manual_seed(0)
    names = {"x": lib.randn(3), "m": lib.randn(4, 3), "w": lib.randn(3, requires_grad=True)}
    model = lib.nn.Sequential(lib.nn.Linear(3, 2), lib.nn.Tanh())
    names |= {"model": model, "params": {k: v.detach() for k, v in model.named_parameters()}}
    return attempt(lib, lambda: eval(source, vars(lib.func) | names | {"torch": lib}))


def assert_same_tree(ours, theirs):
    if isinstance(theirs, torch.Tensor):
        assert_same_values(ours, theirs, 4)
        assert ours.requires_grad == theirs.requires_grad
    elif isinstance(theirs, Exception):
        assert type(ours) is type(theirs), (ours, theirs)
    else:
        assert type(ours).__name__ == type(theirs).__name__, ours
        if isinstance(theirs, dict):
            assert list(ours) == list(theirs)
            ours, theirs = ours.values(), theirs.values()
        for pair in zip(ours, theirs, strict=True):
            assert_same_tree(*pair)


@pytest.mark.parametrize(
    "source",
    [
        "grad(lambda x: x.sin().sum())(x)",
        "grad(lambda x: x.sin().sum())(w)",
        "grad(lambda x: (x * w).sum())(x), grad(lambda x: x.prod() + w.sum())(x)",
        "torch.no_grad()(grad(lambda x: (x * w).sum()))(x)",
        "grad(grad(grad(lambda x: x**4)))(x[0])",
        "grad(lambda a: a * grad(lambda b: a * b * b)(x[1]))(x[0])",
        "grad(lambda a: a * grad(lambda b: a + b)(a))(x[0])",
        "grad(lambda a, b, k=1: (a * b * b * k).sum(), (1, 0))(x, x, k=3)",
        "grad(lambda a, b: a.sum(), -1)(x, m)",
        "grad(lambda d: (d['a'] * d['b'][0]).sum())({'a': x, 'b': [x * 2, m]})",
        "grad(lambda x: (x.sum(), {'twice': x * 2}), has_aux=True)(x)",
        "grad_and_value(lambda x: x.dot(x))(x)",
        "grad_and_value(lambda x: (x.dot(w), x), has_aux=True)(x)",
        "torch.autograd.grad(grad(lambda x: (x * w).exp().sum())(x).sum(), w)",
        "(r := vjp(lambda a, b: (a @ b, b * b), m, x))[0], r[1]((m[:, 0], x)), r[1]((m[:, 1], w))",
        "vjp(lambda a: (a * a, a), x, has_aux=True)[2]",
        "jvp(lambda a, b: {'y': (a @ b).tanh(), 'z': torch.ones(1)}, (m, x), (m * 2, x + 1))",
        "jvp(lambda a: (a.softmax(0), a * w), (x,), (x,), has_aux=True)",
        "jvp(grad(lambda a: a.logsumexp(0)), (x,), (m[0],))",
        "grad(lambda a: jvp(torch.sin, (a,), (a,))[1].sum())(x)",
        "jacrev(lambda a, b: (a @ b, b.sum()), (0, 1))(m, x)",
        "jacfwd(lambda a: (a.cumprod(0), a), has_aux=True)(x), jacfwd(model)(x)",
        "hessian(lambda a: (m @ a).sin().sum())(x), hessian(lambda a: a**3)(x)",
        "hessian(lambda a, b: (a * b).exp().sum(), (0, 1))(x, m[0])",
        "vmap(torch.dot, (0, None))(m, x), torch.vmap(torch.sum, 1)(m), vmap(model)(m)",
        "vmap(lambda a, b: (a * b, {'s': a.sum()}), out_dims=(1, 0))(m, m)",
        "vmap(lambda d: d['a'] + d['b'], ({'a': -1, 'b': None},), -1)({'a': m, 'b': x[0]})",
        "vmap(vmap(torch.mul, (None, 0)), (0, None))(x, x), vmap(jacrev(torch.sin))(m)",
        "vmap(torch.sum)(m[:0]), vmap(lambda a: a.max(0))(m)",
        "vmap(lambda a: a + torch.rand(3), randomness='same')(m), torch.rand(1)",
        "vmap(lambda a: a + torch.rand(3), randomness='different')(m), torch.rand(1)",
        "functional_call(model, {'0.bias': x[:2]}, m), model(m)",
        "vmap(grad(lambda p, a: functional_call(model, p, (a,)).sum()), (None, 0))(params, m)",
        "grad(torch.sin)(x)",
        "grad(torch.sin)(1.0)",
        "grad(torch.sum, 1)(x)",
        "grad(torch.sum)(torch.arange(3))",
        "grad(torch.sum, has_aux=True)(x)",
        "vjp(torch.sin, x)[1](m)",
        "jvp(torch.sin, x, x)",
        "jvp(lambda a: m, (x,), (x,), strict=True)",
        "vmap(torch.add)(m, x)",
        "vmap(torch.add)(m, 1)",
        "vmap(torch.add, (0,))(m, m)",
        "vmap(lambda a: 1)(m)",
        "vmap(lambda a: a + torch.rand(3))(m)",
        "functional_call(model, {}, m, strict=True)",
        "functional_call(model, (params, params), m)",
    ],
)
def test_transforms(source):
    assert_same_tree(*(run(lib, source) for lib in LIBRARIES))


UNARY = """abs acos asin atan cos cosh erf log log10 log1p log2 sin sinh exp expm1 reciprocal relu
    rsqrt sigmoid sqrt tan tanh prod"""
SAVERS = [
    *[f"x.{name}()" for name in UNARY.split()],
    *[f"F.{name}(x)" for name in ("gelu", "leaky_relu", "silu")],
    *[
        "x * 2",
        "x / 2.5",
        "x.softmax(1)",
        "x.log_softmax(0)",
        "x * y",
        "x * y.detach()",
        "x / y",
        "x.detach() / y",
    ],
    *["x**2", "x**y", "2**x", "x.maximum(y)", "x.minimum(y)", "x.where(x > 0.5, y)", "x @ y"],
    *["x[None].bmm(y[None])", "x.mv(y[0])", "x[0].dot(y[0])", "F.linear(x, y, y[0])"],
    *[
        "F.conv2d(x[None, None], y[None, None])",
        "F.embedding(i, x)",
        "F.nll_loss(x, i)",
        "F.mse_loss(x, y)",
    ],
    *["F.binary_cross_entropy(x, y)", "F.binary_cross_entropy_with_logits(x, y)"],
]


def test_saved_values():
    def result(lib, source):
        lib.manual_seed(0)
        x, y = (lib.rand(2, 2, requires_grad=True) for _ in range(2))
        return eval(source, {"x": x, "y": y, "i": lib.tensor([1, 0]), "F": lib.nn.functional})

    seen = set()
    for source in SAVERS:
        ours, theirs = (result(lib, source).grad_fn for lib in LIBRARIES)
        seen.add(ours.name())
        for name in [name for name in dir(ours) if name.startswith("_saved_")]:
            got, wanted = getattr(ours, name), getattr(theirs, name)
            assert repr(got) == repr(wanted), (source, name)
    assert seen == set(saved._NAMES)


# These reach the same result by other steps, and so have other values to save.
OTHER_STEPS = {"matrix_power", "conv2d"}


@each_row(lambda r: r.shapes and "float64" in r.dtypes and OTHER_STEPS.isdisjoint(r.names()))
def test_no_op_shows_a_saved_value_under_the_wrong_name(row):
    def results(lib):
        lib.manual_seed(0)
        inputs = [lib.tensor(a).requires_grad_().clone() for a in row.data("float64", "contiguous")]
        result = attempt(lib, lambda: row.run(lib, inputs))
        return result if isinstance(result, tuple) else (result,)

    mine = results(tensorlite)
    names = [[n for n in dir(getattr(r, "grad_fn", None)) if n.startswith("_saved_")] for r in mine]
    for ours, theirs, attributes in zip(
        mine, results(torch) if any(names) else (), names, strict=False
    ):
        for name in attributes:
            got, wanted = (
                attempt(torch, lambda r=r, n=name: getattr(r.grad_fn, n)) for r in (ours, theirs)
            )
            if isinstance(wanted, torch.Tensor) and not isinstance(got, AttributeError):
                assert isinstance(got, tensorlite.Tensor), (name, got)
                assert_same_values(got.expand(wanted.shape), wanted, 1e3)
