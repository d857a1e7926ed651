"""Choosing an op's picture. It is drawn at once, so that no tensor has to be kept."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from typing import Any

from ... import viz
from ..._autograd.modes import no_grad
from ..._dispatch.client import Turn, skipping
from ..._dispatch.signatures import signature_of
from .._blocks import Note
from .._picture import Picture
from .calls import Call, names
from .record import Drawing, Effect
from .source import Place
from .tensors import TENSOR_TYPES, core_of

_SMALL = 64  # elements, which a grid can show in full
_LONGEST_NAME = 20
_OVERDRAW = 4  # the page takes its pick of this many times as much as fits


class Studio:
    """Draws pictures until there are more than a page of `limit` bytes could use."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._left = limit * _OVERDRAW
        self._drawn_ops: set[str] = set()

    def draw(self, call: Call, place: Place | None, *, is_urgent: bool) -> Drawing | None:
        is_new = call.name not in self._drawn_ops
        if not call.outputs or self._left <= -self._limit * (is_urgent or is_new):
            return None
        self._drawn_ops.add(call.name)
        for draw in (_PICTURES.get(call.name), _result):
            try:
                with skipping(Turn.MODES, Turn.SUBCLASSES), no_grad():
                    picture = draw and draw(_Scene(call, place))
                    drawing = picture and Drawing(picture._repr_html_(), repr(picture))
            except Exception:  # a picture is an extra: it must never stop the program
                continue
            if drawing:
                self._left -= len(drawing.html)
                return drawing
        return None


class _Scene:
    """A finished call, with its arguments by parameter and a name for each tensor."""

    def __init__(self, call: Call, place: Place | None) -> None:
        self.call = call
        # Each op has arguments of its own, and its picture checks them.
        self.args: tuple[Any, ...] = call.args
        self.inputs: list[Any] = call.inputs
        self.outputs: list[Any] = call.outputs
        self.given = signature_of(call.op).bind(*call.args, **call.kwargs).arguments
        self._names = {id(value): name for name, value in self.given.items()}
        if place is not None:
            # With a number among its operands, an operator may have swapped them.
            if isinstance(place.node, ast.Call) or len(call.inputs) == len(call.args):
                for node, value in zip(place.arguments(len(call.args)), call.args, strict=False):
                    self._name(node, value)
            elif isinstance(place.node, ast.Subscript):
                self._name(place.node.value, call.args[0])

    def _name(self, node: ast.expr, value: object) -> None:
        if isinstance(node, (ast.List, ast.Tuple)) and isinstance(value, (list, tuple)):
            for pair in zip(node.elts, value, strict=False):
                self._name(*pair)
        elif isinstance(value, TENSOR_TYPES) and not isinstance(node, ast.Starred):
            text = f"({ast.unparse(node)})" if isinstance(node, ast.BinOp) else ast.unparse(node)
            if len(text) <= _LONGEST_NAME:
                self._names[id(value)] = text

    def labels(self, *tensors: object) -> list[str]:
        return [self._names.get(id(t), f"t{place}") for place, t in enumerate(tensors)]

    def options(self, words: str) -> dict[str, Any]:
        return {name: self.given[name] for name in words.split() if name in self.given}


def _result(scene: _Scene) -> Picture:
    """For any op: a small result on its storage, a large one in colours."""
    first, effect = scene.outputs[0], scene.call.effect
    is_small = math.prod(core_of(first)._shape) <= _SMALL
    name = "result" if effect is not Effect.WRITE else scene.labels(first)[0]
    if (
        scene.inputs
        and effect in (Effect.VIEW, Effect.COPY)
        and (is_small or effect is Effect.VIEW)
    ):
        results = scene.outputs[:3]
        labels = [f"result[{n}]" for n in range(len(results))] if results[1:] else [name]
        return viz.layout(scene.inputs[0], *results, labels=scene.labels(scene.inputs[0]) + labels)
    if is_small and effect is not Effect.NEW:
        return viz.layout(first, labels=[name])
    return viz.heatmap(first, labels=[name])


def _product(scene: _Scene) -> Picture:
    return viz.matmul(*scene.inputs[:2], labels=scene.labels(*scene.inputs[:2]))


