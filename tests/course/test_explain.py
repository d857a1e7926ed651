"""`tensorlite explain`."""

import pytest

LESSON = """\
    import os, sys, torch
    x = torch.ones(2, 3).to("cuda")
    print(x.T.shape, sys.argv[1:])
    os.chdir("..")
    x @ x
"""


def test_it_runs_the_lesson_and_explains_it_even_if_it_fails(course):
    course.write("lesson.py", LESSON)
    arguments = ["lesson.py", "--html", "out.html", "--simulate-cuda", "--", "--epochs", "3"]
    done = course.tensorlite("explain", *arguments, TENSORLITE_TRACEBACK="")
    assert done.returncode == 1
    assert done.stdout.startswith("torch.Size([3, 2]) ['--epochs', '3']\n")
    assert "transfer 24 B cpu → cuda:0" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("Stopped by RuntimeError: mat1 and mat2")
    assert done.stderr.count('File "') == 1
    assert course.read("out.html").count("<details") == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lesson.py", "--html", "lesson.py"], "ends in .html"),
        (["lesson.py", "--html", "nowhere/out.html"], "there is no folder"),
        (["lesson.ipynb"], "%%explain"),
        (["missing.py"], "can't open file"),
    ],
)
def test_a_wrong_call_runs_nothing(course, arguments, words):
    course.write("lesson.py", "print('ran')")
    done = course.tensorlite("explain", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
