"""Rectified Adam, which needs no warm-up."""

from __future__ import annotations

import math

import numpy as np

from .._kernels.updates import descend
from .._tensor import Tensor
from ._stepping import (
    Array,
    BuiltInOptimizer,
    apply,
    buffers,
    count_step,
    effective_gradient,
    track_mean,
    track_mean_square,
)
from .optimizer import Group, ParamsT


class RAdam(BuiltInOptimizer, torch_module="radam"):
    """Adam that takes plain momentum steps until it has seen enough gradients to scale them by."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, maximize=maximize,
            foreach=foreach, capturable=capturable, decoupled_weight_decay=decoupled_weight_decay,
            differentiable=differentiable,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        step = count_step(state)
        beta1, beta2 = map(float, group["betas"])
        rate, shortfall = float(group["lr"]) / (1 - beta1**step), 1 - beta2**step
        # How many gradients the mean square in effect averages: in the long run, and so far.
        most = 2 / (1 - beta2) - 1
        seen = most - 2 * step * beta2**step / shortfall

        def rule(param: Array, grad: Array, mean: Array, square: Array) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean(mean, grad, beta1)
            track_mean_square(square, grad, beta2)
            if seen > 5:
                trust = (seen - 4) * (seen - 2) * most / ((most - 4) * (most - 2) * seen)
                scale = np.sqrt(square) + float(group["eps"])
                descend(param, rate * math.sqrt(trust * shortfall), mean, scale)
            else:
                param -= rate * mean

        apply(rule, param, grad, buffers(state, param, "exp_avg", "exp_avg_sq"))
