"""Rewrite the last section of docs/differences.md: `python docs/make_absent.py`."""

import textwrap
from itertools import groupby
from pathlib import Path

from tensorlite.absent import _GAPS

PAGE = Path(__file__).with_name("differences.md")
HEADING = "## Every absent name\n"
INTRODUCTION = """
The public names of PyTorch 2.13 and torchvision 0.28 that tensorlite lacks. Where a whole module is
absent, only its own name is listed. `help("tensorlite.absent")` prints the same list, and
`python docs/make_absent.py` writes this section.
"""


def family(owner):
    return ".".join(owner.split(".")[:2])


def folded(title, owners):
    items = [
        textwrap.fill(f"- **{owner}**: `{'`, `'.join(_GAPS[owner])}`", 100, subsequent_indent="  ")
        for owner in owners
    ]
    count = sum(len(_GAPS[owner]) for owner in owners)
    summary = f"<summary>{title} ({count})</summary>"
    return "\n".join(["", f"<details>{summary}", "", *items, "", "</details>", ""])


def page():
    written_by_hand = PAGE.read_text("utf-8").partition(HEADING)[0].rstrip()
    families = "".join(folded(title, list(owners)) for title, owners in groupby(_GAPS, family))
    return f"{written_by_hand}\n\n{HEADING}{INTRODUCTION}{families}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
