"""Observers: whatever watches the work that is not an op, and so passes by the clients.

That is a module's call, the backward walk and an optimiser's update.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from .._autograd.graph import Node
    from .._tensor import Tensor

Result = TypeVar("Result")


class Work(Enum):
    """What is being done. The doer is a module, nothing, and an optimiser, in that order."""

    FORWARD = auto()
    BACKWARD = auto()
    UPDATE = auto()


class Observer(Protocol):
    """It hears of the work of every thread, and must change none of it."""

    def around(
        self, work: Work, doer: object, inputs: Sequence[object], run: Callable[[], Result]
    ) -> Result:
        """Call `run` once, and return its result."""

    def gradient(self, node: Node, target: Node, grad: Tensor) -> None:
        """In a backward walk, `node` has found `grad` for `target`."""


observers: list[Observer] = []  # empty in a plain program


def observed(
    work: Work, doer: object, run: Callable[[], Result], inputs: Sequence[object] = ()
) -> Result:
    """`run()`, with every observer around it."""
    for observer in observers.copy():  # another thread may change the list
        run = partial(observer.around, work, doer, inputs, run)
    return run()


def report_gradient(node: Node, target: Node, grad: Tensor) -> None:
    for observer in observers.copy():
        observer.gradient(node, target, grad)
