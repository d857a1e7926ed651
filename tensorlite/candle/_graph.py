"""Gradients: the dialect's nodes for the shared engine, and the `GradStore` that a walk fills.

    result = ...
    if t._step or rhs._step:
        record(result, (t, Core.mul, rhs._core), (rhs, Core.mul, t._core))

As in the core, an edge is `(source, rule, *saved)`, and rules work on core tensors. Nothing checks
versions and nothing is freed, so a graph can be walked again, and sees what `Var.set` wrote.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from .._autograd.engine import walk
from .._autograd.graph import Node
from .._core import dtypes
from .._core.codecs import MiniFloat
from .._tensor import Tensor as Core
from ._dtype import converted, widened
from ._errors import Error, wrong_type
from ._operands import Wrapper, core_of
from ._shape import read_size

if TYPE_CHECKING:
    from typing import TypeAlias

    from ._tensor import Tensor

    Edge: TypeAlias = tuple[Wrapper, Callable[..., Core], *tuple[object, ...]]


class Step:
    """A tensor's place in the graph: its node for the engine, and what the dialect adds to that."""

    __slots__ = (
        "core", "cut_by", "is_variable", "leads_to_variable", "node", "operands", "refusal",
        "tensor_id",
    )  # fmt: skip

    def __init__(
        self, tensor: Wrapper, edges: Sequence[Edge] = (), *, is_variable: bool = False
    ) -> None:
        core = self.core = tensor._core
        self.tensor_id = tensor.id()
        self.is_variable = is_variable
        self.leads_to_variable = is_variable or bool(edges)
        self.refusal = ""  # the error of a `backward` that comes this way
        self.cut_by = ""  # a fused op that this tensor has fed, directly or not
        self.operands: list[Step] = []
        sources: list[Node | None] = []
        rules = []
        for edge in edges:
            # An untracked operand gets a step too, because the GradStore holds its gradient.
            step = edge[0]._step or Step(edge[0])
            self.operands.append(step)
            sources.append(step.node)
            # Bound into the rules, the saved tensors are out of the engine's version check.
            rules.append((partial(_run_rule, edge[1], edge[2:]), ()))
        dtype = dtypes.float32 if isinstance(core._dtype._codec, MiniFloat) else core._dtype
        self.node: Node = Node("Var" if is_variable else "Step", core._shape, dtype, sources)
        self.node.rules = rules


def _run_rule(rule: Callable[..., Core], saved: Sequence[object], grad: Core) -> Core:
    return rule(grad, *[widened(value) if isinstance(value, Core) else value for value in saved])


def record(result: Wrapper, *edges: Edge) -> None:
    """Make `result` tracked. The flow stops where there are no edges, and at integers."""
    if result._core._dtype.is_floating_point:
        for edge in edges:
            step = edge[0]._step
            if step and step.leads_to_variable and step.core._dtype.is_floating_point:
                result._step = Step(result, edges)
                return
    result._step = Step(result)


def refuse_backward(result: Wrapper, error: Error | str) -> None:
    """Where Candle has no gradient for the op that made `result`: `backward` will fail there."""
    if result._step:
        result._step.refusal = str(error)


def mark_cut(op: str, *operands: Wrapper) -> None:
    """Remember that a fused op passes no gradient to all that lies behind its operands."""
    unmarked = [operand._step for operand in operands if operand._step]
    while unmarked:
        step = unmarked.pop()
        if not step.cut_by:
            unmarked += step.operands
        step.cut_by = op


def is_variable(t: Tensor) -> bool:
    """Whether this is a `Var`, or the tensor inside one."""
    return t._step is not None and t._step.is_variable


def track_op(t: Tensor) -> bool:
    """Whether this is a variable, or was computed from a tracked tensor."""
    return t._step is not None


def _steps_behind(root: Step) -> list[Step]:
    """`root` and every step behind it, in Candle's order: a depth-first walk, read backwards."""
    finished, seen, path = [], {root}, [(root, iter(root.operands))]
    while path:
        step, operands = path[-1]
        for operand in operands:
            if operand not in seen:
                seen.add(operand)
                path.append((operand, iter(operand.operands)))
                break
        else:
            finished.append(step)
            path.pop()
    return finished[::-1]


def sorted_nodes(t: Tensor) -> list[Tensor]:
    """The tensors behind this one that lead to a variable, each before its operands."""
    steps = _steps_behind(t._step) if t._step else []
    return [t._at(step) for step in steps if step.leads_to_variable]


def backward(t: Tensor) -> GradStore:
    """The gradients of the sum of this tensor's elements, in a new `GradStore`.

    >>> x = torch.candle.Var.new([1., 2., 3.])
    >>> x.sqr().backward().get(x)
    Tensor[2, 4, 6; f32]
    """
    root = t._step or Step(t)
    steps = _steps_behind(root)
    for step in steps:
        if step.refusal and step.leads_to_variable:
            raise Error(step.refusal)
    ends = [step for step in reversed(steps) if not step.operands]
    ones = t._core.new_ones(root.node.shape, dtype=root.node.dtype)
    goals = [step.node for step in ends]
    reached = walk([(root.node, ones)], retain_graph=True, create_graph=False, goals=goals)
    store = GradStore()
    for step in ends:
        # Candle adds each gradient to zeros: it has a buffer of its own, and is never -0.0.
        grad = converted(reached[step.node] + 0, step.core._dtype)
        store._add(step.tensor_id, t._computed(grad))
    return store


class GradStore:
    """Gradients by tensor id: of each variable reached, and of each untracked direct operand."""

    # For the error notes: the fused op that kept the last gradient asked for out of its store.
    _last_cut: ClassVar[str] = ""

    def __init__(self) -> None:
        self._grads: dict[int, Tensor] = {}

    def __repr__(self) -> str:
        return f"GradStore({self._grads})"

    def _add(self, id: int, grad: Tensor) -> None:
        self._grads[id] = self._grads[id].add(grad) if id in self._grads else grad

    def get(self, tensor: Tensor) -> Tensor | None:
        """The gradient of `tensor`, or None."""
        core_of("get", tensor)
        grad, step = self._grads.get(tensor.id()), tensor._step
        GradStore._last_cut = step.cut_by if grad is None and step and step.is_variable else ""
        return grad

    def get_id(self, id: int) -> Tensor | None:
        """The gradient of the tensor with this id, or None."""
        return self._grads.get(read_size("get_id", id))

    def get_ids(self) -> list[int]:
        """The id of every tensor that has a gradient here."""
        return list(self._grads)

    def remove(self, tensor: Tensor) -> Tensor | None:
        """Take out the gradient of `tensor`, and return it."""
        core_of("remove", tensor)
        return self._grads.pop(tensor.id(), None)

    def insert(self, tensor: Tensor, grad: Tensor) -> Tensor | None:
        """Set the gradient of `tensor`, and return the one that it had."""
        core_of("insert", tensor)
        return self.insert_id(tensor.id(), grad)

    def insert_id(self, id: int, grad: Tensor) -> Tensor | None:
        """Set the gradient of the tensor with this id, and return the one that it had."""
        core_of("insert", grad)
        previous = self.get_id(id)
        self._grads[id] = grad
        return previous

    def extend(self, other: GradStore) -> None:
        """Take in the gradients of `other`, adding where both have one."""
        if not isinstance(other, GradStore):
            raise wrong_type("extend", "a GradStore", other)
        merged = GradStore()  # so that an addition that fails changes nothing
        for id, grad in (*self._grads.items(), *other._grads.items()):
            merged._add(id, grad)
        self._grads = merged._grads
