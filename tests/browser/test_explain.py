"""`%%explain` in real JupyterLab."""

import json
import urllib.request
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

KERNEL_IS_IDLE = """() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return context?.session?.kernel?.connectionStatus === "connected"
        && context.kernelDisplayStatus === "idle";
}"""
CELLS = [
    "%load_ext tensorlite\nimport torch",
    """\
%%explain
x = torch.arange(6).view(2, 3)
y = x.T  # <img src=nowhere> $a$
y[0] += 10
print("total", x.sum().item())""",
    "%%explain\nx @ x",
    "print('not reached')",
]


def add_notebook(tour_url, name, cells):
    """Put a notebook beside the tour, and give its address."""
    address = urlsplit(tour_url)
    blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    notebook = {
        "cells": [blank | {"source": cell} for cell in cells],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    request = urllib.request.Request(
        f"http://{address.netloc}/api/contents/{name}",
        json.dumps({"type": "notebook", "content": notebook}).encode(),
        {"Authorization": f"token {parse_qs(address.query)['token'][0]}"},
        method="PUT",
    )
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
    return tour_url.replace("tour.ipynb", name)


@pytest.fixture(scope="module")
def cells(open_page, tour_url):
    """The notebook's cells, after Run All Cells."""
    page = open_page(add_notebook(tour_url, "explain.ipynb", CELLS))
    page.wait_for_function(KERNEL_IS_IDLE)
    page.evaluate("() => window.jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator(".tlx")).to_have_count(2)
    yield page.locator(".jp-CodeCell")
    page.close()


def test_the_cell_prints_as_usual_and_its_lines_keep_their_numbers(cells):
    expect(cells.nth(1)).to_contain_text("total 35")
    expect(cells.nth(1).locator(".source").first).to_have_text("2 x = torch.arange(6).view(2, 3)")
    expect(cells.nth(1).locator(".tlx")).to_contain_text("line 4: This also changed x")


def test_source_stays_text(cells):
    source = cells.nth(1).locator(".source").nth(1)
    expect(source).to_contain_text("# <img src=nowhere> $a$")
    expect(source.locator("img, mjx-container")).to_have_count(0)


def test_a_row_unfolds_to_its_picture(cells):
    row = cells.nth(1).locator("details", has_text="view of x").first
    cell = row.locator(".cell").first
    expect(cell).to_be_hidden()
    row.locator("summary").click()
    cell.hover()
    expect(cell).to_have_css("outline-style", "solid")


def test_an_error_is_shown_with_the_trace_and_stops_the_run(cells):
    expect(cells.nth(2).locator(".tlx")).to_contain_text("raised RuntimeError")
    expect(cells.nth(2).locator("[data-mime-type$='jupyter.stderr']")).to_have_count(1)
    expect(cells.nth(3).locator(".jp-OutputArea-output")).to_have_count(0)
