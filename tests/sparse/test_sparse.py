"""Sparse ops against the same ops on dense tensors, and what keeps their indices safe."""

import copy
import io
import pickle
import sys
import tracemalloc

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._kernels import sparse as kernels
from tests.cuda import stand_in

coo, csr = torch.sparse_coo_tensor, torch.sparse_csr_tensor
SHAPE, NNZ = (4, 5), 9


def build(form, indices, values):
    if form == "hybrid":
        return coo(indices[:1], values[:, None] * torch.arange(1, 6), SHAPE)
    matrix = coo(indices, values, SHAPE)
    return {"uncoalesced": matrix, "coalesced": matrix.coalesce(), "csr": matrix.to_sparse_csr()}[
        form
    ]


def inputs(form):
    """Three dense leaves, and a function from them to two sparse tensors and a dense one."""
    torch.manual_seed(0)
    ours, theirs = (torch.stack([torch.randint(3, (NNZ,)), torch.randint(5, (NNZ,))]) for _ in "st")
    leaves = [torch.randn(size).double().requires_grad_() for size in (NNZ, NNZ, SHAPE)]
    return leaves, lambda a, b, d: (build(form, ours, a), build(form, theirs, b), d)


FOR_ALL = [
    "s + t", "s.sub(t, alpha=2)", "d + s", "d.clone().sub_(s)", "-s", "s * 3", "s / d[0, 0]",
    "s * t", "s * d", "d[0] * s", "s.tanh()", "s ** 2", "s.sum()", "s.sum(0)", "s.sum(-1, True)",
    "s[1]", "s[:, 2]", "s.index_select(1, torch.tensor([4, 0, 4]))", "s.clone().mul_(d)",
    "s.index_select(0, torch.tensor([2, 2, 3]))", "s.clone().add_(t)", "s.to_sparse()",
    "(d * d).to_sparse(1)",
]  # fmt: skip
FOR_MATRICES = [
    "s.t()", "s @ d.T", "d.T @ s", "s @ d[0]", "d[:, 0] @ s", "s @ t.t()",
    "torch.addmm(d[0, :4], s, d.T, beta=2, alpha=3)",
    "torch.cat([s.to_sparse(), t.to_sparse()], 1)",
]  # fmt: skip
CASES = [(form, code) for form in ("uncoalesced", "csr", "hybrid") for code in FOR_ALL]
CASES += [(form, code) for form in ("uncoalesced", "coalesced", "csr") for code in FOR_MATRICES]


@pytest.mark.parametrize(("form", "code"), CASES)
def test_values_and_two_derivatives_match_the_dense_op(form, code):
    leaves, operands = inputs(form)
    outcomes = []
    for prepare in (lambda x: x, lambda x: x.to_dense()):
        scope = dict(zip("std", map(prepare, operands(*leaves)), strict=True))
        result = eval(code, {"torch": torch, **scope}).to_dense()
        options = {"create_graph": True, "materialize_grads": True}
        first = torch.autograd.grad(result.sin().sum(), leaves, **options)
        second = torch.autograd.grad(sum(g.square().sum() for g in first), leaves, **options)
        outcomes.append([result, *first, *second])
    torch.testing.assert_close(*outcomes)


@pytest.mark.parametrize("code", FOR_ALL + FOR_MATRICES)
def test_cuda_gives_the_values_and_gradients_of_the_cpu(code, monkeypatch):
    if not torch.cuda.is_available():
        monkeypatch.setitem(sys.modules, "cupy", stand_in.cupy)
    leaves, operands = inputs("uncoalesced")
    outcomes = []
    for device in ("cpu", "cuda"):
        scope = dict(zip("std", (x.to(device) for x in operands(*leaves)), strict=True))
        result = eval(code, {"torch": torch, **scope}).to_dense()
        assert result.device.type == device
        gradients = torch.autograd.grad(result.sin().sum(), leaves, materialize_grads=True)
        outcomes.append([result.cpu(), *gradients])
    torch.testing.assert_close(*outcomes)


