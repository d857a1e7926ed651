"""What pictures are built of. Each block can be written as HTML and as plain text.

An untrusted notebook loses its style sheets, so whatever carries meaning is styled inline.
Blocks hold plain text, and escape it when they write markup.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import Enum
from html import escape
from itertools import zip_longest
from typing import NamedTuple, Protocol

from ._colors import FAINT, LINE, RED, tint
from ._numerals import told_apart
from ._style import Flow, classes_for, rules
from ._style import Links as Links

_TEXT_WIDTH, _HTML_WIDTH = 100, 136  # in characters
MONOSPACE = "font-family:Menlo,Consolas,monospace"


class Block(Protocol):
    def html(self, links: Links) -> str:
        """The markup. It adds its cells' keys to `links`."""

    def lines(self) -> list[str]:
        """The plain text."""


def tag(name: str, content: str, style: str = "", classes: str = "", title: str = "") -> str:
    """An element around `content`, which is markup already. With a title, it takes the focus."""
    given = (("class", classes), ("title", title), ("tabindex", title and "0"), ("style", style))
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in given if value)
    return f"<{name}{attributes}>{content}</{name}>"


class Look(Enum):
    """How a cell stands out without colour: a pattern for its text, and one for its markup."""

    PLAIN = ("{}", "{}")
    PICKED = ("[{}]", "<b>{}</b>")
    DIM = ("{}", '<span style="opacity:0.4">{}</span>')
    REPEAT = ("({})", '<i style="opacity:0.65">{}</i>')
    LABEL = ("{}", '<small style="opacity:0.65">{}</small>')


class Cell(NamedTuple):
    """One box of a table. `title` is said on hover, and `note` stands in small under the text."""

    text: str
    fill: str = ""
    title: str = ""
    keys: Sequence[Hashable] = ()
    look: Look = Look.PLAIN
    note: str = ""
    role: str = ""  # a class name
    reads: Sequence[Hashable] = ()  # it lights the cells that feed these keys, and they light it
    feeds: Sequence[Hashable] = ()

    def html(self, links: Links, style: str) -> str:
        content = self.look.value[1].format(escape(self.text)) if self.text else ""
        if self.note:
            content += "<br>" + Look.LABEL.value[1].format(escape(self.note))
        classes = [
            self.role,
            *classes_for(links, "k", self.keys),
            *classes_for(links, "o", map(Flow, self.reads)),
            *classes_for(links, "i", map(Flow, self.feeds)),
        ]
        fill = f"background:{self.fill}" if self.fill else ""
        style = ";".join(filter(None, (fill, style)))
        return tag("td", content, style, " ".join(classes).strip(), self.title)

    def plain(self) -> str:
        return f"{self.look.value[0].format(self.text)} {self.note}".strip()


def label(text: object) -> Cell:
    """A cell that heads a row or a column."""
    return Cell(str(text), look=Look.LABEL)


def with_enough_digits(cells: Sequence[Cell]) -> list[Cell]:
    """`cells`, in which different numbers read differently."""
    texts = told_apart([cell.text for cell in cells])
    return [cell._replace(text=text) for cell, text in zip(cells, texts, strict=True)]


