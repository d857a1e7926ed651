"""Laying a record out as lines, in columns. The text and the HTML show the same lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .record import Effect, Entry, Kind, Record, Statement
from .source import cut
from .variables import listed
from .wording import (
    TIMES,
    WIDTH,
    Line,
    Span,
    file_name,
    in_bytes,
    main_file,
    shape_text,
    shapes,
    strides_text,
    wrapped,
)

_WIDEST_LEFT, _WIDEST_OUT, _WIDEST_STRIDES = 66, 22, 20
_EVENTS = (Effect.WRITE, Effect.ERROR, Effect.NONE)  # worth a row, though they allocate nothing
_WIDEST_REMARK = 44
_MOST_SOURCE_LINES = 4
_LONGEST_REPEAT = 80  # steps


@dataclass
class _Row:
    """A line before its columns are lined up. It has either `text` or cells."""

    indent: str
    number: int | None = None
    text: Sequence[Span] = ()
    role: str = ""
    label: str = ""
    inputs: str = ""
    output: str = ""
    dtype: str = ""
    strides: str = ""
    remark: str = ""
    memory: list[Span] = field(default_factory=list)
    entry: Entry | None = None


def _repeats(count: int | None, expected: int) -> list[Span]:
    return [] if count in (None, 0, expected) else [Span(f"  {TIMES} {count:,}", "count")]


def _count_of(entries: Sequence[Entry]) -> int | None:
    """How often the line that has these entries ran. None if it only called other lines."""
    counts: Counter[object] = Counter()
    for entry in entries:
        if entry.kind is not Kind.LINE and entry.count:
            counts[entry.site or entry] += entry.count
    return min(counts.values(), default=None)


def _is_worth_listing(entry: Entry) -> bool:
    if entry.kind is Kind.CALL:  # `nn.Parameter(x)` and `model.to("cpu")` do nothing to tell of
        return any(op.allocated or op.effect in _EVENTS for op in entry.children.values())
    if entry.kind is Kind.LINE:
        return any(map(_is_worth_listing, entry.children.values()))
    return True


def _memory(entry: Entry, effect: Effect, detail: str = "") -> list[Span]:
    size = in_bytes(entry.largest) if entry.largest else ""
    if effect is Effect.WRITE:
        size = size and f"+ {size}"
    elif size and entry.kind is Kind.OP and entry.allocated != entry.largest * entry.count:
        size = f"up to {size}"
    words = " ".join(filter(None, (size, detail)))
    return [
        Span(effect.value, effect.name.lower()),
        Span(" " * bool(effect.value and words) + words),
    ]


class _Lister:
    """Walks the tree, and makes a row of each entry."""

    def __init__(self, record: Record) -> None:
        self.rows: list[_Row] = []
        self._told: set[tuple[Statement | None, str]] = set()
        self._main = self._file = main_file(record)  # of the last line listed
        self._children(record.root, "", 1)

    def _children(self, parent: Entry, indent: str, count: int) -> None:
        previous: tuple[Entry, list[_Row]] | None = None
        for entry in filter(_is_worth_listing, parent.children.values()):
            start = len(self.rows)
            if entry.kind is Kind.LINE:
                self._line(entry, indent, count)
            elif entry.kind is Kind.MODULE:
                self._module(entry, indent, count)
                body = self.rows[start + 1 :]
                if previous and len(body) > 2 and _look(body) == _look(previous[1]):
                    self.rows[start + 1 :] = [
                        _Row(
                            indent + "│ ", text=[Span(f"the same as in {previous[0].label}", "dim")]
                        )
                    ]
                else:
                    previous = (entry, body)
            elif entry.kind is Kind.CALL:
                self._call(entry, indent, count)
            elif entry.kind is Kind.BACKWARD:
                self._backward(entry, indent, count)
            else:
                self._op(entry, entry.label, indent, count)

    def _line(self, entry: Entry, indent: str, count: int) -> None:
        assert entry.statement is not None
        statement, own = entry.statement, _count_of(list(entry.children.values()))
        lines = [cut(line, WIDTH) for line in statement.lines[:_MOST_SOURCE_LINES]]
        lines[-1] += " …" * (len(statement.lines) > len(lines))
        for offset, line in enumerate(lines):
            text = [Span(line or "(no source)", "code")]
            if offset == len(lines) - 1:
                text += _repeats(own, count)
                if statement.file != self._file:
                    text.append(Span(f"  in {file_name(statement.file, self._main)}", "dim"))
            self.rows.append(_Row(indent, statement.number + offset, text, "source"))
        self._file = statement.file
        self._children(entry, indent + "  ", own or count)

    def _module(self, entry: Entry, indent: str, count: int) -> None:
        children = list(entry.children.values())
        if len(children) == 1 and children[0].kind is Kind.OP:
            self._op(children[0], entry.label, indent, count, "module")
            return
        row = _Row(indent, role="module", label=entry.label, inputs=shapes(entry.inputs))
        row.output, row.memory = shapes(entry.outputs), _repeats(entry.count, count)
        self.rows.append(row)
        self._children(entry, indent + "│ ", entry.count or count)

    def _call(self, entry: Entry, indent: str, count: int) -> None:
        ops = list(entry.children.values())
        if len(ops) == 1:
            self._op(ops[0], entry.label, indent, count)
            return
        effects = [op.effect for op in ops]
        telling = (Effect.ERROR, Effect.TRANSFER, Effect.NEW, Effect.COPY, Effect.WRITE)
        effect = next((effect for effect in telling if effect in effects), Effect.NONE)
        total = Entry(Kind.CALL, largest=sum(op.allocated for op in ops))
        detail = ops[effects.index(effect)].detail if effect in telling[:2] else ""
        names = listed(list(dict.fromkeys(op.op.strip("_") for op in ops)), 2)
        row = _Row(
            indent, label=entry.label, remark=f"{sum(op.count for op in ops):,} ops: {names}"
        )
        made = [op for op in ops if op.effect is Effect.NEW and not op.inputs.low]
        if entry.op == "__init__" and made:  # a layer's constructor
            row.remark = f"makes {listed([shapes(op.outputs) for op in made])}"
            if any(op.outputs.low != op.outputs.high for op in made):
                row.remark = f"makes {sum(op.count for op in made):,} tensors"
        is_repeated = total.largest and all(op.count > 1 for op in ops)
        row.memory = [*_memory(total, effect, detail), Span(" in all" * bool(is_repeated))]
        self.rows.append(row)
        for op in ops:
            self._alarms(op, indent)

    def _op(self, entry: Entry, label: str, indent: str, count: int, role: str = "") -> None:
        row = _Row(indent, role=role, label=label, inputs=shapes(entry.inputs), entry=entry)
        row.memory = _memory(entry, entry.effect, entry.detail) + _repeats(entry.count, count)
        self.rows.append(row)
        if not entry.outputs.low:
            row.output, row.remark = (
                ("", entry.remark) if entry.kind is Kind.UPDATE else (entry.remark, "")
            )
        for low, high in zip(entry.outputs.low, entry.outputs.high, strict=True):
            if row.output:  # a further result
                self.rows.append(row := _Row(indent))
            row.output, row.dtype, row.strides = (
                shape_text(low, high),
                low.dtype,
                strides_text(low, high),
            )
        self._alarms(entry, indent)

    def _backward(self, entry: Entry, indent: str, count: int) -> None:
        title = Span("gradients, from the last op back to the first", "dim")
        self.rows.append(_Row(indent, text=[title, *_repeats(entry.count, count)]))
        start = len(self.rows)
        for step in entry.children.values():
            number = step.statement and step.statement.number
            row = _Row(indent + "│ ", number, role="gradient", label=step.label)
            row.inputs, row.output = shapes(step.inputs), shapes(step.outputs, step.output_names)
            row.memory = [Span(step.detail, "dim"), *_repeats(step.count, entry.count)]
            self.rows.append(row)
            self._alarms(step, indent + "│ ")
        self.rows[start:] = _without_repeats(self.rows[start:], indent + "│ ")

    def _alarms(self, entry: Entry, indent: str) -> None:
        for kind, text in entry.alarms.items():
            if (entry.source(), kind) not in self._told:
                self._told.add((entry.source(), kind))
                for line in wrapped(text, "! ", WIDTH - len(indent)):
                    self.rows.append(_Row(indent, text=[Span(line, "alarm")]))


def _look(rows: Sequence[_Row]) -> list[object]:
    return [vars(row) | {"entry": None} for row in rows]


def _without_repeats(rows: Sequence[_Row], indent: str) -> Iterator[_Row]:
    """A stack of like blocks gives the same steps over and over. They are listed once."""
    looks, at = _look(rows), 0
    while at < len(rows):
        for length in range(3, min(at, _LONGEST_REPEAT) + 1):
            block, times = looks[at - length : at], 0
            while looks[at + times * length : at + (times + 1) * length] == block:
                times += 1
            if times:
                again = "once more" if times == 1 else f"{times:,} more times"
                yield _Row(indent, text=[Span(f"the last {length} steps, {again}", "dim")])
                at += times * length
                break
        if at < len(rows):
            yield rows[at]
            at += 1


def body(record: Record) -> list[Line]:
    """A heading, and under each line of the program, what it did."""
    rows = _Lister(record).rows
    if not rows:
        return []
    header = _Row("", role="dim", inputs="in", output="out", dtype="dtype", strides="strides")
    header.memory = [Span("memory", "dim")]
    return list(_lined_up([header, *rows]))


def _lined_up(rows: Sequence[_Row]) -> Iterator[Line]:
    def left_size(row: _Row) -> int:
        return len(row.indent + row.label) + 2 + len(row.inputs)

    def widest(sizes: Sequence[int], most: int) -> int:
        """Enough for all that fit in `most`. The others push their own row aside."""
        return max((size for size in sizes if size <= most), default=0)

    cells = [row for row in rows if not row.text]
    typed = [row for row in cells if row.dtype]
    digits = max(len(str(row.number or "")) for row in rows)
    left = widest([left_size(row) for row in cells], _WIDEST_LEFT)
    left = _WIDEST_LEFT if any(left_size(row) > _WIDEST_LEFT for row in cells) else left
    out = widest([len(row.output) for row in typed], _WIDEST_OUT)
    dtype = max(len(row.dtype) for row in typed)
    strides = widest([len(row.strides) for row in typed], _WIDEST_STRIDES)
    others = [len(row.output + row.remark) for row in cells if not row.dtype]
    strides = max(strides, widest(others, _WIDEST_REMARK) - out - dtype - 4)
    for row in rows:
        number = Span(f"{row.number or '':>{digits}}  ", "dim")
        indent = Span(row.indent, "dim")
        if row.text:
            yield Line([number, indent, *row.text], role=row.role)
            continue
        label = Span(row.label, row.role)
        if left_size(row) > left and row.inputs:  # the shapes go on a line of their own
            yield Line([number, indent, label])
            number, label = Span(" " * len(number.text)), Span("")
        gap = " " * max(left - len(row.indent + label.text + row.inputs), 2 * bool(label.text))
        arrow = " → " if row.output or row.inputs else "   "
        room = out + dtype + strides + 6
        if row.dtype:
            facts = f"{row.dtype:{dtype}}  {row.strides}"
            output = f"{row.output:{out}}  "
        else:
            facts = row.remark
            output = row.output
        facts = f"{facts}  ".ljust(room - len(output))
        shape_role = "dim" if row.role == "dim" else "shape"
        spans = [
            Span(gap + row.inputs + arrow, "dim"),
            Span(output, shape_role),
            Span(facts, "dim"),
        ]
        yield Line([number, indent, label, *spans, *row.memory], row.entry)
