"""The playground without its page: the figures, the one that is open, and their starting tensor."""

from __future__ import annotations

import re

from .figure import CONSTRUCTORS, Figure, Variable, button, listed, read_ints, select, text
from .layouts import Rotate, Slice, Strides
from .ops import Broadcast, Gather, Join, Mask
from .views import Views

FIGURES: dict[str, type[Figure]] = {
    kind.__name__.lower(): kind
    for kind in (Views, Slice, Strides, Rotate, Broadcast, Join, Gather, Mask)
}
_YOURS = "yours"
_REFUSALS = (IndexError, MemoryError, OverflowError, RuntimeError, TypeError, ValueError)


class Board:
    """Takes events as texts, and gives its state as JSON would hold it. No text is run as code."""

    def __init__(self, tensor: object, name: str, figure: str) -> None:
        if figure not in FIGURES:
            raise ValueError(
                f"viz.playground(): figure must be one of {listed([*FIGURES])}, not {figure!r}"
            )
        self._given = None if tensor is None else Variable.given(tensor, name)
        self._settings = {
            "figure": figure,
            "tensor": _YOURS if self._given else "arange",
            "shape": listed(self._given.tensor.shape) if self._given else "3, 4",
        }
        self._problem = ""
        self._start_over()

    @property
    def figure(self) -> Figure:
        """The open figure. Each keeps its state while another is open."""
        name = self._settings["figure"]
        if name not in self._figures:
            self._figures[name] = FIGURES[name](self._start)
        return self._figures[name]

    def _start_over(self) -> None:
        constructor = self._settings["tensor"]
        if self._given and constructor == _YOURS:
            self._start = self._given
            self._settings["shape"] = listed(self._start.tensor.shape)
        else:
            self._start = Variable.made("t", constructor, read_ints(self._settings["shape"]))
        self._figures: dict[str, Figure] = {}

    def handle(self, name: str, value: str) -> None:
        """Act on an event. That of a cell has the cell's title, which starts with its element."""
        self._problem = ""
        try:
            if name in self._settings:
                self._settings[name] = value
            if name in ("tensor", "shape", "Start over"):
                self._start_over()
            elif name == "cell":
                if element := re.match(r"(\w+)\[([\d, ]+)\]", value):
                    self.figure.click(element[1], read_ints(element[2]))
            elif name != "figure":
                self.figure.handle(name, value)
        except _REFUSALS as error:
            self._problem = str(error)

    def state(self) -> dict[str, object]:
        figure, settings, problem, picture = self.figure, self._settings, self._problem, ""
        try:
            picture = figure.picture()._repr_html_()
        except _REFUSALS as error:
            problem = problem or str(error)
        start = [
            select("tensor", settings["tensor"], [_YOURS] * bool(self._given) + [*CONSTRUCTORS]),
            text("shape", settings["shape"])._replace(is_enabled=settings["tensor"] != _YOURS),
            button("Start over"),
        ]
        return {
            "figures": list(FIGURES),
            "figure": settings["figure"],
            "rows": [[control._asdict() for control in row] for row in (start, *figure.controls())],
            "hint": figure.hint,
            "code": "\n".join(figure.code()),
            "problem": problem,
            "picture": picture,
        }
