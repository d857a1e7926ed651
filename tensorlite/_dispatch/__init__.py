"""The one way into every op.

`@op` wraps a function that is written for ordinary tensors. In a plain program the wrapper tests
one flag and calls that function. Whatever changes what ops do is a client (see `client.py`).
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import TYPE_CHECKING, TypeVar, cast

from .._core.base import TensorBase
from .._core.casting import SCALAR_TYPES
from .._core.tracebacks import leaving
from .._kernels.quiet import quietly
from .calls import clock, remember
from .client import Arguments, Keywords, Op, clients, dispatch
from .diagnosis import diagnose
from .signatures import signature_of

if TYPE_CHECKING:
    from .._tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., object])

OPERAND_TYPES = (TensorBase, *SCALAR_TYPES)
# NumPy's spellings, which PyTorch accepts in every op.
_SYNONYMS = {
    "axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other",
}  # fmt: skip


def dispatched(
    body: Function,
    synonyms: Mapping[str, str],
    on_error: Callable[[Exception, Op, Arguments, Keywords], None],
    on_recorded: Callable[[object, Op, int, Arguments, Keywords], None] = remember,
) -> Function:
    """`body` as an op. Each front end brings its other spellings, and its way to word errors."""
    other_spellings = frozenset(synonyms)

    @wraps(body)
    def call(*args: object, **kwargs: object) -> object:
        if kwargs and not other_spellings.isdisjoint(kwargs):
            kwargs = _respelled(call, kwargs, synonyms)
        try:
            try:
                since = clock.now
                if clients:
                    result = dispatch(call, args, kwargs)
                else:
                    result = body(*args, **kwargs) if kwargs else body(*args)
                if clock.now != since:  # the autograd graph has grown
                    on_recorded(result, call, since, args, kwargs)
                return result
            except Exception as error:
                on_error(error, call, args, kwargs)  # it may raise a clearer one
                raise
        except Exception as error:
            leaving(error)
            raise

    return cast("Function", call)


def op(body: Function) -> Function:
    """Make `body` an op, and run it with NumPy's floating-point warnings off."""
    return light_op(quietly(body))


def light_op(body: Function) -> Function:
    """A cheaper `op`, for a body that leaves all arithmetic on floats to a driver or other ops."""
    return dispatched(body, _SYNONYMS, diagnose)


def is_op(value: object) -> bool:
    """Whether `value` goes through the dispatch point."""
    return inspect.isfunction(value) and value.__code__ in dispatched.__code__.co_consts


def _respelled(op: Op, kwargs: Keywords, synonyms: Mapping[str, str]) -> Keywords:
    known, respelled = signature_of(op).parameters, {}
    for key, value in kwargs.items():
        ours = synonyms.get(key, key)
        respelled[ours if ours in known and key not in known and ours not in kwargs else key] = (
            value
        )
    return respelled


def operator(op: Callable[..., Tensor]) -> Callable[[Tensor, object], Tensor]:
    """`op` as a binary operator, which must decline a type that it does not know."""

    def method(self: Tensor, other: object) -> Tensor:
        if not isinstance(other, OPERAND_TYPES):
            return cast("Tensor", NotImplemented)
        try:
            return op(self, other)
        except Exception as error:
            leaving(error)
            raise

    method.__doc__ = op.__doc__
    return method


def reflected_operator(op: Callable[..., Tensor]) -> Callable[[Tensor, object], Tensor]:
    """`operator` with its operands swapped, as in `2 ** x`."""

    def method(self: Tensor, other: object) -> Tensor:
        if not isinstance(other, OPERAND_TYPES):
            return cast("Tensor", NotImplemented)
        try:
            return op(other, self)
        except Exception as error:
            leaving(error)
            raise

    method.__doc__ = op.__doc__
    return method


def ops_in(*owners: object) -> set[Op]:
    """Every op that is an attribute of these modules or classes."""
    return {value for owner in owners for value in vars(owner).values() if is_op(value)}


def ops_named(names: str, *owners: object) -> set[Op]:
    """For a client's table: the ops of these names in the owners, with their in-place forms."""
    ops: set[Op] = set()
    for name in names.split():
        forms = [inspect.getattr_static(o, name + end, None) for o in owners for end in ("", "_")]
        if not any(map(is_op, forms)):
            raise LookupError(f"no op is called {name}")
        ops.update(filter(is_op, forms))
    return ops
