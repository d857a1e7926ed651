"""The wheel's files are made by bundling/. They must be small, and do what the source does."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.building import ROOT


@pytest.fixture(scope="module")
def unpacked(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def python(home, *arguments):
    """Run Python with the tensorlite in the folder `home`, and return what it prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=home,
        env={**os.environ, "PYTHONPATH": str(home), "PYTHONHASHSEED": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def test_it_is_under_400_kb(wheel):
    assert wheel.stat().st_size < 400_000


def test_it_is_plain_python_and_typed(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        others = [name for name in archive.namelist() if not re.match(r"tensorlite/.*\.py$", name)]
    assert [name for name in others if ".dist-info/" not in name] == ["tensorlite/py.typed"]


class _WithoutImportsOrDocstrings(ast.NodeTransformer):
    def visit(self, node):
        match node:
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant(str())):
                return None
            case ast.Assign([ast.Name("__all__")]):
                return None
        node = self.generic_visit(node)
        is_empty = isinstance(node, ast.If) and not node.body and not node.orelse
        return None if is_empty else node


def code_by_module(home):
    """The statements of each module, whether it has a file or a section of one."""
    code = {}
    for file in home.glob("tensorlite/**/*.py"):
        name = ".".join(file.relative_to(home).with_suffix("").parts).removesuffix(".__init__")
        code[name] = []
        for node in _WithoutImportsOrDocstrings().visit(ast.parse(file.read_text("utf-8"))).body:
            match node:
                case ast.Assign([ast.Name("__name__")], ast.Call(args=[ast.Constant(name), _])):
                    code[name] = []
                case ast.Assign([ast.Name("__name__" | "_this_part")]):
                    pass
                case _:
                    code[name].append(ast.dump(node))
    return {name: its for name, its in code.items() if its and name != "tensorlite._joined"}


def test_it_has_the_code_of_every_module_and_no_other(unpacked):
    assert code_by_module(unpacked) == code_by_module(ROOT)


def test_every_name_means_what_it_does_in_the_source_and_public_ones_keep_their_help(unpacked):
    script = Path(__file__).with_name("describe.py")
    source, built = (json.loads(python(home, script)) for home in (ROOT, unpacked))
    assert [Path(facts["file"]).parents[1] for facts in (source, built)] == [ROOT, unpacked]
    assert len(source["globals"]) > 5000 and len(source["public"]) > 5000
    assert built["public"] == source["public"]
    assert {name: built["globals"].get(name) for name in source["globals"]} == source["globals"]


def test_it_passes_the_type_checker(unpacked):
    assert "Success" in python(unpacked, "-m", "mypy", "--strict", "tensorlite")


SAVE = """
import pickle, sys, tensorlite as torch
torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.ReLU())
things = [
    model, torch.optim.Adam(model.parameters()), torch.nn.functional.gelu, torch.float16,
    torch.randn(2, 3).T, torch.randn(2, 3).max(1), torch.eye(2).to_sparse(),
    torch.zeros(2, names=("N",)), torch.candle.Tensor.new([1.0, 2.0]), torch.Size([2]),
]
for place, thing in enumerate(things):
    with open(f"{sys.argv[1]}/{place:02}.pickle", "wb") as file:
        pickle.dump(thing, file)
    print(thing)
"""
# Each in a fresh process, where the pickle is the first to name its module.
LOAD = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')))"


@pytest.mark.parametrize("way", ["source to wheel", "wheel to source"])
def test_pickles_cross(way, unpacked, tmp_path):
    writer, reader = (ROOT, unpacked) if way == "source to wheel" else (unpacked, ROOT)
    saved = python(writer, "-c", SAVE, tmp_path)
    loaded = "".join(python(reader, "-c", LOAD, file) for file in sorted(tmp_path.iterdir()))
    assert re.sub(r"0x\w+", "", loaded) == re.sub(r"0x\w+", "", saved)


def test_it_passes_the_tests_of_the_source(unpacked, tmp_path):
    shutil.copytree(unpacked, tmp_path, dirs_exist_ok=True)
    for folder in ("tests", "docs", "examples", "expected"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("conftest.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, tmp_path)
    # These two are about the source's own files.
    left_out = ["--ignore=tests/bundling", "--deselect=tests/test_structure.py::test_imports_point"]
    assert " passed" in python(tmp_path, "-m", "pytest", "-q", "-n", "auto", "tests", *left_out)
