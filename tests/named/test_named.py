import copy
import pickle
import re

import pytest

import tensorlite as torch
from tests.table import TABLE
from tests.table.rows import tensors_in

N = None


@pytest.fixture
def x():
    return torch.arange(24.0).view(2, 3, 4).rename("A", "B", "C")


# Each expression on `x`, the same on a plain tensor, and the result's names.
CARRIED = [
    ("x + torch.ones(4, names=('C',))", "x + 1", "ABC"),
    ("x.rename(A=None) * torch.ones(2, 1, 1, names=('Z', None, None))", "x", "ZBC"),
    ("2 ** -x.sigmoid()", None, "ABC"),
    ("torch.where(x > 3, x, 0.0)", None, "ABC"),
    ("x.masked_fill(x > 3, 0)", None, "ABC"),
    ("torch.max(x, x.rename(None))", "x", "ABC"),
    ("x.sum('B')", "x.sum(1)", "AC"),
    ("torch.sum(x, axis=('C', 'A'))", "x.sum((2, 0))", "B"),
    ("x.mean(dim='B', keepdim=True)", "x.mean(1, True)", "ABC"),
    ("x.var('A', unbiased=False)", "x.var(0, unbiased=False)", "BC"),
    ("x.norm(dim='A')", "x.norm(dim=0)", "BC"),
    ("x.max('C').indices", "x.max(2).indices", "AB"),
    ("x.max(dim=torch.tensor(0)).values", "x[1]", "BC"),
    ("x.argmax(-1)", None, "AB"),
    ("x.kthvalue(2).values", None, "AB"),
    (
        "x.quantile(torch.tensor([0.1, 0.5]), 'B')",
        "x.quantile(torch.tensor([0.1, 0.5]), 1)",
        (N, "A", "C"),
    ),
    ("x.sum()", None, ""),
    ("x.softmax('B')", "x.softmax(1)", "ABC"),
    ("torch.nn.functional.log_softmax(x, 'B')", "x.log_softmax(1)", "ABC"),
    ("torch.nn.functional.relu(x)", None, "ABC"),
    ("x.cumsum('A')", "x.cumsum(0)", "ABC"),
    ("x.sort('B', descending=True).values", "x.flip(1)", "ABC"),
    ("x[1]", None, "BC"),
    ("x[:, torch.tensor(1), 1:]", None, "AC"),
    ("x[..., 0]", None, "AB"),
    ("x[None, ..., 0, :]", None, (N, "A", "C")),
    ("x.select('B', 1)", "x[:, 1]", "AC"),
    ("x.narrow('C', 1, 2)", "x[..., 1:3]", "ABC"),
    ("x.unbind('B')[2]", "x[:, 2]", "AC"),
    ("list(x)[1]", None, "BC"),
    ("x.chunk(2, 'C')[1]", "x[..., 2:]", "ABC"),
    ("x.index_select('B', torch.tensor([2, 0]))", "x[:, [2, 0]]", "ABC"),
    ("x[:1, :, :1].squeeze()", None, "B"),
    ("x[:1, :, :1].squeeze('C')", "x[:1, :, 0]", "AB"),
    ("x.unsqueeze(-2)", None, ("A", "B", N, "C")),
    ("x.expand(5, 2, 3, 4)", None, (N, "A", "B", "C")),
    ("x.transpose('A', 'C')", "x.transpose(0, 2)", "CBA"),
    ("x.permute('C', 'A', 'B')", "x.permute(2, 0, 1)", "CAB"),
    ("torch.permute(x, (1, 0, -1))", None, "BAC"),
    ("x.movedim('A', -1)", "x.movedim(0, -1)", "BCA"),
    ("x.mT", None, "ACB"),
    ("x[0].T", None, "CB"),
    ("torch.cat([x.rename(None), x], 'B')", "torch.cat([x, x], 1)", "ABC"),
    ("torch.cat([x, x.rename(None)], 'B')", "torch.cat([x, x], 1)", "ABC"),
    ("x @ torch.ones(4, 5, names=('K', 'D'))", "x @ torch.ones(4, 5)", "ABD"),
    ("torch.ones(3) @ x", None, "AC"),
    ("x[0].mv(torch.ones(4))", None, "B"),
    ("x.align_to('C', 'Z', ...)", "x.permute(2, 0, 1)[:, None]", "CZAB"),
    ("x[0, :, 0].align_as(x)", "x[:1, :, :1]", "ABC"),
    ("x.flatten(['B', 'C'], 'F')", "x.flatten(1)", "AF"),
    ("torch.flatten(x, 'A', 'B', 'F')", "x.flatten(0, 1)", "FC"),
    ("x.unflatten('C', [('P', 2), ('Q', -1)])", "x.view(2, 3, 2, 2)", "ABPQ"),
    ("x.rename(None).unflatten(2, [('P', 2), ('Q', 2)])", "x.view(2, 3, 2, 2)", (N, N, "P", "Q")),
    ("x.rename('Z', ...)", "x", "ZBC"),
    ("x.rename(None).refine_names('A', ..., 'Z')", "x", ("A", N, "Z")),
    ("x.double().clone().detach().data", None, "ABC"),
    ("torch.zeros_like(x)", None, "ABC"),
    ("torch.ones_like(x, names=('X', 'Y', 'Z'))", "torch.ones_like(x)", "XYZ"),
    ("x.rename(None).flatten(1, 2, 'F')", "x.flatten(1)", (N, "F")),
    ("x[0, 0].align_as(x.rename(A=None))", "x[:1, :1]", (N, "B", "C")),
    ("x.clone().cumsum_('B').tril_().gt_(9)", "x.cumsum(1).tril().gt_(9)", "ABC"),
    ("torch.nn.Parameter(x)", None, "ABC"),
    ("torch.tensor(x)", None, "ABC"),
    ("torch.normal(torch.ones(4), x * 0)", "x * 0 + 1", "ABC"),
    ("torch.zeros(2, 3, 4).index_add(0, torch.arange(2), x)", "x", "ABC"),
    ("torch.nn.init.constant_(x.clone(), 2)", None, "ABC"),
    ("(copy.copy(x), x + 1)[1]", None, "ABC"),
    ("copy.deepcopy(x)", None, "ABC"),
    ("pickle.loads(pickle.dumps(x))", None, "ABC"),
    ("torch.zeros(2, 3, 4).add_(x)", None, "ABC"),
    ("torch.neg(x, out=torch.zeros(0))", None, "ABC"),
    ("x.clone().transpose_(0, 1)", None, "BAC"),
]


