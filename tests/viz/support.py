"""Reading a picture's HTML back, as a browser would."""

import ast
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Cell:
    title: str
    classes: set
    fill: str
    texts: list = field(default_factory=list)
    is_bold: bool = False

    @property
    def text(self):
        return self.texts[0]

    @property
    def keys(self):
        return {name for name in self.classes if re.fullmatch(r"k\d+", name)}

    def flows(self, side):
        """The numbers of its links as an input ("i") or as an output ("o")."""
        return {name[1:] for name in self.classes if re.fullmatch(side + r"\d+", name)}

    @property
    def index(self):
        """The first subscript in the title."""
        found = re.match(r"[\w.()]+(\[[\d, ]*\])", self.title)
        return tuple(ast.literal_eval(found[1])) if found else ()


class Page(HTMLParser):
    def __init__(self, picture):
        super().__init__()
        self.cells, self.tags, self.attributes, self._open = [], set(), set(), None
        self.feed(picture._repr_html_())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.attributes.update(attrs)
        if tag == "td" and "title" in attrs:
            self._open = Cell(
                attrs["title"], set(attrs.get("class", "").split()), attrs.get("style")
            )
            self.cells.append(self._open)
        elif tag == "b" and self._open:
            self._open.is_bold = True

    def handle_endtag(self, tag):
        if tag == "td":
            self._open = None

    def handle_data(self, data):
        if self._open:
            self._open.texts.append(data)

    def of(self, name):
        """The cells of the grid that has this name."""
        starts = re.compile(rf"{re.escape(name)}(\[|:| |$)")
        return [c for c in self.cells if starts.match(c.title) and "slot" not in c.classes]

    @property
    def slots(self):
        return [cell for cell in self.cells if "slot" in cell.classes]

    def lit_by(self, cell, among):
        return [
            other for other in among if other.keys & cell.keys or other.flows("i") & cell.flows("o")
        ]


def drawn(picture, name="result"):
    """The number in each cell of one grid, by index."""
    return {cell.index: float(cell.text) for cell in Page(picture).of(name)}


def assert_draws(picture, tensor, name="result"):
    """The grid has the tensor's shape, and its value in every cell that it has."""
    cells = drawn(picture, name)
    assert f"{name}: shape {tuple(tensor.shape)}" in str(picture)
    assert len(cells) == tensor.numel() or (cells and "elided" in str(picture))
    assert cells == {index: tensor[index].item() for index in cells}
