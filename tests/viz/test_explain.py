"""`viz.explain` and `viz.summary`."""

import gc
import re
import runpy
import sys
import textwrap
import threading
import weakref
from html import unescape
from pathlib import Path

import pytest

import tensorlite as torch
from tensorlite import candle, nn, viz
from tensorlite._dispatch.client import clients
from tensorlite._dispatch.observers import observers
from tensorlite.viz._explain import record
from tests.viz.support import Page

ROOT = Path(__file__).parents[2]
TIMES = "\N{MULTIPLICATION SIGN}"
NAMES = {"torch": torch, "nn": nn, "F": nn.functional, "Tensor": candle.Tensor, "Var": candle.Var}
NAMES |= {"DType": candle.DType, "F32": candle.DType.F32}


@pytest.fixture
def explained(tmp_path):
    def explained(source, pictures=False, **options):
        path = tmp_path / f"lesson{len(list(tmp_path.iterdir()))}.py"
        path.write_text(textwrap.dedent(source).lstrip("\n"), "utf-8")
        with viz.explain(pictures=pictures, **options) as trace:
            runpy.run_path(str(path), NAMES)
        return trace

    return explained


def lines(trace):
    """The text, with each gap between columns as one space, and without the fixture's line."""
    found = [" ".join(line.replace("│", "").split()) for line in str(trace).splitlines()]
    assert "not listed" not in str(trace)
    return [re.sub(r" in lesson\d+\.py$", "", line) for line in found]


# Rows


@pytest.mark.parametrize(
    ("code", "row"),
    [
        ("x.T", "x.T (2, 3) → (3, 2) float32 (1, 3) view of x"),
        ("x.T[0]", "x.T[0] (3, 2) → (2,) float32 (3,) view of x"),
        ("x.data", "x.data (2, 3) → (2, 3) float32 (3, 1) view of x"),
        ("x.reshape(6)", "x.reshape(6) (2, 3) → (6,) float32 (1,) view of x"),
        ("x.T.reshape(6)", "x.T.reshape(6) (3, 2) → (6,) float32 (1,) copy 24 B"),
        ("x.double()", "x.double() (2, 3) → (2, 3) float64 (3, 1) copy 48 B"),
        ("x.contiguous()", "x.contiguous() (2, 3) → (2, 3) float32 (3, 1) same tensor as x"),
        ("x > x[0]", "x > x[0] (2, 3), (3,) → (2, 3) bool (3, 1) new 6 B"),
        ("x += 1", "x += 1 (2, 3) → (2, 3) float32 (3, 1) in place"),
        ("x[0].zero_()", "x[0].zero_() (3,) → (3,) float32 (1,) in place on the storage of x"),
        ("x[0] = 1", "x[0] = … (2, 3) → (2, 3) float32 (3, 1) in place"),
        ("F.relu(x, True)", "F.relu(x, True) (2, 3) → (2, 3) float32 (3, 1) in place"),
        ("x.unbind(1)", "x.unbind(1) (2, 3) → 3 of (2,) float32 (3,) view of x"),
        ("x.max(1)", "→ (2,) int64 (1,)"),
        ("x.numpy()", "x.numpy() (2, 3) → ndarray view of x"),
        ("x.to('meta')", "x.to('meta') (2, 3) → (2, 3) float32 (3, 1) transfer 24 B cpu → meta"),
        ("x.to_sparse()", "x.to_sparse() (2, 3) → (2, 3) float32 sparse new 120 B"),
        ("m = nn.LazyLinear(2); x.T", "x.T (2, 3) → (3, 2) float32 (1, 3) view of x"),
        ("nn.LSTM(3, 4)(x)", "LSTM (2, 3) → (2, 4), 2 of (1, 4)"),
        ("nn.Linear(3, 2)", "nn.Linear(3, 2) makes (2, 3), (2,) new 32 B"),
        ("c = Tensor.ones((2, 3), F32); c.t()", "c.t() (2, 3) → (3, 2) f32 (1, 3) view of c"),
    ],
)
def test_a_row(explained, code, row):
    assert row in lines(explained(f"x = torch.ones(2, 3)\n{code}"))


