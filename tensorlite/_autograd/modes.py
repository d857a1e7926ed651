"""Grad mode: whether ops record themselves. Each thread has its own."""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Generator
from typing import TypeVar, cast, overload

from .._core.tracebacks import entry_point

Function = TypeVar("Function", bound=Callable[..., object])


class _Mode(threading.local):
    recording = True
    inference = False


class _Anomalies:
    """What `detect_anomaly` has switched on, for all threads."""

    traced = False  # each node remembers the line that made it
    check_nan = False


mode = _Mode()
anomalies = _Anomalies()


def is_grad_enabled() -> bool:
    """Whether ops on this thread are being recorded for `backward`."""
    return mode.recording


def is_inference_mode_enabled() -> bool:
    """Whether this thread is inside `inference_mode`."""
    return mode.inference


class _Switch:
    """A grad mode for the length of a `with` block, or of each call of a decorated function."""

    def __init__(self, recording: bool, inference: bool | None = None) -> None:
        self._wanted = (recording, inference)
        self._previous: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        self._previous.append((mode.recording, mode.inference))
        recording, inference = self._wanted
        if inference is not None:
            mode.inference = inference
        mode.recording = recording and not mode.inference

    def __exit__(self, *exception: object) -> None:
        mode.recording, mode.inference = self._previous.pop()

    def __call__(self, function: Function) -> Function:
        if inspect.isgeneratorfunction(function):
            return cast("Function", self._decorate_generator(function))

        @functools.wraps(function)
        def switched(*args: object, **kwargs: object) -> object:
            with _Switch(*self._wanted):
                return function(*args, **kwargs)

        return cast("Function", entry_point(switched))

    def _decorate_generator(
        self, function: Callable[..., Generator[object, object, object]]
    ) -> Callable[..., Generator[object, object, object]]:
        """The mode holds while the generator runs, but not while its caller does."""

        @functools.wraps(function)
        def switched(*args: object, **kwargs: object) -> Generator[object, object, object]:
            generator = function(*args, **kwargs)
            resume: Callable[[], object] = generator.__next__
            while True:
                try:
                    with _Switch(*self._wanted):
                        item = resume()
                except StopIteration as stop:
                    return stop.value
                try:
                    resume = functools.partial(generator.send, (yield item))
                except BaseException as error:
                    resume = functools.partial(generator.throw, error)

        return switched


@overload
def no_grad() -> _Switch: ...
@overload
def no_grad(function: Function, /) -> Function: ...
def no_grad(function: Function | None = None, /) -> _Switch | Function:
    """Stop recording, in a `with` block or a decorated function.

    Args:
        function: the function to decorate. `@torch.no_grad()` works too.

    Results made inside have no history, which saves memory, and `backward` fails on them. Use it to
    evaluate a model, and to update weights in place.

    >>> w = torch.ones(1, requires_grad=True)
    >>> with torch.no_grad():
    ...     (w * 2).requires_grad
    False
    """
    return _Switch(False) if function is None else _Switch(False)(function)


@overload
def enable_grad() -> _Switch: ...
@overload
def enable_grad(function: Function, /) -> Function: ...
def enable_grad(function: Function | None = None, /) -> _Switch | Function:
    """Record again inside `no_grad`, in a `with` block or a decorated function."""
    return _Switch(True) if function is None else _Switch(True)(function)


@overload
def inference_mode(mode: bool = True) -> _Switch: ...
@overload
def inference_mode(mode: Function) -> Function: ...
def inference_mode(mode: bool | Function = True) -> _Switch | Function:
    """Like `no_grad`, but `enable_grad` cannot undo it.

    Args:
        mode: False leaves recording on. Or the function to decorate.

    Results made inside have no history, and `backward` fails on them.

    >>> w = torch.ones(1, requires_grad=True)
    >>> with torch.inference_mode():
    ...     (w * 2).requires_grad
    False
    """
    if callable(mode):
        return _Switch(False, True)(mode)
    return _Switch(not mode, bool(mode))


class set_grad_enabled(_Switch):  # noqa: N801 (PyTorch's name)
    """Switch recording on or off at once. In a `with` block or as a decorator, only for that."""

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise TypeError(f"set_grad_enabled(): mode must be bool, not {type(mode).__name__}")
        super().__init__(mode)
        super().__enter__()

    def __repr__(self) -> str:
        """As a notebook shows PyTorch's, when a cell ends with this call."""
        return f"torch.autograd.grad_mode.set_grad_enabled(mode={self._wanted[0]})"

    def __enter__(self) -> None:
        if not self._previous:
            super().__enter__()

    def __call__(self, function: Function) -> Function:
        if self._previous:
            self.__exit__()
        return super().__call__(function)
