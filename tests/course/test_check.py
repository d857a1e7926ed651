import os
import re
import socket
from xml.etree import ElementTree

import pytest


def verdicts(done):
    """For each file in the report, its label and its reason."""
    report = re.sub(r" \[compared with .*", "", done.stdout)
    lines = re.findall(r"^(ok|updated|FAIL) +(\S+) \([\d.]+ s\):? ?(.*)", report, re.M)
    return {os.path.basename(path): f"{label} {reason}".strip() for label, path, reason in lines}


def test_a_course_passes_under_any_locale(course):
    course.write("c/a.py", "import torch\nprint('größe 张量', torch.ones(2))")
    course.write("c/expected/a.txt", "größe 张量 tensor([1., 1.])\r\n".encode("utf-16"))
    course.write("c/week2/b.py", "import tensorlite\nprint(open('data.csv').read(), 1 / 3)")
    course.write("c/week2/data.csv", "é")
    course.write("expected/b.txt", "é 0.3333")
    course.write("c/.ipynb_checkpoints/old.py", "1 / 0")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = course.tensorlite("check", "c", "c/a.py", "--tolerance", "1e-4", **ascii_locale)
    assert (done.returncode, verdicts(done)) == (0, {"a.py": "ok", "b.py": "ok"})
    assert done.stdout.endswith("\n2 passed\n")


