"""`summary`: the record of one forward pass, by layer."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..._autograd.modes import no_grad
from ..._core.tracebacks import entry_point
from ..._dispatch.client import Arguments, Keywords
from ...nn.module import Module
from ...random import fork_rng
from .._blocks import Block, Cell, Column, Note, Table, Variants, label
from .._colors import FAINT
from .._picture import Picture
from .record import Entry, Kind
from .trace import DEFAULT_KB, Trace
from .tracer import parameters_of
from .wording import TIMES, in_bytes, shapes

_MOST_ROWS = 250


@entry_point
def summary(model: Module, /, *inputs: object, **keywords: object) -> Picture:
    """Run `model(*inputs, **keywords)`, and list each layer's output, parameters and bytes.

    The model runs in eval mode and without gradients. Its mode and the random generator are put
    back afterwards.

    >>> nn = torch.nn
    >>> model = nn.Sequential(nn.Flatten(), nn.Linear(784, 10))
    >>> torch.viz.summary(model, torch.zeros(32, 28, 28))
    layer         output     parameters  their bytes  allocates
    ───────────────────────────────────────────────────────────
    Sequential    (32, 10)   7,850       31.4 KB      1.28 KB
    ├ 0: Flatten  (32, 784)                           0 B
    └ 1: Linear   (32, 10)   7,850       31.4 KB      1.28 KB
    ...
    """
    if not isinstance(model, Module):
        raise TypeError(f"viz.summary(): expected an nn.Module, not {type(model).__name__}")
    if len(inputs) == 1 and _is_shape(inputs[0]):
        raise TypeError(
            f"viz.summary(): give the model's input, not its shape: torch.zeros({inputs[0]})"
        )
    trace = _forward_pass(model, inputs, keywords)
    heads = ("layer", "output", "parameters", "their bytes", "allocates")
    rows = [row for top in _layers_in(trace._record.root) for row in _rows(top, "", "", 1)]
    table = [list(map(label, heads)), *rows[:_MOST_ROWS]]
    # HTML would run the spaces of the tree together.
    kept = [[a._replace(text=a.text.replace("  ", "\N{NO-BREAK SPACE} ")), *b] for a, *b in table]
    blocks: list[Block] = [Variants(Table(kept, is_prose=True), Table(table, is_prose=True))]
    if len(rows) > _MOST_ROWS:
        blocks.append(Note(f"{len(rows) - _MOST_ROWS:,} more layers are not shown."))
    count, size = parameters_of(model)
    trained = sum(math.prod(p._shape) for p in model.parameters() if p.requires_grad)
    share = "all" if trained == count else f"{trained:,}"
    totals = [Note(f"{count:,} parameters in {in_bytes(size)}, {share} of them trainable.")]
    if trace.peak_bytes:
        peak = in_bytes(trace.peak_bytes)
        totals.append(Note(f"Without gradients, the forward pass peaks at {peak} more."))
    alarms = [Note(text, is_alarm=True) for text in trace.mistakes]
    return Picture(f"Summary of {type(model).__name__}", *blocks, Column(totals + alarms))


def _forward_pass(model: Module, inputs: Arguments, keywords: Keywords) -> Trace:
    modes = [(module, module.training) for module in model.modules()]
    try:
        for module, _ in modes:
            module.training = False
        with no_grad(), fork_rng(), Trace(DEFAULT_KB, pictures=False) as trace:
            model(*inputs, **keywords)
    finally:
        for module, was_training in modes:
            module.training = was_training
    return trace


def _is_shape(value: object) -> bool:
    return isinstance(value, tuple) and bool(value) and all(type(size) is int for size in value)


def _layers_in(entry: Entry) -> Iterator[Entry]:
    """The modules that this entry called itself, on whichever line."""
    for child in entry.children.values():
        if child.kind is Kind.MODULE and child.count:
            yield child
        else:
            yield from _layers_in(child)


def _rows(entry: Entry, branch: str, trunk: str, calls: int) -> Iterator[list[Cell]]:
    layers = list(_layers_in(entry))
    count, size = entry.parameters
    texts = (
        branch + entry.label + f" {TIMES} {entry.count:,}" * (entry.count != calls),
        shapes(entry.outputs),
        f"{count:,}" if count else "",
        in_bytes(size) if size else "",
        in_bytes(sum(inner.allocated for inner in entry.descendants())),
    )
    yield [Cell(text, FAINT if layers else "") for text in texts]
    for layer in layers:
        fork, stem = ("└ ", "  ") if layer is layers[-1] else ("├ ", "│ ")
        yield from _rows(layer, trunk + fork, trunk + stem, entry.count)
