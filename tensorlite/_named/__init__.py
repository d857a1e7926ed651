"""Named tensors, as a client of the dispatch point.

A named tensor is an ordinary one that also has `_names`. This client works out the names of an
op's result by a rule, lets the op run as if there were none, and gives them to the result.
"""

from __future__ import annotations

import operator

from .._core.shape import Names
from .._dispatch.client import Arguments, Client, Keywords, Op, Turn, skipping, tensors_in
from .._dispatch.signatures import DIM_PARAMETERS, is_setting, signature_of
from .._ops.names.algebra import position_of
from .._ops.names.rename_align import flatten_by_name, set_names, unflatten_by_name
from .._tensor import Tensor
from .rules import Call
from .table import COMPOSITE, RULES, UNTOUCHED

_names_of = operator.attrgetter("_names")
_TAKE_NAMES: dict[Op, Op] = {Tensor.flatten: flatten_by_name, Tensor.unflatten: unflatten_by_name}


class _Names(Client):
    turn = Turn.NAMES

    def takes(self, tensors: list[Tensor]) -> bool:
        return any(map(_names_of, tensors))

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        given = [*enumerate(args), *kwargs.items()]
        operands = tensors_in(value for key, value in given if not is_setting(op, key))
        if op in COMPOSITE or not self.takes(operands):
            return self.proceed(op, args, kwargs)
        with skipping(Turn.NAMES):
            if op in UNTOUCHED:
                return self.proceed(op, args, kwargs)
            if op in _TAKE_NAMES:
                return _TAKE_NAMES[op](*args, **kwargs)
            if op is Tensor.equal and len({t.names for t in tensors_in(args)}) > 1:
                return False
            return self._run_by_rule(op, args, kwargs)

    def _run_by_rule(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        if isinstance(dim := kwargs.get("dim"), Tensor):  # by position, `max` would compare with it
            kwargs = {**kwargs, "dim": operator.index(dim)}
        bound = signature_of(op).bind(*args, **kwargs)
        given = [*enumerate(bound.args), *bound.kwargs.items()]
        tensors = tensors_in(v for key, v in given if key != "out" and not is_setting(op, key))
        names = None
        if op in RULES and tensors:
            known = next((tensor.names for tensor in tensors if tensor._names), ())
            for key in DIM_PARAMETERS.intersection(bound.arguments):
                bound.arguments[key] = _positions(bound.arguments[key], known)
            args, kwargs = bound.args, bound.kwargs
            bound.apply_defaults()
            names = RULES[op](Call(bound.arguments, tensors))
        if names is None:
            raise RuntimeError(
                f"aten::{op.__name__.replace('__', '')} is not yet supported with named tensors. "
                "Please drop names via `tensor = tensor.rename(None)`, call the op with an unnamed "
                "tensor, and set names on the result of the operation."
            )
        for target in tensors_in([kwargs.get("out")]):
            if target._names and target.names != _padded(names, target.ndim):
                raise RuntimeError(
                    f"Name mismatch: specified out tensor with names {list(target.names)} are not "
                    f"the same as the computed output names {list(names)}."
                )
        result = self.proceed(op, args, kwargs)
        if kwargs.get("names") is None:  # or else a constructor has named its own result
            for tensor in tensors_in([result]):
                set_names(tensor, _padded(names, tensor.ndim))
        return result


def _positions(dims: object, names: Names) -> object:
    if isinstance(dims, (tuple, list)):
        return tuple(_positions(dim, names) for dim in dims)
    return position_of(dims, names) if isinstance(dims, str) else dims


def _padded(names: Names, rank: int) -> Names:
    return (None,) * (rank - len(names)) + names if rank else ()


client = _Names()
