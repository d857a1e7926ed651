"""`gather` and `index_select`: where each element of the result came from."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from .._core.dtypes import Kind
from .._core.shape import Shape
from .._kernels.lookups import within
from .._ops.indexing.driver import INDEX_DTYPES, check_bounds
from ._blocks import Cell, Heading, Note
from ._colors import FAINT
from ._grid import Grid
from ._names import subjects_for
from ._picture import Picture
from ._subject import REHEARSED, Subject, explains_undrawable, index_letters, subscripted
from ._tracing import Trace, checked, is_too_long_to_check, unchecked_note

if TYPE_CHECKING:
    from ..candle._shape import Dim
    from ._subject import AnyTensor


@explains_undrawable
def gather(
    t: AnyTensor, dim: Dim | str, index: AnyTensor, *, labels: Sequence[str] | None = None
) -> Picture:
    """Draw `torch.gather(t, dim, index)`: each element of `index` picks one element along `dim`."""
    source, ids = subjects_for("gather", labels, t=t, index=index)
    along = source.dim("gather", dim)
    sizes, wanted = source.shape or (1,), ids.shape or (1,)
    fits = len(sizes) == len(wanted) and all(
        wanted[d] <= size for d, size in enumerate(sizes) if d != along
    )
    _refuse_as_the_lookup_does("gather", source, along, ids, ids.shape, fits)
    letters = index_letters(len(ids.shape))
    return _draw_lookup("gather", source, along, ids, ids.shape, lambda at: at, letters, letters)


@explains_undrawable
def index_select(
    t: AnyTensor, dim: Dim | str, index: AnyTensor, *, labels: Sequence[str] | None = None
) -> Picture:
    """Draw `torch.index_select(t, dim, index)`: each element of `index` picks a slice of `dim`."""
    source, ids = subjects_for("index_select", labels, t=t, index=index)
    along = source.dim("index_select", dim)
    shape = tuple(ids.layout.numel if d == along else n for d, n in enumerate(source.shape))
    _refuse_as_the_lookup_does("index_select", source, along, ids, shape, len(ids.shape) <= 1)

    def id_index(at: Shape) -> Shape:
        return (at[along] if at else 0,) if ids.shape else ()

    letters = index_letters(len(shape))
    own = letters[along : along + len(ids.shape)]
    return _draw_lookup("index_select", source, along, ids, shape, id_index, letters, own)


def _refuse_as_the_lookup_does(
    op: str, source: Subject, dim: int, ids: Subject, shape: Shape, fits: bool
) -> None:
    """Run the real op if that is quick, or if it is sure to refuse before it does any work."""
    size = (source.shape or (1,))[dim]
    is_index = ids.dtype in INDEX_DTYPES if ids.candle is None else ids.dtype._kind is Kind.INTEGER
    is_checked = is_index and not is_too_long_to_check(ids.core)
    is_valid = fits and is_index and (not is_checked or within(ids.core._array, size))
    if is_valid and math.prod(shape) > REHEARSED:
        return
    if source.candle is None:
        getattr(source.core, op)(dim, ids.core)
    else:
        getattr(source.candle, op)(ids.candle, dim)
        check_bounds(ids.core._array, dim, size, IndexError)  # Candle's largest id has no origin


def _draw_lookup(
    op: str,
    source: Subject,
    dim: int,
    ids: Subject,
    shape: Shape,
    id_index: Callable[[Shape], Shape],
    letters: list[str],
    id_letters: list[str],
) -> Picture:
    """`id_index` says which element of the index an element of the result follows."""

    def origin_of(at: Shape) -> Shape:
        if not source.shape:
            return ()
        position = checked(int(ids.number(id_index(at))), dim, source.shape[dim])
        return (*at[:dim], position, *at[dim + 1 :])

    trace = Trace(source, shape, origin_of)
    reached: dict[Shape, list[Shape]] = {}
    for at, origin in trace.origins.items():
        reached.setdefault(id_index(at), []).append(origin)

    def id_cell(at: Shape) -> Cell:
        origins, text = reached.get(at, []), ids.text(at)
        fill = trace.fills[origins[0]] if origins else FAINT
        return Cell(text, fill, f"{ids.at(at)} picks {text} along dim {dim}", origins)

    picked = [*letters[:dim], subscripted(ids.name, id_letters), *letters[dim + 1 :]]
    read = subscripted(source.name, picked[: len(source.shape)])
    rule = f"{subscripted('result', letters)} = {read}"
    grid = Grid(ids.shape, wanted=reached).draw(ids.heading(), id_cell)
    code = f"{op}({source.name}, {dim}, {ids.name})"
    blocks = [*trace.draw([], grid, axes=source.dim_names), Note(rule), *unchecked_note([ids.core])]
    return Picture(code, Heading(code, [("", "a copy")]), *blocks)
