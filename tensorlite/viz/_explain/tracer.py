"""Watching a program: a mode for its ops, and an observer for its modules, walks and updates."""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from types import FrameType
from typing import TYPE_CHECKING, NamedTuple, cast

from ..._autograd.graph import Node
from ..._dispatch.client import Arguments, Keywords, Op
from ..._dispatch.observers import Result, Work, observers
from ..._dispatch.torch_function import TorchFunctionMode, modes
from ..._kernels.quiet import quietly
from ...nn.module import Module
from . import backward, mistakes
from .calls import READS, Call
from .drawing import Studio
from .record import Effect, Entry, Kind, Record, outline
from .sites import DEEPEST, Locator, Scope, Site
from .tensors import Memory, core_of, facts_of, memory_id, node_of, operands_in
from .variables import listed, named_tensors, sharers

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ...optim import Optimizer
    from .tensors import Operand

# In the dialect, these are ops. The ops inside them are what to show.
_CALLS_A_MODULE = ("Tensor.apply", "Tensor.apply_t")
# How much checking the writes of one place get: so many small ones, or fewer large ones.
_WRITE_CHECKS, _ELEMENTS_PER_CHECK = 1000, 20_000


class _Watch(NamedTuple):
    """What has to be noted before an op runs."""

    call: Call
    since: int  # nodes born after this are the op's
    seeks_nan: bool
    bystanders: mistakes.Bystanders | None