def test_duplicates_add_up_and_each_gets_the_whole_gradient():
    values = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
    dense = coo([[2, 0, 2]], values).to_dense()
    dense.backward(torch.tensor([10.0, 20.0, 30.0]))
    assert (dense.tolist(), values.grad.tolist()) == ([2, 0, 4], [30, 10, 30])


def test_softmax_leaves_out_what_is_not_stored():
    (values, *_), operands = inputs("uncoalesced")

    def softmax(values):
        return torch.sparse.softmax(operands(values, values, None)[0], 1).to_dense()

    dense = operands(values, values, None)[0].to_dense()
    expected = dense.masked_fill(dense == 0, -torch.inf).softmax(1).nan_to_num()
    torch.testing.assert_close(softmax(values), expected)
    assert torch.autograd.gradcheck(softmax, values)


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr])
def test_a_sparse_leaf_accumulates_a_sparse_gradient_and_takes_a_step(layout):
    leaf = torch.eye(2).to_sparse(layout=layout).requires_grad_()
    for _ in range(2):
        (leaf @ torch.tensor([[1.0], [5.0]])).sum().backward()
    assert (leaf.grad.layout, leaf.grad.values().tolist()) == (layout, [2, 10])
    with pytest.raises(RuntimeError, match="leaf Variable"):
        leaf *= 2
    with torch.no_grad():
        leaf -= 0.5 * leaf.grad
    assert (leaf.values().tolist(), leaf.grad.zero_()._nnz()) == ([0, -4], 0)


def test_values_that_change_before_backward_are_noticed():
    matrix, x = torch.eye(2).to_sparse(), torch.ones(2, 1, requires_grad=True)
    loss = (matrix @ x).sum()
    matrix /= 2
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_scaling_in_place_spares_the_tensor_that_the_values_came_from():
    weights = torch.ones(2)
    matrix = coo([[0, 1]], weights)
    matrix *= 3
    assert (matrix.to_dense().tolist(), weights.tolist()) == ([3, 3], [1, 1])


def test_no_write_reaches_the_indices():
    indices = torch.tensor([[0, 1], [1, 0]])
    matrix = coo(indices, [1, 2], is_coalesced=True)
    compressed = matrix.to_sparse_csr()
    for part in (indices, matrix.indices(), compressed.crow_indices(), compressed.col_indices()):
        part.fill_(99)
    matrix.values().resize_(1)
    assert matrix.to_dense().tolist() == compressed.to_dense().tolist() == [[0, 1], [2, 0]]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("coo([[2]], [1], (2,), check_invariants=False)", "size is 2 but found index 2"),
        ("coo([[-1]], [1], (2,))", "negative index -1"),
        ("coo([[0, 1]], [1])", "same nnz"),
        ("coo([[1, 1]], [1, 2], is_coalesced=True)", "cannot set is_coalesced"),
        ("coo(size=(-1, 2))", "negative dimension"),
        ("coo([[2**32], [2**32]], [1])", "overflow"),
        ("coo(size=(2**40, 1)) @ coo(size=(1, 2**40))", "overflow"),
        ("coo(size=(2**30, 2**30)).to_dense()", "allocate"),
        ("coo(size=(2**60, 1)).to_sparse_csr().crow_indices()", "allocate"),
        ("coo(size=(2**61, 1)) @ torch.ones(1, 16)", "allocate"),
        ("csr([0, 2, 1, 2], [0, 1], [1, 2])", "never decrease"),
        ("csr([0, 1], [0, 1], [1, 2])", "end at nnz"),
        ("csr([0, 2], [1, 1], [1, 2])", "sorted and distinct"),
        ("csr([0, 1], [2], [1], (1, 2))", "found index 2"),
        ("csr([0, 1], [0], [1], (3, 2))", "one more item"),
        ("csr([0.0, 1.0], [0], [1])", "int32 or int64"),
        ("torch.eye(2).to_sparse() + torch.eye(2).to_sparse(1)", "number of sparse dims"),
        ("torch.eye(2).to_sparse().softmax(0)", r"softmax .* to_dense\(\)"),
        ("torch.eye(2).indices()", "expected sparse coordinate"),
    ],
)
def test_refusals(code, message):
    with pytest.raises(RuntimeError, match=message):
        eval(code)


