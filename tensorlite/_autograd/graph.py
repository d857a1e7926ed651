"""The autograd graph, and how an op adds itself to it.

    result = ...
    if tracking(input, other):
        record(result, "MulBackward0", (input, mul, other), (other, mul, input))

Each edge is `(source, rule, *saved)`: the source's gradient is `rule(grad, *saved)`. A rule takes
tensors through `saved`, never from its closure. That is what lets the graph notice a tensor that
was overwritten, free it after `backward`, and hold the op's own result without a reference cycle.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable, Container, Sequence
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, cast

from .._core.base import TensorBase
from .._dispatch.calls import Call, clock
from . import messages
from .modes import anomalies, mode

if TYPE_CHECKING:
    from typing import TypeAlias

    from .._core.dtypes import DType
    from .._core.shape import Shape
    from .._tensor import Tensor

    Rule: TypeAlias = Callable[..., Tensor | None]
    Edge: TypeAlias = tuple[object, Rule, *tuple[object, ...]]
    Grads: TypeAlias = Sequence[Tensor | None]
    Hook: TypeAlias = Callable[[Tensor], Tensor | None]

# A node is always younger than the nodes that it feeds, so youngest first is a valid order.
_births = count()
_dying: list[Node] = []


class _OwnResult(int):
    """Stands in a node's saved values for its result at this position, which refers to the node."""

    __slots__ = ()


