"""This family's Tensor methods."""

from . import backprop, state


class GradientMethods:
    __slots__ = ()

    backward = backprop.backward

    detach = state.detach
    detach_ = state.detach_
    register_hook = state.register_hook
    requires_grad_ = state.requires_grad_
    retain_grad = state.retain_grad
