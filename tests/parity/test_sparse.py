"""Sparse expressions give PyTorch's entries, text, gradients and error classes."""

import copy
import io
import pickle

import numpy as np
import pytest
import torch

import tensorlite

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SETUP = """
coo, csr = torch.sparse_coo_tensor, torch.sparse_csr_tensor
v = torch.tensor([1.0, -2.0, 3.0, 0.5], requires_grad=tracked)
d = torch.tensor([[0.0, 1.0, 2.0], [3.0, 0.0, -5.0]], requires_grad=tracked)
u = coo([[1, 0, 1, 1], [2, 0, 2, 0]], v, (2, 3))  # uncoalesced
c = u.coalesce()
o = coo([[0, 1], [1, 2]], v[:2], (2, 3), is_coalesced=True)  # overlaps with `c` in part
h = coo([[2, 0, 2]], d.T.contiguous(), (4, 2))  # hybrid
r = c.to_sparse_csr()
"""

# These are also run with `v` and `d` tracked.
DIFFERENTIABLE = """
u; c; h; h.coalesce(); c.values(); u.to_dense(); h.to_dense(); r.to_dense(); r.values()
d.to_sparse(); d.to_sparse(1); d.to_sparse_csr(); r.to_sparse(); u.to_sparse_csr()
u.clone(); u.double(); u.t(); c.t(); c.T; c.mT; c.transpose(0, 1); c.permute(1, 0)
u + u; c + c; u + c; c + o; u + o; o - u; c - c; h + h; torch.add(c, o, alpha=3); d + u; d - c
-u; u * 2; 2 * c; u / 4; h * 3; c * o; c.relu()
u @ d.T; torch.mm(c, d.T); d.T @ u; u @ d[0]; u.mv(d[1]); r @ d.T
torch.sparse.mm(u, d.T); torch.sparse.mm(r, d.T); torch.sparse.mm(c, o.t())
torch.sparse.addmm(d[:, :2], c, d.T, beta=2, alpha=3); torch.addmm(d[0, :2], c, d.T)
u.sum(); torch.sparse.sum(u); torch.sparse.sum(u, 0); torch.sparse.sum(u, [1])
torch.sparse.sum(h, 1); torch.sparse.softmax(u, 1); torch.sparse.log_softmax(c, 0)
"""
UNTRACKED = """
r; r.double(); u.int(); u.bool(); u.half(); u.to(torch.bfloat16); u.detach(); u.data; u.cpu()
u.type(); u.type(torch.int32); type(u); type(r); u.shape; u.size(1); u.dim(); u.numel(); len(u)
u.layout; r.layout; u.is_sparse; r.is_sparse; r.is_sparse_csr; u.is_contiguous(); f"{u}"
u._nnz(); r._nnz(); u._indices(); u._values(); c.indices(); r.crow_indices(); r.col_indices()
h.sparse_dim(); h.dense_dim(); r.sparse_dim(); d.sparse_dim(); d.dense_dim(); d.to_dense()
coo([[0, 3]], [1, 2]); coo([[0]], [1]); coo([[0]], 1.0); coo([[0.0, 1.0]], [True, False])
coo(size=(2, 3)); coo(size=(2, 3), dtype=torch.long); coo(torch.empty(2, 0), [], (2, 3))
coo([[0]], [1], (2,), dtype=torch.float64, requires_grad=True); coo(np.array([[1]]), np.ones(1))
coo([[0, 1], [2**31, 0]], [1, 2], (2**30, 2**32)).t(); torch.zeros(2, 3, layout=torch.sparse_coo)
torch.tensor(2.0).to_sparse(); torch.tensor(0.0).to_sparse(); torch.zeros(0, 3).to_sparse()
torch.tensor(2.0).to_sparse().to_dense(); torch.zeros(2, 3).to_sparse_csr(); u.bool().to_dense()
torch.arange(2000.0).to_sparse(); torch.eye(40).to_sparse_csr(); torch.eye(2)[None].to_sparse(2)
d.to_sparse(layout=torch.sparse_csr); d.to_sparse(layout=torch.strided); d.to_sparse_coo()
csr([0, 2, 2], [0, 4], [1, 2]); csr([0, 1], [0], [[1, 2]]); csr([0, 0], [], [], (1, 2))
csr(torch.tensor([0, 1]).int(), torch.tensor([0]).int(), [1]).crow_indices()
r + r; r + o.to_sparse_csr(); r + d; d + r; r * 2; r * d; r * r; -r; r.sum(); r.t().to_dense()
u * d; d * c; u * d[0]; u * u; u * c; u * torch.tensor(2.0); u.long() * 0.5; u.long() + u
u.abs(); u.sign(); u.tanh(); u.isnan(); u ** 2; u.square(); r.abs(); u.any()
u.div(2, rounding_mode="floor"); u.long() @ d.T.long(); u @ o.t(); d[:, 0] @ u; d.T @ r
u.sum(0); u.sum(1, keepdim=True); u.sum((0, 1)); h.sum(0); h.sum(1); u.int().sum(0)
r.sum(1, keepdim=True); torch.sparse.sum(u.int(), 0); torch.sparse.sum(u, dtype=torch.float64)
u[1]; u[1, 2]; u[:, 0]; h[2]; h[:, 1]; u.unsqueeze(0); h.unsqueeze(2); list(u)
torch.cat([u, c]); torch.cat([u, o], 1); u.index_select(0, torch.tensor([1, 0])).coalesce()
d.sparse_mask(o); torch.zeros_like(u); copy.deepcopy(u); pickle.loads(pickle.dumps(r))
u.mul_(2); u.div_(2); u.neg_(); u.add_(o); u.mul_(d); c.abs_(); u.t_(); u.zero_(); u.copy_(o)
d.add_(u); d.sub_(c, alpha=2); (u.mul_(2), v); (u.div_(2), v); (c.values().mul_(2), c)
"""
REFUSED = """
u.values(); u.indices(); r.indices(); r.coalesce(); r.is_coalesced(); c.crow_indices()
d.coalesce(); d.indices(); d.values(); d.crow_indices(); d.col_indices(); d.is_coalesced()
c + d; c + 1; c + o.t(); c / d; 2 / c; c ** 0; u.long().mul_(0.5); h.t(); u[2]; u.sum(2)
u.exp(); u.mean(); u.view(6); u == u; u[:1]; u.numpy(); u @ d; u @ d.T.double(); h @ d
d.to_sparse(0); d.to_sparse(3); u.to_sparse(1); d.sparse_mask(h)
coo([0, 1], [1, 2]); coo([[0, 1]], [1]); coo([[-1]], [1]); coo([[0]], [1], (2, 2))
coo([[0]], [[1, 2]], (2, 3)); coo([[0], [0]], [1], (2**40, 2**40))
coo([[2]], [1], (2,), check_invariants=True); coo([[0]], [1], requires_grad=True)
coo([[1, 0]], [1, 2], (2,), is_coalesced=True, check_invariants=True)
csr([0, 2], [1, 0], [1, 2], check_invariants=True); csr([1, 1], [0], [1], check_invariants=True)
csr([0, 1], [3], [1], (1, 2), check_invariants=True)
csr([0, 1], [0], [1], (2, 2), check_invariants=True)
"""


