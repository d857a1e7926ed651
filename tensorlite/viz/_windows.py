"""`conv` and `pool`: the window behind each output, with its stride, padding and dilation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from .._core.shape import Shape, as_ints
from ._arithmetic import TIMES, Input, Working, contenders, draw_arithmetic, output_of, series, term
from ._blocks import Heading
from ._grid import Grid
from ._names import subjects_for
from ._picture import Picture
from ._subject import Subject, explains_undrawable, unravel

if TYPE_CHECKING:
    from .._core.casting import Number
    from .._core.shape import Dims
    from .._tensor import Tensor
    from ._subject import AnyTensor

# In each grid. If some are left out anyway, an output should share a screen with its inputs.
_WHOLE_CELLS, _ELIDED_CELLS = 200, 120
_LONGEST_SIDE, _CORNER = 16, 6  # of a larger result, only a corner is drawn


class _Axis(NamedTuple):
    """How the window slides along one dim."""

    size: int
    kernel: int
    stride: int
    before: int  # the padding
    after: int
    dilation: int

    def tap(self, output: int, offset: int) -> int:
        """The input that an output reads at an offset into the window. Padding is out of range."""
        return output * self.stride - self.before + offset * self.dilation

    def drawn(self, outputs: int, offsets: int, is_whole: bool) -> Sequence[int]:
        """The inputs to draw for the first outputs: with those that they skip, if there is room."""
        read = sorted({self.tap(i, j) for i in range(outputs) for j in range(offsets)})
        end = self.size + self.after
        span = range(-self.before, end if is_whole else min(read[-1] + 1, end))
        return span if len(span) <= _LONGEST_SIDE else [i for i in read if i < end]

    def size_rule(self, outputs: int, rounds_up: bool) -> str:
        span = f"{self.dilation}{TIMES}({self.kernel} - 1) - 1"
        room = f"{self.size} + {self.before + self.after} - "
        room += str(self.kernel) if self.dilation == 1 else span
        rule = f"{'ceil' if rounds_up else 'floor'}(({room}) / {self.stride}) + 1"
        if rounds_up and self.tap(outputs - 1, self.kernel - 1) < self.size + self.after - 1:
            rule += ", less a window that would start beyond the input,"
        return f"{rule} = {outputs}"


class _Sliding:
    """Which parts of an input, a kernel and a result are drawn. Its indexes are all (N, C, ...)."""

    def __init__(
        self, x: Subject, result: Subject, axes: Sequence[_Axis], depth: int, groups: int
    ) -> None:
        """Each output channel reads the `depth` input channels of its group."""
        self.x, self.result, self.axes, self.depth = x, result, axes, depth
        self.missing = len(axes) + 2 - len(x.shape)
        batch, channels, *self.sides = (1,) * self.missing + result.shape
        self.per_group = channels // groups
        window = [axis.kernel for axis in axes]
        is_short = max(*self.sides, *window) <= _LONGEST_SIDE and batch * channels * depth <= 24
        if is_short and self._keep([batch, channels, depth, *self.sides, *window], _WHOLE_CELLS):
            return
        counts = [min(batch, 1), min(channels, 2), min(depth, 3)]
        counts += [min(side, _CORNER) for side in self.sides]
        counts += [min(side, _LONGEST_SIDE) for side in window]
        # Places go first, down to three a side, and then channels. The window itself is cut last.
        weights = [0, 1.4, 0.9, *[1] * len(axes), *[0.2] * len(axes)]
        while not self._keep(counts, _ELIDED_CELLS) and max(counts) > 1:
            heaviness = [n * weight * (n > 1) for n, weight in zip(counts, weights, strict=True)]
            counts[heaviness.index(max(heaviness))] -= 1

    def _keep(self, counts: Sequence[int], cells: int) -> bool:
        """Keep the first `counts` indexes of each dim, and say whether that fits."""
        batch, channels, depth, *rest = map(range, counts)
        places, offsets = rest[: len(self.axes)], rest[len(self.axes) :]
        read = sorted({self.channel(c, d) for c in channels for d in depth})
        sides = zip(self.axes, places, offsets, self.sides, strict=True)
        drawn = [axis.drawn(len(p), len(o), len(p) == side) for axis, p, o, side in sides]
        self.inputs, self.outputs = [batch, read, *drawn], [batch, channels, *places]
        self.kernel = [channels, depth, *offsets]
        sizes = [math.prod(map(len, kept)) for kept in (self.inputs, self.outputs, self.kernel)]
        return max(sizes) <= cells

    def channel(self, output: int, depth: int) -> int:
        return output // self.per_group * self.depth + depth

    def element(self, output: Shape, in_window: Shape) -> Shape:
        """The index into `x` that an output reads at (depth, *offsets) of its window."""
        sample, channel, *place = (0,) * self.missing + output
        taps = map(_Axis.tap, self.axes, place, in_window[1:])
        return (sample, self.channel(channel, in_window[0]), *taps)[self.missing :]

    def is_inside(self, element: Shape) -> bool:
        pairs = zip(element[-len(self.axes) :], self.axes, strict=True)
        return all(0 <= i < axis.size for i, axis in pairs)

    def reads(self, output: Shape) -> list[Shape]:
        return [self.element(output, in_window) for in_window in product(*self.kernel[1:])]

    def draw(
        self,
        heading: Heading,
        padding: str,
        others: Sequence[Input],
        work_out: Callable[[Shape], Working],
        why: str,
        rounds_up: bool = False,
    ) -> Picture:
        sides = ["height", "width"] if len(self.axes) == 2 else ["length"]
        axes = self.x.dim_names or ["batch", "channel", *sides][self.missing :]
        x = Input(self.x, Grid(self.x.shape, kept=self.inputs[self.missing :]), axes, padding)
        grid = Grid(self.result.shape, kept=self.outputs[self.missing :])
        for side, axis, size in zip(sides, self.axes, self.sides, strict=True):
            why += f" The {side} is {axis.size_rule(size, rounds_up)}."
        output = output_of(self.result, grid, axes)
        inputs = [x, *others]
        return draw_arithmetic(heading, inputs, output, work_out, why, colors_groups=not others)


@explains_undrawable
def conv(
    x: AnyTensor,
    weight: AnyTensor,
    bias: AnyTensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
    *,
    labels: Sequence[str] | None = None,
) -> Picture:
    """Draw `F.conv1d` or `F.conv2d`, as the weight's shape decides: the window behind each output.

    A bare matrix with a bare kernel, or a vector with a vector, is taken as one channel.

    >>> x, kernel = torch.tensor([1.0, 2.0, 4.0]), torch.tensor([10.0, 1.0])
    >>> print(torch.viz.conv(x, kernel))  # doctest: +ELLIPSIS
    conv1d(x, kernel)...
    result[0] = 1...10 + 2...1 = 12
    ...
    """
    from ..nn import functional

    given = {"x": x, "weight": weight} | ({} if bias is None else {"bias": bias})
    image, kernel, *biases = subjects = subjects_for("conv", labels, **given)
    is_bare = len(image.shape) == len(kernel.shape) <= 2
    rank = len(kernel.shape) - 2 * (not is_bare)
    if rank not in (1, 2):
        raise ValueError(
            "viz.conv(): the weight must be (out, in, length) or (out, in, height, width), or a "
            f"vector or matrix as the input is, but the shapes are {image.shape} and {kernel.shape}"
        )
    bare = (None, None) if is_bare else ()
    filters = kernel.core[bare]
    run = getattr(functional, f"conv{rank}d")
    added = biases[0].core if biases else None
    whole: Tensor = run(image.core[bare], filters, added, stride, padding, dilation, groups)
    result = Subject("conv", whole[(0,) * len(bare)], "result")
    window = filters._shape[1:]
    axes = _axes(image, window[1:], stride, padding, dilation)
    sliding = _Sliding(image, result, axes, window[0], groups)

    def work_out(index: Shape) -> Working:
        channel = 0 if is_bare else index[-rank - 1]

        def term_at(number: int) -> str:
            in_window = unravel(number, window)
            element = sliding.element(index, in_window)
            value = image.number(element) if sliding.is_inside(element) else 0
            return f"{term(value)}{TIMES}{term(kernel.number((channel, *in_window)[len(bare) :]))}"

        terms = [series(math.prod(window), term_at), *(term(b.number((channel,))) for b in biases)]
        taps = product(*[[channel], *sliding.kernel[1:]][len(bare) :])
        return Working(
            " + ".join(terms), [sliding.reads(index), taps, [(channel,)]][: len(subjects)]
        )

    sides = ["height", "width"] if rank == 2 else ["length"]
    grid = Grid(kernel.shape, kept=sliding.kernel[len(bare) :])
    others = [Input(kernel, grid, kernel.dim_names or ["out", "in", *sides][len(bare) :])]
    others += [Input(b, Grid(b.shape, kept=sliding.kernel[:1]), ["out"]) for b in biases]
    facts = [("stride", stride), ("padding", padding), ("dilation", dilation)]
    heading = Heading(
        f"conv{rank}d({', '.join(subject.name for subject in subjects)})",
        facts + [("groups", groups)] * (groups != 1),
    )
    why = f"Each output is a window of {image.name} times {'one filter of ' * (not is_bare)}"
    why += f"{kernel.name}, added up{', plus its bias' * bool(biases)}."
    return sliding.draw(heading, "0", others, work_out, why)


@explains_undrawable
def pool(
    x: AnyTensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    *,
    op: str = "max",
    count_include_pad: bool = True,
    labels: Sequence[str] | None = None,
) -> Picture:
    """Draw `F.max_pool2d`, or with `op="avg"` `F.avg_pool2d`: the window behind each output.

    A vector, or a `kernel_size` of one size such as `(2,)`, is pooled along its last dim alone.
    A bare matrix is taken as one channel.

    >>> x = torch.tensor([[1.0, 5.0], [3.0, 2.0]])
    >>> print(torch.viz.pool(x, 2))  # doctest: +ELLIPSIS
    max_pool2d(x)...
    result[0, 0] = max(1, 5, 3, 2) = 5, from x[0, 1]
    ...
    """
    from ..nn import functional

    [image] = subjects_for("pool", labels, x=x)
    if op not in ("max", "avg"):
        raise ValueError(f"viz.pool(): op must be 'max' or 'avg', not {op!r}")
    if isinstance(kernel_size, str):
        raise TypeError(f"viz.pool(): the size comes first, as in pool(x, 2, op={kernel_size!r})")
    if op == "avg" and set(as_ints(dilation)) != {1}:
        raise ValueError("viz.pool(): average pooling has no dilation")
    is_line = len(image.shape) == 1 or (isinstance(kernel_size, Sequence) and len(kernel_size) == 1)
    rank = 1 if is_line and len(image.shape) < 4 else 2
    bare = (None,) * (len(image.shape) == rank)
    stride = stride or kernel_size
    run = getattr(functional, f"{op}_pool{rank}d")
    options = (dilation, ceil_mode, True) if op == "max" else (ceil_mode, count_include_pad)
    pooled = run(image.core[bare], kernel_size, stride, padding, *options)
    result, *positions = (
        Subject("pool", t[(0,) * len(bare)], "result")
        for t in (pooled if op == "max" else [pooled])
    )
    window = _each(kernel_size, rank)
    channels = image.core[bare]._shape[-rank - 1]
    sliding = _Sliding(image, result, _axes(image, window, stride, padding, dilation), 1, channels)

    def work_out(index: Shape) -> Working:
        # The window is a box, and so is the part of it that counts.
        def counts(axis: _Axis, i: int) -> bool:
            is_padded = op == "avg" and count_include_pad
            return i < axis.size + axis.after if is_padded else 0 <= i < axis.size

        taps = [
            [i for offset in range(axis.kernel) if counts(axis, i := axis.tap(place, offset))]
            for axis, place in zip(sliding.axes, index[-rank:], strict=True)
        ]
        box = tuple(map(len, taps))

        def number_at(position: int) -> Number:
            element = (*index[:-rank], *map(list.__getitem__, taps, unravel(position, box)))
            return image.number(element) if sliding.is_inside(element) else 0

        reads, count = [sliding.reads(index)], math.prod(box)
        if op == "avg":
            return Working(f"({series(count, lambda n: term(number_at(n)))}) / {count}", reads)
        if not count:
            return Working("max(-inf)", reads)
        winner = (*index[:-rank], *unravel(int(positions[0].number(index)), image.shape[-rank:]))
        remark = f", from {image.at(winner)}"
        return Working(f"max({contenders(count, number_at)})", reads, winner, remark)

    facts = [("kernel", kernel_size), ("stride", stride), ("padding", padding)]
    facts += [("dilation", dilation)] * (op == "max")
    heading = Heading(f"{op}_pool{rank}d({image.name})", facts)
    why = f"Each output is the {'largest' if op == 'max' else 'mean'} of a window in one channel."
    filler = "-inf" if op == "max" else "0" if count_include_pad else "·"
    return sliding.draw(heading, filler, [], work_out, why, ceil_mode)


def _each(sizes: Dims, rank: int) -> Shape:
    """A size for each dim of the window."""
    given = as_ints(sizes)
    return given * rank if len(given) == 1 else given


def _axes(
    x: Subject, window: Shape, stride: Dims, padding: Dims | str, dilation: Dims
) -> list[_Axis]:
    rank = len(window)
    dilations = _each(dilation, rank)
    if isinstance(padding, str):  # "same" puts the odd one at the end
        totals = [d * (k - 1) * (padding == "same") for k, d in zip(window, dilations, strict=True)]
    else:
        totals = [2 * each for each in _each(padding, rank)]
    before, after = [n // 2 for n in totals], [n - n // 2 for n in totals]
    return list(map(_Axis, x.shape[-rank:], window, _each(stride, rank), before, after, dilations))
