"""Ops that add up many float32 terms stay within a few roundings of their float64 result."""

import numpy as np
import pytest

import tensorlite as torch

SHAPES = [(4, 60_000), (60_000, 4), (500, 500)]
SUMS = """x.sum(); x.sum(0); x.mean(1); x.var(0); x.std(1); x.norm(); x.norm(1, 0); x.cumsum(0);
x.logsumexp(0); x.nanmean(0); F.mse_loss(x, x * 0); F.l1_loss(x, x * 0); F.rms_norm(x, x.shape);
F.adaptive_avg_pool2d(x[None], 1); gradient(lambda b: x + b, x[0]);
gradient(lambda w: w.as_strided(x.shape, (0, 0)), x[0, :1]);
gradient(lambda b: F.layer_norm(x, x.shape[1:], None, b), x[0])"""
NORMS = """F.layer_norm(x, x.shape[1:]); F.layer_norm(x, x.shape); F.group_norm(x[None], 1);
F.batch_norm(x, None, None, training=True); F.batch_norm(x[None], None, None, training=True);
F.instance_norm(x[None])"""


def gradient(function, at):
    leaf = at.clone().requires_grad_()
    result = function(leaf)
    result.backward(torch.full(result.shape, 0.7, dtype=result.dtype))
    return leaf.grad


@pytest.mark.parametrize("code", [code.strip() for code in f"{SUMS};{NORMS}".split(";")])
def test_at_any_length_and_layout(code):
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        for numbers in (np.full(shape, 0.7, "f"), rng.normal(1000, 1, shape).astype("f")):
            x = torch.tensor(numbers)
            exact, *results = (
                eval(code, {"F": torch.nn.functional, "gradient": gradient, "x": given})
                for given in (x.double(), x, x.T.contiguous().T)
            )
            for result in results:
                assert (result - exact).abs().max() <= 2e-5 * max(exact.abs().max(), 1), shape
