"""`playground`: live controls for the view ops, built on ipywidgets."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING

from .._core.naming import require_extra
from ._blocks import MONOSPACE, Note, tag
from ._colors import FAINT
from ._session import CONSTRUCTORS, FIRST_SHAPE, OPS, Session

if TYPE_CHECKING:
    from ._subject import AnyTensor

_CODE_STYLE = (
    f"background:{FAINT};padding:8px 12px;margin:6px 0;border-radius:6px;line-height:1.5;"
    f"font-size:12px;{MONOSPACE}"
)


def playground(t: AnyTensor | None = None) -> object:
    """A widget for a notebook: apply view ops to `t`, or to a new tensor, and watch the layout.

    It needs the `playground` extra, and never changes `t`.
    """
    session = Session(t)
    require_extra("ipywidgets", "playground", "viz.playground")
    return _Controls(session).box


class _Controls:
    """The widgets, which do nothing but pass their texts to a Session and show its state."""

    def __init__(self, session: Session) -> None:
        import ipywidgets as widgets  # type: ignore[import-untyped]  # it ships no types

        def sized(pixels: int) -> dict[str, str]:
            return {"width": f"{pixels}px"}

        self.session = session
        self.constructor = widgets.Dropdown(
            options=list(CONSTRUCTORS), description="tensor", layout=sized(210)
        )
        self.shape = widgets.Text(FIRST_SHAPE, description="shape", layout=sized(250))
        self.op = widgets.Dropdown(options=OPS, description="op", layout=sized(210))
        self.arguments = widgets.Text(description="arguments", layout=sized(250))
        start = widgets.Button(description="Start over", layout=sized(90))
        apply = widgets.Button(description="Apply", button_style="primary", layout=sized(90))
        self.undo = widgets.Button(description="Undo", layout=sized(90))
        self.code, self.problem, self.picture = widgets.HTML(), widgets.HTML(), widgets.HTML()
        rows = [
            widgets.HBox([self.constructor, self.shape, start]),
            widgets.HBox([self.op, self.arguments, apply, self.undo]),
        ]
        self.box = widgets.VBox([*rows, self.code, self.problem, self.picture])

        start.on_click(
            lambda _: self._try(session.restart, self.constructor.value, self.shape.value)
        )
        apply.on_click(lambda _: self._try(session.apply, self.op.value, self.arguments.value))
        self.undo.on_click(lambda _: self._try(session.undo))
        self.op.observe(lambda _: self._suggest(), "value")
        self._show()

    def _try(self, action: Callable[..., None], *texts: str) -> None:
        try:
            action(*texts)
        except (IndexError, OverflowError, RuntimeError, TypeError, ValueError) as error:
            self.problem.value = tag(
                "div", Note(str(error), is_alarm=True).html({}), "line-height:1.5"
            )
        else:
            self._show()

    def _suggest(self) -> None:
        self.arguments.value = self.session.suggestion(self.op.value)

    def _show(self) -> None:
        self._suggest()
        self.problem.value = ""
        self.undo.disabled = len(self.session.steps) == 1
        self.picture.value = self.session.picture()._repr_html_()
        self.code.value = tag("pre", escape(self.session.code()), _CODE_STYLE)
