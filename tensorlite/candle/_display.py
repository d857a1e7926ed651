"""Printing: Candle's Display for `str`, Debug for `repr`, and lesson helpers."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.casting import decode
from .._core.codecs import MiniFloat
from .._core.devices import CPU, move
from .._core.dtypes import DType as CoreDType
from .._core.shape import Shape as Ints
from .._core.tracebacks import entry_point
from .._kernels.quiet import quiet
from ._dtype import DType, rounded
from ._errors import Error, Panic
from ._formatting import display, with_exponent
from ._operands import core_of, read_flag
from ._shape import read_size

if TYPE_CHECKING:
    from ._tensor import Tensor


@dataclass(frozen=True)
class _Options:
    precision: int = 4
    threshold: int = 1000
    edge_items: int = 3
    line_width: int = 80
    sci_mode: bool | None = None


_options = _Options()


def _use(options: _Options) -> None:
    global _options
    _options = options


def set_precision(precision: int) -> None:
    """Print floats with this many decimals. The default is 4."""
    _use(replace(_options, precision=read_size("set_precision", precision)))


def set_threshold(threshold: int) -> None:
    """Summarise a tensor with more elements than this. The default is 1000."""
    _use(replace(_options, threshold=read_size("set_threshold", threshold)))


def set_edge_items(edge_items: int) -> None:
    """Show this many items at each end of a summarised dim. The default is 3."""
    _use(replace(_options, edge_items=read_size("set_edge_items", edge_items)))


def set_line_width(line_width: int) -> None:
    """Wrap rows at about this many characters. The default is 80."""
    _use(replace(_options, line_width=read_size("set_line_width", line_width)))


def set_sci_mode(sci_mode: bool | None) -> None:
    """Force scientific notation on or off. With None, the default, the values decide."""
    forced = None if sci_mode is None else read_flag("set_sci_mode", sci_mode)
    _use(replace(_options, sci_mode=forced))


def set_print_options_default() -> None:
    """Restore every default."""
    _use(_Options())


def set_print_options_short() -> None:
    """The defaults, but with 2 decimals and 2 edge items."""
    _use(_Options(precision=2, edge_items=2))


def set_print_options_full() -> None:
    """The defaults, but never summarising."""
    _use(_Options(threshold=sys.maxsize))


def _not_finite(value: float) -> str:
    return "NaN" if math.isnan(value) else str(value)


def _scientific(value: np.floating, dtype: CoreDType) -> str:
    if dtype._codec:
        return with_exponent(value)
    digits, exponent = f"{float(value):.{_options.precision}e}".split("e")
    return f"{digits}e{int(exponent)}"


def _needs_exponents(magnitudes: np.ndarray, dtype: CoreDType) -> bool:
    if _options.sci_mode is not None:
        return _options.sci_mode
    if not magnitudes.size:
        return False
    # The test is made in the tensor's own dtype, so an F32 1e-4 is not below the limit.
    dtype = dtypes.float32 if isinstance(dtype._codec, MiniFloat) else dtype
    low, high = float(magnitudes.min()), float(magnitudes.max())
    return (
        rounded(high / low, dtype) > 1000
        or high > rounded(1e8, dtype)
        or low < rounded(1e-4, dtype)
    )


def _cells(values: np.ndarray, dtype: CoreDType) -> tuple[list[str], int]:
    """The text of each value in a flat array, and the width of the widest."""
    is_padded = True
    if not dtype.is_floating_point:
        texts = [str(value) for value in values.tolist()]
    else:
        magnitudes = np.abs(values[np.isfinite(values) & (values != 0)])
        if _needs_exponents(magnitudes, dtype):
            is_padded = dtype._codec is None
            texts = [_scientific(v, dtype) if np.isfinite(v) else _not_finite(v) for v in values]
        else:
            spec = (
                "#.0f" if (magnitudes == np.ceil(magnitudes)).all() else f".{_options.precision}f"
            )
            texts = [
                format(v, spec) if math.isfinite(v) else _not_finite(v) for v in values.tolist()
            ]
    width = max(map(len, texts), default=1)
    return [text.rjust(width) for text in texts] if is_padded else texts, width


def _block(cells: list[str], shape: Ints, cut: list[bool], width: int, depth: int) -> str:
    """The brackets around `cells`. `shape` counts what is shown; `cut` marks shortened dims."""
    newline, edge = "\n" + " " * depth, _options.edge_items
    if len(shape) > 1:
        size = math.prod(shape[1:])
        parts = [
            _block(cells[i * size : (i + 1) * size], shape[1:], cut[1:], width, depth + 1)
            for i in range(shape[0])
        ]
        if cut[0]:
            head = "".join(f"{part},{newline}" for part in parts[:edge])
            return f"[{head}...{newline}{f',{newline}'.join(parts[edge:])}]"
    elif cut[0]:
        parts = [", ".join([*cells[:edge], "...", *cells[edge:]])]
    else:
        per_line = max(1, _options.line_width // (width + 2))
        parts = [", ".join(cells[i : i + per_line]) for i in range(0, len(cells), per_line)]
    return f"[{f',{newline}'.join(parts)}]"


def _dtype_and_device(t: Tensor) -> str:
    return t.dtype().as_str() + ("" if t.device().is_cpu() else ", cuda:0")


def as_block(t: Tensor) -> str:
    """The values, then a line with the shape and dtype."""
    core, edge = t._core, _options.edge_items
    shown = core._array if core._shape else core._array[None]
    cut = [shown.size > _options.threshold and size > 2 * edge for size in shown.shape]
    ends = [
        [*range(edge), *range(size - edge, size)] if is_cut else range(size)
        for size, is_cut in zip(shown.shape, cut, strict=True)
    ]
    if any(cut):
        shown = shown[tuple(move(index, core._device) for index in np.ix_(*ends))]
    values = decode(move(shown, CPU), core._dtype).reshape(-1)
    cells, width = quiet().run(_cells, values, core._dtype)
    body = _block(cells, shown.shape, cut, width, 1)
    return f"{body}\nTensor[{t.dims()}, {_dtype_and_device(t)}]"


def as_line(t: Tensor) -> str:
    """The values of a scalar or a short vector, else only the sizes."""
    core = t._core
    if len(core._shape) > 1 or t.elem_count() >= 10:
        contents = "dims " + ", ".join(map(str, core._shape))
    else:
        contents = ", ".join(map(display, move(core._numbers, CPU).reshape(-1)))
    return f"Tensor[{contents}; {_dtype_and_device(t)}]"


# Helpers for lessons, whose lines are easy to print the same way from Rust


@entry_point
def show(label: str, t: Tensor, decimals: int) -> None:
    """Print the shape, the dtype and every value on one line.

    >>> show("m", torch.candle.Tensor.new([[1., 2.], [3., 4.]]), 1)
    m: shape [2, 2], F32, [1.0, 2.0, 3.0, 4.0]
    """
    core_of("show", t)
    spec = f".{read_size('show', decimals)}f"
    values = t.flatten_all().to_dtype(DType.F64).to_vec1()
    cells = ", ".join("NaN" if math.isnan(value) else format(value, spec) for value in values)
    print(f"{label}: shape {t.dims()}, {t.dtype()}, [{cells}]")


def outcome(label: str, fn: Callable[[], object]) -> None:
    """Call `fn`, and print `ok` or its error.

    >>> outcome("t of a vector", torch.candle.Tensor.new([1., 2.]).t)
    t of a vector: error: unexpected rank, expected: 2, got: 1 ([2])
    """
    try:
        fn()
    except Error as error:
        print(f"{label}: error: {error}")
    else:
        print(f"{label}: ok")


def caught(label: str, fn: Callable[[], object]) -> None:
    """Call `fn`, and print its panic or `no panic`. An ordinary error is no panic.

    >>> caught("sqrt of integers", torch.candle.Tensor.new([4, 9]).sqrt)
    sqrt of integers: panic: not yet implemented: no unary function for i64
    """
    verdict = "no panic"
    try:
        fn()
    except Error as error:
        if isinstance(error, Panic):
            verdict = f"panic: {error}"
    print(f"{label}: {verdict}")
