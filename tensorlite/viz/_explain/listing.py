"""Laying a record out as lines, in columns. The text and the HTML show the same lines."""

from __future__ import annotations

import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from .record import Effect, Entry, Facts, Kind, Record, Spread, Statement
from .source import cut
from .variables import listed

TIMES = "\N{MULTIPLICATION SIGN}"
WIDTH = 100  # of source lines and sentences
_WIDEST_LEFT, _WIDEST_OUT, _WIDEST_STRIDES = 66, 22, 20
_MOST_SOURCE_LINES = 4
_COSTLIEST_LINES = 3
_MOST_ALARMS = 12
_LONGEST_REPEAT = 80  # steps


class Span(NamedTuple):
    """Some text, and the part that it plays, which gives it its colour."""

    text: str
    role: str = ""


class Line(NamedTuple):
    spans: Sequence[Span]
    entry: Entry | None = None  # the one whose picture it unfolds to
    role: str = ""

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans).rstrip()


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


def in_bytes(size: float) -> str:
    """To three digits, with 1 KB as 1000 bytes."""
    for unit in ("B", "KB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"


def _between(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}…{high}"


def _sizes(low: Sequence[int], high: Sequence[int]) -> str:
    return f"({', '.join(map(_between, low, high))}{',' * (len(low) == 1)})"


def _shape(low: Facts, high: Facts) -> str:
    times = _between(low.times, high.times)
    if not low.dtype:
        return f"{times} more"
    return f"{times} of " * (high.times > 1) + _sizes(low.shape, high.shape)


def shapes(spread: Spread, names: Sequence[str] = ()) -> str:
    pairs = zip_longest(names, map(_shape, spread.low, spread.high), fillvalue="")
    return ", ".join(f"{name} {shape}".strip() for name, shape in pairs)


def _strides(low: Facts, high: Facts) -> str:
    if low.strides is None or high.strides is None:
        return "sparse" if low.dtype else ""
    return _sizes(low.strides, high.strides)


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
        return any(op.effect not in (Effect.SAME, Effect.VIEW) for op in entry.children.values())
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
    return [Span(effect.value, effect.name.lower()), Span(" " * bool(effect.value) + words)]


class _Lister:
    """Walks the tree, and makes a row of each entry."""

    def __init__(self, record: Record) -> None:
        self.rows: list[_Row] = []
        self._told: set[tuple[Statement | None, str]] = set()
        self._children(record.root, "", 1, main_file(record))

    def _children(self, parent: Entry, indent: str, count: int, file: str) -> None:
        previous: tuple[Entry, list[_Row]] | None = None
        for entry in filter(_is_worth_listing, parent.children.values()):
            start = len(self.rows)
            if entry.kind is Kind.LINE:
                self._line(entry, indent, count, file)
            elif entry.kind is Kind.MODULE:
                self._module(entry, indent, count, file)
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

    def _line(self, entry: Entry, indent: str, count: int, file: str) -> None:
        assert entry.statement is not None
        statement, own = entry.statement, _count_of(list(entry.children.values()))
        lines = [cut(line, WIDTH) for line in statement.lines[:_MOST_SOURCE_LINES]]
        lines[-1] += " …" * (len(statement.lines) > len(lines))
        for offset, line in enumerate(lines):
            text = [Span(line or "(no source)", "code")]
            if offset == len(lines) - 1:
                text += _repeats(own, count)
                text += [Span(f"  in {file_name(statement.file)}", "dim")] * (
                    statement.file != file
                )
            self.rows.append(_Row(indent, statement.number + offset, text, "source"))
        self._children(entry, indent + "  ", own or count, statement.file)

    def _module(self, entry: Entry, indent: str, count: int, file: str) -> None:
        children = list(entry.children.values())
        if len(children) == 1 and children[0].kind is Kind.OP:
            self._op(children[0], entry.label, indent, count, "module")
            return
        row = _Row(indent, role="module", label=entry.label, inputs=shapes(entry.inputs))
        row.output, row.memory = shapes(entry.outputs), _repeats(entry.count, count)
        self.rows.append(row)
        self._children(entry, indent + "│ ", entry.count or count, file)

    def _call(self, entry: Entry, indent: str, count: int) -> None:
        ops = list(entry.children.values())
        if len(ops) == 1:
            self._op(ops[0], entry.label, indent, count)
            return
        effects = [op.effect for op in ops]
        telling = (Effect.ERROR, Effect.TRANSFER, Effect.NEW, Effect.COPY, Effect.WRITE)
        effect = next((effect for effect in telling if effect in effects), Effect.NONE)
        total = Entry(Kind.CALL, largest=sum(op.allocated for op in ops))
        made = [shapes(op.outputs) for op in ops if op.op == "make_subclass"]
        detail = ops[effects.index(effect)].detail if effect in telling[:2] else ""
        names = listed(list(dict.fromkeys(op.op.strip("_") for op in ops)), 2)
        row = _Row(
            indent, label=entry.label, remark=f"{sum(op.count for op in ops):,} ops: {names}"
        )
        if made:  # a layer's constructor
            row.remark = f"parameters {listed(made)}"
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
            row.output, row.dtype, row.strides = _shape(low, high), low.dtype, _strides(low, high)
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
                for line in _wrapped(text, "! ", WIDTH - len(indent)):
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


def _wrapped(text: str, lead: str, width: int) -> list[str]:
    return textwrap.wrap(
        text, max(width, 60), initial_indent=lead, subsequent_indent=" " * len(lead)
    )


def main_file(record: Record) -> str:
    """The file of the first line that ran."""
    return next((e.statement.file for e in record.root.descendants() if e.statement), "")


def file_name(file: str) -> str:
    is_cell = re.search(r"ipykernel_\d+|<ipython-input-", file)
    return "another cell" if is_cell else os.path.basename(file)


def _where(statement: Statement, main: str) -> str:
    return f"line {statement.number}" + f" of {file_name(statement.file)}" * (
        statement.file != main
    )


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


def ending(record: Record) -> list[Line]:
    """The totals, the lines that allocated most, and the mistakes once more."""
    text = f"Stopped by {cut(record.error, 3 * WIDTH)}" if record.error else ""
    stop = [Line([Span(line, "alarm")]) for line in _wrapped(text, "", WIDTH)]
    if not record.ops and not record.root.children:
        return [Line([Span("No op ran.")]), *stop]
    main = main_file(record)
    allocated: Counter[Statement] = Counter()
    for entry in record.root.descendants():
        # A gradient's statement is its forward op's, but it is `backward` that allocates.
        spender = entry.parent if entry.kind is Kind.GRADIENT else entry
        if entry.allocated and spender and (statement := spender.source()):
            allocated[statement] += entry.allocated
    peak_at = f", at {_where(record.peak_at, main)}" if record.peak_at else ""
    count = f"{record.ops:,} op{'s' * (record.ops != 1)}"
    if record.unlisted:
        count += f", {record.unlisted:,} of them not listed"
    spans = [
        Span(f"{count}. Peak memory "),
        Span(in_bytes(record.peak), "shape"),
        Span(f"{peak_at}."),
    ]
    lines = [Line([]), Line([*spans, Span(" Allocated most, in all:" * bool(allocated))])]
    costliest = allocated.most_common(_COSTLIEST_LINES)
    width = max((len(_where(statement, main)) for statement, _ in costliest), default=0)
    for statement, size in costliest:
        where = Span(f"  {_where(statement, main):{width}}  ", "dim")
        code = Span(cut(statement.lines[0], WIDTH - width - 13))
        lines.append(Line([Span(f"{in_bytes(size):>9}", "shape"), where, code]))
    if found := alarms(record):
        lines += [Line([]), Line([Span("Worth a look:", "code")])]
    for where, text in found[:_MOST_ALARMS]:
        lines += [Line([Span(line, "alarm")]) for line in _wrapped(text, f"! {where}: ", WIDTH)]
    if len(found) > _MOST_ALARMS:
        lines.append(Line([Span(f"and {len(found) - _MOST_ALARMS:,} more", "dim")]))
    return lines + [Line([])] * bool(stop) + stop


def alarms(record: Record) -> list[tuple[str, str]]:
    """Where each mistake is, and what it is. A line has each kind of mistake once."""
    main, found = main_file(record), {}
    for entry in record.root.descendants():
        for kind, text in entry.alarms.items():
            statement = entry.source()
            where = _where(statement, main) if statement else (entry.parent or entry).label
            found.setdefault((where, kind), (where, text))
    return list(found.values())
