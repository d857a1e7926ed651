"""Where a program is: in which module, on which of the user's lines, in which library call."""

from __future__ import annotations

import ast
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import chain
from types import FrameType
from typing import NamedTuple

from ...nn.module import Module
from .record import Entry, Kind, Record
from .source import Author, Place, cut

DEEPEST = 40  # lines within a module, and modules within each other
_MOST_REMEMBERED = 10_000


@dataclass(slots=True)
class Scope:
    """The trace itself, or a module that is running in it. Its code is below `frame`."""

    entry: Entry
    frame: FrameType | None
    module: Module | None = None


class Site(NamedTuple):
    """What the stack says."""

    parent: Entry  # the user's line, or else the running module
    frames: list[FrameType]  # the user's within that module, innermost first
    place: Place | None  # of the first of them
    library: list[Place]  # what it called on the way here, innermost first

    @property
    def direct(self) -> Place | None:
        """The user's own expression, if that is what is running."""
        return None if self.library else self.place

    @property
    def key(self) -> Hashable:
        return self.place and self.place.offset, self.library[0].offset if self.library else None


class Locator:
    """Reads the stack, and remembers what it has made of each instruction."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self.scopes: list[Scope] = []
        # A place keeps its code alive, so the code's id is a safe key.
        self._places: dict[tuple[int, int], Place] = {}
        self._lines: dict[Hashable, Entry] = {}

    def locate(self) -> Site | None:
        """None while a picture is being drawn."""
        scope, frames, places, library = self.scopes[-1], [], [], []
        frame = sys._getframe(1).f_back
        while frame is not None and frame is not scope.frame:
            place = self._places.get((id(frame.f_code), frame.f_lasti)) or self._new_place(frame)
            if place.author is Author.USER:
                frames.append(frame)
                places.append(place)
            elif place.author is Author.PICTURES:
                return None
            elif place.author is Author.LIBRARY and not frames:
                library.append(place)
            frame = frame.f_back
        if not places:
            return Site(scope.entry, frames, None, library)
        key = (scope.entry, *places)
        if key not in self._lines:
            if len(self._lines) >= _MOST_REMEMBERED:
                self._lines.clear()
            self._lines[key] = self._line_entry(scope.entry, places)
        return Site(self._lines[key], frames, places[0], library)

    def _new_place(self, frame: FrameType) -> Place:
        if len(self._places) >= _MOST_REMEMBERED:
            self._places.clear()
        place = self._places[id(frame.f_code), frame.f_lasti] = Place(frame)
        return place

    def _line_entry(self, entry: Entry, places: list[Place]) -> Entry:
        # A line is listed once on a path, which folds recursion and comprehensions.
        path = list(dict.fromkeys(place.statement for place in reversed(places)))
        for statement in path[: path.index(places[0].statement) + 1][-DEEPEST:]:
            entry = self._record.child(entry, statement, Kind.LINE, "")
            entry.statement = statement
        return entry

    def name_of(self, module: Module, site: Site) -> str:
        """Its name in the running module, or else what the user's line calls it."""
        if (parent := self.scopes[-1].module) is not None:
            for name, held in chain(parent._modules.items(), parent.named_modules()):
                if held is module:
                    return name
        node = site.place and site.place.node
        if isinstance(node, ast.Call) and len(site.library) == 1:  # `Module.__call__` alone
            return "" if isinstance(node.func, ast.Call) else cut(ast.unparse(node.func), 20)
        return ""
