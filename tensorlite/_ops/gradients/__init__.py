"""A tensor's own autograd state, and starting the backward walk."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import backprop, state
from .state import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class GradientMethods:
    __slots__ = ()

    backward = backprop.backward

    detach = state.detach
    detach_ = state.detach_
    register_hook = state.register_hook
    requires_grad_ = state.requires_grad_
    retain_grad = state.retain_grad
