import json
import re

import nbformat
from nbformat.v4 import new_markdown_cell, new_output

from tests.course.notebooks import cell, error, notebook, printed, value


def test_a_notebook_saved_under_pytorch_passes(course):
    course.write("week1/sibling.py", "SIZE = 2")
    saved = notebook(
        new_markdown_cell("# Größe"),
        cell("%load_ext tensorlite\nimport sys, torch, sibling"),
        cell("torch.manual_seed(0)", value("<torch._C.Generator at 0x7f3a5c1b2d70>")),
        cell("x = torch.rand(sibling.SIZE)\nx", value("tensor([0.4963, 0.7682])")),
        cell("x.shape, x.dtype", value("(torch.Size([2]), torch.float32)")),
        cell("type(x)", value("torch.Tensor")),
        cell("x.requires_grad_().exp().grad_fn", value("<ExpBackward0 at 0x7f3a5c1b2d70>")),
        cell(
            "print('é'); print('note', file=sys.stderr); print(2)", printed("é"), printed("\n2\n")
        ),
        cell("1 / 0", error("ZeroDivisionError", "division by zero")),
        cell(r"print('10%', end='\r'); print('99%')", printed("99%\n")),
        cell("print(1)", printed("2"), tags=["ignore-output"]),
        cell("print(1)", printed("2"), tags=["nbval-ignore-output"]),
        cell("# NBVAL_IGNORE_OUTPUT\nprint(1)", printed("2")),
        cell("%%time\n1", printed("CPU times: total: 0 ns\nWall time: 3 ms\n"), value("1")),
        cell("torch.__version__", value("'2.1.0+cu121'")),
        cell("import ipywidgets\nwith ipywidgets.Output(): print(1, flush=True); print(2)"),
        cell("ipywidgets.interact(lambda n: print(n), n=3);", tags=["ignore-output"]),
        cell("input()", tags=["skip-execution"]),
        cell("x @ x[:1]", error("RuntimeError", "ignored")),
        cell(
            "x.foo",
            error("AttributeError", "'Tensor' object has no attribute 'foo'"),
            tags=["ignore-output"],
        ),
        cell("x.register_hook(id)", value("<torch.utils.hooks.RemovableHandle at 0x7f3a5c1b2d70>")),
        cell(
            "torch.autograd.set_detect_anomaly(False)",
            value("<torch.autograd.anomaly_mode.set_detect_anomaly at 0x7f3a5c1b2d70>"),
        ),
        cell(
            "import matplotlib.pyplot as plt\nplt.plot([1]);",
            new_output("display_data", {"text/plain": "<Figure size 432x288 with 1 Axes>"}),
        ),
        cell(""),
    )
    course.write("week1/a.ipynb", saved.decode().encode("utf-16"))
    done = course.tensorlite("check", "week1/a.ipynb", MPLBACKEND="agg")
    assert "ok      week1/a.ipynb" in done.stdout, done.stdout


def test_update_saves_a_notebook_unless_it_fails_and_then_reports_by_cell(course):
    saved = notebook(
        new_markdown_cell("text"),
        cell("import torch\ntorch.ones(1)", value("tensor([2.])")),
        cell("%env A=1\ntorch.fft, torch.onnx"),
        cell("print(1)", printed("1\n")),
        cell("torch.ones(4).stft(2)"),
        cell("input()"),
        cell("print('bits at 0xffffff')", printed("bits at 0x7fffff")),
        cell("raise OSError('a')", printed("OSError: a")),
        cell("exit()"),
    )
    path = course.write("a.ipynb", saved)
    stale = json.loads(notebook(new_markdown_cell("é"), cell("1 + 1", value("3"))))
    course.write("b.ipynb", json.dumps(stale | {"metadata": {"widgets": {"state": {}}}}))
    done = course.tensorlite("check", ".", "--update")
    assert done.returncode == 1
    assert "\n1 updated, 1 failed\n" in done.stdout
    assert "in cells [1] `import torch`, [2] `%env A=1`, [4] `torch.ones(4)" in done.stdout
    assert re.findall(r"cell \[(\d)\] .*, now", done.stdout) == list("1245678")
    assert "`import torch`, now\n@@ -1 +1 @@\n-tensor([2.])\n+tensor([1.])\n" in done.stdout
    lacking = done.stdout.partition("tensorlite lacks:\n")[2].split()[::2]
    assert lacking == ["torch.Tensor.stft", "torch.fft", "torch.onnx"]
    assert path.read_bytes() == saved

    updated = nbformat.from_dict(json.loads(course.read("b.ipynb")))
    nbformat.validate(updated)
    assert "widgets" not in updated.metadata
    assert updated.cells[0].source == ["é"]
    assert [output.data for output in updated.cells[1].outputs] == [{"text/plain": "2"}]


def test_a_saved_error_does_not_hide_a_lacking_name_of_the_same_class(course):
    code = "import torch\ntorch.fft\ntorch.ones(2).foo"
    meant = error("AttributeError", "'Tensor' object has no attribute 'foo'")
    saved = notebook(
        cell(code, meant),
        cell(code, meant, tags=["ignore-output"]),
        cell(code, error("AttributeError", "ignored")),
    )
    path = course.write("a.ipynb", saved)
    done = course.tensorlite("check", "a.ipynb", "--update")
    assert done.returncode == 1
    assert re.findall(r"cell \[(\d)\] .*, now", done.stdout) == list("123")
    assert path.read_bytes() == saved


def test_update_keeps_an_edit_that_was_saved_during_the_run(course):
    course.write("a.ipynb", notebook(cell("print(open('a.ipynb', 'w').write('edited'))")))
    done = course.tensorlite("check", "a.ipynb", "--update")
    assert "was edited while it ran" in done.stdout
    assert (done.returncode, course.read("a.ipynb")) == (1, "edited")


def test_a_broken_notebook_is_never_a_pass(course):
    # Neither the prints nor the displays pass the limit alone.
    flood = "print('x' * 9 * 2**20); display('x' * 9 * 2**20)"
    notebooks = {
        "dies": (
            notebook(cell("1"), cell("import os\nos._exit(0)")),
            "[2] `import os`: the kernel",
        ),
        "reads": (notebook(cell("import sys; text = sys.stdin.read()")), "reads stdin"),
        "floods": (notebook(cell(flood)), "output limit"),
        "outputs": (notebook(cell("x = 1")).replace(b'"outputs": []', b'"outputs": {}'), "a list"),
        "cut": (notebook(cell("1"))[:-9], "malformed"),
        "list": (b"[]", "malformed"),
        "bare": (b'{"nbformat": 4}', "'cells' is missing"),
        "old": (b'{"nbformat": 3}', "only 4"),
        "prose": (notebook(new_markdown_cell("text")), "no code"),
    }
    for name, (data, _) in notebooks.items():
        course.write(f"{name}.ipynb", data)
    lines = course.tensorlite("check", ".").stdout.splitlines()
    for name, (_, reason) in notebooks.items():
        [line] = [line for line in lines if line.startswith(f"FAIL    {name}.ipynb")]
        assert reason in line
        assert ("saved without outputs" in line) is (name == "reads")