def test_each_bad_script_fails_alone_with_its_reason(course):
    scripts = {
        "good": ("print('x')", "^ok$"),
        "differs": ("print('y\\x1b张')", "output differs"),
        "crashes": ("print('x'); 1 / 0", "status 1: ZeroDivisionError"),
        "quits": ("raise SystemExit('no <data>')", "status 1: no <data>"),
        "killed": ("import os; print('x', flush=True); os.kill(os.getpid(), 9)", "signal 9"),
        "reads": ("import sys; print('x'); sys.stdin.read()", "reads stdin"),
        "catches": ("try: input()\nexcept EOFError: print('x'); exit()", "reads stdin"),
        "floods": ("while True: print('x' * 99)", "output limit of 1 MiB"),
        "missing": ("", r"want.missing\.txt is missing"),
    }
    for name, (source, _) in scripts.items():
        course.write(f"{name}.py", source)
        if name != "missing":
            course.write(f"want/{name}.txt", "x\n")
    done = course.tensorlite(
        "check", ".", "--expected", "want", "--junit", "out/j.xml", PYTHONIOENCODING="ascii"
    )
    assert done.returncode == 1
    for name, (_, reason) in scripts.items():
        assert re.search(reason, verdicts(done)[f"{name}.py"])
    assert "+++ differs.py\n@@ -1 +1 @@\n-x\n+y\\x1b\\u5f20\n" in done.stdout
    assert done.stdout.endswith("\n1 passed, 8 failed\n")

    suite = ElementTree.parse(course.folder / "out/j.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("9", "8")
    assert [case.get("name") for case in suite if case.find("failure") is None] == ["good.py"]
    assert "+y\\x1b张" in suite.find("testcase[@name='differs.py']/failure").text


def test_a_hanging_script_times_out(course):
    course.write("a.py", "while True: pass")
    done = course.tensorlite("check", "a.py", "--timeout", "0.2", "--update")
    assert done.returncode == 1
    assert "timed out after 0.2 s" in done.stdout
    assert not (course.folder / "expected").exists()


@pytest.mark.parametrize("interruption", ["SIGTERM", "SIGHUP"])
def test_an_interrupted_check_leaves_no_process_behind(course, interruption):
    with socket.create_server(("127.0.0.1", 0)) as server:
        # The connection closes when the script and the child that it forks have both ended.
        course.write(
            "a.py",
            f"""
            import os, signal, socket, time
            line = socket.create_connection({server.getsockname()})
            if os.fork():
                os.kill(os.getppid(), signal.{interruption})
            time.sleep(100)
            """,
        )
        assert course.tensorlite("check", "a.py").returncode == 130
        server.settimeout(30)
        with server.accept()[0] as line:
            line.settimeout(30)
            assert line.recv(1) == b""


def test_a_python_that_a_lesson_starts_gets_tensorlite_even_beside_pytorch(course):
    course.write("installed/torch.py", "")
    child = "[sys.executable, '-c', 'import torch; print(torch.__name__)']"
    course.write("a.py", f"import subprocess, sys; subprocess.run({child}, stdin=sys.stdin)")
    course.write("expected/a.txt", "tensorlite")
    path = os.pathsep.join(["installed", course.environment["PYTHONPATH"]])
    assert verdicts(course.tensorlite("check", "a.py", PYTHONPATH=path)) == {"a.py": "ok"}


def test_scripts_run_in_parallel(course):
    for name, other in ["ab", "ba"]:
        meet = f"import os\nopen('{name}', 'w').close()\nwhile not os.path.exists('{other}'): pass"
        course.write(f"{name}.py", meet)
        course.write(f"expected/{name}.txt", "")
    assert course.tensorlite("check", ".", "--timeout", "60").returncode == 0


def test_update_writes_only_from_scripts_that_succeed(course):
    course.write("new.py", "print('é')")
    course.write("broken.py", "print('half'); raise SystemExit(4)")
    course.write("expected/broken.txt", "whole\n")
    done = course.tensorlite("check", ".", "--update")
    assert done.returncode == 1
    assert verdicts(done) == {"new.py": "updated", "broken.py": "FAIL exited with status 4"}
    assert sorted(os.listdir(course.folder / "expected")) == ["broken.txt", "new.txt"]
    assert (course.read("expected/new.txt"), course.read("expected/broken.txt")) == (
        "é\n",
        "whole\n",
    )


def test_bytes_that_are_not_text_match_after_an_update(course):
    course.write("a.py", r"import os; os.write(1, b'\0a\0\xff\n')")
    done = course.tensorlite("check", "a.py", "--update")
    assert (done.returncode, verdicts(done)) == (0, {"a.py": "updated"})
    assert verdicts(course.tensorlite("check", "a.py")) == {"a.py": "ok"}


def test_the_report_ends_with_gaps_typing_mistakes_and_packages(course):
    course.write(
        "a.py",
        """
        import torch
        import torch.nn.functional as F
        from torch import nn
        torch.ones(4).stft(2)
        import helpers, lightning, numpy, plugin
        nn.Relu, nn.Linear.forward, F.relu, torch.fft.rfft, torch.float32.itemsize
        from torch.utils import data
        def size(data): return data.shape
        """,
    )
    course.write("helpers.py", "from torchvision.ops import nms")
    course.write("site/plug_in-1.dist-info/METADATA", "Name: plug-in\nRequires-Dist: torch>=2\n")
    course.write("site/plug_in-1.dist-info/top_level.txt", "plugin")
    path = os.pathsep.join(["site", course.environment["PYTHONPATH"]])
    lists = course.tensorlite("check", "a.py", PYTHONPATH=path).stdout.split("\n\n")[-3:]
    assert {text.split(":")[0].split()[-1]: re.findall(r"(\S+) +a.py", text) for text in lists} == {
        "lacks": ["torch.Tensor.stft", "torch.fft", "torchvision.ops"],
        "mistakes": ["torch.nn.Relu"],
        "itself": ["lightning", "plugin"],
    }


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour(course, no_color, is_coloured):
    course.write("a.py", "print('new')")
    course.write("expected/a.txt", "old")
    screen, terminal = os.openpty()
    course.tensorlite("check", "a.py", stdout=terminal, NO_COLOR=no_color)
    shown = b""
    while b"1 failed" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[31m-old" in shown) is (b"\x1b" in shown) is is_coloured


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("", "required"),
        ("run absent.py", "can't open file"),
        ("check absent.py", "absent.py does not exist"),
        ("check empty", "empty holds no .py script"),
        ("check empty/notes.txt", "neither"),
        ("check one two", "would share"),
        ("check one --tolerance nan", "not a finite number"),
        ("check one --timeout 0", "more than 0"),
        ("check one --expected key.ipynb", "key.ipynb does not exist"),
        ("check one --expected empty/notes.txt --update", "would overwrite the key"),
        ("record one --seed -1", "not a whole number"),
        ("record one --python absent", "absent is none"),
        ("site one --output two", "not a site that this command made"),
        ("site one --output .", "the course lies in"),
    ],
)
def test_a_wrong_call_exits_with_2(course, call, message):
    for name in ("one/a.py", "two/a.py", "empty/notes.txt"):
        course.write(name, "")
    done = course.tensorlite(*call.split())
    assert done.returncode == 2
    assert message in done.stderr
