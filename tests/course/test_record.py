"""`record` with a stand-in for PyTorch. tests/parity/test_record.py has the real one."""

import json
import os

import pytest

from tensorlite._course.alias import SHIM_FOLDER


def record(course, torch_source, *arguments):
    course.write("installed/torch.py", torch_source)
    path = os.pathsep.join(["installed", course.environment["PYTHONPATH"]])
    return course.tensorlite("record", *arguments, PYTHONPATH=path)


@pytest.mark.parametrize(
    ("torch_source", "cause"),
    [
        ("raise ModuleNotFoundError(\"No module named 'torch'\")", "No module named 'torch'"),
        (f"exec(open({os.path.join(SHIM_FOLDER, 'torch.py')!r}).read())", "is tensorlite"),
        ("from tensorlite import *", "is tensorlite"),
    ],
)
def test_a_python_without_real_pytorch_is_refused(course, torch_source, cause):
    course.write("a.py", "print(1)")
    done = record(course, torch_source, "a.py")
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (course.folder / "expected").exists()


def test_a_plain_check_repeats_the_seed_and_leaves_out_what_varied(course):
    lesson = "import random, time\nprint('é', random.random(), 'took', time.time_ns(), 'ns')"
    lesson += "\nimport sys\nprint(sys.argv, __name__, __file__)"
    course.write("c/a.py", lesson.replace("\n", "\r\n").encode("utf-8-sig"))
    course.write("c/ours.py", "import tensorlite as torch")
    course.write("c/expected/ours.txt", "old")
    done = record(course, "__version__ = '2.0'\nmanual_seed = id", "c", "--seed", "0")
    assert "line 1: é 0.8444218515250481 took <number> ns" in done.stdout  # random.seed(0) gives it
    assert "the lesson imports tensorlite" in done.stdout
    assert (done.returncode, course.read("c/expected/ours.txt")) == (1, "old")
    assert json.loads(course.read("c/expected/a.record.json"))["seed"] == 0
    assert course.tensorlite("check", "c/a.py").returncode == 0
