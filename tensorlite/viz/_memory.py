"""Which tensors look at the same memory, and which of their elements lie in each of its slots."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from .._core.casting import Number
from .._core.layout import Layout, row_major
from .._core.shape import Shape
from ._numerals import short
from ._subject import Subject, read

_ALWAYS_SEARCHED = 1024  # elements
_MOST_TRIES = 100  # for one position of a larger layout


class TangledError(Exception):
    """The strides overlap in so many ways that finding a position's elements would take long."""


def indexes_at(layout: Layout, position: int) -> Iterator[Shape]:
    """The index of each element that is at `position`: the inverse of `Layout.position`.

    >>> list(indexes_at(Layout((2, 2), (1, 1)), 1))
    [(0, 1), (1, 0)]
    """
    shape, strides = layout.shape, layout.strides
    dims = sorted((d for d, size in enumerate(shape) if size > 1), key=lambda d: -strides[d])
    index, tries = [0] * len(shape), count()

    def search(dims: Sequence[int], rest: int) -> Iterator[Shape]:
        if not dims:
            yield from [] if rest else [tuple(index)]
            return
        dim, later = dims[0], dims[1:]
        steps, stride = range(shape[dim]), strides[dim]
        if stride:  # take only the steps that leave what the later dims can still make up
            if rest % math.gcd(*(strides[d] for d in dims)):
                return
            reach = sum((shape[d] - 1) * strides[d] for d in later)
            steps = steps[max(-((reach - rest) // stride), 0) : rest // stride + 1]
        for step in steps:
            if next(tries) > _MOST_TRIES and layout.numel > _ALWAYS_SEARCHED:
                raise TangledError
            index[dim] = step
            yield from search(later, rest - step * stride)

    is_in_reach = layout.offset <= position < layout.end
    return search(dims, position - layout.offset) if is_in_reach else iter(())


class Reader(NamedTuple):
    """A tensor that looks at a memory, whose own storage begins `start` bytes into that."""

    subject: Subject
    layout: Layout
    start: int = 0


class Memory:
    """A stretch of memory, cut into slots of the first reader's dtype.

    Counting in bytes keeps this right after `view(dtype)`, and for overlapping NumPy arrays.
    """

    def __init__(self, readers: Sequence[Reader], nbytes: int) -> None:
        self.readers = readers
        self.dtype = readers[0].subject.dtype
        self.count = -(-nbytes // self.dtype.itemsize)

    def slots_of(self, reader: Reader, index: Shape) -> range:
        """The slots that one element takes up."""
        size = reader.subject.dtype.itemsize
        return _touched(
            reader.start + reader.layout.position(index) * size, size, self.dtype.itemsize
        )

    def indexes_in(self, reader: Reader, slot: int) -> Iterator[Shape]:
        """The elements of one reader that lie in a slot."""
        size = self.dtype.itemsize
        for position in _touched(slot * size - reader.start, size, reader.subject.dtype.itemsize):
            yield from indexes_at(reader.layout, position)

    def identity(self, slot: int) -> int:
        """What decides a slot's colour, and which cells light up with it."""
        return slot

    def text(self, slot: int) -> str:
        """What a slot holds, short enough for a cell."""
        number = self.number(slot)
        return "?" if number is None else short(number)

    def number(self, slot: int) -> Number | None:
        """What a slot holds."""
        size = self.dtype.itemsize
        for reader in self.readers:
            buffer, first = reader.subject.core._storage.buffer, slot * size - reader.start
            if 0 <= first <= buffer.nbytes - size:
                stored = buffer.view(np.uint8)[first : first + size].view(self.dtype._stored)
                return read(stored, self.dtype)
        return None  # the memory ends in the middle of this slot


class ImaginedMemory(Memory):
    """The storage that a copy of a tensor in a dense layout would have. Nothing is copied."""

    def __init__(self, subject: Subject, layout: Layout) -> None:
        super().__init__([Reader(subject, layout)], layout.numel * subject.dtype.itemsize)
        self._subject, self._layout = subject, layout

    def identity(self, slot: int) -> int:
        return row_major(self._layout.shape).position(next(indexes_at(self._layout, slot)))

    def number(self, slot: int) -> Number:
        return self._subject.number(next(indexes_at(self._layout, slot)))


def _touched(first_byte: int, nbytes: int, unit: int) -> range:
    return range(first_byte // unit, (first_byte + nbytes - 1) // unit + 1)


def memories_of(subjects: Sequence[Subject]) -> list[Memory]:
    """One memory for each group of tensors whose storages overlap, in the order given."""
    groups: list[list[Subject]] = []
    for subject in sorted(subjects, key=lambda s: (s.core.is_cuda, _span(s).start)):
        if groups and any(_overlap(subject, other) for other in groups[-1]):
            groups[-1].append(subject)
        else:
            groups.append([subject])
    memories = []
    for group in sorted(groups, key=lambda group: min(map(subjects.index, group))):
        start, stop = _span(group[0]).start, max(_span(s).stop for s in group)
        members = sorted(group, key=subjects.index)
        readers = [Reader(s, s.layout, _span(s).start - start) for s in members]
        memories.append(Memory(readers, stop - start))
    return memories


def _span(subject: Subject) -> range:
    storage = subject.core._storage
    return range(storage.address, storage.address + storage.buffer.nbytes)


def _overlap(a: Subject, b: Subject) -> bool:
    if a.core._storage.buffer is b.core._storage.buffer:
        return True
    shared = range(max(_span(a).start, _span(b).start), min(_span(a).stop, _span(b).stop))
    return a.core.device is b.core.device and bool(shared)
