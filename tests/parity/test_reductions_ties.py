"""Which index wins a tie, on random lines that are full of ties."""

import numpy as np
import pytest
import torch

import tensorlite

CALLS = [
    lambda x, k: x.sort(),
    lambda x, k: x.sort(descending=True),
    lambda x, k: x.topk(k),
    lambda x, k: x.topk(k, largest=False, sorted=False),
    lambda x, k: x.topk(k % 4),
    lambda x, k: x.kthvalue(k),
    lambda x, k: x.median(-1),
    lambda x, k: x.mode(),
    lambda x, k: x.cummin(-1),
]


@pytest.mark.parametrize("length", [3, 5, 16, 17, 70, 300, 1000])
@pytest.mark.parametrize("distinct", [2, 7, 100])
def test_indexes_match(length, distinct):
    rng = np.random.default_rng([length, distinct])
    for _ in range(10):
        lines = rng.integers(0, distinct, (3, length)).astype(np.float32)
        k = int(rng.integers(1, length + 1))
        for number, call in enumerate(CALLS):
            ours, theirs = (call(library.tensor(lines), k) for library in (tensorlite, torch))
            assert ours.indices.tolist() == theirs.indices.tolist(), f"call {number}, k = {k}"
