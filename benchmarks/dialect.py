"""Small ops in the Candle dialect, each beside the same op in the PyTorch front end."""

from collections.abc import Callable

import tensorlite as torch
from tensorlite import candle

a, b = torch.arange(64.0).view(8, 8).clone() / 64, torch.ones(8, 8)
row, ids = torch.ones(8), torch.tensor([5, 0, 3])
ca, cb, crow, cids = map(candle.from_torch, (a, b, row, ids))

# Each name has the dialect's call, then the front end's.
PAIRS: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
    "add": (lambda: ca + cb, lambda: a + b),
    "broadcast add": (lambda: ca.broadcast_add(crow), lambda: a + row),
    "times a number": (lambda: ca * 2.0, lambda: a * 2.0),
    "exp": (lambda: ca.exp(), lambda: a.exp()),
    "compare": (lambda: ca.lt(cb), lambda: a.lt(b)),
    "transpose": (lambda: ca.transpose(0, 1), lambda: a.transpose(0, 1)),
    "reshape": (lambda: ca.reshape((4, 16)), lambda: a.reshape((4, 16))),
    "narrow": (lambda: ca.narrow(1, 2, 4), lambda: a.narrow(1, 2, 4)),
    "row": (lambda: ca[3], lambda: a[3]),
    "sum": (lambda: ca.sum(1), lambda: a.sum(1)),
    "argmax": (lambda: ca.argmax(1), lambda: a.argmax(1)),
    "matmul": (lambda: ca.matmul(cb), lambda: a.matmul(b)),
    "cast": (lambda: ca.to_dtype(candle.DType.F64), lambda: a.to(torch.float64)),
    "cat": (lambda: candle.Tensor.cat([ca, cb], 0), lambda: torch.cat([a, b], 0)),
    "index select": (lambda: ca.index_select(cids, 0), lambda: a.index_select(0, ids)),
}
