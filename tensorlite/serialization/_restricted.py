"""A pickle reader that runs no code from the file.

A pickle is a program for a small stack machine. Python's own machine calls whatever the program
names, sets attributes on anything, and allocates as much as it is told to. This one builds plain
data, and calls only what is in `ALLOWED` or has been vouched for by the user.
"""

from __future__ import annotations

import _compat_pickle
import pickle
import pickletools
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

from .._core.devices import Device
from .._core.shape import Size
from ..torch_version import TorchVersion
from ._names import ALLOWED, as_called_by_files, refuse_absent_kind
from ._rebuilding import with_attributes
from ._safe_globals import is_vouched_for, vouched_for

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
    bytes: bytes, complex: float, frozenset: list, set: list, TorchVersion: str,
}  # fmt: skip
_KEY_SIZE_LIMIT = 1000


def read_pickle(pickled: bytes, load_storage: Callable[[object], object], encoding: str) -> object:
    """Run a pickle. A forbidden name raises UnpicklingError, and nonsense some other error."""
    machine = _Machine(load_storage, encoding)
    for instruction, argument, _ in pickletools.genops(pickled):
        machine.run(instruction.name, argument)
    [result] = machine.stack
    return result


class _Machine:
    def __init__(self, load_storage: Callable[[object], object], encoding: str) -> None:
        self.stack: list[Any] = []  # the values since the last mark
        self.marked: list[list[Any]] = []  # the values before each mark
        self.memo: dict[object, object] = {}
        self.load_storage = load_storage
        self.encoding = encoding

    def run(self, instruction: str, argument: Any) -> None:
        stack = self.stack
        match instruction:
            case _ if instruction in _LITERALS:
                stack.append(argument)
            case "BINSTRING" | "SHORT_BINSTRING":  # Python 2's: `pickletools` reads it as Latin-1
                raw = argument.encode("latin-1")
                stack.append(raw if self.encoding == "bytes" else raw.decode(self.encoding))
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
                stack.append(_look_up(*argument.split(" ") if argument else self._take(2)))
            case "REDUCE":
                stack.append(_call(*self._take(2)))
            case "NEWOBJ":
                stack.append(_new_object(*self._take(2)))
            case "BUILD":
                state = stack.pop()
                _set_state(stack[-1], state)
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
        if isinstance(container, (list, deque)):
            container.extend(items)
        elif type(container) is set:
            container.update(_keys(items))
        elif isinstance(container, dict):
            for key, value in zip(_keys(items[::2]), items[1::2], strict=True):
                container[key] = value
        else:
            raise ValueError(f"cannot add items to a {type(container).__name__}")


def _full_name(module: str, name: str) -> str:
    """A global's dotted name. Protocol 2 writes Python 2's, such as `__builtin__.xrange`."""
    module, name = _compat_pickle.NAME_MAPPING.get((module, name), (module, name))
    return f"{_compat_pickle.IMPORT_MAPPING.get(module, module)}.{name}"


def _look_up(module: str, name: str) -> object:
    full_name = _full_name(module, name)
    found = ALLOWED.get(full_name) or vouched_for(full_name)
    if found is None:
        refuse_absent_kind(full_name)
        raise pickle.UnpicklingError(f"it needs {full_name}")
    return as_called_by_files(found)


def forbidden_globals(pickled: bytes) -> list[str]:
    """The dotted names in a pickle that `read_pickle` would refuse."""
    names: list[str] = []
    for instruction, argument, _ in pickletools.genops(pickled):
        if instruction.name == "STACK_GLOBAL":
            raise ValueError("only the globals of pickle protocols 2 and 3 can be listed")
        if instruction.name == "GLOBAL":
            names.append(_full_name(*str(argument).split(" ")))
    return [name for name in dict.fromkeys(names) if name not in ALLOWED and not vouched_for(name)]


def _new_object(cls: Any, arguments: tuple[Any, ...]) -> object:
    if isinstance(cls, type) and is_vouched_for(cls):
        return cls.__new__(cls, *arguments)
    return _call(cls, arguments)


def _set_state(target: Any, state: Any) -> None:
    if type(target) is OrderedDict:  # a state dict keeps its `_metadata` in an attribute
        with_attributes(target, state)
    elif not is_vouched_for(type(target)):
        kind = type(target)
        if kind.__module__.partition(".")[0] in ("builtins", "tensorlite"):
            raise ValueError(f"cannot set the state of a {kind.__name__}")
        raise pickle.UnpicklingError(f"it needs {kind.__module__}.{kind.__qualname__}")
    elif hasattr(target, "__setstate__"):
        target.__setstate__(state)
    else:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(target).update(attributes)
        for name, value in slots.items():
            setattr(target, name, value)


def _call(function: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    if type(arguments) is not tuple:
        raise ValueError("a call's arguments are not a tuple")
    # The functions that the user has not added are ours, and do their own checks.
    if not (isinstance(function, FunctionType) or is_vouched_for(function)):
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
