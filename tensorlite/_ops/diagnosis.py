"""After an op has failed: find a way to run the call after all, or say clearly what is wrong."""

from __future__ import annotations

import dis
import inspect
import math
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from types import UnionType
from typing import SupportsIndex

import numpy as np

from .._core import errors
from .._core.base import NotPlainError, TensorBase, is_tensor
from .._core.casting import SCALAR_TYPES
from .._core.devices import CPU, CUDA
from .._core.dtypes import DType
from .._core.shape import INT64_LIMIT

Arguments = tuple[object, ...]
Keywords = dict[str, object]

# NumPy's spellings, which PyTorch accepts in every op.
_SYNONYMS = {
    "axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other",
}  # fmt: skip
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_RAISE = dis.opmap["RAISE_VARARGS"]


def second_try(
    op: Callable[..., object], args: Arguments, kwargs: Keywords, error: Exception
) -> Callable[[], object] | None:
    """A call to make instead, or None if `error` should stand. May raise a clearer error."""
    if isinstance(error, NotPlainError):
        is_given = any(error.tensor is tensor for tensor in _tensors_in([*args, *kwargs.values()]))
        return partial(error.tensor._dispatch, op, args, kwargs) if is_given else None
    if isinstance(error, MemoryError):
        raise _out_of_memory(op.__name__, error) from None
    if is_deliberate(error) and not isinstance(error, TypeError):
        return None
    signature = inspect.signature(op)
    respelled = {
        _SYNONYMS[key] if key in _SYNONYMS and key not in signature.parameters else key: value
        for key, value in kwargs.items()
    }
    if len(respelled) == len(kwargs) and respelled.keys() != kwargs.keys():
        return partial(op, *args, **respelled)
    for tensor in _tensors_in([*args, *kwargs.values()]):
        if tensor._names is not None:  # the op may have tripped over a name given as a dim
            return partial(tensor._dispatch, op, args, kwargs)
    if (retry := _on_one_device(op, args, kwargs)) is None:
        _check_types(op, args, kwargs)
    return retry


def is_deliberate(error: BaseException) -> bool:
    """Whether one of tensorlite's own `raise` statements made `error`."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    if trace is None:
        return False
    code = trace.tb_frame.f_code
    return code.co_filename.startswith(_PACKAGE) and code.co_code[trace.tb_lasti] == _RAISE


def _out_of_memory(name: str, error: MemoryError) -> RuntimeError:
    shape, dtype = getattr(error, "shape", None), getattr(error, "dtype", None)
    if shape is None or dtype is None:
        return RuntimeError(f"{name}(): can't allocate memory")
    return errors.cannot_allocate(math.prod(shape) * dtype.itemsize)


def _check_types(op: Callable[..., object], args: Arguments, kwargs: Keywords) -> None:
    """Hold the arguments against the op's annotations."""
    name, signature = op.__name__, inspect.signature(op)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as mismatch:
        raise TypeError(
            f"{name}() received an invalid combination of arguments: {mismatch}"
        ) from None
    scope = inspect.unwrap(op).__globals__
    for key, given in bound.arguments.items():
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        values = given if parameter.kind is parameter.VAR_POSITIONAL else [given]
        annotation = str(parameter.annotation).replace("Operand", "Tensor | Number")
        # `f(2, 3)` and `f((2, 3))` are both fine, but not a mixture.
        annotation = annotation.replace("Dims", "int" if len(values) > 1 else "int | Sequence[int]")
        for value in values:
            if not _matches(value, annotation, scope):
                wanted = annotation.replace(" | ", " or ")
                raise TypeError(
                    f"{name}(): argument '{key}' must be {wanted}, not {_describe(value)}"
                ) from None
            for item in value if isinstance(value, (tuple, list)) else [value]:
                if isinstance(item, int) and not -INT64_LIMIT <= item < INT64_LIMIT:
                    raise OverflowError(f"{name}(): '{key}' does not fit in 64 bits") from None


_MEANINGS: dict[str, type | tuple[type, ...]] = {
    "Tensor": TensorBase, "None": type(None), "int": SupportsIndex, "bool": (bool, np.bool_),
    "float": SCALAR_TYPES, "Number": SCALAR_TYPES, "str": str, "DType": DType,
}  # fmt: skip


def _matches(value: object, annotation: str, scope: Keywords) -> bool:
    """Whether `value` fits. An annotation that is not understood fits anything."""
    options = re.split(r" \| (?![^\[]*\])", annotation)  # at each | outside brackets
    if len(options) > 1:
        return any(_matches(value, option, scope) for option in options)
    if inner := re.fullmatch(r"(?:Sequence|list)\[(.*)\]|tuple\[(\w+), \.\.\.\]", annotation):
        items = inner[1] or inner[2]
        return isinstance(value, (tuple, list)) and all(_matches(v, items, scope) for v in value)
    if annotation == "int" and is_tensor(value):
        return value.numel() == 1 and not value._dtype.is_floating_point
    if annotation == "int" and isinstance(value, np.ndarray):
        return value.ndim == 0 and value.dtype.kind in "iu"
    meaning = _MEANINGS.get(annotation) or scope.get(annotation)
    try:
        return not isinstance(meaning, (type, tuple, UnionType)) or isinstance(value, meaning)
    except TypeError:  # an alias with parameters, such as `int | tuple[int, int]`
        return True


def _describe(value: object) -> str:
    if isinstance(value, (tuple, list)) and value:
        kinds = sorted({type(item).__name__ for item in value})
        return f"{type(value).__name__} of {' and '.join(kinds)}"
    if hasattr(value, "to_torch"):
        return "a Candle tensor (cross over with its to_torch())"
    return "numpy.ndarray" if isinstance(value, np.ndarray) else type(value).__name__


def _tensors_in(values: object) -> Iterator[TensorBase]:
    for value in values if isinstance(values, (tuple, list)) else ():
        for item in value if isinstance(value, (tuple, list)) else [value]:
            if isinstance(item, TensorBase):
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
