"""The steps of a backward walk, told as the forward ops that they undo."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..._autograd.graph import Leaf, Node, Port, reachable
from ..._core.dtypes import float32
from ..._core.shape import Shape
from .mistakes import has_nan
from .record import Entry, Facts, Kind, Record
from .tensors import Memory, node_of, shortened

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from .tensors import Operand

_MOST_NAMED = 4
_DIALECT_NODE = "Step"  # what all its nodes are called


class Origin(NamedTuple):
    """The call of an op that made some nodes. One op may make several."""

    entry: Entry | None
    name: str  # of the result's `grad_fn`
    shape: Shape | None  # of the result, if there is just one


def now() -> int:
    """The time, as the graph counts it: any node made from here on is younger."""
    return Node("", (), float32, []).birth


class Origins:
    """Where each node that is still alive was made."""

    def __init__(self) -> None:
        self._known: weakref.WeakKeyDictionary[Node, Origin] = weakref.WeakKeyDictionary()

    def add(self, entry: Entry, outputs: Sequence[Operand], since: int) -> None:
        roots = [node for node in map(node_of, outputs) if node and node.birth > since]
        if roots:
            origin = Origin(entry, roots[0].name, roots[0].shape if len(roots) == 1 else None)
            for node in reachable(roots, since):
                if type(node) is not Leaf:
                    self._known[node] = origin

    def of(self, node: Node) -> Origin:
        """A node that no op was seen to make, such as a custom function's, stands for itself."""
        if type(node) is Port:
            node = node.joint
        origin = self._known.get(node)
        if origin is None:
            shape = node.shape if type(node) is Node else None
            origin = self._known[node] = Origin(None, node.name, shape)
        return origin


class Walk:
    """Gathers the gradients of one walk into a row for each forward op."""

    def __init__(
        self,
        record: Record,
        entry: Entry,
        origins: Origins,
        memory: Memory,
        names: Callable[[], dict[Node, str]],
    ) -> None:
        self._record, self.entry, self._origins, self._memory = record, entry, origins, memory
        self._find_names = names
        self._names: dict[Node, str] | None = None
        self._origin: Origin | None = None  # the nodes of one op run one after the other
        self._targets: list[Node] = []
        self._unfilled: list[Tensor] = []  # leaves that are about to get a `.grad`
        self._size = 0
        self._made_nan = False
        self.seeks_nan = False
        self.nan_at: Entry | None = None

    def gradient(self, node: Node, target: Node, grad: Tensor) -> None:
        origin = self._origins.of(node)
        if origin is not self._origin:
            self.finish_step()
            self._origin = origin
        self._size += self._memory.add([grad])
        if self.seeks_nan and has_nan(grad):
            self.seeks_nan, self._made_nan = False, True
        if type(target) is Leaf:
            self._targets.append(target)
            if (leaf := target.tensor()) is not None and leaf._grad is None:
                self._unfilled.append(leaf)
        elif _is_end(target) or self._origins.of(target) is not origin:
            self._targets.append(target)

    def finish_step(self) -> None:
        origin, self._origin = self._origin, None
        if origin is None:
            return
        grads = [leaf._grad for leaf in self._unfilled if leaf._grad is not None]
        self._unfilled = [leaf for leaf in self._unfilled if leaf._grad is None]
        size = self._size + self._memory.add(grads)
        targets = sorted(self._targets, key=_is_end)
        key = (origin.entry, origin.name, tuple([len(target.shape) for target in targets]))
        row = self._record.child(self.entry, key, Kind.GRADIENT, "")
        if not row.count:
            self._describe(row, origin, targets)
        facts = [Facts(target.shape, target.dtype._name) for target in targets]
        inputs = () if origin.shape is None else (Facts(origin.shape, "float"),)
        row.visit(inputs, shortened(facts) if len(facts) > _MOST_NAMED else tuple(facts), size)
        if self._made_nan:
            self._made_nan, self.nan_at = False, row
        self._targets, self._size = [], 0

    def _describe(self, row: Entry, origin: Origin, targets: Sequence[Node]) -> None:
        grad_fn = "" if origin.name == _DIALECT_NODE else origin.name
        if origin.entry is None:
            row.label = grad_fn or "an earlier op"
        else:
            row.label, row.detail = _label(origin.entry), grad_fn
            row.statement = origin.entry.source()
        if len(targets) <= _MOST_NAMED and any(map(_is_end, targets)):
            if self._names is None:
                self._names = self._find_names()
            paths = [self._names.get(target, "") if _is_end(target) else "" for target in targets]
            row.output_names = tuple(path.rpartition(".")[2] for path in paths)


def _is_end(node: Node) -> bool:
    return not node.targets


def _label(entry: Entry) -> str:
    """What the listing calls a forward op: by its layer, if it is all that the layer does."""
    parent = entry.parent
    if parent is None or parent.kind is Kind.LINE:
        return entry.label
    if len(parent.children) == 1:
        return parent.label
    return f"{parent.label.partition(': ')[0]}: {entry.label}"
