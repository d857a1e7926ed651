"""The backward walk. It is a loop, so a graph may be of any depth."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from .._core.base import is_tensor
from .._core.ordering import dense_like
from .graph import Joint, Leaf, Node, Port
from .modes import mode

if TYPE_CHECKING:
    from .._tensor import Tensor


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
        return _Walk(seeds, goals).run(retain_graph)
    finally:
        mode.recording = previous


class _Walk:
    """The gradients in flight. The youngest node runs first: all that feeds it has run by then."""

    def __init__(self, seeds: Sequence[tuple[Node, Tensor]], goals: Collection[Node] | None):
        self.goals = None if goals is None else set(goals)
        self.wanted = None if goals is None else _leading_to(goals, [node for node, _ in seeds])
        self.queue: list[tuple[int, Node]] = []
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
            heappush(self.queue, (-node.birth, node))
        else:
            self.grads[node] = earlier + grad

    def send_through(self, port: Port, grad: Tensor) -> None:
        if port.joint not in self.joint_grads:
            self.joint_grads[port.joint] = {}
            heappush(self.queue, (-port.joint.birth, port.joint))
        grads = self.joint_grads[port.joint]
        grads[port.position] = grads[port.position] + grad if port.position in grads else grad

    def run(self, retain_graph: bool) -> dict[Node, Tensor]:
        reached: dict[Node, Tensor] = {}
        wanted = self.wanted
        while self.queue:
            node = heappop(self.queue)[1]
            if wanted is not None and node not in wanted:
                continue
            if isinstance(node, Joint):
                grads = node.backward_jointly(self.joint_grads.pop(node), wanted)
            else:
                grad = self.arrive(node)
                if self.goals is not None and node in self.goals:
                    reached[node] = grad
                if isinstance(node, Port):
                    self.send_through(node, grad)
                    continue
                if isinstance(node, Leaf):
                    continue
                if wanted is not None and not any(target in wanted for target in node.targets):
                    continue
                grads = node.backward(grad, wanted)
            if not retain_graph:
                node.free()
            for target, source_grad in zip(node.targets, grads, strict=True):
                if target is not None and source_grad is not None:
                    self.send(target, source_grad)
        return reached

    def arrive(self, node: Node) -> Tensor:
        """A node's whole gradient, after its hooks. A leaf or a retaining tensor keeps it."""
        grad = self.grads.pop(node)
        if node.hooks:
            grad = _run_hooks(node, grad)
        if isinstance(node, Leaf):
            if self.goals is None and (tensor := node.tensor()) is not None and tensor._node:
                accumulate(tensor, grad)
        elif node.retained is not None and (tensor := node.retained()) is not None:
            accumulate(tensor, grad)
        return grad


def accumulate(tensor: Tensor, grad: Tensor) -> None:
    """Add `grad` to `tensor.grad`, which never shares memory with anything else."""
    if tensor._grad is None:
        if mode.recording:
            tensor._grad = grad.clone()
        else:
            tensor._grad = grad._copy(dense_like(tensor._layout))
    elif mode.recording:
        tensor._grad = tensor._grad + grad
    else:
        tensor._grad.add_(grad)


def _run_hooks(node: Node, grad: Tensor) -> Tensor:
    for hook in list((node.hooks or {}).values()):
        replacement: object = hook(grad)
        if replacement is None:
            continue
        if not is_tensor(replacement):
            raise TypeError(
                f"a hook must return a Tensor or None, not {type(replacement).__name__}"
            )
        if replacement._shape != grad._shape or replacement._dtype is not grad._dtype:
            raise RuntimeError(
                f"a hook has changed the size or type of a gradient: {list(grad._shape)} "
                f"{grad._dtype} became {list(replacement._shape)} {replacement._dtype}"
            )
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
        if any(target in leading for target in node.targets):
            leading.add(node)
    return leading
