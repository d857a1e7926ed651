"""The record of a run: a tree of lines, modules and ops. It holds numbers and text, no tensors.

An entry stands for a place in the program, not for one visit to it. So a loop adds to counts, and
the tree does not grow with the length of the run.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..._core.shape import Shape

MOST_ENTRIES = 10_000


class Kind(Enum):
    LINE = auto()  # a statement of the user's
    MODULE = auto()
    CALL = auto()  # a library function that runs several ops, such as a layer's constructor
    OP = auto()
    BACKWARD = auto()
    GRADIENT = auto()  # a step of backward
    UPDATE = auto()  # an optimiser's step


class Effect(Enum):
    """What an op did with memory."""

    NONE = ""
    NEW = "new"
    COPY = "copy"
    VIEW = "view"
    SAME = "same tensor"
    WRITE = "in place"
    TRANSFER = "transfer"
    ERROR = "raised"


class Facts(NamedTuple):
    """What is shown of a tensor, or of several alike."""

    shape: Shape
    dtype: str = ""
    strides: Shape | None = None
    times: int = 1


class Spread:
    """The facts of some tensors over many visits: the least and the most of every number."""

    __slots__ = ("high", "last", "low")

    def __init__(self, facts: tuple[Facts, ...] = ()) -> None:
        self.low = self.high = self.last = facts

    def include(self, facts: tuple[Facts, ...]) -> None:
        if facts == self.last:
            return
        self.last = facts
        if outline(facts) == outline(self.low):
            pairs = list(map(_extremes, self.low, self.high, facts))
            self.low, self.high = tuple(p[0] for p in pairs), tuple(p[1] for p in pairs)


def outline(facts: tuple[Facts, ...]) -> Hashable:
    """Tensors with the same outline differ only in numbers, and so can share a row."""
    return tuple([(len(one.shape), one.dtype, one.strides is None) for one in facts])


def _extremes(low: Facts, high: Facts, new: Facts) -> list[Facts]:
    return [
        Facts(
            tuple(map(pick, old.shape, new.shape)),
            old.dtype,
            old.strides and tuple(map(pick, old.strides, new.strides or ())),
            pick(old.times, new.times),
        )
        for pick, old in ((min, low), (max, high))
    ]


class Statement(NamedTuple):
    """The lines of one statement, with the number of the first."""

    file: str
    number: int
    lines: tuple[str, ...]


class Drawing(NamedTuple):
    """What an op's row can unfold to, as HTML. The page takes the best that it has room for."""

    words: str
    sketch: str
    picture: str


@dataclass(eq=False, slots=True)
class Entry:
    """A place in the program, and the sum of what happened there."""

    kind: Kind
    label: str = ""
    parent: Entry | None = None
    statement: Statement | None = None
    site: Hashable = None  # entries that differ only in dtype, rank or effect have the same one
    children: dict[Hashable, Entry] = field(default_factory=dict)
    count: int = 0
    op: str = ""
    inputs: Spread = field(default_factory=Spread)
    outputs: Spread = field(default_factory=Spread)
    output_names: tuple[str, ...] = ()  # of a gradient's leaves
    effect: Effect = Effect.NONE
    detail: str = ""  # follows the effect, as in "view of x"
    remark: str = ""  # stands in for the dtype and strides
    allocated: int = 0  # bytes, over all visits
    largest: int = 0  # bytes, in one visit
    parameters: tuple[int, int] = (0, 0)  # of a module: how many numbers, and how many bytes
    alarms: dict[str, str] = field(default_factory=dict)  # by the kind of mistake
    drawing: Drawing | None = None

    def visit(self, inputs: tuple[Facts, ...], outputs: tuple[Facts, ...], size: int = 0) -> None:
        """Count one more visit, which allocated `size` bytes."""
        if self.count:
            self.inputs.include(inputs)
            self.outputs.include(outputs)
        else:
            self.inputs, self.outputs = Spread(inputs), Spread(outputs)
        self.count += 1
        self.allocated += size
        self.largest = max(self.largest, size)

    def descendants(self) -> Iterator[Entry]:
        """This entry and all below it, in the order in which they are listed."""
        yield self
        for child in self.children.values():
            yield from child.descendants()

    def ancestors(self) -> Iterator[Entry]:
        """This entry and all above it, innermost first."""
        entry: Entry | None = self
        while entry is not None:
            yield entry
            entry = entry.parent

    def source(self) -> Statement | None:
        """The innermost statement of the user's that led here."""
        return next((entry.statement for entry in self.ancestors() if entry.statement), None)


class Record:
    """The tree, and the totals of the run."""

    def __init__(self) -> None:
        self.root = Entry(Kind.LINE)
        self.size = 0  # in entries
        self.ops = 0
        self.unlisted = 0  # ops that came to a new place when the tree was full
        self.peak = 0  # bytes
        self.peak_at: Statement | None = None
        self.error = ""  # the one that ended the run

    def child(self, parent: Entry, key: Hashable, kind: Kind, label: str) -> Entry:
        """The entry for a place under `parent`. Once the tree is full, new ones are not kept."""
        entry = parent.children.get(key)
        if entry is None:
            entry = Entry(kind, label, parent)
            if self.size < MOST_ENTRIES:
                self.size += 1
                parent.children[key] = entry
            elif kind is Kind.OP:
                self.unlisted += 1
        return entry