class Tracer(TorchFunctionMode):
    """Fills a record from what one thread does between `start` and `stop`."""

    def __init__(self, record: Record, studio: Studio) -> None:
        self._record, self._studio = record, studio
        self._locator, self._memory, self._origins = Locator(record), Memory(), backward.Origins()
        self._scopes = self._locator.scopes
        self._thread = threading.get_ident()
        self._is_muted = False
        self._walk: backward.Walk | None = None
        self._met_nan = self._blamed_nan = False
        self._write_checks: dict[Hashable, int] = {}

    def start(self, outside: FrameType | None) -> None:
        """`outside` is the innermost frame that is no part of the program."""
        self._scopes.append(Scope(self._record.root, outside))
        modes.push(self)
        observers.append(self)

    def stop(self) -> None:
        observers.remove(self)
        modes.pop()
        self._scopes.clear()
        self._memory.forget()

    def _note_peak(self, entry: Entry) -> None:
        if self._memory.live > self._record.peak:
            self._record.peak, self._record.peak_at = self._memory.live, entry.source()

    # Ops

    def __torch_function__(
        self,
        func: Op,
        types: Collection[type],
        args: Arguments = (),
        kwargs: Keywords | None = None,
    ) -> object:
        kwargs = kwargs or {}
        site = None if self._is_muted else self._locator.locate()
        if site is None:
            return func(*args, **kwargs)
        if getattr(func, "__qualname__", "") in _CALLS_A_MODULE:
            with self:
                return vars(func)["__wrapped__"](*args, **kwargs)
        # A tensor that cannot be read must not stop the program. Its op is said to be unlisted.
        try:
            watch = self._before(site, Call(func, args, kwargs))
        except Exception:
            watch = None
        if watch is None:
            self._record.unlisted += 1
            return func(*args, **kwargs)
        try:
            result = func(*args, **kwargs)
        except Exception as error:
            self._failed(site, watch.call, error)
            raise
        try:
            self._after(site, watch, result)
        except Exception:
            self._record.unlisted += 1
        return result

    @quietly
    def _before(self, site: Site, call: Call) -> _Watch:
        seeks_nan, bystanders = not self._blamed_nan and mistakes.computes(call), None
        if call.will_write:
            seeks_nan = seeks_nan and not mistakes.was_given_nan(call)
            bystanders = self._bystanders(site, call.targets)
        return _Watch(call, backward.now(), seeks_nan, bystanders)

    def _failed(self, site: Site, call: Call, error: Exception) -> None:
        call.effect = Effect.ERROR
        entry = self._row(site, call, outline(call.input_facts))
        entry.detail = type(error).__name__
        entry.visit(call.input_facts, ())

    @quietly
    def _after(self, site: Site, watch: _Watch, result: object) -> None:
        call = watch.call
        call.finish(result)
        if call.effect is Effect.NONE and call.name not in READS:
            return
        outputs = facts_of(call.outputs, most_apart=1)
        entry = self._row(site, call, (outline(call.input_facts), outline(outputs)))
        entry.visit(call.input_facts, outputs, self._memory.add(call.outputs, call.old_memory))
        self._note_peak(entry)
        self._origins.add(entry, call.outputs, watch.since)
        self._check(entry, site, watch)
        if entry.count == 1:
            self._describe(entry, site, call)

    def _row(self, site: Site, call: Call, variant: Hashable) -> Entry:
        record, parent = self._record, site.parent
        label = site.direct.label if site.direct else ""
        if label and call.name == "__setitem__":
            label += " = …"
        if site.library and site.place:
            kind = Kind.MODULE if site.library[-1].code.co_name.startswith("forward") else Kind.CALL
            name = site.place.label or site.library[-1].code.co_qualname
            parent = record.child(parent, name, kind, name)
            parent.op = site.library[-1].code.co_name
        where = (site.key, call.name)
        entry = record.child(parent, (where, call.effect, variant), Kind.OP, label or call.name)
        entry.site, entry.op, entry.effect = where, call.name, call.effect
        record.ops += 1
        return entry

    def _describe(self, entry: Entry, site: Site, call: Call) -> None:
        """What is slow to find out, and so is taken from the first visit alone."""
        if not call.outputs:
            entry.remark = type(call.result).__name__
        if call.effect is Effect.TRANSFER:
            devices = [core_of(tensor)._device for tensor in (call.inputs[0], call.outputs[0])]
            entry.detail = f"{devices[0]} → {devices[1]}"
        elif call.effect in (Effect.VIEW, Effect.SAME, Effect.WRITE) and call.inputs:
            entry.detail = _sharing(call, site.frames)
        if entry.parent is not None and entry.parent.kind is not Kind.CALL:
            entry.drawing = self._studio.draw(call, site.direct, is_urgent=bool(entry.alarms))

    def _check(self, entry: Entry, site: Site, watch: _Watch) -> None:
        call, _, seeks_nan, bystanders = watch
        found = {
            "broadcast": mistakes.grown_difference(call, site.direct),
            "cast": None if "cast" in entry.alarms else mistakes.lossy_cast(call),
            "gradient": mistakes.cut_gradient(call),
            "write": bystanders and bystanders.complaint(),
        }
        if seeks_nan and call.effect in (Effect.NEW, Effect.WRITE):
            for output in filter(mistakes.has_nan, call.outputs):
                self._met_nan = True
                if not self._blamed_nan and (call.will_write or not mistakes.was_given_nan(call)):
                    self._blamed_nan, found["nan"] = True, mistakes.first_nan(call, output)
        for kind, text in found.items():
            if text:
                entry.alarms.setdefault(kind, text)

    def _bystanders(self, site: Site, targets: list[Operand]) -> mistakes.Bystanders | None:
        """Other variables that a write may reach. Layers and `init` write to their own."""
        place = site.direct
        if place is None or (left := self._write_checks.get(place, _WRITE_CHECKS)) <= 0:
            return None
        bystanders = mistakes.Bystanders(targets, place, site.frames)
        self._write_checks[place] = left - 1 - bystanders.size // _ELEMENTS_PER_CHECK
        return bystanders

    # Work that is not an op

    def around(
        self, work: Work, doer: object, inputs: Sequence[object], run: Callable[[], Result]
    ) -> Result:
        is_ours = threading.get_ident() == self._thread and not self._is_muted
        site = self._locator.locate() if is_ours else None
        if site is None:
            return run()
        if work is Work.FORWARD:
            return self._forward(site, cast("Module", doer), operands_in(inputs), run)
        self._is_muted = True
        try:
            if work is Work.BACKWARD:
                return self._backward(site, run)
            return self._update(site, cast("Optimizer", doer), run)
        finally:
            self._is_muted = False

    def _forward(
        self, site: Site, module: Module, inputs: list[Operand], run: Callable[[], Result]
    ) -> Result:
        kind, name = type(module).__name__, self._locator.name_of(module, site)
        own = tuple([p._shape for p in module._parameters.values() if p is not None])
        facts = facts_of(inputs, most_apart=3)
        # A module that calls itself is listed once.
        running = [scope.entry for scope in self._scopes if scope.module is module]
        if running or len(self._scopes) > DEEPEST:
            entry = (running or [self._scopes[-1].entry])[0]
        else:
            key = (site.key, name, kind, own, outline(facts))
            entry = self._record.child(
                site.parent, key, Kind.MODULE, f"{name}: {kind}".lstrip(": ")
            )
            entry.site = key
        self._scopes.append(Scope(entry, sys._getframe(), module))
        result = None
        try:
            result = run()
            return result
        finally:
            self._scopes.pop()
            outputs = operands_in(result if isinstance(result, tuple) else [result])
            entry.visit(facts, facts_of(outputs, most_apart=1))
            if entry.count == 1:
                entry.parameters = parameters_of(module)

    def _backward(self, site: Site, run: Callable[[], Result]) -> Result:
        label = (site.place and site.place.label) or "backward"
        entry = self._record.child(site.parent, (site.key, Work.BACKWARD), Kind.BACKWARD, label)

        def names() -> dict[Node, str]:
            pairs = reversed(list(named_tensors(site.frames)))
            return {node: name for name, tensor in pairs if (node := node_of(tensor))}

        walk = self._walk = backward.Walk(self._record, entry, self._origins, self._memory, names)
        walk.seeks_nan = not self._met_nan
        try:
            return run()
        finally:
            self._walk = None
            walk.finish_step()
            entry.visit((), ())
            self._note_peak(entry)
            if walk.nan_at is not None:
                self._met_nan = self._blamed_nan = True
                walk.nan_at.alarms["nan"] = "The first NaN is made here, in this op's gradient."

    def gradient(self, node: Node, target: Node, grad: Tensor) -> None:
        if self._walk is not None and threading.get_ident() == self._thread:
            self._walk.gradient(node, target, grad)
            self._note_peak(self._walk.entry)

    def _update(self, site: Site, optimizer: Optimizer, run: Callable[[], Result]) -> Result:
        label = (site.place and site.place.label) or "step"
        entry = self._record.child(site.parent, (site.key, Work.UPDATE), Kind.UPDATE, label)
        groups = optimizer.param_groups
        params = [p for group in groups for p in group["params"] if p._grad is not None]
        old = set(map(memory_id, operands_in(optimizer.state.values())))
        bystanders = self._bystanders(site._replace(library=[]), params)
        result = run()
        entry.visit((), (), self._memory.add(operands_in(optimizer.state.values()), old))
        self._note_peak(entry)
        if params or not entry.remark:
            numbers = sum(math.prod(param._shape) for param in params)
            entry.remark = f"{type(optimizer).__name__}: {numbers:,} numbers in {len(params):,} "
            entry.remark += "tensor" if len(params) == 1 else "tensors"
            entry.effect = Effect.WRITE if params else Effect.NONE
        if bystanders and (complaint := bystanders.complaint()):
            entry.alarms.setdefault("write", complaint)
        if not self._met_nan and any(map(mistakes.has_nan, params)):
            self._met_nan = self._blamed_nan = True
            entry.alarms["nan"] = "The first NaN is made here: a gradient or a weight was infinite."
        return result


def _sharing(call: Call, frames: Sequence[FrameType]) -> str:
    """Which variables have the result's storage, in words that follow the effect's."""
    subject = (call.outputs or call.inputs)[0]
    names = sharers(subject, frames)
    if call.effect is Effect.WRITE:
        names.pop(id(subject), None)
        return f"on the storage of {listed(list(names.values()))}" if names else ""
    own = names.get(id(call.inputs[0]))
    if call.effect is Effect.SAME and own:
        return f"as {own}"
    link = "of" if call.effect is Effect.VIEW else "on the storage of"
    return f"{link} {own or listed(list(names.values()))}" if names else ""


def parameters_of(module: Module) -> tuple[int, int]:
    """How many numbers a module's parameters hold, and how many bytes."""
    sizes = [(math.prod(p._shape), p._dtype.itemsize) for p in module.parameters()]
    return sum(count for count, _ in sizes), sum(count * width for count, width in sizes)
