"""Adam and its variants: step along the mean gradient, scaled by the gradient's usual size."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._kernels.updates import descend, scaled_root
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
from .optimizer import Group, ParamsT


class Adam(BuiltInOptimizer, torch_module="adam"):
    """Divide the gradient's moving mean by the root of its moving mean square.

    Args:
        params: the tensors to learn, such as `model.parameters()`, or dicts of groups of them.
        lr: the learning rate, which is about the size of a step.
        betas: how slowly the mean and the mean square forget.
        eps: keeps the divisor from 0.
        weight_decay: this times the parameter is added to its gradient.
        decoupled_weight_decay: decay as `AdamW` does.
        amsgrad: divide by the largest mean square so far.
        maximize: go up the gradient.
        foreach, capturable, fused: have no effect.
        differentiable: must be False.

    `step` changes the parameters in place. It fails if `params` is empty, or a rate is negative.

    >>> w = torch.tensor([1.0, 100.0], requires_grad=True)
    >>> (w * w).sum().backward()
    >>> torch.optim.Adam([w], lr=0.5).step()  # the first step is `lr`, however steep the slope
    >>> w
    tensor([ 0.5000, 99.5000], requires_grad=True)
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, betas=tuple(betas), eps=eps, weight_decay=weight_decay, amsgrad=amsgrad,
            maximize=maximize, foreach=foreach, capturable=capturable,
            differentiable=differentiable, fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        step = count_step(state)
        beta1, beta2 = map(float, group["betas"])

        def rule(
            param: Array, grad: Array, mean: Array, square: Array, peak: Array | None = None
        ) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean(mean, grad, beta1)
            track_mean_square(square, grad, beta2)
            if peak is not None:
                square = np.maximum(peak, square, out=peak)
            # Both averages start at 0, so they fall short by a factor of 1 - beta**step.
            scale = scaled_root(square, (1 - beta2**step) ** 0.5, float(group["eps"]))
            descend(param, float(group["lr"]) / (1 - beta1**step), mean, scale)

        kept = buffers(state, param, "exp_avg", "exp_avg_sq")
        if group["amsgrad"]:
            kept += buffers(state, param, "max_exp_avg_sq")
        apply(rule, param, grad, kept)


class AdamW(Adam, torch_module="adamw"):
    """Adam whose weight decay shrinks the parameters directly, not by way of the gradient.

    Args:
        params: the tensors to learn, such as `model.parameters()`, or dicts of groups of them.
        lr: the learning rate, which is about the size of a step.
        betas: how slowly the mean and the mean square forget.
        eps: keeps the divisor from 0.
        weight_decay: each step shrinks a parameter by `lr * weight_decay` of itself.
        amsgrad: divide by the largest mean square so far.
        maximize: go up the gradient.
        foreach, capturable, fused: have no effect.
        differentiable: must be False.

    `step` changes the parameters in place. It fails if `params` is empty, or a rate is negative.

    >>> w = torch.tensor([10.0], requires_grad=True)
    >>> w.sum().backward()
    >>> torch.optim.AdamW([w], lr=0.1, weight_decay=0.5).step()
    >>> w
    tensor([9.4000], requires_grad=True)
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params, lr, betas, eps, weight_decay, amsgrad, foreach=foreach, maximize=maximize,
            capturable=capturable, differentiable=differentiable, fused=fused,
            decoupled_weight_decay=True,
        )  # fmt: skip

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:  # even if the state is Adam's
            group["decoupled_weight_decay"] = True


class Adamax(BuiltInOptimizer, torch_module="adamax"):
    """Adam scaled by the largest recent gradient."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, foreach=foreach,
            maximize=maximize, differentiable=differentiable, capturable=capturable,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        step = count_step(state)
        beta1, beta2 = map(float, group["betas"])

        def rule(param: Array, grad: Array, mean: Array, peak: Array) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean(mean, grad, beta1)
            np.maximum(peak * beta2, abs(grad) + float(group["eps"]), out=peak)
            descend(param, float(group["lr"]) / (1 - beta1**step), mean, peak)

        apply(rule, param, grad, buffers(state, param, "exp_avg", "exp_inf"))


class NAdam(BuiltInOptimizer, torch_module="nadam"):
    """Adam with Nesterov's momentum, which warms up at the pace of `momentum_decay`."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params, lr=lr, betas=betas, eps=eps, weight_decay=weight_decay,
            momentum_decay=momentum_decay, decoupled_weight_decay=decoupled_weight_decay,
            maximize=maximize, foreach=foreach, capturable=capturable,
            differentiable=differentiable,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        state = self.state[param]
        step = count_step(state)
        lr, (beta1, beta2) = float(group["lr"]), map(float, group["betas"])
        momentum, next_momentum = (
            beta1 * (1 - 0.5 * 0.96 ** (time * float(group["momentum_decay"])))
            for time in (step, step + 1)
        )
        product = float(state.setdefault("mu_product", scalar(1)).mul_(momentum))

        def rule(param: Array, grad: Array, mean: Array, square: Array) -> None:
            grad = effective_gradient(group, param, grad)
            track_mean(mean, grad, beta1)
            track_mean_square(square, grad, beta2)
            scale = np.sqrt(square / (1 - beta2**step)) + float(group["eps"])
            descend(param, lr * (1 - momentum) / (1 - product), grad, scale)
            descend(param, lr * next_momentum / (1 - product * next_momentum), mean, scale)

        apply(rule, param, grad, buffers(state, param, "exp_avg", "exp_avg_sq"))
