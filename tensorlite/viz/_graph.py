"""`graph`: the recorded ops behind a tensor, as a tree that the gradient flows down."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from .._autograd.graph import Leaf, Node, Port, node_of
from .._core import errors
from .._core.base import is_tensor
from ._blocks import MONOSPACE, Links, Note, tag
from ._colors import BLUE, GRAY, GREEN, LINE, Color, tint
from ._picture import Picture
from ._subject import is_candle

if TYPE_CHECKING:
    from ..candle._graph import Step
    from ._subject import AnyTensor

_MOST_NODES = 60
_MOST_SOURCES = 8  # of one node
_MOST_SAVED = 3


def graph(t: AnyTensor, *, labels: Mapping[str, AnyTensor] | None = None) -> Picture:
    """Draw the autograd graph of `t`, with the shape of each step's result.

    `labels` names tensors in it, as `dict(model.named_parameters())` does.
    """
    if not isinstance(labels, Mapping | None):
        raise TypeError(f"viz.graph(): labels must map names to tensors, but got {labels!r}")
    names = {_node_behind(tensor): str(name) for name, tensor in (labels or {}).items()}
    root = _node_behind(t)
    if root is None:
        cause = "is a Var" if is_candle(t) else "requires grad, or it was made under no_grad"
        why = f"This tensor has no graph: nothing that it came from {cause}."
        return Picture("Autograd graph", Note(why))
    tree, is_whole = _grow(root, names, {root: t._step} if is_candle(t) and t._step else {})
    why = "The backward pass starts at the top, and hands each gradient down to the leaves."
    if not is_whole:
        why += " Elided: the graph goes on at each …"
    return Picture("Autograd graph", tree, Note(why))


def _node_behind(tensor: object) -> Node | None:
    if is_candle(tensor):
        return tensor._step.node if tensor._step else None
    if not is_tensor(tensor):
        raise errors.not_a_tensor("viz.graph", tensor)
    return node_of(tensor)


class _Box(NamedTuple):
    """A node of the graph, above the boxes of its sources."""

    name: str
    details: list[str]
    color: Color
    sources: list[_Box]
    key: Node | None = None

    def html(self, links: Links) -> str:
        return tag("div", tag("div", self._subtree(links), "display:flex"), "overflow-x:auto")

    def _subtree(self, links: Links) -> str:
        small = "font-size:11px;opacity:0.75"
        content = tag("div", escape(self.name), "font-weight:bold")
        content += "".join(tag("div", escape(detail), small) for detail in self.details)
        border = f"1px {'dashed' if self.color is GRAY else 'solid'} {tint(self.color, 0.8)}"
        style = (
            f"background:{tint(self.color, 0.18)};border:{border};border-radius:8px;margin:2px 6px;"
            f"padding:3px 10px;text-align:center;white-space:nowrap;font-size:12px;{MONOSPACE}"
        )
        link = f"k{links.setdefault(self.key, len(links))}" if self.key else ""
        parts = [tag("div", content, style, link)]
        if self.sources:
            branches = [
                tag("div", _fork(n > 0, n < len(self.sources) - 1) + source._subtree(links))
                for n, source in enumerate(self.sources)
            ]
            parts.append(tag("div", "", f"height:7px;border-left:2px solid {LINE}"))
            parts.append(tag("div", "".join(branches), "display:flex"))
        return tag("div", "".join(parts), "display:flex;flex-direction:column;align-items:center")

    def lines(self) -> list[str]:
        lines = ["  ".join([self.name, *self.details])]
        for source in self.sources:
            corner, bar = ("└─ ", "   ") if source is self.sources[-1] else ("├─ ", "│  ")
            first, *rest = source.lines()
            lines += [corner + first, *(bar + line for line in rest)]
        return lines


def _fork(has_left: bool, has_right: bool) -> str:
    """The line down to a source, with the arms that join it to its neighbours'."""
    line = f"2px solid {LINE}"
    left = f"width:50%;border-right:{line}" + f";border-top:{line}" * has_left
    right = "width:50%" + f";border-top:{line}" * has_right
    return tag("div", tag("div", "", left) + tag("div", "", right), "display:flex;height:10px")


def _grow(
    root: Node, names: Mapping[Node | None, str], steps: dict[Node, Step]
) -> tuple[_Box, bool]:
    """The tree of the nodes nearest to `root`, and whether that is all of them.

    A node with several uses is drawn once, and its other uses point to it by number.
    `steps` starts with the dialect's step for `root`, if it has one, and gains those behind that.
    """
    top: list[_Box] = []
    waiting: deque[tuple[Node | None, list[_Box]]] = deque([(root, top)])
    numbers: dict[Node, int] = {}
    boxes, is_whole = 0, True
    while waiting:
        node, siblings = waiting.popleft()
        boxes += 1
        if node is None or boxes > _MOST_NODES:
            is_whole = False
            if not siblings or siblings[-1].key is not None:
                siblings.append(_Box("…", [], GRAY, []))
            continue
        op = node.joint if isinstance(node, Port) else node
        step = steps.get(op)
        name, details = _name_of(op, step, names.get(node)), list(_details_of(node))
        if op in numbers:
            siblings.append(_Box(f"#{numbers[op]} {name}", [details[0], "shared"], GRAY, [], op))
            continue
        numbers[op] = len(numbers) + 1
        steps.update({operand.node: operand for operand in step.operands} if step else {})
        sources = [target for target in op.targets if target is not None]
        details += _saved_by(op)
        box = _Box(f"#{numbers[op]} {name}", details, BLUE if sources else GREEN, [], op)
        siblings.append(box)
        waiting += [(source, box.sources) for source in sources[:_MOST_SOURCES]]
        waiting += [(None, box.sources)] * (len(sources) > _MOST_SOURCES)
    return top[0], is_whole


def _name_of(node: Node, step: Step | None, label: str | None) -> str:
    if isinstance(node, Leaf):
        return label or "leaf"
    name = node.name
    if step is not None:  # the dialect's steps do not record which op made them
        name = "Var" if step.is_variable else "op" if node.targets else "constant"
    return f"{label} = {name}" if label else name


def _details_of(node: Node) -> Iterator[str]:
    yield f"{node.shape} {node.dtype._name}"
    if isinstance(node, Port) and node.joint.count > 1:
        yield f"result {node.position}"
    if isinstance(node, Leaf) and (tensor := node.tensor()) is not None:
        yield "grad is None" if tensor._grad is None else "has a grad"


def _saved_by(node: Node) -> list[str]:
    if node.rules is None:
        return ["freed by backward()"]
    saved = {id(tensor): tensor for tensor, _ in node.watched or () if is_tensor(tensor)}
    shapes = [str(tuple(tensor.shape)) for tensor in saved.values()]
    shapes[_MOST_SAVED:] = ["…"] * (len(shapes) > _MOST_SAVED)
    return [f"saves {', '.join(shapes)}"] if shapes else []
