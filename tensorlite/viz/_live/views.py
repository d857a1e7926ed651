"""The live figure of the view ops: a history of steps, with undo."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from operator import mul

from ..._core.layout import Layout
from ..._core.shape import Shape, fill_hole
from .._layout import layout
from .._picture import Picture
from .._subject import unravel
from .figure import (
    Control,
    Figure,
    Variable,
    button,
    check_affordable,
    listed,
    read_int,
    read_ints,
    select,
    text,
)

OPS = (
    "transpose", "permute", "slice", "view", "reshape", "squeeze", "unsqueeze", "expand",
    "contiguous",
)  # fmt: skip
_LISTED_SLOTS = 12


class Views(Figure):
    """A step that fails raises, and changes nothing."""

    hint = "Apply ops in turn, and watch which of them share the storage."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        self.steps = [start]
        self.op = OPS[0]
        self.arguments = self._suggestion()

    def controls(self) -> list[list[Control]]:
        undo = button("Undo", is_enabled=len(self.steps) > 1)
        return [
            [select("op", self.op, OPS), text("arguments", self.arguments), button("Apply"), undo]
        ]

    def handle(self, name: str, value: str) -> None:
        if name == "arguments":
            self.arguments = value
            return
        if name == "op":
            self.op = value
        elif name == "Apply":
            self.steps.append(self._next_step())
        elif len(self.steps) > 1:
            self.steps.pop()
        self.arguments = self._suggestion()

    def code(self) -> list[str]:
        lines = [line for step in self.steps for line in step.lines]
        return lines if len(self.steps) > 1 else [*lines, f"y = {self.start.name}"]

    def picture(self) -> Picture:
        """The starting tensor, and the present one beside it."""
        shown = [self.start, *self.steps[1:][-1:]]
        return layout(*(step.tensor for step in shown), labels=[step.name for step in shown])

    def _next_step(self) -> Variable:
        op, (name, x, _) = self.op, self.steps[-1]
        if op == "slice":
            items = [item.strip() for item in self.arguments.strip("[] ").split(",")]
            return Variable("y", x[tuple(map(_read_item, items))], [f"y = {name}[{listed(items)}]"])
        ints = read_ints(self.arguments)
        if op == "view" and x._layout.view(ints) is None:
            raise RuntimeError(why_no_view(x._layout, ints))
        if op == "contiguous" and ints:
            raise ValueError("contiguous takes no arguments")
        is_regrouped = op == "reshape" and x._layout.view(ints) is None
        if is_regrouped or (op == "contiguous" and not x.is_contiguous()):
            check_affordable(x.numel())
        takes_shape = op in ("permute", "view", "reshape", "expand")
        result = getattr(x, op)(ints) if takes_shape else getattr(x, op)(*ints)
        layout(result, labels=["y"])  # an expansion can be too large even to draw
        return Variable("y", result, [f"y = {name}.{op}({listed(ints) or '()' * takes_shape})"])

    def _suggestion(self) -> str:
        """Arguments for the chosen op that suit the present tensor."""
        shape = self.steps[-1].tensor._shape
        suggestions: dict[str, Sequence[object]] = {
            "transpose": (0, max(len(shape) - 1, 0)),
            "permute": range(len(shape))[::-1],
            "slice": [*[":"] * (len(shape) - 1), "::2"] if shape else ["None"],
            "view": (-1,),
            "reshape": (-1,),
            "unsqueeze": (0,),
            "expand": (2, *shape),
        }
        return listed(suggestions.get(self.op, ()))


def why_no_view(old: Layout, shape: Shape) -> str:
    """Say which two dims `old.view(shape)` would have to join, and why they cannot be joined."""
    shape = fill_hole(shape, old.numel)
    cuts = set(accumulate(reversed(shape), mul))
    sizes, strides = old.shape, old.strides
    outer, inner = next(
        (outer, inner)
        for outer, inner in pairwise(dim for dim, size in enumerate(sizes) if size > 1)
        if strides[outer] != sizes[inner] * strides[inner] and math.prod(sizes[inner:]) not in cuts
    )
    in_order = (unravel(n, sizes) for n in range(old.numel))
    slots = [str(old.position(index)) for index in islice(in_order, _LISTED_SLOTS)]
    slots += ["…"] * (old.numel > _LISTED_SLOTS)
    return (
        f"view cannot make shape {shape}, as that regroups elements across dims {outer} and "
        f"{inner}. One stride could cover both only if stride[{outer}] were size[{inner}] * "
        f"stride[{inner}] = {sizes[inner] * strides[inner]}, but it is {strides[outer]}. In order, "
        f"the elements are in slots {listed(slots)}. Use reshape, or contiguous first: both copy."
    )


def _read_item(text: str) -> object:
    """One item of a basic subscript. Nothing that is typed is ever run as code."""
    if text in ("None", "..."):
        return None if text == "None" else ...
    if text.count(":") not in (1, 2):
        return read_int(text)
    return slice(*(read_int(bound) if bound.strip() else None for bound in text.split(":")))
