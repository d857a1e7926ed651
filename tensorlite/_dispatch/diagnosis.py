"""After an op has failed: say clearly what is wrong with the call. Nothing is run again.

An op's body does not check the types of its arguments. A wrong one makes it fail early, with some
error of Python's or NumPy's, and only then is the call held against the op's annotations.
"""

from __future__ import annotations

import ast

from .._core import errors
from .._core.base import is_tensor
from .._source import node_at, user_frame
from .client import Arguments, Keywords, Op, tensors_in
from .signatures import DIM_PARAMETERS, check_call, signature_of


def diagnose(error: Exception, op: Op, args: Arguments, kwargs: Keywords) -> None:
    """Raise a clearer error in the place of `error`, if there is one."""
    if isinstance(error, MemoryError):
        raise errors.out_of_memory(op.__name__, error) from None
    # A wrong type leads to one of these. Any other error is the op's own word.
    if isinstance(error, (TypeError, AttributeError, ValueError, KeyError, ArithmeticError)):
        check_call(op, args, kwargs, _dims_by_name(op, args, kwargs), _is_method_call(op, args))


def _is_method_call(op: Op, args: Arguments) -> bool:
    """Whether the user wrote `x.op(...)`. That is the likelier form where the source is unknown."""
    if not (args and is_tensor(args[0]) and getattr(type(args[0]), op.__name__, None) is op):
        return False
    frame = user_frame()
    node = frame and node_at(frame.f_code, frame.f_lasti)
    return not isinstance(node, ast.Call) or len(node.args) < len(args)


def _dims_by_name(op: Op, args: Arguments, kwargs: Keywords) -> set[str]:
    """The parameters that were given names as dims. Refuses a name that the tensor lacks."""
    tensors = tensors_in((*args, *kwargs.values()))
    parameters = signature_of(op).parameters
    given = dict(zip(parameters, args, strict=False)) | kwargs
    found = set()
    for key, value in given.items() if tensors else ():
        for dim in value if isinstance(value, (tuple, list)) else [value]:
            if key in DIM_PARAMETERS and key in parameters and isinstance(dim, str):
                if not any(dim in tensor.names for tensor in tensors):
                    raise errors.no_such_name(dim, tensors[0].names) from None
                found.add(key)
    return found
