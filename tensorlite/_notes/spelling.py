"""How the user spelt the values in a failed call. Nothing here runs their code."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Mapping, Sequence
from types import FrameType

from .._core.base import is_tensor
from .._source import names_of, node_at, variables_of
from ..nn.module import Module

_LONGEST = 48  # a longer expression is no help as a name
_UNKNOWN = object()

Spelt = Iterator[tuple[object, ast.expr]]


class Spelling:
    """The expressions that gave the arguments of the call that `frame` is making."""

    def __init__(
        self, frame: FrameType, callee: str, args: Sequence[object], kwargs: Mapping[str, object]
    ) -> None:
        self._frame = frame
        self.node = node_at(frame.f_code, frame.f_lasti)
        self._spelt = [
            pair
            for value, node in self._operands(callee, args, kwargs)
            for pair in _with_items(value, node)
        ]

    def of(self, value: object) -> str | None:
        """The expression for `value`, or else a variable that holds it."""
        texts = [ast.unparse(node) for held, node in self._spelt if held is value]
        texts += names_of(value, self._frame)
        return next((text for text in texts if len(text) <= _LONGEST), None)

    def is_taken(self, name: str) -> bool:
        """Whether the user has a variable of this name."""
        return self._looked_up(ast.Name(name)) is not _UNKNOWN

    def _operands(self, callee: str, args: Sequence[object], kwargs: Mapping[str, object]) -> Spelt:
        match self.node:
            case (
                ast.BinOp(left=left, right=right)
                | ast.AugAssign(target=left, value=right)
                | ast.Compare(left=left, comparators=[right])
            ) if len(args) == 2:
                # In `2 * x` the tensor comes first in the call, though second in the source.
                if type(args[0]) is type(args[1]) or all(map(is_tensor, args)):
                    yield from zip(args, (left, right), strict=True)
                elif isinstance(left, ast.Constant) != isinstance(right, ast.Constant):
                    yield args[0], right if isinstance(left, ast.Constant) else left
            case ast.If() | ast.While() | ast.Assert() | ast.IfExp() as branch if len(args) == 1:
                if not isinstance(branch.test, (ast.BoolOp, ast.UnaryOp)):
                    yield args[0], branch.test
            case ast.Compare(ops=[operator]) as test if len(args) == 1:
                if not isinstance(operator, (ast.In, ast.NotIn)):
                    yield args[0], test
            case ast.Subscript(value=whole, slice=key) if callee in ("__getitem__", "__setitem__"):
                yield from zip(args, (whole, key), strict=False)
            case ast.Call() as call if (nodes := self._positional(call, callee, args)) is not None:
                yield from zip(args, nodes, strict=True)
                written = {keyword.arg: keyword.value for keyword in call.keywords}
                yield from ((kwargs[key], written[key]) for key in kwargs if key in written)

    def _positional(
        self, call: ast.Call, callee: str, args: Sequence[object]
    ) -> list[ast.expr] | None:
        """A node for each of `args`. None if the call reached us by a detour, as `sum(xs)` does."""
        function, unwritten = call.func, len(args) - len(call.args)
        found = self._looked_up(function)
        if inspect.isbuiltin(found) or any(isinstance(a, ast.Starred) for a in call.args):
            return None
        if callee in ("__call__", "__init__"):
            is_it = found is _UNKNOWN or found is args[0] or found is type(args[0])
            return [function, *call.args] if is_it and unwritten == 1 else None
        if callee.startswith("__"):  # as `np.array(xs)` calls the `__array__` of each item
            return None
        if unwritten == 1 and isinstance(function, ast.Attribute):
            return [function.value, *call.args]
        return list(call.args) if unwritten == 0 and not isinstance(found, type) else None

    def _looked_up(self, node: ast.expr) -> object:
        frame = self._frame
        for scope in (variables_of(frame), frame.f_globals, frame.f_builtins):
            if isinstance(node, ast.Name) and node.id in scope:
                return scope[node.id]
        return _UNKNOWN


def _with_items(value: object, node: ast.expr) -> Spelt:
    """The value, and the items of a list or tuple."""
    yield value, node
    if not isinstance(value, (list, tuple)):
        return
    if isinstance(node, (ast.Name, ast.Attribute)):
        for place, item in enumerate(value):
            yield item, ast.Subscript(node, ast.Constant(place))
    elif isinstance(node, (ast.List, ast.Tuple)):
        written = [item for item in node.elts if not isinstance(item, ast.Starred)]
        if len(written) == len(node.elts) == len(value):
            yield from zip(value, written, strict=True)


def path_to(module: Module, frames: Sequence[FrameType]) -> str | None:
    """Such as `model.blocks[2].fc`, from a variable of the outermost frame that leads there."""
    for frame in frames:
        paths = [
            variable + _steps(root, dotted)
            for variable, root in variables_of(frame).items()
            if isinstance(root, Module) and "_modules" in vars(root)
            if variable != "self" and not variable.startswith("_")
            for dotted, held in root.named_modules()
            if held is module
        ]
        if paths:
            return paths[0]
    return None


def _steps(module: Module, dotted: str) -> str:
    text = ""
    for name in filter(None, dotted.split(".")):
        is_attribute = name.isidentifier() and type(module).__name__ != "ModuleDict"
        text += f"[{name}]" if name.isdigit() else f".{name}" if is_attribute else f"[{name!r}]"
        module = module.get_submodule(name)
    return text