@pytest.mark.parametrize(("named", "plain", "names"), CARRIED)
def test_names_are_carried(x, named, plain, names):
    scope = {"torch": torch, "copy": copy, "pickle": pickle}
    result = eval(named, scope | {"x": x})
    assert result.names == tuple(names)
    assert torch.equal(result.rename(None), eval(plain or named, scope | {"x": x.rename(None)}))


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("x + torch.ones(4, names=('D',))", "dim 'C' and dim 'D' are at the same position"),
        ("x.add_(torch.ones(4, names=('D',)))", "dim 'C' and dim 'D'"),
        ("x.rename(C=None) + torch.ones(4, names=('A',))", "Misaligned dims"),
        ("x.__setitem__(0, torch.ones(4, names=('D',)))", "dim 'C' and dim 'D'"),
        ("torch.cat([x, x.rename(B='Z')])", "dim 'B' and dim 'Z'"),
        ("x[0] @ x[0].T", "duplicate names"),
        ("x.sum('Z')", "Name 'Z' not found in Tensor['A', 'B', 'C']"),
        ("x.rename(None).sum('B')", "Name 'B' not found in Tensor[None, None, None]"),
        ("x.rename(None).flatten(['A', 'B'], 'F')", "Name 'A' not found"),
        ("torch.neg(x.rename(None), out=x)", "Name mismatch"),
        ("x.index_add_(0, torch.arange(2), x.rename(C='D'))", "dim 'C' and dim 'D'"),
        ("x.index_select(0, torch.tensor([0], names=('K',)))", "rename(None)"),
        ("x.rename(None).to_sparse().rename('A', ...)", "to_dense()"),
        ("x.view(-1)", "rename(None)"),
        ("x[[0, 1]]", "rename(None)"),
        ("x.flatten()", "rename(None)"),
        ("torch.stack([x, x])", "rename(None)"),
        ("x.flatten(['A', 'C'], 'F')", "must be consecutive"),
        ("x.rename('A', 'B')", "Number of names (2) and number of dimensions in tensor (3)"),
        ("x.rename(A='B')", "duplicate names"),
        ("x.rename(Z='Y')", "dim 'Z' does not exist"),
        ("x.rename(A='not valid')", "Invalid name"),
        ("x.refine_names('Z', ...)", "'A' is different from 'Z' at index 0"),
        ("x.align_to('A', 'B')", "Cannot find dim 'C'"),
        ("x.rename(A=None).align_to('B', 'C')", "All input dims must be named"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(x, code, text):
    with pytest.raises(RuntimeError, match=re.escape(text)):
        eval(code, {"torch": torch, "x": x})
    assert (x.names, x.sum().item()) == (("A", "B", "C"), 276)


def test_a_wrong_argument_is_not_blamed_on_a_name(x):
    with pytest.raises(TypeError, match="unexpected keyword argument 'keep'"):
        x.sum("A", keep=True)
    with pytest.raises(TypeError, match="must be Tensor"):
        torch.flatten([1, 2], "A")


def test_renaming_makes_views_and_writes_reach_them(x):
    other = x.rename(None)
    x[0] = 1
    x[x > 20] = -1
    assert other.sum().item() == 12 + sum(range(12, 21)) - 3
    assert (x.size("B"), x.stride("B"), x.data_ptr()) == (3, 4, other.data_ptr())


def test_tensors_with_other_names_are_not_equal(x):
    assert torch.equal(x, x.clone())
    assert (torch.allclose(x, x.clone()), 23 in x, 24 in x) == (True, True, False)
    assert not torch.equal(x, x.rename(None))
    assert not torch.equal(x, x.rename(A="Z"))


def test_a_named_result_can_retain_its_gradient(x):
    doubled = x.requires_grad_() * 2
    doubled.retain_grad()
    (doubled * 3).sum().backward()
    assert doubled.grad.unique().tolist() == [3]


def test_autograd_works_through_names():
    w = torch.tensor([[1.0, 2.0], [3.0, 4.0]], names=("out", "in"), requires_grad=True)
    loss = (w * w).sum("in").align_to("batch", "out")
    assert repr(loss).endswith(", names=('batch', 'out'))")
    assert torch.autograd.grad(loss.sum(), w, retain_graph=True)[0].tolist() == [[2, 4], [6, 8]]
    loss.backward(torch.tensor([[1.0, 10.0]], names=("batch", "out")))
    assert (w.is_leaf, w.grad.tolist()) == (True, [[2, 4], [60, 80]])
    with torch.no_grad():
        w -= w.grad
    assert (w.names, w.tolist()) == (("out", "in"), [[-1, -2], [-57, -76]])


@pytest.mark.parametrize("optimizer", [torch.optim.SGD, torch.optim.Adam, torch.optim.RMSprop])
def test_a_named_parameter_trains_like_a_plain_one(x, optimizer):
    named, plain = torch.nn.Parameter(x.clone()), torch.nn.Parameter(x.rename(None))
    stepper = optimizer([named, plain], lr=0.1)
    for _ in range(2):
        stepper.zero_grad()
        (named**2 + plain**2).sum().backward()
        stepper.step()
    assert torch.equal(named, plain.rename("A", "B", "C"))


def test_hooks_custom_functions_and_data_take_named_tensors():
    class Square(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, grad):
            return 2 * grad * ctx.saved_tensors[0]

    w = torch.zeros(2, requires_grad=True)
    w.data = torch.tensor([1.0, 2.0], names=("A",))
    w.register_hook(lambda grad: grad * w.detach())
    squares = Square.apply(w)
    squares.sum("A").backward()
    assert (squares.names, w.grad.tolist()) == (("A",), [2, 8])


def test_a_parameter_can_be_named_in_place_and_unnamed_again():
    weight = torch.nn.Parameter(torch.ones(2))
    row = weight[:1]
    weight.names = ("out",)
    assert isinstance(weight, torch.nn.Parameter)
    assert repr(weight).endswith("tensor([1., 1.], requires_grad=True, names=('out',))")
    ((weight * 3).sum() + row.sum()).backward()
    assert weight.grad.tolist() == [4, 3]
    assert repr(copy.deepcopy(weight)) == repr(pickle.loads(pickle.dumps(weight))) == repr(weight)
    assert weight.rename_(None).view(2, 1).names == (None, None)


def test_a_saved_tensor_that_is_overwritten_with_named_values_is_noticed():
    w, factor = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (w * factor).sum()
    factor += torch.ones(2, names=("A",))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


# Their results have no dim that corresponds to one of the input's.
NAMELESS_BY_DESIGN = re.compile(
    r"new_|\.new\(|dtype=x\.dtype|masked_select|numpy|from_dlpack"
    r"|^x @ y \(3,\)|linear\(x, y\) \(3,\)|^torch.diagonal\(x\)"
)


@pytest.mark.parametrize("family", [family for family, rows in TABLE.items() if rows])
def test_no_op_drops_or_misplaces_names_silently(family):
    faults = []
    for row in TABLE[family]:
        if not row.shapes or not row.shapes[0] or row.is_extra_form:
            continue
        dtype = "float64" if "float64" in row.dtypes else row.dtypes[-1]
        x, *rest = (
            torch.tensor(a).to(getattr(torch, dtype)) for a in row.data(dtype, "contiguous")
        )
        names = [f"dim{position}" for position in range(x.ndim)]
        outcomes = []
        for first in (x.clone(), x.clone().rename(*names)):
            torch.manual_seed(0)
            try:
                outcomes.append(tensors_in(row.run(torch, [first, *[t.clone() for t in rest]])))
            except Exception as error:
                outcomes.append(error)
        plain, named = outcomes
        if isinstance(named, Exception):
            is_about_names = re.search(r"rename\(None\)|duplicate names|dims \[", str(named))
            if not isinstance(plain, Exception) and not is_about_names:
                faults.append(f"{row} raised {named!r}")
            continue
        if repr([t.tolist() for t in plain]) != repr([t.tolist() for t in named]):
            faults.append(f"{row} gave other values")
        is_dropped = any(t.numel() > 1 for t in named) and not any(t.has_names() for t in named)
        if is_dropped and not NAMELESS_BY_DESIGN.search(str(row)):
            faults.append(f"{row} dropped the names")
    assert not faults, "\n".join(faults)


def test_set_keeps_the_names_and_takes_only_an_unnamed_source(x):
    assert x.set_(torch.ones(1, 1, 2)).names == ("A", "B", "C")
    assert x.tolist() == [[[1, 1]]]
    with pytest.raises(RuntimeError, match="Number of names"):
        x.set_(torch.ones(3))
    with pytest.raises(RuntimeError, match="not yet supported with named"):
        torch.ones(1).set_(x)


def test_a_named_tensor_that_stands_for_a_number_is_no_operand():
    one, x = torch.tensor([1], names=("G",)), torch.arange(8.0).view(2, 2, 2)
    assert x.flatten(one).shape == (2, 4)
    assert x.rename("N", None, None).flatten(one).names == ("N", None)
    assert torch.cat([x, x], one).names == (None, None, None)
    assert x.rename("N", "H", "W").round(decimals=one).names == ("N", "H", "W")
    assert torch.equal(x.diagonal_scatter(x[0, :, :1], one), x.diagonal_scatter(x[0, :, :1], 1))
    # Where it broadcasts, its name goes along.
    assert torch.linalg.pinv(x[0], one * 0.1).names == ("G", None, None)
    assert torch.nn.functional.gumbel_softmax(x, one * 0.5).names == (None, None, "G")


def test_assigning_under_false_writes_nothing_whatever_the_names():
    x = torch.zeros(2)
    x[False] = torch.ones(2, names=("C",))
    assert x.tolist() == [0, 0]
