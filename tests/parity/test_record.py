"""`tensorlite record` under real PyTorch, and then a plain `tensorlite check`."""

import json
import shutil

import nbformat

from tests.building import ROOT
from tests.course.conftest import bytecode, course  # noqa: F401
from tests.course.notebooks import cell, notebook, printed

UNSEEDED = """\
import random, time, numpy, torch
print(torch.__version__, torch.rand(2), numpy.random.rand(), random.random(), set("abcdef"))
print(f"took {time.time_ns()} ns for {torch.randn(()):.4f}")
"""


def test_a_recorded_course_passes_and_grades(course):  # noqa: F811
    course.write("c/a.py", UNSEEDED)
    cells = [cell("%load_ext tensorlite"), cell(UNSEEDED), cell("%time torch.rand(1)")]
    course.write("c/b.ipynb", notebook(*cells).decode().encode("utf-16"))
    done = course.tensorlite("record", "c", "--seed", "0")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("line 2: took <number> ns for ") == 2
    nbformat.validate(nbformat.reads(course.read("c/b.ipynb"), 4))
    for text in (course.read("expected/a.txt"), course.read("c/b.ipynb")):
        assert "tensor([0.4963, 0.7682]) 0.5488135039273248 0.8444218515250481" in text
        assert "+tensorlite" not in text
    done = course.tensorlite("check", "c")
    assert done.returncode == 0, done.stdout

    course.write("right.ipynb", notebook(*cells))
    course.write("wrong.ipynb", course.read("c/b.ipynb").replace("randn(())", "rand(())"))
    done = course.tensorlite("check", "right.ipynb", "wrong.ipynb", "--expected", "c/b.ipynb")
    assert "ok      right.ipynb" in done.stdout
    assert "FAIL    wrong.ipynb" in done.stdout


def test_a_notebook_that_fails_keeps_its_outputs(course):  # noqa: F811
    saved = notebook(cell("print(2)", printed("1\n")), cell("import tensorlite"))
    path = course.write("a.ipynb", saved)
    done = course.tensorlite("record", "a.ipynb")
    assert (done.returncode, path.read_bytes()) == (1, saved)
    assert "cell [2] `import tensorlite` raises ModuleNotFoundError" in done.stdout


def test_the_browser_jobs_notebook_holds_pytorchs_text(course):  # noqa: F811
    shutil.copytree(ROOT / "tests/browser/course", course.folder / "c")
    saved = json.loads(course.read("c/training.ipynb"))
    assert course.tensorlite("record", "c/training.ipynb").returncode == 0
    assert json.loads(course.read("c/training.ipynb")) == saved
