"""What a bare tensor shows in a notebook: its usual text, with its layout folded away beneath."""

from __future__ import annotations

import math
from html import escape
from typing import TYPE_CHECKING, cast

from .._core.base import is_tensor
from ._blocks import tag
from ._layout import layout_blocks
from ._picture import Picture

if TYPE_CHECKING:
    from ..candle import Tensor as CandleTensor
    from ._subject import AnyTensor

_MOST_BYTES = 30_000
_CELL_COUNTS = (64, 36, 16, 4)  # each is tried in turn, until the whole fits
_PRINTED_SIDE = 6  # a large tensor prints this many elements of each dim

_enabled = True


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
    shape = tensor.shape if is_tensor(tensor) else cast("CandleTensor", tensor)._core._shape
    if math.prod(min(size, _PRINTED_SIDE) for size in shape) > _MOST_BYTES // 3:
        return None  # the text alone is too long, and slow to make a second time
    text = tag("pre", escape(repr(tensor), quote=False), "margin:0")
    summary = tag("summary", "layout", "cursor:pointer;font-size:12px;opacity:0.6")
    for cells in _CELL_COUNTS:
        picture = Picture("Layout", *layout_blocks([tensor], ["t"], cells, reader_rows=False))
        html = tag("div", text + tag("details", summary + picture._repr_html_()))
        if len(html.encode()) < _MOST_BYTES:
            return html
    return None
