"""Schedules that go by the batch: the rate rises and falls, and the momentum does the opposite."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from ._scheduler import BuiltInScheduler
from .optimizer import Group, Optimizer

_PerGroup = float | Sequence[float]


def _for_each_group(optimizer: Optimizer, name: str, value: _PerGroup) -> list[float]:
    count = len(optimizer.param_groups)
    if not isinstance(value, Sequence):
        return [value] * count
    if len(value) != count:
        raise ValueError(
            f"{name} must have the same length as optimizer.param_groups. {name} has "
            f"{len(value)} values, param_groups has {count}."
        )
    return list(value)


class _WithMomentum(BuiltInScheduler):
    """Can also set each group's momentum, which for Adam is its first beta."""

    def _read_momentums_(
        self, optimizer: Optimizer, is_cycled: bool, base: _PerGroup, peak: _PerGroup
    ) -> list[dict[str, float]]:
        """What each group is to be told of its momentum."""
        self.cycle_momentum = is_cycled
        if not is_cycled:
            return [{} for _ in optimizer.param_groups]
        if not {"momentum", "betas"} & optimizer.defaults.keys():
            raise ValueError(
                "optimizer must support momentum or beta1 with `cycle_momentum` option enabled"
            )
        self.use_beta1 = "betas" in optimizer.defaults
        peaks = _for_each_group(optimizer, "max_momentum", peak)
        bases = _for_each_group(optimizer, "base_momentum", base)
        return [{"max_momentum": p, "base_momentum": b} for p, b in zip(peaks, bases, strict=True)]

    def _set_momentum_(self, group: Group, momentum: float) -> None:
        if self.use_beta1:
            group["betas"] = (momentum, *group["betas"][1:])
        else:
            group["momentum"] = momentum


class OneCycleLR(_WithMomentum, torch_module="lr_scheduler"):
    """Rise from `max_lr / div_factor` to `max_lr`, and then fall to far below where it began.

    Call `step` after every batch, `total_steps` or `epochs * steps_per_epoch` times in all. The
    rise takes the share `pct_start` of them.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: _PerGroup,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: _PerGroup = 0.85,
        max_momentum: _PerGroup = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self._attach_(optimizer)
        self.total_steps = _count_steps(total_steps, epochs, steps_per_epoch)
        if not (isinstance(pct_start, float) and 0 <= pct_start <= 1):
            raise ValueError(f"Expected float between 0 and 1 pct_start, but got {pct_start}")
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(
                f"anneal_strategy must be one of 'cos' or 'linear', instead got {anneal_strategy}"
            )
        self._schedule_phases = _phases(self.total_steps, pct_start, three_phase)
        self._anneal_func_type = anneal_strategy
        peaks = _for_each_group(optimizer, "max_lr", max_lr)
        momentums = self._read_momentums_(optimizer, cycle_momentum, base_momentum, max_momentum)
        if last_epoch == -1:
            for group, peak, momentum in zip(optimizer.param_groups, peaks, momentums, strict=True):
                first = peak / div_factor
                group.update(initial_lr=first, max_lr=peak, min_lr=first / final_div_factor)
                group.update(momentum)
        super().__init__(optimizer, last_epoch)

    def _between_(self, start: float, end: float, progress: float) -> float:
        if self._anneal_func_type == "linear":
            return (end - start) * progress + start
        return end + (start - end) / 2 * (math.cos(math.pi * progress) + 1)

    def get_lr(self) -> list[float]:
        step, began = self.last_epoch, 0.0
        if step > self.total_steps:
            raise ValueError(
                f"Tried to step {step} times. The specified number of total steps is "
                f"{self.total_steps}"
            )
        for phase in self._schedule_phases[:-1]:
            if step <= phase["end_step"]:
                break
            began = phase["end_step"]
        else:
            phase = self._schedule_phases[-1]
        length = phase["end_step"] - began
        progress = (step - began) / length if length else 1.0

        def current(group: Group, option: str) -> float:
            start, end = group[phase[f"start_{option}"]], group[phase[f"end_{option}"]]
            return self._between_(start, end, progress)

        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            self._set_momentum_(group, current(group, "momentum"))
        return [current(group, "lr") for group in self.optimizer.param_groups]


def _count_steps(total_steps: int | None, epochs: int | None, steps_per_epoch: int | None) -> int:
    if total_steps is not None:
        factors = {"total_steps": total_steps}
    elif epochs is not None and steps_per_epoch is not None:
        factors = {"epochs": epochs, "steps_per_epoch": steps_per_epoch}
    else:
        raise ValueError("You must define either total_steps OR (epochs AND steps_per_epoch)")
    for name, count in factors.items():
        if not isinstance(count, int) or count <= 0:
            raise ValueError(f"Expected positive integer {name}, but got {count}")
    return math.prod(factors.values())


def _phases(total_steps: int, rising_share: float, three_phase: bool) -> list[dict[str, Any]]:
    """When each phase ends, and which of a group's options it goes from and to."""
    rise = rising_share * total_steps
    stops = [(rise - 1, "max_lr", "base_momentum")]
    if three_phase:
        stops.append((2 * rise - 2, "initial_lr", "max_momentum"))
    stops.append((total_steps - 1, "min_lr", "max_momentum"))
    starts = [(0, "initial_lr", "max_momentum"), *stops]
    return [
        {
            "end_step": stop[0],
            "start_lr": start[1],
            "end_lr": stop[1],
            "start_momentum": start[2],
            "end_momentum": stop[2],
        }
        for start, stop in zip(starts, stops, strict=False)
    ]


