"""PyTorch's protocol for users: modes, and `__torch_function__` on subclasses of Tensor."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any, Self

from .._core.base import TensorBase, is_tensor
from .._core.ordering import strided
from .._core.shape import Size
from .client import Arguments, Client, Keywords, Op, Turn, skipping, tensors_in, thread

if TYPE_CHECKING:
    from .._tensor import Tensor

# The ops whose caller says which class they give, so that the argument's class has no say.
naming_their_class: set[Op] = set()


class TorchFunctionMode:
    """Sees every op that this thread calls inside its `with` block, but not those that they call.

    >>> class Names(torch.overrides.TorchFunctionMode):
    ...     def __torch_function__(self, func, types, args=(), kwargs=None):
    ...         print(func.__name__)
    ...         return func(*args, **(kwargs or {}))
    >>> with Names():
    ...     _ = torch.ones(2) + 1
    ones
    add
    """

    def __torch_function__(
        self, func: Op, types: Collection[type], args: Any = (), kwargs: Keywords | None = None
    ) -> Any:
        """The result of `func(*args, **kwargs)`. The mode is off while this runs."""
        raise NotImplementedError(f"{type(self).__name__} must define __torch_function__")

    def __enter__(self) -> Self:
        modes.push(self)
        return self

    def __exit__(self, *exception: object) -> None:
        modes.pop()


class _Stack(threading.local):
    modes: tuple[TorchFunctionMode, ...] = ()


class _Modes(Client):
    """Gives a call to the innermost mode."""

    turn = Turn.MODES

    def __init__(self) -> None:
        self.stack = _Stack()
        self._open_blocks = 0  # on all threads
        self._counting = threading.Lock()

    def push(self, mode: TorchFunctionMode) -> None:
        self.stack.modes += (mode,)
        with self._counting:
            self._open_blocks += 1
            self.join()

    def pop(self) -> None:
        self.stack.modes = self.stack.modes[:-1]
        with self._counting:
            self._open_blocks -= 1
            if not self._open_blocks:
                self.leave()

    def takes(self, tensors: list[Tensor]) -> bool:
        return bool(self.stack.modes)

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        types = tuple(map(type, overriding(tensors_in((*args, *kwargs.values())))))
        entered = self.stack.modes
        self.stack.modes = entered[:-1]
        try:
            result = entered[-1].__torch_function__(op, types, args, kwargs)
            return op(*args, **kwargs) if result is NotImplemented else result
        finally:
            self.stack.modes = entered


class _Subclasses(Client):
    """Gives a call to the `__torch_function__` of the subclasses among its arguments."""

    turn = Turn.SUBCLASSES

    def takes(self, tensors: list[Tensor]) -> bool:
        return any(map(overrides, map(type, tensors)))

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        if op in naming_their_class:
            return disabled(op, (), args, kwargs)
        return ask(overriding(tensors_in((*args, *kwargs.values()))), op, args, kwargs)


modes, subclasses = _Modes(), _Subclasses()


def disabled(
    func: Op, types: Collection[type], args: Any = (), kwargs: Keywords | None = None
) -> Any:
    """The `__torch_function__` of a subclass that ops treat as a plain tensor."""
    with skipping(Turn.SUBCLASSES):
        return func(*args, **(kwargs or {}))


def keep_subclass(
    cls: type[Tensor],
    func: Op,
    types: Collection[type],
    args: Any = (),
    kwargs: Keywords | None = None,
) -> Any:
    """Run the op as for plain tensors, and give its results this class."""
    if not all(issubclass(cls, other) for other in types):
        return NotImplemented
    with skipping(Turn.SUBCLASSES):
        return _as_class(func(*args, **(kwargs or {})), cls)


def _as_class(result: object, cls: type[Tensor]) -> object:
    if is_tensor(result) and result.layout is strided and not issubclass(type(result), cls):
        with skipping(Turn.MODES):
            return result.as_subclass(cls)
    if isinstance(result, (tuple, list)) and not isinstance(result, Size) and tensors_in(result):
        items = [_as_class(item, cls) for item in result]
        return tuple.__new__(type(result), items) if isinstance(result, tuple) else items
    return result


def overrides(kind: type) -> bool:
    """Whether objects of this class have a say in the ops that they take part in."""
    return (
        kind is not TensorBase._plain
        and getattr(kind, "__torch_function__", disabled) is not disabled
    )


def overriding(values: Iterable[object]) -> list[Any]:
    """One of `values` for each class that overrides, in order, but a subclass before its base."""
    found: list[object] = []
    for value in values if Turn.SUBCLASSES not in thread.skipped else ():
        if overrides(type(value)) and type(value) not in map(type, found):
            bases = [place for place, other in enumerate(found) if isinstance(value, type(other))]
            found.insert(min(bases, default=len(found)), value)
    return found


def ask(candidates: list[Any], op: Op, args: Arguments, kwargs: Keywords) -> object:
    """The first answer that is not NotImplemented."""
    types = tuple(map(type, candidates))
    for candidate in candidates:
        result = candidate.__torch_function__(op, types, args, kwargs)
        if result is not NotImplemented:
            return result
    raise TypeError(
        f"no implementation found for 'torch.{op.__name__}' on types that implement "
        f"__torch_function__: {list(types)}"
    )
