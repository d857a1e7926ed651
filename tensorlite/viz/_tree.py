"""A block that is a tree: each box stands above its sources, joined by arrows with labels."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from html import escape

from ._blocks import MONOSPACE, Links, tag
from ._colors import GRAY, LINE, ORANGE, Color, tint
from ._style import Flow, classes_for

_LINE = f"2px solid {LINE}"
_CENTRED = "display:flex;flex-direction:column;align-items:center"


@dataclass(eq=False)
class Box:
    """A value. `edge` is written on the arrow that leads from it to the box above."""

    name: str
    details: list[str]
    color: Color = GRAY
    title: str = ""
    key: Hashable = None  # boxes for one value light up together
    edge: str = ""
    edge_title: str = ""
    sources: list[Box] = field(default_factory=list)

    def html(self, links: Links) -> str:
        return tag("div", tag("div", self._subtree(links), "display:flex"), "overflow-x:auto")

    def _subtree(self, links: Links, above: Box | None = None) -> str:
        content = tag("div", escape(self.name), "font-weight:bold")
        content += "".join(
            tag("div", escape(x), "font-size:11px;opacity:0.8") for x in self.details
        )
        border = f"1px {'dashed' if self.color is GRAY else 'solid'} {tint(self.color, 0.8)}"
        style = (
            f"background:{tint(self.color, 0.16)};border:{border};border-radius:8px;margin:1px 6px;"
            f"padding:3px 10px;text-align:center;white-space:nowrap;font-size:12px;{MONOSPACE}"
        )
        classes = [
            *classes_for(links, "k", [self.key] if self.key else []),
            *classes_for(links, "o", [Flow(self)] if self.sources else []),
            *classes_for(links, "i", [Flow(above)] if above else []),
        ]
        parts = [self._arrow()] if above else []
        parts.append(tag("div", content, style, " ".join(classes), self.title))
        if self.sources:
            last = len(self.sources) - 1
            branches = [
                tag("div", _fork(n > 0, n < last) + source._subtree(links, self))
                for n, source in enumerate(self.sources)
            ]
            parts.append(tag("div", "▲", "font-size:9px;line-height:8px;opacity:0.55"))
            parts.append(tag("div", "", f"height:4px;border-left:{_LINE}"))
            parts.append(tag("div", "".join(branches), "display:flex"))
        return tag("div", "".join(parts), _CENTRED)

    def _arrow(self) -> str:
        if not self.edge:
            return ""
        style = (
            f"background:{tint(ORANGE)};border-radius:9px;padding:0 8px;margin:0 6px;"
            f"white-space:nowrap;font-size:11px;{MONOSPACE}"
        )
        label = tag("div", escape(f"↓ {self.edge}"), style, title=self.edge_title)
        return label + tag("div", "", f"height:5px;border-left:{_LINE}")

    def lines(self) -> list[str]:
        lines = ["  ".join([self.name, *self.details])]
        for source in self.sources:
            corner, bar = ("└─ ", "   ") if source is self.sources[-1] else ("├─ ", "│  ")
            first, *rest = source.lines()
            edge = f"{source.edge} → " if source.edge else ""
            lines += [corner + edge + first, *(bar + line for line in rest)]
        return lines


def _fork(has_left: bool, has_right: bool) -> str:
    """The line down to a source, with the arms that join it to its neighbours'."""
    left = f"width:50%;border-right:{_LINE}" + f";border-top:{_LINE}" * has_left
    right = "width:50%" + f";border-top:{_LINE}" * has_right
    return tag("div", tag("div", "", left) + tag("div", "", right), "display:flex;height:8px")
