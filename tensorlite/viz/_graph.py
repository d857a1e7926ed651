"""`graph`: the ops behind a tensor, as a tree that values flow up and gradients flow down."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from .._autograd.graph import Leaf, Node, Port, node_of
from .._core import errors
from .._core.base import is_tensor
from .._core.tracebacks import entry_point
from .._dispatch.calls import clock, snapshot
from .._source import user_frame, variables_of
from ._arithmetic import TIMES, term
from ._blocks import Note, Stage
from ._colors import BLUE, GREEN
from ._history import Source, Step, op_behind, step_of
from ._numerals import plain
from ._picture import Picture
from ._subject import is_any_tensor, is_candle
from ._tree import Box

if TYPE_CHECKING:
    from ._subject import AnyTensor

_MOST_BOXES = 60
_MOST_SOURCES = 8  # of one step
_MOST_SAVED = 3
_ENDS = {"AccumulateGrad": "leaf", "Var": "Var"}  # by the node's name

clock.details_end = math.inf  # from now on, any graph may be drawn


@entry_point
def graph(t: AnyTensor, *, labels: Mapping[str, AnyTensor] | None = None) -> Picture:
    """Draw the ops that `t` came from, and after `backward`, the gradient on each edge.

    Tensors go by the caller's variables, and parameters by their place in the caller's modules.
    `labels` gives other names, as `dict(model.named_parameters())` does.

    >>> w = torch.tensor(3.0, requires_grad=True)
    >>> loss = w * 2
    >>> loss.backward()
    >>> print(torch.viz.graph(loss))  # doctest: +ELLIPSIS
    #1 loss = mul  MulBackward0  () float32  value 6...
    ├─ grad 2 → #2 w  () float32  value 3  .grad 2
    └─ 2
    ...
    """
    if not isinstance(labels, Mapping | None):
        raise TypeError(f"viz.graph(): labels must map names to tensors, but got {labels!r}")
    for tensor in (t, *(labels or {}).values()):
        if not is_any_tensor(tensor):
            raise errors.not_a_tensor("viz.graph", tensor)
    root = _node_of(t) if is_candle(t) else node_of(t)
    if root is None:
        cause = "is a Var" if is_candle(t) else "requires grad, or it was made under no_grad"
        why = f"This tensor has no graph: nothing that it came from {cause}."
        return Picture("Autograd graph", Note(why))
    tree = _Tree([*_variables(), *(labels or {}).items()])
    core = t._core if is_candle(t) else t
    assert is_tensor(core)
    top = tree.grow(Source(root, root.shape, snapshot(core), t))
    why = "Values flow up from the leaves. Call backward, and draw this again to see the gradients."
    if tree.has_gradients:
        why = (
            "Values flow up, and gradients down. Each edge has the gradient from above times its "
            "op's own derivative, and what reaches a tensor by several edges adds up."
        )
    elif root.call is not None and root.call[2] is None:
        why = (
            "This graph was recorded before viz was imported, and late in the program, so it has "
            "no constants, values or gradients. Import viz before you compute it."
        )
    if not tree.is_whole:
        why += " Elided: the graph goes on at each …"
    return Picture("Autograd graph", Stage(top), Note(why))


def _node_of(tensor: object) -> Node | None:
    if is_candle(tensor):
        return tensor._step.node if tensor._step else None
    return tensor._node if is_tensor(tensor) else None


def _variables() -> Iterator[tuple[str, object]]:
    """The caller's tensors by name. Where one has several names, the best comes last."""
    from ..nn import Module

    frame = user_frame()
    scope = {**frame.f_globals, **variables_of(frame)} if frame else {}
    variables = [(k, v) for k, v in reversed(scope.items()) if k.isidentifier() and k[0] != "_"]
    for name, module in variables:
        if isinstance(module, Module):
            yield from module.named_parameters(prefix=name)
    # Asking the class runs none of the user's code, as asking a proxy or a mock would.
    yield from (
        (name, value)
        for name, value in variables
        if hasattr(type(value), "_core") or is_tensor(value)
    )


