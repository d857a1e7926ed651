"""Reading the autograd graph as the user wrote it: a step for each call, not for each node."""

from __future__ import annotations

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from .._autograd.graph import Leaf, Node, Port, reachable
from .._core.shape import Shape
from .._dispatch.calls import Call, Operand
from .._dispatch.signatures import signature_of

# The ops behind two properties and `1 / x`, and the nodes of a write through a view, which no call
# returns.
_AS_WRITTEN = {
    "reverse_dims": "T", "adjoint": "mT", "times_reciprocal": "div",
    "CopySlices": "write into a view", "CopyBackwards": "copy_",
}  # fmt: skip


class Source(NamedTuple):
    """Something that a step read. A constant has no node, and a plain number no shape either."""

    node: Node | None
    shape: Shape | None
    numbers: object = None  # as nested lists, if they are few
    tensor: object = None  # if it is still alive
    is_reached: bool = False  # by a backward pass
    gradient: object = None  # what this step sent to it, if its numbers are few


class Step(NamedTuple):
    """One call of an op. `settings` are the arguments that are not operands, such as `dim=1`."""

    name: str
    sources: list[Source]
    settings: list[str]
    nodes: Sequence[Node]


def op_behind(node: Node) -> Node:
    """The node that stands for the op, which several results may share."""
    return node.joint if isinstance(node, Port) else node


def step_of(node: Node) -> Step:
    """The call whose result has this node."""
    if node.call is None or isinstance(node, Leaf):  # such as a user's `autograd.Function`
        nodes = [op_behind(node)]
        name = _AS_WRITTEN.get(node.name) or re.sub(r"Backward\d*$", "", node.name)
        return Step(name, list(_Edges(nodes).unclaimed()), [], nodes)
    op, since, _, _ = node.call
    nodes = [n for n in reachable([node], since + 1) if not isinstance(n, Leaf)]
    edges, settings = _Edges(nodes[::-1]), []
    given: list[Operand | float] = []
    for parameter, value in _arguments(node.call):
        takes_operand = re.search("Operand|Tensor", str(parameter.annotation))
        if tensors := list(_operands_in(value)):
            given += tensors
        elif isinstance(value, (int, float)) and takes_operand and parameter.name != "dim":
            given.append(value)
        elif _is_setting(value) and value not in (parameter.default, [parameter.default] * 2):
            settings.append(
                f"{parameter.name}={tuple(value) if isinstance(value, list) else value}"
            )
    births = Counter(x[1] for x in given if isinstance(x, tuple))
    sources: list[Source] = []
    for item in given:
        if not isinstance(item, tuple):
            sources.append(Source(None, None, item))
        elif item[1] is not None and item[1] > since:
            # Written in place: its node is this step's own, and what it was before is unclaimed.
            sources += edges.unclaimed(but=births)
        else:
            sources += edges.claim(item, births[item[1]])
    name = _AS_WRITTEN.get(op.__name__) or re.sub("^__|__$", "", op.__name__)
    return Step(name, [*sources, *edges.unclaimed()], settings, nodes)


def _arguments(call: Call) -> Iterator[tuple[inspect.Parameter, object]]:
    op, _, values, keywords = call
    if values is None:
        return
    count = len(values) - len(keywords)
    args, kwargs = values[:count], dict(zip(keywords, values[count:], strict=True))
    signature = signature_of(op)
    for name, value in signature.bind_partial(*args, **kwargs).arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            value = value[0] if len(value) == 1 else list(value)
        yield parameter, value


def _operands_in(value: object) -> Iterator[Operand]:
    if isinstance(value, tuple):
        yield cast("Operand", value)
    elif isinstance(value, list):
        for item in value:
            yield from _operands_in(item)


def _is_setting(value: object) -> bool:
    if isinstance(value, list):
        return 0 < len(value) <= 6 and all(map(_is_setting, value))
    return isinstance(value, (int, float, str))


class _Edges:
    """The edges that leave a step's nodes, to be matched with its operands."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        inside = set(nodes)
        self.targets: dict[int | None, Node] = {}
        self.sent: dict[int | None, list[object]] = defaultdict(list)
        self.claims: dict[int | None, int] = defaultdict(int)
        for node in nodes:
            for position, target in enumerate(node.targets):
                if target is not None and target not in inside:
                    self.targets[target.birth] = target
                    if node.sent and position in node.sent:
                        self.sent[target.birth].append(node.sent[position])

    def claim(self, operand: Operand, uses: int) -> list[Source]:
        """The source for an operand that the call was given `uses` times, as in `x * x`."""
        tensor, birth, shape, numbers = operand
        if birth not in self.targets:
            return [Source(None, shape, numbers, tensor())]
        sent, turn = self.sent[birth], self.claims[birth]
        self.claims[birth] += 1
        if len(sent) == uses:
            sent = [sent[turn]]
        elif turn and sent:  # the shares cannot be told apart, so the first use has their sum
            return []
        return [Source(self.targets[birth], shape, numbers, tensor(), bool(sent), _total(sent))]

    def unclaimed(self, but: Container[int | None] = ()) -> Iterator[Source]:
        for birth, target in self.targets.items():
            if not self.claims[birth] and birth not in but:
                self.claims[birth] += 1
                sent = self.sent[birth]
                yield Source(target, target.shape, None, None, bool(sent), _total(sent))


def _total(gradients: Sequence[object]) -> object:
    if not gradients or None in gradients:
        return None
    with np.errstate(all="ignore"):
        return np.array(gradients).sum(0).tolist()
