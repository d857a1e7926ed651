"""The GPT-2 lesson on the real distilgpt2 weights, which it downloads: `./check.sh gpt2`."""

import re
import subprocess
import sys

import pytest

import tensorlite
from benchmarks.training import example_for
from tests.building import ROOT
from tests.pyodide.kit import make_kit, run_in_pyodide

LESSON = ROOT / "examples" / "gpt2" / "gpt2.py"
lesson = example_for(tensorlite, "gpt2/gpt2.py")


@pytest.fixture(scope="module")
def folder():
    return lesson.find("distilbert/distilgpt2")


def printed(source, *arguments):
    return subprocess.check_output([sys.executable, "-c", source, *arguments], encoding="utf-8")


@pytest.fixture(scope="module")
def pytorchs_text(folder):
    source = re.sub(
        r"^(import|from) tensorlite", r"\1 torch", LESSON.read_text("utf-8"), flags=re.M
    )
    return printed(source, folder)


def test_it_generates_pytorchs_tokens(pytorchs_text):
    assert printed(LESSON.read_text("utf-8")) == pytorchs_text


def test_it_generates_them_in_pyodide_too(folder, pytorchs_text, tmp_path):
    script = LESSON.relative_to(ROOT).as_posix()
    assert run_in_pyodide(make_kit(tmp_path), script, "model", model=folder) == pytorchs_text


def test_the_cache_changes_nothing(folder):
    model, ids = lesson.load(folder), [464, 1266, 835]
    for token in list(model.generate(ids, 4)):
        assert [token] == list(model.generate(ids, 1))
        ids.append(token)


def test_the_tokenizer_gives_gpt2s_ids_and_loses_nothing(folder):
    tokenizer = lesson.Tokenizer(folder)
    assert tokenizer.encode("Hello world") == [tokenizer.ids["Hello"], tokenizer.ids["Ġworld"]]
    text = "It's  naïve_code: 3.14 → 世界\n\n"
    assert tokenizer.decode(tokenizer.encode(text)) == text


def test_a_mistyped_folder_is_neither_made_nor_downloaded(tmp_path):
    with pytest.raises(FileNotFoundError, match="neither a folder"):
        lesson.find(str(tmp_path / "missing"))
    assert not (tmp_path / "missing").exists()
