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
DISTANCE_TO_SAID = """cell => {
    const [own, stage] = [cell, cell.closest(".stage")].map(x => x.getBoundingClientRect());
    const {left, top} = getComputedStyle(cell, "::after");
    return Math.hypot(stage.x + parseFloat(left) - own.x, stage.y + parseFloat(top) - own.bottom);
}"""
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
    expect(output_of(page, "viz.matmul")).to_contain_text(f"2{TIMES}5 + 3{TIMES}7 = 31")
    expect(output_of(page, "viz.heatmap").locator("img")).to_have_js_property("naturalWidth", 96)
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
    assert lit(lab, ".tlv td:not(.example)") == ["9", "9"]  # and nothing in any other picture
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


@pytest.mark.parametrize(
    ("code", "title", "inputs"),
    [
        ("broadcast(column", "result[1, 2] = column[1, 0] + row[2] = 20 + 3 = 23", "20 20 3 3"),
        ("viz.index(x)[1:", "result[1, 1] = x[2, 2]", "10"),
        ("viz.cat", "result[1, 2] = b[1, 0]", "7"),
        ("viz.stack", "result[0, 1, 1] = b[0, 1]", "6"),
        ("viz.gather", "result[2, 1] = x[2, 2]", "10 2"),
        ("viz.index_select", "result[0, 3] = x[2, 3]", "11 2"),
        ("viz.scatter", "result[1, 1] is sent src[1, 0], src[1, 1]", "0 1 1 30 40"),
        ("viz.matmul", f"result[1, 0] = 1{TIMES}5 + 4{TIMES}7 = 33", "1 4 5 7"),
        ("viz.einsum", f"result[1, 1, 0] = 9{TIMES}0 + 10{TIMES}1", "9 10 11 0 1 2"),
        ('"sum", 0', "result[2] = 2 + 6 + 10 = 18", "2 6 10"),
        ('"argmax"', "result[1, 0] = argmax(0, 1, 3) = 2", "0. 1. 3."),
        ('"softmax", 1', "result[1, 1] = exp(1) / (exp(0) + exp(1) + exp(3))", "0. 1. 3."),
        ("viz.conv", "result[0, 0] = 0", "0 0 0 0 0. 1. 0 5. 6." + " 1. 0. -1." * 3),
        ("viz.pool", "result[1, 0] = max(3, 4, 1, 2) = 4", "3. 4. 1. 2."),
        ("viz.mask", "softmax[0, 1] = 0 (hidden)", "-1.15 -inf"),
        ("viz.heatmap", "encoding[0:2, 0:4]: from 0 to 0.841", ""),
    ],
)
def test_an_output_lights_its_inputs_and_writes_out_its_sum(lab, code, title, inputs):
    picture = output_of(lab, code)
    cell = picture.get_by_title(title)
    point_at(cell)
    assert lit(picture, "td:not(:hover)") == inputs.split()
    assert title in cell.evaluate(SAID)
    assert cell.evaluate(DISTANCE_TO_SAID) < 250


def test_an_input_lights_its_outputs_and_no_other_input(lab):
    picture = output_of(lab, "viz.matmul")
    point_at(picture.get_by_title("b[0, 1]"))
    assert lit(picture, "td") == ["6", "36", "38"]


def test_the_keyboard_reaches_the_cells(lab):
    picture = output_of(lab, "viz.matmul")
    lab.mouse.move(0, 0)
    picture.get_by_title("result[0, 0]").focus()
    lab.keyboard.press("Tab")
    expect(picture.get_by_title("result[0, 1]")).to_be_focused()
    assert lit(picture, "td") == ["2", "3", "6", "8", "36"]
    picture.get_by_title("result[0, 1]").blur()


def test_the_graph_says_the_chain_rule_and_lights_an_op_s_neighbours(lab):
    picture = output_of(lab, "viz.graph(loss)")
    edge = picture.get_by_text("grad 12")
    point_at(edge)
    assert f"by w = 6 {TIMES} 2 = 12" in edge.evaluate(SAID)
    point_at(picture.get_by_title("error = sub(#5, 4) = sub(7, 4) = 3"))
    assert [text[:6] for text in lit(picture, "div:not(:hover)")] == ["#2 pow", "#5 add", "4"]


class Playground:
    def __init__(self, lab, figure):
        self.root = output_of(lab, "viz.playground(x)").locator(".tlp")
        self.code, self.picture = self.root.locator("pre"), self.root.locator(".tlv")
        self.press(figure)
        expect(self.root).to_have_attribute("data-figure", figure)

    def __getitem__(self, name):
        return self.root.get_by_label(name, exact=True)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()