class Node:
    """One step of the backward walk: takes a result's gradient, and gives its sources'."""

    __slots__ = (
        "__weakref__", "birth", "call", "dtype", "hooks", "leaves", "name", "origin", "received",
        "results", "retained", "rules", "sent", "shape", "targets", "watched",
    )  # fmt: skip

    def __init__(self, name: str, shape: Shape, dtype: DType, targets: list[Node | None]) -> None:
        self.name = name
        self.shape = shape
        self.dtype = dtype
        self.birth = clock.now = next(_births)
        self.targets = targets
        self.leaves: tuple[object, ...] = ()  # the sources that a `Leaf` refers to only weakly
        self.rules: Sequence[tuple[Rule, Sequence[object]] | None] | None = ()  # None once freed
        # The saved tensors with their versions. None if nothing was saved, not even a number.
        self.watched: list[tuple[TensorBase, int]] | None = None
        self.results: dict[int, Tensor] | None = None
        self.hooks: dict[int, Hook] | None = None
        self.retained: weakref.ref[Tensor] | None = None
        self.origin = messages.calling_lines() if anomalies.traced else None
        self.call: Call | None = None
        # Snapshots from the latest backward walk: its gradient, and its share for each target.
        self.received: object = None
        self.sent: dict[int, object] | None = None

    def save(self, values: Sequence[object], results: Sequence[Tensor]) -> Sequence[object]:
        """Note the version of each tensor in `values`, and return what the node may hold."""
        watched = self.watched
        if watched is None:
            watched = self.watched = []
        held = values
        for slot, value in enumerate(values):
            if isinstance(value, TensorBase):
                for result in results:
                    if value is result:
                        marker, value = self._stand_in(result, results)
                        held = (*held[:slot], marker, *held[slot + 1 :])
                watched.append((value, value._version))
                owner = value if value._base is None else value._base
                if owner._saved_since is None:
                    owner._saved_since = self.birth
        return held

    def _stand_in(self, result: Tensor, results: Sequence[Tensor]) -> tuple[_OwnResult, Tensor]:
        """What to hold instead of `result`, and the alias that keeps its elements."""
        position = 0
        while results[position] is not result:
            position += 1
        if self.results is None:
            self.results = {}
        return _OwnResult(position), self.results.setdefault(position, result._alias())

    def unpack(self, held: Sequence[object]) -> Sequence[object]:
        """What `save` was given."""
        if self.results is None:
            return held
        return [self._result(value) if type(value) is _OwnResult else value for value in held]

    def _result(self, position: int) -> Tensor:
        assert self.results is not None
        result = self.results[position]
        if mode.recording and result._dtype.is_floating_point:  # it must lead back here
            result = result._alias()
            result._node = self.node_for(position, result)
        return result

    def node_for(self, position: int, result: Tensor) -> Node:
        """The node that takes the gradient of one of this node's results."""
        return self

    def move_result_to(self, tensor: Tensor) -> None:
        """After an in-place op: the saved result now lives in `tensor`, and goes stale with it."""
        if self.results and self.watched:
            old, new = self.results[0], tensor._alias()
            self.results[0] = new
            self.watched = [(new, new._version) if w[0] is old else w for w in self.watched]

    def check_saved(self) -> Sequence[tuple[Rule, Sequence[object]] | None]:
        """The rules, if what they need is still there and unchanged."""
        if self.rules is None:
            raise messages.second_backward()
        for tensor, version in self.watched or ():
            if tensor._version != version:
                raise messages.stale(tensor, version, self._maker_of(tensor))
        return self.rules

    def _maker_of(self, saved: TensorBase) -> tuple[str, int] | None:
        """The op that a saved tensor now comes from, and which of its results it is."""
        for position, result in (self.results or {}).items():
            if saved is result:
                return self.name, position
        if saved._base is not None and saved._base._node is not None:
            return "AsStridedBackward0", 0
        node = saved._node
        if node is None or isinstance(node, Leaf):
            return None
        return node.name, node.position if isinstance(node, Port) else 0

    def let_go_of(self, overwritten: Tensor) -> None:
        """If the tensor or a view of it is saved here, keep only enough to say it is stale."""
        for saved, version in self.watched or ():
            if overwritten is saved or overwritten is saved._base:
                trace, maker = cast("Tensor", saved)._alias(), self._maker_of(saved)
                trace._node = None if maker is None else Node(maker[0], (), saved._dtype, [])
                self.free()
                self.rules, self.watched = (), [(trace, version)]
                return

    def free(self) -> None:
        """Let go of the saved values. A node that saved none can run again."""
        if self.watched is not None:
            self.rules = self.watched = self.results = None

    if sys.platform == "emscripten":

        def __del__(self) -> None:
            """Free a chain of nodes in a loop: Python's recursion overflows a browser's stack."""
            _dying.append(self)  # an inner node waits here for the outermost call
            if len(_dying) == 1:
                for cls in type(self).__mro__:
                    for slot in set(vars(cls).get("__slots__", ())) - {"__weakref__"}:
                        setattr(self, slot, None)
                while len(_dying) > 1:
                    _dying.pop()
                _dying.clear()


class Leaf(Node):
    """Where the walk ends: the gradient is added to the tensor's `.grad`."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor) -> None:
        super().__init__("AccumulateGrad", tensor._shape, tensor._dtype, [])
        self.tensor = weakref.ref(tensor)


class Joint(Node):
    """An op with several results, or one that finds all its sources' gradients together."""

    __slots__ = ("count", "held", "is_custom", "rule")

    def __init__(
        self,
        name: str,
        results: Sequence[Tensor],
        targets: list[Node | None],
        rule: Callable[..., Grads],
    ) -> None:
        super().__init__(name, (), results[0]._dtype, targets)
        self.is_custom = False  # whether it is a user's `autograd.Function`
        self.count = len(results)
        self.rule = rule
        self.held: Sequence[object] = ()

    def node_for(self, position: int, result: Tensor) -> Node:
        return Port(self, position, result)

    def backward_jointly(self, grads: dict[int, Tensor], wanted: Container[Node] | None) -> Grads:
        self.check_saved()
        needed = tuple(t is not None and (wanted is None or t in wanted) for t in self.targets)
        return self.rule([grads.get(i) for i in range(self.count)], needed, *self.unpack(self.held))

    def free(self) -> None:
        super().free()
        self.held = ()


