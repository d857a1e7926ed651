"""Optimisers that step along the gradient itself, scaled by its past sizes."""

from __future__ import annotations

import numpy as np

from .. import full_like
from .._kernels.updates import add_product, descend
from .._tensor import Tensor
from ._stepping import (
    Array,
    BuiltInOptimizer,
    apply,
    buffers,
    count_step,
    effective_gradient,
    scalar,
    track_mean,
    track_mean_square,
)
from .optimizer import Group, ParamsT, State


class Adagrad(BuiltInOptimizer, torch_module="adagrad"):
    """Divide the gradient by the root of the sum of all its squares so far."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params, lr=lr, lr_decay=lr_decay, eps=eps, weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value, foreach=foreach,
            maximize=maximize, differentiable=differentiable, fused=fused,
        )  # fmt: skip
        for group in self.param_groups:
            for param in group["params"]:
                self._state_of_(param)

    def _state_of_(self, param: Tensor) -> State:
        state = self.state[param]
        if not state:
            start = self.defaults["initial_accumulator_value"]
            state.update(step=scalar(0), sum=full_like(param, start))
        return state

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self._state_of_(param)
        lr = float(group["lr"]) / (1 + (count_step(state) - 1) * float(group["lr_decay"]))

        def rule(param: Array, grad: Array, total: Array) -> None:
            grad = effective_gradient(group, param, grad)
            add_product(total, grad, grad)
            descend(param, lr, grad, np.sqrt(total) + float(group["eps"]))

        apply(rule, param, grad, [state["sum"]])


class RMSprop(BuiltInOptimizer, torch_module="rmsprop"):
    """Divide the gradient by the root of its moving mean square, or variance if `centered`."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, momentum=momentum, alpha=alpha, eps=eps, centered=centered,
            weight_decay=weight_decay, capturable=capturable, foreach=foreach, maximize=maximize,
            differentiable=differentiable,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        count_step(state)
        lr, alpha, momentum = float(group["lr"]), float(group["alpha"]), float(group["momentum"])

        def rule(param: Array, grad: Array, square: Array, *optional: Array) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean_square(square, grad, alpha)
            if group["centered"]:
                mean, square = optional[-1], square.copy()
                track_mean(mean, grad, alpha)
                add_product(square, -mean, mean)
            scale = np.sqrt(square) + float(group["eps"])
            if momentum:
                velocity = optional[0]
                velocity *= momentum
                velocity += grad / scale
                add_product(param, velocity, -lr)
            else:
                descend(param, lr, grad, scale)

        kept = buffers(state, param, "square_avg")
        if momentum:
            kept += buffers(state, param, "momentum_buffer")
        if group["centered"]:
            kept += buffers(state, param, "grad_avg")
        apply(rule, param, grad, kept)


class Adadelta(BuiltInOptimizer, torch_module="adadelta"):
    """Scale the gradient by the usual size of the steps over the usual size of the gradients."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, rho=rho, eps=eps, weight_decay=weight_decay, maximize=maximize,
            capturable=capturable, foreach=foreach, differentiable=differentiable,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        count_step(state)
        rho, eps = float(group["rho"]), float(group["eps"])

        def rule(param: Array, grad: Array, grad_square: Array, change_square: Array) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean_square(grad_square, grad, rho)
            change = np.sqrt(change_square + eps) / np.sqrt(grad_square + eps) * grad
            track_mean_square(change_square, change, rho)
            add_product(param, change, -float(group["lr"]))

        apply(rule, param, grad, buffers(state, param, "square_avg", "acc_delta"))