def each(table):
    lines = table.strip().splitlines()
    return pytest.mark.parametrize("code", [code for line in lines for code in line.split("; ")])


def run(library, code, tracked=False):
    scope = {"torch": library, "tracked": tracked, "np": np, "copy": copy, "pickle": pickle}
    exec(SETUP, scope)
    return eval(code, scope), scope


def facts(result):
    """The text shows the layout, entries, dtype and grad_fn, but not whether it is coalesced."""
    return repr(result), getattr(result, "is_sparse", False) is True and result.is_coalesced()


@each(DIFFERENTIABLE + UNTRACKED.lstrip())
def test_results(code):
    assert facts(run(tensorlite, code)[0]) == facts(run(torch, code)[0])


def gradients(library, code):
    result, scope = run(library, code, tracked=True)
    text, dense = repr(result), result.to_dense()
    (dense * library.arange(1, dense.numel() + 1).view(dense.shape)).sum().backward()
    return text, [None if scope[k].grad is None else scope[k].grad.to_dense() for k in "vd"]


@each(DIFFERENTIABLE)
def test_gradients(code):
    (our_text, ours), (their_text, theirs) = gradients(tensorlite, code), gradients(torch, code)
    assert our_text == their_text
    for our, their in zip(ours, theirs, strict=True):
        assert (our is None) == (their is None)
        if our is not None:
            np.testing.assert_allclose(our.numpy(), their.numpy(), atol=1e-5)


@each("torch.sparse.mm(s, d.T).sum(); torch.sparse.sum(s * 2); (s.to_dense() * d).sum()")
def test_a_sparse_leaf_gets_a_sparse_gradient(code):
    found = []
    for library in (tensorlite, torch):
        leaf, scope = run(library, "c.requires_grad_()")
        eval(code, {**scope, "s": leaf}).backward()
        found.append(repr(leaf.grad))
    assert found[0] == found[1]


@each(REFUSED)
def test_error_classes(code):
    with pytest.raises(Exception) as theirs:
        run(torch, code)
    with pytest.raises(theirs.type) as ours:
        run(tensorlite, code)
    assert ours.type is theirs.type


@pytest.mark.parametrize(("writer", "reader"), [(tensorlite, torch), (torch, tensorlite)])
@each("u; c; h; r; u.half(); coo(size=(2, 3))")
def test_files_go_both_ways(code, writer, reader):
    saved, file = run(writer, code)[0], io.BytesIO()
    writer.save(saved, file)
    assert facts(reader.load(io.BytesIO(file.getvalue()))) == facts(saved)
