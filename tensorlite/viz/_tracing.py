"""What the pictures of picking share: a source and a result, each element linked to its origin.

The result is never computed. A function from its indexes to the source's says all that is drawn.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from typing import TYPE_CHECKING

from .._core.layout import Layout
from .._core.shape import Shape
from .._ops.indexing.driver import out_of_bounds
from ._blocks import Block, Cell, Heading, Look, Note, Row, Stage
from ._colors import FAINT, ramp
from ._grid import Grid
from ._subject import Subject, packed, subscripted

if TYPE_CHECKING:
    from .._tensor import Tensor

_FULLY_TRACED = 1024  # the largest result whose undrawn elements still mark their origins
_FULLY_CHECKED = 2**22  # the largest index whose undrawn elements are still checked


class Trace:
    """Where each element of a result of some shape comes from."""

    def __init__(self, source: Subject, shape: Shape, origin_of: Callable[[Shape], Shape]) -> None:
        self.source = source
        self.grid = Grid(shape)
        self.origins = {index: origin_of(index) for index in self.grid}
        self.is_complete = not self.grid.is_elided or math.prod(shape) <= _FULLY_TRACED
        if self.grid.is_elided and self.is_complete:
            self.picks = Counter(map(origin_of, product(*map(range, shape))))
        else:
            self.picks = Counter(self.origins.values())
        self.fills = {
            o: ramp(0, step, len(self.picks)) for step, o in enumerate(sorted(self.picks))
        }

    def draw(
        self, facts: Sequence[tuple[str, object]], *between: Block, axes: Sequence[str | None] = ()
    ) -> list[Block]:
        """The source, any other blocks, and the result with `facts` about it."""
        source = Grid(self.source.shape, wanted=self.origins.values())
        heading = Heading("result", [("shape", self.grid.shape), *facts], axes)
        grids = [
            source.draw(self.source.heading(), self._source_cell),
            *between,
            self.grid.draw(heading, self._result_cell),
        ]
        if self.is_complete:
            return [Stage(Row(grids))]
        return [Stage(Row(grids)), Note("Only the origins of the drawn elements are marked.")]

    def _source_cell(self, index: Shape) -> Cell:
        text, name, times = self.source.text(index), self.source.at(index), self.picks[index]
        if not times and self.is_complete:
            return Cell(text, FAINT, f"{name} is not picked", look=Look.DIM)
        if not times:
            return Cell(text, FAINT, name)
        title = f"{name} is picked" + f" {times} times" * (times > 1 and self.is_complete)
        return Cell(text, self.fills[index], title, [index], Look.PICKED)

    def _result_cell(self, index: Shape) -> Cell:
        origin = self.origins[index]
        title = f"{subscripted('result', index)} = {self.source.at(origin)}"
        note = f"@{packed(origin)}"
        return Cell(self.source.text(origin), self.fills[origin], title, [origin], note=note)


def zeros_of(index: Tensor, shape: Shape) -> Tensor:
    """A valid index of any shape that takes no memory, to stand in for `index` in checks."""
    return index.new_zeros(())._view(Layout(shape, (0,) * len(shape)))


def is_too_long_to_check(index: Tensor) -> bool:
    layout = index._layout
    return min(layout.numel, layout.end - layout.offset) > _FULLY_CHECKED


def unchecked_note(indexes: Sequence[Tensor]) -> list[Note]:
    """A warning, if one of `indexes` was not read in full."""
    text = "The index is so large that only its drawn elements were checked against the bounds."
    return [Note(text)] if any(map(is_too_long_to_check, indexes)) else []


def checked(position: int, dim: int, size: int, *, wraps: bool = False) -> int:
    """An index that was read for drawing, counted from the front."""
    if not (-size if wraps else 0) <= position < size:
        raise IndexError(out_of_bounds(position, dim, size))
    return position % size
