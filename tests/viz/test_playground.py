import itertools
import sys

import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tensorlite.viz._session import CONSTRUCTORS, OPS, Session


@pytest.mark.parametrize("constructor", CONSTRUCTORS)
def test_the_code_so_far_makes_the_tensor(constructor):
    session = Session()
    session.restart(constructor, "(2, 1, 4)")
    for op in OPS:
        if op == "view":
            session.apply("contiguous", "")
        session.apply(op, session.suggestion(op))
        scope = {"torch": torch}
        exec(session.code(), scope)
        assert scope["x"].equal(session.tensor)
        assert scope["x"].stride() == session.tensor.stride()


def test_the_code_so_far_runs_on_a_named_or_candle_tensor():
    x = torch.arange(12.0).view(3, 4).T[1:]
    for t in (x.refine_names("N", "C"), candle.from_torch(x.T.contiguous()).t()):
        session = Session(t)
        session.apply("permute", "1, 0")
        session.apply("expand", "2, -1, -1")
        scope = {"t": t}
        exec(session.code(), scope)
        assert scope["x"].equal(session.tensor)
        assert scope["x"].stride() == session.tensor.stride()


def test_undo_stops_at_the_start():
    session = Session(torch.zeros(2, 3))
    session.apply("slice", "None, ..., 1:")
    assert session.tensor.shape == (1, 2, 2)
    session.undo()
    session.undo()
    assert (session.code(), session.tensor.shape) == ("x = t", (2, 3))


def test_every_failure_of_view_is_explained():
    x, failures = torch.arange(24).view(2, 3, 4), 0
    shapes = [(24,), (6, 4), (2, 12), (4, 6), (3, 8), (12, 1, 2)]
    for order, shape in itertools.product(itertools.permutations(range(3)), shapes):
        t = x.permute(order)
        if t.reshape(shape).data_ptr() != x.data_ptr():
            slots = ", ".join(map(str, t.flatten()[:12].tolist()))
            with pytest.raises(RuntimeError, match=f"across dims . and .*slots {slots}, …"):
                Session(t).apply("view", str(shape))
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
    session = Session(torch.zeros(2, 1).expand(2, 10**9 + 1))
    with pytest.raises((IndexError, RuntimeError, TypeError, ValueError), match=message):
        session.apply(op, arguments)
    assert session.code() == "x = t"


def test_the_buttons_drive_the_session():
    _, steps, code, problem, picture = viz.playground(torch.zeros(2, 3)).children
    op, _, apply, undo = steps.children
    apply.click()
    assert "x = x.transpose(0, 1)" in code.value
    assert "not contiguous" in picture.value
    op.value = "view"
    apply.click()
    assert "view cannot make shape (6,)" in problem.value
    undo.click()
    assert (problem.value, undo.disabled) == ("", True)


def test_without_ipywidgets_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match="'playground' extra"):
        viz.playground()
