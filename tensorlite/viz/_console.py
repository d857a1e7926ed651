"""Text for an output that is not UTF-8, such as one redirected to a file on Windows."""

import codecs
import sys

# One character for one, so that columns stay lined up.
_LOOK_ALIKES = dict(
    zip("─│┌┐└┘├┼…⋮→↓✗·\N{MULTIPLICATION SIGN}░▒▓█", "-|..`'|+.:>vx.x.:*#", strict=True)
)


def _look_alike(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _LOOK_ALIKES.get(error.object[error.start], "?"), error.start + 1


codecs.register_error("tensorlite.look_alike", _look_alike)


def printable(text: str) -> str:
    """`text`, with a look-alike for each character that standard output cannot encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "tensorlite.look_alike").decode(encoding)
