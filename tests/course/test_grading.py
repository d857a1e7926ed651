import csv
import io
import json

import pytest

from tests.course.notebooks import cell, notebook, printed, value


def scores(course):
    return list(csv.reader(io.StringIO(course.read("scores.csv").removeprefix("\ufeff"))))


def test_one_expected_file_grades_many_scripts(course):
    course.write("key.txt", "0.5000\r\n".encode("utf-16"))
    course.write("Zoë/hw.py", "print('0.5001')\r\n".encode("utf-8-sig"))
    course.write("=1+1/hw.py", "print('0.6000')")
    options = ["--expected", "key.txt", "--rtol", "1e-3", "--scores", "scores.csv"]
    done = course.tensorlite("check", ".", *options)
    assert (done.returncode, done.stdout.count("[compared with key.txt]")) == (1, 2)
    assert scores(course) == [
        ["submission", "compared with", "problem", "score", "out of", "output"],
        ["'=1+1/hw.py", "key.txt", "output differs", "0", "1", "0"],
        ["Zoë/hw.py", "key.txt", "", "1", "1", "1"],
    ]


def test_a_notebook_is_graded_by_the_key_and_not_by_its_own_outputs(course):
    key = notebook(
        cell("x = 2\nx", value("2"), id="a", execution_count=7),
        cell("print(x * x)", printed("4\n"), id="b", execution_count=8),
        cell("x + 1", value("3"), id="c", execution_count=9),
    )
    course.write("keys/hw.ipynb", key.decode().replace("\n", "\r\n").encode("utf-8-sig"))
    # This student added a cell that fails, tagged a wrong answer, and deleted the last cell.
    by_id = notebook(
        cell("1 / 0"),
        cell("x = 2; x", id="a"),
        cell("print(5)", printed("5\n"), id="b", tags=["ignore-output"]),
    )
    course.write("in/ann/hw.ipynb", by_id)
    course.write("in/bob/hw.ipynb", notebook(cell("2"), cell("print(4)"), cell("3"), cell("0")))
    course.write("in/cat/hw.ipynb", "{")
    course.write("in/dan/copy of hw.ipynb", by_id)
    done = course.tensorlite("check", "in", "--expected", "keys", "--scores", "scores.csv")
    assert done.stdout.count("[compared with keys/hw.ipynb]") == 3
    head, *rows = scores(course)
    assert head[5:] == ["[7] `x = 2`", "[8] `print(x * x)`", "[9] `x + 1`"]
    assert [row[3:] for row in rows] == [
        ["1", "3", "1", "0", "0"],
        ["3", "3", "1", "1", "1"],
        ["0", "3", "0", "0", "0"],
        ["0", "0", "", "", ""],
    ]
    assert "malformed" in rows[2][2]
    assert "no key" in rows[3][2]


@pytest.mark.parametrize("folder", ["keys", "mistyped"])
def test_a_notebook_without_its_key_gets_no_marks(course, folder):
    course.write("keys/week1/hw.ipynb", notebook(cell("4", value("4"))))
    course.write("hw.ipynb", notebook(cell("5", value("5"))))
    done = course.tensorlite("check", "hw.ipynb", "--expected", folder, "--scores", "scores.csv")
    assert done.returncode == 1
    assert "no key" in scores(course)[1][2]
    assert scores(course)[1][3] == "0"


def test_a_renamed_submission_is_said_to_be_ungraded(course):
    course.write("keys/hw.ipynb", notebook(cell("4", value("4"))))
    course.write("hw (1).ipynb", notebook(cell("5", value("5"))))
    assert "no grade" in course.tensorlite("check", "hw (1).ipynb", "--expected", "keys").stdout


def test_a_key_without_outputs_is_refused(course):
    course.write("key.ipynb", notebook(cell("1")))
    course.write("a.ipynb", notebook(cell("pass")))
    done = course.tensorlite("check", "a.ipynb", "--expected", "key.ipynb")
    assert done.returncode == 2
    assert "saved without outputs" in done.stderr


def test_a_malformed_record_is_named(course):
    course.write("a.py", "")
    course.write("expected/a.record.json", json.dumps({"seed": "0"}))
    assert "a.record.json is malformed: the seed" in course.tensorlite("check", "a.py").stdout


def test_a_cell_that_was_typed_again_answers_for_the_one_in_whose_place_it_stands(course):
    key = [cell(n, value(n), id=f"c{n}") for n in "1234"]
    course.write("key.ipynb", notebook(*key))
    course.write("hw.ipynb", notebook(key[0], cell("1 + 1"), cell(""), key[2], cell("2 + 3")))
    course.tensorlite("check", "hw.ipynb", "--expected", "key.ipynb", "--scores", "scores.csv")
    assert scores(course)[1][5:] == ["1", "1", "1", "0"]


def test_submissions_in_one_folder_keep_their_files_apart_and_their_helper_gets_no_grade(course):
    course.write("key.txt", "4")
    course.write(
        "in/storing.py",
        """
        import pathlib, time
        def through_a_file(answer):
            pathlib.Path("answer").write_text(answer)
            time.sleep(0.5)
            return pathlib.Path("answer").read_text()
        """,
    )
    for name, answer in (("ann", 4), ("bob", 5)):
        course.write(f"in/{name}.py", f"import storing\nprint(storing.through_a_file('{answer}'))")
    done = course.tensorlite("check", "in", "--expected", "key.txt", "--scores", "scores.csv")
    assert "a submission imports them: in/storing.py" in done.stdout
    assert [(r[0], r[3]) for r in scores(course)[1:]] == [("in/ann.py", "1"), ("in/bob.py", "0")]
