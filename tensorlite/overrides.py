"""Watching or changing what ops do: modes, and `__torch_function__` on subclasses of Tensor."""

from collections.abc import Iterable as _Iterable
from typing import Any as _Any

from ._core.naming import export as _export
from ._core.naming import refusing as _refusing
from ._dispatch import client as _client
from ._dispatch import torch_function as _protocol
from ._dispatch.torch_function import TorchFunctionMode

__all__ = [
    "TorchFunctionMode", "handle_torch_function", "has_torch_function",
    "has_torch_function_unary", "has_torch_function_variadic",
]  # fmt: skip


def _has_mode() -> bool:
    return bool(_protocol.modes.stack.modes) and _client.Turn.MODES not in _client.thread.skipped


def has_torch_function(relevant_args: _Iterable[object], /) -> bool:
    """Whether a mode, or the class of one of these arguments, wants a say in a call on them.

    With `handle_torch_function`, this makes a function of your own one op:

    >>> def double(x):
    ...     if torch.overrides.has_torch_function((x,)):
    ...         return torch.overrides.handle_torch_function(double, (x,), x)
    ...     return x * 2
    >>> class Mine(torch.Tensor): ...
    >>> type(double(Mine([1.0]))).__name__
    'Mine'
    """
    return _has_mode() or bool(_protocol.overriding(relevant_args))


def has_torch_function_unary(arg: object, /) -> bool:
    """`has_torch_function` for one argument."""
    return has_torch_function((arg,))


def has_torch_function_variadic(*args: object) -> bool:
    """`has_torch_function` for arguments that are not in a tuple."""
    return has_torch_function(args)


def handle_torch_function(
    public_api: _client.Op, relevant_args: _Iterable[object], *args: object, **kwargs: object
) -> _Any:
    """Give the call `public_api(*args, **kwargs)` to the mode, or to the arguments' classes."""
    if _has_mode():
        return _protocol.modes.run(public_api, args, kwargs)
    return _protocol.ask(_protocol.overriding(relevant_args), public_api, args, kwargs)


_export(globals())
__getattr__ = _refusing(__name__)
