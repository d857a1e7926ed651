"""Running NumPy without its floating-point warnings. Tensors give inf and NaN silently."""

import contextvars
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

# NumPy keeps its error state in a context variable. Using a state that was prepared once is much
# cheaper than `np.errstate`, safe across threads, and leaves the user's settings alone.
_context = contextvars.Context()
_context.run(np.seterr, all="ignore")
# NumPy copies out a broadcast operand whose rows are shorter than its buffer, at half the speed.
_context.run(np.setbufsize, 1024)
[(_error_state, _silent)] = _context.items()

# `quiet().run(kernel, ...)` is the cheapest way, for arithmetic on arrays alone: it hides all other
# context variables, and Python may keep its filters for warnings in one.
quiet = _context.copy


def quietly(function: Function) -> Function:
    """`function`, with NumPy's warnings off and all else as the caller has it."""

    @wraps(function)
    def call(*args: object, **kwargs: object) -> object:
        token = _error_state.set(_silent)
        try:
            return function(*args, **kwargs)
        finally:
            _error_state.reset(token)

    return cast("Function", call)
