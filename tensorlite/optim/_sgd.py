"""Stochastic gradient descent."""

from __future__ import annotations

from .._kernels.updates import add_product
from .._tensor import Tensor
from ._stepping import Array, BuiltInOptimizer, apply, buffers, effective_gradient
from .optimizer import Group, ParamsT


class SGD(BuiltInOptimizer, torch_module="sgd"):
    """Step against the gradient or, with `momentum`, against a decaying sum of gradients.

    Args:
        params: the tensors to learn, such as `model.parameters()`, or dicts of groups of them.
        lr: the learning rate: the step is `lr` times the gradient.
        momentum: how much of the last step's direction is kept, such as 0.9.
        dampening: how much of each new gradient is left out of that direction.
        weight_decay: this times the parameter is added to its gradient.
        nesterov: look ahead along the momentum. It needs `momentum`, and no `dampening`.
        maximize: go up the gradient.
        foreach, fused: have no effect.
        differentiable: must be False.

    `step` changes the parameters in place. It fails if `params` is empty, or a rate is negative.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> (w * w).sum().backward()
    >>> torch.optim.SGD([w], lr=0.1).step()
    >>> w
    tensor([0.8000], requires_grad=True)
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")
        super().__init__(
            params, lr=lr, momentum=momentum, dampening=dampening, weight_decay=weight_decay,
            nesterov=nesterov, maximize=maximize, foreach=foreach, differentiable=differentiable,
            fused=fused,
        )  # fmt: skip

    def _update_(self, group: Group, param: Tensor, grad: Tensor) -> None:
        lr, momentum = float(group["lr"]), float(group["momentum"])
        is_first = momentum and self.state[param].get("momentum_buffer") is None

        def rule(param: Array, grad: Array, velocity: Array | None = None) -> None:
            grad = effective_gradient(group, param, grad)
            if velocity is not None:
                velocity *= momentum
                if is_first or not group["dampening"]:
                    velocity += grad
                else:
                    add_product(velocity, grad, 1 - float(group["dampening"]))
                if group["nesterov"]:
                    grad = grad.copy()
                    add_product(grad, velocity, momentum)
                else:
                    grad = velocity
            add_product(param, grad, -lr)

        kept = buffers(self.state[param], param, "momentum_buffer") if momentum else []
        apply(rule, param, grad, kept)
