"""What happens to an error as it leaves tensorlite for the user's code.

A mistake gets a note and loses our frames. A bug of ours keeps its whole traceback. Every way into
the package ends in `except Exception as error: leaving(error); raise`, which is free until there
is an error, and a bare `raise` adds no frame.
"""

from __future__ import annotations

import contextlib
import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable
from functools import lru_cache, wraps
from types import FrameType, FunctionType, TracebackType
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

SWITCH = "TENSORLITE_TRACEBACK"  # set it to "full" to keep every frame
_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIBRARIES = sys.stdlib_module_names | {"numpy", "cupy"}
_WRONG_INPUTS = re.compile(r"\bforward\(\) (takes|missing|got) ")  # in Python's words
_SPECIAL_METHODS = {
    "__init__", "__call__", "__iter__", "__next__", "__getitem__", "__setitem__", "__setattr__",
    "__new__",
}  # fmt: skip


def is_our_file(filename: str) -> bool:
    """Whether a frame with this file name runs tensorlite's code, and not the user's."""
    return filename.startswith(_PACKAGE_FOLDER)


def is_ours(frame: FrameType) -> bool:
    return is_our_file(frame.f_code.co_filename)


def users_line() -> str:
    """The text of the line that called tensorlite, or nothing if its source cannot be had."""
    frame = sys._getframe()
    while is_ours(frame) and frame.f_back is not None:
        frame = frame.f_back
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()


def _entries_of(error: BaseException) -> list[TracebackType]:
    """The traceback's entries, outermost first."""
    entries, entry = [], error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def leaving(error: Exception) -> None:
    """Prepare `error` for the user, if the function that caught it was called by the user."""
    caller = sys._getframe(1).f_back
    if caller is None or is_ours(caller):
        return
    entries = _entries_of(error)
    is_wrong_type = _is_about_an_argument(error, entries[0].tb_frame)
    is_mistake = is_wrong_type or _is_mistake(error, entries)
    if not (is_mistake or (is_wrong_type := _breaks_an_annotation(error, entries[0].tb_frame))):
        return
    theirs = [entry for entry in entries if not is_ours(entry.tb_frame)]
    is_lookup = isinstance(error, AttributeError) and "has no attribute" in str(error)
    is_routine = is_lookup or isinstance(error, (ImportError, StopIteration))  # as in `hasattr`
    # Where the user's code is further in, the note was added there, or the error is their own.
    if not theirs and (is_wrong_type or not is_routine):
        with contextlib.suppress(Exception):  # a note that fails must not hide the error
            from .._notes import add_note

            add_note(error, caller, [entry.tb_frame for entry in entries])
    if os.environ.get(SWITCH) != "full":
        error.__traceback__ = None
        for entry in reversed(theirs):
            error.__traceback__ = TracebackType(
                error.__traceback__, entry.tb_frame, entry.tb_lasti, entry.tb_lineno
            )


def _is_about_an_argument(error: Exception, entered: FrameType) -> bool:
    """Whether a layer, say, asked for the `ndim` of a list that the user passed for a tensor."""
    text, given = str(error), entered.f_locals.get("args", ())
    if isinstance(error, TypeError):
        return _WRONG_INPUTS.search(text) is not None or any(
            text == f"{type(value).__name__!r} object is not iterable" for value in given
        )
    return (
        isinstance(error, AttributeError)
        and f"{type(error.obj).__name__}' object" in text
        and any(error.obj is value for value in given[1:])
    )


def _breaks_an_annotation(error: Exception, entered: FrameType) -> bool:
    """Whether our code failed on an argument of a type that its annotations do not allow."""
    with contextlib.suppress(Exception):  # a check that fails must not hide the error
        from .._notes.arguments import misfit

        return misfit(error, entered) is not None
    return False


def _is_mistake(error: Exception, entries: list[TracebackType]) -> bool:
    """Whether we refused the call or the user's own code failed, and nothing of ours broke."""
    frames = [entry.tb_frame for entry in entries]
    last = max(place for place, frame in enumerate(frames) if is_ours(frame))
    if isinstance(error, (OSError, Warning, StopIteration)):
        return True
    if last + 1 < len(frames):
        return not all(_is_library(frame) for frame in frames[last + 1 :])
    if _is_in_gradient_rule(frames):
        return False
    line = linecache.getline(frames[last].f_code.co_filename, entries[last].tb_lineno)
    return len(frames) == 1 or line.lstrip().startswith("raise ")


def _is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in _LIBRARIES


def _is_in_gradient_rule(frames: list[FrameType]) -> bool:
    """Whether an op refused what the backward walk gave it. The user chose none of that."""
    names = [frame.f_code.co_qualname for frame in frames]
    return "_Walk.run" in names and "dispatched.<locals>.call" in names[names.index("_Walk.run") :]


def entry_point(function: Function) -> Function:
    """For a function that users call and that is not an op: its errors go through `leaving`."""

    @wraps(function)
    def enter(*args: object, **kwargs: object) -> object:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            if isinstance(error, TypeError) and args:
                _name_the_public_class(error, function, args[0])
            leaving(error)
            raise

    return cast("Function", enter)


def _name_the_public_class(error: TypeError, method: Callable[..., object], owner: object) -> None:
    """Python names the base that defines a method, where the user wrote `Sigmoid(x)`."""
    text, defined = str(error), method.__qualname__
    if text.startswith(f"{defined}() ") and defined.startswith(("_", "Module.__init__", "DType.")):
        error.args = (f"{type(owner).__name__}.{method.__name__}{text.removeprefix(defined)}",)


def is_entry_point(function: FunctionType) -> bool:
    return function.__code__ in entry_point.__code__.co_consts


def mark_entry_points(cls: type) -> None:
    """Make an entry point of each public method and setter that `cls` has from our code."""
    for base in cls.__mro__ if not issubclass(cls, tuple) else ():
        _mark_own_members(base)


@lru_cache(maxsize=1024)  # most layers share their bases
def _mark_own_members(base: type) -> None:
    for name, member in list(vars(base).items()):
        if not name.startswith("_") or name in _SPECIAL_METHODS:
            if _is_bare(member):
                setattr(base, name, entry_point(member))
            elif isinstance(member, (classmethod, staticmethod)) and _is_bare(member.__func__):
                setattr(base, name, type(member)(entry_point(member.__func__)))
            elif isinstance(member, property) and member.fset and _is_bare(member.fset):
                setattr(base, name, member.setter(entry_point(member.fset)))


def _is_bare(member: object) -> bool:
    """Whether this is a function of ours that is not yet an op or an entry point."""
    return (
        isinstance(member, FunctionType)
        and not hasattr(member, "__wrapped__")
        and is_our_file(member.__code__.co_filename)
        and not inspect.isgeneratorfunction(member)
    )
