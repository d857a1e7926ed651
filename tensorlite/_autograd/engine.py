"""The backward walk. It is a loop, so a graph may be of any depth."""

from __future__ import annotations

import threading
from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from .._core.base import is_tensor
from .._core.devices import CUDA
from .._core.ordering import dense_like
from .._core.simulated_gpu import simulated
from .._dispatch.calls import clock, snapshot
from .._dispatch.client import Turn, skipping, skipping_none
from .._dispatch.observers import Work, observed, observers, report_gradient
from .._kernels.quiet import quietly
from . import messages
from .graph import Joint, Leaf, Node, Port, reachable, record, tracking, unchanged
from .modes import anomalies, mode

if TYPE_CHECKING:
    from .._tensor import Tensor

# Several threads may run `backward` into one leaf.
_accumulating = threading.RLock()


@quietly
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
    previous = mode.recording, simulated.thread.is_computing
    mode.recording = create_graph
    try:
        # A rule computes with saved tensors as plain ones, whatever their class or names.
        with skipping(Turn.SUBCLASSES, Turn.NAMES, Turn.META):
            return observed(Work.BACKWARD, None, lambda: _Walk(seeds, goals).run(retain_graph))
    finally:
        mode.recording, simulated.thread.is_computing = previous


class _Walk:
    """The gradients in flight. The youngest node runs first: all that feeds it has run by then."""

    def __init__(self, seeds: Sequence[tuple[Node, Tensor]], goals: Collection[Node] | None):
        self.roots = [node for node, _ in seeds]
        self.goals = None if goals is None else set(goals)
        self.wanted = None if goals is None else _leading_to(goals, self.roots)
        self.queue: list[tuple[float, Node]] = []
        self.leaf_turns = _leaf_turns(self.roots)
        self.grads: dict[Node, Tensor] = {}
        self.reached: dict[Node, Tensor] = {}
        self.joint_grads: dict[Node, dict[int, Tensor]] = {}
        self.keeps_details = clock.now < clock.details_end
        for node, grad in seeds:
            self.send(node, grad)

    def send(self, node: Node, grad: Tensor) -> None:
        """Add `grad` to what has reached `node`."""
        if grad._shape != node.shape or grad._dtype is not node.dtype:
            grad = _fit(grad, node)
        grads = self.grads
        if node in grads:
            grads[node] = grads[node] + grad
            return
        grads[node] = grad
        heappush(self.queue, (self.leaf_turns.get(node, -node.birth), node))

    def send_through(self, port: Port, grad: Tensor) -> None:
        if port.joint not in self.joint_grads:
            self.joint_grads[port.joint] = {}
            heappush(self.queue, (-port.joint.birth, port.joint))
        grads = self.joint_grads[port.joint]
        grads[port.position] = grads[port.position] + grad if port.position in grads else grad

    def run(self, retain_graph: bool) -> dict[Node, Tensor]:
        queue, wanted = self.queue, self.wanted
        while queue:
            node = heappop(queue)[1]
            if simulated.is_on:  # a rule computes where its gradient is
                simulated.thread.is_computing = self.first_grad_at(node)._device is CUDA
            try:
                if type(node) is Joint:
                    has_run = self.run_joint(node)
                else:
                    grad = self.grads.pop(node)
                    if wanted is not None or node.hooks or node.retained or type(node) is Leaf:
                        grad = self.arrive(node, grad)
                    if self.keeps_details:
                        node.received = snapshot(grad)
                    if type(node) is Port:
                        self.send_through(node, grad)
                    has_run = type(node) is Node and self.run_node(node, grad)
            except Exception:
                messages.point_at_origin(node.name, node.origin)
                raise
            if has_run and not retain_graph and node.watched is not None:
                node.free()
        return self.reached

    def first_grad_at(self, node: Node) -> Tensor:
        if type(node) is Joint:
            return next(iter(self.joint_grads[node].values()))
        return self.grads[node]

    def run_node(self, node: Node, grad: Tensor) -> bool:
        """Send each rule's gradient on. False if none of them leads to a goal."""
        wanted, targets = self.wanted, node.targets
        if wanted is not None and wanted.isdisjoint(targets):
            return False
        for position, edge in enumerate(node.check_saved()):
            target = targets[position]
            if edge is None or target is None or (wanted is not None and target not in wanted):
                continue
            rule, held = edge
            found = (
                rule(grad, *(node.unpack(held) if node.results else held)) if held else rule(grad)
            )
            if found is not None:
                if anomalies.check_nan:
                    _refuse_nan(found, node, position)
                if observers:
                    report_gradient(node, target, found)
                if self.keeps_details:
                    found = _noted(found, node, position, target)
                self.send(target, found)
        return True

    def run_joint(self, joint: Joint) -> bool:
        """`run_node` for a `Joint`, whose ports have left their gradients."""
        grads, wanted = self.joint_grads.pop(joint), self.wanted
        if wanted is not None and joint not in wanted:
            return False
        results = joint.backward_jointly(grads, wanted)
        for position, (target, found) in enumerate(zip(joint.targets, results, strict=True)):
            if target is not None and found is not None and (wanted is None or target in wanted):
                if anomalies.check_nan:
                    _refuse_nan(found, joint, position)
                if observers:
                    report_gradient(joint, target, found)
                if self.keeps_details:
                    found = _noted(found, joint, position, target)
                self.send(target, found)
        return True

    def arrive(self, node: Node, grad: Tensor) -> Tensor:
        """A node's whole gradient after its hooks, which a leaf, goal or retaining tensor keeps."""
        if self.wanted is not None and node not in self.wanted:
            return grad
        if node.hooks:
            grad = _run_hooks(node, grad)
        if self.goals is not None and node in self.goals:
            self.reached[node] = grad
        if type(node) is Leaf:
            if self.goals is None and (tensor := node.tensor()) is not None and tensor._node:
                accumulate_grad(tensor, grad)
        elif node.retained is not None and (tensor := node.retained()) is not None:
            accumulate_grad(tensor, grad, in_place=False)
        return grad


