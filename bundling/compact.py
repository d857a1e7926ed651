"""Leaving out comments, line breaks inside brackets, and all but one of each run of blank lines."""

import io
import tokenize
from itertools import accumulate

_FOR_TYPE_CHECKERS = "# type:"
_LONGEST_LINE = 160  # joining stops here, so that a traceback's line can still be read


def compact(text: str) -> str:
    """The same code in fewer bytes. What stands inside a string stays as it is."""
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = ["\n", "\n"], 0  # as if after a blank line, so that none comes first
    depth, width, is_joining = 0, 0, False
    for kind, word, start, end, line in tokenize.generate_tokens(io.StringIO(text).readline):
        if kind in (tokenize.INDENT, tokenize.DEDENT) or not word:
            continue
        first, last = line_starts[start[0] - 1] + start[1], line_starts[end[0] - 1] + end[1]
        space, word, done = text[done:first], text[first:last], last
        if kind == tokenize.COMMENT and not word.startswith(_FOR_TYPE_CHECKERS):
            continue
        if kind == tokenize.NL and not pieces[-1].lstrip().startswith(_FOR_TYPE_CHECKERS):
            is_joining = depth > 0 and 0 < width < _LONGEST_LINE
            is_spare = width == 0 and (line.strip() or pieces[-2:] == ["\n", "\n"])
            if is_joining or is_spare:
                continue
        if is_joining:
            space = "" if pieces[-1].strip() in ("(", "[", "{") or word in (")", "]", "}") else " "
            is_joining = False
        if kind == tokenize.OP:
            depth += (word in "([{") - (word in ")]}")
        pieces.append(word if word == "\n" else space + word)
        width = 0 if word == "\n" else width + len(pieces[-1])
    return "".join(pieces[2:])
