"""A listing as HTML, within a limit on its size. It needs no script.

An untrusted notebook loses its style sheet, so that has only colour: the words say the same.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from html import escape

from .._blocks import MONOSPACE, tag
from .._colors import BLUE, FAINT, GREEN, LINE, ORANGE, PINK, RED, VIOLET, tint
from .drawing import PICTURES
from .wording import Line, Span

_EFFECTS = {"view": GREEN, "same": GREEN, "copy": ORANGE, "new": BLUE, "write": PINK}
_EFFECTS |= {"transfer": VIOLET, "error": RED}
_TAGS = {"code": "b", "module": "b", "count": "b", "dim": "i"}
_STYLE = (
    ".tlx .l i{font-style:normal;opacity:.62}"
    f".tlx .source{{background:{FAINT};margin-top:3px;border-radius:3px}}"
    f".tlx .module{{color:color-mix(in srgb,{tint(VIOLET, 1)} 65%,currentColor)}}"
    f".tlx .count{{color:color-mix(in srgb,{tint(ORANGE, 1)} 70%,currentColor)}}"
    f".tlx summary.l:hover,.tlx details[open]>summary.l{{background:{tint(BLUE, 0.13)}}}"
    ".tlx summary.l{cursor:pointer}.tlx img{image-rendering:pixelated;margin:0}"
    f".tlx summary.l+div{{padding:2px 12px;border-left:2px solid {LINE};max-width:860px}}"
    ".tlx details[open]>summary.l>.fold{display:inline-block;transform:rotate(90deg)}"
) + "".join(
    f".tlx .{role}{{background:{tint(color)};border-radius:4px;padding:1px 3px;margin:0 -3px}}"
    for role, color in _EFFECTS.items()
)
_FRAME = f"{MONOSPACE};font-size:12px;line-height:19px;white-space:pre;overflow-x:auto"
_RESERVE = 1000  # bytes, for the frame, the notes, and a saved page's head
_ROWS_SHARE = 0.75  # of the limit, when there are more rows than fit


def _size(html: str) -> int:
    return len(html.encode(errors="xmlcharrefreplace"))


def _span(span: Span) -> str:
    text = escape(span.text, quote=False)
    if not span.text.strip() or span.role in ("", "shape", "gradient"):
        return text
    if span.role == "alarm":
        return tag("span", text, f"background:{tint(RED, 0.2)};padding:2px 0")
    return tag(_TAGS.get(span.role, "span"), text, classes="" if span.role == "dim" else span.role)


def _markup(line: Line, picture: str = "") -> str:
    content = "".join(map(_span, line.spans))
    if not picture:
        return tag("div", "  " + content, classes=f"l {line.role}".strip())
    summary = tag("summary", tag("i", "▸", classes="fold") + " " + content, "display:block", "l")
    return tag("details", summary + tag("div", picture, "white-space:normal;margin:4px 48px 10px"))


def html(body: Sequence[Line], ending: Sequence[Line], limit: int) -> str:
    """The ending always fits. Then come as many rows as do, and then their pictures."""
    tail = "".join(map(_markup, ending))
    room = limit - _size(tail) - _size(_STYLE) - _RESERVE
    rows = list(map(_markup, body))
    notes = []
    if sum(map(_size, rows)) > room:
        kept = used = 0
        while (used := used + _size(rows[kept])) <= room * _ROWS_SHARE:
            kept += 1
        notes.append(f"{len(rows) - kept:,} more lines are in the text form.")
        del rows[kept:]
    if not _add_pictures(body, rows, room - sum(map(_size, rows))):
        notes.append("Some rows have a sketch in place of their picture.")
    if notes:
        notes.append(f"The limit is {limit // 1000:,} KB: raise max_kb, or --max-kb, for more.")
        rows.append(_markup(Line([Span(" ".join(notes), "dim")])))
    content = tag("div", "".join(rows) + tail, "width:max-content;min-width:100%")
    # The last two classes keep MathJax from reading a `$` in the source as mathematics.
    return tag("div", tag("style", _STYLE) + content, _FRAME, "tlx tex2jax_ignore mathjax_ignore")


def _add_pictures(body: Sequence[Line], rows: list[str], room: int) -> bool:
    """Give every row a few words, then a sketch, then its picture. True if all pictures fit."""
    seen: Counter[str] = Counter()
    ranked = []
    for index, line in enumerate(body[: len(rows)]):
        if line.entry and line.entry.drawing:
            # Mistakes first, then the first of each kind of op, then the second, and so on.
            op = line.entry.op
            turn = (not line.entry.alarms, seen[op], op not in PICTURES)
            ranked.append((turn, index, line.entry.drawing))
            seen[op] += 1
    ranked.sort()
    shown: dict[int, str] = {}
    # Sketches leave half of the room for the pictures, and then take up what those leave.
    for quality, share in ((0, 1.0), (1, 0.5), (2, 1.0), (1, 1.0)):
        spare = room * (1 - share)
        for _, index, drawing in ranked:
            if shown.get(index) not in drawing[quality:]:
                row = _markup(body[index], drawing[quality])
                cost = _size(row) - _size(rows[index])
                if cost <= room - spare:
                    rows[index], shown[index], room = row, drawing[quality], room - cost
    return all(shown.get(index) == drawing.picture for _, index, drawing in ranked)
