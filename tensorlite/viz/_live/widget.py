"""The playground as an anywidget, which JupyterLab, JupyterLite and marimo can all show."""

from __future__ import annotations

from pathlib import Path

import anywidget
import traitlets

from .board import Board

_HERE = Path(__file__).parent


class Playground(anywidget.AnyWidget):
    """Sends a board's state to the page, and the page's events to the board."""

    _esm = (_HERE / "widget.js").read_text("utf-8")
    _css = (_HERE / "widget.css").read_text("utf-8")
    shown = traitlets.Dict().tag(sync=True)

    def __init__(self, board: Board) -> None:
        super().__init__(shown=board.state())
        self._board = board
        self.on_msg(self._on_event)

    def _on_event(self, widget: object, event: dict[str, str], buffers: object) -> None:
        self._board.handle(event["name"], event["value"])
        self.shown = self._board.state()
