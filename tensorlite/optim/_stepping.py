"""What the built-in optimisers share.

Each states its update as a rule on ndarrays, which works in place and element by element. That
costs one Python call for each parameter, where tensor ops would cost a dozen.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .. import zeros_like
from .._autograd.modes import enable_grad
from .._core import errors
from .._core.casting import encode
from .._core.dtypes import float32, float64, get_default_dtype
from .._core.mirroring import Mirrored
from .._dispatch.client import clients
from .._dispatch.observers import Work, observed
from .._kernels.blocks import BLOCK_SIZE, split_into_blocks
from .._kernels.quiet import quietly
from .._kernels.threads import for_each
from .._kernels.updates import add_product, approach, decay_and_add_square
from .._ops.writes import writable
from .._tensor import Tensor
from .optimizer import Group, Optimizer, ParamsT, State

Array = np.ndarray
Loss = TypeVar("Loss")

_OPTION_LABELS = {"lr": "learning rate", "eps": "epsilon value"}


class BuiltInOptimizer(Optimizer, Mirrored):
    """Checks the options and walks the parameters. A subclass writes `_update_`."""

    _torch_package = "torch.optim"
    _has_stepped = False

    def __init__(self, params: ParamsT, **defaults: object) -> None:
        _check_options(defaults)
        super().__init__(params, defaults)

    def step(self, closure: Callable[[], Loss] | None = None) -> Loss | None:
        """Update every parameter that has a gradient. Returns what `closure` returns.

        Args:
            closure: a function that computes the loss and the gradients anew. Few optimisers need
                one.

        Parameters change in place, and one whose `.grad` is None is skipped. So call it after
        `backward`: a `backward` through values from before the step fails.

        >>> w = torch.ones(1, requires_grad=True)
        >>> w.sum().backward()
        >>> torch.optim.SGD([w], lr=0.25).step()
        >>> w
        tensor([0.7500], requires_grad=True)
        """
        loss = None
        if closure is not None:
            with enable_grad():
                loss = closure()
        observed(Work.UPDATE, self, self._update_all_)
        self._has_stepped = True
        return loss

    @quietly
    def _update_all_(self) -> None:
        for group in self.param_groups:
            if group["differentiable"]:
                raise NotImplementedError("tensorlite lacks differentiable=True optimizer steps")
            for param in group["params"]:
                grad = param._grad
                if grad is not None:
                    self._update_(group, param, grad.to_dense() if grad.is_sparse else grad)

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        defaults = state.get("defaults") or self.defaults
        for group in state["param_groups"]:
            for option in [option for option in defaults if option not in group]:
                # Older versions of PyTorch had fewer switches, but all of the numbers.
                if not isinstance(defaults[option], bool | None):
                    raise ValueError(
                        f"loaded state dict is not for {type(self).__name__}: it lacks {option!r}"
                    )
                group[option] = defaults[option]
        for entry in state["state"].values():
            if isinstance(entry, dict) and isinstance(entry.get("step"), int | float):
                entry["step"] = scalar(entry["step"])
        super().__setstate__(state)


def _check_options(options: dict[str, Any]) -> None:
    for option, value in options.items():
        if option == "betas":
            if len(value) != 2:
                raise ValueError(f"betas must be a pair of numbers, but got {value}")
            for position, beta in enumerate(value):
                if not 0 <= beta < 1:
                    raise ValueError(f"Invalid beta parameter at index {position}: {beta}")
        elif option != "dampening" and (option == "lr" or not isinstance(value, bool | None)):
            if isinstance(value, str | None):
                raise TypeError(f"{option} must be a number, not {value!r}")
            if not value >= 0 or (option == "rho" and value > 1):
                label = _OPTION_LABELS.get(option, f"{option} value")
                raise ValueError(f"Invalid {label}: {value}")


# State


def scalar(value: float) -> Tensor:
    """A 0-d tensor for a number in the state, which is how PyTorch's state dicts hold one."""
    dtype = float64 if get_default_dtype() is float64 else float32
    return Tensor._new(np.array(value, dtype._stored), dtype)


def count_step(state: State) -> float:
    """Count one more step, and say which it is, from 1."""
    if "step" not in state:
        state["step"] = scalar(0)
    counter = writable(state["step"])
    step: float = counter.item() + 1
    counter[()] = step
    return step


def buffers(state: State, param: Tensor, *names: str) -> list[Tensor]:
    """The tensors of these names in a parameter's state. Each starts as zeros."""
    for name in names:
        if state.get(name) is None:
            state[name] = zeros_like(param)
    return [state[name] for name in names]


# Running a rule


def apply(rule: Callable[..., None], param: Tensor, grad: Tensor, kept: list[Tensor]) -> None:
    """Call `rule(param, grad, *kept)` on the tensors' numbers. It changes all but `grad`."""
    window = param._array
    for tensor in (grad, *kept):
        other = tensor._array
        if other.shape != window.shape:
            raise RuntimeError(
                f"step(): a parameter of shape {list(window.shape)} has a gradient or optimizer "
                f"state of shape {list(other.shape)}"
            )
        if clients and tensor._device is not param._device:
            raise errors.mixed_devices(param._device, tensor._device)

    arrays, narrow = [], []
    for tensor in (param, *kept):
        array = stored = writable(tensor)
        if tensor._dtype._codec is not None:
            array = tensor._numbers
            narrow.append((stored, array, tensor._dtype))
        arrays.append(array)
    arrays.insert(1, grad._numbers)

    if not window.ndim:
        rule(*[array[None] for array in arrays])  # 0-d arithmetic gives scalars, not arrays
    elif window.size <= BLOCK_SIZE or type(window) is not np.ndarray:
        rule(*arrays)
    else:
        for_each(
            lambda block: rule(*[array[block] for array in arrays]), split_into_blocks(window.shape)
        )
    for stored, array, dtype in narrow:
        stored[...] = encode(array, dtype)


# Pieces of rules


def effective_gradient(group: Group, param: Array, grad: Array) -> Array:
    """The gradient to descend, after `maximize` and weight decay. Read it, do not write it."""
    if group["maximize"]:
        grad = -grad
    decay = float(group["weight_decay"])
    if decay and group.get("decoupled_weight_decay"):
        param *= 1 - float(group["lr"]) * decay
    elif decay:
        grad = grad.copy()
        add_product(grad, param, decay)
    return grad


def track_mean(mean: Array, values: Array, memory: float) -> None:
    """Update a moving average, which keeps the share `memory` of its past."""
    if memory > 0.5:
        approach(mean, values, 1 - memory)
    else:  # more exact from the nearer end
        gap = values - mean
        mean[...] = values
        add_product(mean, gap, -memory)


def track_mean_square(mean: Array, values: Array, memory: float) -> None:
    """Update a moving average of squares."""
    decay_and_add_square(mean, values, memory, 1 - memory)
