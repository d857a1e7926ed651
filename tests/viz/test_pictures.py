"""What holds for every picture, and for a bare tensor in a notebook."""

import html
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tensorlite as torch
from tensorlite import candle, viz
from tests.viz.support import Page

ROOT = Path(__file__).parents[2]


def zeros_like_index(t):
    return torch.tensor(0).expand(t.shape)


def as_matrices(t):
    return (t, t.mT) if t.ndim > 1 else (t.reshape(-1), t.reshape(-1))


PICTURES = {
    "layout": lambda t: viz.layout(t, t, planes=True, column_major=True),
    "broadcast": lambda t: viz.broadcast(t, (1,)),
    "index": lambda t: viz.index(t)[..., None],
    "cat": lambda t: viz.cat([t, t], -1) if t.ndim else viz.cat([t[None]]),
    "stack": lambda t: viz.stack([t] * 9, 0),
    "gather": lambda t: viz.gather(t, -1, zeros_like_index(t)),
    "index_select": lambda t: viz.index_select(t, -1, torch.tensor([0])),
    "mask": lambda t: viz.mask(t, torch.tensor(False)),
    "graph": viz.graph,
    "matmul": lambda t: viz.matmul(*as_matrices(t)),
    "einsum": lambda t: viz.einsum("...,...->...", t, t),
}
# These run the whole op, or read every element.
THOROUGH_PICTURES = {
    "reduce": lambda t: viz.reduce(t, "sum", -1),
    "softmax": lambda t: viz.reduce(t, "softmax", 0),
    "scatter": lambda t: viz.scatter(t, -1, zeros_like_index(t), t),
    "heatmap": viz.heatmap,
}
ODD_TENSORS = {
    "0-d": lambda: torch.tensor(1.5),
    "empty": lambda: torch.zeros(0, 3),
    "not finite": lambda: torch.tensor([torch.nan, torch.inf, -torch.inf], dtype=torch.bfloat16),
    "named": lambda: torch.ones(2, 3, names=("N", "C")),
    "sparse": lambda: torch.eye(2).to_sparse(),
    "meta": lambda: torch.ones(2, 3, device="meta"),
    "tracked": lambda: torch.ones(2, 3, requires_grad=True) * 2,
    "rank 6": lambda: torch.ones([2] * 6),
}
HUGE_SHAPES = [(10**8,), (10**4, 10**4), (400, 500, 500), (100,) * 4, (25, 16, 16, 15625)]


def huge(shape):
    """100 million elements, whose memory is never touched and so costs nothing."""
    return torch.from_numpy(np.zeros(shape, np.float32))


@pytest.mark.parametrize("make", ODD_TENSORS.values(), ids=ODD_TENSORS)
def test_odd_tensors_draw_or_explain_and_stay_as_they_were(make):
    t = make()
    before = (repr(t), t._version, torch.get_rng_state().tolist())
    for draw in (PICTURES | THOROUGH_PICTURES).values():
        picture = draw(t)
        page = Page(picture)
        assert page.cells or re.search(
            "No elements|is sparse|no values|no graph|#1|Each mark", str(picture)
        )
        assert page.tags <= {
            "div",
            "style",
            "table",
            "tr",
            "td",
            "span",
            "small",
            "b",
            "i",
            "br",
            "img",
        }
        assert page.attributes - {"src", "alt", "width", "height"} <= {
            "class",
            "style",
            "tabindex",
            "title",
        }
    shown = t._repr_html_()
    assert shown is None if t.is_meta else html.escape(repr(t), quote=False) in shown
    assert (repr(t), t._version, torch.get_rng_state().tolist()) == before


@pytest.mark.parametrize("shape", HUGE_SHAPES, ids=str)
def test_huge_tensors_are_elided_and_small(shape):
    t = huge(shape)
    for name in PICTURES.keys() - {"graph", "matmul"}:
        picture = PICTURES[name](t)
        assert "elided" in str(picture), name
        assert len(picture._repr_html_().encode()) < 200_000, name
    assert len(t._repr_html_().encode()) < 30_000


