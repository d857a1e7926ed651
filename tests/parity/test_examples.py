"""The expected files are right because real PyTorch prints them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# PyTorch 2.13 has no Candle dialect, no pictures, no named dimensions and no simulated GPU.
NOT_PYTORCH = re.compile(r"tensorlite\.(candle|viz)|import .*viz|names=|cuda\.simulate")
SCRIPTS = [
    p for p in sorted(ROOT.glob("examples/*.py")) if not NOT_PYTORCH.search(p.read_text("utf-8"))
]


def comparable(text):
    return [line for line in text.splitlines() if not line.startswith("tensorlite only:")]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_pytorch_prints_the_expected_file(script):
    source = re.sub(
        r"^(import|from) tensorlite", r"\1 torch", script.read_text("utf-8"), flags=re.M
    )
    if "torch.vision" in source:
        oracle = Path(__file__).with_name("real_torchvision.py").read_text("utf-8")
        source = oracle + source.replace("torch.vision", "torchvision")
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", source], capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr
    expected = (ROOT / "expected" / f"{script.stem}.txt").read_text("utf-8")
    if script.stem == "errors":  # the indented lines are our notes
        expected = re.sub(r"^  .*\n", "", expected, flags=re.M)
    assert comparable(run.stdout) == comparable(expected)