class Table(NamedTuple):
    """Rows of cells, all of one length. Numbers line up on the right, and prose on the left."""

    rows: Sequence[Sequence[Cell]]
    is_prose: bool = False

    def html(self, links: Links) -> str:
        style = "text-align:left;padding:3px 8px" if self.is_prose else ""
        rows = "".join(
            tag("tr", "".join(cell.html(links, style) for cell in row), "background:transparent")
            for row in self.rows
        )
        frame = "border-collapse:separate;border-spacing:2px;margin:0;white-space:nowrap"
        table = tag("table", rows, f"{frame};color:inherit;font-size:12px;{MONOSPACE}")
        return tag("div", table, "max-width:100%;overflow-x:auto")

    def lines(self) -> list[str]:
        texts = [[cell.plain() for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        pad = str.ljust if self.is_prose else str.rjust
        padded = [list(map(pad, row, widths)) for row in texts]
        if len(padded) == 1:
            return ["  ".join(padded[0]).rstrip()]
        # With no colour or small print, rules set the labels apart from the values.
        rule = "──".join("─" * width for width in widths)
        if all(row[0].look is Look.LABEL for row in self.rows):
            padded = [[f"{row[0]} │ {'  '.join(row[1:])}"] for row in padded]
            rule = f"{'─' * widths[0]}─┼{rule[widths[0] + 1 :]}"
        first, *rest = ("  ".join(row).rstrip() for row in padded)
        return [first, rule, *rest]


class Strip(NamedTuple):
    """A long table, given column by column. Where it wraps, its first column is repeated."""

    first: Sequence[Cell]
    columns: Sequence[Sequence[Cell]]

    def _wrapped(self, width: int) -> Column:
        widest = max((len(cell.text) for column in self.columns for cell in column), default=0)
        count = width // (max(widest, 3) + 2)
        count = max(count if len(self.columns) <= count else count // 4 * 4, 4)
        parts = [self.columns[at : at + count] for at in range(0, len(self.columns), count)]
        tables = [Table(list(zip(self.first, *part, strict=True))) for part in parts]
        return Column(tables, is_roomy=True)

    def html(self, links: Links) -> str:
        return self._wrapped(_HTML_WIDTH).html(links)

    def lines(self) -> list[str]:
        return self._wrapped(_TEXT_WIDTH).lines()


class Heading(NamedTuple):
    """A name in bold, and facts about it. A fact is its kind, which may be empty, and its value."""

    name: str
    facts: Sequence[tuple[str, object]] = ()
    axes: Sequence[str | None] = ()  # what a grid beneath it calls its dims

    def html(self, links: Links) -> str:
        parts = [tag("b", escape(self.name), f"{MONOSPACE};margin-right:4px")]
        for kind, value in self.facts:
            lead = tag("span", f"{escape(kind)} ", "opacity:0.65") if kind else ""
            style = f"background:{FAINT};border-radius:9px;padding:1px 7px;font-size:12px"
            parts.append(tag("span", lead + escape(str(value)), f"{style};white-space:nowrap"))
        return tag("div", " ".join(parts), "line-height:22px")

    def lines(self) -> list[str]:
        facts = ", ".join(f"{kind} {value}".strip() for kind, value in self.facts)
        return [f"{self.name}: {facts}" if facts else self.name]


class Note(NamedTuple):
    """A sentence or two. An alarm says why something cannot be done."""

    text: str
    is_alarm: bool = False

    def html(self, links: Links) -> str:
        bar, fill = (tint(RED, 0.9), tint(RED, 0.12)) if self.is_alarm else (LINE, "transparent")
        style = f"border-left:3px solid {bar};background:{fill};padding:2px 10px;max-width:720px"
        return tag("div", escape(self.text), style)

    def lines(self) -> list[str]:
        return [self.text]


class Caption(NamedTuple):
    """A few words in small print."""

    text: str

    def html(self, links: Links) -> str:
        return tag("div", escape(self.text), "font-size:11px;opacity:0.65;white-space:pre")

    def lines(self) -> list[str]:
        return [self.text]


class Formula(NamedTuple):
    """One sum that is written out, for a reader who cannot point at a cell."""

    text: str

    def html(self, links: Links) -> str:
        formula = tag("span", escape(self.text), f"font-size:12px;{MONOSPACE}")
        return tag("div", tag("span", "For example, ", "opacity:0.65") + formula)

    def lines(self) -> list[str]:
        return [self.text]


class Variants(NamedTuple):
    """One block for the page, and another in its place for plain text."""

    drawn: Block
    printed: Block

    def html(self, links: Links) -> str:
        return self.drawn.html(links)

    def lines(self) -> list[str]:
        return self.printed.lines()


class Column(NamedTuple):
    """Blocks from top to bottom. A roomy one sets them apart."""

    blocks: Sequence[Block]
    is_roomy: bool = False

    def html(self, links: Links) -> str:
        style = f"display:flex;flex-direction:column;gap:{12 if self.is_roomy else 2}px"
        return tag("div", "".join(b.html(links) for b in self.blocks), f"{style};max-width:100%")

    def lines(self) -> list[str]:
        lines: list[str] = []
        for block in self.blocks:
            lines += [""] * (self.is_roomy and bool(lines)) + block.lines()
        return lines


class Row(NamedTuple):
    """Blocks side by side, as far as they fit."""

    blocks: Sequence[Block]
    gap: int = 32
    role: str = ""  # a class name

    def html(self, links: Links) -> str:
        style = f"display:flex;flex-wrap:wrap;row-gap:10px;column-gap:{self.gap}px"
        return tag("div", "".join(block.html(links) for block in self.blocks), style, self.role)

    def lines(self) -> list[str]:
        done: list[str] = []
        band: list[str] = []
        for lines in (block.lines() for block in self.blocks):
            indent = max(map(len, band)) + 4 if band else 0
            if band and indent + max(map(len, lines)) > _TEXT_WIDTH:
                done, band, indent = [*done, *band, ""], [], 0
            pairs = zip_longest(band, lines, fillvalue="")
            band = [(left.ljust(indent) + right).rstrip() for left, right in pairs]
        return done + band


class Stage(NamedTuple):
    """A block in which the style sheet writes out the title of the cell that is pointed at."""

    block: Block

    def html(self, links: Links) -> str:
        return tag("div", self.block.html(links), "max-width:100%", "stage")

    def lines(self) -> list[str]:
        return self.block.lines()


def style_sheet(links: Links) -> str:
    """The `<style>` element for blocks that have been written with these links."""
    return tag("style", rules(links))
