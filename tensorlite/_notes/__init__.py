"""The note beneath an error, which says what happened in the user's own terms.

A rule is a function from a `Failure` to a few sentences, or to None if it is unsure. It is chosen
by the error's text. Rules only read shapes, dtypes and source text: they run no op again.
"""

from __future__ import annotations

import re
import textwrap
from types import FrameType

from .._dispatch.client import Turn, skipping
from . import arguments, dialect, dtypes, gradients, indexes, layers, losses, shapes, state_dicts
from .failure import Failure, Rule

_TOPICS = (dialect, layers, losses, shapes, indexes, dtypes, gradients, state_dicts, arguments)
_RULES: list[tuple[str, Rule]] = [rule for topic in _TOPICS for rule in topic.RULES]
_RULES.append(("", layers.what_it_was_given))
_WIDTH = 88


def add_note(error: Exception, caller: FrameType, frames: list[FrameType]) -> None:
    """Explain `error`, which came through our `frames` from a call in the user's `caller`."""
    with skipping(*Turn):
        if text := note_for(Failure(error, caller, frames)):
            error.add_note("\n".join(map(_filled, text.splitlines())))


def note_for(failure: Failure) -> str | None:
    """What the first rule that is sure has to say, and where in a model it happened."""
    texts = (rule(failure) for pattern, rule in _RULES if re.search(pattern, failure.message))
    sentences = [next(filter(None, texts), None), failure.whereabouts()]
    return "\n".join(filter(None, sentences))


def _filled(line: str) -> str:
    """A line of a table starts with a space and stays as it is. Prose is wrapped."""
    if line.startswith(" "):
        return f"  {line}"
    # Neither a shape nor a piece of code is broken across lines.
    glued = re.sub(r"`[^`]*`|[(\[][-\d, ]*[)\]]", lambda part: part[0].replace(" ", "\0"), line)
    wrapped = textwrap.wrap(glued, _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"  {part}" for part in wrapped).replace("\0", " ")
