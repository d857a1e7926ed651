"""`layout`: each tensor's grid, above the flat storage that it looks at."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from .._core.layout import Layout, row_major
from .._core.shape import Shape
from ._blocks import (
    Block,
    Cell,
    Column,
    Heading,
    Look,
    Note,
    Row,
    Stage,
    Strip,
    label,
    with_enough_digits,
)
from ._colors import FAINT, ramp
from ._grid import CELLS, Grid, with_gaps
from ._memory import ImaginedMemory, Memory, Reader, TangledError, memories_of
from ._names import names_for
from ._picture import Picture
from ._subject import Subject, counted, explains_undrawable, is_sparse, packed, subscripted, unravel

if TYPE_CHECKING:
    from .._tensor import Tensor
    from ._subject import AnyTensor

_MOST_TENSORS = 8
_IMAGINED_FAMILY = -2  # no real storage has this number
_MOST_INDICES = 10**6  # of a sparse tensor, which can only give them as a copy
_NAMED_READS = 3  # how many of the elements in one slot its title names
_SHORT_GAP = 3  # so few slots between two drawn ones are drawn too
_LONGEST_WHOLE = 96  # a storage of up to this many slots is drawn in full


@explains_undrawable
def layout(
    t: AnyTensor,
    *others: AnyTensor,
    labels: Sequence[str] | None = None,
    planes: bool = False,
    column_major: bool = False,
) -> Picture:
    """Draw each tensor above its storage. Tensors that share a storage stand over the same one.

    `labels` names the tensors. `planes` draws rank 3 as a stack of planes in perspective.
    `column_major` adds how `t` would be stored row by row, beside column by column.
    """
    tensors = (t, *others)
    names = names_for("layout", labels, t=[t], others=others)
    blocks = layout_blocks(tensors, names, planes=planes)
    if column_major and not is_sparse(t):
        blocks.append(_both_orders(Subject("layout", t, names[0])))
    return Picture(f"Layout of {', '.join(names[:_MOST_TENSORS])}", *blocks)


def layout_blocks(
    tensors: Sequence[AnyTensor],
    names: Sequence[str],
    cells: int = CELLS,
    *,
    planes: bool = False,
    reader_rows: bool = True,
) -> list[Block]:
    """The parts of a layout picture that has about `cells` cells in all its grids."""
    blocks: list[Block] = []
    subjects: list[Subject] = []
    for tensor, name in zip(tensors[:_MOST_TENSORS], names, strict=False):
        if is_sparse(tensor):
            note, parts = _sparse_parts(tensor, name)
            blocks.append(note)
            subjects += parts
        else:
            subjects.append(Subject("layout", tensor, name))
    if any(subject.layout.numel > cells for subject in subjects):
        # If some are left out anyway, fewer read better. Each tensor also adds a row to each slot.
        cells = min(cells, _LONGEST_WHOLE * 4 // max(len(subjects) + 2, 4))
    memories = memories_of(subjects)
    scenes: list[_Scene] = []
    copies: list[str] = []
    for number, memory in enumerate(memories):
        title = f"storage {number + 1}" if len(memories) > 1 else "storage"
        scene = _Scene(memory, number, cells // len(subjects))
        if source := next(filter(scene.take_colors_of, scenes), None):
            copies.append(f"{scene.name} holds values of {source.name}, so it has their colours.")
        blocks.append(scene.draw(title, planes=planes, reader_rows=reader_rows))
        scenes.append(scene)
    if len(tensors) > 1:
        blocks.append(Note(" ".join([*map(_sharing, memories), *copies])))
    if len(tensors) > _MOST_TENSORS:
        blocks.append(Note(f"Elided: the first {_MOST_TENSORS} of {len(tensors)} are drawn."))
    return blocks


def _sharing(memory: Memory) -> str:
    *rest, last = (reader.subject.name for reader in memory.readers)
    if not rest:
        return f"{last} has a storage of its own."
    return f"{', '.join(rest)} and {last} are views of one storage."


def _sparse_parts(tensor: Tensor, name: str) -> tuple[Note, list[Subject]]:
    """What to say of a sparse tensor, and the dense tensors that it is made of."""
    from ..sparse._access import expect, index_parts

    sparse = expect("viz.layout", tensor)
    parts = {"values": sparse._entries}
    if tensor.is_sparse:
        rule = "Column k of its indices says where value k belongs"
    else:
        rule = "Row i has the values and columns from crow_indices[i] up to crow_indices[i + 1]"
    if tensor.is_sparse and not tensor.is_coalesced():
        rule += ", values at one place add up"
    if sparse._pattern.nnz + (tensor.shape[0] if tensor.is_sparse_csr else 0) <= _MOST_INDICES:
        parts = index_parts(sparse) | parts
    else:
        rule += " (the indices are elided)"
    note = Note(
        f"{name} is sparse ({tensor.layout}), of shape {tuple(tensor.shape)}, and has no strides. "
        f"{rule}, and every other element is 0."
    )
    # indices() and values() refuse a tensor that may list a place twice.
    prefix = "_" * (tensor.is_sparse and not tensor.is_coalesced())
    return note, [
        Subject("layout", part, f"{name}.{prefix}{kind}()") for kind, part in parts.items()
    ]


def _both_orders(subject: Subject) -> Block:
    backward = row_major(subject.shape[::-1])
    orders = {
        "row-major": row_major(subject.shape),
        "column-major": Layout(subject.shape, backward.strides[::-1]),
    }
    scenes = [
        _Scene(ImaginedMemory(subject, order), _IMAGINED_FAMILY, CELLS // 4).draw(title)
        for title, order in orders.items()
    ]
    note = Note(
        f"Two ways to store the elements of {subject.name}. In row-major order, which new tensors "
        "have, the last index moves fastest. In column-major order the first does."
    )
    return Column([note, Row(scenes)], is_roomy=True)


def position_sum(layout: Layout, index: Shape) -> str:
    """The sum that finds an element in its storage."""
    terms = [
        f"{i}\N{MULTIPLICATION SIGN}{step}" for i, step in zip(index, layout.strides, strict=True)
    ]
    return f"{' + '.join([f'offset {layout.offset}', *terms])} = slot {layout.position(index)}"


class _Scene:
    """One memory and the tensors over it. A slot and its elements share a colour and a key."""

    def __init__(self, memory: Memory, family: int, cells: int) -> None:
        self.memory, self.family = memory, family
        self.grids = [(reader, Grid(reader.layout.shape, cells)) for reader in memory.readers]
        self.drawn = [{memory.slots_of(r, i)[0]: i for i in grid} for r, grid in self.grids]
        self.slots = self._slots_to_draw(cells * len(self.grids))
        identities = sorted(map(memory.identity, self.slots))
        self.fills = {x: ramp(family, step, len(identities)) for step, x in enumerate(identities)}

    @property
    def name(self) -> str:
        return self.memory.readers[0].subject.name

    def take_colors_of(self, source: _Scene) -> bool:
        """If this looks like a copy of `source`, colour each value as it is there, and say so.

        A tensor does not know what it was copied from, so the values have to tell.
        """
        if self.memory.dtype is not source.memory.dtype or not self.slots or not source.slots:
            return False
        matches = [self._in_order(source.memory, reader) for reader in source.memory.readers]
        for origins in [*matches, self._by_value(source)]:
            if origins:
                for slot, origin in origins.items():
                    nearest = min(bisect_left(source.slots, origin), len(source.slots) - 1)
                    self.fills[slot] = source.fills[source.slots[nearest]]
                return True
        return False

    def _in_order(self, memory: Memory, theirs: Reader) -> dict[int, int]:
        """The origin of each slot, if both tensors read the same row by row, as after `reshape`."""
        ours, origins = self.memory.readers[0], {}
        if ours.layout.numel != theirs.layout.numel:
            return {}
        for slot in self.slots:
            if (index := self.drawn[0].get(slot)) is not None:
                position = row_major(ours.layout.shape).position(index)
                origins[slot] = memory.slots_of(theirs, unravel(position, theirs.layout.shape))[0]
        is_equal = all(self.memory.number(a) == memory.number(b) for a, b in origins.items())
        return origins if is_equal else {}

    def _by_value(self, source: _Scene) -> dict[int, int]:
        """The origin of each slot, if its value is in exactly one slot there, as after `flip`."""
        slots = {source.memory.number(slot): slot for slot in source.slots}
        numbers = {slot: self.memory.number(slot) for slot in self.slots}
        if len(slots) < len(source.slots) or not slots.keys() >= set(numbers.values()):
            return {}
        return {slot: slots[number] for slot, number in numbers.items()}

    def _slots_to_draw(self, limit: int) -> list[int]:
        count = self.memory.count
        if count <= min(limit, _LONGEST_WHOLE):
            return list(range(count))
        slots = {0, count - 1}.union(*self.drawn)
        for before, after in pairwise(sorted(slots)):
            if after - before - 1 <= _SHORT_GAP and len(slots) < limit:
                slots.update(range(before + 1, after))
        return sorted(slots)

    def draw(self, title: str, *, planes: bool = False, reader_rows: bool = True) -> Block:
        grids = [self._grid(reader, grid, planes) for reader, grid in self.grids]
        return Stage(
            Column([Row(grids, role="grids"), self._strip(title, reader_rows)], is_roomy=True)
        )

    def _grid(self, reader: Reader, grid: Grid, planes: bool) -> Block:
        subject, layout = reader.subject, reader.layout

        def cell_at(index: Shape) -> Cell:
            slots = self.memory.slots_of(reader, index)
            identities = [x for x in map(self.memory.identity, slots) if x in self.fills]
            title = f"{subscripted(reader.subject.name, index)}: {self._sum(reader, index)}"
            keys = [(self.family, identity) for identity in identities]
            return Cell(subject.text(index), self.fills[identities[0]], title, keys, role="cell")

        facts: list[tuple[str, object]] = [("strides", layout.strides)]
        if not isinstance(self.memory, ImaginedMemory):
            contiguity = "contiguous" if layout.is_contiguous else "not contiguous"
            facts += [("offset", layout.offset), ("", contiguity)]
        if subject.dtype is not self.memory.dtype:
            facts.append(("as", subject.dtype._name))
        heading = subject.heading(*facts)
        return grid.draw(heading, cell_at, tilted=planes and len(layout.shape) == 3)

    def _sum(self, reader: Reader, index: Shape) -> str:
        """The sum, and for a reader that counts its slots otherwise, the drawn slot as well."""
        text = position_sum(reader.layout, index)
        if reader.start or reader.subject.dtype.itemsize != self.memory.dtype.itemsize:
            return f"{text} of its own, which is in slot {self.memory.slots_of(reader, index)[0]}"
        return text

    def _strip(self, title: str, reader_rows: bool) -> Block:
        memory, readers = self.memory, self.memory.readers
        facts = [("", f"{counted(memory.count, 'slot')} of {memory.dtype._name}")]
        if readers[0].subject.core.is_cuda:
            facts.append(("on", str(readers[0].subject.core.device)))
        if len(self.slots) < memory.count:
            facts.append(("elided:", f"{len(self.slots)} drawn"))
        height = 2 + len(readers) * reader_rows
        names = [
            label(name) for name in ("slot", "value", *(reader.subject.name for reader in readers))
        ]
        columns = [
            [label("…")] * height if slot is None else self._column(slot)[:height]
            for slot in with_gaps(self.slots, memory.count)
        ]
        for column, value in zip(columns, with_enough_digits([c[1] for c in columns]), strict=True):
            column[1] = value
        return Column([Heading(title, facts), Strip(names[:height], columns)])

    def _column(self, slot: int) -> list[Cell]:
        """A slot's number, its value, and the element of each reader that is there."""
        memory, marks, sums = self.memory, [], []
        identity = memory.identity(slot)
        outside = f"slot {slot} is outside the view"
        for reader, drawn in zip(memory.readers, self.drawn, strict=True):
            try:
                indexes = list(islice(memory.indexes_in(reader, slot), _NAMED_READS + 1))
                mark = packed(indexes[0]) + "+" * (len(indexes) > 1) if indexes else "·"
            except TangledError:
                indexes = [drawn[slot]] if slot in drawn else []
                mark = (packed(indexes[0]) if indexes else "") + "?"
                outside = f"no drawn element is in slot {slot}, and the others were not searched"
            marks.append(label(mark))
            if indexes:
                names = [subscripted(reader.subject.name, index) for index in indexes]
                names[_NAMED_READS:] = ["…"] * (len(names) - _NAMED_READS)
                sums.append(f"{', '.join(names)}: {self._sum(reader, indexes[0])}")
        fill, look = (self.fills[identity], Look.PLAIN) if sums else (FAINT, Look.DIM)
        title = "; ".join(sums) or outside
        value = Cell(memory.text(slot), fill, title, [(self.family, identity)], look, role="slot")
        return [label(slot), value, *marks]
