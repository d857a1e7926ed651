"""A pickle reader that runs no code from the file.

A pickle is a program for a small stack machine. Python's own machine calls whatever the program
names, sets attributes on anything, and allocates as much as it is told to. This one builds plain
data, and calls only what is in `ALLOWED`.
"""

from __future__ import annotations

import pickle
import pickletools
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

from .._core.devices import Device
from .._core.shape import Size
from ._names import ALLOWED
from ._rebuilding import with_attributes

# The instructions whose argument is the value.
_LITERALS = frozenset((
    "BINBYTES", "BINBYTES8", "BINFLOAT", "BININT", "BININT1", "BININT2", "BINUNICODE",
    "BINUNICODE8", "BYTEARRAY8", "INT", "LONG", "LONG1", "LONG4", "SHORT_BINBYTES",
    "SHORT_BINUNICODE",
))  # fmt: skip
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_EMPTY_CONTAINERS = {"EMPTY_LIST": list, "EMPTY_DICT": dict, "EMPTY_SET": set}
# The classes that may be called, and with what: `bytes(10**12)` is not data.
_ARGUMENT_TYPES: dict[object, type | tuple[type, ...]] = {
    Counter: dict, Device: (str, int), OrderedDict: (), Size: tuple, bytearray: bytes,
    bytes: bytes, complex: float, frozenset: list, set: list,
}  # fmt: skip
_KEY_SIZE_LIMIT = 1000


def read_pickle(pickled: bytes, load_storage: Callable[[object], object]) -> object:
    """Run a pickle. A forbidden name raises UnpicklingError, and nonsense some other error."""
    machine = _Machine(load_storage)
    for instruction, argument, _ in pickletools.genops(pickled):
        machine.run(instruction.name, argument)
    [result] = machine.stack
    return result


class _Machine:
    def __init__(self, load_storage: Callable[[object], object]) -> None:
        self.stack: list[Any] = []  # the values since the last mark
        self.marked: list[list[Any]] = []  # the values before each mark
        self.memo: dict[object, object] = {}
        self.load_storage = load_storage

    def run(self, instruction: str, argument: Any) -> None:
        stack = self.stack
        match instruction:
            case _ if instruction in _LITERALS:
                stack.append(argument)
            case _ if instruction in _CONSTANTS:
                stack.append(_CONSTANTS[instruction])
            case _ if instruction in _EMPTY_CONTAINERS:
                stack.append(_EMPTY_CONTAINERS[instruction]())
            case "BINPUT" | "LONG_BINPUT" | "MEMOIZE":
                self.memo[len(self.memo) if argument is None else argument] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                stack.append(self.memo[argument])
            case "MARK":
                self.marked.append(stack)
                self.stack = []
            case "TUPLE" | "FROZENSET":
                self.stack = self.marked.pop()
                self.stack.append(
                    tuple(stack) if instruction == "TUPLE" else frozenset(_keys(stack))
                )
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(self._take(int(instruction[-1]))))
            case "APPEND" | "SETITEM":
                self._fill(self._take(1 if instruction == "APPEND" else 2))
            case "APPENDS" | "SETITEMS" | "ADDITEMS":
                self.stack = self.marked.pop()
                self._fill(stack)
            case "GLOBAL" | "STACK_GLOBAL":
                stack.append(_look_up(".".join(argument.split(" ") if argument else self._take(2))))
            case "REDUCE":
                stack.append(_call(*self._take(2)))
            case "BUILD":  # a state dict keeps its `_metadata` in an attribute
                attributes = stack.pop()
                if type(stack[-1]) is not OrderedDict:
                    raise ValueError(f"cannot set the state of a {type(stack[-1]).__name__}")
                with_attributes(stack[-1], attributes)
            case "BINPERSID":
                stack.append(self.load_storage(stack.pop()))
            case "PROTO" | "FRAME" | "STOP":
                pass
            case _:
                raise ValueError(f"unsupported pickle instruction {instruction}")

    def _take(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _fill(self, items: list[Any]) -> None:
        container = self.stack[-1]
        if type(container) is list:
            container.extend(items)
        elif type(container) is set:
            container.update(_keys(items))
        elif isinstance(container, dict):
            for key, value in zip(_keys(items[::2]), items[1::2], strict=True):
                container[key] = value
        else:
            raise ValueError(f"cannot add items to a {type(container).__name__}")


def _look_up(name: str) -> object:
    if name not in ALLOWED:
        raise pickle.UnpicklingError(f"it needs {name}")
    return ALLOWED[name]


def _call(function: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    if type(arguments) is not tuple:
        raise ValueError("a call's arguments are not a tuple")
    if not isinstance(function, FunctionType):  # the functions are ours, and do their own checks
        wanted = _ARGUMENT_TYPES.get(function) if isinstance(function, type) else None
        if wanted is None or not all(isinstance(argument, wanted) for argument in arguments):
            raise ValueError("a call is not one that makes plain data")
        if function in (set, frozenset):
            _keys(*arguments)
    return function(*arguments)


def _keys(keys: Iterable[object] = ()) -> Iterable[object]:
    """Refuse tuples so deep or wide that hashing them would crash or never end."""
    for key in keys:
        parts = [key]
        for part in parts:
            if isinstance(part, tuple):
                parts.extend(part)
            if len(parts) > _KEY_SIZE_LIMIT:
                raise ValueError(f"a key has more than {_KEY_SIZE_LIMIT} parts")
    return keys
