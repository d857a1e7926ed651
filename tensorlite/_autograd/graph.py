"""The autograd graph, and how an op adds itself to it.

    result = ...
    if tracking(input, other):
        record(result, "MulBackward0", (input, mul, other), (other, mul, input))

Each edge is `(source, rule, *saved)`: the source's gradient is `rule(grad, *saved)`. A rule takes
tensors through `saved`, never from its closure. That is what lets the graph notice a tensor that
was overwritten, free it after `backward`, and hold the op's own result without a reference cycle.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Container, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from .._core.base import TensorBase, is_tensor
from .modes import mode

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


class _OwnResult(NamedTuple):
    """Stands in a node's saved values for one of its results, which refers to the node."""

    position: int


class Node:
    """One step of the backward walk: takes a result's gradient, and gives its sources'."""

    __slots__ = (
        "__weakref__", "birth", "dtype", "hooks", "name", "results", "retained", "rules", "shape",
        "targets", "watched",
    )  # fmt: skip

    def __init__(self, name: str, shape: Shape, dtype: DType) -> None:
        self.name = name
        self.shape = shape
        self.dtype = dtype
        self.birth = next(_births)
        self.targets: list[Node | None] = []
        self.rules: list[tuple[Rule, Sequence[object]] | None] | None = []  # None once freed
        # The saved tensors with their versions. None if nothing was saved, not even a number.
        self.watched: list[tuple[Tensor, int]] | None = None
        self.results: dict[int, Tensor] | None = None
        self.hooks: dict[int, Hook] | None = None
        self.retained: weakref.ref[Tensor] | None = None

    def save(self, values: Sequence[object], results: Sequence[Tensor]) -> Sequence[object]:
        """Note the version of each tensor in `values`, and return what the node may hold."""
        if self.watched is None:
            self.watched = []
        held = list(values)
        for slot, value in enumerate(held):
            if is_tensor(value):
                for position, result in enumerate(results):
                    if value is result:
                        held[slot] = _OwnResult(position)
                        self.results = self.results or {}
                        value = self.results.setdefault(position, result._alias())
                self.watched.append((value, value._version))
        return held

    def unpack(self, held: Sequence[object]) -> Sequence[object]:
        """What `save` was given."""
        if self.results is None:
            return held
        return [self._result(v.position) if isinstance(v, _OwnResult) else v for v in held]

    def _result(self, position: int) -> Tensor:
        assert self.results is not None
        result = self.results[position]
        if mode.recording:  # create_graph: the saved result must lead back here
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

    def check_saved(self) -> list[tuple[Rule, Sequence[object]] | None]:
        """The rules, if what they need is still there and unchanged."""
        if self.rules is None:
            raise RuntimeError(
                "Trying to backward through the graph a second time (or directly access saved "
                "tensors after they have already been freed). The first backward() freed the "
                f"values that {self.name} saved: pass it retain_graph=True to keep them."
            )
        for tensor, version in self.watched or ():
            if tensor._version != version:
                raise RuntimeError(
                    "one of the variables needed for gradient computation has been modified by an "
                    f"inplace operation: [torch.{tensor._dtype._label}Tensor "
                    f"{list(tensor._shape)}], which {self.name} saved, is at version "
                    f"{tensor._version}; expected version {version} instead."
                )
        return self.rules

    def backward(self, grad: Tensor, wanted: Container[Node] | None) -> Grads:
        """A gradient, or None, for each target. `wanted` is None when all are."""
        grads: list[Tensor | None] = []
        for target, edge in zip(self.targets, self.check_saved(), strict=True):
            if edge is None or (wanted is not None and target not in wanted):
                grads.append(None)
            else:
                grads.append(edge[0](grad, *self.unpack(edge[1])))
        return grads

    def free(self) -> None:
        """Let go of the saved values. A node that saved none can run again."""
        if self.watched is not None:
            self.rules = self.watched = self.results = None


class Leaf(Node):
    """Where the walk ends: the gradient is added to the tensor's `.grad`."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor) -> None:
        super().__init__("AccumulateGrad", tensor._shape, tensor._dtype)
        self.tensor = weakref.ref(tensor)


class Joint(Node):
    """An op with several results, or one that finds all its sources' gradients together."""

    __slots__ = ("count", "held", "rule")

    def __init__(self, name: str, results: Sequence[Tensor], rule: Callable[..., Grads]) -> None:
        super().__init__(name, (), results[0]._dtype)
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
        super().__init__(joint.name, result._shape, result._dtype)
        self.joint = joint
        self.position = position
        self.targets = [joint]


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
    if not is_tensor(value):
        return None
    base = value._base
    if base is not None and base._node is not value._base_node:
        value._follow_base()
    return value._node


def record(result: Tensor, name: str, *edges: Edge) -> None:
    """Make `result` remember its op. `name` is what PyTorch prints as its `grad_fn`.

    A rule may leave broadcasting and dtype alone: the walk sums and casts to fit the source.
    """
    if not result._dtype.is_floating_point:
        return
    targets = [node_of(edge[0]) for edge in edges]
    node = Node(name, result._shape, result._dtype)
    node.targets = targets
    rules: list[tuple[Rule, Sequence[object]] | None] = []
    node.rules = rules
    for target, edge in zip(targets, edges, strict=True):
        if target is None:
            rules.append(None)
        else:
            rules.append((edge[1], node.save(edge[2:], (result,)) if len(edge) > 2 else ()))
    result._node = node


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
    targets = [node_of(source) for source in sources]
    joint = Joint(name, results, rule)
    joint.targets = targets
    if saved:
        joint.held = joint.save(saved, results)
    for position, result in enumerate(results):
        if result._dtype.is_floating_point:
            result._node = Port(joint, position, result)
    return joint


def unchanged(grad: Tensor) -> Tensor:
    """The rule of an op that passes its gradient straight through."""
    return grad
