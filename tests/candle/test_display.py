"""Display, Debug, the print options and the lesson helpers."""

import pytest

from tensorlite import candle

from .support import run, table


@pytest.fixture(autouse=True)
def _default_options():
    yield
    candle.set_print_options_default()


def body(code):
    return str(run(code)).rpartition("\n")[0]


def test_the_trailer_has_the_shape_and_dtype():
    assert str(run("m")) == "[[1., 2., 3.],\n [4., 5., 6.]]\nTensor[[2, 3], f32]"
    assert f"{run('new(7, U8)')}" == "[7]\nTensor[[], u8]"


@table(
    [
        ("new([1, -20, 300])", "[  1, -20, 300]"),
        ("new([0., -0., 100.])", "[  0.,  -0., 100.]"),
        ("new([0.5, -12.25])", "[  0.5000, -12.2500]"),
        ("new([1., 1000.])", "[   1., 1000.]"),
        ("new([1., 1234.5, 0.])", "[1.0000e0, 1.2345e3, 0.0000e0]"),
        ("new([5e-7, 1.])", "[5.0000e-7,  1.0000e0]"),
        ("new([1e8])", "[100000000.]"),
        ("new([2e8])", "[2.0000e8]"),
        ("new([1e-4])", "[0.0001]"),
        ("new([nan, inf, -inf, 7.])", "[ NaN,  inf, -inf,   7.]"),
        ("new([nan, .5])", "[   NaN, 0.5000]"),
        ("new([-inf, 1e9])", "[    -inf, 1.0000e9]"),
        ("new([.1, 2048., nan], F16)", "[9.9975586e-2, 2.048e3, NaN]"),
        ("new([1., 4096.], BF16)", "[1e0, 4.096e3]"),
        ("new([.25, 448.], F8E4M3)", "[2.5e-1, 4.48e2]"),
        ("new([.1, 2.], BF16)", "[0.1001, 2.0000]"),
        ("s", "[2.5000]"),
        ("new([])", "[]"),
        ("none", "[[],\n []]"),
        ("none.t()", "[]"),
        ("Tensor.arange(0, 4).reshape((2, 2, 1))", "[[[0],\n  [1]],\n [[2],\n  [3]]]"),
        ("Tensor.full(10, (1, 21))", "[[" + "10, " * 19 + "10,\n  10]]"),
        ("Tensor.arange(0, 1001)", "[   0,    1,    2, ...,  998,  999, 1000]"),
        ("new([.5]).pad_with_zeros(0, 500, 500)", "[0., 0., 0., ..., 0., 0., 0.]"),
        (
            "Tensor.arange(0, 1001).unsqueeze(1)",
            "[[   0],\n [   1],\n [   2],\n ...\n [ 998],\n [ 999],\n [1000]]",
        ),
        ("new(1).expand((2, 10**12))", "[[1, 1, 1, ..., 1, 1, 1],\n [1, 1, 1, ..., 1, 1, 1]]"),
    ]
)
def test_display(code, expected):
    assert body(code) == expected


@table(
    [
        ("set_precision(1) or new([.26, 1.])", "[0.3, 1.0]"),
        ("set_sci_mode(True) or new([2.])", "[2.0000e0]"),
        ("set_sci_mode(False) or new([1e9])", "[1000000000.]"),
        ("set_line_width(7) or ints", "[1, 2,\n 3]"),
        ("set_line_width(0) or ints", "[1,\n 2,\n 3]"),
        ("set_threshold(2) or set_edge_items(1) or ints", "[1, ..., 3]"),
        ("set_threshold(3) or set_edge_items(1) or ints", "[1, 2, 3]"),
        ("set_threshold(2) or set_edge_items(0) or ints", "[...]"),
        ("set_print_options_short() or s.expand(1001)", "[2.50, 2.50, ..., 2.50, 2.50]"),
        ("set_precision(1) or set_print_options_default() or s", "[2.5000]"),
    ]
)
def test_options(code, expected):
    assert body(code) == expected


def test_only_more_than_the_threshold_is_summarised():
    assert body("Tensor.ones(1000, U8)").count("1") == 1000
    assert body("set_print_options_full() or Tensor.ones(2000, U8)").count("1") == 2000


@table(
    [
        ("new([1., 2.5, .1])", "Tensor[1, 2.5, 0.1; f32]"),
        ("new([1e20, 1e-7, -0.])", "Tensor[100000000000000000000, 0.0000001, -0; f32]"),
        ("new([nan, -inf], F64)", "Tensor[NaN, -inf; f64]"),
        ("new(.1, F16)", "Tensor[0.099975586; f16]"),
        ("Tensor.arange(0, 9, U8)", "Tensor[0, 1, 2, 3, 4, 5, 6, 7, 8; u8]"),
        ("Tensor.arange(0, 10)", "Tensor[dims 10; i64]"),
        ("m", "Tensor[dims 2, 3; f32]"),
    ]
)
def test_debug(code, expected):
    assert repr(run(code)) == expected


@table(
    [
        ("show('a', m.t()[:1], 1)", "a: shape [1, 2], F32, [1.0, 4.0]"),
        ("show('a', new([nan, -.2, inf]), 0)", "a: shape [3], F32, [NaN, -0, inf]"),
        ("show('a', new(3, U8), 2)", "a: shape [], U8, [3.00]"),
        ("outcome('a', m.t)", "a: ok"),
        ("outcome('a', none.max_all)", "a: error: empty tensor for reduce"),
        ("caught('a', lambda: ints / (ints * 0))", "a: panic: attempt to divide by zero"),
        ("caught('a', m.t)", "a: no panic"),
        ("caught('a', v.t)", "a: no panic"),
    ]
)
def test_lesson_helpers(code, expected, capsys):
    run(code)
    assert capsys.readouterr().out == expected + "\n"


def test_a_notebook_shows_the_debug_text_over_the_layout():
    html = run("m.t()")._repr_html_()
    assert html.index("Tensor[dims 3, 2; f32]") < html.index("<details")
