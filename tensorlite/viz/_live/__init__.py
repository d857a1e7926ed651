"""`playground`: live figures on the user's own tensor.

A figure (`figure.py`) is plain Python: its controls, its code and its picture. `widget.py` and
`widget.js` only carry those to a notebook, and the user's clicks back.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._core.naming import require_extra
from ..._core.tracebacks import entry_point
from .._names import names_for
from .board import Board

if TYPE_CHECKING:
    from .._subject import AnyTensor


@entry_point
def playground(t: AnyTensor | None = None, *, figure: str = "views") -> object:
    """A widget of figures to play with, on `t` or a new tensor. Each shows the code that it runs.

    `figure` is the one that opens: "views", "slice", "strides", "rotate", "broadcast", "join",
    "gather" or "mask". It needs the `playground` extra, and never changes `t`.
    """
    [name] = names_for("playground", None, t=[t])
    board = Board(t, name, figure)
    require_extra("anywidget", "playground", "viz.playground")
    from .widget import Playground

    return Playground(board)
