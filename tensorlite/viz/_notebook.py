"""What a bare tensor shows in a notebook: its usual text, with its layout folded away beneath."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, cast

from .._core.base import is_tensor
from .._core.tracebacks import entry_point
from ._blocks import Block, tag
from ._heatmap import heatmap_blocks
from ._layout import layout_blocks
from ._picture import Picture
from ._subject import Subject, counted, is_sparse, subscripted

if TYPE_CHECKING:
    from ..candle import Tensor as CandleTensor
    from ._subject import AnyTensor

_MOST_BYTES = 30_000
_CELL_COUNTS = (64, 36, 16, 4)  # each is tried in turn, until the whole fits
_LARGE = 200  # a tensor of more elements opens on a heat map
_MOST_READ = 2**22  # elements, for that heat map
_MAP_SIDE = 72  # pixels
_PRINTED_SIDE = 6  # a large tensor prints this many elements of each dim

_enabled = True


@entry_point
def set_tensor_html(enabled: bool) -> None:
    """Choose whether a bare tensor in a notebook has its layout beneath its text. It starts on."""
    global _enabled
    if not isinstance(enabled, bool):
        raise TypeError(f"set_tensor_html(): expected True or False, but got {enabled!r}")
    _enabled = enabled


def tensor_html(tensor: AnyTensor) -> str | None:
    """The markup for a tensor, or None, which makes the notebook show the plain text."""
    if not _enabled:
        return None
    try:
        return _text_over_layout(tensor)
    except Exception:  # the picture is an extra: it must never cost anyone their result
        return None


def _text_over_layout(tensor: AnyTensor) -> str | None:
    core = tensor if is_tensor(tensor) else cast("CandleTensor", tensor)._core
    shape = tuple(core.shape)
    if math.prod(min(size, _PRINTED_SIDE) for size in shape) > _MOST_BYTES // 3:
        return None  # the text alone is too long, and slow to make a second time
    text = tag("pre", escape(repr(tensor), quote=False), "margin:0")
    facts = f"shape {shape}, {core._dtype._name}, "
    facts += "sparse" if is_sparse(core) else counted(core.numel() * core.element_size(), "byte")
    summary = tag("summary", facts, "cursor:pointer;font-size:12px;opacity:0.6")
    for blocks in _contents(tensor, math.prod(shape) > _LARGE and not is_sparse(core)):
        picture = Picture("Layout", *blocks)
        html = tag("div", text + tag("details", summary + picture._repr_html_()))
        if len(html.encode()) < _MOST_BYTES:
            return html
    return None


def _contents(tensor: AnyTensor, is_large: bool) -> Iterator[list[Block]]:
    """What the fold could hold, the fullest first."""
    name = _name_of(tensor)
    if is_large:
        heat_map = _heat_map(Subject("layout", tensor, name))
        yield [*heat_map, *layout_blocks([tensor], [name], _CELL_COUNTS[-2], reader_rows=False)]
        yield heat_map
    for cells in _CELL_COUNTS:
        yield layout_blocks([tensor], [name], cells, reader_rows=False)


def _name_of(tensor: object) -> str:
    """The notebook's variable for a tensor. Its cells have finished, so no frame can tell."""
    variables = list(vars(sys.modules["__main__"]).items())
    return next((name for name, held in variables if held is tensor and name[0] != "_"), "t")


def _heat_map(subject: Subject) -> list[Block]:
    """Showing a tensor has to be quick, so a very large one is drawn from a slice with steps."""
    steps = [1] * len(subject.shape)
    while (
        math.prod(sizes := [-(-n // k) for n, k in zip(subject.shape, steps, strict=True)])
        > _MOST_READ
    ):
        steps[sizes.index(max(sizes))] *= 2
    if max(steps) > 1:
        name = subscripted(subject.name, [f"::{step}" if step > 1 else ":" for step in steps])
        subject = Subject("layout", subject.core[tuple(slice(None, None, k) for k in steps)], name)
    return heatmap_blocks(subject, _MAP_SIDE, has_spots=False)
