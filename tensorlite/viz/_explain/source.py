"""Whose code a frame runs, and how the user wrote the expression that it is at."""

from __future__ import annotations

import ast
import linecache
import os
from enum import Enum, auto
from functools import cached_property, lru_cache
from types import CodeType, FrameType
from typing import NamedTuple

from ..._core.errors import is_our_file
from ..._source import node_at
from .record import Statement

_LABEL_WIDTH = 34
_STANDARD_LIBRARY = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
# Operators and properties pass through these on their way to an op.
_THIN_LAYERS = tuple(
    f"tensorlite.{name}"
    for name in (
        "_core",
        "_dispatch",
        "_tensor",
        "_ops",
        "_kernels",
        "candle._tensor",
        "viz._explain",
    )
)


class Author(Enum):
    USER = auto()
    LIBRARY = auto()  # ours, Python's, or an installed package's
    DISPATCH = auto()
    PICTURES = auto()  # whose ops are not part of the program


def _author_of(frame: FrameType) -> Author:
    file = frame.f_code.co_filename
    if is_our_file(file):
        module = frame.f_globals["__name__"]
        if module.startswith(_THIN_LAYERS) and frame.f_code.co_name != "summary":
            return Author.DISPATCH
        return Author.PICTURES if module.startswith("tensorlite.viz") else Author.LIBRARY
    is_installed = f"site-packages{os.sep}" in file or f"dist-packages{os.sep}" in file
    if frame.f_globals.get("__name__") != "__main__" and (
        is_installed or file.startswith(_STANDARD_LIBRARY)
    ):
        return Author.LIBRARY
    return Author.USER


class _Outline(NamedTuple):
    """What is needed of a file as a whole."""

    spans: dict[int, tuple[int, int]]  # for a line, the first and last of its statement
    loop_variables: frozenset[str]


@lru_cache(maxsize=16)
def _outline(source: str) -> _Outline:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        nodes = []
    spans, looping = {}, set()
    for node in nodes:
        if isinstance(node, (ast.For, ast.comprehension)):
            looping |= names_in(node.target)
        elif isinstance(node, ast.stmt) and not hasattr(node, "body"):
            first, last = node.lineno, node.end_lineno or node.lineno
            spans.update(dict.fromkeys(range(first, last + 1), (first, last)))
    return _Outline(spans, frozenset(looping))


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


class Place:
    """One instruction of a program. Its source is read when first asked for."""

    def __init__(self, frame: FrameType) -> None:
        self.code: CodeType = frame.f_code
        self.offset = frame.f_lasti
        self.line_number = frame.f_lineno or self.code.co_firstlineno
        self.author = _author_of(frame)

    @cached_property
    def _lines(self) -> list[str]:
        return linecache.getlines(self.code.co_filename)

    @cached_property
    def _outline(self) -> _Outline:
        return _outline("".join(self._lines))

    @property
    def loop_variables(self) -> frozenset[str]:
        return self._outline.loop_variables

    @cached_property
    def statement(self) -> Statement:
        first, last = self._outline.spans.get(self.line_number, (self.line_number,) * 2)
        lines = [line.rstrip().expandtabs(4) for line in self._lines[first - 1 : last]] or [""]
        indent = len(lines[0]) - len(lines[0].lstrip())
        shown = tuple(line[:indent].lstrip() + line[indent:] for line in lines)
        return Statement(self.code.co_filename, first, shown)

    @cached_property
    def node(self) -> ast.AST | None:
        node = node_at(self.code, self.offset)
        # A loop's own instructions take the next item of what it runs over.
        return node.iter if isinstance(node, ast.For) else node

    @cached_property
    def label(self) -> str:
        """The expression, short enough for a row. Empty if there is no source."""
        node = self.node
        return self._shortened(node) if isinstance(node, (ast.expr, ast.AugAssign)) else ""

    def _shortened(self, node: ast.expr | ast.stmt) -> str:
        """The source of `node`. If that is too long, its largest operands become "…"."""
        text = self._segment(node)
        for part in sorted(map(self._segment, _compound_operands(node)), key=len, reverse=True):
            if len(text) > _LABEL_WIDTH:
                bracketed = f"({part})"
                is_operand = not isinstance(node, ast.Call) or text.startswith(bracketed)
                text = text.replace(bracketed if is_operand and bracketed in text else part, "…", 1)
        return cut(text, _LABEL_WIDTH)

    def _segment(self, node: ast.expr | ast.stmt) -> str:
        lines = [line.encode() for line in self._lines[node.lineno - 1 : node.end_lineno]]
        if len(lines) != 1:
            return ast.unparse(node)  # which leaves out the comments between its lines
        return lines[0][node.col_offset : node.end_col_offset].decode(errors="replace")

    def operand_nodes(self) -> list[ast.expr]:
        """The expressions for the receiver, if there may be one, and the positional arguments."""
        match self.node:
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
                return [left, right]
            case ast.Compare(left, _, [right]):
                return [left, right]
            case ast.Call(ast.Attribute(receiver), arguments):
                return [receiver, *arguments]
            case ast.Call(_, arguments):
                return list(arguments)
            case ast.Attribute(value) | ast.Subscript(value) | ast.UnaryOp(_, value):
                return [value]
        return []

    def arguments(self, count: int) -> list[ast.expr]:
        """The expression for each of an op's `count` positional arguments, or none if unsure."""
        nodes = self.operand_nodes()
        if any(isinstance(node, ast.Starred) for node in nodes):
            return []
        if isinstance(self.node, ast.Call) and len(nodes) == count + 1:
            return nodes[1:]  # the first is a module, as in `torch.add`
        return nodes if len(nodes) == count or isinstance(self.node, ast.Subscript) else []


def _compound_operands(node: ast.AST) -> list[ast.expr]:
    parts = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.Attribute, ast.keyword)):
            parts += _compound_operands(child)
        elif isinstance(child, ast.expr) and not isinstance(child, (ast.Name, ast.Constant)):
            parts.append(child)
    return parts


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
