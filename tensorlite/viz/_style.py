"""A picture's style sheet: the polish, and what pointing at a cell does. There is no script."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from ._colors import FAINT, LINE

# The number that stands for each key in class names. Cells with a key in common light up together.
Links = dict[Hashable, int]


@dataclass(frozen=True)
class Flow:
    """A key that lights only the other side: an output's inputs, or an input's outputs."""

    key: Hashable


def classes_for(links: Links, prefix: str, keys: Iterable[Hashable]) -> list[str]:
    """A class name for each key. The prefix is `k`, or for a `Flow`, `i` (in) or `o` (out)."""
    return [f"{prefix}{links.setdefault(key, len(links))}" for key in keys]


def rules(links: Links) -> str:
    """The CSS. Each rule looks inside one picture, so two pictures never mix."""
    lit = ",".join(
        f".tlv:has(&.{pointed}{number}) .{other}{number}"
        for key, number in links.items()
        for pointed, other in (("oi", "io") if isinstance(key, Flow) else ("kk",))
    )
    return _STYLE + (f"{_POINTED}{{{lit}{_GLOW}}}" if lit else "")


_POINTED = "[tabindex]:is(:hover,:focus-visible)"
_AT_REST = f".stage:not(:has({_POINTED}))"
_GLOW = "{outline:2px solid;outline-offset:-1px}"
_STYLE = (
    # Said three times, the class outweighs JupyterLab's own rules for tables.
    ".tlv.tlv.tlv td{padding:1px 5px;text-align:center;border:0;border-radius:5px;"
    "line-height:1.25;color:inherit}"
    ".tlv td[title]{min-width:20px;height:26px;box-sizing:content-box;cursor:default}"
    ".tlv .stage{position:relative;padding-bottom:28px;flex:auto}"
    f".tlv.tlv .stage {_POINTED},.tlv {_AT_REST} .example{_GLOW}"
    f".tlv .stage:has({_POINTED}) .example b{{font-weight:inherit}}"
    f".tlv {_AT_REST}:has([title])::after{{content:'Point at a cell, or reach it with Tab.';"
    "position:absolute;left:0;bottom:2px;font-size:12px;opacity:.5}"
    # The title appears under the cell's table, where it hides least, but never far from the cell.
    # A browser that has no anchors leaves it just under the cell.
    ".tlv table,.tlv .raster{anchor-name:--table;anchor-scope:--table}"
    f".tlv .stage {_POINTED}{{anchor-name:--cell;anchor-scope:--cell}}"
    f".tlv .stage [title]{_POINTED}::after{{content:attr(title);display:block;position:absolute;"
    "z-index:9;"
    "top:min(anchor(--table bottom,anchor(--cell bottom)),anchor(--cell bottom) + 130px);"
    "left:max(anchor(--table left,anchor(--cell left)),anchor(--cell left) - 200px);"
    "margin-top:2px;padding:2px 8px;"
    "min-width:150px;border-radius:5px;background:#2b303b;color:#fff;box-shadow:0 0 0 1px #889;"
    "font:12px/18px Menlo,Consolas,monospace;text-align:left;white-space:normal;"
    "pointer-events:none}"
    f".tlv .stage .edge[title]{_POINTED}::after"
    "{top:anchor(--cell top);left:anchor(--cell right);margin:-3px 4px}"
    ".tlv .grids{padding-bottom:14px}.tlv .planes{padding:28px 0 10px}"
    ".tlv .planes [title]::after{width:max-content}"
    ".tlv .planes>div{transform:perspective(900px) rotateY(32deg) skewY(-14deg);margin-right:-24px;"
    f"padding:4px 8px 8px 2px;border:1px solid {LINE};border-radius:8px;background:{FAINT}}}"
    f".tlv .planes>div:has({_POINTED}){{z-index:1}}"
    ".tlv .raster{display:grid}.tlv .raster>*{grid-area:1/1;image-rendering:pixelated}"
    ".tlv .spots,.tlv .spots>div{display:flex}.tlv .spots{flex-direction:column}"
)
