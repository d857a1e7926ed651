"""The live figures of ops: broadcasting, `cat` or `stack`, `gather`, and a mask."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..._constructors import ones, zeros
from ..._core.dtypes import int64
from ..._core.shape import Shape
from .._broadcast import broadcast
from .._gather import gather
from .._joining import cat, stack
from .._mask import mask
from .._picture import Picture
from .._subject import subscripted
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
    slider,
    text,
)

if TYPE_CHECKING:
    from ..._tensor import Tensor

_MOST_WRITTEN = 24  # elements of an index that the code spells out
_MOST_COPIED = 10**6
_PRESETS = {
    "a row for every row": ((3, 4), (4,)),
    "a column for every column": ((3, 4), (3, 1)),
    "a column and a row": ((3, 1), (1, 4)),
    "one number": ((3, 4), ()),
    "a bias for each channel": ((2, 2, 3), (2, 1, 1)),
    "the trap: (n,) and (n, 1)": ((4,), (4, 1)),
    "a clash": ((3, 4), (3,)),
}


class Broadcast(Figure):
    hint = "Shapes line up from the right. Edit one and press Enter, or choose a preset."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        row = tuple(size if size <= _MOST_COPIED else 1 for size in start.tensor._shape[-1:])
        self.a, self.b = start, Variable.made("b", "arange", row)

    def controls(self) -> list[list[Control]]:
        shapes = self.a.tensor._shape, self.b.tensor._shape
        preset = next((name for name, pair in _PRESETS.items() if pair == shapes), "")
        edits = [
            text(f"{x} shape", listed(s)) for x, s in zip(("left", "right"), shapes, strict=True)
        ]
        return [[*edits, select("preset", preset, [""] * (not preset) + [*_PRESETS])]]

    def handle(self, name: str, value: str) -> None:
        left, right = self.a.tensor._shape, self.b.tensor._shape
        if name == "preset":
            left, right = _PRESETS.get(value, (left, right))
        else:
            left, right = (
                (read_ints(value), right) if name == "left shape" else (left, read_ints(value))
            )
        a = self.start if left == self.start.tensor._shape else Variable.made("a", "arange", left)
        self.a, self.b = a, Variable.made("b", "arange", right)

    def code(self) -> list[str]:
        return [*self.a.lines, *self.b.lines, f"y = {self.a.name} + b"]

    def picture(self) -> Picture:
        return broadcast(self.a.tensor, self.b.tensor, labels=[self.a.name, "b"])


class Join(Figure):
    hint = "cat makes a dim longer, and stack adds a new one."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        self.op, self.dim = "cat", 0
        self.added = 100 if start.tensor.numel() <= _MOST_COPIED else 0

    def _last_dim(self) -> int:
        return max(self.start.tensor.ndim - (self.op == "cat"), 0)

    def controls(self) -> list[list[Control]]:
        flip = button(f"Flip to {'stack' if self.op == 'cat' else 'cat'}")._replace(name="Flip")
        return [[flip, slider("dim", self.dim, 0, self._last_dim())]]

    def handle(self, name: str, value: str) -> None:
        if name == "Flip":
            self.op = "stack" if self.op == "cat" else "cat"
        self.dim = min(read_int(value) if name == "dim" else self.dim, self._last_dim())

    def code(self) -> list[str]:
        name = self.start.name
        other = f"b = {name} + {self.added}" if self.added else f"b = {name}"
        return [*self.start.lines, other, f"y = torch.{self.op}([{name}, b], {self.dim})"]

    def picture(self) -> Picture:
        name, t, _ = self.start
        draw = cat if self.op == "cat" else stack
        return draw([t, t + self.added if self.added else t], self.dim, labels=[name, "b"])


class Gather(Figure):
    hint = "Click a cell on the left to gather it. Each line along the dim gives one element."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        self.dim = max(start.tensor.ndim - 1, 0)
        self.picks: dict[Shape, int] = {}

    def controls(self) -> list[list[Control]]:
        return [[slider("dim", self.dim, 0, max(self.start.tensor.ndim - 1, 0))]]

    def handle(self, name: str, value: str) -> None:
        self.dim, self.picks = read_int(value), {}

    def click(self, grid: str, index: Shape) -> None:
        if grid == self.start.name:
            self.picks[(*index[: self.dim], 0, *index[self.dim + 1 :])] = index[self.dim]

    def _shape(self) -> Shape:
        return tuple(1 if d == self.dim else n for d, n in enumerate(self.start.tensor.shape))

    def _index(self) -> Tensor:
        check_affordable(math.prod(self._shape()))
        index = zeros(self._shape(), dtype=int64, device=self.start.tensor.device)
        for place, position in self.picks.items():
            index[place] = position
        return index

    def code(self) -> list[str]:
        device = _device_argument(self.start)
        if 0 < math.prod(self._shape()) <= _MOST_WRITTEN:
            index = [f"index = torch.tensor({self._index().tolist()}{device})"]
        else:
            index = [f"index = torch.zeros({self._shape()}, dtype=torch.long{device})"]
            index += [f"{subscripted('index', place)} = {i}" for place, i in self.picks.items()]
        return [*self.start.lines, *index, f"y = {self.start.name}.gather({self.dim}, index)"]

    def picture(self) -> Picture:
        return gather(self.start.tensor, self.dim, self._index(), labels=[self.start.name, "index"])


class Mask(Figure):
    hint = "Click a score to hide it, or to bring it back."

    def __init__(self, start: Variable) -> None:
        super().__init__(start)
        self.is_causal, self.seed = True, 0
        self.toggled: dict[Shape, bool] = {}
        name, t, lines = start
        if t.ndim < 2 or t.numel() > _MOST_COPIED or t.device.type != "cpu":
            self.scores = Variable.made("scores", "randn", (4, 4))
        else:
            self.scores = Variable("scores", t.float(), [*lines, f"scores = {name}.float()"])

    def controls(self) -> list[list[Control]]:
        kind = select("mask", "causal" if self.is_causal else "none", ["causal", "none"])
        return [[kind, button("Redraw the scores")]]

    def handle(self, name: str, value: str) -> None:
        if name == "mask":
            self.is_causal, self.toggled = value == "causal", {}
        else:
            self.seed += 1
            self.scores = Variable.made("scores", "randn", self.scores.tensor._shape, self.seed)

    def click(self, grid: str, index: Shape) -> None:
        row, column = place = index[-2:]
        if self.toggled.pop(place, None) is None:
            self.toggled[place] = not (self.is_causal and column > row)

    def code(self) -> list[str]:
        shape = self.scores.tensor._shape[-2:]
        made = f"ones({shape}).triu(1)" if self.is_causal else f"zeros({shape})"
        return [
            *self.scores.lines,
            f"mask = torch.{made}.bool()",
            *(f"{subscripted('mask', place)} = {hides}" for place, hides in self.toggled.items()),
            "y = scores.masked_fill(mask, -torch.inf).softmax(-1)",
        ]

    def picture(self) -> Picture:
        shape = self.scores.tensor._shape[-2:]
        hidden = (ones(shape).triu(1) if self.is_causal else zeros(shape)).bool()
        for place, hides in self.toggled.items():
            hidden[place] = hides
        return mask(self.scores.tensor, hidden, labels=["scores", "mask"])


def _device_argument(variable: Variable) -> str:
    return "" if variable.tensor.device.type == "cpu" else f", device={variable.name}.device"
