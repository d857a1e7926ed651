"""The process of a checked script: `tensorlite run`, with no keyboard and no windows."""

import io
import os
import sys

from .running import run_script


class _NoInput(io.RawIOBase):
    """Reading fails. An empty stdin would let `sys.stdin.read()` pass unnoticed."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        raise EOFError("the script reads stdin, but a checked script is given no input")


if __name__ == "__main__":
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()), encoding="utf-8")
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() returns
    sys.exit(run_script(sys.argv[1], []))
