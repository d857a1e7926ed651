"""The nested brackets that hold a tensor's numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ..._core.casting import Number, decode
from ..._core.devices import CPU, move
from ..._core.layout import row_major
from ..._core.shape import Shape
from .options import PrintOptions, print_options

if TYPE_CHECKING:
    from ..._tensor import Tensor


def body_text(tensor: Tensor, indent: int) -> str:
    """The elements in brackets, for text that starts at column `indent`."""
    shape, numel, options = tensor._shape, tensor._layout.numel, print_options()
    if numel == 0:
        return "[]"
    edge = options.edgeitems
    is_cut = [numel > options.threshold and size > 2 * edge for size in shape]
    shown = _edges(tensor, is_cut, edge)
    texts, width = write_numbers(decode(move(shown, CPU), tensor._dtype), options)
    return _Brackets(iter(texts), width, shape, is_cut).write(0, indent)


def _edges(tensor: Tensor, is_cut: list[bool], edge: int) -> np.ndarray:
    """The stored elements that are shown. No others are read, however many there are."""
    if not any(is_cut):
        return tensor._array
    positions = np.array(tensor._layout.offset, np.int64)
    for size, stride, cut in zip(tensor._shape, tensor._layout.strides, is_cut, strict=True):
        indexes = [*range(edge), *range(size - edge, size)] if cut else range(size)
        positions = np.add.outer(positions, np.array(indexes, np.int64) * stride)
    flat = tensor._storage.window(row_major((tensor._layout.end,)), tensor._dtype)
    shown: np.ndarray = flat[move(positions.ravel(), tensor._device)]
    return shown


class _Brackets:
    """Lays out the texts of the elements, which come in printing order."""

    def __init__(self, texts: Iterator[str], width: int, shape: Shape, is_cut: list[bool]) -> None:
        self.texts = texts
        self.width = width
        self.shape = shape
        self.is_cut = is_cut
        self.options = print_options()

    def write(self, dim: int, indent: int) -> str:
        """The next slice that spans `dim` and the dims after it."""
        inner_dims = len(self.shape) - dim - 1
        if inner_dims < 0:
            return next(self.texts)
        edge = self.options.edgeitems
        count = 2 * edge if self.is_cut[dim] else self.shape[dim]
        if inner_dims:
            items = [self.write(dim + 1, indent + 1) for _ in range(count)]
        else:
            items = list(islice(self.texts, count))
        if self.is_cut[dim]:
            items.insert(edge, " ..." if edge and not inner_dims else "...")
        lines = items if inner_dims else self._wrap(items, indent)
        separator = "," + "\n" * max(inner_dims, 1) + " " * (indent + 1)
        return f"[{separator.join(lines)}]"

    def _wrap(self, items: list[str], indent: int) -> list[str]:
        room = (self.options.linewidth - indent) / (self.width + len(", "))
        per_line = int(max(1, min(room, len(items))))
        return [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]


def write_numbers(values: np.ndarray, options: PrintOptions) -> tuple[list[str], int]:
    """The text of each number, right-aligned, and the width that they were aligned to."""
    numbers: list[Number] = values.ravel().tolist()
    write: Callable[[Number], str] = str
    deciding = numbers
    if values.dtype.kind == "f":
        # Zeros, infinities and NaNs have no say, even if they come out wider than the rest.
        deciding = [number for number in numbers if number and math.isfinite(number)]
        write = _notation(deciding, options)
    width = max((len(write(number)) for number in deciding), default=1)
    return [write(number).rjust(width) for number in numbers], width


def _notation(numbers: list[Number], options: PrintOptions) -> Callable[[Number], str]:
    scientific = options.sci_mode
    if scientific is None and numbers:
        smallest, largest = min(map(abs, numbers)), max(map(abs, numbers))
        scientific = largest / smallest > 1000 or largest > 1e8 or smallest < 1e-4
    if scientific and numbers:
        return f"{{:.{options.precision}e}}".format
    if all(number == int(number) for number in numbers):
        return "{:#.0f}".format  # with its point: `3.`
    return f"{{:.{options.precision}f}}".format
