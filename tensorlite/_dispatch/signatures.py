"""Holding a failed call against its op's annotations, to say which argument is wrong.

Lessons catch and print these errors, so they are worded as PyTorch words them.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from types import UnionType
from typing import SupportsIndex

import numpy as np

from .._core.base import TensorBase, is_tensor
from .._core.casting import SCALAR_TYPES
from .._core.dtypes import DType
from .._core.naming import BuiltIntoTorch
from .._core.shape import INT64_LIMIT

# The parameters that take a dim, and so the name of one.
DIM_PARAMETERS = frozenset(
    (
        "dim",
        "dims",
        "dim0",
        "dim1",
        "dim2",
        "order",
        "source",
        "destination",
        "start_dim",
        "end_dim",
    )
)

_SETTINGS = frozenset(
    {"bool", "int", "float", "Number", "Dims", "Factors", "OutputSize", "Sequence[int]"}
)
_WORDING = {
    "Sequence[Tensor]": "tuple of Tensors", "Sequence[int]": "tuple of ints", " | None": "",
    "DeviceLike": "torch.device",
    "DType": "torch.dtype", "MemoryFormat": "torch.memory_format", " | ": " or ",
}  # fmt: skip
# Where PyTorch's error comes from an inner function, and so has that one's names.
_NATIVE_OPS = {"cross_entropy": "cross_entropy_loss", "nll_loss": "nll_loss_nd"}
_NATIVE_ARGUMENTS = {("embedding", "input"): ("indices", 2), ("embedding", "weight"): ("weight", 1)}


@lru_cache(maxsize=2048)
def signature_of(op: Callable[..., object]) -> inspect.Signature:
    """The parameters as the op's body has them, whatever `help` shows."""
    return inspect.signature(inspect.unwrap(op))


@lru_cache(maxsize=4096)
def is_setting(op: Callable[..., object], key: str | int) -> bool:
    """Whether a tensor under this keyword, or at this position, stands for a size or a number."""
    for place, parameter in enumerate(signature_of(op).parameters.values()):
        is_spread = parameter.kind is parameter.VAR_POSITIONAL and isinstance(key, int)
        if key in (place, parameter.name) or is_spread:
            options = str(parameter.annotation).split(" | ")
            if "Tensor" in options and "int" in options:  # as in `max(x, y)`, it may be an operand
                return parameter.name == "dims" or key == "dim"
            return not _SETTINGS.isdisjoint(options)
    return False


def check_call(
    op: Callable[..., object],
    args: tuple[object, ...],
    kwargs: Mapping[str, object],
    excused: Container[str],
    is_method: bool,
) -> None:
    """Raise a TypeError if the arguments, other than the `excused` ones, do not fit `op`.

    A method does not count its own tensor among its arguments.
    """
    name, signature = op.__name__, signature_of(op)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as mismatch:
        reason = _why_unbound(signature, len(args), str(mismatch), is_method)
        owner = "TensorBase." if is_method and reason.startswith("takes no") else ""
        raise TypeError(f"{owner}{name}() {reason}") from None
    scope = inspect.unwrap(op).__globals__
    name = _NATIVE_OPS.get(name, name)
    for position, (key, given) in enumerate(bound.arguments.items(), 0 if is_method else 1):
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_KEYWORD or key in excused:
            continue
        annotation = str(parameter.annotation).replace("Operand", "Tensor | Number")
        is_spread, is_named = parameter.kind is parameter.VAR_POSITIONAL, key in kwargs
        values = given if is_spread else [given]
        if is_spread and "Dims" in annotation:
            keywords = (k for k, p in signature.parameters.items() if p.kind is p.KEYWORD_ONLY)
            key = next(keywords, key)  # the name under which the same sizes can be given
        if "Dims" in annotation:
            check_ints(name, key, values)
        # `f(2, 3)` and `f((2, 3))` are both fine, but not a mixture.
        annotation = annotation.replace("Dims", "int" if len(values) > 1 else "int | Sequence[int]")
        key, position = _NATIVE_ARGUMENTS.get((name, key), (key, position))
        place = "" if is_named else f" (position {position})"
        for value in values:
            if annotation == "Sequence[Tensor]" and isinstance(value, (tuple, list)):
                continue  # `tensor_list` has said which element is wrong
            if not _matches(value, annotation, scope):
                raise TypeError(
                    f"{name}(): argument '{key}'{place} must be {_complaint(annotation, value)}"
                ) from None
            if annotation != "object" and _overflows(value):
                raise OverflowError(f"{name}(): '{key}' does not fit in 64 bits") from None


def check_ints(op: str, key: str, values: Sequence[object]) -> None:
    """Refuse sizes, given one by one or as one tuple, that start with an int but go on wrongly."""
    items = values[0] if len(values) == 1 and isinstance(values[0], (tuple, list)) else values
    wrong = [place for place, item in enumerate(items) if not _matches(item, "int", {})]
    if wrong and wrong[0] > 0:
        raise TypeError(
            f"{op}(): argument '{key}' failed to unpack the object at pos {wrong[0] + 1} with "
            f'error "type must be tuple of ints,but got {describe(items[wrong[0]])}"'
        ) from None


def _overflows(value: object) -> bool:
    items = value if isinstance(value, (tuple, list)) else [value]
    return any(isinstance(item, int) and not -INT64_LIMIT <= item < INT64_LIMIT for item in items)


def _why_unbound(signature: inspect.Signature, given: int, reason: str, is_method: bool) -> str:
    if missing := re.fullmatch(r"missing a required argument: '(\w+)'", reason):
        return f'missing 1 required positional arguments: "{missing[1]}"'
    if reason.startswith("too many positional"):
        most = sum(p.kind <= p.POSITIONAL_OR_KEYWORD for p in signature.parameters.values())
        most, given = most - is_method, given - is_method
        if given == 1:
            return "takes no arguments (1 given)"
        return f"takes {most} positional argument{'s' * (most != 1)} but {given} were given"
    return reason


def _complaint(annotation: str, value: object) -> str:
    wanted = annotation
    for ours, theirs in _WORDING.items():
        wanted = wanted.replace(ours, theirs)
    if isinstance(value, (tuple, list)) and (inner := re.search(r"Sequence\[(\w+)\]", annotation)):
        for place, item in enumerate(value):
            if not _matches(item, inner[1], {}):
                return f"{wanted}, but found element of type {describe(item)} at pos {place}"
    return f"{wanted}, not {describe(value)}"


_MEANINGS: dict[str, type | tuple[type, ...]] = {
    "Tensor": TensorBase, "None": type(None), "int": SupportsIndex, "bool": (bool, np.bool_),
    "float": SCALAR_TYPES, "Number": SCALAR_TYPES, "str": str, "DType": DType,
}  # fmt: skip


def _matches(value: object, annotation: str, scope: Mapping[str, object]) -> bool:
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


def describe(value: object) -> str:
    """What an error calls the type of `value`."""
    if hasattr(value, "to_torch"):
        return "a Candle tensor (cross over with its to_torch())"
    if hasattr(value, "__torch_function__") and not is_tensor(value):
        return f"{type(value).__name__} (only a subclass of Tensor can have a __torch_function__)"
    if isinstance(type(value), BuiltIntoTorch):
        return str(vars(type(value)).get("_torch_name", type(value).__name__))
    return "numpy." * (type(value).__module__ == "numpy") + type(value).__name__