def test_many_views_of_a_huge_tensor_are_small():
    t = huge((25, 16, 16, 15625))
    for views in ([t, t.permute(3, 2, 1, 0)], [t[i:] for i in range(20)]):
        assert len(viz.layout(*views, column_major=True)._repr_html_().encode()) < 200_000


def test_the_fullest_pictures_are_small_too():
    t = (torch.arange(16.0**4) / -7e7).view(16, 16, 16, 16)
    for view in (t[:3], t[:2, :2, ::2, ::2].permute(3, 2, 1, 0), t[0, 0]):
        for name, draw in (PICTURES | THOROUGH_PICTURES).items():
            assert len(draw(view)._repr_html_().encode()) < 200_000, name
        assert len(view._repr_html_().encode()) < 30_000


def test_labels_stay_text(tmp_path):
    name = '"><img src=x> & é'
    t = torch.ones(2, requires_grad=True)
    for picture in (
        viz.layout(t, labels=[name]),
        viz.broadcast(t, t, labels=[name, "b"]),
        viz.index(t, label=name)[0],
        viz.cat([t], 0, labels=[name]),
        viz.graph(t, labels={name: t}),
        viz.matmul(t, t, labels=[name, "b"]),
        viz.reduce(t, "max", labels=[name]),
        viz.heatmap(torch.ones(30), labels=[name]),
        viz.image(torch.ones(3, 3), labels=[name]),
    ):
        assert name in str(picture)
        assert html.escape(name) in picture._repr_html_()
        picture.save(tmp_path / "picture.html")
        saved = (tmp_path / "picture.html").read_text("utf-8")
        assert picture._repr_html_() in saved
        assert "<img src=x" not in saved


def test_a_picture_keeps_the_values_that_it_was_made_with():
    t = torch.tensor([123])
    picture = viz.layout(t)
    t.zero_()
    assert "123" in str(picture)


def test_a_bare_tensor_is_its_text_over_its_folded_layout():
    for t in (torch.arange(6).view(2, 3).T, candle.Tensor.arange(0, 6).reshape((2, 3)).t()):
        text, folded = re.search(r"<pre.*?>(.*)</pre><details>(.*)", t._repr_html_(), re.S).groups()
        assert html.unescape(text) == repr(t)
        assert "not contiguous" in folded


def test_one_call_turns_the_html_off():
    viz.set_tensor_html(False)
    try:
        assert torch.ones(2)._repr_html_() is None
    finally:
        viz.set_tensor_html(True)
    assert "<details>" in torch.ones(2)._repr_html_()


def test_a_bare_tensor_falls_back_to_plain_text():
    assert huge((10,) * 8)._repr_html_() is None  # its text alone is megabytes
    assert torch.zeros(1).expand(2**62)._repr_html_() is None  # NumPy cannot even look at it


@pytest.mark.parametrize("document", ["examples/tour.ipynb", "docs/pictures.md"])
def test_every_picture_is_shown(document):
    text = (ROOT / document).read_text("utf-8")
    drawing = {name for name in viz.__all__ if name.islower()} - {"explain", "summary"}
    assert [name for name in drawing if f"{name}(" not in text] == []


def test_a_picture_prints_where_the_output_is_not_utf_8():
    code = (
        "import tensorlite as T; print(T.viz.layout(T.ones(300, 300).T), T.viz.index(T.ones(3))[0])"
    )
    plain, narrow = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONIOENCODING": name}
        ).decode(name)
        for name in ("utf-8", "cp1252")
    )
    assert (len(narrow), narrow.count("?")) == (len(plain), 0)
    assert narrow != plain


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.html.svg", "a.pdf"])
def test_save_refuses_a_format_that_it_cannot_write(tmp_path, name):
    with pytest.raises(ValueError, match=f"cannot write '{name}'"):
        viz.layout(torch.ones(2)).save(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a", "a.HTM", "a.xhtml", "a.html.tmp", "lr-0.01"])
def test_save_takes_a_name_that_promises_no_other_format(tmp_path, name):
    viz.layout(torch.ones(2)).save(tmp_path / name)
    assert (tmp_path / name).read_text("utf-8").startswith("<!DOCTYPE html>")
