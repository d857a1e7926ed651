"""The base of the schedulers, and the one that runs others in turn."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from .._core.errors import warn
from .._core.mirroring import Mirrored
from .._tensor import Tensor
from .optimizer import Optimizer

Rate = TypeVar("Rate")


def snapshot(rate: Rate) -> Rate:
    """A rate as it is now. One that is a tensor is changed in place by each step."""
    return cast("Rate", rate.clone()) if isinstance(rate, Tensor) else rate


class LRScheduler:
    """Sets the learning rates on each `step`. A subclass writes `get_lr`.

    `last_epoch` counts the steps, and `base_lrs` are the rates that the groups began with.
    """

    # The attributes are those of PyTorch's state dicts, which are therefore interchangeable.
    _is_initial = False
    _get_lr_called_within_step = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._attach_(optimizer)
        for number, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", snapshot(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(
                    f"param 'initial_lr' is not specified in param_groups[{number}] when "
                    "resuming scheduler with last_epoch >= 0: load the optimizer's state first"
                )
        self.base_lrs: list[float] = [snapshot(g["initial_lr"]) for g in optimizer.param_groups]
        self.last_epoch = last_epoch
        self._initial_step()

    def _attach_(self, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"{type(optimizer).__name__} is not an Optimizer")
        self.optimizer = optimizer

    def _initial_step(self) -> None:
        self._step_count = 0
        self._is_initial = True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[float]:
        """The rate of each group for `last_epoch`. Only `step` should call this."""
        raise NotImplementedError(f"{type(self).__name__} must define get_lr()")

    def _warn_outside_step_(self) -> None:
        if not self._get_lr_called_within_step:
            warn(
                "To get the last learning rate computed by the scheduler, please use "
                "`get_last_lr()`."
            )

    def _get_closed_form_lr(self) -> list[float]:
        """`get_lr` after a jump, when the rates of the epoch before are not at hand."""
        return self.get_lr()

    def get_last_lr(self) -> list[float]:
        """The rate of each group, as the last `step` left it."""
        return self._last_lr

    def step(self, epoch: int | None = None) -> None:
        """Move on by one epoch, or jump to `epoch`. Call it after the optimiser's `step`."""
        if self._step_count == 1 and not getattr(self.optimizer, "_has_stepped", True):
            warn(
                "Detected call of `lr_scheduler.step()` before `optimizer.step()`. In PyTorch "
                "1.1.0 and later, you should call them in the opposite order: `optimizer.step()` "
                "before `lr_scheduler.step()`.  Failure to do this will result in PyTorch skipping "
                "the first value of the learning rate schedule. See more details at "
                "https://pytorch.org/docs/stable/optim.html#how-to-adjust-learning-rate",
            )
        self._step_count += 1
        self._move_to_(epoch)

    def _move_to_(self, epoch: int | None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._adopt_(self.get_lr if epoch is None else self._get_closed_form_lr)

    def _adopt_(self, find_rates: Callable[[], list[float]]) -> None:
        self._get_lr_called_within_step = True  # subclasses from courses look at this
        try:
            self._set_rates_(find_rates())
        finally:
            self._get_lr_called_within_step = False

    def _rates_(self) -> list[float]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def _set_rates_(self, rates: Sequence[float]) -> None:
        groups = self.optimizer.param_groups
        if len(rates) != len(groups):
            raise ValueError(
                f"{type(self).__name__} has {len(rates)} learning rates, but the optimizer has "
                f"{len(groups)} parameter groups"
            )
        for group, rate in zip(groups, list(map(snapshot, rates)), strict=True):
            if isinstance(group["lr"], Tensor):
                group["lr"].fill_(float(rate))
            else:
                group["lr"] = rate
        self._last_lr = list(map(snapshot, self._rates_()))

    def state_dict(self) -> dict[str, Any]:
        """All the attributes but the optimiser, whose own state holds the current rates."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Carry on from a `state_dict`."""
        vars(self).update(state_dict)


class BuiltInScheduler(LRScheduler, Mirrored):
    """A scheduler that prints under PyTorch's name."""

    _torch_package = "torch.optim"

    def __getattribute__(self, name: str) -> object:
        # Lessons tell a scheduler from one of their own by `scheduler.__module__`. The class's
        # must go on naming the file that defines it, where `inspect` looks for the source.
        if name == "__module__" and "_torch_name" in vars(type(self)):
            return "tensorlite.optim.lr_scheduler"
        return super().__getattribute__(name)


class SequentialLR(BuiltInScheduler, torch_module="lr_scheduler"):
    """Follow one scheduler after another, changing over at each of `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        self._attach_(optimizer)
        if len(schedulers) != len(milestones) + 1:
            raise ValueError(
                "SequentialLR needs one more scheduler than milestones, but got "
                f"{len(schedulers)} schedulers and {len(milestones)} milestones"
            )
        for scheduler in schedulers:
            if scheduler.optimizer is not optimizer or not hasattr(scheduler, "base_lrs"):
                raise ValueError(
                    "SequentialLR needs schedulers that go by the epoch and belong to its "
                    f"optimizer, and this {type(scheduler).__name__} is not one"
                )
        self._schedulers, self._milestones = schedulers, milestones
        self.last_epoch = last_epoch + 1
        # Each scheduler took its first step when it was made. Only the first one's should count.
        self._set_rates_([group["initial_lr"] for group in optimizer.param_groups])
        for scheduler in schedulers:
            scheduler.last_epoch -= 1
        schedulers[0]._initial_step()
        self._last_lr = schedulers[0].get_last_lr()

    def step(self) -> None:  # type: ignore[override]  # it cannot jump
        """Move on by one epoch."""
        self.last_epoch += 1
        scheduler = self._schedulers[bisect.bisect(self._milestones, self.last_epoch)]
        if self.last_epoch in self._milestones:
            scheduler._move_to_(0)
        else:
            scheduler.step()
        self._last_lr = scheduler.get_last_lr()

    def state_dict(self) -> dict[str, Any]:
        """The state, with that of each scheduler."""
        state = super().state_dict()
        inner = [scheduler.state_dict() for scheduler in state.pop("_schedulers")]
        return state | {"_schedulers": inner}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Carry on from a `state_dict`."""
        for scheduler, state in zip(self._schedulers, state_dict["_schedulers"], strict=True):
            scheduler.load_state_dict(state)
        super().load_state_dict(state_dict | {"_schedulers": self._schedulers})
