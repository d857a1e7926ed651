"""What checking one file can come to."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class LessonError(Exception):
    """A lesson did not pass. `details` is a diff or a traceback, and `lacking` has torch names."""

    def __init__(self, reason: str, details: str = "", lacking: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason, self.details, self.lacking = reason, details, frozenset(lacking)


@dataclass(frozen=True)
class Verdict:
    """The outcome for one file."""

    path: Path
    seconds: float
    updated: bool = False
    failure: LessonError | None = None
