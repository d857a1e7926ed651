"""What to call the tensors in a picture: whatever the caller calls them."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Sequence
from itertools import chain, count
from string import ascii_lowercase
from types import FrameType, ModuleType

from .._source import names_of, node_at, user_frame, variables_of
from ._subject import Subject, counted, is_any_tensor

_LONGEST_EXPRESSION = 24  # characters
_MOST_SEARCHED = 64  # tensors of one call


def names_for(
    op: str, labels: Sequence[str] | None, defaults: str = "", **given: Sequence[object]
) -> list[str]:
    """A name for each value that `viz.op` was given, listed under the parameter that took it.

    That is the caller's label, else the argument as it is written, else a variable that holds it,
    else its word in `defaults`, else a letter.
    """
    values = list(chain(*given.values()))
    if labels is not None:
        return _checked(op, labels, len(values))
    found: list[str | None] = [None] * len(values)
    if (frame := user_frame()) is not None and len(values) <= _MOST_SEARCHED:
        arguments = _arguments_of(op, frame)
        nodes = [n for key, some in given.items() for n in _spread(arguments.get(key), len(some))]
        found = [_name_of(*pair, frame) for pair in zip(values, nodes, strict=True)]
    words = (defaults or "t" * (len(values) == 1)).split()
    usual = [*words, *ascii_lowercase[len(words) :]]
    spare = (name for name in _letters() if name not in (*found, *usual[: len(values)]))
    return [
        name or (usual[place] if place < len(usual) and usual[place] not in found else next(spare))
        for place, name in enumerate(found)
    ]


def subjects_for(op: str, labels: Sequence[str] | None, **given: object) -> list[Subject]:
    """The tensor of each parameter, under its name. They must be of one front end."""
    names = names_for(op, labels, " ".join(given), **{key: [t] for key, t in given.items()})
    return of_one_front_end(op, list(given.values()), names)


def of_one_front_end(op: str, tensors: Sequence[object], names: Sequence[str]) -> list[Subject]:
    """The tensors under these names, unless PyTorch's are mixed with Candle's."""
    subjects = [Subject(op, tensor, name) for tensor, name in zip(tensors, names, strict=True)]
    if len({subject.candle is None for subject in subjects}) > 1:
        raise TypeError(f"viz.{op}(): the tensors must be of one front end, PyTorch's or Candle's")
    return subjects


def _checked(op: str, labels: Sequence[str], wanted: int) -> list[str]:
    if not isinstance(labels, (list, tuple)) or not all(isinstance(x, str) for x in labels):
        raise TypeError(f"viz.{op}(): labels must be a list of strings, but got {labels!r}")
    if len(labels) != wanted:
        raise ValueError(
            f"viz.{op}(): got {counted(len(labels), 'label')} for {counted(wanted, 'tensor')}"
        )
    return list(labels)


def _letters() -> Iterator[str]:
    return chain(ascii_lowercase, (f"t{number}" for number in count(len(ascii_lowercase))))


def _arguments_of(op: str, frame: FrameType) -> dict[str, object]:
    """The expression of each parameter, if what `frame` is running is a plain call of `viz.op`."""
    call = node_at(frame.f_code, frame.f_lasti)
    if not isinstance(call, ast.Call) or any(isinstance(x, ast.Starred) for x in call.args):
        return {}
    function = _looked_up(call.func, frame)
    if not inspect.isfunction(function) or function.__name__ != op:
        return {}
    if function.__module__ != __package__:
        return {}
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return dict(inspect.signature(function).bind_partial(*call.args, **keywords).arguments)


def _looked_up(node: ast.AST, frame: FrameType) -> object:
    """The value of a variable or of a module's attribute. None of the user's code is run."""
    if isinstance(node, ast.Name):
        return variables_of(frame).get(node.id, frame.f_globals.get(node.id))
    if isinstance(node, ast.Attribute):
        owner = _looked_up(node.value, frame)
        return vars(owner).get(node.attr) if isinstance(owner, ModuleType) else None
    return None


def _spread(argument: object, wanted: int) -> Sequence[object]:
    """An expression for each tensor of an argument, which may be `*args` or a written list."""
    items = argument.elts if isinstance(argument, (ast.List, ast.Tuple)) else argument
    if not isinstance(items, (list, tuple)):
        return [items] if wanted == 1 else [None] * wanted
    is_plain = len(items) == wanted and not any(isinstance(x, ast.Starred) for x in items)
    return items if is_plain else [None] * wanted


def _name_of(value: object, node: object, frame: FrameType) -> str | None:
    if isinstance(node, ast.Name) and _looked_up(node, frame) is value:
        return node.id
    if is_any_tensor(value) and isinstance(
        node, (ast.Attribute, ast.Subscript, ast.Call, ast.BinOp)
    ):
        text = f"({ast.unparse(node)})" if isinstance(node, ast.BinOp) else ast.unparse(node)
        makes_it = any(isinstance(_looked_up(x, frame), ModuleType) for x in ast.walk(node))
        if len(text) <= _LONGEST_EXPRESSION and not makes_it:  # `torch.ones(2)` is no name
            return text
    return next(filter(str.isidentifier, names_of(value, frame)), None)
