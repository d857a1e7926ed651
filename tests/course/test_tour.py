import sys
from types import SimpleNamespace

import pytest

from tensorlite._course import tour


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """What a stand-in for JupyterLab is asked to open, in an empty folder."""
    calls, source = [], tmp_path / "installed.ipynb"
    source.write_text("the tour")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tour, "installed_tour", lambda: source)
    monkeypatch.setitem(sys.modules, "jupyterlab", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", SimpleNamespace(main=calls.extend))
    return calls


def test_it_opens_a_copy_and_keeps_the_users_changes(opened, tmp_path):
    copy = tmp_path / "tensorlite-tour.ipynb"
    assert tour.open_tour() == 0
    assert (opened, copy.read_text()) == (
        [f"--LabApp.default_url=/lab/tree/{copy.name}"],
        "the tour",
    )
    copy.write_text("my answers")
    tour.open_tour()
    assert copy.read_text() == "my answers"


def test_without_jupyterlab_it_names_the_extra(opened, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert tour.open_tour() == 2
    assert "'tour' extra" in capsys.readouterr().err
