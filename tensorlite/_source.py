"""The user's own words for what is running: their line, expression and variable names.

Error notes, `explain` and the pictures' labels share this. Nothing here runs the user's code, and
every answer is None, or empty, where the source cannot be had.
"""

from __future__ import annotations

import ast
import inspect
import linecache
import sys
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from ._core.errors import is_our_file


def user_frame(frame: FrameType | None = None) -> FrameType | None:
    """The innermost frame, from `frame` or the caller outward, that is not tensorlite's."""
    frame = frame or sys._getframe(1)
    while frame is not None and is_our_file(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


@lru_cache(maxsize=16)
def _nodes_by_place(source: str) -> dict[tuple[int | None, ...], ast.AST]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    return {  # inner nodes come later, so an expression wins over the statement that it is
        (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset): node
        for node in ast.walk(tree)
        if isinstance(node, (ast.expr, ast.stmt))
    }


def node_at(code: CodeType, offset: int) -> ast.AST | None:
    """The expression or statement that an instruction belongs to. `offset` is an `f_lasti`."""
    start, end, first, last = next(islice(code.co_positions(), offset // 2, None), (None,) * 4)
    nodes = _nodes_by_place("".join(linecache.getlines(code.co_filename)))
    if (node := nodes.get((start, end, first, last))) is not None:
        return node
    # A method that is called on a later line than its object has only the end of its place right.
    calls = [
        n for place, n in nodes.items() if isinstance(n, ast.Call) and place[1::2] == (end, last)
    ]
    return calls[0] if len(calls) == 1 else None


def variables_of(frame: FrameType) -> dict[str, object]:
    """A copy of a frame's local variables. Unlike `f_locals`, it keeps none of them alive."""
    snapshot = frame.f_locals
    copy = dict(snapshot)
    # Before Python 3.13 a function's frame keeps that snapshot, and with it tensors that the
    # function lets go of. Three references mean that the user has no `locals()` in hand.
    is_function = frame.f_code.co_flags & inspect.CO_OPTIMIZED
    if is_function and isinstance(snapshot, dict) and sys.getrefcount(snapshot) <= 3:
        for name in frame.f_code.co_varnames + frame.f_code.co_cellvars:
            snapshot.pop(name, None)
    return copy


def names_of(value: object, frame: FrameType) -> list[str]:
    """The variables of `frame`, locals first, that hold this very object."""
    scopes = (variables_of(frame), frame.f_globals)
    names = [name for scope in scopes for name, held in list(scope.items()) if held is value]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]
