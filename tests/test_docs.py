import doctest
import re
import runpy
import traceback
from pathlib import Path

import pytest

import tensorlite

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_api_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "make_api.py"))["page"]()
    assert (ROOT / "docs" / "api.md").read_text("utf-8") == page, "run docs/make_api.py"


def test_the_list_of_absent_names_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "make_absent.py"))["page"]()
    assert (ROOT / "docs" / "differences.md").read_text("utf-8") == page, "run docs/make_absent.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`.*?`", "", page.read_text("utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_console_sessions_print_what_they_show(page):
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text("utf-8"), re.S))
    test = doctest.DocTestParser().get_doctest(sessions, {"torch": tensorlite}, page.name, None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/errors.md"])
def test_the_error_that_is_shown_is_the_examples(page):
    assert blocks(page, "text")[0] in (ROOT / "expected" / "errors.txt").read_text("utf-8")


def test_the_first_lesson_does_what_its_page_says(tmp_path, capsys):
    page, file = "docs/getting-started.md", tmp_path / "lesson.py"
    lesson = blocks(page, "python")[0].replace("import torch", "import tensorlite as torch")
    exec(lesson, {})
    assert f"prints {capsys.readouterr().out}" in blocks(page, "sh")[-1]
    file.write_text(lesson.replace(".unsqueeze(1)", ""))
    with pytest.raises(RuntimeError) as caught:
        runpy.run_path(str(file))
    assert "".join(traceback.format_exception_only(caught.value)) == blocks(page, "text")[0]