def _fit(grad: Tensor, node: Node) -> Tensor:
    """`grad` in the node's shape and dtype: this undoes broadcasting and promotion."""
    if grad._shape != node.shape:
        grad = grad.sum_to_size(node.shape)
    return grad if grad._dtype is node.dtype else grad.to(node.dtype)


def _noted(grad: Tensor, node: Node, position: int, target: Node) -> Tensor:
    """`grad` fitted to `target`, once `node` has noted that it sent it along this edge."""
    grad = _fit(grad, target)
    node.sent = node.sent or {}
    node.sent[position] = snapshot(grad)
    return grad


def _refuse_nan(grad: Tensor, node: Node, position: int) -> None:
    if grad.sum().isnan() and grad.to_dense().isnan().any():
        raise messages.nan_gradient(node.name, position)


def accumulate_grad(tensor: Tensor, grad: Tensor, *, in_place: bool = True) -> None:
    """Add `grad` to `tensor.grad`, which never shares memory with anything else."""
    with _accumulating:
        total = tensor._grad
        if total is not None:
            tensor._grad = total.add_(grad) if in_place and not mode.recording else total + grad
        else:
            tensor._grad = grad._copy(dense_like(tensor._layout))
            if tracking(grad):
                record(tensor._grad, "CopyBackwards", (grad, unchanged))


def _run_hooks(node: Node, grad: Tensor) -> Tensor:
    for hook in list((node.hooks or {}).values()):
        with skipping_none():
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


def _leaf_turns(roots: Sequence[Node]) -> dict[Node, float]:
    """Each leaf's place in the queue: just after its oldest user, when its gradient is complete.

    So a hook that runs later finds the leaf's `.grad` filled, as it does in PyTorch.
    """
    return {
        target: (position + 1) / (len(user.targets) + 1) - user.birth
        for user in reversed(reachable(roots))
        for position, target in enumerate(user.targets)
        if type(target) is Leaf
    }


def _leading_to(goals: Collection[Node], roots: Sequence[Node]) -> set[Node]:
    leading = set(goals)
    for node in reachable(roots):
        if not leading.isdisjoint(node.targets):
            leading.add(node)
    return leading
