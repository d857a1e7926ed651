"""After an op has failed: find a way to run the call after all, or say clearly what is wrong."""

from __future__ import annotations

import dis
import inspect
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from .._core import errors
from .._core.base import NotPlainError, is_tensor
from .._core.devices import CPU, CUDA
from .doors import retry_by_name
from .signatures import check_call

if TYPE_CHECKING:
    from .._tensor import Tensor

Arguments = tuple[object, ...]
Keywords = dict[str, object]

# NumPy's spellings, which PyTorch accepts in every op.
_SYNONYMS = {
    "axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other",
}  # fmt: skip
_RAISE = dis.opmap["RAISE_VARARGS"]


def second_try(
    op: Callable[..., object], args: Arguments, kwargs: Keywords, error: Exception
) -> Callable[[], object] | None:
    """A call to make instead, or None if `error` should stand. May raise a clearer error."""
    if isinstance(error, NotPlainError):
        # The op may have tripped over a tensor that it made from one of the same kind.
        given = _tensors_in([*args, *kwargs.values()])
        culprit = next(
            (t for t in given if type(t)._dispatch is type(error.tensor)._dispatch), None
        )
        return None if culprit is None else partial(culprit._dispatch, op, args, kwargs)
    if isinstance(error, MemoryError):
        raise _out_of_memory(op.__name__, error) from None
    if is_deliberate(error) and not isinstance(error, TypeError):
        return None
    known = inspect.signature(op).parameters
    respelled = {
        _SYNONYMS[key] if key not in known and _SYNONYMS.get(key) in known else key: value
        for key, value in kwargs.items()
    }
    if len(respelled) == len(kwargs) and respelled.keys() != kwargs.keys():
        return partial(op, *args, **respelled)
    for tensor in _tensors_in([*args, *kwargs.values()]):
        if tensor._names is not None:  # the op may have tripped over a name given as a dim
            return partial(tensor._dispatch, op, args, kwargs)
    retry = retry_by_name(op, args, kwargs) or _on_one_device(op, args, kwargs)
    if retry is None:
        check_call(op, args, kwargs)
    return retry


def is_deliberate(error: BaseException) -> bool:
    """Whether one of tensorlite's own `raise` statements made `error`."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    if trace is None:
        return False
    code = trace.tb_frame.f_code
    return errors.is_our_file(code.co_filename) and code.co_code[trace.tb_lasti] == _RAISE


def _out_of_memory(name: str, error: MemoryError) -> RuntimeError:
    shape, dtype = getattr(error, "shape", None), getattr(error, "dtype", None)
    if shape is None or dtype is None:
        return RuntimeError(f"{name}(): can't allocate memory")
    return errors.cannot_allocate(math.prod(shape) * dtype.itemsize)


def _tensors_in(values: object) -> Iterator[Tensor]:
    for value in values if isinstance(values, (tuple, list)) else ():
        for item in value if isinstance(value, (tuple, list)) else [value]:
            if is_tensor(item):
                yield item


def _on_one_device(
    op: Callable[..., object], args: Arguments, kwargs: Keywords
) -> Callable[[], object] | None:
    """CuPy refuses host operands. A 0-d CPU tensor may join a GPU op, unless it is written."""
    tensors = list(_tensors_in([*args, *kwargs.values()]))
    if len({tensor.device for tensor in tensors}) < 2:
        return None
    is_in_place = op.__name__.endswith(("_", "setitem"))
    written = _tensors_in([kwargs.get("out"), *args[:is_in_place]])
    if any(t.device is CPU for t in (*written, *(t for t in tensors if t.ndim))):
        raise errors.mixed_devices() from None

    def moved(value: object) -> object:
        if isinstance(value, (tuple, list)):
            return type(value)(map(moved, value))
        return value.to(CUDA) if is_tensor(value) else value

    return partial(op, *map(moved, args), **{key: moved(value) for key, value in kwargs.items()})
