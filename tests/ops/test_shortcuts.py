"""A short cut gives the bits of the full path, which a tracked tensor takes, on its own storage."""

import random

import numpy as np
import pytest

import tensorlite as torch

CALLS = [
    "x + y", "x - y", "x * y", "x / y", "x < y", "x * 0.1", "3 + x", "x / 7", "x ** 2", "x.relu()",
    "x.exp()", "x.clamp(-0.3, 1)", "torch.where(x > 0, x, -x)", "x.clone()", "x.double()",
    "x.half()", "x.long()", "x.sum()", "x.sum(0)", "x.sum(-1, True)", "x.mean()", "x.mean(-1)",
    "x.max()", "x.min()", "x.argmax(-1)", "x.flatten(0, -1)[None] @ x.view(-1, 1)",
]  # fmt: skip


@pytest.mark.parametrize("code", CALLS)
def test_untracked_and_tracked_calls_agree(code):
    rng = random.Random(code)
    torch.manual_seed(0)
    for _ in range(40):
        shape = [rng.randint(1, 9) for _ in range(rng.randint(1, 4))]
        dtype = rng.choice([torch.float32, torch.float64])
        x, y = (torch.randn([rng.choice([1, n, n]) for n in shape], dtype=dtype) for _ in "xy")
        x.view(-1)[0] = rng.choice([0.5, 0.5, -0.0, float("nan"), float("inf"), 1e30])
        quick = eval(code, {"torch": torch, "x": x, "y": y})
        full = eval(code, {"torch": torch, "x": x.clone().requires_grad_(), "y": y}).detach()
        assert (quick.dtype, quick.shape) == (full.dtype, full.shape)
        np.testing.assert_array_equal(quick.numpy(), full.numpy())
        quick.view(-1).zero_()  # through the storage, which must be the window's own memory
        assert not quick.any()
