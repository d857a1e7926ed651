"""The backward walk. It is a loop, so a graph may be of any depth."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING

import numpy as np

from .._core.base import is_tensor
from .._core.ordering import dense_like
from . import complaints
from .graph import Joint, Leaf, Node, Port, record, tracking, unchanged
from .modes import anomalies, mode

if TYPE_CHECKING:
    from .._tensor import Tensor
    from .graph import Grads


def walk(
    seeds: Sequence[tuple[Node, Tensor]],
    *,
    retain_graph: bool,
    create_graph: bool,
    goals: Collection[Node] | None = None,
) -> dict[Node, Tensor]:
    """Send gradients back from `seeds`.

    With `goals`, return the gradients that reach those nodes, and run only what leads to them.
    Without, add to the `.grad` of every leaf.
    """
    previous = mode.recording
    mode.recording = create_graph
    try:
        with np.errstate(all="ignore"):
            return _Walk(seeds, goals).run(retain_graph)
    finally:
        mode.recording = previous


class _Walk:
    """The gradients in flight. The youngest node runs first: all that feeds it has run by then."""

    def __init__(self, seeds: Sequence[tuple[Node, Tensor]], goals: Collection[Node] | None):
        self.roots = [node for node, _ in seeds]
        self.goals = None if goals is None else set(goals)
        self.wanted = None if goals is None else _leading_to(goals, self.roots)
        self.queue: list[tuple[float, Node]] = []
        self.leaf_turns: dict[Node | None, float] | None = None
        self.grads: dict[Node, Tensor] = {}
        self.joint_grads: dict[Node, dict[int, Tensor]] = {}
        for node, grad in seeds:
            self.send(node, grad)

    def send(self, node: Node, grad: Tensor) -> None:
        if grad._shape != node.shape:
            grad = grad.sum_to_size(node.shape)
        if grad._dtype is not node.dtype:
            grad = grad.to(node.dtype)
        earlier = self.grads.get(node)
        if earlier is None:
            self.grads[node] = grad
            is_watched = node.hooks and type(node) is Leaf
            heappush(self.queue, (self.turn_of(node) if is_watched else -node.birth, node))
        else:
            self.grads[node] = earlier + grad

    def turn_of(self, leaf: Node) -> float:
        """A leaf's hooks run as soon as its oldest user has, so they print in PyTorch's order."""
        if self.leaf_turns is None:
            self.leaf_turns = {
                target: (position + 1) / (len(user.targets) + 1) - user.birth
                for user in reversed(reachable(self.roots))
                for position, target in enumerate(user.targets)
            }
        return self.leaf_turns.get(leaf, -leaf.birth)

    def send_through(self, port: Port, grad: Tensor) -> None:
        if port.joint not in self.joint_grads:
            self.joint_grads[port.joint] = {}
            heappush(self.queue, (-port.joint.birth, port.joint))
        grads = self.joint_grads[port.joint]
        grads[port.position] = grads[port.position] + grad if port.position in grads else grad

    def run(self, retain_graph: bool) -> dict[Node, Tensor]:
        reached: dict[Node, Tensor] = {}
        queue, wanted, goals = self.queue, self.wanted, self.goals
        while queue:
            node = heappop(queue)[1]
            if wanted is not None and node not in wanted:
                continue
            if type(node) is Joint:
                grad = None
            else:
                grad = self.arrive(node)
                if goals is not None and node in goals:
                    reached[node] = grad
                if type(node) is Port:
                    self.send_through(node, grad)
                    continue
                if type(node) is Leaf or (wanted is not None and wanted.isdisjoint(node.targets)):
                    continue
            try:
                grads = self.differentiate(node, grad)
            except Exception:
                complaints.point_at_origin(node.name, node.origin)
                raise
            if not retain_graph:
                node.free()
            for position, target in enumerate(node.targets):
                if target is not None and (source_grad := grads[position]) is not None:
                    self.send(target, source_grad)
        return reached

    def differentiate(self, node: Node, grad: Tensor | None) -> Grads:
        """A gradient for each target. A `Joint` takes no `grad`: its ports have left theirs."""
        if grad is None:
            assert isinstance(node, Joint)
            grads = node.backward_jointly(self.joint_grads.pop(node), self.wanted)
        else:
            grads = node.backward(grad, self.wanted)
        if anomalies.check_nan:
            for position, found in enumerate(grads):
                if found is not None and np.isnan(found._values).any():
                    raise complaints.nan_gradient(node.name, position)
        return grads

    def arrive(self, node: Node) -> Tensor:
        """A node's whole gradient, after its hooks. A leaf or a retaining tensor keeps it."""
        grad = self.grads.pop(node)
        if node.hooks:
            grad = _run_hooks(node, grad)
        if type(node) is Leaf:
            if self.goals is None and (tensor := node.tensor()) is not None and tensor._node:
                accumulate(tensor, grad)
        elif node.retained is not None and (tensor := node.retained()) is not None:
            accumulate(tensor, grad)
        return grad


def accumulate(tensor: Tensor, grad: Tensor) -> None:
    """Add `grad` to `tensor.grad`, which never shares memory with anything else."""
    if tensor._grad is not None:
        tensor._grad = tensor._grad + grad if mode.recording else tensor._grad.add_(grad)
    elif tensor._packed is not None and not mode.recording:
        tensor._grad = grad._new(grad._array.copy(), grad._dtype)
    else:
        tensor._grad = grad._copy(dense_like(tensor._layout))
        if tracking(grad):
            record(tensor._grad, "CopyBackwards", (grad, unchanged))


def _run_hooks(node: Node, grad: Tensor) -> Tensor:
    for hook in list((node.hooks or {}).values()):
        replacement: object = hook(grad)
        if replacement is None:
            continue
        if not is_tensor(replacement):
            raise TypeError(f"expected Variable, but hook returned '{type(replacement).__name__}'")
        if replacement._shape != grad._shape or replacement._dtype is not grad._dtype:
            fact = "size" if replacement._dtype is grad._dtype else "type"
            name = getattr(hook, "__name__", "<unknown>")
            raise RuntimeError(f"hook '{name}' has changed the {fact} of value")
        grad = replacement
    return grad


def reachable(roots: Sequence[Node]) -> list[Node]:
    """Every node behind `roots`, oldest first."""
    seen = set(roots)
    unvisited = list(seen)
    while unvisited:
        for target in unvisited.pop().targets:
            if target is not None and target not in seen:
                seen.add(target)
                unvisited.append(target)
    return sorted(seen, key=lambda node: node.birth)


def _leading_to(goals: Collection[Node], roots: Sequence[Node]) -> set[Node]:
    leading = set(goals)
    for node in reachable(roots):
        if not leading.isdisjoint(node.targets):
            leading.add(node)
    return leading