class _Tree:
    """Grows breadth first, so the steps nearest to the root are the ones that fit.

    A step with several uses is drawn once, and its other uses point to it by number.
    """

    def __init__(self, named: list[tuple[str, object]]) -> None:
        self.tensor_names = {id(tensor): str(name) for name, tensor in named}
        self.node_names = {_node_of(tensor): str(name) for name, tensor in named}
        self.numbers: dict[Node, int] = {}
        self.is_whole, self.has_gradients = True, False

    def grow(self, root: Source) -> Box:
        top, sources = self._box(root)
        waiting = deque([(root, top, sources)])
        room = _MOST_BOXES
        while waiting:
            result, above, sources = waiting.popleft()
            drawn = sources[: min(room, _MOST_SOURCES)]
            room -= len(drawn)
            for source in drawn:
                box, behind = self._box(source)
                if source.is_reached:
                    self.has_gradients = True
                    box.edge, box.edge_title = self._gradient(result, source)
                above.sources.append(box)
                waiting.append((source, box, behind))
            if len(drawn) < len(sources):
                self.is_whole = False
                above.sources.append(Box("…", []))
            if sources:
                above.title = self._formula(result, above.title, drawn, len(drawn) < len(sources))
        return top

    def _box(self, source: Source) -> tuple[Box, list[Source]]:
        """A source's box, and the sources to draw beneath it."""
        node, value = source.node, _listed("value", source.numbers)
        if source.shape is None:
            return Box(self._name(source), [], title="a constant: it gets no gradient"), []
        label = self._label(source)
        if node is None:
            details = [f"{source.shape} constant" if label else str(source.shape), *value]
            return Box(label or "constant", details, title="a constant: it gets no gradient"), []
        op, step = op_behind(node), step_of(node)
        is_shared = op in self.numbers
        number = self.numbers.setdefault(op, len(self.numbers) + 1)
        if op.targets:
            name = f"#{number} {f'{label} = ' if label else ''}{step.name}"
        else:
            name = f"#{number} {label or _ENDS.get(node.name, 'constant')}"
        details = [f"{node.shape} {node.dtype._name}"]
        if isinstance(node, Port) and node.joint.count > 1:
            details.append(f"result {node.position}")
        if is_shared:
            return Box(name, [*details, "shared"], title=f"#{number} again", key=op), []
        if not op.targets:
            title = f"{self._name(source)} is where the backward pass ends"
            return Box(name, [*details, *value, *_grad_of(source)], GREEN, title, op), []
        grad_fn = [] if node.name == "Step" else [node.name]  # the dialect has none
        details = [*grad_fn, *details, *step.settings, *value, *_saved_by(step)]
        return Box(name, details, BLUE, step.name, op), step.sources

    def _label(self, source: Source) -> str | None:
        if source.node is not None:
            return self.node_names.get(source.node)
        return self.tensor_names.get(id(source.tensor))

    def _name(self, source: Source) -> str:
        """What a source is called in a formula."""
        if source.shape is None:
            return _written(source.numbers)
        number = source.node and f"#{self.numbers[op_behind(source.node)]}"
        return self._label(source) or number or "constant"

    def _formula(self, result: Source, op: str, sources: list[Source], has_more: bool) -> str:
        sides = [
            self._name(result),
            f"{op}({', '.join([*map(self._name, sources), *'…' * has_more])})",
        ]
        if not has_more and all(source.numbers is not None for source in sources):
            sides.append(f"{op}({', '.join(_written(source.numbers) for source in sources)})")
        if result.numbers is not None:
            sides.append(_written(result.numbers))
        return " = ".join(sides)

    def _gradient(self, result: Source, source: Source) -> tuple[str, str]:
        """The label of an edge, and the chain rule behind it."""
        ours, theirs = self._name(source), self._name(result)
        rule = f"the gradient of {theirs} {TIMES} its op's derivative by {ours}"
        if source.gradient is None:
            return f"grad of shape {source.shape}", rule
        above = _only_number(result.node and result.node.received)
        below = _only_number(source.gradient)
        if above and below is not None:  # then the op's derivative is one number too
            rule += f" = {term(above)} {TIMES} {term(below / above)}"
        return f"grad {_written(source.gradient)}", f"{rule} = {_written(source.gradient)}"


def _only_number(numbers: object) -> float | None:
    array = np.array(np.nan if numbers is None else numbers)
    return float(array.item()) if array.size == 1 and np.isfinite(array).all() else None


def _written(numbers: object) -> str:
    if isinstance(numbers, list):
        return f"[{', '.join(map(_written, numbers))}]"
    assert isinstance(numbers, (int, float))
    return plain(numbers)


def _listed(kind: str, numbers: object) -> list[str]:
    return [] if numbers is None else [f"{kind} {_written(numbers)}"]


def _grad_of(source: Source) -> list[str]:
    """What a leaf has collected: in PyTorch over all backward passes, and in Candle in the last."""
    if not isinstance(source.node, Leaf):
        return _listed("grad", source.node.received if source.node and source.is_reached else None)
    if (tensor := source.node.tensor()) is None:
        return []
    if tensor._grad is None:
        return ["grad is None"]
    return _listed(".grad", snapshot(tensor._grad)) or ["has a grad"]


def _saved_by(step: Step) -> list[str]:
    watched = [tensor for node in step.nodes for tensor, _ in node.watched or ()]
    shapes = [str(tensor._shape) for tensor in {id(tensor): tensor for tensor in watched}.values()]
    shapes[_MOST_SAVED:] = ["…"] * (len(shapes) > _MOST_SAVED)
    if any(node.rules is None for node in step.nodes):
        return ["freed by backward()"]
    return [f"saves {', '.join(shapes)}"] if shapes else []
