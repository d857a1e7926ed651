import pytest

import tensorlite as torch
from tensorlite.optim.lr_scheduler import CyclicLR, OneCycleLR


def follow(make, steps):
    optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=9.0)
    scheduler, seen = make(optimizer), []
    for _ in range(steps):
        seen += optimizer.param_groups[0]["lr"], optimizer.param_groups[0]["momentum"]
        optimizer.step()
        scheduler.step()
    return seen[::2], seen[1::2]


def test_one_cycle_rises_and_falls_once():
    def make(optimizer):
        return OneCycleLR(optimizer, 1, 5, pct_start=0.6, anneal_strategy="linear", div_factor=5)

    rates, momentums = follow(make, 5)
    assert rates == pytest.approx([0.2, 0.6, 1, 0.50001, 0.00002])
    assert momentums == pytest.approx([0.95, 0.9, 0.85, 0.9, 0.95])
    with pytest.raises(ValueError, match="Tried to step 6 times"):
        follow(make, 6)


def test_cyclic_peaks_can_halve():
    rates, _ = follow(lambda optimizer: CyclicLR(optimizer, 1, 5, 2, mode="triangular2"), 8)
    assert rates == pytest.approx([1, 3, 5, 3, 1, 2, 3, 2])


def test_radam_starts_with_plain_momentum():
    w = torch.tensor([1.0, 100.0], requires_grad=True)
    (w * w).sum().backward()
    torch.optim.RAdam([w], lr=0.25).step()
    assert w.tolist() == pytest.approx([0.5, 50])


def test_lbfgs_finds_the_bottom_of_rosenbrocks_valley():
    w = torch.tensor([-1.2, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([w], max_iter=60, line_search_fn="strong_wolfe")

    def closure():
        optimizer.zero_grad()
        loss = 100 * (w[1] - w[0] ** 2) ** 2 + (1 - w[0]) ** 2
        loss.backward()
        return loss

    assert optimizer.step(closure).item() == pytest.approx(24.2)
    assert w.tolist() == pytest.approx([1, 1], abs=1e-4)