class Port(Node):
    """Takes the gradient of one result of a `Joint`."""

    __slots__ = ("joint", "position")

    def __init__(self, joint: Joint, position: int, result: Tensor) -> None:
        super().__init__(joint.name, result._shape, result._dtype, [joint])
        self.joint = joint
        self.position = position


def tracking(*operands: object) -> bool:
    """Whether an op on `operands` must be recorded. Anything that is not a tensor is skipped."""
    for operand in operands:
        if isinstance(operand, TensorBase):
            if operand._node is not None:
                return mode.recording
            base = operand._base
            if base is not None and base._node is not None:
                return mode.recording
    return False


def node_of(value: object) -> Node | None:
    """Where a gradient for `value` goes now, if anywhere."""
    if not isinstance(value, TensorBase):
        return None
    base = value._base
    if base is not None and base._node is not value._base_node:
        cast("Tensor", value)._follow_base()
    return value._node


def record(result: Tensor, name: str, *edges: Edge) -> None:
    """Make `result` remember its op. `name` is what PyTorch prints as its `grad_fn`.

    A rule may leave broadcasting and dtype alone: the walk sums and casts to fit the source.
    """
    if not result._dtype.is_floating_point:
        return
    targets: list[Node | None] = []
    rules: list[tuple[Rule, Sequence[object]] | None] = []
    node = Node(name, result._shape, result._dtype, targets)
    for edge in edges:
        source, target = edge[0], None
        if isinstance(source, TensorBase):
            target = source._node if source._base is None else node_of(source)
        targets.append(target)
        if type(target) is Leaf:
            node.leaves += (source,)
        if target is None:
            rules.append(None)
        else:
            rules.append((edge[1], node.save(edge[2:], (result,)) if len(edge) > 2 else ()))
    node.birth = clock.now = next(_births)  # a view among the sources may have renewed its node
    node.rules, result._node = rules, node
    base = result._base
    if base is not None and base._node is None and not any(_views(e[0], base) for e in edges):
        result._base = None  # it views the op's own scratch, whose history a write must not take


def _views(value: object, base: Tensor) -> bool:
    return isinstance(value, TensorBase) and value._base is base


def record_jointly(
    results: Sequence[Tensor],
    name: str,
    sources: Sequence[object],
    rule: Callable[..., Grads],
    *saved: object,
) -> Joint:
    """Like `record`, with one rule: `rule(grads, needed, *saved)` gives a gradient per source.

    `grads` has a tensor, or None if it went unused, for each result; `needed` a bool per source.
    """
    joint = Joint(name, results, list(map(node_of, sources)), rule)
    joint.leaves = tuple(s for s, t in zip(sources, joint.targets, strict=True) if type(t) is Leaf)
    if saved:
        joint.held = joint.save(saved, results)
    for position, result in enumerate(results):
        if result._dtype.is_floating_point:
            result._node = Port(joint, position, result)
    return joint


def reachable(roots: Sequence[Node], since: int = 0) -> list[Node]:
    """Every node behind `roots` that was not born before `since`, oldest first."""
    seen = set(roots)
    unvisited = list(seen)
    while unvisited:
        for target in unvisited.pop().targets:
            if target is not None and target not in seen and target.birth >= since:
                seen.add(target)
                unvisited.append(target)
    return sorted(seen, key=attrgetter("birth"))


def known_as(result: Tensor, name: str) -> Tensor:
    """Give a fresh result that was composed of other ops the `grad_fn` name of the whole."""
    node = result._node
    if node is not None:
        node.name = name
    if isinstance(node, Port):
        node.joint.name = name
    return result


def unchanged(grad: Tensor) -> Tensor:
    """The rule of an op that passes its gradient straight through."""
    return grad


def zero_gradient(grad: Tensor) -> Tensor:
    """The rule for a step function, and for values that have no effect on the result."""
    return grad.new_zeros(grad._shape)
