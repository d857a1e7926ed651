"""Schedules that go by the epoch.

Most find each rate from the one before, so that several can act on one optimiser. Lessons print
rates in full, so the order of the arithmetic matters down to the last digit.
"""

# ruff: noqa: N803 (T_max and its like are PyTorch's names)

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any

from ._scheduler import BuiltInScheduler
from .optimizer import Optimizer


class _ByFactor(BuiltInScheduler):
    """A schedule that multiplies every group's rate by the same number."""

    def _change_(self, epoch: int) -> float:
        """This epoch's rate over that of the epoch before."""
        raise NotImplementedError

    def _total_change_(self, epoch: int) -> float:
        """This epoch's rate over the base rate."""
        raise NotImplementedError

    def get_lr(self) -> list[float]:
        self._warn_outside_step_()
        change = self._change_(self.last_epoch)
        return [rate * change for rate in self._rates_()]

    def _get_closed_form_lr(self) -> list[float]:
        return [rate * self._total_change_(self.last_epoch) for rate in self.base_lrs]


class StepLR(_ByFactor, torch_module="lr_scheduler"):
    """Multiply the rate by `gamma` every `step_size` epochs.

    >>> optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=1.0)
    >>> scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
    >>> for epoch in range(5):
    ...     print(scheduler.get_last_lr(), end="")
    ...     optimizer.step()
    ...     scheduler.step()
    [1.0][1.0][0.5][0.5][0.25]
    """

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        if step_size <= 0:
            raise ValueError(f"step_size must be positive, but got {step_size}")
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _change_(self, epoch: int) -> float:
        return self.gamma if epoch and epoch % self.step_size == 0 else 1

    def _total_change_(self, epoch: int) -> float:
        return self.gamma ** (epoch // self.step_size)


class MultiStepLR(_ByFactor, torch_module="lr_scheduler"):
    """Multiply the rate by `gamma` at each of the epochs in `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _change_(self, epoch: int) -> float:
        return self.gamma ** self.milestones[epoch] if epoch in self.milestones else 1

    def _total_change_(self, epoch: int) -> float:
        return self.gamma ** sum(milestone <= epoch for milestone in self.milestones.elements())


class ExponentialLR(_ByFactor, torch_module="lr_scheduler"):
    """Multiply the rate by `gamma` every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _change_(self, epoch: int) -> float:
        return 1 if self._is_initial else self.gamma

    def _total_change_(self, epoch: int) -> float:
        return self.gamma**epoch


class ConstantLR(_ByFactor, torch_module="lr_scheduler"):
    """Scale the rate by `factor` for the first `total_iters` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not 0 <= factor <= 1:
            raise ValueError("Constant multiplicative factor expected to be between 0 and 1.")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _change_(self, epoch: int) -> float:
        if epoch == 0:
            return self.factor
        return 1 / self.factor if epoch == self.total_iters else 1

    def _total_change_(self, epoch: int) -> float:
        return self.factor + (epoch >= self.total_iters) * (1 - self.factor)


class LinearLR(_ByFactor, torch_module="lr_scheduler"):
    """Scale the rate by a factor that goes evenly from `start_factor` to `end_factor`."""

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not 0 < start_factor <= 1:
            raise ValueError(
                "Starting multiplicative factor expected to be greater than 0 and less or equal "
                "to 1."
            )
        if not 0 <= end_factor <= 1:
            raise ValueError("Ending multiplicative factor expected to be between 0 and 1.")
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _change_(self, epoch: int) -> float:
        if epoch == 0:
            return self.start_factor
        if self._is_initial or epoch > self.total_iters:
            return 1
        rise = self.end_factor - self.start_factor
        return 1 + rise / (self.total_iters * self.start_factor + (epoch - 1) * rise)

    def _total_change_(self, epoch: int) -> float:
        rise = self.end_factor - self.start_factor
        return self.start_factor + rise * min(epoch, self.total_iters) / self.total_iters


class PolynomialLR(_ByFactor, torch_module="lr_scheduler"):
    """Scale the rate by `(1 - epoch / total_iters) ** power`, until it is 0."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _left_(self, epoch: int) -> float:
        return 1 - min(epoch, self.total_iters) / self.total_iters

    def _change_(self, epoch: int) -> float:
        if self._is_initial or epoch > self.total_iters:
            return 1
        return math.pow(self._left_(epoch) / self._left_(epoch - 1), self.power)

    def _total_change_(self, epoch: int) -> float:
        return math.pow(self._left_(epoch), self.power)


class _ByFunction(BuiltInScheduler):
    """A schedule that asks the user's function of the epoch for a factor."""

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self._attach_(optimizer)
        groups = len(optimizer.param_groups)
        self.lr_lambdas = [lr_lambda] * groups if callable(lr_lambda) else list(lr_lambda)
        if len(self.lr_lambdas) != groups:
            raise ValueError(f"Expected {groups} lr_lambdas, but got {len(self.lr_lambdas)}")
        super().__init__(optimizer, last_epoch)

    def _scaled_(self, rates: list[float]) -> list[float]:
        pairs = zip(rates, self.lr_lambdas, strict=True)
        return [rate * factor(self.last_epoch) for rate, factor in pairs]

    def state_dict(self) -> dict[str, Any]:
        """The state. It holds no functions, but it holds the attributes of callable objects."""
        state = super().state_dict()
        del state["lr_lambdas"]
        return state | {
            "lr_lambdas": [
                None if isinstance(factor, FunctionType) else dict(getattr(factor, "__dict__", {}))
                for factor in self.lr_lambdas
            ]
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Carry on from a `state_dict`, with the functions that this scheduler was given."""
        for factor, attributes in zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True):
            if attributes:
                vars(factor).update(attributes)
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})


class LambdaLR(_ByFunction, torch_module="lr_scheduler"):
    """Set the rate to the base rate times `lr_lambda(epoch)`. A list has one for each group."""

    def get_lr(self) -> list[float]:
        self._warn_outside_step_()
        return self._scaled_(self.base_lrs)


class MultiplicativeLR(_ByFunction, torch_module="lr_scheduler"):
    """Multiply the rate by `lr_lambda(epoch)` every epoch. A list has one for each group."""

    def get_lr(self) -> list[float]:
        self._warn_outside_step_()
        return self._rates_() if self._is_initial else self._scaled_(self._rates_())


def _wave(time: float, span: float) -> float:
    """Half a cosine wave: 2 at time 0, and 0 at `span`."""
    return 1 + math.cos(math.pi * time / span)


class CosineAnnealingLR(BuiltInScheduler, torch_module="lr_scheduler"):
    """Lower the rate to `eta_min` along half a cosine wave, over `T_max` epochs."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        self._warn_outside_step_()
        epoch, span, floor = self.last_epoch, self.T_max, self.eta_min
        if self._is_initial:
            return self._rates_()
        if self._step_count == 1 and epoch > 0:
            return self._get_closed_form_lr()
        if (epoch - 1 - span) % (2 * span) == 0:  # no ratio leads out of the trough
            rise = 1 - math.cos(math.pi / span)
            pairs = zip(self._rates_(), self.base_lrs, strict=True)
            return [rate + (base - floor) * rise / 2 for rate, base in pairs]
        ratio = _wave(epoch, span) / _wave(epoch - 1, span)
        return [ratio * (rate - floor) + floor for rate in self._rates_()]

    def _get_closed_form_lr(self) -> list[float]:
        wave, floor = _wave(self.last_epoch, self.T_max), self.eta_min
        return [floor + (base - floor) * wave / 2 for base in self.base_lrs]


class CosineAnnealingWarmRestarts(BuiltInScheduler, torch_module="lr_scheduler"):
    """Cosine annealing over `T_0` epochs, again and again, each time `T_mult` times as long."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        if not isinstance(T_0, int) or T_0 <= 0:
            raise ValueError(f"Expected positive integer T_0, but got {T_0}")
        if not isinstance(T_mult, int) or T_mult < 1:
            raise ValueError(f"Expected integer T_mult >= 1, but got {T_mult}")
        self.T_0 = self.T_i = T_0  # T_i is the length of this cycle, and T_cur the time into it
        self.T_mult, self.eta_min = T_mult, eta_min
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        self._warn_outside_step_()
        wave, floor = _wave(self.T_cur, self.T_i), self.eta_min
        return [floor + (base - floor) * wave / 2 for base in self.base_lrs]

    def step(self, epoch: float | None = None) -> None:
        """Move on by one epoch, or jump to `epoch`, which may have a fraction."""
        self._move_to_(epoch)

    def _move_to_(self, epoch: float | None) -> None:
        if epoch is None:
            epoch = self.last_epoch + 1
            self.T_cur = self.T_cur + 1 if self.last_epoch >= 0 else 0
            if self.T_cur >= self.T_i:
                self.T_cur %= self.T_i
                self.T_i *= self.T_mult
        elif epoch < 0:
            raise ValueError(f"Expected non-negative epoch, but got {epoch}")
        else:
            start, self.T_i = 0, self.T_0
            while start + self.T_i <= epoch:
                start += self.T_i
                self.T_i *= self.T_mult
            self.T_cur = epoch - start
        self.last_epoch = math.floor(epoch)
        self._adopt_(self.get_lr)