def test_the_views_figure(lab):
    page = Playground(lab, "views")

    def apply(op, suggested, typed=None):
        page["op"].select_option(op)
        expect(page["arguments"]).to_have_value(suggested)
        if typed is not None:
            page["arguments"].fill(typed)
        page.press("Apply")

    apply("transpose", "0, 1")
    expect(page.code).to_have_text("y = x.transpose(0, 1)")
    expect(page.picture).to_contain_text("strides (1, 4)")
    apply("view", "-1")
    expect(page.root).to_contain_text("the elements are in slots 0, 4, 8, 1, 5, 9")
    apply("contiguous", "")
    expect(page.picture).to_contain_text("y has a storage of its own")
    apply("view", "-1", typed="2, 6")
    expect(page.code).to_have_text("y = x.transpose(0, 1)\ny = y.contiguous()\ny = y.view(2, 6)")
    page.press("Undo")
    expect(page.code).to_have_text("y = x.transpose(0, 1)\ny = y.contiguous()")
    page.press("Start over")
    expect(page.code).to_have_text("y = x")
    expect(page["Undo"]).to_be_disabled()
    page["tensor"].select_option("randint")
    expect(page.code).to_contain_text("t = torch.randint(10, (3, 4)")
    page["tensor"].select_option("yours")
    expect(page.code).to_have_text("y = x")


def test_the_slice_figure(lab):
    page = Playground(lab, "slice")
    page["dim 0"].select_option("index")
    page["start 0"].fill("2")
    page["step 1"].press("ArrowRight")
    expect(page.code).to_have_text("y = x[2, ::2]")
    expect(page.picture.locator("td b")).to_have_text(["8", "10"])


def test_a_stride_can_be_dragged(lab):
    page = Playground(lab, "strides")
    page["stride 0"].hover()
    lab.mouse.down()
    box = page["stride 0"].bounding_box()
    for x, stride in ((box["x"] + box["width"], 8), (box["x"], 0)):  # one drag, over two redraws
        lab.mouse.move(x, box["y"] + box["height"] / 2)
        expect(page.code).to_have_text(f"y = x.as_strided((3, 4), ({stride}, 1), 0)")
        expect(page.picture).to_have_count(0 if stride else 1)  # 8 leads out of the storage
    lab.mouse.up()
    expect(page.picture.locator(".cell")).to_have_text(list("0123" * 3))


def test_the_planes_can_be_turned(lab):
    page = Playground(lab, "rotate")
    page["permute"].select_option("2, 0, 1")
    planes = page.picture.locator(".planes > div")
    expect(planes).to_have_count(4)
    before = planes.first.bounding_box()
    page.picture.locator(".planes").hover(position={"x": 20, "y": 20})
    lab.mouse.down()
    page.picture.locator(".planes").hover(position={"x": 180, "y": 20}, force=True)
    lab.mouse.up()
    expect(page["turn"]).to_have_value("40")
    assert planes.first.bounding_box()["x"] > before["x"] + 50
    expect(page.code).to_contain_text("y = cube.permute(2, 0, 1)")


def test_the_broadcast_and_join_figures(lab):
    page = Playground(lab, "broadcast")
    page["preset"].select_option("a clash")
    expect(page.picture).to_contain_text("They do not broadcast")
    page["right shape"].fill("3, 1")
    page["right shape"].press("Enter")
    expect(page.code).to_have_text("b = torch.arange(3).view((3, 1))\ny = x + b")
    page = Playground(lab, "join")
    page.press("Flip")
    expect(page.code).to_contain_text("y = torch.stack([x, b], 0)")
    expect(page.picture).to_contain_text("shape (2, 3, 4)")


def test_a_click_or_a_key_gathers_a_cell(lab):
    page = Playground(lab, "gather")
    page.picture.get_by_title("x[1, 2] is").click()
    expect(page.code).to_contain_text("index = torch.tensor([[0], [2], [0]])")
    page.picture.get_by_title("x[2, 3] is").press("Enter")
    expect(page.code).to_contain_text("index = torch.tensor([[0], [2], [3]])")
    expect(page.picture.get_by_title("x[2, 3] is")).to_be_focused()


def test_the_mask_figure(lab):
    page = Playground(lab, "mask")
    page.picture.get_by_title("masked[0, 1]").click()
    expect(page.code).to_contain_text("mask[0, 1] = False")
    expect(page.picture.get_by_title("softmax[0, 1]")).to_have_text("0.73")  # e / (1 + e)
    page.press("Redraw the scores")
    expect(page.code).to_contain_text("scores = torch.randn((3, 4)")


def test_a_saved_page_stands_alone(open_page, tmp_path):
    name = "<b>$x$</b>"
    viz.layout(torch.arange(8).view(2, 2, 2), labels=[name], planes=True).save(tmp_path / "x.html")
    page = open_page((tmp_path / "x.html").as_uri())
    expect(page.locator("b").first).to_have_text(name)
    point_at(page.locator(".cell").nth(5))
    assert lit(page, ".slot") == ["5"]
    page.close()
