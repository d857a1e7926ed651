"""The dialect's methods are ops: they go through the same dispatch point as PyTorch's."""

import inspect
from typing import TypeVar

from .._core import errors
from .._dispatch import dispatched
from .._dispatch.client import Arguments, Keywords, Op
from ._errors import Error

Class = TypeVar("Class", bound=type)

_OPERATORS = (
    "__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__", "__truediv__",
    "__rtruediv__", "__getitem__",
)  # fmt: skip


def diagnose(error: Exception, op: Op, args: Arguments, kwargs: Keywords) -> None:
    """Raise the dialect's own error in the place of one from below."""
    if isinstance(error, MemoryError):
        raise Error(str(errors.out_of_memory(op.__name__, error))) from None


def with_ops(cls: Class) -> Class:
    """Make an op of each public method and arithmetic operator of a class."""
    for name, member in list(vars(cls).items()):
        body = getattr(member, "__func__", member)
        if inspect.isfunction(body) and (name in _OPERATORS or not name.startswith("_")):
            op = dispatched(body, {}, diagnose)
            op.__name__, op.__qualname__ = name, f"{cls.__name__}.{name}"
            setattr(cls, name, op if body is member else type(member)(op))
    return cls
