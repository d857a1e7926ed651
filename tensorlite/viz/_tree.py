"""A block that is a tree: each box stands above its sources, joined by arrows with labels."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from html import escape

from ._blocks import MONOSPACE, Links, tag
from ._colors import GRAY, LINE, ORANGE, Color, tint
from ._style import Flow, classes_for

_LINE = f"2px solid {LINE}"
_STEM = f"margin-left:18px;border-left:{_LINE}"  # every vertical line is this far into its box
_COLUMN = "display:flex;flex-direction:column;align-items:flex-start"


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
        return tag("div", _row([self], None, links), "overflow-x:auto;padding:2px")

    def frame(self, above: Box | None, links: Links) -> str:
        """The box itself, under the label of its edge."""
        content = tag("div", escape(self.name), "font-weight:bold")
        content += "".join(
            tag("div", escape(x), "font-size:11px;opacity:0.8") for x in self.details
        )
        border = f"1px {'dashed' if self.color is GRAY else 'solid'} {tint(self.color, 0.8)}"
        style = (
            f"background:{tint(self.color, 0.16)};border:{border};border-radius:8px;"
            f"margin:0 10px {0 if self.sources else 8}px 0;"
            f"padding:3px 10px;text-align:center;white-space:nowrap;font-size:12px;{MONOSPACE}"
        )
        classes = [
            *classes_for(links, "k", [self.key] if self.key else []),
            *classes_for(links, "o", [Flow(self)] if self.sources else []),
            *classes_for(links, "i", [Flow(above)] if above else []),
        ]
        box = tag("div", content, style, " ".join(classes), self.title)
        if not self.edge:
            return box
        style = (
            f"background:{tint(ORANGE)};border-radius:9px;padding:0 8px;margin-right:10px;"
            f"white-space:nowrap;font-size:11px;{MONOSPACE}"
        )
        label = tag("div", escape(f"↓ {self.edge}"), style, "edge", self.edge_title)
        return label + tag("div", "", f"height:5px;{_STEM}") + box

    def lines(self) -> list[str]:
        lines = ["  ".join([self.name, *self.details])]
        for source in self.sources:
            corner, bar = ("└─ ", "   ") if source is self.sources[-1] else ("├─ ", "│  ")
            first, *rest = source.lines()
            edge = f"{source.edge} → " if source.edge else ""
            lines += [corner + edge + first, *(bar + line for line in rest)]
        return lines


def _row(boxes: list[Box], above: Box | None, links: Links) -> str:
    """Boxes side by side, each over its sources.

    Where only the first has any, they spread out beneath the whole row. So a model, which is a
    chain of layers with their weights beside them, grows down the page and not across it.
    """
    is_chain = not any(box.sources for box in boxes[1:])
    columns = []
    for box in boxes:
        parts = [_fork(box is not boxes[0], box is not boxes[-1])] if above else []
        parts.append(box.frame(above, links))
        if box.sources:
            head = "margin-left:13px;width:12px;text-align:center;font-size:9px;line-height:8px"
            parts.append(tag("div", "▲", f"{head};opacity:0.55"))
            parts.append(tag("div", "", f"min-height:4px;flex-grow:{int(is_chain)};{_STEM}"))
            parts += [] if is_chain else [_row(box.sources, box, links)]
        columns.append(tag("div", "".join(parts), _COLUMN))
    below = _row(boxes[0].sources, boxes[0], links) if is_chain and boxes[0].sources else ""
    return tag("div", "".join(columns), "display:flex") + below


def _fork(has_left: bool, has_right: bool) -> str:
    """The line down to a source, with the arms that join it to its neighbours'."""
    left = f"width:18px;border-right:{_LINE}" + f";border-top:{_LINE}" * has_left
    right = "flex-grow:1" + f";border-top:{_LINE}" * has_right
    arms = tag("div", "", f"box-sizing:content-box;{left}") + tag("div", "", right)
    return tag("div", arms, "display:flex;height:8px;width:100%")
