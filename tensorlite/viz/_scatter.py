"""`scatter`: where each value goes, and which of them collide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._core.casting import SCALAR_TYPES, Number
from .._core.devices import CPU, move
from .._core.shape import Shape
from .._ops.indexing.driver import check_bounds
from ._arithmetic import series
from ._blocks import Block, Cell, Heading, Look, Note, Row, Stage
from ._colors import FAINT, RED, ramp, tint
from ._grid import Grid
from ._names import subjects_for
from ._picture import Picture
from ._subject import Subject, counted, explains_undrawable, index_letters, subscripted

if TYPE_CHECKING:
    from ..candle._shape import Dim
    from ._subject import AnyTensor

_CELLS = 100  # in each of four grids


@explains_undrawable
def scatter(
    t: AnyTensor,
    dim: Dim | str,
    index: AnyTensor,
    src: AnyTensor | Number,
    *,
    labels: Sequence[str] | None = None,
) -> Picture:
    """Draw `torch.scatter(t, dim, index, src)`: `index` sends each value to a place along `dim`.

    Places that several values are sent to are marked. `src` may be one number.

    >>> x, index = torch.zeros(3), torch.tensor([2, 2])
    >>> print(torch.viz.scatter(x, 0, index, torch.tensor([5.0, 7.0])))  # doctest: +ELLIPSIS
    scatter(x, 0, index, src): a copy
    ...
    1 collision: result[2] is sent src[0], src[1], and keeps the last: 7.
    ...
    """
    given = {} if isinstance(src, SCALAR_TYPES) else {"src": src}
    target, ids, *sources = subjects_for("scatter", labels, t=t, index=index, **given)
    along = target.dim("scatter", dim)
    sent = src if isinstance(src, SCALAR_TYPES) else sources[0]
    result = Subject("scatter", _run(target, along, ids, sent), "result")
    written = sources[0].name if sources else repr(src)
    positions = np.atleast_1d(move(ids.core._array, CPU))

    def place_of(at: Shape) -> Shape:
        place = [*(at or (0,))]
        place[along] = int(ids.number(at))
        return tuple(place[: len(target.shape)])

    def senders_to(place: Shape) -> list[Shape]:
        before, after = place[:along], place[along + 1 :]
        if not positions.size or not Grid(positions.shape).has((*before, 0, *after)):
            return []
        line = np.moveaxis(positions, along, -1)[before + after]
        steps = np.flatnonzero(line == (place or (0,))[along]).tolist()
        return [(*before, step, *after)[: len(ids.shape)] for step in steps]

    id_grid = Grid(ids.shape, _CELLS)
    places = {at: place_of(at) for at in id_grid}
    grid = Grid(target.shape, _CELLS, wanted=places.values())
    senders = {place: senders_to(place) for place in dict.fromkeys([*grid, *places.values()])}
    reached = sorted(place for place, some in senders.items() if some)
    collisions = [place for place in reached if len(senders[place]) > 1]
    fills = {place: ramp(0, step, len(reached)) for step, place in enumerate(reached)}
    fills |= dict.fromkeys(collisions, tint(RED, 0.4))

    def story_of(place: Shape) -> str:
        some, value = senders[place], result.text(place)
        if not some:
            return f"{result.at(place)} = {target.at(place)}: nothing is sent here"
        values = series(len(some), lambda n: sources[0].at(some[n]) if sources else written, ", ")
        if len(some) == 1:
            return f"{result.at(place)} = {values}"
        return f"{result.at(place)} is sent {values}, and keeps the last: {value}"

    def sent_cell(subject: Subject, at: Shape) -> Cell:
        if at not in places:
            why = "is not drawn in" if ids.shape and id_grid.has(at) else "is beyond"
            return Cell(
                subject.text(at), FAINT, f"{subject.at(at)} {why} {ids.name}", look=Look.DIM
            )
        place = places[at]
        is_lost = senders[place][-1] != at
        title = f"{subject.at(at)} {'points' if subject is ids else 'goes'} to {result.at(place)}"
        title += ", where a later value replaces it" * (is_lost and subject is not ids)
        look = Look.REPEAT if is_lost else Look.PLAIN
        return Cell(subject.text(at), fills[place], title, [place], look)

    def target_cell(place: Shape) -> Cell:
        if senders[place]:
            title = f"{target.at(place)} is replaced"
            return Cell(target.text(place), FAINT, title, [place], Look.DIM)
        return Cell(target.text(place), FAINT, f"{target.at(place)} stays", [place])

    def result_cell(place: Shape) -> Cell:
        count = len(senders[place])
        look, note = Look.PICKED if count else Look.PLAIN, f"of {count}" * (count > 1)
        fill = fills.get(place, FAINT)
        return Cell(result.text(place), fill, story_of(place), [place], look, note)

    def sent_grid(subject: Subject) -> Block:
        drawn = Grid(subject.shape, _CELLS, places if len(subject.shape) == len(ids.shape) else ())
        return drawn.draw(subject.heading(), lambda at: sent_cell(subject, at))

    grids = [
        grid.draw(target.heading(), target_cell),
        *map(sent_grid, [ids, *sources]),
        grid.draw(Heading("result", [("shape", grid.shape)], target.dim_names), result_cell),
    ]
    letters = index_letters(len(ids.shape))
    picked = [*letters[:along], subscripted(ids.name, letters), *letters[along + 1 :]]
    value = subscripted(written, letters if sources else ())
    notes = [Note(f"{subscripted('result', picked[: len(target.shape)])} = {value}")]
    if collisions:
        among = " among the drawn places" * (grid.is_elided or id_grid.is_elided)
        first = f"{counted(len(collisions), 'collision')}{among}: {story_of(collisions[0])}"
        notes += [Note(first, is_alarm=True), Note(_NO_PROMISE)]
    code = f"scatter({target.name}, {along}, {ids.name}, {written})"
    return Picture(code, Heading(code, [("", "a copy")]), Stage(Row(grids)), *notes)


_NO_PROMISE = "On a GPU any of the colliding values may win. scatter_add adds them up instead."


def _run(target: Subject, dim: int, ids: Subject, src: Subject | Number) -> object:
    """The real op, in the tensors' own front end."""
    if target.candle is None:
        return target.core.scatter(dim, ids.core, src.core if isinstance(src, Subject) else src)
    if not isinstance(src, Subject) or src.candle is None or ids.candle is None:
        raise TypeError("viz.scatter(): in Candle, src must be a tensor")
    result = target.candle.scatter(ids.candle, src.candle, dim)
    check_bounds(ids.core._array, dim, target.shape[dim], IndexError)  # its largest id goes nowhere
    return result
