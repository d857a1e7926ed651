"""A script for Pyodide: the shared cells, the alias, and what a 32-bit `intp` would get wrong."""

import contextlib
import errno
import io
import sys

import numpy as np

import tensorlite
from tests.cases.cells import CASES, check_cell

assert sys.platform == "emscripten" and np.dtype(np.intp).itemsize == 4
assert "site-packages" in tensorlite.__file__

tensorlite.install_as_torch()
import torch  # noqa: E402
from torch.utils.data import DataLoader  # noqa: E402

failures = []
for case in CASES:
    if case["topic"] == "threads":  # Pyodide has none.
        continue
    # Emscripten gives a missing file another number than Linux does.
    case["expect"] = case["expect"].replace("[Errno 2]", f"[Errno {errno.ENOENT}]")
    try:
        check_cell(
            case, vars(torch.candle) if case["id"].startswith("candle") else {"torch": torch}
        )
    except Exception as error:
        failures.append(f"{case['id']}: {error!r}")

# Cut to 32 bits, this index would be 1.
BIG = 2**32 + 1
x, far = torch.arange(4.0), torch.tensor([BIG])
for code in [
    "x[BIG]",
    "x[far]",
    "x[[BIG]]",
    "x.clone().__setitem__(far, 0)",
    "x.index_select(0, far)",
    "x.gather(0, far)",
    "x.take(far)",
    "x.scatter(0, far, 1.0)",
    "x.scatter_add(0, far, x)",
    "x.index_add(0, far, x[:1])",
    "x.index_copy(0, far, x[:1])",
    "x.index_fill(0, far, 1.0)",
    "x.index_put((far,), x[:1], accumulate=True)",
    "torch.nn.functional.embedding(far, x[:, None])",
    "torch.nn.functional.one_hot(far, 4)",
    "torch.nn.functional.cross_entropy(x[None], far)",
    "torch.sparse_coo_tensor(far[None], x[:1], (4,)).to_dense()",
]:
    with contextlib.suppress(IndexError, RuntimeError):
        failures.append(f"{code} gave {eval(code)}")

small, large = torch.tensor([2**31 - 1] * 2, dtype=torch.int32), torch.tensor([1, BIG])
for code, wanted in {
    "small.sum()": 2**32 - 2,
    "small.cumsum(0)": [2**31 - 1, 2**32 - 2],
    "small.prod()": (2**31 - 1) ** 2,
    "small.diag().trace()": 2**32 - 2,
    "large + BIG": [BIG + 1, 2 * BIG],
    "large * torch.tensor([True, True])": [1, BIG],
    "torch.tensor([True]) * BIG": [BIG],
    "large @ torch.tensor([1, 2])": 2 * BIG + 1,
    "large.unique()": [1, BIG],
    "large.double().long()": [1, BIG],
    "torch.arange(BIG, BIG + 2)": [BIG, BIG + 1],
    "torch.full((1,), BIG)": [BIG],
    "torch.where(large > 1, BIG, 0)": [0, BIG],
    "torch.randint(BIG, BIG + 1, (1,))": [BIG],
    "torch.searchsorted(large, far)": [1],
    "x[1:BIG]": [1, 2, 3],
    "x.roll(BIG + 1)": [2, 3, 0, 1],
}.items():
    try:
        assert (got := eval(code).tolist()) == wanted, got
    except Exception as error:
        failures.append(f"{code}: {error!r}")

# Freed recursively, a long graph overflows the JavaScript stack, which ends Python.
factor = torch.ones(1, requires_grad=True)
for step in (lambda y: y + 1, lambda y: y * factor, lambda y: torch.cat([y, y]).unbind()[0][None]):
    y = factor
    for _ in range(5000):
        y = step(y)
    del y

# There are no threads or processes to give.
torch.set_num_threads(4)
assert (torch.ones(2**21) * 2).sum().item() == 2**22
assert [batch.tolist() for batch in DataLoader(range(4), 2, num_workers=2)] == [[0, 1], [2, 3]]

file = io.BytesIO()
torch.save(large, file)
assert torch.load(io.BytesIO(file.getvalue())).tolist() == [1, BIG]

if failures:
    sys.exit("\n".join(failures))
print(len(CASES), "cells")
