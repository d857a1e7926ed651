"""Running the programs that build a site."""

import subprocess
from pathlib import Path

from ..verdicts import UsageError

_LINES_SHOWN = 15


def run_tool(purpose: str, command: list[str | Path], folder: Path) -> None:
    """Run `command` in `folder`, in silence unless it fails."""
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        last_words = "\n".join(done.stdout.splitlines()[-_LINES_SHOWN:])
        raise UsageError(f"could not {purpose}:\n{last_words}")
