"""The stdin of a checked script or notebook."""

import io
import sys

READS_STDIN = "the lesson reads stdin, but a checked lesson is given no input"


class _NoInput(io.RawIOBase):
    """Reading fails. An empty stdin would let `sys.stdin.read()` pass unnoticed."""

    was_read = False

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        self.was_read = True
        raise EOFError(READS_STDIN)


def refuse_input() -> _NoInput:
    """Make reading `sys.stdin` an error."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(source := _NoInput()), encoding="utf-8")
    return source
