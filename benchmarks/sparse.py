"""A million-row sparse matrix times a few dense columns."""

import timeit
from collections.abc import Iterator

from .measure import print_table, run_process

SETUP = """
import numpy as np
import {library} as torch

size, nnz, rng = 1_000_000, 5_000_000, np.random.default_rng(0)
indices = torch.from_numpy(rng.integers(0, size, (2, nnz)))
values = torch.from_numpy(rng.random(nnz, np.float32))
dense = torch.from_numpy(rng.random((size, 16), np.float32))

def build():
    return torch.sparse_coo_tensor(indices, values, (size, size), check_invariants=True)
"""
# A fresh matrix has to sort its entries by row. One that is used again has kept that order.
CASES = {
    "a fresh matrix, entries in random order": "matrix = build()",
    "the same matrix again": "matrix = build(); torch.sparse.mm(matrix, dense)",
    "a fresh coalesced matrix": "matrix = build().coalesce()",
}
PRODUCT = "torch.sparse.mm(matrix, dense)"
LIBRARIES = ("tensorlite", "torch")
ROUNDS = 3


def _rows() -> Iterator[list[str | float]]:
    setups = [SETUP.format(library=library) for library in LIBRARIES]
    for name, prepare in CASES.items():
        times = [min(timeit.repeat(PRODUCT, s + prepare, number=1, repeat=ROUNDS)) for s in setups]
        peaks = [run_process(f"{setup}{prepare}; {PRODUCT}")[1] for setup in setups]
        yield [name, times[0] * 1e3, times[1] * 1e3, times[0] / times[1], *peaks]


def sparse() -> None:
    header = [
        "",
        "tensorlite, ms",
        "PyTorch, ms",
        "ratio",
        "tensorlite, peak MB",
        "PyTorch, peak MB",
    ]
    print_table(
        "COO 1,000,000 x 1,000,000 with 5,000,000 entries, times 16 columns", header, _rows()
    )
