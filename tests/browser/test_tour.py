"""The tour in real JupyterLab: as it was saved, which is untrusted, and after running it."""

import re

import pytest
from playwright.sync_api import expect

import tensorlite as torch
from tensorlite import viz

KERNEL_IS_IDLE = """() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return context?.session?.kernel?.connectionStatus === "connected"
        && context.kernelDisplayStatus === "idle";
}"""
RUN_ALL = "() => window.jupyterapp.commands.execute('notebook:run-all-cells')"
LIT_TEXTS = """cells => cells
    .filter(cell => getComputedStyle(cell).outlineStyle === "solid")
    .map(cell => cell.textContent)"""
SAID = "cell => getComputedStyle(cell, '::after').content"
TIMES = "\N{MULTIPLICATION SIGN}"


def output_of(page, code):
    cell = page.locator(".jp-CodeCell").filter(has=page.locator(".jp-Editor", has_text=code))
    return cell.locator(".jp-OutputArea-output")


def point_at(cell):
    cell.hover()
    expect(cell).to_have_css("outline-style", "solid")


def lit(within, selector):
    return within.locator(selector).evaluate_all(LIT_TEXTS)


@pytest.fixture(scope="module")
def lab(open_page, tour_url):
    """The tour, after Run All Cells."""
    page = open_page(tour_url)
    page.wait_for_function(KERNEL_IS_IDLE)
    page.evaluate(RUN_ALL)
    expect(page.get_by_role("button", name="Apply")).to_be_visible()
    yield page
    page.close()


def test_an_untrusted_picture_keeps_its_tables_colours_and_titles(open_page, tour_url):
    page = open_page(tour_url)
    picture = output_of(page, "x[1:, 1::2]")
    cell = picture.get_by_title(f"y[1, 0]: offset 5 + 1{TIMES}4 + 0{TIMES}2 = slot 9")
    expect(cell).to_have_text(["9", "9"])  # in the grid, and in the storage
    expect(picture.locator("style")).to_have_count(0)
    expect(cell.first).to_have_css("background-color", re.compile(r"rgba\(.*, 0\.36\)"))
    expect(picture.get_by_title("slot 0 is outside").locator("span")).to_have_css("opacity", "0.4")
    page.close()


def test_every_cell_runs(lab):
    expect(lab.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(lab.locator(".jp-CodeCell .tlv > style")).to_have_count(
        lab.locator(".jp-CodeCell").count()
    )


def test_a_cell_lights_its_slot_and_says_the_sum(lab):
    picture = output_of(lab, "x[1:, 1::2]")
    cell = picture.locator(".cell").nth(2)  # y[1, 0] is x[2, 1], which is 2 * 4 + 1
    point_at(cell)
    assert lit(picture, ".slot") == ["9"]
    assert lit(lab, ".tlv td") == ["9", "9"]  # and nothing in any other picture
    assert f"offset 5 + 1{TIMES}4 + 0{TIMES}2 = slot 9" in cell.evaluate(SAID)


def test_a_slot_lights_its_cell_in_each_view_and_not_in_a_copy(lab):
    picture = output_of(lab, "x.T.contiguous()")
    point_at(picture.locator(".slot").nth(6))
    assert lit(picture, ".cell[title^='x[']") == lit(picture, ".cell[title^='x.T[']") == ["6"]
    assert lit(picture, ".cell[title^='copy[']") == []


def test_a_bare_tensor_has_its_layout_folded_away(lab):
    output = output_of(lab, "import tensorlite as torch")
    expect(output.locator("pre")).to_have_text(repr(torch.arange(12).view(3, 4)))
    expect(output.locator(".slot").first).to_be_hidden()
    output.locator("summary").click()
    point_at(output.locator(".cell").nth(7))
    assert lit(output, ".slot") == ["7"]


def test_the_playground(lab):
    playground = output_of(lab, "viz.playground(x)")
    code = playground.locator("pre")

    def apply(op, suggested, typed=None):
        playground.get_by_label("op", exact=True).select_option(label=op)
        arguments = playground.get_by_label("arguments")
        expect(arguments).to_have_value(suggested)
        if typed is not None:
            arguments.fill(typed)
            arguments.blur()
        playground.get_by_role("button", name="Apply").click()

    apply("transpose", "0, 1")
    expect(code).to_contain_text("x = x.transpose(0, 1)")
    expect(playground).to_contain_text("strides (1, 4)")
    apply("view", "-1")
    expect(playground).to_contain_text("the elements are in slots 0, 4, 8, 1, 5, 9")
    apply("contiguous", "")
    expect(playground).to_contain_text("x has a storage of its own")
    apply("view", "-1", typed="2, 6")
    expect(code).to_have_text("x = t\nx = x.transpose(0, 1)\nx = x.contiguous()\nx = x.view(2, 6)")
    playground.get_by_role("button", name="Undo").click()
    expect(code).to_have_text("x = t\nx = x.transpose(0, 1)\nx = x.contiguous()")

    playground.get_by_label("tensor").select_option(label="zeros")
    playground.get_by_role("button", name="Start over").click()
    expect(code).to_have_text("x = t = torch.zeros((3, 4))")
    expect(playground.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_saved_page_stands_alone(open_page, tmp_path):
    name = "<b>$x$</b>"
    viz.layout(torch.arange(8).view(2, 2, 2), labels=[name], planes=True).save(tmp_path / "x.html")
    page = open_page((tmp_path / "x.html").as_uri())
    expect(page.locator("b").first).to_have_text(name)
    point_at(page.locator(".cell").nth(5))
    assert lit(page, ".slot") == ["5"]
    page.close()
