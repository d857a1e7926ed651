"""A site that `tensorlite site` built, opened in Chromium, with nothing to reach but loopback."""

import functools
import http.server
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pyodide.kit import PYODIDE

COURSE = Path(__file__).with_name("course")  # tests/parity/test_record.py holds it to PyTorch
KERNEL_IS_IDLE = """() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return context?.session?.kernel?.connectionStatus === "connected"
        && context.kernelDisplayStatus === "idle";
}"""
RUN_ALL = """async () => {
    await window.jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    await window.jupyterapp.commands.execute("notebook:run-all-cells");
    return window.jupyterapp.shell.currentWidget.model.toJSON().cells;
}"""
TOOLS = {
    "import": """
        import sys, time, numpy
        start = time.perf_counter()
        import torch, torch.nn
        print(f"import torch, torch.nn: {time.perf_counter() - start:.2f} s")
        bytecode = open(torch.nn.__spec__.cached, "rb").read(8)
        print(bytecode == __import__("importlib.util").util.MAGIC_NUMBER + bytes([1, 0, 0, 0]))
        """,
    "source": """
        import inspect, os
        print(inspect.getsource(torch.narrow).count("def narrow("))
        print(os.path.isfile(torch.nn.Linear.forward.__code__.co_filename))
        """,
    "vision": """
        !pip install -q torch torchvision
        from torchvision import transforms
        transforms.Normalize([0.5], [0.25])(torch.ones(1, 1, 2))
        """,
    "cuda": "print(torch.ones(1, device='cuda'))",
    "playground": "from tensorlite import viz\nviz.playground(torch.arange(6).view(2, 3))",
}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def site_command(*arguments, folder):
    command = [sys.executable, "-m", "tensorlite", "site", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=900)


def text_of(cell):
    outputs = cell["outputs"]
    assert [o for o in outputs if o["output_type"] == "error"] == []
    parts = [o["text"] if "text" in o else o["data"]["text/plain"] for o in outputs]
    return "".join("".join(part) for part in parts)


@pytest.fixture(scope="module")
def pyodide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    subprocess.run(["npm", "install", "--no-audit", "--prefix", folder, PYODIDE], check=True)
    return folder / "node_modules" / "pyodide"


@pytest.fixture(scope="module")
def built(tmp_path_factory, pyodide):
    """The folder, and what the command printed. The course is as Windows would leave it."""
    folder = tmp_path_factory.mktemp("site")
    tools = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        | {"source": source.replace("\n        ", "\n").strip()}
        for source in TOOLS.values()
    ]
    files = {f"week 1/{file.name}": file.read_text("utf-8") for file in COURSE.glob("*.*")} | {
        "tools.ipynb": json.dumps(
            {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": tools}
        ),
        "lib/later.py": "import torch, seaborn, transformers\ntorch.onez, torch.jit.fork",
        ".env": "",
        "venv/pyvenv.cfg": "",
    }
    for name, text in files.items():
        (path := folder / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8" if name.endswith(".csv") else "utf-8-sig", newline="\r\n")
    options = ["--output", "public/my course", "--pyodide", pyodide, "--simulate-cuda"]
    done = site_command("course", *options, folder=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout


@pytest.fixture(scope="module")
def run_notebook(built, browser):
    """Opens a notebook and runs it. The site lies below the server's root, as on GitHub Pages."""
    settings = built[0] / "public/my course/jupyter-lite.json"
    exposed = json.loads(settings.read_text())
    exposed["jupyter-config-data"]["exposeAppInBrowser"] = True
    settings.write_text(json.dumps(exposed))
    serve = functools.partial(QuietHandler, directory=built[0] / "public")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), serve)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home, elsewhere = f"http://127.0.0.1:{server.server_port}/", []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    def run(path):
        context = browser.new_context(viewport={"width": 1280, "height": 1400})
        context.set_default_timeout(300_000)
        context.route(re.compile(f"^(?!{re.escape(home)})http"), refuse)
        page = context.new_page()
        page.goto(f"{home}my%20course/lab/index.html?path={path}")
        page.wait_for_function(KERNEL_IS_IDLE, polling=500)
        cells = page.evaluate(RUN_ALL)
        assert elsewhere == []
        return page, [cell for cell in cells if cell["cell_type"] == "code"]

    yield run
    server.shutdown()
    server.server_close()


def test_an_unedited_pytorch_notebook_trains_and_prints_pytorchs_text(run_notebook):
    page, cells = run_notebook("week%201/training.ipynb")
    saved = json.loads((COURSE / "training.ipynb").read_text("utf-8"))["cells"]
    saved = [text_of(cell) for cell in saved if cell["cell_type"] == "code"]
    assert "step 40" in "".join(saved)
    assert [text_of(cell) for cell in cells] == saved
    picture = page.locator(".jp-OutputArea-output").last
    picture.locator("summary").click()
    expect(picture.locator(".slot").first).to_be_visible()
    page.context.close()


def test_the_kernel_has_bytecode_source_a_simulated_gpu_and_the_playground(run_notebook):
    page, cells = run_notebook("tools.ipynb")
    texts = dict(zip(TOOLS, map(text_of, cells), strict=True))
    print(texts["import"])  # `pytest -s` shows the time
    assert texts["import"].endswith(" s\nTrue\n")
    assert texts["source"] == "1\nTrue\n"
    assert texts["vision"] == "tensor([[[2., 2.]]])"
    assert texts["cuda"] == "tensor([1.], device='cuda:0')\n"
    playground = page.locator(".jp-OutputArea-output").last
    playground.get_by_label("op", exact=True).select_option(label="transpose")
    playground.get_by_role("button", name="Apply").click()
    expect(playground).to_contain_text("strides (1, 3)")
    page.context.close()


def test_it_publishes_the_course_alone_and_says_what_will_not_run(built):
    folder, printed = built
    files = folder / "public/my course/files"
    assert sorted(path.name for path in files.iterdir()) == ["lib", "tools.ipynb", "week 1"]
    assert [path.name for path in (folder / "public").iterdir()] == ["my course"]
    for heading, name in [
        ("tensorlite lacks", "torch.jit"),
        ("typing mistakes", "torch.onez"),
        ("need PyTorch itself", "transformers"),
        ("the Pyodide folder lacks", "seaborn"),
    ]:
        assert re.search(rf"{heading}:\n  {name}\S* +course/lib/later.py\n\n", printed), printed
    assert "warning" not in printed
    assert "http.server --bind 127.0.0.1 --directory 'public/my course'" in printed


def test_with_no_course_it_publishes_ours_and_replaces_only_what_it_made(tmp_path):
    site = tmp_path / "site"
    for name in ("files/old.ipynb", ".git/HEAD", "CNAME"):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text("old")
    (site / ".tensorlite-site").write_text("files\n")
    done = site_command("--output", "site", folder=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stdout
    published = {path.name for path in (site / "files").iterdir()}
    assert {"tour.ipynb", "lessons.ipynb", "basics.py"} <= published
    assert "old.ipynb" not in published
    assert (site / ".git/HEAD").read_text() == (site / "CNAME").read_text() == "old"
    assert not (site / "static" / "pyodide").exists()


def test_a_folder_that_is_not_pyodide_is_refused(tmp_path):
    done = site_command("--output", "site", "--pyodide", ".", folder=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "there is no pyodide-lock.json" in done.stderr
