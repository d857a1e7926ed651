"""The live figures, without a page. tests/browser drives the page itself."""

import itertools
import json
import random
import sys

import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tensorlite.viz._live.board import FIGURES, Board
from tensorlite.viz._live.figure import CONSTRUCTORS
from tensorlite.viz._live.views import OPS
from tests.viz.support import Page, drawn

GIVEN = {
    "none": lambda: None,
    "strided": lambda: torch.arange(24.0).view(2, 3, 4).permute(2, 0, 1)[1:],
    "named": lambda: torch.arange(6).view(2, 3).rename("N", "C"),
    "candle": lambda: candle.Tensor.arange(0.0, 6.0).reshape((2, 3)).t(),
    "0-d": lambda: torch.tensor(2.0),
    "empty": lambda: torch.zeros(0, 3),
}


def run(board, **variables):
    scope = {"torch": torch, **variables}
    exec(board.state()["code"], scope)
    return scope["y"]


def apply(board, op, arguments=None):
    board.handle("op", op)
    if arguments is not None:
        board.handle("arguments", arguments)
    board.handle("Apply", "")
    return board.state()["problem"]


def random_event(rng, board):
    choices = []
    for control in itertools.chain(*board.figure.controls()):
        values = {
            "select": control.options,
            "slider": [str(rng.randint(*sorted(control.limits)))],
            "text": [control.value, "3, 1"],
            "button": [""],
        }[control.kind]
        choices += [(control.name, rng.choice(values))] * (control.name[0] != "-")
    if not board.state()["problem"]:
        choices += [("cell", cell.title) for cell in Page(board.figure.picture()).cells[5:6]]
    return rng.choice(choices or [("Start over", "")])


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("make", GIVEN.values(), ids=GIVEN)
def test_the_code_computes_what_the_picture_shows(figure, make):
    rng, t = random.Random(0), make()
    before = (repr(t), torch.get_rng_state().tolist())
    board = Board(t, "t", figure)
    for _ in range(3):
        board.handle(*random_event(rng, board))
        state = json.loads(json.dumps(board.state()))
        if not state["picture"] or "do not broadcast" in state["picture"]:
            with pytest.raises((IndexError, RuntimeError)):
                run(board, t=t)
            continue
        y, picture = run(board, t=t), board.figure.picture()
        grid = next(x for x in ("softmax", "result", "y", "t", "x") if f"{x}: " in str(picture))
        cells = drawn(picture, grid)
        assert len(cells) == y.numel() or "elided" in str(picture)
        assert cells == pytest.approx({i: y[i].item() for i in cells}, abs=0.0051, nan_ok=True)
    assert (repr(t), torch.get_rng_state().tolist()) == before


@pytest.mark.parametrize("constructor", CONSTRUCTORS)
def test_the_code_so_far_makes_the_tensor(constructor):
    board = Board(None, "t", "views")
    board.handle("tensor", constructor)
    board.handle("shape", "(2, 1, 4)")
    for op in OPS:
        if op == "view":
            apply(board, "contiguous")
        assert apply(board, op) == ""
        y, shown = run(board), board.figure.steps[-1].tensor
        assert (y.tolist(), y.stride()) == (shown.tolist(), shown.stride())


def test_starting_over_keeps_the_tensor_that_was_given():
    board = Board(torch.zeros(2, 3), "mine", "views")
    apply(board, "transpose")
    board.handle("Start over", "")
    assert board.state()["code"] == "y = mine"
    board.handle("tensor", "ones")
    assert board.state()["code"] == "t = torch.ones((2, 3))\ny = t"
    board.handle("tensor", "yours")
    assert board.state()["code"] == "y = mine"


def test_the_code_does_not_read_a_variable_that_it_has_replaced():
    b = torch.arange(3)
    assert run(Board(b * 5, "b", "broadcast"), b=b * 5).tolist() == [0, 6, 12]


def test_a_click_gathers_a_cell_or_toggles_a_score():
    x = torch.arange(6).view(2, 3)
    board = Board(x, "x", "gather")
    board.handle("cell", Page(board.figure.picture()).of("x")[5].title)
    assert run(board, x=x).tolist() == [[0], [5]]
    board.handle("figure", "mask")
    for shown in (True, False):
        board.handle("cell", Page(board.figure.picture()).of("softmax")[2].title)
        assert (run(board, x=x)[0, 2] > 0) == shown


def test_undo_stops_at_the_start():
    board = Board(torch.zeros(2, 3), "t", "views")
    apply(board, "slice", "None, ..., 1:")
    assert board.state()["code"] == "y = t[None, ..., 1:]"
    board.handle("Undo", "")
    board.handle("Undo", "")
    assert board.state()["code"] == "y = t"


def test_every_failure_of_view_is_explained():
    x, failures = torch.arange(24).view(2, 3, 4), 0
    shapes = [(24,), (6, 4), (2, 12), (4, 6), (3, 8), (12, 1, 2)]
    for order, shape in itertools.product(itertools.permutations(range(3)), shapes):
        t = x.permute(order)
        if t.reshape(shape).data_ptr() != x.data_ptr():
            problem = apply(Board(t, "t", "views"), "view", str(shape))
            assert "across dims" in problem
            assert f"slots {', '.join(map(str, t.flatten()[:12].tolist()))}, …" in problem
            failures += 1
    assert failures > 10


@pytest.mark.parametrize(
    ("op", "arguments", "message"),
    [
        ("view", "5", "invalid for input of size"),
        ("transpose", "0", "dim1"),
        ("permute", "0, a", "whole number"),
        ("slice", "print(1)", "whole number"),
        ("slice", "9", "out of bounds"),
        ("expand", "2000000000, -1, -1", "allocate"),
        ("contiguous", "1", "no arguments"),
        ("contiguous", "", "at most 10,000,000 elements"),
    ],
)
def test_a_bad_step_changes_nothing(op, arguments, message):
    board = Board(torch.zeros(2, 1).expand(2, 10**9 + 1), "t", "views")
    assert message in apply(board, op, arguments)
    assert board.state()["code"] == "y = t"


def test_every_figure_opens_on_a_tensor_too_large_to_copy():
    board = Board(torch.zeros(2, 1).expand(2, 10**9 + 1), "t", "views")
    for figure in FIGURES:
        board.handle("figure", figure)
        assert board.state()["picture"], figure


def test_the_widget_passes_events_to_the_board():
    weights = torch.zeros(2, 3)
    widget = viz.playground(weights)
    widget._handle_custom_msg({"name": "Apply", "value": ""}, [])
    assert widget.shown["code"] == "y = weights.transpose(0, 1)"
    assert "not contiguous" in widget.shown["picture"]
    with pytest.raises(ValueError, match="figure must be one of views, slice"):
        viz.playground(figure="conv")


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match="'playground' extra"):
        viz.playground()


def test_the_playground_sits_in_a_box_of_ipywidgets():
    widgets = pytest.importorskip("ipywidgets")
    pytest.importorskip("anywidget")
    playground = viz.playground()
    assert widgets.VBox([playground]).get_state()["children"] == [
        f"IPY_MODEL_{playground.model_id}"
    ]


def test_a_tensor_without_values_is_refused_at_once():
    with pytest.raises(TypeError, match="t is on the meta device"):
        Board(torch.ones(2, 3, device="meta"), "t", "gather")
