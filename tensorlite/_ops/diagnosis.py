"""After an op has failed: find a way to run the call after all, or say clearly what is wrong."""

from __future__ import annotations

import dis
import inspect
import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import SupportsIndex

import numpy as np

from .._core import errors
from .._core.base import NotPlainError, TensorBase, is_tensor
from .._core.casting import SCALAR_TYPES
from .._core.devices import CPU, CUDA
from .._core.dtypes import DType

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
        return partial(error.tensor._dispatch, op, args, kwargs)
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
    _check_types(op.__name__, signature, args, kwargs)
    return _on_one_device(op, args, kwargs)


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


def _check_types(
    name: str, signature: inspect.Signature, args: Arguments, kwargs: Keywords
) -> None:
    """Hold the arguments against the op's annotations."""
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as mismatch:
        raise TypeError(
            f"{name}() received an invalid combination of arguments: {mismatch}"
        ) from None
    for key, given in bound.arguments.items():
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        for value in given if parameter.kind is parameter.VAR_POSITIONAL else [given]:
            if not _matches(value, str(parameter.annotation)):
                wanted = _spell_out(str(parameter.annotation)).replace(" | ", " or ")
                raise TypeError(
                    f"{name}(): argument '{key}' must be {wanted}, not {_describe(value)}"
                ) from None


def _spell_out(annotation: str) -> str:
    for alias, meaning in (("Operand", "Tensor | Number"), ("Dims", "int | Sequence[int]")):
        annotation = annotation.replace(alias, meaning)
    return annotation


def _matches(value: object, annotation: str) -> bool:
    return any(_matches_one(value, option) for option in _spell_out(annotation).split(" | "))


def _matches_one(value: object, option: str) -> bool:
    if option.startswith("Sequence[") and option.endswith("]"):
        inner = option.removeprefix("Sequence[").removesuffix("]")
        return isinstance(value, (tuple, list)) and all(_matches(item, inner) for item in value)
    if option == "int" and is_tensor(value):
        return value.numel() == 1 and not value._dtype.is_floating_point
    if option == "int" and isinstance(value, np.ndarray):
        return value.ndim == 0 and value.dtype.kind in "iu"
    types: dict[str, type | tuple[type, ...]] = {
        "Tensor": TensorBase, "None": type(None), "int": SupportsIndex, "bool": (bool, np.bool_),
        "float": SCALAR_TYPES, "Number": SCALAR_TYPES, "str": str, "DType": DType,
    }  # fmt: skip
    return isinstance(value, types.get(option, object))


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
    """CuPy refuses host operands. A 0-d CPU tensor may join a GPU op, so move those over."""
    tensors = list(_tensors_in([*args, *kwargs.values()]))
    if len({tensor._device for tensor in tensors}) < 2:
        return None
    if any(tensor._device is CPU and tensor._shape for tensor in tensors):
        raise errors.mixed_devices() from None

    def moved(value: object) -> object:
        if isinstance(value, (tuple, list)):
            return type(value)(map(moved, value))
        return value.to(CUDA) if is_tensor(value) else value

    return partial(op, *map(moved, args), **{key: moved(value) for key, value in kwargs.items()})
