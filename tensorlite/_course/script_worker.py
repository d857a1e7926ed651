"""The process of a checked script: `tensorlite run`, with no keyboard and no windows."""

import io
import os
import sys

from .running import run_script

_READS_STDIN = "the lesson reads stdin, but a checked lesson is given no input"


class _NoInput(io.RawIOBase):
    """Reading fails. An empty stdin would let `sys.stdin.read()` pass unnoticed."""

    was_read = False

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        self.was_read = True
        raise EOFError(_READS_STDIN)


def refuse_input() -> _NoInput:
    """Make reading `sys.stdin` an error."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(source := _NoInput()), encoding="utf-8")
    return source


def _main(script: str) -> object:
    """The exit status. A script that catches the EOFError has still not run as it was meant to."""
    source = refuse_input()
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() returns
    try:
        status: object = run_script(script, [])
    except SystemExit as ending:
        status = ending.code
    return _READS_STDIN if source.was_read and not status else status


if __name__ == "__main__":
    raise SystemExit(_main(sys.argv[1]))
