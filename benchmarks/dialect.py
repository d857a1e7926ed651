"""Small ops in the Candle dialect, each beside the same op in the PyTorch front end."""

from collections.abc import Callable

import tensorlite as torch
from tensorlite.candle import DType, Tensor, from_torch

a, b = torch.arange(64.0).view(8, 8).clone() / 64, torch.ones(8, 8)
row, ids, picks = torch.ones(8), torch.tensor([5, 0, 3]), torch.arange(64).view(8, 8) % 5
mask, rows, numbers = a < 0.5, torch.ones(3, 8), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
ca, cb, crow, cids, cpicks, crows = map(from_torch, (a, b, row, ids, picks, rows))
cmask, F32, F64 = ca.lt(0.5), DType.F32, DType.F64

# Each name has the dialect's call, then the front end's.
PAIRS: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
    "from lists": (lambda: Tensor.new(numbers), lambda: torch.tensor(numbers)),
    "zeros": (lambda: Tensor.zeros((8, 8), F32), lambda: torch.zeros(8, 8)),
    "ones": (lambda: Tensor.ones((8, 8), F32), lambda: torch.ones(8, 8)),
    "full": (lambda: Tensor.full(2.0, (8, 8)), lambda: torch.full((8, 8), 2.0)),
    "zeros like": (lambda: ca.zeros_like(), lambda: torch.zeros_like(a)),
    "arange": (lambda: Tensor.arange(0, 64), lambda: torch.arange(0, 64)),
    "arange of floats": (lambda: Tensor.arange(0.0, 64.0), lambda: torch.arange(0.0, 64.0)),
    "randn": (lambda: Tensor.randn(0.0, 1.0, (8, 8)), lambda: torch.randn(8, 8)),
    "add": (lambda: ca + cb, lambda: a + b),
    "broadcast add": (lambda: ca.broadcast_add(crow), lambda: a + row),
    "times a number": (lambda: ca * 2.0, lambda: a * 2.0),
    "plus a number": (lambda: ca + 2.0, lambda: a + 2.0),
    "exp": (lambda: ca.exp(), lambda: a.exp()),
    "sqrt": (lambda: ca.sqrt(), lambda: a.sqrt()),
    "relu": (lambda: ca.relu(), lambda: a.relu()),
    "maximum": (lambda: ca.maximum(cb), lambda: a.maximum(b)),
    "clamp": (lambda: ca.clamp(0.25, 0.5), lambda: a.clamp(0.25, 0.5)),
    "compare": (lambda: ca.lt(cb), lambda: a.lt(b)),
    "broadcast compare": (lambda: ca.broadcast_lt(crow), lambda: a.lt(row)),
    "where": (lambda: cmask.where_cond(ca, cb), lambda: torch.where(mask, a, b)),
    "transpose": (lambda: ca.transpose(0, 1), lambda: a.transpose(0, 1)),
    "reshape": (lambda: ca.reshape((4, 16)), lambda: a.reshape((4, 16))),
    "unsqueeze": (lambda: ca.unsqueeze(0), lambda: a.unsqueeze(0)),
    "permute": (lambda: ca.permute((1, 0)), lambda: a.permute((1, 0))),
    "expand": (lambda: crow.expand((8, 8)), lambda: row.expand((8, 8))),
    "narrow": (lambda: ca.narrow(1, 2, 4), lambda: a.narrow(1, 2, 4)),
    "row": (lambda: ca[3], lambda: a[3]),
    "columns": (lambda: ca[:, 2:6], lambda: a[:, 2:6]),
    "sum": (lambda: ca.sum(1), lambda: a.sum(1)),
    "sum of all": (lambda: ca.sum_all(), lambda: a.sum()),
    "mean": (lambda: ca.mean(1), lambda: a.mean(1)),
    "mean of all": (lambda: ca.mean_all(), lambda: a.mean()),
    "max": (lambda: ca.max(1), lambda: a.amax(1)),
    "max of all": (lambda: ca.max_all(), lambda: a.max()),
    "argmax": (lambda: ca.argmax(1), lambda: a.argmax(1)),
    "matmul": (lambda: ca.matmul(cb), lambda: a.matmul(b)),
    "matrix by vector": (lambda: ca.mv(crow), lambda: a.mv(row)),
    "cast": (lambda: ca.to_dtype(F64), lambda: a.to(torch.float64)),
    "cat": (lambda: Tensor.cat([ca, cb], 0), lambda: torch.cat([a, b], 0)),
    "stack": (lambda: Tensor.stack([ca, cb], 0), lambda: torch.stack([a, b], 0)),
    "flip": (lambda: ca.flip([1]), lambda: a.flip([1])),
    "index select": (lambda: ca.index_select(cids, 0), lambda: a.index_select(0, ids)),
    "gather": (lambda: ca.gather(cpicks, 1), lambda: a.gather(1, picks)),
    "scatter": (lambda: ca.scatter(cpicks, cb, 1), lambda: a.scatter(1, picks, b)),
    "index add": (lambda: ca.index_add(cids, crows, 0), lambda: a.index_add(0, ids, rows)),
}
