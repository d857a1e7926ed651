"""`mask`: attention scores, the same with some hidden, and their softmax, as heat maps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .._core.casting import decode
from .._core.devices import CPU, move
from .._core.shape import Shape
from .._core.shape import broadcast as broadcast_shapes
from .._kernels.quiet import quiet
from ._blocks import Block, Cell, Heading, Look, Note, Row, Stage
from ._colors import BLUE, FAINT, GREEN, ORANGE, RED, tint
from ._grid import Grid
from ._names import names_for
from ._numerals import short
from ._picture import Picture
from ._subject import Subject, explains_undrawable, subscripted

if TYPE_CHECKING:
    from ._subject import AnyTensor

_MOST_SUMMED = 2**21  # a softmax needs the whole of each drawn row


@explains_undrawable
def mask(
    scores: AnyTensor, mask: AnyTensor, *, keep: bool = False, labels: Sequence[str] | None = None
) -> Picture:
    """Draw the scores, the masked scores, and their softmax along the last dim.

    As in `masked_fill`, a true or non-zero element hides its score. With `keep`, it marks a score
    that stays, as `tril(ones(n, n))` does. Without `keep`, a float mask is added to the scores.
    """
    names = names_for("mask", labels, "scores mask", scores=[scores], mask=[mask])
    given, marks = Subject("mask", scores, names[0]), Subject("mask", mask, names[1])
    if not given.dtype.is_floating_point:
        raise TypeError(f"viz.mask(): the scores must be floats, but they are {given.dtype}")
    grid = Grid(broadcast_shapes(given.shape, marks.shape))
    is_added = marks.dtype.is_floating_point and not keep

    def masked_at(key: tuple[int | slice, ...]) -> np.ndarray:
        values = _broadcast_values(given, grid.shape, key)
        flags = _broadcast_values(marks, grid.shape, key)
        return values + flags if is_added else np.where((flags != 0) == keep, values, -np.inf)

    before = {i: float(_broadcast_values(given, grid.shape, i)[0]) for i in grid}
    after = {i: float(quiet().run(masked_at, i)[0]) for i in grid}
    scale = max(
        (abs(x) for x in (*before.values(), *after.values()) if math.isfinite(x)), default=0
    )

    def heat(value: float) -> str:
        return tint(ORANGE if value > 0 else BLUE, 0.06 + 0.6 * abs(value) / (scale or 1))

    hidden = f"-inf where {marks.name} is {'false' if keep else 'true'}"
    rule = f"{given.name} + {marks.name}" if is_added else hidden
    axes = given.dim_names if len(given.shape) == len(grid.shape) else ()
    maps = [
        _heat_map(grid, given.heading()._replace(axes=axes), before, after, heat),
        _heat_map(grid, Heading("masked", [("", rule)], axes), after, after, heat),
    ]
    notes = ["Each row of the softmax adds up to 1, and a score of -inf gets a weight of 0."]
    if (
        grid.count
        and math.prod(map(len, grid.kept[:-1]), start=(1, *grid.shape)[-1]) > _MOST_SUMMED
    ):
        notes = ["The softmax is elided: these rows are too long to add up for a picture."]
    else:
        weights = quiet().run(_softmax, grid, masked_at)
        heading = Heading("softmax", [("dim", -1)], axes)
        maps.append(_heat_map(grid, heading, weights, after, lambda p: tint(GREEN, 0.06 + 0.7 * p)))
        if any(map(math.isnan, weights.values())):
            notes.append("A row is NaN if all of it is hidden, or if it holds a NaN or +inf.")
    if is_added and {0, 1} == {float(_broadcast_values(marks, grid.shape, i)[0]) for i in grid}:
        notes.append(
            "This mask of 0s and 1s is a float, so it was added and hides nothing. If 1 marks a "
            f"score that stays, pass keep=True. If 1 marks one to hide, pass {marks.name}.bool()."
        )
    return Picture("Masked softmax", Stage(Row(maps)), Note(" ".join(notes)))


def _broadcast_values(subject: Subject, shape: Shape, key: tuple[int | slice, ...]) -> np.ndarray:
    """One element or one row of a tensor that is broadcast to `shape`, as a float64 vector."""
    stored = subject.core._view(subject.layout.expand(shape))._array[(*key, None)].reshape(-1)
    return quiet().run(decode(move(stored, CPU), subject.dtype).astype, np.float64)


def _softmax(
    grid: Grid, masked_at: Callable[[tuple[int | slice, ...]], np.ndarray]
) -> dict[Shape, float]:
    weights: dict[Shape, float] = {}
    for outer in product(*grid.kept[:-1]) if grid.count else ():
        row = masked_at(outer)
        row -= row.max()
        total = np.exp(row, out=row).sum()
        for index in [(*outer, j) for j in grid.kept[-1]] if grid.shape else [()]:
            weights[index] = float(row[index[-1:] or 0] / total)
    return weights


def _heat_map(
    grid: Grid,
    heading: Heading,
    values: Mapping[Shape, float],
    masked: Mapping[Shape, float],
    heat: Callable[[float], str],
) -> Block:
    def cell_at(index: Shape) -> Cell:
        value, is_hidden = values[index], masked[index] == -math.inf
        text = f"{value:.2f}" if heading.name == "softmax" else short(value)
        title = f"{subscripted(heading.name, index)} = {value:.6g}" + " (hidden)" * is_hidden
        if is_hidden and value in (-math.inf, 0) and heading.name in ("masked", "softmax"):
            return Cell(text, FAINT, title, [index], Look.DIM)
        return Cell(text, heat(value) if math.isfinite(value) else tint(RED), title, [index])

    return grid.draw(heading, cell_at)