class CyclicLR(_WithMomentum, torch_module="lr_scheduler"):
    """Go from `base_lr` up to `max_lr` and back, over and over. Call `step` after every batch.

    The peaks stay level (`"triangular"`), halve each cycle (`"triangular2"`), shrink by `gamma`
    each step (`"exp_range"`), or follow `scale_fn`.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: _PerGroup,
        max_lr: _PerGroup,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: _PerGroup = 0.8,
        max_momentum: _PerGroup = 0.9,
        last_epoch: int = -1,
    ) -> None:
        self._attach_(optimizer)
        if scale_fn is None and mode not in ("triangular", "triangular2", "exp_range"):
            raise ValueError("mode is invalid and scale_fn is None")
        down = step_size_up if step_size_down is None else step_size_down
        if step_size_up <= 0 or down < 0:
            raise ValueError(f"a cycle cannot rise for {step_size_up} steps and fall for {down}")
        base_lrs = _for_each_group(optimizer, "base_lr", base_lr)
        self.max_lrs = _for_each_group(optimizer, "max_lr", max_lr)
        self.total_size = float(step_size_up + down)
        self.step_ratio = step_size_up / self.total_size
        self.mode, self.gamma, self._scale_fn_custom = mode, gamma, scale_fn
        if scale_fn is None:
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.scale_mode = scale_mode
        momentums = self._read_momentums_(optimizer, cycle_momentum, base_momentum, max_momentum)
        if cycle_momentum:
            self.base_momentums = [each["base_momentum"] for each in momentums]
            self.max_momentums = [each["max_momentum"] for each in momentums]
        if last_epoch == -1:
            for group, momentum in zip(optimizer.param_groups, momentums, strict=True):
                group.update(momentum)
            self._set_rates_(base_lrs)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = base_lrs

    def scale_fn(self, x: float) -> float:
        """The height of the peak, as a share of the first. `x` counts cycles, or else steps."""
        if self._scale_fn_custom is not None:
            return self._scale_fn_custom(x)
        if self.mode == "exp_range":
            return math.pow(self.gamma, x)
        return math.pow(0.5, x - 1) if self.mode == "triangular2" else 1.0

    def get_lr(self) -> list[float]:
        cycle, phase = divmod(1 + self.last_epoch / self.total_size, 1)
        turn = self.step_ratio
        height = phase / turn if phase <= turn else (phase - 1) / (turn - 1)
        scale = self.scale_fn(int(cycle) if self.scale_mode == "cycle" else self.last_epoch)
        for number, group in enumerate(self.optimizer.param_groups if self.cycle_momentum else ()):
            base, peak = self.base_momentums[number], self.max_momentums[number]
            self._set_momentum_(group, peak - (peak - base) * height * scale)
        pairs = zip(self.base_lrs, self.max_lrs, strict=True)
        return [base + (peak - base) * height * scale for base, peak in pairs]

    def state_dict(self) -> dict[str, Any]:
        """The state. Of a `scale_fn`, only the attributes of a callable object are kept."""
        custom = self._scale_fn_custom
        kept = None if custom is None or isinstance(custom, FunctionType) else dict(vars(custom))
        return super().state_dict() | {"_scale_fn_custom": kept}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Carry on from a `state_dict`."""
        if kept := state_dict.get("_scale_fn_custom"):
            vars(self._scale_fn_custom).update(kept)
        super().load_state_dict(state_dict | {"_scale_fn_custom": self._scale_fn_custom})
