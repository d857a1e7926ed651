"""Clients: whatever changes what ops do, and the order in which they see a call.

A client joins when it is first needed, such as when the first sparse tensor is made. From then on
it is asked about every call. It may answer with a rule of its own, or `proceed`.
"""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from operator import attrgetter
from typing import TYPE_CHECKING

from .._core.base import is_tensor

if TYPE_CHECKING:
    from .._tensor import Tensor

Op = Callable[..., object]
Arguments = tuple[object, ...]
Keywords = dict[str, object]


class Turn(IntEnum):
    """When a client sees a call. The op's own body comes last."""

    MODES = 1
    SUBCLASSES = 2
    AUTOCAST = 3
    SIMULATION = 4
    NAMES = 5
    SPARSE = 6
    META = 7
    DEVICES = 8


class Client(ABC):
    """Something that stands between the caller of an op and its body."""

    turn: Turn

    @abstractmethod
    def takes(self, tensors: list[Tensor]) -> bool:
        """Whether a call on these tensors is this client's business."""

    @abstractmethod
    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        """The result of a call that it takes."""

    def proceed(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        """Hand the call to the later clients, and then to the op's body."""
        return dispatch(op, args, kwargs, after=self.turn)

    def join(self) -> None:
        """Be asked about calls from now on."""
        if self not in clients:
            with _changing:
                clients[:] = sorted({*clients, self}, key=attrgetter("turn"))

    def leave(self) -> None:
        """Undo `join`."""
        with _changing:
            clients.remove(self)


class _Thread(threading.local):
    skipped: frozenset[Turn] = frozenset()


clients: list[Client] = []  # empty in a plain program
_changing = threading.Lock()
thread = _Thread()


def dispatch(op: Op, args: Arguments, kwargs: Keywords, after: int = 0) -> object:
    """Give a call to the first client that takes it, or else to the op's body."""
    tensors, skipped = tensors_in((*args, *kwargs.values()) if kwargs else args), thread.skipped
    for client in clients.copy():  # another thread may change the list
        turn = client.turn
        if turn > after and turn not in skipped and client.takes(tensors):
            return client.run(op, args, kwargs)
    body: Op = op.__dict__["__wrapped__"]
    return body(*args, **kwargs)


def tensors_in(values: Iterable[object]) -> list[Tensor]:
    """The tensors among `values`, and in the lists and tuples among them."""
    found = []
    for value in values:
        if is_tensor(value):
            found.append(value)
        elif isinstance(value, (tuple, list)):
            found += filter(is_tensor, value)
    return found


@contextmanager
def _skipping_just(turns: frozenset[Turn]) -> Iterator[None]:
    previous, thread.skipped = thread.skipped, turns
    try:
        yield
    finally:
        thread.skipped = previous


def skipping(*turns: Turn) -> AbstractContextManager[None]:
    """A block in which these clients see no op of this thread."""
    return _skipping_just(thread.skipped.union(turns))


def skipping_none() -> AbstractContextManager[None]:
    """A block for the user's own code, when an op calls back into it."""
    return _skipping_just(frozenset())