def test_the_dialect_shows_the_ops_of_an_applied_module_and_its_gradients(explained):
    found = lines(
        explained("""
        class Square:
            def forward(self, xs): return xs.sqr()
        w = Var.new([1.0, 2.0])
        w.apply(Square()).backward()
    """)
    )
    assert "xs.sqr() (2,) → (2,) f32 (1,) new 8 B" in found
    assert "2 xs.sqr() (2,) → w (2,)" in found


def test_a_loop_folds_and_sizes_that_vary_become_a_range(explained):
    found = lines(explained("for n in range(2, 1202):\n    torch.ones(n, 2).sum(1)"))
    assert f"2 torch.ones(n, 2).sum(1) {TIMES} 1,200" in found
    assert "torch.ones(n, 2).sum(1) (2…1201, 2) → (2…1201,) float32 (1,) new up to 4.8 KB" in found


def test_one_place_that_gives_a_view_and_a_copy_has_a_row_for_each(explained):
    found = lines(explained("x = torch.ones(2, 2)\nfor t in (x, x, x.T):\n    t.reshape(4)"))
    assert f"t.reshape(4) (2, 2) → (4,) float32 (1,) view of x {TIMES} 2" in found
    assert f"t.reshape(4) (2, 2) → (4,) float32 (1,) copy 16 B {TIMES} 1" in found


