"""`heatmap`: a tensor of any size, with a colour for each number."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._core.shape import Shape
from .._kernels.quiet import quietly
from ._blocks import Block, Caption, Cell, Column, Heading, Note, Row, Stage, Table, Variants
from ._colors import BLUE, GRAY, ORANGE, PINK, RED, Color, tint
from ._grid import Grid, axes_caption, plane_caption
from ._names import subjects_for
from ._numerals import plain_apart
from ._picture import Picture
from ._raster import (
    SHADES,
    Raster,
    Spot,
    Statistics,
    block_for,
    folded,
    lines_of,
    png,
    shown_size,
    sized,
    statistics_of,
)
from ._subject import Subject, explains_undrawable, subscripted, unravel

if TYPE_CHECKING:
    from ._subject import AnyTensor

_MOST_PLANES = 12
_MOST_SPOTS, _MOST_SINGLE_SPOTS = 576, 1024  # to point at: blocks, or single elements
_STEPS = 65  # of colour. The count is odd, so that 0 has a step of its own.
_SWATCH = "\N{NO-BREAK SPACE}" * 2
_NOT_FINITE = {"nan": (PINK, 1.0, "N"), "inf": (RED, 1.0, "+"), "-inf": (GRAY, 0.6, "-")}


@explains_undrawable
def heatmap(t: AnyTensor, *, labels: Sequence[str] | None = None) -> Picture:
    """Draw a tensor of any size in colours, with its min, max, mean, NaNs and infinities.

    The last two dims are the rows and columns. A small tensor also shows its numbers.

    >>> weight = torch.tensor([[1.0, -3.0], [torch.nan, 5.0]])
    >>> print(torch.viz.heatmap(weight))  # doctest: +ELLIPSIS
    weight: shape (2, 2), min -3, max 5, mean 1, NaN 1, inf 0
    ...
    """
    [subject] = subjects_for("heatmap", labels, t=t)
    return Picture(f"Heat map of {subject.name}", *heatmap_blocks(subject))


class _Scale(NamedTuple):
    """From numbers to steps of colour. Numbers of both signs have 0 in the middle."""

    low: float
    high: float

    @classmethod
    def of(cls, statistics: Statistics) -> _Scale:
        low, high = float(statistics.low), float(statistics.high)
        if low < 0 < high:
            return cls(-max(high, -low), max(high, -low))
        return cls(low, high) if low < high else cls(*sorted((0.0, low if low == high else 0.0)))

    def steps(self, values: np.ndarray) -> np.ndarray:
        """A step for each number. NaN, inf and -inf have the three after the last."""
        halves = values.astype(np.float64) / 2  # so that no difference overflows
        fractions = (halves - self.low / 2) / ((self.high / 2 - self.low / 2) or 1)
        kinds = [np.isnan(halves), halves == np.inf, halves == -np.inf]
        steps = np.select(kinds, [_STEPS, _STEPS + 1, _STEPS + 2], fractions * (_STEPS - 1))
        return np.asarray(np.rint(steps), np.uint8)

    def colors(self) -> list[tuple[Color, float]]:
        """The colour and opacity of each step. The root keeps small numbers in sight."""
        ends = (-1 if self.low < 0 else 0, 1 if self.high > 0 or self.low == 0 else 0)
        signed = np.linspace(*ends, _STEPS).tolist()
        finite = [(BLUE if x < 0 else ORANGE, 0.04 + 0.92 * abs(x) ** 0.5) for x in signed]
        return finite + [(color, opacity) for color, opacity, _ in _NOT_FINITE.values()]

    def shades(self) -> np.ndarray:
        """The character of each step."""
        finite = [SHADES[step * len(SHADES) // _STEPS] for step in range(_STEPS)]
        return np.array(finite + [mark for *_, mark in _NOT_FINITE.values()])

    def legend(self, statistics: Statistics) -> Block:
        numbers = [self.low * (1 - n / 4) + self.high * n / 4 for n in range(5)]
        numbers += [math.nan] * bool(statistics.nans)
        numbers += [math.inf, -math.inf] * bool(statistics.infinities)
        colors, shades = self.colors(), self.shades()
        steps = dict(zip(plain_apart(numbers), self.steps(np.array(numbers)), strict=True))
        # A number stands beside its colour: no one ink reads on all of them, in light and dark.
        pairs = [(Cell(_SWATCH, tint(*colors[step])), Cell(text)) for text, step in steps.items()]
        swatches = [cell for pair in pairs for cell in pair]
        keys = [Cell(f"[{shades[step]}] {text}") for text, step in steps.items()]
        return Variants(Table([swatches]), Table([keys]))


@quietly
def heatmap_blocks(subject: Subject, side: int = 256, *, has_spots: bool = True) -> list[Block]:
    """The parts of a heat map that has about `side` by `side` pixels in all."""
    values = subject.values()
    statistics = statistics_of(values)
    scale, heading = _Scale.of(statistics), subject.heading(*statistics.facts())
    if not (grid := Grid(subject.shape)).is_elided:
        return [Stage(_with_numbers(subject, grid, heading, scale))]
    planes = np.atleast_2d(values)
    total = math.prod(planes.shape[:-2])
    count = min(total, _MOST_PLANES)
    across = math.ceil(math.sqrt(count))
    size = shown_size(planes.shape[-2:], (384 if has_spots else 216) if count == 1 else 160)
    # No more pixels than the page shows, or the browser would drop some.
    block = block_for(planes.shape, tuple(min(shown, side // across) for shown in size))
    text_block = block_for(planes.shape, (16, 64) if count == 1 else (8, 20))
    spots = _MOST_SPOTS if values.size > _MOST_SINGLE_SPOTS else _MOST_SINGLE_SPOTS
    palette = np.array([(*rgb, round(255 * alpha)) for rgb, alpha in scale.colors()], np.uint8)

    def draw_plane(outer: Shape) -> Block:
        plane = planes[outer]
        pixels = scale.steps(_extremes(plane, block))
        shades = scale.shades()[scale.steps(_extremes(plane, text_block))]
        raster = Raster(
            png(pixels[..., None], palette),
            size,
            f"A heat map of {subscripted(subject.name, outer)}",
            lines_of(shades, 2 if shades.shape[1] <= (32 if count == 1 else 10) else 1),
            _spots(subject, outer, plane, spots // count) if has_spots else (),
        )
        return Column([plane_caption(outer, subject.dim_names), raster]) if outer else raster

    rasters = Row([draw_plane(unravel(n, planes.shape[:-2])) for n in range(count)], gap=14)
    caption = axes_caption(len(subject.shape), subject.dim_names)
    blocks: list[Block] = [
        Column([heading, caption, Stage(rasters) if has_spots else rasters]),
        scale.legend(statistics),
        Variants(_scaling_note("pixel", block), _scaling_note("mark", text_block)),
    ]
    elided = f"The first {count} of {total:,} planes are drawn. The statistics are of them all."
    return blocks + [Note(f"Elided: {elided}")] * (count < total)


def _with_numbers(subject: Subject, grid: Grid, heading: Heading, scale: _Scale) -> Block:
    colors, steps = scale.colors(), scale.steps(subject.values())

    def cell_at(index: Shape) -> Cell:
        color, opacity = colors[steps[index]]
        title = f"{subject.at(index)} = {_precisely(subject.number(index))}"
        return Cell(subject.text(index), tint(color, 0.7 * opacity), title)

    return grid.draw(heading, cell_at)


def _precisely(number: float) -> str:
    return f"{number:.7g}" if isinstance(number, float) else str(number)


def _extremes(plane: np.ndarray, block: Shape) -> np.ndarray:
    """The number of each block that is furthest from 0. A mean would hide an outlier."""
    low, high = (folded(f, plane, block).astype(np.float64) for f in (np.minimum, np.maximum))
    return np.where(-low > high, low, high)


def _scaling_note(unit: str, block: Shape) -> Block:
    if math.prod(block) == 1:
        return Caption(f"Each {unit} is one element.")
    return Note(
        f"Scaled down: each {unit} stands for {sized(block)} elements, and shows the one "
        "furthest from 0, or a NaN if there is one."
    )


def _spots(subject: Subject, outer: Shape, plane: np.ndarray, most: int) -> list[list[Spot]]:
    rows = min(plane.shape[0], math.isqrt(most))
    block = block_for(plane.shape, (rows, min(most // rows, 64)))
    low, high = (folded(fold, plane, block).tolist() for fold in (np.minimum, np.maximum))
    spans = [
        [range(start, min(start + step, size)) for start in range(0, size, step)]
        for size, step in zip(plane.shape, block, strict=True)
    ]

    def spot(i: int, j: int) -> Spot:
        sides = spans[0][i], spans[1][j]
        key = [*outer, *(s.start if len(s) == 1 else f"{s.start}:{s.stop}" for s in sides)]
        name = subscripted(subject.name, key[-len(subject.shape) :])
        if len(sides[0]) == len(sides[1]) == 1:
            return Spot(f"{name} = {_precisely(low[i][j])}", 1, 1)
        reach = "from {} to {}".format(*plain_apart([low[i][j], high[i][j]]))
        return Spot(f"{name}: {'has a NaN' if math.isnan(low[i][j]) else reach}", *map(len, sides))

    return [[spot(i, j) for j in range(len(spans[1]))] for i in range(len(spans[0]))]
