"""The joining of modules, on small packages. tests/install/ checks it on tensorlite itself."""

import ast
import subprocess
import sys
from textwrap import dedent

import pytest

from bundling.compact import compact
from bundling.writing import write_bundle


@pytest.fixture
def bundle(tmp_path):
    """Build a package `toy` from its files' texts. Give the built texts, and a way to run code."""

    source, built = tmp_path / "source" / "toy", tmp_path / "built"

    def run(code):
        command = [sys.executable, "-c", f"import toy; print({code})"]
        return subprocess.check_output(command, cwd=built, text=True).strip()

    def build(files):
        for path, text in {"_room/__init__.py": "", **files}.items():
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            (source / path).write_text(dedent(text).lstrip("\n"), "utf-8")
        write_bundle(source, built)
        return {f.relative_to(built).as_posix(): f.read_text() for f in built.rglob("*.py")}, run

    return build


def test_modules_share_a_file_in_the_order_that_they_need_and_keep_their_names(bundle):
    files, run = bundle(
        {
            "__init__.py": "from ._room.all import *",
            "_room/all.py": "from .a import *",
            "_room/a.py": """
                from . import z
                from .z import ONE as FIRST
                __all__ = ["three"]
                TWO = FIRST + z.ONE
                def three():
                    from .late import ONE_MORE
                    return TWO + ONE_MORE
            """,
            "_room/late.py": "from .a import TWO\nONE_MORE = TWO - 1",
            "_room/z.py": "ONE = 1",
        }
    )
    assert set(files) == {
        "toy/__init__.py",
        "toy/_joined.py",
        "toy/_room/__init__.py",
        "toy/_room/_part1.py",
    }
    assert "import three as three" in files["toy/__init__.py"]  # or a type checker hides it
    assert run("toy.three(), toy.three.__module__, hasattr(toy, 'TWO')") == "3 toy._room.a False"


@pytest.mark.parametrize(
    ("reader", "rival"),
    [
        ("", "def max(*numbers): return 0"),
        ("", "from operator import sub as max"),
        ("", "for max in [min]: pass"),
        ("", "def spoil():\n    global max\n    max = min\nspoil()"),
        ("", "if True:\n    from builtins import min as max"),
        ("", "try: 1 / 0\nexcept Exception as max: pass"),
        ("", "match [min]:\n    case [max]: pass"),
        ("", "[1 for f in [min] if (max := f)]"),
        ("from builtins import max", "max = min"),
        ("max = lambda a, b: b", "max = min"),
    ],
)
def test_a_name_with_two_meanings_keeps_modules_apart(bundle, reader, rival):
    _, run = bundle(
        {
            "__init__.py": "from ._room import b\nfrom ._room.a import larger",
            "_room/a.py": f"{reader}\ndef larger(): return max(1, 2)",
            "_room/b.py": rival,
        }
    )
    assert run("toy.larger()") == "2"


def test_a_public_module_can_stand_between_private_ones(bundle):
    _, run = bundle(
        {
            "__init__.py": "from . import nn",
            "nn/__init__.py": "from ._top import THREE",
            "nn/_bottom.py": "import os.path\nONE = len(os.path.basename('a/b'))",
            "nn/middle.py": "from ._bottom import ONE\nTWO = ONE + 1",
            "nn/_top.py": "from .middle import TWO\nTHREE = TWO + 1",
        }
    )
    assert run("toy.nn.THREE, toy.nn.middle.TWO") == "3 2"


def test_a_nested_module_is_found_by_its_name_and_imports_from_its_own_place(bundle):
    _, run = bundle(
        {
            "__init__.py": "def later():\n    from ._room.deep import names\n    return names",
            "public.py": "ONE = 1",
            "_room/deep/__init__.py": '"""A subpackage."""',
            "_room/deep/names.py": "from .a import *",
            "_room/deep/a.py": "def one():\n    from ...public import ONE\n    return ONE",
        }
    )
    assert run("__import__('toy._room.deep.a')._room.deep.a.one(), toy.later().one()") == "1 1"


def test_a_module_that_is_used_whole_has_what_it_imports_by_star(bundle):
    _, run = bundle(
        {
            "__init__.py": "from ._room import names",
            "_room/names.py": "from ..public import *",
            "public.py": "ONE = 1",
        }
    )
    assert run("toy.names.ONE") == "1"


def test_an_editors_copy_is_left_out(bundle):
    files, _ = bundle({"__init__.py": "", "_room/.ipynb_checkpoints/a-checkpoint.py": "1 / 0"})
    assert "1 / 0" not in "".join(files.values())


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("a.py", "import matplotlib.pyplot as plt", "imports matplotlib.pyplot"),
        ("a.py", "names = globals()", "reads globals"),
        ("a.py", "def __getattr__(name): ...", "sets __getattr__"),
        ("a.py", "__all__ = []\n__all__ += ['x']", "sets __all__"),
        ("a.py", "here = __file__", "reads __file__"),
        ("a.py", "def here(): return __name__", "reads __name__"),
        ("a.py", "from . import a", "cycle"),
        ("__init__.py", "x = 1", "has code"),
        ("scratch.py", "print(1)", "nothing imports it"),
    ],
)
def test_what_joining_would_change_stops_the_build(bundle, file, text, reason):
    files = {"__init__.py": "from ._room.deep import a", "_room/deep/a.py": ""}
    with pytest.raises(ValueError, match=reason):
        bundle({**files, f"_room/deep/{file}": text})


def test_docstrings_stay_where_a_public_name_leads(bundle):
    files, _ = bundle(
        {
            "__init__.py": '"""kept 1"""\nfrom ._room.a import make',
            "_room/a.py": '''
                """gone"""
                def helper():
                    """gone"""
                    return 1
                def method(self):
                    """kept 2"""
                    return helper()
                class Base:
                    bound = method
                class Result(Base):
                    """kept 3"""
                    def _private(self):
                        """gone"""
                        return 1
                def make() -> Result:
                    """kept 4"""
                    return Result()
            ''',
        }
    )
    text = "".join(files.values())
    assert "gone" not in text
    assert [f"kept {number}" in text for number in (1, 2, 3, 4)] == [True] * 4


def test_compacting_changes_no_code_and_no_string():
    source = dedent(
        '''
        # gone
        table = [  # gone
            "é # kept (", f"{'a'!r:>{2}} {{ # kept",
            # gone

            (1,
             2),
            not
            table,
        ]



        def f(
            a,  # type: ignore[kept]
            b,
        ):
            """One.


                # kept
            """
            # gone
            return a + \\
                b  # gone
        '''
    )
    text = compact(source)
    assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(source))
    assert "gone" not in text and "a,  # type: ignore[kept]\n" in text
    assert "(1, 2), not table,]\n\ndef f(" in text


def test_joining_lines_stops_at_a_readable_length():
    source = "table = [\n" + "    1234567,  # gone\n    # gone\n" * 100 + "]\n"
    text = compact(source)
    assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(source))
    assert all(100 < len(line) < 180 for line in text.splitlines()[:-1])