def _linear(scene: _Scene) -> Picture:
    x, weight, *bias = scene.inputs
    labels = scene.labels(x, weight)
    picture = viz.matmul(x, weight.t(), labels=[labels[0], f"{labels[1]}.T"])
    note = [Note("The bias is then added to each row of this product.")] if bias else []
    return Picture("linear", picture._body, *note)


def _einsum(scene: _Scene) -> Picture:
    return viz.einsum(scene.args[0], *scene.inputs, labels=scene.labels(*scene.inputs))


def _reduction(scene: _Scene) -> Picture | None:
    if len(scene.inputs) != 1 or scene.given.get("dtype"):  # `max(a, b)` is no reduction
        return None
    name = scene.call.name
    op = name.partition("_")[0].replace("amax", "max").replace("amin", "min")
    dim = scene.given.get("dim", scene.given.get("dims"))
    keepdim = name.endswith("_keepdim") or bool(scene.given.get("keepdim"))
    if op == "softmax" and dim is None:
        return None
    return viz.reduce(scene.inputs[0], op, dim, keepdim, labels=scene.labels(scene.inputs[0]))


def _convolution(scene: _Scene) -> Picture:
    options = scene.options("bias stride padding dilation groups")
    return viz.conv(*scene.inputs[:2], **options, labels=scene.labels(*scene.inputs[:2]))


def _pooling(scene: _Scene) -> Picture | None:
    if scene.given.get("divisor_override"):
        return None
    options = scene.options("kernel_size stride padding dilation ceil_mode count_include_pad")
    if scene.call.name.endswith("1d") and isinstance(options["kernel_size"], int):
        options["kernel_size"] = (options["kernel_size"],)
    labels = scene.labels(scene.inputs[0])
    return viz.pool(scene.inputs[0], **options, op=scene.call.name[:3], labels=labels)


def _pairing(scene: _Scene) -> Picture | None:
    """Only where broadcasting happens is it what there is to see."""
    shapes = {core_of(tensor)._shape for tensor in scene.inputs}
    if len(scene.inputs) != 2 or len(shapes) != 2:
        return None
    if scene.call.name in ("add", "broadcast_add") and scene.given.get("alpha", 1) == 1:
        return viz.broadcast(*scene.inputs, labels=scene.labels(*scene.inputs))
    # Given tensors, the picture would show their sum.
    first, second = (core_of(tensor)._shape for tensor in scene.inputs)
    stretching = viz.broadcast(first, second, labels=scene.labels(*scene.inputs))
    return Picture("broadcast", stretching._body, _result(scene)._body)


def _subscript(scene: _Scene) -> Picture:
    return viz.index(scene.args[0], label=scene.labels(scene.args[0])[0])[scene.args[1]]


def _joining(scene: _Scene) -> Picture:
    draw = viz.cat if scene.call.name == "cat" else viz.stack
    return draw(scene.inputs, scene.given.get("dim", 0), labels=scene.labels(*scene.inputs))


def _picking(scene: _Scene) -> Picture:
    draw = viz.gather if scene.call.name == "gather" else viz.index_select
    source, index = scene.inputs
    return draw(source, scene.given["dim"], index, labels=scene.labels(source, index))


def _scattering(scene: _Scene) -> Picture | None:
    if len(scene.inputs) != 3 or scene.given.get("reduce"):
        return None
    target, index, source = scene.inputs
    labels = scene.labels(*scene.inputs)
    return viz.scatter(target, scene.given["dim"], index, source, labels=labels)


_FAMILIES: dict[str, Callable[[_Scene], Picture | None]] = {
    "matmul mm bmm mv dot broadcast_matmul": _product,
    "linear": _linear,
    "einsum": _einsum,
    "sum mean max min amax amin argmax argmin softmax sum_keepdim mean_keepdim max_keepdim "
    "min_keepdim argmax_keepdim argmin_keepdim sum_all mean_all max_all min_all": _reduction,
    "conv1d conv2d": _convolution,
    "max_pool1d max_pool2d avg_pool1d avg_pool2d": _pooling,
    "add sub mul div pow eq ne lt le gt ge maximum minimum broadcast_add broadcast_sub "
    "broadcast_mul broadcast_div mse_loss l1_loss smooth_l1_loss huber_loss": _pairing,
    "__getitem__ i": _subscript,
    "cat stack": _joining,
    "gather index_select": _picking,
    "scatter": _scattering,
}
_PICTURES = {name: draw for family, draw in _FAMILIES.items() for name in names(family)}
