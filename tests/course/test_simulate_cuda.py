"""`--simulate-cuda` and `--cuda-memory`."""

import json

import pytest

from tensorlite._course.options import make_parser

LESSON = "import torch\nprint(torch.ones(1).cuda(), torch.cuda.mem_get_info()[1])\n"
PRINTED = "tensor([1.], device='cuda:0') {}\n"


def test_every_command_that_runs_tensorlite_has_the_options():
    [commands] = [action for action in make_parser()._actions if action.dest == "command"]
    helps = {name: parser.format_help() for name, parser in commands.choices.items()}
    assert [name for name in helps if "--simulate-cuda" not in helps[name]] == ["record"]


def test_run(course):
    course.write("lesson.py", LESSON)
    assert course.tensorlite("run", "--simulate-cuda", "lesson.py").stdout == PRINTED.format(2**34)


def test_check_reaches_scripts_and_notebooks(course):
    pytest.importorskip("ipykernel")
    printed = PRINTED.format(10**6)
    output = {"output_type": "stream", "name": "stdout", "text": printed}
    cell = {"cell_type": "code", "execution_count": 1, "metadata": {}, "source": LESSON}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    course.write("a.py", LESSON)
    course.write("expected/a.txt", printed)
    course.write("b.ipynb", json.dumps(notebook | {"cells": [cell | {"outputs": [output]}]}))
    ran = course.tensorlite("check", "--cuda-memory", "1MB", "a.py", "b.ipynb")
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_a_bad_size_is_a_wrong_call(capsys):
    with pytest.raises(SystemExit):
        make_parser().parse_args(["run", "--cuda-memory", "lots", "lesson.py"])
    assert "'lots' is not a size of memory" in capsys.readouterr().err
