"""How a listing ends: peak memory, the lines that allocated most, and the mistakes."""

from __future__ import annotations

from collections import Counter

from .record import Kind, Record, Statement
from .source import cut
from .wording import (
    WIDTH,
    Line,
    Span,
    in_bytes,
    line_name,
    main_file,
    wrapped,
)

_COSTLIEST_LINES = 3
_MOST_ALARMS = 12


def ending(record: Record) -> list[Line]:
    """The totals, the lines that allocated most, and the mistakes once more."""
    text = f"Stopped by {cut(record.error, 3 * WIDTH)}" if record.error else ""
    stop = [Line([Span(line, "alarm")]) for line in wrapped(text, "", WIDTH)]
    if not record.ops and not record.root.children:
        return [Line([Span("No op ran.")]), *stop]
    main = main_file(record)
    allocated: Counter[Statement] = Counter()
    for entry in record.root.descendants():
        # A gradient's statement is its forward op's, but it is `backward` that allocates.
        spender = entry.parent if entry.kind is Kind.GRADIENT else entry
        if entry.allocated and spender and (statement := spender.source()):
            allocated[statement] += entry.allocated
    peak_at = f", at {line_name(record.peak_at, main)}" if record.peak_at else ""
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
    width = max((len(line_name(statement, main)) for statement, _ in costliest), default=0)
    for statement, size in costliest:
        place = Span(f"  {line_name(statement, main):{width}}  ", "dim")
        code = Span(cut(statement.lines[0], WIDTH - width - 13))
        lines.append(Line([Span(f"{in_bytes(size):>9}", "shape"), place, code]))
    if found := alarms(record):
        lines += [Line([]), Line([Span("Worth a look:", "code")])]
    for where, text in found[:_MOST_ALARMS]:
        lines += [Line([Span(line, "alarm")]) for line in wrapped(text, f"! {where}: ", WIDTH)]
    if len(found) > _MOST_ALARMS:
        lines.append(Line([Span(f"and {len(found) - _MOST_ALARMS:,} more", "dim")]))
    return lines + [Line([])] * bool(stop) + stop


def alarms(record: Record) -> list[tuple[str, str]]:
    """Where each mistake is, and what it is. A line has each kind of mistake once."""
    main = main_file(record)
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for entry in record.root.descendants():
        for kind, text in entry.alarms.items():
            statement = entry.source()
            where = line_name(statement, main) if statement else (entry.parent or entry).label
            found.setdefault((where, kind), (where, text))
    return list(found.values())
