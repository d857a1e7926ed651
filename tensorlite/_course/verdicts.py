"""What checking or recording one file can come to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


class UsageError(Exception):
    """The call is wrong, whatever the lessons print."""


class LessonError(Exception):
    """A lesson did not pass. `details` is a diff or a traceback, and `lacking` has torch names."""

    def __init__(self, reason: str, details: str = "", lacking: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason, self.details, self.lacking = reason, details, frozenset(lacking)


@dataclass
class Verdict:
    """The outcome for one file, filled in as it is checked."""

    path: Path
    seconds: float = 0
    written: str = ""  # "updated" or "recorded", if a file was
    failure: LessonError | None = None
    compared_with: Path | None = None
    scores: dict[str, bool] = field(default_factory=dict)  # for each cell of the key, by its name
    notes: list[str] = field(default_factory=list)
