"""Building the wheel, for the tests that use it as a user would."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLES = sorted(ROOT.glob("examples/*.py"))


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], check=True)


def build_wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    [wheel] = folder.glob("tensorlite-*.whl")
    return wheel


def expected_text(example):
    return (ROOT / "expected" / f"{example.stem}.txt").read_text("utf-8")