def test_modules_backward_and_the_step(explained):
    trace = explained("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.fc = nn.Linear(3, 5)
            def forward(self, x):
                return self.fc(x).tanh()
        net = Net()
        opt = torch.optim.Adam(net.parameters())
        net(torch.ones(7, 2, 3)).sum().backward()
        opt.step()
    """)
    found = lines(trace)
    start = found.index("net: Net (7, 2, 3) → (7, 2, 5)")
    assert found[start + 1 : start + 11] == [
        "6 return self.fc(x).tanh()",
        "fc: Linear (7, 2, 3), (5, 3), (5,) → (7, 2, 5) float32 (10, 5, 1) new 280 B",
        "self.fc(x).tanh() (7, 2, 5) → (7, 2, 5) float32 (10, 5, 1) new 280 B",
        "net(torch.ones(7, 2, 3)).sum() (7, 2, 5) → () float32 () new 4 B",
        "gradients, from the last op back to the first",
        "9 net(torch.ones(7, 2, 3)).sum() () → (7, 2, 5) SumBackward0",
        "6 self.fc(x).tanh() (7, 2, 5) → (7, 2, 5) TanhBackward0",
        "6 fc: Linear (7, 2, 5) → bias (5,), weight (5, 3) ViewBackward0",
        "10 opt.step()",
        # Two moments of 20 numbers, and two counts of steps.
        "opt.step() Adam: 20 numbers in 2 tensors in place + 168 B",
    ]


def test_like_blocks_are_listed_once(explained):
    trace = explained("""
        block = lambda: nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Tanh())
        nn.Sequential(*[block() for _ in range(4)])(torch.ones(2).requires_grad_()).sum().backward()
    """)
    assert lines(trace).count("the same as in 0: Sequential") == 3
    assert "the last 3 steps, 2 more times" in lines(trace)


def test_peak_memory_and_the_costliest_lines(explained):
    trace = explained("""
        for _ in range(5):
            torch.zeros(1000)
        a = torch.zeros(2000)
        b = a[:10] + a[10:20]
        del a
        c = torch.zeros(1500)
    """)
    assert trace.peak_bytes == 8040
    assert [line.split(" of ")[0] for line in lines(trace)[-4:]] == [
        "10 ops. Peak memory 8.04 KB, at line 4", "20 KB line 2", "8 KB line 3", "6 KB line 6",
    ]  # fmt: skip


def test_an_error_is_the_same_and_is_listed():
    def fail():
        with pytest.raises(RuntimeError) as caught:
            layer(x)
        return str(caught.value), caught.value.__notes__

    layer, x = nn.Linear(4, 2), torch.ones(5, 3)
    with viz.explain() as trace:
        failure = fail()
    assert failure == fail()
    assert "layer: Linear (5, 3), (2, 4), (2,) → raised RuntimeError" in lines(trace)
    with pytest.raises(KeyError), viz.explain() as trace:
        raise KeyError("lost")
    assert str(trace) == "No op ran.\nStopped by KeyError: 'lost'"
    assert not observers and all(client.turn > 1 for client in clients)


# Quiet mistakes

SETUP = "x, col = torch.arange(3.0), torch.ones(3, 1)\n"


@pytest.mark.filterwarnings("ignore:Using a target size")
@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("col - x", "(3, 1) and (3,) broadcast to (3, 3)"),
        ("x.sub(col)", "For 3 pairs, use col.squeeze(1)"),
        ("loss = -x * col.exp()", "use col.exp().squeeze(1)"),
        ("nn.MSELoss()(col, x)", "(3, 1) and (3,) broadcast"),
        ("F.l1_loss(x[:, None], x)", "(3, 1) and (3,) broadcast"),
        ("Tensor.ones((3, 1), F32).broadcast_sub(Tensor.ones(3, F32))", "broadcast to (3, 3)"),
        ("((x - 1).sqrt() + 1).log()", "in 1 of 3 elements: it took the root of a negative number"),
        ("x /= x", "first NaN is made here, in 1 of 3"),
        ("(x / x).half()", "it divided 0 by 0"),
        ("x.masked_fill(x > -1, -torch.inf).softmax(0)", "a whole row is -inf"),
        ("(x.requires_grad_().sqrt() * 0).sum().backward()", "NaN is made here, in this op's grad"),
        ("x.grad = x + torch.inf; torch.optim.Adam([x]).step()", "gradient or a weight was inf"),
        ("y = x[1:]; y += 1", "also changed x, which shares storage with y"),
        ("y = x; y += 1", "also changed x, which is another name for y"),
        ("y = x[2:]\nfor i in range(3): x[i] = 7", "also changed y"),
        ("y = x.view(3, 1); torch.neg(col, out=y)", "also changed x"),
        ("def f(t): t.zero_()\nf(x)", "also changed x"),
        ("old = x.detach(); x.grad = x + 1; torch.optim.SGD([x]).step()", "also changed old"),
        ("a = Tensor.ones(2, F32); b = a.clone(); b.zero_set()", "Use copy()"),
        ("(x * 200).byte()", "clamped 1 of 3 values: 400 became 255. uint8 holds 0 to 255"),
        ("torch.tensor([300]).to(torch.int8)", "wrapped round: 300 became 44"),
        ("torch.tensor([2.0**31]).int()", "clamped"),
        ("(x * 1e5).half()", "overflowed 2 of 3 values: 100000 became inf"),
        ("torch.tensor([1e5], dtype=torch.half)", "overflowed"),
        ("y = x.byte(); y[:] = x - 1", "-1 became 0"),
        ("Tensor.new([-1.0]).to_dtype(DType.U32)", "-1 became 0. u32 holds"),
        ("Var.new([1.5]).sign()", "sign passes no gradient"),
    ],
)
def test_a_quiet_mistake_is_pointed_out_once(explained, code, words):
    [mistake] = explained(SETUP + code).mistakes
    assert words in mistake
    assert re.match(r"line [23]\b", mistake)


@pytest.mark.parametrize(
    "code",
    [
        "x[:, None] - x; x.unsqueeze(1) - (x + 1); col * x; col - col; x[:1] - col[:1]",
        "c = x.view(3, 1); c - x",
        "F.nll_loss(col, torch.zeros(3).long())",
        "y = torch.tensor([torch.nan]); y + x; y.mul_(2); x * torch.nan; x.fill_(torch.nan)",
        "w = x.requires_grad_(); (w * torch.tensor(torch.nan)).sum().backward()",
        "x.log(); 1 / x",
        "y = x[1:]; x[0] = 5",
        "y = x[:]; x += 0",
        "x[1:] += 1; x[:2].zero_()",
        "for t in (x, col): t += 1\ncol += 1",
        "for row in col: row += 1",
        "def step(p): p.data -= 1\nstep(x.requires_grad_())",
        "(x + 0.9).long(); (x - 0.9).byte(); (x + 65510).half(); (x + torch.inf).half(); x.bool()",
        "torch.tensor([torch.nan]).double(); torch.tensor([2**63 - 1]).float()",
        "v = Var.new([1.0]); v.detach(); v.zeros_like(); v.gt(0.0); v.exp()",
    ],
)
def test_what_is_meant_is_left_alone(explained, code):
    trace = explained(SETUP + code)
    assert trace.mistakes == []
    assert lines(trace)


def test_a_write_is_noticed_without_source():
    with viz.explain() as trace:
        exec("x = torch.ones(2); x[0] = 2; y = x[:1]; y += 1", {"torch": torch})
    assert [text.split(": ")[1][:26] for text in trace.mistakes] == ["This changed x, y at once."]


# These examples make these mistakes on purpose, to show them.
SHOWN = {
    "broadcasting": ["broadcast to"],
    "candle_errors": ["first NaN"],
    "candle_tensors": ["overflowed"],
    "candle_views": ["also changed clone"],
    "casting": ["overflowed", "clamped", "wrapped round"],
}
QUIET = "autograd basics candle_exercises candle_fit_line indexing language_model_batch "
QUIET += "named_dimensions sparse_graph strides"


@pytest.mark.parametrize("name", [*SHOWN, *QUIET.split()])
def test_an_example_prints_the_same_and_raises_no_false_alarm(name, capsys):
    with viz.explain(pictures=False) as trace:
        runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert capsys.readouterr().out == (ROOT / "expected" / f"{name}.txt").read_text("utf-8")
    assert lines(trace)
    for words, mistake in zip(SHOWN.get(name, []), trace.mistakes, strict=True):
        assert words in mistake


# Tracing changes nothing


def test_training_gives_the_same_bits_with_pictures():
    def train():
        torch.manual_seed(0)
        model = nn.Sequential(nn.Conv1d(1, 2, 2), nn.BatchNorm1d(2), nn.Dropout(), nn.Linear(2, 1))
        optimizer = torch.optim.Adam(model.parameters())
        for _ in range(2):
            model(torch.randn(2, 1, 3)).sum().backward()
            optimizer.step()
        return [t.tolist() for t in model.state_dict().values()], torch.rand(1).item()

    with viz.explain() as trace:
        traced = train()
    assert traced == train()
    assert trace.mistakes == []


def test_no_tensor_is_kept_alive():
    def use():
        big = torch.ones(300, 300, requires_grad=True)
        alive = weakref.ref(big._storage.buffer.base)
        big.T.exp().sum().backward()
        del big
        return alive() is None

    gc.disable()
    try:
        with viz.explain():
            assert use()
    finally:
        gc.enable()


def test_the_users_locals_are_left_alone():
    x = torch.ones(2)
    held = locals()
    with viz.explain():
        x[0]
    assert held["x"] is x


def test_other_threads_and_pictures_are_not_traced():
    layer, x = nn.Linear(2, 2), torch.ones(2)
    with viz.explain() as trace:
        thread = threading.Thread(target=lambda: layer(x).sum().backward())
        thread.start()
        thread.join()
        viz.index(x)[1:]
        viz.summary(layer, x)
    assert str(trace) == "No op ran."


# Bounds


def test_memory_does_not_grow_with_the_number_of_ops():
    w = torch.ones(2, requires_grad=True)
    blocks = []
    with viz.explain(pictures=False):
        for _ in range(3):
            for n in range(100):
                (w * torch.ones(n, 1)).sum().backward()
            gc.collect()  # or the count depends on when Python last emptied its free lists
            blocks.append(sys.getallocatedblocks())
    assert blocks[2] - blocks[1] < 100  # less than one object for each turn


def test_recursion_folds(explained):
    trace = explained("def f(x, n): return f(x + 1, n - 1) if n else x\nf(torch.ones(1), 100)")
    assert len(lines(trace)) < 15


def test_a_full_record_says_what_it_left_out(explained, monkeypatch):
    monkeypatch.setattr(record, "MOST_ENTRIES", 11)  # the fixture's line, and five with their ops
    assert "20 ops, 15 of them not listed" in str(explained("torch.ones(1)\n" * 20))


def test_html_keeps_to_its_limit_and_keeps_the_ending(explained):
    source = "x = torch.ones(3, 3)\n" + "x @ x\n" * 120 + "x.neg().log()"
    html = explained(source, pictures=True, max_kb=20)._repr_html_()
    assert 15_000 < len(html.encode()) <= 20_000
    assert "more lines are in the text form" in html
    assert "The first NaN" in html


def test_every_row_unfolds_and_small_ops_get_their_own_picture(explained):
    trace = explained(
        """
        a, b = torch.tensor([[2, 3]]), torch.tensor([[5], [7]])
        a @ b
        torch.rand(4, 40, 40).exp()
        """,
        pictures=True,
    )
    html = trace._repr_html_()
    assert html.count("<details") == 5
    assert any(f"2{TIMES}5 + 3{TIMES}7 = 31" in cell.title for cell in Page(trace).cells)
    assert "result[0, :32, :32]<br><img" in html


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x @ y.T", "x @ y.T"),
        ("nn.Linear(2, 2)(x)", "input @ weight.T"),
        ("torch.einsum('ij,jk', x, y)", "einsum('ij,jk', x, y)"),
        ("x[None].softmax(-1)", "x[None][0].softmax(-1)"),
        ("nn.Conv1d(2, 1, 2)(x)", "conv1d(input, weight"),
        ("F.max_pool1d(x, 2)", "max_pool1d(x)"),
        ("x * y[0]", "→ 2"),
        ("torch.cat([x, y], 1)", "cat([x, y], 1)"),
        ("x.gather(1, i)", "gather(x, 1, i)"),
        ("x.scatter(1, i, y)", "scatter(x, 1, i, y)"),
        ("c = Tensor.new([[1.0]]); c.sum_keepdim(1)", "c.sum(1, keepdim=True)"),
    ],
)
def test_an_op_unfolds_to_its_own_kind_of_picture(explained, code, words):
    setup = "x = torch.ones(2, 2); y = x.clone(); i = x.long()\n"
    html = explained(setup + code, pictures=True)._repr_html_()
    last_picture = html.rpartition("</summary>")[2].partition("Peak memory")[0]
    assert 'class="tlv' in last_picture
    assert words in unescape(last_picture)


def test_source_stays_text(explained, tmp_path):
    trace = explained("{'<xmp>': torch.ones(2)}['<xmp>'].T  # </div><script>&lt;", pictures=True)
    assert not Page(trace).tags & {"script", "xmp"}
    trace.save(tmp_path / "page.html")
    assert "&lt;/div&gt;&lt;script&gt;&amp;lt;" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(("limit", "error"), [(5, ValueError), ("200", TypeError)])
def test_a_wrong_limit_is_refused(limit, error):
    with pytest.raises(error, match="max_kb"):
        viz.explain(max_kb=limit)


# summary


def test_summary_lists_layers_and_leaves_the_model_as_it_was():
    class Noise(nn.Module):
        def forward(self, x):
            return x + torch.rand(1)

    shared = nn.Linear(4, 4).requires_grad_(False)
    model = nn.Sequential(nn.Sequential(nn.BatchNorm1d(4), Noise()), shared, shared)
    model[0][1].eval()
    state = torch.get_rng_state()
    assert lines(viz.summary(model, torch.ones(10, 4)))[2:9] == [
        "Sequential (10, 4) 28 112 B 644 B",
        "├ 0: Sequential (10, 4) 8 32 B 324 B",
        "├ 0: BatchNorm1d (10, 4) 8 32 B 160 B",
        "└ 1: Noise (10, 4) 164 B",
        f"└ 1: Linear {TIMES} 2 (10, 4) 20 80 B 320 B",
        "",
        "28 parameters in 112 B, 8 of them trainable.",
    ]
    assert [module.training for module in model.modules()] == [True, True, True, False, True]
    assert model[0][0].num_batches_tracked == 0
    assert torch.equal(state, torch.get_rng_state())


def test_summary_needs_no_memory_on_meta():
    with torch.device("meta"):
        text = str(viz.summary(nn.Linear(10**5, 10**5, bias=False), torch.empty(10**5)))
    assert "10,000,000,000 parameters in 40 GB" in text


def test_summary_refuses_a_shape_and_what_is_no_model():
    with pytest.raises(TypeError, match=r"torch.zeros\(\(1, 2\)\)"):
        viz.summary(nn.ReLU(), (1, 2))
    with pytest.raises(TypeError, match=r"expected an nn\.Module"):
        viz.summary(torch.ones(1))
