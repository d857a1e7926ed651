"""Choosing an op's picture. It is drawn at once, so that no tensor has to be kept."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

from ... import viz
from ..._autograd.modes import no_grad
from ..._dispatch.client import Turn, skipping
from ..._dispatch.signatures import signature_of
from .._blocks import MONOSPACE, Note, Row, tag
from .._picture import Picture
from .._subject import subscripted
from .calls import Call, names
from .record import Drawing, Effect
from .sketches import in_thumbnails, in_words
from .source import Place
from .tensors import TENSOR_TYPES, core_of

_SMALL = 64  # elements, which a grid can show in full
_LONGEST_NAME = 20
_SHORT_TEXT = 1500  # characters, up to which a picture's text serves as its sketch
_BYTES_PER_ROW = 400  # at the least
_TEXT_STYLE = f"{MONOSPACE};font-size:12px;line-height:1.3;margin:4px 0;white-space:pre"


class Studio:
    """Draws until there is more than a page of `limit` bytes could use."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._rows_left = limit // _BYTES_PER_ROW
        self._drawn_bytes = 0
        self._drawn_ops: set[str] = set()

    def draw(self, call: Call, place: Place | None, *, is_urgent: bool) -> Drawing | None:
        """A picture is an extra. Where one cannot be drawn, a lesser one stands in, or none."""
        if not call.outputs or self._rows_left <= 0:
            return None
        self._rows_left -= 1
        words = sketch = html = ""
        with skipping(Turn.MODES, Turn.SUBCLASSES), no_grad():
            scene = _Scene(call, place)
            with suppress(Exception):
                words = sketch = in_words(scene.result_name, scene.outputs[0])
                sketch = in_thumbnails(scene.sources(), scene.result_name, scene.outputs[0])
            with suppress(Exception):
                if picture := self._picture(scene, is_urgent):
                    html, text = picture._repr_html_(), repr(picture)
                    if len(text) <= _SHORT_TEXT:
                        sketch = tag("pre", escape(text, quote=False), _TEXT_STYLE)
        self._drawn_bytes += len(html)
        return Drawing(words or sketch, sketch, html or sketch) if sketch or html else None

    def _picture(self, scene: _Scene, is_urgent: bool) -> Picture | None:
        name = scene.call.name
        pages = 8 if is_urgent else 2 if name in self._drawn_ops else 6
        if self._drawn_bytes > self._limit * pages:
            return None
        self._drawn_ops.add(name)
        return (name in PICTURES and PICTURES[name](scene)) or _result(scene)


class _Scene:
    """A finished call, with its arguments by parameter and a name for each tensor."""

    def __init__(self, call: Call, place: Place | None) -> None:
        self.call = call
        # Each op has arguments of its own, and its picture checks them.
        self.args: tuple[Any, ...] = call.args
        self.inputs: list[Any] = call.inputs
        self.outputs: list[Any] = call.outputs
        self.given: dict[str, Any] = {}
        with suppress(TypeError):  # an op with several forms
            self.given = signature_of(call.op).bind(*call.args, **call.kwargs).arguments
        self._names = {id(value): name for name, value in self.given.items()}
        if place is not None and call.inputs:
            # With a number among its operands, an operator may have swapped them.
            if isinstance(place.node, ast.Call) or len(call.inputs) == len(call.args):
                for node, value in zip(place.arguments(len(call.args)), call.args, strict=False):
                    self._name(node, value)
            elif isinstance(place.node, ast.Subscript):
                self._name(place.node.value, call.args[0])
            elif (
                len(nodes := [n for n in place.operand_nodes() if type(n) is not ast.Constant]) == 1
            ):
                self._name(nodes[0], call.inputs[0])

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

    @property
    def result_name(self) -> str:
        is_written = self.call.effect is Effect.WRITE
        return self.labels(self.outputs[0])[0] if is_written else "result"

    def sources(self) -> list[tuple[str, Any]]:
        """The first inputs by name, but for one that has been overwritten."""
        inputs = [t for t in self.inputs[:2] if t is not self.outputs[0]]
        return list(zip(self.labels(*inputs), inputs, strict=True))


def _result(scene: _Scene) -> Picture | None:
    """For any op. A large new result has only its sketch."""
    first, effect, name = scene.outputs[0], scene.call.effect, scene.result_name
    is_small = math.prod(core_of(first)._shape) <= _SMALL
    if scene.inputs and (effect is Effect.VIEW or (effect is Effect.COPY and is_small)):
        results = scene.outputs[:3]
        labels = [f"result[{n}]" for n in range(len(results))] if results[1:] else [name]
        return viz.layout(scene.inputs[0], *results, labels=scene.labels(scene.inputs[0]) + labels)
    if not is_small:
        return None
    if effect is not Effect.NEW:
        return viz.layout(first, labels=[name])
    small = [pair for pair in scene.sources() if math.prod(core_of(pair[1])._shape) <= _SMALL]
    maps = [viz.heatmap(t, labels=[label])._body for label, t in [*small, (name, first)]]
    return Picture(scene.call.name, Row(maps))


def _product(scene: _Scene) -> Picture:
    a, b = scene.inputs[:2]
    labels, batch = scene.labels(a, b), core_of(a)._shape[:-2]
    if batch and batch == core_of(b)._shape[:-2]:  # one pair of matrices tells it all
        first = (0,) * len(batch)
        a, b, labels = a[first], b[first], [subscripted(label, first) for label in labels]
    return viz.matmul(a, b, labels=labels)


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
    [t], [label] = scene.inputs, scene.labels(*scene.inputs)
    if op == "softmax" and dim == -1 and (first := (0,) * (len(core_of(t)._shape) - 2)):
        t, label = t[first], subscripted(label, first)
    return viz.reduce(t, op, dim, keepdim, labels=[label])


def _convolution(scene: _Scene) -> Picture:
    options = scene.options("bias stride padding dilation groups")
    return viz.conv(*scene.inputs[:2], **options, labels=scene.labels(*scene.inputs))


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
    # The rest of that picture is of a sum.
    first, second = (core_of(tensor)._shape for tensor in scene.inputs)
    lined_up = viz.broadcast(first, second, labels=scene.labels(*scene.inputs))._body.blocks[0]
    values = _result(scene)
    return Picture("broadcast", lined_up, *[values._body] if values else ())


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
PICTURES = {name: draw for family, draw in _FAMILIES.items() for name in names(family)}
