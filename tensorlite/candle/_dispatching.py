"""The dialect's methods are ops: they go through the same dispatch point as PyTorch's."""

import inspect
from typing import TypeVar
from weakref import ref

from .._core import errors
from .._dispatch import Function, dispatched
from .._dispatch.calls import clock, kept, snapshot
from .._dispatch.client import Arguments, Keywords, Op
from ._errors import Error
from ._operands import Wrapper

Class = TypeVar("Class", bound=type)

_OPERATORS = (
    "__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__", "__truediv__",
    "__rtruediv__", "__getitem__",
)  # fmt: skip


def diagnose(error: Exception, op: Op, args: Arguments, kwargs: Keywords) -> None:
    """Raise the dialect's own error in the place of one from below."""
    if isinstance(error, MemoryError):
        raise Error(str(errors.out_of_memory(op.__name__, error))) from None


def _kept(value: object) -> object:
    """`kept`, for one argument that may be, or hold, a tensor of the dialect."""
    if isinstance(value, Wrapper):
        step, shape = value._step, value._core._shape
        return ref(value), step and step.node.birth, shape, snapshot(value._core)
    return list(map(_kept, value)) if isinstance(value, (list, tuple)) else kept([value])[0]


def _remember(result: object, op: Op, since: int, args: Arguments, kwargs: Keywords) -> None:
    for value in result if isinstance(result, (list, tuple)) else (result,):
        node = value._step.node if isinstance(value, Wrapper) and value._step else None
        if node is not None and node.birth > since and node.targets:
            is_detailed = since < clock.details_end
            given = list(map(_kept, (*args, *kwargs.values()))) if is_detailed else None
            node.call = op, since, given, tuple(kwargs)


def dialect_op(body: Function) -> Function:
    """Make an op of a function of the dialect."""
    return dispatched(body, {}, diagnose, _remember)


def with_ops(cls: Class) -> Class:
    """Make an op of each public method and arithmetic operator of a class."""
    for name, member in list(vars(cls).items()):
        body = getattr(member, "__func__", member)
        if inspect.isfunction(body) and (name in _OPERATORS or not name.startswith("_")):
            op = dialect_op(body)
            op.__name__, op.__qualname__ = name, f"{cls.__name__}.{name}"
            setattr(cls, name, op if body is member else type(member)(op))
    return cls
