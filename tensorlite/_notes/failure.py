"""What is known about a failed call, read from the frames that the error came through."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from traceback import walk_stack
from types import FrameType
from typing import Any

from .._core.base import is_tensor
from .._core.tracebacks import is_ours
from .._dispatch.client import Op, tensors_in
from .._dispatch.signatures import signature_of
from .._source import variables_of
from .._tensor import Tensor
from ..nn.module import Module
from .spelling import Spelling, path_to
from .wording import an


@dataclass(frozen=True)
class Call:
    """An op that was running, with its arguments."""

    op: Op
    args: Sequence[object]
    kwargs: Mapping[str, object]

    @property
    def name(self) -> str:
        return self.op.__name__

    @property
    def tensors(self) -> list[Tensor]:
        return tensors_in((*self.args, *self.kwargs.values()))

    def get(self, parameter: str) -> object:
        """The argument for a parameter, or its default. None if the op has no such parameter."""
        bound = signature_of(self.op).bind(*self.args, **self.kwargs)
        bound.apply_defaults()
        return bound.arguments.get(parameter)

    def tensor(self, parameter: str) -> Tensor:
        value = self.get(parameter)
        if not is_tensor(value):
            raise LookupError(f"{self.name} was given no tensor as {parameter}")
        return value


class Failure:
    """An error, the user's frame that made the call, and our frames below it, outermost first."""

    def __init__(self, error: Exception, caller: FrameType, frames: list[FrameType]) -> None:
        self.error, self.message = error, str(error)
        self.caller, self.frames = caller, frames
        self.calls = [
            Call(local["call"], local["args"], local["kwargs"])
            for local in self.locals_of("dispatched.<locals>.call")
        ]
        self._named_the_layer = False

    def locals_of(self, function: str) -> list[Mapping[str, Any]]:
        """The variables of each of our frames that runs the function with this qualified name."""
        return [frame.f_locals for frame in self.frames if frame.f_code.co_qualname == function]

    @property
    def call(self) -> Call:
        """The op that the user or their layer called, and not one that it called in turn."""
        return self.calls[0]

    @property
    def is_direct(self) -> bool:
        """Whether the user's own line called the op, and not a layer or a helper of ours."""
        return self.frames[0].f_code.co_qualname == "dispatched.<locals>.call"

    def numbers(self) -> list[int]:
        """The integers in the error's text."""
        return [int(number) for number in re.findall(r"(?<![\w.])-?\d+\b", self.message)]

    # The user's words

    @cached_property
    def arguments(self) -> Sequence[object]:
        """What the user passed, with the object of a method first."""
        entered = self.frames[0].f_locals
        return entered.get("args") or [entered[key] for key in ("self", "other") if key in entered]

    @cached_property
    def _spelling(self) -> Spelling:
        entered = self.frames[0].f_locals
        function = entered.get("call") or entered.get("function")
        callee = getattr(function, "__name__", "")
        if function in (Tensor.__getitem__, Tensor.__setitem__):
            callee = "__getitem__"
        return Spelling(self.caller, callee, self.arguments, entered.get("kwargs", {}))

    def code(self, value: object, otherwise: str = "x") -> str:
        """The user's text for a value, in a form that `.method()` can follow."""
        text = self._spelling.of(value)
        if text is None:  # a stand-in must not be read as another variable of the user's
            return "…" if self._spelling.is_taken(otherwise) else otherwise
        is_compound = isinstance(ast.parse(text, mode="eval").body, _OPERATIONS)
        return f"({text})" if is_compound else text

    def name(self, value: object, otherwise: str = "the tensor") -> str:
        """The user's text for a value in backticks, or else plain words for it."""
        text = self._spelling.of(value)
        return otherwise if text is None else f"`{text}`"

    def names(self, *values: object) -> list[str]:
        """`name` for each of several operands."""
        order = ("first", "second", "third")
        return [
            self.name(value, f"the {order[place]} tensor" if place < 3 else f"tensor {place + 1}")
            for place, value in enumerate(values)
        ]

    # The model

    @cached_property
    def stack(self) -> list[FrameType]:
        """Every running frame, outermost first."""
        return [frame for frame, _ in walk_stack(self.caller)][::-1] + self.frames

    @cached_property
    def modules(self) -> list[Module]:
        """The modules that are running, outermost first."""
        running = [
            variables_of(frame).get("self")
            for frame in self.stack
            if frame.f_code.co_name == "forward"
        ]
        return [module for module in running if isinstance(module, Module)]

    @cached_property
    def layer(self) -> Module | None:
        """The built-in layer that failed, if it was one."""
        is_inside = any(frame.f_code.co_name == "forward" for frame in self.frames)
        return self.modules[-1] if is_inside and self.modules else None

    @cached_property
    def being_made(self) -> Module | None:
        """The module whose constructor the user called, if they did."""
        function = self.frames[0].f_locals.get("function")
        made = self.arguments[0] if getattr(function, "__name__", "") == "__init__" else None
        return made if isinstance(made, Module) else None

    def path(self, module: Module) -> str | None:
        """The user's way to reach a module: from their variables, or else as they called it."""
        frames = [frame for frame in self.stack if not is_ours(frame)]
        return path_to(module, frames) or self._spelling.of(module)

    def subject(self) -> str:
        """The start of a sentence: "`model[0]` is a Linear that", or "`linear`"."""
        if self.layer is None:
            return f"`{self.call.name}`"
        self._named_the_layer = True
        kind, path = type(self.layer).__name__, self.path(self.layer)
        return f"This {kind}" if path is None or "(" in path else f"`{path}` is {an(kind)} that"

    def whereabouts(self) -> str | None:
        """Which part of a model failed, unless the note or the user's own line has said so."""
        if self._named_the_layer or len(self.modules) < 2:
            return None
        path = self.path(self.modules[-1])
        return path and f"This happened in `{path}`, {an(type(self.modules[-1]).__name__)}."


_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.IfExp, ast.NamedExpr)
Rule = Callable[[Failure], str | None]
