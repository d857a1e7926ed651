"""The user's variables that hold tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import FrameType
from typing import TYPE_CHECKING, cast

from ..._source import variables_of
from ...nn.module import Module
from ...nn.parameter import is_lazy
from .tensors import TENSOR_TYPES, memory_id

if TYPE_CHECKING:
    from .tensors import Operand

_MOST_NAMES = 3


def variables(frames: Sequence[FrameType]) -> dict[str, object]:
    """The tensors and modules that these frames can name. The first frame is the innermost."""
    found: dict[str, object] = {}
    scopes = [*map(variables_of, frames), *(frame.f_globals for frame in frames[:1])]
    for scope in scopes:
        for name, value in list(scope.items()):
            # `isinstance` would ask a proxy for its class, which may run the user's code.
            if issubclass(type(value), (*TENSOR_TYPES, Module)) and not name.startswith("_"):
                found.setdefault(name, value)
    return found


def named_tensors(frames: Sequence[FrameType]) -> Iterator[tuple[str, Operand]]:
    """Each variable's tensor, and then the parameters and buffers of each variable's module."""
    found = variables(frames)
    yield from tensor_variables(found).items()
    seen: set[int] = set()
    for name, value in found.items():
        if isinstance(value, Module):
            yield from _state_of(value, name, seen)


def tensor_variables(found: dict[str, object]) -> dict[str, Operand]:
    return {
        name: cast("Operand", value)
        for name, value in found.items()
        if isinstance(value, TENSOR_TYPES) and not is_lazy(value)
    }


def _state_of(module: Module, path: str, seen: set[int]) -> Iterator[tuple[str, Operand]]:
    seen.add(id(module))
    own = vars(module)  # its constructor may not have made the tables yet
    for name, tensor in (own.get("_parameters", {}) | own.get("_buffers", {})).items():
        if tensor is not None and not is_lazy(tensor):
            yield f"{path}.{name}", tensor
    for name, child in own.get("_modules", {}).items():
        if child is not None and id(child) not in seen:
            yield from _state_of(child, joined(path, name), seen)


def joined(path: str, name: str) -> str:
    """The path of a module's child, as one would type it."""
    return f"{path}[{name}]" if name.isdecimal() else f"{path}.{name}"


def sharers(tensor: Operand, frames: Sequence[FrameType]) -> dict[int, str]:
    """A name for each tensor that is on the same storage as this one, by the tensor's id."""
    wanted = memory_id(tensor)
    names: dict[int, str] = {}
    for name, held in named_tensors(frames):
        if memory_id(held) == wanted:
            names.setdefault(id(held), name)
    return names


def listed(names: Sequence[str], most: int = _MOST_NAMES) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)