def test_coordinates_near_the_64_bit_limit_stay_apart():
    last = 2**31 - 1
    matrix = coo([[last, 0, last, last], [last, 1, 0, last]], [1, 2, 3, 4]).coalesce()
    assert matrix.indices().tolist() == [[0, last, last], [1, 0, last]]
    assert (matrix + matrix.t()).coalesce().values().tolist() == [2, 3, 2, 3, 10]


def test_a_product_and_its_gradients_never_make_the_matrix_dense():
    size = 20_000  # the dense matrix would take 1.6 GB
    values, x = torch.ones(3, requires_grad=True), torch.ones(size, 2, requires_grad=True)
    tracemalloc.start()
    try:
        matrix = coo([[0, 5, size - 1], [7, 7, 0]], values, (size, size))
        (((matrix + matrix.t()) @ x).sum() + matrix.sum()).backward()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5_000_000
    assert (values.grad.tolist(), x.grad[7].tolist()) == ([5, 5, 5], [2, 2])


def test_products_in_many_blocks(monkeypatch):
    monkeypatch.setattr(kernels, "_SCRATCH_SIZE", 40)
    rng = np.random.default_rng(0)
    indices = rng.integers(0, 30, (2, 400))
    indices[0, :100] = 7  # a row that is longer than a block
    values = torch.tensor(rng.normal(size=400), requires_grad=True)
    x = torch.tensor(rng.normal(size=(40, 3)), requires_grad=True)
    outcomes = []
    for matrix in (coo(indices, values, (35, 40)), coo(indices, values, (35, 40)).to_dense()):
        result = matrix @ x
        outcomes.append([result, *torch.autograd.grad(result.sin().sum(), [values, x])])
    torch.testing.assert_close(*outcomes)


def through_a_file(value):
    file = io.BytesIO()
    torch.save(value, file)
    return torch.load(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("form", ["uncoalesced", "hybrid", "csr"])
@pytest.mark.parametrize(
    "carry", [copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s)), through_a_file]
)
def test_a_copy_prints_the_same_and_shares_nothing(form, carry):
    leaves, operands = inputs(form)
    original = operands(*leaves)[0].detach().requires_grad_()
    text, twin = repr(original), carry(original)
    assert repr(twin) == text
    twin.data.neg_()
    assert repr(original) == text != repr(twin)


def test_a_module_keeps_a_sparse_buffer():
    first, second = torch.nn.Module(), torch.nn.Module()
    first.register_buffer("links", torch.eye(2).to_sparse())
    second.register_buffer("links", coo(size=(2, 2)))
    second.double().load_state_dict(first.state_dict())
    assert repr(second.links) == repr(first.links.double())


def test_the_spellings_of_older_graph_lessons():
    with torch.sparse.check_sparse_tensor_invariants(False):
        links = torch.sparse.FloatTensor([[0, 1], [1, 0]], [2, 3], torch.Size([2, 2]))
        with pytest.raises(RuntimeError, match="size is inconsistent"):
            torch.sparse.FloatTensor([[2]], [1], (2,))
    assert (links.dtype, links.to_dense().tolist()) == (torch.float32, [[0, 2], [3, 0]])
    assert torch.spmm(links, torch.ones(2, 1)).tolist() == [[2], [3]]


def test_stacked_sparse_tensors_stay_sparse():
    parts = [torch.eye(2), torch.ones(2, 2).triu(1)]
    stacked = torch.stack([part.to_sparse() for part in parts], dim=-1)
    assert stacked._nnz() == 3
    assert torch.equal(stacked.to_dense(), torch.stack(parts, dim=-1))
